//! What a branch's condition says about the values that it compares.

use super::Range;
use crate::ir::{Block, DefUse, Id, Inst, Memory, Module, Op, View};

/// A condition that nests deeper than this says nothing.
const DEPTH: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Signed,
    Unsigned,
    Floats,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Id,
    /// The variable that still holds the value when the branch is taken.
    pub holder: Option<Id>,
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub left: Operand,
    relation: Relation,
    pub right: Operand,
    numbers: Numbers,
}

pub enum Condition {
    Unknown,
    Constant(bool),
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    Compare(Comparison),
}

impl Condition {
    /// Of the conditional branch that ends `block`.
    pub fn of_block(module: &Module, memory: &Memory, def_use: &DefUse, block: &Block) -> Self {
        match block.terminator().view() {
            View::BranchIf { condition, .. } => Reader { module, memory, def_use, block }.read(condition, DEPTH),
            _ => Self::Unknown,
        }
    }

    pub fn comparisons(&self) -> Vec<Comparison> {
        match self {
            Self::Unknown | Self::Constant(_) => Vec::new(),
            Self::Not(inner) => inner.comparisons(),
            Self::Both(parts) | Self::Either(parts) => parts.iter().flat_map(Self::comparisons).collect(),
            Self::Compare(comparison) => vec![*comparison],
        }
    }
}

struct Reader<'a> {
    module: &'a Module,
    memory: &'a Memory,
    def_use: &'a DefUse<'a>,
    block: &'a Block,
}

impl Reader<'_> {
    /// The instruction that computes a value in this block, and those after it.
    fn code_from(&self, value: Id) -> Option<(&Inst, &[Inst])> {
        let terminator = self.def_use.definition_index(self.block.label)?;
        let distance = terminator.checked_sub(self.def_use.definition_index(value)?)?;
        self.block.code[self.block.code.len().checked_sub(distance + 1)?..].split_first()
    }

    fn read(&self, value: Id, depth: u32) -> Condition {
        if let Some(bits) = self.module.common_bits(value) {
            return Condition::Constant(bits != 0);
        }
        let Some((inst, _)) = self.code_from(value).filter(|_| depth > 0) else { return Condition::Unknown };
        let pair = |left, right| Box::new([left, right].map(|part| self.read(part, depth - 1)));
        match (inst.op, inst.operands()) {
            (Op::LogicalNot, &[inner]) => Condition::Not(Box::new(self.read(inner, depth - 1))),
            (Op::LogicalAnd, &[left, right]) => Condition::Both(pair(left, right)),
            (Op::LogicalOr, &[left, right]) => Condition::Either(pair(left, right)),
            (op, &[left, right]) => self.comparison(op, left, right).map_or(Condition::Unknown, Condition::Compare),
            _ => Condition::Unknown,
        }
    }

    fn comparison(&self, op: Op, first: Id, second: Id) -> Option<Comparison> {
        let numbers = match op {
            Op::IEqual | Op::INotEqual => Numbers::Signed,
            Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual => Numbers::Signed,
            Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual => Numbers::Unsigned,
            _ => Numbers::Floats,
        };
        let (left, relation, right) = match op {
            Op::IEqual => (first, Relation::Equal, second),
            Op::INotEqual => (first, Relation::NotEqual, second),
            Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => (first, Relation::Less, second),
            Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => (first, Relation::LessOrEqual, second),
            Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => (second, Relation::Less, first),
            Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => {
                (second, Relation::LessOrEqual, first)
            }
            _ => return None,
        };
        Some(Comparison { left: self.operand(left), relation, right: self.operand(right), numbers })
    }

    fn operand(&self, value: Id) -> Operand {
        Operand { value, holder: self.holder(value) }
    }

    fn holder(&self, value: Id) -> Option<Id> {
        let (load, later) = self.code_from(value)?;
        let View::Load { pointer: variable } = load.view() else { return None };
        let may_write = |inst: &Inst| match inst.view() {
            View::Store { pointer, .. } => self.memory.root(pointer) == variable,
            View::Call { arguments, .. } => !self.module.is_local(variable) || arguments.contains(&variable),
            _ => false,
        };
        let is_whole = self.memory.root(variable) == variable;
        (is_whole && !later.iter().any(may_write)).then_some(variable)
    }
}

impl Comparison {
    pub fn negated(self) -> Self {
        let swapped = Self { left: self.right, right: self.left, ..self };
        match self.relation {
            Relation::Less => Self { relation: Relation::LessOrEqual, ..swapped },
            Relation::LessOrEqual => Self { relation: Relation::Less, ..swapped },
            Relation::Equal => Self { relation: Relation::NotEqual, ..self },
            Relation::NotEqual => Self { relation: Relation::Equal, ..self },
        }
    }

    /// What is left of the two operands' ranges where the comparison holds. `None` if it never does.
    pub fn narrow(self, left: Range, right: Range) -> Option<[Range; 2]> {
        if self.numbers == Numbers::Floats {
            let [left, right] = [left, right].map(Range::span);
            let narrowed = [left.within(f64::NEG_INFINITY, right.high), right.within(left.low, f64::INFINITY)];
            return (!narrowed[0].is_empty()).then(|| narrowed.map(Range::of_floats));
        }
        let mut a = left.integers;
        let mut b = right.integers;
        if self.numbers == Numbers::Unsigned {
            // As a `uint`, a negative number is larger than any other.
            if !b.is_natural() {
                return Some([left, right]);
            }
            a = a.within(0, i64::MAX);
        }
        if a.is_empty() || b.is_empty() {
            return None;
        }
        let gap = i64::from(self.relation == Relation::Less);
        (a, b) = match self.relation {
            Relation::Less | Relation::LessOrEqual => {
                (a.within(i64::MIN, b.high - gap), b.within(a.low + gap, i64::MAX))
            }
            Relation::Equal => (a.within(b.low, b.high), b.within(a.low, a.high)),
            Relation::NotEqual if b.low == b.high && a.low == b.low => (a.within(b.low + 1, i64::MAX), b),
            Relation::NotEqual if b.low == b.high && a.high == b.high => (a.within(i64::MIN, b.high - 1), b),
            Relation::NotEqual => (a, b),
        };
        (!a.is_empty() && !b.is_empty()).then(|| [a, b].map(Range::of_integers))
    }
}
