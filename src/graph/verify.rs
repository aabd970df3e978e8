//! Checks what the graph passes and the planner rely on.

use super::{BoundProgram, RenderGraph};
use crate::model::{Semantic, Texture, TextureKind};

fn require(condition: bool, describe: impl FnOnce() -> String) -> Result<(), String> {
    if condition { Ok(()) } else { Err(describe()) }
}

impl RenderGraph {
    /// The error names the first pass that is invalid, and why.
    pub fn verify(&self) -> Result<(), String> {
        require(!self.passes.is_empty(), || "it has no pass".into())?;
        let is_ordered = self.passes.is_sorted_by_key(|pass| pass.source_index);
        require(is_ordered, || "its passes are not in the order of their `source_index`".into())?;
        for (index, pass) in self.passes.iter().enumerate() {
            let result = pass.iterate_programs().try_for_each(|bound| self.verify_program(bound, index));
            result.map_err(|problem| format!("pass {index} {problem}"))?;
        }
        Ok(())
    }

    fn verify_program(&self, bound: &BoundProgram, reader: usize) -> Result<(), String> {
        let program = &bound.compiled.program;
        let size_count = program.uniforms.iter().filter(|uniform| uniform.semantic == Semantic::TextureSize).count();
        require(bound.bindings.len() == program.samplers.len(), || "needs one binding for each sampler".into())?;
        require(bound.sizes.len() == size_count, || "needs one texture for each size uniform".into())?;
        bound.iterate_textures().try_for_each(|texture| self.verify_exists(texture))?;
        for (sampler, binding) in bound.iterate_samplers() {
            let texture = binding.texture;
            let is_packed = texture.pass().is_some_and(|writer| !self.passes[writer].planes.is_empty());
            require(is_packed == sampler.plane.is_some(), || {
                format!("and {texture} disagree on whether that is packed")
            })?;
            let is_drawn = texture.kind != TextureKind::Output || texture.index < reader;
            require(is_drawn, || format!("samples {texture} before it is drawn"))?;
            let has_levels = texture.pass().is_none_or(|writer| self.passes[writer].mipmaps);
            let reads_levels = binding.sampling.mip_filter.is_some();
            require(has_levels || !reads_levels, || format!("samples mip levels of {texture}, which has none"))?;
        }
        Ok(())
    }

    fn verify_exists(&self, texture: Texture) -> Result<(), String> {
        let exists = match texture.kind {
            TextureKind::Input | TextureKind::Game => true,
            TextureKind::History => (1..=self.history).contains(&texture.index),
            TextureKind::Output => texture.index < self.passes.len(),
            TextureKind::Feedback => self.passes.get(texture.index).is_some_and(|pass| pass.feedback),
            TextureKind::Lookup => texture.index < self.lookups.len(),
        };
        require(exists, || format!("uses {texture}, which the graph does not have"))
    }
}
