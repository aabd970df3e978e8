//! Reads presets through the patches that apply to each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::licenses::{LicenseInfo, LicenseReader};
use super::{Filter, Found, Selection};
use crate::base::diagnostic;
use crate::base::dialect::Dialect;
use crate::base::memo::Memo;
use crate::files::Files;
use crate::files::patches::Patches;
use crate::fixed_function;
use crate::front::{Reader, Wildcards};
use crate::hosts::AssetSource;
use crate::model::AssetKind;

/// Lists paths as `PATH` does. It stands for `--allow-read` where there is no command line, as in the C library.
const ALLOW_READ_VARIABLE: &str = "SHADERFX_ALLOW_READ";

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub wildcards: Wildcards,
    /// The pack that the presets' paths to other machines' folders lead into.
    pub library: Option<PathBuf>,
    /// Where in the library the root is meant to be copied to: `PATH`, or `FOLDER=PATH` for a part of it.
    pub installed_at: Vec<String>,
    /// Files and folders that presets may name, beyond their usual bounds.
    pub allowed: Vec<PathBuf>,
    /// Patch files, in the order that they apply.
    pub patches: Vec<PathBuf>,
}

impl ReadOptions {
    pub fn files(&self, selection: &Selection) -> anyhow::Result<Files> {
        let from_environment = std::env::var_os(ALLOW_READ_VARIABLE).unwrap_or_default();
        let mut allowed = self.allowed.clone();
        allowed.extend(std::env::split_paths(&from_environment).filter(|path| path.exists()));
        Files::new(
            Arc::clone(selection.store()),
            &selection.roots(),
            self.library.as_deref(),
            &self.installed_at,
            &allowed,
        )
    }
}

/// `None` for a file of parameter values with no passes, and a `.shader` file with no block.
pub type ReadResult = diagnostic::Result<Option<Box<dyn AssetSource>>>;

/// A file that fails to read has a kind too.
pub fn read_asset(reader: &Reader, path: &Path) -> (AssetKind, ReadResult) {
    fn erase_type(source: Option<impl AssetSource + 'static>) -> Option<Box<dyn AssetSource>> {
        source.map(|source| Box::new(source) as _)
    }
    match AssetKind::of_source(path) {
        kind @ AssetKind::Blocks => (kind, fixed_function::read(path, &reader.files).map(erase_type)),
        kind => (kind, reader.read(path).map(erase_type)),
    }
}

/// The default has no library, no patches and no wildcard values.
#[derive(Default)]
pub struct Loader {
    /// As they are on disk.
    pub files: Arc<Files>,
    pub patches: Patches,
    pub licenses: LicenseReader,
    wildcards: Wildcards,
    /// By the patches that they see.
    readers: Memo<Vec<usize>, Arc<Reader>>,
}

impl Loader {
    pub fn new(files: Files, options: &ReadOptions) -> anyhow::Result<Self> {
        let patches = Patches::read(&options.patches, &files)?;
        Ok(Self { files: Arc::new(files), patches, wildcards: options.wildcards.clone(), ..Self::default() })
    }

    /// With no dialect, only the patches for every dialect apply.
    pub fn reader(&self, preset: &Path, dialect: Option<Dialect>) -> Arc<Reader> {
        self.reader_with(&self.patches.chosen(&self.files, preset, dialect))
    }

    /// Reads a preset or a look, and returns the reader that it was read with.
    pub fn read(&self, found: &Found, dialect: Option<Dialect>) -> (Arc<Reader>, AssetKind, ReadResult) {
        let Some(look) = &found.look else {
            let reader = self.reader(&found.path, dialect);
            let (kind, source) = read_asset(&reader, &found.path);
            return (reader, kind, source);
        };
        let chosen = look.parts.iter().flat_map(|part| self.patches.chosen(&self.files, part, dialect));
        let reader = self.reader_with(&Vec::from_iter(BTreeSet::from_iter(chosen)));
        let loaded = reader.join(&look.parts, &look.place).map(|loaded| Some(Box::new(loaded) as _));
        (reader, AssetKind::Preset, loaded)
    }

    /// Removes the presets whose licences `filter` refuses, and returns them. One that cannot be read stays, so that it is
    /// reported.
    pub fn retain_licensed(&self, presets: &mut Vec<Found>, filter: &Filter) -> Vec<(Found, Arc<LicenseInfo>)> {
        let mut refused = Vec::new();
        if filter.licences.admits_all() {
            return refused;
        }
        presets.retain(|found| {
            let (_, _, Ok(Some(source))) = self.read(found, None) else { return true };
            let licenses = self.licenses.read(source.as_asset(), &self.files);
            let is_admitted = filter.licences.admits(&licenses.expressions);
            refused.extend((!is_admitted).then(|| (found.clone(), licenses)));
            is_admitted
        });
        refused
    }

    /// `chosen` are the positions of some patches.
    pub fn reader_with(&self, chosen: &[usize]) -> Arc<Reader> {
        self.readers.get(chosen, || {
            let files = if chosen.is_empty() {
                Arc::clone(&self.files)
            } else {
                Arc::new(self.patches.over(&self.files, chosen))
            };
            Arc::new(Reader::new(files, self.wildcards.clone()))
        })
    }

    /// Fails for the patches that no longer match. It is called after the presets are read.
    pub fn check_patches(&self) -> anyhow::Result<()> {
        let read = |preset: &Path| {
            Dialect::ALL.iter().all(|&dialect| read_asset(&self.reader(preset, Some(dialect)), preset).1.is_ok())
        };
        self.patches.check(&self.files, read)
    }
}
