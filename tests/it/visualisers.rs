//! GLava modules through the commands: their preprocessor, their requests and their two roots.

use crate::support::{Scratch, assert_mentions, findings, project, zip};

fn pass(start: &str, colour: &str) -> String {
    format!("{start}\nout vec4 fragment;\nvoid main() {{ fragment = {colour}; }}\n")
}

/// The colour at the lower left of a picture of 4 by 4, over black.
fn corner(scratch: &Scratch, arguments: &str) -> [u8; 3] {
    scratch.write("black.png", crate::support::png([0, 0, 0, 255]));
    scratch.expect(0, &format!("render {arguments} black.png -o a.png --size 4x4"));
    image::open(scratch.path("a.png")).unwrap().into_rgb8().get_pixel(0, 3).0
}

fn parameters(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let view = scratch.inspect(arguments);
    view["parameters"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| format!("{} {}", own["id"].as_str().unwrap(), own["value"]))
        .collect()
}

#[test]
fn the_preprocessor_gives_glavas_values() {
    let redefined = "#define A 0.0\n  #define A 0.2\n#define PASTE(a, b) a ## b\n#define AB 0.4";
    let expanded = "float sum = 0.0;\n#define ADD(n) sum += n\nfloat total() {\n#expand ADD _AVG_FRAMES\n#expand ADD 3\nreturn sum; }";
    let cases: [(&str, &str, [u8; 3]); 12] = [
        ("// Only one line joins this \\\\\\\n\n#define R 0.2", "vec4(R, 0, 0, 1)", [51, 0, 0]),
        (
            "// #nothing @here\n/* #request setmirror true\n#request setavgframes 51\n*/",
            "vec4(_AVG_FRAMES / 255.0, _CHANNELS / 255.0, 0, 1)",
            [51, 2, 0],
        ),
        ("", "#336699", [0x33, 0x66, 0x99]),
        ("#define C #10203080", "C.abgr", [0x80, 0x30, 0x20]),
        (redefined, "vec4(A, PASTE(A, B), 0, 1)", [51, 102, 0]),
        ("", "@fg:mix(#ff0000, @bg:#0000ff, @share:0.2) * vec4(1)", [204, 0, 51]),
        (expanded, "vec4(total() / 255.0, 0, 0, 1)", [13, 0, 0]),
        (
            "#if CHANNELS == 2 && PRE_SMOOTHED_AUDIO && _USE_ALPHA\n#define R SMOOTH_FACTOR\n#endif",
            "vec4(8 * R, 0, 0, 1)",
            [51, 0, 0],
        ),
        ("in vec4 gl_FragCoord;", "vec4(gl_FragCoord.xy * 0.4, 0, 1)", [51, 51, 0]),
        (
            "layout(pixel_center_integer, origin_upper_left) in vec4 gl_FragCoord;",
            "vec4(gl_FragCoord.xy * 0.2, 0, 1)",
            [0, 153, 0],
        ),
        (
            "#request uniform screen size\n#request uniform \"time\" t\nuniform ivec2 size; uniform float t;\nfloat sample = size.x;",
            "vec4(sample, t, 0, 255) / 255.0",
            [4, 15, 0],
        ),
        ("#request setopacity none\n#request setbg 0000ffff", "vec4(1, 0, 0, 0.2)", [51, 0, 204]),
    ];
    let scratch = Scratch::new();
    for (start, colour, expected) in cases {
        scratch.write("a/1.frag", pass(start, colour));
        assert_eq!(corner(&scratch, "a"), expected, "{start}\n{colour}");
    }
}

#[test]
fn passes_run_up_to_the_first_gap_less_those_that_are_disabled() {
    let scratch = Scratch::new();
    let reading = "#request uniform prev before\nuniform sampler2D before;";
    let added = "texelFetch(before, ivec2(gl_FragCoord.xy), 0) + texelFetch(before, ivec2(-1, 0), 0) + #00330000";
    scratch.write("a/1.frag", pass("", "#330000"));
    scratch.write("a/2.frag", pass("#define N 2\n#if N * N > 3\n#error __disablestage\n#endif", "no such code"));
    scratch.write("a/3.frag", pass(&format!("#ifdef N\n#error __disablestage\n#endif\n{reading}"), added));
    scratch.write("a/5.frag", pass("", "#ffffff"));
    assert_eq!(corner(&scratch, "a/1.frag"), [0x33, 0x33, 0]);
}

