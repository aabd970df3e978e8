//! Stores only those planes of a packed target that the picture depends on.

use crate::graph::{RenderGraph, RenderPass};
use crate::model::ALL_CHANNELS;

const COLOR_CHANNELS: u8 = 0b0111;

pub fn run(graph: &mut RenderGraph) {
    if graph.passes.iter().all(|pass| pass.planes.is_empty()) {
        return;
    }
    let get_initial_mask = |pass: &RenderPass| match (pass.planes.is_empty(), pass.is_opaque) {
        (true, true) => COLOR_CHANNELS,
        (true, false) => ALL_CHANNELS,
        (false, _) => 0,
    };
    let mut masks = Vec::from_iter(graph.passes.iter().map(get_initial_mask));
    *masks.last_mut().expect("a graph has a pass") |= COLOR_CHANNELS;
    // Feedback makes cycles, so this repeats until no mask grows.
    let mut previous = Vec::new();
    while previous != masks {
        previous.clone_from(&masks);
        for (reader, pass) in graph.passes.iter().enumerate().rev() {
            for bound in pass.iterate_programs() {
                for (sampler, binding) in bound.iterate_samplers().filter(|(sampler, _)| sampler.plane.is_some()) {
                    let channel_use = bound.compiled.channel_uses.iter().find(|own| own.sampler == sampler.name);
                    let writer = binding.texture.pass().expect("only a target is packed");
                    masks[writer] |= channel_use.map_or(0, |own| own.get_mask(masks[reader]));
                }
            }
        }
    }
    for (pass, mask) in graph.passes.iter_mut().zip(masks).filter(|(pass, _)| !pass.planes.is_empty()) {
        pass.planes = pass.format.list_planes(mask);
        pass.planes.extend(pass.planes.is_empty().then_some(0));
    }
}
