//! From a stage's GLSL to SPIR-V, for every language that is written in it or translated to it.

mod declarations;
mod explain;
pub mod glslang;
mod light;
mod prune;

use self::glslang::{Log, Program, Rules, Shader};
use crate::base::Stage;
use crate::base::compile_error::Result;
use crate::ir::{Module, Naming};

/// A compiled stage.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Spirv {
    pub words: Vec<u32>,
    has_declaration_order: bool,
    /// See [`light`].
    matrices: Vec<light::Matrix>,
}

impl Spirv {
    pub fn read(&self, stage: Stage, naming: &dyn Naming) -> Result<Module> {
        let mut module = Module::read(stage, &self.words, naming)?;
        module.has_declaration_order = self.has_declaration_order;
        light::restore(&mut module, &self.matrices)?;
        Ok(module)
    }
}

pub fn compile(stage: Stage, text: &str) -> Result<Spirv> {
    if let Some(light) = light::lighten(text)
        && let Ok(spirv) = generate_spirv(stage, &light.text, Rules::Vulkan)
    {
        return Ok(Spirv { matrices: light.matrices, ..spirv });
    }
    generate_spirv(stage, text, Rules::Vulkan).map_err(|log| explain::errors(stage, text, &log))
}

/// As [`compile`], for a text that is written for OpenGL.
pub fn compile_loose(stage: Stage, text: &str) -> Result<Spirv> {
    generate_spirv(stage, text, Rules::Loose).map_err(|log| explain::plain_errors(stage, text, &log))
}

fn generate_spirv(stage: Stage, text: &str, rules: Rules) -> std::result::Result<Spirv, Log> {
    let pruned = (rules == Rules::Vulkan).then(|| prune::parse_reachable(stage, text)).flatten();
    let shader = pruned.map_or_else(|| Shader::parse(stage, text, rules), Ok)?;
    let has_declaration_order = shader.has_declaration_order;
    Ok(Spirv { words: Program::link(vec![shader])?.spirv().to_vec(), has_declaration_order, matrices: Vec::new() })
}

/// `None` if the preprocessor fails.
#[cfg(feature = "cli")]
pub fn preprocess(stage: Stage, text: &str) -> Option<String> {
    Shader::preprocess(stage, text).ok()
}

/// Builds glslang's tables, which would otherwise take the time of the first shader.
pub fn warm_up() {
    let _ = compile(Stage::Vertex, "#version 450\nvoid main() {}");
}
