//! Takes a selection of presets through every stage, in parallel, up to their execution plans.

mod built;
pub mod cache;
pub mod compile;
mod filter;
mod graphs;
mod images;
mod licenses;
mod loader;
#[cfg(feature = "cli")]
mod minecraft;
mod optimizer;
mod programs;
mod selection;
mod split;
mod watchdog;
pub mod worker;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::built::{Build, Built, Outcome, Tally, get_packaging};
use self::cache::Cache;
pub use self::filter::{Filter, LicenceFilter, Shortlist};
#[cfg(feature = "cli")]
pub use self::graphs::link_in_process;
pub use self::licenses::LicenseInfo;
pub use self::loader::{Loader, ReadOptions, read_asset};
#[cfg(feature = "cli")]
pub use self::minecraft::create_minecraft_auditor;
use self::programs::Compiler;
pub use self::programs::Use;
pub use self::selection::{Found, Look, Selection, Source};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::dialect::Dialect;
use crate::files::Files;
use crate::fixed_function::console::{self, programs::ProgramOwners};
use crate::front::{self, Reader};
use crate::hosts::{Host, HostName};
use crate::model::{Asset, AssetKind, Audits, Key, Preset};

#[derive(Clone)]
pub struct Options {
    /// Sorted, each once. Empty for a console.
    pub dialects: Vec<Dialect>,
    pub host: HostName,
    pub read: ReadOptions,
    /// Compiles each preset's values into its programs.
    pub bake: bool,
    /// Gives costly passes tables, if the host runs those.
    pub optimize: bool,
    /// Has the workers [audit](crate::model::Audit) each shader.
    pub audit: bool,
    /// `None` compiles on the thread pool's own stacks, with no caps.
    pub workers: Option<Arc<worker::Workers>>,
}

/// Told about each shader that has to be compiled.
pub trait Progress: Sync {
    fn begin(&self, _shaders: usize) {}
    fn step(&self) {}
}

impl Progress for () {}

/// A preset as it was read for some dialects.
struct Reading {
    reader: Arc<Reader>,
    kind: AssetKind,
    source: loader::ReadResult,
    licenses: Arc<LicenseInfo>,
}

impl Reading {
    fn preset(&self) -> Option<&Preset> {
        Some(&self.source.as_ref().ok()?.as_ref()?.get_graph()?.preset)
    }
}

/// Has a worker set itself up for these options, so that a later build need not wait for that.
pub fn warm_up(options: &Options) -> std::io::Result<()> {
    let Host::Shaders(host) = options.host.get_host() else { return Ok(()) };
    let job = compile::Job {
        shader: front::empty_shader(),
        dialects: options.dialects.clone(),
        host,
        keys: vec![Key::default()],
        wants_audit: false,
    };
    options.workers.iter().try_for_each(|workers| workers.run(&job).map(drop))
}

