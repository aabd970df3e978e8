//! Proves bounds on a module's integers, by running it on ranges in place of numbers.
//!
//! **Assumes** that each input lies in the range that the caller gives, that a variable which is read before it is set
//! holds zero, and that a value computed in a loop leaves it only through a variable, as in glslang's code. What GLSL
//! leaves undefined is not bounded: a NaN, or a float too large for the integer that it becomes.
//!
//! **Guarantees** that every value which an integer takes lies in its interval, however a driver rounds floats. What
//! cannot be proved within a budget of steps, which grows in line with the module, may be any integer.

mod conditions;
mod interpreter;
mod interval;
mod operations;
mod plan;
mod range;
mod span;
mod state;

pub use interval::Interval;
pub use range::Range;
use rustc_hash::FxHashMap;
pub use span::Span;

use self::interpreter::{Interpreter, Loops};
use self::plan::Plan;
use crate::ir::{Id, IdMap, Module};

/// Which floats are followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    /// An integer that is made from a float may be anything.
    None,
    /// Those that become integers.
    Converted,
    /// Those, and the stage's outputs.
    ConvertedAndOutputs,
}

pub struct Ranges {
    /// All that each result, constant or variable ever holds. Empty in code that never runs.
    intervals: IdMap<Interval>,
    /// What each output variable holds at the end.
    outputs: FxHashMap<Id, Range>,
}

impl Ranges {
    /// `input` gives the range of a uniform or an input variable. Loops are run round by round, which takes longer and
    /// also bounds their sums, only if the quick result is not `good_enough`.
    pub fn find(
        module: &Module,
        floats: Floats,
        input: &dyn Fn(Id) -> Range,
        good_enough: impl Fn(&Self) -> bool,
    ) -> Self {
        let plan = Plan::new(module, floats);
        let run = |loops| Interpreter::new(module, &plan, input, loops).run();
        match run(Loops::Widened) {
            Some(quick) if good_enough(&quick) => quick,
            Some(quick) => run(Loops::Unrolled).unwrap_or(quick),
            None => Self::unproved(module),
        }
    }

    fn unproved(module: &Module) -> Self {
        let interval = |id| match module.as_constant(id) {
            Some(_) => Range::of_constant(module, id).integers,
            None => Interval::FULL,
        };
        Self { intervals: module.values.map(|id, _| interval(id)), outputs: FxHashMap::default() }
    }

    pub fn interval(&self, id: Id) -> Interval {
        self.intervals[id]
    }

    pub fn output(&self, variable: Id) -> Range {
        self.outputs.get(&variable).copied().unwrap_or(Range::ANY)
    }
}
