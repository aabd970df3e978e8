//! HLSL's types, and the GLSL types that hold them.

use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// In the order of promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    /// Rows, then columns.
    Matrix(usize, usize),
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Void,
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<StructType>),
    /// A `Texture2D` with this many channels.
    Texture(usize),
    /// It has no GLSL value, since the effect's file decides how a texture is sampled.
    Sampler,
    /// An object type that may be declared and not used.
    Unsupported(&'static str),
}

#[derive(Default)]
pub struct StructType {
    /// With its namespaces.
    pub name: String,
    pub glsl_name: String,
    pub fields: Vec<Field>,
    pub field_indices: FxHashMap<String, usize>,
    pub component_count: usize,
    pub nesting_depth: usize,
}

pub struct Field {
    pub name: String,
    pub glsl_name: String,
    pub ty: Type,
    /// The number of components before it.
    pub offset: usize,
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        self.glsl_name == other.glsl_name
    }
}

impl Scalar {
    pub fn get_name(self) -> &'static str {
        ["bool", "int", "uint", "float"][self as usize]
    }

    /// The GLSL scalar or vector type.
    pub fn get_glsl_name(self, width: usize) -> String {
        if width == 1 { self.get_name().into() } else { format!("{}vec{width}", ["b", "i", "u", ""][self as usize]) }
    }
}

impl Shape {
    pub fn from_width(width: usize) -> Self {
        if width == 1 { Self::Scalar } else { Self::Vector(width) }
    }

    /// Rows, then columns. A vector is one row.
    pub fn get_dimensions(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(width) => (1, width),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn count_components(self) -> usize {
        let (rows, columns) = self.get_dimensions();
        rows * columns
    }

    /// Whether a value converts implicitly, by replication, truncation or a change between vector and matrix.
    pub fn converts_to(self, target: Self) -> bool {
        let [count, target_count] = [self, target].map(Self::count_components);
        let is_linear = |shape: Self| !matches!(shape, Self::Matrix(2.., 2..));
        match (self, target) {
            _ if count == 1 || target_count == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(new_rows, new_columns)) => {
                rows >= new_rows && columns >= new_columns
            }
            _ => count == target_count || count > target_count && is_linear(self) && is_linear(target),
        }
    }

    /// The shape of a component-wise operation on both.
    pub fn find_common(self, other: Self) -> Option<Self> {
        match [self, other].map(Self::count_components) {
            [1, _] => Some(other),
            [_, 1] => Some(self),
            _ if other.converts_to(self) => Some(self),
            _ => self.converts_to(other).then_some(other),
        }
    }
}

impl Type {
    pub const BOOL: Self = Self::Numeric(Scalar::Bool, Shape::Scalar);
    pub const INT: Self = Self::Numeric(Scalar::Int, Shape::Scalar);
    pub const FLOAT: Self = Self::Numeric(Scalar::Float, Shape::Scalar);

    pub fn make_vector(scalar: Scalar, width: usize) -> Self {
        Self::Numeric(scalar, Shape::from_width(width))
    }

    /// Whether it consists of numbers.
    pub fn is_data(&self) -> bool {
        match self {
            Self::Numeric(..) | Self::Struct(_) => true,
            Self::Array(element, _) => element.is_data(),
            _ => false,
        }
    }

    pub fn count_components(&self) -> usize {
        match self {
            Self::Numeric(_, shape) => shape.count_components(),
            Self::Array(element, length) => element.count_components().saturating_mul(*length),
            Self::Struct(definition) => definition.component_count,
            _ => 1,
        }
    }

    pub fn get_nesting_depth(&self) -> usize {
        match self {
            Self::Array(element, _) => 1 + element.get_nesting_depth(),
            Self::Struct(definition) => definition.nesting_depth,
            _ => 0,
        }
    }

    /// The number of its fields, elements, rows or components. 0 if GLSL holds it in a scalar.
    pub fn count_parts(&self) -> usize {
        match *self {
            Self::Numeric(_, Shape::Vector(count @ 2..) | Shape::Matrix(count, _)) | Self::Array(_, count) => count,
            Self::Struct(ref definition) => definition.fields.len(),
            _ => 0,
        }
    }

    /// The type of a field, an element, a row or a component, and the number of components before it.
    pub fn get_part(&self, index: usize) -> (Self, usize) {
        match *self {
            Self::Struct(ref definition) => (definition.fields[index].ty.clone(), definition.fields[index].offset),
            Self::Array(ref element, _) => ((**element).clone(), index * element.count_components()),
            Self::Numeric(scalar, Shape::Matrix(_, columns)) => {
                (Self::Numeric(scalar, Shape::Vector(columns)), index * columns)
            }
            Self::Numeric(scalar, _) => (Self::Numeric(scalar, Shape::Scalar), index),
            _ => unreachable!("an object has no parts"),
        }
    }

    /// A row of a matrix is a GLSL column. A matrix that GLSL lacks is an array of rows.
    pub fn get_glsl_name(&self) -> String {
        match *self {
            Self::Numeric(Scalar::Float, Shape::Matrix(rows @ 2.., columns @ 2..)) => format!("mat{rows}x{columns}"),
            Self::Numeric(_, Shape::Matrix(length, _)) | Self::Array(_, length) => {
                let mut name = self.get_part(0).0.get_glsl_name();
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{length}]"));
                name
            }
            Self::Numeric(scalar, shape) => scalar.get_glsl_name(shape.count_components()),
            Self::Struct(ref definition) => definition.glsl_name.clone(),
            Self::Texture(_) => "sampler2D".into(),
            Self::Void | Self::Sampler | Self::Unsupported(_) => "void".into(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Void => "void".into(),
            Self::Numeric(scalar, Shape::Scalar) => scalar.get_name().into(),
            Self::Numeric(scalar, Shape::Vector(width)) => format!("{}{width}", scalar.get_name()),
            Self::Numeric(scalar, Shape::Matrix(rows, columns)) => format!("{}{rows}x{columns}", scalar.get_name()),
            Self::Array(element, length) => format!("{element}[{length}]"),
            Self::Struct(definition) => definition.name.clone(),
            Self::Texture(_) => "Texture2D".into(),
            Self::Sampler => "SamplerState".into(),
            Self::Unsupported(name) => (*name).into(),
        })
    }
}
