//! Results kept between runs, one file each, named by a hash of all that went into them.
//!
//! Nothing here can make a build wrong: an entry that is missing, cut short or damaged is computed again.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::hash::Hash;

pub const DEFAULT_LIMIT_MIB: u64 = 1_024;

/// Everything that the cache makes or removes is in this subfolder, so any folder can be named as the cache.
const ENTRIES: &str = "shaderfx-entries";
/// Tells backup programs to skip the folder.
const TAG_FILE: &str = "CACHEDIR.TAG";
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

pub struct Cache {
    folder: PathBuf,
    read_only: bool,
    limit_bytes: u64,
    used: Mutex<FxHashSet<PathBuf>>,
    /// Set by the first write.
    prepared: OnceLock<()>,
    first_error: OnceLock<io::Error>,
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    written: SystemTime,
}

impl Cache {
    /// In the user's cache folder.
    pub fn default_folder() -> Option<PathBuf> {
        dirs::cache_dir().map(|folder| folder.join("shaderfx"))
    }

    pub fn new(folder: &Path, limit_mib: u64, read_only: bool) -> Self {
        Self {
            folder: folder.join(ENTRIES),
            read_only,
            limit_bytes: limit_mib.saturating_mul(1 << 20),
            used: Mutex::default(),
            prepared: OnceLock::new(),
            first_error: OnceLock::new(),
        }
    }

    fn path(&self, key: &impl Serialize) -> (Hash, PathBuf) {
        let hash = Hash::of_value(&(env!("SHADERFX_BUILD"), key));
        let path = self.folder.join(hash.to_string());
        self.used.lock().expect("no panic under the lock").insert(path.clone());
        (hash, path)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        let (hash, path) = self.path(key);
        let bytes = fs::read(path).ok()?;
        let (seal, payload) = postcard::take_from_bytes::<(Hash, Hash)>(&bytes).ok()?;
        (seal == (hash, Hash::of(payload))).then(|| postcard::from_bytes(payload).ok())?
    }

    pub(crate) fn put(&self, key: &impl Serialize, value: &impl Serialize) {
        if !self.read_only
            && let Err(error) = self.write(key, value)
        {
            let _ = self.first_error.set(error);
        }
    }

    fn write(&self, key: &impl Serialize, value: &impl Serialize) -> io::Result<()> {
        self.prepared.get_or_init(|| {
            let _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(self.folder.join(TAG_FILE), TAG));
        });
        let (hash, path) = self.path(key);
        let payload = postcard::to_vec(value).map_err(io::Error::other)?;
        let seal = postcard::to_vec(&(hash, Hash::of(&payload))).map_err(io::Error::other)?;
        // No rename is needed: the seal tells a reader that a file is not whole.
        fs::File::create(path)?.write_all(&[seal, payload].concat())
    }

    /// Why the cache could not be written, if it could not.
    pub fn error(&self) -> Option<&io::Error> {
        self.first_error.get()
    }

    fn entries(&self) -> Vec<Entry> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries =
            files.filter(|file| Hash::parse(&file.file_name().to_string_lossy()).is_some()).filter_map(|file| {
                let metadata = file.metadata().ok()?;
                Some(Entry { path: file.path(), bytes: metadata.len(), written: metadata.modified().ok()? })
            });
        entries.collect()
    }

    /// The number of entries and their bytes.
    pub fn size(&self) -> (usize, u64) {
        let entries = self.entries();
        (entries.len(), entries.iter().map(|entry| entry.bytes).sum())
    }

    /// After a run that added entries, removes others until the cache fits its limit: unused ones first, oldest first.
    pub(crate) fn trim(&self) {
        if self.prepared.get().is_none() {
            return;
        }
        let mut entries = self.entries();
        let used = self.used.lock().expect("no panic under the lock");
        entries.sort_by_cached_key(|entry| std::cmp::Reverse((used.contains(&entry.path), entry.written)));
        let mut total = 0;
        for entry in entries {
            total += entry.bytes;
            if total > self.limit_bytes {
                let _ = fs::remove_file(entry.path);
            }
        }
    }

    pub fn clear(&self) -> io::Result<()> {
        if self.folder.exists() { fs::remove_dir_all(&self.folder) } else { Ok(()) }
    }
}
