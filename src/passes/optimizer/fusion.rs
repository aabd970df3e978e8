//! Makes a pass compute the one texel that it reads of an earlier pass, which then need not be drawn.
//!
//! That saves a target's traffic, and all the texels that nothing reads if the target is larger than the reader's.

use std::rc::Rc;

use super::positions::Positions;
use super::{Candidate, MAX_LIVE_NODES, Search, count_pixels, is_gain, list_candidates};
use crate::base::PerStage;
use crate::ir::{Gl, Module, Op, SamplerName, Scalar, UniformName};
use crate::model::cost::PASS_COST;
use crate::model::{PassContext, Semantic, TargetFormat, WRITER_PREFIX, WRITER_SIZE_NAME};
use crate::passes::dataflow::{Dataflow, Kind, NodeId, Read, needs_all_pixels};

/// Above the number of any `if` of the reader.
const FIRST_WRITER_BRANCH: u32 = 1 << 24;

/// Gives `context` the textures and sizes of its writer, by the names that a fused program has for them.
pub fn add_writer_names(context: &mut PassContext) {
    let Some(writer) = context.writer.as_ref().map(|own| &own.context) else { return };
    context.textures.extend(writer.textures.iter().map(|(name, &own)| (format!("{WRITER_PREFIX}{name}"), own)));
    context.sizes.extend(writer.sizes.iter().map(|(name, &own)| (format!("{WRITER_PREFIX}{name}"), own)));
    context.sizes.insert(WRITER_SIZE_NAME.into(), writer.target_size);
}

/// `None` unless one pass costs less than the best of the two apart.
pub fn find_best<'a>(reader: &Search<'a>, writer_stages: &PerStage<Module>) -> Option<Candidate<'a>> {
    let reader_flow = reader.flows.first()?;
    let (context, class) = (reader_flow.context, reader_flow.context.device_class);
    let description = context.writer.as_ref()?;
    let mut reads = reader_flow.iterate_reads().filter(|(_, read)| *read.sampler.name == description.sampler);
    let (read_id, _) = reads.next().filter(|(_, read)| is_one_texel(reader_flow, read) && reads.next().is_none())?;

    let writer = Search::run(writer_stages, &description.context)?;
    let texel_cost = class.get_stored_pixel_cost(writer.cost, description.context.target_format);
    let pixel_count = count_pixels(context.target_size);
    // A runtime may have to copy a stretch to the game's target, as it would have copied the writer's.
    let reader_cost = match description.is_stretch {
        true => -class.get_stored_pixel_cost(0.0, context.target_format),
        false => reader.cost + PASS_COST as f64 / pixel_count,
    };
    let mut best_cost = reader_cost + texel_cost * count_pixels(description.context.target_size) / pixel_count;
    let mut best = None;
    for fused in writer.flows.iter().filter_map(|writer| inline(reader_flow, read_id, writer)) {
        let candidates = match description.is_stretch {
            true => vec![Candidate::new(fused, Vec::new())],
            false => list_candidates(&fused),
        };
        for candidate in candidates {
            if is_gain(context, best_cost, candidate.cost) {
                (best_cost, best) = (candidate.cost, Some(candidate));
            }
        }
    }
    let mut best = best?;
    if description.context.target_size != context.target_size {
        require_texel_share(&mut best.flow, (best.cost - reader_cost) / texel_cost);
    }
    Some(best)
}

fn is_one_texel(flow: &Dataflow, read: &Read) -> bool {
    let is_unfiltered = flow.get_texture(read).is_some_and(|own| !(own.is_linear || own.has_levels || own.repeats));
    is_unfiltered && read.is_plain_sample() && !read.has_offset()
}

fn add_writer_side(flow: &mut Dataflow, component: u32) -> NodeId {
    let uniform = UniformName { name: WRITER_SIZE_NAME.into(), semantic: Semantic::TextureSize };
    flow.add(Kind::Uniform(uniform, component), Scalar::Float, &[])
}

/// Guards the graph against the screens on which the writer has fewer than `min_share` texels for each pixel.
fn require_texel_share(flow: &mut Dataflow, min_share: f64) {
    let sides = [[0, 1].map(|axis| flow.add_target_side(axis)), [0, 1].map(|axis| add_writer_side(flow, axis))];
    let [pixel_count, texel_count] = sides.map(|own| flow.apply_to_floats(Op::FMul, &own));
    let min_count = flow.apply_constant(Op::FMul, pixel_count, min_share as f32);
    let condition = flow.apply(Op::FOrdLessThan.into(), Scalar::Bool, &[min_count, texel_count]);
    flow.guard.push(condition);
}

