//! Each lint: a pack where it fires, and a near one where it stays quiet.

use serde_json::Value;

use crate::support::{Scratch, gain_shader, png, preset, shader};

const COPY: &str = "shaders = 1\nshader0 = a.slang\n";

/// A shader that declares `GAIN`, from 0 to 2, on line 12, and reads it.
fn with_gain() -> String {
    shader(
        "#pragma parameter GAIN \"Gain\" 1 0 2 0.1
layout(push_constant) uniform Push { float GAIN; } push;
void main() { colour = texture(Source, uv) * push.GAIN; }",
    )
}

fn sampling(name: &str) -> String {
    shader(&format!(
        "layout(set = 0, binding = 2) uniform sampler2D {name};
void main() {{ colour = texture(Source, uv) + texture({name}, uv); }}"
    ))
}

/// Every finding of a pack, as `file:line code: message`. It has `a.slangp`, `a.slang` and `t.png` unless given.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("p/a.slangp", COPY).write("p/a.slang", with_gain()).write("p/t.png", png([9; 4]));
    for (name, text) in files {
        scratch.write(&format!("p/{name}"), text);
    }
    let run = scratch.run(&["check", "p", "--dialect", "glsl330", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let presets = report["presets"].as_array().unwrap().iter().map(|preset| &preset["dialects"]["glsl330"]);
    let all = presets.chain([&report]).filter_map(|holder| holder["diagnostics"].as_array()).flatten();
    let text = |found: &Value, key: &str| found[key].as_str().unwrap().to_owned();
    all.map(|found| {
        format!("{}:{} {}: {}", text(found, "file"), found["line"], text(found, "code"), text(found, "message"))
    })
    .collect()
}

#[track_caller]
fn fires(files: &[(&str, &str)], start: &str) {
    let found = findings(files);
    assert!(matches!(&found[..], [only] if only.starts_with(start)), "expected only `{start}`, found {found:#?}");
}

#[track_caller]
fn is_quiet(files: &[(&str, &str)]) {
    assert_eq!(findings(files), [""; 0]);
}

fn plus(lines: &str) -> String {
    format!("{COPY}{lines}")
}

#[test]
fn pass_not_run() {
    let reader = sampling("PassOutput0");
    let two = preset(&["a.slang", "b.slang"]);
    fires(&[("a.slang", &reader)], "a.slang:12 pass-not-run");
    is_quiet(&[("a.slangp", &two), ("b.slang", &reader)]);
}

#[test]
fn unknown_and_repeated_alias() {
    let reader = sampling("First");
    let two = preset(&["a.slang", "b.slang"]);
    fires(&[("a.slangp", &two), ("b.slang", &reader)], "b.slang:12 unknown-texture");
    let named = format!("{two}alias0 = First\n");
    is_quiet(&[("a.slangp", &named), ("b.slang", &reader)]);
    fires(&[("a.slangp", &format!("{named}alias1 = First\n")), ("b.slang", &reader)], "a.slangp:3 repeated-alias");
}

#[test]
fn unsupplied_uniform() {
    fires(&[("a.slang", &with_gain().replace("#pragma parameter", "//"))], "a.slang:13 unsupplied-uniform");
    is_quiet(&[]);
}

#[test]
fn stage_mismatch() {
    let with = |vertex: &str, fragment: &str| {
        let code = format!("{fragment}\nvoid main() {{ colour = texture(Source, uv) * shade.x; }}");
        shader(&code).replace("void main() { gl_Position", &format!("{vertex} gl_Position"))
    };
    let (writes, reads) =
        ("layout(location = 1) out vec2 shade; void main() { shade = TexCoord;", "layout(location = 1) in vec2 shade;");
    let start = "a.slang:7 stage-mismatch: the fragment stage reads `shade` at location";
    is_quiet(&[("a.slang", &with(writes, reads))]);
    fires(&[("a.slang", &with(writes, &reads.replace("vec2", "vec3")))], &format!("{start} 1, as a `vec3`, but"));
    fires(
        &[("a.slang", &with(writes, &reads.replace('1', "2")))],
        &format!("{start} 2, but the vertex stage writes it at"),
    );
    fires(&[("a.slang", &with(&writes.replace("shade = TexCoord;", ""), reads))], &format!("{start} 1, which the"));
    let unread = shader(&format!("{reads}\nvoid main() {{ colour = texture(Source, uv); }}"));
    is_quiet(&[("a.slang", &unread)]);
}

#[test]
fn unread_pass() {
    let two = preset(&["a.slang", "b.slang"]);
    let blind = shader("void main() { colour = vec4(uv, 0, 1); }");
    fires(&[("a.slangp", &two), ("b.slang", &blind)], "a.slangp:2 unread-pass");
    fires(
        &[("a.slangp", &two), ("a.slang", &sampling("PassFeedback0")), ("b.slang", &blind)],
        "a.slangp:2 unread-pass",
    );
    is_quiet(&[("a.slangp", &two), ("b.slang", &gain_shader("2.0").replace("Source", "PassFeedback0"))]);
}

#[test]
fn unused_texture() {
    let textured = plus("textures = Lut\nLut = t.png\nLut_linear = false\n");
    fires(&[("a.slangp", &textured)], "a.slangp:3 unused-texture: no pass reads the texture `Lut`");
    is_quiet(&[("a.slangp", &textured), ("a.slang", &sampling("Lut"))]);
}

#[test]
fn unused_parameter() {
    let idle = with_gain().replace(" * push.GAIN", "");
    fires(&[("a.slang", &idle)], "a.slang:12 unused-parameter");
    // Another pass reads it; or another preset that has the same line does.
    is_quiet(&[("a.slangp", &preset(&["b.slang", "a.slang"])), ("b.slang", &idle)]);
    let line = "#pragma parameter GAIN \"Gain\" 1 0 2 0.1";
    let [idle, busy] = [idle, with_gain()].map(|text| text.replace(line, "#include \"gain.inc\""));
    is_quiet(&[("gain.inc", line), ("a.slang", &idle), ("b.slang", &busy), ("b.slangp", &preset(&["b.slang"]))]);
    let headings = "#pragma parameter A \"Colour\" 0 0 0 1\n#pragma parameter B \"--- Mask ---\" 0 0 1 1\n";
    is_quiet(&[("a.slang", &(with_gain() + headings))]);
}

#[test]
fn unknown_parameter() {
    fires(
        &[("a.slangp", &plus("GIAN = 1"))],
        "a.slangp:3 unknown-parameter: no pass declares the parameter `GIAN`; did you mean `GAIN`?",
    );
    is_quiet(&[("a.slangp", &plus("parameters = \"GAIN\"\nGAIN = 1"))]);
    // A shared file of values may serve presets with different parameters.
    let [uses_a, uses_b] = ["a", "b"].map(|name| format!("#reference \"{name}.slangp\"\n#reference \"v.params\"\n"));
    let b = preset(&["b.slang"]);
    let plain = gain_shader("1.0");
    is_quiet(&[
        ("v.params", "GAIN = 1"),
        ("b.slangp", &b),
        ("b.slang", &plain),
        ("c.slangp", &uses_a),
        ("d.slangp", &uses_b),
    ]);
}

#[test]
fn a_shared_line_is_reported_once() {
    let user = "#reference \"a.slangp\"\n#reference \"v.params\"\n";
    fires(&[("v.params", "NOPE = 1"), ("b.slangp", user), ("c.slangp", user)], "v.params:1 unknown-parameter");
}

#[test]
fn out_of_range() {
    fires(&[("a.slangp", &plus("GAIN = 2.5"))], "a.slangp:3 out-of-range: `GAIN` is 2.5, outside its range of 0 to 2");
    fires(&[("a.slang", &with_gain().replace("1 0 2 0.1", "3 0 2 0.1"))], "a.slang:12 out-of-range");
    is_quiet(&[("a.slangp", &plus("GAIN = 2.000000"))]);
}

#[test]
fn parameter_conflict() {
    let two = preset(&["a.slang", "b.slang"]);
    fires(
        &[("a.slangp", &two), ("b.slang", &with_gain().replace("1 0 2 0.1", "1 0 3 0.1"))],
        "b.slang:12 parameter-conflict",
    );
    is_quiet(&[("a.slangp", &two), ("b.slang", &with_gain())]);
}

#[test]
fn unknown_key() {
    let foreign = "a.slangp:3 unknown-key: `texture_wrap_mode0` is not a preset key; did you mean `wrap_mode0`?";
    fires(&[("a.slangp", &plus("texture_wrap_mode0 = repeat"))], foreign);
    let start = "a.slangp:3 unknown-key: `scale_type_0` is not a preset key; did you mean `scale_type0`?";
    fires(&[("a.slangp", &plus("scale_type_0 = source\nscale0 = 1.0"))], start);
    fires(
        &[("a.slangp", &plus("Filter_Linear0 = 1"))],
        "a.slangp:3 unknown-key: `Filter_Linear0` is not a preset key; did",
    );
    fires(
        &[("a.slangp", &plus("Lut = t.png\nLut_linear = true"))],
        "a.slangp:3 unknown-key: `Lut` is not listed in `textures`",
    );
    is_quiet(&[("a.slangp", &plus("scale_type0 = source\nscale0 = 2\nfilter_linear0 = true\nwrap_mode0 = repeat"))]);
}

#[test]
fn repeated_key() {
    fires(
        &[("a.slangp", &plus("GAIN = 1\nGAIN = 2"))],
        "a.slangp:4 repeated-key: `GAIN` is already set at a.slangp:3, so it stays `1`",
    );
    is_quiet(&[("a.slangp", &plus("GAIN = 1")), ("b.slangp", "#reference \"a.slangp\"\nGAIN = 2")]);
}

#[test]
fn ignored_key() {
    fires(&[("a.slangp", &plus("filter_linear1 = true\nscale1 = 2"))], "a.slangp:3 ignored-key");
    fires(&[("a.slangp", &plus("scale0 = 2"))], "a.slangp:3 ignored-key: `scale0` has no effect");
    fires(&[("b.slangp", "#reference \"a.slangp\"\nfilter_linear0 = true")], "b.slangp:2 ignored-key");
    let textured = plus("textures = Lut\nLut = t.png");
    let swap = "#reference \"a.slangp\"\nLut = t.png";
    is_quiet(&[("a.slangp", &textured), ("a.slang", &sampling("Lut")), ("b.slangp", swap)]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a file system that tells letter case apart")]
fn letter_case() {
    fires(&[("a.slangp", &preset(&["A.slang"]))], "a.slangp:2 letter-case");
    is_quiet(&[("a.slangp", &preset(&["a.slang"]))]);
}

#[test]
fn repeated_guard() {
    let guarded = |guard: &str, name: &str| {
        format!("/* A header. */\n#ifndef {guard}\n#define {guard}\nconst float {name} = 1.0;\n#endif\n")
    };
    let both = format!("{}#include \"x.inc\"\n#include \"y.inc\"\n", with_gain());
    let x = guarded("ONCE", "x");
    fires(
        &[("a.slang", &both), ("x.inc", &x), ("y.inc", &guarded("ONCE", "y"))],
        "y.inc:2 repeated-guard: `ONCE` also guards `x.inc`",
    );
    is_quiet(&[("a.slang", &both), ("x.inc", &x), ("y.inc", &guarded("OTHER", "y"))]);
    is_quiet(&[("a.slang", &both), ("x.inc", &x), ("y.inc", &x)]);
    let default = |value| format!("#ifndef TAPS\n#define TAPS {value}\n#endif\n");
    is_quiet(&[("a.slang", &both), ("x.inc", &default(1)), ("y.inc", &default(2))]);
}

#[test]
fn unused_shader() {
    fires(&[("old/b.slang", &with_gain())], "old/b.slang:1 unused-shader");
    is_quiet(&[("a.slang", "#include \"b.slang\""), ("b.slang", &with_gain())]);
    fires(&[("a.slangp", &preset(&["lost.slang", "a.slang"]))], "a.slangp:2 missing-file");
}
