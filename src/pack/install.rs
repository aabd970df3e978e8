//! Brings a folder up to date with a pack's files, and leaves alone whatever the user added or edited.
//!
//! Every new file is staged before the first is moved into place, so a failure or Ctrl-C leaves the old pack whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::record::{Copied, is_allowed};
use super::{Contents, Origin, Record};
use crate::base::hash::Hash;
use crate::base::{disk, interrupt, limits};
use crate::files::{Files, Kind, RECORD_FOLDER, Store, path};

const STAGING: &str = "staging";

pub struct Install<'a> {
    pub folder: &'a Path,
    pub contents: &'a Contents,
    pub files: &'a Files,
    /// Given by `fetch`, which alone removes files: those that it made and no longer wants.
    pub origin: Option<Origin>,
    pub dry_run: bool,
}

/// What was done, or in a dry run would be.
#[derive(Default)]
pub struct Installed {
    /// Every file of the contents that is copied or already there, with its bytes.
    pub sizes: Vec<(String, u64)>,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// The user's, in the place of a file that would be written or removed.
    pub kept: Vec<String>,
    /// Links, and names that the folder cannot take.
    pub left_out: Vec<String>,
}

/// What the folder has under a name.
#[derive(PartialEq)]
enum Present {
    Nothing,
    /// A regular file, by its hash.
    File(String),
    /// A link, a folder or a huge file; or a link or a file where a folder is needed.
    Obstacle,
}

/// Holds the folder's lock, and removes the staged files when it is dropped.
struct Staging {
    path: PathBuf,
    _lock: File,
}

impl Install<'_> {
    pub fn run(&self) -> Result<Installed> {
        let cannot_write = || format!("cannot write to `{}`", self.folder.display());
        let staging = (!self.dry_run).then(|| Staging::new(self.folder)).transpose().with_context(cannot_write)?;
        let old = Record::read(self.folder);
        let mut new = Record { origin: self.origin.clone(), files: old.files.clone() };
        let mut done = Installed::default();

        let is_fetch = self.origin.is_some();
        let unwanted = old.files.iter().filter(|(name, _)| is_fetch && !self.contents.contains_key(*name));
        for (name, copied) in unwanted {
            match self.present(name)? {
                Present::File(hash) if copied.fetched && copied.hashes.contains(&hash) => {
                    done.removed.push(name.clone())
                }
                Present::Nothing => {}
                _ if copied.fetched => done.kept.push(name.clone()),
                _ => continue,
            }
            new.files.remove(name);
        }
        // Where letter case does not count, removing `A.png` takes the new `a.png` with it.
        let going: BTreeSet<String> = done.removed.iter().map(|name| name.to_lowercase()).collect();

        for (name, source) in self.contents {
            interrupt::check()?;
            if !is_allowed(name) || self.files.kind(source) != Kind::File {
                done.left_out.push(name.clone());
                continue;
            }
            let bytes =
                self.files.read(source, limits::TEXTURE_FILE_BYTES).map_err(|error| anyhow::anyhow!(error.message))?;
            done.sizes.push((name.clone(), bytes.len() as u64));
            let hash = Hash::of(&bytes).to_string();
            let copied = new.files.entry(name.clone()).or_default();
            let present = if going.contains(&name.to_lowercase()) { Present::Nothing } else { self.present(name)? };
            match present {
                Present::File(present) if present == hash => {
                    copied.hashes = vec![hash];
                    continue;
                }
                Present::File(present) if !copied.hashes.contains(&present) => {
                    done.kept.push(name.clone());
                    continue;
                }
                Present::File(_) => copied.hashes = vec![hash],
                // An obstacle may be one of the files that are about to go.
                Present::Nothing | Present::Obstacle => *copied = Copied { hashes: vec![hash], fetched: is_fetch },
            }
            if let Some(staging) = &staging {
                fs::write(staging.file(done.written.len()), bytes).with_context(cannot_write)?;
            }
            done.written.push(name.clone());
        }
        match &staging {
            Some(staging) if new != old || !done.written.is_empty() => self.commit(staging, old, &new, done),
            _ => Ok(done),
        }
    }

    fn commit(&self, staging: &Staging, old: Record, new: &Record, mut done: Installed) -> Result<Installed> {
        let save = |record: &Record| record.write(self.folder, &staging.path).context("cannot write the pack's record");
        // After a crash from here on, the next run must know both the old contents and the new as its own.
        let mut both = Record { origin: None, ..old };
        for name in &done.written {
            let copied = both.files.entry(name.clone()).or_default();
            let new = &new.files[name];
            copied.hashes.extend_from_slice(&new.hashes);
            copied.fetched = new.fetched;
        }
        save(&both)?;

        for path in done.removed.iter().map(|name| self.folder.join(name)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove `{}`", path.display()))?;
            disk::remove_empty_parents(&path, self.folder);
        }
        for (number, name) in std::mem::take(&mut done.written).into_iter().enumerate() {
            let is_replaceable = match self.present(&name)? {
                Present::File(hash) => both.files[&name].hashes.contains(&hash),
                present => present == Present::Nothing,
            };
            if !is_replaceable {
                done.kept.push(name);
                continue;
            }
            let path = self.folder.join(&name);
            let moved = disk::move_into_place(&staging.file(number), &path);
            moved.with_context(|| format!("cannot write `{}`", path.display()))?;
            done.written.push(name);
        }
        save(new).map(|()| done)
    }

    /// Follows no link, so that nothing outside the folder is written or removed.
    fn present(&self, name: &str) -> Result<Present> {
        let cannot_read = || format!("cannot read `{}`", self.folder.join(name).display());
        for end in name.match_indices('/').map(|(end, _)| end).chain([name.len()]) {
            let metadata = match self.folder.join(&name[..end]).symlink_metadata() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Present::Nothing),
                metadata => metadata.with_context(cannot_read)?,
            };
            let is_small_file = metadata.is_file() && metadata.len() <= limits::TEXTURE_FILE_BYTES;
            let is_as_expected = if end < name.len() { metadata.is_dir() } else { is_small_file };
            if !is_as_expected {
                return Ok(Present::Obstacle);
            }
        }
        Ok(Present::File(Hash::of(&fs::read(self.folder.join(name)).with_context(cannot_read)?).to_string()))
    }

    /// Every file of the zip whose folder is `root`.
    pub fn everything(store: &Store, root: &Path) -> Contents {
        store.members(root).into_iter().flatten().map(|name| (name.clone(), path::join(root, &name))).collect()
    }
}

impl Staging {
    /// Waits for any other run that is writing to the folder.
    fn new(folder: &Path) -> io::Result<Self> {
        let own = folder.join(RECORD_FOLDER);
        let lock = disk::lock(&own)?;
        let path = own.join(STAGING);
        // What a killed run left.
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path)?;
        Ok(Self { path, _lock: lock })
    }

    fn file(&self, number: usize) -> PathBuf {
        self.path.join(number.to_string())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}
