//! The control-flow graph of one function, and the nesting of its structured constructs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Function, Id, Inst, View};

/// Blocks are identified by their index in [`Function::blocks`]. Block 0 is the entry.
pub struct ControlFlow {
    indices: FxHashMap<Id, usize>,
    nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct Node {
    successors: SmallVec<usize, 2>,
    predecessors: SmallVec<usize, 2>,
    merge_block: Option<usize>,
    continue_target: Option<usize>,
    parent_construct: Option<usize>,
    parent_loop: Option<usize>,
}

/// The blocks `header..merge_block`. Those from `continue_target` on run between two iterations.
#[derive(Clone, Copy)]
pub struct Loop {
    pub header: usize,
    pub continue_target: usize,
    pub merge_block: usize,
}

impl ControlFlow {
    /// Panics if a branch or a merge instruction names a label that `function` lacks.
    pub fn new(function: &Function) -> Self {
        let indices: FxHashMap<Id, usize> = function.blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut nodes = vec![Node::default(); function.blocks.len()];
        let mut open_headers: Vec<usize> = Vec::new();
        for (index, block) in function.blocks.iter().enumerate() {
            open_headers.pop_if(|header| nodes[*header].merge_block == Some(index));
            if let Some(&parent) = open_headers.last() {
                nodes[index].parent_construct = Some(parent);
                nodes[index].parent_loop = nodes[parent].continue_target.map(|_| parent).or(nodes[parent].parent_loop);
            }
            if let Some(merge_label) = block.construct_end() {
                nodes[index].merge_block = Some(indices[&merge_label]);
                open_headers.push(index);
            }
            if let Some(View::LoopMerge { next_round, .. }) = block.merge().map(Inst::view) {
                nodes[index].continue_target = Some(indices[&next_round]);
            }
            for label in block.terminator().targets() {
                let successor = indices[label];
                nodes[index].successors.push(successor);
                if nodes[successor].predecessors.last() != Some(&index) {
                    nodes[successor].predecessors.push(index);
                }
            }
        }
        Self { indices, nodes }
    }

    pub fn block_count(&self) -> usize {
        self.nodes.len()
    }

    /// One for each of the terminator's [targets](Inst::targets), in that order.
    pub fn successors(&self, block: usize) -> &[usize] {
        &self.nodes[block].successors
    }

    /// Ascending, without duplicates. Unreachable blocks are included.
    pub fn predecessors(&self, block: usize) -> &[usize] {
        &self.nodes[block].predecessors
    }

    /// The predecessor of `block` that has `label`, if there is one.
    pub fn find_predecessor(&self, block: usize, label: Id) -> Option<usize> {
        self.indices.get(&label).copied().filter(|index| self.predecessors(block).binary_search(index).is_ok())
    }

    /// The block after the construct, if `header` heads one.
    pub fn merge_block(&self, header: usize) -> Option<usize> {
        self.nodes[header].merge_block
    }

    /// The header of the innermost construct around `block`. A header is not inside its own construct.
    pub fn parent_construct(&self, block: usize) -> Option<usize> {
        self.nodes[block].parent_construct
    }

    /// The loop that `header` heads, if any.
    pub fn loop_at(&self, header: usize) -> Option<Loop> {
        let node = &self.nodes[header];
        Some(Loop { header, continue_target: node.continue_target?, merge_block: node.merge_block? })
    }

    /// The innermost loop around `block`. A header is not inside its own loop.
    pub fn parent_loop(&self, block: usize) -> Option<Loop> {
        self.loop_at(self.nodes[block].parent_loop?)
    }

    /// In the order of their headers, so an outer loop comes before those in it.
    pub fn loops(&self) -> impl DoubleEndedIterator<Item = Loop> {
        (0..self.block_count()).filter_map(|header| self.loop_at(header))
    }

    /// The last block before the loop that branches to its header.
    pub fn preheader(&self, header: usize) -> usize {
        let preheader = self.predecessors(header).iter().rfind(|&&predecessor| predecessor < header);
        *preheader.expect("a loop header has a forward edge")
    }
}
