//! Which texture a sampler reads, and how.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::named_enum;

named_enum! {
    pub enum Filter {
        Nearest = "nearest",
        Linear = "linear",
    }
}

named_enum! {
    pub enum WrapMode {
        ClampToBorder = "clamp_to_border",
        ClampToEdge = "clamp_to_edge",
        Repeat = "repeat",
        MirroredRepeat = "mirrored_repeat",
    }
}

impl WrapMode {
    pub fn repeats(self) -> bool {
        match self {
            Self::ClampToBorder | Self::ClampToEdge => false,
            Self::Repeat | Self::MirroredRepeat => true,
        }
    }
}

named_enum! {
    /// By the names that artifacts use.
    pub enum TextureKind {
        /// This frame's input.
        Input = "Original",
        /// The input of an earlier frame. The index is its age, from 1.
        History = "OriginalHistory",
        /// What a pass drew in this frame.
        Output = "PassOutput",
        /// What a pass drew in the last frame.
        Feedback = "PassFeedback",
        Lookup = "User",
        Game = "Game",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Texture {
    #[serde(rename = "semantic")]
    pub kind: TextureKind,
    pub index: usize,
    /// The shader asks for whatever comes before its pass, and this is what does.
    #[serde(skip)]
    pub is_previous: bool,
}

impl Texture {
    pub fn new(kind: TextureKind, index: usize) -> Self {
        Self { kind, index, is_previous: false }
    }

    /// The pass whose output it is, of this frame or the last.
    pub fn pass(self) -> Option<usize> {
        match self.kind {
            TextureKind::Output | TextureKind::Feedback => Some(self.index),
            TextureKind::Input | TextureKind::History | TextureKind::Lookup | TextureKind::Game => None,
        }
    }
}

impl std::fmt::Display for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, self.index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap_mode: WrapMode,
    /// `None` if the texture has no mip levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mip_filter: Option<Filter>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Binding {
    #[serde(flatten)]
    pub texture: Texture,
    #[serde(flatten)]
    pub sampling: Sampling,
}
