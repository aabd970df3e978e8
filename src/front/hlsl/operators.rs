//! The unary, binary and conditional operators, which all work component by component.

use super::emitter::Emitter;
use super::literal::Literal;
use super::types::{Scalar, Shape, Type};
use super::value::Value;
use crate::base::compile_error::Result;

const COMPARISONS: [(&str, &str); 6] = [
    ("==", "equal"),
    ("!=", "notEqual"),
    ("<", "lessThan"),
    (">", "greaterThan"),
    ("<=", "lessThanEqual"),
    (">=", "greaterThanEqual"),
];

/// Whether GLSL holds each of its rows in a scalar.
fn has_scalar_rows(shape: Shape) -> bool {
    shape.get_dimensions().1 == 1
}

impl Emitter {
    /// The type that `operands` are converted to, if its scalar is at least `minimum`.
    pub fn find_common_type(&self, operands: &[Value], minimum: Scalar) -> Result<(Scalar, Shape)> {
        let mut common = (minimum, Shape::Scalar);
        for operand in operands {
            let (scalar, shape) = self.get_numeric(operand)?;
            let Some(shape) = common.1.find_common(shape) else {
                let earlier = Type::Numeric(common.0, common.1);
                return self.fail(format!("a `{earlier}` and a `{}` have incompatible dimensions", operand.ty));
            };
            common = (common.0.max(scalar), shape);
        }
        Ok(common)
    }

    /// Converts `operands` to their common type, and returns its scalar too.
    pub fn unify(&mut self, operands: Vec<Value>, minimum: Scalar) -> Result<(Scalar, Vec<Value>)> {
        let (scalar, shape) = self.find_common_type(&operands, minimum)?;
        let ty = Type::Numeric(scalar, shape);
        Ok((scalar, operands.into_iter().map(|operand| self.convert(operand, &ty)).collect::<Result<_>>()?))
    }

    pub fn convert_to_bools(&mut self, value: Value) -> Result<Value> {
        self.get_numeric(&value)?;
        Ok(self.convert_scalar(value, Scalar::Bool))
    }

    pub fn apply_unary(&mut self, operator: &str, operand: Value) -> Result<Value> {
        let (scalar, shape) = self.get_numeric(&operand)?;
        let scalar = if operator == "!" { Scalar::Bool } else { scalar.max(Scalar::Int) };
        let operand = self.convert_scalar(operand, scalar);
        let template = match operator {
            "+" => return Ok(operand.into_rvalue()),
            "~" if scalar == Scalar::Float => return self.fail("`~` takes an integer, and has a float"),
            "!" if !has_scalar_rows(shape) => "not($0)".into(),
            _ => format!("({operator}$0)"),
        };
        let fold = |operands: &[Literal]| match operands[0] {
            Literal::Bool(value) => Literal::Bool(!value),
            Literal::Float(value) => Literal::Float(-value),
            integer if operator == "~" => Literal::from_bits(scalar, !integer.to_bits()),
            integer => Literal::from_bits(scalar, integer.to_bits().wrapping_neg()),
        };
        Ok(self.map_rows(scalar, &template, vec![operand], Some(&fold)))
    }

    pub fn apply_binary(&mut self, operator: &str, left: Value, right: Value) -> Result<Value> {
        if matches!(operator, "&&" | "||") {
            return self.apply_logical(operator, left, right);
        }
        let operands = [left, right];
        let (scalar, shape) = self.find_common_type(&operands, Scalar::Int)?;
        if scalar == Scalar::Float && matches!(operator, "&" | "|" | "^" | "<<" | ">>") {
            return self.fail(format!("`{operator}` takes integers, and has a float"));
        }
        let is_shift = matches!(operator, "<<" | ">>");
        let scalar = if is_shift { self.get_numeric(&operands[0])?.0.max(Scalar::Int) } else { scalar };
        let [left, right] = operands.map(|operand| self.convert(operand, &Type::Numeric(scalar, shape)));
        let (left, mut right) = (left?, right?);
        if is_shift {
            right = self.apply_binary("&", right, 31.into())?;
        }
        match operator {
            "%" if scalar == Scalar::Float => self.compute_signed_remainder(left, right),
            "/" | "%" if scalar != Scalar::Float => self.divide_integers(operator, left, right),
            _ => Ok(self.emit_operator(operator, left, right)),
        }
    }

    /// The operator as GLSL defines it for rows of one type.
    fn emit_operator(&mut self, operator: &str, left: Value, right: Value) -> Value {
        let Type::Numeric(scalar, shape) = left.ty else { unreachable!("the operands are converted") };
        let comparison = COMPARISONS.iter().find(|(symbol, _)| *symbol == operator);
        let template = match comparison {
            Some((_, function)) if !has_scalar_rows(shape) => format!("{function}($0, $1)"),
            _ => format!("($0 {operator} $1)"),
        };
        let fold = |operands: &[Literal]| operands[0].apply_operator(operator, operands[1]);
        self.map_rows(comparison.map_or(scalar, |_| Scalar::Bool), &template, vec![left, right], Some(&fold))
    }

