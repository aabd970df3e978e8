//! A `.shader` file with its includes pasted in, and the preprocessing of one block of it.
//!
//! Jazz²'s compiler follows includes first, even in comments and false branches. It then preprocesses each block on its
//! own, so a directive outside a block has no effect on one.

use std::path::Path;
use std::sync::Arc;

use super::cursor::Token;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::{directive, numbered_lines};
use crate::base::{Code, Serial, limits};
use crate::files::Files;
use crate::front::comments::Comments;
use crate::model::ShaderFile;
use crate::preprocess::{
    self, Arena, CommentScanner, Include, IncludePolicy, Location, OpenFile, Policy, Preprocessor, tokenize,
    walk_includes,
};

/// Jazz²'s compiler defines it in every variant.
const BUILT_IN_MACRO: &str = "BATCH_SIZE";
/// These mean nothing to a block, and may be in a file that the GLSL stages include too.
const IGNORED_DIRECTIVES: [&str; 4] = ["version", "extension", "pragma", "line"];

#[derive(Default)]
pub struct Source {
    pub tokens: Vec<Token>,
    /// The file itself first.
    pub files: Vec<ShaderFile>,
    pub warnings: Vec<Diagnostic>,
}

struct Walker<'a> {
    files: &'a Files,
    source: Source,
    comments: CommentScanner,
}

struct UnreadLines {
    file_index: u32,
    lines: std::vec::IntoIter<(u32, String)>,
}

impl Source {
    pub fn read(path: &Path, files: &Files) -> Result<Self> {
        let mut walker = Walker { files, source: Source::default(), comments: CommentScanner::default() };
        let root = walker.open_file(path)?;
        walk_includes(&mut walker, root).map(|()| walker.source)
    }

    /// The tokens of `body` when each of `macro_names` is defined as 1.
    pub fn preprocess_block(&self, body: &[Token], macro_names: &[String]) -> Result<Vec<Token>> {
        let arena = Arena::new();
        let get_path = |location: Location| &self.files[location.file as usize].path;
        let tokens = expand_macros(body, macro_names, &arena).map_err(|error| {
            let path = get_path(error.location);
            error.into_diagnostic(path)
        })?;
        let convert = |preprocess::Token { text, location, .. }| Token {
            text: text.into(),
            place: Place::new(get_path(location), location.line),
            file_index: location.file,
        };
        Ok(tokens.into_iter().map(convert).collect())
    }
}

fn expand_macros<'a>(
    body: &[Token],
    macro_names: &[String],
    arena: &'a Arena,
) -> preprocess::Result<Vec<preprocess::Token<'a>>> {
    let policy = Policy { skips_function_macros: true, skips_member_names: true, ..Policy::default() };
    let mut preprocessor = Preprocessor::new(policy, arena);
    for name in macro_names.iter().map(String::as_str).chain([BUILT_IN_MACRO]) {
        preprocessor.define(arena.alloc_str(&format!("{name} 1")), Location::default())?;
    }
    let get_location = |token: &Token| Location { file: token.file_index, line: token.place.line };
    for line in body.chunk_by(|left, right| get_location(left) == get_location(right)) {
        let text = Vec::from_iter(line.iter().map(|token| &*token.text)).join(" ");
        preprocessor.push_line(arena.alloc_str(&text), get_location(&line[0]))?;
    }
    let output = preprocessor.finish()?;
    match output.directives.iter().find(|directive| !IGNORED_DIRECTIVES.contains(&directive.name)) {
        Some(other) => Err(other.location.error(Code::FixedFunction, format!("a block has no `#{}`", other.name))),
        None => Ok(output.tokens),
    }
}

impl Walker<'_> {
    fn open_file(&mut self, path: &Path) -> Result<OpenFile<UnreadLines>> {
        let path: Arc<Path> = path.into();
        let text = self.files.read_text(&path)?;
        let lines = Vec::from_iter(numbered_lines(&text).map(|(number, line)| (number, line.to_owned())));
        let (mut notices, mut code) = (Comments::default(), String::new());
        for (_, line) in &lines {
            notices.strip_whole_line(line, &mut code);
            code.push('\n');
        }
        let cursor = UnreadLines { file_index: self.source.files.len() as u32, lines: lines.into_iter() };
        let code = Arc::new(notices.into_file(code));
        self.source.files.push(ShaderFile { serial: Serial::next(), path: Arc::clone(&path), code });
        Ok(OpenFile { path, byte_count: text.len(), cursor })
    }
}

impl IncludePolicy for Walker<'_> {
    type Cursor = UnreadLines;

    const MAX_DEPTH: usize = limits::BLOCK_INCLUDE_DEPTH;

    fn read_to_include(&mut self, cursor: &mut UnreadLines) -> Result<Option<Include<UnreadLines>>> {
        let file_index = cursor.file_index;
        for (number, line) in &mut cursor.lines {
            let source_location = Place::new(&self.source.files[file_index as usize].path, number);
            if let Some(("include", operand)) = directive(&line) {
                let mut quoted = operand.split('"').skip(1);
                let (Some(name), Some(_)) = (quoted.next(), quoted.next()) else {
                    return Err(source_location.error(Code::BadDirective, "expected `#include \"path\"`"));
                };
                let located = self.files.require(name, &source_location, "the include")?;
                self.source.warnings.extend(located.warning);
                return Ok(Some(Include { place: source_location, file: self.open_file(&located.path)? }));
            }
            let code = Vec::from_iter(self.comments.iterate_code(&line)).join(" ");
            let make_token = |text: &str| Token { text: text.into(), place: source_location.clone(), file_index };
            if directive(&code).is_some() {
                self.source.tokens.push(make_token(code.trim()));
            } else {
                self.source.tokens.extend(tokenize(&code, Location::default()).map(|token| make_token(token.text)));
            }
        }
        Ok(None)
    }
}
