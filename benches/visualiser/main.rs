//! The CPU time of a visualiser's frame with the JIT off, beside that in the player of commit 1bc3630.
//! `docs/visualisers.md` has the figures.
//!
//! `cargo bench --bench visualiser [-- PACK]` times every visualiser of a pack; by default, those of the corpus.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use shaderfx::harness::{Game, Love, Mode};

fn main() -> Result<()> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pack = std::env::args().skip(1).find(|argument| argument != "--bench");
    let pack = pack.map_or(project.join("corpus/visualisers"), PathBuf::from);
    let game = Game::new(include_str!("main.lua"))?;
    // LÖVE chooses between its FFI and its C functions as its modules load, which is after this file runs.
    game.write("conf.lua", ["jit.off()\n", Game::CONF].concat())?;
    for directory in ["current", "released"] {
        let mut convert = Command::new(env!("CARGO_BIN_EXE_shaderfx"));
        convert.args(["convert", "--no-cache"]).arg(&pack).arg("-o").arg(game.path().join(directory));
        ensure!(convert.output()?.status.success(), "convert failed");
    }
    let released = project.join("tests/released/1bc3630/out");
    std::fs::remove_dir_all(game.path().join("released/player"))?;
    game.add("released/player", &released.join("player"))?;
    std::fs::copy(released.join("init.lua"), game.path().join("released/init.lua"))?;
    let love = Love::headless()?;
    for (title, is_noop) in [("With the GPU's work dropped", "true"), ("With the GPU's work on the CPU", "false")] {
        println!("{title}");
        let status = love.command(game.path(), Mode::Gl3).env("GALLIUM_NOOP", is_noop).status()?;
        ensure!(status.success(), "LÖVE failed");
    }
    Ok(())
}
