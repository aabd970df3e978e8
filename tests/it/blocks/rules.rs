//! Each rule, broken.

use crate::support::{Scratch, findings};

/// Each file must fail at its line 3, with a message that has the text beside it.
fn assert_refused(cases: &[(String, &str)]) {
    let scratch = Scratch::new();
    for (number, (text, _)) in cases.iter().enumerate() {
        scratch.write(&format!("pack/{number:03}.shader"), text);
    }
    let found = findings(&scratch, "");
    assert_eq!(found.len(), cases.len());
    let missed = found.iter().zip(cases).filter(|(own, case)| !own.contains(".shader:3: ") || !own.contains(case.1));
    assert_eq!(Vec::from_iter(missed), []);
}

fn block(consoles: &str, line: &str) -> String {
    format!("program A;\nvoid fixed_function({consoles}) {{ pass p; float f; int n; vec4 v;\n{line}\n}}")
}

#[test]
fn the_grammar_is_kept() {
    let deep = format!("f = {}1.0{};", "(".repeat(5_000), ")".repeat(5_000));
    let cases = [
        ("while (true) {}", "no `while`"),
        ("do {} while (true);", "no `do`"),
        ("switch (n) {}", "no `switch`"),
        ("break;", "no `break`"),
        ("continue;", "no `continue`"),
        ("return;", "no `return`"),
        ("discard;", "no `discard`"),
        ("pipeline tile_map_mesh;", "pipeline"),
        ("for (float i = 0.0; i < 1.0; i += 1.0) {}", "counter is an `int`"),
        ("for (; n < 1; n++) {}", "needs an initialiser"),
        ("for (n = 0; n; n++) {}", "expected a `bool`"),
        ("for (n = 0; true; n++) {}", "never ends"),
        ("if (f) {}", "expected a `bool`"),
        ("pass q = p;", "no initialiser"),
        ("COLOR.r = 1.0;", "read-only"),
        ("float COLOR;", "cannot be declared"),
        ("int ctx;", "cannot be declared"),
        ("int ADD;", "cannot be declared"),
        ("float f;", "already declared"),
        ("f = COLOUR.r;", "`COLOR`"),
        ("f++;", "only an `int`"),
        ("n = 1.0;", "expected a `int`"),
        ("f = f % 2.0;", "`%`"),
        ("n = n & 1;", "`&`"),
        ("f = (f = 1.0);", "`=`"),
        ("f = v < v ? 1.0 : 0.0;", "`<`"),
        ("f = true ? v : v.xy;", "vec2"),
        ("float a[2];", "`[`"),
        ("v.xy = v.zw;", "one component"),
        ("f = v.yx.x;", "`.yx`"),
        ("v = vec4(1.0, 2.0);", "`vec4`"),
        ("v = sin(v);", "`sin`"),
        ("f = pow(f, f);", "no function `pow`"),
        ("f = p.luma_gain;", "cannot be read"),
        ("p.luma_gain += 1.0;", "plain `=`"),
        ("p.colour = v;", "one of color"),
        ("p.blend = MULTIPLY;", "one of MATERIAL"),
        ("submit_quad(f);", "is no pass"),
        ("draw(p);", "no call that draws"),
        ("#error stop", "no `#error`"),
        ("#include <a.inc>", "expected `#include"),
        ("p.texture_repeat = true;", "`gx`, which has no `texture_repeat`"),
        ("strip_clip(v.xy);", "expected a `vec4`"),
        ("n = 2147483648;", "is no `int`"),
        ("#if 1", "no `#endif`"),
        ("#else", "no `#if`"),
        ("#include \"absent.inc\"", "absent.inc"),
        (&deep, "nests more than"),
    ];
    assert_refused(&cases.map(|(line, message)| (block("gx", line), message)));
}

