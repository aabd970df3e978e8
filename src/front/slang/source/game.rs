//! `#pragma shaderfx`, which declares what a game gives a shader. RetroArch ignores the line.

use crate::model::{Filter, GameTexture, Sampling, WrapMode};

const FORMS: &str = "expected `#pragma shaderfx input NAME` or `#pragma shaderfx texture NAME [FILTER] [WRAP_MODE]`";

#[derive(Clone, Debug)]
pub enum GameInput {
    /// A member of a uniform block.
    Value(String),
    Texture(GameTexture),
}

/// `text` is what follows `#pragma shaderfx`.
pub fn parse(text: &str) -> Result<GameInput, String> {
    let code = text.split('/').next().unwrap_or_default();
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match Vec::from_iter(code.split_whitespace())[..] {
        ["input", name] if is_name(name) => Ok(GameInput::Value(name.into())),
        ["texture", name, ref settings @ ..] if is_name(name) => {
            Ok(GameInput::Texture(GameTexture { name: name.into(), sampling: sampling(settings)? }))
        }
        _ => Err(FORMS.into()),
    }
}

fn sampling(settings: &[&str]) -> Result<Sampling, String> {
    let mut sampling = Sampling { filter: Filter::Linear, wrap_mode: WrapMode::ClampToEdge, mip_filter: None };
    for &word in settings {
        match (Filter::from_name(word), WrapMode::from_name(word)) {
            (Some(filter), _) => sampling.filter = filter,
            (_, Some(wrap_mode)) => sampling.wrap_mode = wrap_mode,
            (None, None) => {
                let modes = Vec::from_iter(WrapMode::ALL.iter().map(|mode| mode.name())).join(", ");
                return Err(format!("`{word}` is not one of nearest, linear, {modes}"));
            }
        }
    }
    Ok(sampling)
}
