//! Bounds on an integer, read as signed, and how each operation moves them.

use crate::ir::{Gl, Inst, Op};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN };
    pub const FULL: Self = Self { low: i32::MIN as i64, high: i32::MAX as i64 };

    /// Whatever may wrap around could be anything.
    pub fn new(low: i64, high: i64) -> Self {
        if low < Self::FULL.low || high > Self::FULL.high { Self::FULL } else { Self { low, high } }
    }

    pub fn exactly(bits: u32) -> Self {
        Self::new(i64::from(bits as i32), i64::from(bits as i32))
    }

    fn spanning(values: [i64; 4]) -> Self {
        Self::new(values.into_iter().fold(i64::MAX, i64::min), values.into_iter().fold(i64::MIN, i64::max))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part from `low` to `high`.
    pub fn within(self, low: i64, high: i64) -> Self {
        let part = Self { low: self.low.max(low), high: self.high.min(high) };
        if part.is_empty() { Self::EMPTY } else { part }
    }

    /// Gives up each bound that `next` passes, so that a loop's intervals cannot grow for ever.
    pub fn widened(self, next: Self) -> Self {
        if self.is_empty() {
            return next;
        }
        let low = if next.low < self.low { Self::FULL.low } else { self.low };
        let high = if next.high > self.high { Self::FULL.high } else { self.high };
        Self { low, high }
    }

    /// The largest distance from zero.
    pub fn size(self) -> i64 {
        if self.is_empty() { 0 } else { self.low.abs().max(self.high.abs()) }
    }

    /// A value that is never negative reads the same as an `int` and as a `uint`.
    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    fn holds_zero(self) -> bool {
        self.low <= 0 && self.high >= 0
    }

    fn times(self, other: Self) -> Self {
        Self::spanning([self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high])
    }

    /// 2 to the power of a shift count. GPUs read only a count's five lowest bits.
    fn power(self) -> Self {
        let count = if self.is_natural() && self.high < 32 { self } else { Self { low: 0, high: 31 } };
        Self { low: 1 << count.low, high: 1 << count.high }
    }

    /// Every value whose bits above these two's highest are copies of the sign.
    fn bitwise(self, other: Self) -> Self {
        let both = self.hull(other);
        let limit = (both.size() as u64 + 1).next_power_of_two() as i64;
        Self::new(if both.is_natural() { 0 } else { -limit }, limit - 1)
    }

    fn unsigned_high(self) -> i64 {
        if self.is_natural() { self.high } else { i64::from(u32::MAX) }
    }

    fn min(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    fn max(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    fn unsigned_min(self, other: Self) -> Self {
        match self.is_natural() || other.is_natural() {
            true => Self::new(0, self.unsigned_high().min(other.unsigned_high())),
            false => self.hull(other),
        }
    }

    /// The bounds on the result of arithmetic on these operands, none of which is empty.
    pub fn of_operation(inst: &Inst, operands: &[Self]) -> Self {
        match (inst.op, inst.function(), operands) {
            (Op::Bitcast, _, &[a]) => a,
            (Op::SNegate, _, &[a]) => Self::new(-a.high, -a.low),
            (Op::Not, _, &[a]) => Self::new(-a.high - 1, -a.low - 1),
            (Op::IAdd, _, &[a, b]) => Self::new(a.low + b.low, a.high + b.high),
            (Op::ISub, _, &[a, b]) => Self::new(a.low - b.high, a.high - b.low),
            (Op::IMul, _, &[a, b]) => a.times(b),
            (Op::SDiv | Op::UDiv | Op::SMod | Op::UMod, _, &[_, b]) if b.holds_zero() => Self::FULL,
            (Op::SDiv, _, &[a, b]) => Self::spanning([a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high]),
            (Op::UDiv, _, &[a, b]) => Self::new(0, a.unsigned_high() / b.low.max(1)),
            (Op::SMod, _, &[_, b]) => Self::new((b.low + 1).min(0), (b.high - 1).max(0)),
            (Op::UMod, _, &[a, b]) => Self::new(0, a.unsigned_high().min(b.unsigned_high() - 1)),
            (Op::BitwiseAnd, _, &[a, b]) if a.is_natural() || b.is_natural() => a.unsigned_min(b),
            (Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor, _, &[a, b]) => a.bitwise(b),
            (Op::ShiftLeftLogical, _, &[a, count]) => a.times(count.power()),
            (Op::ShiftRightLogical, _, &[a, count]) => Self::new(0, a.unsigned_high() / count.power().low),
            (Op::ShiftRightArithmetic, _, &[a, count]) => {
                let divisor = count.power().low;
                Self::new(a.low.min(0).div_euclid(divisor), a.high.max(0) / divisor)
            }
            (_, Some(Gl::SAbs), &[a]) => Self::new(0, a.size()),
            (_, Some(Gl::SSign), &[a]) => Self::new(a.low.signum(), a.high.signum()),
            (_, Some(Gl::SMin), &[a, b]) => a.min(b),
            (_, Some(Gl::SMax), &[a, b]) => a.max(b),
            (_, Some(Gl::SClamp), &[a, low, high]) => a.max(low).min(high),
            (_, Some(Gl::UMin), &[a, b]) => a.unsigned_min(b),
            (_, Some(Gl::UMax), &[a, b]) => a.hull(b),
            (_, Some(Gl::UClamp), &[a, low, high]) => a.hull(low).unsigned_min(high),
            _ => Self::FULL,
        }
    }
}
