//! Gives each stage a new entry point, which feeds the shader's `main` and passes on what it wrote.
//!
//! The shader's own inputs and outputs become private, so it may write them early, twice or never.

use super::packed_targets::{check_type, write_planes};
use super::recomputed_varyings::RecomputedVaryings;
use super::varyings::{self, Varying};
use super::{Lowered, Variant};
use crate::base::Code;
use crate::base::compile_error::{CompileError, Position, Result};
use crate::ir::{Builder, BuiltIn, Gl, Id, Module, Op, Port, Scalar, Slot, Storage, Type, UniformName};
use crate::model::{Capability, Feed, Semantic};

/// Where `flat` varyings are worked out. In RetroArch the corners that give them share x = 0 in Vulkan and y = 1 in GL.
pub(super) const PROVOKING_CORNER: [f32; 2] = [0.0, 1.0];

pub fn lower(Lowered { stages, ssa_stages, recomputing_stages, .. }: &mut Lowered, variant: &Variant) -> Result<()> {
    let mut varyings = varyings::plan(stages, variant);
    let is_coordinate =
        |storage: &Storage| matches!(storage, Storage::Input(slot) if slot.builtin == Some(BuiltIn::FragCoord));
    let reads_coordinate = stages.fragment.used_variables().iter().any(|(_, storage)| is_coordinate(storage));
    let needs_coordinate = reads_coordinate || varyings.iter().any(Varying::needs_w);
    // ES 1.00's gl_FragCoord is mediump, which misses pixels past 1,024. A varying stands in.
    let needs_stand_in = needs_coordinate && !variant.has(Capability::ExactFragCoord);
    let receivers = Vec::from_iter(varyings.iter().map(Varying::receiver));
    let other_sizes = Vec::from_iter(needs_stand_in.then_some(3));
    let recomputed = match variant.max_varyings {
        Some(count) => RecomputedVaryings::split_off(&mut varyings, &other_sizes, count, stages, &ssa_stages.vertex)?,
        None => None,
    };
    let get_free_slot = |offset| Slot { location: varyings::end(&varyings) + offset, ..Slot::default() };
    let (clip_slot, corner_slot) = (needs_stand_in.then(|| get_free_slot(0)), get_free_slot(1));
    wrap_vertex(&mut stages.vertex, &varyings, clip_slot, recomputed.is_some().then_some(corner_slot))?;
    let (is_recomputing, is_quad) = (recomputed.is_some(), stages.vertex.feed == Feed::Quad);
    wrap_fragment(&mut stages.fragment, &receivers, clip_slot, variant, |b| {
        let inverse_w = varyings.iter().any(Varying::needs_w).then(|| inverse_w(b, clip_slot));
        varyings.iter().for_each(|varying| varying.receive(b, inverse_w));
        let position = (is_recomputing && is_quad).then(|| b.load_global(Storage::Input(corner_slot), Type::floats(2)));
        recomputed.map_or(Ok(()), |recomputed| recomputed.receive(b, position))
    })?;
    *recomputing_stages = is_recomputing.then(|| stages.clone());
    Ok(())
}

/// The warning for a fragment stage that writes no colour.
pub fn unwritten_output(fragment: &Module) -> Option<CompileError> {
    let is_output = |storage: &Storage| matches!(storage, Storage::Output(_));
    if fragment.used_variables().iter().any(|(_, storage)| is_output(storage)) {
        return None;
    }
    let declared = fragment.values.ids().find(|&id| fragment.storage(id).is_some_and(is_output));
    let name = declared.and_then(|id| fragment.name(id));
    let message = format!("the fragment stage never writes `{}`, so the pass is black", name.unwrap_or("its output"));
    let position = name.map_or(Position::Shader, |name| Position::Name(name.into()));
    Some(CompileError::new(Code::UnwrittenOutput, message, position))
}

/// A stage's own variables, with the slots that they had.
#[derive(Default)]
pub(super) struct Interface {
    pub inputs: Vec<(Id, Slot)>,
    outputs: Vec<(Id, Slot)>,
}

