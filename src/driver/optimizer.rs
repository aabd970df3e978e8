//! The second round of a build: splits the costly passes of each planned graph, for the values of each preset.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Outcome;
use super::graphs::run_graph_passes;
use super::programs::{Compiler, Programs, Use};
use super::split::{SplitJob, SplitRequest, SplitResult, SplitSource, create_stretch_source};
use super::worker::Death;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::graph::optimizer::{self, Opportunity, Site};
use crate::graph::{self, PlannedGraph};
use crate::model::{Preset, Semantic, Shader, SplitPass, Value};

/// One pass that may gain, in one dialect.
struct Candidate<'a> {
    site: Site,
    is_costly: bool,
    /// The reader's, unless that is the stretch, and the writer's.
    shaders: [Option<&'a Shader>; 2],
    /// Of those.
    shader_hash: Hash,
    /// With no values.
    request: SplitRequest,
    /// Of that request and the shaders.
    hash: Hash,
    /// The parameters that it reads, sorted, with their indices in the graph's.
    parameters: Vec<(&'a str, usize)>,
}

/// A candidate with the values of its parameters, and the hash that identifies its result.
type Instance<'a> = (&'a Candidate<'a>, Vec<f32>, Hash);

/// The index of a use and of a dialect, and each split pass with the hash of its result.
type PlanKey = (usize, usize, Vec<(Site, Hash)>);

/// `outcomes` has those of each of `uses` by dialect, and `presets` has each preset with the index of its use. Returns
/// the outcomes of each preset.
pub fn optimize(
    compiler: &Compiler,
    (uses, programs): (&[Use], &Programs),
    outcomes: &[Vec<Outcome>],
    presets: &[(&Preset, usize)],
) -> io::Result<Vec<Vec<Outcome>>> {
    let candidates: Vec<Vec<Vec<Candidate>>> =
        uses.par_iter().zip(outcomes).map(|(used, own)| list_candidates(compiler, used, programs, own)).collect();
    let list_instances = |&(preset, use_index): &(&Preset, usize)| {
        let by_dialect = candidates[use_index].iter();
        Vec::from_iter(by_dialect.map(|own| Vec::from_iter(own.iter().filter_map(|own| instantiate(own, preset)))))
    };
    let instances: Vec<Vec<Vec<Instance>>> = presets.par_iter().map(list_instances).collect();
    let results = compile_instances(compiler, programs, instances.iter().flatten().flatten())?;

    // Presets whose values give the same programs share a plan.
    let mut distinct = FxHashMap::default();
    let mut indices = vec![Vec::new(); presets.len()];
    for ((&(_, use_index), instances), indices) in presets.iter().zip(&instances).zip(&mut indices) {
        for (dialect_index, instances) in instances.iter().enumerate() {
            let found = instances.iter().filter(|(_, _, hash)| !matches!(results[hash], Ok(None)));
            let found = Vec::from_iter(found.map(|(candidate, _, hash)| (candidate.site, *hash)));
            let count = distinct.len();
            indices.push(*distinct.entry((use_index, dialect_index, found)).or_insert(count));
        }
    }
    let plan = |((use_index, dialect_index, found), index): (PlanKey, usize)| {
        let (used, outcome) = (&uses[use_index], &outcomes[use_index][dialect_index]);
        let Some(planned) = outcome.get_planned().filter(|_| !found.is_empty()) else {
            return (index, outcome.clone());
        };
        let get_split = |&(site, hash): &(Site, Hash)| match &results[&hash] {
            Ok(split) => Ok((site, split.clone().expect("it was filtered"))),
            Err(error) => Err(used.graph.passes[site.pass_index].shader.diagnostics(error)),
        };
        let splits = found.iter().map(get_split).collect::<Result<Vec<_>, _>>();
        let optimized = splits.and_then(|splits| plan_optimized(compiler, (used, programs), dialect_index, &splits));
        let outcome = optimized.map(|own| Outcome::Converted(Some(Arc::new(planned.with_optimized(own)))));
        (index, outcome.unwrap_or_else(|errors| Outcome::Failed(errors.into())))
    };
    let planned: FxHashMap<usize, Outcome> = distinct.into_par_iter().map(plan).collect();
    Ok(indices.iter().map(|own| own.iter().map(|index| planned[index].clone()).collect()).collect())
}

fn list_candidates<'a>(
    compiler: &Compiler,
    used: &Use<'a>,
    programs: &Programs,
    outcomes: &[Outcome],
) -> Vec<Vec<Candidate<'a>>> {
    let list_for_dialect = |(&dialect, outcome): (&Dialect, &Outcome)| {
        let Some(planned) = outcome.get_planned() else { return Vec::new() };
        let formats = compiler.host.get_parts().entry_points.list_packed_formats(dialect)[0];
        let create_candidate = |Opportunity { site, context, is_costly }| {
            let pass_indices = [(!site.is_stretch()).then_some(site.pass_index), site.writer_index];
            let shaders = pass_indices.map(|index| Some(&*used.graph.passes[index?].shader));
            let compiled = pass_indices.iter().flatten().map(|&index| &planned.graph.passes[index].usual.compiled);
            let uniforms =
                compiled.flat_map(|own| &own.program.uniforms).filter(|own| own.semantic == Semantic::Parameter);
            let indices = uniforms.filter_map(|own| used.graph.parameters.position(&own.name));
            let mut parameters = Vec::from_iter(indices.map(|index| (&*used.graph.parameters.at(index).id, index)));
            parameters.sort_unstable();
            parameters.dedup();
            let samplers = Vec::from_iter(context.textures.keys().filter(|_| !site.is_stretch()).cloned());
            let request =
                SplitRequest { dialect, key: used.key(site.pass_index).select_samplers(formats, &samplers), context };
            let shader_hash = Hash::of_value(&shaders.map(|shader| Some(programs.get_shader_hash(shader?))));
            let hash = Hash::of_value(&(shader_hash, compiler.host, &request));
            Candidate { site, is_costly, shaders, shader_hash, request, hash, parameters }
        };
        optimizer::list_opportunities(used.graph, planned).into_iter().map(create_candidate).collect()
    };
    compiler.options.dialects.iter().zip(outcomes).map(list_for_dialect).collect()
}

