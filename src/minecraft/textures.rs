//! Custom textures and images: the grammar of their keys, and the files that they name.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::java::{Entry, parse_float, split_list};
use super::pattern;
use super::settings::{ignore_entry, refuse_entry};
use super::sources::report_letter_case;
use super::texture_metadata::check_metadata;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::{Code, limits};
use crate::files::Files;

/// Iris also parses `RGBA2` and `R3_G3_B2`, but cannot create them.
static INTERNAL_FORMAT: LazyLock<Regex> = LazyLock::new(|| {
    let packed = "RGBA|RGBA4|RGB5_A1|RGB565|RGB10_A2(UI)?|R11F_G11F_B10F|RGB9_E5";
    pattern(&format!("^((R|RG|RGB|RGBA)((8|16)(_SNORM)?|(16|32)F|(8|16|32)U?I)|{packed})$"))
});

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    Png,
    Raw { minimum_byte_count: u64 },
    StorageBuffer { maximum_byte_count: u64 },
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TextureFile {
    place: Place,
    path: String,
    contents: Contents,
}

fn get_channel_count(pixel_format: &str) -> Option<u64> {
    match pixel_format.strip_suffix("_INTEGER").unwrap_or(pixel_format) {
        "RED" => Some(1),
        "RG" => Some(2),
        "RGB" | "BGR" => Some(3),
        "RGBA" | "BGRA" => Some(4),
        _ => None,
    }
}

/// The size in bytes, and whether Iris can upload data of the type.
fn describe_pixel_type(pixel_type: &str) -> Option<(u64, bool)> {
    Some(match pixel_type.strip_prefix("UNSIGNED_") {
        None if pixel_type == "HALF_FLOAT" => (2, true),
        None if pixel_type == "FLOAT" => (4, true),
        Some("SHORT_5_6_5" | "SHORT_5_6_5_REV" | "SHORT_4_4_4_4" | "SHORT_4_4_4_4_REV") => (2, true),
        Some("SHORT_5_5_5_1" | "SHORT_1_5_5_5_REV") => (2, true),
        Some("BYTE_3_3_2" | "BYTE_2_3_3_REV") => (1, false),
        Some("INT_8_8_8_8" | "INT_8_8_8_8_REV" | "INT_10_10_10_2" | "INT_2_10_10_10_REV") => (4, false),
        Some("INT_10F_11F_11F_REV" | "INT_5_9_9_9_REV") => (4, false),
        unsigned => match unsigned.unwrap_or(pixel_type) {
            "BYTE" => (1, true),
            "SHORT" => (2, true),
            "INT" => (4, true),
            _ => return None,
        },
    })
}

fn refuse_part(entry: &Entry, part: &str, expected: &str) -> Diagnostic {
    refuse_entry(entry, &format!("expected {expected}, and found `{part}`"))
}

pub fn is_internal_format(name: &str) -> bool {
    INTERNAL_FORMAT.is_match(&name.to_ascii_uppercase())
}

/// Returns whether the format holds integers.
fn check_internal_format(entry: &Entry, part: &str) -> Result<bool> {
    is_internal_format(part)
        .then(|| part.ends_with(['I', 'i']))
        .ok_or_else(|| refuse_part(entry, part, "an internal format"))
}

fn multiply_sizes(entry: &Entry, sizes: &[&str]) -> Result<u64> {
    sizes.iter().try_fold(1u64, |product, part| match part.parse::<i32>() {
        Ok(size @ 1..) => Ok(product.saturating_mul(size.cast_unsigned().into())),
        _ => Err(refuse_part(entry, part, "a positive integer size")),
    })
}

pub fn check_image(entry: &Entry) -> Result<()> {
    let parts = split_list(&entry.value, ' ');
    let [_, pixel_format, internal_format, pixel_type, _, is_relative, ref sizes @ ..] = parts[..] else {
        return Err(refuse_part(entry, &entry.value, "`SAMPLER FORMAT INTERNAL_FORMAT TYPE CLEAR RELATIVE SIZE...`"));
    };
    if is_relative.eq_ignore_ascii_case("true") {
        if !sizes.get(..2).is_some_and(|scales| scales.iter().all(|scale| parse_float(scale).is_some())) {
            return Err(refuse_part(entry, &sizes.join(" "), "two scale factors"));
        }
    } else if (1..=3).contains(&sizes.len()) {
        multiply_sizes(entry, sizes)?;
    } else {
        return Err(ignore_entry(entry, "expected one to three sizes, with single spaces"));
    }
    check_internal_format(entry, internal_format)?;
    let is_valid = get_channel_count(&pixel_format.to_ascii_uppercase()).is_some()
        && describe_pixel_type(&pixel_type.to_ascii_uppercase()).is_some();
    let message = format!("`{pixel_format}` is not a pixel format, or `{pixel_type}` is not a pixel type");
    if is_valid { Ok(()) } else { Err(entry.place.warning(Code::BadValue, message)) }
}

