//! Java's rules for the lists, numbers and properties files that Iris parses.

use std::path::Path;
use std::sync::Arc;

use java_properties::{LineContent, PropertiesIter};

use super::environment::JCPP;
use super::stage::into_logged_error;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::text::numbered_lines;
use crate::base::{Code, limits};
use crate::files::{Files, Kind};
use crate::preprocess::{self, Arena, Location, Preprocessor, tokenize};

/// A line that starts with `#` and none of these is a comment.
const DIRECTIVE_PREFIXES: [&str; 6] = ["#if", "#el", "#endif", "#define", "#undef", "#error"];

#[derive(Clone)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub place: Place,
}

/// As `String.split`, which drops trailing empty strings.
pub fn split_list(text: &str, separator: char) -> Vec<&str> {
    text.trim_end_matches(separator).split(separator).collect()
}

/// As `Float.parseFloat`.
pub fn parse_float(text: &str) -> Option<f32> {
    let text = text.trim();
    let digits = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    digits.parse().ok().filter(|_| digits.contains(|c: char| c.is_ascii_digit()))
}

pub struct PropertiesFile {
    pub path: Arc<Path>,
    /// Empty if the file is absent.
    pub text: String,
}

impl PropertiesFile {
    /// Iris decodes `.lang` files as UTF-8 and the others as Latin-1, and strips no byte order mark.
    pub fn read(path: &Path, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let result =
            if files.kind(path) == Kind::Absent { Ok(Vec::new()) } else { files.read(path, limits::TEXT_FILE_BYTES) };
        let mut bytes = result.map_err(|error| diagnostics.push(error)).unwrap_or_default();
        let is_language = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lang"));
        if let Some((encoding, length)) = encoding_rs::Encoding::for_bom(&bytes) {
            let is_utf8 = encoding == encoding_rs::UTF_8;
            bytes.drain(..if is_utf8 { length } else { bytes.len() });
            let message = "Iris misreads a file that starts with a byte order mark; save it as UTF-8 without one";
            let error = Place::start_of(path).error(Code::NotText, message);
            // In a language file, only a key on the first line is lost.
            if !is_language || !is_utf8 {
                diagnostics.push(error);
            } else if bytes.first().is_some_and(u8::is_ascii_alphabetic) {
                diagnostics.push(error.into_warning());
            }
        }
        let text = if is_language { String::from_utf8_lossy(&bytes) } else { encoding_rs::mem::decode_latin1(&bytes) };
        Self { path: path.into(), text: text.into_owned() }
    }

    /// The entries of the text as it is written.
    pub fn parse(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry> {
        parse_entries(&self.text, |line| Place::new(&self.path, line as u32), diagnostics)
    }

    /// The entries that are left after preprocessing. `macros` are the texts after `#define`.
    pub fn preprocess(&self, macros: &[String], diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry> {
        let mut lines = Vec::new();
        match self.expand_lines(macros, &mut lines) {
            Ok(errors) => {
                diagnostics
                    .extend(errors.into_iter().map(|error| into_logged_error(error.into_diagnostic(&self.path))));
            }
            Err(error) => diagnostics.push(error.into_diagnostic(&self.path)),
        }
        let text = String::from_iter(lines.iter().flat_map(|(_, line)| [line, "\n"]));
        let get_source_location =
            |line: usize| Place::new(&self.path, lines.get(line - 1).map_or(1, |(number, _)| *number));
        parse_entries(&text, get_source_location, diagnostics)
    }

    /// Appends each output line with its line number, and returns the errors that jcpp recovers from.
    fn expand_lines(
        &self,
        macros: &[String],
        output: &mut Vec<(u32, String)>,
    ) -> preprocess::Result<Vec<preprocess::Error>> {
        let arena = Arena::new();
        let mut preprocessor = Preprocessor::new(JCPP, &arena);
        for definition in macros.iter().filter(|_| !self.text.is_empty()) {
            preprocessor.define(definition, Location { file: 0, line: 1 })?;
        }
        // Java also breaks a line at the byte 0x85, which many UTF-8 characters contain.
        let lines = numbered_lines(&self.text)
            .flat_map(|(number, line)| line.split('\u{85}').map(move |part| (number, part.trim_ascii())));
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let location = Location { file: 0, line: number };
            let mut expanded = String::new();
            if DIRECTIVE_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) {
                // Iris hides backslashes from jcpp, so a directive has no continuation.
                preprocessor.push_line(line.trim_end_matches('\\'), location)?;
            } else if preprocessor.is_active() && !line.starts_with('#') {
                expanded = expand_line(arena.alloc_str(&line.replace('#', "")), location, &mut preprocessor)?;
            }
            output.push((number, expanded));
        }
        Ok(preprocessor.finish()?.recovered_errors)
    }
}

/// Keeps the white space, by which values are split.
fn expand_line<'a>(
    line: &'a str,
    location: Location,
    preprocessor: &mut Preprocessor<'a>,
) -> preprocess::Result<String> {
    let end = [line.find("//"), line.find("/*"), line.find(['"', '\''])].into_iter().flatten().min();
    let (code, verbatim) = line.split_at(end.unwrap_or(line.len()));
    let is_identifier_part = |c: char| c.is_alphabetic() || matches!(c, '\u{80}'..='\u{9f}' | '¢'..='¥' | '\u{ad}');
    if let Some(character) = code.chars().find(|&c| !c.is_ascii() && !is_identifier_part(c)) {
        let message = format!(
            "Iris reads this file as Latin-1, and ignores all of it from the byte {:#04X}; write the line in ASCII",
            u32::from(character)
        );
        return Err(location.error(Code::NotText, message));
    }
    let mut expanded = String::new();
    for token in preprocessor.expand(&Vec::from_iter(tokenize(code, location)))? {
        expanded += match code.substr_range(token.text).map(|range| &code[..range.start]) {
            _ if !token.has_leading_space => "",
            Some(before) if before.ends_with([' ', '\t']) => &before[before.trim_end().len()..],
            _ => " ",
        };
        expanded += token.text;
    }
    Ok(expanded + &code[code.trim_end().len()..] + verbatim)
}

/// `get_source_location` takes a line number of `text`.
fn parse_entries(
    text: &str,
    get_source_location: impl Fn(usize) -> Place,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    for line in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        match line.map(|line| (get_source_location(line.line_number()), line.consume_content())) {
            Ok((place, LineContent::KVPair(key, value))) => entries.push(Entry { key, value, place }),
            Ok((_, LineContent::Comment(_))) => {}
            Err(error) => {
                let source_location = get_source_location(error.line_number().unwrap_or(1));
                diagnostics
                    .push(source_location.error(Code::BadValue, "a `\\u` must have four hexadecimal digits after it"));
            }
        }
    }
    entries
}
