//! `--patches`: literal replacements in presets and sources, made in memory.

mod apply;
mod parse;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
pub(super) use apply::Patcher;

use super::globs::Globs;
use super::{FileType, Files, path};
use crate::base::Serial;
use crate::base::dialect::Dialect;

/// One glob of a patch, and whether this run has seen it do its work.
struct Pattern {
    written: String,
    glob: Globs,
    has_matched: AtomicBool,
}

struct Patch {
    serial: Serial,
    name: String,
    /// The file and line where it is written.
    origin: String,
    files: Vec<Pattern>,
    /// Empty for all, as is `dialects`.
    presets: Vec<Pattern>,
    dialects: Vec<Dialect>,
    /// With LF line endings, as is `replace`.
    find: String,
    replace: String,
}

/// Every patch of a run, in the order that they apply.
#[derive(Default)]
pub struct Patches(Vec<Arc<Patch>>);

impl Pattern {
    /// A pattern with a folder in it may start at the root, the library or a folder above the root, so that one patch
    /// file serves a whole pack and a single preset of it.
    fn matches(&self, files: &Files, path: &Path) -> bool {
        let above = files.root.ancestors().skip(1).filter(|_| self.written.contains(['/', '\\']));
        files.folders().chain(above).any(|base| self.glob.is_match(&path::relative(base, path)))
    }

    fn has_matched(&self) -> bool {
        self.has_matched.load(Ordering::Relaxed)
    }

    fn mark(&self) {
        self.has_matched.store(true, Ordering::Relaxed);
    }
}

impl Patches {
    pub fn read(given: &[PathBuf], files: &Files) -> Result<Self> {
        let mut patches = Vec::new();
        for path in given {
            patches.extend(parse::parse(path, &files.read_given(path)?)?.into_iter().map(Arc::new));
        }
        Ok(Self(patches))
    }

    /// The dialects in groups that get the same patches.
    pub fn groups(&self, dialects: &[Dialect]) -> Vec<Vec<Dialect>> {
        let mut groups: Vec<Vec<Dialect>> = Vec::new();
        for dialect in dialects {
            let is_alike =
                |other| self.0.iter().all(|it| it.dialects.contains(dialect) == it.dialects.contains(&other));
            match groups.iter_mut().find(|group| is_alike(group[0])) {
                Some(group) => group.push(*dialect),
                None => groups.push(vec![*dialect]),
            }
        }
        groups
    }

    /// The positions of the patches for a preset. With no dialect, those that are for every dialect.
    pub fn chosen(&self, files: &Files, preset: &Path, dialect: Option<Dialect>) -> Vec<usize> {
        let is_chosen = |patch: &Patch| {
            let matching = patch.presets.iter().filter(|pattern| pattern.matches(files, preset));
            let is_for_preset = matching.map(Pattern::mark).count() > 0 || patch.presets.is_empty();
            is_for_preset && (patch.dialects.is_empty() || dialect.is_some_and(|it| patch.dialects.contains(&it)))
        };
        (0..self.0.len()).filter(|&position| is_chosen(&self.0[position])).collect()
    }

    /// The same files, with the chosen patches applied to their text.
    pub fn over(&self, files: &Files, chosen: &[usize]) -> Files {
        let patches = chosen.iter().map(|&position| Arc::clone(&self.0[position])).collect();
        Files { patcher: Some(Arc::new(Patcher::new(patches))), ..files.clone() }
    }

    /// Fails, naming each, for the patches that no longer match. It is called after the run's presets are read.
    /// `read` reads one more, patched, and says whether it could.
    pub fn check(&self, files: &Files, read: impl Fn(&Path) -> bool) -> Result<()> {
        if self.0.iter().flat_map(|patch| patch.files.iter().chain(&patch.presets)).all(Pattern::has_matched) {
            return Ok(());
        }
        // A patch may be for files that this run's presets do not use.
        let consulted = files.consulted().into_iter().filter_map(|(path, found)| found.then_some(path));
        let all: Vec<PathBuf> = files.folders().flat_map(|folder| files.walk(folder)).chain(consulted).collect();
        let named_by = |pattern: &Pattern| Vec::from_iter(all.iter().filter(|path| pattern.matches(files, path)));
        let presets_of = |pattern| named_by(pattern).into_iter().filter(|path| FileType::of(path).is_listed());
        let patched = self.over(files, &Vec::from_iter(0..self.0.len()));

        let mut stale = Vec::new();
        let mut fail = |patch: &Patch, why: &str, pattern: &Pattern| {
            stale.push(format!(
                "{}: the patch `{}` does not match: {why} `{}`",
                patch.origin, patch.name, pattern.written
            ));
        };
        // Those for certain presets come first, since reading a file with every patch would count as their match.
        let (scoped, general): (Vec<_>, Vec<_>) = self.0.iter().partition(|patch| !patch.presets.is_empty());
        for patch in scoped.into_iter().chain(general) {
            for pattern in patch.presets.iter().filter(|it| !it.has_matched() && presets_of(it).next().is_none()) {
                fail(patch, "no preset under the root is called", pattern);
            }
            for pattern in patch.files.iter().filter(|pattern| !pattern.has_matched()) {
                let mut presets = patch.presets.iter().flat_map(presets_of).peekable();
                let are_all_read = presets.peek().is_some() && presets.all(|preset| read(preset));
                let targets = named_by(pattern);
                let is_found = || targets.iter().any(|path| patched.read_text(path).is_ok() && pattern.has_matched());
                if targets.is_empty() {
                    fail(patch, "no file under the root is called", pattern);
                } else if are_all_read && !pattern.has_matched() {
                    fail(patch, "none of its presets reads the text of `find` in", pattern);
                } else if !is_found() {
                    fail(patch, "the text of `find` is not in", pattern);
                }
            }
        }
        ensure!(stale.is_empty(), stale.join("\n"));
        Ok(())
    }
}