/// Runs on the current rayon pool. A bad preset is an outcome; an error means that the build itself could not run.
pub fn build(
    selection: &Selection,
    options: &Options,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> anyhow::Result<Build> {
    let selection = selection.refreshed();
    let files = options.read.files(&selection)?;
    build_from(selection, files, options, cache, progress)
}

/// As [`build`], for a refreshed `selection` and its `files`. A clone of `files` records what was read, even on an error.
pub fn build_from(
    selection: Selection,
    files: Files,
    options: &Options,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> anyhow::Result<Build> {
    let mut found = selection.find()?;
    let loader = Loader::new(files, &options.read)?;
    let mut refused = loader.retain_licensed(&mut found, &selection.filter);
    // A preset that the user named exactly stays in the build, as a failure.
    let mut license_errors = FxHashMap::default();
    for (named, licenses) in refused.extract_if(.., |(found, _)| found.is_named) {
        license_errors.insert(named.relative.clone(), (named.get_license_error(&licenses), licenses));
        found.insert(found.partition_point(|other| other.name() < named.name()), named);
    }
    // Dialects with other patches read other text.
    let groups = if options.dialects.is_empty() { vec![Vec::new()] } else { loader.patches.groups(&options.dialects) };
    let read_for = |dialect| {
        let read = |found: &Found| {
            let (reader, kind, source) = loader.read(found, dialect);
            if let Some((error, licenses)) = license_errors.get(&found.relative) {
                return Reading { reader, kind, source: Err(error.clone()), licenses: Arc::clone(licenses) };
            }
            let asset = source.iter().flatten().next().map(|source| source.as_asset());
            let licenses = asset.map(|asset| loader.licenses.read(asset, &loader.files)).unwrap_or_default();
            Reading { reader, kind, source, licenses }
        };
        found.par_iter().map(read).collect()
    };
    let readings: Vec<Vec<Reading>> = groups.iter().map(|dialects| read_for(dialects.first().copied())).collect();
    loader.check_patches()?;

    let mut presets: Vec<Built> = Vec::new();
    let mut shaders = Tally::default();
    let mut audits = Audits::default();
    for (dialects, readings) in groups.into_iter().zip(readings) {
        let options = &Options { dialects, ..options.clone() };
        let graphs = Vec::from_iter(readings.iter().map(Reading::preset));
        let results = match options.host.get_host() {
            Host::Shaders(host) => {
                let compiler = Compiler { options, host, cache, progress };
                graphs::build_graphs(&compiler, &loader.files, &graphs, &mut shaders, &mut audits)?
            }
            Host::Console(console) => {
                let refuse =
                    |preset: &Preset| graphs::GraphResult::Refused(console::refuse_graph(console, &preset.graph));
                graphs.iter().map(|preset| preset.map(refuse)).collect()
            }
        };
        let assets = found.par_iter().zip(readings).zip(results);
        let built = assets.map(|((found, reading), result)| create_built(options, found, reading, result)).collect();
        if presets.is_empty() {
            presets = built;
        } else {
            presets.iter_mut().zip(built).for_each(|(first, other)| first.add_patched(other));
        }
    }
    cache.inspect(|cache| cache.trim());
    warn_of_case_collisions(&mut presets);
    if options.host.get_console().is_some() {
        fail_repeated_programs(&mut presets);
    }
    if get_packaging(options.host).reads_pack() {
        check_unzipped(&selection, &loader.files, "this host")?;
    }
    Ok(Build {
        selection,
        dialects: options.dialects.clone(),
        host: options.host,
        presets,
        refused,
        audits,
        shaders,
        loader,
    })
}

/// `result` is that of the asset's pass graph, if it has one.
fn create_built(options: &Options, found: &Found, reading: Reading, result: Option<graphs::GraphResult>) -> Built {
    let Reading { reader, kind, source, licenses } = reading;
    let targets = options.host.iterate_targets(&options.dialects);
    let repeat = |outcome: Outcome| (Vec::new(), targets.clone().map(|target| (target, outcome.clone())).collect());
    let (images, outcomes) = match (&source, result) {
        (_, Some(graphs::GraphResult::Built { images, outcomes })) => (images, targets.clone().zip(outcomes).collect()),
        (_, Some(graphs::GraphResult::Refused(error))) => repeat(Outcome::from_error(error)),
        (Err(error), None) => repeat(Outcome::from_error(error.clone())),
        (Ok(source), None) => {
            repeat(match source.as_ref().map_or(Ok(false), |source| source.has_own_artifact(options.host.get_host())) {
                Ok(true) => Outcome::Converted(None),
                Ok(false) => Outcome::Skipped,
                Err(error) => Outcome::from_error(error),
            })
        }
    };
    let source = source.ok().flatten();
    Built {
        found: found.clone(),
        kind,
        patches: source.as_ref().map(|source| list_patches(source.as_asset(), &reader.files)).unwrap_or_default(),
        files: Arc::clone(&reader.files),
        source,
        path_warning: None,
        licenses,
        images,
        outcomes,
        patched: Vec::new(),
    }
}

/// The names of the patches that changed any of an asset's files.
fn list_patches(asset: &dyn Asset, files: &Files) -> Vec<String> {
    let code = asset.list_code().into_iter().flat_map(|unit| unit.files).map(|file| &*file.path);
    files.patches_in(asset.list_other_files().into_iter().chain(code))
}

/// On Windows and macOS, the artifacts of such presets would be one file.
fn warn_of_case_collisions(presets: &mut [Built]) {
    let mut first_by_name: FxHashMap<String, String> = FxHashMap::default();
    for Built { found, source, path_warning, .. } in presets {
        let first = first_by_name.entry(found.name().to_lowercase()).or_insert_with(|| found.relative.clone());
        *path_warning = (source.is_some() && *first != found.relative).then(|| case_collision(&found.path, first));
    }
}

fn fail_repeated_programs(presets: &mut [Built]) {
    let mut owners = ProgramOwners::default();
    for built in presets {
        if let Some(error) = built.source.as_deref().and_then(|file| owners.add_file(&built.found.relative, file)) {
            built.outcomes.iter_mut().for_each(|(_, outcome)| *outcome = Outcome::from_error(error.clone()));
        }
    }
}

/// The warning for a file whose path differs from the path `other` only by letter case.
pub fn case_collision(path: &Path, other: &str) -> Diagnostic {
    let message =
        format!("the path differs from `{other}` only by letter case, so the two collide on Windows and macOS");
    Place::start_of(path).warning(Code::CaseCollision, message)
}

/// Paths lead nowhere inside a zip.
pub fn check_unzipped(selection: &Selection, files: &Files, needer: &str) -> anyhow::Result<()> {
    let paths = files.consulted().into_iter().map(|(path, _)| path);
    for path in paths.chain([selection.root.clone()]) {
        if let Some(zip) = selection.store().zip_of(&files.stored(&path)) {
            anyhow::bail!("{needer} needs files on disk; run `shaderfx extract` on `{}` first", zip.display());
        }
    }
    Ok(())
}
