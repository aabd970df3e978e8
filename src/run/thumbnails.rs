//! A small picture of each preset, drawn by the player.

use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, imageops};

use super::{Gallery, Scene, Size, test_card};
use crate::driver::{Build, Progress};
use crate::report::page::Thumbnail;

/// Borders and bezels have a fixed size in pixels, so a smaller viewport would show only their screen.
const DRAWN: Size = test_card::times(7);
/// The least at which scanlines show.
const KEPT: Size = test_card::times(3);
const JPEG_QUALITY: u8 = 70;

pub struct Thumbnails<'a>(Gallery<'a>);

impl<'a> Thumbnails<'a> {
    /// `image` is shown in place of the test card.
    pub fn new(image: Option<&'a Path>) -> Result<Self> {
        Gallery::new(image, DRAWN, Scene::DEFAULT_FRAMES).map(Self)
    }

    /// One for each preset.
    pub fn draw(&self, build: &Build, progress: &dyn Progress) -> Result<Vec<Thumbnail>> {
        let mut thumbnails = vec![Err("there is nothing to draw".to_owned()); build.presets.len()];
        self.0.draw(build, progress, |position, outcome| {
            thumbnails[position] = match outcome {
                Ok(picture) => Ok(encode(&picture)?),
                Err(problem) => Err(problem),
            };
            Ok(())
        })?;
        Ok(thumbnails)
    }
}

fn encode(picture: &RgbImage) -> Result<String> {
    // A box filter would turn scanlines into bands.
    let small = imageops::resize(picture, KEPT.width, KEPT.height, imageops::FilterType::Triangle);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&small)?;
    Ok(STANDARD.encode(jpeg))
}
