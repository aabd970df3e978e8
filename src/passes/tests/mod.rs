//! One test for each pass, named after it: what the pass takes out of a small shader, and what it puts in.
//!
//! That the result draws the same picture is tested in LÖVE, by `tests/it/values.rs` and `tests/it/random_programs`.

mod analyses;
mod equivalence;
mod generator;
mod interpreter;
mod trial;

use self::trial::{run, try_run, try_run_with, try_run_without};
use super::{PASSES, verify};
use crate::base::Stage;
use crate::front;
use crate::ir::{Gl, Id, Module, Op, View};
use crate::model::{Capability, Value};

#[test]
fn every_pass_has_a_test() {
    let has_test = |name: &str| include_str!("mod.rs").contains(&format!("fn {}() {{", name.replace('-', "_")));
    let untested: Vec<&str> = PASSES.iter().map(|pass| pass.name).filter(|name| !has_test(name)).collect();
    assert!(untested.is_empty(), "{untested:?} have no test of their name here");
}

#[test]
fn the_verifier_names_the_pass_and_the_fault() {
    let text = "#version 450
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec2 sum;
        void main() { sum = uv + uv; }";
    let spirv = front::glsl::compile(Stage::Fragment, text).unwrap();
    let sound = spirv.read(Stage::Fragment, &front::slang::SlangNaming::default()).unwrap();
    assert!(verify("example", &sound).is_ok());
    let broken_by = |damage: fn(&mut Module)| {
        let mut module = sound.clone();
        damage(&mut module);
        let message = verify("example", &module).unwrap_err().message;
        assert!(message.contains("the pass `example` broke the fragment stage"), "{message}");
        message
    };
    let no_loads = broken_by(|module| module.functions[0].blocks[0].code.retain(|inst| inst.op != Op::Load));
    assert!(no_loads.contains("used before it is defined") && no_loads.contains("FAdd"), "{no_loads}");
    let no_end = broken_by(|module| module.functions[0].blocks[0].code.retain(|inst| inst.op != Op::Return));
    assert!(no_end.contains("one terminator"), "{no_end}");
    let other_type = broken_by(|module| {
        let sum = module.code().find(|inst| inst.op == Op::FAdd).unwrap().value();
        module.values[sum].ty = crate::ir::Type::BOOL;
    });
    assert!(other_type.contains("type"), "{other_type}");
}

#[test]
fn the_verifier_checks_dominance() {
    let code = "void main() { colour = uv.xyxy; if (uv.x > 0.5) colour = sin(colour); colour = cos(colour); }";
    let mut module = trial::compile_stages(code).unwrap().fragment;
    let sine = module.code().find(|inst| inst.function() == Some(Gl::Sin)).unwrap().value();
    module.functions[0].code_mut().find(|inst| inst.function() == Some(Gl::Cos)).unwrap().operands_mut()[0] = sine;
    let message = module.verify().unwrap_err();
    assert!(message.contains("does not dominate") && message.contains("Cos"), "{message}");
}

#[test]
fn the_verifier_checks_the_edges_of_a_phi() {
    let code = "void main() { colour = vec4(uv.x > 0.5 && sin(uv.y) > 0.5); }";
    let original = trial::compile_stages(code).unwrap().fragment;
    let verify_with = |edit: fn([[Id; 2]; 2]) -> Vec<[Id; 2]>| {
        let mut module = original.clone();
        let phi = module.functions[0].code_mut().find(|inst| inst.op == Op::Phi).unwrap();
        let View::Phi { incoming: &[first, second] } = phi.view() else { panic!("expected two edges") };
        phi.set_incoming(&edit([first, second]));
        module.verify()
    };
    assert_eq!(verify_with(|[first, second]| vec![second, first]), Ok(()));
    assert!(verify_with(|[first, _]| vec![first]).unwrap_err().contains("each predecessor"));
    assert!(verify_with(|[first, second]| vec![[second[0], first[1]], second]).is_err());
}

#[test]
fn inline() {
    let code = "float fold(float x) { if (x > 0.5) return 1.0 - x; return sin(x); }
        void main() { colour = vec4(fold(uv.x), fold(uv.y), 0.0, 1.0); }";
    run("inline", code).removes("FunctionCall").counts("Sin", 1, 2).counts("LoopMerge", 0, 2);
}

#[test]
fn ssa() {
    let code = "void main() { vec2 v = uv; float t = uv.y; if (uv.x > 0.5) { v.y = t; t = 0.0; } colour = v.xyxy; }";
    run("ssa", code).removes("local ").adds("CompositeInsert").counts("Phi", 0, 1).counts("Store", 5, 1);
}

#[test]
fn propagate_requires_a_store_that_dominates_each_call() {
    let declarations = "float gain; float amplify(float x) { return x * gain; }";
    let after = format!("{declarations} void main() {{ gain = 3.0; colour = vec4(amplify(uv.x)); }}");
    run("propagate", &after).removes("Load gain");
    let before = format!("{declarations} void main() {{ colour = vec4(amplify(uv.x)); gain = 3.0; }}");
    run("propagate", &before).keeps("Load gain");
}

