//! Presets and shaders as people write and save them, each with its right result.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, gain_shader, png};

const ONE: &str = "shaders = 1\nshader0 = a.slang\n";
const PRAGMA: &str = "#pragma parameter P \"Gain\" 1.0 0.0 20.0 0.5";

/// The pragma is on line 2.
fn source() -> String {
    gain_shader("1.0").replacen('\n', &format!("\n{PRAGMA}\n"), 1)
}

fn pack() -> Scratch {
    let scratch = Scratch::new();
    for name in ["a.slang", "sub/b.slang", "v#2/c.slang", "my d.slang"] {
        scratch.write(name, source());
    }
    for name in ["t1.png", "t2.png", "case.png"] {
        scratch.write(name, png([255; 4]));
    }
    let base = format!("{ONE}textures = T\nT = t1.png\nT_linear = false\nT_wrap_mode = repeat\nP = 2\n");
    scratch.write("base.slangp", base).write("x.params", "P = 10\n").write("y.params", "P = 11\n");
    scratch.write("p.inc", PRAGMA.replacen("1.0", "7.0", 1)).write("loop.inc", "#include \"loop.inc\"\n");
    scratch
}

#[track_caller]
fn assert_reads(scratch: &Scratch, preset: impl AsRef<[u8]>, pointer: &str, expected: impl Into<Value>) {
    let view = scratch.write("case.slangp", &preset).inspect("case.slangp");
    assert_eq!(view.pointer(pointer), Some(&expected.into()), "{}", String::from_utf8_lossy(preset.as_ref()));
}

#[test]
fn values() {
    let scratch = pack();
    for (lines, value) in [
        ("P = 3\n", 3.0),
        ("P=3\n", 3.0),
        ("\tP\u{a0}=\t3 // bright", 3.0),
        ("Night settings\nP = 5\n", 5.0),
        ("P = 2.5f\n", 2.5),
        ("P = \"0,500000\"\n", 0.5),
        ("P = \"2.5\"\"\n", 2.5),
        ("P = \"\"2.5\"\"\n", 2.5),
        ("P = “2.5”\n", 2.5),
        ("P = −.5;\n", -0.5),
        ("P = 2\nP = 3\n", 2.0),
        ("P = 99\n", 99.0),
        ("# P = 4\n// P = 5\nP =\n", 1.0),
        ("#include \"x.params\"\nP = 3\n", 10.0),
    ] {
        assert_reads(&scratch, format!("{ONE}{lines}"), "/parameters/0/value", value);
    }
}

#[test]
fn encodings_and_line_endings() {
    let scratch = pack();
    let text = format!("{ONE}P = 3\n");
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n", text.as_bytes()].concat(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "").into(),
        "P = 3\nshaders = 1\nshader0 = a.slang\u{1a}".into(),
    ] {
        assert_reads(&scratch, bytes, "/parameters/0/value", 3.0);
    }
}

#[test]
fn paths() {
    let scratch = pack();
    for (written, file) in [
        ("sub\\b.slang", "sub/b.slang"),
        (".\\sub\\\\b.slang", "sub/b.slang"),
        ("sub//b.slang", "sub/b.slang"),
        ("Sub/B.slang", "sub/b.slang"),
        ("a.slang  ", "a.slang"),
        ("a.slang # main", "a.slang"),
        ("a.slang // main", "a.slang"),
        ("a.slang;", "a.slang"),
        ("a.slang\"", "a.slang"),
        ("\"a.slang # main", "a.slang"),
        ("\"\"a.slang\"\"", "a.slang"),
        ("'a.slang'", "a.slang"),
        ("my d.slang", "my d.slang"),
        ("my d.slang // main", "my d.slang"),
        ("\"v#2/c.slang\"", "v#2/c.slang"),
        ("a.slang\nshader1 = gone.slang", "a.slang"),
    ] {
        // Where letter case does not count, the path is found as it is written.
        let view = scratch.write("case.slangp", format!("shaders = 1\nshader0 = {written}\n")).inspect("case.slangp");
        assert_eq!(view["passes"][0]["shader"].as_str().unwrap().to_lowercase(), file, "{written}");
    }
}

#[test]
fn pass_keys() {
    let scratch = pack();
    for (lines, key, value) in [
        ("alias0 =\nfilter_linear0 = true\n", "alias", Value::Null),
        ("alias0 =\nfilter_linear0 = true\n", "filter", json!("linear")),
        ("alias0 = \"\"\n", "alias", Value::Null),
        ("filter_linear0 = True\n", "filter", json!("linear")),
        ("filter_linear0 = yes\n", "filter", json!("linear")),
        ("wrap_mode0 = REPEAT;\n", "wrap_mode", json!("repeat")),
    ] {
        assert_reads(&scratch, format!("{ONE}{lines}"), &format!("/passes/0/{key}"), value);
    }
}

#[test]
fn references() {
    let scratch = pack();
    for (lines, value) in [("\n#reference \"x.params\"\n#reference \"y.params\"\n", 11.0), (" # night\n", 2.0)] {
        assert_reads(&scratch, format!("#reference \"base.slangp\"{lines}"), "/parameters/0/value", value);
    }
    for (written, file) in [("t2.png", "t2.png"), ("\"$PRESET$.png\"", "case.png")] {
        let texture =
            json!([{"name": "T", "path": file, "filter_mode": "nearest", "wrap_mode": "repeat", "mipmap": false}]);
        assert_reads(&scratch, format!("#reference \"base.slangp\"\nT = {written}\n"), "/textures", texture);
    }
}

