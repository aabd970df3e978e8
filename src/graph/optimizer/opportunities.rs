//! Finds the passes of a plan that may gain, and describes their contexts.

use std::collections::BTreeMap;

use super::sizes::{EXAMPLE_SCREENS, SizeDescriber, SizeKey, get_size_key};
use super::{STRETCH_NAMES, Site};
use crate::graph::link::GENERATED_SAMPLING;
use crate::graph::plan::{Screen, SymbolicSide, UpdateRate};
use crate::graph::{ExecutionPlan, PlannedGraph, RenderGraph, RenderPass, cost};
use crate::model::cost::DeviceClass;
use crate::model::{
    Binding, Blend, Draw, Filter, Graph, PassContext, Semantic, Side, TargetFormat, Texture, TextureContext,
    TextureKind, WrapMode, WriterContext,
};

/// A pass with a smaller share of the frame's cost is left as it is.
const MIN_COST_SHARE: f64 = 0.08;
/// The same for what fusing two passes could save.
const MIN_FUSION_SHARE: f64 = 0.05;
/// Of storing a pixel and reading it again, as a multiple of storing it. Fusion saves that.
const COPY_COST: f64 = 1.7;

/// A pass with more is traced again for almost every preset, and any of its settings would break an assumption.
const MAX_PARAMETERS: usize = 100;

/// A pass that may gain.
pub struct Opportunity {
    pub site: Site,
    /// With no values.
    pub context: PassContext,
    /// With its shader's default values. Otherwise only other values can make it so.
    pub is_costly: bool,
}

/// An unoptimised plan, on the example screens.
struct Analysis<'a> {
    source: &'a Graph,
    graph: &'a RenderGraph,
    plan: &'a ExecutionPlan,
    estimate: cost::FrameCost,
    sizes: [Vec<[u32; 2]>; 2],
    symbolic_sizes: Vec<[SymbolicSide; 2]>,
}

pub fn list_opportunities(source: &Graph, PlannedGraph { graph, plan, .. }: &PlannedGraph) -> Vec<Opportunity> {
    let estimate = cost::estimate_frame(graph, plan, &Default::default(), Screen::DEFAULT);
    let sizes = EXAMPLE_SCREENS.map(|screen| plan.evaluate_sizes(screen));
    let analysis = Analysis { source, graph, plan, estimate, sizes, symbolic_sizes: plan.list_symbolic_sizes() };
    (0..graph.passes.len())
        .filter_map(|index| analysis.find_for_pass(index))
        .chain(analysis.find_for_stretch())
        .collect()
}

fn can_trace(pass: &RenderPass) -> bool {
    let compiled = &pass.usual.compiled;
    let parameters = compiled.program.uniforms.iter().filter(|uniform| uniform.semantic == Semantic::Parameter);
    pass.draw == Draw::Quad
        && pass.blend == Blend::Replace
        && compiled.draws_whole_quad
        && parameters.count() <= MAX_PARAMETERS
}

fn count_pixels([width, height]: [u32; 2]) -> f64 {
    f64::from(width) * f64::from(height)
}

