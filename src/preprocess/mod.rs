//! The C-style preprocessor of every input language.
//!
//! [`walk_includes`] visits a file and those that it includes, under a language's [`IncludePolicy`]. The language
//! gives each line to a [`Preprocessor`], which has a [`Policy`] for the rest. The two are separate because RetroArch,
//! GLava and Iris paste includes first, and so follow them in comments and in false branches.

mod comments;
mod condition;
mod conditionals;
mod expansion;
mod includes;
mod lexer;
mod macros;
mod preprocessor;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

pub use bumpalo::Bump as Arena;
pub use comments::{CommentScanner, Segment};
pub use condition::get_precedence;
pub use conditionals::ConditionalStack;
pub use includes::{Include, IncludePolicy, OpenFile, walk_includes};
pub use lexer::{Token, TokenKind, parse_integer, render_lines, render_tokens, tokenize};
pub use preprocessor::{Directive, Output, Preprocessor};

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};

/// Where the languages' own preprocessors differ.
#[derive(Clone, Copy, Default)]
pub struct Policy {
    /// A different definition of a macro is an error if it has parameters. Otherwise it replaces the earlier one.
    pub rejects_function_redefinition: bool,
    /// A condition reads `1.5` as 1 and `1.5e1` as 10. Otherwise that is an error.
    pub truncates_floats: bool,
    /// Each `#define` that takes effect is also among [`Output::directives`].
    pub reports_definitions: bool,
    /// A macro with parameters can be defined and tested, and is never expanded.
    pub skips_function_macros: bool,
    /// An identifier after a `.` is never expanded.
    pub skips_member_names: bool,
    /// A condition reads `1u` as a signed 1.
    pub ignores_unsigned: bool,
    /// A malformed directive is recorded in [`Output::recovered_errors`], and preprocessing continues as in jcpp.
    pub recovers_from_errors: bool,
}

impl Policy {
    /// Returns `error` in `Ok` if preprocessing continues after it.
    fn recover(self, error: Error) -> Result<Error> {
        if self.recovers_from_errors && error.code == Code::BadDirective { Ok(error) } else { Err(error) }
    }
}

/// A line, counted from 1, of the file at an index in the language's own list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: u32,
    pub line: u32,
}

impl Location {
    pub fn error(self, code: Code, message: impl Into<String>) -> Error {
        Error { location: self, code, message: message.into() }
    }
}

#[derive(Debug)]
pub struct Error {
    pub location: Location,
    pub code: Code,
    pub message: String,
}

impl Error {
    /// `path` is that of `self.location.file`.
    pub fn into_diagnostic(self, path: &Arc<Path>) -> Diagnostic {
        Place::new(path, self.location.line).error(self.code, self.message)
    }
}

pub type Result<T> = std::result::Result<T, Error>;
