//! Draws every preset of a build on one scene.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use image::RgbImage;

use super::{Batch, Drawing, Job, Love, Mode, Outcome, Scene, Size, read_picture, test_card};
use crate::base::format::Format;
use crate::driver::{Build, Built, Progress};
use crate::output;
use crate::report::Report;

const TIME_LIMIT: Duration = Duration::from_secs(180);

pub struct Gallery<'a> {
    love: Love,
    image: Option<&'a Path>,
    size: Size,
    frames: u32,
}

impl<'a> Gallery<'a> {
    /// `image` is shown in place of the test card. Fails before any long work if it or LÖVE is missing.
    pub fn new(image: Option<&'a Path>, size: Size, frames: u32) -> Result<Self> {
        image.map(read_picture).transpose()?;
        Ok(Self { love: Love::headless()?, image, size, frames })
    }

    /// Calls `each` with the position and the picture of every preset that has an artifact, in its newest dialect.
    pub fn draw(
        &self,
        build: &Build,
        progress: &dyn Progress,
        mut each: impl FnMut(usize, Outcome<RgbImage>) -> Result<()>,
    ) -> Result<()> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let scene = self.scene(scratch.path())?;
        draw_build(
            &self.love,
            build,
            progress,
            |_| Some(scene.clone()),
            |position, outcome| each(position, outcome.map(|drawing| drawing.picture)),
        )
    }

    fn scene(&self, scratch: &Path) -> Result<Scene> {
        let inputs = match self.image {
            Some(image) => vec![image.to_owned()],
            None => test_card::save(scratch, self.frames.min(test_card::FRAMES))?,
        };
        Ok(Scene {
            first_frame: Scene::PAST_INTROS,
            frames: self.frames,
            is_test_card: self.image.is_none(),
            ..Scene::new(inputs, self.size)
        })
    }
}

/// Calls `each` with the position and the drawing of every preset that has a scene and an artifact, in its newest
/// dialect.
pub(super) fn draw_build(
    love: &Love,
    build: &Build,
    progress: &dyn Progress,
    scene_of: impl Fn(&Built) -> Option<Scene>,
    mut each: impl FnMut(usize, Outcome<Drawing>) -> Result<()>,
) -> Result<()> {
    let report = Report::new(build, Some(Format::Lua));
    let jobs = build.presets.iter().zip(&report.presets).enumerate().filter_map(|(position, (built, reported))| {
        let (&dialect, _) = reported.dialects.iter().rev().find(|(_, result)| result.status.has_artifact())?;
        let preset = built.found.name().to_owned();
        Some((position, Job { preset, dialect, scene: scene_of(built)?, without: Vec::new() }))
    });
    let jobs: Vec<_> = jobs.collect();
    progress.begin(jobs.len());
    if jobs.is_empty() {
        return Ok(());
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    output::write(build, &report, folder.path(), &output::Settings::default())?;
    for &dialect in &build.dialects {
        let (positions, jobs): (Vec<usize>, Vec<Job>) =
            jobs.iter().filter(|(_, job)| job.dialect == dialect).cloned().unzip();
        let batch = Batch { love, mode: Mode::of_dialect(dialect), folder: folder.path(), time_limit: TIME_LIMIT };
        batch.draw(&jobs, |job, outcome| {
            progress.step();
            each(positions[job], outcome)
        })?;
    }
    Ok(())
}
