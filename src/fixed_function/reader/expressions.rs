//! Parses expressions, with GLSL's precedence.

use super::cursor::Token;
use super::parser::{Name, Parser, at, check_depth};
use super::value::{self, Type, Value};
use crate::base::diagnostic::Result;
use crate::base::{Code, limits};
use crate::fixed_function::console::features::ConsoleFeature;
use crate::fixed_function::tree::{ContextRequirement, Expression, Given, Node, Operation, Scalar};

/// From the loosest to the tightest.
const OPERATORS: [&[(&str, Operation)]; 7] = {
    use Operation::*;
    [
        &[("||", Or)],
        &[("^^", NotEqual)],
        &[("&&", And)],
        &[("==", Equal), ("!=", NotEqual)],
        &[("<", Less), ("<=", LessOrEqual), (">", Greater), (">=", GreaterOrEqual)],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("/", Divide), ("%", Remainder)],
    ]
};

pub fn variable(ty: Type, first: usize) -> Value {
    Value::new(ty.scalar, (first..first + ty.size).map(Expression::Variable))
}

impl Parser<'_> {
    /// The numbers of an expression of this type.
    pub fn typed(&mut self, ty: Type) -> Result<Vec<Node>> {
        let start = self.cursor.peek();
        Ok(at(start, self.expression()?.coerced(ty))?.parts)
    }

    pub fn single(&mut self, ty: Type) -> Result<Node> {
        Ok(self.typed(ty)?.remove(0))
    }

    pub fn expression(&mut self) -> Result<Value> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            let mark = parser.cursor.peek();
            if !parser.cursor.skip("?") {
                return Ok(condition);
            }
            let first = parser.expression()?;
            parser.cursor.expect(":")?;
            at(mark, value::choose(condition, first, parser.expression()?))
        })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        let start = self.cursor.peek();
        self.depth += 1;
        check_depth(start, self.depth)?;
        let value = parse(self)?;
        self.depth -= 1;
        check_depth(start, value.depth()).map(|()| value)
    }

    fn binary(&mut self, level: usize) -> Result<Value> {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(&(sign, operation)) = operators.iter().find(|(sign, _)| self.cursor.is_at(&[sign])) {
            let token = self.cursor.take();
            left = at(token, value::operate(sign, operation, vec![left, self.binary(level + 1)?]))?;
            check_depth(token, left.depth())?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value> {
        let token = self.cursor.peek();
        let operation = match &*token.text {
            "-" | "+" => Operation::Negate,
            "!" => Operation::Not,
            _ => return self.swizzled(),
        };
        self.cursor.take();
        let operand = self.nested(Self::unary)?;
        let result = at(token, value::operate(&token.text, operation, vec![operand.clone()]))?;
        Ok(if &*token.text == "+" { operand } else { result })
    }

    fn swizzled(&mut self) -> Result<Value> {
        let mut value = self.primary()?;
        while self.cursor.skip(".") {
            let letters = self.cursor.word("a swizzle")?;
            let positions = at(letters, value::swizzle(&letters.text, value.ty()))?;
            value.parts = positions.into_iter().map(|position| value.parts[position].clone()).collect();
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Value> {
        if self.cursor.skip("(") {
            let value = self.expression()?;
            return self.cursor.expect(")").map(|()| value);
        }
        if self.cursor.peek().text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
            let token = self.cursor.take();
            return value::literal(&token.text)
                .ok_or_else(|| token.error(format!("`{}` is no `int` or `float`", token.text)));
        }
        let token = self.cursor.word("a value")?;
        match &*token.text {
            _ if self.cursor.skip("(") => {
                let value = self.call(token)?;
                self.cursor.expect(")").map(|()| value)
            }
            "true" | "false" => Ok(Value::new(Scalar::Bool, [Expression::Bool(&*token.text == "true")])),
            "COLOR" => Ok(given(Given::Colour, 4)),
            text => match self.look_up(token)? {
                Name::Variable(ty, first) => Ok(variable(ty, first)),
                Name::Pass(_) => Err(token.error(format!("`{text}` is a pass, whose fields cannot be read"))),
            },
        }
    }

    /// Up to its `)`.
    fn call(&mut self, token: &Token) -> Result<Value> {
        let name = &*token.text;
        match Given::from_name(name) {
            Some(Given::TextureRectangle) => {
                return self.require(token, ConsoleFeature::Geometry).map(|()| given(Given::TextureRectangle, 4));
            }
            Some(Given::TexelSize) => {
                return self.need(token, ContextRequirement::TexelStep).map(|()| given(Given::TexelSize, 2));
            }
            Some(axis @ (Given::Origin | Given::AxisX | Given::AxisY)) => {
                return self.need(token, ContextRequirement::QuadAxes).map(|()| given(axis, 2));
            }
            Some(Given::Colour) | None => {}
        }
        match name {
            "has_texel_size" => {
                self.need(token, ContextRequirement::TexelStep)?;
                Ok(Value::new(Scalar::Bool, [Expression::HasTexelSize]))
            }
            "has_uniform" => Ok(Value::new(Scalar::Bool, [Expression::HasUniform(self.uniform_name(token)?)])),
            "uniform_float" => self.uniform(token, 1),
            "uniform_vec2" => self.uniform(token, 2),
            "uniform_vec4" => self.uniform(token, 4),
            _ => {
                let mut arguments = Vec::new();
                while if arguments.is_empty() { !self.cursor.is_at(&[")"]) } else { self.cursor.skip(",") } {
                    arguments.push(self.expression()?);
                }
                let result = match Type::from_name(name) {
                    Some(ty) => Some(value::construct(ty, arguments)),
                    None => value::call(name, arguments),
                };
                at(token, result.unwrap_or_else(|| Err(format!("a block has no function `{name}` that gives a value"))))
            }
        }
    }

    fn uniform_name(&mut self, call: &Token) -> Result<String> {
        self.need(call, ContextRequirement::Uniforms)?;
        let name = self.cursor.parse_parenthesized(|cursor| cursor.word("the name of a uniform"))?.text.to_string();
        self.uniform_names.insert(name.clone());
        if self.uniform_names.len() > limits::BLOCK_UNIFORMS {
            let message = format!("the file has more than the limit of {} uniforms", limits::BLOCK_UNIFORMS);
            return Err(call.place.error(Code::Limit, message));
        }
        Ok(name)
    }

    fn uniform(&mut self, call: &Token, size: usize) -> Result<Value> {
        let uniform = (self.uniform_name(call)?, size);
        let all = &mut self.function.uniforms;
        let position = all.iter().position(|own| *own == uniform).unwrap_or_else(|| {
            all.push(uniform);
            all.len() - 1
        });
        Ok(Value::new(Scalar::Float, (0..size).map(|part| Expression::Uniform(position, part))))
    }
}

fn given(vector: Given, size: usize) -> Value {
    Value::new(Scalar::Float, (0..size).map(|part| Expression::Given(vector, part)))
}
