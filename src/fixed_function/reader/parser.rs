//! What the parsers of statements and of expressions share: names in scope, and what the block's consoles can do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, Token};
use super::value::{Checked, Type};
use crate::base::diagnostic::Result;
use crate::base::near::{did_you_mean, nearest};
use crate::base::{Code, limits};
use crate::fixed_function::console::features::{ConsoleFeature, get_features};
use crate::fixed_function::tree::{BlendMode, Combiner, Console, ContextRequirement, Function};

/// GLSL has these statements, and a block does not.
pub const ABSENT: [&str; 7] = ["while", "do", "switch", "break", "continue", "return", "discard"];
const RESERVED: [&str; 10] = ["COLOR", "ctx", "pass", "pipeline", "if", "else", "for", "true", "false", "const"];

#[derive(Clone, Copy)]
pub enum Name {
    /// With the position of its first number.
    Variable(Type, usize),
    Pass(usize),
}

/// What a block is for.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub consoles: &'a [Console],
    pub is_generic: bool,
}

impl Targets<'_> {
    /// The first of them that lacks it.
    pub fn without(&self, feature: ConsoleFeature) -> Option<Console> {
        self.consoles.iter().copied().find(|&console| !get_features(console).contains(feature))
    }
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub targets: Targets<'a>,
    pub function: Function,
    /// Of all the file's blocks so far.
    pub uniform_names: &'a mut FxHashSet<String>,
    pub scopes: Vec<FxHashMap<&'a str, Name>>,
    /// How many expressions are open.
    pub depth: usize,
}

pub fn at<T>(token: &Token, checked: Checked<T>) -> Result<T> {
    checked.map_err(|message| token.error(message))
}

pub fn check_depth(token: &Token, depth: usize) -> Result<()> {
    let error = || token.place.error(Code::Limit, format!("the code nests more than {} deep", limits::BLOCK_NESTING));
    if depth > limits::BLOCK_NESTING { Err(error()) } else { Ok(()) }
}

impl<'a> Parser<'a> {
    pub fn declare(&mut self, token: &'a Token, name: Name) -> Result<()> {
        let text = &*token.text;
        let is_preset = BlendMode::from_name(text).is_some() || Combiner::from_name(text).is_some();
        if is_preset || RESERVED.contains(&text) || ABSENT.contains(&text) || Type::from_name(text).is_some() {
            return Err(token.error(format!("`{text}` cannot be declared")));
        }
        match self.scopes.last_mut().expect("a block has a scope").insert(text, name) {
            Some(_) => Err(token.error(format!("`{text}` is already declared"))),
            None => Ok(()),
        }
    }

    pub fn look_up(&self, token: &Token) -> Result<Name> {
        let text = &*token.text;
        self.scopes.iter().rev().find_map(|scope| scope.get(text)).copied().ok_or_else(|| {
            let mut known = Vec::from_iter(self.scopes.iter().flat_map(|scope| scope.keys()).copied().chain(["COLOR"]));
            known.sort_unstable();
            token.error(format!("`{text}` is not declared{}", did_you_mean(nearest(text, known.into_iter()))))
        })
    }

    pub fn require(&self, token: &Token, feature: ConsoleFeature) -> Result<()> {
        let text = &token.text;
        if self.targets.is_generic && feature == ConsoleFeature::Geometry {
            return Err(token.error(format!("a generic block has no `{text}`; name the block's consoles")));
        }
        match self.targets.without(feature) {
            Some(console) => Err(token.error(format!("the block is for `{console}`, which has no `{text}`"))),
            None => Ok(()),
        }
    }

    pub fn need(&mut self, token: &Token, need: ContextRequirement) -> Result<()> {
        if let Err(index) = self.function.needs.binary_search(&need) {
            self.function.needs.insert(index, need);
        }
        match need {
            ContextRequirement::TexelStep | ContextRequirement::Texture => Ok(()),
            ContextRequirement::Uniforms | ContextRequirement::StripBuilder | ContextRequirement::QuadAxes => {
                self.require(token, ConsoleFeature::Geometry)
            }
        }
    }
}
