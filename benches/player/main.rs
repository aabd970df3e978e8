//! The player's CPU time per frame, beside that of a plain loop. `docs/speed.md` has the figures.
//!
//! `cargo bench --bench player [-- FOLDER PRESET...]` times presets of an output folder; by default, two of the corpus,
//! a batch of sprites and a visualiser.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use shaderfx::harness::{Game, Love, Mode};

const DEFAULT_PRESETS: [&str; 4] = ["handheld/lcd-grid", "crt/slot-mask", "effects/glitch", "visualisers/spectrum"];

fn main() -> Result<()> {
    let game = Game::new(include_str!("main.lua"))?;
    game.write("plain.lua", include_str!("plain.lua"))?;
    game.write("sprites.lua", include_str!("sprites.lua"))?;
    game.write("sound.lua", include_str!("sound.lua"))?;
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let presets: Vec<_> = match arguments.next().map(PathBuf::from) {
        Some(folder) => {
            game.add("out", &folder)?;
            arguments.collect()
        }
        None => {
            let mut convert = Command::new(env!("CARGO_BIN_EXE_shaderfx"));
            convert.args(["convert", "--no-cache"]).arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus"));
            convert.args(DEFAULT_PRESETS.map(|name| format!("--select={name}")));
            ensure!(convert.arg("-o").arg(game.path().join("out")).output()?.status.success(), "convert failed");
            DEFAULT_PRESETS.map(str::to_owned).into()
        }
    };
    // Mesa then does all that a driver does on the CPU, and drops the work that a GPU would do.
    let love = Love::headless()?;
    let status = love.command(game.path(), Mode::Gl3).env("GALLIUM_NOOP", "true").args(presets).status()?;
    ensure!(status.success(), "LÖVE failed");
    Ok(())
}
