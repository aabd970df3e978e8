//! The intrinsic functions that take a vector or a matrix as a whole.

use super::conversions::select_swizzle;
use super::emitter::Emitter;
use super::types::{Scalar, Shape, Type};
use super::value::Value;
use crate::base::compile_error::Result;

const LIT: &str = "vec4(1.0, max($0, 0.0), min($0, $1) < 0.0 ? 0.0 : pow($1, $2), 1.0)";

impl Emitter {
    pub fn call_vector_function(&mut self, name: &str, mut arguments: Vec<Value>) -> Result<Value> {
        let float4 = Type::make_vector(Scalar::Float, 4);
        match name {
            "all" | "any" => {
                let conditions = self.convert_to_bools(arguments.remove(0))?;
                let components = self.flatten(conditions)?;
                self.reduce(if name == "all" { "&&" } else { "||" }, components)
            }
            "dot" => self.compute_dot_product(arguments),
            "mul" => self.multiply(arguments.remove(0), arguments.remove(0)),
            "transpose" | "determinant" => self.call_matrix_function(name, arguments.remove(0)),
            "cross" => self.compute_cross_product(arguments),
            "dst" => {
                self.call_with_fixed_type("vec4(1.0, $0.y * $1.y, $0.z, $1.w)", arguments, &float4, float4.clone())
            }
            "lit" => self.call_with_fixed_type(LIT, arguments, &Type::FLOAT, float4),
            "D3DCOLORtoUBYTE4" => {
                let color = self.convert(arguments.remove(0), &float4)?;
                let scaled = self.apply_binary("*", select_swizzle(&color, &[2, 1, 0, 3]), 255.001_95.into())?;
                Ok(self.convert_scalar(scaled, Scalar::Int))
            }
            _ => {
                let index = if name == "refract" { arguments.pop() } else { None };
                let (_, mut operands) = self.unify_vectors(name, arguments, Scalar::Float)?;
                operands.extend(index.map(|index| self.convert(index, &Type::FLOAT)).transpose()?);
                let ty = if matches!(name, "length" | "distance") { Type::FLOAT } else { operands[0].ty.clone() };
                let placeholders = ["$0", "$1", "$2"][..operands.len()].join(", ");
                Ok(self.instantiate(ty, &format!("{name}({placeholders})"), operands))
            }
        }
    }

    fn call_with_fixed_type(
        &mut self,
        template: &str,
        arguments: Vec<Value>,
        input: &Type,
        output: Type,
    ) -> Result<Value> {
        let operands = arguments.into_iter().map(|argument| self.convert(argument, input)).collect::<Result<_>>()?;
        Ok(self.instantiate(output, template, operands))
    }

    fn unify_vectors(&mut self, name: &str, arguments: Vec<Value>, minimum: Scalar) -> Result<(Scalar, Vec<Value>)> {
        match arguments.iter().find(|argument| matches!(argument.ty, Type::Numeric(_, Shape::Matrix(..)))) {
            Some(matrix) => self.fail(format!("`{name}` takes scalars and vectors, and has a `{}`", matrix.ty)),
            None => self.unify(arguments, minimum),
        }
    }

    /// `terms` is not empty.
    fn reduce(&mut self, operator: &str, mut terms: Vec<Value>) -> Result<Value> {
        let first = terms.remove(0);
        terms.into_iter().try_fold(first, |result, term| self.apply_binary(operator, result, term))
    }

    fn compute_dot_product(&mut self, arguments: Vec<Value>) -> Result<Value> {
        let (scalar, operands) = self.unify_vectors("dot", arguments, Scalar::Int)?;
        if scalar == Scalar::Float && operands.iter().any(|operand| operand.literals.is_none()) {
            return Ok(self.instantiate(Type::FLOAT, "dot($0, $1)", operands));
        }
        let products = self.reduce("*", operands)?;
        let terms = self.flatten(products)?;
        self.reduce("+", terms)
    }

