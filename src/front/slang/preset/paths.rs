//! From an entry's text to the file that it names, and to those that it could name.

use std::path::{Path, PathBuf};

use super::{Entry, PresetReader};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::files::Located;

/// What a preset uses a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Reference,
    Include,
    Shader,
    Texture,
}

impl Role {
    fn phrase(self) -> &'static str {
        match self {
            Self::Reference => "the referenced preset",
            Self::Include => "the included preset",
            Self::Shader => "the shader",
            Self::Texture => "the texture",
        }
    }
}

impl PresetReader {
    /// The file that an entry names, which must exist.
    pub(super) fn locate(&self, entry: &Entry, role: Role, warnings: &mut Vec<Diagnostic>) -> Result<PathBuf> {
        match self.find_entry(entry, role, warnings)? {
            Some(path) => Ok(path),
            None => Ok(self.files.stand_in_for(self.why_missing(entry, role))?.path),
        }
    }

    pub(super) fn find_entry(
        &self,
        entry: &Entry,
        role: Role,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<PathBuf>> {
        let whole = entry.whole_value();
        let uncommented = whole.split("//").next().unwrap_or(whole);
        let bare = |text| str::trim_end_matches(text, [';', ',', '"', ' ', '\t']);
        for spelling in [whole, &entry.value, bare(whole), bare(uncommented)].into_iter().filter(|it| !it.is_empty()) {
            let Some(Located { path, warning }) = self.find(spelling, entry, role)? else { continue };
            if spelling != &*entry.value {
                let message = format!("RetroArch needs the path as `\"{spelling}\"`");
                warnings.push(entry.place.warning(Code::NotPortable, message));
            }
            warnings.extend(warning);
            return Ok(Some(path));
        }
        Ok(None)
    }

    pub(super) fn why_missing(&self, entry: &Entry, role: Role) -> Diagnostic {
        let written = entry.whole_value();
        let mut error = self.files.why_missing(written, &entry.place, role.phrase());
        if written.len() <= limits::PATH_BYTES
            && let Some(token) = self.wildcards.unset_token(written, &entry.place.file)
        {
            error.message += &format!(" (`${token}$` has no value; give it one with --wildcard {token}=VALUE)");
        }
        error
    }

    /// A path with wildcards is its own fallback.
    fn find(&self, written: &str, Entry { place, .. }: &Entry, role: Role) -> Result<Option<Located>> {
        if !written.contains('$') || written.len() > limits::PATH_BYTES {
            return self.files.find(written, place);
        }
        let expanded = self.wildcards.expand(written, &place.file);
        let found = match self.files.find(&expanded, place)? {
            None => self.files.find(written, place)?,
            found => found,
        };
        if found.is_some() {
            self.variable_paths.lock().expect("no panic under the lock").insert(place.clone(), (written.into(), role));
        }
        Ok(found)
    }

    /// Every file that a path with wildcards could name, for the paths that were read since the last call.
    pub fn take_alternatives(&self) -> Vec<(PathBuf, Role)> {
        let paths = std::mem::take(&mut *self.variable_paths.lock().expect("no panic under the lock"));
        let alternatives = paths.into_iter().flat_map(|(place, (written, role))| {
            let matches = self.files.find_all(&self.wildcards.pattern(&written, &place.file), &place);
            let fallback = self.files.find(&written, &place).ok().flatten().map(|found| found.path);
            matches.into_iter().chain(fallback).map(move |path| (path, role))
        });
        alternatives.collect()
    }

    /// Follows a file of values as a preset with these textures would. Returns whether it leads to passes of its own.
    pub fn follow_values(&self, path: &Path, is_texture: impl Fn(&str) -> bool) -> Result<bool> {
        let layers = self.layers(path, &mut Vec::new())?;
        for entry in layers.iter().flat_map(|layer| layer.effective()).filter(|entry| is_texture(&entry.key)) {
            self.locate(entry, Role::Texture, &mut Vec::new())?;
        }
        Ok(layers.iter().any(|layer| layer.pass_count().is_some()))
    }
}
