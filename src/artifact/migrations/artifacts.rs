//! Gives an artifact of a released version its kind and its execution plan. Its programs and textures stay as they are.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::artifact::blocks::{BlockArtifact, BlockEntry};
use crate::artifact::graph::ProgramEntry;
use crate::artifact::shared::{self, DataFile};
use crate::artifact::{
    ArtifactHeader, GraphArtifact, ParameterList, ParameterValues, PassEntry, PlanFile, SchemaVersion, TextureEntry,
};
use crate::base::diagnostic::Place;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::target::Console;
use crate::graph::{BoundProgram, ExecutionPlan, RenderGraph, RenderPass, RequirementSummary, passes, planner};
use crate::model::{
    AlphaUse, AssetKind, Audio, Blend, Compiled, Draw, Effect, Parameter, Parameters, Program, ProgramNeeds,
    ProgramProperties, Sampler, Switch, Uniform, Work,
};

/// Like the other types here, it has defaults for what 0.1.0 did not write.
#[derive(Deserialize)]
struct OldArtifact {
    dialect: Dialect,
    passes: Vec<PassEntry>,
    textures: Vec<TextureEntry>,
    #[serde(default)]
    game_textures: Vec<String>,
    #[serde(default)]
    inputs: Vec<String>,
    parameters: String,
    values: ParameterValues<'static>,
    history: usize,
    needs: RequirementSummary,
    effect: Option<Effect>,
    audio: Option<Audio>,
    blocks: Option<Vec<OldBlock>>,
}

#[derive(Deserialize)]
struct OldBlock {
    consoles: Vec<Console>,
    variant: String,
    passes: usize,
    reads_texel_size: bool,
    code: String,
}

#[derive(Deserialize)]
struct OldProgram {
    vertex: String,
    fragment: String,
    uniforms: Vec<Uniform>,
    samplers: Vec<Sampler>,
    switches: Vec<Switch>,
    needs: ProgramNeeds,
    #[serde(default)]
    constants: u32,
    #[serde(default)]
    shortcuts: ProgramProperties,
}

#[derive(Deserialize)]
struct OldParameterList {
    parameters: Vec<OldParameter>,
}

#[derive(Deserialize)]
struct OldParameter {
    #[serde(flatten)]
    declared: Parameter,
    used: Option<bool>,
}

struct Migration<'a> {
    format: Format,
    read_file: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    files: Vec<DataFile>,
}

