//! The GLSL before and after an effect's own code, and the declarations by which HLSL knows it.

use super::parameters;
use crate::base::Stage;
use crate::base::text::has_word;
use crate::model::{EffectInterface, EffectLanguage, Pipeline};

/// What a text for both stages may have, though GLSL's vertex stage lacks it.
pub const PIXEL_ONLY: [&str; 4] = ["dFdx", "dFdy", "fwidth", "discard"];

/// Of what `prelude/common.glsl` and every pipeline have.
const COMMON_HLSL_DECLARATIONS: &str = "float4 dimensions, offset, effect_values[4]; Texture2D artwork; \
    SamplerState artwork_sampler; float4 sfx_clip_of(float2); float4 default_pixel(VertexOutput);";

#[derive(Clone, Copy, PartialEq)]
enum Sent {
    Smooth,
    /// From the first vertex of the triangle or the line.
    Flat,
}

/// A member of `VertexOutput`, with its type.
type Varying = (&'static str, &'static str, Sent);

/// Those after `position`.
fn varyings(pipeline: Pipeline) -> Vec<Varying> {
    use Sent::*;
    let common = [("uv", "vec2", Smooth), ("region", "vec4", Flat), ("timing", "vec4", Flat), ("params", "vec4", Flat)];
    let [uv, region, timing, params] = common;
    let colour = ("color", "vec4", Smooth);
    match pipeline {
        Pipeline::Sprite => common.into(),
        Pipeline::Particles => vec![uv, region, ("tile", "vec4", Flat), ("dust", "vec2", Flat), timing, params],
        Pipeline::Procedural => {
            vec![uv, region, timing, params, ("material", "vec4", Flat), colour, ("geometry", "vec4", Flat)]
        }
        Pipeline::Surface => vec![uv, ("uv2", "vec2", Smooth), colour, timing, params],
    }
}

fn own_prelude(pipeline: Pipeline) -> &'static str {
    match pipeline {
        Pipeline::Sprite => include_str!("prelude/sprite.glsl"),
        Pipeline::Particles => include_str!("prelude/particles.glsl"),
        Pipeline::Procedural => include_str!("prelude/procedural.glsl"),
        Pipeline::Surface => include_str!("prelude/surface.glsl"),
    }
}

/// `code` is GLSL that differs from HLSL only in the names of its vector types.
pub fn convert_type_names(code: &str, language: EffectLanguage) -> String {
    match language {
        EffectLanguage::Glsl => code.to_owned(),
        EffectLanguage::Hlsl => code.replace("vec2", "float2").replace("vec4", "float4"),
    }
}

/// The part of [`prelude`] that an effect may use, in HLSL.
pub fn declare_hlsl_prelude(interface: &EffectInterface) -> String {
    let mut text = convert_type_names(&declare_structs(interface.pipeline), EffectLanguage::Hlsl);
    text += COMMON_HLSL_DECLARATIONS;
    text += match interface.pipeline {
        Pipeline::Surface => "VertexOutput default_vertex(Vertex);",
        _ => "VertexOutput default_vertex(Instance, uint);",
    };
    text += match interface.pipeline {
        Pipeline::Sprite => "float4 sample_icon(float2, VertexOutput);",
        Pipeline::Particles => "float particle_hash(float);",
        Pipeline::Procedural => {
            "Texture2D pass_inputs[4]; float parameter(uint); float4 sample_artwork(float2, float4);"
        }
        Pipeline::Surface => "float4 project(float4); float4 sample_surface(float2);",
    };
    text.extend(interface.textures.iter().map(|name| format!("Texture2D {name};")));
    text.extend(interface.parameters.iter().map(|(name, type_name)| format!("{type_name} param_{name};")));
    text
}

/// Whole lines.
pub fn prelude(interface: &EffectInterface, stage: Stage) -> String {
    let &EffectInterface { language, pipeline, .. } = interface;
    let instance = if pipeline == Pipeline::Surface { "" } else { include_str!("prelude/instance.glsl") };
    let mut text = [
        include_str!("prelude/header.glsl"),
        &declare_structs(pipeline),
        &define_blank_output(pipeline),
        include_str!("prelude/common.glsl"),
        instance,
        own_prelude(pipeline),
    ]
    .concat();
    if (language, stage) == (EffectLanguage::Glsl, Stage::Vertex) {
        text += include_str!("prelude/vertex.glsl");
    }
    for name in &interface.textures {
        text += &format!("layout(binding = 1) uniform sampler2D {name};\n");
    }
    for (position, (name, type_name)) in interface.parameters.iter().enumerate() {
        text += &format!("#define param_{name} ({type_name}({}))\n", value_at(position));
    }
    text
}

