//! The value of an expression, as its numbers, and the rules of types.

use std::fmt;
use std::sync::Arc;

use crate::fixed_function::tree::{Expression, Node, Operation, Scalar};
use crate::preprocess::parse_integer;

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub scalar: Scalar,
    pub size: usize,
}

impl Type {
    pub const BOOL: Self = Self { scalar: Scalar::Bool, size: 1 };
    pub const INT: Self = Self { scalar: Scalar::Int, size: 1 };

    pub const fn floats(size: usize) -> Self {
        Self { scalar: Scalar::Float, size }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let mut all = [Self::BOOL, Self::INT].into_iter().chain((1..=4).map(Self::floats));
        all.find(|own| own.to_string() == name)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.size == 1 { self.scalar.fmt(f) } else { write!(f, "vec{}", self.size) }
    }
}

#[derive(Clone)]
pub struct Value {
    pub scalar: Scalar,
    pub parts: Vec<Node>,
}

/// A message, for the place of the operator or the call.
pub type Checked<T> = Result<T, String>;

impl Value {
    pub fn new(scalar: Scalar, parts: impl IntoIterator<Item = Expression>) -> Self {
        Self { scalar, parts: parts.into_iter().map(Arc::new).collect() }
    }

    pub fn zero(ty: Type) -> Self {
        let zero = |_| match ty.scalar {
            Scalar::Bool => Expression::Bool(false),
            Scalar::Int => Expression::Int(0),
            Scalar::Float => Expression::Float(0.0),
        };
        Self::new(ty.scalar, (0..ty.size).map(zero))
    }

    pub fn ty(&self) -> Type {
        Type { scalar: self.scalar, size: self.parts.len() }
    }

    pub fn depth(&self) -> usize {
        self.parts.iter().map(|part| part.depth()).max().unwrap_or(0)
    }

    /// Only an `int` becomes a `float` unasked.
    pub fn coerced(self, ty: Type) -> Checked<Self> {
        let own = if self.ty() == Type::INT && ty == Type::floats(1) { self.converted(Scalar::Float) } else { self };
        if own.ty() == ty { Ok(own) } else { Err(format!("expected a `{ty}`, and found a `{}`", own.ty())) }
    }

    pub fn converted(self, to: Scalar) -> Self {
        let zero = Self::zero(Type { scalar: self.scalar, size: 1 });
        match (self.scalar, to) {
            (from, to) if from == to => self,
            (Scalar::Int, Scalar::Float) => apply(Operation::ToFloat, &[self], to),
            (Scalar::Float, Scalar::Int) => apply(Operation::ToInt, &[self], to),
            (_, Scalar::Bool) => apply(Operation::NotEqual, &[self, zero], to),
            _ => {
                let [one, zero] = [1, 0].map(|number| Self::new(Scalar::Int, [Expression::Int(number)]));
                apply(Operation::Choose, &[self, one, zero], Scalar::Int).converted(to)
            }
        }
    }
}

/// Number by number. A scalar goes with each.
pub fn apply(operation: Operation, operands: &[Value], result: Scalar) -> Value {
    let size = operands.iter().map(|operand| operand.parts.len()).max().unwrap_or(1);
    let scalar = operands[operands.len() - 1].scalar;
    let part = |position: usize| {
        let own =
            Vec::from_iter(operands.iter().map(|operand| Arc::clone(&operand.parts[position % operand.parts.len()])));
        let depth = 1 + own.iter().map(|operand| operand.depth()).max().unwrap_or(0);
        Expression::Apply { operation, scalar, operands: own, depth }
    };
    Value::new(result, (0..size).map(part))
}

/// The operands as numbers of one kind, which is `least` or else `float`. Their vectors must have one size.
fn numbers(name: &str, operands: Vec<Value>, least: Scalar) -> Checked<(Vec<Value>, Scalar)> {
    let size = operands.iter().map(|operand| operand.parts.len()).max().unwrap_or(1);
    if operands.iter().any(|operand| operand.scalar == Scalar::Bool || ![1, size].contains(&operand.parts.len())) {
        return Err(refusal(name, &operands));
    }
    let scalar = if operands.iter().any(|operand| operand.scalar == Scalar::Float) { Scalar::Float } else { least };
    Ok((operands.into_iter().map(|operand| operand.converted(scalar)).collect(), scalar))
}

fn refusal(name: &str, operands: &[Value]) -> String {
    format!("`{name}` does not take ({})", Vec::from_iter(operands.iter().map(|own| own.ty().to_string())).join(", "))
}

