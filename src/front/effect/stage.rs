//! Compiles a stage of an effect between the code that shaderfx supplies, and keeps errors at the author's lines.

use std::borrow::Cow;

use super::surround::{self, PIXEL_ONLY};
use crate::base::compile_error::{CompileError, Position, Result};
use crate::base::text::has_word;
use crate::base::{Code, PerStage, Stage};
use crate::front::glsl::{self, Spirv};
use crate::front::hlsl;
use crate::front::named_textures::size_name;
use crate::ir::{Module, Naming, Storage, Type};
use crate::model::{EffectInterface, EffectLanguage, Feed, Pipeline, Semantic};

/// Those of `prelude/common.glsl`. A player sets them as a game sets a preset's inputs.
const UNIFORMS: [&str; 6] = ["dimensions", "effect_values", "sfx_tint", "sfx_settings", "sfx_timing", "sfx_matrix"];

/// `texts` are the author's.
pub fn compile(interface: &EffectInterface, texts: &PerStage<String>, stage: Stage) -> Result<Spirv> {
    let prelude = surround::prelude(interface, stage);
    let lines_before = prelude.lines().count() as u32;
    let own = &generate_glsl(interface, texts, stage, lines_before)?;
    let entry = match stage {
        Stage::Vertex => surround::entry(interface, stage, &generate_glsl(interface, texts, Stage::Fragment, 0)?),
        Stage::Fragment => surround::entry(interface, stage, own),
    };
    let whole = &format!("{prelude}{own}\n{entry}");
    glsl::compile(stage, whole).map_err(|error| match interface.language {
        EffectLanguage::Glsl => Layout { interface, stage, whole, own, lines_before }.own_errors(error),
        // The translator has accepted the source.
        EffectLanguage::Hlsl => CompileError::internal(error.message),
    })
}

/// The author's code for `stage`. Its line numbers count from `line_offset`.
fn generate_glsl<'a>(
    interface: &EffectInterface,
    texts: &'a PerStage<String>,
    stage: Stage,
    line_offset: u32,
) -> Result<Cow<'a, str>> {
    if interface.language == EffectLanguage::Glsl || !interface.is_written[stage] {
        return Ok(Cow::Borrowed(&texts[stage]));
    }
    let (declarations, entry_point) = (&surround::declare_hlsl_prelude(interface), &get_signature(interface, stage));
    hlsl::translate(&texts[stage], &hlsl::Environment { stage, declarations, entry_point, line_offset }).map(Cow::Owned)
}

/// Where the author's text lies in what is compiled.
struct Layout<'a> {
    interface: &'a EffectInterface,
    stage: Stage,
    whole: &'a str,
    own: &'a str,
    lines_before: u32,
}

impl Layout<'_> {
    fn own_line(&self, error: &CompileError) -> Option<u32> {
        let Position::Line(_, line) = error.position else { return None };
        line.checked_sub(self.lines_before).filter(|&own| (1..=self.own.lines().count() as u32).contains(&own))
    }

    /// An error in the supplied code is an echo of one of the author's, if there is such a one.
    fn own_errors(&self, mut first: CompileError) -> CompileError {
        let others = std::mem::take(&mut first.others);
        let placed = [&first].into_iter().chain(&others).filter_map(|error| {
            Some(CompileError { position: Position::Line(self.stage, self.own_line(error)?), ..error.clone() })
        });
        placed.reduce(CompileError::and).unwrap_or_else(|| self.explained(first))
    }

    fn explained(&self, error: CompileError) -> CompileError {
        let function = function_name(self.stage);
        let is_at_call = match error.position {
            Position::Line(_, line) => {
                self.whole.lines().nth(line.saturating_sub(1) as usize).is_some_and(|code| has_word(code, function))
            }
            Position::Name(_) | Position::Shader => false,
        };
        let is_closed = self.own.matches('{').count() == self.own.matches('}').count();
        let (message, position) = if !is_closed {
            ("the braces of the file do not match".into(), Position::Line(self.stage, u32::MAX))
        } else if !has_word(self.own, function) || is_at_call {
            (
                format!("the file must define `{}`", get_signature(self.interface, self.stage)),
                Position::Name(function.into()),
            )
        } else if PIXEL_ONLY.iter().any(|word| has_word(self.own, word)) && error.position == Position::Shader {
            (
                "`vertex` reaches a derivative or a `discard`, which only `pixel` may".into(),
                Position::Name(function.into()),
            )
        } else {
            (error.message, Position::Line(self.stage, u32::MAX))
        };
        CompileError::new(error.code, message, position)
    }
}

fn function_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex",
        Stage::Fragment => "pixel",
    }
}

fn get_signature(interface: &EffectInterface, stage: Stage) -> String {
    let signature = match (stage, interface.pipeline) {
        (Stage::Vertex, Pipeline::Surface) => "VertexOutput vertex(Vertex)",
        (Stage::Vertex, _) => "VertexOutput vertex(Instance, uint)",
        (Stage::Fragment, _) => "vec4 pixel(VertexOutput)",
    };
    surround::convert_type_names(signature, interface.language)
}

struct EffectNaming(Pipeline);

impl Naming for EffectNaming {
    fn semantic(&self, _: &str, _: &Type) -> Semantic {
        Semantic::Input
    }

    fn texture_size_name(&self, sampler: &str) -> String {
        size_name(sampler)
    }

    /// Only `gl_FragCoord` asks for it, which an effect lacks.
    fn target_size_name(&self) -> &str {
        "target"
    }

    fn feed(&self) -> Feed {
        self.0.feed()
    }

    fn has_sampler_arrays(&self) -> bool {
        true
    }
}

/// The IR of what [`compile`] gave.
pub fn read_stage(interface: &EffectInterface, spirv: &Spirv, stage: Stage) -> Result<Module> {
    let mut module = spirv.read(stage, &EffectNaming(interface.pipeline))?;
    let lines_before = surround::prelude(interface, stage).lines().count() as u32;
    for inst in module.functions.iter_mut().flat_map(|function| function.code_mut()) {
        inst.line = inst.line.and_then(|line| line.checked_sub(lines_before)).filter(|&line| line > 0);
    }
    check_uniforms(&module)?;
    Ok(module)
}

fn check_uniforms(module: &Module) -> Result<()> {
    for (_, storage) in module.used_variables() {
        let Storage::Uniform(uniform) = storage else { continue };
        let name = &*uniform.name;
        if !UNIFORMS.contains(&name) {
            let message = format!("nothing supplies the uniform `{name}`; make it `const`, or a `[[parameter]]`");
            return Err(CompileError::new(Code::UnsuppliedUniform, message, Position::Name(name.into())));
        }
    }
    Ok(())
}
