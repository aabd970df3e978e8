//! The files that a pack's programs reach. Iris follows an `#include` even in a comment or a false branch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layout::Program;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::{directive, numbered_lines};
use crate::base::{Code, limits};
use crate::files::{Files, path};
use crate::preprocess::{CommentScanner, Error, Include, IncludePolicy, Location, OpenFile, walk_includes};

pub struct Source {
    pub path: Arc<Path>,
    pub text: String,
    /// By line number, the index of the included file, or `None` if it cannot be included.
    pub includes: BTreeMap<u32, Option<usize>>,
    /// The line and the name of the `#ifndef` that the file starts with, if the next line defines just that.
    pub guard: Option<(u32, String)>,
}

#[derive(Default)]
pub struct Sources {
    pub all: Vec<Source>,
    pub indices: FxHashMap<PathBuf, usize>,
    /// The index of each file, after those of its includes.
    pub post_order: Vec<usize>,
    /// A file is missing or unreadable, so Iris refuses the pack.
    pub has_error: bool,
}

/// The lines of `text` that are not blank, spliced and without comments, each with its first line number.
pub fn list_code_lines(text: &str) -> Vec<(u32, String)> {
    let mut scanner = CommentScanner::default();
    let mut code_lines = Vec::new();
    let mut spliced: Option<(u32, String)> = None;
    for (number, line) in numbered_lines(text) {
        let (_, joined) = spliced.get_or_insert((number, String::new()));
        joined.push_str(line.strip_suffix('\\').unwrap_or(line));
        let Some((first_number, joined)) = spliced.take_if(|_| !line.ends_with('\\')) else { continue };
        let code = Vec::from_iter(scanner.iterate_code(&joined)).join(" ");
        code_lines.extend((!code.trim().is_empty()).then_some((first_number, code)));
    }
    code_lines
}

fn find_guard(text: &str) -> Option<(u32, String)> {
    let [(number, first), (_, second), .., (_, last)] = &list_code_lines(text)[..] else { return None };
    let (("ifndef", name), ("define", defined), ("endif", _)) =
        (directive(first)?, directive(second)?, directive(last)?)
    else {
        return None;
    };
    (name.trim() == defined.trim()).then(|| (*number, name.trim().into()))
}

impl Sources {
    pub fn read(directory: &Path, programs: &[Program], files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut loader = Loader { directory, files, sources: Self::default(), open: BTreeSet::new(), diagnostics };
        for (_, path) in programs.iter().flat_map(|program| &program.stages) {
            if !loader.sources.indices.contains_key(path)
                && let Err(error) = loader.load(path).and_then(|root| walk_includes(&mut loader, root))
            {
                loader.report_error(error);
                loader.sources.post_order.extend(std::mem::take(&mut loader.open));
            }
        }
        loader.sources
    }

    pub fn list_included_paths(&self) -> BTreeSet<&Path> {
        let indices = self.all.iter().flat_map(|source| source.includes.values().flatten());
        indices.map(|&index| &*self.all[index].path).collect()
    }

    pub fn get_source_location(&self, location: Location) -> Place {
        Place::new(&self.all[location.file as usize].path, location.line)
    }

    pub fn convert_error(&self, error: Error) -> Diagnostic {
        self.get_source_location(error.location).error(error.code, error.message)
    }
}

/// Visits each file once, and a second time only to close a cycle.
struct Loader<'a> {
    directory: &'a Path,
    files: &'a Files,
    sources: Sources,
    /// The indices of the files whose includes are being loaded.
    open: BTreeSet<usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

struct Cursor {
    source_index: usize,
    /// The number of each `#include` line that is left, and its text after the keyword.
    includes: std::vec::IntoIter<(u32, String)>,
}