    fn apply_logical(&mut self, operator: &str, left: Value, right: Value) -> Result<Value> {
        let operands = vec![self.convert_to_bools(left)?, self.convert_to_bools(right)?];
        let (_, mut operands) = self.unify(operands, Scalar::Bool)?;
        let (right, left) = (operands.remove(1), operands.remove(0));
        let ty = left.ty.clone();
        if ty == Type::BOOL {
            return Ok(self.emit_operator(operator, left, right));
        }
        // GLSL has these operators only for scalars.
        let pairs = self.flatten(left)?.into_iter().zip(self.flatten(right)?);
        Ok(Value::from_components(ty, pairs.map(|(left, right)| self.emit_operator(operator, left, right)).collect()))
    }

    /// It has the sign of `dividend`. An integer `divisor` is not 0.
    fn compute_signed_remainder(&mut self, dividend: Value, divisor: Value) -> Result<Value> {
        let [dividend, divisor] = [dividend, divisor].map(|operand| self.share(operand));
        let mut quotient = self.emit_operator("/", dividend.clone(), divisor.clone());
        if self.get_numeric(&quotient)?.0 == Scalar::Float {
            quotient = self.call_intrinsic("trunc", vec![quotient])?;
        }
        let product = self.emit_operator("*", quotient, divisor);
        Ok(self.emit_operator("-", dividend, product))
    }

    /// Direct3D divides magnitudes, and by 0 both results are `0xffffffff` before the sign is restored.
    fn divide_integers(&mut self, operator: &str, dividend: Value, divisor: Value) -> Result<Value> {
        let is_signed = self.get_numeric(&dividend)?.0 == Scalar::Int;
        let divide = |emitter: &mut Self, dividend, divisor| match operator {
            "%" if is_signed => emitter.compute_signed_remainder(dividend, divisor),
            _ => Ok(emitter.emit_operator(operator, dividend, divisor)),
        };
        if let Some(literals) = &divisor.literals {
            if literals.iter().any(|literal| literal.to_bits() == 0) {
                return self.fail("the integer divisor is 0");
            }
            return divide(self, dividend, divisor);
        }
        let [dividend, divisor] = [dividend, divisor].map(|operand| self.share(operand));
        let is_zero = self.apply_binary("==", divisor.clone(), 0.into())?;
        let is_zero = self.share(is_zero);
        let mut result_for_zero = Value::from(-1);
        if is_signed {
            let is_negative = self.apply_binary("<", dividend.clone(), 0.into())?;
            result_for_zero = self.select(is_negative, 1.into(), result_for_zero)?;
        }
        let nonzero_divisor = self.select(is_zero.clone(), 1.into(), divisor)?;
        let result = divide(self, dividend, nonzero_divisor)?;
        self.select(is_zero, result_for_zero, result)
    }

    /// The operator `?:`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Result<Value> {
        let mut condition = self.convert_to_bools(condition)?;
        let mut branches = vec![if_true, if_false];
        let is_numeric = branches.iter().all(|branch| matches!(branch.ty, Type::Numeric(..)));
        if is_numeric {
            (_, branches) = self.unify(branches, Scalar::Bool)?;
        } else if branches[0].ty != branches[1].ty {
            return self.fail(format!("`?:` has a `{}` and a `{}`", branches[0].ty, branches[1].ty));
        }
        if condition.ty.count_components() == 1 {
            condition = self.convert(condition, &Type::BOOL)?;
            let ty = branches[0].ty.clone();
            return match condition.get_literal() {
                Some(literal) => Ok(branches.swap_remove(usize::from(literal.to_bits() == 0)).into_rvalue()),
                None if matches!(ty, Type::Void | Type::Sampler) => Ok(branches.swap_remove(0)),
                None if !ty.is_data() => Err(self.make_dynamic_texture_error()),
                None => Ok(self.instantiate(ty, "($2 ? $0 : $1)", [branches, vec![condition]].concat())),
            };
        }
        let (scalar, _) = self.get_numeric(&branches[0])?;
        let (_, shape) = self.find_common_type(&[branches[0].clone(), condition.clone()], scalar)?;
        let ty = Type::Numeric(scalar, shape);
        let mut operands = branches.into_iter().map(|branch| self.convert(branch, &ty)).collect::<Result<Vec<_>>>()?;
        operands.push(self.convert(condition, &Type::Numeric(Scalar::Bool, shape))?);
        let fold = |operands: &[Literal]| operands[usize::from(operands[2].to_bits() == 0)];
        Ok(self.map_rows(scalar, "mix($1, $0, $2)", operands, Some(&fold)))
    }
}
