//! Reads `.slangp` presets by RetroArch's rules.

mod chain;
mod config;
mod keys;
mod paths;
mod references;
mod value;
mod wildcards;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub use chain::Chain;
pub use config::{Config, Entry};
pub use keys::{PassKey, PresetKey, TextureKey};
pub use paths::Role;
pub use wildcards::Wildcards;

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::memo::Memo;
use crate::files::Files;
use crate::model::LookupFile;

#[derive(Debug)]
pub struct Preset {
    pub chain: Arc<Chain>,
    /// Every file that can set a parameter. A later one beats an earlier one.
    pub layers: Vec<Arc<Config>>,
}

/// Reads presets, parsing each file and each chain of passes once.
pub struct PresetReader {
    files: Arc<Files>,
    wildcards: Wildcards,
    configs: Memo<OsString, Result<Arc<Config>>>,
    chains: Memo<OsString, Result<Arc<Chain>>>,
    /// The paths with wildcards that have been met.
    variable_paths: Mutex<BTreeMap<Place, (String, Role)>>,
}

impl PresetReader {
    pub fn new(files: Arc<Files>, wildcards: Wildcards) -> Self {
        Self { files, wildcards, configs: Memo::default(), chains: Memo::default(), variable_paths: Mutex::default() }
    }

    /// `None` for a file of parameter values with no passes.
    pub fn read(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Option<(Preset, Vec<LookupFile>)>> {
        let layers = self.layers(path, warnings)?;
        warnings.extend(layers.iter().flat_map(|layer| layer.warnings.iter().cloned()));
        let Some(root) = self.root(&layers, warnings)? else { return Ok(None) };
        let chain = self.chains.get(root.path.as_os_str(), || Chain::read(self, root).map(Arc::new))?;
        warnings.extend(chain.warnings.iter().cloned());

        let mut textures = Vec::with_capacity(chain.textures.len());
        for (meta, listed_at) in &chain.textures {
            let name = &meta.name;
            let entry = layers.iter().rev().find_map(|layer| layer.get(name)).ok_or_else(|| {
                listed_at.error(Code::MissingKey, format!("texture `{name}` has no path; add `{name} = FILE`"))
            })?;
            let path = self.locate(entry, Role::Texture, warnings)?;
            textures.push(LookupFile { path, place: entry.place.clone() });
        }
        Ok(Some((Preset { chain, layers }, textures)))
    }
}
