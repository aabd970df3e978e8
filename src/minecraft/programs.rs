//! Checks each program at the defaults and in each profile, or else with option values that enable it, if any do.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::buffers::BufferUsage;
use super::builtins::Transformer;
use super::compile::{Job, Message};
use super::environment::{self, Mod};
use super::layout::Program;
use super::options::Values;
use super::outline::Outline;
use super::settings::Settings;
use super::stage::{StageInputs, preprocess_stage};
use super::{Pack, declarations, directives, interface, patcher, resources, search};
use crate::base::diagnostic::{Diagnostic, Place, Severity};
use crate::base::text::count;
use crate::files::path;
use crate::front::glsl::glslang::AnyStage;
use crate::preprocess::Arena;

/// Starts the end of a message, which says where its finding shows.
const REACH: &str = " (seen in ";

/// Colorwheel compiles its programs with the highest version that the GPU has.
const COLORWHEEL_VERSION: u32 = 460;

pub type Compile<'a> = dyn Fn(Job) -> Arc<[Message]> + Sync + 'a;

pub struct CheckResult {
    pub diagnostics: Vec<Diagnostic>,
    /// Of the stage files that glslang was given in some configuration.
    pub compiled_stage_count: usize,
}

/// Where one diagnostic occurs.
struct Occurrences<'a> {
    severity: Severity,
    /// The first stage and configuration.
    first: String,
    stages: BTreeSet<&'a Path>,
}

struct Checker<'a> {
    pack: &'a Pack,
    compile: &'a Compile<'a>,
    /// Each key has the severity of a warning.
    occurrences: BTreeMap<Diagnostic, Occurrences<'a>>,
    /// By their first stage.
    enabled_programs: BTreeSet<&'a Path>,
    compiled_stages: BTreeSet<&'a Path>,
    /// A warning once the option values are ones that the menus may not offer.
    highest_severity: Severity,
}

/// The pack with one set of option values.
struct Build<'a> {
    pack: &'a Pack,
    settings: Settings,
    inputs: StageInputs<'a>,
}

#[derive(Clone, Default)]
struct StageResult {
    diagnostics: Vec<Diagnostic>,
    is_compiled: bool,
    buffer_usage: BufferUsage,
}

/// Each diagnostic is given once, and names the first stage and configuration that have it.
pub fn check_programs(pack: &Pack, compile: &Compile) -> CheckResult {
    let (occurrences, enabled_programs, compiled_stages) = Default::default();
    let mut checker =
        Checker { pack, compile, occurrences, enabled_programs, compiled_stages, highest_severity: Severity::Error };
    let programs_by_mod = group_by_mod(&pack.programs);
    let defaults = Values::new();
    let profiles = pack.profiles.iter().map(|profile| (&profile.values, format!(" with the profile {}", profile.name)));
    let mut checked_changes = BTreeSet::new();
    for (values, label) in [(&defaults, String::new())].into_iter().chain(profiles) {
        // Most packs have a profile that only repeats the defaults.
        let changes = values.iter().filter(|(name, value)| pack.options.by_name[*name].default != **value);
        if !checked_changes.insert(Vec::from_iter(changes)) {
            continue;
        }
        for (&installed_mod, programs) in &programs_by_mod {
            let build = Build::new(pack, values, installed_mod);
            let is_enabled = |program: &&Program| !build.settings.disabled_programs.contains(&program.name);
            checker.check_build(&build, &Vec::from_iter(programs.iter().copied().filter(is_enabled)), &label);
        }
    }
    let is_disabled = |program: &&Program| !checker.enabled_programs.contains(&*program.stages[0].1);
    let disabled = Vec::from_iter(pack.programs.iter().filter(is_disabled));
    checker.highest_severity = Severity::Warning;
    let (programs_by_configuration, still_disabled) = search::find_configurations(pack, &disabled);
    for ((values, installed_mod), programs) in programs_by_configuration {
        let changes = values.iter().map(|(name, value)| format!("{name}={value}"));
        let changes = Vec::from_iter(changes.chain(installed_mod.map(|installed| installed.get_name().into())));
        let label = format!(" with {}", changes.join(", "));
        checker.check_build(&Build::new(pack, &values, installed_mod), &programs, &label);
    }
    for (installed_mod, programs) in group_by_mod(still_disabled) {
        checker.check_build(&Build::new(pack, &defaults, installed_mod), &programs, ", which is disabled");
    }
    let diagnostics = checker.occurrences.into_iter().map(|(diagnostic, Occurrences { severity, first, stages })| {
        let others =
            if stages.len() > 1 { format!(", and {}", count(stages.len() - 1, "other stage")) } else { String::new() };
        Diagnostic { severity, message: format!("{}{REACH}{first}{others})", diagnostic.message), ..diagnostic }
    });
    CheckResult { diagnostics: diagnostics.collect(), compiled_stage_count: checker.compiled_stages.len() }
}

/// `message` without the suffix that lists the stages in which it occurs.
pub fn strip_reach_suffix(message: &str) -> &str {
    message.split(REACH).next().unwrap_or_default()
}

fn group_by_mod<'a>(programs: impl IntoIterator<Item = &'a Program>) -> BTreeMap<Option<Mod>, Vec<&'a Program>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    programs.into_iter().for_each(|program| groups.entry(program.get_mod()).or_default().push(program));
    groups
}

