//! The options that several subcommands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};

use crate::base::dialect::Dialect;
use crate::driver::cache::{Cache, DEFAULT_LIMIT_MIB};
use crate::driver::worker::Workers;
use crate::driver::{Filter, LicenceFilter, Options, ReadOptions, Selection, Shortlist};
use crate::front::Wildcards;
use crate::graph::Screen;
use crate::hosts::HostName;
use crate::run::Size;

#[derive(Args, Clone)]
pub struct SelectionArgs {
    /// Folders, zips and presets; a .slang file is a preset of one pass
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Name presets by their path from this folder [default: the folder that holds every PATH]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
}

impl SelectionArgs {
    pub fn selection(&self) -> Result<Selection> {
        Selection::in_store(Arc::default(), &self.paths, self.root.as_deref(), self.filter.filter()?)
    }

    pub fn lists(&self) -> &[PathBuf] {
        &self.filter.list
    }
}

/// Which presets to take.
#[derive(Args, Clone)]
pub struct FilterArgs {
    /// Only the presets whose path matches (repeatable)
    #[arg(long, value_name = "GLOB")]
    select: Vec<String>,
    /// As --select, for each line of a file (repeatable)
    #[arg(long, value_name = "FILE")]
    list: Vec<PathBuf>,
    /// As --select, for a built-in list of the official pack's presets
    #[arg(long, value_name = "NAME", ignore_case = true)]
    shortlist: Option<Shortlist>,
    /// Not the presets whose path matches (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Only the presets that these licences cover: SPDX names or globs, or `unknown` (repeatable)
    #[arg(long, alias = "license", value_name = "NAME", value_delimiter = ',')]
    pub licence: Vec<String>,
    /// Not the presets that need this licence (repeatable)
    #[arg(long, alias = "exclude-license", value_name = "NAME", value_delimiter = ',')]
    pub exclude_licence: Vec<String>,
}

impl FilterArgs {
    pub fn filter(&self) -> Result<Filter> {
        let licences = LicenceFilter::new(&self.licence, &self.exclude_licence)?;
        Ok(Filter::new(&self.select, &self.list, self.shortlist, &self.exclude)?.with_licences(licences))
    }

    /// Whether it names presets to take.
    pub fn chooses(&self) -> bool {
        !self.select.is_empty() || !self.list.is_empty() || self.shortlist.is_some()
    }
}

/// How presets are read.
#[derive(Args, Clone)]
pub struct ReadArgs {
    /// The value of a $KEY$ token in presets' paths, such as CORE=Gambatte (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    pub wildcard: Vec<String>,
    /// The folder or zip that paths such as ../../shaders_slang/ or :/shaders/ lead into
    #[arg(long, value_name = "DIR")]
    pub library: Option<PathBuf>,
    /// Resolve paths as if the root, or its FOLDER, were copied to this folder of the library (repeatable)
    #[arg(long, value_name = "[FOLDER=]PATH")]
    pub installed_at: Vec<String>,
    /// A file or folder outside the pack that presets may read (repeatable; also SHADERFX_ALLOW_READ)
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// A TOML file of replacements to make in presets and sources, in memory (repeatable)
    #[arg(long, value_name = "FILE")]
    pub patches: Vec<PathBuf>,
}

impl ReadArgs {
    pub fn options(&self) -> Result<ReadOptions> {
        let mut wildcards = Wildcards::default();
        for setting in &self.wildcard {
            let (key, value) = setting.split_once('=').with_context(|| format!("--wildcard `{setting}` has no `=`"))?;
            wildcards.set(key, value).map_err(|why| anyhow!("--wildcard: {why}"))?;
        }
        Ok(ReadOptions {
            wildcards,
            library: self.library.clone(),
            installed_at: self.installed_at.clone(),
            allowed: self.allow_read.clone(),
            patches: self.patches.clone(),
        })
    }
}

#[derive(Args, Clone)]
pub struct CacheFolder {
    /// Where to keep compiled programs between runs [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SHADERFX_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
}

impl CacheFolder {
    pub fn path(&self) -> Option<PathBuf> {
        self.cache_dir.clone().or_else(Cache::default_folder)
    }
}

/// How presets are compiled.
#[derive(Args, Clone)]
pub struct CompileArgs {
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    cache_folder: CacheFolder,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// The size that the cache is kept under
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_LIMIT_MIB)]
    cache_limit: u64,
    /// Draw each pass as its author wrote it
    #[arg(long)]
    no_optimize: bool,
    /// Threads and worker processes [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// They last as long as the command, since each takes a while to start.
    #[arg(skip)]
    workers: Arc<OnceLock<Arc<Workers>>>,
}

impl CompileArgs {
    /// Sizes the thread pool, so it is called once.
    pub fn start_threads(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get));
        Ok(pool.use_current_thread().build_global()?)
    }

    /// Starts the threads, and gives the options.
    pub fn start(&self, dialects: &[Dialect]) -> Result<Options> {
        self.start_threads()?;
        self.options(dialects)
    }

    pub fn options(&self, dialects: &[Dialect]) -> Result<Options> {
        let program = std::env::current_exe().context("cannot find the shaderfx program")?;
        Ok(Options {
            dialects: Dialect::distinct(dialects),
            host: HostName::default(),
            read: self.read.options()?,
            bake: false,
            optimize: !self.no_optimize,
            audit: false,
            workers: Some(Arc::clone(self.workers.get_or_init(|| Arc::new(Workers::new(program))))),
        })
    }

    pub fn cache(&self, read_only: bool) -> Option<Cache> {
        let folder = self.cache_folder.path().filter(|_| !self.no_cache)?;
        Some(Cache::new(&folder, self.cache_limit, read_only))
    }
}

#[derive(Args, Clone)]
pub struct DialectArgs {
    /// The dialects to compile, separated by commas [default: all four; with --profile, its own, and for a game the desktop's]
    #[arg(long = "dialect", value_name = "DIALECT", value_delimiter = ',', ignore_case = true)]
    pub dialects: Vec<Dialect>,
}

/// The sizes that memory and cost are given for.
#[derive(Args, Clone, Copy)]
pub struct ScreenArgs {
    /// The size of the game's picture
    #[arg(long, value_name = "WxH", default_value_t = size(Screen::DEFAULT.input))]
    pub input_size: Size,
    /// The size of the viewport
    #[arg(long, value_name = "WxH", default_value_t = size(Screen::DEFAULT.viewport))]
    pub size: Size,
}

fn size([width, height]: [u32; 2]) -> Size {
    Size { width, height }
}

impl ScreenArgs {
    pub fn screen(self) -> Screen {
        let [input, viewport] = [self.input_size, self.size].map(|size| [size.width, size.height]);
        Screen { input, viewport }
    }
}

/// As it is typed.
pub fn value_name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
