//! Decides which values may have 16-bit floats, in a table or in `mediump` arithmetic.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Candidate;
use crate::ir::{Gl, Op, Operation, Scalar};
use crate::model::TargetFormat;
use crate::model::cost::DeviceClass;
use crate::passes::dataflow::{Dataflow, Dependency, Kind, Node, NodeId};

const TRIAL_COUNT: u32 = 96;
/// A root mean square over the trials, in levels of an 8-bit channel.
const MAX_ERROR: f32 = 0.25;
const MAX_RELAXED_ERROR: f32 = 0.4;
/// A Mali-G31 has 64 registers. With fewer values to hold, the conversions cost more than `mediump` saves.
const MAX_EXACT_CHANNELS: usize = 48;
/// A value must stay this far below the largest 16-bit float, since a game may have a larger screen.
const MAX_MAGNITUDE: f32 = 65_504.0 / 64.0;
/// A function that jumps by less than this at a threshold counts as continuous there.
const MAX_JUMP: f32 = 1.0 / 2048.0;

/// Whether a small change of an operand can change the result by much.
pub fn is_discontinuous(node: &Node) -> bool {
    use Gl::{Ceil, FSign, Floor, Fract, Round, RoundEven, Trunc};
    match node.kind {
        Kind::Apply(Operation { op, function }) => {
            node.scalar != Scalar::Float
                || node.is_derivative()
                || op == Op::FMod
                || matches!(function, Some(Ceil | FSign | Floor | Fract | Round | RoundEven | Trunc))
        }
        Kind::Read(_) => true,
        _ => false,
    }
}

/// Whether node `id` compares a value with a threshold only to join two curves that meet there, as sRGB's do.
fn is_continuous_comparison(flow: &Dataflow, is_live: &[bool], id: NodeId) -> bool {
    use Op::{FOrdGreaterThan, FOrdGreaterThanEqual, FOrdLessThan, FOrdLessThanEqual};
    let node = &flow.nodes[id];
    let Kind::Apply(Operation {
        op: FOrdLessThan | FOrdLessThanEqual | FOrdGreaterThan | FOrdGreaterThanEqual, ..
    }) = node.kind
    else {
        return false;
    };
    let find_threshold = |index: usize| Some((node.operands[1 - index], flow.nodes[node.operands[index]].examples?[0]));
    let Some((compared, threshold)) = find_threshold(0).or_else(|| find_threshold(1)) else { return false };
    // With the condition false, and true. Only the functions of the compared value are known.
    let mut sides: [Vec<Option<u32>>; 2] = Default::default();
    let has_jump = |sides: &[Vec<Option<u32>>; 2], own: NodeId| match (sides[0][own], sides[1][own]) {
        (Some(a), Some(b)) if flow.nodes[own].scalar == Scalar::Float => {
            (f32::from_bits(a) - f32::from_bits(b)).abs() > MAX_JUMP
        }
        (a, b) => a != b,
    };
    for (own, node) in flow.nodes.iter().enumerate() {
        for (outcome, values) in (0..).zip(&mut sides) {
            let bits = match node.examples {
                _ if own == id => Some(outcome),
                _ if own == compared => Some(threshold),
                Some([bits, _]) => Some(bits),
                None => (is_live[own] && own > compared)
                    .then(|| flow.evaluate(node, 0, |operand| values[operand]))
                    .flatten(),
            };
            values.push(bits);
        }
        if is_live[own] && sides[0][own].is_none() && node.operands.iter().any(|&operand| has_jump(&sides, operand)) {
            return false;
        }
    }
    !flow.color.iter().any(|&own| has_jump(&sides, own))
}

/// For each node, whether rounding it to a table's precision cannot reach a jump, a floor or a texture coordinate.
pub fn find_storable(flow: &Dataflow, is_live: &[bool]) -> Vec<bool> {
    let mut can_store = vec![true; flow.nodes.len()];
    let is_rounded = flow.context.device_class == DeviceClass::Mobile;
    for (id, node) in flow.nodes.iter().enumerate().rev().filter(|&(id, _)| is_live[id] && is_rounded) {
        let exact_operands = match node.kind {
            Kind::WholePart => &node.operands[..1],
            _ if !can_store[id] || is_discontinuous(node) && !is_continuous_comparison(flow, is_live, id) => {
                node.get_evaluated_operands()
            }
            _ => &[],
        };
        exact_operands.iter().for_each(|&operand| can_store[operand] = false);
    }
    can_store
}

/// Whether the colour stays the same when the floats of `cut` are stored in tables.
pub fn can_store_all(flow: &Dataflow, cut: &[NodeId]) -> bool {
    let mut is_rounded = vec![false; flow.nodes.len()];
    cut.iter().for_each(|&id| is_rounded[id] = flow.nodes[id].scalar == Scalar::Float);
    flow.context.device_class == DeviceClass::Desktop
        || !is_rounded.contains(&true)
        || measure_error(flow, &is_rounded, truncate_to_half).is_some_and(|error| error <= MAX_ERROR)
}

