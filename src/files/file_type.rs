//! What a file is, by its extension.

use std::path::Path;

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// `.slangp`
    Preset,
    /// `.slang`
    Shader,
    /// `.effect.toml`
    Effect,
    /// `1.frag`, which stands for the folder of a GLava module.
    Visualiser,
    /// `.shader`, which may have `fixed_function` blocks.
    Blocks,
    /// What presets and shaders include.
    Part,
    /// A preset of one of RetroArch's older shader languages.
    OtherPreset,
    /// A shader of those, which a `.slang` file may also include.
    OtherShader,
    Picture,
    /// A README, a licence or a manual.
    Document,
    Other,
}

impl FileType {
    pub const EFFECT_ENDING: &str = ".effect.toml";
    pub const FIRST_PASS: &str = "1.frag";

    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let Some(extension) = path.extension() else {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
            let is_document = ["readme", "licen", "copying", "news"].iter().any(|start| name.starts_with(start));
            return if is_document { Self::Document } else { Self::Other };
        };
        match &*extension.to_string_lossy().to_ascii_lowercase() {
            "slangp" => Self::Preset,
            "shader" => Self::Blocks,
            "slang" => Self::Shader,
            "toml" if path.with_extension("").extension().is_some_and(|inner| inner.eq_ignore_ascii_case("effect")) => {
                Self::Effect
            }
            "frag" if path.ends_with(Self::FIRST_PASS) => Self::Visualiser,
            "frag" | "params" | "inc" | "h" | "hlsl" | "cfg" => Self::Part,
            "glslp" | "cgp" => Self::OtherPreset,
            "glsl" | "cg" => Self::OtherShader,
            "png" | "jpg" | "jpeg" | "bmp" | "tga" | "gif" => Self::Picture,
            "md" | "txt" => Self::Document,
            _ => Self::Other,
        }
    }

    /// Whether it describes something that a game can load.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Preset | Self::Effect | Self::Visualiser | Self::Blocks)
    }

    /// Whether it is a preset or shader code, in any language.
    pub fn is_code(self) -> bool {
        match self {
            Self::Preset
            | Self::Shader
            | Self::Effect
            | Self::Visualiser
            | Self::Blocks
            | Self::Part
            | Self::OtherPreset
            | Self::OtherShader => true,
            Self::Picture | Self::Document | Self::Other => false,
        }
    }
}

/// The error for a preset or a shader of an older language.
pub fn other_format(path: &Path) -> Diagnostic {
    let extension = path.extension().unwrap_or_default().display();
    let message =
        format!("a .{extension} file is of another format; shaderfx reads .slangp presets and .slang shaders");
    Place::start_of(path).error(Code::OtherFormat, message)
}
