//! `shaderfx render`

use std::io::Cursor;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use image::ImageFormat;

use super::destination::Destination;
use super::options::CompileArgs;
use super::terminal::{self, Bar};
use super::{Exit, summary};
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::interrupt;
use crate::base::target::Console;
use crate::driver::{self, Build, Built, Selection};
use crate::files::Store;
use crate::front;
use crate::model::{Parameters, Pass};
use crate::output;
use crate::report::Report;
use crate::run::{Batch, Job, Love, Mode, Scene, Shown, Size, is_sound};

/// Of a visualiser's sound.
const FRAMES_A_SECOND: f64 = 60.0;

/// Draw pictures through a preset in LÖVE, and save the last frame
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx render shaders_slang/crt/crt-lottes.slangp game.png -o crt.png")]
pub struct Render {
    /// A .slangp, .slang, .effect.toml or .shader file, or the folder of a GLava module
    preset: PathBuf,
    /// Frame N shows image N modulo their count. A visualiser needs none, and takes a sound file too
    #[arg(value_name = "IMAGE")]
    media: Vec<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// The dialect to draw with; an ES one runs on OpenGL ES
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Glsl330)]
    dialect: Dialect,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value_t = Scene::DEFAULT_SIZE)]
    size: Size,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = Scene::DEFAULT_FRAMES, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Save this pass's output, at its own size: a number from 0, or an alias
    #[arg(long, value_name = "PASS")]
    pass: Option<String>,
    /// Save every pass's output, side by side
    #[arg(long, conflicts_with = "pass")]
    sheet: bool,
    /// How far an effect has run, or a block's alpha, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = Scene::DEFAULT_PROGRESS, value_parser = parse_progress)]
    progress: f32,
    /// The moment of a visualiser's sound that the last frame shows
    #[arg(long, value_name = "SECONDS", default_value_t = 1.25, value_parser = parse_seconds)]
    at: f64,
    /// The console whose block to draw [default: that of the first block]
    #[arg(long, value_name = "CONSOLE", value_parser = ["pvr", "gx", "gu", "gs", "rdp", "pica", "legacygl", "psp"])]
    console: Option<String>,
    /// The variant of the block
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// A parameter's value (repeatable)
    #[arg(long = "set", value_name = "ID=VALUE", value_parser = parse_setting)]
    values: Vec<(String, f32)>,
    #[command(flatten)]
    compile: CompileArgs,
}

fn parse_setting(text: &str) -> Result<(String, f32), &'static str> {
    let (id, value) = text.split_once('=').unwrap_or_default();
    let value = value.trim().parse().ok().filter(|value: &f32| value.is_finite());
    Ok((id.trim().to_owned(), value.ok_or("expected ID=NUMBER")?))
}

fn parse_progress(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..1e6).contains(seconds)).ok_or("expected a number of seconds")
}

impl Render {
    pub(super) fn run(&self) -> Result<Exit> {
        let shown = self.preset.display();
        let is_one = !self.preset.is_dir() || front::file_of(&self.preset, &Store::default()).is_some();
        ensure!(is_one, "`{shown}` is a folder; render takes one preset");
        let picture_file = Destination::new("-o", &self.output)?;
        picture_file.check_is_none_of(&self.media)?;
        let selection = Selection::new(std::slice::from_ref(&self.preset), None, &[], &[])?;
        let options = self.compile.start(&[self.dialect])?;
        let love = Love::headless()?;
        let build = driver::build(&selection, &options, self.compile.cache(false).as_ref(), &Bar::new(false))?;
        picture_file.check_is_none_of(&build.inputs())?;
        let report = Report::new(&build, Some(Format::Lua));
        summary::print_findings(&build, &report, false);
        if report.has_failure() {
            return Ok(Exit::Findings);
        }
        let [built] = &build.presets[..] else { bail!("`{shown}` is not one preset") };
        let asset = built.get_asset().filter(|_| built.outcomes.iter().any(|(_, outcome)| outcome.has_artifact()));
        self.check_ids(asset.with_context(|| format!("`{shown}` has no passes to draw"))?.get_parameters())?;
        let scene = self.scene(built)?;
        let job = Job { preset: built.found.name().to_owned(), dialect: self.dialect, scene, without: Vec::new() };
        interrupt::defer_during(|| self.draw(&build, &report, job, love, &picture_file))
    }

    fn scene(&self, built: &Built) -> Result<Scene> {
        let properties = built.kind.get_properties();
        let chooses_block = self.console.is_some() || self.variant.is_some();
        let has_blocks = built.source.as_ref().is_some_and(|source| !source.list_console_programs().is_empty());
        ensure!(has_blocks || !chooses_block, "--console and --variant take a .shader file");
        let graphs = built.preset().filter(|_| properties.shows_passes).zip(built.get_newest_planned());
        let graphs = graphs.context("--pass and --sheet take only a preset");
        let (mut sounds, images): (Vec<_>, Vec<_>) = self.media.iter().cloned().partition(|file| is_sound(file));
        let (max_sound_count, last_frame) = if properties.takes_sound {
            (1, (self.at * FRAMES_A_SECOND).round() as u32)
        } else {
            ensure!(!images.is_empty(), "name an IMAGE to draw");
            (0, self.frames - 1)
        };
        ensure!(sounds.len() <= max_sound_count, "only a visualiser takes a sound file, and only one");
        let first_frame = last_frame.saturating_sub(self.frames - 1);
        let label = |pass: &Pass| {
            let file = pass.shader.path().file_name().unwrap_or_default().to_string_lossy();
            terminal::plain(&format!("{file}   {}", pass.alias.as_deref().unwrap_or_default()))
        };
        let shown = match &self.pass {
            Some(name) => {
                let (preset, planned) = graphs?;
                Shown::Pass { number: planned.find_pass(&preset.graph, name)? }
            }
            None if self.sheet => {
                let (preset, planned) = graphs?;
                let passes = planned.graph.passes.iter().map(|pass| pass.get_source(&preset.graph));
                Shown::Sheet { labels: passes.map(label).collect() }
            }
            None => Shown::Picture,
        };
        Ok(Scene {
            first_frame,
            frames: last_frame - first_frame + 1,
            console: self.console.as_deref().and_then(Console::from_any_name),
            variant: self.variant.clone(),
            sound: sounds.pop(),
            values: self.values.clone(),
            progress: self.progress,
            shown,
            ..Scene::new(images, self.size)
        })
    }

    fn draw(&self, build: &Build, report: &Report, job: Job, love: Love, file: &Destination) -> Result<Exit> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        output::write(build, report, folder.path(), &output::Settings::default())?;
        let mode = Mode::of_dialect(self.dialect);
        let mut exit = Exit::Findings;
        Batch { love: &love, mode, folder: folder.path(), time_limit: Duration::MAX }.draw(&[job], |_, outcome| {
            match outcome {
                Ok(drawing) => {
                    let mut png = Cursor::new(Vec::new());
                    drawing.picture.write_to(&mut png, ImageFormat::Png)?;
                    file.write(&png.into_inner())?;
                    exit = Exit::Clean;
                }
                Err(problem) => terminal::fatal(&anyhow!("LÖVE could not draw the preset: {problem}")),
            }
            Ok(())
        })?;
        Ok(exit)
    }

    fn check_ids(&self, parameters: &Parameters) -> Result<()> {
        match self.values.iter().find(|(id, _)| parameters.position(id).is_none()) {
            Some((id, _)) => bail!("the preset has no parameter `{id}`; `shaderfx inspect` lists those that it has"),
            None => Ok(()),
        }
    }
}
