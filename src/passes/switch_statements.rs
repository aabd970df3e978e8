//! Turns each `switch` into a loop that runs once, around one `if` per case, so that `break` keeps its meaning.
//!
//! A dialect that has `switch` keeps it, unless it has a `continue`, which Mesa gets wrong when they nest.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Block, Builder, CountedLoop, Id, Inst, Module, Op, Storage, Type, View};
use crate::model::Capability;

pub fn lower(module: &mut Module, variant: &Variant) -> Result<()> {
    module.edit_functions(|module, function| {
        // Last first: the `continue` that leaves an inner one then lies in the outer one.
        for header in (0..function.blocks.len()).rev() {
            if function.blocks[header].terminator().op != Op::Switch {
                continue;
            }
            let span = span(&function.blocks, header);
            let outer_continue = continue_target(&function.blocks, span.clone());
            if !variant.has(Capability::SwitchStatements) || outer_continue.is_some() {
                lower_statement(module, &mut function.blocks, span, outer_continue);
            }
        }
    });
    Ok(())
}

/// The positions of a statement's blocks, from its header.
fn span(blocks: &[Block], header: usize) -> Range<usize> {
    let end = blocks[header].construct_end().expect("a `switch` has a merge");
    header..header + blocks[header..].iter().position(|block| block.label == end).expect("the merge block")
}

/// Where a `continue` in the statement leads.
fn continue_target(blocks: &[Block], span: Range<usize>) -> Option<Id> {
    let own: FxHashSet<Id> = blocks[span.start..=span.end].iter().map(|block| block.label).collect();
    let mut targets = blocks[span].iter().flat_map(|block| block.terminator().targets());
    targets.find(|target| !own.contains(target)).copied()
}

fn set(b: &mut Builder, flag: Id, value: bool) {
    let value = b.bool(value);
    b.store(flag, value);
}

/// Makes each jump to `from` set `flag` and go to `to`. Returns whether there was one.
fn redirect(module: &mut Module, blocks: &mut [Block], from: Id, flag: Id, to: Id) -> bool {
    let mut has_jump = false;
    for block in blocks.iter_mut().filter(|block| block.jumps_to(from)) {
        *block.terminator_mut() = Inst::store(flag, module.bool(true));
        block.code.push(Inst::branch(to));
        has_jump = true;
    }
    has_jump
}

fn lower_statement(module: &mut Module, blocks: &mut Vec<Block>, span: Range<usize>, outer_continue: Option<Id>) {
    let header = span.start;
    let end = blocks[span.end].label;
    let statement = blocks[header].code.pop().expect("the `switch`");
    blocks[header].code.pop().expect("its merge");
    let mut body: Vec<Block> = blocks.drain(header + 1..span.end).collect();
    let once = CountedLoop::new(module);
    let exit = once.end;
    let has_fallen = module.variable(Storage::Local, Type::BOOL);
    let is_continuing = module.variable(Storage::Local, Type::BOOL);

    if let Some(target) = outer_continue {
        redirect(module, &mut body, target, is_continuing, end);
    }
    for block in &mut body {
        block.terminator_mut().replace_operands(|target| (target == end).then_some(exit));
    }
    let cases = in_fall_order(&statement, body);

    let mut b = module.builder(None);
    if cases.iter().any(|case| case.falls_to.is_some()) {
        set(&mut b, has_fallen, false);
    }
    if outer_continue.is_some() {
        set(&mut b, is_continuing, false);
    }
    let start = once.start(&mut b);
    b.code.push(start);
    b.branch(once.header);
    blocks[header].code.extend(b.code);

    let mut new = Vec::from(once.head(module, 1));
    new.extend(one_if_each(module, &statement, cases, has_fallen, [once.body, once.next_round]));
    new.push(once.tail(module));
    match outer_continue {
        None => new.push(Block::build(module, exit, |b| b.branch(end))),
        Some(target) => {
            let onward = module.label();
            new.push(Block::build(module, exit, |b| {
                let condition = b.load(is_continuing);
                b.begin_if(condition, onward, end);
            }));
            new.push(Block::build(module, onward, |b| b.branch(target)));
        }
    }
    blocks.splice(header + 1..header + 1, new);
}

/// The blocks that lead from `first` to `after_all`, through the cases that the selector picks.
fn one_if_each(
    module: &mut Module,
    statement: &Inst,
    cases: Vec<Case>,
    has_fallen: Id,
    [first, after_all]: [Id; 2],
) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut current = first;
    let mut may_fall_in = false;
    for mut case in cases {
        let label = case.blocks[0].label;
        let after = module.label();
        blocks.push(Block::build(module, current, |b| {
            let mut condition = selects(b, statement, label);
            if may_fall_in {
                let fell = b.load(has_fallen);
                condition = b.apply(Op::LogicalOr, &[fell, condition]);
            }
            b.begin_if(condition, label, after);
        }));
        may_fall_in = case.falls_to.is_some_and(|next| redirect(module, &mut case.blocks, next, has_fallen, after));
        blocks.append(&mut case.blocks);
        current = after;
    }
    blocks.push(Block::build(module, current, |b| b.branch(after_all)));
    blocks
}

struct Case {
    blocks: Vec<Block>,
    falls_to: Option<Id>,
}

/// Splits the body into cases, each directly before the one that it falls into.
fn in_fall_order(statement: &Inst, body: Vec<Block>) -> Vec<Case> {
    let starts: FxHashSet<Id> = statement.targets().iter().copied().collect();
    let mut cases: FxHashMap<Id, Case> = FxHashMap::default();
    let mut order = Vec::new();
    for block in body {
        order.extend(starts.get(&block.label));
        let start = *order.last().expect("the body starts with a case");
        let case = cases.entry(start).or_insert(Case { blocks: Vec::new(), falls_to: None });
        case.falls_to = case.falls_to.or(block.terminator().targets().iter().copied().find(|to| starts.contains(to)));
        case.blocks.push(block);
    }
    let fallen_into: FxHashSet<Id> = cases.values().filter_map(|case| case.falls_to).collect();
    let mut ordered = Vec::new();
    for first in order.into_iter().filter(|start| !fallen_into.contains(start)) {
        let mut next = Some(first);
        while let Some(case) = next.and_then(|start| cases.remove(&start)) {
            next = case.falls_to;
            ordered.push(case);
        }
    }
    ordered
}

/// Whether the selector leads to `label`: it is one of that label's values, or for the default none of the others.
fn selects(b: &mut Builder, statement: &Inst, label: Id) -> Id {
    let View::Switch { selector, default, cases, labels } = statement.view() else { unreachable!("it is a `switch`") };
    let is_default = default == label;
    let (test, join) = if is_default { (Op::INotEqual, Op::LogicalAnd) } else { (Op::IEqual, Op::LogicalOr) };
    let mut condition = None;
    for (&case, &target) in cases.iter().zip(labels) {
        let is_tested = if is_default { target != label } else { target == label };
        if is_tested {
            let value = b.filled_like(selector, case);
            let outcome = b.compare(test, selector, value);
            condition = Some(condition.map_or(outcome, |earlier| b.apply(join, &[earlier, outcome])));
        }
    }
    condition.unwrap_or_else(|| b.bool(true))
}
