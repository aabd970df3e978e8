//! The engine of the original ShaderFX. `docs/bridge.md` has what it needs, and why.

mod alpha;
mod limits;
mod packaging;
mod wrapper;

use std::collections::BTreeSet;

pub use self::packaging::create_artifact;
use super::validate::validate;
use super::{EntryPoints, HostParts, Validated, wrapped_program};
use crate::base::compile_error::Result;
use crate::base::dialect::Dialect;
use crate::model::{Capabilities, Capability, Key, Semantic};
use crate::passes::Lowered;

pub const PARTS: HostParts = HostParts {
    entry_points: &BridgeEntryPoints,
    limits: &limits::BridgeLimits,
    packaging: &packaging::BridgePackaging,
};

struct BridgeEntryPoints;

impl EntryPoints for BridgeEntryPoints {
    fn fixes_lookup_sizes(&self) -> bool {
        true
    }

    /// The engine rewrites array constructors, not always into valid code, and makes each `return;` return the colour.
    fn get_capabilities(&self, dialect: Dialect) -> Capabilities {
        use Capability::{AlphaTargets, ArrayValues, BareReturns, PackedUniforms, SamplerState};
        Capabilities::of(dialect).without(&[ArrayValues, BareReturns, SamplerState, PackedUniforms, AlphaTargets])
    }

    fn get_sampler_name(&self, _: usize, name: &str) -> String {
        format!("LIBRA_TEXTURE_{name}")
    }

    fn wrap_program(&self, lowered: Lowered, dialect: Dialect, key: &Key) -> Result<Validated> {
        let wrap = |module: &_, layout: &_, body: &_| wrapper::wrap(module, layout, body, dialect, key);
        let program = wrapped_program(lowered, dialect, BTreeSet::new(), wrap)?;
        validate(program, dialect, &[], |_, _| String::new())
    }
}

/// The value of a built-in uniform that the engine would leave at 0, where that is wrong.
fn built_in_constant(semantic: Semantic) -> Option<f32> {
    semantic.usual_value().filter(|&value| value != 0.0)
}
