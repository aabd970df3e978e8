//! Compiles, links and plans each distinct pass graph of a build.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::compile::Job;
use super::images::Images;
use super::programs::{Compiler, Programs, Use};
use super::{Outcome, Tally, optimizer};
use crate::base::compile_error::CompileError;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::{Code, Serial};
use crate::files::Files;
use crate::graph::{self, PlannedGraph, RenderGraph};
use crate::hosts::ShaderHost;
use crate::model::{Audits, Graph, Image, PackedFormats, Preset, Value};

pub enum GraphResult {
    /// In every dialect.
    Refused(Diagnostic),
    /// `outcomes` has one for each dialect.
    Built { images: Vec<Arc<Image>>, outcomes: Vec<Outcome> },
}

/// Returns a result for each of `presets` that is there.
pub fn build_graphs(
    compiler: &Compiler,
    files: &Files,
    presets: &[Option<&Preset>],
    shaders: &mut Tally,
    audits: &mut Audits,
) -> anyhow::Result<Vec<Option<GraphResult>>> {
    let host = compiler.host.get_parts();
    let checked =
        Vec::from_iter(presets.iter().map(|&own| own.map(|own| host.limits.check_source(&own.graph).map(|()| own))));
    let accepted = Vec::from_iter(checked.iter().map(|own| own.as_ref()?.as_ref().ok().copied()));
    let decode = || Images::decode(accepted.iter().flatten().copied(), files, compiler.cache);
    let compile = |images: Option<&Images>| {
        let (uses, use_indices) = list_distinct_uses(compiler, &accepted, images);
        let programs = compiler.compile(&uses)?;
        let dialect_indices = 0..compiler.options.dialects.len();
        let plan_use =
            |used| Vec::from_iter(dialect_indices.clone().map(|index| plan(compiler, used, &programs, index)));
        let outcomes: Vec<Vec<Outcome>> = uses.par_iter().map(plan_use).collect();
        let presets = Vec::from_iter(accepted.iter().zip(use_indices).filter_map(|(&preset, index)| preset.zip(index)));
        let outcomes = match compiler.optimizes() {
            true => optimizer::optimize(compiler, (&uses, &programs), &outcomes, &presets)?,
            false => presets.iter().map(|&(_, index)| outcomes[index].clone()).collect(),
        };
        let mut outcomes = outcomes.into_iter();
        let outcomes = Vec::from_iter(accepted.iter().map(|preset| preset.and_then(|_| outcomes.next())));
        anyhow::Ok((outcomes, programs.tally, programs.audits()))
    };
    let (compiled, images) = if host.entry_points.fixes_lookup_sizes() {
        let images = decode();
        (compile(Some(&images)), images)
    } else {
        rayon::join(|| compile(None), decode)
    };
    let (outcomes, tally, own_audits) = compiled?;
    audits.extend(own_audits);
    shaders.compiled += tally.compiled;
    shaders.cached += tally.cached;
    let create_result = |checked: Result<&Preset, Diagnostic>, outcomes: Option<Vec<Outcome>>| {
        let preset = checked?;
        Ok(GraphResult::Built { images: images.of(preset)?, outcomes: outcomes.expect("the host accepts it") })
    };
    let results = checked.into_par_iter().zip(outcomes);
    Ok(results
        .map(|(checked, outcomes)| Some(create_result(checked?, outcomes).unwrap_or_else(GraphResult::Refused)))
        .collect())
}

