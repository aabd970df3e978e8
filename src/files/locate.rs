//! Finds the file that a written path means.

use std::path::{Component, Path, PathBuf};

use globset::GlobBuilder;

use super::library::names_pack;
use super::{Files, Kind, lower_name, outside_pack, path};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::limits;

/// Stands for any text within a name, in the pattern of [`Files::find_all`]. No file's text holds it.
pub const ANY: &str = "\0";

pub struct Located {
    pub path: PathBuf,
    /// Says so if RetroArch would not have found the file on every system.
    pub warning: Option<Diagnostic>,
}

/// How a written path is taken.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// As RetroArch takes it on every system, or through the library's folder.
    Plain,
    /// From the folder of the file that holds it, despite a leading slash.
    Relative,
    /// As the end of a path in the library.
    Guessed,
}

/// There, that a path opens does not show that it is spelt right.
const DISK_IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

impl Files {
    /// Finds the regular file `written`, from the folder of the file that names it at `place`.
    /// Fails if there is one only beyond the bounds.
    pub fn find(&self, written: &str, place: &Place) -> Result<Option<Located>> {
        self.find_among(self.candidates(written, place), written, place)
    }

    /// As [`Self::find`], from the first of these folders that has the file.
    pub fn find_in(&self, folders: &[&Path], written: &str, place: &Place) -> Result<Option<Located>> {
        let folders = if written.len() > limits::PATH_BYTES { &[] } else { folders };
        let candidates = folders.iter().map(|folder| (path::join(folder, written), Reading::Plain));
        // A file in a zip may name only that zip's files and the library's.
        let holder = self.stored(&place.file);
        let zip = self.store.zip_of(&holder);
        let is_reachable = |path: &Path| {
            zip.is_none_or(|zip| {
                self.stored(path).starts_with(zip)
                    || self.name_in_library(path).is_some()
                    || self.name_in_library(&place.file).is_some()
            })
        };
        self.find_among(candidates.filter(|(path, _)| is_reachable(path)).collect(), written, place)
    }

    fn find_among(&self, candidates: Vec<(PathBuf, Reading)>, written: &str, place: &Place) -> Result<Option<Located>> {
        let mut is_beyond_bounds = false;
        for (wanted, reading) in candidates {
            let Some(path) = self.as_spelt_on_disk(&wanted, place) else { continue };
            if !self.admit(&path, place) {
                is_beyond_bounds = true;
                continue;
            }
            self.trace.iter().for_each(|trace| trace.link(place, &path));
            let warning = self.warning(written, place, &path, reading, path == wanted);
            return Ok(Some(Located { path, warning }));
        }
        if is_beyond_bounds { self.stand_in_for(outside_pack(written, place)).map(Some) } else { Ok(None) }
    }

    /// As [`Self::find`], for a file that must exist. `what` names its role.
    pub fn require(&self, written: &str, place: &Place, what: &str) -> Result<Located> {
        match self.find(written, place)? {
            Some(located) => Ok(located),
            None => self.stand_in_for(self.why_missing(written, place, what)),
        }
    }

    /// While files are traced, an error is noted and the readers go on with an empty file.
    pub fn stand_in_for(&self, error: Diagnostic) -> Result<Located> {
        match &self.trace {
            Some(trace) => Ok(Located { path: trace.stand_in_for(error), warning: None }),
            None => Err(error),
        }
    }

    fn admit(&self, path: &Path, place: &Place) -> bool {
        self.bounds.admit(&self.stored(path), &self.stored(&place.file))
    }

    fn warning(
        &self,
        written: &str,
        place: &Place,
        found: &Path,
        reading: Reading,
        is_exact: bool,
    ) -> Option<Diagnostic> {
        let spelt = || path::relative(place.folder(), found);
        match reading {
            Reading::Plain if is_exact => None,
            Reading::Plain => {
                let message = format!("`{written}` is spelt `{}` on disk; correct the letter case", spelt());
                Some(place.warning(Code::LetterCase, message))
            }
            Reading::Relative => {
                let message = format!("RetroArch finds `{written}` only on Windows; write `{}`", spelt());
                Some(place.warning(Code::NotPortable, message))
            }
            Reading::Guessed => {
                let name = self.name_in_library(found)?;
                let hint = self.installing_hint(written, place, found);
                let message = format!("`{written}` is taken to mean `{name}` in the library{hint}");
                Some(place.warning(Code::NotPortable, message))
            }
        }
    }

    /// Every regular file within the bounds that a written path with [`ANY`] in it can mean.
    pub fn find_all(&self, pattern: &str, place: &Place) -> Vec<PathBuf> {
        let mut matches = self.candidates(pattern, place).into_iter().map(|(pattern, _)| {
            let mut found = pattern.components().fold(vec![PathBuf::new()], |folders, component| {
                folders.iter().flat_map(|folder| self.children_like(folder, component)).collect()
            });
            found.retain(|path| self.kind(path) == Kind::File && self.admit(path, place));
            found
        });
        let found = matches.find(|found| !found.is_empty()).unwrap_or_default();
        self.trace.iter().for_each(|trace| found.iter().for_each(|path| trace.link(place, path)));
        found
    }

