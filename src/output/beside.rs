//! Keeps each artifact beside its preset, for a host that looks for it there.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Change, Settings};
use crate::base::disk::{self, Survives};
use crate::base::format::Format;
use crate::driver::{Build, Built};
use crate::files::path;
use crate::front;
use crate::hosts::Sink;

/// Removes the artifact of a preset that fails or has gone. A file in the way stops no other preset's artifact.
pub fn write(build: &Build, settings: &Settings) -> Result<Vec<Change>> {
    let updates = build.presets.par_iter().map(|built| update(build, built, settings));
    let mut results: Vec<Result<Change>> = updates.filter_map(Result::transpose).collect();
    for name in orphans(build, settings)? {
        results.push(replace(build, &name, None, settings).map(|()| Change::Remove(name)));
    }
    let errors: Vec<String> =
        results.iter().filter_map(|result| Some(format!("{:#}", result.as_ref().err()?))).collect();
    ensure!(errors.is_empty(), errors.join("\n"));
    results.into_iter().collect()
}

fn update(build: &Build, built: &Built, settings: &Settings) -> Result<Option<Change>> {
    let name = build.artifact_path(built, build.dialects[0].into(), settings.format);
    let path = build.selection.root.join(&name);
    let new = text(build, built, settings.format)?;
    let old = read_own_file(build, &path);
    let is_artifact = old.as_ref().is_some_and(|old| build.get_packaging().is_artifact(&name, old, settings.format));
    let is_foreign = !is_artifact && path.symlink_metadata().is_ok();
    if old == new || is_foreign && new.is_none() {
        return Ok(None);
    }
    ensure!(!is_foreign, "`{}` is no artifact of shaderfx, and would be replaced; move it, or use -o", path.display());
    replace(build, &name, new.as_deref(), settings)?;
    Ok(Some(if new.is_some() { Change::Write(name) } else { Change::Remove(name) }))
}

/// `None` if the preset has no artifact.
fn text(build: &Build, built: &Built, format: Format) -> Result<Option<Vec<u8>>> {
    struct OneFile(OnceLock<Vec<u8>>);
    impl Sink for OneFile {
        fn put(&self, _: &str, bytes: &[u8]) -> Result<()> {
            self.0.set(bytes.to_vec()).ok().context("the host writes several files for a preset")
        }
    }
    let text = OneFile(OnceLock::new());
    build.get_packaging().write(&Vec::from_iter(build.artifacts(built, format)), format, &text)?;
    Ok(text.0.into_inner())
}

/// The path of the preset that an artifact was written for. `None` for any other file, a copy of an artifact included.
fn preset_of(build: &Build, name: &str, text: &[u8], format: Format) -> Option<String> {
    let is_its_preset = |(position, path): &(usize, String)| {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        build.get_packaging().is_artifact_of(file_name, *position == 0, text, format)
    };
    front::paths_of_name(name).into_iter().enumerate().find(is_its_preset).map(|(_, path)| path)
}

/// `None` for a link, or a file that a link has led out of the pack.
fn read_own_file(build: &Build, path: &Path) -> Option<Vec<u8>> {
    let is_regular = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    (is_regular && build.loader.files.may_read(path)).then(|| fs::read(path).ok())?
}

/// The artifacts under the run's folders whose presets have gone, or with `prune` are not the run's.
fn orphans(build: &Build, settings: &Settings) -> Result<Vec<String>> {
    let selection = &build.selection;
    let in_run: FxHashSet<&str> = build.presets.iter().map(|built| built.found.name()).collect();
    let mut orphans = Vec::new();
    for path in selection.walk(|name| Format::of(name).is_some())? {
        let name = path::relative(&selection.root, &path);
        let (Some(format), Some((stem, _))) = (Format::of(&name), name.rsplit_once('.')) else { continue };
        if in_run.contains(stem) {
            continue;
        }
        let Some(preset) = read_own_file(build, &path).and_then(|text| preset_of(build, stem, &text, format)) else {
            continue;
        };
        if settings.prune || !selection.holds(&preset) && selection.covers(&preset) {
            orphans.push(name);
        }
    }
    orphans.sort();
    Ok(orphans)
}

/// With no text, removes the file.
fn replace(build: &Build, name: &str, text: Option<&[u8]>, settings: &Settings) -> Result<()> {
    let path = build.selection.root.join(name);
    let done = match text {
        _ if settings.dry_run => Ok(()),
        Some(text) => disk::write_whole(&path, text, path.parent().expect("a file lies in a folder"), Survives::Kill),
        None => fs::remove_file(&path),
    };
    done.with_context(|| format!("cannot write `{}`; -o names another folder", path.display()))
}
