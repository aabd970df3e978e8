//! Keeps each call before the writes that follow it.
//!
//! SPIRV-Cross writes a pure call where its result is used, unless a variable that it reads changes first. It does not
//! see the variables inside a computed argument, since glslang's own code passes only pointers.

use rustc_hash::FxHashSet;

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Id, IdMap, Inst, Memory, Module, Op, Rewrite, View};

/// Gives each call that could be moved past a write a variable for its result.
pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let at_risk = calls_at_risk(module);
    if at_risk.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| match inst.view() {
        View::Call { callee, arguments } if at_risk.contains(&inst.value()) => {
            let result = b.call_directly(callee, arguments);
            let variable = b.local_copy(result);
            Ok(Rewrite::Replace(b.load(variable)))
        }
        _ => Ok(Rewrite::Keep),
    })
}

/// Whether each value's text is more than a variable, or a constant part of one.
fn computed_values(module: &Module) -> IdMap<bool> {
    let mut is_computed = module.values.filled(false);
    for inst in module.code() {
        let Some(result) = inst.result else { continue };
        is_computed[result] = match inst.view() {
            View::Load { pointer } => is_computed[pointer],
            View::Access { base, indices } => {
                is_computed[base] || indices.iter().any(|&index| !module.is_constant(index))
            }
            _ => true,
        };
    }
    is_computed
}

fn calls_at_risk(module: &Module) -> FxHashSet<Id> {
    let with_effects = Memory::new(module).functions_with_effects(module);
    let is_computed = computed_values(module);
    let code: Vec<&Inst> = module.code().collect();
    // For each value, the position of the last statement that its text may end up in.
    let mut written_at = module.values.filled(0);
    let mut next_write = usize::MAX;
    let mut at_risk = FxHashSet::default();
    for (position, inst) in code.into_iter().enumerate().rev() {
        let calls_writer = inst.callee().is_some_and(|callee| with_effects.contains(&callee));
        let writes = matches!(inst.op, Op::Store | Op::LoopMerge) || calls_writer;
        let mut latest = inst.result.filter(|_| !writes).map_or(position, |result| written_at[result]);
        if let View::Call { arguments, .. } = inst.view()
            && next_write < latest
            && arguments.iter().any(|&argument| is_computed[argument])
        {
            at_risk.insert(inst.value());
            latest = position;
        }
        inst.operands().iter().for_each(|&operand| written_at[operand] = written_at[operand].max(latest));
        if writes {
            next_write = position;
        }
    }
    at_risk
}
