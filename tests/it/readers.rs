//! Seeded properties of the preset and source readers. `SHADERFX_FUZZ_ROUNDS` sets the length of the mutation loop.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use shaderfx::harness::{Diagnostic, Loader, Preset, Stage};

use crate::support::{Scratch, gain_shader, png, preset};

fn load(scratch: &Scratch) -> Result<Option<Preset>, Diagnostic> {
    let path = scratch.path("top.slangp");
    let loaded = Loader::default().reader(&path, None).read(&path)?;
    Ok(loaded.map(|loaded| loaded.preset))
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

#[test]
fn a_presets_layout_does_not_change_its_values() {
    let scratch = Scratch::new();
    let pragmas: String = (0..8).map(|index| format!("#pragma parameter P{index} \"\" 0 0 1\n")).collect();
    scratch.write("a.slang", gain_shader("1.0") + pragmas.as_str());
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let values: Vec<(usize, f32)> = (0..8).map(|index| (index, rng.i32(-9_999..9_999) as f32 / 8.0)).collect();
        let mut entries = vec![("shaders".to_owned(), "1".to_owned()), ("shader0".into(), "a.slang".into())];
        entries.extend(values.iter().map(|(index, value)| (format!("P{index}"), value.to_string())));
        rng.shuffle(&mut entries);
        let mut text = pick(rng, &["", "\u{feff}"]).to_owned();
        let end = pick(rng, &["\n", "\r\n", "\r"]);
        for (key, value) in entries {
            let [indent, before, after] = [(); 3].map(|()| pick(rng, &["", " ", "\t", "  "]));
            let quote = pick(rng, &["", "\"", "'"]);
            let comment = pick(rng, &["", " ", " # P0 = 1", " // x"]);
            let filler = pick(rng, &["", "# P1 = 2", "some words", "[section]", "Other = 1"]);
            write!(text, "{indent}{key}{before}={after}{quote}{value}{quote}{comment}{end}{filler}{end}").unwrap();
        }
        assert_eq!(load(scratch.write("top.slangp", &text)).unwrap().unwrap().values, values, "{text}");
    }
}

/// Writes a file of a random tree of includes. Each line of code says where it lies, and is added to `expected`.
fn write_tree(scratch: &Scratch, rng: &mut Rng, name: &str, expected: &mut Vec<String>) -> String {
    let mut text = String::new();
    let end = pick(rng, &["\n", "\r\n"]);
    for line in 1..=rng.u32(1..12) {
        match rng.u8(..8) {
            0 if name.len() < 8 => {
                let child = format!("{name}{line}x");
                let contents = write_tree(scratch, rng, &child, expected);
                scratch.write(&child, contents);
                write!(text, "#include \"{child}\"").unwrap();
            }
            1 => text += pick(rng, &["", "// note", "/* note */", "#pragma parameter P \"\" 0 0 1"]),
            _ => {
                expected.push(format!("@{name}:{line}"));
                write!(text, "@{name}:{line}{}", pick(rng, &["", " // note", " /* note */"])).unwrap();
            }
        }
        text += end;
    }
    text
}

#[test]
fn every_line_of_a_stage_keeps_its_order_and_its_place() {
    let scratch = Scratch::new();
    scratch.write("top.slangp", preset(&["a.slang"])).write("a.slang", gain_shader("1.0") + "#include \"i\"\n");
    for seed in 0..100 {
        let mut expected = Vec::new();
        scratch.write("i", write_tree(&scratch, &mut Rng::with_seed(seed), "i", &mut expected));
        let loaded = load(&scratch).unwrap().unwrap();
        let source = &loaded.graph.passes[0].shader;
        let text = source.stage_text(Stage::Fragment);
        let marks = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with('@'));
        let (written, mapped): (Vec<_>, Vec<_>) = marks
            .map(|(number, line)| {
                (line.split(' ').next().unwrap(), format!("@{}", source.place(Stage::Fragment, number)))
            })
            .unzip();
        assert_eq!(written, expected, "seed {seed}");
        assert_eq!(mapped, expected, "seed {seed}");
        assert!(!source.stage_text(Stage::Vertex).contains('@'), "seed {seed}");
    }
}