impl TextureFile {
    pub fn new_png(entry: &Entry) -> Self {
        Self { place: entry.place.clone(), path: entry.value.clone(), contents: Contents::Png }
    }

    pub fn new_buffer_contents(entry: &Entry, path: &str, maximum_byte_count: u64) -> Self {
        Self { place: entry.place.clone(), path: path.into(), contents: Contents::StorageBuffer { maximum_byte_count } }
    }

    pub fn parse(entry: &Entry) -> Result<Self> {
        let parts = split_list(&entry.value, ' ');
        let (path, target, internal_format, sizes, pixel_format, pixel_type) = match parts[..] {
            [_] => return Ok(Self::new_png(entry)),
            [path, target, format, ref sizes @ .., layout, data_type] if (1..=3).contains(&sizes.len()) => {
                (path, target.to_ascii_uppercase(), format, sizes, layout, data_type)
            }
            _ => {
                return Err(ignore_entry(
                    entry,
                    "expected `FILE` or `FILE TARGET INTERNAL_FORMAT SIZE... FORMAT TYPE`",
                ));
            }
        };
        if !matches!(&*target, "TEXTURE_1D" | "TEXTURE_2D" | "TEXTURE_3D" | "TEXTURE_RECTANGLE") {
            return Err(refuse_part(entry, &target, "a texture target"));
        }
        let is_integer = check_internal_format(entry, internal_format)?;
        let texel_count = multiply_sizes(entry, sizes)?;
        let pixel_format = pixel_format.to_ascii_uppercase();
        let channel_count = get_channel_count(&pixel_format)
            .filter(|_| pixel_format.ends_with("_INTEGER") == is_integer)
            .ok_or_else(|| refuse_part(entry, &pixel_format, &format!("a pixel format for `{internal_format}`")))?;
        let Some((type_size, true)) = describe_pixel_type(&pixel_type.to_ascii_uppercase()) else {
            return Err(refuse_part(entry, pixel_type, "a pixel type that Iris can upload"));
        };
        let minimum_byte_count = texel_count.saturating_mul(channel_count * type_size);
        Ok(Self { place: entry.place.clone(), path: path.into(), contents: Contents::Raw { minimum_byte_count } })
    }

    /// `directory` is `shaders`.
    pub fn check(&self, directory: &Path, files: &Files) -> Result<()> {
        let Self { place, path, contents } = self;
        // A resource location names a texture of the game.
        if path.contains(':') && !matches!(contents, Contents::StorageBuffer { .. }) {
            return Ok(());
        }
        let located = files.find_in(&[directory], path.strip_prefix('/').unwrap_or(path), place)?;
        let located =
            located.ok_or_else(|| place.error(Code::MissingFile, format!("cannot find the file `{path}`")))?;
        let bytes = files.read(&located.path, limits::TEXTURE_FILE_BYTES)?;
        let byte_count = bytes.len() as u64;
        let problem = match *contents {
            Contents::Png if let Err(error) = png::Decoder::new(std::io::Cursor::new(&bytes)).read_header_info() => {
                format!("is not a PNG file: {error}")
            }
            Contents::Raw { minimum_byte_count } if byte_count < minimum_byte_count => {
                format!("has {byte_count} bytes, and its size and format need {minimum_byte_count}")
            }
            Contents::StorageBuffer { maximum_byte_count } if byte_count > maximum_byte_count => {
                format!("has {byte_count} bytes, and its buffer holds {maximum_byte_count}")
            }
            _ if located.warning.is_some() => return Err(report_letter_case(path, place)),
            Contents::StorageBuffer { .. } => return Ok(()),
            Contents::Png | Contents::Raw { .. } => return check_metadata(&located.path, files),
        };
        Err(place.error(Code::BadTexture, format!("Iris refuses `{path}`, which {problem}")))
    }
}
