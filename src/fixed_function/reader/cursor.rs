//! The parsers' view of a list of tokens.

use std::rc::Rc;

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};

/// Before preprocessing, a directive is one token, for its whole line.
pub struct Token {
    pub text: Rc<str>,
    pub place: Place,
    /// Into [`super::source::Source::files`].
    pub file_index: u32,
}

impl Token {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(Code::FixedFunction, message)
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub fn is_directive(&self) -> bool {
        self.text.starts_with('#')
    }
}

/// Reads tokens in turn.
pub struct Cursor<'a> {
    pub rest: &'a [Token],
    /// Stands for what comes after them.
    pub end: &'a Token,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> &'a Token {
        self.rest.first().unwrap_or(self.end)
    }

    pub fn is_at(&self, texts: &[&str]) -> bool {
        self.rest.len() >= texts.len() && self.rest.iter().zip(texts).all(|(token, text)| &*token.text == *text)
    }

    pub fn take(&mut self) -> &'a Token {
        self.rest.split_off_first().unwrap_or(self.end)
    }

    /// Takes the next token if it is this one.
    pub fn skip(&mut self, text: &str) -> bool {
        self.is_at(&[text]) && !self.take().text.is_empty()
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = self.rest.first().map_or("nothing more".into(), |token| format!("`{}`", token.text));
        self.peek().error(format!("expected {wanted}, and found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.skip(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self, wanted: &str) -> Result<&'a Token> {
        if self.rest.first().is_some_and(Token::is_word) { Ok(self.take()) } else { Err(self.unexpected(wanted)) }
    }

    /// Calls `parse` inside any number of parentheses, which a macro may have put around a name.
    pub fn parse_parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut depth = 0;
        while self.skip("(") {
            depth += 1;
        }
        let parsed = parse(self)?;
        (0..depth).try_for_each(|_| self.expect(")")).map(|()| parsed)
    }

    /// One of the words that `all` are named by.
    pub fn one_of<T: Copy + std::fmt::Display>(&mut self, all: &[T]) -> Result<T> {
        let found = all.iter().copied().find(|own| self.skip(&own.to_string()));
        found.ok_or_else(|| {
            self.unexpected(&format!("one of {}", Vec::from_iter(all.iter().map(T::to_string)).join(", ")))
        })
    }
}
