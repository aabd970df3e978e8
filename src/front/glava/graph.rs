//! From a module's enabled passes to its pass graph.

use std::sync::Arc;

use super::Stage;
use super::declarations::Rewritten;
use super::emit::{Emitter, INPUTS, render_extensions};
use super::expand::Text;
use super::requests::{Bound, Source};
use super::stage::TARGET;
use super::tunables::UNIFORM;
use crate::base::Code;
use crate::base::diagnostic::{Place, Result};
use crate::front::named_textures::NamedTextures;
use crate::model::{
    AssetSettings, Audio, Binding, Blend, Declared, Draw, Filter, Graph, Pass, Role, Sampling, Scale, ScaleType,
    Shader, Stream, Target, TargetFormat, Texture, TextureKind, WrapMode,
};
use crate::preprocess::Token;

/// Of a pass that reads its own last frame.
const HISTORY_SIZE: [u32; 2] = [1_024, 512];
const AUDIO_SAMPLER: &str = "sfx_audio";
/// Lets the ending of a pass decide what its pixel becomes.
const BLENDED_START: &str = "bool sfx_is_discarded = false;\n#define main sfx_own_main\n";
const DISCARD_AS_GROUND: &str = "#define discard sfx_is_discarded = true\n";

fn sources<'a>(stages: &'a [Stage]) -> impl Iterator<Item = &'a Source> {
    stages.iter().flat_map(|stage| &stage.uniforms).map(|bound| &bound.source)
}

/// Whether the module asks for something that only GlavaSharp has.
pub fn is_of_glava_sharp(stages: &[Stage]) -> bool {
    sources(stages).any(|source| matches!(source, Source::History | Source::Property(_) | Source::Clock))
}

/// Gives each binding of a channel its stream, and returns the distinct ones.
///
/// GLava transforms a channel in place, so a pass that asks for no transform gets what an earlier one made.
/// GlavaSharp always gives the spectrum.
pub fn settle_streams(stages: &mut [Stage]) -> Vec<Stream> {
    let spectrum = is_of_glava_sharp(stages);
    let mut streams: Vec<Stream> = Vec::new();
    for bound in stages.iter_mut().flat_map(|stage| &mut stage.uniforms) {
        let Source::Audio { channel, stream } = &mut bound.source else { continue };
        let earlier = streams.iter().copied().rfind(|own| own.channel == *channel);
        let settled = *stream.get_or_insert(earlier.unwrap_or(Stream { channel: *channel, shifted: false, spectrum }));
        if !streams.contains(&settled) {
            streams.push(settled);
        }
    }
    streams
}

pub struct GraphBuilder<'a> {
    emitter: &'a Emitter<'a>,
    passes: Vec<Pass>,
    textures: NamedTextures,
    audio: Texture,
    /// The output of the last of the module's own passes so far.
    previous: Option<Binding>,
}

fn binding(texture: Texture, filter: Filter) -> Binding {
    Binding { texture, sampling: Sampling { filter, wrap_mode: WrapMode::ClampToEdge, mip_filter: None } }
}

fn why_unknown(name: &str) -> String {
    format!("nothing supplies the sampler `{name}`; give it the role `prev`, in a pass that follows another")
}

impl<'a> GraphBuilder<'a> {
    pub fn new(emitter: &'a Emitter<'a>) -> Self {
        let textures = NamedTextures { passes: Vec::new(), why_unknown };
        Self { emitter, passes: Vec::new(), textures, audio: Texture::new(TextureKind::Input, 0), previous: None }
    }

    /// `text` has the module's settings for it.
    pub fn add_smoothing(&mut self, text: &Text, tokens: &[Token]) {
        let shader = self.emitter.shader(text, tokens, "", "", Vec::new());
        self.push(shader, Vec::new(), Some([Audio::WIDTH, self.emitter.audio.height()]), Some("smoothing"));
        self.passes[0].is_generated = true;
        self.audio = Texture::new(TextureKind::Output, 0);
    }

