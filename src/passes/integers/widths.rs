//! Decides which integers are wide.
//!
//! An integer is *large* unless it is proved to stay within 2^24. Large integers that are computed from one another
//! form a web. If anything reads the low bits of one of them, its whole web is wide.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::groups::Groups;
use super::is_unsigned;
use crate::ir::{Id, IdMap, Inst, Module, Op, View};
use crate::passes::ranges::{Interval, Ranges};

/// The largest size at which a float still holds every whole number.
pub const NARROW_LIMIT: i64 = 1 << 24;
/// Adding no more than this to a large integer leaves it large, so it uncovers no low bits.
const SMALL_STEP: i64 = 1 << 16;

pub struct Widths<'a> {
    groups: &'a Groups,
    /// By each group's leader, as is `is_wide`.
    intervals: IdMap<Interval>,
    is_wide: IdMap<bool>,
}

impl<'a> Widths<'a> {
    pub fn new(module: &Module, groups: &'a Groups, ranges: &Ranges) -> Self {
        let mut widths = Self { groups, intervals: module.values.filled(Interval::EMPTY), is_wide: IdMap::default() };
        for id in module.values.ids().filter(|&id| module.ty(id).holds_integer()) {
            let interval = &mut widths.intervals[groups.leader(id)];
            *interval = interval.hull(ranges.interval(id));
        }
        widths.is_wide = widths.find_wide(module);
        widths
    }

    pub fn interval(&self, id: Id) -> Interval {
        self.intervals[self.groups.leader(id)]
    }

    pub fn is_wide(&self, id: Id) -> bool {
        self.is_wide[self.groups.leader(id)]
    }

    pub fn has_wide(&self) -> bool {
        self.is_wide.values().any(|&is_wide| is_wide)
    }

    fn is_large(&self, id: Id) -> bool {
        self.interval(id).size() > NARROW_LIMIT
    }

    fn find_wide(&self, module: &Module) -> IdMap<bool> {
        let mut webs = Groups::apart(module);
        let mut exact: Vec<Id> = Vec::new();
        let mut connect = |ids: &[Id], reads_low_bits: bool| {
            let large = ids.iter().copied().filter(|&id| self.is_large(id));
            let mut leaders = large.clone().map(|id| self.groups.leader(id));
            webs.join_all(leaders.clone());
            // No dialect has a literal for a large constant.
            if reads_low_bits || large.clone().any(|id| module.is_constant(id)) {
                exact.extend(leaders.next());
            }
        };
        for function in &module.functions {
            for inst in function.code() {
                match inst.view() {
                    View::Access { .. } => {}
                    View::Pick { vector, .. } => connect(&[vector, inst.value()], false),
                    View::Return { value: Some(value) } => connect(&[value, function.id], false),
                    View::Call { callee, arguments } => {
                        module.passed(callee, arguments).for_each(|(own, given)| connect(&[own, given], false));
                    }
                    _ => connect(&inst.ids().collect::<SmallVec<Id, 5>>(), self.reads_low_bits(module, inst)),
                }
            }
        }
        for (variable, _) in module.used_variables() {
            module.initializer(variable).inspect(|&constant| connect(&[variable, constant], false));
        }
        let wide_webs: FxHashSet<Id> = exact.into_iter().map(|id| webs.leader(id)).collect();
        module.values.map(|id, _| wide_webs.contains(&webs.leader(id)))
    }

    /// Whether its result can be far off if a large operand is rounded, or does not wrap around.
    fn reads_low_bits(&self, module: &Module, inst: &Inst) -> bool {
        let operands = || inst.operands().iter().map(|&operand| self.interval(operand));
        let are_all_past = |size: i64| operands().all(|interval| interval.size() > size);
        match inst.op {
            Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::Not => true,
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => true,
            Op::SDiv | Op::UDiv | Op::SMod | Op::UMod => true,
            // An `int` cannot take the upper half of these.
            Op::ConvertFToU => true,
            Op::Bitcast => !inst.ids().all(|id| module.ty(id).is_integer()),
            _ if is_unsigned(inst) && !operands().all(Interval::is_natural) => true,
            Op::IMul => self.interval(inst.value()) == Interval::FULL,
            Op::IAdd | Op::ISub => are_all_past(SMALL_STEP) || !self.is_large(inst.value()),
            // Rounding can make two large numbers equal.
            Op::IEqual | Op::INotEqual => are_all_past(NARROW_LIMIT),
            Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual => are_all_past(NARROW_LIMIT),
            Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual => are_all_past(NARROW_LIMIT),
            _ => false,
        }
    }
}
