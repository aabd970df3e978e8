//! Reads the blocks of a `.shader` file.

mod cursor;
mod expressions;
mod parser;
mod source;
mod statements;
mod value;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::cursor::{Cursor, Token};
use self::parser::Targets;
use self::source::Source;
use super::BlockFile;
use crate::base::diagnostic::{Place, Result};
use crate::base::text::has_word;
use crate::base::{Code, Serial, limits};
use crate::files::Files;
use crate::fixed_function::tree::{Block, Blocks, Console};
use crate::model::{Parameter, Parameters};

const KEYWORD: &str = "fixed_function";
const NO_PROGRAM: &str = "the file must start with `program NAME;`";

/// A block before its variants are built.
struct BlockAst<'a> {
    /// Empty for the generic one.
    consoles: Vec<Console>,
    body: &'a [Token],
    /// Its closing brace.
    end: &'a Token,
}

#[derive(Default)]
struct TopLevel<'a> {
    programs: Vec<(String, Place)>,
    /// The macros that each variant defines. Its name is theirs, joined by `_`.
    variants: Vec<Vec<String>>,
    blocks: Vec<BlockAst<'a>>,
}

/// `None` for a file with no block. Other engines have `.shader` files too.
pub fn read(path: &Path, files: &Files) -> Result<Option<BlockFile>> {
    let text = files.read_text(path)?;
    if !has_word(&text, "program") && !has_word(&text, KEYWORD) {
        return Ok(None);
    }
    let source = Source::read(path, files)?;
    let Some(end) = source.tokens.last().filter(|_| source.tokens.iter().any(|token| &*token.text == KEYWORD)) else {
        return Ok(None);
    };
    let TopLevel { programs, mut variants, blocks } = TopLevel::read(Cursor { rest: &source.tokens, end })?;
    variants.insert(0, Vec::new());
    let is_named = |console: &Console| blocks.iter().any(|block| block.consoles.contains(console));
    let unnamed = Vec::from_iter(Console::ALL.iter().copied().filter(|console| !is_named(console)));
    let mut uniform_names = FxHashSet::default();
    let blocks = blocks.iter().map(|block| block.build(&source, &unnamed, &variants, &mut uniform_names));
    let blocks = blocks.collect::<Result<Vec<_>>>()?;
    let variants = variants.iter().map(|macro_names| macro_names.join("_")).collect();

    let parameters = parameters(&blocks, &programs[0].1);
    let blocks = Blocks { programs, variants, blocks, files: source.files };
    Ok(Some(BlockFile { serial: Serial::next(), path: path.into(), blocks, parameters, warnings: source.warnings }))
}

impl<'a> TopLevel<'a> {
    fn read(mut cursor: Cursor<'a>) -> Result<Self> {
        let mut top = Self::default();
        let mut is_at_start = true;
        while !cursor.rest.is_empty() {
            let token = cursor.take();
            match &*token.text {
                "program" if is_at_start && top.programs.is_empty() => top.add_program(&mut cursor)?,
                "program" if is_at_start => return Err(token.error("the file already has a `program`")),
                "batched" | "variant" if is_at_start && top.programs.is_empty() => return Err(token.error(NO_PROGRAM)),
                "batched" if is_at_start && top.programs.len() > 1 => {
                    return Err(token.error("the file already has a `batched`"));
                }
                "batched" if is_at_start => top.add_program(&mut cursor)?,
                "variant" if is_at_start => top.add_variant(&mut cursor)?,
                "void" if cursor.skip(KEYWORD) => top.add_block(token, &mut cursor)?,
                KEYWORD => return Err(token.error("a block starts with `void fixed_function(`, outside any braces")),
                "{" => {
                    let inner = braced(token, &mut cursor)?.0.iter().find(|inner| &*inner.text == KEYWORD);
                    inner.map_or(Ok(()), |inner| Err(inner.error("a block lies outside any braces")))?;
                    is_at_start = true;
                }
                "}" => return Err(token.error("the `}` closes nothing")),
                text => is_at_start = text == ";" || is_at_start && token.is_directive(),
            }
        }
        if top.programs.is_empty() { Err(cursor.end.error(NO_PROGRAM)) } else { Ok(top) }
    }

    fn add_program(&mut self, cursor: &mut Cursor) -> Result<()> {
        let token = cursor.word("a name")?;
        if self.programs.iter().any(|(name, _)| *name == *token.text) {
            return Err(token.error(format!("the name `{}` is already taken", token.text)));
        }
        self.programs.push((token.text.to_string(), token.place.clone()));
        cursor.expect(";")
    }

