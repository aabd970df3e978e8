//! Preprocesses a stage as Iris does: it pastes the includes, runs jcpp, and hoists `#version` and `#extension`.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::environment::JCPP;
use super::sources::Sources;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::directive;
use crate::preprocess::{
    Arena, CommentScanner, Directive, Include, IncludePolicy, Location, OpenFile, Preprocessor, Token, TokenKind,
    render_tokens, tokenize, walk_includes,
};

const VERSIONS: [u32; 17] = [100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460];

/// The lines of each source, with the options set.
pub type SourceLines<'a> = Vec<Vec<Cow<'a, str>>>;

pub struct PreprocessedStage<'a> {
    pub version: Version<'a>,
    pub extensions: Vec<Directive<'a>>,
    pub tokens: Vec<Token<'a>>,
    /// The active lines that are not directives and hold a part of a block comment.
    pub comment_lines: Vec<(Location, &'a str)>,
    /// The size of the active lines before macro expansion.
    pub byte_count: usize,
}

pub struct Version<'a> {
    pub number: u32,
    pub profile: Option<&'a str>,
    pub location: Location,
}

/// What the stages of one configuration share.
pub struct StageInputs<'a> {
    pub sources: &'a Sources,
    pub lines: SourceLines<'a>,
    /// The texts after `#define`.
    pub macros: Vec<String>,
    /// Replaces each stage's own, with the compatibility profile.
    pub forced_version: Option<u32>,
}

struct Walker<'a, 'b> {
    sources: &'a Sources,
    lines: &'a SourceLines<'a>,
    preprocessor: Preprocessor<'a>,
    /// The index of the first source with each include guard.
    guards: FxHashMap<&'a str, usize>,
    comment_lines: Vec<(Location, &'a str)>,
    byte_count: usize,
    has_missing_include: bool,
    diagnostics: &'b mut Vec<Diagnostic>,
}

/// `None` if an include is missing, which [`Sources::read`] has reported.
pub fn preprocess_stage<'a>(
    source_index: usize,
    inputs: &'a StageInputs<'a>,
    arena: &'a Arena,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<PreprocessedStage<'a>>> {
    let StageInputs { sources, lines, macros, forced_version } = inputs;
    let start = Location { file: source_index as u32, line: 1 };
    let to_diagnostic = |error| sources.convert_error(error);
    let mut preprocessor = Preprocessor::new(JCPP, arena);
    macros.iter().try_for_each(|definition| preprocessor.define(definition, start)).map_err(to_diagnostic)?;
    let (guards, comment_lines) = Default::default();
    let mut walker = Walker {
        sources,
        lines,
        preprocessor,
        guards,
        comment_lines,
        byte_count: 0,
        has_missing_include: false,
        diagnostics,
    };
    let root = walker.open_source(source_index);
    walk_includes(&mut walker, root)?;
    let Walker { preprocessor, comment_lines, byte_count, has_missing_include: false, .. } = walker else {
        return Ok(None);
    };
    let output = preprocessor.finish().map_err(to_diagnostic)?;
    diagnostics.extend(output.recovered_errors.into_iter().map(|error| into_logged_error(to_diagnostic(error))));

    let mut version = None;
    let mut extensions = Vec::new();
    for directive in output.directives {
        let Directive { name, location, .. } = directive;
        let source_location = sources.get_source_location(location);
        // Iris finds these two by text search, so `# version` is an unknown directive.
        let is_unspaced = lines[location.file as usize][location.line as usize - 1].contains(&format!("#{name}"));
        let problem = match name {
            "version" if is_unspaced && (version.is_some() || !extensions.is_empty()) => {
                return Err(source_location
                    .error(Code::BadDirective, "`#version` follows another `#version` or an `#extension`"));
            }
            "version" if is_unspaced => {
                version = Some(parse_version(&directive, &source_location)?);
                continue;
            }
            "extension" if is_unspaced => {
                extensions.push(directive);
                continue;
            }
            "line" | "pragma" | "warning" => continue,
            "error" => format!("`#error`: {}", render_tokens(&directive.operands)),
            "version" | "extension" | "include" => format!("`#{name}` must start its line and contain no space"),
            _ => format!("`#{name}` is not a directive"),
        };
        diagnostics.push(into_logged_error(source_location.error(Code::BadDirective, problem)));
    }
    let forced = forced_version.map(|number| Version { number, profile: Some("compatibility"), location: start });
    let report_missing = || sources.get_source_location(start).error(Code::BadDirective, "the stage has no `#version`");
    let version = forced.or(version).ok_or_else(report_missing)?;
    let tokens = merge_adjacent_tokens(output.tokens, arena);
    Ok(Some(PreprocessedStage { version, extensions, tokens, comment_lines, byte_count }))
}

/// jcpp's errors do not make Iris refuse a pack.
pub fn into_logged_error(error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{}; Iris continues after it", error.message), ..error.into_warning() }
}

fn parse_version<'a>(directive: &Directive<'a>, place: &Place) -> Result<Version<'a>> {
    let parse_number = |token: &Token| token.text.parse().ok().filter(|number| VERSIONS.contains(number));
    let (number, profile) = match &directive.operands[..] {
        [number] => (parse_number(number), None),
        [number, Token { text: profile @ ("core" | "compatibility" | "es"), .. }] => {
            (parse_number(number), Some(*profile))
        }
        _ => (None, None),
    };
    let report_invalid = || {
        let operands = render_tokens(&directive.operands);
        place.error(Code::BadDirective, format!("expected a GLSL version after `#version`, and found `{operands}`"))
    };
    Ok(Version { number: number.ok_or_else(report_invalid)?, profile, location: directive.location })
}

