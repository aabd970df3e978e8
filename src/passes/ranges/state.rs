//! What the followed variables hold at one place in the code.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Range;
use crate::ir::Id;

/// A variable that is not listed still holds what it started with. Copies share the list until one changes.
#[derive(Clone, Default)]
pub struct State(Rc<FxHashMap<Id, Range>>);

impl State {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, variable: Id) -> Option<Range> {
        self.0.get(&variable).copied()
    }

    pub fn set(&mut self, variable: Id, range: Range) {
        Rc::make_mut(&mut self.0).insert(variable, range);
    }

    pub fn forget(&mut self, variables: &[Id]) {
        for variable in variables.iter().filter(|variable| self.0.contains_key(variable)).collect::<Vec<_>>() {
            Rc::make_mut(&mut self.0).remove(variable);
        }
    }

    /// Combines what each variable holds here and in `other`. `initial` gives what it started with.
    pub fn merged(&self, other: &Self, initial: impl Fn(Id) -> Range, combine: fn(Range, Range) -> Range) -> Self {
        if Rc::ptr_eq(&self.0, &other.0) {
            return self.clone();
        }
        let only_in_other = other.0.keys().filter(|variable| !self.0.contains_key(variable));
        let merged = self.0.keys().chain(only_in_other).map(|&variable| {
            let [own, others] = [self, other].map(|state| state.get(variable).unwrap_or_else(|| initial(variable)));
            (variable, combine(own, others))
        });
        Self(Rc::new(merged.collect()))
    }

    /// Whether it allows all that `other` does.
    pub fn covers(&self, other: &Self, initial: impl Fn(Id) -> Range) -> bool {
        let merged = self.merged(other, &initial, Range::hull);
        merged.0.iter().all(|(&variable, range)| *range == self.get(variable).unwrap_or_else(|| initial(variable)))
    }
}
