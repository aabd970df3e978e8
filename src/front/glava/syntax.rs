//! What GLava adds within a line: `#RRGGBB` colours and `@name:default` bindings.

use std::collections::BTreeMap;

use super::requests::colour;
use crate::base::Code;
use crate::base::diagnostic::{Place, Result};
use crate::base::text::word_length;
use crate::preprocess::{Location, Token, TokenKind, parse_integer, tokenize};

/// Before a binding's name, for the macro that takes its default.
pub const BINDING: &str = "sfx_bound_";

/// What a binding's defaults have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    Colour([f32; 4]),
    /// Such as a gradient.
    Colours,
    Number(Number),
    /// No parameter can stand for it.
    Other,
}

/// The bindings that have been met, each with its first place.
#[derive(Default)]
pub struct Colours(pub BTreeMap<String, (Fallback, Place)>);

/// A numeric literal, with any signs and parentheses around it.
#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub value: f32,
    /// In GLSL.
    pub type_name: &'static str,
    /// An odd number of `-` precede the literal.
    pub is_negated: bool,
}

impl Number {
    /// `None` also for one that a float parameter cannot hold exactly.
    pub fn parse(mut tokens: &[Token]) -> Option<Self> {
        let mut is_negated = false;
        let text = loop {
            tokens = match tokens {
                [Token { kind: TokenKind::Number, text, .. }] => break text,
                [Token { text: "(", .. }, inner @ .., Token { text: ")", .. }] => inner,
                [Token { text: sign @ ("+" | "-"), .. }, rest @ ..] => {
                    is_negated ^= *sign == "-";
                    rest
                }
                _ => return None,
            };
        };
        let (magnitude, type_name) = match parse_integer(text) {
            Some((_, true)) if is_negated => return None,
            Some((value, is_unsigned)) => (value as f32, if is_unsigned { "uint" } else { "int" }),
            None => (
                text.trim_end_matches(['f', 'F']).parse().ok().filter(|_| text.contains(['.', 'e', 'E', 'f', 'F']))?,
                "float",
            ),
        };
        let value = if is_negated { -magnitude } else { magnitude };
        (magnitude < (1 << f32::MANTISSA_DIGITS) as f32).then_some(Self { value, type_name, is_negated })
    }
}

/// What one file's code so far means for its next part.
#[derive(Default)]
pub struct SyntaxState {
    /// The logical line has begun, so a `#` starts no directive.
    pub is_within_line: bool,
    parenthesis_depth: usize,
    /// For each binding whose default is a call, the depth outside that call.
    open_calls: Vec<usize>,
}

impl Colours {
    /// Appends `code`, which has no comment, to `output`. A binding becomes a call of its macro.
    pub fn replace(&mut self, code: &str, state: &mut SyntaxState, place: &Place, output: &mut String) -> Result<()> {
        let mut rest = code;
        // For a binding whose default is no call, the length of `rest` after that.
        let mut default_end = None;
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let (word, after_word) = after.split_at(if matches!(first, '#' | '@') { word_length(after) } else { 0 });
            rest = match first {
                '#' if after.starts_with('#') => {
                    *output += "##";
                    &after[1..]
                }
                '#' if state.is_within_line => {
                    let message = || format!("`#{word}` is no colour; write #RRGGBB or #RRGGBBAA");
                    *output += &literal(colour(word).ok_or_else(|| place.error(Code::BadDirective, message()))?);
                    after_word
                }
                '@' if !word.is_empty() => {
                    let default = after_word.strip_prefix(':');
                    let (head, tail) = default.map_or(("#ffffff", ""), |text| text.split_at(measure_default(text)));
                    self.note(word, head, tail, place);
                    *output += &format!(" {BINDING}{word}({}", if default.is_some() { "" } else { "vec4(1.0))" });
                    if tail.starts_with('(') {
                        state.open_calls.push(state.parenthesis_depth);
                    } else if default.is_some() {
                        default_end = Some(tail.len());
                    }
                    default.unwrap_or(after_word)
                }
                _ => {
                    output.push(first);
                    state.parenthesis_depth = match first {
                        '(' => state.parenthesis_depth + 1,
                        ')' => state.parenthesis_depth.saturating_sub(1),
                        _ => state.parenthesis_depth,
                    };
                    if first == ')' && state.open_calls.pop_if(|depth| *depth == state.parenthesis_depth).is_some() {
                        output.push(')');
                    }
                    after
                }
            };
            state.is_within_line |= !first.is_whitespace();
            if default_end.take_if(|end| *end >= rest.len()).is_some() {
                output.push(')');
            }
        }
        Ok(())
    }

    /// `head` is the default up to any `(`, and `tail` the rest of the line.
    fn note(&mut self, name: &str, head: &str, tail: &str, place: &Place) {
        let text = head.trim();
        // A number may stand in parentheses.
        let call_length = if tail.starts_with('(') {
            tail.bytes().take(64).position(|byte| byte == b')').map_or(0, |end| end + 1)
        } else {
            0
        };
        let tokens = Vec::from_iter(
            [text, &tail[..call_length]].into_iter().flat_map(|code| tokenize(code, Location::default())),
        );
        let own = match (text.strip_prefix('#').and_then(colour), Number::parse(&tokens)) {
            (Some(colour), _) => Fallback::Colour(colour),
            (_, Some(number)) => Fallback::Number(number),
            _ if ["fg", "bg"].contains(&name)
                || text.starts_with("vec4")
                || text == "mix" && tail.starts_with("(#") =>
            {
                Fallback::Colours
            }
            _ => Fallback::Other,
        };
        let (common, _) = self.0.entry(name.into()).or_insert((own, place.clone()));
        *common = match (*common, own) {
            (earlier, own) if earlier == own => own,
            (Fallback::Number(earlier), Fallback::Number(number)) if earlier.value == number.value => own,
            (Fallback::Colour(_) | Fallback::Colours, Fallback::Colour(_) | Fallback::Colours) => Fallback::Colours,
            _ => Fallback::Other,
        };
    }
}

pub fn literal([red, green, blue, alpha]: [f32; 4]) -> String {
    format!("vec4({red:.6}, {green:.6}, {blue:.6}, {alpha:.6})")
}

/// The length of the word, number or colour that a default starts with, and of any signs before that.
fn measure_default(text: &str) -> usize {
    let signs = text.len() - text.trim_start_matches([' ', '#', '+', '-', '!', '~']).len();
    let rest = &text[signs..];
    let number = tokenize(rest, Location::default()).next().filter(|token| token.kind == TokenKind::Number);
    let number = number.filter(|token| !token.has_leading_space && !text[..signs].ends_with('#'));
    signs + number.map_or_else(|| word_length(rest), |token| token.text.len())
}
