//! Analyses that the passes share. Each describes the code at the time it was computed: a pass that changes the code
//! computes it again.

mod components;
mod control_flow;
mod def_use;
mod dominators;
mod memory;
#[cfg(test)]
mod tests;

pub use components::{Component, find_source};
pub use control_flow::{ControlFlow, Loop};
pub use def_use::{DefUse, InstIndex};
pub use dominators::Dominators;
pub use memory::Memory;
