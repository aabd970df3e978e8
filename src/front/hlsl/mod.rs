//! Translates preprocessed HLSL, with its Shader Model 5 meaning, into GLSL 4.50 in which every conversion is explicit.
//!
//! glslang's own HLSL front end is deprecated, and its mistakes cannot be undone on its SPIR-V: it converts before a
//! compound assignment, reads a scalar cast as a diagonal matrix, and folds constants by GLSL's rules.
//!
//! There is one pass and no syntax tree. The [`Translator`] parses and resolves names, and the [`Emitter`] checks
//! types, folds constants and writes code.

mod access;
mod calls;
mod conversions;
mod cursor;
mod declarations;
mod emitter;
mod expressions;
mod functions;
mod intrinsics;
mod linear_algebra;
mod linker;
mod literal;
mod operators;
mod scopes;
mod statements;
mod textures;
mod type_specifiers;
mod types;
mod value;

use self::emitter::{Emitter, Unit};
use self::functions::{Function, FunctionContext};
use self::scopes::Scopes;
use crate::base::Stage;
use crate::base::compile_error::Result;
use crate::base::text::numbered_lines;
use crate::preprocess::{Location, Token, tokenize};

/// The GLSL around a translation.
pub struct Environment<'a> {
    pub stage: Stage,
    /// HLSL declarations of the structs, variables and functions that the surrounding GLSL has by the same names.
    pub declarations: &'a str,
    /// The HLSL prototype of the function that the surrounding GLSL calls. Its parameters have no names.
    pub entry_point: &'a str,
    /// Is added to the number of a source line in a `#line` directive.
    pub line_offset: u32,
}

struct Translator<'a> {
    tokens: &'a [Token<'a>],
    /// Of the next token.
    index: usize,
    nesting_depth: usize,
    /// The index at which the latest expression starts whose value is not used.
    discarded_expression_start: usize,
    /// The tokens are those of [`Environment::declarations`].
    is_external: bool,
    scopes: Scopes,
    functions: Vec<Function>,
    context: FunctionContext,
    /// The GLSL of the structs and the global variables.
    globals: String,
    /// `None` for a function that has only a prototype so far.
    units: Vec<Option<Unit>>,
    emitter: Emitter,
}

/// Only what the entry point reaches is written. Errors have the lines of `source`.
pub fn translate(source: &str, environment: &Environment) -> Result<String> {
    let texts = [environment.declarations, source, environment.entry_point];
    let [declarations, source, entry_point] = texts.map(|text| {
        Vec::from_iter(numbered_lines(text).flat_map(|(line, code)| tokenize(code, Location { file: 0, line })))
    });
    let mut translator = Translator {
        tokens: &[],
        index: 0,
        nesting_depth: 0,
        discarded_expression_start: usize::MAX,
        is_external: true,
        scopes: Scopes::default(),
        functions: Vec::new(),
        context: FunctionContext::default(),
        globals: String::new(),
        units: Vec::new(),
        emitter: Emitter::new(environment.stage, environment.line_offset),
    };
    for tokens in [&declarations, &source] {
        (translator.tokens, translator.index) = (tokens, 0);
        translator.scopes.open_file_scope();
        while translator.index < tokens.len() {
            translator.parse_global_declaration()?;
        }
        translator.is_external = false;
    }
    (translator.tokens, translator.index) = (&entry_point, 0);
    translator.link(environment.entry_point)
}