    /// Parses `A;` or `A + B;`.
    fn add_variant(&mut self, cursor: &mut Cursor) -> Result<()> {
        let start = cursor.peek();
        let mut macro_names: Vec<String> = Vec::new();
        while macro_names.is_empty() || cursor.skip("+") {
            let token = cursor.word("a name")?;
            let name = token.text.to_string();
            let is_combined = !macro_names.is_empty() || cursor.is_at(&["+"]);
            if is_combined && !self.variants.iter().any(|variant| *variant == [&*name]) {
                return Err(token.error(format!("`{name}` is not a variant that is declared before the combination")));
            }
            if macro_names.contains(&name) {
                return Err(token.error(format!("the variant `{name}` is combined with itself")));
            }
            macro_names.push(name);
        }
        let name = macro_names.join("_");
        if self.variants.iter().any(|variant| variant.join("_") == name) {
            return Err(start.error(format!("the name `{name}` is already taken")));
        }
        if self.variants.len() == limits::BLOCK_VARIANTS {
            let message = format!("the file has more than the limit of {} variants", limits::BLOCK_VARIANTS);
            return Err(start.place.error(Code::Limit, message));
        }
        self.variants.push(macro_names);
        cursor.expect(";")
    }

    fn add_block(&mut self, start: &Token, cursor: &mut Cursor<'a>) -> Result<()> {
        if self.programs.is_empty() {
            return Err(start.error(NO_PROGRAM));
        }
        cursor.expect("(")?;
        let mut consoles = Vec::new();
        while if consoles.is_empty() { !cursor.is_at(&[")"]) } else { cursor.skip(",") } {
            let token = cursor.peek();
            let console = match Console::from_any_name(&token.text) {
                Some(console) if cursor.skip(&token.text) => console,
                _ => cursor.one_of(Console::ALL)?,
            };
            if consoles.contains(&console) || self.blocks.iter().any(|block| block.consoles.contains(&console)) {
                return Err(token.error(format!("`{console}` is already named")));
            }
            consoles.push(console);
        }
        if consoles.is_empty() && self.blocks.iter().any(|block| block.consoles.is_empty()) {
            return Err(start.error("the file already has a generic block"));
        }
        cursor.expect(")")?;
        let open = cursor.peek();
        cursor.expect("{")?;
        let (body, end) = braced(open, cursor)?;
        self.blocks.push(BlockAst { consoles, body, end });
        Ok(())
    }
}

/// Takes all up to the `}` of `open`. Returns what lies between them, and that.
fn braced<'a>(open: &Token, cursor: &mut Cursor<'a>) -> Result<(&'a [Token], &'a Token)> {
    let mut depth = 1;
    let length = cursor.rest.iter().position(|token| {
        depth += i32::from(&*token.text == "{") - i32::from(&*token.text == "}");
        depth == 0
    });
    let body = cursor.rest.split_off(..length.ok_or_else(|| open.error("the `{` is never closed"))?);
    Ok((body.expect("it was found"), cursor.take()))
}

impl BlockAst<'_> {
    /// `unnamed` are the consoles that fall to the generic block.
    fn build(
        &self,
        source: &Source,
        unnamed: &[Console],
        variants: &[Vec<String>],
        uniform_names: &mut FxHashSet<String>,
    ) -> Result<Block> {
        let is_generic = self.consoles.is_empty();
        let consoles = if is_generic { unnamed } else { &self.consoles };
        let mut token_count = 0;
        let body = |macro_names: &Vec<String>| {
            let tokens = source.preprocess_block(self.body, macro_names)?;
            let counted = if tokens.len() > self.body.len() { &tokens } else { self.body };
            if let Some(excess) = counted.get(limits::BLOCK_TOKENS - token_count) {
                let limit = limits::BLOCK_TOKENS;
                let message = format!("the block's variants have more than the limit of {limit} tokens");
                return Err(excess.place.error(Code::Limit, message));
            }
            token_count += counted.len();
            statements::parse(Cursor { rest: &tokens, end: self.end }, Targets { consoles, is_generic }, uniform_names)
        };
        Ok(Block { consoles: consoles.into(), bodies: variants.iter().map(body).collect::<Result<_>>()? })
    }
}

/// Factors on the sprite's colour, and the numbers of each uniform.
fn parameters(blocks: &[Block], place: &Place) -> Parameters {
    let mut table = Parameters::default();
    let mut add = |id: String, initial, minimum, maximum: f32| {
        let step = (maximum - minimum) / 100.0;
        table.add(
            &Arc::new(Parameter { id: id.as_str().into(), description: id, initial, minimum, maximum, step }),
            place,
        );
    };
    "rgba".chars().for_each(|letter| add(format!("COLOR_{letter}"), 1.0, 0.0, 1.0));
    for body in blocks.iter().flat_map(|block| &block.bodies) {
        let Some(function) = &body.function else { continue };
        for (name, size) in &function.uniforms {
            "xyzw".chars().take(*size).for_each(|letter| add(format!("{name}_{letter}"), 0.0, -1_000.0, 1_000.0));
        }
    }
    table
}
