//! The output folder on disk: its mark, its lock, and writes that are atomic and skipped when nothing changes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::manifest::{self, Manifest};
use super::notices;
use crate::base::disk::{self, Survives};
use crate::base::hash::Hash;
use crate::base::memo::Memo;
use crate::files::{Files, path, real_path};
use crate::hosts::Sink;

/// The folder of shaderfx's own records.
pub const MARK: &str = ".shaderfx";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Write(String),
    Remove(String),
}

/// Names are relative, with `/`. Nothing is written or removed through a link, and no file that the run reads.
pub struct Folder {
    path: PathBuf,
    real_path: PathBuf,
    /// The files in it that the run reads.
    inputs: FxHashSet<String>,
    /// Whether each subfolder is a link.
    links: Memo<String, bool>,
    /// Held until the folder is dropped. `None` when changes are only listed.
    lock: Option<File>,
    changes: Mutex<Vec<Change>>,
}

impl Folder {
    /// Fails for a folder that is not shaderfx's to fill.
    pub fn check(path: &Path) -> Result<()> {
        match fs::read_dir(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            listing => listing.with_context(|| format!("cannot use `{}` as the output folder", path.display()))?,
        };
        // In this order, since another run marks the folder before it writes a file.
        let is_empty = files_in(path).next().is_none();
        ensure!(
            is_empty || is_marked(path),
            "`{}` has files and was not made by shaderfx; name a new or empty folder with -o",
            path.display()
        );
        Ok(())
    }

    /// Waits for any other run that is writing to the folder. `files` are those that this run has read.
    pub fn open(path: &Path, files: &Files, dry_run: bool) -> Result<Self> {
        Self::check(path)?;
        let lock = (!dry_run).then(|| take_over(&path.join(MARK))).transpose();
        let real_path = real_path(&path::absolute(path)?);
        Ok(Self {
            path: path.to_owned(),
            inputs: files.found_within(&real_path).collect(),
            real_path,
            links: Memo::default(),
            lock: lock.with_context(|| format!("cannot write to `{}`", path.display()))?,
            changes: Mutex::default(),
        })
    }

    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_dry_run(&self) -> bool {
        self.lock.is_none()
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path.join(name);
        path.is_file().then(|| fs::read(path).ok())?
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// Every file but shaderfx's own records, and those behind links.
    pub fn files(&self) -> Vec<String> {
        files_in(&self.path).map(|entry| path::relative(&self.path, entry.path())).collect()
    }

    /// The message for a file that is in the way.
    pub fn not_ours(&self, name: &str) -> String {
        format!("`{}` was not written by shaderfx, and would be replaced; move it", self.path.join(name).display())
    }

    /// The subfolder on the way to `name` that is a link, if one is.
    fn link_before<'a>(&self, name: &'a str) -> Option<&'a str> {
        let mut subfolders = name.match_indices('/').map(|(end, _)| &name[..end]);
        subfolders.find(|&subfolder| self.links.get(subfolder, || self.path.join(subfolder).is_symlink()))
    }

    /// The paths of the files in a subfolder.
    pub fn list(&self, subfolder: &str) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(self.path.join(subfolder)).into_iter().flatten().flatten();
        entries.map(move |entry| format!("{subfolder}/{}", entry.file_name().display()))
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        if holds(&path, bytes).unwrap_or(false) {
            return Ok(());
        }
        if let Some(link) = self.link_before(name) {
            bail!("`{}` is a link, and nothing is written through one; remove it", self.path.join(link).display());
        }
        ensure!(!self.inputs.contains(name), "`{}` would be replaced, and this run reads it", path.display());
        if !self.note(Change::Write(name.to_owned())) {
            return Ok(());
        }
        let written = disk::write_whole(&path, bytes, &self.path.join(MARK), Survives::Kill);
        written.with_context(|| format!("cannot write `{}`", path.display()))
    }

    /// Removes a file if it is there, and the folders that this leaves empty.
    pub fn remove(&self, name: &str) -> Result<()> {
        if self.link_before(name).is_some() || self.inputs.contains(name) {
            return Ok(());
        }
        let path = self.path.join(name);
        if path.is_file() && self.note(Change::Remove(name.to_owned())) {
            fs::remove_file(&path).with_context(|| format!("cannot remove `{}`", path.display()))?;
        }
        if !self.is_dry_run() {
            disk::remove_empty_parents(&path, &self.path);
        }
        Ok(())
    }

    /// Returns whether to carry the change out.
    fn note(&self, change: Change) -> bool {
        self.changes.lock().expect("no panic under the lock").push(change);
        !self.is_dry_run()
    }

    /// What was, or in a dry run would be, written and removed.
    pub fn into_changes(self) -> Vec<Change> {
        let mut changes = self.changes.into_inner().expect("no panic under the lock");
        changes.sort();
        changes.dedup();
        changes
    }
}

impl Sink for Folder {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, bytes)
    }

    fn holds(&self, name: &str, hash: Hash) -> bool {
        self.read(name).is_some_and(|bytes| Hash::of(&bytes) == hash)
    }
}

/// All but folders, at any depth, less shaderfx's own records. No link is followed.
fn files_in(folder: &Path) -> impl Iterator<Item = DirEntry> {
    let is_own = |entry: &DirEntry| entry.depth() == 1 && entry.file_name() == MARK;
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(move |entry| !is_own(entry));
    entries.flatten().filter(|entry| !entry.file_type().is_dir())
}

/// The manifest is the mark. Where that is damaged, the notices vouch for it.
fn is_marked(folder: &Path) -> bool {
    let read = |name: &str| Some(folder.join(name)).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok());
    let has_notices = || read(notices::PATH).is_some_and(|text| text.starts_with(notices::FIRST_LINE.as_bytes()));
    let has_manifest = || read(manifest::PATH).is_some_and(|text| Manifest::parse(&text).is_some());
    folder.join(MARK).is_dir() && (has_notices() || has_manifest())
}

/// Takes the lock, and removes what a killed run left.
fn take_over(mark: &Path) -> io::Result<File> {
    let lock = disk::lock(mark)?;
    for entry in fs::read_dir(mark)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(disk::STAGED) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(lock)
}

fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut rest = bytes;
    let mut buffer = [0; 1 << 15];
    loop {
        let count = file.read(&mut buffer)?;
        match rest.strip_prefix(&buffer[..count]) {
            Some(tail) if count > 0 => rest = tail,
            matched => return Ok(matched.is_some_and(<[u8]>::is_empty)),
        }
    }
}
