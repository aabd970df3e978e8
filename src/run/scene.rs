//! What to show a preset, and at which size.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::target::Console;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let length = |text: &str| text.parse().ok().filter(|&length| length > 0);
        let size = text.split_once(['x', 'X']).and_then(|(width, height)| length(width).zip(length(height)));
        let (width, height) = size.ok_or("expected WIDTHxHEIGHT, each at least 1, such as 640x576")?;
        Ok(Self { width, height })
    }
}

impl TryFrom<String> for Size {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Whether a file is named as one of the sounds that LÖVE decodes.
pub fn is_sound(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["wav", "ogg", "oga", "mp3", "flac"].iter().any(|own| extension.eq_ignore_ascii_case(own))
}

/// A run of frames, of which the last is kept.
#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    /// Frame N shows picture N modulo their count. A visualiser needs none.
    pub inputs: Vec<PathBuf>,
    /// The inputs are not the user's, so a visualiser is drawn without them.
    pub is_test_card: bool,
    /// The viewport of each frame in turn. The last one holds for the frames that remain.
    pub sizes: Vec<Size>,
    pub frames: u32,
    /// The `FrameCount` of the first frame.
    pub first_frame: u32,
    /// Parameter ids and their values.
    pub values: Vec<(String, f32)>,
    /// For a visualiser, in place of the test tone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<PathBuf>,
    /// Like the next, which block of a `.shader` file to draw.
    pub console: Option<Console>,
    pub variant: Option<String>,
    /// Of an effect, or a block's alpha.
    pub progress: f32,
    pub shown: Shown,
}

/// What is kept of a frame.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Shown {
    Picture,
    /// One pass's output, at its own size.
    Pass {
        number: usize,
    },
    /// Every pass's output, side by side.
    Sheet {
        labels: Vec<String>,
    },
    /// An effect at each of these, in squares of this side.
    Moments {
        side: u32,
        columns: u32,
        moments: Vec<Moment>,
    },
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Moment {
    pub progress: f32,
    /// `None` for the effect's own at that progress.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<f32>,
}

impl Scene {
    pub const DEFAULT_FRAMES: u32 = 4;
    /// A first frame that lies past the opening animation which some presets have.
    pub const PAST_INTROS: u32 = 1_000;
    pub const DEFAULT_PROGRESS: f32 = 0.5;
    pub const DEFAULT_SIZE: Size = Size { width: 640, height: 576 };

    pub fn new(inputs: Vec<PathBuf>, size: Size) -> Self {
        Self {
            inputs,
            is_test_card: false,
            sizes: vec![size],
            frames: Self::DEFAULT_FRAMES,
            first_frame: 0,
            values: Vec::new(),
            sound: None,
            console: None,
            variant: None,
            progress: Self::DEFAULT_PROGRESS,
            shown: Shown::Picture,
        }
    }
}
