//! Runs both stages on nodes. It gives up where the graph would not be exact, or would lose a loop's early exit.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Dataflow, Kind, NodeId, instructions};
use crate::base::{PerStage, Stage};
use crate::ir::{
    BuiltIn, Constant, Function, Id, IdMap, Inst, Module, Op, Scalar, Slot, Storage, Type, UniformName, View,
};
use crate::model::PassContext;

/// Instructions and copied scalars.
const MAX_STEPS: usize = 4_000_000;
const MAX_NODES: usize = 60_000;
/// The most elements that an index which depends on the pixel may choose from.
const MAX_ALTERNATIVES: usize = 64;
const MAX_BRANCH_DEPTH: usize = 48;
/// In a variable that has not been written.
const UNDEFINED: NodeId = NodeId::MAX;
/// Of the condition under which the pixel is discarded.
const DISCARD_ADDRESS: usize = 0;
/// The index of the block that a return leads to.
const FUNCTION_END: usize = usize::MAX;

/// The scalars of a value of any type, in order.
pub type Scalars = SmallVec<NodeId, 4>;
/// The addresses that a pointer may have. Each but the first has the condition under which it does.
type Pointer = SmallVec<(Option<NodeId>, usize), 1>;

/// The shader must draw the whole quad, onto a cleared target. The values of `fixed_parameters` are assumed.
pub fn trace<'a>(
    stages: &PerStage<Module>,
    context: &'a PassContext,
    fixed_parameters: &[UniformName],
) -> Option<Dataflow<'a>> {
    let mut flow = Dataflow::new(context, stages.fragment.target_size_name.clone());
    let mut branch_count = 0;
    let sent = Tracer::run(&stages.vertex, &mut flow, (&[], fixed_parameters), &mut branch_count)?;
    let (_, _, color) =
        Tracer::run(&stages.fragment, &mut flow, (&sent, fixed_parameters), &mut branch_count)?.pop()?;
    flow.color = color.to_vec();
    let is_supported = flow.iterate_live().all(|(_, node)| node.kind != Kind::Unsupported);
    is_supported.then_some(flow)
}

/// The outputs of the stage before, and the parameters whose values are assumed.
type Inputs<'a> = (&'a [(Slot, Type, Scalars)], &'a [UniformName]);

struct Body<'a> {
    function: &'a Function,
    block_indices: FxHashMap<Id, usize>,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    body: &'a Body<'a>,
    /// The index of the innermost open block that branches on the pixel. A jump back to it would need a real loop.
    open_branch: Option<usize>,
}

struct Tracer<'a, 'b> {
    module: &'a Module,
    flow: &'a mut Dataflow<'b>,
    bodies: &'a FxHashMap<Id, Body<'a>>,
    values: IdMap<Scalars>,
    pointers: IdMap<Pointer>,
    /// Every variable, phi and function has an address. Only they carry values out of a branch.
    memory: Vec<NodeId>,
    initial_memory: Vec<NodeId>,
    /// The addresses of each function's locals.
    local_ranges: FxHashMap<Id, Vec<std::ops::Range<usize>>>,
    branch_count: &'a mut u32,
    branch_depth: usize,
    step_count: usize,
}

type Outputs = Vec<(Slot, Type, Scalars)>;

impl<'a, 'b> Tracer<'a, 'b> {
    fn run(module: &Module, flow: &mut Dataflow, inputs: Inputs, branch_count: &mut u32) -> Option<Outputs> {
        let bodies = FxHashMap::from_iter(module.functions.iter().map(|function| {
            let block_indices = function.blocks.iter().map(|block| block.label).zip(0..).collect();
            (function.id, Body { function, block_indices })
        }));
        let mut tracer = Tracer {
            module,
            flow,
            bodies: &bodies,
            values: module.values.filled(Scalars::new()),
            pointers: module.values.filled(Pointer::new()),
            memory: Vec::new(),
            initial_memory: Vec::new(),
            local_ranges: FxHashMap::default(),
            branch_count,
            branch_depth: 0,
            step_count: 0,
        };
        tracer.allocate_all(inputs)?;
        tracer.call(module.entry)?;
        let outputs = module.used_variables().into_iter().filter_map(|(variable, storage)| match storage {
            Storage::Output(slot) => Some((slot, variable)),
            _ => None,
        });
        let load_output = |(slot, variable)| {
            let mut scalars = tracer.load(variable)?;
            for scalar in &mut scalars {
                let cleared = tracer.flow.add_constant(tracer.flow.nodes[*scalar].scalar, 0);
                *scalar = tracer.flow.select(None, [tracer.memory[DISCARD_ADDRESS], cleared, *scalar]);
            }
            Some((slot, module.ty(variable).clone(), scalars))
        };
        outputs.map(load_output).collect()
    }