#[test]
fn a_users_folder_overrides_the_installed_one() {
    let scratch = Scratch::new();
    let includes = "#include \"own.glsl\"\n#include \"@a.glsl\"\n#include \":a.glsl\"\n#include \":util/more.glsl\"";
    let installed = [
        ("glava/rc.glsl", "#request mod a".to_owned()),
        ("glava/a/1.frag", pass(includes, "vec4(RED, GREEN, BLUE + OWN, 1)")),
        ("glava/a/own.glsl", "#define OWN 0.2".into()),
        ("glava/a.glsl", "#define RED 0.2\n#define GREEN 0.2".into()),
        ("glava/util/more.glsl", "#include \"util/blue.glsl\"".into()),
        ("glava/util/blue.glsl", "#define BLUE 0.4".into()),
    ];
    scratch
        .write("glava.zip", zip(installed.clone()))
        .write("user/rc.glsl", "#request mod a")
        .write("user/a.glsl", "#define GREEN 0.4");
    installed.iter().for_each(|(name, text)| _ = scratch.write(name, text));
    assert_eq!(corner(&scratch, "glava/a"), [51, 51, 153]);
    assert_mentions(&scratch.expect(1, "check user").all(), &["cannot find `1.frag`", "--library"]);
    for library in ["glava", "glava.zip"] {
        scratch.expect(0, &format!("convert user --library {library} -o out --format json"));
        let list = scratch.json("out/es100/a.json")["parameters"].as_str().unwrap().to_owned();
        let list = scratch.json(&format!("out/{list}"));
        let green = list["parameters"].as_array().unwrap().iter().find(|own| own["id"] == "GREEN").unwrap();
        assert_eq!(green["initial"], 0.4);
    }
    scratch.expect(0, "convert glava.zip -o zipped --dialect es100");
    assert_eq!(scratch.names("zipped/es100"), ["a.lua"]);
    scratch.expect(0, "extract glava --select a -o copy");
    assert_eq!(scratch.names("copy").len(), installed.len());
}

#[test]
fn only_settings_that_need_not_be_constants_become_parameters() {
    let scratch = Scratch::new();
    let settings = "/* How free it is */\n#define FREE 3\n#define INNER 0.5\n#define OUTER (INNER * 2)\n#define TESTED 1\n#define DEEP 1\n\
        #define THROUGH DEEP\n#define SIZE 2\n#define FOLDED 0.25\n#define UNUSED 7\n#define CHANGED 1\n#define TINT @fg:#ff000080\n#define FIXED @bg:#000000";
    let code = "#include \":a.glsl\"\n#if TESTED && THROUGH\n#endif\nfloat table[SIZE];\nconst float one = 1.0,\n  folded = FOLDED;\n\
        const vec4 fixed_colour = FIXED;\nfloat before = CHANGED;\n#define CHANGED 2";
    let colour = "vec4(FREE / 2 * 0.2, OUTER * 0.2, 0, 1) + 0.0 * (TINT + TESTED + DEEP + SIZE + FOLDED + CHANGED)";
    scratch.write("a.glsl", settings).write("a/1.frag", pass(code, colour));
    assert_eq!(
        parameters(&scratch, "a").join(", "),
        "fg 1.0, fg_r 1.0, fg_g 0.0, fg_b 0.0, fg_a 0.5019608, FREE 3.0, INNER 0.5"
    );
    assert_eq!(scratch.inspect("a")["parameters"][5]["description"], "How free it is");
    // An integer stays one.
    assert_eq!(corner(&scratch, "a"), [51, 51, 0]);
    assert_eq!(corner(&scratch, "a --set FREE=5 --set INNER=1"), [102, 102, 0]);
}

#[test]
fn a_setting_or_a_binding_keeps_its_type_however_it_is_written() {
    // Each is 3 or -3, so its half is 1 as an integer and 1.5 as a float.
    let integers =
        ["+3", "-3", "- 3", "((3))", "-(3)", "(-(-3))", "0x3", "03", "3u", "3 /* c */", "\\\n 3", "@n:3", "@n:(-3)"];
    let floats =
        ["3.", "+3.0", "3e0", ".3e1", "30e-1", "3.0f", "-(3.0F)", "@n:3.", "@n:30e-1", "@fg:vec3(3,\\\n 0, 0).x"];
    let scratch = Scratch::new();
    let cases = integers.map(|text| (text, 40)).into_iter().chain(floats.map(|text| (text, 60)));
    for (index, (text, _)) in cases.clone().enumerate() {
        scratch.write(&format!("m{index}.glsl"), format!("#define VALUE {text}"));
        let code = pass(
            &format!("#request setshaderversion 400\n#include \":m{index}.glsl\""),
            "vec4(abs(float(VALUE / 2)) * 40.0 / 255.0, 0, 0, 1)",
        );
        scratch.write(&format!("m{index}/1.frag"), code);
    }
    for (index, (text, expected)) in cases.enumerate() {
        assert_eq!(corner(&scratch, &format!("m{index}")), [expected, 0, 0], "{text}");
        assert_ne!(parameters(&scratch, &format!("m{index}")), [""; 0], "{text}");
    }
    assert_eq!(corner(&scratch, "m1 --set VALUE=-7"), [120, 0, 0]);
}

