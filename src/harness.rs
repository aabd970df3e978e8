//! What the program, the tests and the benchmarks take from inside the crate. It is no part of the API.

pub use crate::artifact::blocks::BlockArtifact;
pub use crate::artifact::migrations::plan_artifact;
pub use crate::artifact::{GraphArtifact, Index, ParameterList, PlanFile, ProgramFile, generate_schemas};
pub use crate::base::diagnostic::Diagnostic;
pub use crate::base::hash::Hash;
pub use crate::base::{Stage, limits};
pub use crate::cli::{Cli, main};
pub use crate::driver::{Loader, Selection};
pub use crate::files::globs::preset_name;
pub use crate::files::path::relative as relative_path;

pub use crate::front::{Loaded, SourceAst};
pub use crate::graph::plan::{Device, ExecutionPlan, Screen, evaluate_atlas_size};
pub use crate::model::{Filter, Parameter, PassSummary, Preset, Sampling, TextureKind, WrapMode};
pub use crate::run::{
    Batch, Drawing, Game, Job, Love, MATCH_DB, Mode, Moment, Outcome, Scene, Shown, Size, Xvfb, psnr,
};
