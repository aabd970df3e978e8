//! Evaluates instructions on constants, where every GPU would get the same result.

use smallvec::SmallVec;

use super::{Constant, Gl, Id, Inst, Module, Op, Operation, Type, View};

/// The value of an instruction, if it can be known.
pub fn fold(module: &mut Module, inst: &Inst) -> Option<Id> {
    let are_all_constant = || inst.operands().iter().all(|&operand| module.is_constant(operand));
    match inst.view() {
        View::Select { condition, if_true, if_false } => {
            Some(if module.common_bits(condition)? != 0 { if_true } else { if_false })
        }
        View::Other { operands: &[a, b] } if matches!(inst.op, Op::LogicalAnd | Op::LogicalOr) => {
            let (constant, other) = if module.is_constant(a) { (a, b) } else { (b, a) };
            let decides = (module.common_bits(constant)? != 0) == (inst.op == Op::LogicalOr);
            Some(if decides { constant } else { other })
        }
        _ if inst.result.is_none() || !are_all_constant() => None,
        View::Extract { whole, path } => constant_part(module, whole, path),
        View::Construct { parts } if is_aggregate(module.result_type(inst)) => {
            Some(module.constant(module.result_type(inst).clone(), Constant::Composite(parts.into())))
        }
        _ => fold_components(module, inst),
    }
}

fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Matrix { .. } | Type::Array(..) | Type::Struct(_))
}

/// For an instruction on scalar and vector constants.
fn fold_components(module: &mut Module, inst: &Inst) -> Option<Id> {
    let ty = module.result_type(inst).clone();
    let scalar = ty.scalar()?;
    let operands: SmallVec<_, 2> = inst.operands().iter().map(|&id| module.bits(id)).collect::<Option<_>>()?;
    let joined = operands.concat();
    let bits: Vec<u32> = match inst.view() {
        View::Construct { .. } => joined,
        View::Shuffle { components } => {
            components.iter().map(|&at| joined.get(at as usize).copied()).collect::<Option<_>>()?
        }
        _ => {
            // A scalar stands for each component, and an operand that is not there for 0.
            let operand = |which: usize, at: usize| operands.get(which).map_or(0, |bits| bits[at.min(bits.len() - 1)]);
            (0..ty.size() as usize)
                .map(|at| evaluate(inst.operation(), operand(0, at), operand(1, at)))
                .collect::<Option<_>>()?
        }
    };
    Some(module.vector(scalar, &bits))
}

pub fn constant_part(module: &Module, whole: Id, path: &[u32]) -> Option<Id> {
    path.iter().try_fold(whole, |id, &index| match module.as_constant(id)? {
        Constant::Composite(parts) => parts.get(index as usize).copied(),
        _ => None,
    })
}

/// One component of the result, from those of the first two operands.
pub fn evaluate(operation: Operation, a: u32, b: u32) -> Option<u32> {
    let i = a as i32;
    let j = b as i32;
    let x = f32::from_bits(a);
    let y = f32::from_bits(b);
    // GLSL has no literal for an infinity or a NaN.
    let float = |value: f32| value.is_finite().then_some(value.to_bits());
    let truth = |value: bool| Some(u32::from(value));
    match operation.op {
        Op::IAdd => Some(a.wrapping_add(b)),
        Op::ISub => Some(a.wrapping_sub(b)),
        Op::IMul => Some(a.wrapping_mul(b)),
        Op::SNegate => Some(a.wrapping_neg()),
        Op::SDiv => i.checked_div(j).map(|quotient| quotient as u32),
        Op::UDiv => a.checked_div(b),
        Op::UMod => a.checked_rem(b),
        Op::SMod => i.checked_rem(j).map(|r| if r != 0 && (r < 0) != (j < 0) { r + j } else { r } as u32),
        Op::BitwiseAnd => Some(a & b),
        Op::BitwiseOr => Some(a | b),
        Op::BitwiseXor => Some(a ^ b),
        Op::Not => Some(!a),
        Op::ShiftLeftLogical => a.checked_shl(b),
        Op::ShiftRightLogical => a.checked_shr(b),
        Op::ShiftRightArithmetic => i.checked_shr(b).map(|shifted| shifted as u32),
        Op::Bitcast => x.is_finite().then_some(a),
        Op::IEqual | Op::LogicalEqual => truth(a == b),
        Op::INotEqual | Op::LogicalNotEqual => truth(a != b),
        Op::LogicalNot => truth(a == 0),
        Op::SLessThan => truth(i < j),
        Op::SLessThanEqual => truth(i <= j),
        Op::SGreaterThan => truth(i > j),
        Op::SGreaterThanEqual => truth(i >= j),
        Op::ULessThan => truth(a < b),
        Op::ULessThanEqual => truth(a <= b),
        Op::UGreaterThan => truth(a > b),
        Op::UGreaterThanEqual => truth(a >= b),
        Op::FOrdEqual => truth(x == y),
        Op::FUnordNotEqual => truth(x != y),
        Op::FOrdLessThan => truth(x < y),
        Op::FOrdLessThanEqual => truth(x <= y),
        Op::FOrdGreaterThan => truth(x > y),
        Op::FOrdGreaterThanEqual => truth(x >= y),
        Op::FAdd => float(x + y),
        Op::FSub => float(x - y),
        Op::FMul | Op::VectorTimesScalar => float(x * y),
        Op::FDiv => float(x / y),
        Op::FNegate => float(-x),
        Op::ConvertSToF => float(i as f32),
        Op::ConvertUToF => float(a as f32),
        Op::ConvertFToS => (x.abs() < 2f32.powi(31)).then_some(x as i32 as u32),
        Op::ConvertFToU => (0.0..2f32.powi(32)).contains(&x).then_some(x as u32),
        _ => match operation.function? {
            Gl::FAbs => float(x.abs()),
            Gl::Floor => float(x.floor()),
            Gl::Ceil => float(x.ceil()),
            Gl::Trunc => float(x.trunc()),
            Gl::Round | Gl::RoundEven => float(x.round_ties_even()),
            Gl::FMin => float(x.min(y)),
            Gl::FMax => float(x.max(y)),
            _ => None,
        },
    }
}
