//! RetroArch's `$NAME$` tokens in paths.

use std::collections::BTreeMap;
use std::path::Path;

use crate::files::ANY;

/// Each token, with its value for an unrotated landscape game where one is known.
const TOKENS: [(&str, Option<&str>); 15] = [
    ("CONTENT-DIR", None),
    ("CORE", None),
    ("GAME", None),
    ("PRESET", None),
    ("PRESET-DIR", None),
    ("VID-DRV", Some("glcore")),
    ("VID-DRV-SHADER-EXT", Some("slang")),
    ("VID-DRV-PRESET-EXT", Some("slangp")),
    ("CORE-REQ-ROT", Some("CORE-REQ-ROT-0")),
    ("VID-ALLOW-CORE-ROT", Some("VID-ALLOW-CORE-ROT-ON")),
    ("VID-USER-ROT", Some("VID-USER-ROT-0")),
    ("VID-FINAL-ROT", Some("VID-FINAL-ROT-0")),
    ("SCREEN-ORIENT", Some("SCREEN-ORIENT-0")),
    ("VIEW-ASPECT-ORIENT", Some("VIEW-ASPECT-ORIENT-HORZ")),
    ("CORE-ASPECT-ORIENT", Some("CORE-ASPECT-ORIENT-HORZ")),
];

/// The values that the user gave to tokens.
#[derive(Clone, Debug, Default)]
pub struct Wildcards(BTreeMap<String, String>);

impl Wildcards {
    /// Fails, with the list of tokens, for a name that is none of them.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let token = name.trim_matches('$').to_uppercase().replace('_', "-");
        if !TOKENS.iter().any(|(known, _)| *known == token) {
            return Err(format!("`{name}` is not one of {}", TOKENS.map(|(known, _)| known).join(", ")));
        }
        self.0.insert(token, value.to_owned());
        Ok(())
    }

    /// `written`, from the file `holder`, with each token that has a value replaced.
    pub fn expand(&self, written: &str, holder: &Path) -> String {
        self.replace(written, holder, |_, default| default.map(String::from))
    }

    /// A token of `written` that has no value.
    pub fn unset_token(&self, written: &str, holder: &Path) -> Option<&'static str> {
        let expanded = self.expand(written, holder);
        TOKENS.iter().map(|&(token, _)| token).find(|token| expanded.contains(&format!("${token}$")))
    }

    /// As [`Self::expand`], with [`ANY`] for all that RetroArch would learn only while a game runs.
    pub fn pattern(&self, written: &str, holder: &Path) -> String {
        self.replace(written, holder, |token, default| match default {
            Some(extension) if token.ends_with("-EXT") => Some(extension.into()),
            Some(value) if value.starts_with(token) => Some(format!("{token}-{ANY}")),
            _ => Some(ANY.into()),
        })
    }

    fn replace(&self, written: &str, holder: &Path, or_else: impl Fn(&str, Option<&str>) -> Option<String>) -> String {
        TOKENS.iter().fold(written.to_owned(), |text, &(token, default)| {
            let own = match token {
                "PRESET" => holder.file_stem(),
                "PRESET-DIR" => holder.parent().and_then(Path::file_name),
                _ => None,
            };
            let known = self.0.get(token).cloned().or(own.map(|name| name.to_string_lossy().into()));
            match known.or_else(|| or_else(token, default)) {
                Some(value) => text.replace(&format!("${token}$"), &value),
                None => text,
            }
        })
    }
}
