//! The artifacts that a run neither builds nor removes.

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::folder::Folder;
use super::merge::Entry;
use crate::artifact::{ArtifactHeader, PlanFile, migrations, shared};
use crate::base::format::Format;
use crate::driver::Build;
use crate::fixed_function::console::programs::ProgramOwners;

/// The shared files that some artifacts name. `None` if one of them is damaged, so that any file may be.
pub type SharedPaths = Option<Vec<String>>;

fn read_header(output: &Folder, path: &str) -> Result<Option<ArtifactHeader>> {
    let Some((text, format)) = output.read(path).zip(Format::of(path)) else { return Ok(None) };
    format.parse_document(&text).map(Some)
}

/// Migrates those that an earlier version wrote, since the runtime is about to be replaced.
pub fn migrate(output: &Folder, paths: Vec<&String>) -> Result<SharedPaths> {
    let migrate_one = |path: &String| {
        let Ok(header) = read_header(output, path) else { return Ok(None) };
        let Some(mut header) = header else { return Ok(Some(Vec::new())) };
        let describe = || format!("cannot migrate `{path}`; convert its source again, or remove it with --prune");
        let files = migrations::migrate_artifact(path, &header, &|path| output.read(path)).with_context(describe)?;
        files.iter().try_for_each(|(path, text)| output.put(path, text))?;
        if let Some(((_, text), format)) = files.last().zip(Format::of(path)) {
            header = format.parse_document(text)?;
        }
        anyhow::Ok(Some(header.into_shared_paths()))
    };
    let lists: Vec<SharedPaths> = paths.into_par_iter().map(migrate_one).collect::<Result<_>>()?;
    Ok(lists.into_iter().collect::<Option<Vec<_>>>().and_then(|lists| add_programs(output, lists.concat())))
}

/// Adds the programs that the plans among `paths` name.
fn add_programs(output: &Folder, paths: Vec<String>) -> SharedPaths {
    let plans = FxHashSet::from_iter(paths.iter().filter(|path| path.starts_with(shared::PLANS)));
    let list_programs = |path: &String| PlanFile::list_program_paths(&output.read(path)?, Format::of(path)?).ok();
    let programs: Vec<Vec<String>> = plans.into_par_iter().map(list_programs).collect::<Option<_>>()?;
    Some(programs.into_iter().flatten().chain(paths).collect())
}

/// `used` are the shared files of every listed artifact, and `strays` are the paths of the others.
pub fn remove_unused_shared_files(output: &Folder, mut used: FxHashSet<String>, strays: &[String]) -> Result<()> {
    let headers = strays.iter().filter_map(|path| read_header(output, path).ok()?);
    for paths in headers.map(ArtifactHeader::into_shared_paths) {
        used.extend(add_programs(output, paths.clone()).unwrap_or(paths));
    }
    let present = Vec::from_iter(shared::DIRECTORIES.into_iter().flat_map(|directory| output.list(directory)));
    let mut unused = present.iter().filter(|name| !used.contains(*name) && shared::is_shared(name));
    unused.try_for_each(|name| output.remove(name))
}

/// Fails if a console's program would be in two artifacts. The driver has compared the run's own files already.
pub fn check_console_programs(output: &Folder, build: &Build, entries: &[Entry]) -> Result<()> {
    let mut owners = ProgramOwners::default();
    for entry in entries {
        entry
            .kept_artifacts(build)
            .try_for_each(|path| owners.add_artifact(&entry.record.path, path, output.read(path)))?;
    }
    let written = entries.iter().filter(|entry| entry.record.artifacts.values().any(Option::is_some));
    written
        .filter_map(|entry| build.presets[entry.built?].source.as_deref())
        .try_for_each(|file| owners.check_file(file))
}
