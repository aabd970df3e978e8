//! Times each command against stock librashader, in one run. `docs/speed.md` has the method and the figures.

#[path = "../../tests/it/c_library.rs"]
mod c_library;
mod library;
mod measure;
mod watch;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tempfile::TempDir;

use crate::measure::{Cost, best_of};

const SMALL: &str = "handheld/lcd3x.slangp";
const LEAF: &str = "handheld/shaders/lcd3x.slang";
const LARGE: &str = "bezel/Mega_Bezel/Presets/MBZ__3__STD.slangp";

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --")]
struct Arguments {
    /// The official pack
    #[arg(long, env = "SHADERFX_PACK")]
    pack: Option<PathBuf>,
    /// Threads on both sides, for all but a single preset, which gets one
    #[arg(short, long, default_value_t = std::thread::available_parallelism().map_or(1, usize::from))]
    jobs: usize,
    /// The inputs to time
    #[arg(long, value_delimiter = ',', default_value = "small,large,handheld,pack,tenfold")]
    inputs: Vec<Input>,
    /// Skip the baselines, which take many minutes on the whole pack
    #[arg(long)]
    no_baseline: bool,
    /// The built baselines: stock, and with this project's C++ flags [default: build benches/baseline.rs]
    #[arg(long, num_args = 2)]
    baselines: Vec<PathBuf>,
    /// A pack that builds on the official one, to time `check --library` on
    #[arg(long, env = "SHADERFX_OTHER_PACK")]
    other_pack: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Input {
    Small,
    Large,
    Handheld,
    Pack,
    Tenfold,
}

#[derive(Clone, Copy, PartialEq)]
enum Flags {
    Stock,
    Ours,
}

/// Stock means without this project's C++ flags, so it needs a build folder of its own.
fn build_baseline(flags: Flags) -> Result<PathBuf> {
    let mut target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("");
    let mut cargo = Command::new(env!("CARGO"));
    if flags == Flags::Stock {
        target.push("stock");
        cargo.envs(std::env::vars().filter(|(name, _)| name.starts_with("CXXFLAGS")).map(|(name, _)| (name, "")));
        cargo.env("CXXFLAGS", "-UNDEBUG");
    }
    cargo.args(["build", "--release", "--example", "baseline", "--target-dir"]).arg(&target);
    ensure!(cargo.status()?.success(), "the baseline did not build");
    Ok(target.join("release/examples/baseline"))
}

/// With a `mark`, each shader gets a line of its own, so that no two copies share a program.
fn copy_pack(from: &Path, to: &Path, mark: Option<usize>) -> Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
            continue;
        }
        fs::copy(entry.path(), &copy)?;
        if let Some(mark) = mark.filter(|_| copy.extension().is_some_and(|extension| extension == "slang")) {
            append(&copy, &format!("\nconst int copy_number = {mark};\n"))?;
        }
    }
    Ok(())
}

fn append(path: &Path, text: &str) -> Result<()> {
    Ok(fs::File::options().append(true).open(path)?.write_all(text.as_bytes())?)
}

struct Bench<'a> {
    scratch: &'a Path,
    path: PathBuf,
    jobs: usize,
    baselines: Vec<Cost>,
}

