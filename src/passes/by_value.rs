//! Passes by value what a function only reads. glslang passes nearly everything through a temporary variable.

use rustc_hash::FxHashSet;

use crate::base::compile_error::Result;
use crate::ir::{Id, Kind, Memory, Module, Rewrite, Type, View};

pub fn pass_by_value(module: &mut Module) -> Result<()> {
    let parameters = choose_parameters(module);
    for &parameter in &parameters {
        module.values[parameter].kind = Kind::Parameter { by_reference: false };
    }
    // The parameters, and the values that stand for pointers into them.
    let mut former_pointers = parameters.clone();
    module.rewrite(|b, inst| {
        match inst.view() {
            View::Call { callee, .. } => {
                for (parameter, argument) in b.parameters(callee).iter().zip(inst.arguments_mut()) {
                    if parameters.contains(parameter) && !former_pointers.contains(argument) {
                        *argument = b.load(*argument);
                    }
                }
            }
            View::Load { pointer } if former_pointers.contains(&pointer) => return Ok(Rewrite::Replace(pointer)),
            View::Access { base, indices } if former_pointers.contains(&base) => {
                let path: Vec<u32> = indices.iter().filter_map(|&index| b.common_bits(index)).collect();
                let part = path.into_iter().fold(base, |value, index| b.part(value, index));
                former_pointers.insert(part);
                return Ok(Rewrite::Replace(part));
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

fn choose_parameters(module: &Module) -> FxHashSet<Id> {
    let memory = Memory::new(module);
    let is_only_read = |&&parameter: &&Id| {
        let is_plain =
            !module.ty(parameter).contains(&|ty| matches!(ty, Type::Array(..) | Type::Sampler | Type::Foreign(_)));
        module.is_reference(parameter) && memory.write_count(parameter) == 0 && is_plain
    };
    let mut chosen = FxHashSet::default();
    for function in &module.functions {
        chosen.extend(module.parameters(function.id).iter().filter(is_only_read));
    }
    // A value has no computed index, and cannot be handed on as a pointer. Callees come first.
    for inst in module.code() {
        match inst.view() {
            View::Access { base, indices } if !indices.iter().all(|&index| module.is_constant(index)) => {
                chosen.remove(&memory.root(base));
            }
            View::Call { callee, arguments } => {
                for (parameter, argument) in module.passed(callee, arguments) {
                    if !chosen.contains(&parameter) {
                        chosen.remove(&memory.root(argument));
                    }
                }
            }
            _ => {}
        }
    }
    chosen
}
