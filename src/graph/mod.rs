//! From a pass graph and its compiled programs to an [`ExecutionPlan`]: linking, the graph passes, and the planner.

pub mod cost;
mod link;
pub mod optimizer;
pub mod passes;
pub mod plan;
pub mod planner;
mod print;
mod render_graph;
mod summary;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::{Arc, OnceLock};

use anyhow::Context;

pub use self::link::link;
pub use self::plan::{ExecutionPlan, Screen};
pub use self::render_graph::{BoundProgram, RenderGraph, RenderPass, TableInfo};
pub use self::summary::{Memory, RequirementSummary};
use crate::base::Serial;
use crate::base::diagnostic::Diagnostic;
use crate::model::Graph;

/// A render graph after the graph passes, with its plan. Presets that differ only in values and images share one.
#[derive(Clone, Debug)]
pub struct PlannedGraph {
    pub serial: Serial,
    pub graph: RenderGraph,
    pub plan: ExecutionPlan,
    requirements: OnceLock<Arc<RequirementSummary>>,
    /// The programs hold the preset's values, and have no parameters.
    pub is_baked: bool,
    /// What the host will not reproduce exactly.
    pub approximations: Vec<Diagnostic>,
    /// Why a fallback plan is missing.
    pub warnings: Vec<Diagnostic>,
    /// The same asset with more targets packed, best first.
    pub fallbacks: Vec<Arc<PlannedGraph>>,
    /// The same asset with table passes, which a device takes first.
    optimized: Option<Arc<PlannedGraph>>,
}

impl PlannedGraph {
    pub fn new(graph: RenderGraph, shares_targets: bool) -> Self {
        let mut plan = planner::create_plan(&graph);
        if shares_targets {
            planner::share_targets(&mut plan);
        }
        Self {
            serial: Serial::next(),
            graph,
            plan,
            requirements: OnceLock::new(),
            is_baked: false,
            approximations: Vec::new(),
            warnings: Vec::new(),
            fallbacks: Vec::new(),
            optimized: None,
        }
    }

    /// At [`Screen::DEFAULT`].
    pub fn get_requirements(&self) -> &Arc<RequirementSummary> {
        self.requirements.get_or_init(|| Arc::new(RequirementSummary::new(self, Screen::DEFAULT)))
    }

    pub fn with_optimized(&self, mut optimized: Self) -> Self {
        optimized.plan.is_optimized = true;
        Self {
            serial: Serial::next(),
            requirements: OnceLock::new(),
            optimized: Some(optimized.into()),
            ..self.clone()
        }
    }

    /// The variant that a device with every format runs.
    pub fn get_best(&self) -> &Self {
        self.optimized.as_deref().unwrap_or(self)
    }

    /// In order of preference.
    pub fn iterate_variants(&self) -> impl Iterator<Item = &Self> {
        self.optimized.as_deref().into_iter().chain([self]).chain(self.fallbacks.iter().map(|own| &**own))
    }

    /// The index in the plan of the pass of `source` that has the number or alias `name`.
    pub fn find_pass(&self, source: &Graph, name: &str) -> anyhow::Result<usize> {
        let index = self.graph.find_pass(source.find_pass(name)?);
        index.with_context(|| format!("pass `{name}` does not affect the picture, so it is not drawn"))
    }
}