impl Bench<'_> {
    fn shaderfx(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderfx"));
        command.args(line.split(' ')).arg(&self.path).current_dir(self.scratch);
        command.env("SHADERFX_CACHE_DIR", self.scratch.join("cache"));
        command
    }

    fn wipe(&self) -> Result<()> {
        let folders = ["cache", "out"].map(|name| self.scratch.join(name));
        Ok(folders.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)?)
    }

    fn row(&self, name: &str, line: &str, runs: usize, prepare: impl Fn() -> Result<()>) -> Result<()> {
        let cost = best_of(runs, || prepare().map(|()| self.shaderfx(line)))?;
        let ratios = self.baselines.iter().map(|baseline| format!("{:>10.1}x", baseline.seconds / cost.seconds));
        println!("  {name:<28}{cost}{}", ratios.collect::<String>());
        Ok(())
    }

    fn run(&self, input: Input, pack: &Path) -> Result<()> {
        let options = format!("-j {} --dialect glsl330", self.jobs);
        let convert = format!("convert -o out {options}");
        let check = format!("check {options}");
        let cold_runs = match input {
            Input::Tenfold => 1,
            Input::Pack => 2,
            Input::Small | Input::Large | Input::Handheld => 5,
        };
        self.row("convert, cold", &convert, cold_runs, || self.wipe())?;
        self.row("convert, unchanged", &convert, 7, || Ok(()))?;
        self.row("check, unchanged", &check, 7, || Ok(()))?;
        if input != Input::Large {
            self.row("convert, one shader edited", &convert, 5, || append(&pack.join(LEAF), "\n#define EDITED\n"))?;
            let seconds = watch::latency(self.shaderfx(&format!("{convert} --watch")), &pack.join(LEAF))?;
            println!("  {:<28}{seconds:>9.3} s", "--watch, save to artifact");
        }
        if self.path.is_file() {
            let (first, later) = library::calls(&self.path)?;
            println!(
                "  {:<28}{first:>9.3} s\n  {:<28}{later:>9.4} s",
                "C library, first call", "C library, later calls"
            );
        }
        if input != Input::Tenfold {
            self.row("check, cold", &check, cold_runs, || self.wipe())?;
            self.row("convert, cold, 4 dialects", &format!("convert -o out -j {}", self.jobs), cold_runs, || {
                self.wipe()
            })?;
        }
        if self.path.is_file() {
            self.row("inspect", "inspect", 7, || Ok(()))
        } else {
            self.row("extract", "extract -o out", 1, || self.wipe())
        }
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let Some(original) = &arguments.pack else {
        eprintln!("Set SHADERFX_PACK to a checkout of libretro/slang-shaders to run this benchmark.");
        return Ok(());
    };
    let baselines = match (arguments.no_baseline, &arguments.baselines[..]) {
        (true, _) => Vec::new(),
        (false, []) => vec![build_baseline(Flags::Stock)?, build_baseline(Flags::Ours)?],
        (false, given) => given.to_vec(),
    };
    let scratch = TempDir::with_prefix_in("speed-", env!("CARGO_TARGET_TMPDIR"))?;
    let copies = scratch.path().join("copies");
    let pack = copies.join("0");
    copy_pack(original, &pack, None).context("cannot copy the pack")?;

    for &input in &arguments.inputs {
        let path = match input {
            Input::Small => pack.join(SMALL),
            Input::Large => pack.join(LARGE),
            Input::Handheld => pack.join("handheld"),
            Input::Pack => pack.clone(),
            Input::Tenfold => {
                (1..10).try_for_each(|number| copy_pack(original, &copies.join(number.to_string()), Some(number)))?;
                copies.clone()
            }
        };
        let jobs = if path.is_file() { 1 } else { arguments.jobs };
        println!("{input:?}, -j {jobs}");
        let mut costs = Vec::new();
        let names = ["stock librashader", "librashader, our C++ flags"];
        for (program, name) in baselines.iter().zip(names).filter(|_| input != Input::Tenfold) {
            let cost = best_of(if input == Input::Pack { 1 } else { 5 }, || {
                let mut command = Command::new(program);
                command.arg(&path).arg(jobs.to_string());
                Ok(command)
            })?;
            println!("  {name:<28}{cost}");
            costs.push(cost);
        }
        Bench { scratch: scratch.path(), path, jobs, baselines: costs }.run(input, &pack)?;
    }
    if let Some(path) = arguments.other_pack {
        println!("The other pack, -j {}", arguments.jobs);
        let bench = Bench {
            scratch: scratch.path(),
            path: std::path::absolute(path)?,
            jobs: arguments.jobs,
            baselines: Vec::new(),
        };
        let check = format!("check -j {} --library copies/0", arguments.jobs);
        bench.row("check, cold, 4 dialects", &check, 2, || bench.wipe())?;
    }
    Ok(())
}