    fn charge_steps(&mut self, count: usize) -> Option<()> {
        self.step_count = self.step_count.saturating_add(count);
        (self.step_count <= MAX_STEPS && self.flow.nodes.len() <= MAX_NODES).then_some(())
    }

    fn get_size(&self, id: Id) -> usize {
        self.module.ty(id).scalars() as usize
    }

    fn allocate_all(&mut self, inputs: Inputs) -> Option<()> {
        let module = self.module;
        self.memory.push(self.flow.add_constant(Scalar::Bool, 0));
        for function in &module.functions {
            let variables = function.code().flat_map(Inst::operands).filter(|&&id| module.storage(id).is_some());
            let phis = function.code().filter(|inst| inst.op == Op::Phi).map(Inst::value);
            for id in variables.copied().chain(phis).chain([function.id]) {
                if !self.pointers[id].is_empty() {
                    continue;
                }
                let (start, size) = (self.memory.len(), self.get_size(id));
                self.charge_steps(size.saturating_mul(64))?;
                self.pointers[id].push((None, start));
                let initial = self.get_initial_value(id, inputs)?;
                self.memory.extend((0..size).map(|index| initial.get(index).copied().unwrap_or(UNDEFINED)));
                if module.is_local(id) {
                    self.local_ranges.entry(function.id).or_default().push(start..start + size);
                }
            }
        }
        self.initial_memory.clone_from(&self.memory);
        Some(())
    }

    fn get_initial_value(&mut self, id: Id, (sent, fixed_parameters): Inputs) -> Option<Scalars> {
        let (module, size) = (self.module, self.get_size(id) as u32);
        Some(match module.storage(id) {
            _ if let Some(constant) = module.initializer(id) => self.get_value(constant)?,
            Some(Storage::Uniform(uniform)) if fixed_parameters.contains(uniform) => {
                let value = self.flow.add(Kind::Uniform(uniform.clone(), 0), Scalar::Float, &[]);
                let bits = self.flow.assume(value)?;
                Scalars::from([self.flow.add_constant(Scalar::Float, bits)])
            }
            Some(Storage::Uniform(uniform)) if module.ty(id).scalar() == Some(Scalar::Float) => (0..size)
                .map(|index| self.flow.add(Kind::Uniform(uniform.clone(), index), Scalar::Float, &[]))
                .collect(),
            Some(Storage::Input(slot)) if module.stage == Stage::Fragment => self.receive(id, *slot, sent)?,
            Some(Storage::Input(Slot { builtin: None, .. })) => {
                let [x, y] = [0, 1].map(|axis| self.flow.add_corner(axis));
                Scalars::from([x, y, self.flow.add_float(0.0), self.flow.add_float(1.0)])
            }
            Some(Storage::Input(_) | Storage::Uniform(_)) => return None,
            _ => Scalars::new(),
        })
    }

    fn receive(&mut self, input: Id, slot: Slot, sent: &[(Slot, Type, Scalars)]) -> Option<Scalars> {
        let (flow, ty) = (&mut *self.flow, self.module.ty(input));
        if let Some(builtin) = slot.builtin {
            let receive_component = |index: u32| {
                let position = (index < 2).then(|| {
                    let factors = [flow.add_corner(index as usize), flow.add_target_side(index as usize)];
                    flow.apply_to_floats(Op::FMul, &factors)
                });
                flow.add(Kind::Input(input, index), Scalar::Float, position.as_slice())
            };
            return (builtin == BuiltIn::FragCoord).then(|| (0..4).map(receive_component).collect());
        }
        let get_key = |slot: Slot| (slot.builtin, slot.location, slot.component);
        let (_, _, values) = sent.iter().find(|(own, own_type, _)| get_key(*own) == get_key(slot) && own_type == ty)?;
        let receive_scalar = |(index, &value): (u32, &NodeId)| {
            let node = &flow.nodes[value];
            if node.is_uniform() {
                return value;
            }
            // A flat varying has the value of one corner, which no node stands for.
            let is_interpolated = !slot.flat && node.scalar == Scalar::Float;
            let is_known = is_interpolated || node.dependencies.is_disjoint(super::Dependency::AXES.into());
            flow.add(Kind::Input(input, index), node.scalar, is_known.then_some(value).as_slice())
        };
        Some((0..).zip(values).map(receive_scalar).collect())
    }

