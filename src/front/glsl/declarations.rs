//! Cuts preprocessed GLSL into its top-level declarations.

use std::ops::Range;

use crate::preprocess::{Location, TokenKind, tokenize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape<'a> {
    /// A definition or a prototype.
    Function(&'a str),
    /// One private or constant variable, whose initialiser assigns to nothing else.
    Variable(&'a str),
    /// A line that starts with `#`.
    Directive,
    Other,
}

#[derive(Debug)]
pub struct Declaration<'a> {
    pub bytes: Range<usize>,
    pub shape: Shape<'a>,
    /// Its identifiers, less those after a `.`.
    pub words: Vec<&'a str>,
}

/// Qualifiers that make a variable part of the interface, and built-ins that write to an argument.
const NOT_PRIVATE: [&str; 14] = [
    "layout",
    "uniform",
    "in",
    "out",
    "buffer",
    "struct",
    "precision",
    "invariant",
    "modf",
    "frexp",
    "uaddCarry",
    "usubBorrow",
    "umulExtended",
    "imulExtended",
];

/// `None` if the brackets do not match.
pub fn split(text: &str) -> Option<Vec<Declaration<'_>>> {
    let mut declarations = Vec::new();
    let mut at = 0;
    while let Some(blank) = text.as_bytes()[at..].iter().position(|byte| !byte.is_ascii_whitespace()) {
        let declaration = next(text, at + blank)?;
        at = declaration.bytes.end;
        declarations.push(declaration);
    }
    Some(declarations)
}

fn next(text: &str, start: usize) -> Option<Declaration<'_>> {
    let bytes = text.as_bytes();
    if bytes[start] == b'#' {
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length + 1);
        return Some(Declaration { bytes: start..end, shape: Shape::Directive, words: Vec::new() });
    }
    let mut words = Vec::new();
    let mut tokens = tokenize(&text[start..], Location::default());
    let mut depth = 0u32;
    let mut previous = "";
    // The latest word outside brackets, before any initialiser or parameter list.
    let mut name = None;
    let mut is_function = false;
    let mut has_initialiser = false;
    let mut is_plain = true;
    let last = loop {
        let token = tokens.next()?;
        match (token.kind, token.text.as_bytes()) {
            (TokenKind::Identifier, _) if previous != "." => {
                words.push(token.text);
                name = if depth == 0 && !is_function && !has_initialiser { Some(token.text) } else { name };
            }
            (TokenKind::Identifier | TokenKind::Number, _) => {}
            (_, [bracket @ (b'(' | b'[' | b'{')]) => {
                is_function |= *bracket == b'(' && depth == 0 && !has_initialiser && name != Some("layout");
                depth += 1;
            }
            (_, b")" | b"]" | b"}") => depth = depth.checked_sub(1)?,
            (_, b"=") if depth == 0 && !has_initialiser => has_initialiser = true,
            (_, b"==" | b"!=" | b"<=" | b">=") => {}
            (_, [.., b'='] | b"++" | b"--") => is_plain = false,
            (_, b",") => is_plain &= depth > 0,
            // Only a directive inside a declaration, or a string, holds these.
            (_, [b'#' | b'"', ..]) => return None,
            _ => {}
        }
        if depth == 0 && (token.text == ";" || token.text == "}" && is_function) {
            break token.text;
        }
        previous = token.text;
    };
    let shape = match name {
        Some(name) if is_function => Shape::Function(name),
        Some(name) if is_plain && !words.iter().any(|word| NOT_PRIVATE.contains(word)) => Shape::Variable(name),
        _ => Shape::Other,
    };
    Some(Declaration { bytes: start..text.substr_range(last)?.end, shape, words })
}
