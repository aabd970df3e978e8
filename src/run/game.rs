//! A LÖVE game in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::base::format::Format;

pub struct Game(TempDir);

impl Game {
    /// The `conf.lua` that a new game has: a small window, no sound, and errors on standard error with status 1.
    pub const CONF: &str = include_str!("conf.lua");
    /// A module that waits for the GPU.
    pub(super) const TIMING: &str = include_str!("timing.lua");

    pub fn new(main_lua: &str) -> Result<Self> {
        let game = Self(TempDir::with_prefix("shaderfx-").context("cannot make a temporary folder")?);
        game.write("conf.lua", Self::CONF)?;
        game.write("main.lua", main_lua)?;
        Ok(game)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path().join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }

    /// The text of a module that returns `data`.
    pub(super) fn data_module(data: &impl Serialize) -> Vec<u8> {
        [b"return ", &Format::Lua.value(data)[..]].concat()
    }

    /// Adds the modules that draw an effect or a visualiser as if it were a preset.
    pub fn add_showcase(&self) -> Result<()> {
        self.write("recording.lua", include_str!("recording.lua"))?;
        self.write("showcase.lua", include_str!("showcase.lua"))
    }

    /// Gives a copy of a sound file to the game, and returns its name there.
    pub(super) fn add_sound(&self, file: &Path) -> Result<PathBuf> {
        let name = Path::new("sound").with_extension(file.extension().unwrap_or_default().to_ascii_lowercase());
        fs::copy(file, self.path().join(&name)).with_context(|| format!("cannot read the sound {}", file.display()))?;
        Ok(name)
    }

    pub fn write_data(&self, name: &str, data: &impl Serialize) -> Result<()> {
        self.write(name, Self::data_module(data))
    }

    /// Gives a copy of a folder or a file to the game as `name`: LÖVE reads nothing outside the game's own.
    pub fn add(&self, name: &str, folder: &Path) -> Result<()> {
        let add = |entry: Result<DirEntry, walkdir::Error>| {
            let entry = entry?;
            let mut copy = self.path().join(name);
            copy.extend(entry.path().strip_prefix(folder)?);
            if entry.file_type().is_dir() {
                fs::create_dir(copy)?
            } else {
                _ = fs::copy(entry.path(), copy)?
            }
            anyhow::Ok(())
        };
        WalkDir::new(folder).into_iter().try_for_each(add).with_context(|| format!("cannot copy {}", folder.display()))
    }
}
