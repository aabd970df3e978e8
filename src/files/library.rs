//! The pack that third-party presets build on, wherever their authors kept it.

use std::path::{Path, PathBuf};

use super::path;

/// The folder that RetroArch keeps the official pack in.
pub const PACK_FOLDER: &str = "shaders_slang";

#[derive(Clone)]
pub struct Library {
    folder: PathBuf,
    /// Where its files appear to lie, so that no name in the output depends on where the library really is.
    pub shown: PathBuf,
    /// Where the root's folders are meant to be copied to. The deepest come first.
    installed: Vec<Installed>,
}

#[derive(Clone)]
pub struct Installed {
    /// The root, or a folder in it.
    pub own: PathBuf,
    /// A folder of the library, as it is shown.
    pub at: PathBuf,
}

impl Library {
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        let is_nested = folder.starts_with(root) || root.starts_with(&folder);
        let shown = if is_nested { folder.clone() } else { root.join("<library>") };
        Self { shown, folder, installed: Vec::new() }
    }

    fn is_installed(&self) -> bool {
        !self.installed.is_empty()
    }

    pub fn with(&self, more: Installed) -> Self {
        let mut library = self.clone();
        library.installed.insert(0, more);
        library.installed.sort_by_key(|installed| std::cmp::Reverse(installed.own.components().count()));
        library
    }

    /// Where a path that is written in `folder` leads once the root is installed.
    /// `None` if no place is given for that folder, or the path leaves the library.
    pub fn once_installed(&self, written: &str, folder: &Path) -> Option<PathBuf> {
        // The root may lie in the library, or the library in the root.
        let is_own = |own: &Path| !folder.starts_with(&self.shown) || own.starts_with(&self.shown);
        let mut places = self.installed.iter().filter(|installed| is_own(&installed.own));
        let moved = places.find_map(|Installed { own, at }| rebased(folder, own, at));
        let folder =
            moved.or_else(|| (self.is_installed() && folder.starts_with(&self.shown)).then(|| folder.into()))?;
        Some(path::join(&folder, written)).filter(|wanted| wanted.starts_with(&self.shown))
    }

    /// The files that may come to lie at a path of the library: the root's, and then its own.
    pub fn sources_of(&self, wanted: PathBuf) -> Vec<PathBuf> {
        let mut sources: Vec<_> =
            self.installed.iter().filter_map(|Installed { own, at }| rebased(&wanted, at, own)).collect();
        sources.push(wanted);
        sources
    }

    pub fn stored(&self, shown: &Path) -> Option<PathBuf> {
        rebased(shown, &self.shown, &self.folder)
    }

    pub fn shown(&self, stored: &Path) -> Option<PathBuf> {
        rebased(stored, &self.folder, &self.shown)
    }

    /// The files that a path written for another machine may mean: its endings, the longest first.
    pub fn candidates(&self, written: &str) -> Vec<PathBuf> {
        let names: Vec<&str> = written.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
        let after = |wanted: &str| names.iter().rposition(|name| name.eq_ignore_ascii_case(wanted)).map(|at| at + 1);
        let starts = match after(PACK_FOLDER) {
            // The library may be that folder, or the one that holds it.
            Some(start) => start - 1..=start,
            // A file's name alone is too little to go on, unless the path says no more.
            None => after("..").unwrap_or(1)..=names.len().saturating_sub(2).max(after("..").unwrap_or(0)),
        };
        let endings = starts.map(|start| path::join(&self.shown, &names[start..].join("/")));
        endings.filter(|path| path.starts_with(&self.shown)).collect()
    }
}

/// Whether a written path goes through the official pack's folder.
pub fn names_pack(written: &str) -> bool {
    written.split(['/', '\\']).any(|name| name.eq_ignore_ascii_case(PACK_FOLDER))
}

fn rebased(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
}
