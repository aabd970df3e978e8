//! The time of a frame in the player, beside that in librashader's OpenGL runtime on the same driver.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use image::imageops::FilterType;
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Loader, Love, Mode, Outcome, Scene, Size};

use crate::flatten::Flat;
use crate::process::run_with_timeout;
use crate::scenes::Kind;

const INPUT_SIZE: Size = Size { width: 320, height: 240 };
/// The one with every target format.
const DIALECT: Dialect = Dialect::Glsl330;
/// A smaller ratio is within the noise of a shared machine.
const MIN_CLEAR_GAIN: f64 = 1.25;
/// A heavy preset costs librashader this many times what the pack's plain stretch does.
const MIN_HEAVY_FACTOR: f64 = 4.0;
const STRETCH_PRESET: &str = "nearest.slangp";

pub fn get_geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub struct FrameTimer<'a> {
    pub output_directory: &'a Path,
    pub pack: &'a Path,
    /// The `opengl` example of `benches/reference`.
    pub peer_program: &'a Path,
    pub viewport: Size,
    pub timeout: Duration,
}

impl FrameTimer<'_> {
    /// Prints a row for each preset, and a summary of the ratios.
    pub fn compare(&self, names: &[String]) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let mut scene = Scene { sizes: vec![self.viewport], first_frame: Scene::PAST_INTROS, ..Kind::Plain.scene(&[]) };
        for input in &mut scene.inputs {
            let resized = image::open(&input)?.resize_exact(INPUT_SIZE.width, INPUT_SIZE.height, FilterType::Nearest);
            *input = scratch.path().join(input.file_name().context("an input is a file")?);
            resized.save(input)?;
        }
        let (love, loader) = (Love::headless()?, Loader::default());
        let batch = Batch { love: &love, mode: Mode::Gl3, folder: self.output_directory, time_limit: self.timeout };
        let to_job =
            |name: &String| Job { preset: name.clone(), dialect: DIALECT, scene: scene.clone(), without: Vec::new() };

        println!("shaderfx ms  librashader ms  ratio  preset");
        let stretch = Flat::new(&loader, &self.pack.join(STRETCH_PRESET))?;
        let stretch_milliseconds = self.time_peer(&stretch, &scene, scratch.path())?.map_err(anyhow::Error::msg)?;
        let (mut ratios, mut heavy_ratios) = (Vec::new(), Vec::new());
        // One preset at a time, so that a drift in the machine's speed affects both sides alike.
        for name in names {
            let flat = Flat::new(&loader, &self.pack.join(format!("{name}.slangp")))?;
            batch.time(&[to_job(name)], |_, timing| {
                match (timing.map(|timing| timing.milliseconds), self.time_peer(&flat, &scene, scratch.path())?) {
                    (Ok(own), Ok(peer)) => {
                        println!("{own:11.2}  {peer:14.2}  {:5.2}  {name}", peer / own);
                        ratios.push(peer / own);
                        heavy_ratios.extend((peer >= MIN_HEAVY_FACTOR * stretch_milliseconds).then_some(peer / own));
                    }
                    (Err(problem), _) | (_, Err(problem)) => println!("{name}: {}", problem.replace('\n', " ")),
                }
                Ok(())
            })?;
        }
        let mean = get_geometric_mean(&ratios);
        let count_below = |limit: f64| ratios.iter().filter(|&&ratio| ratio < limit).count();
        println!(
            "Geometric mean of {} presets: {mean:.2} times as fast. {} are under {MIN_CLEAR_GAIN}, and {} are slower",
            ratios.len(),
            count_below(MIN_CLEAR_GAIN),
            count_below(1.0)
        );
        println!("Of the {} heavy ones: {:.2}", heavy_ratios.len(), get_geometric_mean(&heavy_ratios));
        Ok(())
    }

    /// The milliseconds of a frame.
    fn time_peer(&self, flat: &Flat, scene: &Scene, scratch: &Path) -> Result<Outcome<f64>> {
        let [preset, output, log] = ["flat.slangp", "output", "log"].map(|name| scratch.join(name));
        fs::write(&preset, &flat.text)?;
        let mut command = Command::new(self.peer_program);
        command.arg(preset).args(&scene.inputs).arg(format!("--size={}", self.viewport)).env("RUST_BACKTRACE", "0");
        command.stdout(File::create(&output)?).stderr(File::create(&log)?);
        Ok(match run_with_timeout(&mut command, self.timeout)? {
            Ok(()) => Ok(fs::read_to_string(output)?.trim().parse()?),
            Err(problem) => Err(format!("{problem}: {}", fs::read_to_string(log)?.trim())),
        })
    }
}
