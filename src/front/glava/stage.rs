//! Compiles a pass, and fills its uniforms by their roles.

use crate::base::compile_error::{CompileError, Position, Result};
use crate::base::{Code, Stage};
use crate::front::glsl::{self, Spirv};
use crate::front::named_textures::size_name;
use crate::ir::{Builder, Id, Module, Naming, Scalar, Storage, Type, UniformName};
use crate::model::{Role, Semantic};

/// The prelude's uniform with the size of the target.
pub const TARGET: &str = "sfx_target";

const VERTEX: &str = "#version 330
in vec2 corner;
void main() { gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0); }
";

/// `glava --stdin` takes the type as an argument, which no file records. The first is its default.
const STDIN_TYPES: [&str; 6] = ["vec4", "float", "int", "bool", "vec3", "vec2"];
const STDIN_DEFINITION: &str = "#define STDIN ";

/// `value` is a `vec4`.
pub fn define_stdin(value: &str) -> String {
    format!("{STDIN_DEFINITION}{}({value})\n", STDIN_TYPES[0])
}

/// `STDIN` has the first type with which the pass compiles.
pub fn compile(fragment: &str, stage: Stage) -> Result<Spirv> {
    let text = if stage == Stage::Vertex { VERTEX } else { fragment };
    glsl::compile_loose(stage, text).or_else(|error| {
        let Some((before, after)) = text.split_once(&[STDIN_DEFINITION, STDIN_TYPES[0]].concat()) else {
            return Err(error);
        };
        let compile_with = |ty| glsl::compile_loose(stage, &[before, STDIN_DEFINITION, ty, after].concat()).ok();
        STDIN_TYPES[1..].iter().copied().find_map(compile_with).ok_or(error)
    })
}

struct GlavaNaming;

impl Naming for GlavaNaming {
    /// Until its role is looked up. No role has this meaning, so the uniform that fills it is another.
    fn semantic(&self, _: &str, _: &Type) -> Semantic {
        Semantic::ViewportSize
    }

    fn texture_size_name(&self, sampler: &str) -> String {
        size_name(sampler)
    }

    fn target_size_name(&self) -> &str {
        TARGET
    }
}

/// The IR of what [`compile`] gave.
pub fn read_stage(roles: &[(String, Role)], spirv: &Spirv, stage: Stage) -> Result<Module> {
    let mut module = spirv.read(stage, &GlavaNaming)?;
    for (variable, storage) in module.used_variables() {
        let Storage::Uniform(UniformName { name, .. }) = storage else { continue };
        let error = |code, message| CompileError::new(code, message, Position::Name(name.to_string()));
        let Some((_, role)) = roles.iter().find(|(own, _)| **own == *name) else {
            let message = format!("nothing supplies the uniform `{name}`; give it a role with `#request uniform`");
            return Err(error(Code::UnsuppliedUniform, message));
        };
        let (fits, wanted) = match (role, module.ty(variable)) {
            (Role::Stream(_), ty) => {
                (matches!(ty, Type::Struct(members) if **members == [Type::FLOAT]), "a `sampler1D`")
            }
            (Role::TargetSize, ty) => (is_numeric(ty, 2), "an `ivec2`"),
            (_, ty) => (is_numeric(ty, 1), "one number"),
        };
        if !fits {
            return Err(error(Code::UniformType, format!("for its role, the uniform `{name}` must be {wanted}")));
        }
        module.set_storage(variable, Storage::Private);
        module.prepend(|b| fill(b, variable, role));
    }
    Ok(module)
}

fn is_numeric(ty: &Type, count: u32) -> bool {
    matches!(*ty, Type::Vector(scalar, size) if scalar != Scalar::Bool && size == count)
}

fn fill(b: &mut Builder, variable: Id, role: &Role) {
    let mut uniform = |name: &str, semantic, size| {
        b.load_global(Storage::Uniform(UniformName { name: name.into(), semantic }), Type::floats(size))
    };
    let floats = match role {
        Role::TargetSize => uniform(TARGET, Semantic::TargetSize, 4),
        Role::Parameter(id) => uniform(id, Semantic::Parameter, 1),
        Role::Input(name) => uniform(name, Semantic::Input, 1),
        Role::Constant(number) | Role::Stream(number) => b.floats(&[*number as f32]),
    };
    let value = match b.ty(variable).clone() {
        Type::Vector(scalar, size) => {
            let part = b.slice(floats, 0, size);
            b.convert(part, scalar)
        }
        stream => b.construct(stream, &[floats]),
    };
    b.store(variable, value);
}
