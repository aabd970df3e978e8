//! Constant scalars, and their arithmetic at 32 bits.

use super::types::Scalar;
use crate::preprocess::parse_integer;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
}

impl Literal {
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((value, is_unsigned)) = parse_integer(text) {
            return Some(Self::from_bits(if is_unsigned { Scalar::Uint } else { Scalar::Int }, value.try_into().ok()?));
        }
        let digits = text.strip_suffix(['f', 'F', 'h', 'H']).unwrap_or(text);
        // `09` is a malformed octal number.
        digits.parse().ok().filter(|_| !text.bytes().all(|byte| byte.is_ascii_digit())).map(Self::Float)
    }

    pub fn get_scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Uint(_) => Scalar::Uint,
            Self::Float(_) => Scalar::Float,
        }
    }

    /// It is exact.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Uint(value) => value.into(),
            Self::Float(value) => value.into(),
        }
    }

    pub fn to_bits(self) -> u32 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.cast_unsigned(),
            Self::Uint(value) => value,
            Self::Float(value) => value.to_bits(),
        }
    }

    pub fn from_bits(scalar: Scalar, bits: u32) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(bits != 0),
            Scalar::Int => Self::Int(bits.cast_signed()),
            Scalar::Uint => Self::Uint(bits),
            Scalar::Float => Self::Float(f32::from_bits(bits)),
        }
    }

    /// Rust's casts from a float saturate, as Direct3D's do.
    pub fn convert(self, scalar: Scalar) -> Self {
        match (self, scalar) {
            (_, Scalar::Bool) => Self::Bool(self.to_f64() != 0.0),
            (_, Scalar::Float) => Self::Float(self.to_f64() as f32),
            (Self::Float(value), Scalar::Int) => Self::Int(value as i32),
            (Self::Float(value), Scalar::Uint) => Self::Uint(value as u32),
            _ => Self::from_bits(scalar, self.to_bits()),
        }
    }

    /// Both operands have one type, but for a shift. An integer divisor is not 0.
    pub fn apply_operator(self, operator: &str, other: Self) -> Self {
        let (left, right) = (self.to_f64() as i64, other.to_f64() as i64);
        let wrap = |value: i64| Self::from_bits(self.get_scalar(), value as u32);
        match (operator, self, other) {
            ("==", ..) => Self::Bool(self == other),
            ("!=", ..) => Self::Bool(self != other),
            ("<", ..) => Self::Bool(self < other),
            (">", ..) => Self::Bool(self > other),
            ("<=", ..) => Self::Bool(self <= other),
            (">=", ..) => Self::Bool(self >= other),
            ("+", Self::Float(left), Self::Float(right)) => Self::Float(left + right),
            ("-", Self::Float(left), Self::Float(right)) => Self::Float(left - right),
            ("*", Self::Float(left), Self::Float(right)) => Self::Float(left * right),
            ("/", Self::Float(left), Self::Float(right)) => Self::Float(left / right),
            ("+", ..) => wrap(left + right),
            ("-", ..) => wrap(left - right),
            ("*", ..) => wrap(left.wrapping_mul(right)),
            ("/", ..) => wrap(left / right),
            ("%", ..) => wrap(left % right),
            ("&" | "&&", ..) => wrap(left & right),
            ("|" | "||", ..) => wrap(left | right),
            ("^", ..) => wrap(left ^ right),
            ("<<", ..) => wrap(left << right),
            (">>", ..) => wrap(left >> right),
            _ => unreachable!("`{operator}` is not a binary operator"),
        }
    }

    pub fn to_glsl(self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Int(i32::MIN) => "int(0x80000000u)".into(),
            Self::Int(value @ ..0) => format!("({value})"),
            Self::Int(value) => value.to_string(),
            Self::Uint(value) => format!("{value}u"),
            Self::Float(value) if value.is_nan() => "(0.0 / 0.0)".into(),
            Self::Float(value) if value.is_infinite() => format!("({:?} / 0.0)", value.signum()),
            Self::Float(value) if value.is_sign_negative() => format!("({value:?})"),
            Self::Float(value) => format!("{value:?}"),
        }
    }
}
