//! Carries values from the vertex stage to the fragment stage, as one plain varying per scalar or vector.
//!
//! Vulkan matches the stages by location, and GLSL by name and type. Plain varyings also spare drivers the arrays,
//! structs and integers that they mishandle or lack.

use super::Variant;
use super::integers::{NARROW_LIMIT, vertex_ranges};
use crate::base::compile_error::{CompileError, Position};
use crate::base::{Code, PerStage, Stage};
use crate::ir::{Builder, Gl, Id, Module, Op, Scalar, Slot, Storage, Type};
use crate::model::Capability;

/// A scalar or vector in an input or output variable.
#[derive(Clone)]
struct Leaf {
    variable: Id,
    path: Vec<u32>,
    /// The last index of `path` is into a vector.
    is_component: bool,
    slot: Slot,
    ty: Type,
}

#[derive(Clone)]
pub struct Varying {
    from: Leaf,
    to: Leaf,
    location: u32,
    transport: Transport,
}

#[derive(Clone, Copy, PartialEq)]
enum Transport {
    Native,
    /// Times w, which cancels the perspective.
    Linear,
    /// The same float at each corner.
    Flat,
    /// Likewise, as two floats of 16 bits each.
    FlatHalves,
}

/// More than any device has, and a bound on the work for a huge array.
const LOCATIONS: u32 = 128;

fn leaves(module: &Module) -> Vec<Leaf> {
    fn add(leaf: Leaf, leaves: &mut Vec<Leaf>) {
        if leaf.ty.scalar().is_some() {
            return leaves.push(leaf);
        }
        let mut slot = leaf.slot;
        for index in 0..leaf.ty.size() {
            if slot.location >= LOCATIONS {
                return;
            }
            let ty = leaf.ty.part(index);
            let path = [&leaf.path[..], &[index]].concat();
            let next = slot.location.saturating_add(ty.locations());
            add(Leaf { variable: leaf.variable, path, is_component: false, slot, ty }, leaves);
            slot.location = next;
        }
    }
    let mut leaves = Vec::new();
    for (variable, storage) in module.used_variables() {
        match (module.stage, storage) {
            (Stage::Vertex, Storage::Output(slot)) | (Stage::Fragment, Storage::Input(slot))
                if slot.builtin.is_none() =>
            {
                add(
                    Leaf { variable, path: Vec::new(), is_component: false, slot, ty: module.ty(variable).clone() },
                    &mut leaves,
                );
            }
            _ => {}
        }
    }
    leaves.sort_by_key(|leaf| (leaf.slot.location, leaf.slot.component));
    leaves
}

impl Leaf {
    fn is_flat(&self) -> bool {
        self.slot.flat || self.ty.is_integer()
    }

    fn meets(&self, other: &Self) -> bool {
        (self.slot.location, self.slot.component) == (other.slot.location, other.slot.component)
    }

    fn pointer(&self, b: &mut Builder) -> Id {
        self.path.iter().fold(self.variable, |pointer, &index| b.part_pointer(pointer, index))
    }
}

/// The vertex stage's outputs of which the fragment stage reads some part.
pub fn received_outputs(vertex: &Module, fragment: &Module) -> Vec<Id> {
    let read = leaves(fragment);
    let received = leaves(vertex).into_iter().filter(|from| read.iter().any(|to| to.meets(from)));
    received.map(|from| from.variable).collect()
}

