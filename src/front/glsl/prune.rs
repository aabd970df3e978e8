//! Spares glslang the parts of a large stage that `main` never reaches. Most of such a stage is a shared library.
//!
//! Those parts are still checked, but each only once per thread, in the context of all that it refers to. The code
//! that is compiled does not depend on what was checked before, so neither does the result.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::declarations::{self, Declaration, Shape};
use super::glslang::{Rules, Shader};
use crate::base::Stage;

/// With less text or fewer functions, a second trip through glslang costs more than it saves.
const WORTHWHILE_BYTES: usize = 16 << 10;
const WORTHWHILE_RETURNS: usize = 24;

thread_local! {
    /// The signatures of the declarations that glslang has accepted.
    static CHECKED: RefCell<FxHashSet<u64>> = RefCell::default();
}

/// The stage without its unreachable declarations, which are valid; its lines keep their numbers.
/// `None` means that the whole text is to be compiled, which also gives any error its usual form.
pub fn parse_reachable(stage: Stage, text: &str) -> Option<Shader> {
    let is_worthwhile = text.len() >= WORTHWHILE_BYTES && text.matches("return").nth(WORTHWHILE_RETURNS).is_some();
    if !is_worthwhile {
        return None;
    }
    let text = Shader::preprocess(stage, text).ok()?;
    let outline = Outline::new(declarations::split(&text)?);
    let live = outline.closure(|index| outline.is_root(index));
    let signatures = outline.signatures(&text, stage);
    let is_new = CHECKED
        .with_borrow(|checked| signatures.iter().map(|signature| !checked.contains(signature)).collect::<Vec<_>>());
    let needs_check = |index: usize| !live[index] && is_new[index];
    if (0..live.len()).any(needs_check) {
        let context = outline.closure(|index| needs_check(index) || outline.name(index).is_none());
        Shader::parse(stage, &outline.text(&text, &context), Rules::Vulkan).ok()?;
    }
    let shader = Shader::parse(stage, &outline.text(&text, &live), Rules::Vulkan).ok()?;
    CHECKED.with_borrow_mut(|checked| checked.extend(signatures));
    Some(shader)
}

struct Outline<'a> {
    declarations: Vec<Declaration<'a>>,
    /// The functions and variables of each name, in order.
    named: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Outline<'a> {
    fn new(declarations: Vec<Declaration<'a>>) -> Self {
        let mut outline = Self { declarations, named: FxHashMap::default() };
        for index in 0..outline.declarations.len() {
            if let Some(name) = outline.name(index) {
                outline.named.entry(name).or_default().push(index);
            }
        }
        outline
    }

    fn name(&self, index: usize) -> Option<&'a str> {
        match self.declarations[index].shape {
            Shape::Function(name) | Shape::Variable(name) => Some(name),
            Shape::Directive | Shape::Other => None,
        }
    }

    fn is_root(&self, index: usize) -> bool {
        let is_function = |word: &&str| {
            self.named.get(word).is_some_and(|all| matches!(self.declarations[all[0]].shape, Shape::Function(_)))
        };
        match self.declarations[index].shape {
            Shape::Function(name) => name == "main",
            // The function may set a global.
            Shape::Variable(_) => self.declarations[index].words.iter().any(is_function),
            Shape::Directive | Shape::Other => true,
        }
    }

    /// The chosen declarations, and all of any name that those mention.
    fn closure(&self, chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut kept: Vec<bool> = (0..self.declarations.len()).map(chosen).collect();
        let mut pending: Vec<usize> = (0..kept.len()).filter(|&index| kept[index]).collect();
        while let Some(index) = pending.pop() {
            let mentioned = self.declarations[index].words.iter().filter_map(|word| self.named.get(word)).flatten();
            pending.extend(mentioned.filter(|&&other| !std::mem::replace(&mut kept[other], true)));
        }
        kept
    }

    /// For each declaration, a hash of its text and of all before it that could change its meaning.
    fn signatures(&self, text: &str, stage: Stage) -> Vec<u64> {
        let mix = |hash: u64, more: u64| xxh3_64_with_seed(&more.to_le_bytes(), hash);
        let mut directives = stage as u64;
        let mut meanings: FxHashMap<&str, u64> = FxHashMap::default();
        let signatures = self.declarations.iter().enumerate().map(|(index, declaration)| {
            let own = xxh3_64_with_seed(text[declaration.bytes.clone()].as_bytes(), directives);
            let words = &declaration.words;
            let signature = words.iter().filter_map(|word| meanings.get(word).copied()).fold(own, mix);
            match self.name(index) {
                Some(name) => drop(meanings.insert(name, signature)),
                // A precision statement has no name to be mentioned by.
                None if words.first().is_none_or(|first| *first == "precision") => directives = signature,
                // A block or a struct may declare any of its words.
                None => meanings.extend(words.iter().filter(|word| !is_keyword(word)).map(|&word| (word, signature))),
            }
            signature
        });
        signatures.collect()
    }

    fn text(&self, whole: &str, kept: &[bool]) -> String {
        let mut text = String::with_capacity(whole.len() / 2);
        let mut done = 0;
        for (declaration, _) in self.declarations.iter().zip(kept).filter(|(_, kept)| **kept) {
            let lines = memchr::memchr_iter(b'\n', &whole.as_bytes()[done..declaration.bytes.start]).count();
            text.extend(std::iter::repeat_n('\n', lines));
            text.push_str(&whole[declaration.bytes.clone()]);
            done = declaration.bytes.end;
        }
        text
    }
}

/// The commonest words that nothing can declare. Leaving one out only costs another check.
fn is_keyword(word: &str) -> bool {
    let types = ["float", "int", "uint", "bool", "vec2", "vec3", "vec4", "mat3", "mat4", "sampler2D"];
    types.contains(&word) || ["layout", "uniform", "in", "out", "const", "struct", "flat"].contains(&word)
}
