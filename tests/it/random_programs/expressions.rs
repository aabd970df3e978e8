//! Random integer and float expressions.
//!
//! Every float is a whole number of quarters within 2^18, so that its value is exact in any order of evaluation.

use std::rc::Rc;

use fastrand::Rng;

use super::{INTEGERS, State};
use crate::values::PARAMETERS;

/// GLSL, and its meaning.
pub struct Expression<T> {
    pub code: String,
    pub value: Rc<dyn Fn(&State) -> T>,
}

/// GLSL with `A` and `B` for its operands, and its meaning.
type Operation<In, Out> = (&'static str, fn(In, In) -> Out);

const ON_INTEGERS: [Operation<i32, i32>; 10] = [
    ("(A + B)", i32::wrapping_add),
    ("(B + A)", i32::wrapping_add),
    ("(A - B)", i32::wrapping_sub),
    ("(A * B)", i32::wrapping_mul),
    ("(A & B)", |a, b| a & b),
    ("(A ^ B)", |a, b| a ^ b),
    ("int(A < B)", |a, b| i32::from(a < b)),
    ("int(uint(A) <= uint(B))", |a, b| i32::from(a as u32 <= b as u32)),
    ("min(A, B)", i32::min),
    ("(A > 3 ? A : B)", |a, b| if a > 3 { a } else { b }),
];
const BY_SMALL_CONSTANT: [Operation<i32, i32>; 5] = [
    ("(A / B)", |a, b| a / b),
    ("(A >> B)", |a, b| a >> b),
    ("(A << B)", |a, b| a << b),
    ("int(uint(A) % uint(B))", |a, b| (a as u32 % b as u32) as i32),
    ("(A * B * 1021)", |a, b| a.wrapping_mul(b * 1021)),
];
const FROM_FLOATS: [Operation<f32, i32>; 4] = [
    ("int(A)", |a, _| a as i32),
    ("int(A * 4096.0)", |a, _| (a * 4096.0) as i32),
    ("int(uint(abs(A) * 64.0))", |a, _| (a.abs() * 64.0) as i32),
    ("int(A < B)", |a, b| i32::from(a < b)),
];
const ON_FLOATS: [Operation<f32, f32>; 6] = [
    ("min(A, B)", f32::min),
    ("max(A, B)", f32::max),
    ("(-abs(A))", |a, _| -a.abs()),
    ("clamp(A, -8.0, 300.25)", |a, _| a.clamp(-8.0, 300.25)),
    ("floor((A + B) * 0.5)", |a, b| ((a + b) * 0.5).floor()),
    ("(trunc(A / 512.0) * trunc(B / 512.0))", |a, b| (a / 512.0).trunc() * (b / 512.0).trunc()),
];
const FROM_INTEGERS: [Operation<i32, f32>; 2] =
    [("(float(A & 1023) * 0.25)", |a, _| (a & 1023) as f32 * 0.25), ("float(A >> 13)", |a, _| (a >> 13) as f32)];

pub fn constant<T: Copy + std::fmt::Debug + 'static>(value: T) -> Expression<T> {
    Expression { code: format!("({value:?})"), value: Rc::new(move |_| value) }
}

fn apply<In: 'static, Out: 'static>(
    (template, meaning): Operation<In, Out>,
    [a, b]: [Expression<In>; 2],
) -> Expression<Out> {
    let piece = |letter: char| match letter {
        'A' => a.code.clone(),
        'B' => b.code.clone(),
        other => other.to_string(),
    };
    let code = template.chars().map(piece).collect();
    Expression { code, value: Rc::new(move |state| meaning((a.value)(state), (b.value)(state))) }
}

pub fn integer(random: &mut Rng, depth: u32) -> Expression<i32> {
    match random.u32(if depth == 0 { 0..4 } else { 0..12 }) {
        0 => constant(random.choice([0, 1, 2, -3, 255, 7_919, -1_640_531_527]).unwrap()),
        1..4 => {
            let position = random.usize(..INTEGERS.len());
            Expression { code: INTEGERS[position].into(), value: Rc::new(move |state| state.integers[position]) }
        }
        4 | 5 => {
            let operands = [integer(random, depth - 1), constant(random.i32(1..20))];
            apply(random.choice(BY_SMALL_CONSTANT).unwrap(), operands)
        }
        6 | 7 => apply(random.choice(FROM_FLOATS).unwrap(), [(); 2].map(|()| float(random, depth - 1))),
        _ => apply(random.choice(ON_INTEGERS).unwrap(), [(); 2].map(|()| integer(random, depth - 1))),
    }
}

pub fn float(random: &mut Rng, depth: u32) -> Expression<f32> {
    match random.u32(if depth == 0 { 0..4 } else { 0..9 }) {
        0 => constant(random.choice([0.25, -1.5, 3.0, 200.75, -90_000.0]).unwrap()),
        1 => {
            let (name, value) = random.choice(PARAMETERS).unwrap();
            Expression { code: format!("block.{name}"), ..constant(value) }
        }
        2 | 3 => Expression { code: "level".into(), value: Rc::new(|state| state.level) },
        4 | 5 => apply(random.choice(FROM_INTEGERS).unwrap(), [(); 2].map(|()| integer(random, depth - 1))),
        _ => apply(random.choice(ON_FLOATS).unwrap(), [(); 2].map(|()| float(random, depth - 1))),
    }
}
