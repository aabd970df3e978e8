//! Seeded values are written to each format, read back, and compared with those computed here.
//!
//! The input has a 32-bit word for each channel of each texel. The picture has the bits that were read, in two pixels.

use image::{RgbImage, RgbaImage};
use shaderfx::harness::{Scene, Size};

use super::{create_reader, create_writer, draw_presets, get_type_prefix, list_devices};
use crate::support::Scratch;

const TEXEL_COUNT: u32 = 96;

/// Its name in the slang specification, and the bits of each channel.
type Format = (String, Vec<u32>);

fn list_formats() -> Vec<Format> {
    let mut formats = Vec::new();
    for (bit_count, float_suffix) in [(8, "UNORM"), (16, "SFLOAT"), (32, "SFLOAT")] {
        for channels in ["R", "RG", "RGBA"] {
            let prefix = String::from_iter(channels.chars().map(|channel| format!("{channel}{bit_count}")));
            let names = [float_suffix, "UINT", "SINT"].map(|suffix| format!("{prefix}_{suffix}"));
            formats.extend(names.map(|name| (name, vec![bit_count; channels.len()])));
        }
    }
    formats.push(("R8G8B8A8_SRGB".into(), vec![8; 4]));
    formats.extend(["UNORM", "UINT"].map(|suffix| (format!("A2B10G10R10_{suffix}_PACK32"), vec![10, 10, 10, 2])));
    formats
}

fn list_words() -> Vec<[u32; 4]> {
    // As floats, these are zeros, denormals, infinities and NaNs.
    let edges =
        [0, 1, 0x7f_ffff, 0x7f80_0000, 0x7fc0_0064, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, 0xff80_0000, u32::MAX];
    let mut words = Vec::from_iter(edges.map(|word| [word; 4]));
    let mut random = fastrand::Rng::with_seed(29);
    words.resize_with(TEXEL_COUNT as usize, || [(); 4].map(|()| random.u32(..)));
    words
}

/// The GLSL that makes a channel's value from its word `w`, and the same in Rust, as bits.
fn select_conversion((name, bit_counts): &Format) -> (String, Box<dyn Fn(u32) -> u32>) {
    // One bit more than the format has, so that half of the values are clamped.
    let shift = 32 - (bit_counts[0] + 1).min(32);
    let (first_exponent, exponent_count) = if bit_counts[0] == 32 { (1, 254) } else { (101, 41) };
    match get_type_prefix(name) {
        "u" => (format!("w >> {shift}"), Box::new(move |word| word >> shift)),
        "i" => (format!("int(w) >> {shift}"), Box::new(move |word| (word.cast_signed() >> shift).cast_unsigned())),
        _ if name.ends_with("SFLOAT") => (
            format!(
                "uintBitsToFloat(w & 0x807fffffu | ((w >> 23 & 255u) % {exponent_count}u + {first_exponent}u) << 23)"
            ),
            Box::new(move |word| word & 0x807f_ffff | ((word >> 23 & 255) % exponent_count + first_exponent) << 23),
        ),
        _ => (
            "float(w >> 16) / 49152.0 - 0.125".into(),
            Box::new(|word| ((word >> 16) as f32 / 49152.0 - 0.125).to_bits()),
        ),
    }
}

fn is_expected((name, bit_counts): &Format, channel: usize, written: u32, read: u32) -> bool {
    let prefix = get_type_prefix(name);
    let Some(&bit_count) = bit_counts.get(channel) else {
        let one = if prefix.is_empty() { 1f32.to_bits() } else { 1 };
        return read == if channel == 3 { one } else { 0 };
    };
    let largest = u32::MAX >> (32 - bit_count);
    let [value, actual] = [written, read].map(f32::from_bits);
    // A driver may round either way, but the result is one of the format's values.
    let is_on_step = |value: f32, actual: f32, step: f32, tolerance: f32| {
        (actual - value).abs() < step * (1.0 + tolerance)
            && (actual / step - (actual / step).round()).abs() <= tolerance
    };
    let encode_srgb = |x: f32| if x < 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    let signed_largest = (largest >> 1).cast_signed();
    match prefix {
        "u" => read == written.min(largest),
        "i" => read.cast_signed() == written.cast_signed().clamp(-signed_largest - 1, signed_largest),
        _ if name.ends_with("32_SFLOAT") => read == written,
        _ if name.ends_with("SFLOAT") => {
            let exponent = (written >> 23 & 255).cast_signed() - 127;
            is_on_step(value, actual, 2f32.powi(exponent.max(-14) - 10), 0.0)
        }
        // llvmpipe's own sRGB decoding is a polynomial.
        _ if name.ends_with("SRGB") && channel < 3 => {
            (encode_srgb(value.clamp(0.0, 1.0)) - encode_srgb(actual)).abs() < 1.6 / 255.0
        }
        // Where 16-bit floats stand in for 8 bits, they are an eighth of a step apart.
        _ => is_on_step(value.clamp(0.0, 1.0), actual, 1.0 / largest as f32, 0.13),
    }
}

