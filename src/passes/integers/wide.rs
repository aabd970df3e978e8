//! Operations on 32-bit integers held as pairs of floats, one component at a time.

use super::run_of_ones;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Gl, Id, Inst, Op, Scalar, Type};

/// One component of a wide scalar or vector.
pub fn lane(b: &mut Builder, value: Id, index: u32) -> Id {
    if matches!(b.ty(value), Type::Matrix { .. }) { b.part(value, index) } else { value }
}

pub fn join(b: &mut Builder, lanes: &[Id]) -> Id {
    match *lanes {
        [only] => only,
        _ => b.construct(Type::Matrix { columns: lanes.len() as u32, rows: 2 }, lanes),
    }
}

/// Changes the representation of a scalar or vector of `size` components.
pub fn coerce(b: &mut Builder, value: Id, size: u32, is_wide: bool, wanted: bool) -> Result<Id> {
    if is_wide == wanted {
        return Ok(value);
    }
    let value = if wanted { b.convert(value, Scalar::Float) } else { value };
    let mut parts = Vec::new();
    for index in 0..size {
        let (part, helper) =
            if wanted { (b.part(value, index), "wide_from_whole") } else { (lane(b, value, index), "wide_to_signed") };
        parts.push(b.helper(helper, &[part])?);
    }
    if wanted {
        return Ok(join(b, &parts));
    }
    let floats = b.construct(Type::floats(size), &parts);
    Ok(b.convert(floats, Scalar::Int))
}

/// `result` is the instruction's type before lowering. `None` for an instruction that has no wide form.
pub fn compute(b: &mut Builder, inst: &Inst, args: &[Id], is_integer: &[bool], result: &Type) -> Result<Option<Id>> {
    let mut parts = Vec::new();
    for index in 0..result.size() {
        let component = |(&arg, &is_integer)| if is_integer { lane(b, arg, index) } else { b.part(arg, index) };
        let args: Vec<Id> = args.iter().zip(is_integer).map(component).collect();
        parts.push(match (inst.op, comparison(inst.op), &args[..]) {
            (_, Some((helper, test)), _) => {
                let order = b.helper(helper, &args)?;
                let zero = b.floats(&[0.0]);
                b.compare(test, order, zero)
            }
            (Op::Bitcast, _, &[float]) if is_integer == [false] => b.helper("wide_from_bits", &[float])?,
            (Op::Bitcast, _, &[bits]) if !result.is_integer() => b.helper("wide_to_bits", &[bits])?,
            (Op::Bitcast, _, &[bits]) => bits,
            (Op::BitwiseAnd, _, &[left, right]) => and(b, left, right)?,
            _ => match helper_for(inst) {
                Some(helper) => b.helper(helper, &args)?,
                None => return Ok(None),
            },
        });
    }
    Ok(Some(if result.is_integer() { join(b, &parts) } else { b.construct(result.clone(), &parts) }))
}

/// Most masks are a run of ones, which takes a fraction of the general case's work.
fn and(b: &mut Builder, first: Id, second: Id) -> Result<Id> {
    for (value, mask) in [(first, second), (second, first)] {
        let run_of = |half: u32| run_of_ones(f32::from_bits(half) as u32);
        if let Some(&[low_half, high_half]) = b.bits(mask).as_deref()
            && let (Some(low_run), Some(high_run)) = (run_of(low_half), run_of(high_half))
        {
            let [starts, ends] = [0, 1].map(|end| b.floats(&[low_run[end], high_run[end]]));
            return b.helper("wide_field", &[value, starts, ends]);
        }
    }
    b.helper("wide_and", &[first, second])
}

fn comparison(op: Op) -> Option<(&'static str, Op)> {
    let is_signed = matches!(op, Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual);
    let test = match op {
        Op::IEqual => Op::FOrdEqual,
        Op::INotEqual => Op::FUnordNotEqual,
        Op::SLessThan | Op::ULessThan => Op::FOrdLessThan,
        Op::SLessThanEqual | Op::ULessThanEqual => Op::FOrdLessThanEqual,
        Op::SGreaterThan | Op::UGreaterThan => Op::FOrdGreaterThan,
        Op::SGreaterThanEqual | Op::UGreaterThanEqual => Op::FOrdGreaterThanEqual,
        _ => return None,
    };
    Some((if is_signed { "wide_signed_order" } else { "wide_order" }, test))
}

fn helper_for(inst: &Inst) -> Option<&'static str> {
    Some(match inst.op {
        Op::IAdd => "wide_add",
        Op::ISub => "wide_subtract",
        Op::IMul => "wide_multiply",
        Op::SNegate => "wide_negate",
        Op::UDiv => "wide_divide",
        Op::SDiv => "wide_signed_divide",
        Op::UMod => "wide_modulo",
        Op::SMod => "wide_signed_modulo",
        Op::BitwiseOr => "wide_or",
        Op::BitwiseXor => "wide_xor",
        Op::Not => "wide_not",
        Op::ShiftLeftLogical => "wide_shift_left",
        Op::ShiftRightLogical => "wide_shift_right",
        Op::ShiftRightArithmetic => "wide_signed_shift_right",
        Op::ConvertFToS | Op::ConvertFToU => "wide_from_float",
        Op::ConvertSToF => "wide_to_signed",
        Op::ConvertUToF => "wide_to_unsigned",
        _ => match inst.function()? {
            Gl::SAbs => "wide_abs",
            Gl::SSign => "wide_sign",
            Gl::UMin => "wide_min",
            Gl::UMax => "wide_max",
            Gl::UClamp => "wide_clamp",
            Gl::SMin => "wide_signed_min",
            Gl::SMax => "wide_signed_max",
            Gl::SClamp => "wide_signed_clamp",
            _ => return None,
        },
    })
}
