//! Makes each input of the game, of whatever type, a private variable that is filled from `vec4` uniforms.

use crate::base::Code;
use crate::base::compile_error::{CompileError, Position, Result};
use crate::ir::{Builder, Id, Module, Storage, Type, UniformName};
use crate::model::Semantic;

/// The most numbers in one input: as many as OpenGL 3 promises a stage.
const MOST_NUMBERS: u32 = 1_024;

pub fn lower(module: &mut Module) -> Result<()> {
    for (variable, storage) in module.used_variables() {
        let Storage::Uniform(UniformName { name, semantic: Semantic::Input }) = storage else { continue };
        if module.ty(variable).scalars() > MOST_NUMBERS {
            let message = format!("the input `{name}` has more than the limit of {MOST_NUMBERS} numbers");
            return Err(CompileError::new(Code::Limit, message, Position::Name(name.to_string())));
        }
        module.set_storage(variable, Storage::Private);
        module.prepend(|b| fill(b, variable, &name, &mut 0));
    }
    Ok(())
}

/// `taken` counts the numbers so far. They are packed with no gaps, and a matrix by columns.
fn fill(b: &mut Builder, pointer: Id, name: &str, taken: &mut u32) {
    let Type::Vector(scalar, size) = *b.ty(pointer) else {
        for index in 0..b.ty(pointer).size() {
            let part = b.part_pointer(pointer, index);
            fill(b, part, name, taken);
        }
        return;
    };
    let numbers: Vec<Id> = (*taken..*taken + size).map(|position| number(b, name, position)).collect();
    *taken += size;
    let floats = b.construct(Type::floats(size), &numbers);
    let value = b.convert(floats, scalar);
    b.store(pointer, value);
}

fn number(b: &mut Builder, name: &str, position: u32) -> Id {
    let uniform = UniformName { name: format!("{name}[{}]", position / 4).into(), semantic: Semantic::Input };
    let vector = b.load_global(Storage::Uniform(uniform), Type::floats(4));
    b.part(vector, position % 4)
}
