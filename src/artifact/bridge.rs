//! The self-contained artifact of the bridge host, as `docs/bridge.md` describes it.

use serde::{Deserialize, Serialize};

use crate::model::{Filter, ScaleType, WrapMode};

/// The value of `converted_by`.
pub const CONVERTER: &str = "shaderfx";

/// Tells shaderfx's artifacts from the user's scripts that lie beside the same presets.
#[derive(Default, Serialize, Deserialize)]
pub struct Provenance {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converted_by: Option<String>,
    /// The name of the preset's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub converted_from: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct BridgeArtifact {
    #[serde(flatten)]
    pub provenance: Provenance,
    pub error: Option<String>,
    pub parameter_overrides: Vec<ParameterOverride>,
    pub pass_count: usize,
    pub passes: Vec<BridgePass>,
    pub textures: Vec<BridgeTexture>,
}

#[derive(Serialize, Deserialize)]
pub struct ParameterOverride {
    pub name: String,
    pub value: f32,
}

#[derive(Serialize, Deserialize)]
pub struct BridgePass {
    pub alias: Option<String>,
    pub filter: Filter,
    pub float_framebuffer: bool,
    pub fragment: String,
    pub frame_count_mod: u32,
    pub id: String,
    pub mipmap_input: bool,
    pub parameters: Vec<BridgeParameter>,
    pub samplers: Vec<BridgeSampler>,
    pub scale_x: BridgeScale,
    pub scale_y: BridgeScale,
    pub size_uniforms: Vec<BridgeUniform>,
    pub srgb_framebuffer: bool,
    pub vertex: String,
    pub wrap_mode: WrapMode,
}

#[derive(Serialize, Deserialize)]
pub struct BridgeParameter {
    pub description: String,
    pub id: String,
    pub initial: f32,
    pub maximum: f32,
    pub minimum: f32,
    pub step: f32,
}

#[derive(Serialize, Deserialize)]
pub struct BridgeSampler {
    pub index: usize,
    pub name: String,
    pub semantic: String,
    pub user_name: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct BridgeScale {
    pub factor: f32,
    pub factor_kind: FactorKind,
    pub scale_type: ScaleType,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FactorKind {
    Absolute,
    Float,
}

#[derive(Serialize, Deserialize)]
pub struct BridgeUniform {
    pub index: usize,
    pub kind: UniformKind,
    pub name: String,
    pub semantic: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UniformKind {
    Texture,
    Unique,
}

#[derive(Serialize, Deserialize)]
pub struct BridgeTexture {
    pub filter_mode: Filter,
    pub mipmap: bool,
    pub name: String,
    pub path: String,
    pub wrap_mode: WrapMode,
}
