//! Follows comments from line to line, and keeps those that state a licence.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::base::Stage;
use crate::base::hash::Hash;
use crate::base::text::{numbered_lines, words};
use crate::model::{FileCode, Notice};
use crate::preprocess::{CommentScanner, Segment};

/// Parts of words that a comment has if it states a licence, a restriction or an author.
const NOTICE_KEYWORDS: &str = "copyright|licens|licenc|public domain|permission|gpl|©|author|(c) 19|(c) 20|written by|\
    created by|made by|ported by|coded by|cc0|cc by|cc-by|creative commons|creativecommons|wtfpl|commercial|profit|\
    rights reserved|redistribut|not distribute|t distribute|resell|resale|for sale|be sold|not sell|t sell|proprietary|\
    confidential|personal use|private use|educational|prohibited|forbidden|may not use|may not be used|shall not|\
    released under|distributed under|available under";

static NOTICE_MATCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).build(NOTICE_KEYWORDS.split('|')).expect("the patterns are few and short")
});

/// Splits a file's lines into code and comments.
#[derive(Default)]
pub struct Comments {
    scanner: CommentScanner,
    /// The lines so far that backslashes join to the next one, joined.
    continued: Option<String>,
    /// The comment that the latest lines have added up to.
    current: String,
    /// Slang shaders often have their header after the vertex stage's `main`.
    is_in_vertex_stage: bool,
    /// A function has begun, outside the vertex stage.
    has_code: bool,
    notices: Vec<Notice>,
}

impl Comments {
    /// For a file of which only the notices are needed.
    pub fn read_notices(text: &str) -> Self {
        let mut comments = Self::default();
        let mut code = String::new();
        for (_, line) in numbered_lines(text) {
            comments.strip_whole_line(line, &mut code);
            code.clear();
        }
        comments
    }

    pub fn in_block(&self) -> bool {
        self.scanner.is_in_block
    }

    pub fn enter_stage(&mut self, stage: Stage) {
        self.is_in_vertex_stage = stage == Stage::Vertex;
    }

    /// Whether a backslash joins the next line to the last.
    pub fn is_continued(&self) -> bool {
        self.continued.is_some()
    }

    /// Appends the line to `code`, less its comments and its indent.
    /// Lines that backslashes join stay as they are, since a token or a comment's mark may span them.
    pub fn strip(&mut self, line: &str, code: &mut String) {
        if let Some(start) = line.strip_suffix('\\') {
            self.continued.get_or_insert_default().push_str(start);
            code.push_str(line);
        } else if let Some(start) = self.continued.take() {
            self.strip_whole_line(&(start + line), &mut String::new());
            code.push_str(line);
        } else {
            self.strip_whole_line(line, code);
        }
    }

    /// A block comment keeps its two marks, since a file may be included in the middle of one.
    pub fn strip_whole_line(&mut self, line: &str, code: &mut String) {
        let mut rest = line.trim_start();
        let is_comment_line = self.in_block() || rest.starts_with("//") || rest.starts_with("/*");
        // Blank lines may separate the paragraphs of one licence.
        if is_comment_line || rest.is_empty() && !self.current.is_empty() {
            self.current.extend([line.trim_end(), "\n"]);
        } else {
            self.end_comment();
            let is_function = rest.ends_with(['{', '}']) && rest.contains(')') || rest.starts_with("void");
            self.has_code |= is_function && !self.is_in_vertex_stage;
        }
        while let Some(segment) = self.scanner.take_segment(&mut rest) {
            if let Segment::BlockStart(comment) | Segment::LineComment(comment) = segment
                && !is_comment_line
                && self.current.is_empty()
            {
                self.add_trailing_comment(comment);
            }
            match segment {
                Segment::Code(text) => code.push_str(text),
                Segment::BlockStart(_) => code.push_str("/* "),
                Segment::BlockEnd => code.push_str("*/"),
                Segment::LineComment(comment) => {
                    // A backslash that the comment kept from the end of the line must not join the next.
                    if code.ends_with('\\') {
                        code.push(' ');
                    }
                    // The end of a block comment that another file opened.
                    code.push_str(if comment.contains("*/") { "//*/" } else { "" });
                }
            }
        }
    }

    /// `text` is all that was stripped.
    pub fn into_file(mut self, mut text: String) -> FileCode {
        self.end_comment();
        text.shrink_to_fit();
        FileCode { hash: Hash::of(text.as_bytes()), text, notices: self.notices }
    }

    /// A comment that starts after code on its line.
    fn add_trailing_comment(&mut self, comment: &str) {
        if comment.starts_with("/*") && !comment.contains("*/") || NOTICE_MATCHER.is_match(comment) {
            self.current.extend([comment.trim_end(), "\n"]);
        }
    }

    fn end_comment(&mut self) {
        if self.current.is_empty() {
            return;
        }
        // At the head of a file, "by" alone names an author. Later on it mostly follows "multiply".
        let is_byline = |word: &str| word.eq_ignore_ascii_case("by") || word == "MIT";
        if NOTICE_MATCHER.is_match(&self.current) || !self.has_code && words(&self.current).any(is_byline) {
            self.notices.push(Notice { text: format!("{}\n", self.current.trim_end()), is_header: !self.has_code });
        }
        self.current.clear();
    }
}
