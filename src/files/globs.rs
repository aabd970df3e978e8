//! Patterns for relative paths. As in `.gitignore`, `*` stays within a name, a folder stands for all in it, and a
//! bare name matches at any depth.

use anyhow::{Result, anyhow};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashMap;

use super::FileType;

/// A preset's name in the output folder: its path from the root, less `.slangp`, `.slang`, `.shader`, `.effect.toml` or `/1.frag`.
pub fn preset_name(relative: &str) -> &str {
    match FileType::of(relative) {
        FileType::Preset | FileType::Shader | FileType::Blocks => {
            relative.rsplit_once('.').map_or(relative, |(stem, _)| stem)
        }
        FileType::Effect => relative.rsplitn(3, '.').last().unwrap_or(relative),
        FileType::Visualiser => relative.rsplit_once('/').map_or(relative, |(folder, _)| folder),
        _ => relative,
    }
}

/// A pattern may leave `.slangp` or `.effect.toml` out.
fn without_extension(relative: &str) -> &str {
    if FileType::of(relative).is_listed() { preset_name(relative) } else { relative }
}

#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Every pattern as plain text, with its position and whether it is a bare name. This keeps a long list of paths
    /// quick, and lets a name have brackets in it.
    literals: FxHashMap<String, Vec<(usize, bool)>>,
    set: GlobSet,
    /// The position of the pattern behind each glob of the set.
    owners: Vec<usize>,
}

impl Globs {
    /// The error is the position of a bad pattern, and what is wrong with it.
    pub fn try_new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<Self, (usize, anyhow::Error)> {
        let mut globs = Self::default();
        let mut set = GlobSetBuilder::new();
        for (position, written) in patterns.into_iter().enumerate() {
            let pattern = written.replace('\\', "/");
            let is_bare = !pattern.trim_end_matches('/').contains('/');
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            globs.literals.entry(pattern.to_owned()).or_default().push((position, is_bare));
            if pattern.contains(['*', '?', '[', '{']) {
                let anywhere = if is_bare { "**/" } else { "" };
                let glob = GlobBuilder::new(&format!("{anywhere}{pattern}")).literal_separator(true).build();
                set.add(glob.map_err(|error| (position, anyhow!("bad glob `{written}`: {}", error.kind())))?);
                globs.owners.push(position);
            }
        }
        globs.set = set.build().map_err(|error| (0, error.into()))?;
        Ok(globs)
    }

    pub fn new(patterns: &[String]) -> Result<Self> {
        Self::try_new(patterns.iter().map(String::as_str)).map_err(|(_, error)| error)
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    pub fn is_match(&self, relative: &str) -> bool {
        !self.is_empty() && self.matching(relative).next().is_some()
    }

    /// The positions of the patterns that match a path, a folder above it, or its name as a preset. They may repeat.
    pub fn matching(&self, relative: &str) -> impl Iterator<Item = usize> {
        let folders = relative.match_indices('/').map(|(end, _)| &relative[..end]);
        folders.chain([relative, without_extension(relative)]).flat_map(|path| {
            self.find_literals(path).chain(self.set.matches(path).into_iter().map(|glob| self.owners[glob]))
        })
    }

    /// The indices of the patterns that name the file at `relative` itself, with no wildcard.
    pub fn find_exact(&self, relative: &str) -> impl Iterator<Item = usize> {
        [relative, without_extension(relative)].into_iter().flat_map(|path| self.find_literals(path))
    }

    fn find_literals(&self, path: &str) -> impl Iterator<Item = usize> {
        let find = |text: &str, is_bare: bool| {
            self.literals.get(text).into_iter().flatten().filter(move |found| found.1 == is_bare).map(|found| found.0)
        };
        find(path, false).chain(find(path.rsplit('/').next().unwrap_or(path), true))
    }
}
