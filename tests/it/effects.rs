//! Effects through the commands: the rules of their files, the errors of their code, and `check --draw`.

use crate::support::{Scratch, assert_mentions, findings, png, project};

const PIXEL: &str = "float4 pixel(VertexOutput input) : SV_Target { return default_pixel(input); }\n";
const PROCEDURAL: &str = "pipeline = 'procedural'\n";

/// An effect's text, and the line and a part of the message of its error.
type Broken = (String, u32, &'static str);

fn parameter(name: &str, rest: &str) -> String {
    format!("[[parameter]]\nname = '{name}'\n{rest}\n")
}

fn counter(minimum: i32, maximum: u32) -> String {
    parameter("n", &format!("type = 'integer'\ndefault = {minimum}\nminimum = {minimum}\nmaximum = {maximum}"))
}

fn target(name: &str, side: u32) -> String {
    format!("[[target]]\nname = '{name}'\nwidth = {side}\nheight = {side}\n")
}

fn pass(lines: &str) -> String {
    format!("[[pass]]\n{lines}\n")
}

fn assert_each_fails(cases: &[Broken]) {
    let scratch = Scratch::new();
    scratch.write("pack/a.hlsl", PIXEL).write("pack/a.glsl", "").write("pack/a.png", png([0; 4]));
    scratch.write("pack/large.hlsl", format!("{PIXEL}{}", " ".repeat(600_000)));
    for (number, (text, ..)) in cases.iter().enumerate() {
        scratch.write(&format!("pack/{number:02}.effect.toml"), text);
    }
    let found = findings(&scratch, "");
    assert_eq!(found.len(), cases.len());
    for (number, ((_, line, message), found)) in cases.iter().zip(found).enumerate() {
        assert_mentions(&found, &[&format!("{number:02}.effect.toml:{line}: "), message]);
    }
}

#[test]
fn each_rule_of_settings_and_parameters_is_kept() {
    let range = |default: &str| format!("default = {default}\nminimum = 0\nmaximum = 1");
    let texture = |name: &str| format!("[[texture]]\nname = '{name}'\npath = 'a.png'\n");
    assert_each_fails(&[
        ("\npipeline = 'sprites'".into(), 2, "unknown variant `sprites`"),
        ("\npixels = 'a.hlsl'".into(), 2, "unknown field `pixels`"),
        ("padding = 257".into(), 1, "at most 256"),
        ("pipeline = 'surface'\npadding = 1".into(), 2, "a mesh has no `padding`"),
        ("fade_in = 1.5".into(), 1, "from 0 to 1"),
        ("fade_out = nan".into(), 1, "from 0 to 1"),
        ("pixel = 'a.fx'".into(), 1, ".hlsl or .glsl"),
        ("\npixel = 'b.hlsl'".into(), 2, "missing-file"),
        ("vertex = 'a.glsl'\npixel = 'a.hlsl'".into(), 2, "in one language"),
        ("vertex = 'large.hlsl'\npixel = 'large.hlsl'".into(), 2, "more than 1 MiB"),
        ((0..17).map(|n| parameter(&format!("p{n}"), "default = true")).collect(), 49, "more than 16 parameters"),
        (parameter("a b", &range("0")), 2, "ASCII letters"),
        (parameter("a", "default = true").repeat(2), 5, "already taken"),
        (parameter("a", &range("2")), 3, "outside its range"),
        (parameter("a", &range("inf")), 3, "finite"),
        (parameter("a", "default = 0\nminimum = 0\nmaximum = 1e60"), 5, "finite"),
        (parameter("a", &range("'x'")), 3, "expected a number"),
        (parameter("a", &(range("0.5") + "\ntype = 'integer'")), 3, "is an integer"),
        (parameter("a", "default = 1\ntype = 'boolean'"), 3, "`true` or `false`"),
        (parameter("a", "default = true\ntype = 'float'"), 3, "must be a number"),
        (parameter("a", &range("true")), 1, "takes no bounds"),
        (parameter("a", "default = 1"), 1, "needs a `minimum` and a `maximum`"),
        (format!("pipeline = 'particles'\n{}", parameter("a", &range("1"))), 2, "from 1 to 32"),
        (texture("artwork"), 2, "cannot call a texture"),
        (["a", "b", "c", "d", "e"].map(texture).concat(), 13, "more than 4 textures"),
    ]);
}

#[test]
fn each_rule_of_a_recipe_is_kept() {
    let recipe = |parts: &[&str]| format!("{PROCEDURAL}{}", parts.concat());
    let (a, writes_a, last) = (&*target("a", 8), &*pass("output = 'a'"), &*pass(""));
    let five: String = ["a", "b", "c", "d", "e"].map(|name| target(name, 8)).concat();
    let counted = |more: &str| pass(&format!("parameter = 'n'\n{more}"));
    let large = &*pass("pixel = 'large.hlsl'");
    assert_each_fails(&[
        (last.into(), 1, "need `pipeline = \"procedural\"`"),
        (a.into(), 1, "need `pipeline = \"procedural\"`"),
        (recipe(&[&last.repeat(9)]), 18, "more than 8 passes"),
        (recipe(&[&five]), 18, "more than 4 targets"),
        (recipe(&[a, a]), 7, "already taken"),
        (recipe(&[&target("a", 0)]), 4, "from 1 to 8192"),
        (recipe(&[&target("a", 8193)]), 4, "from 1 to 8192"),
        (recipe(&[&target("a", 4096), &target("b", 1)]), 6, "more than 64 MiB"),
        (recipe(&[a, last]), 2, "no pass writes the target `a`"),
        (recipe(&[a, writes_a, writes_a, last]), 9, "an earlier pass writes `a` too"),
        (recipe(&[a, &pass("output = 'a'\ninputs = ['a']"), last]), 8, "no earlier pass writes `a`"),
        (recipe(&[&target("blur", 8), &pass("output = 'blurr'"), last]), 7, "did you mean `blur`"),
        (recipe(&[a, writes_a, &pass("inputs = ['a', 'a', 'a', 'a', 'a']")]), 9, "more than 4 inputs"),
        (recipe(&[last, last]), 2, "only the last pass draws to the scene"),
        (recipe(&[a, writes_a]), 6, "the last pass draws to the scene"),
        (recipe(&[&pass("blend = 'multiply'")]), 3, "unknown variant"),
        (recipe(&[&pass("vertices = 0")]), 2, "from 1 to 65536"),
        (recipe(&[&pass("vertices = 65538")]), 2, "from 1 to 65536"),
        (recipe(&[&pass("vertices = 4")]), 2, "a multiple of 3"),
        (recipe(&[&pass("vertices = 3\ntopology = 'lines'")]), 2, "an even number"),
        (recipe(&[&pass("vertices = 2\ntopology = 'triangle-strip'")]), 2, "at least 3"),
        (recipe(&[&pass("multiplier = 3")]), 3, "needs a `parameter`"),
        (recipe(&[&counted("")]), 3, "there is no parameter `n`"),
        (recipe(&[&counted(""), &counter(-1, 3)]), 3, "cannot be negative"),
        (recipe(&[&counted(""), &parameter("n", "default = 0\nminimum = 0\nmaximum = 3")]), 3, "must be an integer"),
        (recipe(&[&counted("vertices = 0\nmultiplier = 3"), &counter(0, 3)]), 2, "0 vertices when `n` is 0"),
        (recipe(&[&counted("multiplier = 2"), &counter(0, 3)]), 2, "8 vertices when `n` is 1"),
        (recipe(&[&counted("multiplier = 3"), &counter(0, 30_000)]), 2, "90006 vertices when `n` is 30000"),
        (recipe(&[a, large, "output = 'a'\n", large]), 10, "more than 1 MiB"),
    ]);
}

#[test]
fn an_error_in_the_code_is_at_the_authors_line() {
    let pixel = |body: &str| format!("float4 pixel(VertexOutput input) : SV_Target {{\n{body}\n}}\n");
    let glsl = |body: &str| format!("vec4 pixel(VertexOutput here) {{\n{body}\n}}\n");
    let cases = [
        ("pixel", "hlsl", pixel("/* one\ntwo */ return colour;"), ":3: hlsl: `colour`"),
        ("pixel", "glsl", glsl("float shade = 1.0;\nreturn vec4(shades);"), ":3: glsl: `shades`: undeclared identifier; did you mean `shade`?"),
        ("pixel", "hlsl", String::new(), ":1: hlsl: the file must define `float4 pixel(VertexOutput)`"),
        ("vertex", "hlsl", PIXEL.into(), ":1: hlsl: the file must define `VertexOutput vertex(Instance, uint)`"),
        ("pixel", "hlsl", "\nfloat pixel(VertexOutput input) { return 1; }".into(), ":2: hlsl: the file must define"),
        ("pixel", "hlsl", "\nfloat3 pixel(VertexOutput input) { return 1; }".into(), ":2: hlsl: the file must define"),
        ("pixel", "glsl", "\nvec3 pixel(VertexOutput here) { return vec3(1); }".into(), ":2: glsl: the file must define"),
        ("pixel", "glsl", "vec4 pixel(VertexOutput here) {\nreturn vec4(1);".into(), ":2: glsl: the braces of the file do not match"),
        ("pixel", "hlsl", format!("\n#include \"a.h\"\n{PIXEL}"), ":2: bad-directive"),
        ("pixel", "hlsl", format!("\nfloat gain = 2;\n{}", pixel("return gain;")), ":2: unsupplied-uniform: nothing supplies the uniform `gain`; make it `static const`"),
        ("pixel", "hlsl", pixel("return pass_inputs[1].Sample(artwork_sampler, input.uv);"), ":2: unknown-texture: `pass_inputs[1]` is past the end"),
        ("pixel", "hlsl", format!("\nTexture2D noise;\n{}", pixel("return noise.Sample(artwork_sampler, 0);")), ":2: unknown-texture"),
        ("pixel", "hlsl", pixel("return pass_inputs[int(input.uv.x)].Sample(artwork_sampler, 0);"), ":2: unsupported"),
        ("pixel", "hlsl", pixel("Texture2D own = artwork;\nif (input.uv.x > 0) own = pass_inputs[0];\nreturn own.Sample(artwork_sampler, 0);"), ":3: unsupported"),
        ("pixel", "hlsl", pixel("float2 a = 1;\nfloat3 b = a; return 0;"), ":3: hlsl: cannot convert a `float2` to a `float3`"),
        ("pixel", "hlsl", pixel("if (input.uv > 0) return 1;\nreturn 0;"), ":2: hlsl: a condition is a scalar"),
        ("pixel", "hlsl", pixel("if (input.uv.x > 0) return 1;"), ":3: hlsl: `pixel` can reach its end"),
        ("pixel", "hlsl", pixel("input.uv.xx = 1;\nreturn 0;"), ":2: hlsl: the target is"),
        ("pixel", "hlsl", pixel("return input.uv[2];"), ":2: hlsl: the index 2 is outside"),
        ("pixel", "hlsl", pixel("return 1 / 0;"), ":2: hlsl: the integer divisor is 0"),
        ("pixel", "hlsl", pixel("return input.uv.x / 0xffffffff;"), ":2: hlsl: an integer from 2147483648"),
        ("pixel", "hlsl", pixel("return saturat(1);"), ":2: hlsl: `saturat`: no such function; did you mean `saturate`?"),
        ("pixel", "hlsl", pixel("static float kept = input.uv.x;\nreturn kept;"), ":2: hlsl: a static variable is initialised before `input`"),
        ("pixel", "hlsl", pixel("return pixel(input);"), ":2: hlsl: `pixel` is recursive"),
        ("pixel", "hlsl", pixel("double wide = 1; return wide;"), ":2: unsupported"),
        ("pixel", "hlsl", pixel(&format!("return {}1{};", "(".repeat(500), ")".repeat(500))), ":2: limit"),
        ("pixel", "hlsl", pixel("float large[300][300]; return 0;"), ":2: limit"),
        ("pixel", "hlsl", pixel(&"(float[60000])input.uv.x;".repeat(100)), ":2: limit"),
        ("pixel", "hlsl", format!("#define HALF(x) x / 2\n#if HALF(8) % 3 == 1\n#error taken\n#endif\n{PIXEL}"), ":3: bad-directive: #error taken"),
        ("vertex", "hlsl", "VertexOutput vertex(Instance own, uint id) {\nclip(own.rect); return default_vertex(own, id); }".into(), ":2: hlsl: `vertex` reaches `clip`"),
        ("pixel", "glsl", glsl("return gl_FragCoord;"), ":2: unsupported: `gl_FragCoord` is not supplied"),
        ("vertex", "glsl", "\nVertexOutput vertex(Instance own, uint id) { own.rect = dFdx(own.rect); return default_vertex(own, id); }".into(), ":2: glsl: `vertex` reaches a derivative"),
    ];
    let scratch = Scratch::new();
    for (number, (stage, language, code, _)) in cases.iter().enumerate() {
        scratch.write(&format!("pack/{number:02}.effect.toml"), format!("{PROCEDURAL}{stage} = '{number}.{language}'"));
        scratch.write(&format!("pack/{number}.{language}"), code);
    }
    let found = findings(&scratch, "");
    assert_eq!(found.len(), cases.len());
    for (number, ((_, language, _, expected), found)) in cases.iter().zip(found).enumerate() {
        assert_mentions(&found, &[&format!("{number}.{language}{expected}")]);
    }
}

#[test]
fn files_as_people_save_them_give_the_same_programs() {
    let code = "#version 330\n// Caf\u{e9}\nvec4 pixel(VertexOutput here) {\n    if (fwidth(here.uv.x) > 0.5) discard;\n    return vec4(0.5);\n}\n\
        VertexOutput vertex(Instance own, uint id) { return default_vertex(own, id); }";
    let effect = "vertex = 'a.glsl'\npixel = 'a.glsl'\n";
    let scratch = Scratch::new();
    scratch.write("clean/a.effect.toml", effect).write("clean/a.glsl", code);
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    scratch.write("saved/a.Effect.TOML", saved(effect)).write("saved/a.glsl", saved(code));
    scratch.expect(0, "convert clean -o one");
    scratch.expect(0, "convert saved -o two");
    assert_eq!(scratch.tree("one/es100"), scratch.tree("two/es100"));
    assert_eq!(scratch.names("one/es100"), ["a.lua"]);
}

#[test]
fn a_texture_may_pass_through_functions_and_locals() {
    let code = "float4 read(Texture2D picture, SamplerState how, float2 uv) { return picture.Sample(how, uv); }\n\
        float4 pixel(VertexOutput input) : SV_Target {\n\
            Texture2D first = pass_inputs[0];\n\
            uint width, height;\n\
            noise.GetDimensions(width, height);\n\
            clip(input.uv.x - 0.5);\n\
            return read(first, artwork_sampler, input.uv) + read(noise, artwork_sampler, 1.0 / width) + artwork.Load(int3(1, 2, 0));\n}";
    let texture = "[[texture]]\nname = 'noise'\npath = 'a.png'\nwrap_mode = 'repeat'\n";
    let passes = [target("a", 8), pass("output = 'a'"), pass("pixel = 'a.hlsl'\ninputs = ['a']")].concat();
    let scratch = Scratch::new();
    scratch
        .write("a.effect.toml", format!("{PROCEDURAL}{texture}{passes}"))
        .write("a.hlsl", code)
        .write("a.png", png([9; 4]));
    scratch.expect(0, "convert a.effect.toml -o out --format json");
    let samplers = &scratch.json("out/glsl330/a.json")["passes"][1]["samplers"];
    let read = Vec::from_iter(
        samplers.as_array().unwrap().iter().map(|own| format!("{} {}", own["semantic"], own["wrap_mode"])),
    );
    assert_eq!(read, [r#""Original" "clamp_to_edge""#, r#""User" "repeat""#, r#""PassOutput" "clamp_to_edge""#]);
}

#[test]
fn an_authors_macros_do_not_reach_the_wrapper() {
    let macros =
        ["main", "uv", "timing", "position", "mix", "min", "default_pixel", "sfx_tint", "vec4", "float4", "layout"];
    let macros = String::from_iter(macros.map(|name| format!("#define {name} )\n")));
    for (language, code) in [("hlsl", PIXEL), ("glsl", "vec4 pixel(VertexOutput here) { return here.uv.xyxy; }\n")] {
        let scratch = Scratch::new();
        for (directory, ending) in [("plain", ""), ("defining", &*macros)] {
            scratch.write(&format!("{directory}/a.effect.toml"), format!("pixel = 'a.{language}'"));
            scratch.write(&format!("{directory}/a.{language}"), format!("{code}\n{ending}"));
            scratch.expect(0, &format!("convert {directory} -o {directory}-out --dialect es100"));
        }
        let programs = scratch.tree("plain-out/programs");
        assert!(!programs.is_empty() && programs == scratch.tree("defining-out/programs"));
    }
}

/// Every text that the HLSL front end accepts must become GLSL that compiles.
#[test]
fn mutated_hlsl_compiles_or_fails_at_a_line() {
    let scratch = Scratch::new();
    let seeds = crate::random_programs::get_seeds();
    let entry_point = "float4 pixel(VertexOutput input) : SV_Target { return run(input.uv.x, input.uv.y); }";
    let replacements = [
        "float",
        "int3",
        "bool2x2",
        "float1",
        "float1x1",
        "Record",
        "record",
        "void",
        "artwork",
        "artwork_sampler",
        "f",
        "m23",
        "b3",
        "im",
        "0",
        "1e39",
        "ticks++",
        "input",
        "static",
        "const",
        "out",
        "exchange(i, f)",
        "record.weights",
        "",
        "break",
    ];
    for index in seeds.iter().flat_map(|seed| 8 * seed..8 * seed + 8) {
        let mut random = fastrand::Rng::with_seed(index);
        let mut text = crate::hlsl_programs::generate_program(index) + entry_point;
        let is_word = |character: char| character.is_ascii_alphanumeric();
        let position = random.usize(text.find("struct").unwrap()..text.len() - 30);
        let start = text[..position].trim_end_matches(|character| !is_word(character)).trim_end_matches(is_word).len();
        let end = text.len() - text[start..].trim_start_matches(is_word).len();
        text.replace_range(start..end, random.choice(replacements).unwrap());
        scratch.write(&format!("pack/{index}.hlsl"), text);
        scratch.write(&format!("pack/{index}.effect.toml"), format!("pixel = '{index}.hlsl'"));
    }
    let found = findings(&scratch, "");
    let unexpected = Vec::from_iter(
        found
            .iter()
            .filter(|found| !found.is_empty() && !found.contains(": hlsl: ") && !found.contains(": unsupported: ")),
    );
    assert!(unexpected.is_empty(), "{unexpected:#?}");
    assert!(found.iter().any(String::is_empty) && found.iter().any(|found| !found.is_empty()));
}

#[test]
fn a_damaged_effect_fails_alone_and_with_a_place() {
    let scratch = Scratch::new();
    let originals = scratch.tree(project("corpus/effects").to_str().unwrap());
    originals.iter().for_each(|(name, bytes)| _ = scratch.write(&format!("pack/{name}"), bytes));
    let mut random = fastrand::Rng::with_seed(19);
    for number in 0..200 {
        let name = random.choice(["glow", "strands", "dissolve"]).unwrap();
        let mut lines = Vec::from_iter(
            std::str::from_utf8(&originals[&format!("{name}.effect.toml")]).unwrap().lines().map(String::from),
        );
        let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
        let value = random.choice(["-1", "0", "4294967295", "1e38", "nan", "true", "''", "[]", "'across'"]).unwrap();
        match random.u8(..3) {
            0 => _ = lines.remove(at),
            1 => lines.swap(at, other),
            _ => lines[at] = format!("{}= {value}", lines[at].split('=').next().unwrap()),
        }
        scratch.write(&format!("pack/z{number}.effect.toml"), lines.join("\n"));
    }
    let found = findings(&scratch, "");
    assert!(found[..8].iter().all(String::is_empty), "{found:?}");
    assert!(found.iter().filter(|own| own.contains("bad-effect")).count() > 50);
    assert!(!found.concat().contains("internal"), "{found:?}");
}

#[test]
fn drawing_finds_jumps_clipping_and_straight_alpha() {
    let scratch = Scratch::new();
    let effect = |name: &str, settings: &str, result: &str| {
        scratch.write(&format!("pack/{name}.effect.toml"), format!("pixel = '{name}.glsl'\n{settings}"));
        scratch.write(&format!("pack/{name}.glsl"), format!("vec4 pixel(VertexOutput here) {{ return {result}; }}"));
    };
    let moved = "sample_icon(here.uv + vec2(6.0 / here.region.z, 0.0), here)";
    effect("a", PROCEDURAL, "default_pixel(here) * 0.5");
    effect("b", PROCEDURAL, "default_pixel(here) * vec4(1.0, 1.0, 1.0, 1.0 - here.timing.z)");
    effect("c", "padding = 3", moved);
    effect("d", "padding = 8", moved);
    effect("e", "pipeline = 'procedural'\nfade_in = 0\nfade_out = 0", "default_pixel(here) * 0.5");
    let found = findings(&scratch, "--draw");
    assert_mentions(
        &found[0],
        &["a.effect.toml:1: unclean-endpoint: the effect starts", "the effect ends with a jump of up to 12"],
    );
    assert_mentions(&found[1], &["colour-above-alpha: at a progress of 0.05"]);
    assert_mentions(&found[2], &["clipped-at-padding"]);
    assert_eq!(Vec::from_iter(found.iter().map(|own| own.lines().count())), [2, 1, 1, 0, 0], "{found:?}");
}

#[test]
fn the_corpus_and_the_starters_have_no_finding() {
    let scratch = Scratch::new();
    for (name, bytes) in scratch.tree(project("corpus/effects").to_str().unwrap()) {
        scratch.write(&format!("pack/{name}"), bytes);
    }
    scratch.expect(0, "new pack/one --effect hlsl");
    scratch.expect(0, "new pack/two.effect.toml");
    assert_eq!(findings(&scratch, "--draw"), [""; 10]);
    assert_mentions(&scratch.read("pack/one.hlsl"), &["float4 pixel"]);
}

#[test]
fn the_other_commands_take_an_effect() {
    let scratch = Scratch::new();
    let folder = project("corpus/effects");
    let run = |words: &[&str]| scratch.run(&[words, &[folder.to_str().unwrap()]].concat());
    assert_eq!(run(&["extract", "--select", "glow", "-o", "pack"]).code, 0);
    assert_eq!(scratch.names("pack"), ["glow-across.glsl", "glow.effect.toml", "glow.glsl"]);
    let view = scratch.inspect("pack/glow.effect.toml");
    assert_eq!((&view["effect"]["padding"], &view["passes"][0]["alias"]), (&24.into(), &"across".into()));

    scratch.expect(0, "convert pack -o out --format json --bake");
    assert_eq!(scratch.json("out/index.json")["effects"]["glow"].as_array().unwrap().len(), 4);
    let parameters = scratch.json("out/es100/glow.json")["parameters"].as_str().unwrap().to_owned();
    assert_eq!(scratch.json(&format!("out/{parameters}"))["parameters"][0]["used"], true);
    assert_mentions(&scratch.expect(1, "convert pack --host bridge").all(), &["cannot play an effect"]);

    scratch.expect(0, "test pack --update --pictures pictures");
    scratch.expect(0, "test pack --pictures pictures --dialect es100");
    scratch.write("pack/glow.glsl", scratch.read("pack/glow.glsl").replace("sum * param", "2.0 * sum * param"));
    assert_mentions(&scratch.expect(1, "test pack --pictures pictures").all(), &["picture-changed"]);
}
