//! A large stage is compiled without its unreachable parts, which must still be checked.

use crate::support::{Scratch, preset, shader};

fn library() -> String {
    let functions =
        (0..600).map(|number| format!("float step{number}(float x) {{ return x * {number}.0 + SHIFT; }}\n"));
    functions.collect::<String>()
        + "float calls = 0.0, spare = 1.0;\nfloat count() { return calls += 0.25; }\n\
           float unread = count();\nfloat also_unread = (calls += 0.5);\n"
}

#[test]
fn an_error_in_unreachable_code_is_found_wherever_it_arises() {
    let scratch = Scratch::new();
    let with_shift =
        |shift: &str| shader(&format!("{shift}\n#include \"library.inc\"\nvoid main() {{ colour = vec4(calls); }}"));
    // Larger shaders are compiled first, so the library has passed its check before each bad one meets it.
    scratch
        .write("library.inc", library())
        .write("good.slang", with_shift("const float SHIFT = 1.0; const float PADDING = 1.0;"));
    scratch.write("vector.slang", with_shift("const vec2 SHIFT = vec2(1.0);")).write("absent.slang", with_shift(""));
    for name in ["good", "vector", "absent"] {
        scratch.write(&format!("{name}.slangp"), preset(&[&format!("{name}.slang")]));
    }
    scratch.expect(1, "convert . -o out -j 1 --dialect glsl330 --format json");
    let report = scratch.json("out/report.json");
    let places = report["presets"].as_array().unwrap().iter().map(|preset| {
        let finding = &preset["dialects"]["glsl330"]["diagnostics"][0];
        format!("{} {}:{}", preset["path"], finding["file"], finding["line"]).replace('"', "")
    });
    assert_eq!(
        places.collect::<Vec<_>>(),
        ["absent.slangp library.inc:1", "good.slangp null:null", "vector.slangp library.inc:1"]
    );

    // An initialiser that nothing reads still has its effects.
    let program = scratch
        .read(&format!("out/{}", scratch.json("out/glsl330/good.json")["passes"][0]["program"].as_str().unwrap()));
    assert!(program.contains("0.25") && program.contains("+= 0.5") && !program.contains("step1"), "{program}");
}

#[test]
fn a_lowering_error_keeps_its_line() {
    let scratch = Scratch::new();
    let code = "#define SHIFT 1.0\n#include \"library.inc\"\nvoid main() {\n    colour = vec4(double(step5(uv.x)));\n}";
    scratch.write("library.inc", library()).write("a.slang", shader(code)).write("a.slangp", preset(&["a.slang"]));
    assert!(scratch.expect(1, "convert a.slangp").stderr.contains("a.slang:15"));
}

/// A neural network's layer, with seeded weights in each way that they are written.
fn layer(seed: u64, first_line: &str, last_line: &str) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut number = || match (random.f64() - 0.5, random.u8(..3)) {
        (value, 0) => format!("{value:.3e}"),
        (value, 1) => format!("{value:.12}"),
        (value, _) => format!("{:.1}", value * 1e9),
    };
    let term = |_| format!("sum += M4({}) * sum;\n", Vec::from_iter((0..16).map(|_| number())).join(", "));
    let terms: String = (0..10).map(term).collect();
    shader(&format!("{first_line}\nvoid main() {{ vec4 sum = uv.xyxy;\n{terms}{last_line} colour = sum; }}"))
}

#[test]
fn weights_reach_the_program_exactly() {
    let scratch = Scratch::new();
    for seed in 0..4 {
        let glsl = |first_line| {
            scratch.write("a.slang", layer(seed, first_line, ""));
            let text = scratch.expect(0, "inspect a.slang --glsl 0").stdout;
            Vec::from_iter(text.lines().filter(|line| line.contains("+= (mat4(")).map(String::from))
        };
        // A text that looks at its version is compiled as it stands.
        let lines = glsl("#define M4 mat4");
        assert_eq!(lines, glsl("#define M4 mat4\nconst int version = __VERSION__;"));
        assert_eq!(lines.len(), 10);
        let numbers = |text: &str| {
            let words = text.split(['(', ',', ')']).filter(|word| word.contains('e') || word.contains('.'));
            Vec::from_iter(words.filter_map(|word| word.trim().parse::<f64>().ok()).map(|exact| exact as f32))
        };
        assert_eq!(numbers(&lines.concat()), numbers(&layer(seed, "", "")));
    }
}

#[test]
fn weights_keep_lines_and_macros_their_meaning() {
    let scratch = Scratch::new();
    scratch.write("a.slang", layer(0, "#define M4 mat4", "sum.x = float(double(sum.y));"));
    assert!(scratch.expect(1, "convert a.slang").stderr.contains("a.slang:24"));
    scratch.write("a.slang", layer(0, "#define M4(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) 0.375", ""));
    assert!(scratch.expect(0, "inspect a.slang --glsl 0").stdout.contains("0.375"));
}
