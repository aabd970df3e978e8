//! Compares a run with an earlier report, so that only what got worse fails it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::artifact::migrations;
use crate::base::Code;
use crate::base::diagnostic::Severity;
use crate::base::target::{Console, Target};
use crate::driver::Selection;
use crate::minecraft;
use crate::report::{Cause, Finding, PresetReport, Report, Status};

pub struct Baseline(Report);

/// One preset's move from one status to another.
pub struct Change {
    pub preset: String,
    pub targets: Vec<Target>,
    /// `None` if the baseline does not have it.
    pub from: Option<Status>,
    pub to: Status,
}

#[derive(Default)]
pub struct Comparison {
    pub worse: Vec<Change>,
    pub better: Vec<Change>,
    /// Presets that the run looked for and did not find.
    pub gone: Vec<String>,
    /// Findings of the baseline that the run looked for and did not find.
    pub fixed: Vec<Finding>,
    /// The run's report, less the findings that the baseline excuses. An error in it is something that got worse.
    pub news: Report,
}

/// What stays the same about a finding when lines are added above it.
fn identity(finding: &Finding) -> (&str, &str, String) {
    let cause = minecraft::strip_reach_suffix(&finding.message);
    let parts = cause.split(':').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    (&finding.file, &finding.code, parts.collect())
}

/// The findings of `these` beyond those that `others` have, where a repeat counts as one more.
fn surplus<'a>(these: &[Cause<'a>], others: &[Cause]) -> FxHashSet<&'a Finding> {
    let mut counts: FxHashMap<_, i32> = FxHashMap::default();
    others.iter().for_each(|cause| *counts.entry(identity(cause.finding)).or_default() += 1);
    let is_unmatched = |finding: &&'a Finding| {
        let left = counts.entry(identity(finding)).or_default();
        *left -= 1;
        *left < 0
    };
    these.iter().map(|cause| cause.finding).filter(is_unmatched).collect()
}

fn is_worse(from: Option<Status>, to: Status) -> bool {
    match (from, to) {
        (None | Some(Status::Skipped), _) => to == Status::Failed,
        (Some(from), Status::Skipped) => from.has_artifact(),
        (Some(from), _) => to > from,
    }
}

impl Baseline {
    /// `console` is the run's, if it is for one.
    pub fn read(path: &Path, console: Option<Console>) -> Result<Self> {
        let shown = path.display();
        let bytes = fs::read(path).with_context(|| format!("cannot read the baseline `{shown}`"))?;
        let mut report: Report = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| anyhow!("{shown}:{}: the baseline is not a report of shaderfx: {error}", error.line()))?;
        ensure!(report.schema == 1, "{shown}:1: the baseline has schema {}, and shaderfx reads 1", report.schema);
        console.into_iter().for_each(|console| migrations::migrate_console_report(&mut report, console));
        Ok(Self(report))
    }

    /// `is_sought` says whether the run reports findings of a code.
    pub fn compare(&self, report: &Report, selection: &Selection, is_sought: impl Fn(Code) -> bool) -> Comparison {
        let old_causes = self.0.causes();
        let causes = report.causes();
        let new_findings = surplus(&causes, &old_causes);
        let mut comparison = Comparison { news: report.clone(), ..Comparison::default() };
        let Comparison { worse, better, news, .. } = &mut comparison;
        news.diagnostics.retain(|finding| new_findings.contains(finding));

        let mut not_in_run = by_path(&self.0);
        for preset in &mut news.presets {
            let before = not_in_run.remove(&*preset.path);
            for ((from, to), targets) in keep_news(preset, before, &new_findings) {
                let change = Change { preset: preset.path.clone(), targets, from, to };
                if is_worse(from, to) {
                    worse.push(change);
                } else if from.is_some_and(|from| to < from) {
                    better.push(change);
                }
            }
        }
        let old_paths = self.0.presets.iter().map(|preset| &preset.path);
        comparison.gone = old_paths
            .filter(|path| not_in_run.contains_key(path.as_str()) && selection.covers(path))
            .cloned()
            .collect();

        let now = by_path(report);
        let missing = surplus(&old_causes, &causes);
        for cause in old_causes.iter().filter(|cause| missing.contains(cause.finding)) {
            let is_covered =
                if cause.presets.is_empty() { not_in_run.is_empty() } else { self.works_in_both(cause, &now) };
            if is_covered && cause.finding.known_code().is_none_or(&is_sought) {
                comparison.fixed.push(cause.finding.clone());
            }
        }
        comparison
    }

    /// Whether one of an old cause's presets has an artifact then and now. A preset that fails now may hide a finding,
    /// and one that failed before is listed by its status.
    fn works_in_both(&self, cause: &Cause, now: &FxHashMap<&str, &PresetReport>) -> bool {
        cause.presets.iter().map(|&position| &self.0.presets[position]).any(|before| {
            let Some(after) = now.get(&*before.path) else { return false };
            before.iterate_results().any(|(target, result)| {
                let works_now = after.get_result(target).is_some_and(|result| result.status.has_artifact());
                let is_affected = target.get_dialect().is_none_or(|dialect| cause.dialects.contains(&dialect));
                is_affected && result.status.has_artifact() && works_now
            })
        })
    }
}

fn by_path(report: &Report) -> FxHashMap<&str, &PresetReport> {
    report.presets.iter().map(|preset| (&*preset.path, preset)).collect()
}

/// Takes from a preset the findings that the baseline excuses. Returns its targets, by their old and new status.
fn keep_news(
    preset: &mut PresetReport,
    before: Option<&PresetReport>,
    new_findings: &FxHashSet<&Finding>,
) -> BTreeMap<(Option<Status>, Status), Vec<Target>> {
    let mut moves: BTreeMap<_, Vec<Target>> = BTreeMap::new();
    let path = preset.path.clone();
    for (target, result) in preset.iterate_results_mut() {
        let from = before.and_then(|before| before.get_result(target)).map(|result| result.status);
        let to = result.status;
        moves.entry((from, to)).or_default().push(target);
        // A preset that had no artifact may lack one for another reason, and one that lost it must say why.
        let explains_status = |finding: &Finding| finding.is_error() && !to.has_artifact();
        let is_news = is_worse(from, to) || from.is_none() && to == Status::Unfit;
        result
            .diagnostics
            .retain(|finding| if explains_status(finding) { is_news } else { new_findings.contains(finding) });
        if let Some(from) = from.filter(|_| is_news && !result.diagnostics.iter().any(Finding::is_error)) {
            result.diagnostics.insert(0, regression(&path, from, to));
        }
    }
    moves
}

fn regression(preset: &str, from: Status, to: Status) -> Finding {
    let message = format!("the preset is `{}`, and was `{}` in the baseline", to.name(), from.name());
    Finding { severity: Severity::Error, file: preset.into(), line: 1, code: Code::Regression.to_string(), message }
}
