//! SSA construction, after Cytron et al.: replaces the loads and stores of variables with values and phis.
//!
//! It promotes the locals of every function, and the private variables and outputs that only the entry point uses.
//! Such an output is stored once before each return. A variable starts at its initializer, or at zero.
//!
//! A variable stays in memory if it is large, has a computed index or is passed to a call, or if its phis would exceed
//! a limit that is linear in the function's size.

mod placement;
mod renaming;

use crate::ir::{ControlFlow, DefUse, Dominators, Module};

pub fn promote_variables(module: &mut Module) {
    let def_use = DefUse::new(module);
    let mut plans = Vec::new();
    for (function, candidates) in module.functions.iter().zip(placement::find_candidates(module, &def_use)) {
        let flow = ControlFlow::new(function);
        let dominators = Dominators::new(&flow);
        let variables = placement::place_phis(function, &flow, &dominators, candidates);
        plans.push((flow, dominators, variables));
    }
    let mut renamer = renaming::Renamer::new(module);
    let mut plans = plans.into_iter();
    module.edit_functions(|module, function| {
        let (flow, dominators, variables) = plans.next().expect("a plan for each function");
        renamer.rename_function(module, function, &flow, &dominators, &variables);
    });
}
