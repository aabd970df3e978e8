//! A block's C++ and its Lua make the same calls.

use std::process::Command;

use shaderfx::harness::{Game, Love, Mode};

use super::random;
use crate::support::{Run, Scratch, assert_mentions, project};

const ROUNDS: usize = 8;

/// `console` is spelt as in its header's name. Each file of the folder `pack` is named for its program.
fn cpp_calls(scratch: &Scratch, console: &str) -> String {
    scratch.expect(0, &format!("convert pack --host {} -o cpp/{console}", console.to_lowercase()));
    scratch.write("nCine/Graphics/RHI/FixedFunctionPass.h", include_str!("contract.h"));
    scratch.write("recorder.cpp", include_str!("recorder.cpp"));
    let name = console.to_uppercase();
    let namespace = if console == "LegacyGl" { "LegacyGL" } else { &name };
    let flags = format!(
        "-std=c++17 -Wall -Werror -Wno-tautological-compare -ffp-contract=off -DROUNDS={ROUNDS} -DWITH_RHI_{name} -DCONSOLE={namespace} \
         -DHEADER=\"cpp/{console}/{console}GeneratedEffects.h\" recorder.cpp -o recorder"
    );
    let compiled = Run::of(Command::new("c++").args(flags.split(' ')).current_dir(scratch.path("")));
    assert_eq!(compiled.all(), "");
    Run::of(&mut Command::new(scratch.path("recorder"))).all()
}

/// `rows` has a line `== PROGRAM VARIANT` for each block to run.
fn record_lua_calls(scratch: &Scratch, console: &str, rows: &str, round_count: usize) -> String {
    scratch.expect(0, "convert pack -o out");
    let game = Game::new(include_str!("recorder.lua")).unwrap();
    let job = format!("return {{ console = '{console}', rounds = {round_count}, rows = {rows:?} }}");
    game.write("job.lua", job).unwrap();
    game.add("out", &scratch.path("out")).unwrap();
    Love::headless().unwrap().run(game.path(), Mode::Gl3).unwrap()
}

/// The `luma_gain` of each submitted pass.
fn list_gains(calls: &str) -> Vec<&str> {
    calls.lines().filter_map(|line| line.strip_circumfix("state 0 0 ", " 0 0")).collect()
}

/// Returns the calls of the C++. A number may differ by `tolerance`.
fn assert_same_calls(scratch: &Scratch, console: &str, tolerance: f32) -> String {
    let cpp = cpp_calls(scratch, console);
    let rows = Vec::from_iter(cpp.lines().filter(|line| line.starts_with("=="))).join("\n");
    let lua = record_lua_calls(scratch, &console.to_lowercase(), &rows, ROUNDS);

    let is_near = |(a, b): (&str, &str)| {
        a == b || matches!((a.parse::<f32>(), b.parse::<f32>()), (Ok(a), Ok(b)) if (a - b).abs() <= tolerance)
    };
    let mut row = "";
    for (expected, actual) in cpp.lines().zip(lua.lines()) {
        row = if expected.starts_with("==") { expected } else { row };
        assert!(expected.split(' ').zip(actual.split(' ')).all(is_near), "{row}: C++ `{expected}`, Lua `{actual}`");
    }
    assert_eq!(cpp.split_whitespace().count(), lua.split_whitespace().count());
    cpp
}

#[test]
fn the_corpus_makes_the_same_calls() {
    let scratch = Scratch::new();
    for name in ["flash.shader", "iris.shader", "outline.shader"] {
        scratch.write(&format!("pack/{name}"), std::fs::read(project("corpus/blocks").join(name)).unwrap());
    }
    for console in ["Pvr", "Gx", "Gu", "Gs", "Rdp", "Pica", "LegacyGl"] {
        // A C library's `sinf` may be off in its last bit.
        let calls = assert_same_calls(&scratch, console, 1e-4);
        assert_mentions(&calls, &["== Flash", "== Outline THICK", "strip 6 1"]);
    }
}

#[test]
fn random_blocks_make_the_same_calls() {
    let scratch = Scratch::new();
    for seed in 0..60 {
        let text = format!("program B{seed};\nvoid fixed_function(gx) {{\n{}}}\n", random::body(seed));
        scratch.write(&format!("pack/b{seed}.shader"), text);
    }
    assert!(assert_same_calls(&scratch, "Gx", 0.0).lines().count() > 5_000);
}

#[test]
fn random_clipped_strips_make_the_same_calls() {
    let scratch = Scratch::new();
    for seed in 0..20 {
        let text =
            format!("program B{seed};\nvoid fixed_function(rdp) {{\n{}}}\n", random::generate_clipped_strips(seed));
        scratch.write(&format!("pack/b{seed}.shader"), text);
    }
    let calls = assert_same_calls(&scratch, "Rdp", 0.0);
    assert_mentions(&calls, &["repeat 1", "strip_q", "strip 3 ", "strip 4 ", "strip 6 "]);
}

