//! For a dialect that lacks them: `transpose`, `outerProduct`, and non-square matrices, which become a struct of their columns.

use rustc_hash::FxHashSet;

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Id, Inst, Module, Op, Rewrite, Type, View};

fn is_oblong(ty: &Type) -> bool {
    matches!(ty, Type::Matrix { columns, rows } if columns != rows)
}

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let has_oblong = module.code().flat_map(Inst::ids).any(|id| module.ty(id).contains(&is_oblong));
    module.rewrite(|b, inst| Ok(by_columns(b, inst).map_or(Rewrite::Keep, Rewrite::Replace)))?;
    if !has_oblong {
        return Ok(());
    }
    // A struct has no computed index, so these become arrays.
    let indexed = with_computed_index(module);
    let replacement = |ty: Type| match ty {
        _ if !is_oblong(&ty) => ty,
        _ if indexed.contains(&ty) => Type::Array(ty.part(0).into(), ty.size()),
        _ => Type::Struct(vec![ty.part(0); ty.size() as usize].into()),
    };
    module.retype(|ty| ty.map(&replacement));
    Ok(())
}

/// The result of an operation that the dialect lacks.
fn by_columns(b: &mut Builder, inst: &Inst) -> Option<Id> {
    let has_oblong = |b: &Builder| inst.ids().any(|id| is_oblong(b.ty(id)));
    let scaled = |b: &mut Builder, vector, factor| b.apply(Op::VectorTimesScalar, &[vector, factor]);
    let parts = match (inst.op, inst.operands()) {
        (Op::Transpose, &[matrix]) => rows(b, matrix),
        (Op::OuterProduct, &[column, row]) => each(b, row, |b, factor| scaled(b, column, factor)),
        (Op::MatrixTimesScalar, &[matrix, factor]) if has_oblong(b) => {
            each(b, matrix, |b, column| scaled(b, column, factor))
        }
        (Op::VectorTimesMatrix, &[vector, matrix]) if has_oblong(b) => {
            each(b, matrix, |b, column| b.op(Op::Dot, Type::FLOAT, &[vector, column]))
        }
        (Op::MatrixTimesMatrix, &[left, right]) if has_oblong(b) => {
            each(b, right, |b, column| times_vector(b, left, column))
        }
        (Op::MatrixTimesVector, &[matrix, vector]) if has_oblong(b) => return Some(times_vector(b, matrix, vector)),
        _ => return None,
    };
    Some(b.construct(b.result_type(inst).clone(), &parts))
}

/// The oblong types whose columns are picked by an index that is not constant.
fn with_computed_index(module: &Module) -> FxHashSet<Type> {
    let mut indexed = FxHashSet::default();
    for inst in module.code() {
        let View::Access { base, indices } = inst.view() else { continue };
        let mut ty = module.ty(base).clone();
        for &index in indices {
            let constant = module.common_bits(index);
            if constant.is_none() && is_oblong(&ty) {
                indexed.insert(ty.clone());
            }
            ty = ty.part(constant.unwrap_or(0));
        }
    }
    indexed
}

fn rows(b: &mut Builder, matrix: Id) -> Vec<Id> {
    let columns = b.parts(matrix);
    let row_count = b.ty(matrix).part(0).size();
    let row = |index| {
        let components: Vec<Id> = columns.iter().map(|&column| b.part(column, index)).collect();
        b.construct(Type::floats(columns.len() as u32), &components)
    };
    (0..row_count).map(row).collect()
}

fn each(b: &mut Builder, whole: Id, change: impl Fn(&mut Builder, Id) -> Id) -> Vec<Id> {
    b.parts(whole).into_iter().map(|part| change(b, part)).collect()
}

fn times_vector(b: &mut Builder, matrix: Id, vector: Id) -> Id {
    let mut sum = None;
    for (column, factor) in b.parts(matrix).into_iter().zip(b.parts(vector)) {
        let term = b.apply(Op::VectorTimesScalar, &[column, factor]);
        sum = Some(sum.map_or(term, |sum| b.apply(Op::FAdd, &[sum, term])));
    }
    sum.expect("a matrix has columns")
}