fn value_at(position: usize) -> String {
    format!("effect_values[{}].{}", position / 4, ["x", "y", "z", "w"][position % 4])
}

/// The members of `Instance`.
fn fields(pipeline: Pipeline) -> Vec<&'static str> {
    let mut fields = pipeline.fields().to_vec();
    fields.insert(fields.len().min(Pipeline::Sprite.fields().len()), "params");
    fields
}

fn declare_structs(pipeline: Pipeline) -> String {
    let members: String = varyings(pipeline).iter().map(|(name, ty, _)| format!(" {ty} {name};")).collect();
    let input = if pipeline == Pipeline::Surface {
        format!("Vertex {{ vec4 position;{members} }}")
    } else {
        format!("Instance {{ vec4 {}; }}", fields(pipeline).join(", "))
    };
    format!("struct VertexOutput {{ vec4 position;{members} }};\nstruct {input};\n")
}

fn define_blank_output(pipeline: Pipeline) -> String {
    let assign =
        |&(name, ty, _): &Varying| format!(" blank.{name} = {ty}({});", if name == "color" { "1.0" } else { "0.0" });
    let assignments: String = varyings(pipeline).iter().map(assign).collect();
    format!(
        "VertexOutput sfx_blank() {{ VertexOutput blank; blank.position = vec4(0.0, 0.0, 0.0, 1.0);{assignments} return blank; }}\n"
    )
}

