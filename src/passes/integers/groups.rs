//! The ids that must share a representation: a variable, the pointers into it, and copies of an array or struct.

use crate::ir::{Id, IdMap, Module, View};

/// Disjoint sets of ids.
pub struct Groups {
    leaders: IdMap<Id>,
}

impl Groups {
    /// Each id in a group of its own.
    pub fn apart(module: &Module) -> Self {
        Self { leaders: module.values.map(|id, _| id) }
    }

    pub fn of_module(module: &Module) -> Self {
        let mut groups = Self::apart(module);
        let is_aggregate = |id: Id| module.ty(id).scalar().is_none() && module.ty(id).holds_integer();
        for function in &module.functions {
            for inst in function.code() {
                match inst.view() {
                    View::Access { base, .. } => groups.join(base, inst.value()),
                    View::Return { value: Some(value) } if is_aggregate(function.id) => groups.join(function.id, value),
                    View::Call { callee, arguments } => {
                        groups.join(callee, inst.value());
                        for (parameter, argument) in module.passed(callee, arguments) {
                            if module.is_reference(parameter) || is_aggregate(parameter) {
                                groups.join(parameter, argument);
                            }
                        }
                    }
                    _ => groups.join_all(inst.ids().filter(|&id| is_aggregate(id))),
                }
            }
        }
        groups
    }

    /// The id that stands for the group.
    pub fn leader(&self, mut id: Id) -> Id {
        while self.leaders[id] != id {
            id = self.leaders[id];
        }
        id
    }

    fn join(&mut self, a: Id, b: Id) {
        let leader_a = self.leader(a);
        let leader_b = self.leader(b);
        for member in [leader_a, leader_b, a, b] {
            self.leaders[member] = leader_a.min(leader_b);
        }
    }

    pub fn join_all(&mut self, mut ids: impl Iterator<Item = Id>) {
        if let Some(first) = ids.next() {
            ids.for_each(|other| self.join(first, other));
        }
    }
}
