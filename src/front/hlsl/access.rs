//! Fields, swizzles and indices, and assignments to them.

use super::conversions::select_swizzle;
use super::emitter::Emitter;
use super::types::{Scalar, Shape, Type};
use super::value::{Accessor, Form, Value};
use crate::base::compile_error::Result;
use crate::base::near::{did_you_mean, nearest};

fn parse_vector_swizzle(text: &str, width: usize) -> Option<Vec<usize>> {
    let parse = |names: &str| text.chars().map(|name| names[..width].find(name)).collect();
    ["xyzw", "rgba"].into_iter().find_map(parse)
}

/// `_m00` counts from 0, and `_11` from 1. The indices are those of the components, by rows.
fn parse_matrix_swizzle(text: &str, row_count: usize, column_count: usize) -> Option<Vec<usize>> {
    let (separator, digits) = if text.starts_with("_m") { ("_m", "0123") } else { ("_", "1234") };
    let parse_element = |element: &str| {
        let &[row, column] = element.as_bytes().as_array()?;
        Some(
            digits[..row_count].find(char::from(row))? * column_count
                + digits[..column_count].find(char::from(column))?,
        )
    };
    text.strip_prefix(separator)?.split(separator).map(parse_element).collect()
}

impl Emitter {
    pub fn access_member(&mut self, base: Value, name: &str) -> Result<Value> {
        let indices = match base.ty {
            Type::Struct(ref definition) => {
                let Some(&index) = definition.field_indices.get(name) else {
                    let hint = did_you_mean(nearest(name, definition.fields.iter().map(|field| field.name.as_str())));
                    return self.fail(format!("`{name}`: the struct `{}` has no such field{hint}", base.ty));
                };
                return self.access_part(&base, index);
            }
            Type::Array(_, length) if name == "Length" => return Ok((length as i32).into()),
            Type::Numeric(_, Shape::Matrix(rows, columns)) => parse_matrix_swizzle(name, rows, columns),
            Type::Numeric(_, shape) => parse_vector_swizzle(name, shape.count_components()),
            _ => None,
        };
        let Some(indices) = indices.filter(|indices| indices.len() <= 4) else {
            return self.fail(format!("`{name}`: a `{}` has no such member or swizzle", base.ty));
        };
        let value = match base.ty {
            Type::Numeric(scalar, Shape::Matrix(_, column_count)) => {
                let mut lvalue = base.lvalue.clone();
                let components = self.flatten(base)?;
                if let Some(lvalue) = &mut lvalue {
                    let format_element = |index: &usize| match column_count {
                        1 => format!("[{index}]"),
                        _ => format!("[{}][{}]", index / column_count, index % column_count),
                    };
                    lvalue.elements = indices.iter().map(format_element).collect();
                }
                let selected = indices.iter().map(|&index| components[index].clone()).collect();
                Value { lvalue, ..Value::from_components(Type::make_vector(scalar, indices.len()), selected) }
            }
            _ => select_swizzle(&base, &indices),
        };
        let has_duplicate = (1..indices.len()).any(|index| indices[..index].contains(&indices[index]));
        Ok(if has_duplicate { value.into_rvalue() } else { value })
    }

    fn access_part(&mut self, base: &Value, index: usize) -> Result<Value> {
        let part = base.get_part(index);
        self.count_bytes(part.code.len()).map(|()| part)
    }

    pub fn access_index(&mut self, base: Value, index: Value) -> Result<Value> {
        let length = match base.ty {
            Type::Texture(_) => return self.load_texel_at(base, index, 0.into()),
            Type::Array(..) | Type::Numeric(_, Shape::Vector(_) | Shape::Matrix(..)) => base.ty.count_parts().max(1),
            _ => return self.fail(format!("a `{}` cannot be indexed", base.ty)),
        };
        let (scalar, shape) = self.get_numeric(&index)?;
        if shape.count_components() > 1 {
            return self.fail(format!("an index is a scalar, and this is a `{}`", index.ty));
        }
        if let Some(literal) = index.get_literal() {
            let position = literal.to_f64().trunc();
            if !(0.0..length as f64).contains(&position) {
                return self.fail(format!("the index {position} is outside the `{}`", base.ty));
            }
            return self.access_part(&base, position as usize);
        }
        if !base.ty.is_data() {
            return Err(self.make_dynamic_texture_error());
        }
        if length == 1 {
            return self.access_part(&base, 0);
        }
        // An index out of range is clamped later, so the conversion need not saturate.
        let index = self.convert(index, &Type::Numeric(scalar, Shape::Scalar))?.code;
        let index = if scalar == Scalar::Int { index } else { format!("int({index})") };
        let code = format!("{}[{index}]", base.code);
        let mut lvalue = base.lvalue.filter(|lvalue| lvalue.elements.is_empty());
        if let Some(lvalue) = &mut lvalue {
            lvalue.path.push(Accessor::Index(index));
        }
        Ok(Value { lvalue, ..Value::new(base.ty.get_part(0).0, code, Form::Computed) })
    }

    /// Converts `value` to the type of `target`, stores it, and returns it.
    pub fn assign(&mut self, target: &Value, value: Value) -> Result<Value> {
        let Some(lvalue) = &target.lvalue else {
            return self.fail("the target is a constant, an input, a repeated component or not a variable");
        };
        let mut value = self.convert(value, &target.ty)?;
        let has_index = lvalue.path.iter().any(|accessor| matches!(accessor, Accessor::Index(_)));
        if !has_index && lvalue.elements.is_empty() {
            self.push_write(format!("{} = {}", lvalue.to_glsl(), value.code));
            return Ok(Value::new(value.ty, lvalue.to_glsl(), Form::Variable));
        }
        // A store may change an index, or a component that is still to be stored.
        if value.form != Form::Immutable {
            value = self.store_temporary(&value);
        }
        if lvalue.elements.is_empty() {
            self.push_write(format!("{} = {}", lvalue.to_glsl(), value.code));
            return Ok(value);
        }
        let mut target = target.clone();
        self.pin_lvalue_now(&mut target);
        let matrix = target.lvalue.as_ref().map(|lvalue| lvalue.to_glsl()).unwrap_or_default();
        for (index, element) in lvalue.elements.iter().enumerate() {
            self.push_write(format!("{matrix}{element} = {}", value.get_part(index).code));
        }
        Ok(value)
    }

    /// Evaluates the indices of `target` before the writes that the caller is about to emit.
    pub fn pin_lvalue_now(&mut self, target: &mut Value) {
        let point = self.get_sequence_point();
        self.write_count += 1;
        self.pin_lvalue(target, point);
    }
}