#[test]
fn a_loop_condition_may_declare_a_variable() {
    let code = "void main() { colour = uv.xyxy; while (bool is_dark = colour.x < 1.0) colour *= 2.0; }";
    run("dead-code", code).keeps("FOrdLessThan");
}

#[test]
fn a_declaration_may_precede_the_first_case_label() {
    let code = "void main() { switch (int(uv.x)) { float t; case 0: t = sin(uv.y); colour = vec4(t); } }";
    run("dead-code", code).keeps("Sin");
}

#[test]
fn unset_in_loops() {
    let code = "void main() {
        colour = vec4(1.0);
        for (int i = 1; i < 4; i++) { float part; if (uv.x > float(i)) part = 2.0; colour += part; }
    }";
    run("unset-in-loops", code).counts("Store part", 1, 2).adds(" 0.0");
}

#[test]
fn unused_outputs() {
    let code = "layout(location = 1) out vec4 second; void main() { colour = uv.xyxy; second = colour; }";
    run("unused-outputs", code).removes("out(1)").adds("private vec4 second").keeps("out(0)");
}

#[test]
fn dead_code() {
    run("dead-code", "void main() { float unread = sin(uv.x); colour = cos(uv.xyxy); }").removes("Sin").keeps("Cos");
}

#[test]
fn by_value() {
    let code = "void add(float step, inout float sum) { sum += step; }
        void main() { float sum = uv.y; add(uv.x, sum); colour = vec4(sum); }";
    run("by-value", code).removes("inout float step").keeps("inout float sum");
}

#[test]
fn propagate() {
    run("propagate", "void main() { int two = 2; colour = uv.xyxy * float(two * 21); }").removes("IMul").adds("42.0");
}

const CONSTANT_BRANCH: &str = "void main() {
    int mode = 1;
    float wave = sin(uv.x);
    if (mode == 2) colour = vec4(wave); else colour = cos(uv.xyxy);
}";

#[test]
fn fold_branches() {
    run("fold-branches", CONSTANT_BRANCH).removes("BranchConditional").removes("Load wave").keeps("Cos");
}

#[test]
fn dead_after_folding() {
    run("dead-after-folding", CONSTANT_BRANCH).removes("Sin").keeps("Cos");
}

#[test]
fn allowed_types() {
    let live = try_run("allowed-types", "void main() { colour = vec4(float(double(uv.x) * 3.0lf)); }");
    assert!(live.err().unwrap().message.contains("no dialect can express"));
    run("allowed-types", "void main() { double dead = double(uv.x); colour = cos(uv.xyxy); }").keeps("Cos");
}

#[test]
fn unset() {
    let code =
        "void main() { float maybe; float sure = uv.y; if (uv.x > 0.5) maybe = 2.0; colour = vec4(maybe * sure); }";
    run("unset", code).counts("Store maybe", 1, 2).counts("Store sure", 1, 1);
}

#[test]
fn indices() {
    let table = "const float TABLE[4] = float[](1.0, 2.0, 3.0, 4.0);";
    run("indices", &format!("{table} void main() {{ colour = vec4(TABLE[int(params.GAIN)]); }}")).adds("SClamp");
    let proved = format!("{table} void main() {{ colour = vec4(TABLE[int(params.GAIN) & 3]); }}");
    run("indices", &proved).counts("SClamp", 0, 0);
}

#[test]
fn uniforms() {
    let code = "void main() { colour = vec4(float(params.FrameCount) * params.SourceSize.y); }";
    run("uniforms", code).removes(") uint").adds("ConvertFToU").removes("AccessChain");
}

#[test]
fn sampler_parameters() {
    let code = "layout(binding = 3) uniform sampler2D Original;
        vec4 fetch(sampler2D given) { return texture(given, uv); }
        void main() { colour = fetch(Source) + fetch(Original); }";
    run("sampler-parameters", code).removes("given").counts("ImageSampleImplicitLod", 1, 2);
}

#[test]
fn stage_io() {
    run("stage-io", "void main() { colour = uv.xyxy; }").removes("out(0)").adds("private vec4 colour").adds("port(");
}

#[test]
fn textures() {
    let code = "void main() { colour = texelFetch(Source, ivec2(uv * 8.0), 0); }";
    run("textures", code).removes("ImageFetch").adds("ImageSampleImplicitLod");
}

#[test]
fn dead_levels() {
    run("dead-levels", "void main() { colour = textureLod(Source, uv, sin(uv.x)); }").removes("Sin");
}

#[test]
fn functions() {
    run("functions", "void main() { colour = trunc(uv.xyxy); }").removes("Trunc").adds("Floor");
}