impl<'a> Checker<'a> {
    fn check_build(&mut self, build: &Build, programs: &[&'a Program], label: &str) {
        let results: Vec<_> =
            programs.par_iter().map(|&program| (program, build.check_program(program, self.compile))).collect();
        let mut usage_by_dimension: BTreeMap<_, BufferUsage> = BTreeMap::new();
        for (program, stage_results) in &results {
            let usage = usage_by_dimension.entry(program.get_dimension()).or_default();
            stage_results.iter().filter(|_| !program.is_unused).for_each(|result| usage.merge(&result.buffer_usage));
        }
        for (program, stage_results) in results {
            self.enabled_programs.insert(&program.stages[0].1);
            for ((_, stage_path), result) in program.stages.iter().zip(stage_results) {
                let StageResult { mut diagnostics, is_compiled, buffer_usage } = result;
                let dimension_usage = &usage_by_dimension[program.get_dimension()];
                diagnostics.extend(buffer_usage.find_errors(dimension_usage, &build.settings));
                self.compiled_stages.extend(is_compiled.then_some(&**stage_path));
                for diagnostic in diagnostics {
                    let severity = if program.is_unused {
                        Severity::Warning
                    } else {
                        diagnostic.severity.max(self.highest_severity)
                    };
                    let entry = self.occurrences.entry(diagnostic.into_warning()).or_insert_with(|| Occurrences {
                        severity,
                        first: path::relative(&self.pack.folder, stage_path) + label,
                        stages: BTreeSet::new(),
                    });
                    entry.severity = entry.severity.min(severity);
                    entry.stages.insert(stage_path);
                }
            }
        }
    }
}

impl<'a> Build<'a> {
    fn new(pack: &'a Pack, values: &Values, installed_mod: Option<Mod>) -> Self {
        let settings = Settings::new(pack, values, installed_mod);
        let mut macros = environment::list_macros(values, installed_mod);
        macros.extend(pack.properties.list_optional_features().map(environment::format_feature_macro));
        macros.extend(environment::list_color_space_macros().filter(|_| settings.supports_color_correction));
        let lines = pack.options.apply(values, &pack.sources, &pack.realtime_options);
        let forced_version = (installed_mod == Some(Mod::Colorwheel)).then_some(COLORWHEEL_VERSION);
        Self { pack, settings, inputs: StageInputs { sources: &pack.sources, lines, macros, forced_version } }
    }

    fn check_program(&self, program: &Program, compile: &Compile) -> Vec<StageResult> {
        let sources = &self.pack.sources;
        let arena = Arena::new();
        let mut results = vec![StageResult::default(); program.stages.len()];
        // Those that preprocess, each with its result.
        let mut stages = Vec::new();
        let mut stage_results = Vec::new();
        for ((kind, path), result) in program.stages.iter().zip(&mut results) {
            // `Sources::read` has reported a file that it could not read.
            let Some(&source_index) = sources.indices.get(path) else { continue };
            match preprocess_stage(source_index, &self.inputs, &arena, &mut result.diagnostics) {
                Ok(Some(stage)) => {
                    result.is_compiled = true;
                    stages.push((*kind, path, stage));
                    stage_results.push(result);
                }
                Ok(None) => {}
                Err(error) => result.diagnostics.push(error),
            }
        }
        let is_complete = stages.len() == program.stages.len();
        let outlines = stages.iter().map(|(kind, _, stage)| Outline::new(&stage.tokens, *kind == AnyStage::Vertex));
        let outlines = Vec::from_iter(outlines);
        let mut job = Job { stages: Vec::new(), links_separately: !is_complete, source_byte_counts: Vec::new() };
        let mut line_locations = Vec::new();
        for (index, ((kind, _, stage), outline)) in stages.iter().zip(&outlines).enumerate() {
            let StageResult { diagnostics, buffer_usage, .. } = &mut *stage_results[index];
            let transformer = Transformer::new(program, *kind, &stage.version);
            let mut errors = patcher::find_errors(stage, outline, transformer);
            let directives = directives::read_directives(stage, *kind, program, &self.settings);
            *buffer_usage = BufferUsage::new(program, &directives, outline, &self.settings, sources);
            errors.extend(directives.errors);
            errors.extend(declarations::find_errors(outline, transformer));
            errors.extend(resources::find_errors(outline, &self.settings));
            diagnostics.extend(errors.into_iter().map(|error| sources.convert_error(error)));
            if is_complete && index > 0 {
                let mismatches = interface::compare_stages(&outlines[index - 1], outline, sources);
                job.links_separately |= !mismatches.is_empty();
                diagnostics.extend(mismatches);
            }
            let (text, locations) = patcher::patch_stage(stage, outline, transformer, &self.pack.realtime_options);
            job.stages.push(text);
            job.source_byte_counts.push(stage.byte_count);
            line_locations.push(locations);
        }
        let messages = if stages.is_empty() { Arc::default() } else { compile(job) };
        for Message { stage_index, line_index, severity, code, text } in messages.iter().cloned() {
            // An error at the end of the text is on the line after the last.
            let locations = &line_locations[stage_index];
            let source_location = match line_index.and_then(|index| locations.get(index).or(locations.last())) {
                Some(&location) => sources.get_source_location(location),
                None => Place::start_of(stages[stage_index].1),
            };
            stage_results[stage_index].diagnostics.push(Diagnostic {
                severity,
                place: source_location,
                code,
                message: text,
            });
        }
        results
    }
}
