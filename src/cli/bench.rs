//! `shaderfx bench`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use image::imageops::{self, FilterType};
use serde::Serialize;

use super::options::{CompileArgs, ScreenArgs, SelectionArgs};
use super::terminal::{self, Bar, plain};
use super::{Exit, summary};
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::interrupt;
use crate::base::table::table;
use crate::driver::{self, Build, Outcome, Progress};
use crate::graph::cost;
use crate::output;
use crate::report::Report;
use crate::run::{Batch, Job, Love, Mode, Scene, read_picture, test_card};

const TIME_LIMIT: Duration = Duration::from_secs(600);
const LARGEST_INPUT: u32 = 8_192;

/// Time a frame of each preset on this machine's GPU
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx bench shaders_slang --select 'crt/*' --size 1280x720")]
pub struct Bench {
    #[command(flatten)]
    selection: SelectionArgs,
    /// The dialect to draw with; an ES one runs on OpenGL ES
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Glsl330)]
    dialect: Dialect,
    #[command(flatten)]
    screen: ScreenArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print only errors and the table
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    compile: CompileArgs,
}

#[derive(Default, Serialize)]
struct Results<'a> {
    device: String,
    /// The fastest first.
    presets: Vec<Row<'a>>,
    #[serde(skip)]
    has_failure: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    path: &'a str,
    milliseconds: f64,
    cost: f64,
}

impl Bench {
    pub(super) fn run(&self) -> Result<Exit> {
        let selection = self.selection.selection()?;
        let options = self.compile.start(&[self.dialect])?;
        let love = Love::headless()?;
        let build = driver::build(&selection, &options, self.compile.cache(false).as_ref(), &Bar::new(self.quiet))?;
        ensure!(!build.presets.is_empty(), selection.nothing_found());
        let report = Report::new(&build, Some(Format::Lua));
        summary::print_findings(&build, &report, self.quiet);
        let results = interrupt::defer_during(|| self.time(&build, &report, love))?;
        let text = if self.json { serde_json::to_string_pretty(&results)? + "\n" } else { self.text(&results) };
        io::stdout().write_all(text.as_bytes())?;
        Ok(if results.has_failure || report.has_failure() { Exit::Findings } else { Exit::Clean })
    }

    fn time<'a>(&self, build: &'a Build, report: &Report, love: Love) -> Result<Results<'a>> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let folder = scratch.path().join("out");
        output::write(build, report, &folder, &output::Settings::default())?;
        let scene =
            Scene { first_frame: Scene::PAST_INTROS, ..Scene::new(self.inputs(scratch.path())?, self.screen.size) };
        let mut jobs = Vec::new();
        let mut rows = Vec::new();
        for built in &build.presets {
            let Some(planned) = built.outcome(self.dialect.into()).and_then(Outcome::get_planned) else { continue };
            let planned = planned.get_best();
            let preset = built.found.name().to_owned();
            jobs.push(Job { preset, dialect: self.dialect, scene: scene.clone(), without: Vec::new() });
            rows.push((
                &*built.found.relative,
                cost::estimate_frame(&planned.graph, &planned.plan, &Default::default(), self.screen.screen()).total,
            ));
        }

        let mut results = Results::default();
        let bar = Bar::drawing(self.quiet);
        bar.begin(jobs.len());
        let batch =
            Batch { love: &love, mode: Mode::of_dialect(self.dialect), folder: &folder, time_limit: TIME_LIMIT };
        batch.time(&jobs, |index, outcome| {
            let (path, cost) = rows[index];
            match outcome {
                Ok(timing) => {
                    results.presets.push(Row { path, milliseconds: timing.milliseconds, cost });
                    results.device = timing.device;
                }
                Err(problem) => {
                    terminal::fatal(&anyhow!("LÖVE could not draw {path}: {problem}"));
                    results.has_failure = true;
                }
            }
            bar.step();
            Ok(())
        })?;
        results.presets.sort_by(|first, second| first.milliseconds.total_cmp(&second.milliseconds));
        Ok(results)
    }

    /// The test card, at the size of the game's picture.
    fn inputs(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let size = self.screen.input_size;
        ensure!(size.width.max(size.height) <= LARGEST_INPUT, "--input-size may have {LARGEST_INPUT} pixels a side");
        let paths = test_card::save(folder, Scene::DEFAULT_FRAMES)?;
        for path in &paths {
            imageops::resize(&read_picture(path)?, size.width, size.height, FilterType::Nearest).save(path)?;
        }
        Ok(paths)
    }

    fn text(&self, Results { device, presets, .. }: &Results) -> String {
        let rows = presets.iter().map(|Row { path, milliseconds, cost }| {
            vec![format!("{milliseconds:9.3}"), format!("{cost:9.0}"), (*path).to_owned()]
        });
        let ScreenArgs { input_size, size } = self.screen;
        let title = format!("{}, {}, {input_size} to {size}\n", plain(device), self.dialect);
        table(&["       ms", " estimate", "preset"], rows).map(|table| title + table.as_str()).unwrap_or_default()
    }
}
