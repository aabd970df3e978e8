//! The pass graph: all that is known of a preset's passes before anything is compiled.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AssetSettings, Binding, Fact, Filter, Parameters, Property, Sampling, Shader, TargetFormat, TargetSamplers,
    Texture, Topology, VertexCount, WrapMode,
};
use crate::base::diagnostic::{Place, Result};
use crate::base::hash::Hash;
use crate::base::{Serial, named_enum};

/// Presets that differ only in their values and their texture files share one.
pub struct Graph {
    pub serial: Serial,
    /// Never empty.
    pub passes: Vec<Pass>,
    pub lookups: Vec<Lookup>,
    pub game_textures: Vec<GameTexture>,
    /// Of all its shaders.
    pub parameters: Arc<Parameters>,
    pub names: Box<dyn TextureNames>,
    pub settings: AssetSettings,
    pub(super) settings_hash: OnceLock<Hash>,
}

impl Graph {
    pub fn new(
        passes: Vec<Pass>,
        lookups: Vec<Lookup>,
        game_textures: Vec<GameTexture>,
        parameters: Arc<Parameters>,
        names: Box<dyn TextureNames>,
    ) -> Self {
        Self {
            serial: Serial::next(),
            passes,
            lookups,
            game_textures,
            parameters,
            names,
            settings: AssetSettings::PRESET,
            settings_hash: OnceLock::new(),
        }
    }

    /// The position of the pass that a user names by its number or its alias.
    pub fn find_pass(&self, name: &str) -> anyhow::Result<usize> {
        let by_alias = self.passes.iter().position(|pass| pass.alias.as_deref() == Some(name));
        let last = self.passes.len() - 1;
        let position = name.parse().ok().filter(|&number| number <= last).or(by_alias);
        position.ok_or_else(|| {
            anyhow::anyhow!("the preset has no pass `{name}`; give an alias, or a number from 0 to {last}")
        })
    }
}

/// The textures that a graph's shaders mean by their names. Only the names that compiled code still reads are asked
/// for, so a mistake in dead code fails nothing. `reader` is the position of the pass.
pub trait TextureNames: Send + Sync {
    fn sampler(&self, reader: usize, name: &str) -> Result<Binding>;

    /// The texture whose size a uniform holds.
    fn size(&self, reader: usize, name: &str) -> Result<Texture>;

    /// For each pass, the `properties` of every texture that it can name. Sorted.
    fn facts(&self, properties: &dyn Fn(Binding) -> Vec<Property>) -> Vec<Arc<[Fact]>>;

    /// Every pass has a name here, unless all targets of the language are `rgba8`.
    fn list_target_samplers(&self) -> TargetSamplers {
        TargetSamplers::default()
    }

    /// The name of a built-in uniform or of a texture's size that this one is close to.
    fn nearest_uniform(&self, name: &str) -> Option<String>;

    /// Every name that a uniform with this lookup texture's size may have.
    fn lookup_size_names(&self, lookup: usize) -> Vec<String>;
}

pub struct Pass {
    pub shader: Arc<Shader>,
    pub draw: Draw,
    pub blend: Blend,
    pub target: Target,
    pub alias: Option<String>,
    /// The frame's number is taken modulo this, unless it is 0.
    pub frame_count_mod: u32,
    pub declared: Declared,
    /// shaderfx added it, so no lint is about it.
    pub is_generated: bool,
    /// The line that declares it.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Draw {
    /// One quad that fills the target.
    Quad,
    /// Numbered vertices for each sprite.
    Sprites { topology: Topology, count: VertexCount },
    /// A mesh of the game's.
    Mesh,
}

named_enum! {
    pub enum Blend {
        Replace = "replace",
        /// With premultiplied colours.
        Over = "over",
        Add = "add",
    }
}

pub struct Target {
    pub format: TargetFormat,
    pub scale_x: Scale,
    pub scale_y: Scale,
    /// It is the game's active target, so its size serves only the estimates.
    pub is_scene: bool,
}

/// A pass's settings as its author gave them, for people and for engines that interpret them themselves. Their effect
/// is already in the target and the bindings.
#[derive(Clone, Copy)]
pub struct Declared {
    pub filter: Filter,
    pub wrap_mode: WrapMode,
    pub mipmapped_input: bool,
    pub srgb_target: bool,
    pub float_target: bool,
}

impl Declared {
    /// For a language that has none of these settings.
    pub fn plain(filter: Filter) -> Self {
        Self {
            filter,
            wrap_mode: WrapMode::ClampToEdge,
            mipmapped_input: false,
            srgb_target: false,
            float_target: false,
        }
    }
}

/// One side of a target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scale {
    pub scale_type: ScaleType,
    pub factor: f32,
}

impl Scale {
    pub const VIEWPORT: Self = Self { scale_type: ScaleType::Viewport, factor: 1.0 };
}

named_enum! {
    /// What a scale's factor multiplies.
    pub enum ScaleType {
        /// The target of the pass before, or else the input.
        Previous = "source",
        Viewport = "viewport",
        /// One pixel.
        Absolute = "absolute",
        Input = "original",
    }
}

/// A picture that passes read. Each preset gives its file.
pub struct Lookup {
    pub name: String,
    pub sampling: Sampling,
    /// It holds an effect's colours, which a host that draws in linear light must decode.
    pub is_srgb: bool,
    /// The line that declares it.
    pub place: Place,
}

/// A texture that the game gives.
#[derive(Clone, Debug)]
pub struct GameTexture {
    pub name: String,
    pub sampling: Sampling,
}

impl Lookup {
    pub fn has_mipmaps(&self) -> bool {
        self.sampling.mip_filter.is_some()
    }
}
