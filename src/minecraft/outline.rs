//! The top level of a preprocessed stage, without what Iris removes: unreachable functions, unused samplers, images
//! and inputs, and empty declarations.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::preprocess::{Location, Token, TokenKind};

/// The words that may precede a type, other than `layout`.
pub fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "in" | "out" | "inout" | "uniform" | "buffer" | "shared" | "attribute" | "varying")
        || matches!(word, "flat" | "smooth" | "noperspective" | "centroid" | "sample" | "patch" | "invariant")
        || matches!(word, "precise" | "highp" | "mediump" | "lowp")
        || matches!(word, "coherent" | "volatile" | "restrict" | "readonly" | "writeonly")
}

/// The tokens after the bracket that closes `tokens[0]`.
pub fn skip_brackets<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += get_depth_change(token);
        depth <= 0
    });
    last.map_or(&[], |index| &tokens[index + 1..])
}

fn get_depth_change(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// A global variable list or an interface block.
pub struct Declaration<'a> {
    pub qualifiers: &'a [Token<'a>],
    /// For a block, its name.
    pub type_name: &'a str,
    pub names: Vec<&'a str>,
    pub is_block: bool,
    /// The tokens after the type's name.
    declarators: &'a [Token<'a>],
    pub location: Location,
}

impl<'a> Declaration<'a> {
    fn parse(tokens: &'a [Token<'a>]) -> Option<Self> {
        let mut rest = tokens;
        loop {
            rest = match rest {
                [Token { text: "layout", .. }, after @ ..] => skip_brackets(after),
                [word, after @ ..] if is_qualifier(word.text) => after,
                _ => break,
            };
        }
        let qualifiers = &tokens[..tokens.len() - rest.len()];
        let type_name = rest.split_off_first().filter(|token| token.kind == TokenKind::Identifier)?.text;
        let is_block = rest.first()?.text == "{";
        let declarators = rest;
        let mut names = Vec::new();
        let mut expects_name = true;
        while let Some(token) = rest.first() {
            let is_name = expects_name && token.kind == TokenKind::Identifier;
            names.extend(is_name.then_some(token.text));
            expects_name = expects_name && !is_name || token.text == ",";
            rest = skip_brackets(rest);
        }
        Some(Self { qualifiers, type_name, names, is_block, declarators, location: tokens[0].location })
    }

    pub fn has_qualifier(&self, name: &str) -> bool {
        self.qualifiers.iter().any(|token| token.text == name)
    }

    /// The expression after `key =` in a `layout`.
    pub fn get_layout_value(&self, key: &str) -> Option<&'a [Token<'a>]> {
        let index = self.qualifiers.array_windows().position(|[left, right]| left.text == key && right.text == "=")?;
        let value = &self.qualifiers[index + 2..];
        let mut rest = value;
        while !matches!(rest.first()?.text, "," | ")") {
            rest = skip_brackets(rest);
        }
        Some(&value[..value.len() - rest.len()])
    }

    /// Each with its brackets. Those in a block's body or after an initialiser's `=` are left out.
    pub fn list_array_sizes(&self) -> impl Iterator<Item = &'a [Token<'a>]> {
        let mut rest = self.declarators;
        let groups = std::iter::from_fn(move || {
            let start = rest;
            rest = skip_brackets(rest);
            (start.first()?.text != "=").then(|| &start[..start.len() - rest.len()])
        });
        groups.filter(|group| group[0].text == "[")
    }

    pub fn is_input(&self) -> bool {
        self.has_qualifier("in") || self.has_qualifier("varying")
    }

    pub fn is_sampler(&self) -> bool {
        self.has_qualifier("uniform") && self.type_name.trim_start_matches(['i', 'u']).starts_with("sampler")
    }

    pub fn is_image(&self) -> bool {
        let has_prefix = |prefix| self.type_name.starts_with(prefix);
        self.has_qualifier("uniform") && !self.is_block && ["image", "iimage", "uimage"].into_iter().any(has_prefix)
    }
}

/// A declaration, a prototype or a function definition.
struct Item<'a> {
    tokens: &'a [Token<'a>],
    function_name: Option<&'a str>,
}

