//! A shader's interface as the player of its own language sees it. shaderfx asks less of a shader than that does.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::Serial;
use crate::base::compile_error::CompileError;

/// By the shader.
pub type Audits = FxHashMap<Serial, Arc<Audit>>;

/// Empty for a shader that does not compile.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Audit {
    /// Why that player would refuse it in any preset.
    pub refusals: Vec<CompileError>,
    /// All that it declares, read or not.
    pub samplers: Vec<String>,
    /// Like the next, the uniforms that any reachable code reads, even dead code.
    pub sizes: Vec<String>,
    pub parameters: Vec<String>,
}
