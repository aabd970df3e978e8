//! Writes a graph back as a shader. A node that only one side of an `if` needs is computed inside that side.

mod schedule;
mod vectors;

use rustc_hash::FxHashMap;

pub use self::schedule::needs_all_pixels;
use self::schedule::{ROOT_SCOPE, Schedule};
use self::vectors::Vectors;
use super::{Dataflow, Kind, Node, NodeId, Read, instructions};
use crate::base::PerStage;
use crate::ir::{
    Block, Builder, Constant, Function, Gl, Id, ImageUse, Inst, Kind as ValueKind, Module, Op, Operation, Scalar, Slot,
    Storage, Type,
};
use crate::model::Switch;

/// A cheaper side is computed for every pixel.
const MIN_BRANCH_COST: u64 = 24;

/// `original` is the shader that `flow` comes from. With a guard, the result runs that where the guard fails or
/// [`Switch::Optimized`] is off.
pub fn emit(flow: &Dataflow, original: &PerStage<Module>) -> PerStage<Module> {
    let PerStage { mut vertex, mut fragment } = original.clone();
    let get_end = |(id, storage)| match storage {
        Storage::Output(slot) => Some(slot.location + vertex.ty(id).locations()),
        _ => None,
    };
    let location = vertex.used_variables().into_iter().filter_map(get_end).max().unwrap_or(0);
    let corner_slot = Slot { location, ..Slot::default() };
    vertex.prepend(|b| {
        let corner = b.load_global(Storage::Input(Slot { location: 1, ..Slot::default() }), Type::floats(2));
        let output = b.variable(Storage::Output(corner_slot), Type::floats(2));
        b.store(output, corner);
    });

    let is_output = |(_, storage): &(Id, Storage)| matches!(storage, Storage::Output(_));
    let variables = fragment.used_variables();
    let (mut output, _) = *variables.iter().find(|own| is_output(own)).expect("the graph has a colour");
    if flow.guard.is_empty() {
        let ty = Type::Vector(flow.nodes[flow.color[0]].scalar, flow.color.len() as u32);
        output = fragment.variable(Storage::Output(Slot::default()), ty);
    }
    let (main, label) = (fragment.entry, fragment.label());
    let mut emitter = Emitter {
        flow,
        variables: variables.into_iter().map(|(id, storage)| ((storage, fragment.ty(id).clone()), id)).collect(),
        b: fragment.builder(None),
        corner_slot,
        values: vec![None; flow.nodes.len()],
        vectors: Vectors::default(),
        blocks: Vec::new(),
        label,
    };
    let write_color = |emitter: &mut Emitter| {
        emitter.emit_roots(&flow.color);
        let color = emitter.join(&flow.color);
        emitter.b.store(output, color);
    };
    if flow.guard.is_empty() {
        write_color(&mut emitter);
    } else {
        emitter.emit_roots(&flow.guard);
        let switch = emitter.b.constant(Type::BOOL, Constant::Switch(Switch::Optimized));
        let guard = flow.guard.iter().fold(switch, |all, &own| {
            let own = emitter.get_value(own);
            emitter.b.apply(Op::LogicalAnd, &[own, all])
        });
        emitter.emit_if(
            guard,
            |emitter, side| if side == 0 { write_color(emitter) } else { _ = emitter.b.call(main, &[]) },
        );
    }
    emitter.b.code.push(Inst::return_with(None));
    emitter.start_block(label);
    let blocks = emitter.blocks;
    fragment.entry = fragment.add(Type::Void, ValueKind::Function([].into()));
    fragment.functions.push(Function { id: fragment.entry, blocks });
    fragment.retain_reachable();
    PerStage { vertex, fragment }
}

struct Emitter<'a> {
    flow: &'a Dataflow<'a>,
    b: Builder<'a>,
    /// The uniforms and samplers that the shader has already.
    variables: FxHashMap<(Storage, Type), Id>,
    corner_slot: Slot,
    /// A vector is at the index of its first node.
    values: Vec<Option<Id>>,
    vectors: Vectors,
    blocks: Vec<Block>,
    /// Of the block that is being written.
    label: Id,
}

