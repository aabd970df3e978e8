//! No dialect has arrays of arrays. Each array type that is an element of another is wrapped in a struct, everywhere.

use rustc_hash::FxHashSet;

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Constant, Kind, Module, Rewrite, Type, View};

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let mut inner: FxHashSet<Type> = FxHashSet::default();
    module.values.values().for_each(|value| find_inner(&value.ty, &mut inner));
    if inner.is_empty() {
        return Ok(());
    }
    let old_types = module.values.map(|_, value| value.ty.clone());
    module.retype(|ty| wrapped(ty, &inner));
    for id in old_types.ids().filter(|&id| inner.contains(&old_types[id])) {
        if let Some(elements) = module.as_constant(id).cloned() {
            let array = module.constant(module.ty(id).part(0), elements);
            module.values[id].kind = Kind::Constant(Constant::Composite([array].into()));
        }
    }

    module.rewrite(|b, inst| {
        match inst.view() {
            View::Access { base, indices } => {
                let zero = b.int(0);
                let number = |index| b.common_bits(index).unwrap_or(0);
                inst.set_indices(&through_wrappers(&old_types[base], indices, zero, number, &inner));
            }
            View::Extract { whole, path } | View::Insert { whole, path, .. } => {
                inst.set_path(&through_wrappers(&old_types[whole], path, 0, |index| index, &inner));
            }
            View::Construct { parts } if inner.contains(&old_types[inst.value()]) => {
                let array = b.construct(b.result_type(inst).part(0), parts);
                inst.set_parts(&[array]);
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

/// A path into a value of the old type `whole`, with a step of `zero` into each wrapper.
fn through_wrappers<Step: Copy>(
    whole: &Type,
    path: &[Step],
    zero: Step,
    number: impl Fn(Step) -> u32,
    inner: &FxHashSet<Type>,
) -> Vec<Step> {
    let mut ty = whole.clone();
    let mut steps = Vec::new();
    for &step in path {
        if inner.contains(&ty) {
            steps.push(zero);
        }
        steps.push(step);
        ty = ty.part(number(step));
    }
    steps
}

fn find_inner(ty: &Type, inner: &mut FxHashSet<Type>) {
    match ty {
        Type::Array(element, _) => {
            inner.extend(matches!(**element, Type::Array(..)).then(|| (**element).clone()));
            find_inner(element, inner);
        }
        Type::Struct(members) => members.iter().for_each(|member| find_inner(member, inner)),
        _ => {}
    }
}

fn wrapped(ty: &Type, inner: &FxHashSet<Type>) -> Type {
    let new = match ty {
        Type::Array(element, length) => Type::Array(wrapped(element, inner).into(), *length),
        Type::Struct(members) => Type::Struct(members.iter().map(|member| wrapped(member, inner)).collect()),
        other => return other.clone(),
    };
    if inner.contains(ty) { Type::Struct([new].into()) } else { new }
}
