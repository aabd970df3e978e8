//! RetroArch's `.slangp` presets and `.slang` shaders. `docs/presets.md` has the rules.

#[cfg(feature = "cli")]
pub mod audit;
mod graph;
mod join;
#[cfg(feature = "cli")]
pub mod librashader;
mod lints;
mod needs;
mod preset;
mod save;
mod source;
pub mod starter;
mod targets;
mod textures;
mod uniforms;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use lints::{lint, lint_unused};
pub use preset::{Preset, Wildcards};
pub use save::{save_edits, save_look};
pub use source::has_both_stages;
pub use uniforms::SlangNaming;

use self::graph::{GraphReader, ReadGraph};
use self::preset::{PresetKey, PresetReader};
use self::source::SourceReader;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::files::Files;
use crate::model::{self, LookupFile, Parameters};

pub struct Reader {
    presets: PresetReader,
    graphs: GraphReader,
}

impl Reader {
    pub fn new(files: &Arc<Files>, wildcards: Wildcards) -> Self {
        let sources = SourceReader::new(Arc::clone(files));
        Self { presets: PresetReader::new(Arc::clone(files), wildcards), graphs: GraphReader::new(sources) }
    }

    /// `None` for a file of parameter values with no passes.
    pub fn read(&self, path: &Path) -> Result<Option<(model::Preset, Preset)>> {
        let mut warnings = Vec::new();
        let Some((written, lookup_files)) = self.read_preset(path, &mut warnings)? else { return Ok(None) };
        let graph = self.graphs.read(&written.chain)?;
        let values = values(&written, &graph.0.parameters, &mut warnings);
        Ok(Some((assemble(&written, lookup_files, graph, values, warnings), written)))
    }

    /// Applies `hdr_mode`, which is a key only where no shader declares a parameter of that name.
    fn read_preset(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Option<join::Part>> {
        let Some((mut preset, lookup_files)) = self.presets.read(path, warnings)? else { return Ok(None) };
        let key = PresetKey::HdrMode.name();
        if let Some(entry) = preset.layers.iter().rev().find_map(|layer| layer.get(key))
            && self.graphs.read(&preset.chain)?.0.parameters.get(key).is_none()
        {
            match &*entry.value {
                "auto" => {}
                "0" => Arc::make_mut(&mut preset.chain).is_sdr_output = true,
                "1" | "2" => {
                    let message = format!("`{key} = {}` needs an HDR output, and shaderfx draws SDR", entry.value);
                    return Err(entry.place.error(Code::Unsupported, message));
                }
                other => warnings.push(
                    entry.place.warning(Code::BadValue, format!("`{key}` is `{other}`; expected auto, 0, 1 or 2")),
                ),
            }
        }
        Ok(Some((preset, lookup_files)))
    }

    pub fn pass_count(&self, path: &Path) -> usize {
        self.presets.read(path, &mut Vec::new()).ok().flatten().map_or(0, |(preset, _)| preset.chain.passes.len())
    }

    pub fn join(&self, paths: &[PathBuf], place: &Place) -> Result<(model::Preset, Preset)> {
        let mut warnings = Vec::new();
        let parts: Result<Option<Vec<_>>> = paths.iter().map(|path| self.read_preset(path, &mut warnings)).collect();
        let parts = parts?.filter(|parts| !parts.is_empty());
        let parts = parts.ok_or_else(|| place.error(Code::MissingKey, "a look joins presets that have passes"))?;
        let (written, lookup_files) = join::join(&parts, place)?;
        let graph = self.graphs.build(&written.chain)?;
        // Each part resolves its own parameters, and the last part that declares one decides its value.
        let mut joined_values = BTreeMap::new();
        for (part, _) in &parts {
            let declared = &self.graphs.read(&part.chain)?.0.parameters;
            let get_index = |id: &str| graph.0.parameters.position(id).expect("the look has its parts' parameters");
            declared.iter().for_each(|parameter| _ = joined_values.remove(&get_index(&parameter.id)));
            let own_values = values(part, declared, &mut warnings).into_iter();
            joined_values.extend(own_values.map(|(index, value)| (get_index(&declared.at(index).id), value)));
        }
        Ok((assemble(&written, lookup_files, graph, Vec::from_iter(joined_values), warnings), written))
    }
}

fn assemble(
    written: &Preset,
    lookup_files: Vec<LookupFile>,
    (graph, graph_warnings): ReadGraph,
    values: Vec<(usize, f32)>,
    mut warnings: Vec<Diagnostic>,
) -> model::Preset {
    warnings.extend_from_slice(&graph_warnings);
    warnings.sort();
    warnings.dedup();
    let files = written.layers.iter().flat_map(|layer| [&layer.path].into_iter().chain(&layer.included));
    model::Preset { graph, lookup_files, values, files: files.cloned().collect(), warnings }
}

/// The value that a preset gives each parameter, by the parameter's position.
fn values(preset: &Preset, parameters: &Parameters, warnings: &mut Vec<Diagnostic>) -> Vec<(usize, f32)> {
    let strongest_first = preset.layers.iter().rev().flat_map(|layer| layer.effective());
    let mut given: Vec<_> =
        strongest_first.filter_map(|entry| Some((parameters.position(&entry.key)?, entry))).collect();
    given.sort_by_key(|&(position, _)| position);
    given.dedup_by_key(|&mut (position, _)| position);
    given.into_iter().map(|(position, entry)| (position, entry.number(warnings))).collect()
}
