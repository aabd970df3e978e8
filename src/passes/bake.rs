//! Makes a constant of each parameter that the key gives a value.

use crate::base::compile_error::Result;
use crate::ir::{Id, Module, Rewrite, Storage, View};
use crate::model::{Key, Semantic};

pub fn bake(module: &mut Module, key: &Key) -> Result<()> {
    module.rewrite(|b, inst| {
        let View::Load { pointer } = inst.view() else { return Ok(Rewrite::Keep) };
        Ok(value(b, pointer, key).map_or(Rewrite::Keep, |value| Rewrite::Replace(b.floats(&[value]))))
    })
}

pub fn applies_to(module: &Module, key: &Key) -> bool {
    !key.values.is_empty() && module.used_variables().iter().any(|&(id, _)| value(module, id, key).is_some())
}

fn value(module: &Module, variable: Id, key: &Key) -> Option<f32> {
    let Storage::Uniform(uniform) = module.storage(variable)? else { return None };
    match key.value_of(&uniform.name)?.numbers()[..] {
        // GLSL has no literal for an infinity.
        [value] if uniform.semantic == Semantic::Parameter => Some(value.clamp(f32::MIN, f32::MAX)),
        _ => None,
    }
}
