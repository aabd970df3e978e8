//! Makes the uniforms the arguments of a function, so that the host's `main` can pass a uniform or a constant for each.

use crate::base::compile_error::Result;
use crate::ir::{EXACT, Id, Kind, Module, Storage, Type, UniformName};
use crate::model::Uniform;

pub const ENTRY_WITH_ARGUMENTS: &str = "sfx_main";

pub fn take_uniforms(module: &mut Module, uniforms: &[(&UniformName, Uniform)]) -> Result<()> {
    let main = module.entry;
    let variables = module.used_variables();
    let types = uniforms.iter().map(|(_, uniform)| Type::floats(uniform.count));
    let parameters: Vec<Id> = types.map(|ty| module.add(ty, Kind::Parameter { by_reference: false })).collect();
    let entry = module.procedure(&parameters, |b| {
        for (variable, storage) in variables {
            let Storage::Uniform(name) = storage else { continue };
            let position = uniforms.iter().position(|(own, _)| **own == name).expect("every uniform is listed");
            b.set_storage(variable, Storage::Private);
            b.store(variable, parameters[position]);
        }
        b.call(main, &[]);
        Ok(())
    })?;
    module.set_name(entry, &format!("{EXACT}{ENTRY_WITH_ARGUMENTS}"));
    // SPIRV-Cross writes only what `main` calls. The host's own `main` takes the place of this one.
    module.entry = module.procedure(&[], |b| {
        let zeros: Vec<Id> = parameters.iter().map(|&parameter| b.filled_like(parameter, 0)).collect();
        b.call(entry, &zeros);
        Ok(())
    })?;
    Ok(())
}
