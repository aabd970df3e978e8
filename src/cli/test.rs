//! `shaderfx test`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use image::RgbImage;

use super::options::{CompileArgs, SelectionArgs};
use super::terminal::Bar;
use super::verdict::VerdictArgs;
use super::{Exit, summary};
use crate::base::diagnostic::Place;
use crate::base::dialect::Dialect;
use crate::base::disk::{self, Survives};
use crate::base::hash::Hash;
use crate::base::text::{count, plain};
use crate::base::{Code, interrupt};
use crate::driver::{self, Build};
use crate::report::page::pictures::{self, Sheet};
use crate::report::{Finding, Report};
use crate::run::stored::{self, Difference, Stored};
use crate::run::{Gallery, Scene, Size, read_picture, test_card};

/// Draw presets in LÖVE, and compare them with stored pictures
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx test my-pack --update\n  shaderfx test my-pack --html changes.html")]
pub struct Test {
    #[command(flatten)]
    selection: SelectionArgs,
    /// The folder of the stored pictures
    #[arg(long, value_name = "DIR", default_value = "shaderfx-pictures")]
    pictures: PathBuf,
    /// Store each picture that is missing or has changed
    #[arg(long)]
    update: bool,
    /// How far a pixel's red, green or blue may be off, of 255
    #[arg(long, value_name = "LEVELS", default_value_t = 1)]
    tolerance: u8,
    /// The share of pixels that may be further off
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = parse_percent)]
    outliers: f64,
    /// The picture to draw [default: a moving test card]
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// The dialect to draw with; an ES one runs on OpenGL ES
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Glsl330)]
    dialect: Dialect,
    /// The size of the pictures
    #[arg(long, value_name = "WxH", default_value_t = test_card::times(4))]
    size: Size,
    /// How many frames to draw; the last is compared
    #[arg(long, value_name = "N", default_value_t = Scene::DEFAULT_FRAMES, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    #[command(flatten)]
    verdict: VerdictArgs,
    #[command(flatten)]
    compile: CompileArgs,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("expected a number from 0 to 100")
}

/// Why a preset fails.
type Failure = (Code, String);

struct Run<'a> {
    command: &'a Test,
    build: &'a Build,
    /// Those that a picture depends on. Every dialect is meant to draw the same.
    options: String,
    wants_sheets: bool,
    sheets: Vec<Sheet>,
    matched: usize,
    stored: usize,
}

impl Test {
    pub(super) fn run(&self) -> Result<Exit> {
        let quiet = self.verdict.quiet;
        let selection = self.selection.selection()?;
        let files = self.verdict.destinations()?;
        let gallery = Gallery::new(self.image.as_deref(), self.size, self.frames)?;
        let options = self.compile.start(&[self.dialect])?;
        let cache = self.compile.cache(false);
        let build = driver::build(&selection, &options, cache.as_ref(), &Bar::new(quiet))?;
        ensure!(!build.presets.is_empty(), selection.nothing_found());
        summary::warn_of_cache(cache.as_ref());
        let pictures = build.presets.iter().map(|built| self.path_of(built.found.name()));
        let named = self.selection.lists().iter().chain(&self.image).cloned();
        files.check(&named.chain(pictures).chain(build.inputs()).collect::<Vec<_>>())?;

        let mut report = Report::new(&build, None);
        // Warnings are for `check` to give.
        report.findings_mut().for_each(|findings| findings.retain(Finding::is_error));
        let options = self.options()?;
        let wants_sheets = files.page.is_some();
        let mut run =
            Run { command: self, build: &build, options, wants_sheets, sheets: Vec::new(), matched: 0, stored: 0 };
        interrupt::defer_during(|| {
            gallery.draw(&build, &Bar::drawing(quiet), |position, outcome| {
                let failure = match outcome {
                    Ok(picture) => run.judge(position, &picture)?,
                    Err(problem) => Some((Code::NotDrawn, format!("LÖVE could not draw the preset: {problem}"))),
                };
                let place = Place::start_of(&build.presets[position].found.path);
                let finding = failure.map(|(code, why)| Finding::new(&place.error(code, why), &selection.root));
                report.presets[position].dialects.values_mut().for_each(|own| own.diagnostics.extend(finding.clone()));
                Ok(())
            })
        })?;

        files.report.map(|file| file.write(&report.to_json())).transpose()?;
        files.page.map(|file| file.write(pictures::render(&report, &run.sheets).as_bytes())).transpose()?;
        let mut out = self.verdict.print(&build, &report, &report)?;
        if !quiet {
            let failed = report.results().filter(|result| !result.diagnostics.is_empty()).count();
            let presets = count(report.presets.len(), "preset");
            let folder = plain(&self.pictures.to_string_lossy());
            writeln!(out, "{presets}: {} match, {failed} fail, {} stored in {folder}", run.matched, run.stored)?;
        }
        Ok(self.verdict.exit(&report))
    }

