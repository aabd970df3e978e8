//! Finds the presets that librashader's two sampler rules affect, and replays them under those rules:
//!
//! 1. A pass's output, read by its number or alias, has that pass's filter and wrap mode, and not the next pass's.
//! 2. A linear filter always blends between mip levels.

use std::fs;

use anyhow::{Context, Result};
use shaderfx::harness::{Game, GraphArtifact, ProgramFile, Sampling, TextureKind, plan_artifact};
use shaderfx::{Dialect, Format};

use crate::converted::{Converted, artifact_path};
use crate::flatten::Flat;

pub struct Replay {
    pub affected: Vec<String>,
    /// An output directory with only the affected presets, which sample as librashader does.
    pub converted: Converted,
}

/// Returns whether a sampler changed.
fn apply_rules(artifact: &mut GraphArtifact, flat: &Flat, original: &Converted) -> Result<bool> {
    let mut has_changed = false;
    for pass in artifact.passes.to_mut() {
        let program: ProgramFile = Format::Lua.parse_document(&fs::read(original.folder.join(&pass.program))?)?;
        for (binding, sampler) in pass.samplers.iter_mut().zip(program.samplers.iter()) {
            let own = binding.sampling;
            let is_by_number = binding.texture.kind == TextureKind::Output && sampler.name != "Source";
            let (filter, wrap_mode) =
                if is_by_number { flat.samplers[binding.texture.index] } else { (own.filter, own.wrap_mode) };
            let mip_filter = own.mip_filter.map(|_| filter);
            binding.sampling =
                Sampling { filter: if sampler.texels { own.filter } else { filter }, wrap_mode, mip_filter };
            has_changed |= binding.sampling != own;
        }
    }
    Ok(has_changed)
}

impl Replay {
    pub fn new(original: &Converted, dialect: Dialect, presets: &[(&String, &Flat)]) -> Result<Self> {
        let changes = Game::new("")?;
        let mut affected = Vec::new();
        for &(name, flat) in presets {
            let Some(text) = original.artifact(name, dialect) else { continue };
            let mut artifact: GraphArtifact = Format::Lua.parse_document(text.as_bytes())?;
            // Only a compile can plan a packed target.
            let has_packed_target = artifact.passes.iter().any(|pass| pass.format.is_integer());
            if has_packed_target || !apply_rules(&mut artifact, flat, original)? {
                continue;
            }
            let (path, edited) = (artifact_path(name, dialect), Format::Lua.serialize_document(&artifact));
            let read_file =
                |own: &str| if own == path { Some(edited.clone()) } else { fs::read(original.folder.join(own)).ok() };
            for (path, text) in plan_artifact(&path, &read_file)? {
                fs::create_dir_all(changes.path().join(&path).parent().context("a file has a directory")?)?;
                changes.write(&path, text)?;
            }
            affected.push(name.clone());
        }
        Ok(Self { affected, converted: original.overlaid(changes)? })
    }
}
