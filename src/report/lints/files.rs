//! The lints that belong to no preset.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::base::diagnostic::Diagnostic;
use crate::driver::{Build, Outcome, case_collision};
use crate::files::{Kind, path};
use crate::front;

/// The files of the pack that no preset has read. There are none unless the run has every preset.
pub fn unused(build: &Build) -> Result<Vec<PathBuf>> {
    if !build.selection.is_whole() {
        return Ok(Vec::new());
    }
    let files = &build.loader.files;
    let consulted = files.consulted();
    let presets = build.presets.iter().map(|built| &built.found.path);
    let used: FxHashSet<_> =
        consulted.iter().map(|(path, _)| path).chain(presets).map(|path| path.as_os_str()).collect();
    let mut unused = build.selection.walk(|_| true)?;
    unused.retain(|path| !used.contains(path.as_os_str()) && files.may_read(path));
    Ok(unused)
}

pub fn lint(build: &Build, unused: &[PathBuf]) -> Vec<Diagnostic> {
    let mut found = case_collisions(build, &build.loader.files.consulted());
    found.extend(front::lint_unused(unused, &words_of_unread_presets(build)));
    found
}

/// Among the files that presets use. The presets' own names are checked by every command.
fn case_collisions(build: &Build, consulted: &[(PathBuf, bool)]) -> Vec<Diagnostic> {
    let files = &build.loader.files;
    let mut by_lower_case: BTreeMap<String, BTreeSet<&Path>> = BTreeMap::new();
    for (path, _) in consulted.iter().filter(|(_, is_there)| *is_there) {
        let written = path.to_string_lossy();
        if !front::is_listed(&written) {
            by_lower_case.entry(written.to_lowercase()).or_default().insert(path);
        }
    }
    let mut found = Vec::new();
    for mut paths in by_lower_case.into_values().filter(|paths| paths.len() > 1) {
        paths.retain(|path| files.kind(path) == Kind::File && files.may_read(path));
        let Some(first) = paths.pop_first() else { continue };
        // Where letter case does not count, two spellings name one file.
        let others = paths.iter().filter(|path| !same_file::is_same_file(first, path).unwrap_or(false));
        found.extend(others.map(|path| case_collision(path, &path::relative(&build.selection.root, first))));
    }
    found
}

/// Reading a preset stops at its first error, before it has asked for all that it uses.
fn words_of_unread_presets(build: &Build) -> BTreeSet<String> {
    let mut with_errors: FxHashSet<&Path> = FxHashSet::default();
    for (_, outcome) in build.presets.iter().filter(|built| built.source.is_none()).flat_map(|built| &built.outcomes) {
        if let Outcome::Failed(errors) = outcome {
            with_errors.extend(errors.iter().map(|error| &*error.place.file));
        }
    }
    let mut words = BTreeSet::new();
    for text in with_errors.into_iter().filter_map(|file| build.loader.files.read_text(file).ok()) {
        words.extend(text.split(['/', '\\', '"', '=', '#', '\n']).map(|word| word.trim().to_lowercase()));
    }
    words
}
