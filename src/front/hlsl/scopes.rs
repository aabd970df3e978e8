//! The names that are in scope.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::value::Value;
use crate::base::compile_error::CompileError;

#[derive(Clone)]
pub enum Symbol {
    Variable(Variable),
    Type(Type),
    /// The indices of its overloads.
    Functions(Vec<usize>),
}

#[derive(Clone)]
pub struct Variable {
    /// For a texture, the one that was last assigned to it. Its code is empty before any is.
    pub value: Value,
    pub storage: Storage,
}

#[derive(Clone)]
pub enum Storage {
    /// A constant, or what the surrounding GLSL has.
    Global,
    /// With the index of the unit that initialises it.
    Static(usize),
    /// With the number of branches and loops around its declaration.
    Local(usize),
    /// A uniform or a texture that nothing supplies, with the error for a use of it.
    Unsupplied(CompileError),
}

#[derive(Default)]
struct Block {
    symbols: FxHashMap<String, Symbol>,
    /// Those of the `for` loops that have ended. A later declaration may hide one.
    loop_variables: FxHashMap<String, Symbol>,
}

#[derive(Default)]
pub struct Scopes {
    /// The external declarations, then the source's. The names have their namespaces.
    files: Vec<FxHashMap<String, Symbol>>,
    blocks: Vec<Block>,
    /// The open namespaces, as in `outer::inner::`.
    pub prefix: String,
}

impl Scopes {
    pub fn open_file_scope(&mut self) {
        self.files.push(FxHashMap::default());
    }

    pub fn open_block(&mut self) {
        self.blocks.push(Block::default());
    }

    pub fn close_block(&mut self) {
        self.blocks.pop();
    }

    /// In Shader Model 5, what the header of a `for` declares lasts to the end of the enclosing block.
    pub fn close_loop_header(&mut self) {
        let [.., outer, header] = &mut self.blocks[..] else { unreachable!("a loop is in a block") };
        for (name, symbol) in header.symbols.drain() {
            outer.symbols.remove(&name);
            outer.loop_variables.insert(name, symbol);
        }
        self.close_block();
    }

    pub fn is_in_block(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// All that `name` could mean, from the innermost scope outwards.
    pub fn find_all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Symbol> {
        let ends = self.prefix.rmatch_indices("::").map(|(start, separator)| start + separator.len());
        let qualified_names = ends.chain([0]).map(move |end| format!("{}{name}", &self.prefix[..end]));
        let globals = qualified_names.flat_map(|name| self.files.iter().rev().filter_map(move |file| file.get(&name)));
        self.blocks
            .iter()
            .rev()
            .filter_map(move |block| block.symbols.get(name).or(block.loop_variables.get(name)))
            .chain(globals)
    }

    pub fn find(&self, name: &str) -> Option<&Symbol> {
        self.find_all(name).next()
    }

    pub fn find_local_mut(&mut self, name: &str) -> Option<&mut Symbol> {
        self.blocks
            .iter_mut()
            .rev()
            .find_map(|block| block.symbols.get_mut(name).or(block.loop_variables.get_mut(name)))
    }

    pub fn find_external(&self, name: &str) -> Option<&Symbol> {
        self.files[0].get(name)
    }

    /// Returns the symbol that the innermost scope already had by that name.
    pub fn insert(&mut self, name: &str, symbol: Symbol) -> Option<Symbol> {
        match self.blocks.last_mut() {
            Some(block) => block.symbols.insert(name.into(), symbol),
            None => self.files.last_mut()?.insert(format!("{}{name}", self.prefix), symbol),
        }
    }

    /// Sorted, so that a suggestion does not depend on hashing.
    pub fn list_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(
            self.files
                .iter()
                .chain(self.blocks.iter().map(|block| &block.symbols))
                .flat_map(FxHashMap::keys)
                .map(String::as_str),
        );
        names.sort_unstable();
        names
    }
}
