//! What arithmetic gives, and what it costs. The unit is one addition, multiplication or both.

use super::graph::{Cell, Cells, Cost, Graph};
use crate::ir::{Gl, Inst, Module, Op, Operation, evaluate};

const ZERO: Cell = Cell::Known(0);
const ONE: Cell = Cell::Known(1f32.to_bits());

/// `operands` has the scalars of each of the instruction's operands.
pub fn apply(graph: &mut Graph, module: &Module, inst: &Inst, operands: &[&Cells]) -> Cells {
    let size = module.result_type(inst).scalars() as usize;
    match (inst.op, operands) {
        (Op::Dot, [left, right]) => Cells::from([sum_of_products(graph, left.iter().zip(right.iter()))]),
        (Op::MatrixTimesVector, [matrix, vector]) => {
            let row = |at: usize| matrix.iter().skip(at).step_by(size);
            (0..size).map(|at| sum_of_products(graph, row(at).zip(vector.iter()))).collect()
        }
        (Op::VectorTimesMatrix, [vector, matrix]) => {
            let columns = matrix.chunks(vector.len().max(1));
            columns.map(|column| sum_of_products(graph, column.iter().zip(vector.iter()))).collect()
        }
        (Op::Any | Op::All, [vector]) => {
            let decider = Cell::Known(u32::from(inst.op == Op::Any));
            let is_decided = vector.contains(&decider);
            let is_known = vector.iter().all(|cell| cell.bits().is_some());
            Cells::from([match vector.first() {
                _ if is_decided => decider,
                Some(&first) if is_known => first,
                _ => graph.step(inst.op, Cost::Operations(vector.len() as u32), vector),
            }])
        }
        _ if mixes_components(inst) => {
            let inputs: Vec<Cell> = operands.iter().flat_map(|cells| cells.iter().copied()).collect();
            let cost = Cost::Operations(2 * inputs.len() as u32 + get_operation_cost(inst.operation()));
            smallvec::from_elem(graph.step((inst.op, inst.function()), cost, &inputs), size)
        }
        _ => {
            // A scalar stands for each component.
            let component =
                |cells: &Cells, at: usize| cells.get(at).or(cells.first()).copied().unwrap_or(Cell::Constant);
            let inputs = |at: usize| operands.iter().map(|cells| component(cells, at)).collect::<Cells>();
            (0..size).map(|at| scalar(graph, inst, &inputs(at))).collect()
        }
    }
}

fn mixes_components(inst: &Inst) -> bool {
    use Gl::{Cross, Determinant, Distance, FaceForward, Length, MatrixInverse, Normalize, Reflect, Refract};
    let mixers = [Cross, Determinant, Distance, FaceForward, Length, MatrixInverse, Normalize, Reflect, Refract];
    matches!(inst.op, Op::MatrixTimesMatrix | Op::Transpose | Op::OuterProduct)
        || inst.function().is_some_and(|function| mixers.contains(&function))
}

fn sum_of_products<'a>(graph: &mut Graph, pairs: impl Iterator<Item = (&'a Cell, &'a Cell)>) -> Cell {
    let factors: Vec<Cell> = pairs.filter(|&(&a, &b)| a != ZERO && b != ZERO).flat_map(|(&a, &b)| [a, b]).collect();
    let product = |[a, b]: &[Cell; 2]| Some(f32::from_bits(a.bits()?) * f32::from_bits(b.bits()?));
    match factors.as_chunks().0.iter().map(product).sum() {
        Some(sum) => Cell::float(sum),
        None => graph.step(Op::Dot, Cost::Operations(factors.len() as u32 / 2), &factors),
    }
}

fn scalar(graph: &mut Graph, inst: &Inst, inputs: &[Cell]) -> Cell {
    let operation = inst.operation();
    let bits = [0, 1, 2].map(|index| inputs.get(index).map_or(Some(0), |cell| cell.bits()));
    let known = || evaluate_inexactly(operation, [bits[0]?, bits[1]?, bits[2]?]);
    let found = known().map(Cell::Known).or_else(|| simplified(inst, inputs));
    found.unwrap_or_else(|| graph.step(operation, Cost::Operations(get_operation_cost(operation)), inputs))
}

