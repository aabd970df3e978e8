//! Turns a [`RenderGraph`] into an [`ExecutionPlan`]. It reads only what an artifact and its programs store, so
//! `artifact::migrations` can plan an old one.

mod bindings;
mod programs;
mod shared_targets;
pub mod storage;
mod update_rates;

use std::collections::BTreeMap;

pub use self::bindings::LINEAR_FLAG;
pub use self::shared_targets::share_targets;
use self::storage::{Usage, list_variants};
use super::plan::{
    ExecutionPlan, Extent, ExtentBase, Packing, PlannedPass, Resource, ResourceKind, Screen, Storage, TextureReference,
    UpdateRate,
};
use super::{RenderGraph, RenderPass};
use crate::model::{Draw, Scale, ScaleType, TableAxis, TargetFormat, Texture, TextureKind};

const INPUT_RESOURCE: usize = 0;

/// The indices of a plan's resources: the input, the targets, the lookup textures, and the game's textures.
struct ResourceIndices {
    first_lookup: usize,
    /// The game's textures that a program uses.
    game_textures: Vec<usize>,
    first_game_texture: usize,
}

const fn get_target_resource(pass_index: usize) -> usize {
    pass_index + 1
}

impl ResourceIndices {
    fn new(graph: &RenderGraph) -> Self {
        let of_game = graph.iterate_textures().filter(|texture| texture.kind == TextureKind::Game);
        let mut game_textures = Vec::from_iter(of_game.map(|texture| texture.index));
        game_textures.sort_unstable();
        game_textures.dedup();
        let first_lookup = get_target_resource(graph.passes.len());
        Self { first_lookup, game_textures, first_game_texture: first_lookup + graph.lookups.len() }
    }

    fn resolve(&self, Texture { kind, index, .. }: Texture) -> TextureReference {
        let (resource, age) = match kind {
            TextureKind::Input => (INPUT_RESOURCE, 0),
            TextureKind::History => (INPUT_RESOURCE, index),
            TextureKind::Output => (get_target_resource(index), 0),
            TextureKind::Feedback => (get_target_resource(index), 1),
            TextureKind::Lookup => (self.first_lookup + index, 0),
            TextureKind::Game => (self.first_game_texture + self.game_textures.partition_point(|&own| own < index), 0),
        };
        TextureReference { resource, age }
    }
}

/// `graph` must pass [`RenderGraph::verify`].
pub fn create_plan(graph: &RenderGraph) -> ExecutionPlan {
    let properties = graph.kind.get_properties();
    let indices = ResourceIndices::new(graph);
    let rates = update_rates::list_update_rates(graph).into_iter().enumerate();
    let passes = Vec::from_iter(rates.map(|(index, rate)| plan_pass(graph, index, rate, &indices)));
    let mut resources = declare_resources(graph, &indices);

    let mut usages = vec![Usage::default(); resources.len()];
    for (reader, (pass, planned)) in graph.passes.iter().zip(&passes).enumerate() {
        storage::record_usage(pass, planned, &mut usages);
        for TextureReference { resource, age } in
            planned.variants.iter().flat_map(|own| &own.bindings).map(|own| own.texture)
        {
            let Resource { kind, readers, .. } = &mut resources[resource];
            if *kind == ResourceKind::Target && age == 0 && readers.last() != Some(&reader) {
                readers.push(reader);
            }
        }
    }

    let mut storages: Vec<Vec<Storage>> = Vec::new();
    for (resource, usage) in resources.iter_mut().zip(&usages) {
        // An effect is drawn between the game's own calls, which must find its textures as it left them.
        let is_supplied = resource.size.is_none() && resource.history == 0;
        resource.can_borrow = is_supplied && !usage.needs_copy && passes.iter().all(|pass| pass.draw == Draw::Quad);
        let writer = resource.size.map(|_| &graph.passes[resource.index]);
        for (&format, index) in &mut resource.storages {
            let variants = match resource.packing {
                Some(_) => list_variants(TargetFormat::Rgba8, &Usage::without_passes(false), None),
                None => list_variants(format, usage, writer.map(|pass| (pass, graph.dialect))),
            };
            *index = storages.iter().position(|known| *known == variants).unwrap_or_else(|| {
                storages.push(variants);
                storages.len() - 1
            });
        }
    }

    let mut inputs: BTreeMap<String, u32> = BTreeMap::new();
    for slice in passes.iter().flat_map(|pass| &pass.variants).flat_map(|variant| &variant.inputs) {
        let count = inputs.entry(slice.name.clone()).or_default();
        *count = (slice.offset + 4).max(*count);
    }
    let mut plan = ExecutionPlan {
        prefills_history: properties.prefills_history && resources.iter().any(|resource| resource.history > 0),
        parameter_input: properties.parameter_input.map(String::from),
        is_optimized: false,
        fixed_target_bytes: 0,
        resources,
        storages,
        passes,
        inputs,
    };
    plan.fixed_target_bytes = count_fixed_target_bytes(&plan);
    plan
}

