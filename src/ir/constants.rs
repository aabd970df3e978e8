//! Makes a module's constants, each once, and reads them.

use smallvec::SmallVec;

use super::{Constant, Id, Kind, Module, Scalar, Type};

impl Module {
    pub fn constant(&mut self, ty: Type, constant: Constant) -> Id {
        let key = (ty, constant);
        if let Some(&id) = self.constants.get(&key) {
            return id;
        }
        let (ty, constant) = key.clone();
        let id = self.add(ty, Kind::Constant(constant));
        self.constants.insert(key, id);
        id
    }

    /// A constant with the same bits in every scalar.
    pub fn filled(&mut self, ty: &Type, bits: u32) -> Id {
        if matches!(ty, Type::Vector(_, 1) | Type::Foreign(_)) {
            return self.constant(ty.clone(), Constant::Bits(bits));
        }
        let parts = (0..ty.size()).map(|index| self.filled(&ty.part(index), bits)).collect();
        self.constant(ty.clone(), Constant::Composite(parts))
    }

    /// As [`Self::filled`], of the type of another value.
    pub fn filled_like(&mut self, other: Id, bits: u32) -> Id {
        let ty = self.ty(other).clone();
        self.filled(&ty, bits)
    }

    /// A scalar or vector constant.
    pub fn vector(&mut self, scalar: Scalar, bits: &[u32]) -> Id {
        let component = Type::Vector(scalar, 1);
        match bits {
            [only] => self.filled(&component, *only),
            _ => {
                let parts = bits.iter().map(|&bits| self.filled(&component, bits)).collect();
                self.constant(Type::Vector(scalar, bits.len() as u32), Constant::Composite(parts))
            }
        }
    }

    pub fn floats(&mut self, values: &[f32]) -> Id {
        self.vector(Scalar::Float, &values.iter().map(|value| value.to_bits()).collect::<Vec<_>>())
    }

    pub fn int(&mut self, value: i32) -> Id {
        self.filled(&Type::INT, value as u32)
    }

    pub fn bool(&mut self, value: bool) -> Id {
        self.filled(&Type::BOOL, u32::from(value))
    }

    /// `None` also for a switch, whose value is not known yet.
    pub fn as_constant(&self, id: Id) -> Option<&Constant> {
        match &self.values[id].kind {
            Kind::Constant(Constant::Switch(_)) => None,
            Kind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.as_constant(id).is_some()
    }

    /// The components of a scalar or vector constant.
    pub fn bits(&self, id: Id) -> Option<SmallVec<u32, 4>> {
        match (self.as_constant(id)?, self.ty(id)) {
            (Constant::Bits(bits), Type::Vector(..)) => Some(SmallVec::from([*bits])),
            (Constant::Composite(parts), Type::Vector(..)) => {
                parts.iter().map(|&part| self.common_bits(part)).collect()
            }
            _ => None,
        }
    }

    /// The bits of a scalar constant, or of a vector constant whose components are equal.
    pub fn common_bits(&self, id: Id) -> Option<u32> {
        let bits = self.bits(id)?;
        bits.iter().all(|&component| component == bits[0]).then_some(bits[0])
    }
}
