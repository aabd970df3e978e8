//! The summary of what a whole asset asks of a device, for artifacts and the report.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::{Resource, Screen, VariantSelection};
use super::{ExecutionPlan, PlannedGraph, cost};
use crate::model::{ProgramNeeds, TargetFormat};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Memory {
    #[serde(flatten)]
    pub screen: Screen,
    /// Of the targets, their feedback and mip levels, and the history, each in the format that the preset asks for.
    pub bytes: u64,
    /// The longest side of a target.
    pub side: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Needs")]
pub struct RequirementSummary {
    /// The most that any one pass asks.
    #[serde(flatten)]
    pub programs: ProgramNeeds,
    /// Sorted, each once.
    pub formats: Vec<String>,
    pub mipmaps: bool,
    pub history: usize,
    pub memory: Memory,
    /// Millions of operations for a frame, at the sizes of `memory`. Absent if it was not estimated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

impl RequirementSummary {
    /// The memory and the cost are those of the best variant. The rest is what a device needs to run it unoptimised.
    pub(crate) fn new(planned: &PlannedGraph, screen: Screen) -> Self {
        let (PlannedGraph { graph, plan, .. }, best) = (planned, planned.get_best());
        let formats =
            BTreeSet::from_iter(plan.passes.iter().map(|pass| plan.resources[pass.target].get_format().name()));
        let programs = graph.passes.iter().map(|pass| {
            let appendix_a = pass.iterate_programs().filter_map(|bound| bound.compiled.program.needs.appendix_a).max();
            ProgramNeeds { appendix_a, ..pass.usual.compiled.program.needs }
        });
        let selection = &VariantSelection::default();
        Self {
            programs: programs.fold(ProgramNeeds::default(), ProgramNeeds::max),
            formats: formats.into_iter().map(String::from).collect(),
            mipmaps: plan.find_mipmapped_resources(selection).contains(&true),
            history: plan.resources[0].history,
            memory: Memory::new(&best.plan, selection, screen),
            cost: Some(cost::estimate_frame(&best.graph, &best.plan, selection, screen).total),
        }
    }
}

impl Memory {
    pub(crate) fn new(plan: &ExecutionPlan, selection: &VariantSelection, screen: Screen) -> Self {
        // With no history, a runtime reads the game's own texture.
        let input = &plan.resources[0];
        let mut bytes = if input.history == 0 { 0 } else { count_bytes(input, None, screen.input, false) };
        let has_levels = plan.find_mipmapped_resources(selection);
        let sizes = plan.evaluate_sizes(screen);
        for (index, (pass, &size)) in plan.passes.iter().zip(&sizes).enumerate() {
            if plan.resources[pass.target].reuses.is_some() {
                continue;
            }
            let stored = plan.get_stored_format(index, selection);
            bytes = bytes.saturating_add(count_bytes(
                &plan.resources[pass.target],
                Some(stored),
                size,
                has_levels[pass.target],
            ));
        }
        Self { screen, bytes, side: sizes.into_iter().flatten().max().unwrap_or(0) }
    }
}

/// Of all the frames that are kept of `resource`, in the format `stored` or else its own.
pub(super) fn count_bytes(
    resource: &Resource,
    stored: Option<TargetFormat>,
    [width, height]: [u32; 2],
    has_levels: bool,
) -> u64 {
    let last_level = if has_levels { width.max(height).ilog2() } else { 0 };
    let get_side = |side: u32, level: u32| u64::from((side >> level).max(1));
    let levels = (0..=last_level).map(|level| get_side(width, level) * get_side(height, level));
    let texture_count = (resource.history + 1) * resource.packing.as_ref().map_or(1, |packing| packing.planes.len());
    let bytes_per_pixel =
        texture_count as u64 * u64::from(stored.unwrap_or(resource.get_format()).get_bytes_per_pixel());
    levels.fold(0, u64::saturating_add).saturating_mul(bytes_per_pixel)
}
