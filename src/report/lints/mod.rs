//! Finds what is legal but probably not meant. `docs/check.md` describes each lint.
//!
//! These are the lints that need no knowledge of a language; `front` has the others. Files are shared, so a lint fires
//! only for what is wrong in every preset of the run that uses the file, and once.

mod files;
mod graph;
mod levels;
mod parameters;
pub mod unused_shaders;

use std::path::PathBuf;

use anyhow::Result;
pub use levels::Levels;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Report};
use crate::driver::worker::Workers;
use crate::driver::{self, Build};
use crate::front::slang::librashader;
use crate::front::{self, Shown, Subject};
use crate::graph::RenderGraph;
use crate::model::Graph;

/// A pass graph, which many presets may share.
struct UsedGraph<'a> {
    graph: &'a Graph,
    linked: Option<&'a RenderGraph>,
    /// The position of the first preset that uses it.
    user: usize,
}

/// `build` is the report's own. Returns the files of the pack that no preset has read.
pub fn add_to(report: &mut Report, build: &Build) -> Result<Vec<PathBuf>> {
    let graphs = used_graphs(build);
    let of_model = || [graph::lint(&graphs), parameters::lint(&graphs)].concat();
    let (of_languages, (of_model, unused)) =
        rayon::join(|| front::lint(&subjects(build)), || rayon::join(of_model, || files::unused(build)));
    attach(report, build, &[of_languages, of_model].concat());
    let unused = unused?;
    report
        .diagnostics
        .extend(files::lint(build, &unused).iter().map(|found| Finding::new(found, &build.selection.root)));
    report.diagnostics.sort_unstable();
    Ok(unused)
}

/// Adds what librashader makes of the presets.
pub fn add_librashader(report: &mut Report, build: &Build, workers: &Workers) -> Result<()> {
    driver::check_unzipped(&build.selection, &build.loader.files, "librashader")?;
    let mut subjects = subjects(build);
    subjects.retain(|subject| front::is_listed(&build.presets[subject.position].found.relative));
    attach(report, build, &librashader::verdicts(&subjects, &|question| workers.ask_librashader(question))?);
    Ok(())
}

/// A lint goes to one preset: the one that it lies in, else the first that shows it. Others go to all that show them.
pub fn attach(report: &mut Report, build: &Build, shown: &[Shown]) {
    let root = &build.selection.root;
    let as_finding = |(found, user): &Shown| (Finding::new(&build.presets[*user].files.unpatch(found), root), *user);
    let mut findings: Vec<(Finding, usize)> = shown.iter().map(as_finding).collect();
    findings.sort_unstable();
    findings.dedup_by(|later, earlier| later == earlier || later.0 == earlier.0 && later.0.is_lint());

    let positions: FxHashMap<&str, usize> = build.presets.iter().map(|built| &*built.found.relative).zip(0..).collect();
    for (finding, user) in findings {
        let owner = positions.get(&*finding.file).copied().filter(|_| finding.is_lint()).unwrap_or(user);
        report.presets[owner].dialects.values_mut().for_each(|result| result.diagnostics.push(finding.clone()));
    }
}

fn subjects(build: &Build) -> Vec<Subject<'_>> {
    let subjects = build.presets.iter().enumerate().filter_map(|(position, built)| {
        let loaded = built.get_loaded()?;
        let is_linked = built.get_newest_planned().is_some();
        Some(Subject { position, loaded, files: &built.files, audits: &build.audits, is_linked })
    });
    subjects.collect()
}

fn used_graphs(build: &Build) -> Vec<UsedGraph<'_>> {
    let mut seen = FxHashSet::default();
    let used = build.presets.iter().enumerate().filter_map(|(user, built)| {
        let graph = &built.preset()?.graph;
        let linked = built.get_newest_planned().map(|planned| &planned.graph);
        seen.insert((graph.serial, linked.is_some())).then_some(UsedGraph { graph, linked, user })
    });
    used.collect()
}
