//! The pictures that `shaderfx test` stores, and how a new one differs from one of them.

use std::io::{self, Cursor};
use std::path::Path;

use anyhow::{Context, Result};
use image::{Rgb, RgbImage};

/// The key of a PNG's text that marks it as ours. Its value is the options that it was drawn with.
const MARK: &str = "shaderfx test";

pub struct Stored {
    pub picture: RgbImage,
    /// Absent if another program wrote the file.
    pub options: Option<String>,
}

impl Stored {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let read = || {
            let bytes = match std::fs::read(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                other => other?,
            };
            let reader = png::Decoder::new(Cursor::new(&bytes)).read_info()?;
            let mark = reader.info().uncompressed_latin1_text.iter().find(|text| text.keyword == MARK);
            let options = mark.map(|mark| mark.text.clone());
            anyhow::Ok(Some(Self { picture: image::load_from_memory(&bytes)?.into_rgb8(), options }))
        };
        read().context("cannot read the stored picture")
    }
}

pub fn encode(picture: &RgbImage, options: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk(MARK.into(), options.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    Ok(bytes)
}

/// Between two pictures of one size.
pub struct Difference {
    /// The pixels that differ by more than the tolerance.
    pub percent: f64,
    /// In 8-bit levels of one channel.
    pub largest: u8,
}

fn distances<'a>(before: &'a RgbImage, after: &'a RgbImage) -> impl Iterator<Item = u8> + 'a {
    let distance =
        |(Rgb(a), Rgb(b)): (&Rgb<u8>, &Rgb<u8>)| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
    before.pixels().zip(after.pixels()).map(distance)
}

impl Difference {
    pub fn new(before: &RgbImage, after: &RgbImage, tolerance: u8) -> Self {
        let beyond = distances(before, after).filter(|&distance| distance > tolerance).count();
        let largest = distances(before, after).max().unwrap_or(0);
        Self { percent: 100.0 * beyond as f64 / before.pixels().len() as f64, largest }
    }

    /// Black within the tolerance, and beyond it from red to white.
    pub fn picture(before: &RgbImage, after: &RgbImage, tolerance: u8) -> RgbImage {
        let colour = |distance: u8| if distance > tolerance { [255, distance, distance] } else { [0; 3] };
        let bytes = distances(before, after).flat_map(colour).collect();
        RgbImage::from_raw(before.width(), before.height(), bytes).expect("the pictures have one size")
    }
}
