//! Property tests: the passes that use the shared analyses preserve the values of seeded random programs.

use std::fmt::Write;

use fastrand::Rng;

use super::generator::{INITIALIZER_MACRO, generate_stage};
use super::interpreter::execute;
use crate::back;
use crate::base::Stage;
use crate::front::glsl;
use crate::front::slang::SlangNaming;
use crate::ir::{Module, Op, Storage, Type};
use crate::passes::{inline, simplify, ssa, verify, zero_initialize};

const INPUT_COUNT: usize = 8;

fn compile_fragment(code: &str) -> Module {
    let spirv = glsl::compile(Stage::Fragment, &format!("#version 450\n{code}"));
    let spirv = spirv.unwrap_or_else(|error| panic!("{}\n{code}", error.message));
    let mut module = spirv.read(Stage::Fragment, &SlangNaming::default()).unwrap();
    module.retain_reachable();
    module
}

/// `SHADERFX_SEEDS` is a count.
fn get_seed_count() -> u64 {
    std::env::var("SHADERFX_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(20)
}

#[test]
fn passes_preserve_the_values_of_random_programs() {
    for seed in 0..get_seed_count() {
        let code = generate_stage(seed);
        let reference = compile_fragment(&format!("#define {INITIALIZER_MACRO}(zero) = zero\n{code}"));
        let mut random = Rng::with_seed(seed);
        let inputs = [(); INPUT_COUNT].map(|()| [(); 4].map(|()| random.u32(0..16)));
        let expected = inputs.map(|input| execute(&reference, input));
        let assert_equivalent = |step: &'static str, module: &Module| {
            println!("seed {seed}, {step}");
            verify(step, module).unwrap_or_else(|error| panic!("{}\n{code}\n{module}", error.message));
            assert_eq!(inputs.map(|input| execute(module, input)), expected, "{code}\n{module}");
        };

        let mut uninlined = reference.clone();
        ssa::promote_variables(&mut uninlined);
        assert_equivalent("ssa without inlining", &uninlined);

        let mut module = compile_fragment(&format!("#define {INITIALIZER_MACRO}(zero)\n{code}"));
        simplify(&mut module, None, &mut verify).unwrap();
        zero_initialize::initialize_loop_variables(&mut module).unwrap();
        zero_initialize::initialize_variables(&mut module).unwrap();
        assert_equivalent("zero initialization", &module);
        inline::inline_calls(&mut module);
        assert_equivalent("inline", &module);
        ssa::promote_variables(&mut module);
        assert_equivalent("ssa", &module);
        // SPIRV-Cross can only write control flow that is still structured.
        assert_equivalent("GLSL round trip", &compile_fragment(&back::listing(&module).unwrap()));
        simplify(&mut module, None, &mut verify).unwrap();
        assert_equivalent("folding of SSA form", &module);
    }
}

const INTERFACE: &str = "layout(location = 0) flat in ivec4 operands; layout(location = 0) out ivec4 result;\n";

fn count_instructions(module: &Module) -> usize {
    module.code().count()
}

#[test]
fn inlining_an_exponential_call_tree_is_bounded() {
    let mut code = format!("{INTERFACE}int f0(int x) {{ return x * 3 + 1; }}\n");
    for level in 1..=12 {
        writeln!(code, "int f{level}(int x) {{ return f{0}(x) ^ f{0}(x + {level}); }}", level - 1).unwrap();
    }
    let original = compile_fragment(&(code + "void main() { result = ivec4(f12(operands.x)); }"));
    let mut module = original.clone();
    inline::inline_calls(&mut module);
    module.verify().unwrap();
    assert!(module.code().any(|inst| inst.op == Op::FunctionCall));
    assert!(count_instructions(&module) < 3_000, "{} instructions", count_instructions(&module));
    assert_eq!(execute(&module, [7; 4]), execute(&original, [7; 4]));
}

#[test]
fn phi_operands_are_bounded_for_many_variables_and_many_breaks() {
    let repeat = |line: fn(usize) -> String| String::from_iter((0..300).map(line));
    let original = compile_fragment(&format!(
        "{INTERFACE}void main() {{ {} for (int i = 0; i < 2; i++) {{ {} }} result = ivec4(0); {} }}",
        repeat(|index| format!("int v{index} = 1;")),
        repeat(|index| format!("v{index} += operands.x; if (operands.y == {index}) break;")),
        repeat(|index| format!("result.x += v{index};")),
    ));
    let mut module = original.clone();
    ssa::promote_variables(&mut module);
    module.verify().unwrap();
    let phis = module.code().filter(|inst| inst.op == Op::Phi);
    let edge_count: usize = phis.map(|phi| phi.operands().len() / 2).sum();
    assert!((1..10 * count_instructions(&original)).contains(&edge_count), "{edge_count} phi edges");
    assert_eq!(execute(&module, [3, 290, 0, 0]), execute(&original, [3, 290, 0, 0]));
}

#[test]
fn only_arrays_and_arguments_stay_in_memory() {
    for seed in 0..10 {
        let mut module =
            compile_fragment(&format!("#define {INITIALIZER_MACRO}(zero) = zero\n{}", generate_stage(seed)));
        ssa::promote_variables(&mut module);
        // glslang names the temporaries that it passes to calls `param`.
        let mut locals = module.used_variables().into_iter().filter(|(_, storage)| *storage == Storage::Local);
        assert!(locals.all(|(id, _)| module.name(id) == Some("param") || matches!(module.ty(id), Type::Array(..))));
    }
}
