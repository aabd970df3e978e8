//! The size and format of each pass's target, and the model's forms of librashader's settings.

use librashader_common::{FilterMode, ImageFormat};
use librashader_presets::{Scaling, TextureMeta};

use super::preset::Chain;
use super::source::Source;
use crate::model::{Filter, Sampling, Scale, ScaleType, Target, TargetFormat, WrapMode};

pub fn target(chain: &Chain, index: usize, source: &Source) -> Target {
    let pass = &chain.passes[index];
    let scaling = &pass.meta.scaling;
    // A last pass with no scale type draws straight to the screen in RetroArch.
    if index + 1 == chain.passes.len() && !scaling.valid {
        return Target {
            format: TargetFormat::Rgba8,
            scale_x: Scale::VIEWPORT,
            scale_y: Scale::VIEWPORT,
            is_scene: false,
        };
    }
    let from_keys =
        pass.meta.get_format_override().or(pass.rgb10_framebuffer.then_some(ImageFormat::A2B10G10R10UnormPack32));
    let format = from_keys.or(source.format).map_or(TargetFormat::Rgba8, convert_format);
    let is_plain_output = chain.is_sdr_output && index + 1 == chain.passes.len();
    let format = if is_plain_output && format == TargetFormat::Srgba8 { TargetFormat::Rgba8 } else { format };
    Target { format, scale_x: scale(&scaling.x), scale_y: scale(&scaling.y), is_scene: false }
}

fn convert_format(theirs: ImageFormat) -> TargetFormat {
    use ImageFormat::*;
    match theirs {
        R8Unorm => TargetFormat::R8,
        R8G8Unorm => TargetFormat::Rg8,
        R8G8B8A8Unorm | Unknown => TargetFormat::Rgba8,
        R8G8B8A8Srgb => TargetFormat::Srgba8,
        A2B10G10R10UnormPack32 => TargetFormat::Rgb10a2,
        R16Sfloat => TargetFormat::R16f,
        R16G16Sfloat => TargetFormat::Rg16f,
        R16G16B16A16Sfloat => TargetFormat::Rgba16f,
        R32Sfloat => TargetFormat::R32f,
        R32G32Sfloat => TargetFormat::Rg32f,
        R32G32B32A32Sfloat => TargetFormat::Rgba32f,
        R8Uint => TargetFormat::R8ui,
        R8Sint => TargetFormat::R8i,
        R8G8Uint => TargetFormat::Rg8ui,
        R8G8Sint => TargetFormat::Rg8i,
        R8G8B8A8Uint => TargetFormat::Rgba8ui,
        R8G8B8A8Sint => TargetFormat::Rgba8i,
        R16Uint => TargetFormat::R16ui,
        R16Sint => TargetFormat::R16i,
        R16G16Uint => TargetFormat::Rg16ui,
        R16G16Sint => TargetFormat::Rg16i,
        R16G16B16A16Uint => TargetFormat::Rgba16ui,
        R16G16B16A16Sint => TargetFormat::Rgba16i,
        R32Uint => TargetFormat::R32ui,
        R32Sint => TargetFormat::R32i,
        R32G32Uint => TargetFormat::Rg32ui,
        R32G32Sint => TargetFormat::Rg32i,
        R32G32B32A32Uint => TargetFormat::Rgba32ui,
        R32G32B32A32Sint => TargetFormat::Rgba32i,
        A2B10G10R10UintPack32 => TargetFormat::Rgb10a2ui,
    }
}

fn scale(theirs: &Scaling) -> Scale {
    let scale_type = match theirs.scale_type {
        librashader_presets::ScaleType::Input => ScaleType::Previous,
        librashader_presets::ScaleType::Absolute => ScaleType::Absolute,
        librashader_presets::ScaleType::Viewport => ScaleType::Viewport,
        librashader_presets::ScaleType::Original => ScaleType::Input,
    };
    Scale { scale_type, factor: theirs.factor.into() }
}

pub fn filter(theirs: FilterMode) -> Filter {
    match theirs {
        FilterMode::Linear => Filter::Linear,
        FilterMode::Nearest => Filter::Nearest,
    }
}

pub fn wrap_mode(theirs: librashader_common::WrapMode) -> WrapMode {
    match theirs {
        librashader_common::WrapMode::ClampToBorder => WrapMode::ClampToBorder,
        librashader_common::WrapMode::ClampToEdge => WrapMode::ClampToEdge,
        librashader_common::WrapMode::Repeat => WrapMode::Repeat,
        librashader_common::WrapMode::MirroredRepeat => WrapMode::MirroredRepeat,
    }
}

pub fn lookup_sampling(meta: &TextureMeta) -> Sampling {
    let filter = filter(meta.filter_mode);
    Sampling { filter, wrap_mode: wrap_mode(meta.wrap_mode), mip_filter: meta.mipmap.then_some(filter) }
}
