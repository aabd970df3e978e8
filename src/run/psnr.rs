//! How close two pictures are.

use image::RgbImage;

/// Pictures at least this close, in decibels, match.
pub const MATCH_DB: f64 = 40.0;

/// The peak signal-to-noise ratio in decibels: infinite for equal pictures, and 0 for pictures of different sizes.
pub fn psnr(first: &RgbImage, second: &RgbImage) -> f64 {
    if first.dimensions() != second.dimensions() {
        return 0.0;
    }
    let squares: u64 = first.iter().zip(second.iter()).map(|(&a, &b)| u64::from(a.abs_diff(b)).pow(2)).sum();
    10.0 * (255.0 * 255.0 * first.len() as f64 / squares as f64).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_definition() {
        let grey = |level| RgbImage::from_pixel(4, 2, image::Rgb([level; 3]));
        assert_eq!(psnr(&grey(7), &grey(7)), f64::INFINITY);
        assert!((psnr(&grey(7), &grey(8)) - 48.1308).abs() < 0.001);
        assert_eq!(psnr(&grey(0), &grey(255)), 0.0);
        assert_eq!(psnr(&grey(7), &RgbImage::new(2, 4)), 0.0);
    }
}