/// Each distinct graph and set of fixed values, and the index among those of each preset's own. With `images`, the sizes
/// of lookup textures are fixed.
fn list_distinct_uses<'a>(
    compiler: &Compiler,
    presets: &[Option<&'a Preset>],
    images: Option<&Images>,
) -> (Vec<Use<'a>>, Vec<Option<usize>>) {
    let mut uses = Vec::new();
    let mut indices: FxHashMap<(Serial, Arc<[Value]>), usize> = FxHashMap::default();
    let mut get_index = |preset: &'a Preset| {
        let values: Arc<[Value]> = match images {
            Some(images) => images.sizes(preset).into(),
            None if compiler.options.bake => preset.all_values().into(),
            None => Arc::default(),
        };
        *indices.entry((preset.graph.serial, Arc::clone(&values))).or_insert_with(|| {
            uses.push((&*preset.graph, values));
            uses.len() - 1
        })
    };
    let use_indices = presets.iter().map(|preset| preset.map(&mut get_index)).collect();
    // The facts depend on the host, and are the same in every dialect.
    let capabilities = compiler.host.get_parts().entry_points.get_capabilities(compiler.options.dialects[0]);
    (uses.into_par_iter().map(|(graph, values)| Use::new(graph, values, capabilities)).collect(), use_indices)
}

fn plan(compiler: &Compiler, used: &Use, programs: &Programs, dialect_index: usize) -> Outcome {
    let dialect = compiler.options.dialects[dialect_index];
    let host = compiler.host.get_parts();
    let create_graph = |formats: PackedFormats| {
        let mut graph = graph::link(used.graph, dialect, |pass| programs.get(used, pass, dialect_index, formats))?;
        run_graph_passes(&mut graph, used)?;
        Ok::<_, Vec<Diagnostic>>(graph)
    };
    let mut sets = host.entry_points.list_packed_formats(dialect);
    sets.dedup_by_key(|&mut formats| used.list_packed_passes(formats));
    let planned = create_graph(sets[0]).and_then(|graph| {
        let approximations = host.limits.check_graph(used.graph, &graph)?;
        let is_baked = compiler.options.bake && !graph.find_read_parameters(&used.graph.parameters).contains(&true);
        let mut planned = PlannedGraph::new(graph, compiler.optimizes());
        (planned.is_baked, planned.approximations) = (is_baked, approximations);
        for &formats in &sets[1..] {
            match create_graph(formats) {
                Ok(graph) => planned.fallbacks.push(PlannedGraph::new(graph, compiler.optimizes()).into()),
                // The asset still runs on the devices that have its formats.
                Err(errors) if errors.iter().all(|error| error.code == Code::Limit) => {
                    planned.warnings.extend(errors.into_iter().map(describe_missing_plan));
                    break;
                }
                Err(errors) => return Err(errors),
            }
        }
        Ok(planned)
    });
    match planned {
        Ok(planned) => Outcome::Converted(Some(Arc::new(planned))),
        Err(mut errors) => {
            errors.sort();
            errors.dedup();
            Outcome::Failed(errors.into())
        }
    }
}

pub(super) fn run_graph_passes(graph: &mut RenderGraph, used: &Use) -> Result<(), Vec<Diagnostic>> {
    let report_bug = |problem| used.graph.passes[0].shader.diagnostics(&CompileError::internal(problem));
    graph::passes::run_all(graph, |_, _| {}).map_err(report_bug)
}

fn describe_missing_plan(error: Diagnostic) -> Diagnostic {
    let message = format!("a device that lacks the targets' formats cannot load it: once packed, {}", error.message);
    Diagnostic { message, ..error.into_warning() }
}

/// Compiles and links one graph on this thread, with no cache. No graph pass has run on the result.
pub fn link_in_process(
    source: &Graph,
    host: ShaderHost,
    dialect: Dialect,
    formats: PackedFormats,
) -> Result<RenderGraph, Vec<Diagnostic>> {
    let used = Use::new(source, Arc::default(), host.get_parts().entry_points.get_capabilities(dialect));
    graph::link(source, dialect, |index| {
        let (shader, key) = (&source.passes[index].shader, used.key(index));
        let job =
            Job { shader: shader.text(), dialects: vec![dialect], host, keys: vec![key.clone()], wants_audit: false };
        job.run()[0]
            .get(&key, formats)
            .expect("the key was requested")
            .map(Arc::clone)
            .map_err(|error| shader.diagnostics(error))
    })
}
