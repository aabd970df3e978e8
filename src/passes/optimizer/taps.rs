//! Shares texels between the taps of a long filter.
//!
//! Filtered reads that lie at fixed distances along one axis from the pixel's own texel often overlap. Each becomes a mix of
//! two unfiltered reads, and a driver merges the equal reads once the distances are constants.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Candidate;
use crate::ir::{Gl, Op, Operation, SamplerName, Scalar};
use crate::passes::dataflow::{Dataflow, Kind, NodeId, Read};

/// Distances are rounded to this fraction of a texel, so that a tap at a centre takes one read. GPUs filter in 256ths.
const STEPS_PER_TEXEL: f32 = 4096.0;

/// The filtered reads of one sampler.
struct Kernel<'a> {
    sampler: &'a SamplerName,
    /// For each axis: the count of texels for one pixel.
    ratios: [f32; 2],
    reads: Vec<NodeId>,
}

/// `None` if no sampler has such reads only.
pub fn share_taps<'a>(flow: &Dataflow<'a>) -> Option<Candidate<'a>> {
    let kernels = Some(list_kernels(flow)).filter(|own| !own.is_empty())?;
    // The costs are those of what a driver leaves.
    let folded = Candidate::new(expand(flow, &kernels, true)?, Vec::new());
    Some(Candidate { flow: expand(flow, &kernels, false)?, ..folded })
}

/// For each node that is a constant multiple of the corner plus a uniform: its slope along each axis.
fn list_slopes(flow: &Dataflow) -> Vec<Option<[f32; 2]>> {
    let mut slopes: Vec<Option<[f32; 2]>> = Vec::with_capacity(flow.nodes.len());
    for node in &flow.nodes {
        let get_slope = |index: usize| slopes[*node.operands.get(index)?];
        let add = |sign: f32| get_slope(0).zip(get_slope(1)).map(|(a, b)| [0, 1].map(|axis| a[axis] + sign * b[axis]));
        let scale = |index: usize| {
            let factor = f32::from_bits(flow.get_constant(node.operands[1 - index])?);
            Some(get_slope(index)?.map(|slope| slope * factor))
        };
        let slope = match node.kind {
            _ if node.is_uniform() => Some([0.0; 2]),
            Kind::Corner(own) => Some([0, 1].map(|axis| f32::from(axis == own))),
            Kind::Input(..) => get_slope(0),
            Kind::Apply(Operation { op: Op::FAdd, .. }) => add(1.0),
            Kind::Apply(Operation { op: Op::FSub, .. }) => add(-1.0),
            Kind::Apply(Operation { op: Op::FMul, .. }) => scale(0).or_else(|| scale(1)),
            _ => None,
        };
        slopes.push(slope);
    }
    slopes
}

fn list_kernels<'a>(flow: &'a Dataflow) -> Vec<Kernel<'a>> {
    let slopes = list_slopes(flow);
    let mut reads: BTreeMap<&SamplerName, Vec<(NodeId, &Read)>> = BTreeMap::new();
    for (id, read) in flow.iterate_reads() {
        if flow.get_texture(read).is_some_and(|texture| read.is_filtered(texture) && !texture.has_levels) {
            reads.entry(&read.sampler).or_default().push((id, read));
        }
    }
    let create_kernel = |(sampler, reads): (&'a SamplerName, Vec<(NodeId, &Read)>)| {
        let is_tap = |&(id, read): &(NodeId, &Read)| {
            let found = [0, 1].map(|axis| slopes[flow.nodes[id].operands[axis]]);
            read.is_plain_sample() && !read.has_offset() && found == [Some([1.0, 0.0]), Some([0.0, 1.0])]
        };
        let texture = flow.get_texture(reads[0].1).filter(|own| own.can_size_table && reads.iter().all(is_tap))?;
        let [x, y] = [0, 1].map(|axis| texture.size[axis].divide(flow.context.target_size[axis]));
        Some(Kernel { sampler, ratios: [x? as f32, y? as f32], reads: reads.iter().map(|&(id, _)| id).collect() })
    };
    reads.into_iter().filter_map(create_kernel).collect()
}

/// With `folds`, the distances are those on the large example screen.
fn expand<'a>(flow: &Dataflow<'a>, kernels: &[Kernel], folds: bool) -> Option<Dataflow<'a>> {
    let mut target = flow.create_empty();
    // For each read: its kernel, the axis along which that lies, and its distances.
    let mut taps = FxHashMap::default();
    for kernel in kernels {
        let mut distances = list_distances(flow, &mut target, kernel);
        if let Some(axis) = assume_compact(&mut target, &distances) {
            for id in distances.as_flattened_mut().iter_mut().filter(|_| folds) {
                *id = target.add_constant(Scalar::Float, target.nodes[*id].examples?[0]);
            }
            taps.extend(kernel.reads.iter().zip(distances).map(|(&id, own)| (id, (kernel, axis, own))));
        }
    }
    (!taps.is_empty()).then_some(())?;
    let roots = [&flow.color[..], &flow.guard].concat();
    let mut color = flow.copy_into(&mut target, &roots, |target, id, _| {
        let node = &flow.nodes[id];
        let Kind::Channel(channel) = node.kind else { return None };
        let &(kernel, axis, distances) = taps.get(&node.operands[0])?;
        Some(add_tap(target, kernel, axis, distances, channel))
    });
    target.guard.extend(color.split_off(flow.color.len()));
    target.color = color;
    Some(target)
}

