//! Which variable each pointer leads into, and which variables are written.

use rustc_hash::FxHashSet;

use crate::ir::{Id, IdMap, Inst, Module, View};

pub struct Memory {
    roots: IdMap<Id>,
    writes: IdMap<u32>,
}

impl Memory {
    /// Callees must come before their callers, as [`Module::retain_reachable`] leaves them.
    pub fn new(module: &Module) -> Self {
        let mut memory = Self { roots: module.values.map(|id, _| id), writes: module.values.filled(0) };
        for inst in module.code() {
            match inst.view() {
                View::Access { base, .. } => memory.roots[inst.value()] = memory.root(base),
                View::Store { pointer, .. } => memory.count_write(pointer),
                View::Call { callee, arguments } => {
                    for (parameter, argument) in module.passed(callee, arguments) {
                        if memory.write_count(parameter) > 0 {
                            memory.count_write(argument);
                        }
                    }
                }
                _ => {}
            }
        }
        memory
    }

    /// The variable or parameter that a pointer leads into. Any other id is its own root.
    pub fn root(&self, id: Id) -> Id {
        self.roots.get(id).copied().unwrap_or(id)
    }

    /// How many stores and calls write to a variable or parameter.
    pub fn write_count(&self, variable: Id) -> u32 {
        self.writes[variable]
    }

    pub fn is_unwritten(&self, variable: Id) -> bool {
        self.writes.get(variable) == Some(&0)
    }

    /// The functions that write something other than their own variables.
    pub fn functions_with_effects(&self, module: &Module) -> FxHashSet<Id> {
        let mut found = FxHashSet::default();
        for function in &module.functions {
            let has_effect = |inst: &Inst| match inst.view() {
                View::Store { pointer, .. } => !module.is_local(self.root(pointer)),
                View::Call { callee, .. } => found.contains(&callee),
                _ => false,
            };
            if function.code().any(has_effect) {
                found.insert(function.id);
            }
        }
        found
    }

    fn count_write(&mut self, pointer: Id) {
        let root = self.root(pointer);
        self.writes[root] += 1;
    }
}
