//! Consumes tokens, and bounds the parser's recursion.

use super::Translator;
use crate::base::compile_error::Result;
use crate::base::{Code, limits};
use crate::preprocess::TokenKind;

const KEYWORDS: [&str; 19] = [
    "break", "case", "const", "continue", "default", "discard", "do", "else", "false", "for", "if", "return", "static",
    "struct", "switch", "true", "typedef", "void", "while",
];

impl<'a> Translator<'a> {
    /// Empty past the end.
    pub(super) fn peek_at(&self, offset: usize) -> &'a str {
        self.tokens.get(self.index + offset).map_or("", |token| token.text)
    }

    pub(super) fn peek(&self) -> &'a str {
        self.peek_at(0)
    }

    pub(super) fn is_identifier_at(&self, offset: usize) -> bool {
        self.tokens.get(self.index + offset).is_some_and(|token| token.kind == TokenKind::Identifier)
    }

    pub(super) fn advance(&mut self) -> &'a str {
        let Some(token) = self.tokens.get(self.index) else { return "" };
        self.index += 1;
        self.emitter.line = token.location.line;
        token.text
    }

    pub(super) fn accept(&mut self, text: &str) -> bool {
        self.peek() == text && !self.advance().is_empty()
    }

    pub(super) fn fail_unexpected<T>(&mut self, expected: &str) -> Result<T> {
        let found = match self.advance() {
            "" => "the end of the file".into(),
            text => format!("`{text}`"),
        };
        self.emitter.fail(format!("expected {expected}, and found {found}"))
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { self.fail_unexpected(&format!("`{text}`")) }
    }

    pub(super) fn expect_identifier(&mut self) -> Result<&'a str> {
        if self.is_identifier_at(0) && !KEYWORDS.contains(&self.peek()) {
            Ok(self.advance())
        } else {
            self.fail_unexpected("a name")
        }
    }

    /// Skips from `open` to its `close`, if `open` is next.
    pub(super) fn skip_group(&mut self, open: &str, close: &str) -> Result<bool> {
        let mut depth = usize::from(self.accept(open));
        let is_present = depth > 0;
        while depth > 0 {
            match self.advance() {
                "" => return self.fail_unexpected(&format!("`{close}`")),
                text => depth = depth + usize::from(text == open) - usize::from(text == close),
            }
        }
        Ok(is_present)
    }

    /// Those of a declaration change no value.
    pub(super) fn skip_attributes(&mut self) -> Result<()> {
        while self.skip_group("[", "]")? {}
        Ok(())
    }

    /// Semantics, registers and annotations. The effect's contract decides all that they could.
    pub(super) fn skip_semantics(&mut self) -> Result<()> {
        while self.accept(":") {
            self.expect_identifier()?;
            self.skip_group("(", ")")?;
        }
        self.skip_group("<", ">").map(drop)
    }

    pub(super) fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting_depth += 1;
        if self.nesting_depth > limits::HLSL_NESTING {
            let message = format!("the code nests deeper than the limit of {}", limits::HLSL_NESTING);
            return Err(self.emitter.make_error(Code::Limit, message));
        }
        parse(self).inspect(|_| self.nesting_depth -= 1)
    }
}
