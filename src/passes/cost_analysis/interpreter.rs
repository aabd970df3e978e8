//! Runs one stage on cells. It is only an estimate: a path that leaves early for some pixels is taken to go on.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Cell, Cells, Cost, Graph};
use super::operations;
use crate::ir::{
    Block, Constant, ControlFlow, Function, Id, IdMap, Inst, Loop, Module, Op, Port, Slot, Storage, Type, View,
};

/// The iteration count that is assumed for a loop whose exit depends on the pixel.
const ASSUMED_ITERATIONS: u32 = 4;
/// Scalars and instructions. A shader that takes more is beyond any frame, whatever the rest of it costs.
const MAX_STEPS: usize = 2_000_000;

/// The interpreter reached [`MAX_STEPS`].
struct StepLimitExceeded;

type StepResult<T> = Result<T, StepLimitExceeded>;

#[derive(Clone, Copy)]
struct Pointer {
    address: usize,
    /// An index that was not known. The first element then stands for the chosen one.
    unknown_index: Option<Cell>,
}

/// How a run of blocks ended.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// At the end of a construct that it lies in, or at the start of a loop's next iteration.
    At(usize),
    Returned,
}

/// What is known about the exits of one loop iteration.
#[derive(Clone, Copy, Default)]
struct Iteration {
    has_known_test: bool,
    may_have_exited: bool,
}

struct Body<'a> {
    blocks: &'a [Block],
    flow: ControlFlow,
}

pub struct Interpreter<'a> {
    module: &'a Module,
    graph: &'a mut Graph,
    get_known_input: &'a dyn Fn(&Storage) -> Option<Cells>,
    bodies: &'a FxHashMap<Id, Body<'a>>,
    /// Of the function that is running. A block is an index into it.
    body: &'a Body<'a>,
    values: IdMap<Cells>,
    pointers: IdMap<Option<Pointer>>,
    memory: Vec<Cell>,
    /// What each store replaced, while the successors of a branch are tried in turn.
    undo_log: Vec<(usize, Cell)>,
    /// Of the branches that are being tried.
    conditions: Vec<Cell>,
    /// The blocks at which the open constructs end a run.
    stops: Vec<usize>,
    /// The block that ran last, or the condition that chose among several.
    predecessor: Result<Id, Cell>,
    iteration: Iteration,
    returned: Option<Cells>,
    steps: usize,
}

impl<'a> Interpreter<'a> {
    /// Returns the outputs. `get_known_input` has the inputs and uniforms that are known.
    pub fn run(
        module: &'a Module,
        graph: &'a mut Graph,
        get_known_input: &'a dyn Fn(&Storage) -> Option<Cells>,
    ) -> Vec<(Slot, Cells)> {
        let create_body = |function: &'a Function| Body { blocks: &function.blocks, flow: ControlFlow::new(function) };
        let bodies = FxHashMap::from_iter(module.functions.iter().map(|function| (function.id, create_body(function))));
        let mut interpreter = Interpreter {
            module,
            graph,
            get_known_input,
            bodies: &bodies,
            body: &bodies[&module.entry],
            values: module.values.filled(Cells::new()),
            pointers: module.values.filled(None),
            memory: Vec::new(),
            undo_log: Vec::new(),
            conditions: Vec::new(),
            stops: Vec::new(),
            predecessor: Ok(module.entry),
            iteration: Iteration::default(),
            returned: None,
            steps: 0,
        };
        let outputs = interpreter.outputs();
        interpreter.graph.is_cut_short |= outputs.is_err();
        outputs.unwrap_or_default()
    }

    fn outputs(&mut self) -> StepResult<Vec<(Slot, Cells)>> {
        self.call(self.module.entry, &[])?;
        let mut outputs = Vec::new();
        for (variable, storage) in self.module.used_variables() {
            match storage {
                Storage::Output(slot) => outputs.push((slot, self.load(variable)?)),
                Storage::Port(Port::Colour | Port::Plane(_)) => outputs.push((Slot::default(), self.load(variable)?)),
                _ => {}
            }
        }
        Ok(outputs)
    }

