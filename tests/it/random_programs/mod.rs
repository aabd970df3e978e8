//! Seeded random programs, run here and in LÖVE. They cross the passes that hand-written cases meet one at a time:
//! dead code, constants, ranges, loops, `switch` and arrays.

mod expressions;
mod loops;
mod statements;

use fastrand::Rng;

use self::statements::Flow;
use crate::values::{Case, check, exact};

/// Two locals, an `inout` parameter, a global and an array. `#` stands for the program's seed.
const INTEGERS: [&str; 6] = ["x", "y", "shared_", "global#", "list[0]", "list[1]"];
const PROGRAMS_IN_A_SHADER: usize = 10;

struct State {
    integers: [i32; INTEGERS.len()],
    /// A local float.
    level: f32,
}

fn program(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let body = statements::block(&mut random, 3, &[Flow::Return]);
    // The result leaves some variables out, which makes their code dead.
    let (result, position) = random.choice([("own", 2), ("global#", 3)]).unwrap();
    let functions = format!(
        "int global# = 9;
        void work#(int x, int y, inout int shared_) {{\nint list[2] = int[](y, 4); float level;\n{}}}
        int run#(int i, int j) {{ int own = j; work#(i, 2, own); work#(j, 2, own); return {result}; }}\n",
        body.code
    );
    let case = exact(&format!("run{seed}(i, j)"), move |operands| {
        let mut integers = [0, 0, operands.j, 9, 0, 0];
        for x in [operands.i, operands.j] {
            let mut state = State { integers: [x, 2, integers[2], integers[3], 2, 4], level: 0.0 };
            (body.run)(&mut state);
            integers = state.integers;
        }
        integers[position]
    });
    case.after(functions.replace('#', &seed.to_string()))
}

/// `SHADERFX_SEEDS` is a count, or a range such as `100..200`.
pub fn get_seeds() -> Vec<u64> {
    let setting = std::env::var("SHADERFX_SEEDS").unwrap_or("20".into());
    let (first, end) = setting.split_once("..").unwrap_or(("0", &setting));
    (first.parse().unwrap()..end.parse().unwrap()).collect()
}

#[test]
fn random_programs_compute_what_they_say() {
    for chunk in get_seeds().chunks(PROGRAMS_IN_A_SHADER) {
        println!("seeds from {}", chunk[0]);
        check(&chunk.iter().copied().map(program).collect::<Vec<_>>());
    }
}
