//! One source file, cut at its directives. The result depends on the file's text alone.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use librashader_common::ImageFormat;

use super::game::{self, GameInput};
use super::parameter;
use crate::base::Code;
use crate::base::Stage;
use crate::base::diagnostic::LineWarning;
use crate::base::text::{numbered_lines, quoted, split_word};
use crate::front::comments::Comments;
use crate::model::{FileCode, Parameter};
use crate::preprocess::{ConditionalStack, Location};

#[derive(Debug)]
pub enum Item {
    /// Whole lines of [`Scan::code`].
    Code {
        bytes: Range<usize>,
        lines: u32,
    },
    Version(String),
    Include {
        path: String,
        optional: bool,
    },
    Stage(Stage),
    Name(String),
    Format(ImageFormat),
    Parameter(Arc<Parameter>),
    Game(GameInput),
    /// A directive that cannot be read, and why.
    Bad(String),
    /// A directive that RetroArch leaves to the preprocessor, under a condition that may be false.
    /// If it cannot be followed, this line of [`Scan::code`] takes its place, so that it fails only where it is reached.
    Conditional {
        item: Box<Item>,
        error: Range<usize>,
    },
}

/// RetroArch's limit.
const MAX_PARAMETER_TEXT_BYTES: usize = 63;

#[derive(Debug)]
pub struct Scan {
    /// The lines that glslang must see. Comments and parameters are not among them, since they change no program.
    pub code: Arc<FileCode>,
    /// Each with the line where it starts.
    pub items: Vec<(u32, Item)>,
    pub warnings: Vec<LineWarning>,
}

impl Scan {
    pub fn new(text: &str) -> Self {
        let mut scanner = Scanner { code: String::with_capacity(text.len()), ..Scanner::default() };
        for (number, line) in numbered_lines(text) {
            scanner.line = number;
            scanner.read_line(line.trim_matches(['\u{feff}', '\u{1a}']));
        }
        scanner.end_continued_line();

        let Scanner { code, items, warnings, comments, .. } = scanner;
        Self { code: Arc::new(comments.into_file(code)), items, warnings }
    }

    /// About the bytes that the file adds to a shader. Directives count, for a file that has nothing else.
    pub fn weight(&self) -> usize {
        self.code.text.len() + self.items.len() * "#pragma name x".len()
    }
}

#[derive(Default)]
struct Scanner {
    code: String,
    items: Vec<(u32, Item)>,
    warnings: Vec<LineWarning>,
    comments: Comments,
    conditionals: ConditionalStack,
    /// The number of the line in hand.
    line: u32,
}

impl Scanner {
    fn read_line(&mut self, line: &str) {
        let Some(item) = self.directive(line) else { return self.read_code(line) };
        self.end_continued_line();
        self.items.push((self.line, item));

        // RetroArch drops the whole line, but a comment that it opens or closes was meant.
        let was_in_block = self.comments.in_block();
        self.comments.strip_whole_line(line.rsplit('"').next().unwrap_or(line), &mut String::new());
        let start = self.code.len();
        match (was_in_block, self.comments.in_block()) {
            (false, true) => self.code.push_str("/*"),
            (true, false) => self.code.push_str("*/"),
            (false, false) | (true, true) => return,
        }
        self.end_code_line(start);
    }

    fn read_code(&mut self, line: &str) {
        let start = self.code.len();
        let starts_statement = !self.comments.is_continued() && !self.comments.in_block();
        self.comments.strip(line, &mut self.code);
        let code = &self.code[start..];
        if starts_statement && let Some(directive) = code.strip_prefix('#') {
            let (keyword, rest) = split_word(directive);
            if ConditionalStack::is_directive(keyword) {
                let condition = evaluate_literal_condition(keyword, rest);
                // A conditional may span files, so glslang is left to report one that is unbalanced.
                _ = self.conditionals.apply_directive(keyword, Location::default(), || Ok(condition));
            }
            // A `#line` would hide the true place of an error.
            if keyword == "line" && !self.comments.is_continued() && !self.comments.in_block() {
                self.code.truncate(start);
            }
        }
        self.end_code_line(start);
    }

    /// Gives a backslash an empty line to join, where the next line is a directive or another file's.
    fn end_continued_line(&mut self) {
        if self.comments.is_continued() {
            let start = self.code.len();
            self.comments.strip("", &mut self.code);
            self.code.push('\n');
            self.items.push((self.line, Item::Code { bytes: start..self.code.len(), lines: 1 }));
        }
    }

    fn end_code_line(&mut self, start: usize) {
        let Self { code, items, .. } = self;
        let is_blank = code.len() == start;
        match items.last_mut() {
            Some((_, Item::Code { bytes, lines })) => {
                code.push('\n');
                bytes.end = code.len();
                *lines += 1;
            }
            _ if is_blank => {}
            _ => {
                code.push('\n');
                items.push((self.line, Item::Code { bytes: start..code.len(), lines: 1 }));
            }
        }
    }

