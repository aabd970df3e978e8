//! What an output folder held before this run, even if its manifest is damaged.

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::folder::Folder;
use super::manifest::{self, Manifest};
use super::{REPORT, Settings};
use crate::artifact::shared;
use crate::base::format::Format;
use crate::driver::Build;
use crate::hosts::Packaging;
use crate::report::Report;

pub struct Before {
    pub manifest: Manifest,
    /// The manifest on disk is missing or damaged, and this one was made from the folder.
    pub is_rebuilt: bool,
    /// Files that look like artifacts and that no run lists, such as a user's copies. They stay whole.
    pub strays: Vec<String>,
}

/// Fails if the manifest is damaged and the folder has a preset that this run would not write again.
pub fn read(folder: &Folder, build: &Build, settings: &Settings) -> Result<Before> {
    let manifest = Manifest::read(folder)?;
    let listed: FxHashSet<&str> = manifest.iter().flat_map(Manifest::artifacts).collect();
    let mut unlisted = folder.files();
    unlisted.retain(|name| !listed.contains(name.as_str()) && is_artifact(folder, build.get_packaging(), name));

    let mut manifest = match manifest {
        Some(manifest) if !is_any_reported(folder, &unlisted) => {
            return Ok(Before { manifest, is_rebuilt: false, strays: unlisted });
        }
        // A merge took one side's manifest and both sides' artifacts.
        Some(incomplete) => incomplete,
        None => Manifest::new(build.host),
    };
    if !settings.prune {
        let rewritten = every_artifact_path(build);
        if let Some(other) = unlisted.iter().find(|name| !rewritten.contains(*name)) {
            bail!(
                "`{}` is damaged, and the folder has `{other}`, which this run does not convert; restore the file, \
                 convert all that the folder holds in one run, or add --prune to keep only this run's presets",
                folder.path().join(manifest::PATH).display()
            );
        }
    }
    manifest.pending.append(&mut unlisted);
    Ok(Before { manifest, is_rebuilt: true, strays: Vec::new() })
}

/// Fails if a file that is no artifact lies where one is to be written.
pub fn check_is_free(folder: &Folder, host: &dyn Packaging, name: &str) -> Result<()> {
    ensure!(!folder.has(name) || is_artifact(folder, host, name), folder.not_ours(name));
    Ok(())
}

fn is_artifact(folder: &Folder, host: &dyn Packaging, name: &str) -> bool {
    let Some(format) = Format::of(name).filter(|_| !shared::is_shared(name) && name != REPORT) else { return false };
    folder.read(name).is_some_and(|text| host.is_artifact(name, &text, format))
}

fn is_any_reported(folder: &Folder, names: &[String]) -> bool {
    if names.is_empty() {
        return false;
    }
    let report: Report = folder.read(REPORT).and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
    let reported: FxHashSet<&String> = report.results().flat_map(|result| &result.artifact).collect();
    names.iter().any(|name| reported.contains(name))
}

/// The files that this run writes or removes on account of its own presets.
fn every_artifact_path(build: &Build) -> FxHashSet<String> {
    let mut paths = FxHashSet::default();
    for built in &build.presets {
        for &(target, _) in &built.outcomes {
            paths.extend(Format::ALL.map(|format| build.artifact_path(built, target, format)));
        }
    }
    paths
}
