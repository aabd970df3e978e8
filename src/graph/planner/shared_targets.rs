//! Lets a target use the texture of an earlier one whose last reader has run.

use crate::graph::plan::{ExecutionPlan, ResourceKind, UpdateRate};
use crate::model::Draw;

pub fn share_targets(plan: &mut ExecutionPlan) {
    // An effect's targets outlive its frame, since the game draws the last pass.
    if plan.passes.iter().any(|pass| pass.draw != Draw::Quad) {
        return;
    }
    let sizes = plan.list_symbolic_sizes();
    let bindings = plan.passes.iter().flat_map(|pass| &pass.variants).flat_map(|variant| &variant.bindings);
    let mipmapped = Vec::from_iter(bindings.filter(|binding| binding.levels).map(|binding| binding.texture.resource));
    // Each texture's first target, with the last pass that uses the texture so far.
    let mut textures: Vec<(usize, usize)> = Vec::new();
    for index in 0..plan.passes.len() {
        let (pass, resources) = (&plan.passes[index], &plan.resources);
        let (target, own) = (pass.target, &resources[pass.target]);
        let is_kept = own.history > 0 || pass.update_rate == UpdateRate::Settings;
        if own.kind != ResourceKind::Target || is_kept || mipmapped.contains(&target) {
            continue;
        }
        // An opaque pass may be the picture.
        let last_use = if pass.opaque { usize::MAX } else { own.readers.last().copied().unwrap_or(index) };
        let is_free = |&&mut (first, last_use): &&mut (usize, usize)| {
            let other = &resources[first];
            last_use < index
                && sizes[first] == sizes[target]
                && (&other.storages, &other.packing) == (&own.storages, &own.packing)
        };
        let Some((first, end)) = textures.iter_mut().find(is_free) else {
            textures.push((target, last_use));
            continue;
        };
        *end = last_use;
        plan.resources[target].reuses = Some(*first);
        for sharer in [plan.resources[*first].index, index] {
            plan.passes[sharer].update_rate = UpdateRate::Frame;
        }
    }
}