    /// RetroArch finds directives before the preprocessor runs: only in column 0, but in comments and dead code too.
    /// One that is indented is read as meant, where the preprocessor may reach it.
    fn directive(&mut self, line: &str) -> Option<Item> {
        let (keyword, rest) = split_word(line.trim_start().strip_prefix('#')?);
        let in_column_0 = line.strip_prefix('#').is_some_and(|text| text.starts_with(keyword));
        let in_comment = self.comments.in_block();
        if !in_column_0 && (in_comment || self.comments.is_continued() || !self.conditionals.is_active()) {
            return None;
        }
        let mut portable = in_column_0;
        let item = match (keyword, split_word(rest)) {
            ("version", _) if !in_comment => Item::Version(rest.split('/').next().unwrap_or_default().trim().into()),
            ("include", _) => include(rest, false, &mut portable),
            ("pragma", ("include_optional", rest)) => include(rest, true, &mut portable),
            ("pragma", ("stage", rest)) => match split_word(rest).0 {
                "vertex" => Item::Stage(Stage::Vertex),
                "fragment" => Item::Stage(Stage::Fragment),
                other => Item::Bad(format!("the stage `{other}` is not `vertex` or `fragment`")),
            },
            ("pragma", ("name", rest)) => Item::Name(rest.split_whitespace().next()?.into()),
            ("pragma", ("format", rest)) => match ImageFormat::from_str(split_word(rest).0) {
                Ok(ImageFormat::Unknown) | Err(_) => Item::Bad(format!("`{}` is not a target format", rest.trim())),
                // librashader reads this name as `R8_UINT`.
                Ok(_) if split_word(rest).0 == "R8G8_UINT" => Item::Format(ImageFormat::R8G8Uint),
                Ok(format) => Item::Format(format),
            },
            ("pragma", ("shaderfx", rest)) if !in_comment => {
                portable = true;
                game::parse(rest).map_or_else(Item::Bad, Item::Game)
            }
            ("pragma", ("parameter", rest)) => match parameter::parse(rest) {
                Some((parameter, plain)) => {
                    portable &= plain;
                    Item::Parameter(Arc::new(parameter))
                }
                None => Item::Bad("expected `#pragma parameter ID \"Description\" INITIAL MIN MAX [STEP]`".into()),
            },
            _ => return None,
        };
        match &item {
            Item::Stage(stage) => self.comments.enter_stage(*stage),
            Item::Parameter(parameter)
                if parameter.id.len().max(parameter.description.len()) > MAX_PARAMETER_TEXT_BYTES =>
            {
                let message = format!(
                    "RetroArch refuses a parameter whose name or description is over {MAX_PARAMETER_TEXT_BYTES} bytes"
                );
                self.warnings.push(LineWarning { line: self.line, code: Code::NotPortable, message });
            }
            _ => {}
        }
        if !portable {
            let message = "RetroArch needs this directive in column 0, with plain quotes and plain numbers".into();
            self.warnings.push(LineWarning { line: self.line, code: Code::NotPortable, message });
        }
        let may_be_dead = !in_column_0 && !self.conditionals.is_empty();
        let may_fail = matches!(item, Item::Include { optional: false, .. } | Item::Bad(_));
        Some(if may_be_dead && may_fail { self.conditional(item) } else { item })
    }

    fn conditional(&mut self, item: Item) -> Item {
        let start = self.code.len();
        // With no word after it, glslang would report the next line.
        self.code.push_str("#error here\n");
        Item::Conditional { item: Box::new(item), error: start..self.code.len() }
    }
}

/// A file is scanned once for all the shaders that include it, so its macros are unknown.
fn evaluate_literal_condition(keyword: &str, condition: &str) -> Option<bool> {
    match (keyword, condition.trim_end_matches(['/', '*', ' ', '\t']).trim_start()) {
        ("if" | "elif", literal @ ("0" | "1")) => Some(literal == "1"),
        _ => None,
    }
}

fn include(text: &str, optional: bool, portable: &mut bool) -> Item {
    let text = text.trim_start();
    let in_quotes = quoted(text).filter(|quote| quote.after.is_some());
    *portable &= in_quotes.as_ref().is_some_and(|quote| quote.plain);
    let in_brackets = || Some(text.strip_prefix('<')?.split_once('>')?.0);
    match in_quotes.map(|quote| quote.inside).or_else(in_brackets) {
        Some(path) if !path.is_empty() => Item::Include { path: path.into(), optional },
        _ => Item::Bad("expected a file name in quotes".into()),
    }
}
