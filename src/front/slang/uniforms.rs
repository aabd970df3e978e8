//! What a uniform's name means. librashader knows the built-in names.

use librashader_common::map::{FastHashMap, ShortString};
use librashader_reflect::reflect::semantics::{UniformSemantic, UniqueSemanticMap, UniqueSemantics};

use crate::ir::{Naming, Type};
use crate::model::Semantic;

pub const SIZE_SUFFIX: &str = "Size";
/// Takes the place of [`SIZE_SUFFIX`] after the name of a texture such as `Output`, where that would name a built-in.
pub const OWN_SIZE_SUFFIX: &str = "Size_sfx";

#[derive(Default)]
pub struct SlangNaming<'a> {
    pub hidden_built_ins: &'a [String],
    pub inputs: &'a [String],
}

impl Naming for SlangNaming<'_> {
    fn semantic(&self, uniform: &str, ty: &Type) -> Semantic {
        if self.inputs.iter().any(|name| name == uniform) {
            return Semantic::Input;
        }
        let is_number = ty.size() == 1;
        let is_hidden = is_number && self.hidden_built_ins.iter().any(|name| name == uniform);
        let own = if is_number { Semantic::Parameter } else { Semantic::TextureSize };
        built_in(uniform).filter(|_| !is_hidden).unwrap_or(own)
    }

    fn texture_size_name(&self, sampler: &str) -> String {
        let usual = format!("{sampler}{SIZE_SUFFIX}");
        if built_in(&usual).is_some() { format!("{sampler}{OWN_SIZE_SUFFIX}") } else { usual }
    }

    fn target_size_name(&self) -> &str {
        "OutputSize"
    }
}

pub fn built_in(name: &str) -> Option<Semantic> {
    let current = FastHashMap::<ShortString, UniformSemantic>::default().unique_semantic(name);
    current
        .map(|found| semantic(found.semantics))
        .or_else(|| NEWER_BUILT_INS.iter().find(|(own, _)| *own == name).map(|&(_, semantic)| semantic))
}

/// The built-ins of RetroArch that librashader lacks.
const NEWER_BUILT_INS: &[(&str, Semantic)] = &[
    ("SwapCount", Semantic::SwapCount),
    ("EnableHDR", Semantic::HdrMode),
    ("PaperWhiteNits", Semantic::BrightnessNits),
    ("PeakNits", Semantic::PeakNits),
    ("MaxNits", Semantic::PeakNits),
    ("MinNits", Semantic::MinNits),
    ("TonemapOperator", Semantic::TonemapOperator),
    ("SourceHDR", Semantic::SourceHdr),
    ("Passthrough", Semantic::Passthrough),
    ("RARCH_OriginalRect", Semantic::InputRect),
    ("RARCH_OriginalClamp", Semantic::InputClamp),
    ("RARCH_OriginalTexels", Semantic::InputTexels),
    ("RARCH_ViewerColour0", Semantic::ViewerColor),
    ("RARCH_ViewerColour1", Semantic::ViewerColor),
    ("RARCH_ViewerColour2", Semantic::ViewerColor),
];

/// Those of the uniforms that are no texture's size.
pub fn built_in_names() -> impl Iterator<Item = String> {
    let guesses = Semantic::ALL.iter().flat_map(|semantic| ["", SIZE_SUFFIX].map(|end| format!("{semantic}{end}")));
    guesses.filter(|name| built_in(name).is_some())
}

fn semantic(theirs: UniqueSemantics) -> Semantic {
    match theirs {
        UniqueSemantics::MVP => Semantic::Transform,
        UniqueSemantics::Output => Semantic::TargetSize,
        UniqueSemantics::FinalViewport => Semantic::ViewportSize,
        UniqueSemantics::FrameCount => Semantic::FrameCount,
        UniqueSemantics::FrameDirection => Semantic::FrameDirection,
        UniqueSemantics::FrameTimeDelta => Semantic::FrameTime,
        UniqueSemantics::OriginalFPS => Semantic::FrameRate,
        UniqueSemantics::Rotation => Semantic::Rotation,
        UniqueSemantics::OriginalAspect => Semantic::Aspect,
        UniqueSemantics::OriginalAspectRotated => Semantic::RotatedAspect,
        UniqueSemantics::TotalSubFrames => Semantic::SubFrameCount,
        UniqueSemantics::CurrentSubFrame => Semantic::SubFrame,
        UniqueSemantics::HDRMode => Semantic::HdrMode,
        UniqueSemantics::BrightnessNits => Semantic::BrightnessNits,
        UniqueSemantics::Scanlines => Semantic::Scanlines,
        UniqueSemantics::SubpixelLayout => Semantic::SubpixelLayout,
        UniqueSemantics::ExpandGamut => Semantic::ExpandGamut,
        UniqueSemantics::InverseTonemap => Semantic::InverseTonemap,
        UniqueSemantics::HDR10 => Semantic::Hdr10,
        UniqueSemantics::Gyroscope => Semantic::Gyroscope,
        UniqueSemantics::Accelerometer => Semantic::Accelerometer,
        UniqueSemantics::AccelerometerRest => Semantic::AccelerometerRest,
        UniqueSemantics::FloatParameter => Semantic::Parameter,
    }
}
