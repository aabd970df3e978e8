//! Replaces the built-in functions that a dialect lacks.

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Gl, Id, Inst, Kind, Module, Op, Rewrite, Scalar, Type};
use crate::model::Capability;

pub fn lower(module: &mut Module, variant: &Variant) -> Result<()> {
    module.rewrite(|b, inst| {
        if let Some(name) = helper_for(inst, variant) {
            return Ok(Rewrite::Replace(b.helper(name, inst.operands())?));
        }
        inst.op = match inst.op {
            // The dialects leave the choice of a fine or a coarse derivative to the driver.
            Op::DPdxFine | Op::DPdxCoarse => Op::DPdx,
            Op::DPdyFine | Op::DPdyCoarse => Op::DPdy,
            Op::FwidthFine | Op::FwidthCoarse => Op::Fwidth,
            other => other,
        };
        Ok(expand(b, inst, variant)?.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

/// The helper that takes an instruction's arguments and gives its result.
fn helper_for(inst: &Inst, variant: &Variant) -> Option<&'static str> {
    let is_old = !variant.has(Capability::NewerFunctions);
    Some(match inst.op {
        // Otherwise it is lowered with the other integer operations.
        Op::SMod if variant.has(Capability::WideIntegers) => "signed_modulo",
        Op::BitFieldSExtract | Op::BitFieldUExtract => "field_extract",
        Op::BitFieldInsert => "field_insert",
        Op::BitReverse => "reverse_bits",
        Op::BitCount => "count_bits",
        _ => match inst.function()? {
            // GLSL leaves the halves of `round` to the driver, and desktop drivers round them to even.
            Gl::Round | Gl::RoundEven if is_old => "round_even",
            Gl::Trunc if is_old => "truncate",
            Gl::Sinh if is_old => "hyperbolic_sine",
            Gl::Cosh if is_old => "hyperbolic_cosine",
            Gl::Tanh if is_old => "hyperbolic_tangent",
            Gl::Asinh if is_old => "area_sine",
            Gl::Acosh if is_old => "area_cosine",
            Gl::Atanh if is_old => "area_tangent",
            Gl::Determinant if is_old => "matrix_determinant",
            Gl::MatrixInverse if is_old => "matrix_inverse",
            Gl::FindILsb => "lowest_bit",
            Gl::FindUMsb => "highest_bit",
            Gl::FindSMsb => "highest_signed_bit",
            // es300 has these six, but computes with their floats in mediump.
            Gl::PackUnorm2x16 => "pack_unorm16",
            Gl::PackSnorm2x16 => "pack_snorm16",
            Gl::PackHalf2x16 => "pack_half",
            Gl::UnpackUnorm2x16 => "unpack_unorm16",
            Gl::UnpackSnorm2x16 => "unpack_snorm16",
            Gl::UnpackHalf2x16 if !variant.has(Capability::HalfUnpacking) => "unpack_half",
            Gl::PackUnorm4x8 => "pack_unorm8",
            Gl::PackSnorm4x8 => "pack_snorm8",
            Gl::UnpackUnorm4x8 => "unpack_unorm8",
            Gl::UnpackSnorm4x8 => "unpack_snorm8",
            _ => return None,
        },
    })
}

fn expand(b: &mut Builder, inst: &Inst, variant: &Variant) -> Result<Option<Id>> {
    let is_old = !variant.has(Capability::NewerFunctions);
    let operands = inst.operands();
    // Each of these gives a struct of two.
    let pair = |b: &mut Builder, parts: [Id; 2]| b.construct(b.result_type(inst).clone(), &parts);
    let extended = |b: &mut Builder, low: Op, high: &'static str| {
        let parts = [b.apply(low, operands), b.helper(high, operands)?];
        Ok(pair(b, parts))
    };
    Ok(Some(match (inst.op, inst.function(), operands) {
        (Op::IAddCarry, ..) => extended(b, Op::IAdd, "carry_of_sum")?,
        (Op::ISubBorrow, ..) => extended(b, Op::ISub, "borrow_of_difference")?,
        (Op::UMulExtended, ..) => extended(b, Op::IMul, "high_product")?,
        (Op::SMulExtended, ..) => extended(b, Op::IMul, "high_signed_product")?,
        (Op::IsNan, _, &[x]) if is_old => b.op(Op::FUnordNotEqual, b.result_type(inst).clone(), &[x, x]),
        (Op::IsInf, _, &[x]) if is_old => {
            let largest = b.filled_like(x, f32::MAX.to_bits());
            let size = b.builtin(Gl::FAbs, &[x]);
            b.op(Op::FOrdGreaterThan, b.ty(x).with_scalar(Scalar::Bool), &[size, largest])
        }
        (_, Some(Gl::UnpackHalf2x16), _) => {
            // The variable is highp, so what is computed from the result is too.
            let (mut unpack, halves) = (inst.clone(), b.add(Type::floats(2), Kind::Result));
            unpack.result = Some(halves);
            b.code.push(unpack);
            let copy = b.local_copy(halves);
            b.load(copy)
        }
        (_, Some(Gl::Fma), &[x, factor, term]) => {
            let product = b.apply(Op::FMul, &[x, factor]);
            b.apply(Op::FAdd, &[product, term])
        }
        (_, Some(Gl::ModfStruct), &[x]) => {
            let whole = if is_old { b.helper("truncate", &[x])? } else { b.builtin(Gl::Trunc, &[x]) };
            let fraction = b.apply(Op::FSub, &[x, whole]);
            pair(b, [fraction, whole])
        }
        (_, Some(Gl::Ldexp), &[x, exponent]) => by_component(b, "load_exponent", &[x, exponent])?,
        (_, Some(Gl::FrexpStruct), &[x]) => {
            let exponent = by_component(b, "split_exponent", &[x])?;
            let inverse = b.apply(Op::SNegate, &[exponent]);
            let significand = by_component(b, "load_exponent", &[x, inverse])?;
            pair(b, [significand, exponent])
        }
        _ => return Ok(None),
    }))
}

fn by_component(b: &mut Builder, helper: &'static str, args: &[Id]) -> Result<Id> {
    let mut results = Vec::new();
    for index in 0..b.ty(args[0]).size() {
        let components: Vec<Id> = args.iter().map(|&arg| b.part(arg, index)).collect();
        results.push(b.helper(helper, &components)?);
    }
    let ty = Type::Vector(b.ty(results[0]).scalar().expect("a scalar"), results.len() as u32);
    Ok(b.construct(ty, &results))
}
