//! What plays the artifacts. A host has three separate parts: its entry points, its limits, and its packaging.

mod asset_source;
mod bridge;
mod love;
mod packaging;
mod validate;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::asset_source::AssetSource;
pub use self::bridge::create_artifact as create_bridge_artifact;
pub use self::love::{FREEDRENO_PROFILE, LIMA_PROFILE, WEB_PROFILE, get_love_share};
pub use self::packaging::{ArtifactSource, Gathered, Packaging, Sink};
use crate::back;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::target::{Console, Target};
use crate::base::{PerStage, compile_error};
use crate::graph::RenderGraph;
use crate::ir::Module;
use crate::model::{Capabilities, FallbackDevice, Graph, Key, PackedFormats, Program, Switch};
use crate::passes::{Layout, Lowered};

/// The value of `--host`, as output directories record it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HostName {
    /// shaderfx's own player
    #[default]
    Love,
    /// The engine of the original ShaderFX, which runs es100 or glsl120
    Bridge,
    /// A C++ header of `fixed_function` blocks, for the Dreamcast
    Pvr,
    /// The same for the GameCube and the Wii
    Gx,
    /// The same for the PSP
    #[cfg_attr(feature = "cli", value(alias = "psp"))]
    Gu,
    /// The same for the PlayStation 2
    Gs,
    /// The same for the Nintendo 64
    Rdp,
    /// The same for the Nintendo 3DS
    Pica,
    /// The same for OpenGL 1.3
    #[cfg_attr(feature = "cli", value(name = "legacygl"))]
    LegacyGl,
}

/// A host that runs GLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ShaderHost {
    /// shaderfx's own player
    #[default]
    Love,
    /// The engine of the original ShaderFX
    Bridge,
}

#[derive(Clone, Copy)]
pub enum Host {
    Shaders(ShaderHost),
    Console(Console),
}

impl HostName {
    pub fn get_host(self) -> Host {
        match self {
            Self::Love => Host::Shaders(ShaderHost::Love),
            Self::Bridge => Host::Shaders(ShaderHost::Bridge),
            Self::Pvr => Host::Console(Console::Pvr),
            Self::Gx => Host::Console(Console::Gx),
            Self::Gu => Host::Console(Console::Gu),
            Self::Gs => Host::Console(Console::Gs),
            Self::Rdp => Host::Console(Console::Rdp),
            Self::Pica => Host::Console(Console::Pica),
            Self::LegacyGl => Host::Console(Console::LegacyGl),
        }
    }

    pub fn get_console(self) -> Option<Console> {
        if let Host::Console(console) = self.get_host() { Some(console) } else { None }
    }

    /// `dialects` is empty for a console.
    pub fn iterate_targets(self, dialects: &[Dialect]) -> impl Iterator<Item = Target> + Clone {
        dialects.iter().copied().map(Target::Dialect).chain(self.get_console().map(Target::Console))
    }
}

pub struct HostParts {
    pub entry_points: &'static dyn EntryPoints,
    pub limits: &'static dyn HostLimits,
    pub packaging: &'static dyn Packaging,
}

impl ShaderHost {
    pub fn get_parts(self) -> HostParts {
        match self {
            Self::Love => love::PARTS,
            Self::Bridge => bridge::PARTS,
        }
    }
}

/// How a host calls a program.
pub trait EntryPoints: Sync {
    /// Whether the sizes of lookup textures are values of the specialisation key, since the host cannot send them.
    fn fixes_lookup_sizes(&self) -> bool {
        false
    }

    /// A host that does not do all that `docs/formats.md` asks of a runtime removes some.
    fn get_capabilities(&self, dialect: Dialect) -> Capabilities {
        Capabilities::of(dialect)
    }

    /// Whether its runtime executes plans, and so can draw passes that the optimiser adds.
    fn executes_plans(&self) -> bool {
        false
    }

    /// From the most capable to the least.
    fn list_fallback_devices(&self, _dialect: Dialect) -> Vec<FallbackDevice> {
        Vec::new()
    }

    /// The formats that each of an asset's plans packs, best first. It is never empty.
    fn list_packed_formats(&self, _dialect: Dialect) -> Vec<PackedFormats> {
        vec![PackedFormats::default()]
    }

    /// The name of a sampler's uniform, from its number and its name in the source.
    fn get_sampler_name(&self, number: usize, name: &str) -> String;

    /// Wraps and validates a lowered shader. The text that it returns is the text that ships.
    fn wrap_program(&self, lowered: Lowered, dialect: Dialect, key: &Key) -> compile_error::Result<Validated>;
}

/// What a host cannot play, whatever the device. By default, it has no limit.
pub trait HostLimits: Sync {
    /// Runs before the shader is wrapped.
    fn check_shader(&self, _lowered: &Lowered) -> compile_error::Result<()> {
        Ok(())
    }

    /// Runs before anything is compiled.
    fn check_source(&self, _source: &Graph) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Returns warnings for what the host will play inexactly, or the errors if it cannot play the graph.
    fn check_graph(&self, _source: &Graph, _graph: &RenderGraph) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        Ok(Vec::new())
    }
}

pub struct Validated {
    pub program: Program,
    /// The first thing in an `es100` text that Appendix A does not allow.
    pub beyond_appendix_a: Option<String>,
}

/// A program whose stages are the texts that `wrap` makes of each stage's GLSL.
fn wrapped_program(
    Lowered { stages, layout, shortcuts, .. }: Lowered,
    dialect: Dialect,
    switches: BTreeSet<Switch>,
    wrap: impl Fn(&Module, &Layout, &str) -> String,
) -> compile_error::Result<Program> {
    let texts = PerStage::try_new(|stage| Ok(wrap(&stages[stage], &layout, &back::body(&stages[stage], dialect)?)))?;
    Ok(Program {
        vertex: texts.vertex,
        fragment: texts.fragment,
        uniforms: layout.uniforms,
        samplers: layout.samplers,
        switches: switches.into_iter().collect(),
        needs: layout.needs,
        constants: layout.constants,
        shortcuts,
    })
}

/// ES 1.00 lets a device go without highp in the fragment stage.
const MEDIUMP_FALLBACK: &str = "\
#if __VERSION__ == 100 && !defined(GL_FRAGMENT_PRECISION_HIGH)
#define highp mediump
#endif
";
