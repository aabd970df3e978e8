//! Makes the report of a build, and all that is made from it or compared with it.

#[cfg(feature = "cli")]
pub mod baseline;
#[cfg(feature = "cli")]
pub mod ci;
#[cfg(feature = "cli")]
pub mod groups;
#[cfg(feature = "cli")]
pub mod lints;
#[cfg(feature = "cli")]
pub mod page;
#[cfg(feature = "cli")]
pub mod profile;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use crate::artifact::report::{DialectReport, Finding, PresetReport, Report, Status};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::text::count;
use crate::driver::{Build, Built, Outcome};
use crate::files::path;
use crate::graph::{RequirementSummary, Screen};

/// A finding, and all that it affects.
pub struct Cause<'a> {
    pub finding: &'a Finding,
    /// Positions in the report.
    pub presets: Vec<usize>,
    pub dialects: BTreeSet<Dialect>,
}

impl Finding {
    pub(crate) fn new(diagnostic: &Diagnostic, root: &Path) -> Self {
        let Diagnostic { severity, place, code, message } = diagnostic.clone();
        Self { severity, file: path::relative(root, &place.file), line: place.line, code: code.to_string(), message }
    }

    /// `None` for a code of another version.
    pub(crate) fn known_code(&self) -> Option<Code> {
        Code::from_name(&self.code)
    }

    pub(crate) fn is_lint(&self) -> bool {
        self.known_code().is_some_and(Code::is_lint)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { severity, file, line, code, message } = self;
        write!(f, "{file}:{line}: {}[{code}]: {message}", severity.name())
    }
}

impl Report {
    /// `format` is that of the artifacts, if there are any.
    pub(crate) fn new(build: &Build, format: Option<Format>) -> Self {
        let presets = build.presets.par_iter().map(|built| preset_report(build, built, format));
        Self { schema: 1, presets: presets.collect(), diagnostics: Vec::new() }
    }

    /// Gives each preset's memory at another size than [`Screen::DEFAULT`]. `build` is the report's own.
    pub(crate) fn measure(&mut self, build: &Build, screen: Screen) {
        for (preset, built) in self.presets.iter_mut().zip(&build.presets) {
            for (result, (_, outcome)) in preset.dialects.values_mut().zip(&built.outcomes) {
                result.needs = outcome.get_planned().map(|planned| Arc::new(RequirementSummary::new(planned, screen)));
            }
        }
    }

    pub fn results(&self) -> impl Iterator<Item = &DialectReport> {
        self.presets.iter().flat_map(PresetReport::iterate_results).map(|(_, result)| result)
    }

    /// Every list of findings.
    pub fn findings_mut(&mut self) -> impl Iterator<Item = &mut Vec<Finding>> {
        let results = self.presets.iter_mut().flat_map(PresetReport::iterate_results_mut);
        results.map(|(_, result)| &mut result.diagnostics).chain([&mut self.diagnostics])
    }

    /// Each distinct finding once: the errors, then the warnings, by file and line.
    pub fn causes(&self) -> Vec<Cause<'_>> {
        let unaffecting = |finding| Cause { finding, presets: Vec::new(), dialects: BTreeSet::new() };
        let mut causes: FxHashMap<&Finding, Cause> =
            self.diagnostics.iter().map(|finding| (finding, unaffecting(finding))).collect();
        for (position, preset) in self.presets.iter().enumerate() {
            for (target, result) in preset.iterate_results() {
                for finding in &result.diagnostics {
                    let cause = causes.entry(finding).or_insert_with(|| unaffecting(finding));
                    cause.dialects.extend(target.get_dialect());
                    if cause.presets.last() != Some(&position) {
                        cause.presets.push(position);
                    }
                }
            }
        }
        let mut causes: Vec<Cause> = causes.into_values().collect();
        causes.sort_unstable_by_key(|cause| cause.finding);
        causes
    }

    /// Says whom a cause fails or affects, unless that is just the file that it lies in.
    pub fn reach(&self, cause: &Cause) -> Option<String> {
        let first = &self.presets[*cause.presets.first()?];
        let is_in_all = cause.dialects.len() == first.dialects.len();
        let presets = match cause.presets.len() - 1 {
            0 if is_in_all && first.path == cause.finding.file => return None,
            0 => first.path.clone(),
            others => format!("{} and {}", first.path, count(others, "other preset")),
        };
        let names: Vec<&str> = cause.dialects.iter().map(|dialect| dialect.name()).collect();
        let dialects = if is_in_all { String::new() } else { format!(" in {}", names.join(", ")) };
        Some(format!("{} {presets}{dialects}", if cause.finding.is_error() { "fails" } else { "affects" }))
    }

    pub fn has_error(&self) -> bool {
        self.results().flat_map(|result| &result.diagnostics).chain(&self.diagnostics).any(Finding::is_error)
    }

    pub fn has_failure(&self) -> bool {
        self.results().any(|result| result.status == Status::Failed)
    }

    /// One preset a line, which keeps the file small and its diffs short.
    pub fn to_json(&self) -> Vec<u8> {
        Format::Json.serialize_with_lines(self, 2)
    }
}

fn preset_report(build: &Build, built: &Built, format: Option<Format>) -> PresetReport {
    let results = built.outcomes.iter().map(|&(target, ref outcome)| {
        let path_warning = &built.path_warning;
        let built = built.in_target(target);
        let (status, diagnostics): (_, &[Diagnostic]) = match outcome {
            Outcome::Converted(Some(planned)) if !planned.approximations.is_empty() => {
                (Status::Approximate, &planned.approximations)
            }
            Outcome::Converted(_) => (Status::Ok, &[]),
            Outcome::Unfit(_, reasons) => (Status::Unfit, reasons),
            Outcome::Failed(errors) => (Status::Failed, errors),
            Outcome::Skipped => (Status::Skipped, &[]),
        };
        let warnings = built.get_asset().into_iter().flat_map(|asset| asset.get_warnings()).chain(path_warning);
        let warnings = warnings.chain(outcome.get_planned().into_iter().flat_map(|planned| &planned.warnings));
        let to_finding = |found: &Diagnostic| Finding::new(&built.files.unpatch(found), &build.selection.root);
        let diagnostics = diagnostics.iter().chain(warnings).map(to_finding).collect();
        let needs = outcome.get_planned().map(|planned| Arc::clone(planned.get_requirements()));
        let artifact =
            format.filter(|_| status.has_artifact()).map(|format| build.artifact_path(built, target, format));
        (target, DialectReport { status, artifact, diagnostics, patches: built.patches.clone(), needs })
    });
    PresetReport::new(built.found.relative.clone(), built.licenses.expressions.clone(), results)
}
