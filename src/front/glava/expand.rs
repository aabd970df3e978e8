//! The part of GLava's preprocessor that acts before conditionals: includes, requests, colours and bindings.

use std::path::Path;
use std::sync::Arc;

use super::requests::{self, Bindings, Request, Settings};
use super::syntax::{Colours, SyntaxState};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::{directive, numbered_lines};
use crate::files::{Files, Located};
use crate::front::comments::Comments;
use crate::model::Notice;
use crate::preprocess::{CommentScanner, Include, IncludePolicy, Location, OpenFile, Segment, walk_includes};

/// The folders that a module's paths start from.
pub struct Roots<'a> {
    pub files: &'a Files,
    pub module: &'a Path,
    pub user: &'a Path,
    pub installed: &'a Path,
}

/// Where a path with no mark of its own starts.
#[derive(Clone, Copy)]
pub enum Start {
    Module,
    User,
    Installed,
}

impl Roots<'_> {
    /// A user's folder need hold only what differs from the installed one. GlavaSharp takes `@` for the module's folder.
    pub fn find(&self, start: Start, written: &str, place: &Place) -> Result<Option<Located>> {
        let installed_module = self.installed.join(self.module.file_name().unwrap_or_default());
        let folders = match start {
            Start::Module => vec![self.module, &installed_module],
            Start::User => vec![self.user, self.installed],
            Start::Installed => vec![self.installed, self.module, self.user],
        };
        self.files.find_in(&folders, written, place)
    }

    pub fn require(&self, start: Start, written: &str, place: &Place) -> Result<Located> {
        if let Some(located) = self.find(start, written, place)? {
            return Ok(located);
        }
        let advice = match self.files.library_folder() {
            Some(_) => ", here or in the library",
            None => "; if it is one of GLava's own, name the folder that has GLava's `rc.glsl` with --library",
        };
        self.files.stand_in_for(place.error(Code::MissingFile, format!("cannot find `{written}`{advice}")))
    }
}

/// A physical line, with none of GLava's own syntax but `#expand`.
pub struct Line {
    /// Its file is an index of [`Text::files`].
    pub location: Location,
    pub code: String,
    /// The first line of the comment before it, which describes a setting.
    pub comment: String,
}

/// A pass with its includes.
#[derive(Default)]
pub struct Text {
    pub files: Vec<(Arc<Path>, Vec<Notice>)>,
    pub lines: Vec<Line>,
    pub bindings: Bindings,
}

impl Text {
    /// The last line of the first file, at which errors in shaderfx's own code are shown.
    pub fn get_end(&self) -> Location {
        let last = self.lines.iter().map(|line| line.location).rfind(|location| location.file == 0);
        last.unwrap_or(Location { file: 0, line: 1 })
    }

    pub fn get_source_location(&self, location: Location) -> Place {
        Place::new(&self.files[location.file as usize].0, location.line)
    }
}

pub struct Expander<'a> {
    pub roots: &'a Roots<'a>,
    pub settings: Settings,
    pub colours: Colours,
    pub warnings: Vec<Diagnostic>,
    text: Text,
}

pub struct Cursor {
    file_index: u32,
    lines: std::vec::IntoIter<(u32, String)>,
    start: Start,
    comments: CommentScanner,
    syntax: SyntaxState,
    description: String,
    /// Its `#include` lies in a comment, so only its requests count.
    is_commented_out: bool,
}

impl<'a> Expander<'a> {
    pub fn new(roots: &'a Roots<'a>) -> Self {
        let (settings, colours, text) = Default::default();
        Self { roots, settings, colours, warnings: Vec::new(), text }
    }

    /// The files, one after the other.
    pub fn expand(&mut self, files: impl IntoIterator<Item = Located>, start: Start) -> Result<Text> {
        for located in files {
            let root = self.open_file(located, start, false)?;
            walk_includes(self, root)?;
        }
        Ok(std::mem::take(&mut self.text))
    }

    fn open_file(&mut self, located: Located, start: Start, is_commented_out: bool) -> Result<OpenFile<Cursor>> {
        self.warnings.extend(located.warning);
        let source = self.roots.files.read_text(&located.path)?;
        let path: Arc<Path> = located.path.into();
        let files = &mut self.text.files;
        let file_index =
            files.iter().position(|(other, _)| other.as_os_str() == path.as_os_str()).unwrap_or_else(|| {
                files.push((Arc::clone(&path), Comments::read_notices(&source).into_file(String::new()).notices));
                files.len() - 1
            }) as u32;
        let lines = Vec::from_iter(numbered_lines(&source).map(|(number, line)| (number, line.into()))).into_iter();
        let (comments, syntax, description) = Default::default();
        let cursor = Cursor { file_index, lines, start, comments, syntax, description, is_commented_out };
        Ok(OpenFile { path, byte_count: source.len(), cursor })
    }

    fn open_include(&mut self, operands: &str, cursor: &mut Cursor, place: Place) -> Result<Include<Cursor>> {
        let arguments = requests::arguments(operands);
        let written = *arguments.first().ok_or_else(|| place.error(Code::BadDirective, "`#include` needs a path"))?;
        cursor.start = match written.chars().next() {
            Some(':') => Start::User,
            Some('@') => Start::Installed,
            _ => cursor.start,
        };
        let located = self.roots.require(cursor.start, written.trim_start_matches([':', '@']), &place)?;
        let file = self.open_file(located, cursor.start, cursor.is_commented_out || cursor.comments.is_in_block)?;
        Ok(Include { place, file })
    }

    fn read_code(&mut self, line: &str, cursor: &mut Cursor, place: &Place) -> Result<()> {
        if !cursor.comments.is_in_block && matches!(line.trim_start().get(..2), Some("//" | "/*")) {
            cursor.description = line.trim_matches(['/', '*', ' ', '\t']).into();
        }
        let (mut code, mut rest, mut has_code) = (String::new(), line, false);
        while let Some(segment) = cursor.comments.take_segment(&mut rest) {
            match segment {
                Segment::Code(text) => {
                    has_code |= !text.trim().is_empty();
                    self.colours.replace(text, &mut cursor.syntax, place, &mut code)?;
                }
                Segment::BlockStart(_) => code += "/* ",
                Segment::BlockEnd => code += "*/",
                Segment::LineComment(comment) => code += comment,
            }
        }
        cursor.syntax.is_within_line = line.ends_with('\\');
        if !cursor.is_commented_out {
            let comment = if has_code { std::mem::take(&mut cursor.description) } else { String::new() };
            self.text.lines.push(Line {
                location: Location { file: cursor.file_index, line: place.line },
                code,
                comment,
            });
        }
        Ok(())
    }
}

impl IncludePolicy for Expander<'_> {
    type Cursor = Cursor;

    fn read_to_include(&mut self, cursor: &mut Cursor) -> Result<Option<Include<Cursor>>> {
        while let Some((number, line)) = cursor.lines.next() {
            let source_location = self.text.get_source_location(Location { file: cursor.file_index, line: number });
            match directive(&line) {
                Some(("request" | "REQUEST", operands)) => {
                    let request = Request { words: requests::arguments(operands), place: &source_location };
                    let applied = request.apply(&mut self.settings, &mut self.text.bindings);
                    // In a comment, one that makes no sense is prose.
                    if !cursor.comments.is_in_block {
                        applied?;
                    }
                }
                Some(("include" | "INCLUDE", operands)) => {
                    return self.open_include(operands, cursor, source_location).map(Some);
                }
                _ => self.read_code(&line, cursor, &source_location)?,
            }
        }
        Ok(None)
    }
}