/// Computes colours in `mediump`, if that saves registers which a phone lacks and the target would show no difference.
pub fn relax(Candidate { flow, work, .. }: &mut Candidate) {
    let has_bytes = matches!(flow.context.target_format, TargetFormat::Rgba8 | TargetFormat::Srgba8);
    // Drivers gain only where the texels arrive in 16 bits, and the author's code needs all the bits of its own textures.
    let is_table_read =
        |id: NodeId| matches!(&flow.nodes[id].kind, Kind::Read(read) if flow.get_texture(read).is_none());
    let channels = flow
        .iterate_live()
        .filter(|(_, node)| matches!(node.kind, Kind::Channel(_)) && is_table_read(node.operands[0]));
    if flow.context.device_class == DeviceClass::Desktop || !has_bytes || channels.count() <= MAX_EXACT_CHANNELS {
        return;
    }
    let is_live = flow.find_live(&flow.color);
    let can_store = find_storable(flow, &is_live);
    let can_relax = |(id, node): (NodeId, &Node)| {
        let is_color = node.scalar == Scalar::Float && node.dependencies.contains(Dependency::Texture);
        is_live[id] && can_store[id] && is_color && has_half_precision_form(node)
    };
    let relaxed = Vec::from_iter(flow.nodes.iter().enumerate().map(can_relax));
    let mut is_rounded = relaxed.clone();
    for (node, _) in flow.nodes.iter().zip(&relaxed).filter(|(_, is_relaxed)| **is_relaxed) {
        node.operands.iter().for_each(|&operand| is_rounded[operand] = true);
    }
    if measure_error(flow, &is_rounded, round_to_half).is_some_and(|error| error <= MAX_RELAXED_ERROR) {
        (flow.relaxed, work.is_relaxed) = (relaxed, true);
    }
}

/// Phones compute the other functions in 32 bits, or with several roundings.
fn has_half_precision_form(node: &Node) -> bool {
    match node.kind {
        Kind::Apply(Operation { op, function }) => {
            matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FNegate)
                || matches!(function, Some(Gl::FAbs | Gl::FMin | Gl::FMax | Gl::FClamp | Gl::FMix))
        }
        _ => matches!(node.kind, Kind::Dot | Kind::Select(_) | Kind::Channel(_)),
    }
}

/// The error that `round` makes in the colour, for seeded random pixels and texels. `None` if it makes any value overflow.
fn measure_error(flow: &Dataflow, is_rounded: &[bool], round: fn(f32) -> f32) -> Option<f32> {
    let to_display = |value: f32| match flow.context.target_format {
        TargetFormat::Srgba8 => (12.92 * value).min(1.055 * libm::powf(value.max(0.0031), 1.0 / 2.4) - 0.055),
        _ => value,
    };
    let mut squares = Vec::new();
    for trial in 0..TRIAL_COUNT {
        // A trial that divides by zero says nothing about rounding.
        let Some(exact) = evaluate_color(flow, trial, |_, value| Some(value)) else { continue };
        let round_node = |id: NodeId, value: f32| match is_rounded[id] {
            true => (value.abs() <= MAX_MAGNITUDE).then(|| round(value)),
            false => Some(value),
        };
        let pairs =
            exact.into_iter().map(to_display).zip(evaluate_color(flow, trial, round_node)?.into_iter().map(to_display));
        squares.push(pairs.map(|(a, b)| ((a - b) / a.abs().max(1.0)).powi(2)).fold(0.0, f32::max));
    }
    let mean = squares.iter().sum::<f32>() / squares.len() as f32;
    (2 * squares.len() > TRIAL_COUNT as usize).then(|| 255.0 * mean.sqrt())
}

/// `None` if a value is unknown. `adjust` gives what is kept of each float.
fn evaluate_color(flow: &Dataflow, trial: u32, adjust: impl Fn(NodeId, f32) -> Option<f32>) -> Option<Vec<f32>> {
    let get_random = |key: usize| (FxBuildHasher.hash_one((trial, key, trial)) >> 20 & 0xff) as f32 / 255.0;
    let mut values: Vec<Option<u32>> = Vec::with_capacity(flow.nodes.len());
    for (id, node) in flow.nodes.iter().enumerate() {
        let mut bits = match node.kind {
            // In an area of one colour, differences cancel and their reciprocals grow.
            Kind::Channel(channel) if node.scalar == Scalar::Float && trial.is_multiple_of(4) => {
                Some(get_random(channel as usize).to_bits())
            }
            Kind::Corner(_) | Kind::Channel(_) if node.scalar == Scalar::Float => Some(get_random(id).to_bits()),
            Kind::Uniform(..) if node.examples.is_none() => Some((get_random(id) * 255.0).round().to_bits()),
            _ => node.examples.map(|[bits, _]| bits).or_else(|| flow.evaluate(node, 0, |operand| values[operand])),
        };
        if node.scalar == Scalar::Float {
            bits = bits.and_then(|bits| adjust(id, f32::from_bits(bits))).map(f32::to_bits);
        }
        values.push(bits);
    }
    flow.color.iter().map(|&id| values[id].map(f32::from_bits)).collect()
}

/// Some drivers truncate what they store, which is the larger error. Some flush denormals.
fn truncate_to_half(value: f32) -> f32 {
    if value.abs() < 2f32.powi(-14) { 0.0 } else { f32::from_bits(value.to_bits() & !0x1fff) }
}

fn round_to_half(value: f32) -> f32 {
    truncate_to_half(f32::from_bits(value.to_bits() + 0x1000))
}
