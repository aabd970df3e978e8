//! Plans how each sampler reads its texture.

use super::ResourceIndices;
use crate::graph::plan::{PlannedBinding, SamplerState, SizeRelation};
use crate::graph::{BoundProgram, RenderGraph};
use crate::model::{Binding, Filter, Sampler, Sampling, TextureKind, WrapMode};

// The flags of a sampler's state vector.
pub const LINEAR_FLAG: u32 = 1;
const LINEAR_MIPS_FLAG: u32 = 2;
pub const BORDER_FLAG: u32 = 4;
pub const DECODE_SRGB_FLAG: u32 = 8;
const REPEAT_FLAG: u32 = 16;
const MIRROR_FLAG: u32 = 32;

/// In pixels. A stretch that moves the last pixel's coordinate this far might select another texel.
const MAX_DRIFT: f32 = 0.25;

pub fn plan_bindings(graph: &RenderGraph, bound: &BoundProgram, indices: &ResourceIndices) -> Vec<PlannedBinding> {
    let plan_binding = |(index, (sampler, binding)): (usize, (&Sampler, &Binding))| {
        let Binding { texture, sampling } = *binding;
        let reference = indices.resolve(texture);
        let has_same_texture = |other: &Binding| indices.resolve(other.texture) == reference;
        // Two lookup textures with the same image and state are one texture in a runtime.
        let is_lookup = |own: &Binding| own.texture.kind == TextureKind::Lookup;
        let may_share_state = |other: &&Binding| {
            has_same_texture(other) || is_lookup(binding) && is_lookup(other) && other.sampling == sampling
        };
        let is_packed = sampler.plane.is_some();
        let owns_state = !sampler.atlas && (is_packed || bound.bindings.iter().filter(may_share_state).count() == 1);
        let stretch = bound.compiled.program.shortcuts.own_pixel.get(&sampler.name).filter(|_| owns_state);
        let mut states = stretch.map(|&stretch| list_cheaper_states(sampling, stretch)).unwrap_or_default();
        let of_atlas = Sampling { wrap_mode: WrapMode::ClampToEdge, mip_filter: None, ..sampling };
        states.push(create_state(if sampler.atlas && !is_packed { of_atlas } else { sampling }));
        if is_packed {
            states.iter_mut().for_each(move_state_into_flags);
        }
        // Nothing depends on a plane that is not stored, so any other will do.
        let stored_planes = texture.pass().map_or(&[][..], |writer| &graph.passes[writer].planes);
        let plane = sampler.plane.map(|plane| stored_planes.iter().position(|&own| own == plane).unwrap_or(0));

        let mut earlier = bound.iterate_samplers().take(index);
        let first_reader = earlier.find(|(other, binding)| !other.atlas && has_same_texture(binding));
        PlannedBinding {
            texture: reference,
            states,
            flags: get_flags(sampling),
            levels: sampling.mip_filter.is_some(),
            atlas: sampler.atlas.then_some(sampling.wrap_mode),
            plane,
            conflicts: !sampler.is_emulated() && first_reader.is_some_and(|(_, first)| first.sampling != sampling),
        }
    };
    bound.iterate_samplers().enumerate().map(plan_binding).collect()
}

fn create_state(Sampling { filter, wrap_mode, mip_filter }: Sampling) -> SamplerState {
    SamplerState { filter, wrap_mode, mip_filter, flags: None, source_size: None, max_side: None }
}

/// A program filters and wraps a plane by itself, after it has decoded the texels.
fn move_state_into_flags(state: &mut SamplerState) {
    let SamplerState { filter, wrap_mode, mip_filter, .. } = *state;
    let of_border = if wrap_mode == WrapMode::ClampToBorder { BORDER_FLAG } else { 0 };
    let flags = Some(get_flags(Sampling { filter, wrap_mode, mip_filter }) | of_border);
    *state =
        SamplerState { filter: Filter::Nearest, wrap_mode: WrapMode::ClampToEdge, mip_filter: None, flags, ..*state };
}

/// The states that read the same as `sampling` at some sizes, for a sampler that is read only at the pixel's own
/// coordinate times `stretch`.
fn list_cheaper_states(sampling: Sampling, stretch: f32) -> Vec<SamplerState> {
    let is_nearest = sampling.filter == Filter::Nearest;
    let has_levels = sampling.mip_filter.is_some();
    let is_exact = stretch == 1.0;
    let max_side = (!is_exact).then(|| (MAX_DRIFT / (stretch - 1.0)).ceil() as u32 - 1);
    let clamped = SamplerState { wrap_mode: WrapMode::ClampToEdge, max_side, ..create_state(sampling) };

    let mut states = Vec::new();
    if is_exact || is_nearest && !has_levels {
        let source_size = Some(SizeRelation::Equal);
        states.push(SamplerState { filter: Filter::Nearest, mip_filter: None, source_size, ..clamped });
    }
    // A linear filter reaches past the edge only when it magnifies.
    if sampling.wrap_mode != WrapMode::ClampToEdge && (is_nearest || is_exact && !has_levels) {
        states.push(SamplerState { source_size: (!is_nearest).then_some(SizeRelation::AtLeast), ..clamped });
    }
    states
}

fn get_flags(Sampling { filter, wrap_mode, mip_filter }: Sampling) -> u32 {
    let of_wrap = match wrap_mode {
        WrapMode::Repeat => REPEAT_FLAG,
        WrapMode::MirroredRepeat => MIRROR_FLAG,
        WrapMode::ClampToBorder | WrapMode::ClampToEdge => 0,
    };
    let of_mips = if mip_filter == Some(Filter::Linear) { LINEAR_MIPS_FLAG } else { 0 };
    of_wrap | of_mips | if filter == Filter::Linear { LINEAR_FLAG } else { 0 }
}