/// The tokens of GLSL text as its specification finds them: lines are joined first, and then comments are removed.
fn words_by_line(text: &str) -> Vec<Vec<String>> {
    let joined = text.replace("\\\n", "");
    let mut rest = joined.as_str();
    let mut code = String::new();
    while let Some(first) = rest.chars().next() {
        let (kept, skipped) = match rest.as_bytes() {
            [b'/', b'/', ..] => (' ', rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => (' ', rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            _ => (first, 1),
        };
        code.push(kept);
        rest = &rest[skipped..];
    }
    let lines = code.lines().map(|line| line.split_whitespace().map(String::from).collect::<Vec<_>>());
    lines.filter(|words| !words.is_empty()).collect()
}

#[test]
fn stripping_comments_changes_no_token() {
    let pieces = ["else", "x", " ", "  ", "\t", "\n", "\n", "\\\n", "\\", "/", "*", "//", "/*", "*/", "+"];
    let scratch = Scratch::new();
    scratch.write("top.slangp", preset(&["a.slang"]));
    for seed in 0..2_000 {
        let rng = &mut Rng::with_seed(seed);
        let code: String = (0..rng.u32(1..16)).map(|_| pick(rng, &pieces)).collect::<String>() + "\n";
        scratch.write("a.slang", format!("#version 450\n#pragma stage vertex\n#pragma stage fragment\nSTART\n{code}"));
        let text = load(&scratch).unwrap().unwrap().graph.passes[0].shader.stage_text(Stage::Fragment);
        assert_eq!(
            words_by_line(text.split_once("START\n").unwrap().1),
            words_by_line(&code),
            "{code:?} became {text:?}"
        );
    }
}

const TOKENS: &str = "\"|'|“|”|\n|\r|\\|/*|*/|//|#|=|;|,|$|$PRESET$|$CORE$|..|../|:/|C:\\|−|é|İ|\u{feff}|\0|\u{a0}|-|.|e|1e99|\
    99999999999|-1|0|nan|<|>| |#include \"|#reference \"|#pragma |#version |#line |stage |name |format |parameter |\
    include_optional |top.slangp|base.slangp|a.slang|p.inc|shaders|textures|scale_type0|absolute|alias1|Original|_mipmap";

fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>, tokens: &[&str]) {
    let start = rng.usize(..=bytes.len());
    let span = start..bytes.len().min(start + rng.usize(..24));
    match rng.u8(..8) {
        0 => drop(bytes.drain(span)),
        1 => drop(bytes.splice(start..start, [rng.u8(..)])),
        2 => {
            let copy = bytes[span].to_vec();
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..at, copy);
        }
        3 => drop(bytes.splice(span, pick(rng, tokens).bytes())),
        _ => drop(bytes.splice(start..start, pick(rng, tokens).bytes())),
    }
}

/// Whatever the bytes, the readers answer, and every place that they name exists.
fn assert_sound(scratch: &Scratch) -> bool {
    let result = load(scratch);
    let mut places = Vec::from_iter(result.as_ref().err().map(|error| error.place.clone()));
    for loaded in result.iter().flatten() {
        places.extend(loaded.warnings.iter().map(|warning| warning.place.clone()));
        assert!(loaded.values.iter().all(|(_, value)| value.is_finite()));
        for parameter in loaded.graph.parameters.iter() {
            assert!(
                [parameter.initial, parameter.minimum, parameter.maximum, parameter.step]
                    .iter()
                    .all(|it| it.is_finite())
            );
        }
        for (source, stage) in loaded.graph.passes.iter().map(|pass| &pass.shader).zip(Stage::BOTH) {
            let text = source.stage_text(stage);
            assert!(!text.contains('\0'));
            places.extend([source.place(stage, text.lines().count() as u32), source.place_of_name("uv")]);
        }
    }
    for place in places {
        let ends = std::fs::read(&place.file).unwrap().iter().filter(|byte| b"\r\n".contains(byte)).count();
        assert!((1..=ends + 1).contains(&(place.line as usize)), "{place}");
    }
    result.is_ok()
}

#[test]
fn mutated_files_get_a_result_or_an_error_at_a_real_line() {
    let passes = "alias0 = A\nscale_type0 = absolute\nscale0 = 4\nfilter_linear1 = true\nmipmap_input1 = 1\n";
    let directives = "#pragma name N\n/* © x\n*/\n#include \"p.inc\" // c\n#pragma include_optional \"none\"\n";
    let originals = [
        ("top.slangp", "#reference \"base.slangp\"\n#include \"v.params\"\nP = \"2.5\" # c\nT = t.png\n".to_owned()),
        ("base.slangp", preset(&["a.slang", "a.slang"]) + passes + "textures = \"T;U\"\nT = x\nU = \"t.png\"\n"),
        ("v.params", "Q = -0,5\n".into()),
        ("a.slang", gain_shader("1.0") + directives),
        (
            "p.inc",
            "#pragma parameter P \"p\" 1 0 2 0.5\n#pragma parameter Q \"q\" 1 0 2\n#pragma format R8_UNORM\n".into(),
        ),
    ];
    let scratch = Scratch::new();
    let tokens = Vec::from_iter(TOKENS.split('|'));
    originals.iter().fold(scratch.write("t.png", png([0; 4])), |scratch, (name, text)| scratch.write(name, text));
    assert!(assert_sound(&scratch));

    let rounds = std::env::var("SHADERFX_FUZZ_ROUNDS").map_or(2_000, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let (name, text) = &originals[rng.usize(..originals.len())];
        let mut bytes = text.clone().into_bytes();
        (0..rng.u8(1..8)).for_each(|_| mutate(rng, &mut bytes, &tokens));
        let outcome = catch_unwind(AssertUnwindSafe(|| assert_sound(scratch.write(name, &bytes))));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}, {name}: {}", bytes.escape_ascii())));
        scratch.write(name, text);
    }
    assert!(accepted > rounds / 10 && accepted < rounds, "{accepted} of {rounds} were accepted");
}
