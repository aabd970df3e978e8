//! The estimate of a frame's cost, the shortcuts that programs allow, `--bake` and `bench`.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, preset, project, shader};

const PARAMETER: &str = "#pragma parameter TAPS \"Taps\" 2 0 9 1
layout(push_constant) uniform Push { float TAPS; } push;
";

fn pack(body: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/a.slang", shader(&format!("{PARAMETER}void main() {{ {body} }}")));
    scratch.write("p/a.slangp", preset(&["a.slang"]));
    scratch
}

/// In operations, as the viewport has a million pixels.
fn cost(body: &str) -> f64 {
    pack(body).inspect("p/a.slangp --size 1000x1000")["cost"]["frame"].as_f64().unwrap()
}

fn program(scratch: &Scratch, options: &str) -> Value {
    scratch.expect(0, format!("convert p -o out --dialect glsl330 --format json {options}").trim());
    let artifact = scratch.json("out/glsl330/a.json");
    scratch.json(&format!("out/{}", artifact["passes"][0]["program"].as_str().unwrap()))
}

#[test]
fn the_estimate_counts_what_a_driver_would_leave() {
    let blank = cost("colour = vec4(0.0);");
    let one_read = cost("colour = texture(Source, uv);") - blank;
    let in_reads = |body: &str| ((cost(body) - blank) / one_read).round();
    let taps = |count: &str| format!("for (int i = 0; i < {count}; i++) colour += texture(Source, uv + float(i));");
    assert_eq!(in_reads(&taps("int(push.TAPS)")), 2.0);
    assert_eq!(in_reads(&taps("3")), 3.0);
    assert_eq!(in_reads("colour = texture(Source, uv) + texture(Source, uv);"), 1.0);
    assert_eq!(in_reads("colour = texture(Source, uv) * (push.TAPS - 2.0);"), 0.0);
    let either =
        |test: &str| format!("if ({test}) colour = texture(Source, uv); else colour = texture(Source, uv.yx);");
    assert_eq!(in_reads(&either("push.TAPS > 1.0")), 1.0);
    assert_eq!(in_reads(&either("uv.x > 0.5")), 2.0);
}

#[test]
fn a_loop_that_never_ends_gets_a_large_estimate() {
    assert!(cost("colour = uv.xyxy; for (float i = 0.0; i < push.TAPS; i *= 2.0) colour = sin(colour);") > 1e6);
    assert!(cost("colour = uv.xyxy; while (colour.x < 1.0) colour *= 2.0;") < 1e3);
}

#[test]
fn a_profile_sets_a_budget() {
    let scratch = pack("for (int i = 0; i < 99; i++) colour += texture(Source, uv + float(i));");
    assert_mentions(
        &scratch.expect(1, "check p --profile gles2").stdout,
        &["budget: a frame costs", "gles2 has 10000"],
    );
    scratch.expect(0, "check p --profile gles2 --size 640x480");
    scratch.write("any.toml", "base = \"gles2\"").expect(0, "check p --profile any.toml");
    scratch.write("slow.toml", "budget = 100").expect(1, "check p --profile slow.toml --size 640x480");
}

#[test]
fn only_what_is_proved_is_a_shortcut() {
    let shortcuts = |body: &str| program(&pack(body), "")["shortcuts"].clone();
    let copy = json!({ "fills": true, "copies": true, "flips": true, "own_pixel": { "Source": 1.0 } });
    assert_eq!(shortcuts("vec2 at = uv.xy; colour = vec4(texture(Source, at).rgb, 1.0);"), copy);
    for body in [
        "colour = texture(Source, uv).bgra;",
        "colour = texture(Source, uv); colour.r = 0.0;",
        "if (uv.x > 0.5) colour = texture(Source, uv);",
    ] {
        assert_eq!(shortcuts(body)["copies"], false, "{body}");
    }
    for at in ["uv.yx", "uv * 2.0", "uv + 0.1", "vec2(uv.x, 0.5)"] {
        let body = format!("colour = texture(Source, uv) + texture(Source, {at});");
        assert_eq!(shortcuts(&body)["own_pixel"], json!({}), "{at}");
    }
    assert_eq!(shortcuts("colour = uv.xyxy; if (uv.x > 0.5) discard;")["fills"], false);
    assert_eq!(shortcuts("colour = gl_FragCoord;")["flips"], false);
    assert_eq!(shortcuts("colour = dFdy(uv).xyxy;")["flips"], false);

    let moved = pack("colour = texture(Source, uv);");
    moved.write("p/a.slang", moved.read("p/a.slang").replace("block.MVP * Position", "block.MVP * Position * 0.5"));
    assert_eq!(
        program(&moved, "")["shortcuts"],
        json!({ "fills": false, "copies": false, "flips": true, "own_pixel": {} })
    );
}

#[test]
fn bake_compiles_each_presets_own_values_in() {
    let scratch = pack("colour = push.TAPS > 0.0 ? texture(Source, uv) : vec4(0.25);");
    scratch.write("p/a.slangp", preset(&["a.slang"]) + "TAPS = 0\n").write("p/b.slangp", preset(&["a.slang"]));
    let baked = program(&scratch, "--bake");
    assert_eq!([&baked["uniforms"], &baked["samplers"]], [&json!([]); 2]);
    let other = scratch.json("out/glsl330/b.json");
    assert_eq!(other["passes"][0]["samplers"][0]["semantic"], "Original");
    assert_eq!(scratch.json(&format!("out/{}", other["parameters"].as_str().unwrap()))["parameters"], json!([]));
    assert_eq!(program(&scratch, "")["uniforms"][0]["name"], "TAPS");
    assert_mentions(&scratch.expect(2, "convert p --bake --host bridge").stderr, &["takes no --bake"]);
}

#[test]
fn bench_times_each_preset_and_goes_on_past_a_bad_one() {
    let scratch = pack("colour = texture(Source, uv);");
    scratch.write("p/bad.slangp", preset(&["missing.slang"]));
    let mut command = scratch.command(&["bench", "p", "--json", "--size", "64x64"]);
    let run = crate::support::Run::of(command.arg(project("corpus/handheld")));
    let results: Value = serde_json::from_str(&run.stdout).unwrap();
    let rows = results["presets"].as_array().unwrap();
    let times: Vec<f64> = rows.iter().map(|row| row["milliseconds"].as_f64().unwrap()).collect();
    assert!(run.code == 1 && times.len() == 2 && times.is_sorted() && times[0] > 0.0, "{run:?}");
    assert_mentions(&scratch.expect(0, "bench p/a.slangp --size 64x64").stdout, &["320x240 to 64x64", "a.slangp"]);
}
