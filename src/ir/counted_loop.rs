//! Writes the one kind of loop that every dialect takes.

use super::{Block, Builder, Id, Inst, Module, Op, Storage, Type};

/// The labels and the counter of a new `for (int i = 0; i < count; i++)`.
pub struct CountedLoop {
    pub counter: Id,
    pub header: Id,
    pub body: Id,
    pub next_round: Id,
    pub end: Id,
}

impl CountedLoop {
    pub fn new(module: &mut Module) -> Self {
        let [header, body, next_round, end] = [(); 4].map(|()| module.label());
        Self { counter: module.variable(Storage::Local, Type::INT), header, body, next_round, end }
    }

    /// It must lie in the block that leads to the header.
    pub fn start(&self, module: &mut Module) -> Inst {
        Inst::store(self.counter, module.int(0))
    }

    /// The blocks that come before the body.
    pub fn head(&self, module: &mut Module, count: i32) -> [Block; 2] {
        let test = module.label();
        [
            Block::build(module, self.header, |b| b.begin_loop(test, self.next_round, self.end)),
            Block::build(module, test, |b| {
                let goes_on = self.compare(b, Op::SLessThan, count);
                b.branch_if(goes_on, self.body, self.end);
            }),
        ]
    }

    /// The block that comes after the body.
    pub fn tail(&self, module: &mut Module) -> Block {
        Block::build(module, self.next_round, |b| {
            b.increment(self.counter);
            b.branch(self.header);
        })
    }

    /// Compares the counter with a number.
    pub fn compare(&self, b: &mut Builder, op: Op, number: i32) -> Id {
        let round = b.load(self.counter);
        let number = b.int(number);
        b.compare(op, round, number)
    }
}
