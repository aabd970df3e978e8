//! `shaderfx convert`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args};

use super::build_args::{BuildArgs, has_flag};
use super::gate::Gate;
use super::options::value_name;
use super::project::Project;
use super::terminal::{self, Bar};
use super::watch::Dependencies;
use super::{Exit, summary, watch};
use crate::base::Code;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::text::count;
use crate::driver::{self, Build, Options, Selection, get_packaging};
use crate::hosts::HostName;
use crate::output::{self, Change, Folder, Settings};
use crate::report::baseline::Baseline;
use crate::report::{Finding, Report};

/// Compile presets into a folder that a LÖVE game can play
#[derive(Args, Clone)]
#[command(after_help = "Example:\n  shaderfx convert shaders_slang --select 'handheld/**' -o game/shaders")]
pub struct Convert {
    #[command(flatten)]
    build: BuildArgs,
    /// The output folder [default: shaderfx-out; with --host bridge, beside each preset]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// What will play the artifacts
    #[arg(long, value_enum, default_value_t)]
    host: HostName,
    /// The artifacts' format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Compile each preset's values into its programs, so that it has no parameters
    #[arg(long)]
    bake: bool,
    /// Exit with 0 even if a preset fails
    #[arg(long)]
    allow_failures: bool,
    /// Leave exactly this run's presets and dialects in the output folder
    #[arg(long)]
    prune: bool,
    /// Replace presets of the same names that came from another path
    #[arg(long)]
    replace: bool,
    /// Write nothing; exit with 1, and a list, if the output folder is out of date
    #[arg(long)]
    frozen: bool,
    /// Keep running, and rebuild whenever a file changes
    #[arg(long, conflicts_with = "frozen")]
    watch: bool,
    /// Print only errors
    #[arg(short, long)]
    quiet: bool,
}

/// What the options and the files that they name ask for.
struct Plan {
    /// With what the project gives in place of the flags that are absent.
    command: Convert,
    selection: Selection,
    options: Options,
    gate: Gate,
}

impl Convert {
    pub(super) fn run(&self, matches: &ArgMatches) -> Result<Exit> {
        let plan = self.plan(matches, &mut Vec::new())?;
        let baseline = self.build.gate.read_baseline(self.host.get_console())?;
        plan.command.folder().map(Folder::check).transpose()?;
        self.build.compile.start_threads()?;
        if self.watch {
            driver::warm_up(&plan.options)?;
            return watch::rebuild_forever(self.quiet, |dependencies| {
                let plan = self.plan(matches, &mut dependencies.settings)?;
                plan.command.convert(&plan, baseline.as_ref(), dependencies).map(drop)
            });
        }
        let mut dependencies = Dependencies::new();
        let (build, exit) = plan.command.convert(&plan, baseline.as_ref(), &mut dependencies)?;
        // The process is about to end, and freeing a pack's worth of small values takes a while.
        std::mem::forget((build, dependencies));
        Ok(exit)
    }

    /// Adds the paths that the plan depends on to `settings`.
    fn plan(&self, matches: &ArgMatches, settings: &mut Vec<PathBuf>) -> Result<Plan> {
        let mut command = self.clone();
        let (selection, project) = command.build.resolve(matches, settings)?;
        project.inspect(|project| command.apply_project(project, matches));
        command.plan_for(selection)
    }

    fn apply_project(&mut self, project: &Project, matches: &ArgMatches) {
        let has = |id: &str| has_flag(matches, id);
        self.output = self.output.take().or_else(|| project.output.clone());
        self.format = project.format.filter(|_| !has("format")).unwrap_or(self.format);
        self.bake |= project.bake;
        // A flag that narrows the run leaves the rest of the folder alone, as it does with a PATH.
        self.prune |= !["select", "list", "shortlist", "exclude", "dialects"].into_iter().any(has);
        self.replace = true;
    }

    fn plan_for(mut self, selection: Selection) -> Result<Plan> {
        if self.host.get_console().is_some() {
            self.format = Format::Json;
        }
        let requested = &self.build.dialects.dialects;
        let gate = self.build.gate.open(requested, get_packaging(self.host).get_single_dialects().is_none())?;
        let mut options = Options { host: self.host, bake: self.bake, ..self.build.compile.options(&gate.dialects)? };
        let can_bake = !get_packaging(self.host).reads_pack();
        ensure!(
            can_bake || !self.bake,
            "--host {} reads values from the pack, so it takes no --bake",
            value_name(self.host)
        );
        if self.host.get_console().is_some() {
            ensure!(requested.is_empty(), "--host {} has no GLSL, so it takes no --dialect", value_name(self.host));
            options.dialects.clear();
        } else if let Some(choices) = get_packaging(self.host).get_single_dialects() {
            if requested.is_empty() && options.dialects.len() > 1 {
                options.dialects = vec![choices[0]];
            }
            let is_one = matches!(options.dialects[..], [only] if choices.contains(&only));
            let names: Vec<&str> = Dialect::distinct(choices).into_iter().map(Dialect::name).collect();
            ensure!(is_one, "--host {} takes one --dialect: {}", value_name(self.host), names.join(" or "));
        }
        Ok(Plan { command: self, selection, options, gate })
    }

