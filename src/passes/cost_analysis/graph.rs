//! The steps that depend on the pixel, and what each is made from.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::model::Work;

/// One scalar.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Known(u32),
    /// A driver can work it out, but this estimate has not.
    Constant,
    /// The position of a node.
    Varying(u32),
}

/// The scalars of a value of any type, in order.
pub type Cells = SmallVec<Cell, 4>;

impl Cell {
    pub fn float(number: f32) -> Self {
        Self::Known(number.to_bits())
    }

    pub fn bits(self) -> Option<u32> {
        if let Self::Known(bits) = self { Some(bits) } else { None }
    }

    pub fn is_varying(self) -> bool {
        matches!(self, Self::Varying(_))
    }
}

#[derive(Clone, Hash)]
pub enum Cost {
    Operations(u32),
    /// Of the sampler with this name.
    Read(Rc<str>),
}

struct Node {
    cost: Cost,
    /// In [`Graph::edges`].
    inputs: Range<usize>,
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<u32>,
    /// A driver does the same step on the same inputs only once.
    by_hash: FxHashMap<u64, Cell>,
    /// The interpreter reached its step limit before the output.
    pub is_cut_short: bool,
}

impl Graph {
    /// A number that the stage is given.
    pub fn input(&mut self) -> Cell {
        self.push(Cost::Operations(0), &[])
    }

    /// `kind` tells steps on the same inputs apart.
    pub fn step(&mut self, kind: impl Hash, cost: Cost, inputs: &[Cell]) -> Cell {
        if matches!(cost, Cost::Operations(_)) && !inputs.iter().any(|input| input.is_varying()) {
            return Cell::Constant;
        }
        if inputs.contains(&Cell::Constant) {
            return self.push(cost, inputs);
        }
        let hash = FxBuildHasher.hash_one((kind, &cost, inputs));
        if let Some(&same) = self.by_hash.get(&hash) {
            return same;
        }
        let cell = self.push(cost, inputs);
        self.by_hash.insert(hash, cell);
        cell
    }

    /// One of two values, as `condition` decides.
    pub fn either(&mut self, condition: Cell, first: Cell, second: Cell) -> Cell {
        if first == second { first } else { self.step("either", Cost::Operations(1), &[condition, first, second]) }
    }

    fn push(&mut self, cost: Cost, inputs: &[Cell]) -> Cell {
        let start = self.edges.len();
        self.edges.extend(positions(inputs.iter().copied()));
        self.nodes.push(Node { cost, inputs: start..self.edges.len() });
        Cell::Varying(self.nodes.len() as u32 - 1)
    }

    /// Of all that goes into `results`.
    pub fn work(&self, results: impl Iterator<Item = Cell>) -> Work {
        let mut is_needed = vec![self.is_cut_short; self.nodes.len()];
        positions(results).for_each(|position| is_needed[position as usize] = true);
        let mut operations = 0;
        let mut reads: BTreeMap<&str, u32> = BTreeMap::new();
        for (position, node) in self.nodes.iter().enumerate().rev() {
            if !is_needed[position] {
                continue;
            }
            self.edges[node.inputs.clone()].iter().for_each(|&input| is_needed[input as usize] = true);
            match &node.cost {
                Cost::Operations(count) => operations += u64::from(*count),
                Cost::Read(sampler) => *reads.entry(sampler).or_default() += 1,
            }
        }
        Work {
            operations,
            reads: reads.into_iter().map(|(name, count)| (name.to_owned(), count)).collect(),
            ..Work::default()
        }
    }
}

fn positions(cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = u32> {
    cells.filter_map(|cell| if let Cell::Varying(position) = cell { Some(position) } else { None })
}
