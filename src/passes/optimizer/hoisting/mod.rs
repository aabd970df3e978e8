//! Computes each value of a pass at the rate at which it changes, in a *table* that a further pass draws.
//!
//! A table's [domain](domain) is one texel, the columns, the rows or the pixels of the target, the texels of a texture, or
//! a texture's rows by the target's columns. Each round tries every domain, and keeps what the cost model likes best.

mod cut;
mod decisions;
mod domain;
mod tables;

use self::cut::{Weights, find_cut};
use self::domain::{Axis, Member};
pub use self::tables::Table;
use self::tables::{BITS_PER_CHANNEL, Hoisting};
use super::positions::Positions;
use super::{Candidate, MIN_GAIN, count_pixels, get_typical_length, precision};
use crate::ir::Scalar;
use crate::model::cost::{BYTE_COST, MEMORY_COST, PASS_COST};
use crate::model::{PassContext, TableAxis, TargetFormat};
use crate::passes::dataflow::{Dataflow, Dependency, Kind, NodeId};

const MAX_TABLES: usize = 4;
/// Of taking one condition out of a byte.
const BIT_COST: u64 = 5;
/// The cut's capacities are whole numbers, in this fraction of the cost model's unit.
const CUT_RESOLUTION: u64 = 64;
/// The saving of a node that must leave the pass. It is above any real one.
const FORCED_SAVING: u64 = 1 << 30;

/// With no tables, if none pays.
pub fn hoist(flow: Dataflow) -> Candidate {
    let mut best = Candidate::new(flow, Vec::new());
    while let Some((reader, added)) = find_best_split(&best) {
        best.tables.extend(added);
        best = Candidate::new(reader, best.tables);
    }
    best
}

/// Its count of texels for each pixel of the pass.
fn get_texel_share(context: &PassContext, axes: &[TableAxis; 2]) -> f64 {
    let get_length = |axis: usize| match &axes[axis] {
        TableAxis::Constant => 1.0,
        TableAxis::Pixel => get_typical_length(context.target_size[axis]),
        TableAxis::Texel { sampler, .. } => get_typical_length(context.textures[sampler].size[axis]),
    };
    get_length(0) * get_length(1) / count_pixels(context.target_size)
}

impl Table<'_> {
    /// For each pixel of the pass that reads it.
    pub fn get_cost(&self) -> f64 {
        let Self { layout, flow } = self;
        let byte_count = u64::from(layout.format.get_bytes_per_pixel());
        let (share, of_memory) = (get_texel_share(flow.context, &layout.axes), (MEMORY_COST * byte_count) as f64);
        if flow.color.iter().all(|&id| !flow.nodes[id].dependencies.contains(Dependency::Frame)) {
            return share * (of_memory + (BYTE_COST * byte_count) as f64);
        }
        let of_texel = flow.context.device_class.get_stored_pixel_cost(flow.get_total_cost() as f64, layout.format);
        share * (of_memory + of_texel) + PASS_COST as f64 / count_pixels(flow.context.target_size)
    }
}

