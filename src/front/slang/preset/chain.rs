//! The passes and the texture list, which only the root of a preset's references gives.

use std::fmt::{Display, Write};
use std::path::PathBuf;
use std::sync::Arc;

use librashader_common::{FilterMode, WrapMode};
use librashader_presets::{PassMeta, Scale2D, ScaleFactor, ScaleType, Scaling, TextureMeta};

use super::{Config, Entry, PassKey, PresetKey, PresetReader, Role, TextureKey};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::limits;
use crate::front::slang::source::Source;
use crate::model::Sampling;

#[derive(Clone, Debug)]
pub struct Pass {
    pub meta: PassMeta,
    pub rgb10_framebuffer: bool,
    /// Only `filter_linearN = false` stops RetroArch from blending mip levels. An absent key does not.
    pub mip_filter: FilterMode,
    pub path: PathBuf,
    /// Its other keys, with their values as written.
    pub settings: Vec<(PassKey, Box<str>)>,
    /// In a look: the index of a texture that an earlier part lists too, and how this pass's part samples it.
    pub sampling_overrides: Vec<(usize, Sampling)>,
    /// The `shaderN` line.
    pub place: Place,
}

impl Pass {
    /// The preset's alias, else the source's `#pragma name`.
    pub fn alias<'a>(&'a self, source: &'a Source) -> Option<&'a str> {
        self.meta.alias.as_deref().or(source.name.as_deref())
    }
}

#[derive(Clone, Debug)]
pub struct Chain {
    pub config: Arc<Config>,
    pub passes: Vec<Pass>,
    /// Each texture's sampler, and the line that lists it. Its path may come from another file.
    pub textures: Vec<(TextureMeta, Place)>,
    /// The preset has `hdr_mode = 0`, which makes the last pass's sRGB target a plain one.
    pub is_sdr_output: bool,
    pub warnings: Vec<Diagnostic>,
}

struct Keys<'a> {
    config: &'a Config,
    scratch: String,
    warnings: Vec<Diagnostic>,
}

impl Chain {
    /// Whether the target of a pass has mip levels.
    pub fn has_mipmaps(&self, index: usize) -> bool {
        self.passes.get(index + 1).is_some_and(|next| next.meta.mipmap_input)
    }

    pub(super) fn read(reader: &PresetReader, config: &Arc<Config>) -> Result<Self> {
        let mut keys = Keys { config, scratch: String::new(), warnings: Vec::new() };
        let count_entry = config.pass_count().expect("the root has `shaders`");
        let count = count_entry.number(&mut keys.warnings) as usize;
        if count == 0 {
            let message = format!("`shaders` is `{}`, but a preset needs at least one pass", count_entry.value);
            return Err(count_entry.place.error(Code::BadValue, message));
        }
        if count > limits::PASSES {
            let message = format!("{} passes are more than the limit of {}", count_entry.value, limits::PASSES);
            return Err(count_entry.place.error(Code::Limit, message));
        }
        let mut passes = Vec::with_capacity(count);
        for index in 0..count {
            let entry = keys.get(PassKey::Shader, index).filter(|entry| !entry.value.is_empty()).ok_or_else(|| {
                count_entry
                    .place
                    .error(Code::MissingKey, format!("`shaders` is {count}, but `shader{index}` is missing"))
            })?;
            let path = reader.locate(entry, Role::Shader, &mut keys.warnings)?;
            let others = PassKey::ALL.iter().filter(|&&key| key != PassKey::Shader);
            let settings = others.filter_map(|&key| Some((key, keys.get(key, index)?.value.clone()))).collect();
            let is_linear = keys.boolean(PassKey::FilterLinear, index);
            passes.push(Pass {
                meta: keys.pass(index, filter(is_linear.unwrap_or(false)))?,
                rgb10_framebuffer: keys.boolean(PassKey::Rgb10Framebuffer, index).unwrap_or(false),
                mip_filter: filter(is_linear.unwrap_or(true)),
                path,
                settings,
                sampling_overrides: Vec::new(),
                place: entry.place.clone(),
            });
        }
        let textures = keys.textures()?;
        Ok(Self { config: Arc::clone(config), passes, textures, is_sdr_output: false, warnings: keys.warnings })
    }
}

