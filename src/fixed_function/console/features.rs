//! What each console can do.

use enumset::{EnumSet, EnumSetType};

use crate::base::target::Console;

#[derive(Debug, EnumSetType)]
pub enum ConsoleFeature {
    /// Strips, uniforms and the quad's axes, which a generic block does without.
    Geometry,
    /// Strips of 16 vertices, in place of 8.
    LongStrips,
    CombinerScaleX2,
    CombinerScaleX4,
    /// A combiner that interpolates from the texel to a colour.
    TintMix,
    /// A combiner that interpolates between two colours by the texel's luma.
    LumaRamp,
    /// A pass can turn on horizontal texture repeat.
    TextureRepeat,
}

pub fn get_features(console: Console) -> EnumSet<ConsoleFeature> {
    use ConsoleFeature::*;
    match console {
        Console::Pvr => Geometry.into(),
        Console::Gu | Console::Gs => Geometry | LongStrips,
        Console::Rdp => Geometry | LongStrips | CombinerScaleX2 | TintMix | TextureRepeat,
        Console::Pica | Console::LegacyGl => Geometry | LongStrips | CombinerScaleX2 | CombinerScaleX4 | TintMix,
        Console::Gx => Geometry | LongStrips | CombinerScaleX2 | CombinerScaleX4 | TintMix | LumaRamp,
    }
}
