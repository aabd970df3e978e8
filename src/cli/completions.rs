//! `shaderfx completions`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit};

/// Print a script that completes shaderfx's commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx completions bash > ~/.local/share/bash-completion/completions/shaderfx")]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Result<Exit> {
        // Through a buffer, since `generate` panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "shaderfx", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Exit::Clean)
    }
}