/// For each input that the fragment stage reads, how the vertex stage's outputs disagree with it, if they do.
pub fn mismatches(PerStage { vertex, fragment }: &PerStage<Module>) -> Vec<CompileError> {
    let written = leaves(vertex);
    let mut read = leaves(fragment);
    let mismatch = |to: &Leaf| {
        let name = fragment.name(to.variable)?;
        let location = to.slot.location;
        let is_namesake = |from: &&Leaf| from.path == to.path && vertex.name(from.variable) == Some(name);
        let why = match (written.iter().find(is_namesake), written.iter().find(|from| from.meets(to))) {
            (Some(from), _) if from.slot.location != location => {
                format!("but the vertex stage writes it at location {}", from.slot.location)
            }
            (_, None) => "which the vertex stage never writes".to_owned(),
            (_, Some(from)) if from.ty != to.ty => {
                format!("as a `{}`, but the vertex stage writes a `{}`", to.ty, from.ty)
            }
            _ => return None,
        };
        let message = format!("the fragment stage reads `{name}` at location {location}, {why}");
        Some(CompileError::new(Code::StageMismatch, message, Position::Name(name.into())))
    };
    read.retain(|to| mismatch(to).is_some());
    read.dedup_by_key(|to| to.variable);
    read.iter().filter_map(mismatch).collect()
}

/// Pairs outputs with inputs. An input that nothing writes gets no varying.
pub fn plan(PerStage { vertex, fragment }: &PerStage<Module>, variant: &Variant) -> Vec<Varying> {
    let written = leaves(vertex);
    let sends_integers = written.iter().any(|leaf| leaf.ty.is_integer());
    let ranges = (sends_integers && !variant.has(Capability::WideIntegers)).then(|| vertex_ranges(vertex));
    let is_large =
        |from: &Leaf| ranges.as_ref().is_some_and(|ranges| ranges.interval(from.variable).size() > NARROW_LIMIT);
    let mut varyings = Vec::new();
    for to in leaves(fragment) {
        let Some(from) = written.iter().find(|from| from.meets(&to)).cloned() else { continue };
        let transport = match to.is_flat() {
            true if to.ty.is_integer() && is_large(&from) => Transport::FlatHalves,
            true if !variant.has(Capability::FlatVaryings) => Transport::Flat,
            false if to.slot.no_perspective && !variant.has(Capability::LinearVaryings) => Transport::Linear,
            true | false => Transport::Native,
        };
        varyings.push(Varying { from, to, location: 0, transport });
    }
    assign_locations(&mut varyings);
    varyings
}

pub fn assign_locations(varyings: &mut [Varying]) {
    let mut location = 0;
    for varying in varyings {
        varying.location = location;
        location += varying.iterate_sizes().count() as u32;
    }
}

/// Removes a result of [`Varying::split`], and leaves the other components of its vector as scalars.
pub fn remove_scalar(varyings: &mut Vec<Varying>, scalar: &Varying) {
    let holds =
        |varying: &Varying| varying.to.variable == scalar.to.variable && scalar.to.path.starts_with(&varying.to.path);
    let index = varyings.iter().position(holds).expect("each scalar is removed once");
    let parts = varyings[index].split().into_iter().filter(|part| !holds(part));
    varyings.splice(index..=index, parts);
}

/// The first location that `varyings` leave free.
pub fn end(varyings: &[Varying]) -> u32 {
    varyings.last().map_or(0, |last| last.location + 2)
}

impl Varying {
    /// A `flat` varying is sent the same from every vertex, so that the order of the vertices does not matter.
    pub fn is_from_one_corner(&self) -> bool {
        self.to.is_flat()
    }

    pub fn needs_w(&self) -> bool {
        self.transport == Transport::Linear
    }

    pub fn receiver(&self) -> Id {
        self.to.variable
    }

    pub fn sender(&self) -> Id {
        self.from.variable
    }

    pub fn has_perspective(&self) -> bool {
        !self.to.slot.no_perspective
    }

    /// One for each component. There are none if the stages disagree on the type.
    pub fn split(&self) -> Vec<Self> {
        let select = |leaf: &Leaf, index: u32| match leaf.ty.size() {
            1 => leaf.clone(),
            _ => {
                Leaf { path: [&leaf.path[..], &[index]].concat(), ty: leaf.ty.part(index), is_component: true, ..*leaf }
            }
        };
        let indices = (0..self.to.ty.size()).filter(|_| self.from.ty == self.to.ty);
        indices.map(|index| Self { from: select(&self.from, index), to: select(&self.to, index), ..*self }).collect()
    }

