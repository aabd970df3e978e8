//! GLSL that glslang compiles and rslc, RetroArch's own compiler, refuses.

use crate::base::compile_error::{CompileError, Position};
use crate::base::text::words;
use crate::base::{Code, PerStage, Stage};
use crate::front::glsl;

/// Each construct's first word, and the text that must follow it, without spaces.
const GAPS: &[(&str, &str)] = &[
    ("row_major", ""),
    ("origin_upper_left", ""),
    ("component", "="),
    ("textureGatherOffsets", "("),
    ("unroll", "]]"),
    ("dont_unroll", "]]"),
    ("flatten", "]]"),
    ("branch", "]]"),
    ("loop", "]]"),
    ("int32_t", ""),
    ("uint32_t", ""),
    ("float32_t", ""),
];

fn has_construct(text: &str, word: &str, following: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), word).any(|offset| {
        let (before, rest) = text.split_at(offset);
        let statement = before.rsplit([';', '{', '}']).next().unwrap_or_default();
        let is_word = words(rest).next() == Some(word) && !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        // `component` is also a usual name for a variable.
        is_word
            && rest[word.len()..].trim_start().starts_with(following)
            && (following != "=" || statement.contains("layout"))
    })
}

pub fn find_compiler_gaps(stages: &PerStage<String>) -> Vec<CompileError> {
    let mut refusals = Vec::new();
    for stage in Stage::BOTH {
        let mut gaps =
            Vec::from_iter(GAPS.iter().filter(|(word, following)| has_construct(&stages[stage], word, following)));
        // Few stages get this far, so only those are preprocessed.
        if let Some(active) = gaps.first().and_then(|_| glsl::preprocess(stage, &stages[stage])) {
            gaps.retain(|(word, following)| has_construct(&active, word, following));
        }
        refusals.extend(gaps.into_iter().map(|&(word, _)| {
            let message = format!("RetroArch refuses the shader: its compiler lacks `{word}`");
            CompileError::new(Code::NotPortable, message, Position::Name(word.to_owned()))
        }));
    }
    refusals
}
