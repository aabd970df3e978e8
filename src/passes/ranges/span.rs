//! Bounds on a float, wide enough for any driver's rounding.

use super::Interval;

/// The share of a result by which arithmetic, reordered or fused, may be off.
const ROUNDING: f64 = 1.0 / (1 << 20) as f64;
/// The same for `exp2` and its kin, which GPUs approximate.
const APPROXIMATION: f64 = 1.0 / (1 << 8) as f64;

/// Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    pub fn new(low: f64, high: f64) -> Self {
        if low.is_nan() || high.is_nan() { Self::ANY } else { Self { low, high } }
    }

    pub fn exactly(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn around_zero(size: f64) -> Self {
        Self::new(-size, size)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part from `low` to `high`.
    pub fn within(self, low: f64, high: f64) -> Self {
        let part = Self { low: self.low.max(low), high: self.high.min(high) };
        if part.is_empty() { Self::EMPTY } else { part }
    }

    /// Gives up each bound that `next` passes, so that a loop's spans cannot grow for ever.
    pub fn widened(self, next: Self) -> Self {
        if self.is_empty() {
            return next;
        }
        let low = if next.low < self.low { f64::NEG_INFINITY } else { self.low };
        let high = if next.high > self.high { f64::INFINITY } else { self.high };
        Self { low, high }
    }

    /// The largest distance from zero.
    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Rounding never changes a sign. A result past the largest float is infinite, and a tiny one may be zero.
    fn loosened(self, share: f64) -> Self {
        let outwards = |end: f64| match end + end.abs() * share {
            end if end > f64::from(f32::MAX) => f64::INFINITY,
            end if end < 0.0 && end > -f64::from(f32::MIN_POSITIVE) => 0.0,
            end => end,
        };
        Self::new(-outwards(-self.low), outwards(self.high))
    }

    pub fn rounded(self) -> Self {
        self.loosened(ROUNDING)
    }

    /// Under an exact function that never falls.
    pub fn map(self, function: fn(f64) -> f64) -> Self {
        Self::new(function(self.low), function(self.high))
    }

    /// Under a function that never falls, and that GPUs approximate.
    pub fn map_roughly(self, function: fn(f64) -> f64) -> Self {
        self.map(function).loosened(APPROXIMATION)
    }

    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub fn abs(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.size())
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high).rounded()
    }

    pub fn times(self, other: Self) -> Self {
        // An infinite end stands for any large number, and zero times that is zero.
        let product = |a: f64, b: f64| Self::exactly(if a == 0.0 || b == 0.0 { 0.0 } else { a * b });
        let by = |factor: f64| product(self.low, factor).hull(product(self.high, factor));
        by(other.low).hull(by(other.high)).rounded()
    }

    pub fn over(self, divisor: Self) -> Self {
        if divisor.low <= 0.0 && divisor.high >= 0.0 {
            return Self::ANY;
        }
        self.times(Self::new(1.0 / divisor.high, 1.0 / divisor.low))
    }

    /// GPUs compute `x - y * floor(x / y)`, which is off by as much as `x` is rounded.
    pub fn modulo(self, divisor: Self) -> Self {
        divisor.hull(Self::exactly(0.0)).plus(Self::around_zero(self.size() * ROUNDING))
    }

    /// The integers that it is cut to.
    pub fn truncated(self) -> Interval {
        // The cast saturates, and the interval is then full.
        Interval::new(self.low as i64, self.high as i64)
    }
}
