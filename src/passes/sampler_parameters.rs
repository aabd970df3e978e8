//! Copies each function that takes a sampler, once for each sampler that it is given.
//! Every image instruction then names a global, whose size and state are known.

use rustc_hash::FxHashMap;

use crate::base::compile_error::Result;
use crate::ir::{Function, Id, Module, Type, View};

pub fn lower(module: &mut Module) -> Result<()> {
    let is_sampler = |module: &Module, id: Id| *module.ty(id) == Type::Sampler;
    let mut generic: FxHashMap<Id, Function> = FxHashMap::default();
    let mut pending = Vec::new();
    for function in std::mem::take(&mut module.functions) {
        if module.parameters(function.id).iter().any(|&parameter| is_sampler(module, parameter)) {
            generic.insert(function.id, function);
        } else {
            pending.push(function);
        }
    }
    // By each sampler parameter, and the sampler that it stands for.
    let mut copies: FxHashMap<Vec<(Id, Id)>, Id> = FxHashMap::default();
    while let Some(mut function) = pending.pop() {
        for inst in function.code_mut() {
            let View::Call { callee, arguments } = inst.view() else { continue };
            let Some(original) = generic.get(&callee) else { continue };
            let (samplers, others): (Vec<_>, Vec<_>) =
                module.passed(callee, arguments).partition(|&(parameter, _)| is_sampler(module, parameter));
            let copy = *copies.entry(samplers).or_insert_with_key(|samplers| {
                let copy = module.specialise(original, samplers);
                let id = copy.id;
                pending.push(copy);
                id
            });
            inst.set_call(copy, others.into_iter().map(|(_, argument)| argument));
        }
        module.functions.push(function);
    }
    module.retain_reachable();
    Ok(())
}
