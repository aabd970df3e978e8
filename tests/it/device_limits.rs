//! A pass with more varyings or uniforms than a device has draws the same there.

use shaderfx::Dialect;
use shaderfx::harness::{Mode, Scene, Size, psnr};

use crate::support::{Scratch, png, preset};
use crate::target_formats::{Device, draw_presets};

fn list_devices() -> [Device; 3] {
    // The player takes a device that hides "native" for a browser, and holds it to a browser's limits.
    [
        (Mode::Gl3, Dialect::Glsl330, vec![]),
        (Mode::Es3, Dialect::Es300, vec!["native"]),
        (Mode::Es2, Dialect::Es100, vec!["native"]),
    ]
}

/// No varying is linear in the position, so each differs from its value at the pixel.
const MANY_VARYINGS: &str = "#version 450
layout(set = 0, binding = 0) uniform Block { mat4 MVP; vec4 OutputSize; } block;
layout(set = 0, binding = 1) uniform sampler2D Source;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec4 waves[18];
layout(location = 18) flat out ivec2 corner;
layout(location = 19) out mat2 turn;
float call_count;
float count_call() { return call_count += 1.0; }
void main() {
    gl_Position = block.MVP * Position;
    for (int i = 0; i < 18; i++) waves[i] = sin(vec4(1, 2, 3, 4) * (TexCoord.x * TexCoord.y * 2.0 + TexCoord.y) + float(i));
    corner = ivec2(TexCoord * block.OutputSize.xy);
    turn = mat2(TexCoord.x, count_call(), TexCoord.x * TexCoord.y, count_call());
}
#pragma stage fragment
layout(location = 0) in vec4 waves[18];
layout(location = 18) flat in ivec2 corner;
layout(location = 19) in mat2 turn;
layout(location = 0) out vec4 colour;
void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 18; i++) sum += waves[i] * waves[17 - i].wzyx * float(i % 3);
    vec2 turned = turn * vec2(0.4, 0.1);
    colour = vec4(0.5 + sum.xy * 0.05, turned.x * turned.y + float(corner.y + corner.x) / 400.0, 1.0);
}
";

fn assert_draws_alike(shader: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pack/a.slang", shader).write("pack/a.slangp", preset(&["a.slang"])).write("input.png", png([0; 4]));
    scratch.expect(0, "convert pack -o out --profile webgl1 --profile gl21 --profile pi-4 --profile mali-450");
    let scene = Scene::new(vec![scratch.path("input.png")], Size { width: 64, height: 48 });
    let [reference, others @ ..] =
        list_devices().map(|device| draw_presets(&scratch, &device, &["a".into()], &scene).remove(0));
    assert_ne!(reference[(8, 8)], reference[(56, 40)]);
    others.iter().for_each(|picture| assert!(psnr(picture, &reference) > 60.0, "{}", psnr(picture, &reference)));
    scratch
}

#[test]
fn varyings_past_the_limit_are_computed_again() {
    assert_draws_alike(MANY_VARYINGS);
}

#[test]
fn varyings_without_perspective_are_computed_again() {
    let shader = MANY_VARYINGS
        .replace("0) out vec4 waves", "0) noperspective out vec4 waves")
        .replace("0) in vec4 waves", "0) noperspective in vec4 waves")
        .replace("MVP * Position;", "MVP * Position * (1.0 + 2.0 * TexCoord.x + TexCoord.y);");
    assert_draws_alike(&shader);
}

#[test]
fn a_profile_counts_the_cost_of_computing_varyings_again() {
    let scratch = Scratch::new();
    scratch.write("pack/a.slang", MANY_VARYINGS).write("pack/a.slangp", preset(&["a.slang"]));
    let [sent, recomputed] = [32, 16].map(|count| {
        scratch.write("own.toml", format!("base = 'gles3'\nvaryings = {count}\nbudget = 0\n"));
        let text = scratch.expect(1, "check pack --profile own.toml").all();
        text.split_once("a frame costs ").unwrap().1.split(' ').next().unwrap().parse::<f64>().unwrap()
    });
    assert!(recomputed > 1.2 * sent, "{recomputed} against {sent}");
}

