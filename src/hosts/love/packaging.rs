//! Writes artifacts, and the programs, plans, parameter lists and textures that they share.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::runtime;
use crate::artifact::shared::{self, DataFile};
use crate::artifact::{
    ArtifactHeader, GraphArtifact, ParameterList, ParameterValues, PassEntry, PlanFile, ProgramFile, SchemaVersion,
    TextureEntry,
};
use crate::base::Serial;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::base::memo::Memo;
use crate::front::texture::shipped_bytes;
use crate::graph::ExecutionPlan;
use crate::hosts::{ArtifactSource, Packaging, Sink};
use crate::model::Parameters;

pub struct LovePackaging;

impl Packaging for LovePackaging {
    fn write(&self, sources: &[ArtifactSource], format: Format, sink: &dyn Sink) -> Result<FxHashSet<String>> {
        let mut by_graph: FxHashMap<Serial, Vec<&ArtifactSource>> = FxHashMap::default();
        sources.iter().for_each(|source| by_graph.entry(source.planned.serial).or_default().push(source));
        let writer = Writer { sink, format, shared: Memo::default(), plans: Memo::default() };
        by_graph.into_par_iter().try_for_each(|(_, sources)| {
            let fields = writer.write_graph_files(sources[0])?;
            sources.into_par_iter().try_for_each(|source| writer.write_artifact(source, &fields))
        })?;
        Ok(writer.shared.entries().into_iter().map(|(path, _)| path).collect())
    }

    fn is_artifact(&self, path: &str, text: &[u8], format: Format) -> bool {
        let is_in_dialect = Dialect::ALL.iter().any(|dialect| path.split('/').next() == Some(dialect.name()));
        is_in_dialect && ArtifactHeader::is_artifact(text, format)
    }

    fn list_runtime_files(&self, format: Format) -> Option<Vec<DataFile>> {
        Some(match format {
            Format::Lua => runtime::list_files(),
            Format::Json => Vec::new(),
        })
    }
}

/// The fields that all artifacts of one planned graph have alike.
struct GraphFields {
    /// Best first.
    plans: Vec<String>,
    passes: Vec<PassEntry>,
    parameters: String,
    inputs: Vec<String>,
    game_textures: Vec<String>,
}

struct Writer<'a> {
    sink: &'a dyn Sink,
    format: Format,
    /// Each shared file, once it is written.
    shared: Memo<String, Result<(), Arc<anyhow::Error>>>,
    /// By `Hash::of_value`, the first plan, and its path unless writing it failed.
    plans: Memo<Hash, (&'a ExecutionPlan, Option<String>)>,
}

impl<'a> Writer<'a> {
    /// Calls `write` once for each path, and returns the path.
    fn write_once(&self, path: String, write: impl FnOnce(&str) -> Result<()>) -> Result<String> {
        let result = self.shared.get(&path, || write(&path).map_err(Arc::new));
        result.map(|()| path).map_err(|error| anyhow::anyhow!("{error:#}"))
    }

    /// Many graphs have equal plans, and serialising them would dominate an unchanged rebuild.
    fn write_plan(&self, plan: &'a ExecutionPlan) -> Result<String> {
        let write = || {
            let (path, text) = PlanFile::serialize_plan(plan, self.format);
            self.write_once(path, |path| self.sink.put(path, &text))
        };
        let (first, path) = self.plans.get(&Hash::of_value(plan), || (plan, write().ok()));
        // That hash can collide for plans that differ in which optional fields are absent.
        path.filter(|_| first == plan).map_or_else(write, Ok)
    }

    fn write_graph_files(&self, ArtifactSource { preset, planned, .. }: &'a ArtifactSource) -> Result<GraphFields> {
        let Self { format, sink, .. } = *self;
        let programs = planned.iterate_variants().flat_map(|variant| variant.graph.iterate_programs());
        for compiled in programs.map(|bound| &bound.compiled) {
            let file = ProgramFile::from(&compiled.program);
            let path = shared::get_path(shared::PROGRAMS, compiled.hash, format);
            self.write_once(path, |path| sink.put(path, &format.serialize_document(&file)))?;
        }
        let table = if planned.is_baked { &Parameters::default() } else { &*preset.graph.parameters };
        let are_read = planned.graph.find_read_parameters(table);
        let parameters = self.write_once(ParameterList::get_path(table, &are_read, format), |path| {
            sink.put(path, &format.serialize_document(&ParameterList::new(table, &are_read)))
        })?;
        let inputs = BTreeSet::from_iter(preset.graph.passes.iter().flat_map(|pass| pass.shader.inputs.iter()));
        Ok(GraphFields {
            plans: planned.iterate_variants().map(|variant| self.write_plan(&variant.plan)).collect::<Result<_>>()?,
            passes: planned.graph.passes.iter().map(|pass| PassEntry::new(pass, format)).collect(),
            parameters,
            inputs: inputs.into_iter().cloned().collect(),
            game_textures: preset.graph.game_textures.iter().map(|texture| texture.name.clone()).collect(),
        })
    }

    fn write_texture(&self, source: &ArtifactSource, lookup_index: usize) -> Result<TextureEntry> {
        let (lookup, image) = (&source.preset.graph.lookups[lookup_index], &source.images[lookup_index]);
        let path = format!("{}/{}.{}", shared::TEXTURES, image.hash, image.shipped.extension());
        let path = self.write_once(path, |path| match self.sink.holds(path, image.hash) {
            true => Ok(()),
            false => self.sink.put(path, &shipped_bytes(image, source.files)?),
        })?;
        let (name, mipmap) = (lookup.name.clone(), lookup.has_mipmaps());
        Ok(TextureEntry { name, path, width: image.width, height: image.height, mipmap, srgb: lookup.is_srgb })
    }

    fn write_artifact(&self, source: &ArtifactSource, fields: &GraphFields) -> Result<()> {
        let ArtifactSource { preset, planned, .. } = source;
        let values = preset.settings().filter(|_| !planned.is_baked);
        let artifact = GraphArtifact {
            schema: SchemaVersion,
            dialect: planned.graph.dialect,
            kind: planned.graph.kind,
            plan: Cow::Borrowed(&fields.plans[0]),
            fallback_plans: Cow::Borrowed(&fields.plans[1..]),
            passes: Cow::Borrowed(&fields.passes),
            textures: planned
                .graph
                .lookups
                .iter()
                .map(|&index| self.write_texture(source, index))
                .collect::<Result<_>>()?,
            game_textures: Cow::Borrowed(&fields.game_textures),
            inputs: Cow::Borrowed(&fields.inputs),
            parameters: Cow::Borrowed(&fields.parameters),
            values: ParameterValues(values.map(|(parameter, value)| (Cow::Borrowed(&parameter.id), value)).collect()),
            history: planned.graph.history,
            needs: Cow::Borrowed(planned.get_requirements()),
            effect: preset.graph.settings.effect.as_ref().map(Cow::Borrowed),
            audio: preset.graph.settings.audio.as_ref().map(Cow::Borrowed),
        };
        self.sink.put(&source.path, &self.format.serialize_document(&artifact))
    }
}
