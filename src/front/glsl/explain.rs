//! Turns glslang's log into errors that say what to write instead.

use super::glslang::{self, LogError};
use crate::base::compile_error::{CompileError, Position};
use crate::base::near::{did_you_mean, nearest};
use crate::base::text::words;
use crate::base::{Code, Stage};

/// Later errors are mostly echoes of earlier ones.
const MOST_ERRORS: usize = 20;

/// Words of older GLSL and of Cg, and what takes their place.
const OLD_WORDS: [(&str, &str); 8] = [
    ("texture2D", "`texture`"),
    ("texture2DLod", "`textureLod`"),
    ("texture2DProj", "`textureProj`"),
    ("tex2D", "`texture`"),
    ("gl_FragColor", "a `layout(location = 0) out vec4`"),
    ("gl_FragData", "a `layout(location = 0) out vec4`"),
    ("varying", "`in` or `out`, with a location"),
    ("attribute", "`in`, with a location"),
];

/// The first error of each line of `text`, a stage that `log` is about.
pub fn errors(stage: Stage, text: &str, log: &str) -> CompileError {
    errors_of(stage, log, |error| explain(error, text))
}

/// The same for a language that has no older form.
pub fn plain_errors(stage: Stage, text: &str, log: &str) -> CompileError {
    errors_of(stage, log, |error| with_near_word(error, text))
}

fn errors_of(stage: Stage, log: &str, explain: impl Fn(LogError) -> String) -> CompileError {
    let mut found: Vec<LogError> = glslang::errors(log).collect();
    found.dedup_by_key(|error| error.line);
    let explained = found.into_iter().take(MOST_ERRORS).map(|error| {
        let position = error.line.map_or(Position::Shader, |line| Position::Line(stage, line));
        CompileError::new(Code::Glsl, explain(error), position)
    });
    explained.reduce(CompileError::and).expect("a log has an error")
}

fn explain(error: LogError, text: &str) -> String {
    let LogError { line, token, .. } = error;
    let code = line.and_then(|line| text.lines().nth((line as usize).checked_sub(1)?)).unwrap_or_default();
    let is_blamed = |old: &str| token == old || words(code).any(|word| word == old);
    if let Some((old, new)) = OLD_WORDS.iter().find(|(old, _)| is_blamed(old)) {
        return format!("`{old}` belongs to an older language than this GLSL; use {new}");
    }
    if code.trim_start().starts_with(';') {
        return "`;` does not start a comment in a shader; use `//`".into();
    }
    with_near_word(error, text)
}

fn with_near_word(LogError { line, token, message, .. }: LogError, text: &str) -> String {
    let is_unknown = ["undeclared identifier", "no such field", "no matching overloaded function"]
        .iter()
        .any(|words| message.contains(words));
    if !is_unknown {
        return message;
    }
    let earlier = text.lines().take(line.unwrap_or(0) as usize).flat_map(words);
    message + did_you_mean(nearest(token, earlier.filter(|word| *word != token))).as_str()
}
