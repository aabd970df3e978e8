//! The kinds of asset that a game loads, and what differs between them.

use std::path::Path;

use super::{Audio, Effect, Parameters, ShaderFile, TargetFormat};
use crate::base::diagnostic::Diagnostic;
use crate::base::hash::Hash;
use crate::base::{Serial, named_enum};
use crate::files::FileType;

named_enum! {
    pub enum AssetKind {
        Preset = "preset",
        Effect = "effect",
        Visualiser = "visualiser",
        Blocks = "blocks",
    }
}

/// What licences, notices, patches and the output directory need to know of an asset of any kind.
pub trait Asset: Sync {
    /// Equal for assets that share all their code.
    fn get_code_serial(&self) -> Serial;

    fn list_code(&self) -> Vec<CodeUnit<'_>>;

    /// Its images, and the files that describe it.
    fn list_other_files(&self) -> Vec<&Path>;

    fn get_parameters(&self) -> &Parameters;

    fn get_warnings(&self) -> &[Diagnostic];

    fn get_fingerprint(&self) -> Fingerprint<'_>;
}

/// Files that are compiled together.
pub struct CodeUnit<'a> {
    pub serial: Serial,
    pub files: &'a [ShaderFile],
    /// This many of the first `files` include the others.
    pub root_count: usize,
}

/// What tells one asset from another, besides its images.
pub struct Fingerprint<'a> {
    pub code: Vec<Hash>,
    pub values: &'a [(usize, f32)],
    pub settings: Hash,
}

/// The kind of a pass graph, with the settings that only that kind has.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    pub kind: AssetKind,
    pub effect: Option<Effect>,
    pub audio: Option<Audio>,
    /// Those settings as a sentence, for `inspect`.
    pub description: Option<String>,
}

/// Code outside the front ends asks for one of these, and not for the kind.
pub struct KindProperties {
    /// The picture's alpha is blended with the game's.
    pub keeps_alpha: bool,
    /// The input is the game's frame, which may stand still.
    pub prefills_history: bool,
    /// The input is made from sound, and not from an image.
    pub takes_sound: bool,
    /// A runtime can draw the target of any one pass.
    pub shows_passes: bool,
    /// The message for a source file that holds nothing to draw.
    pub empty_source_message: &'static str,
    /// The input that holds all parameters. Without one, each parameter is a uniform.
    pub parameter_input: Option<&'static str>,
    /// The formats in which a runtime may keep the input.
    pub input_formats: &'static [TargetFormat],
    /// The same for a texture that the game gives.
    pub supplied_formats: &'static [TargetFormat],
}

impl AssetKind {
    /// The kind that a source file's language makes. Everything after reading stores the kind.
    pub fn of_source(path: impl AsRef<Path>) -> Self {
        match FileType::of(path.as_ref()) {
            FileType::Effect => Self::Effect,
            FileType::Visualiser => Self::Visualiser,
            FileType::Blocks => Self::Blocks,
            _ => Self::Preset,
        }
    }

    pub fn get_properties(self) -> KindProperties {
        use TargetFormat::{Rgba8, Rgba16f, Rgba32f, Srgba8};
        let of_preset = KindProperties {
            keeps_alpha: false,
            prefills_history: true,
            takes_sound: false,
            shows_passes: true,
            empty_source_message: "the file has parameter values and no passes; it is meant to be referenced",
            parameter_input: None,
            input_formats: &[Rgba8, Rgba16f, Rgba32f],
            supplied_formats: &[Rgba8, Rgba16f, Rgba32f],
        };
        match self {
            Self::Preset => of_preset,
            Self::Blocks => KindProperties {
                shows_passes: false,
                empty_source_message: "the file has no `fixed_function` block",
                ..of_preset
            },
            Self::Visualiser => KindProperties {
                keeps_alpha: true,
                prefills_history: false,
                takes_sound: true,
                shows_passes: false,
                ..of_preset
            },
            Self::Effect => KindProperties {
                keeps_alpha: true,
                prefills_history: false,
                shows_passes: false,
                parameter_input: Some("effect_values"),
                input_formats: &[Rgba8, Srgba8],
                supplied_formats: &[Rgba8, Srgba8, Rgba16f, Rgba32f],
                ..of_preset
            },
        }
    }
}

impl AssetSettings {
    pub const PRESET: Self = Self { kind: AssetKind::Preset, effect: None, audio: None, description: None };

    pub fn of_effect(effect: Effect) -> Self {
        let Effect { pipeline, padding, fade_in, fade_out, .. } = &effect;
        let description = Some(format!(
            "A {pipeline} effect, with a padding of {padding}. It fades in over {fade_in} and out over {fade_out}."
        ));
        Self { kind: AssetKind::Effect, effect: Some(effect), audio: None, description }
    }

    pub fn of_visualiser(audio: Audio) -> Self {
        let Audio { size, rate, hop, .. } = &audio;
        let description = Some(format!("A visualiser of {size} samples at {rate} Hz, which move by {hop} at a time."));
        Self { kind: AssetKind::Visualiser, effect: None, audio: Some(audio), description }
    }
}