    fn charge_steps(&mut self, steps: usize) -> StepResult<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(StepLimitExceeded) } else { Ok(()) }
    }

    fn call(&mut self, function: Id, arguments: &[Id]) -> StepResult<Cells> {
        for (parameter, argument) in self.module.passed(function, arguments) {
            if self.module.is_reference(parameter) {
                self.pointers[parameter] = Some(self.pointer(argument)?);
            } else {
                self.values[parameter] = self.value(argument)?;
            }
        }
        let caller = (self.body, self.returned.take(), self.iteration, std::mem::take(&mut self.stops));
        self.body = &self.bodies[&function];
        self.run_from(0)?;
        let returned = self.returned.take();
        (self.body, self.returned, self.iteration, self.stops) = caller;
        Ok(returned.unwrap_or_default())
    }

    /// Runs from a block until a stop or a return.
    fn run_from(&mut self, mut block: usize) -> StepResult<Exit> {
        while !self.stops.contains(&block) {
            let exit = match self.body.flow.loop_at(block) {
                Some(construct) => self.run_loop(construct)?,
                None => self.run_block(block)?,
            };
            match exit {
                Exit::At(next) => block = next,
                Exit::Returned => return Ok(exit),
            }
        }
        Ok(Exit::At(block))
    }

    fn run_until(&mut self, block: usize, stops: &[usize]) -> StepResult<Exit> {
        self.stops.extend(stops);
        let exit = self.run_from(block);
        self.stops.truncate(self.stops.len() - stops.len());
        exit
    }

    fn run_loop(&mut self, Loop { header, continue_target, merge_block }: Loop) -> StepResult<Exit> {
        let outer = self.iteration;
        let mut assumed_count = 0;
        let exit = loop {
            self.iteration = Iteration::default();
            let mut exit = self.run_block(header)?;
            if let Exit::At(first) = exit {
                exit = self.run_until(first, &[continue_target, merge_block])?;
            }
            if exit == Exit::At(continue_target) {
                exit = self.run_until(continue_target, &[header, merge_block])?;
            }
            if exit != Exit::At(header) {
                break exit;
            }
            assumed_count += u32::from(self.iteration.may_have_exited && !self.iteration.has_known_test);
            if assumed_count == ASSUMED_ITERATIONS {
                break Exit::At(merge_block);
            }
        };
        self.iteration = outer;
        Ok(exit)
    }

    /// Runs a block, and the `if` or `switch` that it heads.
    fn run_block(&mut self, index: usize) -> StepResult<Exit> {
        let Body { blocks, flow } = self.body;
        let (block, successors) = (&blocks[index], flow.successors(index));
        block.code.iter().try_for_each(|inst| self.execute(inst))?;
        self.predecessor = Ok(block.label);
        let (condition, taken) = match block.terminator().view() {
            View::Branch { .. } => return Ok(Exit::At(successors[0])),
            View::BranchIf { condition, .. } => {
                let condition = self.scalar(condition)?;
                (condition, condition.bits().map(|bits| successors[usize::from(bits == 0)]))
            }
            View::Switch { selector, cases, .. } => {
                let selector = self.scalar(selector)?;
                // The first successor is the default.
                let find_successor = |bits| cases.iter().position(|&case| case == bits).map_or(0, |case| case + 1);
                (selector, selector.bits().map(|bits| successors[find_successor(bits)]))
            }
            _ => return Ok(Exit::Returned),
        };
        match (flow.merge_block(index).filter(|_| flow.loop_at(index).is_none()), taken) {
            (Some(merge_block), Some(taken)) => self.run_until(taken, &[merge_block]),
            (Some(merge_block), None) => self.run_all_successors(condition, successors, merge_block),
            // A loop's test, whose first successor stays in the loop.
            (None, _) => {
                self.iteration.has_known_test |= taken.is_some();
                self.iteration.may_have_exited |= taken.is_none();
                Ok(Exit::At(taken.unwrap_or(successors[0])))
            }
        }
    }

    /// Runs every side of a branch from the same memory, and joins what they stored.
    fn run_all_successors(&mut self, condition: Cell, successors: &[usize], end: usize) -> StepResult<Exit> {
        let start = self.undo_log.len();
        let mut changes: Vec<FxHashMap<usize, Cell>> = Vec::new();
        let mut exits = Vec::new();
        self.conditions.push(condition);
        for &side in successors {
            exits.push(self.run_until(side, &[end])?);
            self.charge_steps(self.undo_log.len() - start)?;
            let mut stored = FxHashMap::default();
            for (address, before) in self.undo_log.drain(start..).rev() {
                stored.entry(address).or_insert(self.memory[address]);
                self.memory[address] = before;
            }
            changes.push(stored);
        }
        self.conditions.pop();
        let mut addresses: Vec<usize> = changes.iter().flat_map(FxHashMap::keys).copied().collect();
        addresses.sort_unstable();
        addresses.dedup();
        self.charge_steps(addresses.len() * successors.len())?;
        for address in addresses {
            let before = self.memory[address];
            let after = changes.iter().map(|stored| stored.get(&address).copied().unwrap_or(before));
            let joined = after.reduce(|first, second| self.graph.either(condition, first, second));
            self.write(address, joined.unwrap_or(before));
        }
        self.predecessor = Err(condition);
        self.iteration.may_have_exited |= exits.iter().any(|&exit| exit != Exit::At(end));
        Ok(if exits.contains(&Exit::At(end)) { Exit::At(end) } else { exits[0] })
    }

    fn execute(&mut self, inst: &Inst) -> StepResult<()> {
        self.charge_steps(1)?;
        let cells = match inst.view() {
            View::Store { pointer, value } => return self.store(pointer, value),
            View::Return { value: Some(value) } => return self.record_return(value),
            _ if inst.result.is_none() => return Ok(()),
            View::Access { base, indices } => {
                self.pointers[inst.value()] = Some(self.access(base, indices)?);
                return Ok(());
            }
            View::Load { pointer } => self.load(pointer)?,
            View::Call { callee, arguments } => self.call(callee, arguments)?,
            View::Construct { parts } => self.concatenate(parts)?,
            View::Shuffle { components } => {
                let all = self.concatenate(inst.operands())?;
                components.iter().map(|&at| all.get(at as usize).copied().unwrap_or(Cell::Constant)).collect()
            }
            View::Extract { whole, path } => {
                let start = offset(self.module.ty(whole), path);
                self.value(whole)?.into_iter().skip(start).take(self.size(inst.value())).collect()
            }
            View::Insert { part, whole, path } => {
                let mut cells = self.value(whole)?;
                let start = offset(self.module.ty(whole), path);
                cells.iter_mut().skip(start).zip(self.value(part)?).for_each(|(cell, new)| *cell = new);
                cells
            }
            View::Pick { .. } => {
                let inputs = self.concatenate(inst.operands())?;
                Cells::from([self.graph.step(inst.op, Cost::Operations(inputs.len() as u32), &inputs)])
            }
            View::Phi { incoming } => self.phi(incoming)?,
            View::Image(image) => {
                let inputs = self.concatenate(&inst.operands()[1..])?;
                let cell = match self.module.storage(image.sampler) {
                    Some(Storage::Sampler(sampler)) if inst.op != Op::ImageQuerySizeLod => {
                        self.graph.step(inst.op, Cost::Read(Rc::clone(&sampler.name)), &inputs)
                    }
                    _ => Cell::Constant,
                };
                // Each channel is a number of its own, so that steps on two of them are not taken for the same.
                (0..self.size(inst.value())).map(|at| self.graph.step(at, Cost::Operations(0), &[cell])).collect()
            }
            _ => {
                let operands: SmallVec<Cells, 3> =
                    inst.operands().iter().map(|&id| self.value(id)).collect::<StepResult<_>>()?;
                operations::apply(self.graph, self.module, inst, &SmallVec::<_, 3>::from_iter(&operands))
            }
        };
        self.values[inst.value()] = cells;
        Ok(())
    }

    fn record_return(&mut self, value: Id) -> StepResult<()> {
        let mut cells = self.value(value)?;
        let condition = self.conditions.last().copied().unwrap_or(Cell::Constant);
        for (cell, earlier) in cells.iter_mut().zip(self.returned.take().unwrap_or_default()) {
            *cell = self.graph.either(condition, earlier, *cell);
        }
        self.returned = Some(cells);
        Ok(())
    }

    fn phi(&mut self, incoming: &[[Id; 2]]) -> StepResult<Cells> {
        let taken = incoming.iter().find(|&&[_, from]| self.predecessor == Ok(from));
        let mut cells = self.value(taken.unwrap_or(&incoming[0])[0])?;
        if let Err(condition) = self.predecessor {
            for &[value, _] in &incoming[1..] {
                for (cell, other) in cells.iter_mut().zip(self.value(value)?) {
                    *cell = self.graph.either(condition, *cell, other);
                }
            }
        }
        Ok(cells)
    }

    fn size(&self, id: Id) -> usize {
        self.module.ty(id).scalars() as usize
    }

    fn value(&mut self, id: Id) -> StepResult<Cells> {
        if self.values[id].is_empty() {
            self.values[id] = match self.module.as_constant(id) {
                Some(Constant::Bits(bits)) => Cells::from([Cell::Known(*bits)]),
                Some(Constant::Composite(parts)) => self.concatenate(parts)?,
                Some(Constant::Switch(_)) | None => Cells::new(),
            };
        }
        self.charge_steps(self.values[id].len() / 4)?;
        Ok(self.values[id].clone())
    }

    fn scalar(&mut self, id: Id) -> StepResult<Cell> {
        Ok(self.value(id)?.first().copied().unwrap_or(Cell::Constant))
    }

    fn concatenate(&mut self, ids: &[Id]) -> StepResult<Cells> {
        let mut cells = Cells::new();
        for &id in ids {
            cells.extend(self.value(id)?);
        }
        Ok(cells)
    }

    /// GLSL has no recursion, so each variable keeps one address.
    fn pointer(&mut self, id: Id) -> StepResult<Pointer> {
        if let Some(pointer) = self.pointers[id] {
            return Ok(pointer);
        }
        let size = self.size(id);
        self.charge_steps(size)?;
        let storage = self.module.storage(id);
        let is_input = matches!(storage, Some(Storage::Input(_) | Storage::Uniform(_) | Storage::Port(Port::Corner)));
        let first = match self.module.initializer(id) {
            Some(constant) => self.value(constant)?,
            None => storage.and_then(self.get_known_input).unwrap_or_default(),
        };
        let pointer = Pointer { address: self.memory.len(), unknown_index: None };
        for at in 0..size {
            self.memory.push(match first.get(at) {
                Some(&cell) if !cell.is_varying() => cell,
                _ if is_input => self.graph.input(),
                _ => Cell::Known(0),
            });
        }
        self.pointers[id] = Some(pointer);
        Ok(pointer)
    }

    fn access(&mut self, base: Id, indices: &[Id]) -> StepResult<Pointer> {
        let Pointer { address, mut unknown_index } = self.pointer(base)?;
        let mut path = SmallVec::<u32, 4>::new();
        for &index in indices {
            let index = self.scalar(index)?;
            path.push(index.bits().unwrap_or(0));
            unknown_index = if index.bits().is_none() { Some(index) } else { unknown_index };
        }
        Ok(Pointer { address: address + offset(self.module.ty(base), &path), unknown_index })
    }

    fn load(&mut self, id: Id) -> StepResult<Cells> {
        let Pointer { address, unknown_index } = self.pointer(id)?;
        let size = self.size(id);
        self.charge_steps(size / 4)?;
        let cells = self.memory[address..address + size].iter().copied();
        Ok(match unknown_index {
            Some(index) => cells.map(|cell| self.graph.step("index", Cost::Operations(4), &[index, cell])).collect(),
            None => cells.collect(),
        })
    }

    fn store(&mut self, id: Id, value: Id) -> StepResult<()> {
        let Pointer { address, unknown_index } = self.pointer(id)?;
        for (address, cell) in (address..address + self.size(id)).zip(self.value(value)?) {
            let cell = unknown_index.map_or(cell, |index| self.graph.either(index, self.memory[address], cell));
            self.write(address, cell);
        }
        Ok(())
    }

    fn write(&mut self, address: usize, cell: Cell) {
        let before = std::mem::replace(&mut self.memory[address], cell);
        if !self.conditions.is_empty() {
            self.undo_log.push((address, before));
        }
    }
}

/// How many scalars lie before a part. An index past the end stands for the last.
fn offset(whole: &Type, path: &[u32]) -> usize {
    let Some((&index, rest)) = path.split_first() else { return 0 };
    let index = index.min(whole.size() - 1);
    let part = whole.part(index);
    let before = match whole {
        Type::Struct(members) => members[..index as usize].iter().map(|member| member.scalars() as usize).sum(),
        _ => index as usize * part.scalars() as usize,
    };
    before + offset(&part, rest)
}
