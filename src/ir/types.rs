//! SPIR-V types as plain values, compared by structure.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// A pointer has the type of what it points to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    /// A scalar is a vector of size 1.
    Vector(Scalar, u32),
    Matrix {
        columns: u32,
        rows: u32,
    },
    Array(Rc<Type>, u32),
    Struct(Rc<[Type]>),
    Sampler,
    /// No dialect has it. It fails the shader only if live code uses it.
    Foreign(&'static str),
}

impl Type {
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const FLOAT: Self = Self::floats(1);

    pub const fn floats(size: u32) -> Self {
        Self::Vector(Scalar::Float, size)
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            _ => None,
        }
    }

    /// A scalar or vector of `int` or `uint`.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Vector(Scalar::Int | Scalar::Uint, _))
    }

    /// A vector of this one's size.
    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        Self::Vector(scalar, self.size())
    }

    /// How many components, columns, elements or members it has.
    pub fn size(&self) -> u32 {
        match self {
            Self::Vector(_, size) | Self::Matrix { columns: size, .. } | Self::Array(_, size) => *size,
            Self::Struct(members) => members.len() as u32,
            Self::Void | Self::Sampler | Self::Foreign(_) => 1,
        }
    }

    pub fn part(&self, index: u32) -> Self {
        match self {
            Self::Vector(scalar, _) => Self::Vector(*scalar, 1),
            Self::Matrix { rows, .. } => Self::floats(*rows),
            Self::Array(element, _) => (**element).clone(),
            Self::Struct(members) => members[index as usize].clone(),
            Self::Void | Self::Sampler | Self::Foreign(_) => self.clone(),
        }
    }

    /// Whether `test` holds for this type, or for an element or member at any depth.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(element, _) => element.contains(test),
                Self::Struct(members) => members.iter().any(|member| member.contains(test)),
                _ => false,
            }
    }

    /// What no dialect has in it, if anything.
    pub fn foreign_part(&self) -> Option<&'static str> {
        match self {
            Self::Foreign(name) => Some(name),
            Self::Array(element, _) => element.foreign_part(),
            Self::Struct(members) => members.iter().find_map(Self::foreign_part),
            Self::Void | Self::Vector(..) | Self::Matrix { .. } | Self::Sampler => None,
        }
    }

    pub fn holds_integer(&self) -> bool {
        self.contains(&Self::is_integer)
    }

    /// How many scalars it holds, or `u32::MAX` if that is fewer.
    pub fn scalars(&self) -> u32 {
        match self {
            Self::Matrix { columns, rows } => columns * rows,
            Self::Array(element, length) => element.scalars().saturating_mul(*length),
            Self::Struct(members) => members.iter().map(Self::scalars).fold(0, u32::saturating_add),
            Self::Vector(..) | Self::Void | Self::Sampler | Self::Foreign(_) => self.size(),
        }
    }

    pub fn contains_array(&self) -> bool {
        self.contains(&|ty| matches!(ty, Self::Array(..)))
    }

    /// Applies `change` to elements and members at every depth, then to the type itself.
    pub fn map(&self, change: &impl Fn(Self) -> Self) -> Self {
        change(match self {
            Self::Array(element, length) => Self::Array(element.map(change).into(), *length),
            Self::Struct(members) => Self::Struct(members.iter().map(|member| member.map(change)).collect()),
            other => other.clone(),
        })
    }

    /// How many locations a varying of this type takes.
    pub fn locations(&self) -> u32 {
        match self {
            Self::Matrix { columns, .. } => *columns,
            Self::Array(element, length) => element.locations().saturating_mul(*length),
            Self::Struct(members) => members.iter().map(Self::locations).fold(0, u32::saturating_add),
            _ => 1,
        }
    }
}

/// The GLSL spelling.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Vector(Scalar::Bool, 1) => f.write_str("bool"),
            Self::Vector(Scalar::Int, 1) => f.write_str("int"),
            Self::Vector(Scalar::Uint, 1) => f.write_str("uint"),
            Self::Vector(Scalar::Float, 1) => f.write_str("float"),
            Self::Vector(Scalar::Bool, size) => write!(f, "bvec{size}"),
            Self::Vector(Scalar::Int, size) => write!(f, "ivec{size}"),
            Self::Vector(Scalar::Uint, size) => write!(f, "uvec{size}"),
            Self::Vector(Scalar::Float, size) => write!(f, "vec{size}"),
            Self::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}"),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
            Self::Struct(_) => f.write_str("struct"),
            Self::Sampler => f.write_str("sampler2D"),
            Self::Foreign(name) => f.write_str(name),
        }
    }
}
