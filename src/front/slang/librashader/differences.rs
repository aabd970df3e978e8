//! Where librashader's reading of a preset or a shader is not ours.

use std::fmt::Debug;
use std::path::Path;

use librashader_presets::{PassMeta, ShaderPreset, TextureMeta};
use rustc_hash::FxHashMap;

use super::questions::Pragmas;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::files::real_path;
use crate::front::slang::Preset;
use crate::front::slang::preset::{PassKey, TextureKey};
use crate::model::{self, Shader};

/// The parameter's step, where its declaration has none.
const THEIR_DEFAULT_STEP: f32 = 0.02;

fn differs(place: &Place, what: &str, ours: &str, theirs: &str) -> Option<Diagnostic> {
    let message = || format!("librashader takes {what} as {theirs}, and RetroArch as {ours}");
    (ours != theirs).then(|| place.warning(Code::LibrashaderDiffers, message()))
}

fn shown(value: impl Debug) -> String {
    format!("{value:?}")
}

fn is_same_file(ours: &Path, theirs: &Path) -> bool {
    ours == theirs || real_path(ours) == real_path(theirs)
}

/// The first pass that librashader lacks, or takes another shader for.
pub fn other_shader(written: &Preset, theirs: &ShaderPreset) -> Option<Diagnostic> {
    let chain = &written.chain;
    let [own_count, their_count] = [chain.passes.len(), theirs.passes.len()].map(shown);
    differs(&chain.config.pass_count()?.place, "the number of passes", &own_count, &their_count).or_else(|| {
        let mut pairs = chain.passes.iter().zip(&theirs.passes);
        let (pass, theirs) = pairs.find(|(ours, theirs)| !is_same_file(&ours.path, &theirs.path))?;
        Some(match theirs.path.is_file() {
            true => pass.place.warning(Code::LibrashaderDiffers, "librashader takes another file for this pass"),
            false => {
                let message = "librashader refuses the preset: what it takes for this pass's path is no file";
                pass.place.warning(Code::LibrashaderRefuses, message)
            }
        })
    })
}

pub fn of_preset(written: &Preset, preset: &model::Preset, theirs: &ShaderPreset) -> Vec<Diagnostic> {
    let chain = &written.chain;
    let mut found = Vec::new();
    let mut compare = |key: String, fallback: &Place, ours: &str, theirs: &str| {
        if ours != theirs {
            let place = chain.config.get(&key).map_or(fallback, |entry| &entry.place);
            found.extend(differs(place, &format!("`{key}`"), ours, theirs));
        }
    };
    for (index, (pass, theirs)) in chain.passes.iter().zip(&theirs.passes).enumerate() {
        for ((key, ours), (_, theirs)) in pass_settings(&pass.meta).into_iter().zip(pass_settings(&theirs.meta)) {
            compare(format!("{key}{index}"), &pass.place, &ours, &theirs);
        }
    }
    let mut of_files = Vec::new();
    for ((meta, _), file) in chain.textures.iter().zip(&preset.lookup_files) {
        let name = &meta.name;
        let texture = theirs.textures.iter().rfind(|texture| texture.meta.name == *name);
        let Some(texture) = texture.filter(|texture| is_same_file(&file.path, &texture.path)) else {
            let message = format!("librashader takes another file for the texture `{name}`, or none");
            of_files.push(file.place.warning(Code::LibrashaderDiffers, message));
            continue;
        };
        for ((key, ours), (_, theirs)) in texture_settings(meta).into_iter().zip(texture_settings(&texture.meta)) {
            compare(format!("{name}{key}"), &file.place, &ours, &theirs);
        }
    }
    [found, of_files, of_values(written, preset, theirs)].concat()
}

fn of_values(written: &Preset, preset: &model::Preset, theirs: &ShaderPreset) -> Vec<Diagnostic> {
    let given: FxHashMap<&str, f32> = theirs.parameters.iter().map(|own| (own.name.as_str(), own.value)).collect();
    let values: FxHashMap<usize, f32> = preset.values.iter().copied().collect();
    let parameters = preset.graph.parameters.declared().iter().enumerate();
    let found = parameters.filter_map(|(position, (parameter, declared_at))| {
        let id = &*parameter.id;
        let [ours, theirs] = [values.get(&position), given.get(id)].map(|value| *value.unwrap_or(&parameter.initial));
        if ours == theirs {
            return None;
        }
        let entry = written.layers.iter().rev().find_map(|layer| layer.get(id));
        differs(entry.map_or(declared_at, |entry| &entry.place), &format!("`{id}`"), &shown(ours), &shown(theirs))
    });
    found.collect()
}

pub fn of_source(shader: &Shader, theirs: &Pragmas) -> Vec<Diagnostic> {
    let found = shader.parameters.declared().iter().filter_map(|(ours, place)| {
        let Some(theirs) = theirs.parameters.get(&*ours.id) else {
            let message = format!("librashader does not see the parameter `{}`", ours.id);
            return Some(place.warning(Code::LibrashaderDiffers, message));
        };
        // A step only moves a slider.
        let step = if theirs.step == THEIR_DEFAULT_STEP { ours.step } else { theirs.step };
        let own = [ours.initial, ours.minimum, ours.maximum, ours.step];
        let other = [theirs.initial, theirs.minimum, theirs.maximum, step];
        (own != other).then(|| differs(place, &format!("the numbers of `{}`", ours.id), &shown(own), &shown(other)))?
    });
    found.collect()
}

fn pass_settings(meta: &PassMeta) -> [(PassKey, String); 8] {
    // librashader keeps the quotes of an empty alias, and factors that have no type.
    let alias = meta.alias.as_deref().filter(|alias| !alias.trim_matches('"').is_empty());
    let scale =
        [&meta.scaling.x, &meta.scaling.y].map(|axis| format!("{:?} {}", axis.scale_type, f32::from(axis.factor)));
    [
        (PassKey::Alias, alias.map_or("none".into(), |alias| format!("`{alias}`"))),
        (PassKey::FilterLinear, shown(meta.filter)),
        (PassKey::WrapMode, shown(meta.wrap_mode)),
        (PassKey::FrameCountMod, shown(meta.frame_count_mod)),
        (PassKey::SrgbFramebuffer, shown(meta.srgb_framebuffer)),
        (PassKey::FloatFramebuffer, shown(meta.float_framebuffer)),
        (PassKey::MipmapInput, shown(meta.mipmap_input)),
        (PassKey::Scale, if meta.scaling.valid { scale.join(" by ") } else { "none".into() }),
    ]
}

fn texture_settings(meta: &TextureMeta) -> [(TextureKey, String); 3] {
    [
        (TextureKey::Linear, shown(meta.filter_mode)),
        (TextureKey::WrapMode, shown(meta.wrap_mode)),
        (TextureKey::Mipmap, shown(meta.mipmap)),
    ]
}
