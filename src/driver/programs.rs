//! The costly part of a build: each distinct shader compiled once, through the cache.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::compile::{Job, Variants};
use super::worker::{Death, Results};
use super::{Options, Progress, Tally};
use crate::base::Serial;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::front::Spirv;
use crate::hosts::ShaderHost;
use crate::model::{
    Audit, Audits, Capabilities, Compiled, Fact, Graph, Key, PackedFormats, PackedTargets, Property, Shader, Value,
};

/// A graph, with the values that its presets settle.
pub struct Use<'a> {
    pub graph: &'a Graph,
    values: Arc<[Value]>,
    /// For each pass.
    facts: Vec<Arc<[Fact]>>,
    /// Likewise.
    packed: Vec<PackedTargets>,
}

impl<'a> Use<'a> {
    pub fn new(graph: &'a Graph, values: Arc<[Value]>, capabilities: Capabilities) -> Self {
        let facts = graph.names.facts(&|binding| Property::of(binding, capabilities));
        Self { graph, values, facts, packed: PackedTargets::list_for(graph) }
    }

    /// Whether a plan that packs `formats` packs each pass's target.
    pub fn list_packed_passes(&self, formats: PackedFormats) -> Vec<bool> {
        self.packed.iter().map(|pass| pass.output.is_some_and(|target| formats.contains(target))).collect()
    }

    pub fn key(&self, pass: usize) -> Key {
        Key {
            facts: Arc::clone(&self.facts[pass]),
            values: Arc::clone(&self.values),
            packed: self.packed[pass].clone(),
        }
    }
}

/// One distinct shader, and all that is wanted of it.
struct Request<'a> {
    shader: &'a Shader,
    /// Of all that its programs depend on, but for the dialect, the host and the key.
    hash: Hash,
    keys: BTreeSet<Key>,
}

/// What is known of a request's shader.
struct Known {
    /// For each dialect.
    variants: Vec<Option<Variants>>,
    audit: Option<Arc<Audit>>,
    /// Present if it was parsed in this build, and may be optimised.
    spirv: Option<Spirv>,
}

pub struct Programs {
    /// For each request.
    known: Vec<Known>,
    /// The position of each shader's request.
    request_of: FxHashMap<Serial, usize>,
    /// Of each request.
    hashes: Vec<Hash>,
    pub tally: Tally,
}

impl Programs {
    /// `dialect` is a position in the build's list.
    pub fn get(
        &self,
        used: &Use,
        pass: usize,
        dialect: usize,
        formats: PackedFormats,
    ) -> Result<Arc<Compiled>, Vec<Diagnostic>> {
        let shader = &used.graph.passes[pass].shader;
        let variants = self.known[self.request_of[&shader.serial]].variants[dialect].as_ref();
        let result =
            variants.and_then(|variants| variants.get(&used.key(pass), formats)).expect("every key was requested");
        result.map(Arc::clone).map_err(|error| shader.diagnostics(error))
    }

    /// Equal for shaders that have the same programs.
    pub fn get_shader_hash(&self, shader: &Shader) -> Hash {
        self.hashes[self.request_of[&shader.serial]]
    }

    pub fn get_spirv(&self, shader: &Shader) -> Option<&Spirv> {
        self.known[self.request_of[&shader.serial]].spirv.as_ref()
    }

    pub fn audits(&self) -> Audits {
        let audit = |(&shader, &request): (&Serial, &usize)| Some((shader, self.known[request].audit.clone()?));
        self.request_of.iter().filter_map(audit).collect()
    }
}

pub struct Compiler<'a> {
    pub options: &'a Options,
    pub host: ShaderHost,
    pub cache: Option<&'a Cache>,
    pub progress: &'a dyn Progress,
}

