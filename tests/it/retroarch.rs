//! What RetroArch refuses, though shaderfx plays it.

use crate::support::{Scratch, preset, shader};

const MAIN: &str = "void main() { colour = texture(Source, uv); }";

/// The line and the message of each `not-portable` finding of a preset, which must convert.
fn refusals(scratch: &Scratch, path: &str) -> Vec<String> {
    let run = scratch.expect(0, &format!("check {path} --dialect glsl330 --format json"));
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["presets"][0]["dialects"]["glsl330"]["diagnostics"].as_array().unwrap().iter();
    let refusals = findings.filter(|finding| finding["code"] == "not-portable");
    refusals.map(|finding| format!("{}: {}", finding["line"], finding["message"].as_str().unwrap())).collect()
}

/// `code` has `@` where a case differs: `bad` gives one finding, at `line` and with `words`, and `good` gives none.
#[track_caller]
fn assert_rule(code: &str, [bad, good]: [&str; 2], line: u32, words: &str) {
    let scratch = Scratch::new();
    let found = refusals(scratch.write("a.slang", code.replace('@', bad)), "a.slang");
    assert!(found.len() == 1 && found[0].starts_with(&format!("{line}: ")) && found[0].contains(words), "{found:?}");
    assert_eq!(refusals(scratch.write("a.slang", code.replace('@', good)), "a.slang"), [""; 0]);
}

#[test]
fn bindings_and_sets() {
    let sampler = shader(&format!("layout(@) uniform sampler2D Original;\n{MAIN}"));
    assert_rule(&sampler, ["binding = 1", "binding = 2"], 12, "both have binding 1");
    assert_rule(&sampler, ["binding = 0", "binding = 2"], 12, "`Block` and `Original`");
    assert_rule(&sampler, ["binding = 16", "binding = 15"], 12, "binding 16 is past 15");
    assert_rule(&sampler, ["set = 1, binding = 2", "set = 0, binding = 2"], 12, "must be 0, not 1");
    let block = shader(MAIN).replace("set = 0, binding = 0", "@");
    assert_rule(&block, ["set = 2, binding = 0", "binding = 0"], 2, "must be 0, not 2");
    assert_rule(&block, ["binding = 20", "binding = 5"], 2, "binding 20");
    let apart = "layout(binding = @) uniform Late { vec4 OutputSize; };\nvoid main() { colour = OutputSize; }";
    let apart = shader(apart).replacen("layout(set", "#pragma stage vertex\nlayout(set", 1);
    assert_rule(&apart, ["3", "0"], 13, "both binding 0 and 3");
}

#[test]
fn blocks() {
    let push = shader(&format!("layout(push_constant) uniform P {{ vec4 spare[@]; }} p;\n{MAIN}"));
    assert_rule(&push, ["9", "8"], 12, "144 bytes");
    let second = shader(&format!("layout(@) uniform Second {{ vec4 OutputSize; }};\n{MAIN}"));
    assert_rule(&second, ["binding = 3", "push_constant"], 12, "1 uniform block, and has 2");
    let offsets = shader("layout(push_constant) uniform P { @ } p;\nvoid main() { colour = p.OutputSize; }").replace(
        "void main() { gl_Position",
        "layout(push_constant) uniform P { vec4 OutputSize; } p; void main() { uv = p.OutputSize.xy; gl_Position",
    );
    assert_rule(&offsets, ["vec4 spare; vec4 OutputSize;", "vec4 OutputSize; vec4 spare;"], 7, "another offset");
}

#[test]
fn types_of_built_ins_and_parameters() {
    let reading = |name: &str| {
        let block = format!("layout(push_constant) uniform P {{ @ {name}; }} p;");
        shader(&format!("{block}\n#pragma parameter GAIN \"Gain\" 1 0 2 1\nvoid main() {{ colour = vec4(p.{name}); }}"))
    };
    assert_rule(&reading("Rotation"), ["float", "uint"], 12, "`Rotation` must have the type `uint`");
    assert_rule(&reading("FrameDirection"), ["uint", "int"], 12, "the type `int`");
    assert_rule(&reading("GAIN"), ["int", "float"], 12, "the type `float`");
    for name in ["EnableHDR", "PaperWhiteNits", "PeakNits", "MaxNits", "MinNits"] {
        assert_rule(&reading(name), ["uint", "float"], 12, "the type `float`");
    }
    for name in ["SwapCount", "TonemapOperator", "SourceHDR", "Passthrough"] {
        assert_rule(&reading(name), ["float", "uint"], 12, "the type `uint`");
    }
}

#[test]
fn inputs_outputs_and_vertex_samplers() {
    assert_rule(&shader(&format!("@\n{MAIN}")), ["layout(location = 1) out vec4 more;", ""], 12, "needs 1 output");
    assert_rule(&shader(MAIN).replace("0) out vec4", "@) out vec4"), ["1", "0"], 10, "at location 0, not 1");
    let vertex = shader(MAIN).replace("layout(location = 0) out vec2 uv;", "layout(location = 0) out vec2 uv; @");
    assert_rule(&vertex, ["layout(location = 2) in vec4 Extra;", ""], 6, "needs 2 inputs");
    assert_rule(&vertex, ["layout(binding = 2) uniform sampler2D Original;", ""], 6, "may not declare a sampler");
}

