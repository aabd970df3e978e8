//! The text that `corpus/lowerings` becomes. Its pictures are checked with the rest of the corpus.

use crate::support::{Scratch, assert_snapshot, preset, project, shader};

/// The fragment stage of a preset's first pass, less the wrapper that every program has.
fn fragment(scratch: &Scratch, artifact: &str) -> String {
    let program = scratch.json(&format!("out/{artifact}.json"))["passes"][0]["program"].as_str().unwrap().to_owned();
    let text = scratch.json(&format!("out/{program}"))["fragment"].as_str().unwrap().to_owned();
    text.split("#ifndef SFX_OUTPUT").next().unwrap().rsplit("precision highp int;").next().unwrap().trim().to_owned()
}

fn converted_corpus() -> Scratch {
    let scratch = Scratch::new();
    let folder = project("corpus/lowerings");
    assert_eq!(scratch.run(&["convert", folder.to_str().unwrap(), "-o", "out", "--format", "json"]).code, 0);
    scratch
}

#[test]
fn text_is_as_reviewed() {
    let scratch = converted_corpus();
    for name in ["arrays", "frag-coord", "modulo", "output", "switch", "texel-fetch"] {
        assert_snapshot(&format!("es100-{name}"), &fragment(&scratch, &format!("es100/{name}")));
    }
    assert_snapshot("glsl330-modulo", &fragment(&scratch, "glsl330/modulo"));
    assert_snapshot("whole-program", &{
        let program = scratch.json("out/es100/texture-size.json")["passes"][0]["program"].as_str().unwrap().to_owned();
        scratch.read(&format!("out/{program}")).replace("\\n", "\n")
    });
}

/// ES 1.00 declares it mediump, which Mesa does not round to but a phone does.
#[test]
fn es100_never_reads_the_built_in_coordinate() {
    let scratch = converted_corpus();
    for name in ["frag-coord", "varyings"] {
        let reads = |dialect: &str| fragment(&scratch, &format!("{dialect}/{name}")).contains("gl_FragCoord");
        assert_eq!(["es100", "glsl120"].map(reads), [false, true], "{name}");
    }
}

#[test]
fn ordinary_counters_and_indices_stay_cheap() {
    let code = "void main() {
        const float weights[4] = float[](0.1, 0.2, 0.3, 0.4);
        ivec2 pixel = ivec2(uv * block.SourceSize.xy);
        int sum = 0;
        for (int i = -8; i <= 8; i++) sum += pixel.x + i * 3;
        for (uint i = 0u; i < 4u; i++) colour += weights[(uint(pixel.y & 3) + i + block.FrameCount / 2u) % 4u];
        colour *= float(sum % 7 + int(clamp(texture(Source, uv).x, 0.0, 1.0) * 255.0) >> 2);
    }";
    let scratch = Scratch::new();
    scratch.write("a.slang", shader(code)).write("a.slangp", preset(&["a.slang"]));
    scratch.expect(0, "convert a.slangp -o out --format json --dialect es100");
    let text = fragment(&scratch, "es100/a");
    assert!(!text.contains("wide_"), "{text}");
}

#[test]
fn a_varying_keeps_its_size_across_the_stages() {
    let is_wide = |factor: &str| {
        let source = shader("void main() { colour = vec4((int(uv.x) * 101 + 1) % 7); }");
        let scratch = Scratch::new();
        scratch.write("a.slang", source.replace("uv = TexCoord", &format!("uv = TexCoord * {factor}")));
        scratch
            .write("a.slangp", preset(&["a.slang"]))
            .expect(0, "convert a.slangp -o out --format json --dialect es100");
        fragment(&scratch, "es100/a").contains("wide_")
    };
    assert_eq!(["block.SourceSize.xy", "float(block.FrameCount)", "1e6"].map(is_wide), [false, true, true]);
}

#[test]
fn only_a_texture_with_mip_levels_costs_an_atlas() {
    let scratch = Scratch::new();
    scratch.write("a.slang", shader("void main() { colour = textureLod(Source, uv, uv.x * 4.0); }"));
    let passes = preset(&["a.slang", "a.slang"]);
    scratch.write("a.slangp", passes + "mipmap_input1 = true\n");
    scratch.expect(0, "convert a.slangp -o out --format json --dialect glsl120");
    let passes = scratch.json("out/glsl120/a.json")["passes"].as_array().unwrap().clone();
    let atlas = |pass: &serde_json::Value| {
        scratch.json(&format!("out/{}", pass["program"].as_str().unwrap()))["samplers"][0]["atlas"].as_bool()
    };
    assert_eq!(passes.iter().map(atlas).collect::<Vec<_>>(), [Some(false), Some(true)]);
    assert!(!fragment(&scratch, "glsl120/a").contains("4.0"));
}