#[test]
fn switch_statements() {
    let code =
        "void main() { switch (int(uv.x * 3.0)) { case 1: colour = vec4(0.5); break; default: colour = uv.xyxy; } }";
    run("switch-statements", code).removes("Switch").adds("LoopMerge").adds("IEqual");
}

#[test]
fn integers() {
    let narrow = "void main() { colour = vec4(int(clamp(uv.x, 0.0, 99.0)) >> 2); }";
    run("integers", narrow).removes("ShiftRightArithmetic").keeps("ConvertSToF");
    let wide = "void main() { colour = vec4((uint(uv.x * 99.0) * 2654435761u) & 255u); }";
    run("integers", wide).removes("BitwiseAnd").removes("uint ").adds("65536.0");
}

#[test]
fn matrices() {
    let code = "void main() { colour = vec4(mat2x3(uv.xyx, uv.yyx) * uv, 1.0); }";
    run("matrices", code).removes("MatrixTimesVector").adds("VectorTimesScalar");
}

#[test]
fn nested_arrays() {
    let code = "void main() { float grid[2][3]; grid[1][2] = uv.x; colour = vec4(grid[int(uv.y)][2]); }";
    run("nested-arrays", code).removes("][").keeps("grid");
}

#[test]
fn array_values() {
    let code = "void main() { float row[3] = float[](uv.x, uv.y, 1.0); colour = vec4(row[int(uv.x)]); }";
    run("array-values", code).removes("float[3] %").keeps("row");
}

#[test]
fn early_returns() {
    let code = "void main() { colour = uv.xyxy; if (uv.x > 0.5) return; colour *= 2.0; }";
    try_run_without(&[Capability::BareReturns], "early-returns", code).unwrap().adds("ReturnValue true");
}

#[test]
fn loop_exits() {
    let late_test = "void main() { colour = uv.xyxy; do { colour *= 2.0; } while (colour.x < 1.0); }";
    run("loop-exits", late_test).adds("rounds");
    let top_test = "void main() { colour = uv.xyxy; while (colour.x < 1.0) colour *= 2.0; }";
    run("loop-exits", top_test).counts("rounds", 0, 0);
}

#[test]
fn call_order() {
    let twice = "float twice(float x) { return x * 2.0; }";
    let at_risk =
        format!("{twice} void main() {{ float y = uv.y; colour = vec4(twice(y + 1.0) + (y = uv.x)); colour *= y; }}");
    run("call-order", &at_risk).counts("local float", 1, 2);
    let safe = format!("{twice} void main() {{ float y = uv.y; colour = vec4(twice(y + 1.0) + y); }}");
    run("call-order", &safe).counts("local float", 1, 1);
}

#[test]
fn allowed_instructions() {
    let result = try_run("allowed-instructions", "void main() { colour = interpolateAtCentroid(uv).xyxy; }");
    assert_eq!(result.err().unwrap().message, "no dialect can express `InterpolateAtCentroid`");
}

#[test]
fn layout() {
    let code = "void main() { colour = texture(Source, uv) * params.GAIN; }";
    run("layout", code).removes("uniform(GAIN").adds("bound(sampler0)");
}

#[test]
fn inputs() {
    let code = "void main() { colour = global.LIGHTS[int(uv.x)].xyzx; }";
    run("inputs", code).removes("uniform(LIGHTS:").adds("LIGHTS[1]").counts("LIGHTS[2]", 0, 0);
}

#[test]
fn bake() {
    let code = "void main() { colour = uv.xyxy * params.GAIN * params.SourceSize; }";
    let values = [Value::new("GAIN".into(), &[0.75]), Value::new("SourceSize".into(), &[1.0])];
    try_run_with(&values, &[], "bake", code).unwrap().removes("GAIN").adds("0.75").keeps("SourceSize");
}

#[test]
fn counted_loops() {
    let on_the_web = |code| try_run_without(&[Capability::AnyLoopsAndIndices], "counted-loops", code).unwrap();
    on_the_web("void main() { colour = uv.xyxy; while (colour.x < 1.0) colour *= 2.0; }").adds("16777216");
    on_the_web("void main() { colour = uv.xyxy; for (int i = 8; i > 0; i -= 2) colour *= 2.0; }")
        .counts("16777216", 0, 0);
}

#[test]
fn constant_indices() {
    let on_the_web = |code| try_run_without(&[Capability::AnyLoopsAndIndices], "constant-indices", code).unwrap();
    let computed = "void main() { colour = uv.xyxy; colour[int(uv.x)] = colour[int(uv.y)]; }";
    on_the_web(computed).adds("load_at").adds("store_at");
    let counted = "void main() { colour = uv.xyxy; for (int i = 0; i < 3; i++) colour[i + 1] += colour[i]; }";
    let table = "void main() { colour = vec4(float[](0.25, 0.5, 2.0)[int(uv.x)]); }";
    on_the_web(table).adds("ReturnValue 0.25").removes("float[3]");
    on_the_web(counted).counts("_at", 0, 0);
}
