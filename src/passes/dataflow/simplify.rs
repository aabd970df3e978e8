//! Adds nodes with constants folded, and makes the assumptions that remove work from the pixel.

use super::{Dataflow, Kind, NodeId};
use crate::ir::{Gl, Op, Operation, SamplerName, Scalar, UniformName};
use crate::model::Semantic;

const ONE: u32 = 1f32.to_bits();

impl Dataflow<'_> {
    pub fn add_constant(&mut self, scalar: Scalar, bits: u32) -> NodeId {
        self.add(Kind::Constant(bits), scalar, &[])
    }

    pub fn add_float(&mut self, value: f32) -> NodeId {
        self.add_constant(Scalar::Float, value.to_bits())
    }

    /// The side of a sampler's texture, in texels.
    pub fn add_side(&mut self, sampler: &SamplerName, axis: usize) -> NodeId {
        let uniform = UniformName { name: sampler.size_name.clone(), semantic: Semantic::TextureSize };
        self.add(Kind::Uniform(uniform, axis as u32), Scalar::Float, &[])
    }

    /// The side of the target, in pixels.
    pub fn add_target_side(&mut self, axis: usize) -> NodeId {
        let uniform = UniformName { name: self.target_size_name.clone(), semantic: Semantic::TargetSize };
        self.add(Kind::Uniform(uniform, axis as u32), Scalar::Float, &[])
    }

    pub fn add_corner(&mut self, axis: usize) -> NodeId {
        self.add(Kind::Corner(axis), Scalar::Float, &[])
    }

    /// `value op constant`
    pub fn apply_constant(&mut self, op: Op, value: NodeId, constant: f32) -> NodeId {
        let constant = self.add_float(constant);
        self.apply_to_floats(op, &[value, constant])
    }

    /// The coordinate that lies `offset` texels past texel `index`, on a side of `side` texels.
    pub fn add_coordinate(&mut self, index: NodeId, offset: f32, side: NodeId) -> NodeId {
        let (position, one) = (self.apply_constant(Op::FAdd, index, offset), self.add_float(1.0));
        let texel_size = self.apply_to_floats(Op::FDiv, &[one, side]);
        self.apply_to_floats(Op::FMul, &[position, texel_size])
    }

    pub fn get_constant(&self, id: NodeId) -> Option<u32> {
        if let Kind::Constant(bits) = self.nodes[id].kind { Some(bits) } else { None }
    }

    /// The value that may be assumed of a node: the one that it has on both example screens.
    fn get_expected(&self, id: NodeId) -> Option<u32> {
        self.nodes[id].examples.and_then(|[large, small]| (large == small).then_some(large))
    }

    /// Returns the value of a node if it is a constant, or can be assumed to be one.
    pub fn assume(&mut self, id: NodeId) -> Option<u32> {
        let (bits, scalar) = (self.get_expected(id)?, self.nodes[id].scalar);
        if self.get_constant(id).is_none() {
            let condition = match (scalar, bits) {
                (Scalar::Bool, 0) => self.add(Kind::Apply(Op::LogicalNot.into()), Scalar::Bool, &[id]),
                (Scalar::Bool, _) => id,
                _ => {
                    let op = if scalar == Scalar::Float { Op::FOrdEqual } else { Op::IEqual };
                    let constant = self.add_constant(scalar, bits);
                    self.add(Kind::Apply(op.into()), Scalar::Bool, &[id, constant])
                }
            };
            if !self.guard.contains(&condition) {
                self.guard.push(condition);
            }
        }
        Some(bits)
    }

    /// Whether operand `index` is `bits`, which is assumed only if that saves work for each pixel.
    fn has_value(&mut self, operands: &[NodeId], index: usize, bits: u32) -> bool {
        let is_worth_assuming = operands.iter().any(|&operand| !self.nodes[operand].is_uniform());
        let id = operands[index];
        self.get_constant(id) == Some(bits)
            || is_worth_assuming && self.get_expected(id) == Some(bits) && self.assume(id).is_some()
    }

    pub fn apply_to_floats(&mut self, operation: impl Into<Operation>, operands: &[NodeId]) -> NodeId {
        self.apply(operation.into(), Scalar::Float, operands)
    }

    pub fn apply(&mut self, operation: Operation, scalar: Scalar, operands: &[NodeId]) -> NodeId {
        let simplified = self.simplify(operation, operands);
        simplified.unwrap_or_else(|| self.add_folded(Kind::Apply(operation), scalar, operands))
    }

    /// `operands` are the components of two vectors.
    pub fn add_dot(&mut self, operands: &[NodeId]) -> NodeId {
        match operands {
            [_, _] => self.apply_to_floats(Op::FMul, operands),
            _ => self.add_folded(Kind::Dot, Scalar::Float, operands),
        }
    }

    fn add_folded(&mut self, kind: Kind, scalar: Scalar, operands: &[NodeId]) -> NodeId {
        let id = self.add(kind, scalar, operands);
        let is_constant = operands.iter().all(|&operand| self.get_constant(operand).is_some());
        self.get_expected(id).filter(|_| is_constant).map_or(id, |bits| self.add_constant(scalar, bits))
    }

    /// Drivers apply the same rules to constants, although a NaN or an infinity would give another result.
    fn simplify(&mut self, Operation { op, function }: Operation, operands: &[NodeId]) -> Option<NodeId> {
        let mut find_operand = |bits: u32| (0..2).find(|&index| self.has_value(operands, index, bits));
        Some(match (op, function) {
            (Op::LogicalAnd | Op::LogicalOr, _) => {
                let deciding = u32::from(op == Op::LogicalOr);
                match find_operand(deciding) {
                    Some(_) => self.add_constant(Scalar::Bool, deciding),
                    None => operands[1 - find_operand(1 - deciding)?],
                }
            }
            (Op::FMul, _) if find_operand(0).is_some() => self.add_float(0.0),
            (Op::FMul, _) => operands[1 - (0..2).find(|&index| self.get_constant(operands[index]) == Some(ONE))?],
            (Op::FAdd, _) => operands[1 - (0..2).find(|&index| self.get_constant(operands[index]) == Some(0))?],
            (Op::FSub, _) if self.get_constant(operands[1]) == Some(0) => operands[0],
            (Op::FDiv, _) if self.get_constant(operands[1]) == Some(ONE) => operands[0],
            (_, Some(Gl::Pow)) if self.has_value(operands, 1, ONE) => operands[0],
            (_, Some(Gl::FMix)) if self.has_value(operands, 2, 0) => operands[0],
            (_, Some(Gl::FMix)) if self.has_value(operands, 2, ONE) => operands[1],
            (_, Some(Gl::Step)) => {
                // As a comparison, it takes one bit of a table. Drivers give 0 for a NaN.
                let is_reached = self.apply(Op::FOrdGreaterThanEqual.into(), Scalar::Bool, &[operands[1], operands[0]]);
                let [zero, one] = [0.0, 1.0].map(|value| self.add_float(value));
                self.select(None, [is_reached, one, zero])
            }
            _ => return None,
        })
    }

    pub fn select(&mut self, branch: Option<u32>, operands @ [_, if_true, if_false]: [NodeId; 3]) -> NodeId {
        if if_true == if_false || self.has_value(&operands, 0, 1) {
            if_true
        } else if self.has_value(&operands, 0, 0) {
            if_false
        } else {
            self.add(Kind::Select(branch), self.nodes[if_true].scalar, &operands)
        }
    }
}