#[test]
fn a_condition_expands_function_like_macros() {
    let scratch = Scratch::new();
    let settings = "#define SIDE 3\n#define SQUARE(a) (a * a)\n#if SQUARE(SIDE) == 9\n#define RED 0.8\n#else\n#define RED 0.2\n#endif";
    scratch.write("a.glsl", settings).write("a/1.frag", pass("#include \":a.glsl\"", "vec4(RED, 0, 0, 1)"));
    assert_eq!(parameters(&scratch, "a"), ["RED 0.8"]);
    assert_eq!(corner(&scratch, "a"), [204, 0, 0]);
}

#[test]
fn uniforms_with_no_role_and_stdin_have_glavas_values() {
    let uniforms = "#request uniform screen size\nuniform highp float gain = 0.4, unset, list[2] = float[](0.0, 0.2);\n\
        layout(location = 3) uniform ivec2 other, size;";
    let cases = [
        (uniforms, "vec4(gain + unset + other.x, list[1], size.x / 255.0, 1)", "", [102, 51, 4]),
        ("", "vec4(STDIN.rg, USE_STDIN, 1)", " --set STDIN_g=0.2", [0, 51, 255]),
        ("float level = STDIN;", "vec4(level, 0, 0, 1)", " --set STDIN_r=0.4", [102, 0, 0]),
        ("#if USE_STDIN\n#define C STDIN\n#else\n#define C #336699\n#endif", "C", "", [0x33, 0x66, 0x99]),
    ];
    let scratch = Scratch::new();
    for (start, colour, options, expected) in cases {
        scratch.write("a/1.frag", pass(start, colour));
        assert_eq!(corner(&scratch, &format!("a{options}")), expected, "{start}\n{colour}");
    }
}

#[test]
fn every_command_takes_a_root_with_only_settings() {
    let scratch = Scratch::new();
    scratch.write("glava/rc.glsl", "#request mod a").write("glava/a.glsl", "#define TINT #ff0000");
    scratch.write("glava/a/1.frag", "#include \"@a.glsl\"\n#include \":a.glsl\"\n#include \":util/fill.frag\"");
    scratch.write("glava/util/fill.frag", pass("", "TINT"));
    scratch.write("user/rc.glsl", "#request mod a").write("user/a.glsl", "#define TINT @fg:#00ff00");
    assert_eq!(corner(&scratch, "glava/a"), [255, 0, 0]);
    assert_eq!(corner(&scratch, "user --library glava"), [0, 255, 0]);
    assert_eq!(parameters(&scratch, "user --library glava")[2], "fg_g 1.0");
    for command in [
        "inspect user --glsl 0",
        "dump user --after dead-code",
        "test user --update",
        "test user",
        "bench user",
        "extract user -o copy",
    ] {
        scratch.expect(0, &format!("{command} --library glava"));
    }
}

#[test]
fn properties_and_feeds_work() {
    let scratch = Scratch::new();
    let start = "#request property \"gain\" float 0.4 0 1\n#request property \"now\" float 0 0 86400\n#request feed \"now\" clock\nuniform float gain, now;";
    scratch.write("a/1.frag", pass(start, "vec4(gain, floor(now / 3600.0) / 255.0, 0, 1)"));
    assert_eq!(parameters(&scratch, "a"), ["gain 0.4"]);
    assert_eq!(corner(&scratch, "a"), [102, 10, 0]);
}

