//! Finds the nodes that a table over some domain could hold, and which of them are one function of different texels.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{SamplerName, Scalar};
use crate::model::{Side, TableAxis};
use crate::passes::dataflow::{Dataflow, Dependency, Kind, NodeId, needs_all_pixels};
use crate::passes::optimizer::positions::Positions;

/// In texels from an anchor. It bounds a table's margin.
const MAX_OFFSET: f64 = 32.0;

/// What a table's values change with along one axis.
#[derive(Clone, PartialEq)]
pub enum Axis {
    Constant,
    Pixel,
    /// The texel of the textures that have this side.
    Texel {
        side: Side,
        sampler: SamplerName,
    },
}

impl Axis {
    pub fn to_table_axis(&self, margin: u32) -> TableAxis {
        match self {
            Self::Constant => TableAxis::Constant,
            Self::Pixel => TableAxis::Pixel,
            Self::Texel { sampler, .. } => TableAxis::Texel { sampler: sampler.name.to_string(), margin },
        }
    }
}

pub type Domain = [Axis; 2];

/// An anchor for each [`Axis::Texel`], and 0 for the others.
pub type Anchors = [usize; 2];

/// A node that a table could hold.
#[derive(Clone, Copy)]
pub struct Member {
    /// Equal for the nodes that are one function of the texels around their `shift`.
    pub pattern: usize,
    /// `None` if it reads no texel of the domain.
    pub anchors: Option<Anchors>,
    /// Of its first read, in texels from the anchors.
    pub shift: [i32; 2],
    /// All its reads have that shift.
    pub is_one_texel: bool,
    /// A read whose position the table supplies.
    pub is_leaf: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Pattern {
    Node(NodeId),
    /// For each axis: the bits of its position within the texel, or else its coordinate's node.
    Leaf(Kind, [usize; 2]),
    /// With each operand's pattern and relative shift.
    Operation(Kind, Scalar, SmallVec<(usize, [i32; 2]), 3>),
}

/// The domains that the live reads suggest.
pub fn list_domains(flow: &Dataflow, positions: &Positions, is_live: &[bool]) -> Vec<Domain> {
    use Axis::*;
    let mut domains = vec![[Constant, Constant], [Pixel, Constant], [Constant, Pixel], [Pixel, Pixel]];
    let mut seen_sides = Vec::new();
    for (id, node) in flow.nodes.iter().enumerate().filter(|&(id, _)| is_live[id]) {
        let Kind::Read(read) = &node.kind else { continue };
        let Some(texture) = flow.get_texture(read) else { continue };
        let [x, y] = [0, 1].map(|axis| positions.reads[&id][axis].map(|_| texture.size[axis]));
        let to_axis = |side: Option<Side>| side.map_or(Pixel, |side| Texel { side, sampler: read.sampler.clone() });
        for sides in [[x, y], [None, y], [x, None]] {
            if sides != [None; 2] && !seen_sides.contains(&sides) {
                seen_sides.push(sides);
                domains.push(sides.map(to_axis));
            }
        }
    }
    domains
}

/// One entry for each node.
pub fn find_members(flow: &Dataflow, positions: &Positions, domain: &Domain, is_live: &[bool]) -> Vec<Option<Member>> {
    let is_pixel = domain.each_ref().map(|axis| *axis == Axis::Pixel);
    let excluded = (0..2).filter(|&axis| !is_pixel[axis]).map(|axis| Dependency::AXES[axis]);
    // A table of every pixel gains only if it is kept from frame to frame.
    let excluded = excluded.chain((is_pixel == [true; 2]).then_some(Dependency::Frame)).collect();
    let mut patterns: FxHashMap<Pattern, usize> = FxHashMap::default();
    let mut members: Vec<Option<Member>> = Vec::with_capacity(flow.nodes.len());
    for (id, node) in flow.nodes.iter().enumerate() {
        let has_members_only = node.get_evaluated_operands().iter().all(|&operand| members[operand].is_some());
        let found = if !is_live[id] || needs_all_pixels(flow, node) {
            None
        } else if has_members_only && node.dependencies.is_disjoint(excluded) {
            Some((
                Pattern::Node(id),
                Member { pattern: 0, anchors: None, shift: [0; 2], is_one_texel: true, is_leaf: false },
            ))
        } else {
            describe_operation(flow, id, &members).or_else(|| describe_leaf(flow, positions, domain, id, &members))
        };
        members.push(found.map(|(pattern, member)| {
            let count = patterns.len();
            Member { pattern: *patterns.entry(pattern).or_insert(count), ..member }
        }));
    }
    members
}

fn describe_operation(flow: &Dataflow, id: NodeId, members: &[Option<Member>]) -> Option<(Pattern, Member)> {
    let node = &flow.nodes[id];
    let operands: SmallVec<Member, 3> =
        node.get_evaluated_operands().iter().map(|&own| members[own]).collect::<Option<_>>()?;
    let first = *operands.iter().find(|operand| operand.anchors.is_some())?;
    let (mut parts, mut is_one_texel) = (SmallVec::new(), true);
    for operand in operands {
        operand.anchors.is_none_or(|anchors| first.anchors == Some(anchors)).then_some(())?;
        let relative = operand.anchors.map_or([0; 2], |_| [0, 1].map(|axis| operand.shift[axis] - first.shift[axis]));
        is_one_texel &= operand.is_one_texel && relative == [0; 2];
        parts.push((operand.pattern, relative));
    }
    let kind = if let Kind::Select(_) = node.kind { Kind::Select(None) } else { node.kind.clone() };
    Some((Pattern::Operation(kind, node.scalar, parts), Member { is_one_texel, is_leaf: false, ..first }))
}

fn describe_leaf(
    flow: &Dataflow,
    positions: &Positions,
    domain: &Domain,
    id: NodeId,
    members: &[Option<Member>],
) -> Option<(Pattern, Member)> {
    let node = &flow.nodes[id];
    let Kind::Read(read) = &node.kind else { return None };
    domain.iter().any(|axis| matches!(axis, Axis::Texel { .. })).then_some(())?;
    let (mut anchors, mut shift, mut details) = ([0; 2], [0; 2], [0; 2]);
    for (axis, own) in domain.iter().enumerate() {
        if let Axis::Texel { side, .. } = own {
            let position = positions.reads[&id][axis].filter(|own| own.offset.abs() < MAX_OFFSET)?;
            (flow.get_texture(read)?.size[axis] == *side).then_some(())?;
            (anchors[axis], shift[axis]) = (position.anchor, position.offset.floor() as i32);
            details[axis] = ((position.offset - position.offset.floor()) * 65_536.0).round() as usize;
        } else {
            // The table repeats the coordinate, but no offset.
            let is_plain = read.mask.is_empty() && members[node.operands[axis]]?.anchors.is_none();
            details[axis] = is_plain.then_some(node.operands[axis])?;
        }
    }
    let member = Member { pattern: 0, anchors: Some(anchors), shift, is_one_texel: true, is_leaf: true };
    Some((Pattern::Leaf(node.kind.clone(), details), member))
}
