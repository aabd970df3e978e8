//! Macro replacement, as section 6.10.3 of the C standard defines it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::macros::{Macro, MacroTable};
use super::{Arena, Location, Policy, Result, Token, TokenKind, render_tokens, tokenize};
use crate::base::{Code, limits};

/// A token counts once more towards [`limits::MACRO_TOKENS`] for each such length, which bounds the output's size.
const BYTES_PER_TOKEN: usize = 32;

pub struct Expander<'a> {
    pub macros: MacroTable<'a>,
    pub arena: &'a Arena,
    /// The origins of the tokens that a condition, `#` or `##` has consumed.
    pub consumed_origins: FxHashSet<Location>,
    pub is_in_condition: bool,
    policy: Policy,
    token_count: usize,
    depth: usize,
}

/// The tokens that are still to be scanned: those of the open macros, then the text.
struct Input<'a, 'b> {
    text: &'b [Token<'a>],
    /// The next token is last.
    replacements: Vec<Token<'a>>,
    /// Each with the length of `replacements` at which its tokens are used up.
    open_macros: Vec<(Rc<Macro<'a>>, usize)>,
}

impl<'a> Input<'a, '_> {
    fn peek(&self) -> Option<&Token<'a>> {
        self.replacements.last().or(self.text.first())
    }

    fn take(&mut self) -> Option<Token<'a>> {
        while let Some((finished, _)) = self.open_macros.pop_if(|(_, end)| *end == self.replacements.len()) {
            finished.is_expanding.set(false);
        }
        self.replacements.pop().or_else(|| self.text.split_off_first().copied())
    }

    fn accept(&mut self, text: &str) -> bool {
        self.peek().is_some_and(|token| token.text == text) && self.take().is_some()
    }
}

impl<'a> Expander<'a> {
    pub fn new(policy: Policy, arena: &'a Arena) -> Self {
        let (macros, consumed_origins) = Default::default();
        Self { macros, arena, consumed_origins, is_in_condition: false, policy, token_count: 0, depth: 0 }
    }

