//! How a visualiser's sound becomes the texture that its passes read. `docs/visualisers.md` is the manual.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The numbers of one channel, after some transforms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stream {
    /// 0 for the left, 1 for the right.
    pub channel: u32,
    /// Samples are first moved from -1..1 to 0..1.
    pub shifted: bool,
    pub spectrum: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Audio {
    /// Samples a second.
    pub rate: f64,
    /// How many samples a channel keeps, and how many numbers a stream has.
    pub size: u32,
    /// Samples between two updates.
    pub hop: u32,
    /// Both channels get the mean of the two.
    pub mono: bool,
    pub fft_scale: f32,
    pub fft_cutoff: f32,
    /// How far a spectrum falls in a second.
    pub gravity: f32,
    /// Of the last updates of a spectrum, the newest first.
    pub weights: Vec<f64>,
    pub streams: Vec<Stream>,
    /// No pass reads the numbers of a stream past this many.
    pub needed: u32,
    /// The frame's number wraps here, unless it is 0.
    pub time_cycle: f32,
}

impl Audio {
    /// Of the texture.
    pub const WIDTH: u32 = 256;

    pub fn rows_of_a_stream(&self) -> u32 {
        self.size.div_ceil(Self::WIDTH)
    }

    pub fn height(&self) -> u32 {
        self.rows_of_a_stream() * self.streams.len().max(1) as u32
    }
}
