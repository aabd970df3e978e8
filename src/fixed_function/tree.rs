//! `fixed_function` blocks as a typed tree, with every vector taken apart. `docs/fixed-function.md` is the manual.

use std::sync::Arc;

use crate::base::diagnostic::Place;
use crate::base::named_enum;
pub use crate::base::target::Console;
use crate::model::ShaderFile;

/// Those of one file.
pub struct Blocks {
    /// The program, and its batched twin if it has one.
    pub programs: Vec<(String, Place)>,
    /// The first is the empty name of the plain build.
    pub variants: Vec<String>,
    pub blocks: Vec<Block>,
    pub files: Vec<ShaderFile>,
}

impl Blocks {
    pub fn of(&self, console: Console) -> Option<&Block> {
        self.blocks.iter().find(|block| block.consoles.contains(&console))
    }
}

pub struct Block {
    /// For a generic block, those that no other block names.
    pub consoles: Vec<Console>,
    /// One for each variant.
    pub bodies: Vec<Body>,
}

/// It has a stage, a function or both. The engine runs the stage first.
pub struct Body {
    pub stage: Option<Intrinsic>,
    pub function: Option<Function>,
}

named_enum! {
    /// A stage of the engine.
    pub enum Intrinsic {
        TileMapMesh = "tile_map_mesh",
        LightingCombine = "lighting_combine",
        LineStripMesh = "line_strip_mesh",
    }
}

/// What a function asks of its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContextRequirement {
    TexelStep,
    Uniforms,
    StripBuilder,
    QuadAxes,
    Texture,
}

impl ContextRequirement {
    /// The member of the contract's `FixedFunctionRequirements`.
    pub fn get_flag_name(self) -> String {
        if self == Self::Texture { "SamplesTexture".into() } else { format!("Needs{self:?}") }
    }
}

#[derive(Default)]
pub struct Function {
    /// Each number that it keeps, with a name for people.
    pub variables: Vec<(String, Scalar)>,
    pub passes: Vec<String>,
    /// Those that it loads, each with how many numbers.
    pub uniforms: Vec<(String, usize)>,
    pub statements: Vec<Statement>,
    /// Sorted, each once.
    pub needs: Vec<ContextRequirement>,
    pub writes_offset: bool,
    pub clips_strips: bool,
}

named_enum! {
    pub enum Scalar {
        Bool = "bool",
        Int = "int",
        Float = "float",
    }
}

named_enum! {
    pub enum Field {
        Colour = "color",
        OffsetColour = "offset_color",
        ScreenOffset = "screen_offset",
        LumaGain = "luma_gain",
    }
}

named_enum! {
    /// The variants are named as in the contract, like those of the next.
    pub enum BlendMode {
        Material = "MATERIAL",
        Additive = "ADD",
        Opaque = "OPAQUE",
        Alpha = "ALPHA",
    }
}

named_enum! {
    pub enum Combiner {
        Modulate = "MODULATE",
        Silhouette = "SILHOUETTE",
        ModulateX2 = "MODULATE_X2",
        ModulateX4 = "MODULATE_X4",
        TintMix = "TINT_MIX",
        LumaRamp = "LUMA_RAMP",
    }
}

named_enum! {
    /// Of a vertex of the strip.
    pub enum Attribute {
        Position = "strip_position",
        Uv = "strip_uv",
        Color = "strip_color",
        Q = "strip_q",
    }
}

impl Attribute {
    pub fn get_component_count(self) -> usize {
        match self {
            Self::Q => 1,
            Self::Position | Self::Uv => 2,
            Self::Color => 4,
        }
    }
}

pub type Node = Arc<Expression>;

/// Passes and variables are given by their positions.
pub enum Statement {
    /// Every value is worked out before any is stored.
    Assign(Vec<(usize, Node)>),
    If {
        condition: Node,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Loop {
        condition: Node,
        body: Vec<Statement>,
    },
    ResetPass(usize),
    SetField(usize, Field, Vec<Node>),
    SetBlend(usize, BlendMode),
    SetCombiner(usize, Combiner),
    SetTextureRepeat(usize, bool),
    /// Left, top, right and bottom, for the strips that follow.
    SetClip(Vec<Node>),
    SetVertex {
        attribute: Attribute,
        index: Node,
        values: Vec<Node>,
    },
    SubmitQuad(usize),
    SubmitStrip {
        pass: usize,
        count: Node,
        is_shaded: bool,
    },
}

/// One number or truth. None has a side effect.
pub enum Expression {
    Float(f32),
    Int(i32),
    Bool(bool),
    Variable(usize),
    /// Like the next, with the number's position in its vector.
    Given(Given, usize),
    Uniform(usize, usize),
    HasUniform(String),
    HasTexelSize,
    /// `scalar` is the type of the last operand.
    Apply {
        operation: Operation,
        scalar: Scalar,
        operands: Vec<Node>,
        depth: usize,
    },
}

named_enum! {
    /// A vector that the context gives.
    pub enum Given {
        Colour = "COLOR",
        TexelSize = "texel_size",
        Origin = "quad_origin",
        AxisX = "quad_axis_x",
        AxisY = "quad_axis_y",
        TextureRectangle = "quad_tex_rect",
    }
}

/// Integers wrap, a division of them by 0 gives 0, and a float that is too large for one is held to its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    Choose,
    Min,
    Max,
    Mix,
    Floor,
    Ceil,
    Abs,
    Sqrt,
    Sin,
    Cos,
    ToFloat,
    ToInt,
}

impl Operation {
    /// Its sign between two operands in C++. Lua's differs only for the last three.
    pub fn sign(self) -> Option<&'static str> {
        Some(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::And => "&&",
            Self::Or => "||",
            _ => return None,
        })
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder | Self::Negate)
    }
}

impl Expression {
    pub fn depth(&self) -> usize {
        if let Self::Apply { depth, .. } = self { *depth } else { 0 }
    }

    /// The value of arithmetic on integer literals.
    pub fn constant(&self) -> Option<i32> {
        let (operation, operands) = match self {
            Self::Int(value) => return Some(*value),
            Self::Apply { operation, operands, .. } => (operation, operands),
            _ => return None,
        };
        let values: Vec<i32> = operands.iter().map(|operand| operand.constant()).collect::<Option<_>>()?;
        Some(match (operation, &values[..]) {
            (Operation::Add, &[a, b]) => a.wrapping_add(b),
            (Operation::Subtract, &[a, b]) => a.wrapping_sub(b),
            (Operation::Multiply, &[a, b]) => a.wrapping_mul(b),
            (Operation::Divide, &[a, b]) => a.checked_div(b)?,
            (Operation::Remainder, &[a, b]) => a.checked_rem(b)?,
            (Operation::Negate, &[a]) => a.wrapping_neg(),
            (Operation::Min, &[a, b]) => a.min(b),
            (Operation::Max, &[a, b]) => a.max(b),
            _ => return None,
        })
    }
}
