//! Wraps a stage's body as LÖVE wants it.

use std::collections::BTreeSet;

use crate::base::dialect::Dialect;
use crate::base::{PerStage, Stage};
use crate::hosts::MEDIUMP_FALLBACK;
use crate::ir::{Constant, Inst, Kind, Module, Port, Storage, Type, constant_id};
use crate::model::{Feed, Switch};

/// LÖVE's `Texel` wrapper, which `texture2D` means on a GLSL 3 device, rounds to mediump.
const PLAIN_TEXTURE2D: &str = "\
#if __VERSION__ >= 130
#undef texture
#undef texture2D
#define texture2D texture
#endif
";

/// Only the sign of LÖVE's matrix is used: which way up a canvas is differs between its versions, and multiplying
/// would round the position.
const QUAD_ENTRY: &str = "\
vec4 position(mat4 clip_from_local, vec4 unused)
{
    sfx_corner = VertexTexCoord.xy;
    sfx_main();
    return vec4(sfx_clip.x, sfx_clip.y * sign(clip_from_local[1][1]), 0.0, sfx_clip.w);
}
";

/// `void effect()` has no prototype at another precision to disagree with. The switch is a plain `if`, so that
/// validation covers every setting.
const FRAGMENT_ENTRY: &str = "\
#ifndef SFX_OUTPUT
#define SFX_OUTPUT 0
#endif
void effect()
{
    sfx_main();
    if (SFX_OUTPUT > 0)
    {
        sfx_colour = clamp(sfx_colour, 0.0, 1.0);
        vec3 c = sfx_colour.rgb;
        if (SFX_OUTPUT > 1) c = mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
        sfx_colour.rgb = c;
        if (SFX_OUTPUT == 2)
        {
            sfx_colour = floor(sfx_colour * 255.0 + 0.5) / 255.0;
            c = sfx_colour.rgb;
            sfx_colour.rgb = mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
        }
    }
";

/// WebGL 1 has no 8-bit target that LÖVE can use.
const ROUNDING: &str = "\
#ifndef SFX_ROUND
#define SFX_ROUND 0
#endif
    if (SFX_ROUND > 0) sfx_colour = floor(clamp(sfx_colour, 0.0, 1.0) * 255.0 + 0.5) / 255.0;
";

const FRAGMENT_END: &str = "\
#ifndef SFX_OPAQUE
#define SFX_OPAQUE 0
#endif
    if (SFX_OPAQUE > 0) sfx_colour.a = 1.0;
    love_PixelColor = sfx_colour;
}
";

/// A runtime that probes a program draws a triangle with this texture coordinate, and the triangle covers the target.
const EFFECT_ENTRY_START: &str = "\
vec4 position(mat4 clip_from_local, vec4 local)
{
    bool sfx_is_probe = VertexTexCoord.x < -1.0e9;
    vec4 sfx_uv = sfx_is_probe ? vec4(0.0) : VertexTexCoord;
";

/// An effect gives its position in the game's coordinates, and its depth as it is to be tested.
const EFFECT_ENTRY_END: &str = "\
    sfx_main();
    if (sfx_is_probe) return vec4(4.0 * local.xy - 1.0, 0.0, 1.0);
    vec4 sfx_placed = clip_from_local * vec4(sfx_clip.xy, 0.0, sfx_clip.w);
    return vec4(sfx_placed.xy, sfx_clip.z, sfx_placed.w);
}
";

fn vertex_entry(module: &Module) -> String {
    let mut text = match module.feed {
        Feed::Quad => return QUAD_ENTRY.into(),
        Feed::Sprites { .. } => format!("uniform vec4 sfx_sprites[{}];\n", Feed::SPRITE_VECTORS),
        Feed::Mesh => String::new(),
    };
    text.push_str(EFFECT_ENTRY_START);
    for (_, storage) in module.used_variables() {
        let Storage::Port(port @ Port::Field(number)) = storage else { continue };
        let value = match (module.feed, number) {
            (Feed::Sprites { .. }, 0) => "vec4(local.xy, sfx_uv.xy)".into(),
            (Feed::Sprites { fields }, _) => format!("sfx_sprites[int(sfx_uv.y) * {fields} + {}]", number - 1),
            _ => ["local", "sfx_uv", "gammaCorrectColor(VertexColor)"][number as usize].into(),
        };
        text.push_str(&format!("    {} = {value};\n", port.name()));
    }
    text + "    " + EFFECT_ENTRY_END
}