impl Compiler<'_> {
    pub fn compile(&self, uses: &[Use]) -> io::Result<Programs> {
        let (requests, request_of) = requests(uses);
        let mut known: Vec<Known> = requests.par_iter().map(|request| self.look_up(request)).collect();
        let is_compiled = |(request, known): (&Request, &Known)| {
            self.options
                .dialects
                .iter()
                .zip(&known.variants)
                .all(|(&dialect, own)| self.is_met(request, dialect, own.as_ref()))
        };
        let are_compiled: Vec<bool> = requests.par_iter().zip(&known).map(is_compiled).collect();
        let cached = are_compiled.iter().filter(|&&is_compiled| is_compiled).count();
        let tally = Tally { compiled: requests.len() - cached, cached };
        let all = requests.iter().zip(&mut known).zip(are_compiled);
        let misses = all.filter(|((_, known), is_compiled)| !is_compiled || self.lacks_audit(known));
        let mut misses = Vec::from_iter(misses.map(|(miss, _)| miss));
        // The longest first, so that no thread is left with one at the end.
        misses.sort_by_cached_key(|(request, _)| std::cmp::Reverse(request.shader.size()));
        self.progress.begin(misses.len());

        misses.into_iter().par_bridge().try_for_each(|(request, known)| self.fill(request, known))?;
        Ok(Programs { known, request_of, hashes: requests.iter().map(|request| request.hash).collect(), tally })
    }

    pub fn optimizes(&self) -> bool {
        self.options.optimize && self.host.get_parts().entry_points.executes_plans()
    }

    fn is_met(&self, request: &Request, dialect: Dialect, variants: Option<&Variants>) -> bool {
        let sets = self.host.get_parts().entry_points.list_packed_formats(dialect);
        let has_key = |variants: &Variants, key| sets.iter().all(|&formats| variants.get(key, formats).is_some());
        variants.is_some_and(|variants| request.keys.iter().all(|key| has_key(variants, key)))
    }

    fn lacks_audit(&self, known: &Known) -> bool {
        self.options.audit && known.audit.is_none()
    }

    fn cache_key(&self, request: &Request, dialect: Dialect) -> impl serde::Serialize {
        ("program", request.hash, dialect, self.host)
    }

    fn look_up(&self, request: &Request) -> Known {
        let dialects = self.options.dialects.iter();
        Known {
            variants: dialects.map(|&dialect| self.cache?.get(&self.cache_key(request, dialect))).collect(),
            audit: self.cache.filter(|_| self.options.audit).and_then(|cache| cache.get(&request.audit_key())),
            spirv: None,
        }
    }

    /// Compiles what is not known yet.
    fn fill(&self, request: &Request, known: &mut Known) -> io::Result<()> {
        let wants_audit = self.lacks_audit(known);
        let all = self.options.dialects.iter().zip(&mut known.variants);
        let (dialects, slots): (Vec<Dialect>, Vec<_>) =
            all.filter(|(dialect, found)| !self.is_met(request, **dialect, found.as_ref())).unzip();
        // The new entry replaces the old, so it keeps the variants that other presets asked for.
        let earlier = slots.iter().flat_map(|slot| slot.iter().flat_map(Variants::keys));
        let keys = request.keys.iter().chain(earlier).cloned().collect();
        let job = Job { shader: request.shader.text(), dialects, host: self.host, keys, wants_audit };
        let results = match &self.options.workers {
            Some(workers) => workers.run(&job)?,
            None => Results { parsed: None, dialects: job.run().into_iter().map(Ok).collect() },
        };
        for ((&dialect, slot), result) in job.dialects.iter().zip(slots).zip(results.dialects) {
            let (variants, repeats) = match result {
                Ok(variants) => (variants, true),
                Err(Death { error, repeats }) => (Variants::failed(error), repeats),
            };
            if let Some(cache) = self.cache.filter(|_| repeats) {
                cache.put(&self.cache_key(request, dialect), &variants);
            }
            *slot = Some(variants);
        }
        let (audit, spirv) = results.parsed.map(|own| (own.audit, own.spirv)).unzip();
        known.spirv = spirv.flatten().filter(|_| self.optimizes());
        if let Some(audit) = audit.filter(|_| wants_audit) {
            self.cache.inspect(|cache| cache.put(&request.audit_key(), &audit));
            known.audit = Some(Arc::new(audit));
        }
        self.progress.step();
        Ok(())
    }
}

impl Request<'_> {
    fn audit_key(&self) -> impl serde::Serialize {
        ("audit", self.hash)
    }
}

/// One request for each distinct shader, and the position of each shader's request.
fn requests<'a>(uses: &[Use<'a>]) -> (Vec<Request<'a>>, FxHashMap<Serial, usize>) {
    let mut requests: Vec<Request> = Vec::new();
    let mut by_serial = FxHashMap::default();
    let mut by_hash = FxHashMap::default();
    for used in uses {
        for (index, pass) in used.graph.passes.iter().enumerate() {
            let shader = &*pass.shader;
            let position = *by_serial.entry(shader.serial).or_insert_with(|| {
                let hash = Hash::of_value(&(shader.code_hash, &shader.language, shader.parameters.defaults_hash()));
                *by_hash.entry(hash).or_insert_with(|| {
                    requests.push(Request { shader, hash, keys: BTreeSet::new() });
                    requests.len() - 1
                })
            });
            requests[position].keys.insert(used.key(index));
        }
    }
    (requests, by_serial)
}
