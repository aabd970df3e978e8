//! Writes the self-contained artifact, as `docs/bridge.md` describes it.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::limits::viewport_pass;
use super::{alpha, built_in_constant, wrapper};
use crate::artifact::bridge::{
    BridgeArtifact, BridgeParameter, BridgePass, BridgeSampler, BridgeScale, BridgeTexture, BridgeUniform, CONVERTER,
    FactorKind, ParameterOverride, Provenance, UniformKind,
};
use crate::artifact::migrations;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::files::{path, real_path};
use crate::graph::RenderGraph;
use crate::hosts::{ArtifactSource, Packaging, Sink};
use crate::model::{Filter, Parameter, Scale, ScaleType, Semantic, Texture, TextureKind, Uniform};

pub struct BridgePackaging;

impl Packaging for BridgePackaging {
    /// An artifact names textures by their paths here, so by default it is for this desktop.
    fn get_single_dialects(&self) -> Option<&'static [Dialect]> {
        Some(&[Dialect::Glsl120, Dialect::Es100])
    }

    fn reads_pack(&self) -> bool {
        true
    }

    fn write(&self, sources: &[ArtifactSource], format: Format, sink: &dyn Sink) -> anyhow::Result<FxHashSet<String>> {
        let write_one =
            |source: &ArtifactSource| sink.put(&source.path, &format.serialize_with_lines(&create_artifact(source), 0));
        sources.par_iter().try_for_each(write_one)?;
        Ok(FxHashSet::default())
    }

    fn is_artifact(&self, _: &str, text: &[u8], format: Format) -> bool {
        let head = Provenance { converted_by: Some(CONVERTER.into()), converted_from: None };
        read_source_name(text, format).is_some()
            || format.is_truncated_document(text, &head)
            || migrations::is_unmarked_bridge_artifact(text, format)
    }

    fn is_artifact_of(&self, file_name: &str, is_usual_name: bool, text: &[u8], format: Format) -> bool {
        read_source_name(text, format).is_some_and(|name| name == file_name)
            || is_usual_name && migrations::is_unmarked_bridge_artifact(text, format)
    }
}

/// The file name of the preset that shaderfx converted into `text`.
fn read_source_name(text: &[u8], format: Format) -> Option<String> {
    let Provenance { converted_by, converted_from } = format.parse_document(text).ok()?;
    converted_from.filter(|_| converted_by.as_deref() == Some(CONVERTER))
}

/// The path of `texture` from `directory`, or its absolute path if it is on another drive. The engine joins the two as
/// text, so `..` must be right with links resolved.
fn make_relative(texture: &Path, directory: &Path) -> String {
    let [real_texture, real_directory] = [texture, directory].map(real_path);
    if real_texture.components().next() == real_directory.components().next() {
        path::relative(&real_directory, &real_texture)
    } else {
        texture.to_string_lossy().into_owned()
    }
}

pub fn create_artifact(source: &ArtifactSource) -> BridgeArtifact {
    let directory = source.source_path.parent().unwrap_or(source.source_path);
    let ArtifactSource { preset, planned, .. } = source;
    let textures = preset.graph.lookups.iter().zip(&preset.lookup_files).map(|(lookup, file)| BridgeTexture {
        name: lookup.name.clone(),
        path: make_relative(&source.files.stored(&file.path), directory),
        wrap_mode: lookup.sampling.wrap_mode,
        filter_mode: lookup.sampling.filter,
        mipmap: lookup.has_mipmaps(),
    });
    let overrides =
        preset.settings().map(|(parameter, value)| ParameterOverride { name: parameter.id.to_string(), value });
    let alpha_needs = alpha::needs(&planned.graph);
    let keeps_alpha = |index: usize| alpha_needs.iter().any(|need| need.writer == index);
    let pass_count = planned.graph.passes.len();
    BridgeArtifact {
        provenance: Provenance { converted_by: Some(CONVERTER.into()), converted_from: Some(source.file_name.into()) },
        error: None,
        parameter_overrides: overrides.collect(),
        pass_count,
        passes: (0..pass_count).map(|index| create_pass(source, index, keeps_alpha(index))).collect(),
        textures: textures.collect(),
    }
}

