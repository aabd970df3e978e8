//! The disk, with each `.zip` file standing as a folder of that name.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::WalkDir;

use super::archive::Archive;
use super::path;
use crate::base::memo::Memo;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Absent,
    File,
    Folder,
    /// A device, a pipe, a link inside a zip, or a zip that was refused.
    Other,
}

/// An archive, or why it is refused.
type Opened = std::result::Result<Arc<Archive>, String>;

/// Opens each zip once. Paths are absolute and normalised.
#[derive(Default)]
pub struct Store {
    /// `None` where the name is not a file's.
    archives: Memo<PathBuf, Option<Opened>>,
}

impl Store {
    /// Makes an open file the zip at `path`, which need not be on the disk.
    pub fn mount(&self, path: &Path, file: File) -> Result<()> {
        let archive = Arc::new(Archive::open(file)?);
        self.archives.get(path, || Some(Ok(archive)));
        Ok(())
    }

    /// Resolves a path from the command line, which must exist. A zip stands for its top folder, if it has just one.
    pub fn open(&self, given: &Path) -> Result<PathBuf> {
        let cannot_open = || format!("cannot open `{}`", given.display());
        let absolute = path::absolute(given).with_context(cannot_open)?;
        let Some((zip, opened)) = self.enclosing(&absolute) else {
            given.metadata().with_context(cannot_open)?;
            return Ok(absolute);
        };
        let archive = opened.map_err(|why| anyhow!(why)).with_context(cannot_open)?;
        let top = path::join(zip, archive.top_folder());
        let hint = if top == zip { String::new() } else { format!("; its files are in `{}/`", archive.top_folder()) };
        ensure!(self.kind(&absolute) != Kind::Absent, "{}: the zip has no such entry{hint}", cannot_open());
        Ok(if zip == absolute { top } else { absolute })
    }

    /// The zip that `path` is, or lies in.
    pub fn zip_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.enclosing(path).map(|(zip, _)| zip)
    }

    fn enclosing<'a>(&self, path: &'a Path) -> Option<(&'a Path, Opened)> {
        // Every path of a run comes through here, so most must leave at once.
        let bytes = path.as_os_str().as_encoded_bytes();
        let is_zip_at = |dot: usize| bytes.get(dot..dot + 4).is_some_and(|text| text.eq_ignore_ascii_case(b".zip"));
        memchr::memchr_iter(b'.', bytes).find(|&dot| is_zip_at(dot))?;
        let is_named_zip = |path: &&Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
        path.ancestors().filter(is_named_zip).find_map(|zip| {
            let open = || Archive::open(File::open(zip)?).map(Arc::new);
            let opened = self.archives.get(zip, || zip.is_file().then(|| open().map_err(|why| format!("{why:#}"))));
            Some((zip, opened?))
        })
    }

    /// The archive that holds `path`, and its name there.
    fn member(&self, path: &Path) -> Option<io::Result<(Arc<Archive>, String)>> {
        let (zip, opened) = self.enclosing(path)?;
        Some(opened.map(|archive| (archive, path::relative(zip, path))).map_err(io::Error::other))
    }

    pub fn kind(&self, path: &Path) -> Kind {
        if let Some(member) = self.member(path) {
            return member.map_or(Kind::Other, |(archive, name)| archive.kind(&name));
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => Kind::File,
            Ok(metadata) if metadata.is_dir() => Kind::Folder,
            Ok(_) => Kind::Other,
            Err(_) => Kind::Absent,
        }
    }

    /// The names in a folder, sorted; none if it cannot be listed.
    pub fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names: Vec<OsString> = match self.member(folder) {
            Some(Ok((archive, name))) => {
                archive.under(&name).filter_map(|member| member.split('/').next()).map(OsString::from).collect()
            }
            _ => fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect(),
        };
        names.sort();
        names.dedup();
        names
    }

    /// `path` if it is a file, else the files under it that are not hidden, in no particular order.
    pub fn walk(&self, path: &Path) -> Box<dyn Iterator<Item = io::Result<PathBuf>>> {
        let is_hidden = |name: &str| name.starts_with('.') || name == "__MACOSX";
        if let Some(members) = self.members(path) {
            let shown = members.into_iter().filter(move |name| !name.split('/').any(is_hidden));
            let folder = path.to_owned();
            return Box::new(shown.map(move |name| Ok(path::join(&folder, &name))));
        }
        let walk = WalkDir::new(path).follow_links(true).into_iter();
        let walk =
            walk.filter_entry(move |entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()));
        Box::new(walk.filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => None,
            // A broken link fails as one file. An unlisted folder would look like deleted files.
            Err(error) => match error.path().filter(|path| !path.is_dir()) {
                Some(path) => Some(Ok(path.to_owned())),
                None => Some(Err(io::Error::other(error.to_string()))),
            },
        }))
    }

    /// Every member at or under a path in a zip, named from there. `None` for any other path.
    pub fn members(&self, path: &Path) -> Option<Vec<String>> {
        let (archive, name) = self.member(path)?.ok()?;
        let is_folder = archive.kind(&name) == Kind::Folder;
        Some(if is_folder { archive.under(&name).map(String::from).collect() } else { vec![String::new()] })
    }

    /// Reads a regular file of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Some(member) = self.member(path) {
            return member.and_then(|(archive, name)| archive.read(&name, limit));
        }
        // Before opening: a named pipe would block there.
        let metadata = fs::metadata(path)?;
        check_readable(metadata.is_file(), metadata.len(), limit)?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub(super) fn check_readable(is_regular: bool, bytes: u64, limit: u64) -> io::Result<()> {
    if !is_regular {
        return Err(io::Error::other("it is not a regular file"));
    }
    if bytes > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}

/// An absolute path with its links resolved, as far as it exists on disk.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real_path(folder).join(name),
        _ => path.to_owned(),
    })
}
