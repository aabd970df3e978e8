//! A single file that the user names for a command to write, such as a report or a picture.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::{FileType, path, real_path};

pub struct Destination<'a> {
    /// The option that names it.
    option: &'static str,
    path: &'a Path,
}

impl<'a> Destination<'a> {
    /// Fails for a preset or a shader, which a forgotten file name after the option would otherwise destroy.
    pub fn new(option: &'static str, path: &'a Path) -> Result<Self> {
        let is_code = FileType::of(path).is_code() || FileType::of(real_path(&path::absolute(path)?)).is_code();
        ensure!(
            !(is_code && path.exists()),
            "{option} would replace `{}`, which is a preset or a shader; name another file",
            path.display()
        );
        Ok(Self { option, path })
    }

    /// Fails if it is one of the files that the run reads, under any name.
    pub fn check_is_none_of<'b>(&self, inputs: impl IntoIterator<Item = &'b PathBuf>) -> Result<()> {
        // Opening a pipe or a device to compare it could block.
        let is_same = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, self.path).unwrap_or(false);
        ensure!(
            !(self.path.is_file() && inputs.into_iter().any(is_same)),
            "{} would replace `{}`, which this run reads; name another file",
            self.option,
            self.path.display()
        );
        Ok(())
    }

    pub fn check_is_not(&self, other: &Self) -> Result<()> {
        let is_same = real_path(&path::absolute(self.path)?) == real_path(&path::absolute(other.path)?);
        ensure!(!is_same, "{} and {} both name `{}`", self.option, other.option, self.path.display());
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(self.path, bytes));
        written.with_context(|| format!("cannot write `{}`", self.path.display()))
    }
}
