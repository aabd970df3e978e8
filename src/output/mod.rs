//! Brings an output folder up to date with a build. `docs/formats.md` describes what it holds.
//!
//! **Assumes** that a rename within the folder is atomic, and that every run which writes there holds its lock.
//!
//! **Guarantees** that wherever a run is killed, each artifact is whole and has all the files that it names, and that
//! the next run over the same presets leaves the bytes of a clean build. That follows from the order of the steps:
//!
//! 1. The manifest lists each new artifact as pending, so that no file is ever there unrecorded.
//! 2. Shared files are written, and then the artifacts that name them. Kept artifacts of earlier versions are migrated.
//! 3. The index and the report, which name the artifacts, are written.
//! 4. What nothing names any more is removed.
//! 5. The manifest is written again, with nothing pending.
//!
//! Nothing is flushed to the disk. After a power cut files may be short, and the next run writes those again.

pub mod beside;
mod folder;
mod index;
mod kept_artifacts;
mod manifest;
mod merge;
mod notices;
mod packs;
mod recovery;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
pub use folder::{Change, Folder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::manifest::{Manifest, Record};
use self::merge::Entry;
use self::packs::Pack;
use self::recovery::Before;
use crate::artifact::migrations;
use crate::base::Code;
use crate::base::diagnostic::Place;
use crate::base::format::Format;
use crate::driver::{Build, Outcome};
use crate::report::{PresetReport, Report};

const REPORT: &str = "report.json";

/// How a run treats its output. The default adds Lua artifacts to what is there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub format: Format,
    /// Only list what would change.
    pub dry_run: bool,
    /// Remove every preset and dialect that the run does not have.
    pub prune: bool,
    /// Take a name that another pack has.
    pub replace: bool,
}

/// Fails each preset whose artifact would take the place of one of the folder's own files.
pub fn fail_reserved_names(build: &mut Build, format: Format) {
    let packaging = build.get_packaging();
    for built in &mut build.presets {
        for (target, outcome) in &mut built.outcomes {
            let path = packaging.get_artifact_path(built.found.name(), *target, format);
            let top = path.split('/').next().unwrap_or_default();
            let is_reserved = [REPORT, notices::PATH, folder::MARK].iter().any(|own| own.eq_ignore_ascii_case(top));
            if is_reserved && (outcome.has_artifact() || outcome.get_planned().is_some()) {
                let message = format!("the artifact `{path}` would take the place of the output folder's own `{top}`");
                *outcome =
                    Outcome::Failed([Place::start_of(&built.found.path).error(Code::ReservedName, message)].into());
            }
        }
    }
}

/// `report` is the build's own, in the format of `settings`.
pub fn write(build: &Build, report: &Report, path: &Path, settings: &Settings) -> Result<Vec<Change>> {
    let folder = Folder::open(path, &build.loader.files, settings.dry_run)?;
    let Before { manifest: mut old, is_rebuilt, strays } = recovery::read(&folder, build, settings)?;
    let is_same_host = old.host == build.host || old.artifacts().next().is_none();
    ensure!(is_same_host, "`{}` holds artifacts for another --host; name another folder with -o", path.display());
    old.host = build.host;
    let host = build.get_packaging();

    let pack = Pack::of(&build.selection, folder.real_path());
    let records = records(build, report, &pack);
    pack.adopt(&mut old.presets, &records, &build.selection);
    let entries = merge::merge(build, &pack, records, &old.presets, settings)?;
    merge::check_sources_are_present(build, &entries, &old.presets, settings)?;

    let known: FxHashSet<String> = old.artifacts().map(String::from).collect();
    let wanted = entries.iter().flat_map(|entry| entry.record.artifacts.values().flatten());
    let wanted: FxHashSet<&str> = wanted.map(String::as_str).collect();
    let added: Vec<&str> = wanted.iter().copied().filter(|&name| !known.contains(name)).collect();
    added.iter().try_for_each(|name| recovery::check_is_free(&folder, host, name))?;
    if !known.iter().any(|name| Format::of(name) == Some(settings.format)) {
        index::check_is_free(&folder, host, settings.format)?;
    }
    index::check_gathered_is_free(&folder, host)?;
    if build.host.get_console().is_some() {
        kept_artifacts::check_console_programs(&folder, build, &entries)?;
    }
    if is_rebuilt || !added.is_empty() {
        old.pending.extend(added.iter().map(|&name| name.to_owned()));
        old.write(&folder)?;
    }

    // Where letter case does not count, removing `A.lua` later would take the new `a.lua` with it.
    let added_in_lower_case: FxHashSet<String> = added.iter().map(|name| name.to_lowercase()).collect();
    let unwanted = known.iter().filter(|name| !wanted.contains(name.as_str()));
    let (respelt, unwanted): (Vec<_>, Vec<_>) =
        unwanted.partition(|name| added_in_lower_case.contains(&name.to_lowercase()));
    respelt.into_iter().try_for_each(|name| folder.remove(name))?;

    // Only a host with an index has shared files, and a runtime that its artifacts must suit.
    let kept = entries.iter().flat_map(|entry| entry.kept_artifacts(build));
    let has_index = host.list_runtime_files(Format::Json).is_some();
    let kept_shared = kept_artifacts::migrate(&folder, kept.filter(|_| has_index).collect())?;
    let render_records = || {
        let (report, manifest) =
            (merge_reports(&folder, build, report, &entries), new_manifest(build, &entries, old.notices));
        (report.to_json(), notices::render(&manifest.notices, &report), manifest)
    };
    let (shared, (report, notices, manifest)) =
        rayon::join(|| build.write_artifacts(settings.format, &folder), render_records);
    let mut shared = shared?;
    index::write(&folder, host, &entries, settings.format)?;
    index::write_gathered(&folder, host, &entries)?;
    folder.put(REPORT, &report)?;
    folder.put(notices::PATH, notices.as_bytes())?;

    unwanted.into_iter().try_for_each(|name| folder.remove(name))?;
    if let Some(kept_shared) = kept_shared {
        shared.extend(kept_shared);
        kept_artifacts::remove_unused_shared_files(&folder, shared, &strays)?;
    }
    // A folder is not out of date because its pack lies elsewhere on this machine.
    if !settings.dry_run {
        manifest.write(&folder)?;
    }
    Ok(folder.into_changes())
}

