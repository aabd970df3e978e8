//! Runs a pass's lines through the preprocessor, with the host's macros and `#expand`.

use super::expand::Text;
use super::requests;
use super::syntax::{BINDING, Colours};
use crate::base::text::{directive, has_word};
use crate::base::{Code, diagnostic, limits};
use crate::preprocess::{Arena, Location, Output, Policy, Preprocessor, Result, render_tokens};

/// What OpenGL 3.3 promises a fragment stage. It also bounds `#expand`.
pub const UNIFORM_LIMIT: u32 = 1_024;
/// The file of a binding's macro. Its line is the binding's index, which lets the macro's tokens be found again.
pub const BINDING_FILE: u32 = u32::MAX;

pub struct Host<'a> {
    pub macros: Vec<(String, String)>,
    pub colours: &'a Colours,
    pub arena: &'a Arena,
}

impl<'a> Host<'a> {
    /// `None` if the pass disables itself. `epilogue` is shaderfx's code that uses the text's macros, and has the line
    /// at which the first file ends.
    pub fn preprocess(&self, text: &'a Text, epilogue: &'a str) -> diagnostic::Result<Option<Output<'a>>> {
        let output = self.run_preprocessor(text, epilogue);
        output.map_err(|error| text.get_source_location(error.location).error(error.code, error.message))
    }

    fn run_preprocessor(&self, text: &'a Text, epilogue: &'a str) -> Result<Option<Output<'a>>> {
        let policy = Policy { rejects_function_redefinition: true, reports_definitions: true, ..Policy::default() };
        let mut preprocessor = Preprocessor::new(policy, self.arena);
        for (name, body) in &self.macros {
            preprocessor.define(self.arena.alloc_str(&format!("{name} {body}")), Location::default())?;
        }
        for (line, name) in (0..).zip(self.colours.0.keys()) {
            let definition = self.arena.alloc_str(&format!("{BINDING}{name}(value) (value)"));
            preprocessor.define(definition, Location { file: BINDING_FILE, line })?;
        }
        for line in &text.lines {
            let code = match directive(&line.code).filter(|_| !preprocessor.is_in_comment()) {
                Some(("expand" | "EXPAND", operands)) => self.repeat_macro(operands, line.location)?,
                // GLava looks for this in the compiler's log, so no later error counts.
                Some(("error", message)) if preprocessor.is_active() && has_word(message, "__disablestage") => {
                    return Ok(None);
                }
                _ => &line.code,
            };
            preprocessor.push_line(code, line.location)?;
        }
        let end = text.get_end();
        // The empty line ends one that a backslash continues.
        [""].into_iter().chain(epilogue.lines()).try_for_each(|line| preprocessor.push_line(line, end))?;
        let output = preprocessor.finish()?;
        let is_known = |name| matches!(name, "define" | "extension" | "line" | "pragma" | "version");
        if let Some(directive) = output.directives.iter().find(|directive| !is_known(directive.name)) {
            let message = match directive.name {
                "error" => format!("#error {}", render_tokens(&directive.operands)),
                name => format!("`#{name}` is not a directive"),
            };
            return Err(directive.location.error(Code::BadDirective, message));
        }
        Ok(Some(output))
    }

    /// The code for `#expand`.
    fn repeat_macro(&self, operands: &str, location: Location) -> Result<&'a str> {
        let &[name, count, ..] = &requests::arguments(operands)[..] else {
            return Err(location.error(Code::BadDirective, "`#expand` takes a macro and a count"));
        };
        let constant = self.macros.iter().find(|(own, _)| own == count).map(|(_, value)| value.as_str());
        let count = constant.unwrap_or(count).parse().ok().filter(|&count: &u32| count <= UNIFORM_LIMIT);
        let message = format!("the count of `#expand` is a constant of the host's, or a number up to {UNIFORM_LIMIT}");
        let count = count.ok_or_else(|| location.error(Code::BadDirective, message))?;
        if self.arena.allocated_bytes() + count as usize * name.len() > limits::EXPANDED_SOURCE_BYTES {
            let limit = limits::EXPANDED_SOURCE_BYTES >> 20;
            return Err(location.error(Code::Limit, format!("`#expand` gives more than the limit of {limit} MiB")));
        }
        Ok(self.arena.alloc_str(&String::from_iter((0..count).map(|index| format!("{name}({index}); ")))))
    }
}