fn instantiate<'a>(candidate: &'a Candidate, preset: &Preset) -> Option<Instance<'a>> {
    let values = Vec::from_iter(candidate.parameters.iter().map(|&(_, index)| preset.get_value(index)));
    let is_default = |(&(id, _), &value): (&(&str, usize), &f32)| {
        candidate
            .shaders
            .iter()
            .flatten()
            .filter_map(|shader| shader.parameters.get(id))
            .all(|own| own.initial == value)
    };
    (candidate.is_costly || !candidate.parameters.iter().zip(&values).all(is_default)).then_some(())?;
    let hash = Hash::of_value(&("split", candidate.hash, &values));
    Some((candidate, values, hash))
}

/// Takes each distinct instance from the cache, or else compiles it. One job has all those of a shader.
fn compile_instances<'a>(
    compiler: &Compiler,
    programs: &Programs,
    instances: impl Iterator<Item = &'a Instance<'a>>,
) -> io::Result<FxHashMap<Hash, SplitResult>> {
    let distinct = BTreeMap::from_iter(instances.map(|instance| (instance.2, instance)));
    let look_up =
        |(hash, instance): (Hash, &'a Instance<'a>)| (instance, compiler.cache.and_then(|cache| cache.get(&hash)));
    let mut results = FxHashMap::default();
    let mut misses: BTreeMap<Hash, Vec<&Instance>> = BTreeMap::new();
    for (instance, cached) in distinct.into_par_iter().map(look_up).collect::<Vec<_>>() {
        match cached {
            Some(result) => _ = results.insert(instance.2, result),
            None => misses.entry(instance.0.shader_hash).or_default().push(instance),
        }
    }
    let run_job = |instances: Vec<&Instance>| {
        let create_request = |(candidate, values, _): &&Instance| {
            let values =
                candidate.parameters.iter().zip(values).map(|(&(id, _), &value)| Value::new(id.into(), &[value]));
            let mut request = candidate.request.clone();
            request.context.set_values(values.collect());
            request
        };
        let requests = instances.iter().map(create_request).collect();
        let to_source =
            |shader: &Shader| SplitSource { text: shader.text(), spirv: programs.get_spirv(shader).cloned() };
        let [shader, writer] = instances[0].0.shaders.map(|own| own.map(to_source));
        let job =
            SplitJob { host: compiler.host, shader: shader.unwrap_or_else(create_stretch_source), writer, requests };
        let answers = match &compiler.options.workers {
            Some(workers) => workers.run_split(&job)?,
            None => job.iterate_results().map(Ok).collect(),
        };
        let store = |((_, _, hash), answer): (&Instance, Result<SplitResult, Death>)| match answer {
            Ok(result) => {
                compiler.cache.inspect(|cache| cache.put(hash, &result));
                (*hash, result)
            }
            Err(Death { error, .. }) => (*hash, Err(error)),
        };
        io::Result::Ok(Vec::from_iter(instances.into_iter().zip(answers).map(store)))
    };
    let compiled: Vec<Vec<_>> = misses.into_values().par_bridge().map(run_job).collect::<io::Result<_>>()?;
    results.extend(compiled.into_iter().flatten());
    Ok(results)
}

fn plan_optimized(
    compiler: &Compiler,
    (used, programs): (&Use, &Programs),
    dialect_index: usize,
    splits: &[(Site, Arc<SplitPass>)],
) -> Result<PlannedGraph, Vec<Diagnostic>> {
    let dialect = compiler.options.dialects[dialect_index];
    let formats = compiler.host.get_parts().entry_points.list_packed_formats(dialect)[0];
    let mut graph = graph::link(used.graph, dialect, |pass| programs.get(used, pass, dialect_index, formats))?;
    optimizer::apply_splits(&mut graph, used.graph, splits)?;
    run_graph_passes(&mut graph, used)?;
    Ok(PlannedGraph::new(graph, true))
}
