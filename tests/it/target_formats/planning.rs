//! What is packed, and what the report and the output directory say of it.

use serde_json::{Value, json};
use shaderfx::harness::{Scene, Shown, Size};

use super::{create_reader, create_writer, draw_presets, list_devices};
use crate::support::{Scratch, assert_mentions, findings, gain_shader, png, shader};

const FLOAT32: &str = "R32G32B32A32_SFLOAT";
const COPY: &str = "void main() { colour = texture(Source, uv); }";

/// Its passes but the last have the input's size.
fn write_preset(scratch: &Scratch, name: &str, shaders: &[String]) {
    let mut text = format!("shaders = {}\n", shaders.len());
    for (index, code) in shaders.iter().enumerate() {
        scratch.write(&format!("pack/{name}{index}.slang"), code);
        text += &format!("shader{index} = {name}{index}.slang\n");
        if index + 1 < shaders.len() {
            text += &format!("scale_type{index} = source\n");
        }
    }
    scratch.write(&format!("pack/{name}.slangp"), text);
}

/// Best first.
fn read_plans(scratch: &Scratch, artifact: &str) -> Vec<Value> {
    let artifact = scratch.json(&format!("out/{artifact}.json"));
    let paths = [&artifact["plan"]].into_iter().chain(artifact["fallback_plans"].as_array().into_iter().flatten());
    paths.map(|path| scratch.json(&format!("out/{}", path.as_str().unwrap()))["plan"].take()).collect()
}

fn list_planes(plan: &Value) -> Value {
    plan["resources"].as_array().unwrap()[1..].iter().map(|resource| resource["packing"]["planes"].clone()).collect()
}

#[test]
fn each_plan_packs_only_the_formats_that_its_devices_lack() {
    let scratch = Scratch::new();
    let shaders = [FLOAT32, "R16G16B16A16_SFLOAT", "R8G8B8A8_SRGB"].map(|format| create_writer(format, COPY));
    write_preset(&scratch, "mixed", &[&shaders[..], &[gain_shader("0.5")]].concat());
    write_preset(&scratch, "plain", &[gain_shader("2.0"), gain_shader("0.5")]);
    scratch.expect(0, "convert pack -o out --format json");
    let is_packed =
        |plan: &Value| Vec::from_iter(list_planes(plan).as_array().unwrap().iter().map(|own| u8::from(own.is_array())));
    let list_packed = |artifact| Vec::from_iter(read_plans(&scratch, artifact).iter().map(is_packed));
    assert_eq!(list_packed("es300/mixed"), [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]);
    assert_eq!(list_packed("glsl330/mixed"), [[0, 0, 0, 0], [1, 0, 0, 0]]);
    assert_eq!(list_packed("es100/plain"), [[0; 2]]);
}

#[test]
fn only_the_channels_that_reach_the_picture_are_stored() {
    let scratch = Scratch::new();
    let swap = create_writer(FLOAT32, "void main() { colour = texture(Source, uv).abgr; }");
    let last = shader("void main() { vec4 v = texture(Source, uv); colour = vec4(v.r, v.b, v.r, v.g); }");
    write_preset(&scratch, "a", &[create_writer(FLOAT32, COPY), swap, last]);
    scratch.expect(0, "convert pack -o out --format json");
    assert_eq!(list_planes(&read_plans(&scratch, "es300/a")[1]), json!([[1, 3], [0, 2], null]));

    scratch.write("input.png", png([10, 20, 30, 40])).expect(0, "convert pack -o out");
    let scene = Scene::new(vec![scratch.path("input.png")], Size { width: 2, height: 2 });
    for device in list_devices() {
        assert_eq!(draw_presets(&scratch, &device, &["a".into()], &scene)[0][(0, 0)].0, [40, 20, 40], "{device:?}");
    }
}

#[test]
fn a_packed_target_can_be_the_picture_or_be_shown() {
    let scratch = Scratch::new();
    write_preset(
        &scratch,
        "a",
        &[
            create_writer("R16G16B16A16_SFLOAT", COPY),
            create_writer(FLOAT32, "void main() { colour = texture(Source, uv).gbra; }"),
        ],
    );
    scratch.write("pack/a.slangp", scratch.read("pack/a.slangp") + "scale_type1 = source\n");
    scratch.write("input.png", png([10, 20, 30, 255])).expect(0, "convert pack -o out");
    let scene = Scene::new(vec![scratch.path("input.png")], Size { width: 2, height: 2 });
    for device in list_devices() {
        for (shown, expected) in [(Shown::Picture, [20, 30, 10]), (Shown::Pass { number: 0 }, [10, 20, 30])] {
            let pictures = draw_presets(&scratch, &device, &["a".into()], &Scene { shown, ..scene.clone() });
            assert_eq!(pictures[0][(0, 0)].0, expected, "{device:?}");
        }
    }
}