impl IncludePolicy for Loader<'_> {
    type Cursor = Cursor;

    fn read_to_include(&mut self, cursor: &mut Cursor) -> Result<Option<Include<Cursor>>> {
        for (number, operand) in &mut cursor.includes {
            let source_location = Place::new(&self.sources.all[cursor.source_index].path, number);
            match self.follow_include(cursor.source_index, &operand, &source_location) {
                Ok(Some(file)) => return Ok(Some(Include { place: source_location, file })),
                Ok(None) => {}
                Err(error) => self.report_error(error),
            }
        }
        self.sources.post_order.extend(self.open.take(&cursor.source_index));
        Ok(None)
    }
}

impl Loader<'_> {
    fn report_error(&mut self, error: Diagnostic) {
        self.sources.has_error = true;
        self.diagnostics.push(error);
    }

    fn load(&mut self, path: &Path) -> Result<OpenFile<Cursor>> {
        let path: Arc<Path> = path.into();
        let text = String::from_utf8(self.files.read(&path, limits::TEXT_FILE_BYTES)?).map_err(|error| {
            let prefix = String::from_utf8_lossy(&error.as_bytes()[..=error.utf8_error().valid_up_to()]);
            let message = "the line is not valid UTF-8, which Iris refuses even in a comment; save the file as UTF-8";
            Place::new(&path, numbered_lines(&prefix).count() as u32).error(Code::NotText, message)
        })?;
        let text = text.replace('\0', "");
        let includes = Vec::from_iter(numbered_lines(&text).filter_map(|(number, line)| {
            line.trim_ascii().strip_prefix("#include").map(|operand| (number, operand.to_owned()))
        }));
        let source_index = self.sources.all.len();
        let byte_count = text.len();
        self.sources.indices.insert(path.to_path_buf(), source_index);
        self.sources.all.push(Source {
            path: Arc::clone(&path),
            includes: includes.iter().map(|(number, _)| (*number, None)).collect(),
            guard: find_guard(&text),
            text,
        });
        self.open.insert(source_index);
        Ok(OpenFile { path, byte_count, cursor: Cursor { source_index, includes: includes.into_iter() } })
    }

    /// Returns the file if it has to be visited.
    fn follow_include(&mut self, includer: usize, operand: &str, place: &Place) -> Result<Option<OpenFile<Cursor>>> {
        let path = self.resolve_include(operand, place)?;
        let (source_index, file) = match self.sources.indices.get(&path) {
            Some(&source_index) if self.open.contains(&source_index) => {
                let cursor = Cursor { source_index, includes: Vec::new().into_iter() };
                return Ok(Some(OpenFile { path: path.into(), byte_count: 0, cursor }));
            }
            Some(&source_index) => (source_index, None),
            None => (self.sources.all.len(), Some(self.load(&path)?)),
        };
        self.sources.all[includer].includes.insert(place.line, Some(source_index));
        Ok(file)
    }

    fn resolve_include(&mut self, operand: &str, place: &Place) -> Result<PathBuf> {
        // Iris drops the character after the keyword, whatever it is.
        let written = operand.strip_prefix(|_| true).unwrap_or_default().trim_ascii();
        let written = written.strip_prefix('"').unwrap_or(written);
        let written = written.strip_suffix('"').unwrap_or(written);
        let base =
            if written.starts_with('/') { String::new() } else { path::relative(self.directory, place.folder()) };
        // A `..` never leaves `shaders`.
        let mut segments = Vec::new();
        for segment in base.split('/').chain(written.split('/')) {
            match segment {
                "" | "." => {}
                ".." => _ = segments.pop(),
                _ => segments.push(segment),
            }
        }
        let Some(located) = self.files.find_in(&[self.directory], &segments.join("/"), place)? else {
            let hint =
                if written.contains('"') { "; Iris takes the rest of the line as a part of the path" } else { "" };
            return Err(place.error(Code::MissingFile, format!("cannot find the include `{written}`{hint}")));
        };
        self.diagnostics.extend(located.warning.map(|_| report_letter_case(written, place)));
        Ok(located.path)
    }
}

pub fn report_letter_case(written: &str, place: &Place) -> Diagnostic {
    let message = format!("`{written}` is spelt otherwise on disk, so Iris misses it in a zip and on Linux");
    place.warning(Code::LetterCase, message)
}
