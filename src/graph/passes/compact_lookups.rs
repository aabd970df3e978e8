//! Drops the lookup textures that no program uses, and numbers the others in order of first use.

use crate::graph::RenderGraph;
use crate::model::TextureKind;

pub fn run(graph: &mut RenderGraph) {
    let mut used: Vec<usize> = Vec::new();
    for texture in graph.iterate_textures_mut().filter(|texture| texture.kind == TextureKind::Lookup) {
        texture.index = used.iter().position(|&index| index == texture.index).unwrap_or_else(|| {
            used.push(texture.index);
            used.len() - 1
        });
    }
    graph.lookups = used.into_iter().map(|index| graph.lookups[index]).collect();
}