    /// Appends `text`, with its macros replaced, to `output`.
    pub fn expand(&mut self, text: &[Token<'a>], output: &mut Vec<Token<'a>>) -> Result<()> {
        let mut input = Input { text, replacements: Vec::new(), open_macros: Vec::new() };
        while let Some(mut token) = input.take() {
            token.is_painted |= self.policy.skips_member_names && output.last().is_some_and(|last| last.text == ".");
            match self.find_macro(&mut token) {
                Some(definition) if definition.parameter_count.is_some() && self.policy.skips_function_macros => {
                    output.push(token);
                }
                Some(definition) if definition.parameter_count.is_none() || input.accept("(") => {
                    let arguments = self.collect_arguments(&definition, &token, &mut input)?;
                    let replacement = self.substitute(&definition, &token, &arguments)?;
                    definition.is_expanding.set(true);
                    input.open_macros.push((definition, input.replacements.len()));
                    input.replacements.extend(replacement.into_iter().rev());
                }
                _ if token.text == "__LINE__" => output.push(self.make_number(token.location.line, token)),
                _ if token.text == "defined" && self.is_in_condition => {
                    let is_defined = self.macros.contains(take_defined_operand(&mut input, token.location)?);
                    output.push(self.make_number(is_defined.into(), token));
                }
                _ => output.push(token),
            }
        }
        Ok(())
    }

    fn make_number(&self, value: u32, replaced: Token<'a>) -> Token<'a> {
        Token { text: self.arena.alloc_str(&value.to_string()), kind: TokenKind::Number, ..replaced }
    }

    /// Paints a token that names an open macro.
    fn find_macro(&self, token: &mut Token<'a>) -> Option<Rc<Macro<'a>>> {
        if token.kind != TokenKind::Identifier || token.is_painted {
            return None;
        }
        let definition = self.macros.get(token.text)?;
        token.is_painted = definition.is_expanding.get();
        (!token.is_painted).then(|| Rc::clone(definition))
    }

    fn count_tokens(&mut self, tokens: &[Token], name: &Token) -> Result<()> {
        self.token_count += 1 + tokens.iter().map(|token| 1 + token.text.len() / BYTES_PER_TOKEN).sum::<usize>();
        if self.token_count > limits::MACRO_TOKENS {
            let message = format!("macros expand to more than the limit of {} tokens", limits::MACRO_TOKENS);
            return Err(name.location.error(Code::Limit, message));
        }
        Ok(())
    }

    /// `input` is after the `(`.
    fn collect_arguments(
        &mut self,
        definition: &Macro,
        name: &Token,
        input: &mut Input<'a, '_>,
    ) -> Result<Vec<Vec<Token<'a>>>> {
        let Some(expected_count) = definition.parameter_count else { return Ok(Vec::new()) };
        let error =
            |problem: &str| name.location.error(Code::BadDirective, format!("the macro `{}` {problem}", name.text));
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut depth = 0;
        loop {
            let mut token = input.take().ok_or_else(|| error("has no `)` after its arguments"))?;
            let takes_commas = depth > 0 || definition.is_variadic && arguments.len() + 1 == expected_count;
            match token.text {
                ")" if depth == 0 => break,
                "," if !takes_commas => arguments.push(std::mem::take(&mut argument)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    self.find_macro(&mut token);
                    argument.push(token);
                }
            }
        }
        if expected_count > 0 || !arguments.is_empty() || !argument.is_empty() {
            arguments.push(argument);
        }
        if definition.is_variadic && arguments.len() + 1 == expected_count {
            arguments.push(Vec::new());
        }
        if arguments.len() != expected_count {
            return Err(error(&format!("takes {expected_count} arguments, and has {}", arguments.len())));
        }
        arguments.iter().try_for_each(|argument| self.count_tokens(argument, name))?;
        Ok(arguments)
    }

    fn expand_argument(&mut self, argument: &[Token<'a>], name: &Token) -> Result<Vec<Token<'a>>> {
        self.depth += 1;
        if self.depth > limits::MACRO_NESTING {
            let message = format!("macro arguments nest deeper than the limit of {}", limits::MACRO_NESTING);
            return Err(name.location.error(Code::Limit, message));
        }
        let mut expanded = Vec::new();
        self.expand(argument, &mut expanded)?;
        self.depth -= 1;
        Ok(expanded)
    }

    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        name: &Token<'a>,
        arguments: &[Vec<Token<'a>>],
    ) -> Result<Vec<Token<'a>>> {
        let mut expanded_arguments: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::with_capacity(definition.body.len());
        // Where the left operand of a `##` starts in `result`.
        let mut operand_start = 0;
        let mut body = &definition.body[..];
        self.count_tokens(&[], name)?;
        while !body.is_empty() {
            let is_right_operand = body.len() > 1 && body[0].0.text == "##" && body.split_off_first().is_some();
            let &(token, parameter) = body.split_off_first().expect("`##` is not last");
            let start = result.len();
            match (parameter, body) {
                (None, [(_, Some(index)), rest @ ..]) if token.text == "#" => {
                    result.push(self.stringify(&arguments[*index], Token { location: name.location, ..token }));
                    body = rest;
                }
                (None, _) => result.push(Token { location: name.location, ..token }),
                (Some(index), _) if is_right_operand || body.first().is_some_and(|(next, _)| next.text == "##") => {
                    result.extend(&arguments[index]);
                }
                (Some(index), _) => {
                    if expanded_arguments[index].is_none() {
                        expanded_arguments[index] = Some(self.expand_argument(&arguments[index], name)?);
                    }
                    result.extend(expanded_arguments[index].iter().flatten());
                }
            }
            self.count_tokens(&result[start..], name)?;
            if let Some(first) = result.get_mut(start) {
                first.has_leading_space = token.has_leading_space;
            }
            if !is_right_operand {
                operand_start = start;
            } else if operand_start < start && start < result.len() {
                let pasted = self.paste(&result[start - 1], &result[start]);
                self.count_tokens(&pasted, name)?;
                result.splice(start - 1..=start, pasted);
            }
        }
        if let Some(first) = result.first_mut() {
            first.has_leading_space = name.has_leading_space;
        }
        Ok(result)
    }

    fn stringify(&mut self, argument: &[Token<'a>], operator: Token<'a>) -> Token<'a> {
        self.consumed_origins.extend(argument.iter().map(|token| token.origin));
        let text = render_tokens(argument).replace('\\', "\\\\").replace('"', "\\\"");
        Token { text: self.arena.alloc_str(&format!("\"{text}\"")), kind: TokenKind::String, ..operator }
    }

    /// Gives several tokens where the text is not one, as the preprocessors of Direct3D and Iris do.
    fn paste(&mut self, left: &Token<'a>, right: &Token<'a>) -> Vec<Token<'a>> {
        self.consumed_origins.extend([left.origin, right.origin]);
        let text = self.arena.alloc_str(&[left.text, right.text].concat());
        let mut tokens = Vec::from_iter(tokenize(text, left.location));
        tokens[0].has_leading_space = left.has_leading_space;
        tokens
    }
}

fn take_defined_operand<'a>(input: &mut Input<'a, '_>, location: Location) -> Result<&'a str> {
    let has_parenthesis = input.accept("(");
    match input.take() {
        Some(name) if name.kind == TokenKind::Identifier && (!has_parenthesis || input.accept(")")) => Ok(name.text),
        _ => Err(location.error(Code::BadDirective, "expected `defined NAME` or `defined(NAME)`")),
    }
}