/// jcpp puts no space between a macro's replacement and its neighbours, so `N.0` is one number and `-N` may be `--1`.
fn merge_adjacent_tokens<'a>(mut tokens: Vec<Token<'a>>, arena: &'a Arena) -> Vec<Token<'a>> {
    tokens.dedup_by(|right, left| {
        let is_fraction = left.kind == TokenKind::Number && right.text.starts_with('.') && left.origin != right.origin;
        if right.has_leading_space || !is_fraction && !matches!((left.text, right.text), ("-", "-") | ("+", "+")) {
            return false;
        }
        let text = arena.alloc_str(&[left.text, right.text].concat());
        let is_one_token = tokenize(text, left.location).count() == 1;
        if is_one_token {
            left.text = text;
        }
        is_one_token
    });
    tokens
}

impl IncludePolicy for Walker<'_, '_> {
    /// The last line that was read.
    type Cursor = Location;

    fn read_to_include(&mut self, cursor: &mut Location) -> Result<Option<Include<Location>>> {
        let lines = &self.lines[cursor.file as usize];
        let include = self.sources.all[cursor.file as usize].includes.range(cursor.line + 1..).next();
        let end = include.map_or(lines.len(), |(&number, _)| number as usize - 1);
        for line in &lines[cursor.line as usize..end] {
            cursor.line += 1;
            self.push_line(line, *cursor)?;
        }
        cursor.line += 1;
        self.has_missing_include |= matches!(include, Some((_, None)));
        let (Some((_, &Some(source_index))), false) = (include, self.has_missing_include) else { return Ok(None) };
        Ok(Some(Include { place: self.sources.get_source_location(*cursor), file: self.open_source(source_index) }))
    }
}

impl<'a> Walker<'a, '_> {
    fn open_source(&mut self, source_index: usize) -> OpenFile<Location> {
        let source = &self.sources.all[source_index];
        if let Some((number, guard)) = &source.guard
            && self.preprocessor.is_active()
            && !self.preprocessor.is_in_comment()
            && let first_index = *self.guards.entry(guard).or_insert(source_index)
            && first_index != source_index
        {
            let name = self.sources.all[first_index].path.file_name().unwrap_or_default().display();
            let message = format!("`{name}` has the guard `{guard}` too, so this file is left out");
            self.diagnostics.push(Place::new(&source.path, *number).warning(Code::RepeatedGuard, message));
        }
        let cursor = Location { file: source_index as u32, line: 0 };
        OpenFile { path: Arc::clone(&source.path), byte_count: source.text.len(), cursor }
    }

    fn push_line(&mut self, line: &'a str, location: Location) -> Result<()> {
        if self.has_missing_include {
            return Ok(());
        }
        if self.preprocessor.is_active() {
            self.byte_count += line.len();
            let is_in_comment = self.preprocessor.is_in_comment();
            let is_directive = !is_in_comment && line.trim_ascii_start().starts_with('#');
            if !is_directive && (is_in_comment || line.contains("/*")) {
                self.comment_lines.push((location, line));
            }
            match self.check_characters(line, location) {
                // A directive's characters are refused only once a macro brings them into the code.
                Err(error) if is_directive => self.diagnostics.push(error.into_warning()),
                result => result?,
            }
        }
        self.preprocessor.push_line(line, location).map_err(|error| self.sources.convert_error(error))
    }

    fn check_characters(&self, line: &str, location: Location) -> Result<()> {
        if line.is_ascii() || matches!(directive(line), Some(("error" | "warning" | "pragma", _))) {
            return Ok(());
        }
        let mut scanner = CommentScanner { is_in_block: self.preprocessor.is_in_comment() };
        let message = match scanner.iterate_code(line).flat_map(str::chars).find(|c| !c.is_ascii()) {
            None => return Ok(()),
            Some('\u{feff}') => "Iris refuses a byte order mark; save the file as UTF-8 without one".into(),
            Some(character) => format!("Iris refuses U+{:04X} outside a comment", u32::from(character)),
        };
        Err(self.sources.get_source_location(location).error(Code::NotText, message))
    }
}
