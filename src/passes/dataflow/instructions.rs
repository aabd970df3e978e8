//! Turns one instruction on vectors, matrices or aggregates into scalar nodes.

use std::ops::Range;
use std::rc::Rc;

use super::trace::Scalars;
use super::{Dataflow, Kind, NodeId, Read};
use crate::ir::{Gl, ImageUse, Inst, Module, Op, Operation, Scalar, Storage, Type, View};

/// `None` for a type that holds a sampler.
pub fn list_scalar_types(ty: &Type) -> Option<Vec<Scalar>> {
    Some(match ty {
        &Type::Vector(scalar, size) => vec![scalar; size as usize],
        Type::Matrix { .. } => vec![Scalar::Float; ty.scalars() as usize],
        Type::Array(element, length) => list_scalar_types(element)?.repeat(*length as usize),
        Type::Struct(members) => members.iter().map(list_scalar_types).collect::<Option<Vec<_>>>()?.concat(),
        Type::Void | Type::Sampler | Type::Foreign(_) => return None,
    })
}

/// The scalars of the part at `path`. `None` if an index is out of range.
pub fn find_part(ty: &Type, path: &[u32]) -> Option<Range<usize>> {
    let (mut start, mut ty) = (0, ty.clone());
    for &index in path {
        (index < ty.size()).then_some(())?;
        start += match &ty {
            Type::Struct(members) => members[..index as usize].iter().map(Type::scalars).sum(),
            _ => index * ty.part(0).scalars(),
        } as usize;
        ty = ty.part(index);
    }
    Some(start..start + ty.scalars() as usize)
}

pub fn compare_index(flow: &mut Dataflow, index: NodeId, constant: u32) -> NodeId {
    let constant = flow.add_constant(flow.nodes[index].scalar, constant);
    flow.apply(Op::IEqual.into(), Scalar::Bool, &[index, constant])
}

/// `operands` has each operand but a sampler. `None` for an instruction that has no nodes.
pub fn scalarize(flow: &mut Dataflow, module: &Module, inst: &Inst, operands: &[Scalars]) -> Option<Scalars> {
    let ty = module.result_type(inst);
    Some(match inst.view() {
        View::Construct { .. } => operands.iter().flatten().copied().collect(),
        View::Extract { whole, path } => Scalars::from(&operands[0][find_part(module.ty(whole), path)?]),
        View::Insert { path, .. } => {
            let mut whole = operands[1].clone();
            whole[find_part(ty, path)?].copy_from_slice(&operands[0]);
            whole
        }
        View::Shuffle { components } => {
            let joined = operands.concat();
            components.iter().map(|&index| joined.get(index as usize).copied()).collect::<Option<_>>()?
        }
        View::Pick { .. } => {
            let pick = |other, (index, &own)| {
                let condition = compare_index(flow, operands[1][0], index);
                flow.select(None, [condition, own, other])
            };
            Scalars::from([(1..).zip(&operands[0][1..]).fold(operands[0][0], pick)])
        }
        View::Select { .. } => {
            let select = |index| flow.select(None, [0, 1, 2].map(|operand| get_component(&operands[operand], index)));
            (0..operands[1].len()).map(select).collect()
        }
        View::Image(image) => scalarize_read(flow, module, inst, image, operands)?,
        View::Other { operands: &[left, _] } if inst.op == Op::MatrixTimesMatrix => {
            let columns = operands[1].chunks(module.ty(left).size() as usize);
            columns.flat_map(|column| multiply_matrix(flow, &operands[0], column)).collect()
        }
        _ => scalarize_arithmetic(flow, inst.operation(), ty, operands)?,
    })
}

/// A scalar stands for each component.
fn get_component(value: &[NodeId], index: usize) -> NodeId {
    value[index.min(value.len() - 1)]
}

fn scalarize_read(
    flow: &mut Dataflow,
    module: &Module,
    inst: &Inst,
    image: ImageUse,
    operands: &[Scalars],
) -> Option<Scalars> {
    let Storage::Sampler(sampler) = module.storage(image.sampler)? else { return None };
    flow.context.textures.get(&*sampler.name)?;
    if inst.op == Op::ImageQuerySizeLod {
        (flow.get_constant(operands[0][0]) == Some(0)).then_some(())?;
        let sides = [0, 1].map(|axis| flow.add_side(sampler, axis));
        return Some(sides.map(|side| flow.apply(Op::ConvertFToS.into(), Scalar::Int, &[side])).into());
    }
    let has_vectors_only = inst.operands()[1..].iter().all(|&id| module.ty(id).scalar().is_some());
    let scalar =
        module.result_type(inst).scalar().filter(|_| has_vectors_only && module.result_type(inst).size() == 4)?;
    let read = Read {
        sampler: sampler.clone(),
        op: inst.op,
        mask: image.mask,
        operand_sizes: operands.iter().map(|operand| operand.len() as u32).collect(),
        argument_count: image.arguments.len(),
    };
    let read = flow.add(Kind::Read(Rc::new(read)), scalar, &operands.concat());
    Some((0..4).map(|channel| flow.add(Kind::Channel(channel), scalar, &[read])).collect())
}

