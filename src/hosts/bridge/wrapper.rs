//! Wraps a stage's body in librashader's shape, which the bridge host's engine rewrites for LÖVE.

use super::built_in_constant;
use crate::base::Stage;
use crate::base::dialect::Dialect;
use crate::hosts::MEDIUMP_FALLBACK;
use crate::ir::{Module, Type};
use crate::model::{Key, Uniform, Value};
use crate::passes::{ENTRY_WITH_ARGUMENTS, Layout};

/// A standalone compiler needs the line. Inside LÖVE, which has it already, a driver would refuse it this late.
const DERIVATIVES: &str = "\
#ifndef LOVE_HIGHP_OR_MEDIUMP
#extension GL_OES_standard_derivatives : enable
#endif
";

/// The engine turns `main` into `effect`, which LÖVE has declared at this precision. On a desktop it also validates the
/// text as desktop GLSL.
const PRECISION_OF_MAIN: &str = "#ifdef GL_ES\nprecision mediump float;\n#endif\n";

/// See [`super::alpha`].
const OPAQUE: &str = "    if (SFX_KEEP_ALPHA == 0) sfx_colour.a = 1.0;\n";
const ALPHA_SWITCH: &str = "#ifndef SFX_KEEP_ALPHA\n#define SFX_KEEP_ALPHA 0\n#endif\n";

/// A fragment stage's text, with its switch set after the `#version` line.
pub fn keeping_alpha(fragment: &str) -> String {
    fragment.replacen('\n', "\n#define SFX_KEEP_ALPHA 1\n", 1)
}

/// The GLSL of a uniform's value, if that is known now. The uniform is then no member of the struct.
fn constant(uniform: &Uniform, key: &Key) -> Option<String> {
    let settled =
        key.value_of(&uniform.name).map(Value::numbers).filter(|numbers| numbers.len() == uniform.count as usize);
    let numbers = settled.or_else(|| built_in_constant(uniform.semantic).map(|number| vec![number]))?;
    let literals: Vec<String> = numbers.iter().map(|number| format!("{number:?}")).collect();
    Some(format!("{}({})", Type::floats(uniform.count), literals.join(", ")))
}

pub fn wrap(module: &Module, layout: &Layout, body: &str, dialect: Dialect, key: &Key) -> String {
    // SPIRV-Cross writes its `main` last.
    let functions = body.rsplit_once("void main()").map_or(body, |(functions, _)| functions);
    let [push, ubo] = ["PUSH", "UBO"].map(|block| format!("LIBRA_{block}_{}", module.stage.name().to_uppercase()));
    let mut members = String::new();
    let mut arguments = Vec::new();
    for uniform in &layout.uniforms {
        arguments.push(constant(uniform, key).unwrap_or_else(|| {
            members += &format!("    {} {};\n", Type::floats(uniform.count), uniform.name);
            format!("{push}_INSTANCE.{}", uniform.name)
        }));
    }
    let block = |name: &str, members: &str| match members {
        "" => String::new(),
        _ => format!("struct {name}\n{{\n{members}}};\n\nuniform {name} {name}_INSTANCE;\n\n"),
    };
    let blocks = block(&ubo, "    mat4 MVP;\n") + block(&push, &members).as_str();
    let call = format!("{ENTRY_WITH_ARGUMENTS}({});", arguments.join(", "));
    let version = dialect.version();
    match module.stage {
        // Of the engine's matrix, only which way is up counts: every pass fills its target.
        Stage::Vertex => format!(
            "#version {version}\n{functions}{blocks}attribute vec4 Position;\nattribute vec2 TexCoord;\n\nvoid main()\n{{\n    \
             sfx_corner = TexCoord;\n    {call}\n    \
             sfx_clip.y *= sign(({ubo}_INSTANCE.MVP * Position).y * (sfx_corner.y - 0.5));\n    \
             gl_Position = vec4(sfx_clip.xy, 0.0, sfx_clip.w);\n}}\n"
        ),
        Stage::Fragment => format!(
            "#version {version}\n{}{}{functions}{blocks}{ALPHA_SWITCH}{}void main()\n{{\n    {call}\n{OPAQUE}    \
             gl_FragData[0] = sfx_colour;\n}}\n",
            if dialect.is_es() && layout.needs.derivatives { DERIVATIVES } else { "" },
            if dialect.is_es() { MEDIUMP_FALLBACK } else { "" },
            if dialect.is_es() { PRECISION_OF_MAIN } else { "" },
        ),
    }
}