/// An input or an output of a stage.
struct Slot {
    direction: &'static str,
    location: usize,
    varying: (String, &'static str, Sent),
}

/// `pixel_code` is the author's. Only the varyings that it or the prelude names are sent.
pub fn entry(interface: &EffectInterface, stage: Stage, pixel_code: &str) -> String {
    let mut sent = varyings(interface.pipeline);
    sent.retain(|&(name, ..)| is_read_by_prelude(name, interface.pipeline) || has_word(pixel_code, name));
    if has_word(pixel_code, "position") {
        sent.push(("position", "vec4", Sent::Smooth));
    }
    let slot = |direction, location, name: &str, ty, how| Slot { direction, location, varying: (name.into(), ty, how) };
    let between = |direction| {
        let numbered = sent.iter().enumerate();
        numbered.map(move |(location, &(name, ty, how))| slot(direction, location, name, ty, how))
    };
    let (slots, body): (Vec<Slot>, _) = match stage {
        Stage::Vertex => {
            let vectors = 0..interface.pipeline.feed().vectors() as usize;
            let inputs = vectors.map(|number| slot("in", number, &format!("field{number}"), "vec4", Sent::Smooth));
            (inputs.chain(between("out")).collect(), vertex_body(interface, &sent))
        }
        Stage::Fragment => (between("in").collect(), pixel_body(interface, &sent)),
    };
    glsl_entry(stage, &slots, &body)
}

fn is_read_by_prelude(varying: &str, pipeline: Pipeline) -> bool {
    match varying {
        "uv" | "region" | "tile" => true,
        "timing" => matches!(pipeline, Pipeline::Sprite | Pipeline::Surface),
        "color" => pipeline == Pipeline::Surface,
        _ => false,
    }
}

fn glsl_entry(stage: Stage, slots: &[Slot], body: &str) -> String {
    let declaration = |Slot { direction, location, varying: (name, ty, sent) }: &Slot| {
        let flat = if *sent == Sent::Flat { "flat " } else { "" };
        format!("layout(location = {location}) {flat}{direction} {ty} sfx_{direction}_{name};\n")
    };
    let result = match stage {
        Stage::Vertex => "#define sfx_result gl_Position",
        Stage::Fragment => "layout(location = 0) out vec4 sfx_result;",
    };
    format!("{}{result}\nvoid main() {{\n{body}}}\n", slots.iter().map(declaration).collect::<String>())
}

/// The first four parameters, and the pipeline's defaults for those that the effect lacks.
fn params(interface: &EffectInterface) -> String {
    let usual = parameters::usual(interface.pipeline);
    let component = |position: usize| match usual.get(position) {
        _ if position < interface.parameters.len() => value_at(position),
        Some((_, default, ..)) => format!("{default:?}"),
        None => "0.0".into(),
    };
    format!("vec4({})", [0, 1, 2, 3].map(component).join(", "))
}

fn vertex_body(interface: &EffectInterface, sent: &[Varying]) -> String {
    let function = if interface.is_written.vertex { "vertex" } else { "default_vertex" };
    let params = params(interface);
    let mut body = if interface.pipeline == Pipeline::Surface {
        let vertex = format!("sfx_vertex_of(sfx_in_field0, sfx_in_field1, sfx_in_field2, {params})");
        format!("VertexOutput sfx_own = {function}({vertex});\nVertexOutput sfx_first = sfx_own;\n")
    } else {
        sprite_vertices(interface, function, &params)
    };
    body += "vec4 sfx_local = sfx_local_of(sfx_own.position);\n";
    if interface.draws_lines {
        body += "sfx_local = sfx_widened(sfx_local, sfx_local_of(sfx_other.position), sfx_in_field0);\n";
    }
    for &(name, _, how) in sent {
        let value = match how {
            _ if name == "position" => "sfx_local".into(),
            Sent::Smooth => format!("sfx_own.{name}"),
            Sent::Flat => format!("sfx_first.{name}"),
        };
        body += &format!("sfx_out_{name} = {value};\n");
    }
    body + "sfx_result = sfx_local;\n"
}

/// Works out this vertex, the first of its triangle or line, and a line's other end.
fn sprite_vertices(interface: &EffectInterface, function: &str, params: &str) -> String {
    let mut body = format!("Instance sfx_instance;\nsfx_instance.params = {params};\n");
    for (number, name) in (1..).zip(interface.pipeline.fields()) {
        body += &format!("sfx_instance.{name} = sfx_in_field{number};\n");
    }
    let vertex = |name: &str, id: &str| {
        let call = |function: &str| format!("{name} = {function}(sfx_instance, sfx_id_of({id}));");
        if interface.pipeline == Pipeline::Sprite && interface.is_written.vertex {
            let [own, plain] = [function, "default_vertex"].map(call);
            format!("VertexOutput {name};\nif (sfx_instance.timing.z > 0.0) {own} else {plain}\n")
        } else {
            format!("VertexOutput {}\n", call(function))
        }
    };
    body += &vertex("sfx_own", "sfx_in_field0.x");
    if interface.is_written.vertex {
        body += &vertex("sfx_first", "sfx_in_field0.y");
    } else {
        body += "VertexOutput sfx_first = sfx_own;\n";
    }
    if interface.draws_lines {
        body += &vertex("sfx_other", "2.0 * sfx_in_field0.y + 1.0 - sfx_in_field0.x");
    }
    body
}

fn pixel_body(interface: &EffectInterface, sent: &[Varying]) -> String {
    let mut body = String::from("VertexOutput sfx_point = sfx_blank();\n");
    body.extend(sent.iter().map(|(name, ..)| format!("sfx_point.{name} = sfx_in_{name};\n")));
    body += "sfx_point.position.xyz /= sfx_point.position.w;\n";
    let plain = "vec4 sfx_colour = default_pixel(sfx_point);\n";
    let mixed = |own: &str| {
        format!(
            "{plain}if (sfx_point.timing.z > 0.0) sfx_colour = mix(sfx_colour, {own}, min(sfx_point.timing.z, 1.0));\n"
        )
    };
    body += &match interface.pipeline {
        _ if !interface.is_written.fragment => plain.into(),
        Pipeline::Sprite => mixed("sfx_premultiplied(pixel(sfx_point))"),
        Pipeline::Surface => mixed("pixel(sfx_point)"),
        Pipeline::Particles | Pipeline::Procedural => "vec4 sfx_colour = pixel(sfx_point);\n".into(),
    };
    body + "sfx_result = sfx_colour * sfx_tint;\n"
}