    fn path_of(&self, preset: &str) -> PathBuf {
        self.pictures.join(format!("{preset}.png"))
    }

    fn options(&self) -> Result<String> {
        let image = self.image.as_deref().map(read_picture).transpose()?;
        let image = image.map(|image| format!(" --image (of hash {})", Hash::of(&image))).unwrap_or_default();
        Ok(format!("--size {} --frames {}{image}", self.size, self.frames))
    }
}

impl Run<'_> {
    fn judge(&mut self, position: usize, picture: &RgbImage) -> Result<Option<Failure>> {
        let path = self.command.path_of(self.build.presets[position].found.name());
        let stored = match Stored::read(&path) {
            Ok(stored) => stored,
            Err(error) => return Ok(Some((Code::UnreadableFile, format!("{error:#}; remove it")))),
        };
        let Some(failure) = self.compare(stored.as_ref(), picture) else {
            self.matched += 1;
            return Ok(None);
        };
        if self.command.update {
            if stored.is_some_and(|stored| stored.options.is_none()) {
                let why =
                    "another program wrote the file where its picture belongs; remove that, or name other --pictures";
                return Ok(Some((Code::PictureChanged, why.into())));
            }
            self.store(&path, picture).with_context(|| format!("cannot write `{}`", path.display()))?;
            return Ok(None);
        }
        if self.wants_sheets {
            self.add_sheet(position, stored.as_ref().map(|stored| &stored.picture), picture)?;
        }
        Ok(Some(failure))
    }

    fn compare(&self, stored: Option<&Stored>, picture: &RgbImage) -> Option<Failure> {
        let Some(Stored { picture: before, options }) = stored else {
            return Some((Code::PictureMissing, "no picture is stored for the preset".into()));
        };
        if let Some(options) = options.as_ref().filter(|options| **options != self.options) {
            return Some((Code::PictureMissing, format!("the stored picture was drawn with other options: {options}")));
        }
        if before.dimensions() != picture.dimensions() {
            return Some((Code::PictureMissing, "the stored picture has another size".into()));
        }
        let Difference { percent, largest } = Difference::new(before, picture, self.command.tolerance);
        let why = || format!("{percent:.3}% of the pixels differ from the stored picture, by up to {largest} of 255");
        (percent > self.command.outliers).then(|| (Code::PictureChanged, why()))
    }

    fn store(&mut self, path: &Path, picture: &RgbImage) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        disk::write_whole(path, &stored::encode(picture, &self.options)?, folder, Survives::Kill)?;
        self.stored += 1;
        Ok(())
    }

    fn add_sheet(&mut self, preset: usize, before: Option<&RgbImage>, after: &RgbImage) -> Result<()> {
        let comparable = before.filter(|before| before.dimensions() == after.dimensions());
        let difference = comparable.map(|before| Difference::picture(before, after, self.command.tolerance));
        let mut pictures = Vec::new();
        for (caption, picture) in [("Before", before), ("After", Some(after)), ("Difference", difference.as_ref())] {
            if let Some(picture) = picture {
                pictures.push((caption, stored::encode(picture, &self.options)?));
            }
        }
        self.sheets.push(Sheet { preset, pictures });
        Ok(())
    }
}
