//! From physical lines to expanded tokens: line splicing, comments, conditionals and definitions.

use rustc_hash::FxHashSet;

use super::condition::evaluate_condition;
use super::expansion::Expander;
use super::macros::get_macro_name;
use super::{Arena, CommentScanner, ConditionalStack, Error, Location, Policy, Result, Segment, Token, tokenize};
use crate::base::Code;

/// A directive in an active branch that is the language's own to interpret, such as `#error` or `#version`.
pub struct Directive<'a> {
    pub name: &'a str,
    /// Not expanded.
    pub operands: Vec<Token<'a>>,
    pub location: Location,
}

pub struct Output<'a> {
    pub tokens: Vec<Token<'a>>,
    pub directives: Vec<Directive<'a>>,
    /// The [`Token::origin`] of each token whose value or spelling the preprocessor itself has used.
    pub consumed_origins: FxHashSet<Location>,
    pub recovered_errors: Vec<Error>,
}

/// What the logical line has turned out to be. It goes on past a line break in a block comment.
#[derive(Clone, Copy, PartialEq)]
enum LineState {
    Blank,
    Text,
    Directive,
}

pub struct Preprocessor<'a> {
    policy: Policy,
    expander: Expander<'a>,
    conditionals: ConditionalStack,
    comments: CommentScanner,
    comment_start: Location,
    /// The lines so far that end in a backslash, joined, and the location of the first.
    spliced: Option<(String, Location)>,
    state: LineState,
    directive_tokens: Vec<Token<'a>>,
    /// The text since the macro table last changed. A call may span lines and conditionals.
    pending: Vec<Token<'a>>,
    tokens: Vec<Token<'a>>,
    directives: Vec<Directive<'a>>,
    recovered_errors: Vec<Error>,
}

impl<'a> Preprocessor<'a> {
    /// `arena` holds the text of spliced lines and pasted tokens.
    pub fn new(policy: Policy, arena: &'a Arena) -> Self {
        Self {
            policy,
            expander: Expander::new(policy, arena),
            conditionals: ConditionalStack::default(),
            comments: CommentScanner::default(),
            comment_start: Location::default(),
            spliced: None,
            state: LineState::Blank,
            directive_tokens: Vec::new(),
            pending: Vec::new(),
            tokens: Vec::new(),
            directives: Vec::new(),
            recovered_errors: Vec::new(),
        }
    }

    /// `definition` is what would follow `#define`, with no comment.
    pub fn define(&mut self, definition: &'a str, location: Location) -> Result<()> {
        self.expand_pending()?;
        self.expander.macros.define(&Vec::from_iter(tokenize(definition, location)), self.policy, location)
    }

    /// Whether the next line lies in a branch that is compiled.
    pub fn is_active(&self) -> bool {
        self.conditionals.is_active()
    }

    /// Whether the next line starts in a block comment.
    pub fn is_in_comment(&self) -> bool {
        self.comments.is_in_block
    }

    /// `line` is a physical line with no line ending.
    pub fn push_line(&mut self, line: &'a str, location: Location) -> Result<()> {
        if let Some(start) = line.strip_suffix('\\') {
            self.spliced.get_or_insert((String::new(), location)).0.push_str(start);
            return Ok(());
        }
        let (mut rest, location) = match self.spliced.take() {
            Some((start, first)) => (&*self.expander.arena.alloc_str(&(start + line)), first),
            None => (line, location),
        };
        while let Some(segment) = self.comments.take_segment(&mut rest) {
            match segment {
                Segment::Code(code) => self.push_code(code, location),
                Segment::BlockStart(_) => self.comment_start = location,
                Segment::BlockEnd | Segment::LineComment(_) => {}
            }
        }
        if self.is_in_comment() || std::mem::replace(&mut self.state, LineState::Blank) != LineState::Directive {
            return Ok(());
        }
        let mut tokens = std::mem::take(&mut self.directive_tokens);
        self.apply_directive(&tokens)?;
        tokens.clear();
        self.directive_tokens = tokens;
        Ok(())
    }

