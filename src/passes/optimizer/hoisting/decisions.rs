//! Keeps each rounding decision in one program.
//!
//! A table and its reader interpolate a coordinate with different rounding errors. At a pixel that lies exactly on the edge
//! of a texel, the table's weights could then be for one texel while the reader takes the other. So the table stores the
//! coordinate's fractional part, and the reader derives the texel from that.

use super::domain::Axis;
use super::tables::Hoisting;
use crate::ir::{Gl, Op, Operation, Scalar};
use crate::passes::dataflow::{Dataflow, Dependency, Kind, Node, NodeId};
use crate::passes::optimizer::positions::{Position, Positions};
use crate::passes::optimizer::precision::is_discontinuous;

/// Many shaders multiply the pixel's coordinate by a factor this near 1.
const MAX_STRETCH: f64 = 1e-3;

#[derive(PartialEq)]
enum Decision {
    /// A floor, however it is spelled.
    Anchor(usize),
    Node(NodeId),
}

/// The axis along which alone the node changes.
fn find_only_axis(node: &Node) -> Option<usize> {
    (0..2).find(|&axis| node.dependencies == Dependency::AXES[axis])
}

/// A copy in which the pixel's coordinates are exact, and one `fract` decides all that follows the floor of a coordinate.
pub fn make_explicit<'a>(flow: &Dataflow<'a>) -> Dataflow<'a> {
    let positions = Positions::new(flow);
    let is_explicit = |position: &Position| {
        let anchor = &positions.anchors[position.anchor];
        let node = &flow.nodes[anchor.node];
        !anchor.is_whole && node.scalar == Scalar::Float && find_only_axis(node).is_some()
    };
    let add_parts = |target: &mut Dataflow, copies: &[NodeId], position: Position| {
        let value = positions.anchors[position.anchor].add_argument(target, copies);
        let fraction = target.apply_to_floats(Gl::Fract, &[value]);
        (target.add(Kind::WholePart, Scalar::Float, &[value, fraction]), fraction)
    };
    flow.rebuild(&Vec::from_iter(positions.anchors.iter().map(|anchor| anchor.node)), |target, id, copies| {
        let node = &flow.nodes[id];
        if let Kind::Read(read) = &node.kind {
            let mut operands = Vec::from_iter(node.operands.iter().map(|&operand| copies[operand]));
            for (axis, position) in positions.reads[&id].into_iter().enumerate() {
                let position = position.filter(|own| is_explicit(own) && read.is_plain_sample() && !read.has_offset());
                let Some(position) = position else { continue };
                let (side, (index, _)) = (target.add_side(&read.sampler, axis), add_parts(target, copies, position));
                operands[axis] = target.add_coordinate(index, position.offset as f32, side);
            }
            return Some(target.add(node.kind.clone(), node.scalar, &operands));
        }
        let Some(&floor) = positions.floors_by_node.get(&id) else {
            return add_pixel_coordinate(flow, &positions, id, target);
        };
        // The operand of a `fract` may lie at a fixed distance from the anchor, and then it decides nothing.
        let is_floor = node.kind == Kind::Apply(Gl::Floor.into());
        (is_explicit(&floor) && (is_floor || !positions.follows_anchor(node.operands[0]))).then_some(())?;
        let (index, fraction) = add_parts(target, copies, floor);
        Some(if is_floor { target.apply_constant(Op::FAdd, index, floor.offset as f32) } else { fraction })
    })
}

/// `None` unless node `id` is the coordinate of the pixel's centre, in pixels.
fn add_pixel_coordinate(flow: &Dataflow, positions: &Positions, id: NodeId, target: &mut Dataflow) -> Option<NodeId> {
    let node = &flow.nodes[id];
    let axis = find_only_axis(node).filter(|_| node.scalar == Scalar::Float)?;
    let factor = positions.find_corner_factor(id, axis, Some(flow.context.target_size[axis]))?;
    ((factor - 1.0).abs() < MAX_STRETCH).then_some(())?;
    let factors = [target.add_corner(axis), target.add_target_side(axis)];
    let operands = [target.apply_to_floats(Op::FMul, &factors), target.add_float(0.5)];
    let index = target.add(Kind::WholePart, Scalar::Float, &operands);
    let center = target.apply_constant(Op::FAdd, index, 0.5);
    Some(target.apply_constant(Op::FMul, center, factor as f32))
}

/// The nodes of the reader that make a decision which the tables of `cut` make too. Both lists are ascending.
pub fn list_repeated(hoisting: &Hoisting, cut: &[NodeId]) -> Vec<NodeId> {
    let Hoisting { flow, domain, members, .. } = *hoisting;
    let pixel_axes = Vec::from_iter((0..2).filter(|&axis| domain[axis] == Axis::Pixel));
    if cut.is_empty() || pixel_axes.is_empty() {
        return Vec::new();
    }
    let is_cut = |id: NodeId| cut.binary_search(&id).is_ok();
    let is_leaf = |id: NodeId| members[id].is_some_and(|member| member.is_leaf);
    let in_reader = flow.find_live_until(&flow.color, is_cut);
    let above_leaves = flow.find_live_until(cut, is_leaf);
    let leaves = (0..flow.nodes.len()).filter(|&id| above_leaves[id] && is_leaf(id));
    let coordinates = leaves.flat_map(|id| pixel_axes.iter().map(move |&axis| flow.nodes[id].operands[axis]));
    let in_coordinates = flow.find_live(&Vec::from_iter(coordinates));
    let of_tables = list_decisions(hoisting, &pixel_axes, |id| above_leaves[id] || in_coordinates[id]);
    let of_reader = list_decisions(hoisting, &pixel_axes, |id| in_reader[id] && !is_cut(id));
    let repeated = of_reader.into_iter().filter(|(_, own)| of_tables.iter().any(|(_, other)| own == other));
    repeated.map(|(id, _)| id).collect()
}

/// The decisions of one program that depend on its interpolation along `axes`.
fn list_decisions(
    hoisting: &Hoisting,
    axes: &[usize],
    is_evaluated: impl Fn(NodeId) -> bool,
) -> Vec<(NodeId, Decision)> {
    let Hoisting { flow, positions, .. } = *hoisting;
    let (mut is_inexact, mut decisions) = (vec![false; flow.nodes.len()], Vec::new());
    for (id, node) in flow.nodes.iter().enumerate().filter(|&(id, _)| is_evaluated(id)) {
        let has_inexact_operand = node.operands.iter().any(|&operand| is_inexact[operand]);
        is_inexact[id] = match node.kind {
            Kind::Corner(_) | Kind::Input(..) => {
                axes.iter().any(|&axis| node.dependencies.contains(Dependency::AXES[axis]))
            }
            Kind::WholePart => false,
            Kind::Read(_) => {
                let inexact_axes = axes.iter().filter(|&&axis| is_inexact[node.operands[axis]]);
                let found = inexact_axes.filter_map(|&axis| positions.reads[&id][axis]);
                decisions.extend(found.map(|position| (id, Decision::Anchor(position.anchor))));
                false
            }
            Kind::Apply(Operation { op, function }) if has_inexact_operand && is_discontinuous(node) => {
                let floor = positions.floors_by_node.get(&id);
                decisions.push((id, floor.map_or(Decision::Node(id), |own| Decision::Anchor(own.anchor))));
                op == Op::FMod || function == Some(Gl::Fract)
            }
            _ => has_inexact_operand,
        };
    }
    decisions
}