#[test]
fn names_that_the_picture_does_not_depend_on() {
    let sampler = shader(&format!("layout(binding = 2) uniform sampler2D @;\n{MAIN}"));
    assert_rule(&sampler, ["Nothing", "Original"], 12, "`Nothing` names no pass");
    assert_rule(&sampler, ["PassOutput0", "PassFeedback0"], 12, "has not run");
    assert_rule(&sampler, ["PassFeedback64", "PassFeedback63"], 12, "names no pass");
    let dead = "layout(push_constant) uniform P { float SPARE; } p;\nvoid main() { @ colour = texture(Source, uv); }";
    assert_rule(&shader(dead), ["float spare = p.SPARE;", ""], 12, "no `#pragma parameter SPARE`");
}

#[test]
fn names_from_other_passes() {
    let scratch = Scratch::new();
    let pragma = "#pragma parameter GAIN \"Gain\" 1 0 2 1";
    let reader = "layout(push_constant) uniform P { float GAIN; } p;
layout(binding = 2) uniform sampler2D First;
void main() { colour = texture(First, uv) * p.GAIN; }";
    scratch.write("a.slang", shader(&format!("#pragma name First\n{pragma}\n{MAIN}"))).write("b.slang", shader(reader));
    let found = refusals(scratch.write("p.slangp", preset(&["a.slang", "b.slang"]) + "alias0 = Other\n"), "p.slangp");
    assert!(found.len() == 2 && found[0].contains("parameter GAIN") && found[1].contains("alias `Other`"), "{found:?}");

    scratch.write("b.slang", shader(&format!("{pragma}\n{reader}"))).write("p.slangp", preset(&["a.slang", "b.slang"]));
    assert_eq!(refusals(&scratch, "p.slangp"), [""; 0]);
}

#[test]
fn constructs_that_retroarchs_compiler_lacks() {
    let matrix = shader(&format!("layout(push_constant@) uniform P {{ mat4 spare; }} p;\n{MAIN}"));
    assert_rule(&matrix, [", row_major", ""], 12, "lacks `row_major`");
    let gather = "#if @\nvec4 f() { return textureGatherOffsets(Source, uv, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))); }\n#endif";
    assert_rule(&shader(&format!("{gather}\n{MAIN}")), ["1", "0"], 13, "lacks `textureGatherOffsets`");
    let separate = shader(&format!("layout(binding = 2) uniform @ Original;\n{MAIN}"));
    assert_rule(&separate, ["texture2D", "sampler2D"], 12, "only combined samplers");
    let parameter = shader(&format!("#pragma parameter GAIN \"@\" 1 0 2 1\n{MAIN}"));
    assert_rule(&parameter, [&"a".repeat(64), &"a".repeat(63)], 12, "over 63 bytes");
}

#[test]
fn newer_keys_are_read() {
    let scratch = Scratch::new();
    let convert = |status: i32, keys: &str| {
        scratch.write("a.slang", shader(MAIN)).write("p.slangp", preset(&["a.slang"; 2]) + keys);
        scratch.expect(status, "check p.slangp --dialect glsl330 --deny all").stdout
    };
    let get_formats = || [0, 1].map(|pass| scratch.inspect("p.slangp")["passes"][pass]["format"].clone());
    let keys = "use_simulated_res1 = true\nrgb10_framebuffer0 = true\nscale_type1 = source\nsrgb_framebuffer1 = true\n";
    convert(0, &format!("{keys}hdr_mode = auto\n"));
    assert_eq!(get_formats(), ["rgb10a2", "srgba8"]);
    convert(0, &format!("{keys}hdr_mode = 0\n"));
    assert_eq!(get_formats(), ["rgb10a2", "rgba8"]);
    assert!(convert(1, "hdr_mode = 1\n").contains("needs an HDR output"));
    assert!(convert(1, "scale_typex0 = source\n").contains("`scale_type_x0`"));
}

#[test]
fn newer_built_ins_have_their_values() {
    let scratch = Scratch::new();
    let members =
        "uint SwapCount, SourceHDR; float MaxNits, PaperWhiteNits; vec4 RARCH_OriginalRect, RARCH_OriginalTexels;";
    let shaders = [
        ("counts", "p.SwapCount, p.MaxNits / 10.0, p.PaperWhiteNits + p.SourceHDR", [3, 100, 200]),
        ("rectangle", "p.RARCH_OriginalRect.x, p.RARCH_OriginalRect.z, p.RARCH_OriginalTexels.y", [1, 0, 2]),
    ];
    for (name, values, _) in shaders {
        let main =
            format!("#ifdef _HAS_SWAPCOUNT_UNIFORM\nvoid main() {{ colour = vec4({values}, 1) / 255.0; }}\n#endif");
        scratch.write(
            &format!("{name}.slang"),
            shader(&format!("layout(push_constant) uniform P {{ {members} }} p;\n{main}")),
        );
    }
    scratch.expect(0, "convert counts.slang rectangle.slang -o out");
    for dialect in shaderfx::Dialect::ALL {
        crate::released::assert_colors(&scratch, dialect, &shaders.map(|(name, _, expected)| (name, expected)));
    }
}