#[test]
fn what_is_wrong_has_its_file_and_line() {
    let audio = "#request uniform audio_l a\n#request transform a fft\n";
    let cases = [
        (
            "\n#request setbuffsize 8".to_owned(),
            ":2: bad-request: GLava has no request `setbuffsize`; did you mean `setbufsize`?",
        ),
        ("#request setmirror yes".into(), ":1: bad-request: `setmirror` takes `true` or `false`"),
        ("#request setgravitystep".into(), ":1: bad-request"),
        ("#request uniform mouse m".into(), ":1: bad-request: `uniform` takes the role"),
        ("#request transform a fft".into(), ":1: bad-request"),
        (format!("{audio}#request transform a wrange"), ":3: unsupported: the transform `wrange` cannot follow `fft`"),
        (format!("{audio}#request transform a smooth"), ":3: unsupported"),
        (format!("{audio}#request setbufsize 1000"), ":3: unsupported: the buffer has 1000 samples"),
        ("#request setbufsize 1000000".into(), ":1: limit"),
        ("\n#define C #12345".into(), ":2: bad-directive: `#12345` is no colour"),
        ("\nuniform uimage2D depth;".into(), ":2: unsupported: an image needs a patched GLava"),
        ("#expand M many".into(), ":1: bad-directive"),
        ("#error __disablestage".into(), ":1: bad-directive: every pass"),
        ("\n#include \":absent.glsl\"".into(), ":2: missing-file"),
        ("#include \":loop.glsl\"".into(), "loop.glsl:2: cycle"),
        ("#include \":wide0.glsl\"".into(), "limit: more than the limit of 10000 includes"),
        ("#define A 1\n#define A 2\n#include \":broken.glsl\"".into(), "broken.glsl:4: glsl: `nothing`"),
        (
            pass("\nuniform float gain;", "vec4(gain)"),
            ":2: unsupplied-uniform: the uniform `gain` has no role, so it is 0",
        ),
        (pass("\nuniform sampler1D sound;", "texture(sound, 0.5)"), ":2: unsupplied-uniform: nothing supplies"),
        (pass("\n#if 1.5\n#endif", "vec4(1)"), ":2: bad-directive: expected an integer"),
        (pass("#define F(x) 1\n#define F(x) 2", "vec4(1)"), ":2: bad-directive: the macro `F` already has"),
        (pass("\n#error no  way", "vec4(1)"), ":2: bad-directive: #error no way"),
        (pass("#request uniform screen size\nuniform float size;", "vec4(size)"), ":2: uniform-type"),
        (
            pass("#request uniform prev before\nuniform sampler2D before;", "texture(before, vec2(0))"),
            ":2: unknown-texture",
        ),
    ];
    let scratch = Scratch::new();
    scratch
        .write("pack/loop.glsl", "\n#include \":loop.glsl\"")
        .write("pack/broken.glsl", "#define B \\\n 1\n/* */\nfloat a = nothing;");
    for level in 0..30 {
        scratch.write(&format!("pack/wide{level}.glsl"), format!("#include \":wide{}.glsl\"\n", level + 1).repeat(2));
    }
    scratch.write("pack/wide30.glsl", "");
    cases
        .iter()
        .enumerate()
        .for_each(|(number, (text, _))| _ = scratch.write(&format!("pack/{number:02}/1.frag"), text));
    let found = findings(&scratch, "");
    assert_eq!(found.len(), cases.len());
    cases.iter().zip(found).for_each(|((_, expected), found)| assert_mentions(&found, &[expected]));
}

#[test]
fn the_corpus_is_clean_however_it_is_saved_and_damage_stays_contained() {
    let scratch = Scratch::new();
    let originals = scratch.tree(project("corpus/visualisers").to_str().unwrap());
    for (name, bytes) in &originals {
        let saved = format!("\u{feff}{}", std::str::from_utf8(bytes).unwrap().trim_end().replace('\n', " \r\n"));
        scratch.write(&format!("pack/{name}"), bytes).write(&format!("saved/{name}"), saved);
    }
    scratch.expect(0, "convert pack -o one --dialect es100");
    scratch.expect(0, "convert saved -o two --dialect es100");
    assert_eq!(scratch.tree("one/es100"), scratch.tree("two/es100"));
    assert_mentions(&scratch.expect(1, "convert pack --host bridge -o bridge").all(), &["cannot play a visualiser"]);

    let mut random = fastrand::Rng::with_seed(20);
    for number in 0..60 {
        let mut text = [&originals["spectrum.glsl"][..], &originals["spectrum/1.frag"]].concat();
        let at = random.usize(..text.len());
        text.splice(
            at..at,
            random.choice(["#", "@", "@a:", "(", "\"", "/*", "\\\n", "\n#if", "\n#endif\n", "é"]).unwrap().bytes(),
        );
        scratch.write(&format!("pack/z{number}/1.frag"), text);
    }
    let found = findings(&scratch, "");
    assert_eq!(found[..3], [""; 3]);
    assert!(found.len() == 63 && !found.concat().contains("internal"), "{found:?}");
}
