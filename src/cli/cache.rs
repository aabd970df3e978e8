//! `shaderfx cache`

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::options::CacheFolder;
use super::{Exit, terminal};
use crate::driver::cache::{Cache, DEFAULT_LIMIT_MIB};

/// Show or clear the cache of compiled programs
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx cache clear")]
pub struct CacheCommand {
    #[arg(value_enum, default_value = "info")]
    action: Action,
    #[command(flatten)]
    folder: CacheFolder,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    /// Print where the cache is, and its size
    Info,
    /// Remove every entry
    Clear,
}

impl CacheCommand {
    pub(super) fn run(&self) -> Result<Exit> {
        let folder = self.folder.path().context("this user has no cache folder; name one with --cache-dir")?;
        let cache = Cache::new(&folder, DEFAULT_LIMIT_MIB, false);
        let (entries, bytes) = cache.size();
        if self.action == Action::Clear {
            cache.clear().with_context(|| format!("cannot clear `{}`", folder.display()))?;
        }
        let verb = if self.action == Action::Clear { "removed " } else { "" };
        let folder = terminal::plain(&folder.to_string_lossy());
        let size = indicatif::HumanBytes(bytes);
        writeln!(io::stdout(), "{folder}: {verb}{entries} entries, {size}")?;
        Ok(Exit::Clean)
    }
}
