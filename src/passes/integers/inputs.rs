//! The bounds that a stage's inputs are sure to keep. `docs/formats.md` holds every player to them.

use rustc_hash::FxHashMap;

use crate::ir::{BuiltIn, Id, Module, Port, Storage};
use crate::model::{LARGEST_COUNT, LONGEST_SIDE, Semantic};
use crate::passes::ranges::{Range, Span};

/// What the vertex stage sends, by location.
pub type Varyings = FxHashMap<u32, Range>;

pub fn range(module: &Module, variable: Id, varyings: &Varyings) -> Range {
    let pixels = Span::new(0.0, LONGEST_SIDE.into());
    match module.storage(variable) {
        Some(Storage::Uniform(uniform)) => of_uniform(uniform.semantic),
        Some(Storage::State(_)) => Range::of_floats(pixels),
        Some(Storage::Port(Port::Corner)) => Range::of_floats(Span::UNIT),
        Some(Storage::Input(slot)) => match slot.builtin {
            Some(BuiltIn::FragCoord) => Range::of_components([pixels, pixels, Span::UNIT, Span::ANY]),
            None => varyings.get(&slot.location).map_or(Range::ANY, interpolated),
            Some(_) => Range::ANY,
        },
        _ => Range::ANY,
    }
}

/// A parameter may be anything, since presets and games may set it past its declared range.
fn of_uniform(semantic: Semantic) -> Range {
    use Semantic::*;
    let side = Span::new(1.0, LONGEST_SIDE.into());
    let pixel = Span::new(1.0 / side.high, 1.0);
    match semantic {
        TextureSize | TargetSize | ViewportSize => Range::of_components([side, side, pixel, pixel]),
        FrameCount | SwapCount | FrameTime | SubFrameCount | SubFrame | Rotation => {
            Range::of_floats(Span::new(0.0, LARGEST_COUNT.into()))
        }
        FrameDirection => Range::of_floats(Span::around_zero(1.0)),
        Parameter | Input | Transform | FrameRate | Aspect | RotatedAspect => Range::ANY,
        HdrMode | BrightnessNits | Scanlines | SubpixelLayout | ExpandGamut | InverseTonemap | Hdr10 => Range::ANY,
        PeakNits | MinNits | TonemapOperator | SourceHdr | Passthrough => Range::ANY,
        InputRect | InputClamp | InputTexels | ViewerColor => Range::ANY,
        Gyroscope | Accelerometer | AccelerometerRest | Planes => Range::ANY,
    }
}

/// A pixel's value lies between those of the vertices.
fn interpolated(sent: &Range) -> Range {
    Range { floats: sent.floats.map(|span| if span.is_empty() { span } else { span.rounded() }), ..*sent }
}
