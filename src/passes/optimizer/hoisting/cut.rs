//! Chooses the values that a table holds: a minimum cut between computing a node and reading it.

use petgraph::algo::dinics;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, EdgeFiltered, EdgeRef};

use crate::passes::dataflow::{Dataflow, NodeId};

const UNBOUNDED: u64 = 1 << 40;

/// For a node that may leave the pass.
#[derive(Clone, Copy)]
pub struct Weights {
    /// What the pass saves if it does.
    pub saving: u64,
    /// Of reading it from the table. `None` if a table cannot hold it.
    pub read_cost: Option<u64>,
}

/// The nodes to read from tables, ascending. `weights` has an entry for each node.
pub fn find_cut(flow: &Dataflow, is_live: &[bool], weights: &[Option<Weights>]) -> Vec<NodeId> {
    // The source's side is what the pass computes. Each candidate has a vertex for that, and one for being needed.
    let mut network: DiGraph<(), u64> = DiGraph::new();
    let [source, sink] = [(); 2].map(|()| network.add_node(()));
    let mut vertices: Vec<Option<[NodeIndex; 2]>> = vec![None; flow.nodes.len()];
    for (id, node) in flow.nodes.iter().enumerate().filter(|&(id, _)| is_live[id]) {
        let mut user = source;
        if let Some(Weights { saving, read_cost }) = weights[id] {
            let [computed, needed] = [(); 2].map(|()| network.add_node(()));
            network.add_edge(computed, sink, saving);
            network.add_edge(needed, computed, read_cost.unwrap_or(UNBOUNDED));
            (vertices[id], user) = (Some([computed, needed]), computed);
        }
        for [_, needed] in node.get_evaluated_operands().iter().filter_map(|&operand| vertices[operand]) {
            network.add_edge(user, needed, UNBOUNDED);
        }
    }
    for [_, needed] in flow.color.iter().filter_map(|&id| vertices[id]) {
        network.add_edge(source, needed, UNBOUNDED);
    }

    let (_, flows) = dinics(&network, source, sink);
    let mut residual = network.map(|_, ()| (), |edge, capacity| capacity - flows[edge.index()]);
    for edge in network.edge_references() {
        residual.add_edge(edge.target(), edge.source(), flows[edge.id().index()]);
    }
    let open = EdgeFiltered::from_fn(&residual, |edge| *edge.weight() > 0);
    let mut search = Bfs::new(&open, source);
    while search.next(&open).is_some() {}
    let is_reached = |vertex: NodeIndex| search.discovered.contains(vertex.index());
    let is_cut =
        |&id: &NodeId| vertices[id].is_some_and(|[computed, needed]| is_reached(needed) && !is_reached(computed));
    (0..flow.nodes.len()).filter(is_cut).collect()
}
