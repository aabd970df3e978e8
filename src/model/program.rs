//! One compiled pass, as `docs/formats.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChannelUse, Semantic};
use crate::base::compile_error::CompileError;
use crate::base::hash::Hash;
use crate::base::named_enum;

named_enum! {
    /// Code for what a device lacks, which the player turns on with a `#define`. In the order of their names.
    pub enum Switch {
        Border = "SFX_BORDER",
        DecodeSrgb = "SFX_DECODE_SRGB",
        /// Makes the output's alpha 1.
        Opaque = "SFX_OPAQUE",
        /// Lets a pass read its tables. It gains only where the uniforms are constants.
        Optimized = "SFX_OPTIMIZED",
        /// Converts the output for a fallback format.
        Output = "SFX_OUTPUT",
        /// Rounds the output to 8 bits.
        Round = "SFX_ROUND",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Uniform {
    pub name: String,
    pub semantic: Semantic,
    pub vector: String,
    pub offset: u32,
    pub count: u32,
}

impl Uniform {
    /// For an input: its name, and which of its vectors this is.
    pub fn get_input(&self) -> Option<(&str, u32)> {
        let (name, index) =
            self.name.strip_suffix(']').filter(|_| self.semantic == Semantic::Input)?.rsplit_once('[')?;
        Some((name, index.parse().ok()?))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sampler {
    pub name: String,
    pub uniform: String,
    pub state: Option<String>,
    pub atlas: bool,
    pub texels: bool,
    /// The plane of a packed target that it reads.
    #[serde(default)]
    pub plane: Option<u32>,
}

impl Sampler {
    /// Whether the program's own code applies the wrap mode and selects the mip level.
    pub fn is_emulated(&self) -> bool {
        self.atlas || self.plane.is_some()
    }
}

/// What a program asks of a device, beyond what the host's own code takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProgramNeeds {
    pub vertex_vectors: u32,
    pub fragment_vectors: u32,
    /// Further vectors that a stage may read while `SFX_BORDER` or `SFX_DECODE_SRGB` is on.
    pub switch_vectors: u32,
    pub varyings: u32,
    pub samplers: u32,
    /// Those of the samplers that the vertex stage reads.
    pub vertex_samplers: u32,
    pub derivatives: bool,
    /// Whether it keeps to Appendix A of GLSL ES 1.00. `None` in the other dialects.
    pub appendix_a: Option<bool>,
}

impl ProgramNeeds {
    /// What it takes to run both.
    pub fn max(self, other: Self) -> Self {
        Self {
            vertex_vectors: self.vertex_vectors.max(other.vertex_vectors),
            fragment_vectors: self.fragment_vectors.max(other.fragment_vectors),
            switch_vectors: self.switch_vectors.max(other.switch_vectors),
            varyings: self.varyings.max(other.varyings),
            samplers: self.samplers.max(other.samplers),
            vertex_samplers: self.vertex_samplers.max(other.vertex_samplers),
            derivatives: self.derivatives || other.derivatives,
            appendix_a: self.appendix_a.into_iter().chain(other.appendix_a).min(),
        }
    }
}

/// What is proved of a program, so that a player can do less.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProgramProperties {
    /// It writes every pixel of its target.
    pub fills: bool,
    /// Its red, green and blue are those of its only sampler, which is in `own_pixel`.
    pub copies: bool,
    /// It draws the same into a target that lies the other way up, as a window does.
    pub flips: bool,
    /// The samplers that it reads only at the pixel's own coordinate, each with a factor on that of 1 or just above.
    pub own_pixel: BTreeMap<String, f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Program {
    pub vertex: String,
    pub fragment: String,
    pub uniforms: Vec<Uniform>,
    pub samplers: Vec<Sampler>,
    pub switches: Vec<Switch>,
    pub needs: ProgramNeeds,
    /// Distinct numbers in the code of both stages.
    pub constants: u32,
    pub shortcuts: ProgramProperties,
}

/// What a program does for one pixel. The unit is one addition, multiplication or both.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    pub operations: u64,
    /// How often it reads each sampler.
    pub reads: BTreeMap<String, u32>,
    /// Those of them that the optimiser reads with no filter.
    pub unfiltered: BTreeSet<String>,
    /// The optimiser computes some values in `mediump`.
    pub is_relaxed: bool,
}

/// A validated program, and the hash that names its file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub hash: Hash,
    pub program: Program,
    pub work: Work,
    /// In the IR. It is 0 for a migrated program.
    pub vertex_instruction_count: u32,
    pub draws_whole_quad: bool,
    /// The fragment stage has a `discard`.
    pub can_discard: bool,
    /// Where the shader's two stages disagree.
    pub mismatches: Vec<CompileError>,
    /// The first thing in an `es100` text that Appendix A does not allow.
    pub beyond_appendix_a: Option<String>,
    /// The same pass for the devices that cannot run this text, best first.
    pub fallbacks: Vec<Arc<Compiled>>,
    /// Empty unless it reads a packed target.
    pub channel_uses: Vec<ChannelUse>,
    /// How many planes one draw writes. It is 0 unless its target is packed.
    pub plane_output_count: u32,
    /// Known only for a host without [`AlphaTargets`](super::Capability::AlphaTargets).
    pub alpha: AlphaUse,
}

/// Samplers are given by their names in the source.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AlphaUse {
    /// The samplers whose alpha can change the colour that the pass writes.
    pub read: Vec<String>,
    /// The samplers whose alpha goes into the alpha that it writes.
    pub in_own: Vec<String>,
    /// The alpha that it writes is only ever 1, or a copy of one of those.
    pub is_copy: bool,
    /// It may leave pixels transparent: it discards, or a uniform moves its quad.
    pub leaves_pixels: bool,
}
