//! Finds what makes each pass run again.

use crate::graph::plan::UpdateRate;
use crate::graph::{RenderGraph, RenderPass};
use crate::model::{Blend, Draw, Semantic, Texture, TextureKind};

/// One for each pass.
pub fn list_update_rates(graph: &RenderGraph) -> Vec<UpdateRate> {
    let mut rates: Vec<UpdateRate> = Vec::new();
    for (index, pass) in graph.passes.iter().enumerate() {
        let bindings = pass.iterate_programs().flat_map(|bound| &bound.bindings);
        let of_textures = bindings.map(|binding| get_texture_rate(binding.texture, &rates));
        // The picture may be drawn straight onto the game's target, which keeps nothing.
        let is_picture = pass.is_opaque || index + 1 == graph.passes.len();
        let own = if is_picture { get_own_rate(pass).max(UpdateRate::Input) } else { get_own_rate(pass) };
        rates.push(of_textures.fold(own, UpdateRate::max));
    }
    rates
}

fn get_own_rate(pass: &RenderPass) -> UpdateRate {
    let mut uniforms = pass.iterate_programs().flat_map(|bound| &bound.compiled.program.uniforms);
    let has_live_uniform = uniforms.any(|own| own.semantic.changes_each_frame() || own.semantic == Semantic::Input);
    // With feedback, two textures alternate as the target.
    let replaces_target = pass.draw == Draw::Quad && pass.blend == Blend::Replace && !pass.feedback;
    if replaces_target && !has_live_uniform { UpdateRate::Settings } else { UpdateRate::Frame }
}

fn get_texture_rate(texture: Texture, earlier_rates: &[UpdateRate]) -> UpdateRate {
    match texture.kind {
        TextureKind::Lookup => UpdateRate::Settings,
        TextureKind::Input => UpdateRate::Input,
        TextureKind::Output => earlier_rates[texture.index],
        TextureKind::History | TextureKind::Feedback | TextureKind::Game => UpdateRate::Frame,
    }
}
