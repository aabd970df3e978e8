//! Joins a pass graph and its compiled programs. Only now is it known which textures each pass reads.

use std::sync::Arc;

use super::{BoundProgram, RenderGraph, RenderPass};
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::near::{did_you_mean, nearest};
use crate::model::{
    ALL_CHANNELS, Binding, Compiled, Filter, Graph, Sampling, Semantic, Texture, TextureKind, Uniform, WRITER_PREFIX,
    WrapMode,
};

pub(super) const GENERATED_SAMPLING: Sampling =
    Sampling { filter: Filter::Nearest, wrap_mode: WrapMode::ClampToEdge, mip_filter: None };

/// `program` gives the result for the pass at each index. The graph keeps all that it might need until the graph passes
/// have run.
pub fn link(
    graph: &Graph,
    dialect: Dialect,
    program: impl Fn(usize) -> Result<Arc<Compiled>, Vec<Diagnostic>>,
) -> Result<RenderGraph, Vec<Diagnostic>> {
    let mut passes = Vec::new();
    let mut errors = Vec::new();
    for index in 0..graph.passes.len() {
        match link_pass(graph, index, &program) {
            Ok(pass) => passes.push(pass),
            Err(own) => errors.extend(own),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let lookups = (0..graph.lookups.len()).collect();
    let mut linked = RenderGraph { kind: graph.settings.kind, dialect, passes, lookups, history: 0 };
    let earlier_frames = linked.iterate_textures().filter(|texture| texture.kind == TextureKind::History);
    linked.history = earlier_frames.map(|texture| texture.index).max().unwrap_or(0);
    Ok(linked)
}

fn link_pass(
    graph: &Graph,
    index: usize,
    program: impl Fn(usize) -> Result<Arc<Compiled>, Vec<Diagnostic>>,
) -> Result<RenderPass, Vec<Diagnostic>> {
    let pass = &graph.passes[index];
    let format = pass.target.format;
    let compiled = program(index)?;
    let planes = format.list_planes(if compiled.plane_output_count > 0 { ALL_CHANNELS } else { 0 });
    let (usual, fallbacks) =
        link_programs(&Scope { graph, pass_index: index, writer_index: None, generated: &[] }, &compiled)?;
    Ok(RenderPass {
        source_index: index,
        usual,
        fallbacks,
        draw: pass.draw,
        blend: pass.blend,
        alias: pass.alias.clone(),
        format,
        planes,
        scale_x: pass.target.scale_x,
        scale_y: pass.target.scale_y,
        table: None,
        is_stretch: false,
        fused_writer: None,
        is_scene: pass.target.is_scene,
        frame_count_mod: pass.frame_count_mod,
        mipmaps: true,
        feedback: true,
        is_opaque: false,
    })
}

/// A sampler or a size that the optimiser has added, with the pass whose target it means.
pub(super) struct GeneratedName {
    pub name: String,
    pub pass: usize,
}

/// What the names in a program of the source's pass `pass_index` refer to.
pub(super) struct Scope<'a> {
    pub graph: &'a Graph,
    pub pass_index: usize,
    /// Of the pass that is fused into it.
    pub writer_index: Option<usize>,
    pub generated: &'a [GeneratedName],
}

impl Scope<'_> {
    fn find_generated(&self, name: &str) -> Option<Texture> {
        Some(Texture::new(TextureKind::Output, self.generated.iter().find(|own| own.name == name)?.pass))
    }

    /// The pass whose shader has the name, and the name as that has it.
    fn locate<'n>(&self, name: &'n str) -> (usize, &'n str) {
        self.writer_index.zip(name.strip_prefix(WRITER_PREFIX)).unwrap_or((self.pass_index, name))
    }

    pub fn resolve_sampler(&self, name: &str) -> Result<Binding, Diagnostic> {
        let (index, own_name) = self.locate(name);
        let generated = self.find_generated(name).map(|texture| Binding { texture, sampling: GENERATED_SAMPLING });
        generated.map_or_else(|| self.graph.names.sampler(index, own_name), Ok)
    }

    fn resolve_size(&self, name: &str) -> Result<Texture, Diagnostic> {
        let (index, own_name) = self.locate(name);
        self.find_generated(name).map_or_else(|| self.graph.names.size(index, own_name), Ok)
    }
}

/// Links `compiled` and its fallbacks.
pub(super) fn link_programs(
    scope: &Scope,
    compiled: &Arc<Compiled>,
) -> Result<(BoundProgram, Vec<BoundProgram>), Vec<Diagnostic>> {
    let link = |compiled| link_program(scope, Arc::clone(compiled));
    Ok((link(compiled)?, compiled.fallbacks.iter().map(link).collect::<Result<_, _>>()?))
}

fn link_program(scope: &Scope, compiled: Arc<Compiled>) -> Result<BoundProgram, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut sizes = Vec::new();
    for Uniform { name, semantic, .. } in &compiled.program.uniforms {
        if *semantic == Semantic::TextureSize {
            sizes.extend(scope.resolve_size(name).map_err(|error| errors.push(error)));
        } else if *semantic == Semantic::Parameter && scope.graph.parameters.position(name).is_none() {
            errors.push(unsupplied(scope.graph, scope.pass_index, name));
        }
    }
    let mut bindings = Vec::new();
    for sampler in &compiled.program.samplers {
        let Ok(mut binding) = scope.resolve_sampler(&sampler.name).map_err(|error| errors.push(error)) else {
            continue;
        };
        if sampler.texels {
            binding.sampling.filter = Filter::Nearest;
        }
        bindings.push(binding);
    }
    if errors.is_empty() { Ok(BoundProgram { compiled, bindings, sizes }) } else { Err(errors) }
}

fn unsupplied(graph: &Graph, index: usize, name: &str) -> Diagnostic {
    let built_in = graph.names.nearest_uniform(name);
    let near = built_in.as_deref().or_else(|| nearest(name, graph.parameters.iter().map(|parameter| &*parameter.id)));
    let advice = if near.is_some() { did_you_mean(near) } else { "; declare it with `#pragma parameter`".into() };
    let message = format!("nothing supplies the uniform `{name}`{advice}");
    graph.passes[index].shader.place_of_name(name).error(Code::UnsuppliedUniform, message)
}
