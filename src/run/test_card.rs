//! A moving picture that shows what presets do: flat colour, ramps, fine lines, dither, diagonals and motion.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use image::{ImageResult, Rgb, RgbImage};
use rayon::prelude::*;

use super::Size;

pub const WIDTH: u32 = 192;
pub const HEIGHT: u32 = 144;
/// The motion repeats after this many frames.
pub const FRAMES: u32 = 96;

const BARS: [[u8; 3]; 8] = [
    [235, 235, 235],
    [235, 220, 40],
    [40, 215, 225],
    [50, 200, 70],
    [215, 60, 200],
    [225, 50, 45],
    [50, 70, 220],
    [12, 12, 16],
];
const GROUND: u32 = 96;
const PATTERNS: u32 = 112;
const RAMP: u32 = 132;

pub const fn times(scale: u32) -> Size {
    Size { width: scale * WIDTH, height: scale * HEIGHT }
}

/// Writes the first `count` frames into a folder, and returns their paths.
pub fn save(folder: &Path, count: u32) -> ImageResult<Vec<PathBuf>> {
    let paths = (0..count).into_par_iter().map(|number| {
        let path = folder.join(format!("card-{number}.png"));
        frame(number).save(&path).map(|()| path)
    });
    paths.collect()
}

fn frame(number: u32) -> RgbImage {
    RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        Rgb(match y {
            ..GROUND => ball(x, y, number).unwrap_or_else(|| landscape(x, y, number)),
            GROUND..PATTERNS => bricks(x + number, y - GROUND),
            PATTERNS..RAMP => patterns(x, y),
            RAMP.. => [(x * 255 / (WIDTH - 1)) as u8; 3],
        })
    })
}

fn ball(x: u32, y: u32, number: u32) -> Option<[u8; 3]> {
    let phase = number as f32 / FRAMES as f32 * TAU;
    let dx = x as f32 - (70.0 + 48.0 * phase.sin());
    let dy = y as f32 - (83.0 - 44.0 * (2.0 * phase).cos().abs());
    match dx.hypot(dy) {
        13.0.. => None,
        11.5.. => Some([40, 16, 32]),
        _ if (dx + 4.0).hypot(dy + 4.0) < 3.0 => Some([255; 3]),
        _ if (dx + 2.0).hypot(dy + 2.0) < 10.5 => Some([240, 64, 56]),
        _ => Some([168, 32, 56]),
    }
}

fn landscape(x: u32, y: u32, number: u32) -> [u8; 3] {
    let hill = 76.0 + 8.0 * ((x + number) as f32 / FRAMES as f32 * TAU).sin();
    let peak = 40 + (x % 64).abs_diff(32) + x / 64 % 2 * 10;
    if y as f32 > hill {
        let is_lit = y as f32 - hill < 3.0 || y as f32 - hill < 8.0 && (x + number + y).is_multiple_of(2);
        if is_lit { [120, 208, 72] } else { [40, 136, 64] }
    } else if y > peak {
        if y < 50 { [240, 244, 255] } else { [[104, 96, 160], [72, 64, 128]][(x / 32 % 2) as usize] }
    } else if (x as f32 - 160.0).hypot(y as f32 - 22.0) < 11.0 {
        [255, 240, 150]
    } else {
        [(48 + y * 2) as u8, (104 + y * 3 / 2) as u8, 232]
    }
}

fn bricks(x: u32, y: u32) -> [u8; 3] {
    match ((x + y / 8 * 8) % 16, y % 8) {
        (0, _) | (_, 7) => [56, 28, 20],
        (_, 0) => [232, 160, 104],
        _ => [184, 96, 48],
    }
}

fn patterns(x: u32, y: u32) -> [u8; 3] {
    match (x / 16) as usize {
        bar @ ..8 => BARS[bar],
        other => [[x, y, x + y, x / 2 + y / 2][other - 8] as u8 % 2 * 255; 3],
    }
}