#[test]
fn parameters_past_the_limit_become_constants() {
    const COUNT: usize = 960;
    let format_each = |format: &dyn Fn(usize) -> String| String::from_iter((0..COUNT).map(format));
    let declarations = format_each(&|index| format!("#pragma parameter P{index} \"P\" 0.0 0.0 1.0\n"));
    let statements = format_each(&|index| format!("colour[{}] += block.P{index};\n", index % 3));
    let shader = crate::support::shader(&format!("{declarations}void main() {{ colour = vec4(0.0);\n{statements} }}"));
    let scratch = Scratch::new();
    scratch
        .write("pack/a.slang", shader.replace("uint FrameCount;", &format_each(&|index| format!("float P{index};"))));
    scratch.write("pack/a.slangp", preset(&["a.slang"]) + "P3 = 0.2\n").write("input.png", png([0; 4]));
    scratch.expect(0, "convert pack -o out --profile gles3 --profile gles2");
    let scene = Scene::new(vec![scratch.path("input.png")], Size { width: 2, height: 2 });
    let scene = Scene { values: vec![("P958".into(), 0.4), ("P2".into(), 0.6)], ..scene };
    for device in list_devices() {
        assert_eq!(draw_presets(&scratch, &device, &["a".into()], &scene)[0][(0, 0)].0, [51, 102, 153], "{device:?}");
    }
}

#[test]
fn the_cheapest_components_are_computed_again_first() {
    let format_each = |format: &dyn Fn(usize) -> String| String::from_iter((0..15).map(format));
    let declare = |direction| format_each(&|index| format!("layout(location = {index}) {direction} vec4 v{index};\n"));
    let shader = format!(
        "#version 450\nlayout(set = 0, binding = 0) uniform Block {{ mat4 MVP; vec4 OutputSize; }} block;
        #pragma stage vertex\nlayout(location = 0) in vec4 Position;\nlayout(location = 1) in vec2 TexCoord;\n{}
        void main() {{
            gl_Position = block.MVP * Position;\n{}
            if (block.OutputSize.x > 2.0) {{
                vec2 costly = TexCoord;
                for (int i = 0; i < 50; i++) costly = atan(costly + 0.01);\n{}
            }}
        }}
        #pragma stage fragment\n{}layout(location = 0) out vec4 colour;
        void main() {{ vec4 sum = vec4(0.0);\n{} colour = vec4(sum.xy, sum.z + sum.w, 15.0) / 15.0; }}",
        declare("out"),
        format_each(&|index| format!(
            "v{index} = vec4(TexCoord * TexCoord.x + {index}.0 * block.OutputSize.zw, 0, 0);\n"
        )),
        format_each(&|index| format!("v{index}.zw = costly / {index}.5;\n")),
        declare("in"),
        format_each(&|index| format!("sum += v{index};\n")),
    );
    let scratch = assert_draws_alike(&shader);
    let fallback = scratch.expect(0, "dump pack/a.slang --after layout --print glsl --dialect es300 --fallback").stdout;
    let (vertex, fragment) = fallback.split_once("// The fragment stage").unwrap();
    assert!(vertex.contains("atan") && !fragment.contains("atan"), "{fallback}");
}

#[test]
fn random_varyings_draw_alike_with_and_without_a_limit() {
    const TERMS: [&str; 6] = [
        "TexCoord.x",
        "Position.y * TexCoord.x",
        "sin(3.0 * TexCoord.y + TexCoord.x)",
        "block.OutputSize.z * 20.0",
        "(TexCoord.x > 0.5 ? TexCoord.y : 0.25)",
        "sum_series(TexCoord.y)",
    ];
    let mut random = fastrand::Rng::with_seed(29);
    for _ in 0..4 {
        let [mut outputs, mut stores, mut loads] = [const { String::new() }; 3];
        for location in 0..26 {
            let (size, qualifier) = (random.usize(2..=4), if random.u8(..4) == 0 { "flat" } else { "" });
            outputs += &format!("layout(location = {location}) {qualifier} out vec{size} v{location};\n");
            for component in 0..size {
                let [first, second] = [(); 2].map(|()| TERMS[random.usize(..TERMS.len())]);
                stores += &format!("v{location}[{component}] = {first} - {second};\n");
                loads += &format!("colour[{}] += 0.1 * v{location}[{component}];\n", random.usize(..3));
            }
        }
        assert_draws_alike(&format!(
            "#version 450\nlayout(set = 0, binding = 0) uniform Block {{ mat4 MVP; vec4 OutputSize; }} block;
            #pragma stage vertex\nlayout(location = 0) in vec4 Position;\nlayout(location = 1) in vec2 TexCoord;\n{outputs}
            float sum_series(float x) {{ float sum = 0.0; for (int i = 1; i < 5; i++) sum += x / float(i * i); return sum; }}
            void main() {{ gl_Position = block.MVP * Position;\n{stores} }}
            #pragma stage fragment\n{}layout(location = 0) out vec4 colour;
            void main() {{ colour = vec4(0.5);\n{loads} }}",
            outputs.replace(" out ", " in "),
        ));
    }
}
