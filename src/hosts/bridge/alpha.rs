//! The engine multiplies what an earlier pass writes by its alpha, and blends the last pass over the plain frame by
//! its alpha. So a pass writes alpha 1, unless a later one needs the real value.

use crate::graph::{RenderGraph, RenderPass};
use crate::model::{Texture, TextureKind};

/// A pass whose real alpha is needed, with the pass and the sampler that need it.
pub struct Need<'a> {
    pub writer: usize,
    pub reader: usize,
    pub sampler: &'a str,
}

pub fn needs(linked: &RenderGraph) -> Vec<Need<'_>> {
    let mut is_opaque: Vec<bool> = Vec::new();
    for pass in &linked.passes {
        let passes_on_one = |name: &String| {
            texture_of(pass, name).is_none_or(|texture| match texture.kind {
                TextureKind::Input | TextureKind::History => true,
                TextureKind::Output => is_opaque[texture.index],
                TextureKind::Feedback | TextureKind::Lookup | TextureKind::Game => false,
            })
        };
        let alpha = &pass.usual.compiled.alpha;
        is_opaque.push(alpha.is_copy && alpha.in_own.iter().all(passes_on_one));
    }

    let mut needs: Vec<Need> = Vec::new();
    for (reader, pass) in linked.passes.iter().enumerate().rev() {
        let alpha = &pass.usual.compiled.alpha;
        let mut needed: Vec<&String> = alpha.read.iter().collect();
        if needs.iter().any(|need| need.writer == reader) {
            needed.extend(&alpha.in_own);
        }
        for sampler in needed {
            let output = texture_of(pass, sampler).filter(|texture| texture.kind == TextureKind::Output);
            let writer = output.map(|texture| texture.index).filter(|&writer| !is_opaque[writer]);
            needs.extend(writer.map(|writer| Need { writer, reader, sampler }));
        }
    }
    needs
}

/// `None` if lowering has left no read of the sampler.
fn texture_of(pass: &RenderPass, name: &str) -> Option<Texture> {
    pass.usual.iterate_samplers().find(|(sampler, _)| sampler.name == name).map(|(_, binding)| binding.texture)
}
