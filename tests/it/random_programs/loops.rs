//! Random loops: of any form, with a counter of any type, and any start, step and bound.

use std::cmp::Ordering;

use fastrand::Rng;

use super::expressions::{Expression, constant, integer};
use super::statements::{Flow, Statement, block};
use super::{INTEGERS, State};

/// A loop that is not known to end within this many rounds is ended by a second counter.
const MOST_ROUNDS: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    For,
    While,
    DoWhile,
}

/// Here, each is held in an `i32`: its bits, or for a float its quarters.
#[derive(Clone, Copy)]
enum Counter {
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy)]
struct Shape {
    form: Form,
    counter: Counter,
    test: Test,
    /// Whether it doubles before each step.
    doubles: bool,
}

/// An operator, and when it holds.
type Test = (&'static str, fn(Ordering) -> bool);

const TESTS: [Test; 5] = [
    ("<", Ordering::is_lt),
    ("<=", Ordering::is_le),
    (">", Ordering::is_gt),
    (">=", Ordering::is_ge),
    ("!=", Ordering::is_ne),
];

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Float => "float",
        }
    }

    /// GLSL that makes one from an `int`.
    fn made_from(self, code: &str) -> String {
        match self {
            Self::Int | Self::Uint => format!("{}({code})", self.name()),
            Self::Float => format!("float(clamp({code}, -99999, 99999)) * 0.25"),
        }
    }

    fn held(self, value: i32) -> i32 {
        match self {
            Self::Int | Self::Uint => value,
            Self::Float => value.clamp(-99_999, 99_999),
        }
    }

    fn order(self, a: i32, b: i32) -> Ordering {
        match self {
            Self::Int | Self::Float => a.cmp(&b),
            Self::Uint => (a as u32).cmp(&(b as u32)),
        }
    }

    fn as_int(self, value: i32) -> i32 {
        match self {
            Self::Int | Self::Uint => value,
            Self::Float => value / 4,
        }
    }
}

impl Shape {
    /// The counter in each round, if nothing else ends the loop.
    fn rounds(self, limits: [i32; 3]) -> impl Iterator<Item = i32> {
        let [start, step, bound] = limits.map(|value| self.counter.held(value));
        let factor = if self.doubles { 2 } else { 1 };
        let values =
            std::iter::successors(Some(start), move |value| Some(value.wrapping_mul(factor).wrapping_add(step)));
        let goes_on = move |(round, value): &(usize, i32)| {
            *round == 0 && self.form == Form::DoWhile || (self.test.1)(self.counter.order(*value, bound))
        };
        values.enumerate().take_while(goes_on).map(|(_, value)| value)
    }
}

/// A start, a step or a bound, and its value if that is constant.
fn limit(random: &mut Rng, constants: &[i32]) -> (Expression<i32>, Option<i32>) {
    if random.u32(0..4) == 0 {
        return (integer(random, 1), None);
    }
    let value = *random.choice(constants).unwrap();
    (constant(value), Some(value))
}

pub fn any_loop(random: &mut Rng, depth: u32) -> Statement {
    let shape = Shape {
        form: random.choice([Form::For, Form::For, Form::While, Form::DoWhile]).unwrap(),
        counter: random.choice([Counter::Int, Counter::Int, Counter::Uint, Counter::Float]).unwrap(),
        test: random.choice(TESTS).unwrap(),
        doubles: random.u32(0..5) == 0,
    };
    let (start, known_start) = limit(random, &[0, 0, 0, 1, 4, -2, 16_777_214, i32::MAX - 2]);
    let (step, known_step) = limit(random, &[1, 1, 1, -1, -1, 3, 6_000_001]);
    let (bound, known_bound) = limit(random, &[3, 3, 4, 0, -1, 16_777_217, i32::MAX]);
    let ends_soon = match (known_start, known_step, known_bound) {
        (Some(start), Some(step), Some(bound)) => {
            shape.rounds([start, step, bound]).nth(MOST_ROUNDS as usize).is_none()
        }
        _ => false,
    };
    let receiver = random.usize(..INTEGERS.len());
    let body = block(random, depth, &[Flow::Return, Flow::Break, Flow::Continue]);

    let ty = shape.counter.name();
    let limits = [start, step, bound];
    let [start, step, bound] = limits.each_ref().map(|limit| shape.counter.made_from(&limit.code));
    let test = format!("k {} bound", shape.test.0);
    let advance = if shape.doubles { "k = k + k + by" } else { "k += by" };
    let guard = if ends_soon { String::new() } else { format!("if (++rounds > {MOST_ROUNDS}) break;") };
    let top = format!("{guard} {} = int(k);", INTEGERS[receiver]);
    let whole = match shape.form {
        Form::For => format!("for (; {test}; {advance}) {{ {top}\n{}}}", body.code),
        Form::While => format!("while ({test}) {{ {top} {advance};\n{}}}", body.code),
        Form::DoWhile => format!("do {{ {top} {advance};\n{}}} while ({test});", body.code),
    };
    let code = format!("{{ {ty} k = {start}, by = {step}, bound = {bound}; int rounds = 0;\n{whole} }}\n");

    Statement::new(code, move |state: &mut State| {
        let limits = limits.each_ref().map(|limit| (limit.value)(state));
        for value in shape.rounds(limits).take(MOST_ROUNDS as usize) {
            state.integers[receiver] = shape.counter.as_int(value);
            match (body.run)(state) {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                Flow::Return => return Flow::Return,
            }
        }
        Flow::Next
    })
}
