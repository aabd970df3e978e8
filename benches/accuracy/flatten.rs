//! Writes a preset out as one plain file, so that librashader reads from it what RetroArch reads from the original.

use std::path::Path;

use anyhow::{Context, Result};
use librashader_presets::{PassMeta, ScaleType};
use shaderfx::harness::{Filter, Hash, Loaded, Loader, Parameter, PassSummary, SourceAst, WrapMode};

pub struct Flat {
    pub text: String,
    /// Changes with the text, and with any shader or texture that it names.
    pub key: Hash,
    /// What each pass declares.
    pub samplers: Vec<(Filter, WrapMode)>,
    /// With the preset's values as their initial ones.
    pub parameters: Vec<Parameter>,
}

impl Flat {
    pub fn new(loader: &Loader, path: &Path) -> Result<Self> {
        let Loaded { preset, written } = loader.reader(path, None).read(path)?.context("the preset has no passes")?;
        let SourceAst::Slang(written) = written else { anyhow::bail!("librashader plays no effect") };
        let graph = &preset.graph;
        let mut entries = vec![("shaders".to_owned(), graph.passes.len().to_string())];
        let mut contents = Vec::new();
        let summaries: Vec<PassSummary> = graph.summaries(Path::new("")).collect();
        for (index, pass) in written.chain.passes.iter().enumerate() {
            for file in &graph.passes[index].shader.files {
                contents.push(Hash::of(&std::fs::read(&file.path)?));
            }
            entries.push((format!("shader{index}"), pass.path.display().to_string()));
            let own = pass_entries(&pass.meta, &summaries[index]);
            entries.extend(own.into_iter().map(|(key, value)| (format!("{key}{index}"), value)));
        }
        if !graph.lookups.is_empty() {
            let names: Vec<_> = graph.lookups.iter().map(|lookup| lookup.name.as_str()).collect();
            entries.push(("textures".to_owned(), names.join(";")));
        }
        for (lookup, file) in graph.lookups.iter().zip(&preset.lookup_files) {
            let name = &lookup.name;
            contents.push(Hash::of(&std::fs::read(&file.path)?));
            entries.push((name.to_string(), file.path.display().to_string()));
            entries.push((format!("{name}_linear"), (lookup.sampling.filter == Filter::Linear).to_string()));
            entries.push((format!("{name}_wrap_mode"), lookup.sampling.wrap_mode.to_string()));
            entries.push((format!("{name}_mipmap"), lookup.has_mipmaps().to_string()));
        }
        let mut parameters: Vec<_> = graph.parameters.iter().cloned().collect();
        preset.values.iter().for_each(|&(position, value)| parameters[position].initial = value);
        for parameter in &parameters {
            // Defaults are written too: librashader reads some `#pragma parameter` lines differently.
            entries.push((parameter.id.to_string(), format!("{:?}", parameter.initial)));
        }
        let text: String = entries.iter().map(|(key, value)| format!("{key} = \"{value}\"\n")).collect();
        let samplers = summaries.iter().map(|pass| (pass.filter, pass.wrap_mode)).collect();
        Ok(Self { key: Hash::of_value(&(&text, contents)), text, samplers, parameters })
    }
}

fn pass_entries(meta: &PassMeta, summary: &PassSummary) -> Vec<(&'static str, String)> {
    let mut entries = vec![
        ("filter_linear", (summary.filter == Filter::Linear).to_string()),
        ("wrap_mode", summary.wrap_mode.to_string()),
        ("frame_count_mod", meta.frame_count_mod.to_string()),
        ("srgb_framebuffer", meta.srgb_framebuffer.to_string()),
        ("float_framebuffer", meta.float_framebuffer.to_string()),
        ("mipmap_input", meta.mipmap_input.to_string()),
    ];
    entries.extend(meta.alias.iter().map(|alias| ("alias", alias.to_string())));
    if meta.scaling.valid {
        for (type_key, key, axis) in
            [("scale_type_x", "scale_x", &meta.scaling.x), ("scale_type_y", "scale_y", &meta.scaling.y)]
        {
            let scale_type = match axis.scale_type {
                ScaleType::Input => "source",
                ScaleType::Absolute => "absolute",
                ScaleType::Viewport => "viewport",
                ScaleType::Original => "original",
            };
            entries.extend([(type_key, scale_type.to_owned()), (key, f32::from(axis.factor).to_string())]);
        }
    }
    entries
}