    /// Expands `tokens` with the macros that are defined now.
    pub fn expand(&mut self, tokens: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let mut expanded = Vec::new();
        self.expander.expand(tokens, &mut expanded).map(|()| expanded)
    }

    pub fn finish(mut self) -> Result<Output<'a>> {
        if self.spliced.is_some() {
            self.push_line("", Location::default())?;
        }
        if self.is_in_comment() {
            return Err(self.comment_start.error(Code::BadDirective, "the comment has no `*/`"));
        }
        self.recover(self.conditionals.check_closed())?;
        self.expand_pending()?;
        Ok(Output {
            tokens: self.tokens,
            directives: self.directives,
            consumed_origins: self.expander.consumed_origins,
            recovered_errors: self.recovered_errors,
        })
    }

    fn recover(&mut self, result: Result<()>) -> Result<()> {
        self.recovered_errors.extend(result.err().map(|error| self.policy.recover(error)).transpose()?);
        Ok(())
    }

    fn push_code(&mut self, code: &'a str, location: Location) {
        if self.state == LineState::Blank {
            self.state = match code.trim_start().as_bytes() {
                [] => return,
                [b'#', ..] => LineState::Directive,
                _ => LineState::Text,
            };
        }
        let destination = match self.state {
            LineState::Directive => &mut self.directive_tokens,
            _ if self.conditionals.is_active() => &mut self.pending,
            _ => return,
        };
        let mut tokens = tokenize(code, location);
        // A line break or a comment precedes it.
        destination.extend(tokens.next().map(|first| Token { has_leading_space: true, ..first }));
        destination.extend(tokens);
    }

    fn expand_pending(&mut self) -> Result<()> {
        self.expander.expand(&self.pending, &mut self.tokens)?;
        self.pending.clear();
        Ok(())
    }

    fn apply_directive(&mut self, tokens: &[Token<'a>]) -> Result<()> {
        let [Token { location, .. }, Token { text: name, .. }, ref operands @ ..] = *tokens else { return Ok(()) };
        let result = match name {
            // jcpp would drop the rest of the text, so there is no recovery.
            "else" | "elif" if self.conditionals.is_empty() => {
                return self.conditionals.apply_directive(name, location, || Ok(None));
            }
            _ if ConditionalStack::is_directive(name) => self.conditionals.apply_directive(name, location, || {
                let (is_true, error) = evaluate_directive(&mut self.expander, name, operands, self.policy, location)
                    .or_else(|error| self.policy.recover(error).map(|error| (name.ends_with("def"), Some(error))))?;
                self.recovered_errors.extend(error);
                Ok(Some(is_true))
            }),
            _ if !self.is_active() => Ok(()),
            "define" => {
                let report = || Directive { name, operands: operands.into(), location };
                self.directives.extend(self.policy.reports_definitions.then(report));
                self.expand_pending()?;
                self.expander.macros.define(operands, self.policy, location)
            }
            "undef" => {
                self.expand_pending()?;
                get_macro_name(name, operands, location).map(|name| self.expander.macros.remove(name))
            }
            _ => {
                self.directives.push(Directive { name, operands: operands.into(), location });
                Ok(())
            }
        };
        self.recover(result)
    }
}

fn evaluate_directive<'a>(
    expander: &mut Expander<'a>,
    name: &str,
    operands: &[Token<'a>],
    policy: Policy,
    location: Location,
) -> Result<(bool, Option<Error>)> {
    if name.ends_with("def") {
        return Ok((expander.macros.contains(get_macro_name(name, operands, location)?) == (name == "ifdef"), None));
    }
    let mut tokens = Vec::new();
    expander.is_in_condition = true;
    let result = expander.expand(operands, &mut tokens);
    expander.is_in_condition = false;
    result?;
    expander.consumed_origins.extend(tokens.iter().map(|token| token.origin));
    evaluate_condition(&tokens, policy, location)
}
