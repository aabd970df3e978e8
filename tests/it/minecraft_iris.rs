//! What Iris refuses in a Minecraft pack, each beside the nearest thing that it accepts.

use std::collections::BTreeMap;

use crate::minecraft::findings;
use crate::support::{Scratch, assert_mentions, png};

/// Files that are added to a pack with one valid program, and the start of its only finding, or "" for none.
type Case = (Vec<(String, Vec<u8>)>, &'static str);

const VERTEX: &str = "#version 330 compatibility\nvoid main() { gl_Position = ftransform(); }\n";

fn create_case(files: &[(&str, &[u8])], expected: &'static str) -> Case {
    (files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect(), expected)
}

/// `declarations` start on line 2.
fn format_fragment(declarations: &str, expression: &str) -> String {
    format!("#version 430 compatibility\n{declarations}\nvoid main() {{ gl_FragData[0] = vec4({expression}); }}\n")
}

fn create_stage_case(properties: &str, declarations: &str, expression: &str, expected: &'static str) -> Case {
    let fragment = format_fragment(declarations, expression);
    create_case(&[("shaders.properties", properties.as_bytes()), ("composite.fsh", fragment.as_bytes())], expected)
}

fn create_code_case(declarations: &str, expression: &str, expected: &'static str) -> Case {
    create_stage_case("", declarations, expression, expected)
}

fn create_properties_case(properties: &str, expected: &'static str) -> Case {
    let files: [(&str, &[u8]); 3] =
        [("shaders.properties", properties.as_bytes()), ("a.png", &png([0; 4])), ("a.dat", &[0; 16])];
    create_case(&files, expected)
}

/// A program with the fragment stage `body`, and a vertex stage in the same version.
fn create_program_case(name: &str, version: &str, body: &str, expected: &'static str) -> Case {
    let vertex = format!("#version {version}\nvoid main() {{ gl_Position = vec4(0.0); }}\n");
    let fragment = format!("#version {version}\n{body}\n");
    create_case(&[(&format!("{name}.vsh"), vertex.as_bytes()), (&format!("{name}.fsh"), fragment.as_bytes())], expected)
}

/// Checks the packs in one run, and returns the findings of each.
fn check_packs(cases: &[Case]) -> Vec<Vec<String>> {
    let scratch = Scratch::new();
    for (index, (files, _)) in cases.iter().enumerate() {
        let directory = format!("all/{index}/shaders");
        scratch.write(&format!("{directory}/composite.vsh"), VERTEX);
        scratch.write(&format!("{directory}/composite.fsh"), format_fragment("", "1.0"));
        files.iter().for_each(|(name, bytes)| _ = scratch.write(&format!("{directory}/{name}"), bytes));
    }
    let mut by_pack = vec![Vec::new(); cases.len()];
    for finding in findings(&scratch, "all") {
        let (index, rest) = finding.split_once('/').unwrap();
        by_pack[index.parse::<usize>().unwrap()].push(rest.to_owned());
    }
    by_pack
}

#[track_caller]
fn assert_cases(cases: &[Case]) {
    let mut failures = BTreeMap::new();
    for (index, (actual, (_, expected))) in check_packs(cases).into_iter().zip(cases).enumerate() {
        let is_match = match &actual[..] {
            [only] => !expected.is_empty() && only.starts_with(expected),
            all => all.is_empty() && expected.is_empty(),
        };
        failures.extend((!is_match).then_some((index, (expected, actual))));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[rustfmt::skip]
fn stages_are_preprocessed_as_jcpp_does() {
    let case = create_code_case;
    let pasted = "#define PASTE(a, b) a##b\n#define CAVE_FOG 1\n#if PASTE(CAVE, _FOG) ? 1 : 0\nfloat x = absent;\n#endif";
    let exponential = String::from_iter((0..40).map(|level| format!("#define A{} A{level} A{level}\n", level + 1)));
    assert_cases(&[
        case(pasted, "x", "composite.fsh:5: error[glsl]: `absent`"),
        case(&exponential, "A40", "composite.fsh:43: error[limit]"),
        case("#define COUNT 4", "COUNT.0", ""),
        case("#define OFFSET -1.0", "2.0 - OFFSET", ""),
        case("#define OFFSET -1.0", "2.0-OFFSET", "composite.fsh:3: error[glsl]"),
        case("#if 1 &&\nwrong\n#endif", "1.0", "composite.fsh:2: warning[bad-directive]"),
        case("#endif", "1.0", "composite.fsh:2: warning[bad-directive]"),
        case("#else", "1.0", "composite.fsh:2: error[bad-directive]"),
        case("#elseif", "1.0", "composite.fsh:2: warning[bad-directive]"),
        case("#version 430", "1.0", "composite.fsh:2: error[bad-directive]"),
        case("#extension GL_ARB_absent : require", "1.0", "composite.fsh:2: error[glsl]"),
        case("#extension GL_EXT_gpu_shader4 : require", "1.0", ""),
        case("", "BIOME_PLAINS + MC_MIPMAP_LEVEL + MAX_COLOR_BUFFERS", ""),
        case("", "COLOR_SPACE_SRGB", "composite.fsh:3: error[glsl]"),
        create_stage_case("supportsColorCorrection=true", "", "COLOR_SPACE_SRGB", ""),
        create_stage_case("iris.features.required=SSBO", "#ifdef IRIS_FEATURE_SSBO\nwrong\n#endif", "1.0", ""),
        create_stage_case("iris.features.optional=CAN_DISABLE_WEATHER", "#ifndef IRIS_FEATURE_CAN_DISABLE_WEATHER\nwrong\n#endif", "1.0", ""),
        create_case(&[("composite.vsh", b"#version 333\nvoid main() {}")], "composite.vsh:1: error[bad-directive]"),
        create_case(&[("composite.vsh", b"#include\"../../a\""), ("a", VERTEX.as_bytes())], ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn encodings_that_iris_refuses_are_named() {
    let utf16 = Vec::from_iter(format!("\u{feff}{VERTEX}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_cases(&[
        create_code_case("// Lumière\n/* 光\n\u{a0} */ \0", "1.0", ""),
        create_code_case("#define GAIN\u{a0}1.0", "GAIN", "composite.fsh:2: warning[not-text]"),
        create_code_case("float\u{a0}x;", "1.0", "composite.fsh:2: error[not-text]: Iris refuses U+00A0"),
        create_case(&[("composite.vsh", format!("\u{feff}{VERTEX}").as_bytes())], "composite.vsh:1: error[not-text]: Iris refuses a byte order mark"),
        create_case(&[("composite.vsh", b"#version 120\n// Lumi\xe8re\n")], "composite.vsh:2: error[not-text]"),
        create_case(&[("composite.vsh", &utf16)], "composite.vsh:1: error[not-text]"),
        create_properties_case("# Lumière\nclouds=off", ""),
        create_properties_case("\u{feff}clouds=off", "shaders.properties:1: error[not-text]"),
        create_properties_case("clouds=off\n# 光照\nsun=false", "shaders.properties:2: error[not-text]"),
        create_case(&[("block.properties", "block.1=stone\nblock.2=é".as_bytes())], "block.properties:2: error[not-text]"),
        create_case(&[("lang/de_DE.lang", "\u{feff}# Comment".as_bytes())], ""),
        create_case(&[("lang/de_DE.lang", "\u{feff}profile.comment=A".as_bytes())], "lang/de_DE.lang:1: warning[not-text]"),
        create_case(&[("lang/de_DE.lang", b"profile.comment=C:\\users")], "lang/de_DE.lang:1: error[bad-value]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn stages_are_patched_as_iris_does() {
    let (case, program) = (create_code_case, create_program_case);
    let compute = |expression: &str, expected| {
        let text = format!("#version 450\nlayout(local_size_x = 1) in;\nuniform sampler2D s;\nvoid main() {{ {expression}; }}");
        create_case(&[("composite.csh", text.as_bytes())], expected)
    };
    let realtime = |declaration: &str, expected| {
        let fragment = format_fragment(&format!("#define GAIN 1 // [1 2]\n{declaration}"), "x");
        create_case(&[("realtime.properties", b"GAIN=int"), ("composite.fsh", fragment.as_bytes())], expected)
    };
    assert_cases(&[
        case("float iris_gain;", "1.0", "composite.fsh:2: error[glsl]: `iris_gain`"),
        case("float a() { return absent; }\nfloat b() { return a(); }", "1.0", ""),
        case("float a() {\nreturn 1.0\n}", "1.0", "composite.fsh:4: error[glsl]: syntax error"),
        case(&format!("void a() {{ {}1{}; }}", "(".repeat(300), ")".repeat(300)), "1.0", "composite.fsh:2: error[limit]"),
        case("uniform sampler2D unused;\nuniform sampler2D unused;\nin int index;", "1.0", ""),
        case("float fma(float a, float b, float c) { return a; }", "fma(1.0, 2.0, 3.0)", ""),
        case("uniform sampler2DShadow shadowtex0;", "shadow2D(shadowtex0, vec3((0.0))).rgb, mc_hasGlint()", ""),
        case("", "gl_LightSource[0].position", "composite.fsh:3: error[glsl]: `gl_LightSource` is not in the core profile"),
        case("", "entityId", "composite.fsh:3: error[glsl]"),
        program("gbuffers_energy_swirl", "120", "void main() { gl_FragColor = entityColor * mc_chunkFade * gl_Fog.color; }", ""),
        program("final", "330", "void main() { gl_FragColor = gl_Fog.color; }", "final.fsh:2: error[glsl]"),
        program("final", "120", "#extension GL_EXT_gpu_shader4 : enable\nvoid main() { gl_FragColor = vec4(3 & 1); }", ""),
        program("dh_terrain", "330 compatibility", "void main() { gl_FragColor = dh_sampleTexture(); }", ""),
        program("clrwl_gbuffers", "120", "void main() { vec4 c; vec2 l; float a; clrwl_computeFragment(c, c, l, a, c); }", ""),
        program("clrwl_gbuffers", "120", "void main() { absent; }", "clrwl_gbuffers.fsh:2: error[glsl]"),
        create_case(&[("dh_water.fsh", b"#version 330\nvoid main() {}")], "dh_water.fsh:1: error[bad-directive]"),
        create_case(&[("composite.vsh", b"#version 430\nuniform int gain;\nvoid main() { gl_Position = vec4(gain); }"), ("composite.fsh", format_fragment("uniform float gain;", "gain").as_bytes())], "composite.vsh:1: error[glsl]: the program does not link"),
        compute("textureOffset(s, vec2(0.0), ivec2(1)) + textureProj(s, vec3(1.0))", ""),
        compute("dFdx(1.0)", "composite.csh:4: error[glsl]: `dFdx`: required extension not requested: Possible extensions include: GL_"),
        realtime("float x = GAIN;\n#if GAIN != 1\nwrong\n#endif", ""),
        realtime("float x = 1.0, y[GAIN];", "composite.fsh:3: error[glsl]"),
        realtime("float x = 1.0, y[GAIN];\n#if GAIN + 1 > 0\n#endif", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn draw_buffers_and_constants_are_validated() {
    const REFUSED: &str = "composite.fsh:2: error[bad-value]";
    let case = |declarations, expected| create_code_case(declarations, "1.0", expected);
    assert_cases(&[
        case("/* DRAWBUFFERS:019 */", ""),
        case("/* RENDERTARGETS: 0,31, */", ""),
        case("/* DRAWBUFFERS:N */\n/* RENDERTARGETS: 1 */", ""),
        case("#if 0\n/* DRAWBUFFERS:N */\n#endif\n// DRAWBUFFERS:N", ""),
        case("/* DRAWBUFFERS:0N2 */", REFUSED),
        case("/* DRAWBUFFERS:00 */", REFUSED),
        case("/* DRAWBUFFERS:012345678 */", REFUSED),
        case("/* RENDERTARGETS: 0,32 */", REFUSED),
        case("/* RENDERTARGETS: 0, 1 */", REFUSED),
        case("const vec4 colortex1ClearColor = vec4(0.0, 0.0, 0.0, 1.0);", ""),
        case("const vec4 colortex1ClearColor = vec4(0.0);", REFUSED),
        create_stage_case("size.buffer.colortex1=0.5 0.5", "/* DRAWBUFFERS:01 */", "1.0", REFUSED),
        create_stage_case("size.buffer.colortex1=1.0 1.0", "/* DRAWBUFFERS:01 */", "1.0", ""),
        create_program_case("shadow", "120", "/* RENDERTARGETS: 0,99 */ void main() {}", ""),
        create_case(&[("final.csh", b"#version 430\nconst ivec3 workGroups = ivec3(1);\nvoid main() {}")], "final.csh:2: error[bad-value]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn properties_are_validated() {
    const REFUSED: &str = "shaders.properties:1: error[bad-value]";
    const IGNORED: &str = "shaders.properties:1: warning[bad-value]";
    const NO_FLAG: &str = "shaders.properties:1: error[missing-key]";
    let case = create_properties_case;
    let image = |name: usize| format!("image.i{name} = none RGBA RGBA8 UNSIGNED_BYTE true false 8 8\n");
    let images = |count| String::from_iter((0..count).map(image)) + "iris.features.optional=custom_images";
    assert_cases(&[
        case("iris.features.required = ssbo FADE_VARIABLE\niris.features.optional = FUTURE", ""),
        case("iris.features.required = SSBOS", REFUSED),
        case("iris.features.required =", REFUSED),
        case("bufferObject.0 = 64", NO_FLAG),
        case("bufferObject.0 = 0\n#ifdef ABSENT\nbufferObject.1 = 64\n#endif", ""),
        case("bufferObject.13 = 64", IGNORED),
        case("bufferObject.0 = 8 a.dat\niris.features.optional=SSBO", "shaders.properties:1: error[bad-texture]"),
        case(&image(0), NO_FLAG),
        case(&images(16), ""),
        case(&images(17), "shaders.properties:17: error[bad-value]"),
        case("image.a = none RGBA RGBA8", REFUSED),
        case("blend.composite.gaux1 = ONE ZERO ONE ZERO\nblend.final = wrong\nblend.final = off", ""),
        case("blend.composite = ONE ZERO", REFUSED),
        case("blend.composite = ONE  ZERO ONE ZERO", REFUSED),
        case("blend.composite.depth = off", REFUSED),
        case("flip.composite = true", REFUSED),
        case("flip.composite.gcolor = true\nflip.composite.colortex0 = true", "shaders.properties:2: error[bad-value]"),
        case("size.buffer.colortex1 = half half", REFUSED),
        case("#define HALF 0.5\nsize.buffer.colortex1 = HALF HALF", ""),
        case("texture.noise = /a.png\ntexture.composite.gaux1 = minecraft:textures/a.png", ""),
        case("texture.noise = b.png", "shaders.properties:1: error[missing-file]"),
        case("texture.noise = A.png", "shaders.properties:1: warning[letter-case]"),
        case("customTexture.a = a.dat", "shaders.properties:1: error[bad-texture]"),
        case("texture.final.gaux1 = a.png", IGNORED),
        case("customTexture.a = a.dat TEXTURE_3D R16 2 2 2 RED UNSIGNED_SHORT", ""),
        case("customTexture.a = a.dat TEXTURE_3D R16 2 2 3 RED UNSIGNED_SHORT", "shaders.properties:1: error[bad-texture]"),
        case("customTexture.a = a.dat TEXTURE_2D R8UI 2 2 RED UNSIGNED_BYTE", REFUSED),
        case("uniform.float.a = b.x + sin(1)\nvariable.vec2.b = vec2(1, 2)\nvariable.float.x = a\nvariable.float.sin = a", ""),
        case("uniform.float.a = b\nvariable.float.b = a * 2", "shaders.properties:1: error[cycle]"),
        case("profile.A=profile.B profile.C\nprofile.B=profile.C\nprofile.C=", "shaders.properties:1: error[cycle]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn resources_need_their_keys() {
    const BUFFER: &str = "layout(std430, binding = 2) buffer Data { float x; };";
    const IMAGE: &str = "layout(r32f) uniform image2D grid;";
    const NO_KEY: &str = "composite.fsh:2: error[missing-key]";
    let case = create_stage_case;
    assert_cases(&[
        case("iris.features.required=SSBO\nbufferObject.2=4", BUFFER, "x", ""),
        case("iris.features.required=SSBO\nbufferObject.1=4", BUFFER, "x", NO_KEY),
        case("iris.features.required=CUSTOM_IMAGES\nimage.grid=none RED R32F FLOAT true true 1.0 1.0", IMAGE, "imageLoad(grid, ivec2(0))", ""),
        case("", IMAGE, "imageLoad(grid, ivec2(0))", NO_KEY),
        case("", IMAGE, "1.0", ""),
        case("", "uniform sampler3D volume;", "texture(volume, vec3(0.0))", NO_KEY),
        case("", "uniform usampler2D colortex9;\nuniform sampler2D other;", "texture(colortex9, texture(other, vec2(0.0)).xy)", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn stages_that_iris_does_not_run_give_warnings() {
    const COMPUTE: &[u8] = b"#version 430\nvoid main() {}";
    const CONTROL: &[u8] = b"#version 400\nlayout(vertices = 3) out;\nvoid main() {}";
    let options = "//#define BLOOM\n#ifdef BLOOM\n#endif\n#define LEVEL 0 // [0 1 2]";
    assert_cases(&[
        create_case(&[("composite0.fsh", b"")], "composite0.fsh:1: warning[unused-shader]"),
        create_case(&[("world2/final.fsh", b"")], "world2/final.fsh:1: warning[unused-shader]"),
        create_program_case("gbuffers_item", "120", "wrong", "gbuffers_item.fsh:2: warning[glsl]"),
        create_case(&[("Final.fsh", b"")], "Final.fsh:1: warning[unused-shader]"),
        create_case(&[("final.vsh", VERTEX.as_bytes())], "final.vsh:1: warning[unused-shader]"),
        create_case(&[("final_a.csh", COMPUTE), ("final_c.csh", COMPUTE)], "final_c.csh:1: warning[unused-shader]"),
        create_case(&[("gbuffers_water.tcs", CONTROL)], "gbuffers_water.tcs:1: warning[unused-shader]"),
        create_case(&[("world0/final.csh", COMPUTE), ("final.csh", b"#version 430\nwrong")], "final.csh:2: warning[glsl]"),
        create_case(&[("gbuffers_terain.fsh", b"")], "gbuffers_terain.fsh:1: warning[unused-shader]"),
        create_case(&[("composite0.vsh", VERTEX.as_bytes()), ("composite.vsh", b"#include \"composite0.vsh\"")], ""),
        create_case(&[("world0/final.csh", b"#version 430\n#include \"/final.csh\""), ("final.csh", b"void main() {}")], ""),
        create_stage_case("#ifndef MC_GL_VENDOR_INTEL\nprogram.composite.enabled=false\n#endif", "", "absent", "composite.fsh:3: warning[glsl]"),
        create_stage_case("program.composite.enabled=false", "", "absent",
            "composite.fsh:3: warning[glsl]: `absent`: undeclared identifier (seen in composite.fsh, which is disabled)"),
        create_stage_case("#if LEVEL < 2\nprogram.composite.enabled=false\n#else\nprogram.composite.enabled=BLOOM\n#endif", options, "absent",
            "composite.fsh:6: warning[glsl]: `absent`: undeclared identifier (seen in composite.fsh with BLOOM=true, LEVEL=2)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn buffers_that_iris_cannot_create_are_refused_when_used() {
    const REFUSED: &str = "composite.fsh:3: error[bad-value]: Iris cannot create";
    let format = |name: &str, value: &str| format!("/*\nconst int {name}Format = {value};\n*/\n");
    let with_file = |(mut files, expected): Case, name: &str, text: &str| {
        files.push((name.into(), text.into()));
        (files, expected)
    };
    let unused = |expected| create_code_case(&format("colortex5", "RGBA2"), "1.0", expected);
    let sampling = |name: &str| format_fragment(&format!("uniform sampler2D {name};"), &format!("texture({name}, vec2(0.0))"));
    let world = |size: &str, expected| {
        let case = create_program_case("gbuffers_basic", "120", "/* DRAWBUFFERS:1 */ void main() {}", expected);
        with_file(case, "shaders.properties", &format!("size.buffer.colortex1={size}"))
    };
    assert_cases(&[
        create_code_case(&format("colortex0", "R3_G3_B2"), "1.0", REFUSED),
        create_code_case(&format("colortex0", "RGBA4"), "1.0", ""),
        create_code_case(&(format("gcolor", "RGBA2") + &*format("colortex0", "RGBA8")), "1.0", ""),
        create_code_case(&(format("gaux2", "rgba2") + "/* DRAWBUFFERS:5 */"), "1.0", REFUSED),
        unused(""),
        with_file(unused(REFUSED), "final.fsh", &sampling("colortex5")),
        with_file(unused(""), "world1/final.fsh", &sampling("colortex5")),
        with_file(create_code_case(&format("shadowcolor1", "RGBA2"), "1.0", REFUSED), "final.fsh", &sampling("shadowcolor1")),
        create_stage_case("size.buffer.colortex1=0 8", "/* DRAWBUFFERS:1 */", "1.0", "shaders.properties:1: error[bad-value]"),
        create_stage_case("size.buffer.colortex1=0 8", "", "1.0", ""),
        world("0.5 0.5", "gbuffers_basic.fsh:2: error[bad-value]"),
        world("1.0 1.0", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn texture_metadata_is_validated() {
    let case = |metadata: &str, expected| {
        let (mut files, _) = create_properties_case("texture.noise=a.png", "");
        files.push(("a.png.mcmeta".into(), metadata.into()));
        (files, expected)
    };
    assert_cases(&[
        case("\u{feff}{\"texture\": {\"blur\": \"yes\", \"clamp\": [1]}} trailing", ""),
        case("{\"animation\": 1}", ""),
        case("[]", "a.png.mcmeta:1: error[bad-value]"),
        case("{\n\"texture\": true}", "a.png.mcmeta:2: error[bad-value]: Iris refuses `texture`"),
        case("{\"texture\": {\n\"blur\": true,\n\"clamp\": null}}", "a.png.mcmeta:3: error[bad-value]: Iris refuses `clamp`"),
        case("{\n\"texture\": {,}}", "a.png.mcmeta:2: warning[bad-value]"),
        case("", "a.png.mcmeta:1: warning[bad-value]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn storage_buffers_and_custom_uniforms_are_validated() {
    const REFUSED: &str = "shaders.properties:1: error[bad-value]";
    let case = |properties: &str, expected| {
        let properties = format!("{properties}\nbufferObject.1=16\niris.features.required=SSBO");
        let files: [(&str, &[u8]); 2] = [("shaders.properties", properties.as_bytes()), ("final.csh", b"#version 430\nvoid main() {}")];
        create_case(&files, expected)
    };
    assert_cases(&[
        case("indirect.final=1 4\nindirect.composite=2 0", ""),
        case("indirect.final=2 0\nprogram.final.enabled=false", ""),
        case("indirect.final=2 0", REFUSED),
        case("indirect.final=1 2", REFUSED),
        case("indirect.final=1 8", REFUSED),
        case("indirect.final=1", "shaders.properties:1: warning[bad-value]"),
        case("bufferObject.0=4 true 0.5 0.5\nindirect.final=0 64", ""),
        case("bufferObject.0=4 true 0.0 0.5", REFUSED),
        case("uniform.float.gain=gain + frameTime", "shaders.properties:1: error[cycle]"),
        case("uniform.float.gain=gain + absent", ""),
        case("uniform.float.wetness=wetness * 2", ""),
        case("uniform.float.wetness=gain\nvariable.float.gain=wetness", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn declarations_that_iris_cannot_transform_are_refused() {
    const REFUSED: &str = "composite.fsh:2: error[glsl]: Iris refuses";
    let case = create_code_case;
    let output = |layout: &str, expected| {
        create_program_case("deferred", "440", &format!("layout({layout}) out vec4 color;\nvoid main() {{}}"), expected)
    };
    let attribute = |program: &str, declaration: &str, expected| {
        let vertex = format!("#version 330 compatibility\nin {declaration};\nvoid main() {{}}");
        create_case(&[(&format!("{program}.vsh"), vertex.as_bytes()), (&format!("{program}.fsh"), b"#version 330\nvoid main() {}")], expected)
    };
    let constants = |parameter: &str, second: &str, expected| {
        let function = format!("float f({parameter}) {{ {{ const float a = p; }} {{ const float {second}; }} return p; }}");
        case(&format!("{function}\nfloat g(const float p) {{ const float a = p; return f(a); }}"), "g(1.0)", expected)
    };
    assert_cases(&[
        case("uniform Data { float x; };", "x", REFUSED),
        case("layout(binding = 0) uniform atomic_uint counter;", "1.0", REFUSED),
        case("uniform float weights[max(1, 2)];", "1.0", "composite.fsh:2: error[glsl]: Iris refuses `max`"),
        case("const int COUNT = 2;\nuniform float weights[(COUNT + 1) << 1];\nfloat local[max(1, 2)];", "1.0", ""),
        output("location = 0, index = 1", "deferred.fsh:2: error[glsl]: Iris refuses a fragment output"),
        output("location = int(1.0)", "deferred.fsh:2: error[glsl]: Iris refuses `int`"),
        output("location = (1 + 1), index = 0", ""),
        attribute("gbuffers_terrain", "uvec2 mc_Entity", "gbuffers_terrain.vsh:2: error[glsl]: Iris refuses `mc_Entity`"),
        attribute("gbuffers_terrain", "ivec2 mc_Entity", ""),
        attribute("gbuffers_water", "ivec2 mc_midTexCoord", "gbuffers_water.vsh:2: error[glsl]"),
        attribute("gbuffers_hand", "ivec2 mc_midTexCoord", ""),
        attribute("shadow", "ivec3 at_midBlock", "shadow.vsh:2: error[glsl]"),
        constants("const in float p", "a = p * 2.0", "composite.fsh:2: error[glsl]: Iris refuses a second `const`"),
        constants("const float p", "a = 2.0", ""),
        constants("const float p", "b = p", ""),
        constants("float p", "a = p", ""),
        create_case(&[
            ("composite.vsh", b"#version 430\nlayout(location = 1) out float x;\nvoid main() { x = 1.0; }"),
            ("composite.fsh", format_fragment("layout(location = 2) in float x;", "x").as_bytes()),
        ], "composite.vsh:1: error[glsl]: the program does not link"),
    ]);
}

#[test]
fn a_link_to_an_absent_screen_shows_its_label() {
    let files: [(&str, &[u8]); 2] =
        [("shaders.properties", b"screen=[NOTE]"), ("lang/de_DE.lang", b"screen.NOTE=Text")];
    assert_cases(&[create_case(&files, "shaders.properties:1: warning[missing-screen]")]);
}

#[test]
fn a_missing_include_does_not_stop_other_stages() {
    let scratch = Scratch::new();
    scratch.write("shaders/final.vsh", "#include \"absent\"").write("shaders/final.fsh", format_fragment("", "wrong"));
    let output = scratch.expect(1, "check shaders").all();
    assert_mentions(&output, &["cannot find the include", "`wrong`: undeclared", "1 of 2 stages checked"]);
}

#[test]
fn suggestions_stop_at_their_limit() {
    let scratch = Scratch::new();
    let options = String::from_iter((0..2_000).map(|index| format!("#define OPTION_{index} 1 // [1 2]\n")));
    let labels = "option.OPTOIN_7=Label\n".to_owned() + &*"option.X=Label\n".repeat(1_000) + "option.OPTOIN_8=Label\n";
    scratch.write("shaders/final.fsh", format_fragment(&options, "1.0")).write("shaders/lang/de_DE.lang", labels);
    let actual = findings(&scratch, "shaders");
    assert_eq!(actual.len(), 1_002);
    assert!(actual[0].ends_with("did you mean `OPTION_7`?") && actual[1_001].ends_with("`OPTOIN_8` is no option"));
}

/// glslang judges the function when `main` calls it, and our parser when nothing does.
#[test]
fn random_functions_have_syntax_errors_whether_or_not_they_are_called() {
    const STATEMENTS: [&str; 8] = [
        "float a [ 2 ] = float [ 2 ] ( x , 1.0 ) , b = - x ;",
        "if ( x > 0.0 ) x ++ ; else if ( ! true ) { return ; } else x = x < 1.0 ? 2.0 : 3.0 ;",
        "for ( int i = 0 ; i < 2 ; ++ i , x *= 2.0 ) continue ;",
        "do { x -= vec2 ( x ) . y ; } while ( x > 0.0 ^^ false ) ;",
        "switch ( int ( x ) ) { case 1 : break ; default : discard ; }",
        "const highp vec2 v = { 1.0 , 2.0 , } ;",
        "struct S { float m ; } s ;",
        "while ( false ) ;",
    ];
    let mut rng = fastrand::Rng::with_seed(27);
    let mut cases = Vec::new();
    for _ in 0..80 {
        let mut tokens = Vec::from_iter(rng.choice(STATEMENTS).unwrap().split(' '));
        let index = rng.usize(..tokens.len() * 2);
        if tokens.get(index).is_some_and(|token| token.starts_with(|c: char| c.is_ascii_punctuation())) {
            tokens.remove(index);
        }
        let function = format!("void f(float x) {{ {} }}\nfloat g() {{ f(1.0); return 1.0; }}", tokens.join(" "));
        cases.extend(["g()", "1.0"].map(|expression| create_code_case(&function, expression, "")));
    }
    let results = check_packs(&cases);
    let mut error_count = 0;
    for ([called, uncalled], [(files, _), _]) in results.as_chunks().0.iter().zip(cases.as_chunks().0) {
        let text = String::from_utf8_lossy(&files[1].1);
        assert!(uncalled.is_empty() || !called.is_empty(), "{text}: {uncalled:?}");
        error_count += usize::from(!uncalled.is_empty());
    }
    assert!(error_count > 10, "{error_count}");
}

#[test]
fn random_properties_give_findings_at_their_own_lines() {
    const KEYS: &str = "blend.final image.a texture.composite.a customTexture.a bufferObject.0 size.buffer.gaux1 \
        flip.final program.final.enabled uniform.float.a iris.features.required #if #else #endif #define";
    const WORDS: &str =
        "a.png TEXTURE_2D RGBA8 RGBA FLOAT 1 0 -1 0.5 99999999999 true ONE off a ! && ( ) \\ é // /* \" ";
    let mut rng = fastrand::Rng::with_seed(27);
    let [keys, words] = [KEYS, WORDS].map(|list| Vec::from_iter(list.split(' ')));
    let mut create_line = || {
        let value = Vec::from_iter((0..rng.usize(..9)).map(|_| *rng.choice(&words).unwrap())).join(" ");
        format!("{} {value}\n", rng.choice(&keys).unwrap())
    };
    let cases = Vec::from_iter((0..150).map(|_| create_properties_case(&(create_line() + &*create_line()), "")));
    let actual = check_packs(&cases).concat();
    let is_located =
        |finding: &&String| ["1", "2"].iter().any(|line| finding.starts_with(&format!("shaders.properties:{line}: ")));
    assert!(actual.len() > 100, "{actual:#?}");
    assert_eq!(actual.iter().find(|finding| !is_located(finding)), None);
}
