//! Input past a limit fails alone, with a message that names the limit.

use shaderfx::harness::limits;

use crate::support::{Scratch, assert_mentions, gain_shader, preset, shader};

/// Converts `pack`, where each named preset must fail for its reason and one more must convert.
fn assert_refused(scratch: &Scratch, reasons: &[(&str, &str)]) {
    scratch.write("pack/good.slang", gain_shader("1.0")).write("pack/good.slangp", preset(&["good.slang"]));
    scratch.expect(1, "convert pack --dialect es100 -o out");
    assert!(scratch.path("out/es100/good.lua").exists());
    let report = scratch.json("out/report.json");
    for (name, reason) in reasons {
        let preset = report["presets"].as_array().unwrap().iter().find(|it| it["path"] == format!("{name}.slangp"));
        let result = &preset.unwrap()["dialects"]["es100"];
        assert_eq!(result["status"], "failed", "{name}");
        assert_mentions(result["diagnostics"][0]["message"].as_str().unwrap(), &[reason]);
    }
}

fn add_shader(scratch: &Scratch, name: &str, text: &str) {
    let shader = format!("{name}.slang");
    scratch.write(&format!("pack/{shader}"), text).write(&format!("pack/{name}.slangp"), preset(&[&shader]));
}

#[test]
fn presets() {
    let scratch = Scratch::new();
    for level in 0..=limits::REFERENCE_DEPTH {
        scratch.write(&format!("pack/{level}.params"), format!("#reference \"{}.params\"\n", level + 1));
    }
    let names: Vec<String> = (0..=limits::TEXTURES).map(|number| format!("T{number}")).collect();
    scratch
        .write("pack/deep.slangp", "#reference \"0.params\"\n")
        .write("pack/keys.params", "a = 1\n".repeat(1_000))
        .write("pack/keys.slangp", "#reference \"keys.params\"\n".repeat(limits::KEYS / 1_000 + 1))
        .write("pack/wide.slangp", "#reference \"good.slangp\"\n".repeat(limits::REFERENCES + 1))
        .write("pack/passes.slangp", preset(&["good.slang"; limits::PASSES + 1]))
        .write("pack/textures.slangp", preset(&["good.slang"]) + "textures = " + names.join(";").as_str())
        .write("pack/path.slangp", preset(&[&"a/".repeat(limits::PATH_BYTES)]))
        .write("pack/large.slangp", vec![b'\n'; limits::PRESET_FILE_BYTES as usize + 1]);
    let reasons = [
        ("deep", "limit of 16"),
        ("keys", "limit of 500000 keys"),
        ("wide", "limit of 1024 references"),
        ("passes", "limit of 64"),
        ("textures", "limit of 64 textures"),
        ("path", "limit of 1024 bytes"),
        ("large", "limit of 4 MiB"),
    ];
    assert_refused(&scratch, &reasons);
}

#[test]
fn sources() {
    let scratch = Scratch::new();
    for level in 0..=limits::INCLUDE_DEPTH {
        scratch.write(&format!("pack/deep{level}"), format!("#include \"deep{}\"\n", level + 1));
        let next = format!("#include \"double{}\"\n", level + 1);
        scratch.write(&format!("pack/double{level}"), next.repeat(if level < 40 { 2 } else { 0 }));
    }
    scratch
        .write("pack/long", " x".repeat(1 << 19))
        .write("pack/large", vec![b'\n'; limits::TEXT_FILE_BYTES as usize + 1]);
    for (name, include, times) in
        [("deep", "deep0", 1), ("double", "double0", 1), ("long", "long", 17), ("large", "large", 1)]
    {
        add_shader(&scratch, name, &(gain_shader("1.0") + format!("#include \"{include}\"\n").repeat(times).as_str()));
    }
    let reasons = [
        ("deep", "limit of 64"),
        ("double", "limit of 10000 includes"),
        ("long", "add up to more than the limit of 16 MiB"),
        ("large", "larger than the limit of 16 MiB"),
    ];
    assert_refused(&scratch, &reasons);
}

#[test]
fn shaders_that_break_glslang() {
    let scratch = Scratch::new();
    let macros: String = (1..40).map(|level| format!("#define M{level} (M{0} + M{0})\n", level - 1)).collect();
    add_shader(&scratch, "macros", &gain_shader("M39").replacen('\n', &format!("\n#define M0 uv.x\n{macros}"), 1));
    add_shader(&scratch, "sum", &gain_shader(&["uv.x"; 40_000].join("+")));
    add_shader(&scratch, "brackets", &gain_shader(&format!("{}1.0{}", "(".repeat(40_000), ")".repeat(40_000))));
    assert_refused(
        &scratch,
        &[("macros", "macros may expand too far"), ("sum", "too long"), ("brackets", "nests too deeply")],
    );
}

#[test]
fn a_limit_in_one_dialect_fails_only_that_dialect() {
    let scratch = Scratch::new();
    let code = "void main() {
        float a[1500000];
        a[int(uv.x * 9.0)] = 1.0;
        float b[1500000] = a;
        colour = vec4(b[int(uv.y * 9.0)]);
    }";
    add_shader(&scratch, "copy", &shader(code));
    assert_mentions(&scratch.expect(1, "convert pack --dialect es100,glsl330 -o out").stderr, &["limit", "in es100"]);
    assert!(scratch.path("out/glsl330/copy.lua").exists());
    assert_mentions(&scratch.expect(0, "convert pack --dialect glsl330 -o again").stdout, &["1 from the cache"]);
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_read() {
    let scratch = Scratch::new();
    add_shader(&scratch, "include", &(gain_shader("1.0") + "#include \"pipe.slangp\"\n"));
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("pack/pipe.slangp")).status().unwrap().success());
    assert_refused(&scratch, &[("pipe", "not a regular file"), ("include", "not a regular file")]);
}
