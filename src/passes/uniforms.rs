//! Makes each uniform a float or a float vector that is only ever loaded whole, and the transform a constant.

use rustc_hash::FxHashMap;

use crate::base::Code;
use crate::base::compile_error::{CompileError, Position, Result};
use crate::ir::{Builder, Constant, Id, Kind, Module, Rewrite, Scalar, Storage, Type, UniformName, View};
use crate::model::Semantic;

/// From 0..1 to -1..1.
pub const TRANSFORM: [[f32; 4]; 4] =
    [[2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 2.0, 0.0], [-1.0, -1.0, 0.0, 1.0]];

/// What a pointer into a uniform vector leads to.
#[derive(Clone, Copy)]
struct Component {
    uniform: Id,
    index: Id,
}

pub fn lower(module: &mut Module) -> Result<()> {
    for (variable, storage) in module.used_variables() {
        let Storage::Uniform(uniform) = storage else { continue };
        check_type(&uniform, module.ty(variable))?;
        if uniform.semantic == Semantic::Transform {
            let columns = TRANSFORM.iter().map(|column| module.floats(column)).collect();
            let initializer = Some(module.constant(module.ty(variable).clone(), Constant::Composite(columns)));
            module.values[variable].kind = Kind::Variable { storage: Storage::Private, initializer };
        }
    }

    let is_uniform = |module: &Module, id: Id| matches!(module.storage(id), Some(Storage::Uniform(_)));
    let mut components: FxHashMap<Id, Component> = FxHashMap::default();
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::Access { base, indices: &[index] } if is_uniform(b, base) => {
                components.insert(inst.value(), Component { uniform: base, index });
                Rewrite::Remove
            }
            View::Load { pointer } if is_uniform(b, pointer) && b.ty(pointer).is_integer() => {
                Rewrite::Replace(load_from_float(b, pointer))
            }
            View::Load { pointer } => match components.get(&pointer) {
                Some(&component) => Rewrite::Replace(load_component(b, component)),
                None => Rewrite::Keep,
            },
            _ => Rewrite::Keep,
        })
    })
}

fn load_component(b: &mut Builder, Component { uniform, index }: Component) -> Id {
    let vector = b.load(uniform);
    match b.common_bits(index) {
        Some(constant) => b.part(vector, constant),
        None => b.pick(vector, index),
    }
}

fn load_from_float(b: &mut Builder, uniform: Id) -> Id {
    let storage = b.storage(uniform).expect("a variable").clone();
    let scalar = b.ty(uniform).scalar().expect("an integer");
    let float = b.load_global(storage, Type::FLOAT);
    b.convert(float, scalar)
}

fn check_type(UniformName { name, semantic }: &UniformName, ty: &Type) -> Result<()> {
    let wanted = match semantic.size() {
        16 => Type::Matrix { columns: 4, rows: 4 },
        size => Type::floats(size),
    };
    let is_number = matches!(ty, Type::Vector(Scalar::Float | Scalar::Int | Scalar::Uint, 1));
    if *ty == wanted || wanted == Type::FLOAT && is_number {
        return Ok(());
    }
    let expected = match (semantic, wanted) {
        (Semantic::Parameter | Semantic::TextureSize, _) => {
            format!("a `float` parameter, the `vec4` size of a texture, or declared by `#pragma shaderfx input {name}`")
        }
        (_, Type::Vector(_, 1)) => "one number".into(),
        (_, Type::Matrix { .. }) => "a `mat4`".into(),
        (_, vector) => format!("a `{vector}`"),
    };
    let message = format!("the uniform `{name}` has the type `{ty}`, but must be {expected}");
    Err(CompileError::new(Code::UniformType, message, Position::Name(name.to_string())))
}
