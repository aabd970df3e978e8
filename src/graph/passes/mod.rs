//! Rewrites of a whole [`RenderGraph`]. `docs/architecture.md` says how to add one.

mod compact_lookups;
mod kept_frames;
pub mod opaque_alpha;
mod stored_planes;
mod unread_mipmaps;

use super::RenderGraph;

pub struct GraphPass {
    pub name: &'static str,
    pub run: fn(&mut RenderGraph),
}

/// In the order that they run.
pub const GRAPH_PASSES: &[GraphPass] = &[
    GraphPass { name: "compact-lookups", run: compact_lookups::run },
    GraphPass { name: "kept-frames", run: kept_frames::run },
    GraphPass { name: "unread-mipmaps", run: unread_mipmaps::run },
    GraphPass { name: "opaque-alpha", run: opaque_alpha::run },
    GraphPass { name: "stored-planes", run: stored_planes::run },
];

/// Runs every pass, verifies the graph after each, and then invokes `observe` with the pass's name. The error names the
/// pass that broke the graph.
pub fn run_all(graph: &mut RenderGraph, mut observe: impl FnMut(&'static str, &RenderGraph)) -> Result<(), String> {
    for GraphPass { name, run } in GRAPH_PASSES {
        run(graph);
        observe(name, graph);
        graph.verify().map_err(|problem| format!("the graph pass `{name}` broke the graph: {problem}"))?;
    }
    Ok(())
}
