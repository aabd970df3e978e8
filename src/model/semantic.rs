//! What a uniform means, and what a player gives it.

use crate::base::named_enum;

/// Programs rely on this bound for each side of a texture, a target and the viewport.
pub const LONGEST_SIDE: u32 = 1 << 15;
/// The same for the counts, such as the frame's number, where a dialect has no wide integers.
pub const LARGEST_COUNT: u32 = 1 << 23;

named_enum! {
    /// By the names that artifacts use.
    pub enum Semantic {
        Parameter = "FloatParameter",
        /// Four numbers of something that the game sets. The name ends in their position, as in `LIGHTS[2]`.
        Input = "Input",
        /// Like the next two: a width, a height, and their reciprocals.
        TextureSize = "TextureSize",
        TargetSize = "Output",
        ViewportSize = "FinalViewport",
        /// The matrix from a draw's corners to clip space.
        Transform = "MVP",
        FrameCount = "FrameCount",
        FrameDirection = "FrameDirection",
        /// In microseconds.
        FrameTime = "FrameTimeDelta",
        FrameRate = "OriginalFPS",
        Rotation = "Rotation",
        Aspect = "OriginalAspect",
        RotatedAspect = "OriginalAspectRotated",
        SubFrameCount = "TotalSubFrames",
        SubFrame = "CurrentSubFrame",
        HdrMode = "HDRMode",
        BrightnessNits = "BrightnessNits",
        Scanlines = "Scanlines",
        SubpixelLayout = "SubpixelLayout",
        ExpandGamut = "ExpandGamut",
        InverseTonemap = "InverseTonemap",
        Hdr10 = "HDR10",
        Gyroscope = "Gyroscope",
        Accelerometer = "Accelerometer",
        AccelerometerRest = "AccelerometerRest",
        /// The number of draws before this one, whether or not they were new frames.
        SwapCount = "SwapCount",
        PeakNits = "PeakNits",
        MinNits = "MinNits",
        TonemapOperator = "TonemapOperator",
        SourceHdr = "SourceHDR",
        Passthrough = "Passthrough",
        /// This and the next two describe the part of its texture that the input fills, which is all of it.
        InputRect = "OriginalRect",
        InputClamp = "OriginalClamp",
        InputTexels = "OriginalTexels",
        /// A row of the colour matrix of RetroArch's image viewer. It is 0 for a game.
        ViewerColor = "ViewerColour",
        /// The planes of a packed target that a draw writes, as digits in base 4. The lowest is for the first output.
        Planes = "Planes",
    }
}

impl Semantic {
    /// How many numbers it has.
    pub fn size(self) -> u32 {
        use Semantic::*;
        match self {
            Transform => 16,
            Input | TextureSize | TargetSize | ViewportSize | InputRect | InputClamp | InputTexels | ViewerColor => 4,
            Gyroscope | Accelerometer | AccelerometerRest => 3,
            Parameter | FrameCount | FrameDirection | FrameTime | FrameRate | Rotation | Aspect | RotatedAspect => 1,
            SubFrameCount | SubFrame | HdrMode | BrightnessNits | Scanlines | SubpixelLayout => 1,
            ExpandGamut | InverseTonemap | Hdr10 => 1,
            SwapCount | PeakNits | MinNits | TonemapOperator | SourceHdr | Passthrough | Planes => 1,
        }
    }

    /// Its value unless the game sets another: 60 frames a second, no rotation, no sub-frames, and standard dynamic
    /// range. `None` if it follows the preset, the sizes or the frame.
    pub fn usual_value(self) -> Option<f32> {
        use Semantic::*;
        match self {
            FrameDirection | SubFrameCount | SubFrame => Some(1.0),
            FrameTime => Some(16_667.0),
            FrameRate => Some(60.0),
            BrightnessNits => Some(200.0),
            PeakNits => Some(1000.0),
            MinNits | TonemapOperator | SourceHdr | Passthrough | ViewerColor => Some(0.0),
            SwapCount | InputRect | InputClamp | InputTexels | Planes => None,
            Rotation | HdrMode | Scanlines | SubpixelLayout | ExpandGamut | InverseTonemap | Hdr10 => Some(0.0),
            Gyroscope | Accelerometer | AccelerometerRest => Some(0.0),
            Parameter | Input | FrameCount | Aspect | RotatedAspect => None,
            TextureSize | TargetSize | ViewportSize | Transform => None,
        }
    }

    pub fn changes_each_frame(self) -> bool {
        matches!(self, Self::FrameCount | Self::FrameTime | Self::SwapCount)
    }
}
