//! From lowered IR to GLSL, through SPIRV-Cross.

mod matrices;
mod namer;

use std::sync::{Arc, LazyLock};

use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::GlslVersion;
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, SpirvCrossError};

use self::matrices::Matrices;
use self::namer::Namer;
use crate::base::compile_error::{CompileError, Result};
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::base::result_cache::{ResultCache, create_result_cache};
use crate::ir::Module;

/// SPIRV-Cross writes it after `#version` and `#extension`, which belong to the host.
const MARKER: &str = "// shaderfx\n";

/// A stage's declarations and functions, the last of them `main`.
pub fn body(module: &Module, dialect: Dialect) -> Result<String> {
    let version = match dialect {
        Dialect::Es100 => GlslVersion::Glsl100Es,
        Dialect::Glsl120 => GlslVersion::Glsl120,
        Dialect::Es300 => GlslVersion::Glsl300Es,
        Dialect::Glsl330 => GlslVersion::Glsl330,
    };
    write(module, version)
}

/// The same for people, in a version of GLSL that can express a module before it is lowered.
pub fn listing(module: &Module) -> Result<String> {
    write(module, GlslVersion::Glsl450)
}

/// Most vertex stages are alike, and so are the passes of a neural network but for their matrices.
static BODIES: LazyLock<ResultCache<Arc<str>>> = LazyLock::new(|| create_result_cache(|body| body.len()));

fn write(module: &Module, version: GlslVersion) -> Result<String> {
    let mut namer = Namer::new(module);
    let mut matrices = Matrices::default();
    let words = module.write(&mut |id| if module.is_constant(id) { matrices.name(module, id) } else { namer.name(id) });
    let key = Hash::of_value(&(&words, version as u32));
    if let Some(body) = BODIES.get(&key) {
        return Ok(matrices.fill_in(&body));
    }
    let text = cross_compile(&words, version).map_err(CompileError::internal)?;
    let (_, body) = text.split_once(MARKER).ok_or_else(|| CompileError::internal("SPIRV-Cross wrote no header"))?;
    BODIES.insert(key, body.into());
    Ok(matrices.fill_in(body))
}

fn cross_compile(words: &[u32], version: GlslVersion) -> std::result::Result<String, SpirvCrossError> {
    let mut options = Glsl::options();
    options.version = version;
    options.enable_420pack_extension = false;
    options.es_default_float_precision_highp = true;
    options.es_default_int_precision_highp = true;
    let mut compiler = Compiler::<Glsl>::new(spirv_cross2::Module::from_words(words))?;
    compiler.add_header_line(MARKER.trim_end())?;
    Ok(compiler.compile(&options)?.to_string())
}