impl Interface {
    pub fn find_position(&self) -> Result<Id> {
        let position = self.outputs.iter().find(|(_, slot)| slot.builtin == Some(BuiltIn::Position));
        let create_error =
            || CompileError::new(Code::Glsl, "the vertex stage never writes `gl_Position`", Position::Shader);
        position.map(|&(variable, _)| variable).ok_or_else(create_error)
    }
}

fn frag_coord(b: &mut Builder) -> Id {
    b.load_global(Storage::Input(Slot { builtin: Some(BuiltIn::FragCoord), ..Slot::default() }), Type::floats(4))
}

/// Makes the inputs and the outputs private, and returns them.
pub(super) fn detach(module: &mut Module) -> Interface {
    let mut interface = Interface::default();
    for (id, storage) in module.used_variables() {
        match storage {
            Storage::Input(slot) => interface.inputs.push((id, slot)),
            Storage::Output(slot) => interface.outputs.push((id, slot)),
            _ => continue,
        }
        module.set_storage(id, Storage::Private);
    }
    interface
}

fn unsupplied(module: &Module, variable: Id, why: &str) -> CompileError {
    let name = module.name(variable).unwrap_or_default();
    CompileError::new(Code::Unsupported, format!("`{name}` {why}"), Position::Name(name.into()))
}

fn wrap_vertex(
    module: &mut Module,
    varyings: &[Varying],
    clip_slot: Option<Slot>,
    corner_slot: Option<Slot>,
) -> Result<()> {
    let main = module.entry;
    let interface = detach(module);
    let (position, inputs) = (interface.find_position()?, interface.inputs);
    // An effect's own code gives each vertex the same flat values.
    let runs_twice = module.feed == Feed::Quad && varyings.iter().any(Varying::is_from_one_corner);
    let run = |b: &mut Builder, corner: Option<Id>, from_one_corner: bool| {
        for &(input, slot) in &inputs {
            let value = match corner {
                Some(corner) => corner_input(b, input, slot, corner)?,
                None => field_input(b, input, slot)?,
            };
            b.store(input, value);
        }
        b.call(main, &[]);
        let clip = b.load(position);
        let sent = varyings.iter().filter(|varying| !runs_twice || varying.is_from_one_corner() == from_one_corner);
        sent.for_each(|varying| varying.send(b, clip));
        Ok(clip)
    };
    module.entry = module.procedure(&[], |b| {
        if runs_twice {
            let corner = b.floats(&PROVOKING_CORNER);
            run(b, Some(corner), true)?;
        }
        let corner = (b.feed == Feed::Quad).then(|| b.load_global(Storage::Port(Port::Corner), Type::floats(2)));
        let clip = run(b, corner, false)?;
        let port = b.global(Storage::Port(Port::Clip), Type::floats(4));
        b.store(port, clip);
        if let Some(slot) = clip_slot {
            let varying = b.variable(Storage::Output(slot), Type::floats(3));
            let xyw = b.swizzle(clip, &[0, 1, 3]);
            b.store(varying, xyw);
        }
        if let Some((slot, corner)) = corner_slot.zip(corner) {
            let varying = b.variable(Storage::Output(slot), Type::floats(2));
            b.store(varying, corner);
        }
        Ok(())
    })?;
    Ok(())
}

fn field_input(b: &mut Builder, input: Id, slot: Slot) -> Result<Id> {
    if slot.builtin.is_some() || slot.location >= b.feed.vectors() || *b.ty(input) != Type::floats(4) {
        return Err(unsupplied(b, input, "is not supplied: an effect has only the arguments of `vertex`"));
    }
    Ok(b.load_global(Storage::Port(Port::Field(slot.location)), Type::floats(4)))
}

pub(super) fn corner_input(b: &mut Builder, input: Id, slot: Slot, corner: Id) -> Result<Id> {
    match (slot.builtin, b.ty(input).clone()) {
        (None, Type::Vector(Scalar::Float, size)) if slot.location <= 1 => Ok(b.resize(corner, size)),
        (Some(BuiltIn::InstanceIndex), _) => Ok(b.int(0)),
        (Some(BuiltIn::VertexIndex), _) => {
            let strip_order = b.floats(&[2.0, 1.0]);
            let index = b.op(Op::Dot, Type::FLOAT, &[corner, strip_order]);
            Ok(b.convert(index, Scalar::Int))
        }
        _ => Err(unsupplied(b, input, "is not supplied: a pass has only float inputs at locations 0 and 1")),
    }
}

