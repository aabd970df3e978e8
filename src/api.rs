//! The Rust API.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};

use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::driver::cache::{Cache, DEFAULT_LIMIT_MIB};
use crate::driver::{self, Options, ReadOptions, Selection};
use crate::hosts::HostName;
use crate::output::{self, Settings};
use crate::report::Report;

/// Far more than a worker process has, since here an overflow would end the caller's process.
const STACK_BYTES: usize = 256 << 20;

/// Does what `shaderfx convert` does, in this process.
///
/// There is no cap on time or memory here, so give it only shaders that you trust.
#[derive(Clone, Debug)]
#[must_use]
pub struct Converter {
    path: PathBuf,
    select: Vec<String>,
    exclude: Vec<String>,
    dialects: Vec<Dialect>,
    allowed: Vec<PathBuf>,
    bake: bool,
    output: Settings,
    cache_dir: Option<PathBuf>,
}

/// What a conversion came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The data of `report.json`. A preset that fails is a status here, and not an error.
    pub report: Report,
    /// Every file that was read, for a build script's `cargo::rerun-if-changed`.
    pub inputs: Vec<PathBuf>,
}

impl Converter {
    /// For a folder, a preset or a zip: all four dialects, as Lua, through the user's cache.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            select: Vec::new(),
            exclude: Vec::new(),
            dialects: Dialect::ALL.into(),
            allowed: Vec::new(),
            bake: false,
            output: Settings::default(),
            cache_dir: Cache::default_folder(),
        }
    }

    /// Takes only the presets that match this glob, or another that was selected.
    pub fn select(mut self, glob: &str) -> Self {
        self.select.push(glob.into());
        self
    }

    /// Leaves out the presets that match this glob.
    pub fn exclude(mut self, glob: &str) -> Self {
        self.exclude.push(glob.into());
        self
    }

    /// Compiles only these dialects.
    pub fn dialects(self, dialects: &[Dialect]) -> Self {
        Self { dialects: Dialect::distinct(dialects), ..self }
    }

    /// Writes artifacts in this format.
    pub fn format(self, format: Format) -> Self {
        Self { output: Settings { format, ..self.output }, ..self }
    }

    /// Lets presets read this file or folder, which lies outside their pack.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.allowed.push(path.into());
        self
    }

    /// Compiles each preset's values into its programs, so that it has no parameters.
    pub fn bake(self) -> Self {
        Self { bake: true, ..self }
    }

    /// Leaves exactly this conversion's presets and dialects in the output folder.
    pub fn prune(self) -> Self {
        Self { output: Settings { prune: true, ..self.output }, ..self }
    }

    /// Replaces presets of the same names that came from another path.
    pub fn replace(self) -> Self {
        Self { output: Settings { replace: true, ..self.output }, ..self }
    }

    /// Keeps the cache in this folder, or with `None` keeps no cache.
    pub fn cache_dir(self, folder: Option<PathBuf>) -> Self {
        Self { cache_dir: folder, ..self }
    }

    /// Brings the output folder up to date.
    ///
    /// # Errors
    /// If there is no preset or no dialect, or the folder cannot be written or is not shaderfx's.
    pub fn convert(&self, output: impl AsRef<Path>) -> Result<Converted> {
        let output = output.as_ref();
        let paths = std::slice::from_ref(&self.path);
        ensure!(!self.dialects.is_empty(), "no dialect was given");
        let selection = Selection::new(paths, None, &self.select, &self.exclude)?;
        let cache = self.cache_dir.as_ref().map(|folder| Cache::new(folder, DEFAULT_LIMIT_MIB, false));
        on_large_stacks(None, || {
            let mut options = Options { bake: self.bake, ..options(self.dialects.clone(), HostName::Love) };
            options.read.allowed.clone_from(&self.allowed);
            let build = driver::build(&selection, &options, cache.as_ref(), &())?;
            ensure!(!build.presets.is_empty(), selection.nothing_found());
            let report = Report::new(&build, Some(self.output.format));
            output::write(&build, &report, output, &self.output)?;
            Ok(Converted { report, inputs: build.inputs() })
        })
    }
}

pub(crate) fn options(dialects: Vec<Dialect>, host: HostName) -> Options {
    Options { dialects, host, read: ReadOptions::default(), bake: false, optimize: true, audit: false, workers: None }
}

/// Runs `work` on a pool of its own. No thread outlives the call, so a C host may unload the library.
/// The pool has a thread for each core, or for each of `jobs` if those are fewer.
pub(crate) fn on_large_stacks<T: Send>(jobs: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let mut threads = Vec::new();
    let spawn = |thread: rayon::ThreadBuilder| {
        threads.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| thread.run())?);
        Ok(())
    };
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    // 0 leaves it to rayon.
    let count = jobs.map_or(0, |jobs| jobs.clamp(1, *CORES));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build()?;
    let result = catch_unwind(AssertUnwindSafe(|| pool.install(work)));
    drop(pool);
    // The end of a scope would not wait for a thread's last destructors.
    for thread in threads {
        thread.join().expect("the pool catches panics");
    }
    result.unwrap_or_else(|panic| resume_unwind(panic))
}
