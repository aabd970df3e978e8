//! Fixed cases, and seeded random texts against glslang's preprocessor.

use fastrand::Rng;

use super::*;
use crate::base::Stage;
use crate::base::text::numbered_lines;
use crate::front::glsl::glslang::Shader;

fn preprocess_with(policy: Policy, text: &str) -> Result<String> {
    let arena = Arena::new();
    let mut preprocessor = Preprocessor::new(policy, &arena);
    for (line, code) in numbered_lines(text) {
        preprocessor.push_line(code, Location { file: 0, line })?;
    }
    Ok(separate_tokens(&render_lines(&preprocessor.finish()?.tokens).0))
}

fn preprocess(text: &str) -> Result<String> {
    preprocess_with(Policy::default(), text)
}

fn separate_tokens(text: &str) -> String {
    let tokens = text.lines().flat_map(|line| tokenize(line, Location::default()));
    Vec::from_iter(tokens.map(|token| token.text)).join(" ")
}

/// The expected outputs are those of jcpp 1.4.14.
#[test]
fn a_recovering_policy_continues_after_malformed_directives() {
    let policy =
        Policy { truncates_floats: true, ignores_unsigned: true, recovers_from_errors: true, ..Policy::default() };
    let conditions = [
        ("", false),
        ("1 2", true),
        ("1 )", true),
        ("(1", false),
        ("1 &&", false),
        ("1 ||", true),
        ("== 1", false),
        ("+1", false),
        ("1 / 0 || 1", true),
        ("defined", false),
        ("1.5e1 == 10", true),
        ("-1 < 0u", true),
    ];
    for (condition, expected) in conditions {
        let actual = preprocess_with(policy, &format!("#if {condition}\ntrue\n#else\nfalse\n#endif")).unwrap();
        assert_eq!(actual, expected.to_string(), "{condition}");
    }
    for text in ["#if 1\na", "#endif\na", "#define 1 2\na", "#ifdef 1\na\n#endif", "#if 1\na\n#else\n#else\nb\n#endif"]
    {
        assert_eq!(preprocess_with(policy, text).unwrap(), "a", "{text}");
    }
}

#[test]
fn macros_expand_as_in_c() {
    let cases = [
        ("#define A A + B\n#define B A\nA B", "A + A A + B"),
        ("#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"),
        ("#define F(x) x\n#define G F(G\nG)", "G"),
        ("#define F(x) [x]\nF\n(1) F + F()", "[1] F + []"),
        ("#define F (x)\nF(1)", "(x)(1)"),
        ("#define J(a, b, c) a ## b ## c\nJ(1, 2, 3) J(, 4, 5) J(6, , 7) J(x y, , ) J(, , )", "123 45 67 x y"),
        ("#define N 1\n#define J(a, b) a ## b\n#define K(a, b) J(a, b)\nJ(v, N) K(v, N) J(<, <)", "vN v1 <<"),
        ("#define S(x) #x\nS( a  +  b )", "\"a + b\""),
        ("#define V(a, ...) a(__VA_ARGS__)\nV(f) V(g, 1, (2, 3))", "f() g(1, (2, 3))"),
        ("#define M -\n-M 1 M-", "- - 1 - -"),
        ("#define A 1 /* two\nlines */ + 2\n/* a\n*/ #define B 3\nA B x /* b\n*/ #y", "1 + 2 3 x # y"),
        ("#def\\\nine A 1 // note \\\nhidden\nA __LINE__ \"/* A\"", "1 4 \"/* A\""),
        ("#define F(x) x\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2"),
        ("#define xxx 0\n#define e 5\n1.xxx 1.e+2 0xe+e", "1 . 0 1.e+2 0xe + 5"),
    ];
    for (text, expected) in cases {
        assert_eq!(preprocess(text).unwrap(), separate_tokens(expected), "{text}");
    }
}

