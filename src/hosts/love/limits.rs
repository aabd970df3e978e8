//! What LÖVE refuses on every device, and what it takes of a device's limits.

use std::collections::BTreeMap;

use crate::base::Code;
use crate::base::compile_error::{CompileError, Position, Result};
use crate::graph::plan::Limit;
use crate::hosts::HostLimits;
use crate::passes::Lowered;

/// The profile of the web, where a call that LÖVE refuses ends the game.
pub const WEB_PROFILE: &str = include_str!("webgl1.toml");
/// The profile of Mesa's driver for the Adreno 600 series, which crashes on a program with too many constants.
pub const FREEDRENO_PROFILE: &str = include_str!("adreno-630.toml");
/// The profile of Mesa's driver for the Mali-400 series, which links a program with more samplers than LÖVE can bind.
pub const LIMA_PROFILE: &str = include_str!("mali-450.toml");

/// LÖVE's validator allows 32 varying vectors and 32 texture units.
const MAX_VARYINGS: u32 = 32 - get_love_share(Limit::Varyings);
const MAX_SAMPLERS: u32 = 32 - get_love_share(Limit::TextureUnits);
/// Its 4,096 uniform vectors, less all that it declares.
const MAX_VECTORS: u32 = 4_079;

/// LÖVE's vertex stage reads a matrix and the point size, and writes two varyings. Unit 0 is kept for `MainTex`.
pub const fn get_love_share(limit: Limit) -> u32 {
    match limit {
        Limit::VertexVectors => 5,
        Limit::Varyings => 2,
        Limit::TextureUnits => 1,
        Limit::FragmentVectors | Limit::VertexTextureUnits | Limit::Constants | Limit::VertexInstructions => 0,
    }
}

/// What LÖVE leaves of the limits that a profile states.
pub(super) fn read_limits(profile: &str) -> BTreeMap<Limit, u32> {
    let table: toml::Table = profile.parse().expect("a valid profile");
    let read_limit =
        |&limit: &Limit| Some((limit, table.get(limit.name())?.as_integer()? as u32 - get_love_share(limit)));
    Limit::ALL.iter().filter_map(read_limit).collect()
}

pub struct LoveLimits;

impl HostLimits for LoveLimits {
    fn check_shader(&self, lowered: &Lowered) -> Result<()> {
        let needs = &lowered.layout.needs;
        let counts = [
            (needs.varyings, MAX_VARYINGS, "varying vectors"),
            (needs.samplers, MAX_SAMPLERS, "samplers"),
            (needs.vertex_vectors.max(needs.fragment_vectors), MAX_VECTORS, "uniform vectors"),
        ];
        let Some((count, limit, noun)) = counts.into_iter().find(|(count, limit, _)| count > limit) else {
            return Ok(());
        };
        let message = format!("the shader needs {count} {noun}, and LÖVE allows {limit}");
        Err(CompileError::new(Code::Limit, message, Position::Shader))
    }
}