    fn get_value(&mut self, id: Id) -> Option<Scalars> {
        if self.values[id].is_empty() {
            self.values[id] = match self.module.as_constant(id)? {
                &Constant::Bits(bits) => Scalars::from([self.flow.add_constant(self.module.ty(id).scalar()?, bits)]),
                Constant::Composite(parts) => {
                    let parts: Vec<Scalars> = parts.iter().map(|&part| self.get_value(part)).collect::<Option<_>>()?;
                    parts.into_iter().flatten().collect()
                }
                Constant::Switch(_) => return None,
            };
        }
        self.charge_steps(self.values[id].len())?;
        Some(self.values[id].clone())
    }

    fn load(&mut self, pointer: Id) -> Option<Scalars> {
        let alternatives = self.pointers[pointer].clone();
        self.charge_steps(alternatives.len().saturating_mul(self.get_size(pointer)))?;
        let load_scalar = |(offset, scalar): (usize, Scalar)| {
            let mut result = None;
            for &(condition, address) in &alternatives {
                let stored = Some(self.memory[address + offset]).filter(|&own| own != UNDEFINED);
                let value = stored.unwrap_or_else(|| self.flow.add_constant(scalar, 0));
                let selected = condition.zip(result).map(|(own, other)| self.flow.select(None, [own, value, other]));
                result = selected.or(Some(value));
            }
            result
        };
        instructions::list_scalar_types(self.module.ty(pointer))?.into_iter().enumerate().map(load_scalar).collect()
    }

    fn store(&mut self, pointer: Id, value: &[NodeId]) -> Option<()> {
        let &[(_, address)] = &self.pointers[pointer][..] else { return None };
        self.memory[address..address + value.len()].copy_from_slice(value);
        Some(())
    }

    fn access(&mut self, base: Id, indices: &[Id]) -> Option<Pointer> {
        let (mut pointer, mut ty) = (self.pointers[base].clone(), self.module.ty(base).clone());
        for &index in indices {
            let index = self.get_value(index)?[0];
            if let Some(known) = self.flow.assume(index) {
                let offset = instructions::find_part(&ty, &[known])?.start;
                pointer.iter_mut().for_each(|(_, address)| *address += offset);
                ty = ty.part(known);
                continue;
            }
            (pointer.len().saturating_mul(ty.size() as usize) <= MAX_ALTERNATIVES).then_some(())?;
            let mut alternatives = Pointer::new();
            for (outer, address) in pointer {
                for element in 0..ty.size() {
                    let own = (element > 0).then(|| instructions::compare_index(self.flow, index, element));
                    let both =
                        outer.zip(own).map(|(a, b)| self.flow.apply(Op::LogicalAnd.into(), Scalar::Bool, &[a, b]));
                    alternatives
                        .push((both.or(outer).or(own), address + instructions::find_part(&ty, &[element])?.start));
                }
            }
            (pointer, ty) = (alternatives, ty.part(0));
        }
        Some(pointer)
    }

    fn call(&mut self, function: Id) -> Option<()> {
        self.run_until(Frame { body: &self.bodies[&function], open_branch: None }, 0, FUNCTION_END)?;
        // Otherwise each later branch would merge these dead values.
        for range in self.local_ranges.get(&function).into_iter().flatten() {
            self.memory[range.clone()].copy_from_slice(&self.initial_memory[range.clone()]);
        }
        Some(())
    }

    /// Runs from `block` to the first block at or after `stop`, and returns the index of that one.
    fn run_until(&mut self, frame: Frame<'a>, mut block: usize, stop: usize) -> Option<usize> {
        while block < stop {
            let own = &frame.body.function.blocks[block];
            self.charge_steps(own.code.len())?;
            own.code[..own.code.len() - 1].iter().try_for_each(|inst| self.execute(inst))?;
            block = match own.terminator().view() {
                View::Branch { target } => self.jump(frame, block, target)?,
                View::BranchIf { condition, if_true, if_false } => {
                    let condition = self.get_value(condition)?[0];
                    self.branch(frame, block, &[(condition, if_true)], if_false)?
                }
                View::Switch { selector, default, cases, labels } => {
                    let selector = self.get_value(selector)?[0];
                    let conditions = cases.iter().map(|&case| instructions::compare_index(self.flow, selector, case));
                    let cases = Vec::from_iter(conditions.zip(labels.iter().copied()));
                    self.branch(frame, block, &cases, default)?
                }
                View::Return { value } => {
                    let value = value.map_or(Some(Scalars::new()), |value| self.get_value(value))?;
                    self.store(frame.body.function.id, &value)?;
                    FUNCTION_END
                }
                // A shader has no side effects, so its callers may go on.
                _ if own.terminator().op == Op::Kill => {
                    self.memory[DISCARD_ADDRESS] = self.flow.add_constant(Scalar::Bool, 1);
                    FUNCTION_END
                }
                _ => return None,
            };
        }
        Some(block)
    }

