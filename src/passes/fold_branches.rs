//! Resolves each `if` whose condition is constant, and drops the blocks that nothing reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::compile_error::Result;
use crate::ir::{Block, ControlFlow, Dominators, Function, Id, Inst, Module, Op, View};

/// Returns whether anything changed.
pub fn fold(module: &mut Module) -> Result<bool> {
    let mut has_changed = false;
    module.edit_functions(|module, function| {
        let mut has_folded = false;
        for block in &mut function.blocks {
            if let Some(taken) = known_side(module, block) {
                let merge = block.code.len() - 2;
                block.code.splice(merge.., [Inst::branch(taken)]);
                has_folded = true;
            }
        }
        if has_folded {
            drop_unreachable(function);
            update_phis(module, function);
            join_blocks(function);
        }
        has_changed |= has_folded;
    });
    Ok(has_changed)
}

/// Where the block leads, if it heads an `if` with a constant condition.
fn known_side(module: &Module, block: &Block) -> Option<Id> {
    let View::BranchIf { condition, if_true, if_false } = block.terminator().view() else { return None };
    block.merge().filter(|merge| merge.op == Op::SelectionMerge)?;
    Some(if module.common_bits(condition)? != 0 { if_true } else { if_false })
}

fn drop_unreachable(function: &mut Function) {
    let mut reached = FxHashSet::from_iter([function.blocks[0].label]);
    // A construct keeps its merge and continue blocks even if nothing leads there. They get these endings.
    let mut structural: FxHashMap<Id, Inst> = FxHashMap::default();
    function.blocks.retain_mut(|block| {
        if !reached.contains(&block.label) {
            let Some(ending) = structural.remove(&block.label) else { return false };
            block.code = vec![ending];
            return true;
        }
        reached.extend(block.terminator().targets());
        structural.extend(block.construct_end().map(|end| (end, Inst::unreachable())));
        if let Some(View::LoopMerge { next_round, .. }) = block.merge().map(Inst::view) {
            structural.insert(next_round, Inst::branch(block.label));
        }
        true
    });
}

/// Drops the edges that no longer exist, and replaces each phi that has one left with its value.
fn update_phis(module: &mut Module, function: &mut Function) {
    if function.code().all(|inst| inst.op != Op::Phi) {
        return;
    }
    let flow = ControlFlow::new(function);
    let dominators = Dominators::new(&flow);
    let mut replacements: FxHashMap<Id, Id> = FxHashMap::default();
    for (index, block) in function.blocks.iter_mut().enumerate() {
        block.code.retain_mut(|inst| {
            let View::Phi { incoming } = inst.view() else { return true };
            let update_edge = |&[value, label]: &[Id; 2]| {
                let predecessor = flow.find_predecessor(index, label)?;
                // An unreachable continue target keeps its back edge, but not its code.
                Some([if dominators.is_reachable(predecessor) { value } else { module.filled_like(value, 0) }, label])
            };
            let edges = Vec::from_iter(incoming.iter().filter_map(update_edge));
            if let [[value, _]] = edges[..] {
                replacements.insert(inst.value(), replacements.get(&value).copied().unwrap_or(value));
                return false;
            }
            inst.set_incoming(&edges);
            true
        });
    }
    function.code_mut().for_each(|inst| inst.replace_operands(|operand| replacements.get(&operand).copied()));
}

/// Makes one block of a block and the next, where only the first leads to the second.
fn join_blocks(function: &mut Function) {
    let mut mentions: FxHashMap<Id, u32> = FxHashMap::default();
    for block in &function.blocks {
        let merges = block.merge().map_or(&[][..], Inst::operands);
        for &label in block.terminator().targets().iter().chain(merges) {
            *mentions.entry(label).or_default() += 1;
        }
    }
    let mut joined: FxHashMap<Id, Id> = FxHashMap::default();
    function.blocks.dedup_by(|next, block| {
        let joins = block.jumps_to(next.label) && block.merge().is_none() && mentions[&next.label] == 1;
        if joins {
            block.code.pop();
            block.code.append(&mut next.code);
            joined.insert(next.label, block.label);
        }
        joins
    });
    for phi in function.code_mut().filter(|inst| inst.op == Op::Phi) {
        phi.replace_operands(|label| joined.get(&label).copied());
    }
}
