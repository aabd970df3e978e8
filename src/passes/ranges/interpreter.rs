//! Runs a plan on ranges: down both sides of a branch, and into each call with that call's own arguments.

use rustc_hash::FxHashMap;

use super::conditions::{Comparison, Condition};
use super::plan::{Plan, Routine, Step};
use super::state::State;
use super::{Interval, Range, Ranges, operations};
use crate::ir::{Id, IdMap, Inst, Module, Storage, View};

/// The budget is this many steps for each block and instruction of the plan, and [`SPARE_STEPS`] more.
const STEPS_EACH: usize = 64;
const SPARE_STEPS: usize = 200_000;
/// Copying or merging a state costs a step for this many variables.
const VARIABLES_PER_STEP: usize = 4;
/// A loop that runs more rounds than this is widened from there.
const UNROLLED_ROUNDS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Loops {
    /// A bound that moves in a round is given up, but for what the loop's own test says.
    Widened,
    /// Each round is run by itself, for as long as the loop is known to go on.
    Unrolled,
}

struct OutOfSteps;

/// Where a pointer leads.
#[derive(Clone, Copy)]
struct Pointer {
    variable: Id,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    /// Of a variable that is a vector.
    Component(usize),
    Other,
}

/// One call in progress.
struct Frame<'a> {
    routine: &'a Routine<'a>,
    /// By block: the state on the ways into it that have been found so far.
    arrivals: Vec<Option<State>>,
    /// By block: whether a branch that could lead there was known not to.
    was_avoided: Vec<bool>,
    returned: Option<(State, Range)>,
}