/// A copy of `reader` with `writer`'s colour in place of the read `read_id`.
fn inline<'a>(reader: &Dataflow<'a>, read_id: NodeId, writer: &Dataflow) -> Option<Dataflow<'a>> {
    let (is_source, writer_positions) = (writer.find_sources(&writer.color), Positions::new(writer));
    let is_movable =
        writer.nodes.iter().enumerate().filter(|&(id, _)| is_source[id]).all(|(_, node)| match node.kind {
            Kind::Input(..) => node.operands.first().is_some_and(|&sent| writer_positions.is_linear(sent)),
            _ => node.kind != Kind::Unsupported && !needs_all_pixels(writer, node),
        });
    (is_movable && writer.color.len() == 4).then_some(())?;

    let (read, positions) = (&reader.nodes[read_id], Positions::new(reader));
    let is_own_pixel = [0, 1].map(|axis| {
        writer.context.target_size[axis] == reader.context.target_size[axis]
            && positions.find_corner_factor(read.operands[axis], axis, None) == Some(1.0)
    });
    let has_border = matches!(&read.kind, Kind::Read(own) if reader.get_texture(own)?.has_border);
    let (mut texel, mut guard) = (Vec::new(), Vec::new());
    let mut fused = reader.rebuild(&[], |target, id, copies| {
        let node = &reader.nodes[id];
        if id == read_id {
            let coordinates = [0, 1].map(|axis| (!is_own_pixel[axis]).then(|| copies[node.operands[axis]]));
            (texel, guard) = add_texel(target, writer, coordinates, has_border);
        }
        let Kind::Channel(channel) = node.kind else { return None };
        (node.operands[0] == read_id).then(|| texel[channel as usize])
    });
    fused.guard.extend(guard);
    let is_small = fused.iterate_live().count() <= MAX_LIVE_NODES;
    is_small.then_some(fused)
}

/// Returns what `writer`'s target would hold at `coordinates`, and the guard of that. An absent coordinate is the pixel's own.
fn add_texel(
    target: &mut Dataflow,
    writer: &Dataflow,
    coordinates: [Option<NodeId>; 2],
    has_border: bool,
) -> (Vec<NodeId>, Vec<NodeId>) {
    let (mut is_inside, zero) = (target.add_constant(Scalar::Bool, 1), target.add_float(0.0));
    let corners = [0, 1].map(|axis| {
        let Some(coordinate) = coordinates[axis] else { return target.add_corner(axis) };
        let side = add_writer_side(target, axis as u32);
        let position = target.apply_to_floats(Op::FMul, &[coordinate, side]);
        let (index, last) =
            (target.apply_to_floats(Gl::Floor, &[position]), target.apply_constant(Op::FSub, side, 1.0));
        let clamped = target.apply_to_floats(Gl::FClamp, &[index, zero, last]);
        if has_border {
            let is_unchanged = target.apply(Op::FOrdEqual.into(), Scalar::Bool, &[index, clamped]);
            is_inside = target.apply(Op::LogicalAnd.into(), Scalar::Bool, &[is_inside, is_unchanged]);
        }
        target.add_coordinate(clamped, 0.5, side)
    });
    let rename = |name: &str| Rc::from(format!("{WRITER_PREFIX}{name}"));
    let mut color = writer.copy_into(target, &[&writer.color[..], &writer.guard].concat(), |target, id, copies| {
        let node = &writer.nodes[id];
        let kind = match &node.kind {
            &Kind::Corner(axis) => return Some(corners[axis]),
            Kind::Input(..) => return Some(copies[node.operands[0]]),
            &Kind::Uniform(UniformName { semantic: Semantic::TargetSize, .. }, component) => {
                return Some(add_writer_side(target, component));
            }
            &Kind::Uniform(UniformName { ref name, semantic: semantic @ Semantic::TextureSize }, component) => {
                Kind::Uniform(UniformName { name: rename(name), semantic }, component)
            }
            Kind::Read(read) => {
                let SamplerName { name, size_name, .. } = &read.sampler;
                let sampler = SamplerName { name: rename(name), size_name: rename(size_name), ..read.sampler };
                Kind::Read(Rc::new(Read { sampler, ..Read::clone(read) }))
            }
            Kind::Select(Some(branch)) => Kind::Select(Some(FIRST_WRITER_BRANCH + branch)),
            _ => return None,
        };
        Some(target.add(kind, node.scalar, &Vec::from_iter(node.operands.iter().map(|&operand| copies[operand]))))
    });
    let guard = color.split_off(writer.color.len());
    for value in &mut color {
        if writer.context.target_format == TargetFormat::Rgba8 {
            *value = target.add(Kind::Quantize, Scalar::Float, &[*value]);
        }
        *value = target.select(None, [is_inside, *value, zero]);
    }
    (color, guard)
}