#[test]
fn conditions_evaluate_as_in_c() {
    let macros = "#define A 1 + 2\n#define SQUARE(x) ((x) * (x))\n#define HAS_A defined(A)\n#define J(a, b) a##b\n";
    let true_conditions = [
        "A * 2 == 5 && SQUARE(A) == 9",
        "defined A + defined(B) + HAS_A + UNKNOWN == 2",
        "J(1, 0) == 012 && 0x10 >> 4 == 1",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1u == -4",
        "(0 && 1 / 0) == 0 && (1 || 1 % 0) && (1 ? 2 : 1 / 0) == 2",
        "1 - 2 - 3 == -4 && (0 ? 1 : 0 ? 2 : 3) == 3 && 1 << 40 > 0",
    ];
    for condition in true_conditions {
        assert_eq!(preprocess(&format!("{macros}#if {condition}\nyes\n#endif")).unwrap(), "yes", "{condition}");
    }
}

#[test]
fn errors_have_their_line() {
    let doubling = String::from_iter((0..40).map(|level| format!("#define A{} A{level} A{level}\n", level + 1)));
    let pasting = format!("#define J(x) x ## x\n#define K(x) J(x)\n{}x{}", "K(".repeat(60), ")".repeat(60));
    let cases = [
        ("\n#if 1.5\n#endif".into(), 2, "found `1.5`"),
        ("#if 1 / 0\n#endif".into(), 1, "divides by 0"),
        ("#if (1\n#endif".into(), 1, "expected `)`"),
        ("#if 0\n#else\n#elif 1\n#endif".into(), 3, "after `#else`"),
        ("#if 1\n#if 0\n#endif".into(), 1, "no `#endif`"),
        ("\n#endif".into(), 2, "no `#if`"),
        ("x\n/* y\nz".into(), 2, "no `*/`"),
        ("#define F(a, a) a".into(), 1, "two parameters"),
        ("#define F(a) a\nF(1, 2)".into(), 2, "takes 1 arguments, and has 2"),
        ("#define F(a) a\nF(1\n\n".into(), 2, "no `)`"),
        (format!("{doubling}A40"), 41, "limit of 2000000 tokens"),
        (pasting, 3, "limit of 2000000 tokens"),
        (format!("#define F(a) a\n{}{}", "F(".repeat(300), ")".repeat(300)), 2, "nest deeper"),
        (format!("#if {}", "(".repeat(5_000)), 1, "nests deeper"),
    ];
    for (text, line, message) in cases {
        let error = preprocess(&text).unwrap_err();
        assert!(error.location.line == line && error.message.contains(message), "{text}: {error:?}");
    }
}

#[test]
fn policies_change_floats_and_redefinitions() {
    let truncating = Policy { truncates_floats: true, ..Policy::default() };
    assert_eq!(preprocess_with(truncating, "#if 1.9f == 1\nyes\n#endif").unwrap(), "yes");
    let redefinition = "#define F(x) 1\n#define F(x) 1\n#define F(x) 2\nF(0)";
    assert_eq!(preprocess(redefinition).unwrap(), "2");
    let strict = Policy { rejects_function_redefinition: true, ..Policy::default() };
    assert_eq!(preprocess_with(strict, redefinition).unwrap_err().location.line, 3);
}

/// Macro `M{n}` has `n % 3` parameters, and its body uses only lower numbers.
const MACRO_COUNT: usize = 9;

fn generate_expression(random: &mut Rng, macro_count: usize, parameters: &[&str], depth: usize) -> String {
    let generate = |random: &mut Rng| generate_expression(random, macro_count, parameters, depth - 1);
    match random.usize(if depth == 0 { 7..10 } else { 0..10 }) {
        0..3 if macro_count > 0 => {
            let index = random.usize(..macro_count);
            let arguments = Vec::from_iter((0..index % 3).map(|_| generate(random))).join(", ");
            if arguments.is_empty() { format!("M{index}") } else { format!("M{index} ({arguments})") }
        }
        0..5 => {
            let operators = ["+", "-", "&", "|", "^", "<", ">=", "==", "!=", "&&", "||", "% 7 +", "/ 3 -", "* 2 +"];
            let separator = random.choice([" ", " /* x */ ", " \\\n "]).unwrap();
            format!("{}{separator}{} {}", generate(random), random.choice(operators).unwrap(), generate(random))
        }
        5 => format!("{} ({})", random.choice(["!", "-", "~"]).unwrap(), generate(random)),
        6 => format!("(({} & 63) {} 2)", generate(random), random.choice(["<<", ">>"]).unwrap()),
        7 if !parameters.is_empty() => random.choice(parameters).unwrap().to_string(),
        8 => random.choice(["VALUE1", "010", "0x1f"]).unwrap().into(),
        _ => random.u32(..9).to_string(),
    }
}