/// Returns the files to write, in order, with the artifact at `path` last; none if it is current. `read_file` reads the
/// output directory.
pub fn migrate_artifact(
    path: &str,
    header: &ArtifactHeader,
    read_file: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Result<Vec<DataFile>> {
    if header.kind.is_some() { Ok(Vec::new()) } else { plan_artifact(path, read_file) }
}

/// As [`migrate_artifact`], whether or not the artifact has a plan.
pub fn plan_artifact(path: &str, read_file: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Vec<DataFile>> {
    let format = Format::of(path).context("the artifact is neither Lua nor JSON")?;
    let mut migration = Migration { format, read_file, files: Vec::new() };
    let mut old: OldArtifact = migration.read(path)?;
    let mut migrate_graph = |old, kind| migration.migrate_graph(old, kind).map(|new| format.serialize_document(&new));
    let text = match (old.blocks.take(), &old.effect, &old.audio) {
        (Some(blocks), _, _) => format.serialize_document(&migrate_blocks(old, blocks)),
        (None, Some(_), _) => migrate_graph(old, AssetKind::Effect)?,
        (None, None, Some(_)) => migrate_graph(old, AssetKind::Visualiser)?,
        (None, None, None) => migrate_graph(old, AssetKind::Preset)?,
    };
    migration.files.push((path.to_owned(), text));
    Ok(migration.files)
}

fn migrate_blocks(
    OldArtifact { dialect, parameters, values, .. }: OldArtifact,
    blocks: Vec<OldBlock>,
) -> BlockArtifact {
    let blocks = blocks.into_iter().map(|OldBlock { consoles, variant, passes, reads_texel_size, code }| BlockEntry {
        consoles,
        variant,
        passes,
        reads_texel_size,
        clips_strips: false,
        code,
        subroutines: Vec::new(),
    });
    let kind = AssetKind::Blocks;
    BlockArtifact { schema: SchemaVersion, dialect, kind, parameters, values, blocks: blocks.collect() }
}

impl Migration<'_> {
    fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let text = (self.read_file)(path).with_context(|| format!("`{path}` is missing"))?;
        self.format.parse_document(&text).with_context(|| format!("`{path}` is damaged"))
    }

    fn migrate_graph(&mut self, old: OldArtifact, kind: AssetKind) -> Result<GraphArtifact<'static>> {
        let mut graph = RenderGraph {
            kind,
            dialect: old.dialect,
            passes: old
                .passes
                .iter()
                .enumerate()
                .map(|(index, entry)| self.read_pass(index, entry))
                .collect::<Result<_>>()?,
            lookups: (0..old.textures.len()).collect(),
            history: old.history,
        };
        graph.verify().map_err(|problem| anyhow!("the artifact is invalid: {problem}"))?;
        // Only an effect's passes have a `draw`, and its last one draws onto the scene.
        graph
            .passes
            .iter_mut()
            .zip(&old.passes)
            .next_back()
            .into_iter()
            .for_each(|(pass, entry)| pass.is_scene = entry.draw.is_some());
        // The other graph passes ran when it was written.
        passes::opaque_alpha::run(&mut graph);
        let (plan_path, plan_text) = PlanFile::serialize_plan(&create_plan(&graph), self.format);
        self.files.push((plan_path.clone(), plan_text));
        Ok(GraphArtifact {
            schema: SchemaVersion,
            dialect: old.dialect,
            kind,
            plan: plan_path.into(),
            fallback_plans: Cow::default(),
            passes: old.passes.into(),
            textures: old.textures,
            game_textures: old.game_textures.into(),
            inputs: old.inputs.into(),
            parameters: self.migrate_parameters(old.parameters, &graph)?.into(),
            values: old.values,
            history: old.history,
            needs: Cow::Owned(old.needs),
            effect: old.effect.map(Cow::Owned),
            audio: old.audio.map(Cow::Owned),
        })
    }

    fn read_pass(&self, source_index: usize, entry: &PassEntry) -> Result<RenderPass> {
        let PassEntry { program, samplers, sizes, .. } = entry.clone();
        Ok(RenderPass {
            source_index,
            usual: self.read_program(ProgramEntry { program, samplers, sizes })?,
            fallbacks: entry
                .fallback
                .iter()
                .map(|fallback| self.read_program(fallback.clone()))
                .collect::<Result<_>>()?,
            draw: entry.draw.unwrap_or(Draw::Quad),
            blend: entry.blend.unwrap_or(Blend::Replace),
            alias: entry.alias.clone(),
            format: entry.format,
            planes: Vec::new(),
            scale_x: entry.scale_x,
            scale_y: entry.scale_y,
            table: None,
            is_stretch: false,
            fused_writer: None,
            is_scene: false,
            frame_count_mod: entry.frame_count_mod,
            mipmaps: entry.mipmaps,
            feedback: entry.feedback,
            is_opaque: false,
        })
    }

    fn read_program(
        &self,
        ProgramEntry { program: path, samplers: bindings, sizes }: ProgramEntry,
    ) -> Result<BoundProgram> {
        let hash = shared::parse_hash(&path).with_context(|| format!("`{path}` is not the path of a program"))?;
        let OldProgram { vertex, fragment, uniforms, samplers, switches, needs, constants, shortcuts } =
            self.read(&path)?;
        let compiled = Compiled {
            hash,
            can_discard: fragment.contains("discard;"),
            program: Program { vertex, fragment, uniforms, samplers, switches, needs, constants, shortcuts },
            work: Work::default(),
            mismatches: Vec::new(),
            vertex_instruction_count: 0,
            draws_whole_quad: false,
            beyond_appendix_a: None,
            fallbacks: Vec::new(),
            channel_uses: Vec::new(),
            plane_output_count: 0,
            alpha: AlphaUse::default(),
        };
        Ok(BoundProgram { compiled: Arc::new(compiled), bindings, sizes })
    }

    /// Returns the path of a list that has `kind` and `used`, which 0.1.0 did not write.
    fn migrate_parameters(&mut self, path: String, graph: &RenderGraph) -> Result<String> {
        anyhow::ensure!(shared::is_shared(&path), "`{path}` is not the path of a parameter list");
        let OldParameterList { parameters } = self.read(&path)?;
        if parameters.iter().all(|parameter| parameter.used.is_some()) {
            return Ok(path);
        }
        let mut table = Parameters::default();
        let location = Place::start_of(Path::new(&path));
        parameters.into_iter().for_each(|parameter| _ = table.add(&Arc::new(parameter.declared), &location));
        let are_read = graph.find_read_parameters(&table);
        let path = ParameterList::get_path(&table, &are_read, self.format);
        self.files.push((path.clone(), self.format.serialize_document(&ParameterList::new(&table, &are_read))));
        Ok(path)
    }
}

fn create_plan(graph: &RenderGraph) -> ExecutionPlan {
    let mut plan = planner::create_plan(graph);
    for (pass, planned) in graph.passes.iter().zip(&mut plan.passes) {
        for (bound, variant) in pass.iterate_programs().zip(&mut planned.variants) {
            // `1bc3630` added this switch together with the macros that take constants.
            variant.specialization.take_if(|_| !bound.compiled.program.switches.contains(&Switch::Opaque));
            if variant.specialization.is_none() {
                variant.requires.merge(&variant.parameter_uniforms.take().unwrap_or_default());
            }
            // Its effects have no entry for a draw that covers the target.
            variant.can_probe &= pass.draw == Draw::Quad;
        }
    }
    // It has no programs for packed targets, so it keeps the fallback formats that it had.
    for resource in plan.resources.iter_mut().filter(|resource| resource.size.is_some()) {
        for (&format, index) in &mut resource.storages {
            let exact = &plan.storages[*index];
            let inexact = planner::storage::list_inexact_variants(format, exact[0].requires.filtered);
            let variants = Vec::from_iter(exact.iter().cloned().chain(inexact));
            if variants.len() > exact.len() {
                *index = plan.storages.len();
                plan.storages.push(variants);
            }
        }
    }
    plan
}