#[test]
fn shaders() {
    let scratch = pack();
    for (old, new, key, value) in [
        ("#version", "\u{feff}#version", "value", 1.0),
        ("#version", "// mine\n\n#version", "value", 1.0),
        (" 0.5\n", "\n", "step", 2.0),
        ("\" 1.0 ", "\" 4.0f ", "value", 4.0),
        ("\" 1.0 ", "\" 1,5 ", "value", 1.5),
        ("parameter P", "parameter  P", "value", 1.0),
        (PRAGMA, "#include \"p.inc\" /* knobs */", "value", 7.0),
        (PRAGMA, "  #  include <P.INC>", "value", 7.0),
        (PRAGMA, "#pragma include_optional \"p.inc\" // knobs", "value", 7.0),
    ] {
        scratch.write("a.slang", source().replace(old, new));
        assert_reads(&scratch, ONE, &format!("/parameters/0/{key}"), value);
    }
}

#[test]
fn errors_name_the_cause_and_its_place() {
    let scratch = pack();
    for (preset, pragma, mentions) in [
        ("shaders = 2\nshader0 = a.slang\n", PRAGMA, ["shader1", "case.slangp:1"]),
        ("#reference \"base.slangp\"\n#reference \"gone.params\"\n", PRAGMA, ["gone.params", "case.slangp:2"]),
        ("#reference \"case.slangp\"\n", PRAGMA, ["leads back to itself", "case.slangp:1"]),
        ("shaders = 1\nshader0 = sub\n", PRAGMA, ["not a regular file", "case.slangp:2"]),
        ("shaders = 1\nshader0 = b.slang\n", PRAGMA, ["did you mean `sub/b.slang`?", "case.slangp:2"]),
        ("shaders = 1\nshader0 = sub/b.slnag\n", PRAGMA, ["did you mean `sub/b.slang`?", "case.slangp:2"]),
        (ONE, "#include \"loop.inc\"", ["includes itself", "loop.inc:1"]),
        (ONE, "#include \"gone.inc\"", ["gone.inc", "a.slang:2"]),
    ] {
        scratch.write("case.slangp", preset).write("a.slang", source().replace(PRAGMA, pragma));
        assert_mentions(&scratch.expect(1, "inspect case.slangp").stderr, &mentions);
    }
}

#[test]
fn a_wildcard_takes_its_value_or_falls_back() {
    let scratch = pack();
    scratch.write("$CORE$.params", "P = 4\n").write("mGBA.params", "P = 5\n");
    scratch.write("case.slangp", "#reference \"base.slangp\"\n#reference \"$CORE$.params\"\n");
    for (option, value) in [("", 4.0), (" --wildcard CORE=mGBA", 5.0), (" --wildcard CORE=Other", 4.0)] {
        assert_eq!(scratch.inspect(&format!("case.slangp{option}"))["parameters"][0]["value"], value);
    }
}

#[test]
fn a_leading_slash_is_relative_if_nothing_else_is_there() {
    let scratch = pack();
    for slash in ["/", "\\"] {
        let lines = format!("#reference \"base.slangp\"\n#reference \"{slash}x.params\"\n");
        assert_reads(&scratch, lines, "/parameters/0/value", 10.0);
        assert_reads(&scratch, format!("shaders = 1\nshader0 = {slash}sub/b.slang"), "/passes/0/shader", "sub/b.slang");
    }
}

#[test]
fn a_referenced_preset_may_lack_a_later_reference() {
    let scratch = pack();
    scratch.write("middle.slangp", "#reference \"base.slangp\"\n#reference \"gone.params\"\nP = 6\n");
    assert_reads(&scratch, "#reference \"middle.slangp\"\n", "/parameters/0/value", 6.0);
}

#[test]
fn an_indented_include_fails_only_where_it_is_reached() {
    let scratch = pack();
    for (condition, status) in [("#if 0", 0), ("#ifdef ABSENT", 0), ("#ifndef ABSENT", 1)] {
        scratch.write("a.slang", format!("{}{condition}\n    #include \"gone.inc\"\n#endif\n", source()));
        let said = scratch.expect(status, "check a.slang --dialect es100").stdout;
        assert_eq!(said.contains("missing-file"), status == 1, "{condition}: {said}");
    }
}

#[test]
fn a_bare_shader_is_a_preset_of_one_pass() {
    let scratch = pack();
    assert_eq!(scratch.inspect("a.slang")["passes"][0]["scale_x"]["scale_type"], "viewport");
    scratch.expect(0, "convert a.slang --dialect es100 -o out");
    assert_eq!(scratch.names("out/es100"), ["a.lua"]);
    scratch.expect(0, "extract a.slang -o part");
    assert_eq!(scratch.names("part"), ["a.slang"]);
    scratch.expect(0, "render a.slang t1.png -o picture.png --size 4x4");
    assert_mentions(&scratch.write("a.slang", gain_shader("")).expect(1, "check a.slang").stdout, &["a.slang:12"]);
}

#[test]
fn other_formats_and_unset_wildcards_are_named() {
    let scratch = Scratch::new();
    for extension in ["glslp", "cgp"] {
        scratch.write(&format!("{extension}/a.{extension}"), "shaders = 1\nshader0 = a.glsl\n");
        let said = scratch.expect(1, &format!("check {extension}/a.{extension}")).all();
        assert_mentions(&said, &["other-format", ".slangp"]);
        assert_mentions(&scratch.expect(2, &format!("convert {extension}")).all(), &["another format"]);
    }
    scratch.write("a.slangp", "#reference \"cores/$CORE$.slangp\"\n");
    assert_mentions(&scratch.expect(1, "check a.slangp").all(), &["--wildcard CORE=VALUE"]);
}
