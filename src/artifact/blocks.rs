//! The artifacts of a file of `fixed_function` blocks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ParameterValues, SchemaVersion};
use crate::base::dialect::Dialect;
use crate::base::target::Console;
use crate::model::AssetKind;

/// A file of `fixed_function` blocks, for the LÖVE runtime.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct BlockArtifact {
    pub schema: SchemaVersion,
    pub dialect: Dialect,
    pub kind: AssetKind,
    /// The path of the parameter list.
    pub parameters: String,
    pub values: ParameterValues<'static>,
    /// One for each block and variant.
    pub blocks: Vec<BlockEntry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct BlockEntry {
    pub consoles: Vec<Console>,
    pub variant: String,
    /// How many `pass` variables the code has.
    pub passes: usize,
    pub reads_texel_size: bool,
    pub clips_strips: bool,
    /// A chunk of Lua, like each of `subroutines`.
    pub code: String,
    pub subroutines: Vec<String>,
}

/// The same for a console.
#[derive(Serialize, Deserialize)]
pub struct ConsoleArtifact {
    pub schema: SchemaVersion,
    pub rows: Vec<ConsoleRow>,
}

/// Of the table in the console's header.
#[derive(Serialize, Deserialize)]
pub struct ConsoleRow {
    pub program: String,
    pub variant: String,
    pub uses_offset_color: bool,
    pub requirements: Vec<String>,
    /// A stage of the engine. A row has this, a body or both.
    pub pipeline: Option<String>,
    pub body: Option<String>,
}