    /// The paths to try, in order.
    fn candidates(&self, written: &str, place: &Place) -> Vec<(PathBuf, Reading)> {
        if written.len() > limits::PATH_BYTES {
            return Vec::new();
        }
        let direct = self.direct(written, place);
        let installed = self
            .library
            .as_ref()
            .and_then(|library| Some(library.sources_of(library.once_installed(written, place.folder())?)));
        if let Some(paths) = installed.filter(|_| !written.starts_with([':', '~']) && !path::has_drive(written)) {
            return paths.into_iter().map(|path| (path, Reading::Plain)).collect();
        }
        let is_inside = direct.as_ref().is_some_and(|path| self.is_inside(path));
        let after_slash = written.strip_prefix(['/', '\\']).filter(|rest| !rest.starts_with(['/', '\\']));
        let relative = after_slash.and_then(|rest| self.direct(rest, place));

        let mut candidates = Vec::from_iter(direct.map(|path| (path, Reading::Plain)));
        candidates.extend(relative.map(|path| (path, Reading::Relative)));
        let Some(library) = &self.library else { return candidates };
        let in_library = |reading| library.candidates(written).into_iter().map(move |path| (path, reading));
        match (names_pack(written), is_inside) {
            (true, true) => candidates.extend(in_library(Reading::Plain)),
            // The library that the user named beats a copy that happens to lie beside the presets.
            (true, false) => candidates = in_library(Reading::Plain).chain(candidates).collect(),
            (false, false) => candidates.extend(in_library(Reading::Guessed)),
            (false, true) => {}
        }
        candidates
    }

    pub(super) fn is_inside(&self, path: &Path) -> bool {
        self.folders().any(|folder| path.starts_with(folder))
    }

    /// The path as RetroArch takes it. `None` if it starts at another machine's folder, or leaves a zip.
    pub(super) fn direct(&self, written: &str, place: &Place) -> Option<PathBuf> {
        let is_special = matches!(written.as_bytes(), [b':' | b'~', b'/' | b'\\', ..]);
        if is_special || !cfg!(windows) && path::has_drive(written) {
            return None;
        }
        let folder = self.stored(place.folder());
        let stored = path::join(&folder, written);
        if let Some(shown) = self.library.as_ref().and_then(|library| library.shown(&stored)) {
            return Some(shown);
        }
        self.store.zip_of(&folder).is_none_or(|zip| stored.starts_with(zip)).then_some(stored)
    }

    /// Packs made on Windows or macOS name their files in any letter case.
    fn as_spelt_on_disk(&self, path: &Path, place: &Place) -> Option<PathBuf> {
        if !DISK_IGNORES_CASE && self.kind(path) == Kind::File {
            return Some(path.to_owned());
        }
        // The folders above a library's files, or a download's, need not exist. Those above the holder are as typed.
        let known = self.folders().chain(place.folder().ancestors()).filter(|folder| path.starts_with(folder));
        let base = known.max_by_key(|folder| folder.as_os_str().len()).unwrap_or(Path::new(""));
        let mut rest = path.strip_prefix(base).ok()?.components();
        let found = rest.try_fold(base.to_owned(), |folder, component| self.child(&folder, component))?;
        (self.kind(&found) == Kind::File).then_some(found)
    }

    fn child(&self, folder: &Path, component: Component) -> Option<PathBuf> {
        let exact = folder.join(component);
        let Component::Normal(name) = component else { return Some(exact) };
        let exists = self.kind(&exact) != Kind::Absent;
        if exists && !DISK_IGNORES_CASE {
            return Some(exact);
        }
        match self.names_in(folder).get(&lower_name(&exact)) {
            Some(spellings) if spellings.iter().all(|spelling| spelling != name) => Some(folder.join(&spellings[0])),
            Some(_) | None => exists.then_some(exact),
        }
    }

    fn children_like(&self, folder: &Path, component: Component) -> Vec<PathBuf> {
        let pattern = component.as_os_str().to_string_lossy();
        if !pattern.contains(ANY) {
            let exact = folder.join(component);
            let leads_inside = self.folders().any(|known| known.starts_with(&exact));
            return if leads_inside { Some(exact) } else { self.child(folder, component) }.into_iter().collect();
        }
        let literals: Vec<String> = pattern.to_lowercase().split(ANY).map(globset::escape).collect();
        let Ok(glob) = GlobBuilder::new(&literals.join("?*")).build() else { return Vec::new() };
        let glob = glob.compile_matcher();
        let names = self.names_in(folder);
        let matching = names.iter().filter(|(name, _)| !name.starts_with('.') && glob.is_match(name));
        matching.flat_map(|(_, names)| names).map(|name| folder.join(name)).collect()
    }
}
