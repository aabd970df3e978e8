//! Decides on which side of which `if` each node is computed.

use rustc_hash::FxHashMap;

use crate::passes::dataflow::{Dataflow, Kind, Node, NodeId, Read};

/// A row of `if`s that overwrite one variable would otherwise nest without bound.
const MAX_DEPTH: usize = 16;
pub const ROOT_SCOPE: usize = 0;

/// The nodes of one side of an `if`, or of none.
#[derive(Default)]
pub struct Scope {
    parent: usize,
    depth: usize,
    /// Descending.
    pub nodes: Vec<NodeId>,
    /// With that of the scopes inside it.
    pub cost: u64,
}

pub struct Schedule {
    pub scopes: Vec<Scope>,
    /// The scope of the true side, by the outer scope and the number of the `if`. That of the false side is the next.
    pub sides: FxHashMap<(usize, u32), usize>,
}

impl Schedule {
    /// Puts each node in the innermost scope that holds all its uses.
    pub fn new(flow: &Dataflow, roots: &[NodeId]) -> Self {
        let mut schedule = Self { scopes: vec![Scope::default()], sides: FxHashMap::default() };
        let mut node_scopes: Vec<Option<usize>> = vec![None; flow.nodes.len()];
        roots.iter().for_each(|&root| node_scopes[root] = Some(ROOT_SCOPE));
        for (id, node) in flow.nodes.iter().enumerate().rev() {
            let Some(mut scope) = node_scopes[id] else { continue };
            if needs_all_pixels(flow, node) {
                scope = ROOT_SCOPE;
            }
            schedule.scopes[scope].nodes.push(id);
            schedule.scopes[scope].cost += flow.get_cost(node);
            for (index, &operand) in node.get_evaluated_operands().iter().enumerate() {
                let own = match node.kind {
                    Kind::Select(Some(branch)) if index > 0 => {
                        let side = schedule.add_sides(scope, branch) + index - 1;
                        if schedule.scopes[side].depth <= MAX_DEPTH { side } else { scope }
                    }
                    _ => scope,
                };
                node_scopes[operand] = Some(node_scopes[operand].map_or(own, |other| schedule.find_common(own, other)));
            }
        }
        for index in (1..schedule.scopes.len()).rev() {
            let Scope { parent, cost, .. } = schedule.scopes[index];
            schedule.scopes[parent].cost += cost;
        }
        schedule
    }

    fn add_sides(&mut self, parent: usize, branch: u32) -> usize {
        *self.sides.entry((parent, branch)).or_insert_with(|| {
            let depth = self.scopes[parent].depth + 1;
            self.scopes.extend([(); 2].map(|()| Scope { parent, depth, ..Scope::default() }));
            self.scopes.len() - 2
        })
    }

    fn find_common(&self, mut first: usize, mut second: usize) -> usize {
        while first != second {
            let deeper = if self.scopes[first].depth > self.scopes[second].depth { &mut first } else { &mut second };
            *deeper = self.scopes[*deeper].parent;
        }
        first
    }
}

/// A derivative is undefined where neighbouring pixels take another side.
pub fn needs_all_pixels(flow: &Dataflow, node: &Node) -> bool {
    let has_levels = |read: &Read| flow.get_texture(read).is_some_and(|own| own.has_levels);
    node.is_derivative() || matches!(&node.kind, Kind::Read(read) if has_levels(read))
}
