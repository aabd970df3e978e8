//! The runtime in `runtimes/love`. `docs/formats.md` describes what it reads.

mod limits;
mod packaging;
mod runtime;
mod wrapper;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use self::limits::{FREEDRENO_PROFILE, LIMA_PROFILE, LoveLimits, WEB_PROFILE, get_love_share};
use super::validate::validate;
use super::{EntryPoints, HostParts, Validated, wrapped_program};
use crate::base::compile_error::Result;
use crate::base::dialect::Dialect;
use crate::graph::plan::Limit;
use crate::model::{Capabilities, Capability, FallbackDevice, FallbackLimit, Key, PackedFormats};
use crate::passes::Lowered;

pub const PARTS: HostParts =
    HostParts { entry_points: &LoveEntryPoints, limits: &LoveLimits, packaging: &packaging::LovePackaging };

/// In the IR. No shorter vertex stage is known to fail on the Mali-400 series, which cannot spill registers.
const MIN_FAILING_VERTEX_INSTRUCTIONS: u32 = 400;
static MALI_400_LIMITS: LazyLock<BTreeMap<Limit, u32>> = LazyLock::new(|| limits::read_limits(LIMA_PROFILE));

struct LoveEntryPoints;

impl EntryPoints for LoveEntryPoints {
    fn executes_plans(&self) -> bool {
        true
    }

    fn list_fallback_devices(&self, dialect: Dialect) -> Vec<FallbackDevice> {
        // WebGL 1 has no more than ES 2.0 requires. The counts are those that the specifications require, and 14 is
        // that of the Mali-400 series.
        let (lacking, varying_counts): (&[Capability], &[u32]) = match dialect {
            Dialect::Es100 => (&[Capability::AnyLoopsAndIndices, Capability::AnyTextureSize], &[14, 8]),
            Dialect::Glsl120 => (&[], &[8]),
            Dialect::Es300 | Dialect::Glsl330 => (&[], &[15]),
        };
        let capabilities = Capabilities::of(dialect).without(lacking);
        let counts = varying_counts.iter().map(|count| count - get_love_share(Limit::Varyings));
        let devices = counts.map(|count| FallbackDevice { capabilities, limit: FallbackLimit::Varyings(count) });
        let (min, max) = (MIN_FAILING_VERTEX_INSTRUCTIONS, MALI_400_LIMITS[&Limit::VertexInstructions]);
        let limit = FallbackLimit::VertexInstructions { min, max };
        let mali_400 = FallbackDevice { capabilities: Capabilities::of(dialect), limit };
        devices.chain((dialect == Dialect::Es100).then_some(mali_400)).collect()
    }

    fn list_packed_formats(&self, dialect: Dialect) -> Vec<PackedFormats> {
        PackedFormats::list_for(dialect).collect()
    }

    fn get_sampler_name(&self, number: usize, _: &str) -> String {
        format!("sfx_t{number}")
    }

    fn wrap_program(&self, mut lowered: Lowered, dialect: Dialect, _: &Key) -> Result<Validated> {
        lowered.stages.both_mut().into_iter().for_each(wrapper::read_vectors_through_macros);
        let switches = wrapper::switches(&lowered.stages, dialect);
        let program =
            wrapped_program(lowered, dialect, switches, |module, _, body| wrapper::wrap(module, body, dialect))?;
        // On a newer device, LÖVE hands the same text to the driver as GLSL 3.
        let upgraded = dialect.is_legacy().then(|| dialect.upgraded());
        validate(program, dialect, upgraded.as_slice(), |stage, compiled| wrapper::header(stage, dialect, compiled))
    }
}