#[test]
fn a_clipped_strip_keeps_its_perspective() {
    let scratch = Scratch::new();
    let block = "pass p; strip_clip(vec4(0, 0, 2, 8));
        for (int i = 0; i < 4; i++) {
            strip_position(i, vec2(i / 2, i % 2) * 4.0); strip_uv(i, vec2(i / 2, 0)); strip_q(i, 1 + i / 2 * 2);
        }
        submit_strip(p, 4);";
    scratch.write("pack/a.shader", format!("program A;\nvoid fixed_function(gu) {{ {block} }}"));
    let calls = assert_same_calls(&scratch, "Gu", 0.0);
    assert_mentions(
        &calls,
        &["strip_position 3 2 4\nstrip_uv 3 0.75 0\nstrip_color 3 1 1 1 1\nstrip_q 3 2\nstrip 4 0"],
    );
}

/// Each case would reach a limit of LuaJIT in a single function.
#[test]
fn blocks_at_the_limits_run_in_lua() {
    fn build_tree(sign: &str, leaves: &[String]) -> String {
        let [leaf] = leaves else {
            let (left, right) = leaves.split_at(leaves.len() / 2);
            return format!("({} {sign} {})", build_tree(sign, left), build_tree(sign, right));
        };
        leaf.clone()
    }
    let conditions = Vec::from_iter((0..9_000).map(|index| format!("f < {index}.5")));
    let distinct =
        String::from_iter((0..66_000).map(|index| format!("{}{index}.5", ["; f = ", "-"][(index % 30).min(1)])));
    let nested_sum = format!("{}f{}", "mix(f, 1.0, ".repeat(37), ")".repeat(37));
    let cases = [
        ("Branch", format!("vec4 v; if (f == 0.0) {{ {} }} f = v.x;", "v += 1.0;".repeat(3_000)), "3000"),
        ("Loop", format!("for (int i = 0; i < 2; i++) {{ {} }}", "f += 1.0;".repeat(9_000)), "18000"),
        ("Condition", format!("if ({}) f = 7.0;", build_tree("&&", &conditions)), "7"),
        ("Constants", format!("{distinct}; f = 5.0;"), "5"),
        ("Nesting", format!("f = 1.0; {} f = {nested_sum};", "if (f > 0.0) ".repeat(78)), "1"),
    ];
    let scratch = Scratch::new();
    for (program, code, _) in &cases {
        let block = format!("pass p; float f; {code} p.luma_gain = f; submit_quad(p);");
        let endless = format!("for (int i = 0; f > 0.0; i++) {{ if (i < 0) {{ {} }} }}", "f += 1.0;".repeat(900));
        let text = format!("program {program};\nvoid fixed_function() {{ {block} {endless} submit_quad(p); }}");
        scratch.write(&format!("pack/{}.shader", program.to_lowercase()), text);
    }
    let rows = cases.each_ref().map(|(program, ..)| format!("== {program} ")).join("\n");
    let calls = record_lua_calls(&scratch, "gx", &rows, 1);
    assert_eq!(list_gains(&calls), cases.map(|case| case.2));
}

#[test]
fn expressions_and_loops_have_their_values() {
    let cases = [
        ("", "true ^^ true && false ? 1 : 0", "1"),
        ("float new = 2.0, class = 3.0, step = new * class;", "step", "6"),
        ("int n = 0; for (int i = 0, j = 5; i < j; i++) { n += j; }", "n", "25"),
        ("", "-7 / 2 * 10 + -7 % 2", "-31"),
        ("int zero = 0;", "1 / zero + 1 % zero", "0"),
        ("vec2 v = vec2(1, 2); v = vec2(v.y, v.x);", "v.x * 10.0 + v.y", "21"),
        ("float a = 1.0; { float a = a + 1.0; a *= 2.0; }", "a", "1"),
        ("", "(16777216.0 + 1.0) - 16777216.0", "0"),
        ("", "vec4(1, vec2(2, 3), 4).gba.st.y", "3"),
        ("\n#define N 2\n#if N > 1 && !defined(M)\n#undef N\n#define N 7\n#endif\n", "N", "7"),
        ("", "3u + 0x10 + 010 + 1.5lf + 2.f", "30.5"),
        ("", "vec4(1, 2, 3, 4).xg.t", "2"),
        ("\n#define x y\n#define min(a, b) 0\n#pragma once\n", "min(vec2(4, 5).x, 9.0)\n#undef x\n", "4"),
        ("\n#if BATCH_SIZE == 1\n#define M 8\n#endif\np.blend = (MATERIAL);", "M", "8"),
    ];
    let scratch = Scratch::new();
    let pass =
        |(start, value, _): &(&str, &str, &str)| format!("{{ {start} p.luma_gain = {value}; submit_quad(p); }}\n");
    let endless = "for (int i = 0; COLOR.r >= 0.0; i++) {} submit_quad(p);";
    let body = String::from_iter(cases.iter().map(pass));
    scratch.write("pack/a.shader", format!("program A;\nvoid fixed_function() {{ pass p;\n{body}{endless} }}"));
    let calls = assert_same_calls(&scratch, "Gs", 0.0);
    assert_eq!(list_gains(&calls), cases.map(|case| case.2).repeat(ROUNDS));
}

