//! The macro table, and the parser of `#define`.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Location, Policy, Result, Token, TokenKind};
use crate::base::Code;

pub struct Macro<'a> {
    /// `None` for an object-like macro.
    pub parameter_count: Option<usize>,
    /// The last parameter takes all remaining arguments.
    pub is_variadic: bool,
    /// Each token, with the index of the parameter that it names.
    pub body: Vec<(Token<'a>, Option<usize>)>,
    pub is_expanding: Cell<bool>,
}

#[derive(Default)]
pub struct MacroTable<'a> {
    by_name: FxHashMap<&'a str, Rc<Macro<'a>>>,
}

/// The macro name that the operands of a directive start with.
pub fn get_macro_name<'a>(directive: &str, operands: &[Token<'a>], location: Location) -> Result<&'a str> {
    let name = operands.first().filter(|token| token.kind == TokenKind::Identifier && token.text != "defined");
    let error = || location.error(Code::BadDirective, format!("expected a macro name after `#{directive}`"));
    name.map(|token| token.text).ok_or_else(error)
}

impl<'a> MacroTable<'a> {
    pub fn get(&self, name: &str) -> Option<&Rc<Macro<'a>>> {
        self.by_name.get(name)
    }

    pub fn contains(&self, name: &str) -> bool {
        name == "__LINE__" || self.by_name.contains_key(name)
    }

    pub fn remove(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    /// `operands` are the tokens after `#define`.
    pub fn define(&mut self, operands: &[Token<'a>], policy: Policy, location: Location) -> Result<()> {
        let name = get_macro_name("define", operands, location)?;
        let error = |problem: &str| location.error(Code::BadDirective, format!("the macro `{name}` {problem}"));
        let definition = Macro::parse(&operands[1..]).map_err(error)?;
        let is_checked = policy.rejects_function_redefinition && definition.parameter_count.is_some();
        if is_checked && self.get(name).is_some_and(|earlier| !earlier.is_same(&definition)) {
            return Err(error("already has a different definition"));
        }
        self.by_name.insert(name, Rc::new(definition));
        Ok(())
    }
}

impl<'a> Macro<'a> {
    /// `tokens` follow the name.
    fn parse(mut tokens: &[Token<'a>]) -> std::result::Result<Self, &'static str> {
        let mut parameters = FxHashMap::default();
        let mut is_variadic = false;
        let is_function = tokens.first().is_some_and(|token| token.text == "(" && !token.has_leading_space);
        if is_function {
            let end = tokens.iter().position(|token| token.text == ")").ok_or("has no `)` after its parameters")?;
            for parameter in tokens[1..end].split(|token| token.text == ",").filter(|_| end > 1) {
                let name = match parameter {
                    _ if is_variadic => return Err("has a parameter after `...`"),
                    [Token { text: "...", .. }] => "__VA_ARGS__",
                    [name] | [name, Token { text: "...", .. }] if name.kind == TokenKind::Identifier => name.text,
                    _ => return Err("has a parameter that is not an identifier"),
                };
                is_variadic = parameter.last().is_some_and(|token| token.text == "...");
                if parameters.insert(name, parameters.len()).is_some() {
                    return Err("has two parameters with one name");
                }
            }
            tokens = &tokens[end + 1..];
        }
        if [tokens.first(), tokens.last()].into_iter().flatten().any(|token| token.text == "##") {
            return Err("starts or ends with `##`");
        }
        let body = tokens.iter().map(|token| (*token, parameters.get(token.text).copied())).collect();
        let parameter_count = is_function.then_some(parameters.len());
        Ok(Self { parameter_count, is_variadic, body, is_expanding: Cell::new(false) })
    }

    fn is_same(&self, other: &Self) -> bool {
        let get_spelling = |&(token, parameter): &(Token<'a>, Option<usize>)| (token.text, parameter);
        (self.parameter_count, self.is_variadic) == (other.parameter_count, other.is_variadic)
            && self.body.iter().map(get_spelling).eq(other.body.iter().map(get_spelling))
    }
}
