//! What an entry's text means. A form that RetroArch would misread is read as meant, with a warning.

use librashader_common::WrapMode;
use librashader_presets::ScaleType;

use super::Entry;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::leading_number;

impl Entry {
    /// The longest numeric prefix, else 0.
    pub fn number(&self, warnings: &mut Vec<Diagnostic>) -> f32 {
        match leading_number(&self.value) {
            Some(number) => {
                if number.localised {
                    warnings.push(self.respell(&number.value.to_string()));
                }
                number.value
            }
            None => {
                warnings.push(self.bad_value("a number, so it counts as 0"));
                0.0
            }
        }
    }

    pub(super) fn boolean(&self, warnings: &mut Vec<Diagnostic>) -> Option<bool> {
        match &*self.value {
            "1" => return Some(true),
            "0" => return Some(false),
            _ => {}
        }
        let meant = self.word(&[("true", true), ("false", false)], warnings).or_else(|| {
            let synonyms = [("yes", true), ("on", true), ("no", false), ("off", false)];
            let meant = self.word(&synonyms, &mut Vec::new())?;
            warnings.push(self.respell(&meant.to_string()));
            Some(meant)
        });
        if meant.is_none() {
            warnings.push(self.bad_value("`true` or `false`, so it is ignored"));
        }
        meant
    }

    pub(super) fn wrap_mode(&self, warnings: &mut Vec<Diagnostic>) -> WrapMode {
        let modes = [
            ("clamp_to_border", WrapMode::ClampToBorder),
            ("clamp_to_edge", WrapMode::ClampToEdge),
            ("repeat", WrapMode::Repeat),
            ("mirrored_repeat", WrapMode::MirroredRepeat),
        ];
        self.word(&modes, warnings).unwrap_or_else(|| {
            warnings.push(self.bad_value("a wrap mode, so it counts as `clamp_to_border`"));
            WrapMode::ClampToBorder
        })
    }

    pub(super) fn scale_type(&self, warnings: &mut Vec<Diagnostic>) -> Result<ScaleType> {
        let types = [
            ("source", ScaleType::Input),
            ("viewport", ScaleType::Viewport),
            ("absolute", ScaleType::Absolute),
            ("original", ScaleType::Original),
        ];
        self.word(&types, warnings).ok_or_else(|| {
            let Diagnostic { code, message, .. } = self.bad_value("`source`, `viewport`, `absolute` or `original`");
            self.place.error(code, message)
        })
    }

    fn word<T: Copy>(&self, words: &[(&str, T)], warnings: &mut Vec<Diagnostic>) -> Option<T> {
        let bare = self.value.trim_end_matches([';', ',', '"']);
        let &(word, meaning) = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(bare))?;
        if word != &*self.value {
            warnings.push(self.respell(word));
        }
        Some(meaning)
    }

    fn respell(&self, right: &str) -> Diagnostic {
        self.place.warning(Code::NotPortable, format!("RetroArch misreads `{}`; write `{right}`", self.value))
    }

    fn bad_value(&self, expected: &str) -> Diagnostic {
        self.place.warning(Code::BadValue, format!("`{}` of `{}` is not {expected}", self.value, self.key))
    }
}
