//! `shaderfx.toml`, looks, and licences.

use serde_json::json;

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset, shader};

const PROJECT: &str = r#"
output = "game/fx"
dialects = ["glsl330"]
format = "json"

[[source]]
path = "pack"
select = ["crt/*"]

[[source]]
path = "mine"
prefix = "own"

[looks]
both = ["misc/tint", "own/dim.slangp"]
"#;

fn project() -> Scratch {
    let scratch = Scratch::new();
    let tint = "#pragma parameter MIX \"Mix\" 1 0 1 0.1
layout(push_constant) uniform Push { float MIX; } push;
layout(binding = 2) uniform sampler2D Lut;
void main() { colour = texture(Source, uv) * texture(Lut, uv) * push.MIX; }";
    scratch.write("pack/misc/tint.slang", shader(tint)).write("pack/misc/lut.png", png([9; 4]));
    scratch.write("pack/misc/tint.slangp", preset(&["tint.slang"]) + "textures = Lut\nLut = lut.png\nMIX = 0.5\n");
    scratch.write("pack/crt/a.slang", gain_shader("2.0")).write("pack/crt/a.slangp", preset(&["a.slang"]));
    scratch.write("mine/dim.slang", gain_shader("0.5")).write("mine/dim.slangp", preset(&["dim.slang"]));
    scratch.write("shaderfx.toml", PROJECT);
    scratch
}

#[test]
fn a_bare_convert_makes_the_folder_exactly_the_projects() {
    let scratch = project();
    scratch.expect(0, "convert pack -o game/fx --dialect glsl330,es100 --format json");
    scratch.expect(0, "convert");
    assert_eq!(scratch.names("game/fx/glsl330"), ["both.json", "crt/a.json", "own/dim.json"]);
    assert!(scratch.names("game/fx/es100").is_empty());
    scratch.expect(0, "convert --frozen");

    scratch.expect(0, "convert --select misc/tint");
    assert_eq!(scratch.names("game/fx/glsl330").len(), 4);
    scratch.expect(0, "convert -o other --format lua --dialect es100");
    assert_eq!(scratch.names("other/es100"), ["both.lua", "crt/a.lua", "own/dim.lua"]);
}

#[test]
fn a_look_is_one_graph_whose_last_pass_has_the_viewport() {
    let scratch = project();
    scratch.expect(0, "convert");
    let look = scratch.json("game/fx/glsl330/both.json");
    let scales = [0, 1].map(|pass| look["passes"][pass]["scale_x"]["scale_type"].clone());
    assert_eq!(scales, ["source", "viewport"]);
    assert_eq!(look["values"], json!({ "MIX": 0.5 }));
    assert_eq!(look["textures"][0]["name"], "Lut");
}

#[test]
fn a_mistake_in_the_project_has_its_line_and_changes_nothing() {
    let scratch = project();
    for (right, wrong, message) in [
        ("format =", "fromat =", "shaderfx.toml:4: unknown field `fromat`"),
        ("\"mine\"", "\"gone\"", "shaderfx.toml:10"),
        ("crt/*", "ctr/*", "shaderfx.toml:6: no preset matches `ctr/*`"),
        ("\"own\"", "\"../own\"", "is not a plain path"),
        ("misc/tint", "misc/tnt", "shaderfx.toml:15: no source has a preset `misc/tnt`"),
    ] {
        scratch.write("shaderfx.toml", PROJECT.replace(right, wrong));
        assert_mentions(&scratch.expect(2, "convert").stderr, &[message]);
    }
    assert!(!scratch.path("game").exists());
    assert_mentions(&Scratch::new().expect(2, "convert").stderr, &["give a PATH"]);
}

#[test]
fn an_input_must_be_declared() {
    let scratch = Scratch::new();
    let code = |pragma: &str| {
        shader(&format!(
            "{pragma}\nlayout(push_constant) uniform P {{ vec2 AT; }} p;\nvoid main() {{ colour = p.AT.xyxy; }}"
        ))
    };
    scratch.write("a.slang", code("#pragma shaderfx input AT")).expect(0, "check a.slang");
    assert_mentions(&scratch.expect(1, "convert a.slang --host bridge -o out").stderr, &["cannot set `AT`"]);
    assert_mentions(
        &scratch.write("a.slang", code("#pragma shaderfx input TA")).expect(1, "check a.slang").stdout,
        &["`AT`"],
    );
    let run = scratch.write("a.slang", code("#pragma shaderfx imput AT")).expect(1, "check a.slang");
    assert_mentions(&run.stdout, &["a.slang:12", "expected `#pragma shaderfx input NAME`"]);
}

