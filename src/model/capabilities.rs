//! What code may use. A dialect gives the capabilities, a host changes them, and a compiler pass asks for one.

use enumset::{EnumSet, EnumSetType};

use crate::base::dialect::Dialect;

#[derive(Debug, EnumSetType)]
pub enum Capability {
    /// Integers of 32 bits, `uint`, shifts, bit operations and bit casts.
    WideIntegers,
    SwitchStatements,
    /// `round`, `trunc`, `isnan`, `isinf`, the hyperbolics, `determinant` and `inverse`.
    NewerFunctions,
    /// Matrices that are not square, `transpose` and `outerProduct`.
    AllMatrices,
    /// Arrays that are constructed, copied and returned whole.
    ArrayValues,
    /// `return;`
    BareReturns,
    /// Fetches, sizes, offsets, and samples of a chosen mip level.
    MipLevels,
    /// `flat` varyings, and with them integer ones.
    FlatVaryings,
    /// `noperspective` varyings.
    LinearVaryings,
    /// A `gl_FragCoord` that is exact in every pixel.
    ExactFragCoord,
    /// Every device has border wrap.
    BorderWrap,
    /// Every device has sRGB targets, or float ones to stand in.
    SrgbTargets,
    /// Loops and indices of any form, beyond Appendix A of GLSL ES 1.00.
    AnyLoopsAndIndices,
    /// Repeat and mip levels on a texture of any size and format.
    AnyTextureSize,
    /// The host binds each texture as asked, sends its state vector, and makes mip levels and atlases. Without it, there
    /// are no mip levels, and the code filters and wraps all but lookup textures by itself.
    SamplerState,
    /// The host packs uniforms into `vec4`s. Without it, they are the arguments of the entry point.
    PackedUniforms,
    /// Targets keep colour and alpha apart. Without it, programs say how they use alpha.
    AlphaTargets,
    /// One draw can write four targets.
    MultipleTargets,
    /// `unpackHalf2x16`.
    HalfUnpacking,
}

/// The least of some devices that run a dialect. A pass that asks for more gets a further program.
#[derive(Clone, Copy)]
pub struct FallbackDevice {
    pub capabilities: Capabilities,
    pub limit: FallbackLimit,
}

#[derive(Clone, Copy)]
pub enum FallbackLimit {
    /// The vectors that the host leaves.
    Varyings(u32),
    /// A vertex stage of such a length may fail in the driver, so its fallback computes every varying in the fragment stage.
    VertexInstructions { min: u32, max: u32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities(EnumSet<Capability>);

impl Capabilities {
    /// Before the host's changes. Each dialect starts from an older one.
    pub fn of(dialect: Dialect) -> Self {
        use Capability::*;
        let own: &[Capability] = match dialect {
            Dialect::Es100 => &[],
            Dialect::Glsl120 => &[AllMatrices, ArrayValues, ExactFragCoord, BorderWrap, SrgbTargets],
            Dialect::Es300 => {
                let newer = [
                    WideIntegers,
                    SwitchStatements,
                    NewerFunctions,
                    MipLevels,
                    FlatVaryings,
                    MultipleTargets,
                    HalfUnpacking,
                ];
                return Self::of(Dialect::Glsl120).with(&newer).without(&[BorderWrap]);
            }
            Dialect::Glsl330 => {
                return Self::of(Dialect::Es300).with(&[LinearVaryings, BorderWrap]).without(&[HalfUnpacking]);
            }
        };
        let of_usual_host =
            [BareReturns, AnyLoopsAndIndices, AnyTextureSize, SamplerState, PackedUniforms, AlphaTargets];
        Self::default().with(&of_usual_host).with(own)
    }

    pub fn has(self, capability: Capability) -> bool {
        self.0.contains(capability)
    }

    pub fn with(self, capabilities: &[Capability]) -> Self {
        Self(self.0 | EnumSet::from_iter(capabilities.iter().copied()))
    }

    pub fn without(self, capabilities: &[Capability]) -> Self {
        Self(self.0 - EnumSet::from_iter(capabilities.iter().copied()))
    }

    pub fn cover(self, needed: Self) -> bool {
        self.0.is_superset(needed.0)
    }

    /// The name of the first dialect that has them all, for a message.
    pub fn first_dialect(self) -> Option<&'static str> {
        Dialect::ALL.into_iter().find(|&dialect| Self::of(dialect).cover(self)).map(Dialect::name)
    }
}