impl Emitter<'_> {
    fn start_block(&mut self, label: Id) {
        let label = std::mem::replace(&mut self.label, label);
        self.blocks.push(Block { label, code: std::mem::take(&mut self.b.code) });
    }

    /// Calls `emit_side` with 0 for the true side, and then with 1.
    fn emit_if(&mut self, condition: Id, mut emit_side: impl FnMut(&mut Self, usize)) {
        let [if_true, if_false, end] = [(); 3].map(|()| self.b.label());
        self.b.begin_if_else(condition, if_true, if_false, end);
        for (side, label) in [if_true, if_false].into_iter().enumerate() {
            self.start_block(label);
            emit_side(self, side);
            self.b.branch(end);
        }
        self.start_block(end);
    }

    fn emit_roots(&mut self, roots: &[NodeId]) {
        self.values.fill(None);
        let schedule = Schedule::new(self.flow, roots);
        self.vectors = Vectors::new(self.flow, &schedule);
        self.emit_scope(&schedule, ROOT_SCOPE);
    }

    fn emit_scope(&mut self, schedule: &Schedule, scope: usize) {
        let (nodes, ids) = (&self.flow.nodes, &schedule.scopes[scope].nodes);
        for (index, &id) in ids.iter().enumerate().rev() {
            match nodes[id].kind {
                _ if self.values[id].is_some() => {}
                Kind::Select(Some(branch)) => {
                    let results = ids[..=index].iter().rev().copied().filter(|&own| nodes[own].kind == nodes[id].kind);
                    self.emit_branch(schedule, schedule.sides[&(scope, branch)], &Vec::from_iter(results));
                }
                _ => self.emit_value(id),
            }
        }
    }

    /// `results` are the selects of one `if`.
    fn emit_branch(&mut self, schedule: &Schedule, true_scope: usize, results: &[NodeId]) {
        let nodes = &self.flow.nodes;
        if schedule.scopes[true_scope..][..2].iter().all(|side| side.cost < MIN_BRANCH_COST) {
            (0..2).for_each(|side| self.emit_scope(schedule, true_scope + side));
            return results.iter().for_each(|&id| self.emit_value(id));
        }
        let create_variable = |&id: &NodeId| self.b.variable(Storage::Local, Type::Vector(nodes[id].scalar, 1));
        let variables = Vec::from_iter(results.iter().map(create_variable));
        let condition = self.get_value(nodes[results[0]].operands[0]);
        self.emit_if(condition, |emitter, side| {
            emitter.emit_scope(schedule, true_scope + side);
            for (&id, &variable) in results.iter().zip(&variables) {
                let value = emitter.get_value(nodes[id].operands[1 + side]);
                emitter.b.store(variable, value);
            }
        });
        results.iter().zip(variables).for_each(|(&id, variable)| self.values[id] = Some(self.b.load(variable)));
    }

    fn get_emitted(&self, id: NodeId) -> Id {
        self.values[id].expect("an operand comes before its uses")
    }

    fn get_value(&mut self, id: NodeId) -> Id {
        self.join(&[id])
    }

    fn get_variable(&mut self, storage: Storage, ty: Type) -> Id {
        self.variables.get(&(storage.clone(), ty.clone())).copied().unwrap_or_else(|| self.b.global(storage, ty))
    }

    /// Makes a vector of scalars. An offset must remain a constant.
    fn join(&mut self, ids: &[NodeId]) -> Id {
        let scalar = self.flow.nodes[ids[0]].scalar;
        if let Some(bits) = ids.iter().map(|&id| self.flow.get_constant(id)).collect::<Option<Vec<_>>>() {
            return self.b.vector(scalar, &bits);
        }
        let components = ids.iter().map(|&id| self.vectors.locate(id)).collect::<Option<Vec<_>>>();
        let value = match (ids, components.filter(|all| all.iter().all(|own| own.0 == all[0].0))) {
            (_, Some(all)) => {
                let (vector, indices) = (self.get_emitted(all[0].0), Vec::from_iter(all.iter().map(|own| own.1)));
                if indices.iter().copied().eq(0..self.b.ty(vector).size()) {
                    return vector;
                }
                match indices[..] {
                    [index] => self.b.part(vector, index),
                    _ => self.b.swizzle(vector, &indices),
                }
            }
            (&[id], None) => return self.get_emitted(id),
            _ => {
                let parts = Vec::from_iter(ids.iter().map(|&id| self.get_value(id)));
                self.b.construct(Type::Vector(scalar, ids.len() as u32), &parts)
            }
        };
        self.b.values[value].is_relaxed = ids.iter().all(|&id| self.flow.is_relaxed(id));
        value
    }

    fn emit_value(&mut self, id: NodeId) {
        let nodes = &self.flow.nodes;
        let value = match (&nodes[id].kind, self.vectors.locate(id)) {
            (_, None) => self.emit_node(&nodes[id]),
            (&Kind::Apply(operation), Some((first, _))) if first == id => {
                let members = self.vectors.list_members(id).to_vec();
                let list_operands =
                    |index: usize| Vec::from_iter(members.iter().map(|&own| nodes[own].operands[index]));
                let operands =
                    Vec::from_iter((0..nodes[id].operands.len()).map(|index| self.join(&list_operands(index))));
                self.emit_operation(operation, Type::floats(members.len() as u32), &operands)
            }
            _ => return,
        };
        self.b.values[value].is_relaxed |= self.flow.is_relaxed(id);
        self.values[id] = Some(value);
    }

    fn emit_operation(&mut self, operation: Operation, ty: Type, operands: &[Id]) -> Id {
        match operation.function {
            Some(function) => self.b.builtin(function, operands),
            None => self.b.op(operation.op, ty, operands),
        }
    }

    fn emit_node(&mut self, node: &Node) -> Id {
        let ty = Type::Vector(node.scalar, 1);
        let scalar_operands =
            if matches!(node.kind, Kind::Dot | Kind::Read(_)) { &[] } else { node.get_evaluated_operands() };
        let operands = Vec::from_iter(scalar_operands.iter().map(|&id| self.get_value(id)));
        match &node.kind {
            &Kind::Constant(bits) => self.b.vector(node.scalar, &[bits]),
            Kind::Uniform(uniform, component) => {
                let variable =
                    self.get_variable(Storage::Uniform(uniform.clone()), Type::floats(uniform.semantic.size()));
                let whole = self.b.load(variable);
                self.b.part(whole, *component)
            }
            &Kind::Corner(axis) => {
                let corner = self.b.load_global(Storage::Input(self.corner_slot), Type::floats(2));
                self.b.part(corner, axis as u32)
            }
            &Kind::Input(variable, index) => self.load_scalar(variable, index as usize),
            &Kind::Apply(operation) => self.emit_operation(operation, ty, &operands),
            Kind::Dot => {
                let vectors = Vec::from_iter(node.operands.chunks(node.operands.len() / 2).map(|ids| self.join(ids)));
                self.b.op(Op::Dot, ty, &vectors)
            }
            Kind::WholePart => {
                let difference = self.b.apply(Op::FSub, &operands);
                self.emit_rounding(difference)
            }
            Kind::Quantize => {
                let [zero, one, levels] = [0.0, 1.0, 255.0].map(|value| self.get_float(value));
                let clamped = self.b.builtin(Gl::FClamp, &[operands[0], zero, one]);
                let scaled = self.b.apply(Op::FMul, &[clamped, levels]);
                let rounded = self.emit_rounding(scaled);
                self.b.apply(Op::FDiv, &[rounded, levels])
            }
            Kind::Select(_) => self.b.select(operands[0], operands[1], operands[2]),
            Kind::Read(read) => self.emit_read(read, node.scalar, &node.operands),
            Kind::Channel(_) => unreachable!("it is a component of its read"),
            Kind::Unsupported => unreachable!("`trace` gives no graph in which that is live"),
        }
    }

    fn get_float(&mut self, value: f32) -> Id {
        self.b.vector(Scalar::Float, &[value.to_bits()])
    }

    fn emit_rounding(&mut self, value: Id) -> Id {
        let half = self.get_float(0.5);
        let shifted = self.b.apply(Op::FAdd, &[value, half]);
        self.b.builtin(Gl::Floor, &[shifted])
    }

    fn load_scalar(&mut self, mut pointer: Id, mut index: usize) -> Id {
        while self.b.ty(pointer).scalar().is_none() {
            let ty = self.b.ty(pointer);
            let mut ranges = (0..).map_while(|part| Some((part, instructions::find_part(ty, &[part])?)));
            let (part, range) = ranges.find(|(_, range)| range.contains(&index)).expect("the input has that scalar");
            (pointer, index) = (self.b.part_pointer(pointer, part), index - range.start);
        }
        let vector = self.b.load(pointer);
        self.b.part(vector, index as u32)
    }

    fn emit_read(&mut self, read: &Read, scalar: Scalar, mut scalars: &[NodeId]) -> Id {
        let join_next =
            |&size: &u32| self.join(scalars.split_off(..size as usize).expect("a scalar for each component"));
        let operands = Vec::from_iter(read.operand_sizes.iter().map(join_next));
        let (arguments, optional) = operands.split_at(read.argument_count);
        let sampler = self.get_variable(Storage::Sampler(read.sampler.clone()), Type::Sampler);
        // No table of a phone has more bits.
        self.b.values[sampler].is_relaxed = self.flow.get_texture(read).is_none() && !self.flow.relaxed.is_empty();
        self.b.image(read.op, Type::Vector(scalar, 4), ImageUse { sampler, arguments, mask: read.mask, optional })
    }
}
