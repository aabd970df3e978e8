//! What an effect has beyond its passes. `docs/effects.md` is the manual.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::named_enum;

named_enum! {
    pub enum Pipeline {
        Sprite = "sprite",
        Particles = "particles",
        Procedural = "procedural",
        Surface = "surface",
    }
}

impl Pipeline {
    /// The vectors that a player gives for each sprite, in order.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Sprite => &["rect", "region", "timing"],
            Self::Particles => &["rect", "region", "timing", "geometry", "travel"],
            Self::Procedural => &["rect", "region", "timing", "geometry", "travel", "body", "label"],
            Self::Surface => &[],
        }
    }

    pub fn feed(self) -> Feed {
        match self {
            Self::Surface => Feed::Mesh,
            Self::Sprite | Self::Particles | Self::Procedural => Feed::Sprites { fields: self.fields().len() as u32 },
        }
    }
}

/// What a vertex stage is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feed {
    /// The corners of the target.
    Quad,
    /// A vector that numbers the vertex, and then this many that describe its sprite.
    Sprites { fields: u32 },
    /// The position, the texture coordinates and the colour of a vertex of the game's.
    Mesh,
}

impl Feed {
    /// One draw has as many sprites as fit in these. OpenGL ES 2.0 promises a vertex stage 128.
    pub const SPRITE_VECTORS: u32 = 96;

    /// How many vectors a vertex has.
    pub fn vectors(self) -> u32 {
        match self {
            Self::Quad => 0,
            Self::Sprites { fields } => 1 + fields,
            Self::Mesh => 3,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    pub pipeline: Pipeline,
    /// Transparent pixels on each side of a sprite.
    pub padding: u32,
    /// The share of the progress over which the strength rises, and the share over which it falls.
    pub fade_in: f32,
    pub fade_out: f32,
    /// Its code reads where the sprite comes from and goes to.
    pub travels: bool,
    /// The ids of the parameters that take only whole numbers.
    pub integers: Vec<String>,
}

named_enum! {
    pub enum Topology {
        Triangles = "triangles",
        Lines = "lines",
        TriangleStrip = "triangle-strip",
    }
}

/// How many vertices a sprite has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum VertexCount {
    /// `vertices`, and `multiplier` more for each unit of the parameter at that position.
    Sum {
        vertices: u32,
        multiplier: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        parameter: Option<usize>,
    },
    /// Six for each particle.
    Grid,
}
