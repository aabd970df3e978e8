//! The analyses against their definitions, on seeded random graphs that need not be reducible.

use fastrand::Rng;

use super::{ControlFlow, Dominators};
use crate::ir::{Block, Function, Id, Inst, Op};

/// `successors` has a list for each block.
fn build_function(successors: &[Vec<usize>]) -> Function {
    let get_label = |index: usize| Id::of_word(index as u32 + 2);
    let build_block = |(index, targets): (usize, &Vec<usize>)| {
        let operands = Vec::from_iter([Id::of_word(1)].into_iter().chain(targets.iter().copied().map(get_label)));
        let terminator =
            if targets.is_empty() { Inst::return_with(None) } else { Inst::new(Op::Switch, None, &operands) };
        Block { label: get_label(index), code: vec![terminator] }
    };
    Function { id: Id::of_word(1), blocks: successors.iter().enumerate().map(build_block).collect() }
}

/// Whether a path from the entry reaches each block without entering `removed`.
fn find_reachable(successors: &[Vec<usize>], removed: Option<usize>) -> Vec<bool> {
    let mut is_reachable = vec![false; successors.len()];
    let mut stack = vec![0];
    while let Some(block) = stack.pop() {
        if Some(block) != removed && !std::mem::replace(&mut is_reachable[block], true) {
            stack.extend(&successors[block]);
        }
    }
    is_reachable
}

#[test]
fn dominators_and_frontiers_match_their_definitions() {
    for seed in 0..2_000 {
        let mut random = Rng::with_seed(seed);
        let blocks = 0..random.usize(1..16);
        let mut choose_targets = |_| Vec::from_iter((0..random.usize(..4)).map(|_| random.usize(blocks.clone())));
        let successors = Vec::from_iter(blocks.clone().map(&mut choose_targets));
        let flow = ControlFlow::new(&build_function(&successors));
        let dominators = Dominators::new(&flow);
        let mut frontiers = dominators.compute_frontiers(&flow);

        let is_reachable = find_reachable(&successors, None);
        let reachable = Vec::from_iter(blocks.clone().filter(|&block| is_reachable[block]));
        let reachable_without = Vec::from_iter(blocks.clone().map(|block| find_reachable(&successors, Some(block))));
        let dominates = |dominator: usize, block: usize| !reachable_without[dominator][block];
        let find_nearest = |includes: &dyn Fn(usize) -> bool| {
            let candidates = Vec::from_iter(reachable.iter().copied().filter(|&block| includes(block)));
            candidates.iter().copied().find(|&nearest| candidates.iter().all(|&other| dominates(other, nearest)))
        };
        for block in blocks.clone() {
            let predecessors = blocks.clone().filter(|&other| successors[other].contains(&block));
            assert_eq!(flow.predecessors(block), Vec::from_iter(predecessors), "seed {seed}");
            assert_eq!(dominators.is_reachable(block), is_reachable[block], "seed {seed}");
            assert!(blocks.clone().all(|it| dominators.dominates(block, it) == dominates(block, it)), "seed {seed}");
        }
        for &block in &reachable {
            let immediate = find_nearest(&|other| other != block && dominates(other, block));
            assert_eq!(dominators.immediate_dominator(block), immediate, "seed {seed}");
            for &other in &reachable {
                let common = find_nearest(&|it| dominates(it, block) && dominates(it, other));
                assert_eq!(Some(dominators.find_common_dominator(block, other)), common, "seed {seed}");
            }
            let is_in_frontier = |&join: &usize| {
                (join == block || !dominates(block, join))
                    && reachable.iter().any(|&it| successors[it].contains(&join) && dominates(block, it))
            };
            frontiers[block].sort_unstable();
            assert_eq!(frontiers[block][..], Vec::from_iter(blocks.clone().filter(is_in_frontier)), "seed {seed}");
        }
    }
}

/// Quadratic time or recursion would not finish.
#[test]
fn a_long_chain_of_breaks_takes_near_linear_time() {
    let exit = 200_000;
    let successors = Vec::from_iter((0..exit).map(|block| vec![block + 1, exit]).chain([Vec::new()]));
    let flow = ControlFlow::new(&build_function(&successors));
    let dominators = Dominators::new(&flow);
    assert_eq!(dominators.immediate_dominator(exit), Some(0));
    assert_eq!(dominators.compute_frontiers(&flow)[exit - 1][..], [exit]);
}