/// Goes beyond [`evaluate`], to the functions whose last bits differ between GPUs.
pub fn evaluate_inexactly(operation: Operation, [a, b, c]: [u32; 3]) -> Option<u32> {
    if let Some(exact) = evaluate(operation, a, b) {
        return Some(exact);
    }
    let [x, y, z] = [a, b, c].map(f32::from_bits);
    let [i, j, k] = [a, b, c].map(u32::cast_signed);
    let number = match (operation.op, operation.function) {
        (_, Some(Gl::SAbs)) => return Some(i.unsigned_abs()),
        (_, Some(Gl::SMin)) => return Some(i.min(j).cast_unsigned()),
        (_, Some(Gl::SMax)) => return Some(i.max(j).cast_unsigned()),
        (_, Some(Gl::SClamp)) => return Some(i.max(j).min(k).cast_unsigned()),
        (_, Some(Gl::UMin)) => return Some(a.min(b)),
        (_, Some(Gl::UMax)) => return Some(a.max(b)),
        (_, Some(Gl::UClamp)) => return Some(a.max(b).min(c)),
        (Op::LogicalAnd, _) => return Some(a & b),
        (Op::LogicalOr, _) => return Some(a | b),
        (Op::FMod, _) => x - y * (x / y).floor(),
        (Op::MatrixTimesScalar, _) => x * y,
        (_, Some(Gl::FClamp)) => x.max(y).min(z),
        (_, Some(Gl::FMix)) => x + (y - x) * z,
        (_, Some(Gl::Step)) => f32::from(y >= x),
        (_, Some(Gl::FSign)) => f32::from(x > 0.0) - f32::from(x < 0.0),
        (_, Some(Gl::Fract)) => x - x.floor(),
        (_, Some(Gl::Sqrt)) => x.sqrt(),
        (_, Some(Gl::InverseSqrt)) => x.sqrt().recip(),
        (_, Some(Gl::Radians)) => x.to_radians(),
        (_, Some(Gl::SmoothStep)) => {
            let share = ((z - x) / (y - x)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        }
        // The system's own would round differently from one system to the next.
        (_, Some(Gl::Pow)) => libm::powf(x, y),
        (_, Some(Gl::Exp)) => libm::expf(x),
        (_, Some(Gl::Exp2)) => libm::exp2f(x),
        (_, Some(Gl::Log)) => libm::logf(x),
        (_, Some(Gl::Log2)) => libm::log2f(x),
        (_, Some(Gl::Sin)) => libm::sinf(x),
        (_, Some(Gl::Cos)) => libm::cosf(x),
        (_, Some(Gl::Tan)) => libm::tanf(x),
        (_, Some(Gl::Asin)) => libm::asinf(x),
        (_, Some(Gl::Acos)) => libm::acosf(x),
        (_, Some(Gl::Atan)) => libm::atanf(x),
        (_, Some(Gl::Atan2)) => libm::atan2f(x, y),
        _ => return None,
    };
    number.is_finite().then_some(number.to_bits())
}

/// What every driver makes of a step with one telling constant.
fn simplified(inst: &Inst, inputs: &[Cell]) -> Option<Cell> {
    const TRUE: Cell = Cell::Known(1);
    Some(match (inst.op, inst.function(), inputs) {
        (Op::FMul | Op::VectorTimesScalar | Op::IMul | Op::LogicalAnd, _, &[ZERO, _] | &[_, ZERO]) => ZERO,
        (Op::FMul | Op::VectorTimesScalar, _, &[ONE, other] | &[other, ONE]) => other,
        (Op::FAdd | Op::IAdd | Op::LogicalOr, _, &[ZERO, other] | &[other, ZERO]) => other,
        (Op::LogicalAnd, _, &[TRUE, other] | &[other, TRUE]) => other,
        (Op::LogicalOr, _, &[TRUE, _] | &[_, TRUE]) => TRUE,
        (Op::FSub, _, &[other, ZERO]) | (Op::FDiv, _, &[other, ONE]) | (_, Some(Gl::Pow), &[other, ONE]) => other,
        (Op::Select, _, &[TRUE, chosen, _] | &[ZERO, _, chosen]) => chosen,
        (_, Some(Gl::FMix), &[chosen, _, ZERO] | &[_, chosen, ONE]) => chosen,
        _ => return None,
    })
}

pub fn get_operation_cost(operation: Operation) -> u32 {
    use Gl::*;
    match (operation.op, operation.function) {
        (Op::Bitcast | Op::FNegate, _) | (_, Some(FAbs)) => 0,
        (_, Some(FClamp | FMix | Fract | Step)) => 2,
        (Op::FDiv | Op::FMod, _) | (_, Some(Sqrt | InverseSqrt | Length | Distance | Normalize)) => 4,
        (Op::SDiv | Op::UDiv | Op::SMod | Op::UMod, _) | (_, Some(SmoothStep)) => 8,
        (_, Some(Exp | Exp2 | Log | Log2)) => 16,
        (_, Some(Pow | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)) => 32,
        _ => 1,
    }
}