impl<'a> Keys<'a> {
    fn get(&mut self, stem: impl Display, suffix: impl Display) -> Option<&'a Entry> {
        self.scratch.clear();
        write!(self.scratch, "{stem}{suffix}").expect("a String takes any text");
        self.config.get(&self.scratch)
    }

    fn boolean(&mut self, stem: impl Display, suffix: impl Display) -> Option<bool> {
        self.get(stem, suffix)?.boolean(&mut self.warnings)
    }

    fn wrap_mode(&mut self, stem: impl Display, suffix: impl Display) -> WrapMode {
        self.get(stem, suffix).map_or(WrapMode::ClampToBorder, |entry| entry.wrap_mode(&mut self.warnings))
    }

    fn pass(&mut self, index: usize, filter: FilterMode) -> Result<PassMeta> {
        let x = self.scaling(PassKey::ScaleTypeX, PassKey::ScaleX, index)?;
        let y = self.scaling(PassKey::ScaleTypeY, PassKey::ScaleY, index)?;
        let source = || Scaling { scale_type: ScaleType::Input, factor: ScaleFactor::Float(1.0) };
        let valid = x.is_some() || y.is_some();
        // One axis with a type makes the other `source`, and its factor counts.
        let mut or_source = |scaling: Option<Scaling>, factor_key| match scaling {
            None if valid => self.scaled(ScaleType::Input, factor_key, index),
            scaling => scaling.unwrap_or_else(source),
        };
        let scaling = Scale2D { valid, x: or_source(x, PassKey::ScaleX), y: or_source(y, PassKey::ScaleY) };
        Ok(PassMeta {
            id: index as i32,
            alias: self
                .get(PassKey::Alias, index)
                .filter(|entry| !entry.value.is_empty())
                .map(|entry| (&*entry.value).into()),
            filter,
            wrap_mode: self.wrap_mode(PassKey::WrapMode, index),
            frame_count_mod: self
                .get(PassKey::FrameCountMod, index)
                .map_or(0, |key| key.number(&mut self.warnings) as u32),
            srgb_framebuffer: self.boolean(PassKey::SrgbFramebuffer, index).unwrap_or(false),
            float_framebuffer: self.boolean(PassKey::FloatFramebuffer, index).unwrap_or(false),
            mipmap_input: self.boolean(PassKey::MipmapInput, index).unwrap_or(false),
            scaling,
        })
    }

    fn scaling(&mut self, type_key: PassKey, factor_key: PassKey, index: usize) -> Result<Option<Scaling>> {
        let mut given = |key| self.get(key, index).filter(|entry| !entry.value.is_empty());
        let Some(entry) = given(PassKey::ScaleType).or_else(|| given(type_key)) else { return Ok(None) };
        let scale_type = entry.scale_type(&mut self.warnings)?;
        Ok(Some(self.scaled(scale_type, factor_key, index)))
    }

    fn scaled(&mut self, scale_type: ScaleType, factor_key: PassKey, index: usize) -> Scaling {
        let entry = self.get(PassKey::Scale, index).or_else(|| self.get(factor_key, index));
        let factor = entry.map_or(1.0, |entry| entry.number(&mut self.warnings));
        match scale_type {
            ScaleType::Absolute => Scaling { scale_type, factor: ScaleFactor::Absolute(factor as i32) },
            ScaleType::Input | ScaleType::Viewport | ScaleType::Original => {
                Scaling { scale_type, factor: ScaleFactor::Float(factor) }
            }
        }
    }

    fn textures(&mut self) -> Result<Vec<(TextureMeta, Place)>> {
        let Some(list) = self.config.get(PresetKey::Textures.name()) else { return Ok(Vec::new()) };
        let mut textures: Vec<(TextureMeta, Place)> = Vec::new();
        let names = list.spaced_value.as_ref().filter(|_| list.value.ends_with([';', ','])).unwrap_or(&list.value);
        for name in names.split([';', ',']).map(str::trim).filter(|name| !name.is_empty()) {
            if textures.iter().any(|(meta, _)| meta.name == name) {
                continue;
            }
            if textures.len() == limits::TEXTURES {
                return Err(list
                    .place
                    .error(Code::Limit, format!("more than the limit of {} textures", limits::TEXTURES)));
            }
            let meta = TextureMeta {
                name: name.into(),
                wrap_mode: self.wrap_mode(name, TextureKey::WrapMode),
                filter_mode: filter(self.boolean(name, TextureKey::Linear).unwrap_or(true)),
                mipmap: self.boolean(name, TextureKey::Mipmap).unwrap_or(false),
            };
            textures.push((meta, list.place.clone()));
        }
        Ok(textures)
    }
}

fn filter(linear: bool) -> FilterMode {
    if linear { FilterMode::Linear } else { FilterMode::Nearest }
}
