//! Finds two includes of one shader that have the same guard.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::text::numbered_lines;
use crate::files::{Files, path};
use crate::front::{Shown, Subject};
use crate::model::ShaderFile;

pub fn lint(subjects: &[Subject]) -> Vec<Shown> {
    let mut shown = Vec::new();
    let mut guards = FxHashMap::default();
    let mut seen_graphs = FxHashSet::default();
    let mut seen_shaders = FxHashSet::default();
    let mut seen_pairs = FxHashSet::default();
    for subject in subjects.iter().filter(|subject| seen_graphs.insert(subject.loaded.preset.graph.serial)) {
        let shaders = subject.loaded.preset.graph.passes.iter().map(|pass| &pass.shader);
        for shader in shaders.filter(|shader| seen_shaders.insert(shader.serial)) {
            let mut owners: FxHashMap<&str, &ShaderFile> = FxHashMap::default();
            for file in &shader.files {
                let Some(guard) = *guards.entry(file.code.hash).or_insert_with(|| guard(&file.code.text)) else {
                    continue;
                };
                let first = *owners.entry(guard).or_insert(file);
                // Skipping a copy of the same code loses nothing.
                if first.code.hash != file.code.hash && seen_pairs.insert((&first.path, &file.path)) {
                    shown.push((repeated(guard, first, file, subject.files), subject.position));
                }
            }
        }
    }
    shown
}

fn repeated(guard: &str, first: &ShaderFile, second: &ShaderFile, files: &Files) -> Diagnostic {
    let text = files.read_text(&second.path).unwrap_or_default();
    let line = numbered_lines(&text).find(|(_, line)| directive(line) == Some(("ifndef", guard)));
    let place = Place::new(&second.path, line.map_or(1, |(number, _)| number));
    let other = path::relative(place.folder(), &first.path);
    let message = format!("`{guard}` also guards `{other}`, so the code of the later include is skipped");
    place.warning(Code::RepeatedGuard, message)
}

/// A preprocessor line's keyword, and the word after it.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').strip_prefix('#')?;
    let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    Some((words.next()?, words.next().unwrap_or_default()))
}

/// The macro of an `#ifndef`, `#define` and `#endif` around all of a file's code.
fn guard(code: &str) -> Option<&str> {
    // A scan keeps the marks of block comments.
    let mut lines = code.lines().filter(|line| line.contains(|c: char| !c.is_whitespace() && c != '/' && c != '*'));
    let ("ifndef", name) = directive(lines.next()?)? else { return None };
    directive(lines.next()?).filter(|second| *second == ("define", name))?;
    let mut depth = 1;
    let mut inside = 0;
    while depth > 0 {
        inside += 1;
        match directive(lines.next()?) {
            Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
            Some(("endif", _)) => depth -= 1,
            Some(("else" | "elif", _)) if depth == 1 => return None,
            _ => {}
        }
    }
    // With nothing but its `#define`, the file gives a setting's default.
    (inside > 1 && lines.next().is_none()).then_some(name)
}
