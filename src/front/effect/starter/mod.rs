//! The source and the effect that `shaderfx new --effect` writes.

use super::surround::convert_type_names;
use crate::files::FileType;
use crate::model::EffectLanguage;

/// Their names and texts.
pub fn files(stem: &str, language: EffectLanguage) -> [(String, String); 2] {
    let source = format!("{stem}.{language}");
    let effect = include_str!("starter.toml").replace("starter.glsl", &source);
    [
        (source, convert_type_names(include_str!("starter.glsl"), language)),
        (format!("{stem}{}", FileType::EFFECT_ENDING), effect),
    ]
}
