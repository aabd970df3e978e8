//! The command line: one file per subcommand.

mod bench;
mod build_args;
mod cache;
mod check;
mod completions;
mod convert;
mod destination;
mod dump;
mod extract;
mod fetch;
mod gate;
mod inspect;
mod new;
mod options;
mod project;
mod render;
mod summary;
mod terminal;
mod test;
mod verdict;
mod view;
mod watch;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::driver::worker;

/// Compiles libretro .slangp shader presets for LÖVE, down to GLSL ES 1.00
#[derive(Parser)]
#[command(version, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Convert),
    Check(check::Check),
    Test(test::Test),
    New(new::New),
    Inspect(inspect::Inspect),
    Render(render::Render),
    View(view::View),
    Bench(bench::Bench),
    Extract(extract::Extract),
    Fetch(fetch::Fetch),
    Cache(cache::CacheCommand),
    Completions(completions::Completions),
    #[command(hide = true)]
    Dump(dump::Dump),
}

/// How a command that could run has ended.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Clean = 0,
    /// A preset failed, or the folder is out of date.
    Findings = 1,
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == worker::ARGUMENT) {
        worker::serve();
    }
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, given) = matches.subcommand().expect("clap requires one");
    let result = match cli.command {
        Command::Convert(command) => command.run(given),
        Command::Check(command) => command.run(given),
        Command::Test(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::View(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Extract(command) => command.run(),
        Command::Fetch(command) => command.run(),
        Command::Cache(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Dump(command) => command.run(),
    };
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                terminal::fatal(&error);
            }
            ExitCode::from(2)
        }
    }
}
