//! The index of an output folder's presets, and the player beside it.

use anyhow::{Result, ensure};

use super::folder::Folder;
use super::merge::Entry;
use crate::artifact::{Index, migrations};
use crate::base::format::Format;
use crate::files::globs::preset_name;
use crate::hosts::{Gathered, Packaging};

fn path(format: Format) -> String {
    format!("index.{}", format.extension())
}

fn has_own_index(folder: &Folder, format: Format) -> bool {
    folder.read(&path(format)).is_some_and(|text| Index::is_index(&text, format))
}

/// Until a folder has artifacts of a format, a file named as that format's index or player may be the user's.
pub fn check_is_free(folder: &Folder, host: &dyn Packaging, format: Format) -> Result<()> {
    let Some(files) = host.list_runtime_files(format).filter(|_| !has_own_index(folder, format)) else { return Ok(()) };
    ensure!(!folder.has(&path(format)), folder.not_ours(&path(format)));
    for (name, text) in files {
        ensure!(folder.read(&name).is_none_or(|present| present == text), folder.not_ours(&name));
    }
    Ok(())
}

/// An index for each format that the folder has artifacts in, and for `current`.
pub fn write(folder: &Folder, host: &dyn Packaging, entries: &[Entry], current: Format) -> Result<()> {
    for format in Format::ALL {
        let Some(mut files) = host.list_runtime_files(format) else { continue };
        // Without the index, a file of one of the player's names is the user's.
        let had_player = has_own_index(folder, format);
        let index = create_index(entries, format);
        let is_needed = format == current || index.is_some();
        files.push((path(format), format.serialize_document(&index.unwrap_or_default())));
        if is_needed {
            files.iter().try_for_each(|(name, text)| folder.put(name, text))?;
        }
        if had_player {
            migrations::list_obsolete_runtime_files(|path| folder.read(path))
                .into_iter()
                .try_for_each(|name| folder.remove(&name))?;
        }
        if had_player && !is_needed {
            files.iter().try_for_each(|(name, _)| folder.remove(name))?;
        }
    }
    Ok(())
}

pub fn check_gathered_is_free(folder: &Folder, host: &dyn Packaging) -> Result<()> {
    let Some(Gathered { path, text }) = host.gather(&mut std::iter::empty())? else { return Ok(()) };
    let mark = text.lines().next().unwrap_or_default().as_bytes();
    ensure!(!folder.has(&path) || folder.read(&path).is_some_and(|own| own.starts_with(mark)), folder.not_ours(&path));
    Ok(())
}

/// It takes in the artifacts of earlier runs too.
pub fn write_gathered(folder: &Folder, host: &dyn Packaging, entries: &[Entry]) -> Result<()> {
    let mut records = Vec::from_iter(entries.iter().map(|entry| &entry.record));
    records.sort_by_key(|record| &record.path);
    let paths = records.into_iter().flat_map(|record| record.artifacts.values().flatten());
    let gathered = host.gather(&mut paths.filter_map(|path| folder.read(path)))?;
    gathered.map_or(Ok(()), |Gathered { path, text }| folder.put(&path, text.as_bytes()))
}

/// `None` if there is no artifact in `format`.
fn create_index(entries: &[Entry], format: Format) -> Option<Index> {
    let mut index: Option<Index> = None;
    for record in entries.iter().map(|entry| &entry.record) {
        let in_format =
            record.artifacts.iter().filter(|(_, path)| path.as_deref().and_then(Format::of) == Some(format));
        let dialects = Vec::from_iter(in_format.filter_map(|(target, _)| target.get_dialect()));
        if !dialects.is_empty() {
            index.get_or_insert_default().get_section(record.kind).insert(preset_name(&record.path).into(), dialects);
        }
    }
    index
}