fn generate_definition(random: &mut Rng, index: usize) -> String {
    let parameters = &["p", "q"][..index % 3];
    let list = if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
    format!("#undef M{index}\n# define M{index}{list} {}\n", generate_expression(random, index, parameters, 2))
}

fn generate_block(random: &mut Rng, depth: usize) -> String {
    let generate = |random: &mut Rng| generate_expression(random, MACRO_COUNT, &[], 2);
    let generate_statement = |_| match random.usize(if depth == 0 { 2..6 } else { 0..6 }) {
        0 | 1 => {
            let flag = random.usize(..3);
            let mut text = match random.usize(..4) {
                0 => format!("#ifdef FLAG{flag}\n"),
                1 => format!("#if !defined(FLAG{flag}) && {}\n", generate(random)),
                _ => format!("  #if unknown | {} // comment\n", generate(random)),
            };
            text += &generate_block(random, depth - 1);
            for _ in 0..random.usize(..3) {
                text += &format!("#elif {}\n{}", generate(random), generate_block(random, depth - 1));
            }
            format!("{text}#else\n{}#endif\n", generate_block(random, depth - 1))
        }
        2 => {
            let index = random.usize(..MACRO_COUNT);
            generate_definition(random, index)
        }
        3 => format!("#{} FLAG{}\n", random.choice(["define", "undef"]).unwrap(), random.usize(..3)),
        // In a condition, glslang cannot paste, evaluate a macro that names itself, or pass an undefined name.
        _ => {
            let operands = ["SELF", "unknown", "PASTE(VALUE, 1)", "PASTE(VAL, UE2)", "PASTE(M, 3)", "PASTE(VALUE1, x)"];
            format!("{}; /* #endif\n */\n", generate_expression(random, MACRO_COUNT, &operands, 2))
        }
    };
    (0..3).map(generate_statement).collect()
}

#[test]
fn random_texts_agree_with_glslang() {
    for seed in 0..500 {
        let random = &mut Rng::with_seed(seed);
        let mut text = String::from("#define SELF SELF\n#define PASTE(a, b) a ## b\n#define VALUE1 5\n");
        text.extend((0..MACRO_COUNT).map(|index| generate_definition(random, index)));
        text += &generate_block(random, 2);
        let expected = Shader::preprocess(Stage::Vertex, &format!("#version 450\n{text}"));
        let expected = expected.unwrap_or_else(|log| panic!("seed {seed}: {log}\n{text}"));
        let expected = separate_tokens(expected.split_once('\n').unwrap().1);
        assert_eq!(preprocess(&text).unwrap(), expected, "seed {seed}:\n{text}");
    }
}

#[test]
fn random_punctuation_never_panics_and_rendering_keeps_tokens() {
    let pieces = ["#define ", "#if ", "#endif", "\n", "\n", "A", "B", "(", ")", ",", "##", "#", "/*", "*/", "\"", "\\"];
    let operators = ["+", "-", "=", "<", ".", "1", "e", "x", "/", "*", " ", "é", "...", "defined"];
    let alphabet = [&pieces[..], &operators].concat();
    for seed in 0..3_000 {
        let mut random = Rng::with_seed(seed);
        let text = String::from_iter((0..30).map(|_| *random.choice(&alphabet).unwrap()));
        if let Err(error) = preprocess(&text) {
            assert!(error.location.line as usize <= text.lines().count(), "{text}: {error:?}");
        }
        let spaced = Vec::from_iter((0..8).map(|_| random.choice(operators).unwrap())).join(" ");
        let tokens = tokenize(&spaced, Location::default()).map(|token| Token { has_leading_space: false, ..token });
        assert_eq!(separate_tokens(&render_tokens(&Vec::from_iter(tokens))), separate_tokens(&spaced));
    }
}