fn licensed() -> Scratch {
    let scratch = project();
    scratch.write("pack/misc/LICENSE", "GNU GENERAL PUBLIC LICENSE\r\nVersion 3, 29 June 2007\r\n");
    let head = "// Halves the light, by A. N. Other\n\n// SPDX-License-Identifier: MIT\n";
    scratch.write("pack/dim.slang", gain_shader("0.5").replacen('\n', &format!("\n{head}"), 1));
    scratch.write("pack/dim.slangp", preset(&["dim.slang"]));
    scratch
}

#[test]
fn notices_have_licence_files_authors_and_what_has_neither() {
    let scratch = licensed();
    scratch.expect(0, "convert pack -o out --dialect es100");
    let parts = ["misc/LICENSE\n\nGNU GENERAL", "by A. N. Other", "crt/a.slang\n\nNo licence was found"];
    assert_mentions(&scratch.read("out/NOTICES.txt"), &parts);
    let report = scratch.json("out/report.json");
    let licences = [0, 1, 2].map(|position| report["presets"][position]["licences"][0].clone());
    assert_eq!(licences, ["unknown", "MIT", "GPL-3.0-only"]);
    assert_eq!(scratch.inspect("pack/misc/tint.slangp")["licences"], json!(["GPL-3.0-only"]));
    scratch.expect(0, "extract pack --select tint -o copy");
    assert!(scratch.path("copy/misc/LICENSE").exists());
}

#[test]
fn a_selection_filters_on_licences() {
    let scratch = licensed();
    let run = scratch.expect(0, "convert pack -o out --dialect es100 --exclude-licence gpl-3.0");
    assert_mentions(&run.stdout, &["left out: misc/tint: its licences are GPL-3.0-only"]);
    assert_eq!(scratch.names("out/es100"), ["crt/a.lua", "dim.lua"]);
    scratch.expect(0, "convert pack -o out --dialect es100 --licence MIT");
    assert_eq!(scratch.names("out/es100"), ["dim.lua"]);
    scratch.expect(0, "extract pack --licence unknown -o copy");
    assert_eq!(scratch.names("copy"), ["crt/a.slang", "crt/a.slangp"]);
    assert_mentions(&scratch.expect(2, "convert pack --licence MTI").stderr, &["`MTI` names no licence"]);
}

#[test]
fn a_games_own_licence_is_not_taken_for_its_shaders() {
    let scratch = project();
    scratch.write("LICENSE", "Apache License, and private notes").write("main.lua", "");
    scratch.expect(0, "convert");
    let notices = scratch.read("game/fx/NOTICES.txt");
    assert!(!notices.contains("private") && notices.contains("\nown/dim.slang\n"), "{notices}");
}

fn convert_look(scratch: &Scratch, parts: &str) -> serde_json::Value {
    let header = "dialects = [\"glsl330\"]\nformat = \"json\"\n[[source]]\npath = \"pack\"\nselect = []";
    scratch.write("shaderfx.toml", format!("{header}\n[looks]\nlook = {parts}\n")).expect(0, "convert");
    scratch.json("shaderfx-out/glsl330/look.json")
}

#[test]
fn the_last_part_that_declares_a_parameter_gives_its_value() {
    let scratch = project();
    scratch.write("pack/misc/default.slangp", scratch.read("pack/misc/tint.slangp").replace("MIX = 0.5", ""));
    scratch.write("pack/stale.slangp", preset(&["crt/a.slang"]) + "MIX = 0.25\n");
    for (parts, expected) in [
        (r#"["misc/tint", "stale"]"#, json!({ "MIX": 0.5 })),
        (r#"["stale", "misc/default"]"#, json!({})),
        (r#"["misc/tint", "misc/default"]"#, json!({})),
        (r#"["misc/default", "misc/tint"]"#, json!({ "MIX": 0.5 })),
    ] {
        assert_eq!(convert_look(&scratch, parts)["values"], expected, "{parts}");
    }
}

#[test]
fn each_part_samples_a_shared_texture_in_its_own_way() {
    let scratch = project();
    let keys = "Lut_linear = false\nLut_wrap_mode = repeat\n";
    scratch.write("pack/misc/nearest.slangp", scratch.read("pack/misc/tint.slangp") + keys);
    let look = convert_look(&scratch, r#"["misc/tint", "misc/nearest"]"#);
    let samplers = [0, 1].map(|pass| {
        let mut samplers = look["passes"][pass]["samplers"].as_array().unwrap().iter();
        let lookup = samplers.find(|sampler| sampler["semantic"] == "User").unwrap();
        format!("{} {}", lookup["filter"].as_str().unwrap(), lookup["wrap_mode"].as_str().unwrap())
    });
    assert_eq!(samplers, ["linear clamp_to_border", "nearest repeat"]);
}
