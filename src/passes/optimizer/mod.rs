//! Rewrites one pass for the context that a preset gives it. The cost model chooses among the rewrites.

mod filters;
mod fusion;
mod hoisting;
mod positions;
mod precision;
mod taps;

use std::collections::BTreeSet;

use self::hoisting::Table;
use self::positions::Positions;
use super::cost_analysis;
use super::dataflow::{self, Dataflow, Kind, Node};
use crate::base::PerStage;
use crate::base::compile_error::Result;
use crate::ir::{Module, Rewrite, Storage, Type, UniformName};
use crate::model::{PassContext, READER_SIZE_NAME, Semantic, Side, TableLayout, Work};

/// A rewrite must save this share of what the pass costs.
const MIN_GAIN: f64 = 0.12;
/// A longer unrolled program takes too long to cut, and drivers too long to compile.
const MAX_LIVE_NODES: usize = 3_000;

/// A generated shader, with its work for one pixel.
pub struct Generated {
    pub stages: PerStage<Module>,
    pub work: Work,
}

pub struct Optimized {
    pub reader: Generated,
    pub tables: Vec<(TableLayout, Generated)>,
    pub is_fused: bool,
}

/// One way to draw a pass.
struct Candidate<'a> {
    flow: Dataflow<'a>,
    tables: Vec<Table<'a>>,
    work: Work,
    /// For one pixel, with its share of the tables.
    cost: f64,
}

impl<'a> Candidate<'a> {
    fn new(flow: Dataflow<'a>, tables: Vec<Table<'a>>) -> Self {
        let cost = flow.get_total_cost() as f64 + tables.iter().map(Table::get_cost).sum::<f64>();
        Self { work: flow.get_work(), flow, tables, cost }
    }
}

/// The candidates of one pass so far.
struct Search<'a> {
    /// The author's code, with fewest assumptions first.
    flows: Vec<Dataflow<'a>>,
    best: Option<Candidate<'a>>,
    /// Of `best`, or else of the author's code.
    cost: f64,
}

impl<'a> Search<'a> {
    /// `None` if the shader has no graph.
    fn run(stages: &PerStage<Module>, context: &'a PassContext) -> Option<Self> {
        let general = dataflow::trace(stages, context, &[])?;
        // A parameter that spaces the reads hides their distances, unless its value is assumed.
        let parameters = Some(list_coordinate_parameters(&general)).filter(|own| !own.is_empty());
        let with_parameters = parameters.and_then(|own| dataflow::trace(stages, context, &own));
        let with_parameters = with_parameters.filter(|own| summarize_reads(own) != summarize_reads(&general));
        // A driver folds the conditions on sizes too, which the graph counts with both sides.
        let estimate = get_work_cost(&cost_analysis::estimate(stages, &context.values), context);
        let mut cost = estimate.min(general.get_total_cost() as f64);
        let flows = [general].into_iter().chain(with_parameters);
        let flows = Vec::from_iter(flows.filter(|flow| flow.iterate_live().count() <= MAX_LIVE_NODES));
        let mut best = None;
        for candidate in flows.iter().flat_map(list_candidates) {
            if is_gain(context, cost, candidate.cost) {
                (cost, best) = (candidate.cost, Some(candidate));
            }
        }
        Some(Self { flows, best, cost })
    }
}

/// `writer` is the shader of the context's writer. Both must draw the whole quad. `None` if no rewrite pays.
pub fn optimize(
    stages: &PerStage<Module>,
    writer: Option<&PerStage<Module>>,
    context: &PassContext,
) -> Result<Option<Optimized>> {
    let mut context = context.clone();
    add_sampler_sizes(&mut context, stages);
    if let Some((own, stages)) = context.writer.as_mut().zip(writer) {
        add_sampler_sizes(&mut own.context, stages);
    }
    fusion::add_writer_names(&mut context);
    let Some(search) = Search::run(stages, &context) else { return Ok(None) };
    let fused = writer.and_then(|writer| fusion::find_best(&search, writer));
    let is_fused = fused.is_some();
    let Some(mut best) = fused.or(search.best) else { return Ok(None) };
    precision::relax(&mut best);
    let Candidate { flow, tables, work, .. } = best;
    let generate_table = |Table { layout, flow }| {
        let mut stages = dataflow::emit(&flow, stages);
        stages.both_mut().into_iter().try_for_each(read_size_of_reader)?;
        Ok((layout, Generated { stages, work: flow.get_work() }))
    };
    let tables = tables.into_iter().map(generate_table).collect::<Result<_>>()?;
    Ok(Some(Optimized { reader: Generated { stages: dataflow::emit(&flow, stages), work }, tables, is_fused }))
}