#[test]
fn a_type_that_disagrees_with_its_format_is_an_error() {
    let scratch = Scratch::new();
    let integers = create_writer("R8G8B8A8_UINT", "void main() { colour = uvec4(1); }");
    let read_integers = create_reader("R8_UINT", "void main() { colour = vec4(texture(Source, uv)); }");
    write_preset(&scratch, "a", &[integers.clone(), shader(COPY)]);
    write_preset(&scratch, "b", &[shader(COPY), read_integers.clone()]);
    write_preset(&scratch, "c", std::slice::from_ref(&integers));
    write_preset(&scratch, "d", &[shader(&format!("#pragma format R8_UINT\n{COPY}")), read_integers.clone()]);
    let expected = [
        "a1.slang:11: integer-target: `Source` has a float type, but its texture has the integer format rgba8ui\n",
        "b1.slang:11: integer-target: `Source` has an integer type, but its texture has no integer format\n",
        "c0.slang:10: integer-target: `colour` has an integer type, but its texture has no integer format\n",
        "d0.slang:10: integer-target: `colour` has a float type, but its texture has the integer format r8ui\n",
    ];
    assert_eq!(findings(&scratch, ""), expected);

    write_preset(&scratch, "e", &[integers, read_integers]);
    assert_mentions(
        &scratch.expect(1, "convert pack/e.slangp --host bridge").all(),
        &["engine has no integer targets"],
    );
}

#[test]
fn a_profile_counts_the_cost_and_the_memory_of_the_plan_that_it_runs() {
    let scratch = Scratch::new();
    write_preset(&scratch, "a", &[create_writer(FLOAT32, COPY), gain_shader("0.5")]);
    scratch.write("pack/a.slangp", scratch.read("pack/a.slangp") + "filter_linear1 = true\n");
    let check = |base: &str, formats: &str| {
        scratch.write("own.toml", format!("base = '{base}'\n{formats}\nmemory_mib = 0\nbudget = 0\n"));
        let text = scratch.expect(1, "check pack --profile own.toml --input-size 1024x1024 --size 512x512").all();
        ["targets take ", "a frame costs "]
            .map(|start| text.split_once(start).unwrap().1.split(' ').next().unwrap().parse::<f64>().unwrap())
    };
    let native = check("gles3", "formats = ['rgba8', 'rgba32f']");
    let [with_one_draw, with_three_draws, in_halves] = ["pi-4", "mali-450", "webgl1"].map(|base| check(base, ""));
    assert_eq!([native[0], with_one_draw[0], with_three_draws[0], in_halves[0]], [17.0, 13.0, 13.0, 26.0]);
    assert!(native[1] < with_one_draw[1] && with_one_draw[1] < with_three_draws[1]);
}

#[test]
fn a_partial_run_keeps_the_programs_of_fallback_plans() {
    let scratch = Scratch::new();
    write_preset(&scratch, "a", &[create_writer(FLOAT32, COPY), gain_shader("0.5")]);
    write_preset(&scratch, "b", &[gain_shader("0.25")]);
    scratch.expect(0, "convert pack -o out");
    let whole = scratch.tree("out");
    scratch.expect(0, "convert pack -o out --select b");
    assert!(scratch.tree("out") == whole);
}

#[test]
fn a_plan_that_packing_takes_past_a_limit_is_reported() {
    let scratch = Scratch::new();
    let format_each = |format: &dyn Fn(usize) -> String| String::from_iter((0..8).map(format));
    let samplers =
        format_each(&|index| format!("layout(binding = {}) uniform sampler2D PassOutput{index};\n", index + 2));
    let reads =
        format_each(&|index| format!(" + texture(PassOutput{index}, uv).wzyx * texture(PassOutput{index}, uv)"));
    let mut shaders = vec![create_writer(FLOAT32, COPY); 8];
    shaders.push(shader(&format!("{samplers}void main() {{ colour = vec4(0.0){reads}; }}")));
    write_preset(&scratch, "a", &shaders);
    let printed = scratch.expect(0, "convert pack -o out --format json --no-optimize").all();
    assert_mentions(&printed, &["a8.slang:1", "once packed, the shader needs 32 samplers, and LÖVE allows 31"]);
    assert_eq!(read_plans(&scratch, "es300/a").len(), 1);
}
