//! `shaderfx check`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args};

use super::build_args::BuildArgs;
use super::terminal::Bar;
use super::verdict::{Destinations, VerdictArgs};
use super::{Exit, summary};
use crate::base::interrupt;
use crate::driver::{self, Build, Options};
use crate::report::lints::{self, Levels};
use crate::report::{Finding, page};
use crate::run::{Love, Thumbnails, rehearse};

/// Compile and lint presets or Minecraft packs, and say where presets will run; write no artifacts
#[derive(Args)]
#[command(
    after_help = "Example:\n  shaderfx check shaders_slang --profile gles3 --deny unknown-key --html report.html"
)]
pub struct Check {
    #[command(flatten)]
    build: BuildArgs,
    /// Hide the warnings of this code, or `all` (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Fail on the warnings of this code, or `all` (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Also say where librashader refuses a preset, or reads it differently
    #[arg(long, conflicts_with_all = ["library", "patches"])]
    librashader: bool,
    /// Also draw each effect in LÖVE, and look for jumps, clipping and colours that are not premultiplied
    #[arg(long)]
    draw: bool,
    #[command(flatten)]
    verdict: VerdictArgs,
    /// Give the page a picture of each preset, drawn in LÖVE
    #[arg(long, requires = "html")]
    thumbnails: bool,
    /// The picture that thumbnails show [default: a test card]
    #[arg(long, value_name = "FILE", requires = "thumbnails")]
    image: Option<PathBuf>,
}

impl Check {
    pub(super) fn run(&self, matches: &ArgMatches) -> Result<Exit> {
        let quiet = self.verdict.quiet;
        let mut arguments = self.build.clone();
        let mut settings = Vec::from_iter(self.image.clone());
        let (selection, project) = arguments.resolve(matches, &mut settings)?;
        let BuildArgs { dialects, gate, compile, .. } = &arguments;
        let is_plain = compile.read.library.is_none() && compile.read.patches.is_empty();
        ensure!(is_plain || !self.librashader, "--librashader cannot follow the project's `library` or `patches`");
        let levels = Levels::new(&self.allow, &self.deny)?;
        let baseline = gate.read_baseline(None)?;
        let gate = gate.open(&dialects.dialects, project.is_some())?;
        let files = self.verdict.destinations()?;
        let thumbnails = self.thumbnails.then(|| Thumbnails::new(self.image.as_deref())).transpose()?;
        let love = self.draw.then(Love::headless).transpose()?;
        let options = Options {
            audit: true,
            bake: project.is_some_and(|project| project.bake),
            ..compile.start(&gate.dialects)?
        };
        let cache = compile.cache(false);
        let mut build = driver::build(&selection, &options, cache.as_ref(), &Bar::new(quiet))?;
        let packs = build.selection.read_minecraft_packs(&build.loader.files)?;
        ensure!(!build.presets.is_empty() || !packs.is_empty(), selection.nothing_found());
        let workers = options.workers.as_deref().context("there are no workers")?;

        let mut report = gate.report(&mut build, None)?;
        let unused = lints::add_to(&mut report, &build)?;
        self.check_destinations(&build, &files, settings)?;
        lints::unused_shaders::add_to(&mut report, &build, unused, &options, cache.as_ref(), &Bar::new(quiet))?;
        if self.librashader {
            lints::add_librashader(&mut report, &build, workers)?;
        }
        let auditor = driver::create_minecraft_auditor(workers, cache.as_ref());
        for pack in &packs {
            report
                .diagnostics
                .extend(auditor.audit(pack)?.iter().map(|diagnostic| Finding::new(diagnostic, &build.selection.root)));
        }
        report.diagnostics.sort_unstable();
        report.diagnostics.dedup();
        if let Some(love) = love {
            let faults = interrupt::defer_during(|| rehearse(&love, &build, &Bar::drawing(quiet)))?;
            lints::attach(&mut report, &build, &faults);
        }
        summary::warn_of_cache(cache.as_ref());
        levels.apply(&mut report);
        // Files come first, so that a reader who closes the pipe early does not lose them.
        if let Some(file) = files.report {
            file.write(&report.to_json())?;
        }
        if let Some(file) = files.page {
            let draw =
                |thumbnails: Thumbnails| interrupt::defer_during(|| thumbnails.draw(&build, &Bar::drawing(quiet)));
            let drawn = thumbnails.map(draw).transpose()?;
            file.write(page::render(&build, &report, &gate.devices(), &drawn.unwrap_or_default()).as_bytes())?;
        }
        let comparison =
            baseline.as_ref().map(|baseline| baseline.compare(&report, &selection, |code| !levels.hide(code)));
        let news = comparison.as_ref().map_or(&report, |comparison| &comparison.news);
        let mut out = self.verdict.print(&build, &report, news)?;
        if let Some(comparison) = &comparison {
            summary::print_comparison(&mut out, comparison, quiet)?;
        }
        if !quiet && !build.presets.is_empty() {
            summary::print_table(&mut out, &build, &report)?;
        }
        if !quiet && !packs.is_empty() {
            auditor.print_summary(&mut out, &packs)?;
        }
        let exit = self.verdict.exit(news);
        // The process is about to end, and freeing a pack's worth of small values takes a while.
        std::mem::forget((build, report, comparison));
        Ok(exit)
    }

    /// Only the report may replace the baseline.
    fn check_destinations(&self, build: &Build, files: &Destinations, settings: Vec<PathBuf>) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        files.check(&[settings, build.inputs()].concat())?;
        files.page.iter().try_for_each(|page| page.check_is_none_of(&self.build.gate.baseline))
    }
}