    fn compute_cross_product(&mut self, arguments: Vec<Value>) -> Result<Value> {
        let mut vectors = Vec::new();
        for argument in arguments {
            let vector = self.convert(argument, &Type::make_vector(Scalar::Float, 3))?;
            vectors.push(self.share(vector));
        }
        let mut multiply = |left: usize, right: usize| {
            self.apply_binary(
                "*",
                select_swizzle(&vectors[left], &[1, 2, 0]),
                select_swizzle(&vectors[right], &[2, 0, 1]),
            )
        };
        let (first, second) = (multiply(0, 1)?, multiply(1, 0)?);
        self.apply_binary("-", first, second)
    }

    /// Where the inner dimensions differ, the larger is truncated.
    fn multiply(&mut self, left: Value, right: Value) -> Result<Value> {
        let [(left_scalar, left_shape), (right_scalar, right_shape)] =
            [self.get_numeric(&left)?, self.get_numeric(&right)?];
        let shape = match (left_shape, right_shape) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => return self.apply_binary("*", left, right),
            (Shape::Vector(_), Shape::Vector(_)) => Shape::Scalar,
            (Shape::Vector(_), Shape::Matrix(_, width)) | (Shape::Matrix(width, _), Shape::Vector(_)) => {
                Shape::Vector(width)
            }
            (Shape::Matrix(row_count, _), Shape::Matrix(_, column_count)) => Shape::Matrix(row_count, column_count),
        };
        let right = self.share(right);
        let mut rows = Vec::new();
        for row in self.split_rows(left) {
            if let Shape::Vector(width) = right_shape {
                let indices = Vec::from_iter(0..width.min(row.ty.count_components()));
                rows.push(
                    self.compute_dot_product([&row, &right].map(|vector| select_swizzle(vector, &indices)).into())?,
                );
                continue;
            }
            let pairs = self.flatten(row)?.into_iter().zip(self.split_rows(right.clone()));
            let terms = pairs.map(|(factor, row)| self.apply_binary("*", factor, row)).collect::<Result<_>>()?;
            rows.push(self.reduce("+", terms)?);
        }
        Ok(Value::from_parts(Type::Numeric(left_scalar.max(right_scalar).max(Scalar::Int), shape), &rows))
    }

    fn call_matrix_function(&mut self, name: &str, matrix: Value) -> Result<Value> {
        let (scalar, shape) = self.get_numeric(&matrix)?;
        let (row_count, column_count) = match shape {
            Shape::Vector(_) => return self.fail(format!("`{name}` takes a matrix, and has a `{}`", matrix.ty)),
            Shape::Scalar if name == "transpose" => return Ok(matrix),
            _ => shape.get_dimensions(),
        };
        let matrix = if name == "transpose" { matrix } else { self.convert_scalar(matrix, Scalar::Float) };
        let components = self.flatten(matrix)?;
        let rows = Vec::from_iter(components.chunks(column_count));
        if name == "determinant" {
            return self.compute_minor(&rows, &Vec::from_iter(0..row_count.min(column_count)));
        }
        let transposed = (0..column_count).flat_map(|column| rows.iter().map(move |row| row[column].clone()));
        Ok(Value::from_components(Type::Numeric(scalar, Shape::Matrix(column_count, row_count)), transposed.collect()))
    }

    /// The determinant of these `columns` of the first `rows`, by cofactors.
    fn compute_minor(&mut self, rows: &[&[Value]], columns: &[usize]) -> Result<Value> {
        if let &[column] = columns {
            return Ok(rows[0][column].clone());
        }
        let mut terms = Vec::new();
        for (index, &column) in columns.iter().enumerate() {
            let minor = self.compute_minor(&rows[1..], &[&columns[..index], &columns[index + 1..]].concat())?;
            let term = self.apply_binary("*", rows[0][column].clone(), minor)?;
            terms.push(if index % 2 == 0 { term } else { self.apply_unary("-", term)? });
        }
        self.reduce("+", terms)
    }
}