    /// `None` to write beside the presets.
    fn folder(&self) -> Option<&Path> {
        let default = (!get_packaging(self.host).reads_pack()).then_some(Path::new("shaderfx-out"));
        self.output.as_deref().or(default)
    }

    fn convert(
        &self,
        Plan { selection, options, gate, .. }: &Plan,
        baseline: Option<&Baseline>,
        dependencies: &mut Dependencies,
    ) -> Result<(Build, Exit)> {
        let start = Instant::now();
        let cache = self.build.compile.cache(self.frozen);
        let mut build = dependencies.record_build(selection, options, cache.as_ref(), &Bar::new(self.quiet))?;
        // Artifacts of presets that have all gone are still removed, but a mistyped selection must not prune a folder.
        let may_only_remove = self.folder().is_none_or(Path::exists) && !self.prune;
        ensure!(!build.presets.is_empty() || may_only_remove, selection.nothing_found());
        if self.folder().is_some() {
            output::fail_reserved_names(&mut build, self.format);
        }
        let report = gate.report(&mut build, Some(self.format))?;
        let settings = Settings { format: self.format, dry_run: self.frozen, prune: self.prune, replace: self.replace };
        let changes = match self.folder() {
            Some(folder) => output::write(&build, &report, folder, &settings)?,
            None => output::beside::write(&build, &settings)?,
        };
        let has_removed = changes.iter().any(|change| matches!(change, Change::Remove(_)));
        ensure!(!build.presets.is_empty() || has_removed, selection.nothing_found());
        summary::warn_of_cache(cache.as_ref());

        let missing = find_missing_named(&build, &report);
        let mut out = io::stdout().lock();
        let folder = terminal::plain(&self.folder().unwrap_or(&selection.root).to_string_lossy());
        if self.frozen {
            for change in &changes {
                match change {
                    Change::Write(path) => writeln!(out, "out of date: {}", terminal::plain(path))?,
                    Change::Remove(path) => writeln!(out, "not needed:  {}", terminal::plain(path))?,
                }
            }
            if changes.is_empty() && !self.quiet {
                writeln!(out, "{folder} is up to date")?;
            }
            summary::print_errors(&build, &missing);
            let is_clean = changes.is_empty() && (missing.is_empty() || self.allow_failures);
            return Ok((build, if is_clean { Exit::Clean } else { Exit::Findings }));
        }
        let comparison = baseline.map(|baseline| baseline.compare(&report, selection, |code| !code.is_lint()));
        let news = comparison.as_ref().map_or(&report, |comparison| &comparison.news);
        summary::print_findings(&build, news, self.quiet);
        let unfit =
            Vec::from_iter(missing.into_iter().filter(|(_, finding)| finding.known_code() == Some(Code::Profile)));
        summary::print_errors(&build, &unfit);
        if let Some(comparison) = &comparison {
            summary::print_comparison(&mut out, comparison, self.quiet)?;
        }
        if !self.quiet {
            summary::print_refused(&mut out, &build)?;
            summary::print_left_out(&mut out, &report)?;
            summary::print_table(&mut out, &build, &report)?;
            let written = changes.iter().filter(|change| matches!(change, Change::Write(_))).count();
            let removed = changes.len() - written;
            let seconds = start.elapsed().as_secs_f64();
            writeln!(out, "{folder}: {} written, {removed} removed, in {seconds:.2} s", count(written, "file"))?;
        }
        // Leaving out what does not fit is what --profile asks for, so it fails only a named preset or one that the baseline had.
        let has_error = report.has_failure() || !unfit.is_empty();
        let has_failed = comparison.as_ref().map_or(has_error, |comparison| !comparison.worse.is_empty());
        Ok((build, if has_failed && !self.allow_failures { Exit::Findings } else { Exit::Clean }))
    }
}

/// The path of each preset that is named exactly and then left out by a profile or a licence, with the first reason.
fn find_missing_named<'a>(build: &Build, report: &'a Report) -> Vec<(&'a str, &'a Finding)> {
    let named = report.presets.iter().zip(&build.presets).filter(|(_, built)| built.found.is_named);
    let missing = named.filter_map(|(preset, _)| {
        let mut findings = preset.iterate_results().flat_map(|(_, result)| &result.diagnostics);
        Some((
            &*preset.path,
            findings.find(|finding| matches!(finding.known_code(), Some(Code::Profile | Code::License)))?,
        ))
    });
    missing.collect()
}
