//! An estimate of what a frame costs. The unit is one addition, multiplication or both.

use super::plan::{PlannedBinding, ResourceKind, Screen, UpdateRate, VariantSelection};
use super::planner::LINEAR_FLAG;
use super::{ExecutionPlan, RenderGraph};
use crate::model::cost::DeviceClass;
use crate::model::{ComponentType, Filter, TargetFormat};

const PIXEL_COST: u64 = DeviceClass::Desktop.get_pixel_cost();
const TEXEL_COST: u64 = DeviceClass::Desktop.get_texel_cost();
/// For one texel of a plane of a packed target.
const DECODE_COST: u64 = 40;
const ENCODE_COST: u64 = 100;

/// In millions of operations.
pub struct FrameCost {
    /// It is 0 for a pass that a steady frame does not draw at the default values.
    pub passes: Vec<f64>,
    /// To a tenth, with the stretch to the viewport if there is one.
    pub total: f64,
}

fn estimate_passes(
    graph: &RenderGraph,
    plan: &ExecutionPlan,
    selection: &VariantSelection,
    screen: Screen,
) -> Vec<f64> {
    let sizes = plan.evaluate_sizes(screen);
    let count_pixels = |index: usize| sizes[index].map(f64::from).into_iter().product::<f64>();
    // A smaller target is drawn, and stretched by the runtime.
    let is_plain_stretch =
        |index: usize| plan.passes[index].is_stretch && count_pixels(index - 1) <= count_pixels(index);
    let runs = plan.find_running_passes(|reader, resource| {
        is_plain_stretch(reader) && resource == plan.passes[reader - 1].target
            || iterate_reads(graph, plan, selection, reader).any(|(binding, _)| binding.texture.resource == resource)
    });
    let has_levels = plan.find_mipmapped_resources(selection);
    let estimate_pass = |index: usize| {
        let reads = iterate_reads(graph, plan, selection, index)
            .map(|(binding, count)| count * get_binding_cost(binding, plan));
        let of_levels = if has_levels[plan.passes[index].target] { PIXEL_COST } else { 0 };
        let operations = graph.passes[index].get_program(selection.get_program_index(index)).compiled.work.operations;
        let packing = plan.resources[plan.passes[index].target].packing.as_ref();
        let plane_count = packing.map_or(0, |packing| packing.planes.len() as u64);
        let draw_count =
            plane_count.div_ceil(plan.get_variant(index, selection).plane_output_count.max(1).into()).max(1);
        let of_draw = PIXEL_COST + if is_plain_stretch(index) { TEXEL_COST } else { operations + reads.sum::<u64>() };
        let of_pixel = draw_count * of_draw + plane_count * ENCODE_COST + of_levels * plane_count.max(1);
        let is_drawn = runs[index] && plan.passes[index].update_rate != UpdateRate::Settings;
        if is_drawn { of_pixel as f64 * count_pixels(index) / 1e6 } else { 0.0 }
    };
    (0..sizes.len()).map(estimate_pass).collect()
}

pub fn estimate_frame(
    graph: &RenderGraph,
    plan: &ExecutionPlan,
    selection: &VariantSelection,
    screen: Screen,
) -> FrameCost {
    let [width, height] = screen.viewport.map(f64::from);
    let has_scene = plan.resources.iter().any(|resource| resource.kind == ResourceKind::Scene);
    let is_stretched = !has_scene && plan.evaluate_sizes(screen).last() != Some(&screen.viewport);
    let of_stretch = if is_stretched { (PIXEL_COST + TEXEL_COST) as f64 * width * height / 1e6 } else { 0.0 };
    let passes = estimate_passes(graph, plan, selection, screen);
    let total = passes.iter().sum::<f64>() + of_stretch;
    FrameCost { passes, total: (total * 10.0).round() / 10.0 }
}

/// Each binding that a pass reads at the default values, with its count of reads for one pixel.
fn iterate_reads<'a>(
    graph: &'a RenderGraph,
    plan: &'a ExecutionPlan,
    selection: &VariantSelection,
    pass_index: usize,
) -> impl Iterator<Item = (&'a PlannedBinding, u64)> + use<'a> {
    let compiled = &graph.passes[pass_index].get_program(selection.get_program_index(pass_index)).compiled;
    let samplers = &compiled.program.samplers;
    let bindings = samplers.iter().zip(&plan.get_variant(pass_index, selection).bindings).enumerate();
    // A read uses every plane, but only one of a texture's other samplers.
    let is_used = move |index: usize| match compiled.work.unfiltered.contains(&samplers[index].name) {
        true => samplers[index].texels,
        false => index == 0 || samplers[index - 1].name != samplers[index].name,
    };
    let bindings = bindings.filter(move |&(index, (own, _))| own.plane.is_some() || is_used(index));
    bindings.filter_map(|(_, (sampler, binding))| Some((binding, u64::from(*compiled.work.reads.get(&sampler.name)?))))
}

fn get_binding_cost(binding: &PlannedBinding, plan: &ExecutionPlan) -> u64 {
    let resource = &plan.resources[binding.texture.resource];
    let level_count = if binding.levels { 2 } else { 1 };
    if let Some(packing) = &resource.packing {
        let is_integer = matches!(packing.component_type, ComponentType::Uint | ComponentType::Sint);
        let texel_count = if binding.flags & LINEAR_FLAG != 0 && !is_integer { 4 * level_count } else { 1 };
        return texel_count * (TEXEL_COST + DECODE_COST);
    }
    let is_rgba8 = resource.kind != ResourceKind::Target || resource.get_format() == TargetFormat::Rgba8;
    let is_linear = binding.states.last().is_some_and(|state| state.filter == Filter::Linear);
    DeviceClass::Desktop.get_read_cost(is_rgba8, is_linear, binding.levels)
}
