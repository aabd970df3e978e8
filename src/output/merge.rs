//! Decides what an output folder holds after a run: the run's presets, and those that it leaves alone.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::Settings;
use super::manifest::Record;
use super::packs::Pack;
use crate::base::target::Target;
use crate::driver::Build;
use crate::files::globs::preset_name;

/// A preset of the folder after this run.
pub struct Entry {
    pub record: Record,
    /// Its position in the build.
    pub built: Option<usize>,
    /// Its position in the old manifest, if it keeps a dialect that this run did not look at.
    pub kept: Option<usize>,
}

impl Entry {
    /// The artifacts that this run neither writes nor removes.
    pub fn kept_artifacts<'a>(&'a self, build: &'a Build) -> impl Iterator<Item = &'a String> {
        let is_kept = |target: &Target| self.built.is_none() || !looks_at(build, target);
        self.record.artifacts.iter().filter(move |(target, _)| is_kept(target)).flat_map(|(_, path)| path)
    }
}

/// Where an artifact has one path whatever its dialect, a run for one dialect replaces the other.
fn looks_at(build: &Build, target: &Target) -> bool {
    build.get_packaging().get_single_dialects().is_some()
        || target.get_dialect().is_some_and(|dialect| build.dialects.contains(&dialect))
}

/// `new` has a record for each preset of the build, from `pack`. The entries are in the order of their names.
pub fn merge(build: &Build, pack: &Pack, new: Vec<Record>, old: &[Record], settings: &Settings) -> Result<Vec<Entry>> {
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for (position, record) in new.into_iter().enumerate() {
        entries.insert(preset_name(&record.path).to_owned(), Entry { record, built: Some(position), kept: None });
    }
    let old = if settings.prune { &[] } else { old };
    for (position, record) in old.iter().enumerate() {
        let name = preset_name(&record.path);
        let mut other_packs = record.packs.clone();
        let is_ours = other_packs.remove(pack);
        let mut not_looked_at = record.artifacts.clone();
        not_looked_at.retain(|target, _| !looks_at(build, target));

        let Some(entry) = entries.get_mut(name) else {
            let is_gone = is_ours && build.selection.covers(&record.path);
            let mut record = record.clone();
            match (is_gone, other_packs.is_empty()) {
                (false, _) => {}
                (true, true) => record.artifacts = not_looked_at,
                (true, false) => record.packs = other_packs,
            }
            if !record.artifacts.is_empty() {
                entries.insert(name.to_owned(), Entry { record, built: None, kept: Some(position) });
            }
            continue;
        };
        if entry.record.is_same_preset(record) {
            entry.record.packs.extend(with_known_root(other_packs));
        } else if !other_packs.is_empty() {
            let has_artifact = record.artifacts.values().any(Option::is_some);
            if has_artifact && !settings.replace {
                bail!(claimed_twice(name));
            }
            // The other dialects are those of the other pack's preset.
            continue;
        }
        if !not_looked_at.is_empty() {
            entry.record.artifacts.append(&mut not_looked_at);
            entry.kept = Some(position);
        }
    }
    Ok(entries.into_values().collect())
}

/// Fails if `entries` drop an artifact of `old` whose source directory is empty: that is more often a submodule that is
/// not checked out than a deletion.
pub fn check_sources_are_present(build: &Build, entries: &[Entry], old: &[Record], settings: &Settings) -> Result<()> {
    let is_dropped = |record: &&Record| {
        let index = entries.binary_search_by_key(&preset_name(&record.path), |entry| preset_name(&entry.record.path));
        !index.is_ok_and(|index| entries[index].built.is_some() || entries[index].record.artifacts == record.artifacts)
    };
    for record in old.iter().filter(is_dropped).filter(|record| record.artifacts.values().any(Option::is_some)) {
        if let Some(directory) = build.selection.find_empty_directory(&record.path, settings.prune) {
            bail!(
                "`{}` is empty, and the output has `{}` from it\n\
                 If it is a submodule, check it out. To remove its artifacts, remove the directory",
                directory.display(),
                preset_name(&record.path)
            );
        }
    }
    Ok(())
}

fn with_known_root(packs: BTreeSet<Pack>) -> impl Iterator<Item = Pack> {
    packs.into_iter().filter(|pack| matches!(pack, Pack::Root(_)))
}

fn claimed_twice(name: &str) -> String {
    format!(
        "the output folder already has a different preset named `{name}`, from another path\n\
         To take this run's, as when the pack has moved: add --replace, or --prune to remove all others too\n\
         To keep the folder's: add --exclude for this one\n\
         To have both: name the packs from a shared --root, or use another -o"
    )
}
