//! Implicit conversions, casts, constructors and initialiser lists.

use super::emitter::Emitter;
use super::literal::Literal;
use super::types::{Scalar, Shape, Type};
use super::value::{COMPONENT_NAMES, Value};
use crate::base::Code;
use crate::base::compile_error::Result;

// A conversion from a float saturates. The first term clamps to the largest float in range, and the second adds the
// rest of the range. Unlike a selection, this leaves the bounds of a small value visible to the range analysis.
const FLOAT_TO_INT: &str = "($T(clamp($0, -2147483648.0, 2147483520.0)) + $T(clamp($0 - 2147483520.0, 0.0, 127.0)))";
const FLOAT_TO_UINT: &str = "($T(clamp($0, 0.0, 4294967040.0)) + $T(clamp($0 - 4294967040.0, 0.0, 255.0)))";

/// About the length of a component's code.
const BYTES_PER_COMPONENT: usize = 8;

pub fn converts_implicitly(source: &Type, target: &Type) -> bool {
    match (source, target) {
        (Type::Numeric(_, shape), Type::Numeric(_, target_shape)) => shape.converts_to(*target_shape),
        (Type::Texture(_), Type::Texture(_)) => true,
        (Type::Array(..) | Type::Numeric(..), Type::Array(..) | Type::Numeric(..)) => {
            source.is_data() && target.is_data() && source.count_components() == target.count_components()
        }
        _ => source == target && *source != Type::Void,
    }
}

impl Emitter {
    pub fn convert(&mut self, value: Value, target: &Type) -> Result<Value> {
        if !converts_implicitly(&value.ty, target) {
            return self.fail(format!("cannot convert a `{}` to a `{target}`", value.ty));
        }
        self.cast(value, target)
    }

    pub fn cast(&mut self, value: Value, target: &Type) -> Result<Value> {
        let value = value.into_rvalue();
        let [count, target_count] = [&value.ty, target].map(Type::count_components);
        let is_matrix = |ty: &Type| matches!(ty, Type::Numeric(_, Shape::Matrix(..)));
        match (&value.ty, target) {
            (source, _) if source == target => return Ok(value),
            (_, Type::Void) => return Ok(Value::make_void()),
            (Type::Texture(_), Type::Texture(_)) => return Ok(Value { ty: target.clone(), ..value }),
            (Type::Numeric(_, shape), &Type::Numeric(scalar, target_shape)) if shape.converts_to(target_shape) => {
                return if count < target_count {
                    let converted = self.convert_scalar(value, scalar);
                    self.reshape(converted, target_shape)
                } else {
                    let truncated = self.reshape(value, target_shape)?;
                    Ok(self.convert_scalar(truncated, scalar))
                };
            }
            (Type::Numeric(..), Type::Array(..) | Type::Struct(_)) if count == 1 && target.is_data() => {
                let component = self.flatten(value)?.remove(0);
                return self.assemble(target, vec![component; target_count]);
            }
            (Type::Numeric(..), Type::Numeric(..)) if is_matrix(&value.ty) || is_matrix(target) => {}
            (source, _) if source.is_data() && target.is_data() && count >= target_count => {
                let components = self.flatten(value)?;
                return self.assemble(target, components);
            }
            _ => {}
        }
        self.fail(format!("cannot cast a `{}` to a `{target}`", value.ty))
    }

    /// `value` is numeric.
    pub fn convert_scalar(&mut self, value: Value, scalar: Scalar) -> Value {
        if value.is_wrapped_literal && scalar == Scalar::Float {
            let message = "an integer from 2147483648 overflows `int`; as a float, it needs the suffix `u`";
            self.defer_error(self.make_error(Code::Hlsl, message));
        }
        let template = match (&value.ty, scalar) {
            (&Type::Numeric(source, _), _) if source == scalar => return value,
            (Type::Numeric(Scalar::Float, _), Scalar::Int) => FLOAT_TO_INT,
            (Type::Numeric(Scalar::Float, _), Scalar::Uint) => FLOAT_TO_UINT,
            _ => "$T($0)",
        };
        self.map_rows(scalar, template, vec![value], Some(&|operands| operands[0].convert(scalar)))
    }

