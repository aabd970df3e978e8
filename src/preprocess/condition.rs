//! Evaluates the expression of an `#if`, with C's 64-bit signed and unsigned arithmetic.

use std::cmp::Ordering;

use super::{Error, Location, Policy, Result, Token, TokenKind, parse_integer};
use crate::base::{Code, limits};

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(is_true: bool) -> Self {
        Self { bits: is_true.into(), is_unsigned: false }
    }
}

struct Evaluator<'a> {
    tokens: &'a [Token<'a>],
    policy: Policy,
    location: Location,
    depth: usize,
    first_error: Option<Error>,
}

/// `tokens` have their macros and `defined` operators replaced. Also returns the first error that it recovered from.
pub fn evaluate_condition(tokens: &[Token], policy: Policy, location: Location) -> Result<(bool, Option<Error>)> {
    let mut evaluator = Evaluator { tokens, policy, location, depth: 0, first_error: None };
    let value = evaluator.evaluate_ternary(true).or_else(|error| evaluator.recover(error))?;
    if !evaluator.tokens.is_empty() {
        evaluator.recover(evaluator.report_unexpected("an operator"))?;
    }
    Ok((value.bits != 0, evaluator.first_error))
}

/// Of a binary operator in C, GLSL and HLSL. A higher one binds more tightly.
pub fn get_precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

// `is_used` is false in an operand that `&&`, `||` or `?:` skips, where a division by zero is no error.
impl Evaluator<'_> {
    fn report_unexpected(&self, expected: &str) -> Error {
        let found = self.tokens.first().map_or("the end of the line".into(), |token| format!("`{}`", token.text));
        self.location.error(Code::BadDirective, format!("expected {expected} in the condition, and found {found}"))
    }

    /// The value of a malformed subexpression is 0, if the policy recovers.
    fn recover(&mut self, error: Error) -> Result<Value> {
        self.first_error.get_or_insert(self.policy.recover(error)?);
        Ok(false.into())
    }

    fn accept(&mut self, text: &str) -> bool {
        self.tokens.first().is_some_and(|token| token.text == text) && self.tokens.split_off_first().is_some()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { Err(self.report_unexpected(&format!("`{text}`"))) }
    }

    fn evaluate_nested(&mut self, evaluate: fn(&mut Self, bool) -> Result<Value>, is_used: bool) -> Result<Value> {
        self.depth += 1;
        if self.depth > limits::MACRO_NESTING {
            let message = format!("the condition nests deeper than the limit of {}", limits::MACRO_NESTING);
            return Err(self.location.error(Code::Limit, message));
        }
        evaluate(self, is_used).inspect(|_| self.depth -= 1)
    }

    fn evaluate_ternary(&mut self, is_used: bool) -> Result<Value> {
        let condition = self.evaluate_binary(0, is_used)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let is_true = condition.bits != 0;
        let first = self.evaluate_nested(Self::evaluate_ternary, is_used && is_true)?;
        self.expect(":")?;
        let second = self.evaluate_nested(Self::evaluate_ternary, is_used && !is_true)?;
        Ok(Value { is_unsigned: first.is_unsigned || second.is_unsigned, ..if is_true { first } else { second } })
    }

    /// Takes the operators whose precedence is above `minimum`.
    fn evaluate_binary(&mut self, minimum: u8, is_used: bool) -> Result<Value> {
        let mut left = match self.evaluate_unary(is_used) {
            Ok(value) => value,
            Err(error) => return self.recover(error),
        };
        while let [operator, rest @ ..] = self.tokens
            && let Some(precedence) = get_precedence(operator.text).filter(|&precedence| precedence > minimum)
        {
            self.tokens = rest;
            let is_skipped = operator.text == if left.bits == 0 { "&&" } else { "||" };
            let right = self.evaluate_binary(precedence, is_used && !is_skipped)?;
            left = match apply_operator(operator.text, left, right) {
                Some(value) => value,
                None if is_used => {
                    self.recover(self.location.error(Code::BadDirective, "the condition divides by 0"))?
                }
                None => left,
            };
        }
        Ok(left)
    }

    fn evaluate_unary(&mut self, is_used: bool) -> Result<Value> {
        if self.accept("(") {
            let value = self.evaluate_nested(Self::evaluate_ternary, is_used)?;
            return self.expect(")").map(|()| value);
        }
        // To jcpp, a unary `+` is malformed.
        let operators: &[&str] =
            if self.policy.recovers_from_errors { &["!", "~", "-"] } else { &["!", "~", "-", "+"] };
        if let Some(&operator) = operators.iter().find(|operator| self.accept(operator)) {
            let operand = self.evaluate_nested(Self::evaluate_unary, is_used).or_else(|error| self.recover(error))?;
            return Ok(match operator {
                "!" => (operand.bits == 0).into(),
                "~" => Value { bits: !operand.bits, ..operand },
                "-" => Value { bits: operand.bits.wrapping_neg(), ..operand },
                _ => operand,
            });
        }
        let value = self.tokens.first().and_then(|token| self.parse_operand(token));
        let value = value.ok_or_else(|| self.report_unexpected("an integer"))?;
        self.tokens.split_off_first();
        Ok(value)
    }

    fn parse_operand(&self, token: &Token) -> Option<Value> {
        match token.kind {
            // It is not a macro.
            TokenKind::Identifier => Some(false.into()),
            TokenKind::Number if let Some((value, has_suffix)) = parse_integer(token.text) => {
                let is_unsigned = !self.policy.ignores_unsigned && (has_suffix || value.cast_signed() < 0);
                Some(Value { bits: value.cast_signed(), is_unsigned })
            }
            TokenKind::Number if self.policy.truncates_floats => {
                let digits = token.text.trim_end_matches(['f', 'F']);
                let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
                let value = mantissa.parse::<f64>().ok()?.trunc() * 10f64.powi(exponent.parse().ok()?);
                Some(Value { bits: value as i64, is_unsigned: false })
            }
            _ => None,
        }
    }
}

/// `None` for a division by zero.
fn apply_operator(operator: &str, left: Value, right: Value) -> Option<Value> {
    let is_unsigned = left.is_unsigned || right.is_unsigned && !matches!(operator, "<<" | ">>");
    let widen = |value: Value| if is_unsigned { i128::from(value.bits.cast_unsigned()) } else { value.bits.into() };
    let (left, right) = (widen(left), widen(right));
    let compare = |predicate: fn(Ordering) -> bool| Some(predicate(left.cmp(&right)).into());
    let result = match operator {
        "||" => return Some((left != 0 || right != 0).into()),
        "&&" => return Some((left != 0 && right != 0).into()),
        "==" => return compare(Ordering::is_eq),
        "!=" => return compare(Ordering::is_ne),
        "<" => return compare(Ordering::is_lt),
        ">" => return compare(Ordering::is_gt),
        "<=" => return compare(Ordering::is_le),
        ">=" => return compare(Ordering::is_ge),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "<<" => left << (right & 63),
        ">>" => left >> (right & 63),
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    };
    Some(Value { bits: result as i64, is_unsigned })
}