fn find_wrong_value(format: &Format, picture: &RgbImage) -> Option<String> {
    let (_, convert) = select_conversion(format);
    let mut cases = (0..).zip(list_words()).flat_map(|(texel, words)| (0..).zip(words).map(move |own| (texel, own)));
    cases.find_map(|(texel, (channel, word))| {
        let [low, high] = [0, 1].map(|half| picture[(2 * texel + half, channel)].0);
        let (written, read) = (convert(word), u32::from_le_bytes([low[0], low[1], high[0], high[1]]));
        let message = || format!("{}, channel {channel}: wrote {written:#x}, read {read:#x}", format.0);
        (!is_expected(format, channel as usize, written, read)).then(message)
    })
}

#[test]
fn every_format_keeps_its_values_on_every_device() {
    let (scratch, formats, words) = (Scratch::new(), list_formats(), list_words());
    assert_eq!(formats.len(), 30);
    let input = RgbaImage::from_fn(TEXEL_COUNT, 4, |x, y| words[x as usize][y as usize].to_le_bytes().into());
    input.save(scratch.path("input.png")).unwrap();
    for format @ (name, _) in &formats {
        let (conversion, prefix) = (select_conversion(format).0, get_type_prefix(name));
        let writer = format!(
            "{prefix}vec2 convert(int row) {{
                uvec4 b = uvec4(texelFetch(Source, ivec2(gl_FragCoord.x, row), 0) * 255.0 + 0.5);
                uint w = b.x + (b.y << 8) + (b.z << 16) + (b.w << 24);
                return {prefix}vec2({conversion});
            }}
            void main() {{ for (int row = 0; row < 4; row++) colour[row] = convert(row).x; }}"
        );
        let reader = format!(
            "void main() {{
                uint bits = {}(texelFetch(Source, ivec2(gl_FragCoord.x * 0.5, 0), 0)[int(gl_FragCoord.y)]);
                bits >>= fract(gl_FragCoord.x * 0.5) < 0.5 ? 0 : 16;
                colour = vec4(bits & 255u, bits >> 8 & 255u, 0.0, 255.0) / 255.0;
            }}",
            if prefix.is_empty() { "floatBitsToUint" } else { "uint" }
        );
        scratch.write(&format!("pack/{name}-writer.slang"), create_writer(name, &writer));
        scratch.write(&format!("pack/{name}-reader.slang"), create_reader(name, &reader));
        let passes = format!("shader0 = {name}-writer.slang\nscale_type0 = source\nshader1 = {name}-reader.slang");
        scratch.write(&format!("pack/{name}.slangp"), format!("shaders = 2\n{passes}\n"));
    }
    scratch.expect(0, "convert pack -o out");
    let scene =
        Scene { frames: 1, ..Scene::new(vec![scratch.path("input.png")], Size { width: 2 * TEXEL_COUNT, height: 4 }) };
    let names = Vec::from_iter(formats.iter().map(|(name, _)| name.clone()));
    for device in list_devices() {
        let pictures = draw_presets(&scratch, &device, &names, &scene);
        let wrong =
            Vec::from_iter(formats.iter().zip(&pictures).filter_map(|(format, own)| find_wrong_value(format, own)));
        assert!(wrong.is_empty(), "{device:?}:\n{}", wrong.join("\n"));
    }
}

#[test]
fn infinities_and_nans_survive_in_float_formats() {
    let scratch = Scratch::new();
    let names = ["R16G16B16A16_SFLOAT", "R32G32B32A32_SFLOAT"].map(String::from);
    for name in &names {
        let writer = "void main() { float zero = float(block.FrameCount); colour = vec4(1, -1, zero, 1) / zero; }";
        let reader = "void main() {
            vec4 v = texture(Source, uv);
            colour = vec4(v.x > 3.0e38, v.y < -3.0e38, 1.0 - max(step(0.0, v.z), step(v.z, 0.0)), 1.0);
        }";
        scratch.write(&format!("pack/{name}.slang"), create_writer(name, writer));
        scratch.write("pack/reader.slang", create_reader(name, reader));
        let passes = format!("shader0 = {name}.slang\nscale_type0 = source\nshader1 = reader.slang");
        scratch.write(&format!("pack/{name}.slangp"), format!("shaders = 2\n{passes}\nfilter_linear1 = false\n"));
    }
    scratch.write("input.png", crate::support::png([0; 4])).expect(0, "convert pack -o out");
    let scene = Scene { frames: 1, ..Scene::new(vec![scratch.path("input.png")], Size { width: 2, height: 2 }) };
    for device in list_devices() {
        for picture in draw_presets(&scratch, &device, &names, &scene) {
            assert_eq!(picture[(0, 0)].0, [255; 3], "{device:?}");
        }
    }
}
