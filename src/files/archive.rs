//! A zip, read in place. Nothing that it says about itself is trusted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::path;
use super::store::{Kind, check_readable};
use crate::base::limits;

struct Member {
    index: usize,
    kind: Kind,
    bytes: u64,
}

/// Names are relative, with `/`; the empty name is the archive's own folder.
pub struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Everything but folders, which are implied by the names in them.
    members: BTreeMap<String, Member>,
}

impl Archive {
    pub fn open(file: File) -> Result<Self> {
        const DAMAGED: &str = "it is not a zip, or is cut short";
        let mut file = BufReader::new(file);
        // The count comes first, since the index takes memory for each entry.
        let count = ZipIterable::try_new(&mut file, Default::default()).context(DAMAGED)?.len();
        ensure!(count <= limits::ZIP_ENTRIES, "its {count} entries are more than the limit of {}", limits::ZIP_ENTRIES);
        let zip = ZipArchive::new(file).context(DAMAGED)?;

        let mut members = BTreeMap::new();
        let mut total = 0u64;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let written = entry.name()?;
            let longest = limits::PATH_BYTES;
            ensure!(written.len() <= longest, "an entry's name is longer than the limit of {longest} bytes");
            let name =
                path::confined(&written).with_context(|| format!("the entry `{written}` points outside the zip"))?;
            total = total.saturating_add(entry.size());
            let largest = limits::ZIP_BYTES;
            ensure!(total <= largest, "it unpacks to more than the limit of {} GiB", largest >> 30);
            if !name.is_empty() && !written.ends_with(['/', '\\']) && !name.split('/').any(is_litter) {
                let kind = if entry.is_symlink() { Kind::Other } else { Kind::File };
                members.insert(name, Member { index, kind, bytes: entry.size() });
            }
        }
        Ok(Self { zip: Mutex::new(zip), members })
    }

    /// The folder that holds everything, or the empty name.
    pub fn top_folder(&self) -> &str {
        let top = self.members.keys().next().and_then(|name| name.split_once('/')).map_or("", |(top, _)| top);
        if self.under(top).count() == self.members.len() { top } else { "" }
    }

    pub fn kind(&self, name: &str) -> Kind {
        match self.members.get(name) {
            Some(member) => member.kind,
            None if name.is_empty() || self.under(name).next().is_some() => Kind::Folder,
            None => Kind::Absent,
        }
    }

    /// The members at any depth of a folder, named from there.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.members.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(&prefix))
    }

    pub fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        let member = self.members.get(name).ok_or(io::ErrorKind::NotFound)?;
        check_readable(member.kind == Kind::File, member.bytes, limit)?;
        let mut bytes = Vec::with_capacity(member.bytes as usize + 1);
        let mut zip = self.zip.lock().expect("no panic under the lock");
        // Asking for one byte more reaches the checksum, and shows a size that was understated.
        zip.by_index(member.index).map_err(io::Error::other)?.take(member.bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != member.bytes {
            return Err(io::Error::other("its size is not the one that the zip states"));
        }
        Ok(bytes)
    }
}

/// What file managers and Git leave in a folder that is then zipped.
fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || ["__MACOSX", ".DS_Store", "Thumbs.db", ".git"].iter().any(|litter| litter.eq_ignore_ascii_case(name))
}
