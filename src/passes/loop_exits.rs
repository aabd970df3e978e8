//! Gives each loop a test at its top.
//!
//! Mesa's llvmpipe runs several pixels together, and goes on computing for those that have left a loop. What a round
//! computes before its first exit is then overwritten, unless another exit makes the driver copy it out. The added
//! exit counts rounds, so that the driver cannot tell that it is never taken.
//!
//! Mesa also miscounts the rounds of such a loop if it steps a counter and then compares it with the value that it
//! started from. So each exit that tests for equality is made to depend on the added count too.

use rustc_hash::FxHashSet;

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Block, Builder, ControlFlow, Id, Inst, Loop, Memory, Module, Op, Storage, Type, View};

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let with_effects = Memory::new(module).functions_with_effects(module);
    module.edit_functions(|module, function| {
        let flow = ControlFlow::new(function);
        // Last first, so that the indices of the other headers hold.
        for Loop { header, .. } in flow.loops().rev() {
            let end = function.blocks[header].loop_end().expect("a loop header");
            if writes_before_test(module, &function.blocks[header..], end, &with_effects) {
                let rounds = module.variable(Storage::Local, Type::INT);
                module.set_name(rounds, "rounds");
                hide_equality_tests(module, &mut function.blocks[header..], end, rounds);
                let preheader = &mut function.blocks[flow.preheader(header)];
                preheader.code.insert(preheader.code.len() - 1, Inst::store(rounds, module.int(0)));
                add_test(module, &mut function.blocks, header, end, rounds);
            }
        }
    });
    Ok(())
}

/// `blocks` start at a loop's header, and `end` is the block after the loop.
fn writes_before_test(module: &Module, blocks: &[Block], end: Id, with_effects: &FxHashSet<Id>) -> bool {
    let writes =
        |inst: &Inst| inst.op == Op::Store || inst.callee().is_some_and(|callee| with_effects.contains(&callee));
    let is_test = |inst: &Inst| match inst.view() {
        View::BranchIf { condition, .. } => inst.targets().contains(&end) && !module.is_constant(condition),
        _ => false,
    };
    let code = blocks.iter().take_while(|block| block.label != end).flat_map(|block| &block.code);
    code.take_while(|inst| !is_test(inst)).any(writes)
}

/// Compares the count of rounds with a number that it never reaches.
fn compare_rounds(b: &mut Builder, op: Op, rounds: Id) -> Id {
    let so_far = b.load(rounds);
    let never = b.int(-1);
    b.compare(op, so_far, never)
}

fn add_test(module: &mut Module, blocks: &mut Vec<Block>, header: usize, end: Id, rounds: Id) {
    let [test, count] = [(); 2].map(|()| module.label());

    let first_jump = std::mem::replace(blocks[header].terminator_mut(), Inst::branch(test));
    let test = Block::build(module, test, |b| {
        let goes_on = compare_rounds(b, Op::INotEqual, rounds);
        b.branch_if(goes_on, count, end);
    });
    let count = Block::build(module, count, |b| {
        b.increment(rounds);
        b.code.push(first_jump);
    });
    blocks.splice(header + 1..header + 1, [test, count]);
}

fn hide_equality_tests(module: &mut Module, blocks: &mut [Block], end: Id, rounds: Id) {
    let length = blocks.iter().take_while(|block| block.label != end).count();
    let breaks = blocks[..length].iter().filter(|block| block.jumps_to(end));
    let exits: FxHashSet<Id> = breaks.map(|block| block.label).chain([end]).collect();
    for block in &mut blocks[..length] {
        let View::BranchIf { condition, if_true, if_false } = block.terminator().view() else { continue };
        if !exits.contains(&if_true) && !exits.contains(&if_false) {
            continue;
        }
        let Some(position) = block.code.iter().position(|inst| inst.result == Some(condition)) else { continue };
        let (neutral_test, join) = match block.code[position].op {
            Op::IEqual | Op::FOrdEqual => (Op::INotEqual, Op::LogicalAnd),
            Op::INotEqual | Op::FUnordNotEqual => (Op::IEqual, Op::LogicalOr),
            _ => continue,
        };
        let mut b = module.builder(None);
        let neutral = compare_rounds(&mut b, neutral_test, rounds);
        let joined = b.apply(join, &[condition, neutral]);
        block.terminator_mut().set_condition(joined);
        block.code.splice(position + 1..position + 1, b.code);
    }
}
