//! What the Vulkan and the OpenGL program share.

use anyhow::{Context, Result};
use librashader_common::{FilterMode, Size, WrapMode};
use librashader_presets::{ScaleFactor, ScaleType, Scaling, ShaderPreset};

pub fn parse_size(text: &str) -> Result<Size<u32>> {
    let (width, height) = text.split_once('x').context("expected WIDTHxHEIGHT")?;
    Ok(Size::new(width.parse()?, height.parse()?))
}

/// RetroArch draws a last pass that names a scale type at that size, then stretches it
/// to the screen. librashader draws it at screen size, so the stretch is added here.
pub fn add_final_stretch(preset: &mut ShaderPreset) -> Result<()> {
    let mut pass = preset.passes.last().context("the preset has no pass")?.clone();
    if !pass.meta.scaling.valid {
        return Ok(());
    }
    pass.path = std::env::temp_dir().join("reference-copy.slang");
    if !pass.path.exists() {
        std::fs::write(&pass.path, include_str!("copy.slang"))?;
    }
    pass.meta.id += 1;
    pass.meta.alias = None;
    pass.meta.filter = FilterMode::Nearest;
    pass.meta.wrap_mode = WrapMode::ClampToEdge;
    (pass.meta.srgb_framebuffer, pass.meta.float_framebuffer, pass.meta.mipmap_input) = (false, false, false);
    pass.meta.scaling.x = Scaling { scale_type: ScaleType::Viewport, factor: ScaleFactor::Float(1.0) };
    pass.meta.scaling.y = pass.meta.scaling.x.clone();
    preset.passes.push(pass);
    preset.pass_count += 1;
    Ok(())
}
