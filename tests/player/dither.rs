//! Generates the textures of `corpus/effects/dither`. `INSTA_UPDATE=always` writes them; otherwise they are compared.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage};

use crate::project;

const DOTS_A_SIDE: usize = 8;
const MOST_DOTS: usize = DOTS_A_SIDE * DOTS_A_SIDE;
const TILE: u32 = 16 * DOTS_A_SIDE as u32;
/// The shader reads only the layers from a quarter of the dots up, which fill this square.
const TILES_A_SIDE: u32 = 7;

/// Of the project's own choosing: paper and ink, greens, four greys, sepia, the eight corners of RGB, and sixteen.
const PALETTES: [&[u32]; 6] = [
    &[0x23201c, 0xf1e9d2],
    &[0x14281d, 0x3c6240, 0x87a552, 0xdfeba8],
    &[0x000000, 0x555555, 0xaaaaaa, 0xffffff],
    &[0x1d1410, 0x5a3825, 0x9c6b43, 0xd4a973, 0xf8ecd0],
    &[0x000000, 0xff0000, 0x00ff00, 0xffff00, 0x0000ff, 0xff00ff, 0x00ffff, 0xffffff],
    &[
        0x0d0b14, 0x28304f, 0x6b2d4d, 0x1f6f50, 0x8f5030, 0x57545c, 0xb4b7bd, 0xfdf6ea, 0xe0333f, 0xf09228, 0xf7e05a,
        0x5ec94f, 0x3a8fe0, 0x7d68a8, 0xf084ab, 0xf5c6a0,
    ],
];

/// In the order that they appear. Each round puts three more beside every dot so far.
fn dots() -> Vec<[f64; 2]> {
    let first = [[0.0, 0.0], [0.5, 0.5], [0.5, 0.0], [0.0, 0.5]];
    let mut dots = first.to_vec();
    let mut reach = 0.5;
    while dots.len() < MOST_DOTS {
        let earlier = dots.clone();
        for [x, y] in &first[1..] {
            dots.extend(earlier.iter().map(|dot| [dot[0] + x * reach, dot[1] + y * reach]));
        }
        reach /= 2.0;
    }
    dots
}

/// 1 at a dot's centre, and less with the distance from the nearest.
fn nearness(dots: &[[f64; 2]], x: u32, y: u32) -> f64 {
    let wrapped = |texel: u32, dot: f64| ((f64::from(texel) + 0.5) / f64::from(TILE) - dot + 1.5).fract() - 0.5;
    let nearest = dots.iter().map(|dot| wrapped(x, dot[0]).hypot(wrapped(y, dot[1]))).fold(f64::INFINITY, f64::min);
    let radius = (0.5 / (std::f64::consts::PI * dots.len() as f64)).sqrt();
    (1.0 - nearest / (2.4 * radius)).max(0.0)
}

fn byte(share: f64) -> Luma<u8> {
    Luma([(share * 255.0).round() as u8])
}

fn pattern(dots: &[[f64; 2]]) -> GrayImage {
    let pitch = TILE + 2;
    GrayImage::from_fn(TILES_A_SIDE * pitch, TILES_A_SIDE * pitch, |x, y| {
        let count = MOST_DOTS / 4 + (y / pitch * TILES_A_SIDE + x / pitch) as usize;
        let inside = |texel: u32| (texel % pitch + TILE - 1) % TILE;
        byte(nearness(&dots[..count], inside(x), inside(y)))
    })
}

/// For each brightness, how far from a dot's centre the pattern must be lit for that share of it to be lit.
fn ramp(dots: &[[f64; 2]]) -> GrayImage {
    let mut buckets = [0.0; 256];
    for count in 1..=MOST_DOTS {
        for texel in 0..TILE * TILE {
            let bucket = (nearness(&dots[..count], texel % TILE, texel / TILE) * 256.0).min(255.0);
            buckets[255 - bucket as usize] += 1.0;
        }
    }
    let all: f64 = buckets.iter().sum();
    let lit = Vec::from_iter((1..=256).map(|brightest| buckets[..brightest].iter().sum::<f64>() / all));
    GrayImage::from_fn(TILE, 1, |entry, _| {
        let brightness = f64::from(entry) / f64::from(TILE - 1);
        let before = lit.iter().position(|&share| share >= brightness).expect("the last is 1");
        let within = if brightness == 0.0 { 0.0 } else { brightness / lit[before] };
        byte((before as f64 + within) / 256.0)
    })
}

fn palettes() -> RgbaImage {
    RgbaImage::from_fn(16, PALETTES.len() as u32, |x, y| {
        Rgba(PALETTES[y as usize].get(x as usize).map_or([0; 4], |colour| (colour << 8 | 0xff).to_be_bytes()))
    })
}

#[test]
fn the_textures_are_what_their_recipes_give() {
    let dots = dots();
    let textures: [(_, DynamicImage); 3] =
        [("pattern", pattern(&dots).into()), ("ramp", ramp(&dots).into()), ("palettes", palettes().into())];
    for (name, texture) in textures {
        let path = project(&format!("corpus/effects/dither-{name}.png"));
        let is_stored = || image::open(&path).is_ok_and(|stored| stored == texture);
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") && !is_stored() {
            let file = std::fs::File::create(&path).unwrap();
            texture
                .write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive))
                .unwrap();
        }
        assert!(is_stored(), "write the {name} again with: INSTA_UPDATE=always .ci/test their_recipes");
    }
}
