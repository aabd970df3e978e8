//! Every pass, in the order that they run. A pass may write what a later one lowers.

use super::*;
use crate::model::Capability::*;

pub struct Pass {
    pub name: &'static str,
    pub(super) step: Step,
}

type OnStage = fn(&mut Module) -> Result<()>;

/// When a pass runs, and on what. The first four run once for all the variants of a shader.
pub(super) enum Step {
    /// On the fragment stage, and once that is folded on the vertex stage, which is shown the fragment stage.
    Simplify(fn(&mut Module, Option<&Module>) -> Result<()>),
    /// In rounds, until none of them says that it changed something.
    Fold(fn(&mut Module) -> Result<bool>),
    /// At the end of each round that changed something.
    Sweep(OnStage),
    /// On each stage.
    Prepare(OnStage),
    /// On each stage, if the key has values of parameters. Those that simplify, fold and sweep then run again.
    Bake(fn(&mut Module, &Key) -> Result<()>),
    /// On a copy of each stage, which analyses read and no program is made from.
    Analyze(fn(&mut Module)),
    /// On each stage of a variant.
    Lower(When, fn(&mut Module, &Variant) -> Result<()>),
    LowerBoth(When, fn(&mut Lowered, &Variant) -> Result<()>),
}

#[derive(Clone, Copy)]
pub(super) enum When {
    Always,
    Without(Capability),
}

const fn pass(name: &'static str, step: Step) -> Pass {
    Pass { name, step }
}

pub const PASSES: &[Pass] = {
    use Step::*;
    use When::*;
    &[
        pass("unused-outputs", Simplify(unused_outputs::hide)),
        pass("dead-code", Simplify(|module, _| dead_code::remove(module))),
        pass("by-value", Simplify(|module, _| by_value::pass_by_value(module))),
        pass("propagate", Fold(propagate::propagate)),
        pass("fold-branches", Fold(fold_branches::fold)),
        pass("dead-after-folding", Sweep(dead_code::remove)),
        pass("allowed-types", Prepare(allowed::check_types)),
        pass("unset-in-loops", Prepare(zero_initialize::initialize_loop_variables)),
        pass("unset", Prepare(zero_initialize::initialize_variables)),
        pass("indices", Prepare(indices::clamp)),
        pass("inputs", Prepare(inputs::lower)),
        pass("uniforms", Prepare(uniforms::lower)),
        pass("sampler-parameters", Prepare(sampler_parameters::lower)),
        pass("bake", Bake(bake::bake)),
        pass("inline", Analyze(inline::inline_calls)),
        pass("ssa", Analyze(ssa::promote_variables)),
        pass("stage-io", LowerBoth(Always, stage_io::lower)),
        pass("textures", LowerBoth(Always, textures::lower)),
        // The levels and gradients that a texture with no mip levels ignores.
        pass("dead-levels", Lower(Without(MipLevels), |module, _| dead_code::remove(module))),
        pass("functions", Lower(Always, functions::lower)),
        pass("switch-statements", Lower(Always, switch_statements::lower)),
        pass("integers", LowerBoth(Without(WideIntegers), integers::lower)),
        pass("matrices", Lower(Without(AllMatrices), matrices::lower)),
        pass("nested-arrays", Lower(Always, nested_arrays::lower)),
        pass("counted-loops", Lower(Without(AnyLoopsAndIndices), counted_loops::lower)),
        pass("constant-indices", Lower(Without(AnyLoopsAndIndices), constant_indices::lower)),
        pass("array-values", Lower(Without(ArrayValues), array_values::lower)),
        pass("early-returns", Lower(Without(BareReturns), early_returns::lower)),
        pass("loop-exits", Lower(Always, loop_exits::lower)),
        pass("call-order", Lower(Always, call_order::lower)),
        pass("allowed-instructions", Lower(Always, allowed::check_instructions)),
        pass("layout", LowerBoth(Always, layout::lay_out)),
    ]
};
