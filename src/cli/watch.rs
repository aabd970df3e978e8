//! Rebuilds when a file that the last build read, or looked for, changes.
//!
//! It polls, which works on every file system and sees a file that an editor saves by renaming. File system events only
//! make it poll sooner.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use notify::{RecursiveMode, Watcher};

use super::{Exit, terminal};
use crate::driver::{self, Build, Options, Progress, Selection, cache::Cache};
use crate::files::{Files, NameQuery};

pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// An editor saves in several steps.
pub(super) const DEBOUNCE_DELAY: Duration = Duration::from_millis(5);

pub(super) type FileWatcher = notify::RecommendedWatcher;

type Stamp = Option<(SystemTime, u64)>;

fn read_stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    // A directory's own time changes when the output is written into it.
    if metadata.is_dir() {
        Some((SystemTime::UNIX_EPOCH, 0))
    } else {
        Some((metadata.modified().ok()?, metadata.len()))
    }
}

/// What a build depends on. It is filled in as the build goes, so that it is complete up to any error.
pub(super) struct Dependencies {
    start_time: SystemTime,
    /// Project, list, profile and patch files, and the paths that they name.
    pub settings: Vec<PathBuf>,
    selection: Option<Selection>,
    files: Option<Files>,
    preset_count: Option<usize>,
}

impl Dependencies {
    pub fn new() -> Self {
        Self { start_time: SystemTime::now(), settings: Vec::new(), selection: None, files: None, preset_count: None }
    }

    /// [`driver::build`], with a record of what it reads.
    pub fn record_build(
        &mut self,
        selection: &Selection,
        options: &Options,
        cache: Option<&Cache>,
        progress: &dyn Progress,
    ) -> Result<Build> {
        self.settings.extend(options.read.library.iter().chain(&options.read.allowed).cloned());
        let selection = self.selection.insert(selection.refreshed());
        let files = self.files.insert(options.read.files(selection)?);
        let build = driver::build_from(selection.clone(), files.clone(), options, cache, progress)?;
        self.preset_count = Some(build.presets.len() + build.refused.len());
        Ok(build)
    }

    /// Takes the paths that were watched before, for a build that failed before it could name its own.
    fn inherit(&mut self, previous: &Snapshot) {
        if self.selection.is_none() {
            self.selection.clone_from(&previous.selection);
        }
    }

    pub fn take_snapshot(self) -> Snapshot {
        let consulted = self.files.iter().flat_map(Files::consulted_on_disk);
        let settings = self.settings.iter().map(|path| (path.clone(), path.exists()));
        let (paths, existed): (Vec<PathBuf>, Vec<bool>) = consulted.chain(settings).unzip();
        let (queries, names): (Vec<NameQuery>, Vec<_>) = self.files.iter().flat_map(Files::list_name_queries).unzip();
        let mut snapshot = Snapshot {
            selection: self.selection,
            paths,
            queries,
            names,
            stamps: Vec::new(),
            changed_during_build: false,
        };
        snapshot.stamps = snapshot.read_stamps();
        let stamps = || snapshot.stamps.iter().map(|(_, stamp)| stamp);
        let was_added_or_removed = stamps().zip(&existed).any(|(stamp, &existed)| existed != stamp.is_some())
            || self.preset_count.is_some_and(|count| existed.len() + count != snapshot.stamps.len());
        let build_interval = self.start_time..SystemTime::now();
        let was_saved = stamps().flatten().any(|(time, _)| build_interval.contains(time));
        Snapshot { changed_during_build: was_added_or_removed || was_saved, ..snapshot }
    }
}

/// The state of a build's dependencies just after it.
pub(super) struct Snapshot {
    selection: Option<Selection>,
    paths: Vec<PathBuf>,
    /// Of `paths`, and then of the selection's presets.
    stamps: Vec<(PathBuf, Stamp)>,
    queries: Vec<NameQuery>,
    /// The build's result for each of `queries`.
    names: Vec<Vec<OsString>>,
    changed_during_build: bool,
}

impl Snapshot {
    fn read_stamps(&self) -> Vec<(PathBuf, Stamp)> {
        let presets = self.selection.iter().flat_map(|selection| {
            let found = selection.refreshed().find().unwrap_or_default().into_iter();
            found.map(|found| selection.store().zip_of(&found.path).unwrap_or(&found.path).to_owned())
        });
        self.paths.iter().cloned().chain(presets).map(|path| (path.clone(), read_stamp(&path))).collect()
    }

    /// Calls `callback` on a change in the directory of any of its files, until the result is dropped.
    pub fn watch_directories(&self, callback: impl Fn() + Send + 'static) -> Option<FileWatcher> {
        let is_change = |event: &notify::Event| !event.kind.is_access();
        let handler = move |event: notify::Result<_>| _ = event.ok().filter(is_change).map(|_| callback());
        let mut watcher = notify::recommended_watcher(handler).ok()?;
        let existing = self.stamps.iter().filter(|(_, stamp)| stamp.is_some());
        for directory in BTreeSet::from_iter(existing.filter_map(|(path, _)| path.parent())) {
            watcher.watch(directory, RecursiveMode::NonRecursive).ok();
        }
        Some(watcher)
    }

    pub fn is_stale(&self) -> bool {
        self.changed_during_build
            || self.read_stamps() != self.stamps
            || self.queries.iter().zip(&self.names).any(|(query, names)| query.run() != *names)
    }
}

pub(super) fn rebuild_forever(quiet: bool, rebuild: impl Fn(&mut Dependencies) -> Result<()>) -> Result<Exit> {
    let mut previous: Option<Snapshot> = None;
    loop {
        let mut dependencies = Dependencies::new();
        if let Err(error) = rebuild(&mut dependencies) {
            terminal::fatal(&error);
            previous.inspect(|previous| dependencies.inherit(previous));
        }
        let snapshot = dependencies.take_snapshot();
        let (sender, events) = mpsc::channel();
        // The original keeps the channel open where there is no watcher.
        let event_sender = sender.clone();
        let _watcher = snapshot.watch_directories(move || _ = event_sender.send(()));
        if !quiet && !snapshot.changed_during_build {
            eprintln!("Watching for changes. Ctrl-C stops.");
        }
        loop {
            if events.recv_timeout(POLL_INTERVAL).is_ok() {
                std::thread::sleep(DEBOUNCE_DELAY);
                events.try_iter().for_each(drop);
            }
            if snapshot.is_stale() {
                break;
            }
        }
        previous = Some(snapshot);
    }
}
