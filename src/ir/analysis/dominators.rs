//! The dominator tree of one function, by the algorithm of Lengauer and Tarjan with path compression.
//!
//! The iterative algorithm is shorter, but takes quadratic time on a loop with many `break` statements.

use std::ops::Range;

use smallvec::SmallVec;

use super::ControlFlow;

/// Blocks are identified as in [`ControlFlow`]. An unreachable block is not in the tree.
pub struct Dominators {
    immediate_dominators: Vec<Option<usize>>,
    /// Each block's subtree, as a range of `preorder`. Empty for an unreachable block.
    subtrees: Vec<Range<usize>>,
    preorder: Vec<usize>,
}

impl Dominators {
    pub fn new(flow: &ControlFlow) -> Self {
        let search = DepthFirstSearch::run(flow);
        let parents = find_immediate_dominators(flow, &search);
        let mut sizes = vec![1; parents.len()];
        for vertex in (1..parents.len()).rev() {
            sizes[parents[vertex]] += sizes[vertex];
        }
        let mut tree = Self {
            immediate_dominators: vec![None; flow.block_count()],
            subtrees: vec![0..0; flow.block_count()],
            preorder: vec![0; parents.len()],
        };
        tree.subtrees[0] = 0..parents.len();
        // For each vertex, the preorder index of its next child.
        let mut next_child = vec![1; parents.len()];
        for vertex in 1..parents.len() {
            let (block, parent) = (search.blocks[vertex], parents[vertex]);
            let start = next_child[parent];
            next_child[parent] += sizes[vertex];
            next_child[vertex] = start + 1;
            tree.immediate_dominators[block] = Some(search.blocks[parent]);
            tree.subtrees[block] = start..start + sizes[vertex];
            tree.preorder[start] = block;
        }
        tree
    }

    pub fn is_reachable(&self, block: usize) -> bool {
        !self.subtrees[block].is_empty()
    }

    /// `None` for the entry and for an unreachable block.
    pub fn immediate_dominator(&self, block: usize) -> Option<usize> {
        self.immediate_dominators[block]
    }

    /// Whether every path from the entry to `block` includes `dominator`. So it holds if they are equal, and for any
    /// `dominator` if `block` is unreachable.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        !self.is_reachable(block) || self.subtrees[dominator].contains(&self.subtrees[block].start)
    }

    /// The nearest block that dominates both.
    pub fn find_common_dominator(&self, first: usize, second: usize) -> usize {
        let mut ancestors = std::iter::successors(Some(first), |&block| self.immediate_dominator(block));
        ancestors.find(|&ancestor| self.dominates(ancestor, second)).unwrap_or(second)
    }

    /// The reachable blocks, each directly before those that it dominates.
    pub fn preorder(&self) -> &[usize] {
        &self.preorder
    }

    /// For each block, the blocks that it does not strictly dominate but that have a predecessor which it dominates.
    pub fn compute_frontiers(&self, flow: &ControlFlow) -> Vec<SmallVec<usize, 2>> {
        let mut frontiers = vec![SmallVec::<usize, 2>::new(); flow.block_count()];
        for &block in &self.preorder {
            for &predecessor in flow.predecessors(block).iter().filter(|&&other| self.is_reachable(other)) {
                let mut ancestor = Some(predecessor);
                while let Some(current) = ancestor
                    && ancestor != self.immediate_dominator(block)
                    && frontiers[current].last() != Some(&block)
                {
                    frontiers[current].push(block);
                    ancestor = self.immediate_dominator(current);
                }
            }
        }
        frontiers
    }
}

/// A vertex is the number of a reachable block in depth-first preorder.
struct DepthFirstSearch {
    /// By block.
    vertices: Vec<Option<usize>>,
    /// By vertex.
    blocks: Vec<usize>,
    /// By vertex. The entry is its own parent.
    parents: Vec<usize>,
}

impl DepthFirstSearch {
    fn run(flow: &ControlFlow) -> Self {
        let mut search = Self { vertices: vec![None; flow.block_count()], blocks: Vec::new(), parents: Vec::new() };
        let mut stack = vec![(0, 0)];
        while let Some((block, parent)) = stack.pop() {
            if search.vertices[block].is_none() {
                let vertex = search.blocks.len();
                search.vertices[block] = Some(vertex);
                search.blocks.push(block);
                search.parents.push(parent);
                stack.extend(flow.successors(block).iter().map(|&successor| (successor, vertex)));
            }
        }
        search
    }
}

/// The vertices that have been processed, linked to their depth-first parents.
struct Forest {
    semidominators: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The vertex of least semidominator on the compressed part of each vertex's path.
    minimums: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The vertex of least semidominator from `vertex` up to its root, which is excluded.
    fn find_minimum(&mut self, vertex: usize) -> usize {
        let mut top = vertex;
        while let Some(ancestor) = self.ancestors[top].filter(|&ancestor| self.ancestors[ancestor].is_some()) {
            self.path.push(top);
            top = ancestor;
        }
        while let Some(child) = self.path.pop() {
            if self.semidominators[self.minimums[top]] < self.semidominators[self.minimums[child]] {
                self.minimums[child] = self.minimums[top];
            }
            self.ancestors[child] = self.ancestors[top];
            top = child;
        }
        self.minimums[vertex]
    }
}

/// By vertex. The entry's is itself.
fn find_immediate_dominators(flow: &ControlFlow, search: &DepthFirstSearch) -> Vec<usize> {
    let vertex_count = search.blocks.len();
    let mut forest = Forest {
        semidominators: (0..vertex_count).collect(),
        ancestors: vec![None; vertex_count],
        minimums: (0..vertex_count).collect(),
        path: Vec::new(),
    };
    let mut dominators = vec![0; vertex_count];
    let mut buckets = vec![SmallVec::<usize, 2>::new(); vertex_count];
    for vertex in (1..vertex_count).rev() {
        for predecessor in flow.predecessors(search.blocks[vertex]).iter().filter_map(|&block| search.vertices[block]) {
            let minimum = forest.find_minimum(predecessor);
            forest.semidominators[vertex] = forest.semidominators[vertex].min(forest.semidominators[minimum]);
        }
        buckets[forest.semidominators[vertex]].push(vertex);
        let parent = search.parents[vertex];
        forest.ancestors[vertex] = Some(parent);
        for member in std::mem::take(&mut buckets[parent]) {
            let minimum = forest.find_minimum(member);
            let is_deferred = forest.semidominators[minimum] < forest.semidominators[member];
            dominators[member] = if is_deferred { minimum } else { parent };
        }
    }
    for vertex in 1..vertex_count {
        if dominators[vertex] != forest.semidominators[vertex] {
            dominators[vertex] = dominators[dominators[vertex]];
        }
    }
    dominators
}
