//! Puts optimised programs and their further passes into a graph.

use std::sync::Arc;

use super::{STRETCH_NAMES, Site};
use crate::base::diagnostic::Diagnostic;
use crate::graph::link::{GeneratedName, Scope, link_programs};
use crate::graph::{RenderGraph, RenderPass, TableInfo};
use crate::model::{Graph, READER_SIZE_NAME, Scale, ScaleType, SplitPass, TableAxis, WRITER_SIZE_NAME, get_table_name};

/// `graph` is as `link` made it from `source`. `splits` are in the order of [`super::list_opportunities`].
pub fn apply_splits(
    graph: &mut RenderGraph,
    source: &Graph,
    splits: &[(Site, Arc<SplitPass>)],
) -> Result<(), Vec<Diagnostic>> {
    // New passes go to the end first, so that no index moves until all are linked.
    let mut fused_writers = Vec::new();
    for (site, split) in splits.iter().rev() {
        // Such a pass is drawn only where an assumption fails, so its tables would be wasted.
        if !fused_writers.contains(&site.pass_index) {
            fused_writers.extend(site.writer_index.filter(|_| split.is_fused && !site.is_stretch()));
            apply_split(graph, source, *site, split)?;
        }
    }
    let get_key = |pass: &RenderPass| (pass.source_index, pass.is_stretch, pass.table.is_none());
    let mut order = Vec::from_iter(0..graph.passes.len());
    order.sort_by_key(|&index| get_key(&graph.passes[index]));
    for texture in graph.iterate_textures_mut().filter(|texture| texture.pass().is_some()) {
        texture.index = order.iter().position(|&old| old == texture.index).expect("`order` has every pass");
    }
    graph.passes.sort_by_key(get_key);
    Ok(())
}

fn apply_split(graph: &mut RenderGraph, source: &Graph, site: Site, split: &SplitPass) -> Result<(), Vec<Diagnostic>> {
    let (mut index, writer_index) = (site.pass_index, site.writer_index.filter(|_| split.is_fused));
    let mut names = Vec::from_iter(writer_index.map(|writer| (WRITER_SIZE_NAME.to_owned(), writer)));
    if site.is_stretch() {
        names.extend(STRETCH_NAMES.map(|name| (name.to_owned(), index)));
        let scale = Scale { scale_type: ScaleType::Viewport, factor: 1.0 };
        let writer = graph.passes[index].clone();
        index = graph.passes.len();
        graph.passes.push(RenderPass { scale_x: scale, scale_y: scale, alias: None, is_stretch: true, ..writer });
    }
    names.push((READER_SIZE_NAME.to_owned(), index));
    names.extend((0..split.tables.len()).map(|number| (get_table_name(number), graph.passes.len() + number)));
    let generated = Vec::from_iter(names.into_iter().map(|(name, pass)| GeneratedName { name, pass }));
    let scope = Scope { graph: source, pass_index: site.pass_index, writer_index, generated: &generated };
    for (layout, compiled) in &split.tables {
        let reader = &graph.passes[index];
        let (usual, fallbacks) = link_programs(&scope, compiled)?;
        let [scale_x, scale_y] = [0, 1].map(|axis| match layout.axes[axis] {
            TableAxis::Pixel => [reader.scale_x, reader.scale_y][axis],
            _ => Scale { scale_type: ScaleType::Absolute, factor: 1.0 },
        });
        let bases = layout.axes.each_ref().map(|axis| match axis {
            TableAxis::Texel { sampler, .. } => scope.resolve_sampler(sampler).ok().map(|own| own.texture),
            _ => None,
        });
        let table = Some(TableInfo { axes: layout.axes.clone(), bases });
        let (format, alias, planes) = (layout.format, None, Vec::new());
        graph.passes.push(RenderPass {
            usual,
            fallbacks,
            scale_x,
            scale_y,
            table,
            format,
            alias,
            planes,
            ..reader.clone()
        });
    }
    let reader = &mut graph.passes[index];
    (reader.usual, reader.fallbacks) = link_programs(&scope, &split.reader)?;
    reader.fused_writer = writer_index;
    Ok(())
}