fn plan_pass(graph: &RenderGraph, index: usize, update_rate: UpdateRate, indices: &ResourceIndices) -> PlannedPass {
    let pass = &graph.passes[index];
    let is_rgba8 = |pass: &RenderPass| pass.format == TargetFormat::Rgba8;
    // Only a copy of its target makes the previous pass opaque too.
    let previous = index.checked_sub(1).map(|previous| &graph.passes[previous]);
    PlannedPass {
        target: get_target_resource(index),
        draw: pass.draw,
        blend: pass.blend,
        update_rate,
        frame_count_mod: pass.frame_count_mod,
        is_table: pass.table.is_some(),
        is_stretch: pass.is_stretch,
        opaque: pass.is_opaque,
        copies: !pass.is_stretch
            && is_rgba8(pass)
            && previous.is_some_and(|previous| previous.is_opaque && is_rgba8(previous)),
        variants: pass.iterate_programs().map(|bound| programs::plan_variant(graph, bound, indices)).collect(),
    }
}

/// Each with its formats, and as yet no storage or reader.
fn declare_resources(graph: &RenderGraph, indices: &ResourceIndices) -> Vec<Resource> {
    let properties = graph.kind.get_properties();
    let declare = |kind, index, formats: &[TargetFormat], history| {
        let storages = formats.iter().map(|&format| (format, 0)).collect();
        Resource {
            kind,
            index,
            size: None,
            storages,
            packing: None,
            history,
            reuses: None,
            can_borrow: false,
            readers: Vec::new(),
        }
    };
    let mut resources = vec![declare(ResourceKind::Input, 0, properties.input_formats, graph.history)];
    for (index, pass) in graph.passes.iter().enumerate() {
        let kind = if pass.is_scene { ResourceKind::Scene } else { ResourceKind::Target };
        let size = Some([0, 1].map(|axis| plan_extent(graph, index, axis, indices)));
        let packing = (!pass.planes.is_empty()).then(|| Packing {
            component_type: pass.format.get_component_type(),
            bit_count: pass.format.get_bit_count(),
            channel_count: pass.format.get_channel_count(),
            channels_per_plane: pass.format.get_channels_per_plane(),
            planes: pass.planes.clone(),
        });
        resources.push(Resource { size, packing, ..declare(kind, index, &[pass.format], usize::from(pass.feedback)) });
    }
    let lookups = (0..graph.lookups.len()).map(|index| (ResourceKind::Lookup, index));
    let supplied = lookups.chain(indices.game_textures.iter().map(|&index| (ResourceKind::Game, index)));
    resources.extend(supplied.map(|(kind, index)| declare(kind, index, properties.supplied_formats, 0)));
    resources
}

fn plan_extent(graph: &RenderGraph, pass_index: usize, axis: usize, indices: &ResourceIndices) -> Extent {
    let pass = &graph.passes[pass_index];
    if let Some(table) = &pass.table
        && let (&TableAxis::Texel { margin, .. }, Some(base)) = (&table.axes[axis], table.bases[axis])
    {
        return Extent {
            base: ExtentBase::Resource,
            resource: indices.resolve(base).resource,
            factor: 1.0,
            padding: 2 * margin,
        };
    }
    let Scale { scale_type, factor } = [pass.scale_x, pass.scale_y][axis];
    let previous = graph.passes[..pass_index].iter().rposition(|pass| pass.table.is_none());
    let (base, resource) = match scale_type {
        ScaleType::Previous => (ExtentBase::Resource, previous.map_or(INPUT_RESOURCE, get_target_resource)),
        ScaleType::Input => (ExtentBase::Resource, INPUT_RESOURCE),
        ScaleType::Viewport => (ExtentBase::Viewport, 0),
        ScaleType::Absolute => (ExtentBase::Pixel, 0),
    };
    Extent { base, resource, factor, padding: 0 }
}

fn count_fixed_target_bytes(plan: &ExecutionPlan) -> u64 {
    let targets = plan.passes.iter().map(|pass| &plan.resources[pass.target]).zip(plan.evaluate_sizes(Screen::DEFAULT));
    let is_fixed = |resource: &Resource| resource.size.iter().flatten().all(|extent| extent.base == ExtentBase::Pixel);
    let fixed = targets.filter(|(resource, _)| is_fixed(resource));
    fixed.map(|(resource, size)| super::summary::count_bytes(resource, None, size, false)).fold(0, u64::saturating_add)
}