fn find_best_split<'a>(earlier: &Candidate<'a>) -> Option<(Dataflow<'a>, Vec<Table<'a>>)> {
    let first_table = Some(earlier.tables.len()).filter(|&count| count < MAX_TABLES)?;
    let class = earlier.flow.context.device_class;
    let min_gain = MIN_GAIN * (class.get_pixel_cost() as f64 + earlier.cost);
    let (mut best_cost, mut best) = (earlier.flow.get_total_cost() as f64 - min_gain, None);
    let flow = &decisions::make_explicit(&earlier.flow);
    let (cost, is_live, positions) = (flow.get_total_cost() as f64, flow.find_live(&flow.color), Positions::new(flow));
    let can_store = precision::find_storable(flow, &is_live);
    for domain in domain::list_domains(flow, &positions, &is_live) {
        let has_texels = domain.iter().any(|axis| matches!(axis, Axis::Texel { .. }));
        let share = get_texel_share(flow.context, &domain.each_ref().map(|axis| axis.to_table_axis(0)));
        // Such a table is as large as the target, and could hold no more than a table of texels.
        if has_texels && domain.contains(&Axis::Pixel) && share >= 1.0 {
            continue;
        }
        let members = domain::find_members(flow, &positions, &domain, &is_live);
        let min_table_cost = class.get_texel_cost() as f64 + share * (4 * (BYTE_COST + MEMORY_COST)) as f64;
        let hoisting = Hoisting { flow, positions: &positions, domain: &domain, members: &members, first_table };
        for by_texel in [false].into_iter().chain(has_texels.then_some(true)) {
            let weigh = |forced: &[NodeId]| list_weights(&hoisting, share, &can_store, by_texel, forced);
            let weights = weigh(&[]);
            let max_saving = weights.iter().flatten().map(|own| own.saving).sum::<u64>() / CUT_RESOLUTION;
            if cost - max_saving as f64 + min_table_cost > best_cost {
                continue;
            }
            let mut cut = find_cut(flow, &is_live, &weights);
            let repeated = decisions::list_repeated(&hoisting, &cut);
            if !repeated.is_empty() {
                cut = find_cut(flow, &is_live, &weigh(&repeated));
                if !decisions::list_repeated(&hoisting, &cut).is_empty() {
                    continue;
                }
            }
            let Some((reader, tables)) = hoisting.apply(&cut, by_texel, MAX_TABLES - first_table) else { continue };
            let total = reader.get_total_cost() as f64 + tables.iter().map(Table::get_cost).sum::<f64>();
            if total < best_cost && precision::can_store_all(flow, &cut) {
                (best_cost, best) = (total, Some((reader, tables)));
            }
        }
    }
    best
}

/// One entry for each node. With `by_texel`, only the functions of one texel may leave the pass. `forced` is ascending.
fn list_weights(
    &Hoisting { flow, domain, members, .. }: &Hoisting,
    share: f64,
    can_store: &[bool],
    by_texel: bool,
    forced: &[NodeId],
) -> Vec<Option<Weights>> {
    let class = flow.context.device_class;
    let has_texels = domain.iter().any(|axis| matches!(axis, Axis::Texel { .. }));
    let get_channel_cost = |format: TargetFormat| {
        let traffic = share.min(1.0) * ((BYTE_COST + MEMORY_COST) * u64::from(format.get_bytes_per_pixel())) as f64;
        CUT_RESOLUTION * (class.get_read_cost(format == TargetFormat::Rgba8, false, false) + traffic as u64) / 4
    };
    let weigh = |(id, member): (usize, &Option<Member>)| {
        let (node, is_forced) = (&flow.nodes[id], forced.binary_search(&id).is_ok());
        let member = member.filter(|member| !node.is_uniform() && (member.is_one_texel || !by_texel))?;
        // The reads of several texels share one table, whose cost is then small.
        let is_free = by_texel || !node.dependencies.contains(Dependency::Frame) && !has_texels;
        let saving = (flow.get_cost(node) * CUT_RESOLUTION) as f64 * if is_free { 1.0 } else { (1.0 - share).max(0.0) };
        let read_cost = match node.scalar {
            _ if matches!(node.kind, Kind::Read(_)) || has_texels && member.anchors.is_none() && !is_forced => None,
            Scalar::Bool => {
                Some(CUT_RESOLUTION * BIT_COST + get_channel_cost(TargetFormat::Rgba8) / BITS_PER_CHANNEL as u64)
            }
            Scalar::Float => can_store[id].then(|| get_channel_cost(class.get_float_format(4))),
            Scalar::Int | Scalar::Uint => None,
        };
        Some(Weights { saving: if is_forced { FORCED_SAVING } else { saving as u64 }, read_cost })
    };
    members.iter().enumerate().map(weigh).collect()
}
