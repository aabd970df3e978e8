//! Keeps only the earlier frames, of the input and of targets, that a program uses.

use crate::graph::RenderGraph;
use crate::model::TextureKind;

pub fn run(graph: &mut RenderGraph) {
    let mut has_feedback = vec![false; graph.passes.len()];
    let mut history = 0;
    for texture in graph.iterate_textures() {
        match texture.kind {
            TextureKind::Feedback => has_feedback[texture.index] = true,
            TextureKind::History => history = history.max(texture.index),
            TextureKind::Input | TextureKind::Output | TextureKind::Lookup | TextureKind::Game => {}
        }
    }
    graph.history = history;
    graph.passes.iter_mut().zip(has_feedback).for_each(|(pass, has_feedback)| pass.feedback = has_feedback);
}
