//! `shaderfx new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Exit;
use super::terminal::plain;
use crate::front;
use crate::model::EffectLanguage;

/// Write a commented shader, and its preset or effect, to start from
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx new my-pack/scanlines")]
pub struct New {
    /// The path of both files, less their extension
    name: PathBuf,
    /// Write a sprite effect in this language, in place of a preset
    #[arg(long, value_name = "LANGUAGE", value_parser = ["hlsl", "glsl"])]
    effect: Option<String>,
}

impl New {
    pub(super) fn run(&self) -> Result<Exit> {
        let written = self.name.to_str().context("the name is not UTF-8")?;
        let is_folder = written.ends_with(std::path::is_separator) || self.name.file_name().is_none();
        ensure!(!is_folder, "`{written}` is a folder; add a name for the files");
        let files = front::starter_files(&self.name, self.effect.as_deref().and_then(EffectLanguage::from_name))?;
        for (path, _) in &files {
            ensure!(path.symlink_metadata().is_err(), "`{}` is already there; choose another name", path.display());
        }
        for (path, text) in &files {
            let folder = path.parent().unwrap_or(path);
            let written = fs::create_dir_all(folder).and_then(|()| File::create_new(path)?.write_all(text.as_bytes()));
            written.with_context(|| format!("cannot write `{}`", path.display()))?;
            writeln!(io::stdout(), "Wrote {}", plain(&path.to_string_lossy()))?;
        }
        writeln!(io::stdout(), "Open the second with `shaderfx view`, and edit the shader while you watch.")?;
        Ok(Exit::Clean)
    }
}
