//! What a pack's folder remembers, so that an update can tell its own files from the user's.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::disk::{self, Survives};
use crate::files::{RECORD_FOLDER, path};

const RECORD: &str = "record.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Present if the folder has all that the last `fetch` asked for.
    pub(super) origin: Option<Origin>,
    pub(super) files: BTreeMap<String, Copied>,
}

/// A download, and what was taken from it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// A hash of the URL and of all that decides which files are taken.
    pub request: String,
    pub etag: Option<String>,
    pub sha256: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Copied {
    /// The contents that are not the user's: the old and the new during an update, else one.
    pub hashes: Vec<String>,
    /// `fetch` made the file, so a later one may remove it.
    pub fetched: bool,
}

/// Whether a file of this name may be written into a pack's folder.
pub(super) fn is_allowed(name: &str) -> bool {
    path::confined(name).is_some_and(|confined| confined == name) && !name.to_lowercase().starts_with(RECORD_FOLDER)
}

impl Record {
    /// A record that is missing or damaged counts as empty, which makes every file the user's.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read(folder.join(RECORD_FOLDER).join(RECORD)).unwrap_or_default();
        let record: Self = serde_json::from_slice(&text).unwrap_or_default();
        if record.files.keys().all(|name| is_allowed(name)) { record } else { Self::default() }
    }

    pub(super) fn write(&self, folder: &Path, staging: &Path) -> io::Result<()> {
        let path = folder.join(RECORD_FOLDER).join(RECORD);
        disk::write_whole(&path, &serde_json::to_vec(self)?, staging, Survives::PowerCut)
    }

    /// The last download, if it answered the same request and none of its files has gone since.
    pub fn intact_origin(&self, folder: &Path, request: &str) -> Option<&Origin> {
        let is_present = |name: &String| folder.join(name).symlink_metadata().is_ok();
        self.origin.as_ref().filter(|origin| origin.request == request && self.files.keys().all(is_present))
    }
}