/// `receivers` has the input of each varying, and `receive` writes those.
fn wrap_fragment(
    module: &mut Module,
    receivers: &[Id],
    clip_slot: Option<Slot>,
    variant: &Variant,
    receive: impl FnOnce(&mut Builder) -> Result<()>,
) -> Result<()> {
    let main = module.entry;
    let Interface { inputs, outputs } = detach(module);
    let is_received_whole = |ty: &Type, input: Id| {
        receivers.iter().filter(|&&receiver| receiver == input).count() == ty.locations() as usize
    };
    module.entry = module.procedure(&[], |b| {
        for &(input, slot) in &inputs {
            let value = match slot.builtin {
                None if is_received_whole(b.ty(input), input) => continue,
                None => b.filled_like(input, 0),
                Some(_) if b.feed != Feed::Quad => {
                    return Err(unsupplied(b, input, "is not supplied: an effect has only the argument of `pixel`"));
                }
                Some(BuiltIn::FragCoord) => coordinate(b, clip_slot),
                Some(BuiltIn::FrontFacing) => b.bool(true),
                Some(_) => return Err(unsupplied(b, input, "has no value in a full-screen pass")),
            };
            b.store(input, value);
        }
        receive(b)?;

        let packed = variant.key.packed.output;
        let colour = outputs.first().map(|&(colour, _)| colour);
        if let Some(colour) = colour {
            if b.ty(colour).scalar().is_none() {
                return Err(unsupplied(b, colour, "is not a scalar or a vector, and a pass has only one target"));
            }
            check_type(b.name(colour).unwrap_or_default(), b.ty(colour), packed.map(|target| target.format))?;
            let black = b.filled_like(colour, 0);
            b.set_initializer(colour, Some(black));
        }
        b.call(main, &[]);
        let value = match colour {
            Some(colour) => b.load(colour),
            None => b.floats(&[0.0; 4]),
        };
        let value = b.resize(value, 4);
        if let Some(target) = packed {
            return write_planes(b, value, target, variant);
        }
        let port = b.global(Storage::Port(Port::Colour), Type::floats(4));
        b.store(port, value);
        Ok(())
    })?;
    Ok(())
}

fn inverse_w(b: &mut Builder, clip_slot: Option<Slot>) -> Id {
    let Some(slot) = clip_slot else {
        let coordinate = frag_coord(b);
        return b.part(coordinate, 3);
    };
    let clip = b.load_global(Storage::Input(slot), Type::floats(3));
    let one = b.floats(&[1.0]);
    let w = b.part(clip, 2);
    b.apply(Op::FDiv, &[one, w])
}

fn coordinate(b: &mut Builder, clip_slot: Option<Slot>) -> Id {
    let Some(slot) = clip_slot else { return frag_coord(b) };
    let clip = b.load_global(Storage::Input(slot), Type::floats(3));
    let target_size = UniformName { name: b.target_size_name.clone(), semantic: Semantic::TargetSize };
    let size = b.load_global(Storage::Uniform(target_size), Type::floats(4));
    let xy = b.slice(clip, 0, 2);
    let size = b.slice(size, 0, 2);
    let inverse_w = inverse_w(b, clip_slot);
    let half = b.floats(&[0.5]);
    let halves = b.floats(&[0.5; 2]);
    let scale = b.apply(Op::FMul, &[inverse_w, half]);
    let centred = b.apply(Op::VectorTimesScalar, &[xy, scale]);
    let unit = b.apply(Op::FAdd, &[centred, halves]);
    let pixels = b.apply(Op::FMul, &[unit, size]);
    // This changes no pixel, but lets the range analysis prove that it lies in the target.
    let origin = b.floats(&[0.0; 2]);
    let pixels = b.builtin(Gl::FClamp, &[pixels, origin, size]);
    let pixel = b.builtin(Gl::Floor, &[pixels]);
    let centre = b.apply(Op::FAdd, &[pixel, halves]);
    b.construct(Type::floats(4), &[centre, half, inverse_w])
}
