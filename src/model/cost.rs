//! The cost model that estimates and the optimiser share. The unit is one addition, multiplication or both.

use serde::{Deserialize, Serialize};

use super::TargetFormat;
use crate::base::dialect::Dialect;

/// For a byte that moves to or from memory. It follows a phone's ratio of arithmetic to bandwidth.
pub const BYTE_COST: u64 = 4;
/// For a byte of a target that the optimiser adds. A full-size table of floats must save several reads of each pixel.
pub const MEMORY_COST: u64 = 12;
/// For a further draw into a target of its own.
pub const PASS_COST: u64 = 2_000_000;

/// Selects the weights of reads against arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DeviceClass {
    /// The weights follow llvmpipe's times. Estimates use them in every dialect.
    Desktop,
    /// The weights follow the Mali-G31's cycles, where a filter is free.
    Mobile,
}

impl DeviceClass {
    pub fn from_dialect(dialect: Dialect) -> Self {
        if dialect.is_es() { Self::Mobile } else { Self::Desktop }
    }

    /// For starting a pixel and storing its colour.
    pub const fn get_pixel_cost(self) -> u64 {
        match self {
            Self::Desktop => 100,
            Self::Mobile => 30,
        }
    }

    /// For an unfiltered read of 8-bit channels.
    pub const fn get_texel_cost(self) -> u64 {
        match self {
            Self::Desktop => 70,
            Self::Mobile => 20,
        }
    }

    /// For one read of a texture that is not packed.
    pub fn get_read_cost(self, is_rgba8: bool, is_linear: bool, has_levels: bool) -> u64 {
        let of_format = self.get_texel_cost() * if is_rgba8 { 2 } else { 3 } / 2;
        of_format * if is_linear && self == Self::Desktop { 3 } else { 1 } * if has_levels { 2 } else { 1 }
    }

    /// For drawing one pixel of `pixel_work` into a target that a later pass reads.
    pub fn get_stored_pixel_cost(self, pixel_work: f64, format: TargetFormat) -> f64 {
        pixel_work + (self.get_pixel_cost() + 2 * BYTE_COST * u64::from(format.get_bytes_per_pixel())) as f64
    }

    /// The narrowest format for a table of floats. LÖVE has no 32-bit float targets on OpenGL ES.
    pub fn get_float_format(self, channel_count: usize) -> TargetFormat {
        use TargetFormat::*;
        let formats = if self == Self::Desktop { [R32f, Rg32f, Rgba32f] } else { [R16f, Rg16f, Rgba16f] };
        formats[channel_count.clamp(1, 3) - 1]
    }
}
