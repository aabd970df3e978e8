//! Operations on integers of up to 24 bits.

use super::run_of_ones;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Gl, Id, Inst, Op, Scalar};

/// `None` where the wide form is as cheap as any. An unsigned operation has no negative operand here.
pub fn compute(b: &mut Builder, inst: &Inst, operands: &[Id]) -> Result<Option<Id>> {
    let ty = b.result_type(inst).clone();
    if let Some(op) = native(inst.op) {
        return Ok(Some(b.op(op, ty, operands)));
    }
    if let Some(function) = inst.function().and_then(float_twin) {
        let floats: Vec<Id> = operands.iter().map(|&operand| b.convert(operand, Scalar::Float)).collect();
        let result = b.builtin(function, &floats);
        return Ok(Some(b.convert(result, Scalar::Int)));
    }
    Ok(Some(match (inst.op, operands) {
        (Op::Bitcast, &[value]) if ty.is_integer() => value,
        (Op::Not, &[value]) => {
            let all_ones = b.filled(&ty, u32::MAX);
            b.apply(Op::ISub, &[all_ones, value])
        }
        (Op::SMod | Op::UMod, &[value, divisor]) => match b.common_bits(divisor) {
            Some(divisor) if divisor.is_power_of_two() => field(b, value, [1.0, divisor as f32]),
            _ => b.helper("signed_modulo", operands)?,
        },
        (Op::ShiftLeftLogical, &[value, count]) => match b.common_bits(count) {
            Some(count @ 0..24) => {
                let factor = b.filled(&ty, 1 << count);
                b.apply(Op::IMul, &[value, factor])
            }
            _ => b.helper("narrow_shift_left", operands)?,
        },
        (Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[value, count]) => match b.common_bits(count) {
            Some(count @ 0..32) => {
                let value = b.convert(value, Scalar::Float);
                let shifted = floor_over(b, value, (1u32 << count) as f32);
                b.convert(shifted, Scalar::Int)
            }
            _ => b.helper("narrow_shift_right", operands)?,
        },
        (Op::BitwiseAnd, &[left, right]) => {
            let weights = |mask: Id| run_of_ones(b.common_bits(mask).filter(|&bits| bits as i32 >= 0)?);
            match (weights(left), weights(right)) {
                (_, Some(weights)) => field(b, left, weights),
                (Some(weights), _) => field(b, right, weights),
                (None, None) => return Ok(None),
            }
        }
        _ => return Ok(None),
    }))
}

fn native(op: Op) -> Option<Op> {
    Some(match op {
        Op::IAdd | Op::ISub | Op::IMul | Op::SNegate | Op::IEqual | Op::INotEqual => op,
        Op::SDiv | Op::UDiv => Op::SDiv,
        Op::ConvertFToS | Op::ConvertFToU => Op::ConvertFToS,
        Op::ConvertSToF | Op::ConvertUToF => Op::ConvertSToF,
        Op::SLessThan | Op::ULessThan => Op::SLessThan,
        Op::SLessThanEqual | Op::ULessThanEqual => Op::SLessThanEqual,
        Op::SGreaterThan | Op::UGreaterThan => Op::SGreaterThan,
        Op::SGreaterThanEqual | Op::UGreaterThanEqual => Op::SGreaterThanEqual,
        _ => return None,
    })
}

fn float_twin(function: Gl) -> Option<Gl> {
    Some(match function {
        Gl::SAbs => Gl::FAbs,
        Gl::SSign => Gl::FSign,
        Gl::SMin | Gl::UMin => Gl::FMin,
        Gl::SMax | Gl::UMax => Gl::FMax,
        Gl::SClamp | Gl::UClamp => Gl::FClamp,
        _ => return None,
    })
}

fn scaled(b: &mut Builder, value: Id, factor: f32) -> Id {
    let factor = b.filled_like(value, factor.to_bits());
    b.apply(Op::FMul, &[value, factor])
}

/// Exact, since the divisor is a power of two.
fn floor_over(b: &mut Builder, value: Id, divisor: f32) -> Id {
    let quotient = scaled(b, value, 1.0 / divisor);
    b.builtin(Gl::Floor, &[quotient])
}

/// The bits from the first weight to below the second.
fn field(b: &mut Builder, value: Id, weights: [f32; 2]) -> Id {
    let value = b.convert(value, Scalar::Float);
    let kept = weights.map(|weight| {
        if weight == 1.0 {
            return value;
        }
        let count = floor_over(b, value, weight);
        scaled(b, count, weight)
    });
    let field = b.apply(Op::FSub, &kept);
    b.convert(field, Scalar::Int)
}
