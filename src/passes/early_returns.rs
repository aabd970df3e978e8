//! For a host that cannot take `return;`: a function that returns early with no value returns a `bool`.

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Function, Id, Inst, Module, Op, Rewrite, Type, View};

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let changed: Vec<Id> =
        module.functions.iter().filter(|function| returns_early(function)).map(|function| function.id).collect();
    for &function in &changed {
        module.values[function].ty = Type::BOOL;
    }
    module.rewrite(|b, inst| {
        match inst.view() {
            View::Return { value: None } if changed.contains(&b.current_function()) => {
                *inst = Inst::return_with(Some(b.bool(true)));
            }
            View::Call { callee, .. } if changed.contains(&callee) => b.values[inst.value()].ty = Type::BOOL,
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

/// SPIRV-Cross leaves out the `return` that ends a function.
fn returns_early(function: &Function) -> bool {
    function.blocks.iter().rev().skip(1).any(|block| block.terminator().op == Op::Return)
}