fn apply_to_components(flow: &mut Dataflow, operation: Operation, scalar: Scalar, operands: &[&[NodeId]]) -> Scalars {
    let size = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
    let list_operands = |index| Scalars::from_iter(operands.iter().map(|operand| get_component(operand, index)));
    (0..size).map(|index| flow.apply(operation, scalar, &list_operands(index))).collect()
}

fn apply_to_vectors(flow: &mut Dataflow, op: Op, left: &[NodeId], right: &[NodeId]) -> Scalars {
    apply_to_components(flow, op.into(), Scalar::Float, &[left, right])
}

fn multiply_matrix(flow: &mut Dataflow, matrix: &[NodeId], vector: &[NodeId]) -> Scalars {
    let columns = matrix.chunks(matrix.len() / vector.len()).zip(vector);
    let terms = Vec::from_iter(columns.map(|(column, &factor)| apply_to_vectors(flow, Op::FMul, column, &[factor])));
    terms.into_iter().reduce(|sum, term| apply_to_vectors(flow, Op::FAdd, &sum, &term)).unwrap_or_default()
}

fn find_length(flow: &mut Dataflow, vector: &[NodeId]) -> NodeId {
    if vector.len() == 1 {
        return flow.apply_to_floats(Gl::FAbs, vector);
    }
    let square = flow.add_dot(&vector.repeat(2));
    flow.apply_to_floats(Gl::Sqrt, &[square])
}

fn scalarize_arithmetic(flow: &mut Dataflow, operation: Operation, ty: &Type, operands: &[Scalars]) -> Option<Scalars> {
    use Gl::*;
    Some(match (operation.op, operation.function, operands) {
        (Op::Dot, ..) => Scalars::from([flow.add_dot(&operands.concat())]),
        (Op::VectorTimesScalar | Op::MatrixTimesScalar, _, [left, right]) => {
            apply_to_vectors(flow, Op::FMul, left, right)
        }
        (Op::MatrixTimesVector, _, [matrix, vector]) => multiply_matrix(flow, matrix, vector),
        (Op::VectorTimesMatrix, _, [vector, matrix]) => {
            matrix.chunks(vector.len()).map(|column| flow.add_dot(&[vector, column].concat())).collect()
        }
        (Op::Transpose, _, [matrix]) => {
            let row_count = ty.size() as usize;
            (0..row_count).flat_map(|row| matrix.iter().skip(row).step_by(row_count).copied()).collect()
        }
        (Op::Any | Op::All, _, [vector]) => {
            let op = if operation.op == Op::Any { Op::LogicalOr } else { Op::LogicalAnd };
            vector
                .iter()
                .copied()
                .reduce(|all, own| flow.apply(op.into(), Scalar::Bool, &[all, own]))
                .into_iter()
                .collect()
        }
        (_, Some(Length), [vector]) => Scalars::from([find_length(flow, vector)]),
        (_, Some(Distance), [left, right]) => {
            let difference = apply_to_vectors(flow, Op::FSub, left, right);
            Scalars::from([find_length(flow, &difference)])
        }
        (_, Some(Normalize), [vector]) if vector.len() > 1 => {
            let square = flow.add_dot(&vector.repeat(2));
            let factor = flow.apply_to_floats(InverseSqrt, &[square]);
            apply_to_vectors(flow, Op::FMul, vector, &[factor])
        }
        (_, Some(Cross), [left, right]) => {
            let rotate = |vector: &[NodeId], count: usize| [0, 1, 2].map(|index| vector[(index + count) % 3]);
            let [first, second] =
                [(1, 2), (2, 1)].map(|(a, b)| apply_to_vectors(flow, Op::FMul, &rotate(left, a), &rotate(right, b)));
            apply_to_vectors(flow, Op::FSub, &first, &second)
        }
        (_, Some(Normalize | FaceForward | Reflect | Refract | Determinant), _) => return None,
        // The rest work by component, unless a size differs as it does in packing.
        _ => {
            let has_size = |operand: &Scalars| operand.len() == ty.size() as usize;
            let scalar = ty.scalar().filter(|_| !operands.is_empty() && operands.iter().all(has_size))?;
            apply_to_components(flow, operation, scalar, &Vec::from_iter(operands.iter().map(|own| &own[..])))
        }
    })
}
