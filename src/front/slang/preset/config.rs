//! The lines of one preset file.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{PassKey, PresetKey};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::text::{numbered_lines, quoted};

/// A `key = value` line, or a `#reference` or `#include` line with the directive as its key.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Arc<str>,
    pub value: Box<str>,
    /// An unquoted value up to the end of its line, where that is longer than `value`.
    pub spaced_value: Option<Box<str>>,
    pub place: Place,
}

impl Entry {
    /// The value with any words that follow it, as an unquoted path with spaces has.
    pub fn whole_value(&self) -> &str {
        self.spaced_value.as_deref().unwrap_or(&self.value)
    }
}

#[derive(Debug)]
pub struct Config {
    pub path: Arc<Path>,
    pub references: Vec<Entry>,
    /// In file order, with repeats and `#include` lines.
    pub entries: Vec<Entry>,
    /// The files whose entries were pasted in.
    pub included: Vec<Arc<Path>>,
    pub warnings: Vec<Diagnostic>,
    first: FxHashMap<Arc<str>, usize>,
}

pub const INCLUDE: &str = "#include";
const REFERENCE: &str = "#reference";

impl Config {
    pub fn parse(path: Arc<Path>, text: &str) -> Self {
        let mut config = Self::empty(path);
        for (number, line) in numbered_lines(text) {
            config
                .read_line(number, line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}'));
        }
        config
    }

    /// The preset that a shader stands for on its own: one pass, with every default.
    pub fn of_shader(path: Arc<Path>) -> Self {
        let place = Place::new(&path, 1);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut config = Self::empty(path);
        for (key, value) in [(PresetKey::Shaders.to_string(), "1"), (format!("{}0", PassKey::Shader), &name)] {
            config.push(Entry { key: key.into(), value: value.into(), spaced_value: None, place: place.clone() });
        }
        config
    }

    pub fn empty(path: Arc<Path>) -> Self {
        Self {
            path,
            references: Vec::new(),
            entries: Vec::new(),
            included: Vec::new(),
            warnings: Vec::new(),
            first: FxHashMap::default(),
        }
    }

    /// The entry that makes this the file which gives the passes.
    pub fn pass_count(&self) -> Option<&Entry> {
        self.get(PresetKey::Shaders.name())
    }

    /// The entry that counts for `key`: the first.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.first.get(key).map(|&index| &self.entries[index])
    }

    /// The entries that count, in file order.
    pub fn effective(&self) -> impl Iterator<Item = &Entry> {
        let has_repeats = self.first.len() != self.entries.len();
        let counts = move |(index, entry): &(usize, &Entry)| !has_repeats || self.first[&entry.key] == *index;
        self.entries.iter().enumerate().filter(counts).map(|(_, entry)| entry)
    }

    pub fn push(&mut self, entry: Entry) {
        self.first.entry(Arc::clone(&entry.key)).or_insert(self.entries.len());
        self.entries.push(entry);
    }

    fn read_line(&mut self, number: u32, line: &str) {
        if line.starts_with('#') {
            return self.read_directive(number, line);
        }
        let Some((before, after)) = line.split_once('=') else { return };
        let key = before.trim_end();
        if key.is_empty() || key.starts_with("//") || key.contains(|c: char| c.is_whitespace() || c == '#') {
            return;
        }
        let Some(entry) = self.entry(number, key, after) else { return };
        if key.len() == before.len() {
            let message = format!("RetroArch needs a space between `{key}` and `=`");
            self.warnings.push(entry.place.warning(Code::NotPortable, message));
        }
        self.push(entry);
    }

    fn read_directive(&mut self, number: u32, line: &str) {
        for directive in [REFERENCE, INCLUDE] {
            let Some(rest) = line.strip_prefix(directive) else { continue };
            // "#include the following" is a comment; an unquoted path has an extension.
            let rest = rest.trim_start().trim_start_matches('=').trim_start();
            let is_path = line[directive.len()..].starts_with(char::is_whitespace)
                && [".slangp", ".params"].iter().any(|extension| rest.contains(extension));
            if quoted(rest).is_some() || is_path {
                match self.entry(number, directive, rest) {
                    Some(entry) if directive == REFERENCE => self.references.push(entry),
                    Some(entry) => self.push(entry),
                    None => {}
                }
            }
        }
    }

    /// `None` for a line with no value.
    fn entry(&mut self, number: u32, key: &str, text: &str) -> Option<Entry> {
        let place = Place::new(&self.path, number);
        let mut text = text.trim_start();
        // Quoted twice, as by a spreadsheet.
        let unquoted = text.trim_start_matches('"');
        if text.len() - unquoted.len() > 1
            && unquoted.starts_with(|c: char| c.is_alphanumeric() || "./-".contains(c))
            && unquoted.contains("\"\"")
        {
            self.warnings
                .push(place.warning(Code::NotPortable, "RetroArch needs one quote mark on each side of a value"));
            text = &text[text.len() - unquoted.len() - 1..];
        }
        let (value, spaced_value) = match quoted(text) {
            Some(quote) => {
                if !quote.plain {
                    self.warnings
                        .push(place.warning(Code::NotPortable, "RetroArch knows only the plain quote mark `\"`"));
                }
                // A quote that is left open ends at a comment.
                let open = quote.after.is_none().then(|| quote.inside.split(" #").next()).flatten();
                (open.unwrap_or(quote.inside).trim(), None)
            }
            None => {
                let whole = text.split('#').next().unwrap_or_default().trim_end();
                let word = whole.split(char::is_whitespace).next().filter(|word| !word.is_empty())?;
                (word, (word.len() < whole.len()).then(|| whole.into()))
            }
        };
        Some(Entry { key: key.into(), value: value.into(), spaced_value, place })
    }
}
