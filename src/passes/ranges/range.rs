//! What is known of one value of any type.

use super::{Interval, Span};
use crate::ir::{Constant, Id, Module, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// Holds every integer in the value.
    pub integers: Interval,
    /// One for each component of a vector. In any other value, each of the four holds every float.
    pub floats: [Span; 4],
}

impl Range {
    pub const EMPTY: Self = Self { integers: Interval::EMPTY, floats: [Span::EMPTY; 4] };
    pub const ANY: Self = Self { integers: Interval::FULL, floats: [Span::ANY; 4] };
    pub const ZERO: Self = Self { integers: Interval { low: 0, high: 0 }, floats: [Span { low: 0.0, high: 0.0 }; 4] };

    pub fn of_integers(integers: Interval) -> Self {
        Self { integers, ..Self::EMPTY }
    }

    pub fn of_floats(span: Span) -> Self {
        Self::of_components([span; 4])
    }

    pub fn of_components(floats: [Span; 4]) -> Self {
        Self { floats, ..Self::EMPTY }
    }

    /// A float value of type `ty`, from the span of each component.
    pub fn by_component(ty: &Type, span_of: impl Fn(usize) -> Span) -> Self {
        match *ty {
            Type::Vector(_, size @ 2..) => {
                Self::of_components(std::array::from_fn(
                    |at| if at < size as usize { span_of(at) } else { Span::EMPTY },
                ))
            }
            _ => Self::of_floats(span_of(0)),
        }
    }

    pub fn of_constant(module: &Module, id: Id) -> Self {
        match (module.as_constant(id), module.ty(id)) {
            (Some(&Constant::Bits(bits)), Type::Vector(Scalar::Float, _)) => {
                Self::of_floats(Span::exactly(f32::from_bits(bits).into()))
            }
            (Some(&Constant::Bits(bits)), ty) if ty.is_integer() => Self::of_integers(Interval::exactly(bits)),
            (Some(Constant::Composite(parts)), ty @ Type::Vector(Scalar::Float, _)) => {
                Self::by_component(ty, |at| Self::of_constant(module, parts[at]).floats[0])
            }
            (Some(Constant::Composite(parts)), _) => {
                parts.iter().map(|&part| Self::of_constant(module, part).mixed()).fold(Self::EMPTY, Self::hull)
            }
            _ => Self::EMPTY,
        }
    }

    /// Holds every float in the value.
    pub fn span(self) -> Span {
        self.floats.into_iter().fold(Span::EMPTY, Span::hull)
    }

    /// As a part of a larger value, or as a component that is not known.
    pub fn mixed(self) -> Self {
        Self { floats: [self.span(); 4], ..self }
    }

    /// One component of a vector, or one part of any other value.
    pub fn component(self, at: usize) -> Self {
        Self { floats: [self.floats[at.min(3)]; 4], ..self }
    }

    pub fn hull(self, other: Self) -> Self {
        let floats = std::array::from_fn(|at| self.floats[at].hull(other.floats[at]));
        Self { integers: self.integers.hull(other.integers), floats }
    }

    pub fn widened(self, next: Self) -> Self {
        let floats = std::array::from_fn(|at| self.floats[at].widened(next.floats[at]));
        Self { integers: self.integers.widened(next.integers), floats }
    }
}
