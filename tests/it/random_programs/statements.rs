//! Random assignments, jumps, branches and switches.

use std::rc::Rc;

use fastrand::Rng;

use super::expressions::{float, integer};
use super::{INTEGERS, State, loops};

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

/// GLSL, and its meaning.
#[derive(Clone)]
pub struct Statement {
    pub code: String,
    pub run: Rc<dyn Fn(&mut State) -> Flow>,
}

impl Statement {
    pub fn new(code: String, run: impl Fn(&mut State) -> Flow + 'static) -> Self {
        Self { code, run: Rc::new(run) }
    }

    fn plain(code: String, change: impl Fn(&mut State) + 'static) -> Self {
        Self::new(code, move |state| {
            change(state);
            Flow::Next
        })
    }
}

fn sequence(statements: Vec<Statement>) -> Statement {
    let code = statements.iter().map(|statement| statement.code.as_str()).collect();
    Statement::new(code, move |state| {
        let mut flows = statements.iter().map(|statement| (statement.run)(state));
        flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    })
}

/// `exits` are the jumps that are legal here.
pub fn block(random: &mut Rng, depth: u32, exits: &[Flow]) -> Statement {
    sequence((0..random.u32(1..4)).map(|_| statement(random, depth, exits)).collect())
}

fn statement(random: &mut Rng, depth: u32, exits: &[Flow]) -> Statement {
    let operand = integer(random, 2);
    let code = operand.code;
    let value = operand.value;
    match random.u32(if depth == 0 { 0..6 } else { 0..12 }) {
        0..3 => {
            let position = random.usize(..INTEGERS.len());
            let code = format!("{} = {code};\n", INTEGERS[position]);
            Statement::plain(code, move |state| state.integers[position] = value(state))
        }
        3 => Statement::plain(format!("list = int[](list[1], {code});\n"), move |state| {
            let last = value(state);
            state.integers[4] = state.integers[5];
            state.integers[5] = last;
        }),
        4 => {
            let level = float(random, 2);
            Statement::plain(format!("level = {};\n", level.code), move |state| state.level = (level.value)(state))
        }
        5 => {
            let exit = *random.choice(exits).unwrap();
            let word = match exit {
                Flow::Next => "",
                Flow::Break => "break",
                Flow::Continue => "continue",
                Flow::Return => "return",
            };
            let code = format!("if (({code} & 3) == 1) {word};\n");
            Statement::new(code, move |state| if value(state) & 3 == 1 { exit } else { Flow::Next })
        }
        6 | 7 => {
            let [yes, no] = [(); 2].map(|()| block(random, depth - 1, exits));
            let code = format!("if ({code} > 0 && x != 5) {{\n{}}} else {{\n{}}}\n", yes.code, no.code);
            Statement::new(code, move |state| {
                let taken = if value(state) > 0 && state.integers[0] != 5 { &yes } else { &no };
                (taken.run)(state)
            })
        }
        8..11 => loops::any_loop(random, depth - 1),
        _ => switch(random, depth - 1, &[exits, &[Flow::Break]].concat()),
    }
}

fn switch(random: &mut Rng, depth: u32, exits: &[Flow]) -> Statement {
    let selector = integer(random, 2);
    let mut labels = [Some(0), Some(1), None];
    random.shuffle(&mut labels);
    let cases = labels.map(|_| {
        let ending = random.bool().then(|| Statement::new("break;\n".into(), |_| Flow::Break));
        sequence([statement(random, depth, exits)].into_iter().chain(ending).collect())
    });
    let mut code = format!("switch ({} & 3) {{\n", selector.code);
    for (label, case) in labels.iter().zip(&cases) {
        code += &label.map_or("default:\n".into(), |number| format!("case {number}:\n"));
        code += &case.code;
    }
    Statement::new(code + "}\n", move |state| {
        let chosen = Some((selector.value)(state) & 3).filter(|&number| number < 2);
        let first = labels.iter().position(|&label| label == chosen).unwrap();
        match (sequence(cases[first..].to_vec()).run)(state) {
            Flow::Break => Flow::Next,
            other => other,
        }
    })
}
