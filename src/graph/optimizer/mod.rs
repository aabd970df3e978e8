//! Describes passes to the optimiser, and puts what comes back into the graph.

mod opportunities;
mod sizes;
mod splits;

pub use self::opportunities::{Opportunity, list_opportunities};
pub use self::splits::apply_splits;

/// The sampler of the shader that stands for the stretch to the viewport, and the uniform with its size.
const STRETCH_NAMES: [&str; 2] = ["Source", "SourceSize"];

/// Where an optimised program belongs, by the indices of the source's passes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub pass_index: usize,
    /// Of the pass that it may be fused with.
    pub writer_index: Option<usize>,
}

impl Site {
    /// It is the stretch of the last pass to the viewport.
    pub fn is_stretch(self) -> bool {
        self.writer_index == Some(self.pass_index)
    }
}
