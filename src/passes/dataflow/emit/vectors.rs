//! Groups the operations on the channels of a colour into vectors again.
//!
//! Drivers move an expression to its only use. In scalar code they would finish red before they start green, and keep every
//! texel in a register meanwhile. Older phones also have vector units only.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::schedule::Schedule;
use crate::ir::Scalar;
use crate::passes::dataflow::{Dataflow, Dependency, Kind, NodeId};

/// What the nodes of a group have in common: the scope, the kind, the precision, and the group of each operand that has one.
type Signature = (usize, Kind, bool, SmallVec<Option<NodeId>, 3>);

#[derive(Default)]
pub struct Vectors {
    /// For each node in a vector: the vector's first node, or else its read, and the component.
    components: FxHashMap<NodeId, (NodeId, u32)>,
    /// By the first node of each group.
    members: FxHashMap<NodeId, SmallVec<NodeId, 4>>,
}

impl Vectors {
    pub fn new(flow: &Dataflow, schedule: &Schedule) -> Self {
        let scopes = schedule.scopes.iter().enumerate();
        let mut scheduled =
            Vec::from_iter(scopes.flat_map(|(scope, own)| own.nodes.iter().map(move |&id| (id, scope))));
        scheduled.sort_unstable();
        let mut vectors = Self::default();
        // For each node that depends on a texture. Conditions and selects have groups too, but stay scalar.
        let mut groups: Vec<Option<NodeId>> = vec![None; flow.nodes.len()];
        let mut by_signature: FxHashMap<Signature, Vec<NodeId>> = FxHashMap::default();
        for (id, scope) in scheduled {
            let node = &flow.nodes[id];
            if let Kind::Channel(channel) = node.kind {
                groups[id] = Some(node.operands[0]);
                vectors.components.insert(id, (node.operands[0], channel));
            } else if node.dependencies.contains(Dependency::Texture) {
                let operand_groups = node.operands.iter().map(|&operand| groups[operand]).collect();
                let firsts =
                    by_signature.entry((scope, node.kind.clone(), flow.is_relaxed(id), operand_groups)).or_default();
                let first = firsts.iter().copied().find(|&first| vectors.can_join(flow, &groups, first, id));
                firsts.extend(first.is_none().then_some(id));
                groups[id] = first.or(Some(id));
                vectors.add_member(flow, first.unwrap_or(id), id);
            }
        }
        vectors
    }

    fn can_join(&self, flow: &Dataflow, groups: &[Option<NodeId>], first: NodeId, id: NodeId) -> bool {
        let (members, operands) = (&self.members[&first], &flow.nodes[id].operands);
        let is_other_channel = |&member: &NodeId| {
            flow.nodes[member].operands.iter().zip(operands).any(|(&other, &own)| groups[own].is_some() && own != other)
        };
        // The whole vector is computed where its first node is.
        let is_ready = |&operand: &NodeId| {
            flow.get_constant(operand).is_some() || self.locate(operand).map_or(operand, |own| own.0) < first
        };
        members.len() < 4
            && members.iter().all(is_other_channel)
            && (!has_vector_form(flow, id) || operands.iter().all(is_ready))
    }

    fn add_member(&mut self, flow: &Dataflow, first: NodeId, id: NodeId) {
        let members = self.members.entry(first).or_default();
        members.push(id);
        if members.len() > 1 && members.iter().all(|&member| has_vector_form(flow, member)) {
            self.components.extend(members.iter().zip(0..).map(|(&member, component)| (member, (first, component))));
        }
    }

    /// The node at which its vector is emitted, and its component. `None` for a scalar.
    pub fn locate(&self, id: NodeId) -> Option<(NodeId, u32)> {
        self.components.get(&id).copied()
    }

    pub fn list_members(&self, first: NodeId) -> &[NodeId] {
        &self.members[&first]
    }
}

fn has_vector_form(flow: &Dataflow, id: NodeId) -> bool {
    let node = &flow.nodes[id];
    matches!(node.kind, Kind::Apply(_))
        && node.operands.iter().chain([&id]).all(|&own| flow.nodes[own].scalar == Scalar::Float)
}