    /// For a scalar: the vertex stage's output, the path to its vector, and its index there.
    pub fn locate_scalar(&self) -> (Id, &[u32], u32) {
        match self.from.path.split_last().filter(|_| self.from.is_component) {
            Some((&index, path)) => (self.from.variable, path, index),
            None => (self.from.variable, &self.from.path, 0),
        }
    }

    pub fn get_size(&self) -> u32 {
        self.to.ty.size()
    }

    /// The size of each variable that carries it.
    pub fn iterate_sizes(&self) -> impl Iterator<Item = u32> {
        std::iter::repeat_n(self.to.ty.size(), if self.transport == Transport::FlatHalves { 2 } else { 1 })
    }

    /// Loads it from `output`, which is the sender or a copy of that, with the receiver's type.
    pub fn load_sent_value(&self, b: &mut Builder, output: Id) -> Id {
        let pointer = Leaf { variable: output, ..self.from.clone() }.pointer(b);
        let value = b.load(pointer);
        let value = b.resize(value, self.to.ty.size());
        b.convert(value, self.to.ty.scalar().expect("a leaf"))
    }

    pub fn store_received_value(&self, b: &mut Builder, value: Id) {
        let pointer = self.to.pointer(b);
        let value = b.convert(value, self.to.ty.scalar().expect("a leaf"));
        b.store(pointer, value);
    }

    fn variable(&self, b: &mut Builder, storage: fn(Slot) -> Storage, part: u32) -> Id {
        let location = self.location + part;
        let (slot, ty) = match self.transport {
            Transport::Native => {
                let flat = self.is_from_one_corner();
                (Slot { location, component: 0, flat, ..self.to.slot }, self.to.ty.clone())
            }
            Transport::Linear | Transport::Flat | Transport::FlatHalves => {
                (Slot { location, ..Slot::default() }, self.to.ty.with_scalar(Scalar::Float))
            }
        };
        b.variable(storage(slot), ty)
    }

    pub fn send(&self, b: &mut Builder, clip: Id) {
        let value = self.load_sent_value(b, self.sender());
        let parts = match self.transport {
            Transport::Native => vec![value],
            Transport::Linear => {
                let w = b.part(clip, 3);
                vec![b.scale(value, w)]
            }
            // As a signed number, a small `uint` that wrapped below zero stays exact.
            Transport::Flat if self.to.ty.is_integer() => vec![b.convert(value, Scalar::Int)],
            Transport::Flat => vec![value],
            Transport::FlatHalves => {
                let bits = b.convert(value, Scalar::Uint);
                let ty = self.to.ty.with_scalar(Scalar::Uint);
                let mask = b.filled(&ty, 0xffff);
                let shift = b.filled(&ty, 16);
                vec![b.apply(Op::BitwiseAnd, &[bits, mask]), b.apply(Op::ShiftRightLogical, &[bits, shift])]
            }
        };
        for (part, value) in (0..).zip(parts) {
            let variable = self.variable(b, Storage::Output, part);
            let scalar = b.ty(variable).scalar().expect("a leaf");
            let value = b.convert(value, scalar);
            b.store(variable, value);
        }
    }

    pub fn receive(&self, b: &mut Builder, inverse_w: Option<Id>) {
        let load = |b: &mut Builder, part| {
            let variable = self.variable(b, Storage::Input, part);
            let value = b.load(variable);
            if self.transport == Transport::Native || !self.to.ty.is_integer() {
                return value;
            }
            let rounded = b.builtin(Gl::RoundEven, &[value]);
            b.convert(rounded, Scalar::Int)
        };
        let mut value = load(b, 0);
        if let Some(inverse_w) = inverse_w.filter(|_| self.needs_w()) {
            value = b.scale(value, inverse_w);
        } else if self.transport == Transport::FlatHalves {
            let high = load(b, 1);
            let shift = b.filled(&self.to.ty.with_scalar(Scalar::Int), 16);
            let high = b.apply(Op::ShiftLeftLogical, &[high, shift]);
            value = b.apply(Op::IAdd, &[high, value]);
        }
        self.store_received_value(b, value);
    }
}