#[derive(Default)]
pub struct Outline<'a> {
    /// Those that Iris keeps.
    pub tokens: Vec<Token<'a>>,
    pub declarations: Vec<Declaration<'a>>,
    pub function_names: FxHashSet<&'a str>,
    pub removed_functions: Vec<&'a [Token<'a>]>,
    /// The identifiers of the kept code, other than fields and the names that global declarations introduce.
    pub references: FxHashSet<&'a str>,
}

impl<'a> Outline<'a> {
    /// Iris keeps the unused inputs of a vertex stage.
    pub fn new(mut tokens: &'a [Token<'a>], is_vertex_stage: bool) -> Self {
        let items = Vec::from_iter(std::iter::from_fn(|| take_item(&mut tokens)));
        let reachable = find_reachable_functions(&items);
        let mut outline = Self::default();
        let mut kept = Vec::new();
        for Item { tokens, function_name } in items {
            if function_name.is_some_and(|name| !reachable.contains(name)) {
                outline.removed_functions.push(tokens);
                continue;
            }
            let declaration = if function_name.is_none() { Declaration::parse(tokens) } else { None };
            // The declarators are in order, so one pass skips them all.
            let mut declared = declaration.iter().flat_map(|declaration| &declaration.names).peekable();
            outline.references.extend(tokens.array_windows().filter_map(|[previous, token]| {
                let is_name = token.kind == TokenKind::Identifier && previous.text != ".";
                (is_name && declared.next_if_eq(&&token.text).is_none()).then_some(token.text)
            }));
            outline.function_names.extend(function_name);
            kept.push((tokens, declaration));
        }
        for (tokens, declaration) in kept {
            let is_unused = |declaration: &Declaration| {
                let is_input = declaration.is_input() && !is_vertex_stage && !declaration.is_block;
                (is_input || declaration.is_sampler() || declaration.is_image())
                    && matches!(tokens.last(), Some(Token { text: ";", .. }))
                    && !declaration
                        .names
                        .iter()
                        .any(|name| outline.references.contains(name) || name.starts_with("gl_"))
                    && is_plain_list(&tokens[declaration.qualifiers.len() + 1..])
            };
            if !matches!(tokens, [Token { text: ";", .. }]) && !declaration.as_ref().is_some_and(is_unused) {
                outline.tokens.extend(tokens);
                outline.declarations.extend(declaration);
            }
        }
        outline
    }
}

/// Whether the tokens after a type are names with commas between them. Others are left for the compiler to judge.
fn is_plain_list(tokens: &[Token]) -> bool {
    tokens
        .chunks(2)
        .all(|pair| matches!(pair, [Token { kind: TokenKind::Identifier, .. }, Token { text: "," | ";", .. }]))
}

fn take_item<'a>(tokens: &mut &'a [Token<'a>]) -> Option<Item<'a>> {
    let mut rest = *tokens;
    let mut function_name = None;
    let mut has_initializer = false;
    loop {
        let previous = &tokens[..tokens.len() - rest.len()];
        let Some(token) = rest.first() else { break };
        rest = skip_brackets(rest);
        match (previous, token.text) {
            (_, ";") => break,
            ([.., Token { text: ")", .. }], "{") if function_name.is_some() => break,
            ([.., _, name], "(") if !has_initializer && name.text != "layout" => function_name = Some(name.text),
            (_, "=") => has_initializer = true,
            _ => {}
        }
    }
    let item = tokens.split_off(..tokens.len() - rest.len()).filter(|item| !item.is_empty())?;
    Some(Item { tokens: item, function_name })
}

fn find_reachable_functions<'a>(items: &[Item<'a>]) -> FxHashSet<&'a str> {
    let mut definitions: FxHashMap<Option<&str>, Vec<&[Token]>> = FxHashMap::default();
    for item in items {
        definitions.entry(item.function_name).or_default().push(item.tokens);
    }
    let mut reachable = FxHashSet::default();
    let mut pending = vec![None, Some("main")];
    while let Some(name) = pending.pop() {
        let Some(bodies) = definitions.remove(&name) else { continue };
        reachable.extend(name);
        let calls = bodies.into_iter().flat_map(|body| body.array_windows()).filter(|[_, next]| next.text == "(");
        pending.extend(calls.map(|[callee, _]| Some(callee.text)));
    }
    reachable
}
