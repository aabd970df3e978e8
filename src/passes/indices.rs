//! Clamps each index that is not proved to lie in its array, vector or matrix, as WebGL does.

use smallvec::SmallVec;

use crate::base::compile_error::Result;
use crate::ir::{Builder, Gl, Id, Inst, Module, Rewrite, Scalar, View};
use crate::passes::ranges::{Floats, Interval, Range, Ranges};

/// One operand of an instruction that picks a part.
struct Index {
    /// Among the instruction's indices.
    position: usize,
    value: Id,
    /// The largest that is allowed.
    last: u32,
}

impl Index {
    fn allows(&self, interval: Interval) -> bool {
        interval.is_empty() || interval.is_natural() && interval.high <= i64::from(self.last)
    }
}

pub fn clamp(module: &mut Module) -> Result<()> {
    let doubtful: Vec<Index> = module.code().flat_map(|inst| doubtful_indices(module, inst)).collect();
    if doubtful.is_empty() {
        return Ok(());
    }
    // A float may be a NaN, so no index that is made from one is trusted.
    let are_all_proved = |ranges: &Ranges| doubtful.iter().all(|index| index.allows(ranges.interval(index.value)));
    let ranges = Ranges::find(module, Floats::None, &|_| Range::ANY, are_all_proved);
    module.rewrite(|b, inst| {
        for index in doubtful_indices(b, inst) {
            // A constant past the end would not compile, even in code that never runs.
            let interval = b.common_bits(index.value).map_or_else(|| ranges.interval(index.value), Interval::exactly);
            if !index.allows(interval) {
                inst.indices_mut()[index.position] = clamped(b, &index, interval);
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// All of an instruction's indices but the constants that are in range.
fn doubtful_indices(module: &Module, inst: &Inst) -> Vec<Index> {
    let (whole, indices) = match inst.view() {
        View::Access { base, indices } => (base, SmallVec::<Id, 4>::from(indices)),
        View::Pick { vector, index } => (vector, SmallVec::from([index])),
        _ => return Vec::new(),
    };
    let mut doubtful = Vec::new();
    let mut ty = module.ty(whole).clone();
    for (position, value) in indices.into_iter().enumerate() {
        let last = ty.size() - 1;
        let constant = module.common_bits(value).filter(|&constant| constant <= last);
        if constant.is_none() {
            doubtful.push(Index { position, value, last });
        }
        ty = ty.part(constant.unwrap_or(0));
    }
    doubtful
}

fn clamped(b: &mut Builder, index: &Index, interval: Interval) -> Id {
    let ty = b.ty(index.value).clone();
    let is_unsigned = ty.scalar() == Some(Scalar::Uint);
    if b.is_constant(index.value) {
        return b.int(if interval.is_natural() || is_unsigned { index.last as i32 } else { 0 });
    }
    let first = b.filled(&ty, 0);
    let last = b.filled(&ty, index.last);
    match (is_unsigned, interval.is_natural()) {
        (true, _) => b.builtin(Gl::UMin, &[index.value, last]),
        (false, true) => b.builtin(Gl::SMin, &[index.value, last]),
        (false, false) => b.builtin(Gl::SClamp, &[index.value, first, last]),
    }
}
