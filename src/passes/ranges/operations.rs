//! The range of an instruction's result, from those of its operands.

use smallvec::SmallVec;

use super::{Interval, Range, Span};
use crate::ir::{Gl, Id, Inst, Module, Op, Scalar, Type, View};

/// For an instruction that neither touches memory nor calls a function.
pub fn result(module: &Module, inst: &Inst, range_of: impl Fn(Id) -> Range) -> Range {
    let ty = module.result_type(inst);
    let operands: SmallVec<Range, 4> = inst.operands().iter().map(|&operand| range_of(operand)).collect();
    if let Some(moved) = moved(module, inst, &operands, &range_of) {
        return moved;
    }
    match ty {
        _ if ty.is_integer() => Range::of_integers(integers(module, inst, &operands)),
        Type::Vector(Scalar::Float, _) | Type::Matrix { .. } => floats(module, inst, &operands),
        _ => Range::ANY,
    }
}

/// For the instructions that only rearrange their operands.
fn moved(module: &Module, inst: &Inst, operands: &[Range], range_of: &impl Fn(Id) -> Range) -> Option<Range> {
    let ty = module.result_type(inst);
    let hull = |ranges: &[Range]| ranges.iter().copied().fold(Range::EMPTY, Range::hull);
    let is_vector = |id: Id| module.ty(id).scalar().is_some();
    // Every component of the operands, in order.
    let components = || -> SmallVec<Span, 8> {
        let each = inst.operands().iter().zip(operands);
        each.flat_map(|(&id, range)| range.floats.into_iter().take(module.ty(id).size() as usize)).collect()
    };
    let with_floats = |range: Range| Range { floats: range.floats, ..hull(operands) };
    Some(match inst.view() {
        View::Select { if_true, if_false, .. } => range_of(if_true).hull(range_of(if_false)),
        View::Phi { incoming } => incoming.iter().map(|&[value, _]| range_of(value)).fold(Range::EMPTY, Range::hull),
        View::Extract { whole, path: &[component] } if is_vector(whole) => {
            range_of(whole).component(component as usize)
        }
        View::Extract { whole, .. } | View::Pick { vector: whole, .. } => range_of(whole).mixed(),
        View::Other { operands: &[matrix] } if inst.op == Op::Transpose => range_of(matrix).mixed(),
        View::Shuffle { components: picked } => {
            let components = components();
            with_floats(Range::by_component(ty, |at| components[picked[at] as usize]))
        }
        View::Construct { .. } if is_vector(inst.value()) => {
            let components = components();
            with_floats(Range::by_component(ty, |at| components[at]))
        }
        View::Construct { .. } | View::Insert { .. } => hull(operands).mixed(),
        _ => return None,
    })
}

fn integers(module: &Module, inst: &Inst, operands: &[Range]) -> Interval {
    if let (Op::ConvertFToS | Op::ConvertFToU, [source]) = (inst.op, operands) {
        let size = module.result_type(inst).size() as usize;
        let span = source.floats.into_iter().take(size).fold(Span::EMPTY, Span::hull);
        return if span.is_empty() { Interval::FULL } else { span.truncated() };
    }
    let intervals: SmallVec<Interval, 4> = operands.iter().map(|operand| operand.integers).collect();
    let is_arithmetic = inst.operands().iter().all(|&operand| module.ty(operand).is_integer());
    let is_known = is_arithmetic && !intervals.iter().any(|interval| interval.is_empty());
    if is_known { Interval::of_operation(inst, &intervals) } else { Interval::FULL }
}

fn floats(module: &Module, inst: &Inst, operands: &[Range]) -> Range {
    let ty = module.result_type(inst);
    let whole = |interval: Interval| Range::of_floats(Span::new(interval.low as f64, interval.high as f64).rounded());
    match (inst.op, inst.function(), operands) {
        (Op::ConvertUToF, _, &[a]) if !a.integers.is_natural() => Range::of_floats(Span::new(0.0, 2f64.powi(32))),
        (Op::ConvertSToF | Op::ConvertUToF, _, &[a]) => whole(a.integers),
        (Op::Dot, _, &[a, b]) => {
            let size = inst.operands().iter().map(|&operand| module.ty(operand).size()).max().unwrap_or(0);
            let products = (0..size as usize).map(|at| a.floats[at].times(b.floats[at]));
            Range::of_floats(products.fold(Span::exactly(0.0), Span::plus))
        }
        (Op::MatrixTimesVector | Op::VectorTimesMatrix | Op::MatrixTimesMatrix, _, &[a, b]) => {
            Range::of_floats(a.span().times(b.span()).times(Span::new(1.0, 4.0)))
        }
        (_, Some(Gl::Length), &[a]) => Range::of_floats(Span::new(0.0, 2.0 * a.span().size()).map_roughly(|x| x)),
        _ => Range::by_component(ty, |at| {
            let spans: SmallVec<Span, 4> = operands.iter().map(|operand| operand.floats[at]).collect();
            if spans.iter().any(|span| span.is_empty()) { Span::ANY } else { component(inst, &spans) }
        }),
    }
}

/// For the instructions that work on each component alone. Any other may give anything.
fn component(inst: &Inst, operands: &[Span]) -> Span {
    match (inst.op, inst.function(), operands) {
        (Op::FNegate, _, &[a]) => a.negated(),
        (Op::FAdd, _, &[a, b]) => a.plus(b),
        (Op::FSub, _, &[a, b]) => a.plus(b.negated()),
        (Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar, _, &[a, b]) => a.times(b),
        (Op::FDiv, _, &[a, b]) => a.over(b),
        (Op::FMod, _, &[a, b]) => a.modulo(b),
        (_, Some(Gl::FAbs), &[a]) => a.abs(),
        (_, Some(Gl::Floor), &[a]) => a.map(f64::floor),
        (_, Some(Gl::Ceil), &[a]) => a.map(f64::ceil),
        (_, Some(Gl::Trunc), &[a]) => a.map(f64::trunc),
        (_, Some(Gl::Round | Gl::RoundEven), &[a]) => a.map(f64::floor).hull(a.map(f64::ceil)),
        (_, Some(Gl::FMin), &[a, b]) => a.min(b),
        (_, Some(Gl::FMax), &[a, b]) => a.max(b),
        (_, Some(Gl::FClamp), &[a, low, high]) => a.max(low).min(high),
        (_, Some(Gl::FMix), &[a, b, share]) => a.plus(b.plus(a.negated()).times(share)),
        (_, Some(Gl::Fract | Gl::Step), _) => Span::UNIT,
        (_, Some(Gl::SmoothStep), _) => Span::UNIT.rounded(),
        (_, Some(Gl::FSign), _) => Span::around_zero(1.0),
        (_, Some(Gl::Sin | Gl::Cos | Gl::Normalize), _) => Span::around_zero(1.0).map_roughly(|x| x),
        (_, Some(Gl::Sqrt), &[a]) => Span::new(0.0, a.size()).map_roughly(f64::sqrt),
        (_, Some(Gl::Exp2), &[a]) => a.map_roughly(f64::exp2),
        (_, Some(Gl::Exp), &[a]) => a.map_roughly(f64::exp),
        (_, Some(Gl::Pow), &[base, exponent]) if base.low > 0.0 => {
            base.map(f64::log2).times(exponent).map_roughly(f64::exp2)
        }
        _ => Span::ANY,
    }
}