impl Analysis<'_> {
    /// What it would cost to start each pixel of a pass, in the estimate's unit.
    fn get_fill_cost(&self, index: usize) -> f64 {
        DeviceClass::Desktop.get_pixel_cost() as f64 * count_pixels(self.sizes[0][index]) / 1e6
    }

    fn create_describer(&self) -> SizeDescriber<'_> {
        SizeDescriber::new(&self.symbolic_sizes, &self.sizes)
    }

    fn find_for_pass(&self, index: usize) -> Option<Opportunity> {
        can_trace(&self.graph.passes[index]).then_some(())?;
        let writer = self.find_writer(index);
        let (min_cost, min_frame_cost) = (3.0 * self.get_fill_cost(index), MIN_COST_SHARE * self.estimate.total);
        let is_costly = self.estimate.passes[index] > min_cost.max(min_frame_cost) || writer.is_some();
        (is_costly || min_cost > min_frame_cost).then_some(())?;
        let mut describer = self.create_describer();
        let mut context = self.describe_pass(index, &mut describer);
        context.writer = writer.map(|(sampler, writer_index)| {
            let context = self.describe_pass(writer_index, &mut describer);
            Box::new(WriterContext { sampler: sampler.into(), is_stretch: false, context })
        });
        let site = Site { pass_index: index, writer_index: writer.map(|(_, index)| index) };
        Some(Opportunity { site, context, is_costly })
    }

    /// Whether a fused program can compute exactly what the pass would store.
    fn can_fuse(&self, writer_index: usize) -> bool {
        let writer = &self.graph.passes[writer_index];
        // A reader's key has no facts of the writer's samplers.
        let has_plain_samplers = writer.usual.iterate_samplers().all(|(sampler, Binding { sampling, .. })| {
            !sampler.is_emulated() && sampling.mip_filter.is_none() && !sampling.wrap_mode.repeats()
        });
        let is_exact = matches!(writer.format, TargetFormat::Rgba8 | TargetFormat::Rgba32f) && writer.planes.is_empty();
        can_trace(writer)
            && has_plain_samplers
            && is_exact
            && !writer.feedback
            && self.estimate.passes[writer_index] > 0.0
    }

    /// The sampler and the pass that `index` may gain most from being fused with.
    fn find_writer(&self, index: usize) -> Option<(&str, usize)> {
        let reader = &self.graph.passes[index];
        let compiled = &reader.usual.compiled;
        let writers = reader.usual.iterate_samplers().filter_map(|(sampler, binding)| {
            let writer = (binding.texture.kind == TextureKind::Output).then_some(binding.texture.index)?;
            let is_only_read = self.plan.resources[self.plan.passes[writer].target].readers == [index]
                && reader.usual.bindings.iter().filter(|other| other.texture.pass() == Some(writer)).count() == 1
                && compiled.work.reads.get(&sampler.name) == Some(&1)
                && (binding.sampling.filter == Filter::Nearest
                    || compiled.program.shortcuts.own_pixel.contains_key(&sampler.name));
            let has_same_frames = self.graph.passes[writer].frame_count_mod == reader.frame_count_mod;
            let (cost, fill_cost) = (self.estimate.passes[writer], self.get_fill_cost(writer));
            let saving = cost - (cost - COPY_COST * fill_cost) * self.get_fill_cost(index) / fill_cost;
            let is_worthwhile = saving > MIN_FUSION_SHARE * self.estimate.total && !self.plan.passes[index].copies;
            (is_only_read && has_same_frames && is_worthwhile && self.can_fuse(writer)).then_some((
                &*sampler.name,
                writer,
                saving,
            ))
        });
        writers.max_by(|a, b| a.2.total_cmp(&b.2)).map(|(sampler, writer, _)| (sampler, writer))
    }

    fn find_for_stretch(&self) -> Option<Opportunity> {
        let index = self.graph.passes.len() - 1;
        let get_share =
            |screen: usize| count_pixels(self.sizes[screen][index]) / count_pixels(EXAMPLE_SCREENS[screen].viewport);
        let writer = &self.graph.passes[index];
        let is_oversized = get_share(0) * get_share(1) > 1.0;
        (is_oversized && writer.is_opaque && writer.format == TargetFormat::Rgba8 && self.can_fuse(index))
            .then_some(())?;
        let mut describer = self.create_describer();
        let context = self.describe_pass(index, &mut describer);
        let binding = Binding { texture: Texture::new(TextureKind::Output, index), sampling: GENERATED_SAMPLING };
        let [sampler, _] = STRETCH_NAMES.map(String::from);
        let context = PassContext {
            textures: [(sampler.clone(), self.describe_texture(binding, context.target_size, false))].into(),
            sizes: BTreeMap::new(),
            values: Vec::new(),
            target_size: describer.describe(SizeKey::Viewport),
            writer: Some(Box::new(WriterContext { sampler, is_stretch: true, context: context.clone() })),
            ..context
        };
        Some(Opportunity { site: Site { pass_index: index, writer_index: Some(index) }, context, is_costly: true })
    }

    fn describe_texture(
        &self,
        Binding { texture, sampling }: Binding,
        size: [Side; 2],
        is_linear: bool,
    ) -> TextureContext {
        let Texture { kind, index, .. } = texture;
        TextureContext {
            size,
            is_linear,
            repeats: sampling.wrap_mode.repeats(),
            has_border: sampling.wrap_mode == WrapMode::ClampToBorder,
            has_levels: sampling.mip_filter.is_some(),
            is_rgba8: texture.pass().is_none_or(|writer| self.graph.passes[writer].format == TargetFormat::Rgba8),
            is_static: kind == TextureKind::Lookup
                || kind == TextureKind::Output && self.plan.passes[index].update_rate == UpdateRate::Settings,
            can_size_table: matches!(kind, TextureKind::Input | TextureKind::Output),
        }
    }

    fn describe_pass(&self, index: usize, describer: &mut SizeDescriber) -> PassContext {
        let (pass, names) = (&self.graph.passes[index], &self.source.names);
        let target_size = describer.describe(SizeKey::Resource(self.plan.passes[index].target));
        let viewport_size = describer.describe(SizeKey::FinalViewport);
        let program = &pass.usual.compiled.program;
        let (mut textures, mut sizes) = (BTreeMap::new(), BTreeMap::new());
        for sampler in &program.samplers {
            let binding = names.sampler(index, &sampler.name).expect("the graph is linked");
            let size = describer.describe(get_size_key(self.plan, binding.texture));
            // The plan has a cheaper state for that already.
            let reads_own_texel = size == target_size && program.shortcuts.own_pixel.get(&sampler.name) == Some(&1.0);
            let is_linear = binding.sampling.filter == Filter::Linear && !reads_own_texel;
            textures.insert(sampler.name.clone(), self.describe_texture(binding, size, is_linear));
        }
        for uniform in program.uniforms.iter().filter(|own| own.semantic == Semantic::TextureSize) {
            let texture = names.size(index, &uniform.name).expect("the graph is linked");
            sizes.insert(uniform.name.clone(), describer.describe(get_size_key(self.plan, texture)));
        }
        let (target_format, device_class) = (pass.format, DeviceClass::from_dialect(self.graph.dialect));
        PassContext {
            values: Vec::new(),
            textures,
            sizes,
            target_size,
            target_format,
            viewport_size,
            device_class,
            writer: None,
        }
    }
}
