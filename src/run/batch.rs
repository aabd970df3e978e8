//! Draws or times presets, or compiles programs, of one output folder: many in one LÖVE process.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use image::buffer::ConvertBuffer;
use image::{ImageReader, RgbImage, RgbaImage};
use serde::Serialize;

use super::{Game, Love, Mode, Scene, Size};
use crate::base::dialect::Dialect;
use crate::base::interrupt;

#[derive(Clone, Debug, Serialize)]
pub struct Job {
    /// The preset's name in the output folder.
    pub preset: String,
    pub dialect: Dialect,
    pub scene: Scene,
    /// Features of `love.graphics.getSupported`, and canvas formats, to hide from the player. Without `native`, the
    /// player takes the device for a browser.
    pub without: Vec<String>,
}

impl Job {
    /// What an ES 2 device has and love.js lacks.
    pub const NOT_ON_THE_WEB: [&str; 9] =
        ["native", "fullnpot", "clampzero", "r8", "rg8", "rgba8", "r16f", "rg16f", "rgb10a2"];
}

pub struct Drawing {
    pub picture: RgbImage,
    /// The same with its alpha.
    pub pixels: RgbaImage,
}

pub struct Timing {
    pub milliseconds: f64,
    /// As its driver names it.
    pub device: String,
}

/// What became of one job. A job that fails, even by a crash, does not stop the others.
pub type Outcome<T> = std::result::Result<T, String>;

pub struct Batch<'a> {
    pub love: &'a Love,
    pub mode: Mode,
    /// An output folder in Lua format.
    pub folder: &'a Path,
    /// For each job.
    pub time_limit: Duration,
}

impl Batch<'_> {
    /// Calls `each` with every job's index and outcome, in order.
    pub fn draw(&self, jobs: &[Job], mut each: impl FnMut(usize, Outcome<Drawing>) -> Result<()>) -> Result<()> {
        let (game, jobs) = game_with_inputs(jobs)?;
        self.run(&game, "draw", &jobs, |index, outcome| {
            let drawing = match outcome {
                Ok(_) => {
                    let pixels = take_picture(&game.path().join(format!("{index}.rgba")))?;
                    Ok(Drawing { picture: pixels.convert(), pixels })
                }
                Err(problem) => Err(problem),
            };
            each(index, drawing)
        })
    }

    /// As [`Self::draw`], for the time that a steady frame of each scene's first size takes.
    pub fn time(&self, jobs: &[Job], mut each: impl FnMut(usize, Outcome<Timing>) -> Result<()>) -> Result<()> {
        let (game, jobs) = game_with_inputs(jobs)?;
        let parse = |text: String| {
            let (milliseconds, device) = text.split_once(' ').ok_or("LÖVE gave no time")?;
            Ok(Timing { milliseconds: milliseconds.parse().map_err(|_| "LÖVE gave no time")?, device: device.into() })
        };
        self.run(&game, "time", &jobs, |index, outcome| each(index, outcome.and_then(parse)))
    }

    /// Gives each program, named by its path in the folder, to `love.graphics.newShader`.
    pub fn compile(&self, programs: &[String], mut each: impl FnMut(usize, Outcome<()>) -> Result<()>) -> Result<()> {
        self.run(&new_game()?, "compile", programs, |index, outcome| each(index, outcome.map(drop)))
    }

    fn run(
        &self,
        game: &Game,
        task: &str,
        jobs: &[impl Serialize],
        mut each: impl FnMut(usize, Outcome<String>) -> Result<()>,
    ) -> Result<()> {
        game.add("out", self.folder)?;
        game.write_data("jobs.lua", &jobs)?;
        let mut running = None;
        for index in 0..jobs.len() {
            let mut process = running.take().map_or_else(|| self.start(game, task, index), Ok)?;
            let outcome = match process.next_word(self.time_limit) {
                Ok(word) => {
                    running = Some(process);
                    let text = fs::read(game.path().join(format!("{index}.txt")))?;
                    let text = String::from_utf8_lossy_owned(text);
                    if word == "done" { Ok(text) } else { Err(text) }
                }
                Err(problem) => Err(problem),
            };
            interrupt::check()?;
            each(index, outcome)?;
        }
        // Mesa finishes writing its shader cache as LÖVE quits.
        if let Some(mut process) = running {
            process.next_word(self.time_limit).ok();
        }
        Ok(())
    }

    fn start(&self, game: &Game, task: &str, first_job: usize) -> Result<Process> {
        let log = game.path().join("errors.log");
        let mut command = self.love.command(game.path(), self.mode);
        command.args([task, &first_job.to_string()]).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let mut child = command.spawn().context("cannot start LÖVE")?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines().map_while(Result::ok);
        let (sender, words) = mpsc::channel();
        std::thread::spawn(move || {
            lines.filter_map(|line| line.strip_prefix("shaderfx: ").map(str::to_owned)).try_for_each(|w| sender.send(w))
        });
        let mut process = Process { child, words, log };
        match process.next_word(START_LIMIT) {
            Ok(_) => Ok(process),
            Err(problem) => bail!(
                "cannot run LÖVE in {} mode: {problem}\n\
                 It needs LÖVE 11.4 or later and a driver. On Debian or Ubuntu: sudo apt-get install libgl1-mesa-dri",
                self.mode
            ),
        }
    }
}

