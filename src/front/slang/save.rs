//! Writes new presets: edited values, and looks.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::preset::{PassKey, Preset, PresetKey, TextureKey};
use crate::files::{FileType, Files, path};
use crate::model::{self, Filter};

/// Writes `NAME-edited.slangp`, which references the original.
pub fn save_edits(original: &Path, values: &[(String, f32)], folder: &Path) -> Result<PathBuf> {
    let reference = way_to(original, folder)?;
    let lines: String = values.iter().map(|(id, value)| format!("{id} = \"{value}\"\n")).collect();
    let text = match FileType::of(original) {
        FileType::Shader => format!("shaders = 1\nshader0 = \"{reference}\"\n{lines}"),
        _ => format!("#reference \"{reference}\"\n{lines}"),
    };

    let stem = original.file_stem().unwrap_or_default().display();
    write_new(folder, &format!("{stem}-edited"), &text)
}

/// Writes every pass and texture out, since a preset can reference only one chain of passes.
pub fn save_look(
    preset: &model::Preset,
    written: &Preset,
    files: &Files,
    name: &str,
    edits: &[(String, f32)],
    folder: &Path,
) -> Result<PathBuf> {
    let chain = &written.chain;
    if let Some(&(index, _)) = chain.passes.iter().flat_map(|pass| &pass.sampling_overrides).next() {
        bail!(
            "the presets sample the texture `{}` differently, which one preset file cannot express",
            chain.textures[index].0.name
        );
    }
    let mut entries = vec![(PresetKey::Shaders.to_string(), chain.passes.len().to_string())];
    for (index, pass) in chain.passes.iter().enumerate() {
        entries.push((format!("{}{index}", PassKey::Shader), way_to(&files.stored(&pass.path), folder)?));
        entries.extend(pass.settings.iter().map(|(key, value)| (format!("{key}{index}"), value.to_string())));
    }
    let lookups = &preset.graph.lookups;
    if !lookups.is_empty() {
        let names: Vec<&str> = lookups.iter().map(|lookup| &*lookup.name).collect();
        entries.push((PresetKey::Textures.to_string(), names.join(";")));
    }
    for (lookup, file) in lookups.iter().zip(&preset.lookup_files) {
        let key = |suffix: TextureKey| format!("{}{suffix}", lookup.name);
        entries.push((lookup.name.clone(), way_to(&files.stored(&file.path), folder)?));
        entries.push((key(TextureKey::Linear), (lookup.sampling.filter == Filter::Linear).to_string()));
        entries.push((key(TextureKey::WrapMode), lookup.sampling.wrap_mode.to_string()));
        entries.push((key(TextureKey::Mipmap), lookup.has_mipmaps().to_string()));
    }
    let own = preset.settings().map(|(parameter, value)| (parameter.id.to_string(), value));
    let values: BTreeMap<String, f32> = own.chain(edits.iter().cloned()).collect();
    entries.extend(values.into_iter().map(|(id, value)| (id, value.to_string())));
    let text: String = entries.iter().map(|(key, value)| format!("{key} = \"{value}\"\n")).collect();
    write_new(folder, name, &text)
}

/// The path of a file, as a preset in `folder` writes it.
fn way_to(file: &Path, folder: &Path) -> Result<String> {
    ensure!(file.is_file(), "only a preset on disk can be referenced; `shaderfx extract` copies one out of a zip");
    let way = path::relative(&path::absolute(folder)?, file);
    ensure!(!way.contains(['"', '\n', '\r']), "a preset cannot hold the path `{way}`");
    Ok(way)
}

/// Writes `STEM.slangp`, with a number if that is taken: no file is ever replaced.
fn write_new(folder: &Path, stem: &str, text: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make `{}`", folder.display()))?;
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let path = folder.join(format!("{stem}{suffix}.slangp"));
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            written => return written.with_context(|| format!("cannot write `{}`", path.display())).map(|()| path),
        }
    }
}
