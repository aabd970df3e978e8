//! Finds the licence files that apply in a directory. They are shipped, so both the name and the content must be a
//! licence's: a game may keep its store keys in `license-keys.txt` or `license.txt`.

use std::path::Path;
use std::sync::Arc;

use super::{FileType, Files, Kind};
use crate::base::license::{Statement, is_license_text, is_name_word};
use crate::base::limits;
use crate::base::text::numbered_lines;

const STEMS: [&str; 4] = ["license", "licence", "copying", "unlicense"];
const EXTENSIONS: [&str; 4] = [".txt", ".md", ".markdown", ".rst"];

#[derive(Clone)]
pub struct LicenseFile {
    pub path: Arc<Path>,
    /// With LF line endings.
    pub text: Arc<str>,
    pub statement: Arc<Statement>,
}

impl Files {
    /// Those of the nearest directory that has any, within the run's bounds.
    pub fn find_license_files(&self, directory: &Path) -> Vec<LicenseFile> {
        for directory in directory.ancestors() {
            let names = self.names_in(directory);
            let candidates = names.iter().filter(|(name, _)| is_license_name(name));
            let paths =
                candidates.flat_map(|(name, spellings)| spellings.iter().map(move |own| (name, directory.join(own))));
            let read = |(name, path): (&String, std::path::PathBuf)| {
                self.license_files.get(&path, || self.read_license_file(&path, name))
            };
            let found: Vec<LicenseFile> = paths.filter_map(read).collect();
            let is_top_of_library = self.library.as_ref().is_some_and(|library| library.shown == directory);
            if !found.is_empty() || is_top_of_library || self.store.zip_of(directory) == Some(directory) {
                return found;
            }
        }
        Vec::new()
    }

    fn read_license_file(&self, path: &Path, lower_name: &str) -> Option<LicenseFile> {
        if !self.may_read(path) || self.kind(path) != Kind::File {
            return None;
        }
        let text = self.read_text_up_to(path, limits::PRESET_FILE_BYTES).ok()?;
        let text: String = numbered_lines(&text).flat_map(|(_, line)| [line, "\n"]).collect();
        let statement = Statement::parse(&text);
        // As in `LICENSE-MIT` and `COPYING.LESSER`.
        let has_usual_name = split_name(lower_name).all(|word| STEMS.contains(&word) || is_name_word(word));
        let is_license = statement.has_full_text || has_usual_name && is_license_text(&text, &statement);
        is_license.then(|| LicenseFile { path: path.into(), text: text.into(), statement: statement.into() })
    }
}

/// Whether a file of this lower-case name may be a licence file.
pub fn is_license_name(lower_name: &str) -> bool {
    let is_candidate = STEMS.iter().any(|stem| lower_name.contains(stem)) && !lower_name.starts_with('.');
    is_candidate && split_name(lower_name).any(|word| STEMS.contains(&word)) && !FileType::of(lower_name).is_code()
}

/// The runs of letters before a text file's extension.
fn split_name(lower_name: &str) -> impl Iterator<Item = &str> {
    let stem = EXTENSIONS.iter().find_map(|extension| lower_name.strip_suffix(extension)).unwrap_or(lower_name);
    stem.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
