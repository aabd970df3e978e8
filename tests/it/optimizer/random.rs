//! Seeded random pass graphs, of the shapes that the optimiser looks for and of those that it must leave.

use fastrand::Rng;
use shaderfx::Dialect;
use shaderfx::harness::Scene;

use super::{Outputs, create_scene, create_shader, list_devices};

const PRESET_COUNT: usize = 20;

fn choose<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

fn create_read(random: &mut Rng, style: usize) -> String {
    let offset = format!("vec2({}, {})", random.i32(-2..=2), random.i32(-2..=2));
    match style {
        0 => format!("texture(Source, at + {offset} * block.SourceSize.zw)"),
        1 => format!("texture(Source, (floor(at * block.SourceSize.xy) + {offset} + 0.5) / block.SourceSize.xy)"),
        2 => format!("texelFetch(Source, ivec2(floor(at * block.SourceSize.xy)) + i{offset}, 0)"),
        3 => format!("textureOffset(Source, at, i{offset})"),
        _ => format!("texture(Source, at + {offset} * (1.0 + block.MODE) / vec2(textureSize(Source, 0)))"),
    }
}

fn create_code(random: &mut Rng) -> String {
    let decode = choose(
        random,
        &[
            "return pow(c + 0.05, vec3(block.GAMMA));",
            "if (c.g > 0.41) return sqrt(c) * sin(c); return exp(-c) * 0.5;",
            "for (int i = 0; i < 3; i++) { if (i == 1) continue; c = cos(c * block.GAMMA); } return c * c;",
            "switch (int(c.r * 2.9)) { case 0: c = sin(c); case 1: c = exp(-c); break; default: c = c.gbr; } return c;",
        ],
    );
    let at = choose(random, &["uv", "uv * 1.3 - 0.1507", "uv + (uv - 0.5) * dot(uv - 0.5, uv - 0.5)", "uv.yx"]);
    let style = random.usize(..5);
    let mut body = String::new();
    for _ in 0..random.usize(4..9) {
        let [first, second] = [(); 2].map(|()| format!("decode({}.rgb)", create_read(random, style)));
        let weight = choose(
            random,
            &[
                "0.2",
                "within.x * 0.4",
                "exp(-within.y * block.GAMMA) * 0.3",
                "WEIGHTS[int(gl_FragCoord.x) % 3]",
                "0.1 * pow(1.1 + sin(uv.y * 40.0), block.GAMMA)",
                "0.1 * (1.0 + sin(float(block.FrameCount)))",
            ],
        );
        body += &match random.u8(..4) {
            0 => format!("if (length({first} - {second}) > 0.123) sum += {weight} * vec3(0.2, 0.5, 0.1);\n"),
            1 => format!("sum += {weight} * (block.MODE > 0.5 ? {first} : {second});\n"),
            _ => format!("sum += {weight} * {first};\n"),
        };
    }
    let ending = choose(random, &["", "", "if (uv.x > 0.9) discard;", "sum.r += abs(dFdx(sum.g));"]);
    format!(
        "const float WEIGHTS[3] = float[](0.1, 0.3, 0.2);
        vec3 decode(vec3 c) {{ {decode} }}
        void main() {{
            vec2 at = {at}, within = fract(at * block.SourceSize.xy);
            vec3 sum = vec3(0.0);
            {body}{ending}
            colour = vec4(clamp(sum, 0.0, 1.0), 1.0);
        }}"
    )
}

/// A pass with one read, or with a row of overlapping taps.
fn create_simple_code(random: &mut Rng) -> String {
    let at = choose(random, &["uv", "uv", "uv * 1.0001", "uv * 1.1 - 0.0503", "uv.yx"]);
    let read = match random.bool() {
        true => format!("colour = texture(Source, {at});"),
        false => format!(
            "colour = vec4(0.0);
            for (int i = 0; i < 16; i++) colour += texture(Source, uv + vec2(i - 7, 0) * {:.2} * block.SourceSize.zw) / 16.0;",
            0.1 + 0.5 * random.f32()
        ),
    };
    let grades =
        ["colour *= 1.5", "colour = sqrt(colour).gbra", "colour.r *= uv.x", "colour.g += gl_FragCoord.x / 4000.0"];
    format!("void main() {{ {read} {}; }}", choose(random, &grades))
}

#[test]
fn random_graphs_of_simple_passes_draw_alike() {
    let mut random = Rng::with_seed(31);
    let names = Vec::from_iter((0..PRESET_COUNT).map(|index| format!("simple{index}")));
    let mut files = Vec::new();
    for name in &names {
        let pass_count = random.usize(2..=4);
        let mut preset = format!("shaders = {pass_count}\n");
        for index in 0..pass_count {
            files.push((format!("{name}-{index}.slang"), create_shader(&create_simple_code(&mut random))));
            let (scale_type, scale) =
                [("source", 1), ("source", 1), ("viewport", 1), ("viewport", 3)][random.usize(..4)];
            preset += &format!(
                "shader{index} = {name}-{index}.slang\nscale_type{index} = {scale_type}\nscale{index} = {scale}\n\
                 wrap_mode{index} = {}\nfilter_linear{index} = {}\n",
                choose(&mut random, &["clamp_to_border", "clamp_to_edge"]),
                random.bool()
            );
        }
        files.push((format!("{name}.slangp"), preset));
    }
    let outputs = Outputs::new(&files);
    let rewrites = Vec::from_iter(names.iter().flat_map(|name| outputs.list_rewrites(name, "glsl330")));
    for start in ["computes the texel", "draws only", "reads"] {
        assert!(rewrites.iter().any(|own| own.starts_with(start)), "no rewrite {start}");
    }
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &names, &create_scene()));
}

#[test]
fn random_graphs_draw_alike() {
    let mut random = Rng::with_seed(30);
    let names = Vec::from_iter((0..PRESET_COUNT).map(|index| format!("random{index}")));
    let mut files = Vec::new();
    for name in &names {
        let pass_count = random.usize(1..=3);
        let mut preset = format!("shaders = {pass_count}\nMODE = {}\n", random.u8(..2));
        for index in 0..pass_count {
            files.push((format!("{name}-{index}.slang"), create_shader(&create_code(&mut random))));
            let wrap_mode = choose(&mut random, &["clamp_to_border", "clamp_to_border", "clamp_to_edge", "repeat"]);
            let scale_type = if index + 1 == pass_count { "viewport" } else { "source" };
            preset += &format!(
                "shader{index} = {name}-{index}.slang\nscale_type{index} = {scale_type}\nwrap_mode{index} = {wrap_mode}\n\
                 filter_linear{index} = {}\n",
                random.u8(..4) == 0
            );
        }
        files.push((format!("{name}.slangp"), preset));
    }
    let outputs = Outputs::new(&files);
    for dialect in Dialect::ALL {
        let count = names.iter().filter(|name| outputs.is_cheaper(name, dialect)).count();
        assert!(4 * count >= PRESET_COUNT, "only {count} are optimised in {dialect}");
    }
    for device in list_devices() {
        let values = vec![("GAMMA".into(), 1.0 + 2.0 * random.f32())];
        outputs.assert_draw_alike(&device, &names, &Scene { values, ..create_scene() });
    }
}
