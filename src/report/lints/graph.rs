//! Lints on what the compiled passes read.

use super::UsedGraph;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::front::Shown;
use crate::graph::RenderGraph;
use crate::model::Graph;

pub fn lint(graphs: &[UsedGraph]) -> Vec<Shown> {
    let mut shown = Vec::new();
    for &UsedGraph { graph, linked, user } in graphs {
        let Some(linked) = linked else { continue };
        let found =
            unread_passes(graph, linked).chain(unused_lookups(graph, linked)).chain(stage_mismatches(graph, linked));
        shown.extend(found.map(|found| (found, user)));
    }
    shown
}

fn unread_passes(graph: &Graph, linked: &RenderGraph) -> impl Iterator<Item = Diagnostic> {
    let mut is_read = Vec::from_iter(graph.passes.iter().map(|pass| pass.is_generated));
    is_read[graph.passes.len() - 1] = true;
    for (reader, pass) in linked.passes.iter().enumerate() {
        let others =
            pass.usual.bindings.iter().filter_map(|binding| binding.texture.pass()).filter(|&index| index != reader);
        others.for_each(|index| is_read[linked.passes[index].source_index] = true);
    }
    let unread = graph.passes.iter().enumerate().filter(move |(index, _)| !is_read[*index]);
    unread.map(|(index, pass)| {
        pass.place.warning(Code::UnreadPass, format!("no other pass samples the output of pass {index}"))
    })
}

fn unused_lookups(graph: &Graph, linked: &RenderGraph) -> impl Iterator<Item = Diagnostic> {
    let unused = graph.lookups.iter().enumerate().filter(|(index, _)| !linked.lookups.contains(index));
    unused.map(|(_, lookup)| {
        lookup.place.warning(Code::UnusedTexture, format!("no pass reads the texture `{}`", lookup.name))
    })
}

fn stage_mismatches(graph: &Graph, linked: &RenderGraph) -> impl Iterator<Item = Diagnostic> {
    linked.passes.iter().flat_map(|pass| {
        let shader = &pass.get_source(graph).shader;
        pass.usual.compiled.mismatches.iter().map(|mismatch| shader.diagnostic(mismatch).into_warning())
    })
}
