//! Compiles and links a program's text as a host will.

use std::sync::LazyLock;

use super::Validated;
use crate::base::Stage;
use crate::base::compile_error::{CompileError, Result};
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::base::result_cache::{ResultCache, create_result_cache};
use crate::front::glsl::glslang::{self, Rules, Shader};
use crate::model::Program;

/// `header` gives what the host puts before a stage's text when it compiles that as the given dialect. The text is
/// also checked as each dialect of `also_as`.
pub fn validate(
    mut program: Program,
    dialect: Dialect,
    also_as: &[Dialect],
    header: impl Fn(Stage, Dialect) -> String,
) -> Result<Validated> {
    for &other in also_as {
        link(&program, dialect, other, &header)?;
    }
    let beyond_appendix_a = link(&program, dialect, dialect, &header)?;
    program.needs.appendix_a = (dialect == Dialect::Es100).then_some(beyond_appendix_a.is_none());
    Ok(Validated { program, beyond_appendix_a })
}

/// The first thing in a valid `es100` text that Appendix A does not allow.
type AppendixAViolation = Option<String>;

/// The programs that are valid, by both texts.
static PROGRAMS: LazyLock<ResultCache<AppendixAViolation>> = LazyLock::new(|| create_result_cache(|_| 0));
/// The vertex stages that are valid, by their text and the declarations of a fragment stage that they link with.
static VERTEX_STAGES: LazyLock<ResultCache<AppendixAViolation>> = LazyLock::new(|| create_result_cache(|_| 0));

/// Returns a violation only for a text that is compiled as `es100`.
fn link(
    program: &Program,
    written: Dialect,
    compiled: Dialect,
    header: impl Fn(Stage, Dialect) -> String,
) -> Result<AppendixAViolation> {
    let invalid = |log: String, text: &str| {
        let (code, message) = first_error(&log, text);
        let version = compiled.version();
        CompileError::internal(format_args!(
            "its {written} text is not valid as {version}: {message}, in `{code:.200}`"
        ))
    };
    let vertex = header(Stage::Vertex, compiled) + program.vertex.as_str();
    let fragment = header(Stage::Fragment, compiled) + program.fragment.as_str();
    let program_key = Hash::of_value(&(&vertex, &fragment, compiled));
    if let Some(violation) = PROGRAMS.get(&program_key) {
        return Ok(violation);
    }
    let mut shaders = Vec::new();
    let mut parse = |stage, text: &str| {
        let mut found = None;
        // A text that passes the stricter rules is parsed only once.
        let strict = (compiled == Dialect::Es100).then(|| Shader::parse(stage, text, Rules::AppendixA));
        let strict = strict.and_then(|result| result.map_err(|log| found = Some(describe_violation(&log, text))).ok());
        let shader = strict.map_or_else(|| Shader::parse(stage, text, Rules::OpenGl), Ok);
        shaders.push(shader.map_err(|log| invalid(log, text))?);
        Ok(found)
    };
    let vertex_key = Hash::of_value(&(&vertex, shared_declarations(&fragment, &vertex), compiled));
    let of_vertex = VERTEX_STAGES.get(&vertex_key).map_or_else(|| parse(Stage::Vertex, &vertex), Ok)?;
    let of_fragment = parse(Stage::Fragment, &fragment)?;
    glslang::Program::link(shaders).map_err(|log| invalid(log, ""))?;

    let violation = of_vertex.clone().or(of_fragment);
    VERTEX_STAGES.insert(vertex_key, of_vertex);
    PROGRAMS.insert(program_key, violation.clone());
    Ok(violation)
}

/// The lines of a fragment stage that linking it with a vertex stage can depend on: all that is declared outside a
/// function with a qualifier, and structs. Uniforms that the vertex stage does not name are left out.
fn shared_declarations<'a>(fragment: &'a str, vertex: &str) -> Vec<&'a str> {
    let mut is_in_struct = false;
    let is_shared = |line: &&str| {
        let mut words = line.split([' ', ';', '[', '(']);
        let first = words.next().unwrap_or_default();
        is_in_struct = first == "struct" || is_in_struct && first != "}";
        match first {
            "uniform" => words.filter(|word| word.starts_with("sfx_")).all(|name| vertex.contains(name)),
            "in" | "varying" | "flat" | "noperspective" | "layout" | "invariant" | "precision" => true,
            _ => is_in_struct,
        }
    };
    fragment.lines().filter(is_shared).collect()
}

/// The line of `text` that a log's first error is about, and its message.
fn first_error<'a>(log: &str, text: &'a str) -> (&'a str, String) {
    let glslang::LogError { line, message, .. } = glslang::first_error(log);
    (line.and_then(|line| text.lines().nth(line as usize - 1)).unwrap_or_default().trim(), message)
}

fn describe_violation(log: &str, text: &str) -> String {
    let (code, message) = first_error(log, text);
    let is_index = message.contains("Non-constant-index-expression");
    let what = if is_index { "an index that is not constant" } else { "a loop with no constant count" };
    format!("{what}, compiled as `{code:.100}`")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ProgramNeeds, ProgramProperties};

    #[test]
    fn a_known_vertex_stage_is_still_linked_with_a_fragment_stage_that_disagrees() {
        let is_valid = |declarations: &str, code: &str| {
            let program = Program {
                vertex:
                    "uniform vec4 sfx_u0;\nout vec2 sfx_v0;\nvoid main() { gl_Position = sfx_u0; sfx_v0 = vec2(0); }"
                        .into(),
                fragment: format!("{declarations}\nout vec4 colour;\nvoid main() {{ colour = {code}; }}"),
                uniforms: Vec::new(),
                samplers: Vec::new(),
                switches: Vec::new(),
                needs: ProgramNeeds::default(),
                constants: 0,
                shortcuts: ProgramProperties::default(),
            };
            validate(program, Dialect::Glsl330, &[], |_, _| "#version 330\n".into()).is_ok()
        };
        assert!(is_valid("in vec2 sfx_v0;", "sfx_v0.xyxy") && is_valid("in vec2 sfx_v0;", "sfx_v0.xxxx"));
        assert!(!is_valid("in vec2 sfx_v0;", "sfx_v0.zzzz"));
        assert!(!is_valid("in vec3 sfx_v0;", "sfx_v0.xyxy"));
        assert!(!is_valid("in vec2 sfx_v0;\nuniform vec2 sfx_u0;", "sfx_u0.xyxy"));
    }
}