fn add_sampler_sizes(context: &mut PassContext, stages: &PerStage<Module>) {
    for (_, storage) in stages.both().into_iter().flat_map(Module::used_variables) {
        if let Storage::Sampler(sampler) = storage {
            let texture = context.textures.get(&*sampler.name);
            context.sizes.extend(texture.map(|own| (sampler.size_name.to_string(), own.size)));
        }
    }
}

fn is_gain(context: &PassContext, old_cost: f64, new_cost: f64) -> bool {
    old_cost - new_cost >= MIN_GAIN * (context.device_class.get_pixel_cost() as f64 + old_cost)
}

/// The geometric mean of the example screens is near the screens that games have.
fn get_typical_length(side: Side) -> f64 {
    side.examples.map_or(1.0, |[large, small]| (f64::from(large) * f64::from(small)).sqrt())
}

fn count_pixels(size: [Side; 2]) -> f64 {
    size.map(get_typical_length).into_iter().product()
}

fn list_candidates<'a>(flow: &Dataflow<'a>) -> Vec<Candidate<'a>> {
    let flow = filters::remove_filters(flow).unwrap_or_else(|| flow.clone());
    let with_shared_taps = taps::share_taps(&flow);
    [hoisting::hoist(flow)].into_iter().chain(with_shared_taps).collect()
}

fn list_coordinate_parameters(flow: &Dataflow) -> Vec<UniformName> {
    let reads = flow.iterate_reads().filter(|(_, read)| flow.get_texture(read).is_some_and(|own| own.can_size_table));
    let coordinates = Vec::from_iter(reads.flat_map(|(id, _)| flow.nodes[id].operands.iter().copied()));
    let sources = flow.nodes.iter().zip(flow.find_sources(&coordinates)).filter(|(_, is_source)| *is_source);
    let get_parameter = |(node, _): (&Node, bool)| match &node.kind {
        Kind::Uniform(uniform, _) if uniform.semantic == Semantic::Parameter => Some(uniform.clone()),
        _ => None,
    };
    sources.filter_map(get_parameter).collect()
}

/// What a graph's rewrites depend on: the count of its reads, of those that lie at a known position, and of their anchors.
fn summarize_reads(flow: &Dataflow) -> [usize; 3] {
    let positions = Positions::new(flow);
    let found = Vec::from_iter(flow.iterate_reads().flat_map(|(id, _)| positions.reads[&id]));
    let anchors = BTreeSet::from_iter(found.iter().flatten().map(|position| position.anchor));
    [found.len(), found.iter().flatten().count(), anchors.len()]
}

fn get_work_cost(work: &Work, context: &PassContext) -> f64 {
    let get_cost = |(name, &count): (&String, &u32)| {
        let texture = context.textures.get(name)?;
        Some(
            u64::from(count)
                * context.device_class.get_read_cost(texture.is_rgba8, texture.is_linear, texture.has_levels),
        )
    };
    (work.operations + work.reads.iter().filter_map(get_cost).sum::<u64>()) as f64
}

/// In a table's code, the target's size means that of the pass which it came from.
fn read_size_of_reader(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        inst.replace_operands(|id| {
            matches!(b.storage(id)?, Storage::Uniform(UniformName { semantic: Semantic::TargetSize, .. })).then(|| {
                let size = UniformName { name: READER_SIZE_NAME.into(), semantic: Semantic::TextureSize };
                b.global(Storage::Uniform(size), Type::floats(4))
            })
        });
        Ok(Rewrite::Keep)
    })
}
