//! Applies patches to a file's text, and maps the lines of the result back to those on disk.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Patch;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::numbered_lines;
use crate::base::{Code, Serial};
use crate::files::Files;

/// What one patch did to one file.
struct Edit {
    patch: Arc<Patch>,
    /// For each replacement, the line where it starts: before the patch, and after.
    starts: Vec<(u32, u32)>,
}

pub struct Patcher {
    patches: Vec<Arc<Patch>>,
    edits: RwLock<FxHashMap<PathBuf, Vec<Edit>>>,
}

/// A patch matches whichever line endings it, or the file, was saved with.
pub fn with_line_feeds(text: &str) -> String {
    let lines: Vec<&str> = numbered_lines(text).map(|(_, line)| line).collect();
    lines.join("\n") + if text.ends_with(['\n', '\r']) { "\n" } else { "" }
}

fn line_feeds(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

impl Patcher {
    pub(super) fn new(patches: Vec<Arc<Patch>>) -> Self {
        Self { patches, edits: RwLock::default() }
    }

    /// Fails if the text grows past `limit` bytes.
    pub fn apply(&self, files: &Files, path: &Path, mut text: String, limit: u64) -> Result<String> {
        let mut edits = Vec::new();
        for patch in &self.patches {
            let patterns: Vec<_> = patch.files.iter().filter(|pattern| pattern.matches(files, path)).collect();
            if patterns.is_empty() {
                continue;
            }
            if text.contains('\r') {
                text = with_line_feeds(&text);
            }
            let count = text.matches(&patch.find).count();
            if count == 0 {
                continue;
            }
            patterns.iter().for_each(|pattern| pattern.mark());
            if (text.len() - count * patch.find.len()) as u64 + count as u64 * patch.replace.len() as u64 > limit {
                let message =
                    format!("the patch `{}` makes the file larger than the limit of {} MiB", patch.name, limit >> 20);
                return Err(Place::start_of(path).error(Code::Limit, message));
            }
            edits.push(Edit::new(patch, &text, count));
            text = text.replace(&patch.find, &patch.replace);
        }
        if !edits.is_empty() {
            self.edits.write().expect("no panic under the lock").insert(path.to_owned(), edits);
        }
        Ok(text)
    }
}

impl Edit {
    fn new(patch: &Arc<Patch>, text: &str, count: usize) -> Self {
        let removed = line_feeds(&patch.find);
        let added = line_feeds(&patch.replace);
        let mut starts = Vec::with_capacity(count);
        let mut line_before = 1;
        let mut line_after = 1;
        for kept in text.split(&patch.find).take(count) {
            line_before += line_feeds(kept);
            line_after += line_feeds(kept);
            starts.push((line_before, line_after));
            line_before += removed;
            line_after += added;
        }
        Self { patch: Arc::clone(patch), starts }
    }

    /// The line before the patch, and whether the patch wrote on it.
    fn undo(&self, line: u32) -> (u32, bool) {
        let earlier = &self.starts[..self.starts.partition_point(|&(_, after)| after <= line)];
        let Some(&(before, after)) = earlier.last() else { return (line, false) };
        let removed = line_feeds(&self.patch.find);
        let added = line_feeds(&self.patch.replace);
        let written = added + u32::from(!self.patch.replace.ends_with('\n'));
        if line - after < written { (before, true) } else { (before + removed + (line - after - added), false) }
    }
}

impl Files {
    /// Moves a diagnostic about patched text to its line on disk, and names the patch if it wrote that line.
    pub fn unpatch<'a>(&self, diagnostic: &'a Diagnostic) -> Cow<'a, Diagnostic> {
        let Some(patcher) = &self.patcher else { return Cow::Borrowed(diagnostic) };
        let mut diagnostic = diagnostic.clone();
        let edits = patcher.edits.read().expect("no panic under the lock");
        for edit in edits.get(&*diagnostic.place.file).into_iter().flatten().rev() {
            let (line, is_written) = edit.undo(diagnostic.place.line);
            diagnostic.place.line = line;
            if is_written {
                diagnostic.message += &format!(" (on a line that the patch `{}` changes)", edit.patch.name);
            }
        }
        Cow::Owned(diagnostic)
    }

    /// The names of the patches that changed any of these files, in the order that they apply.
    pub fn patches_in<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
        let Some(patcher) = &self.patcher else { return Vec::new() };
        let edits = patcher.edits.read().expect("no panic under the lock");
        let edits_there = paths.filter_map(|path| edits.get(path)).flatten();
        let used: FxHashSet<Serial> = edits_there.map(|edit| edit.patch.serial).collect();
        let applied = patcher.patches.iter().filter(|patch| used.contains(&patch.serial));
        applied.map(|patch| patch.name.clone()).collect()
    }
}