fn new_game() -> Result<Game> {
    let game = Game::new(include_str!("batch.lua"))?;
    game.write("timing.lua", Game::TIMING)?;
    game.add_showcase()?;
    game.write("sheet.lua", include_str!("sheet.lua"))?;
    Ok(game)
}

/// Also returns the jobs, with the game's own names for their inputs.
fn game_with_inputs(jobs: &[Job]) -> Result<(Game, Vec<Job>)> {
    let game = new_game()?;
    let mut jobs = jobs.to_vec();
    let mut copies = HashMap::new();
    for input in jobs.iter_mut().flat_map(|job| &mut job.scene.inputs) {
        if !copies.contains_key(input) {
            let name = PathBuf::from(format!("input-{}.png", copies.len()));
            read_picture(input)?.save(game.path().join(&name))?;
            copies.insert(input.clone(), name);
        }
        *input = copies[input].clone();
    }
    for sound in jobs.iter_mut().flat_map(|job| &mut job.scene.sound) {
        *sound = game.add_sound(sound)?;
    }
    Ok((game, jobs))
}

const START_LIMIT: Duration = Duration::from_secs(120);

/// A running `batch.lua`, which prints one word when it is ready and one after each job.
struct Process {
    child: Child,
    words: Receiver<String>,
    log: PathBuf,
}

impl Process {
    fn next_word(&mut self, time_limit: Duration) -> Outcome<String> {
        // Counted in seconds awake, so that suspending the command does not use up the limit.
        for _ in 0..time_limit.as_secs() {
            interrupt::check().map_err(|error| error.to_string())?;
            match self.words.recv_timeout(Duration::from_secs(1)) {
                Ok(word) => return Ok(word),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.child.wait().map_err(|error| error.to_string())?;
                    let said = fs::read_to_string(&self.log).unwrap_or_default();
                    return Err(format!("LÖVE stopped ({status}) {said}").trim_end().to_owned());
                }
            }
        }
        Err(format!("LÖVE gave no answer in {} s", time_limit.as_secs()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub fn read_picture(path: &Path) -> Result<RgbaImage> {
    let read = || anyhow::Ok(ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgba8());
    read().with_context(|| format!("cannot read the picture {}", path.display()))
}

/// The file has a line with the picture's size, and then its pixels.
fn take_picture(path: &Path) -> Result<RgbaImage> {
    let mut file = BufReader::new(File::open(path)?);
    let mut line = String::new();
    file.read_line(&mut line)?;
    let size: Size = line.trim_end().parse().map_err(anyhow::Error::msg)?;
    let mut pixels = Vec::new();
    file.read_to_end(&mut pixels)?;
    drop(file);
    let picture = RgbaImage::from_raw(size.width, size.height, pixels).context("LÖVE wrote a short picture")?;
    fs::remove_file(path)?;
    Ok(picture)
}
