//! Drops the mip levels of each target that no sampler reads with a mip filter.

use crate::graph::RenderGraph;

pub fn run(graph: &mut RenderGraph) {
    let mut are_levels_read = vec![false; graph.passes.len()];
    let bindings = graph.iterate_programs().flat_map(|bound| &bound.bindings);
    for writer in bindings.filter_map(|binding| binding.sampling.mip_filter.and(binding.texture.pass())) {
        are_levels_read[writer] = true;
    }
    graph.passes.iter_mut().zip(are_levels_read).for_each(|(pass, is_read)| pass.mipmaps = is_read);
}
