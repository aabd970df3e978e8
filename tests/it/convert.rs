//! `convert`: what it selects, what it writes, and what it says.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_snapshot, gain_shader, png, preset, project, shader};

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let report = scratch.json(&format!("{folder}/report.json"));
    report["presets"].as_array().unwrap().iter().map(|preset| preset["path"].as_str().unwrap().into()).collect()
}

fn small_pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pack/a.slang", gain_shader("0.5")).write("pack/top.slangp", preset(&["a.slang"]));
    for name in ["crt/one", "crt/deep/two", "lcd/one"] {
        let up = "../".repeat(name.matches('/').count());
        scratch.write(&format!("pack/{name}.slangp"), preset(&[&format!("{up}a.slang")]));
    }
    scratch
}

#[test]
fn selects_by_path_and_glob() {
    let scratch = small_pack();
    scratch.write("pack/.git/hidden.slangp", "").write("pack/crt/._one.slangp", "");
    let cases: [(&str, &[&str]); 7] = [
        ("pack", &["crt/deep/two.slangp", "crt/one.slangp", "lcd/one.slangp", "top.slangp"]),
        ("pack --select crt/** --exclude deep", &["crt/one.slangp"]),
        ("pack --select one", &["crt/one.slangp", "lcd/one.slangp"]),
        ("pack --select crt/*.slangp --select t*p", &["crt/deep/two.slangp", "crt/one.slangp", "top.slangp"]),
        ("pack/crt/one.slangp", &["one.slangp"]),
        ("pack/crt/one.slangp pack/lcd pack/lcd/one.slangp", &["crt/one.slangp", "lcd/one.slangp"]),
        ("pack/lcd --root .", &["pack/lcd/one.slangp"]),
    ];
    for (number, (arguments, expected)) in cases.into_iter().enumerate() {
        scratch.expect(0, &format!("convert {arguments} --dialect glsl330 -o out{number}"));
        assert_eq!(names(&scratch, &format!("out{number}")), expected, "{arguments}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "its messages are Linux's, and its twins are one file elsewhere")]
fn refuses_what_it_cannot_run() {
    let scratch = small_pack();
    scratch.write("mine/notes.txt", "mine").write("twins/x.slangp", "").write("twins/x.SLANGP", "");
    let lines = [
        "convert gone",
        "convert pack --select nothing",
        "convert pack --select [",
        "convert pack -o mine",
        "convert pack/crt --root pack/lcd",
        "convert pack --wildcard COLOUR=red",
        "convert twins",
    ];
    let said = lines.map(|line| format!("$ {line}\n{}", scratch.expect(2, line).stderr)).concat();
    assert_snapshot("refusals", &said.replace(scratch.path("").to_str().unwrap(), ""));
    assert_eq!(scratch.tree("mine").len(), 1);
    assert!(!scratch.path("shaderfx-out").exists());
}

#[test]
fn reports_each_cause_once_at_its_true_place() {
    let scratch = small_pack();
    let with_uniform = |member: &str, used: &str| gain_shader(used).replace("uint FrameCount;", member);
    let shaders = [
        ("typo", shader("#include \"lib/tint.inc\"\nvoid main() { colour = tint(); }")),
        ("double", shader("void main() {\n    double third = double(uv.x) / 3.0;\n    colour = vec4(third);\n}")),
        ("offset", shader("void main() {\n    colour = vec4(interpolateAtOffset(uv, vec2(0.1)), 0.0, 1.0);\n}")),
        ("unsupplied", with_uniform("float GAIN;", "block.GAIN")),
        ("shape", with_uniform("vec2 OutputSize;", "block.OutputSize.x")),
        ("sampler", gain_shader("1.0").replace("Source,", "Mask,").replace("Source;", "Mask;")),
        ("future", gain_shader("1.0").replace("Source,", "PassOutput0,").replace("Source;", "PassOutput0;")),
        (
            "integer",
            gain_shader("1.0").replace("#pragma stage vertex", "#pragma format R32_UINT\n#pragma stage vertex"),
        ),
    ];
    scratch.write("pack/lib/tint.inc", "/* A comment\n   of two lines. */\nvec4 tint() {\n\treturn vec4(gian);\n}\n");
    for (name, text) in shaders {
        scratch.write(&format!("pack/{name}.slang"), text);
        scratch.write(&format!("pack/{name}.slangp"), preset(&[&format!("{name}.slang"), "a.slang"]));
    }
    scratch.write("pack/typo-too.slangp", "#reference \"typo.slangp\"\n").write("pack/values.slangp", "GAIN = 2\n");

    let run = scratch.expect(1, "convert pack -o out");
    assert_snapshot("errors", &format!("{}{}", run.stderr, run.stdout.split("out: ").next().unwrap()));
    let report = scratch.json("out/report.json");
    let entry =
        |path: &str| report["presets"].as_array().unwrap().iter().find(|preset| preset["path"] == path).unwrap();
    let finding = &entry("typo.slangp")["dialects"]["es100"]["diagnostics"][0];
    assert_eq!((&finding["file"], &finding["line"]), (&json!("lib/tint.inc"), &json!(4)));
    assert_eq!(entry("values.slangp")["dialects"]["es300"]["status"], "skipped");
    assert_eq!(entry("top.slangp")["dialects"]["es100"]["artifact"], "es100/top.lua");
    assert!(scratch.path("out/es100/top.lua").exists() && !scratch.path("out/es100/typo.lua").exists());
    scratch.expect(0, "convert pack -o out --allow-failures");
}

#[test]
fn dead_code_costs_nothing() {
    let scratch = Scratch::new();
    let code = "layout(set = 0, binding = 2) uniform sampler2D Unknown;
        const bool DEBUG = false;
        float unused;
        void note() { if (uv.x > 0.5) unused = texture(Unknown, uv).x * block.SourceSize.x; }
        vec4 pick(bool fancy) { if (fancy) return vec4(double(uv.x)); return textureLod(Source, uv, float(block.FrameCount)); }
        void main() { note(); colour = pick(DEBUG); }";
    scratch.write("a.slang", shader(code)).write("a.slangp", preset(&["a.slang"]));
    scratch.expect(0, "convert a.slangp -o out --format json --dialect glsl120");
    let program =
        scratch.json(&format!("out/{}", scratch.json("out/glsl120/a.json")["passes"][0]["program"].as_str().unwrap()));
    assert_eq!(program["uniforms"], json!([]));
    assert_eq!(
        program["samplers"],
        json!([{"name": "Source", "uniform": "sfx_t0", "state": null, "atlas": false, "texels": false, "plane": null}])
    );
}

#[test]
fn resolves_every_sampler_as_retroarch_does() {
    let scratch = Scratch::new();
    let read = ["First", "FirstFeedback", "Lut", "Original", "OriginalHistory2", "PassOutput1", "Source"];
    let declarations = read[..6].iter().map(|name| format!("layout(set = 0, binding = 2) uniform sampler2D {name};\n"));
    let sum = read.map(|name| format!("texture({name}, uv)")).join(" + ");
    let last =
        shader(&format!("{}void main() {{ colour = ({sum}) * block.LutSize.x; }}", declarations.collect::<String>()));
    scratch.write("a.slang", gain_shader("0.5")).write("last.slang", last.replace("SourceSize", "LutSize"));
    let settings =
        "alias0 = First\nwrap_mode0 = repeat\nfilter_linear1 = true\nmipmap_input1 = true\nwrap_mode2 = clamp_to_edge
        textures = \"Unused;Lut\"\nUnused = red.png\nLut = green.png\nLut_mipmap = true\n";
    scratch.write("a.slangp", preset(&["a.slang", "a.slang", "last.slang"]) + settings);
    scratch.write("red.png", png([255, 0, 0, 255])).write("green.png", png([0, 255, 0, 255]));
    scratch.expect(0, "convert a.slangp -o out --format json --dialect glsl330");

    let artifact = scratch.json("out/glsl330/a.json");
    let line = |value: &Value| {
        let fields = ["semantic", "index", "filter", "wrap_mode", "mip_filter"].map(|field| value[field].to_string());
        fields.join(" ").replace('"', "")
    };
    let expected = [
        "PassOutput 0 linear clamp_to_border nearest",
        "PassFeedback 0 nearest repeat linear",
        "User 0 linear clamp_to_border linear",
        "Original 0 nearest repeat null",
        "OriginalHistory 2 nearest repeat null",
        "PassOutput 1 nearest clamp_to_edge null",
        "PassOutput 1 nearest clamp_to_edge null",
    ];
    assert_eq!(artifact["passes"][2]["samplers"].as_array().unwrap().iter().map(line).collect::<Vec<_>>(), expected);
    assert_eq!(artifact["passes"][2]["sizes"], json!([{"semantic": "User", "index": 0}]));
    assert_eq!((&artifact["history"], &artifact["passes"][0]["feedback"]), (&json!(2), &json!(true)));
    assert_eq!(artifact["passes"][0]["program"], artifact["passes"][1]["program"]);
    assert_eq!(scratch.tree("out/textures").into_values().collect::<Vec<_>>(), [png([0, 255, 0, 255])]);
}

#[test]
fn follows_retroarch_on_ten_bit_targets_and_mip_blending() {
    let scratch = Scratch::new();
    scratch.write("a.slang", gain_shader("0.5"));
    let passes = |keys: &str| {
        scratch.write("a.slangp", preset(&["a.slang"; 3]) + keys);
        scratch.expect(0, "convert a.slangp -o out --format json --dialect glsl330");
        scratch.json("out/glsl330/a.json")["passes"].clone()
    };
    for (keys, format) in [
        ("scale_type0 = source", "rgb10a2"),
        ("", "rgb10a2"),
        ("scale_type0 = source\nfloat_framebuffer0 = 1", "rgba16f"),
    ] {
        assert_eq!(passes(&format!("rgb10_framebuffer0 = true\n{keys}"))[0]["format"], format, "{keys}");
    }
    for (keys, filter) in [("", "linear"), ("filter_linear1 = true", "linear"), ("filter_linear1 = false", "nearest")] {
        let passes = passes(&format!("mipmap_input1 = true\nmipmap_input2 = true\n{keys}"));
        assert_eq!(passes[1]["samplers"][0]["mip_filter"], filter, "{keys}");
    }
}

#[test]
fn a_texture_may_have_the_name_of_a_built_in() {
    let scratch = Scratch::new();
    scratch.write("t.png", png([0; 4]));
    for name in ["Output", "FinalViewport"] {
        let code = format!(
            "layout(set = 0, binding = 2) uniform sampler2D {name};
            void main() {{ colour = vec4(textureSize({name}, 0).x) / 255.0; }}"
        );
        scratch.write("a.slang", shader(&code));
        scratch.write("a.slangp", preset(&["a.slang"]) + format!("textures = {name}\n{name} = t.png\n").as_str());
        scratch.expect(0, "render a.slangp t.png -o picture.png --size 8x8 --dialect es100");
        assert_eq!(image::open(scratch.path("picture.png")).unwrap().into_rgb8()[(0, 0)].0, [2; 3], "{name}");
    }
}

#[test]
fn keeps_licence_comments() {
    let scratch = small_pack();
    scratch.write(
        "pack/lib.inc",
        "/*\n  Copyright 2001 An Example. MIT licence.\n*/\n// An ordinary remark.\nconst float K = 1.0;\n",
    );
    scratch.write(
        "pack/a.slang",
        gain_shader("K").replace("#pragma stage vertex", "#include \"lib.inc\"\n#pragma stage vertex"),
    );
    scratch.expect(0, "convert pack -o out --dialect es300");
    assert!(scratch.read("out/NOTICES.txt").contains("lib.inc\n\n/*\n  Copyright 2001 An Example. MIT licence.\n*/\n"));
}

#[test]
fn gives_the_same_bytes_from_any_folder_with_any_threads() {
    let one = Scratch::new();
    let other = Scratch::new();
    let corpus = project("corpus");
    for (name, bytes) in one.tree(corpus.to_str().unwrap()) {
        other.write(&format!("deep/copy/{name}"), bytes);
    }
    assert_eq!(one.run(&["convert", corpus.to_str().unwrap(), "-o", "out", "-j", "1"]).code, 0);
    other.expect(0, "convert deep/copy -o a/b -j 3 --no-cache");
    assert!(one.shipped("out") == other.shipped("a/b"));
}
