//! Marks the passes whose alpha nothing reads: the last, and those that only a run of copies separates from it. Each of
//! them can then be the picture, with no further draw to set its alpha.

use crate::graph::{BoundProgram, RenderGraph};
use crate::model::{Switch, TextureKind};

pub fn run(graph: &mut RenderGraph) {
    if graph.kind.get_properties().keeps_alpha {
        return;
    }
    for (index, pass) in graph.passes.iter_mut().enumerate().rev() {
        let has_switch = pass.iterate_programs().all(|bound| bound.compiled.program.switches.contains(&Switch::Opaque));
        pass.is_opaque = has_switch && !pass.feedback;
        let may_copy = pass.is_stretch || pass.iterate_programs().all(|bound| copies_previous_target(bound, index));
        if !(pass.is_opaque && may_copy) {
            break;
        }
    }
}

fn copies_previous_target(bound: &BoundProgram, pass_index: usize) -> bool {
    let [only] = &bound.bindings[..] else { return false };
    let is_previous = only.texture.kind == TextureKind::Output && only.texture.index + 1 == pass_index;
    is_previous && bound.compiled.program.shortcuts.copies
}
