//! The part of a module that bears on its integers, laid out so that it is quick to run many times.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Floats;
use super::conditions::Condition;
use crate::ir::{ControlFlow, DefUse, Function, Id, IdMap, Inst, Memory, Module, Op, Storage, View};

pub struct Plan<'a> {
    /// The values whose ranges are worked out. Any other may be anything.
    pub is_followed: IdMap<bool>,
    /// A function that is not here changes nothing that is followed.
    pub routines: FxHashMap<Id, Routine<'a>>,
    /// How many blocks and instructions the routines have.
    pub size: usize,
}

pub struct Routine<'a> {
    pub steps: Vec<Step<'a>>,
    /// Its followed variables.
    pub locals: Vec<Id>,
}

/// One block. Blocks are named by their position in the routine.
pub struct Step<'a> {
    /// The instructions that bear on followed values.
    pub code: Vec<&'a Inst>,
    pub terminator: &'a Inst,
    pub condition: Condition,
    pub targets: SmallVec<usize, 2>,
    /// The block after the loop, if this is a loop's header.
    pub loop_end: Option<usize>,
}

impl<'a> Plan<'a> {
    /// Callees must come before their callers.
    pub fn new(module: &'a Module, floats: Floats) -> Self {
        let memory = Memory::new(module);
        let def_use = DefUse::new(module);
        let mut plan =
            Self { is_followed: followed(module, &memory, &def_use, floats), routines: FxHashMap::default(), size: 0 };
        for function in &module.functions {
            let routine = plan.routine(module, &memory, &def_use, function);
            let instructions: usize = routine.steps.iter().map(|step| step.code.len()).sum();
            if instructions > 0 || plan.is_followed[function.id] {
                plan.size += instructions + routine.steps.len();
                plan.routines.insert(function.id, routine);
            }
        }
        plan
    }

    fn routine(&self, module: &Module, memory: &Memory, def_use: &DefUse, function: &'a Function) -> Routine<'a> {
        let is_followed = |id: Id| self.is_followed[memory.root(id)];
        let matters = |inst: &&Inst| match inst.view() {
            View::Call { callee, .. } => self.routines.contains_key(&callee),
            View::Store { pointer, .. } => is_followed(pointer),
            _ => inst.result.is_some_and(is_followed),
        };
        let flow = ControlFlow::new(function);
        let steps = function.blocks.iter().enumerate().map(|(index, block)| Step {
            code: block.code.iter().filter(matters).collect(),
            terminator: block.terminator(),
            condition: Condition::of_block(module, memory, def_use, block),
            targets: flow.successors(index).into(),
            loop_end: flow.loop_at(index).map(|own| own.merge_block),
        });
        let steps: Vec<Step> = steps.collect();
        let mentioned = steps.iter().flat_map(|step| &step.code).flat_map(|inst| inst.operands().iter().copied());
        let mut locals: Vec<Id> = mentioned.filter(|&id| module.is_local(id)).collect();
        locals.sort_unstable();
        locals.dedup();
        Routine { steps, locals }
    }
}

/// Every integer, and the floats that go into one.
fn followed(module: &Module, memory: &Memory, def_use: &DefUse, floats: Floats) -> IdMap<bool> {
    let mut is_followed = module.values.map(|_, value| value.ty.holds_integer());
    if floats == Floats::None {
        return is_followed;
    }
    let conversions = module.code().filter(|inst| matches!(inst.op, Op::ConvertFToS | Op::ConvertFToU));
    let mut pending: Vec<Id> = conversions.flat_map(Inst::operands).copied().collect();
    if floats == Floats::ConvertedAndOutputs {
        let outputs = module.used_variables().into_iter().filter(|(_, storage)| matches!(storage, Storage::Output(_)));
        pending.extend(outputs.map(|(variable, _)| variable));
    }
    if pending.is_empty() {
        return is_followed;
    }
    let mut sources = sources(module, memory, def_use);
    while let Some(id) = pending.pop() {
        is_followed[id] = true;
        pending.extend(std::mem::take(&mut sources[id]));
    }
    is_followed
}

/// For each value, those that its floats are worked out from.
fn sources(module: &Module, memory: &Memory, def_use: &DefUse) -> IdMap<SmallVec<Id, 4>> {
    let mut sources = module.values.filled(SmallVec::new());
    let mut flows = |from: Id, to: Id| {
        let from = memory.root(from);
        if !module.ty(from).is_integer() {
            sources[memory.root(to)].push(from);
        }
    };
    for function in &module.functions {
        for block in &function.blocks {
            for inst in &block.code {
                match (inst.view(), inst.result) {
                    (View::Store { pointer, value }, _) => flows(value, pointer),
                    (View::Return { value: Some(value) }, _) => flows(value, function.id),
                    (View::Call { callee, arguments }, Some(result)) => {
                        flows(callee, result);
                        for (parameter, argument) in module.passed(callee, arguments) {
                            flows(argument, parameter);
                            if module.is_reference(parameter) {
                                flows(parameter, argument);
                            }
                        }
                    }
                    (View::Select { if_true, if_false, .. }, Some(result)) => {
                        flows(if_true, result);
                        flows(if_false, result);
                    }
                    (View::Access { .. } | View::Image(_), _) | (_, None) => {}
                    (_, Some(result)) => inst.operands().iter().for_each(|&operand| flows(operand, result)),
                }
            }
            // A comparison may bound a variable.
            for comparison in Condition::of_block(module, memory, def_use, block).comparisons() {
                for holder in [comparison.left.holder, comparison.right.holder].into_iter().flatten() {
                    flows(comparison.left.value, holder);
                    flows(comparison.right.value, holder);
                }
            }
        }
    }
    sources
}