fn create_pass(ArtifactSource { preset, planned, .. }: &ArtifactSource, index: usize, keeps_alpha: bool) -> BridgePass {
    let (graph, pass) = (&planned.graph, &planned.graph.passes[index]);
    let source_pass = pass.get_source(&preset.graph);
    // The engine has no other draw or blend.
    let declared = source_pass.declared;
    let samplers = pass.usual.iterate_samplers().map(|(sampler, binding)| {
        let (semantic, index) = name_texture(graph, binding.texture);
        let user_name = (binding.texture.kind == TextureKind::Lookup).then(|| preset.graph.lookups[index].name.clone());
        BridgeSampler { name: sampler.name.clone(), semantic: semantic.into(), index, user_name }
    });
    let program = &pass.usual.compiled.program;
    // The engine uses the last pass's filter to stretch its target to the viewport, and no other pass's at all.
    let is_stretched = index + 1 == graph.passes.len() && viewport_pass(graph, index) != Some(index);
    let transform = create_uniform("MVP", UniformKind::Unique, (Semantic::Transform.name(), 0));
    let members =
        pass.usual.iterate_uniforms().filter_map(|(uniform, texture)| describe_member(graph, index, uniform, texture));
    BridgePass {
        id: index.to_string(),
        alias: pass.alias.clone(),
        vertex: program.vertex.clone(),
        fragment: if keeps_alpha { wrapper::keeping_alpha(&program.fragment) } else { program.fragment.clone() },
        filter: if is_stretched { Filter::Nearest } else { declared.filter },
        wrap_mode: declared.wrap_mode,
        frame_count_mod: pass.frame_count_mod,
        srgb_framebuffer: declared.srgb_target,
        float_framebuffer: declared.float_target,
        mipmap_input: declared.mipmapped_input,
        scale_x: create_scale(pass.scale_x),
        scale_y: create_scale(pass.scale_y),
        parameters: source_pass.shader.parameters.iter().map(create_parameter).collect(),
        samplers: samplers.collect(),
        size_uniforms: std::iter::once(transform).chain(members).collect(),
    }
}

fn create_parameter(parameter: &Parameter) -> BridgeParameter {
    let &Parameter { ref id, ref description, initial, minimum, maximum, step } = parameter;
    BridgeParameter { id: id.to_string(), description: description.clone(), initial, minimum, maximum, step }
}

/// The engine's semantic and index for a texture.
fn name_texture(graph: &RenderGraph, texture: Texture) -> (&'static str, usize) {
    if texture.is_previous {
        return ("Source", 0);
    }
    let is_lookup = texture.kind == TextureKind::Lookup;
    (texture.kind.name(), if is_lookup { graph.lookups[texture.index] } else { texture.index })
}

fn create_uniform(name: &str, kind: UniformKind, (semantic, index): (&str, usize)) -> BridgeUniform {
    BridgeUniform { name: name.into(), kind, semantic: semantic.into(), index }
}

/// `None` for a uniform that is a constant in the text. A size that the engine does not send is described as an equal
/// one that it does.
fn describe_member(
    graph: &RenderGraph,
    reader: usize,
    uniform: &Uniform,
    size_of: Option<Texture>,
) -> Option<BridgeUniform> {
    let describe = |kind, source| create_uniform(&uniform.name, kind, source);
    let size_of_pass = |pass: usize| match pass < reader {
        true => describe(UniformKind::Texture, (TextureKind::Output.name(), pass)),
        false => describe(UniformKind::Unique, (Semantic::TargetSize.name(), 0)),
    };
    let Some(size_of) = size_of else {
        return match uniform.semantic {
            Semantic::ViewportSize => Some(size_of_pass(viewport_pass(graph, reader).unwrap_or(reader))),
            other => built_in_constant(other).is_none().then(|| describe(UniformKind::Unique, (other.name(), 0))),
        };
    };
    match size_of.kind {
        TextureKind::Lookup | TextureKind::Game => None,
        TextureKind::Feedback => Some(size_of_pass(size_of.index)),
        TextureKind::Input | TextureKind::History | TextureKind::Output => {
            Some(describe(UniformKind::Texture, name_texture(graph, size_of)))
        }
    }
}

fn create_scale(Scale { scale_type, factor }: Scale) -> BridgeScale {
    let factor_kind = if scale_type == ScaleType::Absolute { FactorKind::Absolute } else { FactorKind::Float };
    BridgeScale { scale_type, factor_kind, factor }
}