#[test]
fn a_block_uses_only_what_all_its_consoles_have() {
    let cases = [
        ("", "v.x = quad_origin().x;", "generic block has no `quad_origin`"),
        ("", "v = uniform_vec4(u);", "generic block has no `uniform_vec4`"),
        ("", "submit_strip(p, 3);", "generic block has no `submit_strip`"),
        ("", "p.tev = MODULATE_X2;", "has no `MODULATE_X2`"),
        ("pvr", "p.tev = MODULATE_X4;", "`pvr`, which has no"),
        ("gx, gs", "p.tev = TINT_MIX;", "`gs`, which has no"),
        ("rdp", "p.tev = MODULATE_X4;", "`rdp`, which has no"),
        ("pica, legacygl", "p.tev = LUMA_RAMP;", "`pica`, which has no"),
        ("rdp", "p.texture_repeat = f > 0.0;", "one of true, false"),
        ("", "v = quad_tex_rect();", "generic block has no `quad_tex_rect`"),
        ("", "strip_clip(v);", "generic block has no `strip_clip`"),
        ("psp", "p.tev = LUMA_RAMP;", "`gu`, which has no"),
        ("pvr, gx", "strip_uv(4 + 5, v.xy);", "is 9; this block's strip allows 0 to 7"),
        ("gx", "strip_position(16, v.xy);", "0 to 15"),
        ("gx", "strip_color(-1, v);", "0 to 15"),
        ("gx", "submit_strip(p, 2);", "3 to 16"),
        ("pvr", "submit_strip_shaded(p, 9);", "3 to 8"),
    ];
    assert_refused(&cases.map(|(consoles, line, message)| (block(consoles, line), message)));
}

#[test]
fn a_file_names_each_thing_once() {
    let variants = String::from_iter((0..257).map(|index| format!("variant V{index};")));
    let uniforms = String::from_iter((0..1_025).map(|index| format!("f = uniform_float(u{index});")));
    let cases = [
        ("program B;", "already has a `program`"),
        ("batched B; batched C;", "already has a `batched`"),
        ("variant V; variant V;", "already taken"),
        ("variant A; variant A + B;", "`B` is not a variant"),
        ("variant A; variant A + A;", "with itself"),
        ("variant A; variant B; variant A_B; variant A + B;", "already taken"),
        (&variants, "limit of 256 variants"),
        (&format!("void fixed_function(gx) {{ float f; {uniforms} }}"), "limit of 1024 uniforms"),
        ("void fixed_function() {}", "already has a generic"),
        ("void fixed_function(gu) {} void fixed_function(psp) {}", "already named"),
        ("void fixed_function(n64) {}", "one of pvr"),
        ("void fixed_function(gx) { pipeline water; }", "one of tile_map_mesh"),
        ("void fixed_function(gx) {", "never closed"),
        ("void main() { void fixed_function(gx) {} }", "outside any braces"),
    ];
    assert_refused(&cases.map(|(line, message)| (format!("program A;\nvoid fixed_function() {{}}\n{line}"), message)));
    assert_refused(&[("\n\nvoid fixed_function() {}".into(), "must start with `program")]);
}

#[test]
fn an_error_has_its_own_file_and_line_whatever_the_host() {
    let scratch = Scratch::new();
    scratch
        .write(
            "pack/a.shader",
            "program A;\nvoid fixed_function() {}\nvoid fixed_function(gx) {\n#include \"a.inc\"\n}",
        )
        .write("pack/a.inc", "/* one\r\ntwo */\r\nreturn;")
        .write("pack/b.shader", "program B;\nvoid fixed_function() {\n#include \"b.inc\"\n}")
        .write("pack/b.inc", "#include \"b.inc\"")
        .write("pack/c.shader", "program C;\nvoid fixed_function() {}")
        .write("pack/d.shader", "program C;\nvoid fixed_function() {}");
    let said = scratch.expect(1, "convert pack --host pvr -o out").all();
    crate::support::assert_mentions(&said, &["a.inc:3", "b.inc:1", "`c.shader` has the program `C` too"]);
    assert_eq!(scratch.read("out/PvrGeneratedEffects.h").matches("&C_Effect").count(), 1);
}