/// For an operator with one operand or two.
pub fn operate(sign: &str, operation: Operation, operands: Vec<Value>) -> Checked<Value> {
    use Operation::*;
    let are_all = |ty: Type| operands.iter().all(|operand| operand.ty() == ty);
    let is_logical = ["&&", "||", "^^", "!"].contains(&sign);
    if are_all(Type::BOOL) && (is_logical || matches!(operation, Equal | NotEqual)) {
        return Ok(apply(operation, &operands, Scalar::Bool));
    }
    let has_vector = operands.iter().any(|operand| operand.parts.len() > 1);
    if is_logical || operation == Remainder && !are_all(Type::INT) || has_vector && !operation.is_arithmetic() {
        return Err(refusal(sign, &operands));
    }
    let (operands, scalar) = numbers(sign, operands, Scalar::Int)?;
    Ok(apply(operation, &operands, if operation.is_arithmetic() { scalar } else { Scalar::Bool }))
}

pub fn choose(condition: Value, first: Value, second: Value) -> Checked<Value> {
    let ty = if first.ty() == Type::INT { second.ty() } else { first.ty() };
    Ok(apply(Operation::Choose, &[condition.coerced(Type::BOOL)?, first.coerced(ty)?, second.coerced(ty)?], ty.scalar))
}

pub fn construct(ty: Type, arguments: Vec<Value>) -> Checked<Value> {
    let count: usize = arguments.iter().map(|argument| argument.parts.len()).sum();
    if count != 1 && count != ty.size {
        return Err(refusal(&ty.to_string(), &arguments));
    }
    let parts = Vec::from_iter(arguments.into_iter().flat_map(|argument| argument.converted(ty.scalar).parts));
    Ok(Value { scalar: ty.scalar, parts: parts.into_iter().cycle().take(ty.size).collect() })
}

/// `None` if there is no such function of numbers.
pub fn call(name: &str, arguments: Vec<Value>) -> Option<Checked<Value>> {
    use Operation::*;
    let (operation, count, least) = match name {
        "min" => (Min, 2, Scalar::Int),
        "max" => (Max, 2, Scalar::Int),
        "clamp" => (Min, 3, Scalar::Int),
        "mix" => (Mix, 3, Scalar::Float),
        "floor" => (Floor, 1, Scalar::Float),
        "ceil" => (Ceil, 1, Scalar::Float),
        "abs" => (Abs, 1, Scalar::Float),
        "sqrt" => (Sqrt, 1, Scalar::Float),
        "sin" => (Sin, 1, Scalar::Float),
        "cos" => (Cos, 1, Scalar::Float),
        _ => return None,
    };
    let most = if matches!(operation, Abs | Sqrt | Sin | Cos) {
        1
    } else {
        arguments.first().map_or(0, |own| own.parts.len())
    };
    let has_other_ends = operation == Mix && arguments.get(1).is_some_and(|second| second.parts.len() != most);
    if arguments.len() != count || has_other_ends || arguments.iter().any(|argument| argument.parts.len() > most) {
        return Some(Err(refusal(name, &arguments)));
    }
    Some(numbers(name, arguments, least).map(|(operands, scalar)| match name {
        "clamp" => apply(Min, &[apply(Max, &operands[..2], scalar), operands[2].clone()], scalar),
        _ => apply(operation, &operands, scalar),
    }))
}

/// The positions that a swizzle reads of a vector.
pub fn swizzle(letters: &str, ty: Type) -> Checked<Vec<usize>> {
    let find_index = |letter| ["xyzw", "rgba", "stpq"].iter().find_map(|spelling| spelling[..ty.size].find(letter));
    let positions = letters.chars().map(find_index).collect::<Option<Vec<_>>>().filter(|_| ty.size > 1);
    let positions = positions.ok_or_else(|| format!("a `{ty}` has no `.{letters}`"))?;
    match positions[..] {
        [_] | [0, 1] | [2, 3] | [0, 1, 2] | [1, 2, 3] | [0, 1, 2, 3] => Ok(positions),
        _ => Err(format!("`.{letters}` is none of one component, `.xy`, `.zw`, `.xyz`, `.yzw` and the whole vector")),
    }
}

pub fn literal(text: &str) -> Option<Value> {
    if let Some((integer, _)) = parse_integer(text) {
        return Some(Value::new(Scalar::Int, [Expression::Int(integer.try_into().ok()?)]));
    }
    let digits = ["lf", "LF", "f", "F"].iter().find_map(|suffix| text.strip_suffix(suffix));
    let number: f32 = digits.or(text.contains(['.', 'e', 'E']).then_some(text))?.parse().ok()?;
    number.is_finite().then(|| Value::new(Scalar::Float, [Expression::Float(number)]))
}
