//! From a chain of passes and their sources to a pass graph.

use std::ffi::OsString;
use std::sync::Arc;

use super::preset::Chain;
use super::source::{MergedParameters, Source, SourceReader, declare};
use super::targets;
use super::textures::SlangTextures;
use crate::base::Serial;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::memo::Memo;
use crate::model::{Blend, Declared, Draw, Graph, Lookup, Parameters, Pass};

/// With the warnings about its shaders and its names.
pub type ReadGraph = (Arc<Graph>, Arc<[Diagnostic]>);

/// Reads each chain's graph once.
pub struct GraphReader {
    pub sources: SourceReader,
    /// By the path of the chain, and its `is_sdr_output`.
    graphs: Memo<(OsString, bool), Result<ReadGraph>>,
    /// By the tables that they are merged from.
    parameters: Memo<Vec<Serial>, MergedParameters>,
}

impl GraphReader {
    pub fn new(sources: SourceReader) -> Self {
        Self { sources, graphs: Memo::default(), parameters: Memo::default() }
    }

    pub fn read(&self, chain: &Arc<Chain>) -> Result<ReadGraph> {
        self.graphs.get(&(chain.config.path.as_os_str().to_owned(), chain.is_sdr_output), || self.build(chain))
    }

    pub fn build(&self, chain: &Arc<Chain>) -> Result<ReadGraph> {
        let sources: Vec<_> = chain.passes.iter().map(|pass| self.sources.read(&pass.path)).collect::<Result<_>>()?;
        let (parameters, mut warnings) = self.merged_parameters(&sources)?;
        warnings.extend(sources.iter().flat_map(|source| source.warnings.iter().cloned()));
        let textures = SlangTextures::new(chain, &sources, &mut warnings);

        let mut passes = Vec::with_capacity(sources.len());
        for (index, (own, source)) in chain.passes.iter().zip(&sources).enumerate() {
            passes.push(Pass {
                shader: Arc::clone(&source.shader),
                draw: Draw::Quad,
                blend: Blend::Replace,
                target: targets::target(chain, index, source),
                alias: own.alias(source).map(String::from),
                frame_count_mod: own.meta.frame_count_mod,
                is_generated: false,
                declared: Declared {
                    filter: targets::filter(own.meta.filter),
                    wrap_mode: targets::wrap_mode(own.meta.wrap_mode),
                    mipmapped_input: own.meta.mipmap_input,
                    srgb_target: own.meta.srgb_framebuffer,
                    float_target: own.meta.float_framebuffer,
                },
                place: own.place.clone(),
            });
        }
        let lookups = chain.textures.iter().map(|(meta, place)| Lookup {
            name: meta.name.to_string(),
            sampling: targets::lookup_sampling(meta),
            is_srgb: false,
            place: place.clone(),
        });
        let game_textures = textures.game_textures.clone();
        let graph = Graph::new(passes, lookups.collect(), game_textures, parameters, Box::new(textures));
        Ok((Arc::new(graph), warnings.into()))
    }

    fn merged_parameters(&self, sources: &[Arc<Source>]) -> MergedParameters {
        let mut tables: Vec<&Parameters> = Vec::new();
        for table in sources.iter().map(|source| &*source.shader.parameters) {
            if !table.declared().is_empty() && tables.iter().all(|other| other.serial != table.serial) {
                tables.push(table);
            }
        }
        let serials: Vec<Serial> = tables.iter().map(|table| table.serial).collect();
        self.parameters.get(&serials, || {
            let mut merged = Parameters::default();
            let mut warnings = Vec::new();
            for (parameter, place) in tables.iter().flat_map(|table| table.declared()) {
                declare(&mut merged, parameter, place, &mut warnings)?;
            }
            Ok((Arc::new(merged), warnings))
        })
    }
}
