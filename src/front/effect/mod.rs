//! Effects on one sprite or mesh: an `.effect.toml` file, and sources in HLSL or GLSL. `docs/effects.md` has the rules.

mod file;
mod parameters;
mod recipe;
mod sources;
mod stage;
pub mod starter;
mod surround;
mod textures;

use std::path::Path;
use std::sync::Arc;

pub use stage::{compile, read_stage};

use self::file::{EffectFile, ValueType};
use self::parameters::Declared;
use self::recipe::Step;
use self::sources::{SourceReader, Sources};
use self::textures::SAMPLING;
use super::named_textures::NamedTextures;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::has_word;
use crate::base::{PerStage, limits};
use crate::files::Files;
use crate::model::{
    self, AssetSettings, Draw, Effect, EffectInterface, Graph, Pass, Pipeline, Preset, Scale, ScaleType, Shader,
    Target, TargetFormat, Topology,
};

const USUAL_FADE: f32 = 0.15;

pub fn read(path: &Path, files: &Files) -> Result<Preset> {
    let file = EffectFile::read(path, files)?;
    let pipeline = file.pipeline();
    let mut declared = Declared::read(&file)?;
    let steps = recipe::steps(&file, &declared)?;
    let (all_sources, mut warnings) = read_sources(&file, &steps, files)?;
    let (lookups, lookup_files) = textures::lookups(&file, files, &mut warnings)?;
    let is_mentioned = |word| {
        let mut written = all_sources.iter().flat_map(Sources::both).flatten();
        written.any(|source| has_word(&source.file.code.text, word))
    };
    if declared.types.is_empty() && (pipeline == Pipeline::Particles || is_mentioned("params")) {
        declared = Declared::of_pipeline(&file);
    }
    let effect = settings(&file, &declared, is_mentioned("travel"))?;
    let typed = Vec::from_iter(declared.typed().map(|(own, ty)| (own.id.to_string(), type_name(ty).to_owned())));
    let parameters = Arc::new(declared.table);

    let mut names = NamedTextures { passes: Vec::new(), why_unknown: textures::why_unknown };
    let mut passes = Vec::new();
    for (step, own) in steps.into_iter().zip(&all_sources) {
        let interface = EffectInterface {
            language: sources::language(own)?,
            pipeline,
            is_written: PerStage::new(|stage| own[stage].is_some()),
            draws_lines: matches!(step.draw, Draw::Sprites { topology: Topology::Lines, .. }),
            parameters: typed.clone(),
            textures: lookups.iter().map(|lookup| lookup.name.clone()).collect(),
        };
        let shader = Arc::new(sources::shader(&file, own, interface, &parameters));
        names.passes.push((Arc::clone(&shader), textures::of_pass(&step.inputs, &lookups)));
        passes.push(pass(step, shader));
    }
    let mut graph = Graph::new(passes, lookups, Vec::new(), parameters, Box::new(names));
    graph.settings = AssetSettings::of_effect(effect);
    warnings.sort();
    warnings.dedup();
    Ok(Preset { graph: Arc::new(graph), lookup_files, values: Vec::new(), files: vec![file.path], warnings })
}

/// Those of each pass, and the warnings about their paths.
fn read_sources(file: &EffectFile, steps: &[Step], files: &Files) -> Result<(Vec<Sources>, Vec<Diagnostic>)> {
    let mut of_effect = SourceReader::new(file, files);
    let usual = of_effect.read(PerStage { vertex: file.table.vertex.as_ref(), fragment: file.table.pixel.as_ref() })?;
    let mut of_passes = SourceReader::new(file, files);
    let mut all = Vec::new();
    for step in steps {
        let own = of_passes.read(step.sources)?;
        all.push(PerStage::new(|stage| own[stage].as_ref().or(usual[stage].as_ref()).cloned()));
    }
    Ok((all, [of_effect.warnings, of_passes.warnings].concat()))
}

fn settings(file: &EffectFile, declared: &Declared, travels: bool) -> Result<Effect> {
    let pipeline = file.pipeline();
    let table = &file.table;
    if let Some(padding) = &table.padding {
        let message = format!("`padding` is at most {}", limits::EFFECT_PADDING);
        file.ensure(*padding.get_ref() <= limits::EFFECT_PADDING, padding, message)?;
        file.ensure(pipeline != Pipeline::Surface, padding, "a mesh has no `padding`")?;
    }
    let fade = |written: &Option<toml::Spanned<f32>>| match written {
        Some(share) => {
            let is_share = (0.0..=1.0).contains(share.get_ref());
            file.ensure(is_share, share, "a fade is a share of the progress, from 0 to 1").map(|()| *share.get_ref())
        }
        None => Ok(if pipeline == Pipeline::Surface { 0.0 } else { USUAL_FADE }),
    };
    let integers = declared.typed().filter(|&(_, value_type)| value_type != ValueType::Float);
    Ok(Effect {
        pipeline,
        padding: table.padding.as_ref().map_or(0, |padding| *padding.get_ref()),
        fade_in: fade(&table.fade_in)?,
        fade_out: fade(&table.fade_out)?,
        travels,
        integers: integers.map(|(parameter, _)| parameter.id.to_string()).collect(),
    })
}

fn type_name(value_type: ValueType) -> &'static str {
    match value_type {
        ValueType::Float => "float",
        ValueType::Integer => "int",
        ValueType::Boolean => "bool",
    }
}

fn pass(step: Step, shader: Arc<Shader>) -> Pass {
    let pixels = |side: u32| Scale { scale_type: ScaleType::Absolute, factor: side as f32 };
    // The scene has no size of its own. For the cost, a sprite is as large as the input, and a mesh as the viewport.
    let [scale_x, scale_y] = match (step.output, step.draw) {
        (Some(target), _) => [&target.width, &target.height].map(|side| pixels(*side.get_ref())),
        (None, Draw::Mesh) => [Scale::VIEWPORT; 2],
        (None, _) => [Scale { scale_type: ScaleType::Input, factor: 1.0 }; 2],
    };
    Pass {
        shader,
        draw: step.draw,
        blend: step.blend,
        target: Target { format: TargetFormat::Rgba8, scale_x, scale_y, is_scene: step.output.is_none() },
        alias: step.output.map(|target| target.name.get_ref().clone()),
        frame_count_mod: 0,
        is_generated: false,
        declared: model::Declared::plain(SAMPLING.filter),
        place: step.place,
    }
}
