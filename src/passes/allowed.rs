//! Fails on what is left that a dialect lacks. SPIRV-Cross would write it as if it existed, or inexactly.

use super::Variant;
use super::integers::NARROW_LIMIT;
use crate::base::compile_error::Result;
use crate::ir::{Gl, Id, Module, Op, Scalar, Type};
use crate::model::{Capabilities, Capability};

/// Fails on live code that uses a type which no dialect has.
pub fn check_types(module: &mut Module) -> Result<()> {
    for inst in module.code() {
        if let Some(foreign) = inst.ids().find_map(|id| module.ty(id).foreign_part()) {
            return Err(module.unsupported(inst, format!("no dialect can express {foreign}")));
        }
    }
    Ok(())
}

pub fn check_instructions(module: &mut Module, variant: &Variant) -> Result<()> {
    for inst in module.code() {
        let mut needed = inst.function().map_or_else(|| needed_for(inst.op), needed_for_function);
        if !variant.has(Capability::WideIntegers) && !inst.ids().all(|id| is_narrow(module, id)) {
            needed = needed.map(|needed| needed.with(&[Capability::WideIntegers]));
        }
        if needed.is_some_and(|needed| variant.capabilities.cover(needed)) {
            continue;
        }
        let construct = inst.function().map_or_else(|| format!("Op{:?}", inst.op), |function| format!("{function:?}"));
        let message = match needed.and_then(Capabilities::first_dialect) {
            Some(other) => format!("{} cannot express this use of `{construct}`; {other} can", variant.dialect_name),
            None => format!("no dialect can express `{construct}`"),
        };
        return Err(module.unsupported(inst, message));
    }
    Ok(())
}

/// Without wide integers, an `int` may be a float in disguise, and there is no `uint`.
fn is_narrow(module: &Module, id: Id) -> bool {
    match module.ty(id) {
        Type::Vector(Scalar::Uint, _) => false,
        Type::Vector(Scalar::Int, _) => {
            module.bits(id).into_iter().flatten().all(|bits| i64::from(bits as i32).abs() <= NARROW_LIMIT)
        }
        _ => true,
    }
}

/// `None` if no dialect has it.
#[rustfmt::skip]
fn needed_for(op: Op) -> Option<Capabilities> {
    use Op::*;
    let needed: &[self::Capability] = match op {
        Load | Store | AccessChain | FunctionCall | Phi | Select | Kill | Return | ReturnValue | Unreachable
        | Branch | BranchConditional | SelectionMerge | LoopMerge
        | CompositeConstruct | CompositeExtract | CompositeInsert | VectorShuffle | VectorExtractDynamic
        | FAdd | FSub | FMul | FDiv | FMod | FNegate | Dot | DPdx | DPdy | Fwidth | ImageSampleImplicitLod
        | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
        | FOrdEqual | FUnordNotEqual | FOrdLessThan | FOrdLessThanEqual | FOrdGreaterThan | FOrdGreaterThanEqual
        | IAdd | ISub | IMul | SDiv | SNegate | ConvertFToS | ConvertSToF
        | IEqual | INotEqual | SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual
        | LogicalAnd | LogicalOr | LogicalNot | LogicalEqual | LogicalNotEqual | Any | All => &[],
        Transpose | OuterProduct => &[self::Capability::AllMatrices],
        Switch => &[self::Capability::SwitchStatements],
        IsNan | IsInf => &[self::Capability::NewerFunctions],
        Bitcast | ConvertFToU | ConvertUToF | UDiv | UMod
        | ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual
        | BitwiseAnd | BitwiseOr | BitwiseXor | Not | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic
        => &[self::Capability::WideIntegers],
        ImageSampleExplicitLod | ImageFetch | ImageQuerySizeLod => &[self::Capability::MipLevels],
        _ => return None,
    };
    Some(Capabilities::default().with(needed))
}

#[rustfmt::skip]
fn needed_for_function(function: Gl) -> Option<Capabilities> {
    use Gl::*;
    let needed: &[Capability] = match function {
        FAbs | FSign | Floor | Ceil | Fract | FMin | FMax | FClamp | FMix | Step | SmoothStep
        | Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log | Exp2 | Log2
        | Sqrt | InverseSqrt | Length | Distance | Cross | Normalize | FaceForward | Reflect | Refract => &[],
        Round | RoundEven | Trunc | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Determinant | MatrixInverse
        => &[Capability::NewerFunctions],
        UnpackHalf2x16 => &[Capability::HalfUnpacking],
        SAbs | SSign | SMin | SMax | SClamp | UMin | UMax | UClamp => &[Capability::WideIntegers],
        _ => return None,
    };
    Some(Capabilities::default().with(needed))
}
