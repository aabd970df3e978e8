//! Preprocessing tokens, from text and back to text.

use super::Location;
use super::comments::measure_string;
use crate::base::text::word_length;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Identifier,
    /// With any suffix, valid or not.
    Number,
    /// With its quotes.
    String,
    /// An operator, or any other character.
    Punctuator,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub has_leading_space: bool,
    /// It named a macro during that macro's own expansion, and so is never expanded.
    pub(super) is_painted: bool,
    /// For a token of a macro's body, the line that uses the outermost macro.
    pub location: Location,
    /// The line on which it is spelt.
    pub origin: Location,
}

impl<'a> Token<'a> {
    /// For the tokens that are rendered next. `text` may be several.
    pub fn replace_text(self, text: &'a str) -> Self {
        Self { text, has_leading_space: true, ..self }
    }
}

/// `code` is a part of one line, and has no comment.
pub fn tokenize(code: &str, location: Location) -> impl Iterator<Item = Token<'_>> {
    let mut rest = code;
    std::iter::from_fn(move || {
        let start = rest.trim_start();
        let has_leading_space = start.len() < rest.len();
        let (kind, length) = measure_token(start)?;
        let text;
        (text, rest) = start.split_at(length);
        Some(Token { text, kind, has_leading_space, is_painted: false, location, origin: location })
    })
}

fn measure_token(text: &str) -> Option<(TokenKind, usize)> {
    let length = match *text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return Some((TokenKind::Number, measure_number(text))),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return Some((TokenKind::Identifier, word_length(text))),
        [b'"', ..] if let Some(length) = measure_string(text) => return Some((TokenKind::String, length)),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => 3,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!', b'=', ..] => 2,
        [first @ (b'+' | b'-' | b'&' | b'|' | b'^' | b'<' | b'>' | b'#' | b':'), second, ..] if first == second => 2,
        _ => text.chars().next()?.len_utf8(),
    };
    Some((TokenKind::Punctuator, length))
}

/// Unlike C's rule, this ends a number before a swizzle (`1.xxx`) and before the sign in `0xe+1`.
fn measure_number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let skip_digits = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = skip_digits(0);
    if bytes.get(end) == Some(&b'.') && !text[end + 1..].starts_with(['x', 'y', 'z', 'w', 'r', 'g', 'b', 'a']) {
        end = skip_digits(end + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end = skip_digits(end + 2);
    }
    end + word_length(&text[end..])
}

/// The value of a decimal, octal or hexadecimal literal, and whether it has the suffix `u`.
pub fn parse_integer(text: &str) -> Option<(u64, bool)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    Some((value.ok()?, text[digits.len()..].contains(['u', 'U'])))
}

/// One line of text that has exactly these tokens.
pub fn render_tokens(tokens: &[Token]) -> String {
    let mut text = String::new();
    append_tokens(tokens, &mut text);
    text
}

/// A line of text for each run of tokens with one location, and the location of each line.
pub fn render_lines(tokens: &[Token]) -> (String, Vec<Location>) {
    let mut text = String::new();
    let mut locations = Vec::new();
    for line in tokens.chunk_by(|left, right| left.location == right.location) {
        append_tokens(line, &mut text);
        text.push('\n');
        locations.push(line[0].location);
    }
    (text, locations)
}

fn append_tokens(tokens: &[Token], text: &mut String) {
    text.extend(tokens.first().map(|token| token.text));
    for [previous, token] in tokens.array_windows() {
        if token.has_leading_space || would_merge(previous, token) {
            text.push(' ');
        }
        text.push_str(token.text);
    }
}

fn would_merge(left: &Token, right: &Token) -> bool {
    use TokenKind::{Identifier, Number, Punctuator};
    let is_operator = |token: &Token| token.text.starts_with(|first| "+-*/%&|^<>=!#:.\"".contains(first));
    match (left.kind, right.kind) {
        (Identifier | Number, Identifier | Number) => true,
        (Number, Punctuator) => right.text.starts_with('.') || left.text.ends_with(['e', 'E']),
        (Punctuator, Number) => left.text.ends_with('.'),
        (Punctuator, Punctuator) => is_operator(left) && is_operator(right),
        _ => false,
    }
}