pub struct Interpreter<'a> {
    module: &'a Module,
    plan: &'a Plan<'a>,
    loops: Loops,
    /// A result as it was last computed, a constant, or what a variable starts with.
    current: IdMap<Range>,
    pointers: FxHashMap<Id, Pointer>,
    /// All that each value has held while `is_recording`.
    intervals: IdMap<Interval>,
    /// Off in the trial rounds that look for a loop's bounds.
    is_recording: bool,
    steps_left: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, plan: &'a Plan<'a>, input: &dyn Fn(Id) -> Range, loops: Loops) -> Self {
        let initial = |id: Id| match (module.storage(id), module.initializer(id)) {
            _ if !plan.is_followed[id] => Range::ANY,
            (_, Some(constant)) => Range::of_constant(module, constant),
            (Some(Storage::Local | Storage::Private | Storage::Output(_)), _) => Range::ZERO,
            (Some(_), _) => input(id),
            (None, _) => Range::of_constant(module, id),
        };
        let current = module.values.map(|id, _| initial(id));
        Self {
            module,
            plan,
            loops,
            intervals: current.map(|_, range| range.integers),
            current,
            pointers: FxHashMap::default(),
            is_recording: true,
            steps_left: SPARE_STEPS + STEPS_EACH * plan.size,
        }
    }

    /// `None` if the budget ran out.
    pub fn run(mut self) -> Option<Ranges> {
        let mut end = State::default();
        if let Some(entry) = self.plan.routines.get(&self.module.entry) {
            end = self.run_routine(entry, end).ok()?.map(|(state, _)| state).unwrap_or_default();
        }
        let is_output = |&id: &Id| matches!(self.module.storage(id), Some(Storage::Output(_)));
        let outputs = self.current.ids().filter(is_output);
        let outputs = outputs.map(|variable| (variable, self.contents(&end, variable))).collect();
        Some(Ranges { intervals: self.intervals, outputs })
    }

    fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(OutOfSteps)?;
        Ok(())
    }

    fn range(&self, id: Id) -> Range {
        self.current[id]
    }

    fn contents(&self, state: &State, variable: Id) -> Range {
        state.get(variable).unwrap_or_else(|| self.range(variable))
    }

    fn record(&mut self, id: Id, range: Range) {
        if self.is_recording {
            self.intervals[id] = self.intervals[id].hull(range.integers);
        }
    }

    fn define(&mut self, id: Id, range: Range) {
        if self.plan.is_followed[id] {
            self.current[id] = range;
            self.record(id, range);
        }
    }

    fn joined(&self, first: Option<State>, second: Option<State>) -> Option<State> {
        match (first, second) {
            (Some(first), Some(second)) => Some(first.merged(&second, |id| self.range(id), Range::hull)),
            (first, second) => first.or(second),
        }
    }

    /// The state and the result that it returns with, unless it never returns.
    fn run_routine(&mut self, routine: &'a Routine<'a>, state: State) -> Result<Option<(State, Range)>, OutOfSteps> {
        let blocks = routine.steps.len();
        self.spend(blocks / VARIABLES_PER_STEP)?;
        let mut frame =
            Frame { routine, arrivals: vec![None; blocks], was_avoided: vec![false; blocks], returned: None };
        frame.arrivals[0] = Some(state);
        self.run_blocks(&mut frame, 0, blocks)?;
        frame.returned.iter_mut().for_each(|(state, _)| state.forget(&routine.locals));
        Ok(frame.returned)
    }

    /// In block order, every way into a block comes before it, but for a loop's way back to its header.
    fn run_blocks(&mut self, frame: &mut Frame<'a>, start: usize, end: usize) -> Result<(), OutOfSteps> {
        self.spend((end - start) / VARIABLES_PER_STEP)?;
        for position in start..end {
            let Some(state) = frame.arrivals[position].take() else { continue };
            match frame.routine.steps[position].loop_end {
                Some(loop_end) => self.run_loop(frame, position, loop_end, state)?,
                None => self.run_block(frame, position, state)?,
            }
        }
        Ok(())
    }

    /// Returns the state at the start of the next round, if there may be one.
    fn run_round(
        &mut self,
        frame: &mut Frame<'a>,
        header: usize,
        end: usize,
        state: State,
    ) -> Result<Option<State>, OutOfSteps> {
        frame.was_avoided[end] = false;
        self.run_block(frame, header, state)?;
        self.run_blocks(frame, header + 1, end)?;
        Ok(frame.arrivals[header].take())
    }

    fn run_loop(
        &mut self,
        frame: &mut Frame<'a>,
        header: usize,
        end: usize,
        mut state: State,
    ) -> Result<(), OutOfSteps> {
        let unrolled_rounds = if self.loops == Loops::Unrolled { UNROLLED_ROUNDS } else { 0 };
        for _ in 0..unrolled_rounds {
            let Some(next) = self.run_round(frame, header, end, state)? else { return Ok(()) };
            state = next;
            if !frame.was_avoided[end] {
                break;
            }
        }

        // Trial rounds widen the state until a round stays within it. It then holds at the start of every round.
        let was_recording = std::mem::replace(&mut self.is_recording, false);
        let ways_out = (frame.arrivals[end].clone(), frame.returned.clone());
        let mut widest = state.clone();
        let after_round = loop {
            let next = self.run_round(frame, header, end, widest.clone())?;
            self.spend(widest.len() / VARIABLES_PER_STEP)?;
            match &next {
                Some(next) if !widest.covers(next, |id| self.range(id)) => {
                    widest = widest.merged(next, |id| self.range(id), Range::widened);
                }
                _ => break next,
            }
        };
        self.is_recording = was_recording;

        // A round starts as the loop does or as a round ends, which brings back the bounds that its test gives.
        if was_recording {
            (frame.arrivals[end], frame.returned) = ways_out;
            let every_round = self.joined(Some(state), after_round).expect("one of the two is a state");
            self.run_round(frame, header, end, every_round)?;
        }
        Ok(())
    }

    fn run_block(&mut self, frame: &mut Frame<'a>, position: usize, mut state: State) -> Result<(), OutOfSteps> {
        let step = &frame.routine.steps[position];
        self.spend(1 + step.code.len() + step.targets.len() * state.len() / VARIABLES_PER_STEP)?;
        for inst in &step.code {
            let Some(next) = self.run_instruction(inst, state)? else { return Ok(()) };
            state = next;
        }
        self.leave(frame, step, state);
        Ok(())
    }

    fn leave(&mut self, frame: &mut Frame<'a>, step: &Step, state: State) {
        if let View::Return { value } = step.terminator.view() {
            let result = value.map_or(Range::EMPTY, |value| self.range(value));
            let (earlier_state, earlier_result) = frame.returned.take().unzip();
            let result = result.hull(earlier_result.unwrap_or(Range::EMPTY));
            frame.returned = self.joined(earlier_state, Some(state)).map(|state| (state, result));
            return;
        }
        for (side, &target) in step.targets.iter().enumerate() {
            let is_true_side = side == 0;
            let arrival = self.assuming(state.clone(), &step.condition, is_true_side);
            frame.was_avoided[target] |= arrival.is_none();
            frame.arrivals[target] = self.joined(frame.arrivals[target].take(), arrival);
        }
    }

    /// The state where a condition has this truth, if it ever does.
    fn assuming(&self, state: State, condition: &Condition, truth: bool) -> Option<State> {
        match (condition, truth) {
            (Condition::Unknown, _) => Some(state),
            (Condition::Constant(value), _) => (*value == truth).then_some(state),
            (Condition::Not(inner), _) => self.assuming(state, inner, !truth),
            (Condition::Both(parts), true) | (Condition::Either(parts), false) => {
                parts.iter().try_fold(state, |state, part| self.assuming(state, part, truth))
            }
            (Condition::Both(parts), false) | (Condition::Either(parts), true) => {
                let [first, second] = parts.each_ref().map(|part| self.assuming(state.clone(), part, truth));
                self.joined(first, second)
            }
            (Condition::Compare(comparison), true) => self.assuming_comparison(state, *comparison),
            (Condition::Compare(comparison), false) => self.assuming_comparison(state, comparison.negated()),
        }
    }

    fn assuming_comparison(&self, mut state: State, comparison: Comparison) -> Option<State> {
        let operands = [comparison.left, comparison.right];
        let holders = operands.map(|operand| {
            let pointer = self.pointer(operand.holder.filter(|&holder| self.plan.is_followed[holder])?);
            (pointer.part == Part::Whole).then_some(pointer.variable)
        });
        // An earlier part of the condition may have narrowed the variable.
        let range =
            |side: usize| holders[side].map_or(self.range(operands[side].value), |it| self.contents(&state, it));
        let narrowed = comparison.narrow(range(0), range(1))?;
        for (holder, range) in holders.into_iter().zip(narrowed) {
            holder.inspect(|&variable| state.set(variable, range));
        }
        Some(state)
    }

    fn pointer(&self, id: Id) -> Pointer {
        self.pointers.get(&id).copied().unwrap_or(Pointer { variable: id, part: Part::Whole })
    }

    /// Returns the state after it, unless it is a call that never returns.
    fn run_instruction(&mut self, inst: &Inst, mut state: State) -> Result<Option<State>, OutOfSteps> {
        match inst.view() {
            View::Call { callee, arguments } => return self.call(inst.value(), callee, arguments, state),
            View::Access { base, indices } => {
                let pointer = self.pointer(base);
                let is_vector = pointer.part == Part::Whole && self.module.ty(base).scalar().is_some();
                let component = self.module.common_bits(indices[0]).filter(|&at| is_vector && at < 4);
                let part = component.map_or(Part::Other, |at| Part::Component(at as usize));
                self.pointers.insert(inst.value(), Pointer { part, ..pointer });
            }
            View::Load { pointer } => self.define(inst.value(), self.load(&state, self.pointer(pointer))),
            View::Store { pointer, value } => self.store(&mut state, self.pointer(pointer), self.range(value)),
            _ => self.define(inst.value(), operations::result(self.module, inst, |id| self.range(id))),
        }
        Ok(Some(state))
    }

    fn load(&self, state: &State, pointer: Pointer) -> Range {
        let contents = self.contents(state, pointer.variable);
        match pointer.part {
            Part::Whole => contents,
            Part::Component(at) => contents.component(at),
            Part::Other => contents.mixed(),
        }
    }

    fn store(&mut self, state: &mut State, pointer: Pointer, value: Range) {
        let mut contents = self.contents(state, pointer.variable);
        match pointer.part {
            Part::Whole => contents = value,
            Part::Component(at) => {
                contents.integers = contents.integers.hull(value.integers);
                contents.floats[at] = value.floats[0];
            }
            Part::Other => contents = contents.hull(value.mixed()),
        }
        self.record(pointer.variable, contents);
        state.set(pointer.variable, contents);
    }

    fn call(&mut self, result: Id, callee: Id, arguments: &[Id], state: State) -> Result<Option<State>, OutOfSteps> {
        for (parameter, argument) in self.module.passed(callee, arguments) {
            if self.module.is_reference(parameter) {
                self.pointers.insert(parameter, self.pointer(argument));
            } else {
                self.define(parameter, self.range(argument));
            }
        }
        let returned = self.run_routine(&self.plan.routines[&callee], state)?;
        Ok(returned.map(|(state, range)| {
            self.define(result, range);
            state
        }))
    }
}