/// LÖVE declares several outputs only for a text that has the name `love_Canvases`.
fn format_packed_entry(output_count: u32) -> String {
    let format_store = |index| {
        let output = if output_count == 1 { "love_PixelColor".into() } else { format!("love_Canvases[{index}]") };
        format!("    {output} = {};\n", Port::Plane(index).name())
    };
    format!("void effect()\n{{\n    sfx_main();\n{}}}\n", String::from_iter((0..output_count).map(format_store)))
}

/// Makes the code read each uniform vector by its name in capitals, which [`with_vector_macros`] then defines.
pub fn read_vectors_through_macros(module: &mut Module) {
    for (variable, storage) in module.used_variables() {
        if let (Storage::Bound(name), Type::Vector(..)) = (storage, module.ty(variable)) {
            module.set_storage(variable, Storage::Bound(name.to_uppercase().into()));
        }
    }
}

/// Each macro stands for its uniform, unless the player has defined it with values.
fn with_vector_macros(body: &str) -> String {
    let mut pieces = body.split("uniform vec4 ");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once(";\n").expect("a declaration ends");
        let uniform = name.to_lowercase();
        text.push_str(&format!("uniform vec4 {uniform};\n#ifndef {name}\n#define {name} {uniform}\n#endif\n"));
        text.push_str(rest);
    }
    text
}

fn used_switches(module: &Module) -> BTreeSet<Switch> {
    let switch_of = |&id| match module.values[id].kind {
        Kind::Constant(Constant::Switch(switch)) => Some(switch),
        _ => None,
    };
    module.code().flat_map(Inst::operands).filter_map(switch_of).collect()
}

/// Those that a program's text understands: the shader's, and the wrapper's own.
pub fn switches(stages: &PerStage<Module>, dialect: Dialect) -> BTreeSet<Switch> {
    let own = [Switch::Opaque, Switch::Output].into_iter().chain((dialect == Dialect::Es100).then_some(Switch::Round));
    let own = own.filter(|_| stages.fragment.count_plane_outputs() == 0);
    stages.both().into_iter().flat_map(used_switches).chain(own).collect()
}

/// What LÖVE puts before a stage that is `written` in one dialect, on a device that runs it as `compiled`.
pub fn header(stage: Stage, written: Dialect, compiled: Dialect) -> String {
    let stage = match stage {
        Stage::Vertex => "VERTEX",
        Stage::Fragment => "PIXEL",
    };
    let language = if written.is_legacy() { "GLSL1" } else { "GLSL3" };
    format!("#version {}\n#define {stage}\n#define {language}\n{}", compiled.version(), include_str!("header.glsl"))
}

pub fn wrap(module: &Module, body: &str, dialect: Dialect) -> String {
    let is_vertex = module.stage == Stage::Vertex;
    // The player adds its switches after the first line.
    let mut text = String::from(if dialect.is_legacy() { "" } else { "#pragma language glsl3\n" });
    text.push_str("#define main sfx_main\n");
    for switch in used_switches(module) {
        let name = switch.name();
        let number = constant_id(switch);
        text.push_str(&format!("#ifdef {name}\n#define SPIRV_CROSS_CONSTANT_ID_{number} ({name} != 0)\n#endif\n"));
    }
    if dialect.is_legacy() {
        text.push_str(PLAIN_TEXTURE2D);
    }
    if dialect == Dialect::Es100 {
        // In both stages, since a uniform's precision must match.
        text.push_str(MEDIUMP_FALLBACK);
        text.push_str(if is_vertex { "precision highp float;\n" } else { "" });
    }
    if dialect.is_es() {
        text.push_str("precision highp sampler2D;\n");
    }
    text.push_str(&with_vector_macros(body));
    if is_vertex && dialect == Dialect::Es100 {
        // As LÖVE's prototype has it.
        text.push_str("#undef highp\nprecision highp float;\n");
    }
    match module.stage {
        Stage::Vertex => text.push_str(&vertex_entry(module)),
        Stage::Fragment if let count @ 1.. = module.count_plane_outputs() => text.push_str(&format_packed_entry(count)),
        Stage::Fragment => {
            text.extend([FRAGMENT_ENTRY, if dialect == Dialect::Es100 { ROUNDING } else { "" }, FRAGMENT_END])
        }
    }
    text
}
