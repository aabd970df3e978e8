//! What a build came to, as text: its findings, each cause once, and tables.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::terminal;
use crate::base::Code;
use crate::base::text::{count, plain};
use crate::driver::cache::Cache;
use crate::driver::{Build, Tally};
use crate::report::baseline::{Change, Comparison};
use crate::report::groups::{self, Group};
use crate::report::{Finding, Report, Status};

/// More warnings than this would bury the errors, so they are only counted.
const WARNINGS_SHOWN: usize = 10;
/// More findings than this get one line each.
const EXCERPTS_SHOWN: usize = 40;

pub fn warn_of_cache(cache: Option<&Cache>) {
    if let Some(error) = cache.and_then(Cache::error) {
        terminal::warn(&format!("cannot write to the cache, so the next run will compile again: {error}"));
    }
}

/// For a command whose product is something else: the errors, and a few warnings, on standard error.
pub fn print_findings(build: &Build, report: &Report, quiet: bool) {
    let mut causes = report.causes();
    causes.retain(|cause| cause.finding.known_code() != Some(Code::Profile));
    let (errors, mut warnings): (Vec<_>, Vec<_>) = causes.into_iter().partition(|cause| cause.finding.is_error());
    warnings.retain(|_| !quiet);
    let hidden = if warnings.len() > WARNINGS_SHOWN { std::mem::take(&mut warnings).len() } else { 0 };
    for group in groups::grouped(warnings).iter().chain(&groups::grouped(errors)) {
        terminal::finding(group.first.finding, &build.selection.root, &build.loader.files, group.note(report));
    }
    if hidden > 0 {
        terminal::warn(&format!("{} in the report", count(hidden, "warning")));
    }
}

/// Each of `errors` is a named preset's path, and why it is left out.
pub fn print_errors(build: &Build, errors: &[(&str, &Finding)]) {
    for (path, finding) in errors {
        let note = format!("{path} is selected by name, so it cannot be left out");
        terminal::finding(finding, &build.selection.root, &build.loader.files, Some(note));
    }
}

/// Every finding, with the errors last, where the eye lands. With `quiet`, only those.
pub fn print_audit(out: &mut impl Write, build: &Build, report: &Report, quiet: bool) -> io::Result<()> {
    let mut causes = groups::causes(report, build);
    causes.retain(|cause| !quiet || cause.finding.is_error());
    causes.sort_by_key(|cause| cause.finding.is_error());
    let groups = groups::grouped(causes);
    let has_excerpts = groups.len() <= EXCERPTS_SHOWN;
    for group in &groups {
        let finding = group.first.finding;
        let note = group.note(report).filter(|_| finding.is_error() || has_excerpts || !group.repeats.is_empty());
        if has_excerpts {
            writeln!(out, "{}\n", terminal::excerpt(finding, &build.selection.root, &build.loader.files, note))?;
        } else {
            let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
            writeln!(out, "{}", plain(&format!("{finding}{note}")))?;
        }
    }
    if !has_excerpts && !quiet {
        print_codes(out, &groups)?;
    }
    Ok(())
}

fn print_codes(out: &mut impl Write, groups: &[Group]) -> io::Result<()> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    groups.iter().for_each(|group| *counts.entry(&group.first.finding.code).or_default() += 1 + group.repeats.len());
    writeln!(out)?;
    for (code, number) in counts {
        writeln!(out, "{number:>6}  {code:<20}{}", Code::from_name(code).map_or("", Code::fix))?;
    }
    writeln!(out)
}

/// Names each preset that does not fit a profile, and the first reason.
pub fn print_left_out(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut left_out = 0;
    for preset in &report.presets {
        let unfit = preset.dialects.values().filter(|result| result.status == Status::Unfit);
        if let Some(reason) = unfit.flat_map(|result| &result.diagnostics).next() {
            writeln!(out, "{}", plain(&format!("left out: {}: {}", preset.path, reason.message)))?;
            left_out += 1;
        }
    }
    if left_out > 0 {
        writeln!(out, "{} left out by --profile; the report has every reason", count(left_out, "preset"))?;
    }
    Ok(())
}

/// Names the first few presets that the selection leaves out for their licences.
pub fn print_refused(out: &mut impl Write, build: &Build) -> io::Result<()> {
    let refused = &build.refused;
    for (found, licenses) in refused.iter().take(WARNINGS_SHOWN) {
        writeln!(out, "{}", plain(&format!("left out: {}: its licences are {}", found.name(), licenses.describe())))?;
    }
    if refused.len() > WARNINGS_SHOWN {
        writeln!(out, "{} left out for their licences", count(refused.len(), "preset"))?;
    }
    Ok(())
}

/// With `quiet`, only what is worse.
pub fn print_comparison(out: &mut impl Write, comparison: &Comparison, quiet: bool) -> io::Result<()> {
    let Comparison { worse, better, gone, fixed, news } = comparison;
    let describe = |Change { preset, targets, from, to }: &Change| {
        let names = Vec::from_iter(targets.iter().map(|target| target.get_name()));
        plain(&format!("{preset}: {} -> {} in {}", from.map_or("new", Status::name), to.name(), names.join(", ")))
    };
    if !quiet {
        gone.iter().try_for_each(|preset| writeln!(out, "gone:   {}", plain(preset)))?;
        fixed.iter().try_for_each(|finding| writeln!(out, "fixed:  {}", plain(&finding.to_string())))?;
        better.iter().try_for_each(|change| writeln!(out, "better: {}", describe(change)))?;
    }
    worse.iter().try_for_each(|change| writeln!(out, "worse:  {}", describe(change)))?;
    if !quiet {
        let new = count(news.causes().len(), "new finding");
        let fixed = fixed.len();
        writeln!(out, "against the baseline: {} worse, {} better; {new}, {fixed} fixed", worse.len(), better.len())?;
    }
    Ok(())
}

pub fn print_table(out: &mut impl Write, build: &Build, report: &Report) -> io::Result<()> {
    let console = build.host.get_console();
    let has_unfit = report.results().any(|result| result.status == Status::Unfit);
    let columns = Status::ALL.into_iter().filter(|&status| status != Status::Unfit || has_unfit);
    let row = |head: &str, cell: &dyn Fn(Status) -> String| {
        let cells = columns.clone().map(|status| format!("{:>1$}", cell(status), status.name().len().max(6) + 2));
        format!("{head:<8}{}", cells.collect::<String>())
    };
    writeln!(
        out,
        "{}",
        row(if console.is_some() { "console" } else { "dialect" }, &|status| status.name().to_owned())
    )?;
    for target in build.list_targets() {
        let number = |status| {
            report
                .presets
                .iter()
                .filter_map(|preset| preset.get_result(target))
                .filter(|result| result.status == status)
                .count()
        };
        writeln!(out, "{}", row(target.get_name(), &|status| number(status).to_string()))?;
    }
    let Tally { compiled, cached } = build.shaders;
    let presets = count(report.presets.len(), "preset");
    let shaders = count(compiled + cached, "distinct shader");
    writeln!(out, "{presets}, {shaders}: {compiled} compiled, {cached} from the cache")
}
