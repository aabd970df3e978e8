//! Lookup textures, checked and made into what LÖVE loads the same everywhere: a JPEG of the usual kind, or a PNG of at
//! most 8 bits a channel.

use std::io::Cursor;

use anyhow::{Context, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use serde::{Deserialize, Serialize};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::base::hash::Hash;
use crate::base::limits;
use crate::files::Files;
use crate::model::{Image, Shipped};

/// What decoding a file showed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decoded {
    pub width: u32,
    pub height: u32,
    pub shipped: Shipped,
    /// Of the file that ships.
    pub hash: Hash,
}

impl Decoded {
    /// The format is told from the bytes, whatever the file's extension.
    pub fn new(bytes: &[u8]) -> Result<Self, String> {
        let format = format_of(bytes);
        let (width, height) = decoder(bytes)?.dimensions();
        if width.max(height) > limits::TEXTURE_SIDE || u64::from(width) * u64::from(height) > limits::TEXTURE_PIXELS {
            let side = limits::TEXTURE_SIDE;
            let pixels = limits::TEXTURE_PIXELS >> 20;
            return Err(format!("{width}x{height} is past the limit of {side} a side and {pixels} megapixels"));
        }
        let (shipped, hash) = match format {
            ImageFormat::Png if is_plain_png(bytes).unwrap_or(false) => (Shipped::Png, Hash::of(bytes)),
            ImageFormat::Jpeg if is_plain_jpeg(bytes)? => (Shipped::Jpeg, Hash::of(bytes)),
            _ => (Shipped::Converted, Hash::of(&convert(bytes)?)),
        };
        Ok(Self { width, height, shipped, hash })
    }
}

/// The file to ship.
pub fn shipped_bytes(image: &Image, files: &Files) -> anyhow::Result<Vec<u8>> {
    let source = files.read(&image.source, limits::TEXTURE_FILE_BYTES)?;
    let bytes = if image.shipped == Shipped::Converted { convert(&source).ok() } else { Some(source) };
    let changed = || format!("`{}` changed during the run; run again", image.source.display());
    let bytes = bytes.with_context(changed)?;
    ensure!(Hash::of(&bytes) == image.hash, changed());
    Ok(bytes)
}

fn format_of(bytes: &[u8]) -> ImageFormat {
    // TGA is the one format with no signature.
    image::guess_format(bytes).unwrap_or(ImageFormat::Tga)
}

fn why_damaged(bytes: &[u8], error: &ImageError) -> String {
    match format_of(bytes) {
        ImageFormat::Tga => "it is not a PNG, JPEG, BMP or TGA picture".to_owned(),
        _ => error.to_string().trim().to_owned(),
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(bytes));
    let mut memory = Limits::no_limits();
    // Bounds what a small file's compressed colour profile or comments unpack to.
    memory.max_alloc = Some(limits::TEXTURE_FILE_BYTES);
    reader.limits(memory);
    reader.into_decoder().map_err(|error| why_damaged(bytes, &error))
}

fn convert(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut png = Cursor::new(Vec::new());
    let picture = DynamicImage::from_decoder(decoder(bytes)?);
    let written = picture.and_then(|picture| picture.into_rgba8().write_to(&mut png, ImageFormat::Png));
    written.map(|()| png.into_inner()).map_err(|error| why_damaged(bytes, &error))
}

/// Whether LÖVE can load the file as it is. It refuses a wrong checksum or a missing end, where RetroArch does not.
fn is_plain_png(bytes: &[u8]) -> Result<bool, png::DecodingError> {
    let mut options = png::DecodeOptions::default();
    options.set_ignore_checksums(false);
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = png::Decoder::new_with_options(Cursor::new(bytes), options);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    if reader.info().bit_depth == png::BitDepth::Sixteen {
        return Ok(false);
    }
    while reader.next_row()?.is_some() {}
    reader.finish().map(|()| true)
}

/// Whether LÖVE decodes the file to the same picture. Fails for a damaged one, in which `image` would paint grey what is
/// missing, and report nothing.
fn is_plain_jpeg(bytes: &[u8]) -> Result<bool, String> {
    const HUFFMAN_TABLE: &[u8] = &[0xff, 0xc4];
    const END: &[u8] = &[0xff, 0xd9];
    let damaged = |error: zune_jpeg::errors::DecodeErrors| format!("the JPEG is damaged: {}", error.to_string().trim());
    let strict = DecoderOptions::default().set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), strict);
    decoder.decode_headers().map_err(damaged)?;
    let has_usual_colours = matches!(decoder.input_colorspace(), Some(ColorSpace::YCbCr | ColorSpace::Luma));
    if has_usual_colours {
        // That reads all of the file too, and computes a third of the picture.
        decoder = JpegDecoder::new_with_options(Cursor::new(bytes), strict.jpeg_set_out_colorspace(ColorSpace::Luma));
    }
    decoder.decode().map_err(damaged)?;
    // A frame of a film leaves out its tables.
    Ok(has_usual_colours && bytes.ends_with(END) && memchr::memmem::find(bytes, HUFFMAN_TABLE).is_some())
}