fn records(build: &Build, report: &Report, pack: &Pack) -> Vec<Record> {
    let records = build.presets.par_iter().zip(&report.presets).map(|(built, report)| {
        let artifacts = report.iterate_results().map(|(target, result)| (target, result.artifact.clone()));
        Record::new(report.path.clone(), built.kind, pack.clone(), packs::fingerprint(built), artifacts.collect())
            .with_images(&built.images)
    });
    records.collect()
}

fn merge_reports<'a>(folder: &Folder, build: &Build, report: &'a Report, entries: &[Entry]) -> Cow<'a, Report> {
    if entries.iter().all(|entry| entry.kept.is_none()) {
        return Cow::Borrowed(report);
    }
    let mut old: Report = folder.read(REPORT).and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
    migrations::migrate_licenses(&mut old);
    build.host.get_console().into_iter().for_each(|console| migrations::migrate_console_report(&mut old, console));
    let old: FxHashMap<&str, &PresetReport> = old.presets.iter().map(|preset| (&*preset.path, preset)).collect();
    let presets = entries.iter().map(|entry| {
        let (old, new) = (old.get(&*entry.record.path).copied(), entry.built.map(|index| &report.presets[index]));
        let results = old.into_iter().chain(new).flat_map(PresetReport::iterate_results);
        let results = BTreeMap::from_iter(results.filter(|(target, _)| entry.record.artifacts.contains_key(target)));
        let licences = new.or(old).map(|preset| preset.licences.clone()).unwrap_or_default();
        PresetReport::new(
            entry.record.path.clone(),
            licences,
            results.into_iter().map(|(target, own)| (target, own.clone())),
        )
    });
    Cow::Owned(Report { schema: report.schema, presets: presets.collect(), diagnostics: Vec::new() })
}

fn new_manifest(build: &Build, entries: &[Entry], old_notices: Vec<notices::Notice>) -> Manifest {
    let built =
        entries.iter().enumerate().filter_map(|(position, entry)| Some((position, &build.presets[entry.built?])));
    let written = built.flat_map(|(position, built)| {
        let written = built.outcomes.iter().filter(|(_, outcome)| outcome.has_artifact());
        // Without patches for some dialects, one stands for all.
        let written = written.take(if built.patched.is_empty() { 1 } else { usize::MAX });
        written.map(move |(target, _)| (position, built.in_target(*target)))
    });
    let with_kept = entries.iter().enumerate().filter(|(_, entry)| entry.kept_artifacts(build).next().is_some());
    let moved = with_kept.filter_map(|(position, entry)| Some((entry.kept?, position))).collect();
    let mut manifest = Manifest::new(build.host);
    manifest.notices = notices::gather(&Vec::from_iter(written), &build.selection, old_notices, &moved);
    manifest.presets = entries.iter().map(|entry| entry.record.clone()).collect();
    manifest
}
