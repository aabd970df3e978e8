//! Each way to read a packed target gives what the driver gives for the real format.

use image::RgbImage;
use shaderfx::Dialect;
use shaderfx::harness::{Mode, Scene, Size};

use super::{create_reader, create_writer, draw_presets, get_type_prefix, list_devices};
use crate::support::{Scratch, project};

/// One for each band of the picture. `at` runs beyond every edge, and never lies between two texels.
const READS: [&str; 7] = [
    "texture(Source, at)",
    "textureLod(Source, at, 2.0)",
    "textureLod(Source, at, 1.25)",
    "textureLodOffset(Source, at, 0.0, ivec2(-3, 2))",
    "texelFetch(Source, ivec2(fract(at) * vec2(textureSize(Source, 0))), 0)",
    "textureGather(Source, at, 1)",
    "textureGather(Source, at, 3)",
];

/// A format, a wrap mode, a linear filter, and mip levels.
const CASES: [(&str, &str, bool, bool); 14] = [
    ("R16G16B16A16_SFLOAT", "clamp_to_border", true, false),
    ("R16G16B16A16_SFLOAT", "mirrored_repeat", true, true),
    ("R16G16B16A16_SFLOAT", "repeat", false, true),
    ("R16G16_SFLOAT", "clamp_to_edge", true, false),
    ("R32G32B32A32_SFLOAT", "repeat", true, false),
    ("R32G32B32A32_SFLOAT", "clamp_to_border", true, true),
    ("R32_SFLOAT", "mirrored_repeat", false, false),
    ("A2B10G10R10_UNORM_PACK32", "repeat", true, true),
    ("A2B10G10R10_UNORM_PACK32", "clamp_to_edge", true, false),
    ("R8G8B8A8_SRGB", "repeat", true, true),
    ("R16G16B16A16_SINT", "clamp_to_border", false, false),
    ("R32G32B32A32_UINT", "repeat", false, false),
    ("R16G16B16A16_SINT", "mirrored_repeat", false, true),
    ("R32G32B32A32_UINT", "clamp_to_border", false, true),
];

fn write_preset(
    scratch: &Scratch,
    name: &str,
    (format, wrap_mode, is_linear, has_levels): (&str, &str, bool, bool),
    scale: &str,
) {
    let prefix = get_type_prefix(format);
    // A mean of 2-bit alphas is often a tie, which a driver may round either way. Whole halves of the target have none.
    let alpha = if format.starts_with("A2") && has_levels { "step(0.5, uv.x)" } else { "value.a" };
    // An integer level takes one of four texels, and a float level their mean. They agree on uniform blocks.
    let position = if scale != "1.0" && has_levels { "(floor(uv * 8.0) + 0.51) / 8.0" } else { "uv" };
    let writer = format!(
        "layout(set = 0, binding = 2) uniform {prefix}sampler2D PassFeedback0;
        void main() {{
            vec2 uv = {position};
            vec4 current = vec4(texture(Source, uv).rgb, uv.x), previous = vec4(texture(PassFeedback0, uv.yx));
            vec4 value = 0.75 * {scale} * current + 0.25 * previous;
            value.a = {alpha};
            colour = {prefix}vec4({scale} > 1.0 ? floor(value) : value);
        }}"
    );
    let branches = READS.iter().enumerate().map(|(band, read)| format!("vec4({read}) * float(band == {band})"));
    let reader = format!(
        "void main() {{
            int band = int(uv.y * {count}.0);
            vec2 at = vec2(uv.x, fract(uv.y * {count}.0)) * 2.0 - 0.4971;
            vec4 value = ({sum}) / {scale};
            colour = vec4(0.75 * value.rgb + 0.25 * value.a, 1.0);
        }}",
        count = READS.len(),
        sum = Vec::from_iter(branches).join(" + "),
    );
    scratch.write(&format!("pack/{name}-writer.slang"), create_writer(format, &writer));
    scratch.write(&format!("pack/{name}-reader.slang"), create_reader(format, &reader));
    let settings = format!(
        "shaders = 2\nshader0 = {name}-writer.slang\nscale_type0 = absolute\nscale0 = 32\nfilter_linear0 = false\n\
         shader1 = {name}-reader.slang\nwrap_mode1 = {wrap_mode}\nfilter_linear1 = {is_linear}\nmipmap_input1 = {has_levels}\n"
    );
    scratch.write(&format!("pack/{name}.slangp"), settings);
}

fn find_largest_difference(first: &RgbImage, second: &RgbImage) -> (u8, usize) {
    let band_bytes = first.len() / READS.len();
    let differences =
        first.iter().zip(second.iter()).enumerate().map(|(index, (a, b))| (a.abs_diff(*b), index / band_bytes));
    differences.max().unwrap()
}

#[test]
fn filters_wrap_modes_mip_levels_feedback_fetches_and_gathers_match_the_real_format() {
    let scratch = Scratch::new();
    for (index, case @ (format, wrap_mode, is_linear, has_levels)) in CASES.into_iter().enumerate() {
        // No device has an integer format, so whole numbers in floats are its reference.
        let (reference, scale) =
            if get_type_prefix(format).is_empty() { (format, "1.0") } else { ("R32G32B32A32_SFLOAT", "1024.0") };
        write_preset(&scratch, &format!("case{index}"), case, scale);
        write_preset(&scratch, &format!("reference{index}"), (reference, wrap_mode, is_linear, has_levels), scale);
    }
    scratch.expect(0, "convert pack -o out");
    let frames = (0..3).map(|index| project(&format!("tests/frames/{index}.png")));
    let scene = Scene::new(frames.collect(), Size { width: 96, height: 24 * READS.len() as u32 });
    let list_names = |stem: &str| Vec::from_iter((0..CASES.len()).map(|index| format!("{stem}{index}")));
    let references =
        draw_presets(&scratch, &(Mode::Gl3, Dialect::Glsl330, Vec::new()), &list_names("reference"), &scene);
    let mut mismatches = Vec::new();
    for device in list_devices() {
        let pictures = draw_presets(&scratch, &device, &list_names("case"), &scene);
        for ((case, picture), reference) in CASES.iter().zip(&pictures).zip(&references) {
            let (difference, band) = find_largest_difference(picture, reference);
            mismatches
                .extend((difference > 3).then(|| format!("{device:?} {case:?}: {difference} in {}", READS[band])));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
