//! Finds the indices that Appendix A allows: expressions of constants and loop counters.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Builder, DefUse, Id, Inst, Kind, Module, Op, View};

/// An index with more instructions than this is not copied to each of its uses.
const MAX_INSTRUCTION_COUNT: usize = 32;

/// The definition of each allowed index, and of each value that it is computed from.
pub struct CounterExpressions(FxHashMap<Id, Inst>);

impl CounterExpressions {
    pub fn new(module: &Module, counters: &FxHashSet<Id>) -> Self {
        let def_use = DefUse::new(module);
        let mut definitions = FxHashMap::default();
        for inst in module.code() {
            let indices = match inst.view() {
                View::Access { indices, .. } => indices,
                View::Pick { index, .. } => &[index],
                _ => continue,
            };
            let slices = indices.iter().filter_map(|&index| list_instructions(module, &def_use, counters, index));
            definitions.extend(slices.flatten().map(|inst| (inst.value(), inst.clone())));
        }
        Self(definitions)
    }

    pub fn contains(&self, value: Id) -> bool {
        self.0.contains_key(&value)
    }

    /// SPIRV-Cross puts a value that is used twice into a variable, so each use gets a copy of its own.
    pub fn recompute(&self, b: &mut Builder, value: Id) -> Id {
        let Some(mut inst) = self.0.get(&value).cloned() else { return value };
        inst.replace_operands(|operand| Some(self.recompute(b, operand)));
        let ty = b.ty(value).clone();
        let copy = b.add(ty, Kind::Result);
        inst.result = Some(copy);
        b.code.push(inst);
        copy
    }
}

/// The instructions that compute `index`, with repeats. `None` if it is not allowed.
fn list_instructions<'a>(
    module: &Module,
    def_use: &DefUse<'a>,
    counters: &FxHashSet<Id>,
    index: Id,
) -> Option<Vec<&'a Inst>> {
    let (mut instructions, mut pending) = (Vec::new(), vec![index]);
    while let Some(value) = pending.pop() {
        if module.is_constant(value) {
            continue;
        }
        let inst = def_use.definition(value).filter(|_| instructions.len() < MAX_INSTRUCTION_COUNT)?;
        match inst.view() {
            View::Load { pointer } if counters.contains(&pointer) => {}
            View::Other { operands } if !matches!(inst.op, Op::DPdx | Op::DPdy | Op::Fwidth) => {
                pending.extend(operands)
            }
            _ => return None,
        }
        instructions.push(inst);
    }
    Some(instructions)
}