    fn jump(&mut self, frame: Frame<'a>, from: usize, label: Id) -> Option<usize> {
        let (blocks, target) = (&frame.body.function.blocks, frame.body.block_indices[&label]);
        frame.open_branch.is_none_or(|open| target > open).then_some(())?;
        for phi in &blocks[target].code {
            let View::Phi { incoming } = phi.view() else { break };
            let &[value, _] = incoming.iter().find(|[_, own]| *own == blocks[from].label)?;
            let value = self.get_value(value)?;
            self.store(phi.value(), &value)?;
        }
        Some(target)
    }

    /// Jumps to the first of `cases` whose condition holds. Where the pixel decides, it runs both sides until they meet.
    fn branch(&mut self, frame: Frame<'a>, from: usize, cases: &[(NodeId, Id)], default: Id) -> Option<usize> {
        let Some((&(condition, label), rest)) = cases.split_first() else { return self.jump(frame, from, default) };
        match self.flow.assume(condition) {
            Some(0) => return self.branch(frame, from, rest, default),
            Some(_) => return self.jump(frame, from, label),
            None => self.charge_steps(self.memory.len() / 4)?,
        }
        self.branch_depth += 1;
        (self.branch_depth <= MAX_BRANCH_DEPTH).then_some(())?;
        let frame = Frame { open_branch: Some(from), ..frame };
        let mut other_memory = self.memory.clone();
        let mut other_block = self.jump(frame, from, label)?;
        std::mem::swap(&mut self.memory, &mut other_memory);
        let mut block = self.branch(frame, from, rest, default)?;
        let mut is_true_side_active = false;
        // Blocks lie in the order of their constructs, so the side that is behind catches up.
        while block != other_block {
            if block > other_block {
                std::mem::swap(&mut self.memory, &mut other_memory);
                std::mem::swap(&mut block, &mut other_block);
                is_true_side_active = !is_true_side_active;
            }
            block = self.run_until(frame, block, other_block)?;
        }
        self.branch_depth -= 1;
        *self.branch_count += 1;
        for (own, other) in self.memory.iter_mut().zip(other_memory).filter(|(own, other)| **own != *other) {
            *own = match (*own, other) {
                (UNDEFINED, defined) | (defined, UNDEFINED) => defined,
                (own, other) if is_true_side_active => {
                    self.flow.select(Some(*self.branch_count), [condition, own, other])
                }
                (own, other) => self.flow.select(Some(*self.branch_count), [condition, other, own]),
            };
        }
        Some(block)
    }

    fn execute(&mut self, inst: &Inst) -> Option<()> {
        let module = self.module;
        let value = match inst.view() {
            View::SelectionMerge { .. } | View::LoopMerge { .. } => return Some(()),
            View::Store { pointer, value } => {
                let value = self.get_value(value)?;
                return self.store(pointer, &value);
            }
            View::Access { base, indices } => {
                self.pointers[inst.value()] = self.access(base, indices)?;
                return Some(());
            }
            View::Load { pointer } => self.load(pointer)?,
            View::Phi { .. } => self.load(inst.value())?,
            View::Call { callee, arguments } => {
                for (parameter, argument) in module.passed(callee, arguments) {
                    match module.is_reference(parameter) {
                        true => self.pointers[parameter] = self.pointers[argument].clone(),
                        false => self.values[parameter] = self.get_value(argument)?,
                    }
                }
                self.call(callee)?;
                if *module.ty(callee) == Type::Void {
                    return Some(());
                }
                let (result, address) = (self.load(callee)?, self.pointers[callee][0].1);
                self.memory[address..address + result.len()].fill(UNDEFINED);
                result
            }
            view => {
                let operands = &inst.operands()[usize::from(matches!(view, View::Image(_)))..];
                let operands: Vec<Scalars> = operands.iter().map(|&id| self.get_value(id)).collect::<Option<_>>()?;
                instructions::scalarize(self.flow, module, inst, &operands).or_else(|| {
                    let scalars = instructions::list_scalar_types(module.result_type(inst))?;
                    Some(scalars.into_iter().map(|scalar| self.flow.add(Kind::Unsupported, scalar, &[])).collect())
                })?
            }
        };
        self.values[inst.value()] = value;
        Some(())
    }
}