/// For each read and axis: how far it lies past the centre of the pixel's first texel, in texels.
fn list_distances<'a>(flow: &Dataflow<'a>, target: &mut Dataflow<'a>, kernel: &Kernel) -> Vec<[NodeId; 2]> {
    let coordinates = Vec::from_iter(kernel.reads.iter().flat_map(|&id| flow.nodes[id].operands[..2].iter().copied()));
    let offsets = flow.copy_into(target, &coordinates, |target, id, copies| match flow.nodes[id].kind {
        Kind::Corner(_) => Some(target.add_float(0.0)),
        Kind::Input(..) => flow.nodes[id].operands.first().map(|&sent| copies[sent]),
        _ => None,
    });
    let mut add_distance = |axis: usize, offset: NodeId| {
        let side = target.add_side(kernel.sampler, axis);
        let texels = target.apply_to_floats(Op::FMul, &[offset, side]);
        let steps = target.apply_constant(Op::FMul, texels, STEPS_PER_TEXEL);
        let shifted = target.apply_constant(Op::FAdd, steps, (kernel.ratios[axis] - 1.0) / 2.0 * STEPS_PER_TEXEL + 0.5);
        let rounded = target.apply_to_floats(Gl::Floor, &[shifted]);
        target.apply_constant(Op::FMul, rounded, STEPS_PER_TEXEL.recip())
    };
    offsets.as_chunks().0.iter().map(|own: &[NodeId; 2]| [0, 1].map(|axis| add_distance(axis, own[axis]))).collect()
}

/// Assumes that the taps lie on the centres of texels along one axis, and span no more texels along the other than there are
/// taps. Returns that other axis.
fn assume_compact(target: &mut Dataflow, distances: &[[NodeId; 2]]) -> Option<usize> {
    let get_examples = |id: NodeId| Some(target.nodes[id].examples?.map(f32::from_bits));
    let is_whole = |id: NodeId| get_examples(id).is_some_and(|own| own.iter().all(|value| value.fract() == 0.0));
    let axis = (0..2).find(|&axis| distances.iter().all(|own| is_whole(own[1 - axis])))?;
    let along_axis = distances.iter().map(|own| Some((get_examples(own[axis])?[0], own[axis])));
    let mut along_axis = along_axis.collect::<Option<Vec<_>>>()?;
    along_axis.sort_by(|a, b| a.0.total_cmp(&b.0));
    let span = target.apply_to_floats(Op::FSub, &[along_axis.last()?.1, along_axis[0].1]);
    let operands = [target.apply_to_floats(Gl::FAbs, &[span]), target.add_float(distances.len() as f32)];
    let is_compact = target.apply(Op::FOrdLessThan.into(), Scalar::Bool, &operands);
    (target.nodes[is_compact].examples?[0] != 0).then_some(())?;
    target.guard.push(is_compact);
    for own in distances {
        let fraction = target.apply_to_floats(Gl::Fract, &[own[1 - axis]]);
        target.assume(fraction);
    }
    Some(axis)
}

fn add_tap(target: &mut Dataflow, kernel: &Kernel, tap_axis: usize, distances: [NodeId; 2], channel: u32) -> NodeId {
    let read = Rc::new(Read::create_sample(SamplerName { texels: true, ..kernel.sampler.clone() }));
    let [first, second] = [0.0, 1.0].map(|step| {
        let coordinates = [0, 1].map(|axis| {
            let index = target.apply_to_floats(Gl::Floor, &[distances[axis]]);
            let offset = if axis == tap_axis { step } else { 0.0 } + (1.0 - kernel.ratios[axis]) / 2.0;
            let side = target.add_side(kernel.sampler, axis);
            let terms = [target.add_corner(axis), target.add_coordinate(index, offset, side)];
            target.apply_to_floats(Op::FAdd, &terms)
        });
        let texel = target.add(Kind::Read(Rc::clone(&read)), Scalar::Float, &coordinates);
        target.add(Kind::Channel(channel), Scalar::Float, &[texel])
    });
    // Not simplified, since that would assume the weight.
    let (weight, zero) = (target.apply_to_floats(Gl::Fract, &[distances[tap_axis]]), target.add_float(0.0));
    if target.get_constant(weight) == Some(0) {
        return first;
    }
    let mixed = target.add(Kind::Apply(Gl::FMix.into()), Scalar::Float, &[first, second, weight]);
    let is_centered = target.apply(Op::FOrdEqual.into(), Scalar::Bool, &[weight, zero]);
    match target.get_constant(is_centered) {
        Some(_) => mixed,
        None => target.add(Kind::Select(None), Scalar::Float, &[is_centered, first, mixed]),
    }
}