    /// `uniforms` are the ids of the parameters that the emitter declares.
    pub fn add(&mut self, stage: &Stage, code: &Rewritten, uniforms: &[String], is_last: bool) {
        let own = self.passes.len();
        let mut roles = vec![(TARGET.to_owned(), Role::TargetSize)];
        roles.extend(uniforms.iter().map(|id| (format!("{UNIFORM}{id}"), Role::Parameter(id.clone()))));
        let mut named = Vec::new();
        let mut size = None;
        for Bound { name, source, .. } in &stage.uniforms {
            match source {
                Source::Previous => named.extend(self.previous.map(|previous| (name.clone(), previous))),
                Source::History => {
                    named.push((name.clone(), binding(Texture::new(TextureKind::Feedback, own), Filter::Linear)));
                    size = Some(HISTORY_SIZE);
                }
                other => roles.push((name.clone(), self.role(other))),
            }
        }
        let settings = self.emitter.settings;
        let has_ground = settings.background != [0.0; 4];
        let mut start = render_extensions(&stage.output.directives) + code.macros.as_str();
        let mut ending = String::new();
        if !settings.is_native || has_ground {
            start.extend([BLENDED_START, if has_ground { DISCARD_AS_GROUND } else { "" }]);
            ending = self.emitter.blending(is_last);
        }
        let shader = self.emitter.shader(stage.text, &code.tokens, &start, &ending, roles);
        self.push(shader, named, size, None);
        let filter = if size.is_some() { Filter::Linear } else { Filter::Nearest };
        self.previous = Some(binding(Texture::new(TextureKind::Output, own), filter));
    }

    fn role(&self, source: &Source) -> Role {
        let [time, clock] = INPUTS.map(|name| Role::Input(name.into()));
        let audio = self.emitter.audio;
        match source {
            Source::Screen => Role::TargetSize,
            Source::AudioSize => Role::Constant(audio.size),
            Source::Audio { stream, .. } => {
                Role::Stream(audio.streams.iter().position(|own| Some(*own) == *stream).expect("it is settled") as u32)
            }
            Source::Time => time,
            Source::Clock => clock,
            Source::Property(parameter) => Role::Parameter(parameter.id.to_string()),
            Source::Previous | Source::History => unreachable!("a texture has no role"),
        }
    }

    /// With no size, the target has the viewport's.
    fn push(&mut self, shader: Shader, mut named: Vec<(String, Binding)>, size: Option<[u32; 2]>, alias: Option<&str>) {
        let shader = Arc::new(shader);
        named.push((AUDIO_SAMPLER.into(), binding(self.audio, Filter::Nearest)));
        self.textures.passes.push((Arc::clone(&shader), named));
        let pixels = |side: u32| Scale { scale_type: ScaleType::Absolute, factor: side as f32 };
        let [scale_x, scale_y] = size.map_or([Scale::VIEWPORT; 2], |size| size.map(pixels));
        self.passes.push(Pass {
            place: shader.start(),
            shader,
            draw: Draw::Quad,
            blend: Blend::Replace,
            target: Target { format: TargetFormat::Rgba8, scale_x, scale_y, is_scene: false },
            alias: alias.map(String::from),
            frame_count_mod: 0,
            is_generated: false,
            declared: Declared::plain(Filter::Nearest),
        });
    }

    pub fn finish(self, place: &Place) -> Result<Graph> {
        if self.previous.is_none() {
            return Err(place.error(Code::BadDirective, "every pass of the module disables itself"));
        }
        let parameters = Arc::clone(&self.emitter.parameters);
        let mut graph = Graph::new(self.passes, Vec::new(), Vec::new(), parameters, Box::new(self.textures));
        graph.settings = AssetSettings::of_visualiser(self.emitter.audio.clone());
        Ok(graph)
    }
}
