//! Lookup textures of every kind, whole or damaged.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};
use png::{BitDepth, ColorType};

use crate::support::{Run, Scratch, assert_mentions, preset, shader};

fn convert(scratch: &Scratch, status: i32, texture: &[u8]) -> Run {
    let code = "layout(set = 0, binding = 2) uniform sampler2D T;\nvoid main() { colour = texture(T, uv); }";
    scratch
        .write("pack/a.slang", shader(code))
        .write("pack/a.slangp", preset(&["a.slang"]) + "textures = T\nT = t.png\n");
    scratch.write("pack/t.png", texture).expect(status, "convert pack --dialect glsl330 --format json -o out")
}

fn written(scratch: &Scratch, texture: &[u8]) -> Vec<u8> {
    convert(scratch, 0, texture);
    scratch.tree("out/textures").into_values().next().unwrap()
}

fn one_pixel(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.add_text_chunk("Title".into(), "pixel".into()).unwrap();
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![0, 0, 0, 10, 20, 30]);
        encoder.set_trns(vec![0, 40]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(png: &[u8]) -> DynamicImage {
    image::load_from_memory_with_format(png, ImageFormat::Png).unwrap()
}

#[test]
fn every_kind_becomes_a_png_of_8_bits_with_the_same_colours() {
    let scratch = Scratch::new();
    let grey = RgbImage::from_pixel(8, 8, [128; 3].into());
    for (texture, colour) in [
        (one_pixel(ColorType::Grayscale, BitDepth::One, &[0x80]), [255; 4]),
        (one_pixel(ColorType::Grayscale, BitDepth::Sixteen, &[7, 7]), [7, 7, 7, 255]),
        (one_pixel(ColorType::GrayscaleAlpha, BitDepth::Eight, &[7, 9]), [7, 7, 7, 9]),
        (one_pixel(ColorType::Indexed, BitDepth::Four, &[0x10]), [10, 20, 30, 40]),
        (one_pixel(ColorType::Rgb, BitDepth::Eight, &[1, 2, 3]), [1, 2, 3, 255]),
        (one_pixel(ColorType::Rgba, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4]), [1, 2, 3, 4]),
        ([encoded(&grey, ImageFormat::Jpeg), b"trailer".into()].concat(), [128, 128, 128, 255]),
        (encoded(&grey, ImageFormat::Bmp), [128, 128, 128, 255]),
        (encoded(&grey, ImageFormat::Tga), [128, 128, 128, 255]),
    ] {
        let picture = decoded(&written(&scratch, &texture));
        assert_eq!(picture.color().bytes_per_pixel(), picture.color().channel_count());
        assert_eq!(picture.into_rgba8().get_pixel(0, 0).0, colour);
    }
}

#[test]
fn a_sound_jpeg_ships_as_it_is_and_love_shows_its_picture() {
    let scratch = Scratch::new();
    let ramps = RgbImage::from_fn(64, 48, |x, y| [4 * x as u8, 5 * y as u8, 90].into());
    let jpeg = encoded(&ramps, ImageFormat::Jpeg);
    assert_eq!(written(&scratch, &jpeg), jpeg);

    let code = "layout(binding = 2) uniform sampler2D Lut;\nvoid main() { colour = texture(Lut, uv); }";
    scratch.write("show/a.slang", shader(code)).write("show/lut.jpg", &jpeg);
    scratch.write("show/a.slangp", preset(&["a.slang"]) + "textures = Lut\nLut = lut.jpg\n");
    scratch.expect(0, "render show/a.slangp show/lut.jpg -o shown.png --size 64x48");
    let shown = image::open(scratch.path("shown.png")).unwrap().into_rgb8();
    let expected = image::load_from_memory(&jpeg).unwrap().into_rgb8();
    assert!(shown.iter().zip(expected.iter()).all(|(shown, expected)| shown.abs_diff(*expected) <= 3));
}

#[test]
fn a_png_that_only_love_would_refuse_is_written_anew() {
    let scratch = Scratch::new();
    let whole = one_pixel(ColorType::Rgb, BitDepth::Eight, &[1, 2, 3]);
    assert_eq!(written(&scratch, &whole), whole);
    let mut bad_comment = whole.clone();
    bad_comment[memchr::memmem::find(&whole, b"pixel").unwrap()] = b'P';
    for flawed in [&bad_comment[..], &whole[..whole.len() - 4]] {
        let mended = written(&scratch, flawed);
        assert_ne!(mended, flawed);
        assert_eq!(decoded(&mended).into_rgba8(), decoded(&whole).into_rgba8());
    }
}

#[test]
fn a_damaged_texture_fails_its_preset() {
    let scratch = Scratch::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = RgbImage::from_fn(64, 64, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..)].into());
    let [png, jpeg] = [ImageFormat::Png, ImageFormat::Jpeg].map(|format| encoded(&noise, format));
    let mut flipped = png.clone();
    flipped[png.len() / 2] ^= 1;
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for damaged in [&png[..png.len() / 2], &jpeg[..jpeg.len() / 2], &jpeg[..jpeg.len() - 40], &flipped, pointer, b""] {
        assert_mentions(&convert(&scratch, 1, damaged).stderr, &["bad-texture", "`t.png`", "a.slangp:4"]);
    }
    let wide = encoded(&RgbImage::new(shaderfx::harness::limits::TEXTURE_SIDE + 1, 1), ImageFormat::Png);
    assert_mentions(&convert(&scratch, 1, &wide).stderr, &["16385x1 is past the limit"]);
}