    fn reshape(&mut self, value: Value, target: Shape) -> Result<Value> {
        let (scalar, shape) = self.get_numeric(&value)?;
        let ty = Type::Numeric(scalar, target);
        match (shape, target) {
            _ if shape == target => Ok(value),
            (Shape::Scalar | Shape::Vector(_), Shape::Scalar | Shape::Vector(_)) => {
                let indices = (0..target.count_components()).map(|index| index % shape.count_components());
                Ok(Value { ty, ..select_swizzle(&value, &Vec::from_iter(indices)) })
            }
            _ if shape.count_components() == 1 => {
                let component = self.flatten(value)?.remove(0);
                self.assemble(&ty, vec![component; target.count_components()])
            }
            (Shape::Matrix(..), Shape::Matrix(row_count, column_count)) => {
                let rows = self.split_rows(value).into_iter().take(row_count);
                let rows =
                    rows.map(|row| self.reshape(row, Shape::Vector(column_count))).collect::<Result<Vec<_>>>()?;
                Ok(Value::from_parts(ty, &rows))
            }
            _ => {
                let components = self.flatten(value)?;
                self.assemble(&ty, components)
            }
        }
    }

    /// All its scalars, by rows. Each may be repeated.
    pub fn flatten(&mut self, value: Value) -> Result<Vec<Value>> {
        if !value.ty.is_data() {
            return self.fail(format!("a `{}` has no numeric components", value.ty));
        }
        self.count_bytes(value.ty.count_components() * BYTES_PER_COMPONENT)?;
        let mut components = Vec::new();
        match &value.literals {
            Some(literals) => components.extend(literals.iter().copied().map(Value::from)),
            None => append_components(&self.share(value).into_rvalue(), &mut components),
        }
        Ok(components)
    }

    /// A `ty` of the first `components`, each converted to its type there.
    pub fn assemble(&mut self, ty: &Type, components: Vec<Value>) -> Result<Value> {
        self.count_bytes(ty.count_components() * BYTES_PER_COMPONENT)?;
        let mut scalars = Vec::new();
        append_scalar_types(ty, &mut scalars);
        let pairs = components.into_iter().zip(scalars);
        Ok(Value::from_components(
            ty.clone(),
            pairs.map(|(value, scalar)| self.convert_scalar(value, scalar)).collect(),
        ))
    }

    /// A constructor or an initialiser list, whose items are taken as one sequence of components.
    pub fn construct(&mut self, ty: &Type, items: Vec<Value>) -> Result<Value> {
        let [expected, actual] = [ty.count_components(), items.iter().map(|item| item.ty.count_components()).sum()];
        if expected != actual || !ty.is_data() {
            return self.fail(format!("a `{ty}` takes {expected} components, and the list has {actual}"));
        }
        let is_vector = |ty: &Type| matches!(ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_)));
        if let &Type::Numeric(scalar, _) = ty
            && is_vector(ty)
            && items.iter().all(|item| is_vector(&item.ty))
        {
            let parts = Vec::from_iter(items.into_iter().map(|item| self.convert_scalar(item, scalar)));
            return Ok(Value::from_parts(ty.clone(), &parts));
        }
        let mut components = Vec::new();
        for item in items {
            if matches!(item.ty, Type::Numeric(_, Shape::Scalar)) {
                components.push(item);
            } else {
                components.extend(self.flatten(item)?);
            }
        }
        self.assemble(ty, components)
    }

    pub fn make_zero(&mut self, ty: &Type) -> Result<Value> {
        self.cast(Literal::Int(0).into(), ty)
    }
}

/// `value` is a scalar or a vector.
pub fn select_swizzle(value: &Value, indices: &[usize]) -> Value {
    let Type::Numeric(scalar, shape) = value.ty else { unreachable!("the caller has checked the type") };
    let ty = Type::make_vector(scalar, indices.len());
    match (indices, &value.literals) {
        (&[index], _) => value.get_part(index),
        (_, Some(literals)) => Value::from_literals(ty, &Vec::from_iter(indices.iter().map(|&index| literals[index]))),
        _ if shape.count_components() == 1 => Value::from_parts(ty, std::slice::from_ref(value)),
        _ => {
            let names = String::from_iter(indices.iter().map(|&index| COMPONENT_NAMES[index]));
            value.select_components(ty, format!(".{names}"), indices)
        }
    }
}

fn append_components(value: &Value, components: &mut Vec<Value>) {
    match (&value.ty, value.ty.count_parts()) {
        (Type::Numeric(..), 0) => components.push(value.get_part(0)),
        (_, part_count) => (0..part_count).for_each(|index| append_components(&value.get_part(index), components)),
    }
}

fn append_scalar_types(ty: &Type, scalars: &mut Vec<Scalar>) {
    match *ty {
        Type::Numeric(scalar, shape) => scalars.extend(std::iter::repeat_n(scalar, shape.count_components())),
        _ => (0..ty.count_parts()).for_each(|index| append_scalar_types(&ty.get_part(index).0, scalars)),
    }
}
