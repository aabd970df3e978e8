//! Finds and launches LÖVE, in a chosen kind of context, with or without a display.

mod batch;
mod gallery;
mod game;
mod mode;
mod psnr;
mod rehearsal;
mod scene;
pub mod stored;
pub mod test_card;
mod thumbnails;
pub mod viewer;
mod xvfb;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
pub use batch::{Batch, Drawing, Job, Outcome, read_picture};
pub use gallery::Gallery;
pub use game::Game;
pub use mode::Mode;
pub use psnr::{MATCH_DB, psnr};
pub use rehearsal::rehearse;
pub use scene::{Moment, Scene, Shown, Size, is_sound};
pub use thumbnails::Thumbnails;
pub use xvfb::Xvfb;

/// Names the LÖVE program, where it is not on the `PATH`.
const PROGRAM_VARIABLE: &str = "SHADERFX_LOVE";
const XVFB_SCREEN_SIZE: Size = Size { width: 1280, height: 1024 };
const MACOS_APP: &str = "/Applications/love.app/Contents/MacOS/love";

pub struct Love {
    program: PathBuf,
    xvfb: Option<Xvfb>,
    has_old_modes: OnceLock<bool>,
}

impl Love {
    /// For games that nobody watches. Where there is no display, they get Xvfb, which lives as long as this value.
    pub fn headless() -> Result<Self> {
        let program = find_program()?;
        let xvfb = if has_display() { None } else { Some(Xvfb::start(XVFB_SCREEN_SIZE)?) };
        Ok(Self { program, xvfb, has_old_modes: OnceLock::new() })
    }

    /// For games that open a window for the user.
    pub fn on_display() -> Result<Self> {
        let program = find_program()?;
        ensure!(has_display(), "there is no display to open a window on; `shaderfx render` works without one");
        Ok(Self { program, xvfb: None, has_old_modes: OnceLock::new() })
    }

    /// LÖVE 12 has no GLSL 1 context. It runs those dialects in the newer one.
    pub fn has(&self, mode: Mode) -> bool {
        let is_version_11 = || {
            let output = Command::new(&self.program).arg("--version").output();
            output.is_ok_and(|output| output.stdout.starts_with(b"LOVE 11."))
        };
        mode == mode.newest() || *self.has_old_modes.get_or_init(is_version_11)
    }

    /// A command that runs `game`, a folder or a `.love` file. Further arguments reach the game.
    pub fn command(&self, game: &Path, mode: Mode) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(game).stdin(Stdio::null());
        for name in Mode::VARIABLES {
            command.env_remove(name);
        }
        let mode = if self.has(mode) { mode } else { mode.newest() };
        command.envs(mode.variables().iter().copied());
        if let Some(xvfb) = &self.xvfb {
            command.env("DISPLAY", &xvfb.display).env("SDL_VIDEODRIVER", "x11");
        }
        command
    }

    /// Runs `game` to its end, and returns what it printed. If it fails, the error holds its message.
    pub fn run(&self, game: &Path, mode: Mode) -> Result<String> {
        let output = self.command(game, mode).output().context("cannot start LÖVE")?;
        let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(output.status.success(), "LÖVE failed in {mode} mode ({}):\n{printed}{errors}", output.status);
        Ok(printed.into_owned())
    }
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn find_program() -> Result<PathBuf> {
    if let Some(program) = env::var_os(PROGRAM_VARIABLE).map(PathBuf::from) {
        ensure!(program.is_file(), "{PROGRAM_VARIABLE} is {}, which is not a file", program.display());
        return Ok(program);
    }
    let name = format!("love{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(&name)).chain([MACOS_APP.into()]);
    candidates.find(|path| path.is_file()).with_context(|| {
        format!(
            "LÖVE 11.4 or later is not installed\n\
             On Debian or Ubuntu: sudo apt-get install love xvfb libgl1-mesa-dri\n\
             Elsewhere, get it from https://love2d.org, and put it on the PATH or set {PROGRAM_VARIABLE} to the program"
        )
    })
}
