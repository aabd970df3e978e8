//! Joins presets into one, as RetroArch's Append does: the passes follow each other, and the textures are pooled.

use std::sync::Arc;

use super::preset::{Chain, Preset};
use super::targets;
use crate::base::diagnostic::{Place, Result};
use crate::base::{Code, limits};
use crate::model::LookupFile;

pub type Part = (Preset, Vec<LookupFile>);

/// `parts` is not empty.
pub fn join(parts: &[Part], place: &Place) -> Result<Part> {
    let last_chain = &parts[parts.len() - 1].0.chain;
    let config = Arc::clone(&parts[0].0.chain.config);
    let is_sdr_output = last_chain.is_sdr_output;
    let mut chain = Chain { config, passes: Vec::new(), textures: Vec::new(), is_sdr_output, warnings: Vec::new() };
    let mut layers = Vec::new();
    let mut files: Vec<LookupFile> = Vec::new();
    for (preset, own_files) in parts {
        let mut passes = preset.chain.passes.clone();
        for (texture @ (meta, _), file) in preset.chain.textures.iter().zip(own_files) {
            let Some(index) = chain.textures.iter().position(|(other, _)| other.name == meta.name) else {
                chain.textures.push(texture.clone());
                files.push(file.clone());
                continue;
            };
            if files[index].path != file.path {
                let message = format!("two presets of the look have different textures named `{}`", meta.name);
                return Err(file.place.error(Code::BadValue, message));
            }
            let sampling = targets::lookup_sampling(meta);
            if sampling != targets::lookup_sampling(&chain.textures[index].0) {
                passes.iter_mut().for_each(|pass| pass.sampling_overrides.push((index, sampling)));
            }
        }
        chain.passes.extend(passes);
        layers.extend_from_slice(&preset.layers);
    }
    if chain.passes.len() > limits::PASSES || files.len() > limits::TEXTURES {
        let message =
            format!("the look is past the limit of {} passes or {} textures", limits::PASSES, limits::TEXTURES);
        return Err(place.error(Code::Limit, message));
    }
    Ok((Preset { chain: Arc::new(chain), layers }, files))
}
