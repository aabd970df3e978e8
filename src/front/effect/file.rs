//! An `.effect.toml` file, as it is written.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::line_at;
use crate::base::{Code, limits};
use crate::files::Files;
use crate::model::{Blend, Filter, Pipeline, Topology, WrapMode};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EffectTable {
    pub pipeline: Option<Pipeline>,
    pub vertex: Option<Spanned<String>>,
    pub pixel: Option<Spanned<String>>,
    pub padding: Option<Spanned<u32>>,
    pub fade_in: Option<Spanned<f32>>,
    pub fade_out: Option<Spanned<f32>>,
    #[serde(default)]
    pub parameter: Vec<Spanned<ParameterTable>>,
    #[serde(default)]
    pub texture: Vec<Spanned<TextureTable>>,
    #[serde(default)]
    pub target: Vec<Spanned<TargetTable>>,
    #[serde(default)]
    pub pass: Vec<Spanned<PassTable>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueType {
    Float,
    Integer,
    Boolean,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a number, `true` or `false`")]
pub enum Value {
    Number(f32),
    Boolean(bool),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParameterTable {
    pub name: Spanned<String>,
    pub description: Option<String>,
    #[serde(rename = "type")]
    pub value_type: Option<ValueType>,
    pub default: Spanned<Value>,
    pub minimum: Option<Spanned<f32>>,
    pub maximum: Option<Spanned<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextureTable {
    pub name: Spanned<String>,
    pub path: Spanned<String>,
    pub filter: Option<Filter>,
    pub wrap_mode: Option<WrapMode>,
    /// It holds data and not colours, as in `love.graphics.newImage`.
    #[serde(default)]
    pub linear: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TargetTable {
    pub name: Spanned<String>,
    pub width: Spanned<u32>,
    pub height: Spanned<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PassTable {
    pub vertex: Option<Spanned<String>>,
    pub pixel: Option<Spanned<String>>,
    pub inputs: Vec<Spanned<String>>,
    /// `None` for the scene.
    pub output: Option<Spanned<String>>,
    pub blend: Option<Blend>,
    pub topology: Option<Topology>,
    pub vertices: Option<u32>,
    pub parameter: Option<Spanned<String>>,
    pub multiplier: Option<Spanned<u32>>,
}

pub struct EffectFile {
    pub path: Arc<Path>,
    pub table: EffectTable,
    text: String,
}

impl EffectFile {
    pub fn read(path: &Path, files: &Files) -> Result<Self> {
        let text = files.read_text_up_to(path, limits::PRESET_FILE_BYTES)?;
        let table = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let line = line_at(&text, error.span().unwrap_or_default().start);
            Place { file: path.into(), line: line as u32 }.error(Code::BadEffect, error.message())
        })?;
        Ok(Self { path: path.into(), table, text })
    }

    pub fn pipeline(&self) -> Pipeline {
        self.table.pipeline.unwrap_or(Pipeline::Sprite)
    }

    pub fn place<T>(&self, written: &Spanned<T>) -> Place {
        Place::new(&self.path, line_at(&self.text, written.span().start) as u32)
    }

    pub fn error<T>(&self, written: &Spanned<T>, message: impl Into<String>) -> Diagnostic {
        self.place(written).error(Code::BadEffect, message)
    }

    pub fn ensure<T>(&self, holds: bool, written: &Spanned<T>, message: impl Into<String>) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(written, message)) }
    }

    /// `what` is a plural.
    pub fn check_count<T>(&self, list: &[Spanned<T>], limit: usize, what: &str) -> Result<()> {
        let error = |surplus| self.place(surplus).error(Code::Limit, format!("there are more than {limit} {what}"));
        list.get(limit).map(error).map_or(Ok(()), Err)
    }

    /// Each name must be a word, and differ from the others.
    pub fn check_names<'a>(&self, names: impl Iterator<Item = &'a Spanned<String>>) -> Result<()> {
        let mut earlier = Vec::new();
        for name in names {
            let text = name.get_ref();
            let is_word = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            self.ensure(is_word, name, format!("the name `{text}` must be ASCII letters, digits or `_`"))?;
            self.ensure(!earlier.contains(&text), name, format!("the name `{text}` is already taken"))?;
            earlier.push(text);
        }
        Ok(())
    }
}
