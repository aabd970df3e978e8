//! What the engine cannot do for a preset.

use super::alpha::{self, Need};
use crate::base::Code;
use crate::base::compile_error::{self, CompileError, Position};
use crate::base::diagnostic::Diagnostic;
use crate::graph::RenderGraph;
use crate::hosts::HostLimits;
use crate::hosts::love::LoveLimits;
use crate::model::{AssetKind, Graph, Scale, Semantic, TargetFormat, Texture, TextureKind, Uniform};
use crate::passes::Lowered;

pub struct BridgeLimits;

impl HostLimits for BridgeLimits {
    fn check_shader(&self, lowered: &Lowered) -> compile_error::Result<()> {
        if let Some((name, _)) = lowered.layout.uniforms.iter().find_map(Uniform::get_input) {
            return Err(CompileError::new(Code::Unsupported, cannot_set(name), Position::Name(name.to_owned())));
        }
        // The engine is a LÖVE game.
        LoveLimits.check_shader(lowered)
    }

    fn check_source(&self, source: &Graph) -> Result<(), Diagnostic> {
        if let Some(pass) = source.passes.iter().find(|pass| pass.target.format.is_integer()) {
            let message = "the bridge's engine has no integer targets; use shaderfx's player (--host love)";
            return Err(pass.place.error(Code::IntegerTarget, message));
        }
        let noun = match source.settings.kind {
            AssetKind::Preset => return Ok(()),
            AssetKind::Effect => "an effect".to_owned(),
            other => format!("a {other}"),
        };
        let message = format!("the bridge's engine cannot play {noun}; use shaderfx's player (--host love)");
        Err(source.passes[source.passes.len() - 1].shader.start().error(Code::Unsupported, message))
    }

    fn check_graph(&self, source: &Graph, graph: &RenderGraph) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        list_approximations(source, graph)
    }
}

/// The latest pass up to `reader` whose target is the viewport's size, which the engine does not send.
pub fn viewport_pass(linked: &RenderGraph, reader: usize) -> Option<usize> {
    linked.passes[..=reader].iter().rposition(|pass| [pass.scale_x, pass.scale_y] == [Scale::VIEWPORT; 2])
}

/// Says that the engine lacks the game's inputs.
fn cannot_set(name: &str) -> String {
    format!("the bridge's engine cannot set `{name}`; use shaderfx's player (--host love)")
}

/// Fails a preset that would trip the engine, and notes what the engine holds still or leaves out.
fn list_approximations(graph: &Graph, linked: &RenderGraph) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut approximations = Vec::new();
    let alpha_needs = alpha::needs(linked);
    for (index, pass) in linked.passes.iter().enumerate() {
        let shader = &pass.get_source(graph).shader;
        let game_texture = pass.usual.iterate_samplers().find(|(_, binding)| binding.texture.kind == TextureKind::Game);
        if let Some((sampler, _)) = game_texture {
            errors.push(shader.place_of_name(&sampler.name).error(Code::Unsupported, cannot_set(&sampler.name)));
        }
        let mut fail = |name: &str| {
            let message = format!(
                "`{name}` is a pass's previous frame, which the bridge's engine lacks; use shaderfx's player (--host love)"
            );
            errors.push(shader.place_of_name(name).error(Code::BridgeFeedback, message));
        };
        let mut note = |name: &str, why: &str| {
            let message = format!("the bridge's engine {why} `{name}`; shaderfx's player (--host love) has it");
            approximations.push(shader.place_of_name(name).warning(Code::BridgeApproximate, message));
        };
        for (sampler, binding) in pass.usual.iterate_samplers() {
            match binding.texture.kind {
                TextureKind::Feedback => fail(&sampler.name),
                TextureKind::History => note(&sampler.name, "has no history, and gives this frame as"),
                TextureKind::Input | TextureKind::Output | TextureKind::Lookup | TextureKind::Game => {}
            }
            // The parts of a look may sample one texture differently.
            if let Ok(own) = graph.names.sampler(pass.source_index, &sampler.name)
                && own.texture.kind == TextureKind::Lookup
                && own.sampling != graph.lookups[own.texture.index].sampling
            {
                note(&sampler.name, "has one filter and wrap mode in all passes for");
            }
            if binding.sampling.mip_filter.is_some() {
                note(&sampler.name, "makes no mip levels for");
            }
            let format = binding.texture.pass().map(|writer| linked.passes[writer].format);
            if let Some(format) = format.filter(|&format| format != TargetFormat::Rgba8) {
                note(&sampler.name, &format!("has an rgba8 target in place of {format} for"));
            }
        }
        for Need { sampler, .. } in alpha_needs.iter().filter(|need| need.reader == index) {
            note(sampler, "multiplies colour by alpha, and this pass needs the alpha of");
        }
        for (uniform, size_of) in pass.usual.iterate_uniforms() {
            let semantic = uniform.semantic;
            if size_of.and_then(Texture::pass).is_some_and(|other| other > index) {
                fail(&uniform.name);
            } else if matches!(semantic, Semantic::FrameCount | Semantic::SwapCount) {
                note(&uniform.name, "never advances");
            } else if matches!(
                semantic,
                Semantic::Aspect
                    | Semantic::RotatedAspect
                    | Semantic::InputRect
                    | Semantic::InputClamp
                    | Semantic::InputTexels
            ) {
                note(&uniform.name, "sends 0 as");
            } else if semantic == Semantic::ViewportSize && viewport_pass(linked, index).is_none() {
                note(&uniform.name, "sends the pass's own size as");
            }
        }
    }
    if let Some((pass, last)) = graph.passes.last().zip(linked.passes.last())
        && last.usual.compiled.alpha.leaves_pixels
    {
        let message = "the bridge's engine shows the plain frame, and not black, where this last pass draws nothing";
        approximations.push(pass.shader.start().warning(Code::BridgeApproximate, message));
    }
    approximations.sort();
    approximations.dedup();
    if errors.is_empty() { Ok(approximations) } else { Err(errors) }
}
