//! The textures that an effect's code can name.

use super::file::EffectFile;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::files::Files;
use crate::model::{Binding, Filter, Lookup, LookupFile, Sampling, Texture, TextureKind, WrapMode};

/// Of the artwork and the targets.
pub const SAMPLING: Sampling = Sampling { filter: Filter::Linear, wrap_mode: WrapMode::ClampToEdge, mip_filter: None };
const ARTWORK: &str = "artwork";
const INPUTS: &str = "pass_inputs";

pub fn lookups(
    file: &EffectFile,
    files: &Files,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Lookup>, Vec<LookupFile>)> {
    let written = &file.table.texture;
    file.check_count(written, limits::EFFECT_TEXTURES, "textures")?;
    file.check_names(written.iter().map(|table| &table.get_ref().name))?;
    let lookups = written.iter().map(|table| {
        let texture = table.get_ref();
        let name = texture.name.get_ref();
        let is_free = ![ARTWORK, INPUTS].contains(&name.as_str()) && !name.starts_with(|c: char| c.is_ascii_digit());
        file.ensure(is_free, &texture.name, format!("code cannot call a texture `{name}`"))?;
        let place = file.place(&texture.path);
        let located = files.require(texture.path.get_ref(), &place, "the texture")?;
        warnings.extend(located.warning);
        let filter = texture.filter.unwrap_or(SAMPLING.filter);
        let sampling = Sampling { filter, wrap_mode: texture.wrap_mode.unwrap_or(SAMPLING.wrap_mode), ..SAMPLING };
        Ok((
            Lookup { name: name.clone(), sampling, is_srgb: !texture.linear, place: file.place(table) },
            LookupFile { path: located.path, place },
        ))
    });
    lookups.collect()
}

/// All that a pass can read. `inputs` are the positions of earlier passes.
pub fn of_pass(inputs: &[usize], lookups: &[Lookup]) -> Vec<(String, Binding)> {
    let binding = |kind, index, sampling| Binding { texture: Texture::new(kind, index), sampling };
    let mut named = vec![(ARTWORK.to_owned(), binding(TextureKind::Input, 0, SAMPLING))];
    for (position, &writer) in inputs.iter().enumerate() {
        named.push((format!("{INPUTS}[{position}]"), binding(TextureKind::Output, writer, SAMPLING)));
    }
    for (index, lookup) in lookups.iter().enumerate() {
        named.push((lookup.name.clone(), binding(TextureKind::Lookup, index, lookup.sampling)));
    }
    named
}

pub fn why_unknown(name: &str) -> String {
    if name.starts_with(INPUTS) {
        format!("`{name}` is past the end of the pass's `inputs`")
    } else {
        format!("the effect has no `[[texture]]` named `{name}`")
    }
}