#[test]
fn the_table_has_a_row_for_each_build_and_a_function_for_each_body() {
    let scratch = Scratch::new();
    let lit = "void fixed_function() { pass p; p.offset_color = vec3(texel_size(), 0.0); submit_quad(p); }";
    scratch
        .write("pack/a.shader", "program A;\nbatched Many;\nvariant V;\nvoid vertex() { {} }\n#include \"in/lit.inc\"")
        .write("pack/in/lit.inc", lit)
        .write("pack/b.shader", format!("program B;\n{lit}\nvoid fixed_function(psp) {{ pipeline tile_map_mesh; }}"))
        .write("pack/c.shader", "program C;\nvoid fixed_function(gx) { }")
        .write("pack/d.shader", "program D;\nvoid fragment() { }");
    let rows = |host: &str| {
        scratch.expect(0, &format!("convert pack --host {host} -o out"));
        let header = scratch.read("out/GuGeneratedEffects.h");
        let bare = header.replace("FixedFunctionRequirements::", "").replace("FixedFunctionIntrinsic::", "");
        Vec::from_iter(bare.lines().map(str::trim).filter(|line| line.starts_with("{ \"")).map(String::from))
    };
    let lit = |program, variant| {
        format!("{{ \"{program}\", \"{variant}\", true, NeedsTexelStep | SamplesTexture, None, &A_Effect }},")
    };
    let stage = "{ \"B\", \"\", false, None, TileMapMesh, nullptr },".into();
    let expected = [lit("A", ""), lit("A", "V"), lit("Many", ""), lit("Many", "V"), stage];
    assert_eq!(rows("gu"), expected);
    assert_eq!(rows("psp"), expected);
}

#[test]
fn a_combined_variant_defines_its_parts_and_a_stage_may_have_passes() {
    let scratch = Scratch::new();
    let block = "pipeline lighting_combine;\n#if defined(A) && B\npass p; submit_strip_shaded(p, 3);\n#endif\n";
    let variants = "variant A;\nvariant B;\nvariant B + A;";
    scratch.write("pack/a.shader", format!("program P;\n{variants}\nvoid fixed_function(pica) {{ {block} }}"));
    scratch.expect(0, "convert pack --host pica -o out");
    let stage = "FixedFunctionIntrinsic::LightingCombine";
    let plain = format!("\"B\", false, FixedFunctionRequirements::None, {stage}, nullptr");
    let combined = format!("\"B_A\", false, FixedFunctionRequirements::NeedsStripBuilder, {stage}, &P_B_A_Effect");
    assert_mentions(&scratch.read("out/PicaGeneratedEffects.h"), &[&plain, &combined, "EffectCount = 4;"]);
}

#[test]
fn separate_runs_give_one_row_for_each_program() {
    let scratch = Scratch::new();
    let write = |name: &str, programs: &str| {
        scratch.write(&format!("pack/{name}.shader"), format!("{programs}\nvoid fixed_function() {{}}"));
    };
    let convert =
        |status, options: &str| scratch.expect(status, &format!("convert pack --host gx -o out {options}")).all();
    let count_rows = || scratch.read("out/GxGeneratedEffects.h").matches("{ \"Same\", ").count();
    write("first", "program Same;");
    write("second", "program Other;\nbatched Same;");
    convert(0, "--select first");
    let before = scratch.tree("out");
    assert_mentions(&convert(2, "--select second"), &["second.shader:2: ", "program `Same`, from `first.shader`"]);
    assert_eq!(scratch.tree("out"), before);

    write("first", "program Renamed;");
    convert(0, "--select first");
    convert(0, "--select second");
    assert_eq!(count_rows(), 1);

    scratch.write("out/second.json", "{");
    assert_mentions(&convert(2, "--select first"), &["`second.json` is missing or damaged"]);
    convert(0, "--select *");
    assert_eq!(count_rows(), 1);
}
