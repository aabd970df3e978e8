//! Integers for a dialect whose `int` may be a float in disguise and has no `%`, shifts or bit operations.
//!
//! A narrow value, of up to 24 bits, stays an `int`; a `uint` is the `int` with the same bits. A wide value becomes a
//! `vec2` of its 16-bit halves, and a wide vector a matrix with one such column per component.

mod groups;
mod inputs;
mod narrow;
mod wide;
mod widths;

pub use widths::NARROW_LIMIT;

use self::groups::Groups;
use self::inputs::Varyings;
use self::widths::Widths;
use super::ranges::{Floats, Ranges};
use super::{Lowered, Variant};
use crate::base::compile_error::Result;
use crate::ir::{Builder, Constant, Gl, Id, IdMap, Inst, Module, Op, Rewrite, Scalar, Storage, Type, View};

struct Integers<'a> {
    widths: Widths<'a>,
    /// As they were before the pass.
    types: IdMap<Type>,
    /// What stands for each integer, in the representation that its range calls for.
    current: IdMap<Id>,
}

fn represent(ty: &Type, is_wide: bool) -> Type {
    ty.map(&|ty| match ty.size() {
        _ if !ty.is_integer() => ty,
        size if !is_wide => Type::Vector(Scalar::Int, size),
        1 => Type::floats(2),
        columns => Type::Matrix { columns, rows: 2 },
    })
}

/// The ranges of a vertex stage's integers, before anything is lowered.
pub fn vertex_ranges(module: &Module) -> Ranges {
    let input = |variable| inputs::range(module, variable, &Varyings::default());
    Ranges::find(module, Floats::Converted, &input, |_| false)
}

pub fn lower(Lowered { stages, .. }: &mut Lowered, _: &Variant) -> Result<()> {
    // A varying may feed an integer that is made from a float.
    let needs_varyings = stages.fragment.code().any(|inst| matches!(inst.op, Op::ConvertFToS | Op::ConvertFToU));
    let floats = if needs_varyings { Floats::ConvertedAndOutputs } else { Floats::Converted };
    let varyings = lower_stage(&mut stages.vertex, floats, &Varyings::default())?;
    lower_stage(&mut stages.fragment, Floats::Converted, &varyings).map(drop)
}

/// Returns the ranges of the stage's outputs, if `floats` asks for them.
fn lower_stage(module: &mut Module, floats: Floats, received: &Varyings) -> Result<Varyings> {
    let has_integers = module.code().flat_map(Inst::ids).any(|id| module.ty(id).holds_integer());
    let are_outputs_wanted = floats == Floats::ConvertedAndOutputs;
    let mut sent = Varyings::default();
    if !has_integers && !are_outputs_wanted {
        return Ok(sent);
    }
    let groups = Groups::of_module(module);
    let input = |variable| inputs::range(module, variable, received);
    let ranges = Ranges::find(module, floats, &input, |ranges| !Widths::new(module, &groups, ranges).has_wide());
    if are_outputs_wanted {
        for (variable, storage) in module.used_variables() {
            if let Storage::Output(slot) = storage {
                sent.insert(slot.location, ranges.output(variable));
            }
        }
    }
    if has_integers {
        let widths = Widths::new(module, &groups, &ranges);
        change_representation(module, widths)?;
    }
    Ok(sent)
}

fn change_representation(module: &mut Module, widths: Widths) -> Result<()> {
    let types = module.values.map(|_, value| value.ty.clone());
    let mut integers = Integers { widths, types, current: module.values.map(|id, _| id) };
    for id in module.values.ids() {
        if !integers.holds(id) || module.is_constant(id) {
            continue;
        }
        let is_wide = integers.widths.is_wide(id);
        module.values[id].ty = represent(module.ty(id), is_wide);
        let initializer = module.initializer(id).map(|constant| represent_constant(module, constant, is_wide));
        module.set_initializer(id, initializer);
    }
    module.rewrite(|b, inst| {
        // The helpers that this pass adds are ready as they are.
        let is_helper = integers.types.get(b.current_function()).is_none();
        if is_helper { Ok(Rewrite::Keep) } else { integers.rewrite(b, inst) }
    })
}

fn represent_constant(module: &mut Module, id: Id, is_wide: bool) -> Id {
    let ty = module.ty(id).clone();
    match module.as_constant(id).cloned() {
        _ if !ty.holds_integer() => id,
        Some(Constant::Bits(bits)) if is_wide => module.floats(&[(bits & 0xffff) as f32, (bits >> 16) as f32]),
        // A large constant has a narrow destination only in code that never runs.
        Some(Constant::Bits(bits)) => module.int((bits as i32).clamp(-NARROW_LIMIT as i32, NARROW_LIMIT as i32)),
        Some(Constant::Composite(parts)) => {
            let parts = parts.iter().map(|&part| represent_constant(module, part, is_wide)).collect();
            module.constant(represent(&ty, is_wide), Constant::Composite(parts))
        }
        _ => id,
    }
}

impl Integers<'_> {
    fn holds(&self, id: Id) -> bool {
        self.types.get(id).is_some_and(Type::holds_integer)
    }

    fn is_wide(&self, id: Id) -> bool {
        self.holds(id) && self.widths.is_wide(id)
    }

    /// An operand in the given representation. One that holds no integer is as it was.
    fn operand(&self, b: &mut Builder, id: Id, is_wide: bool) -> Result<Id> {
        if !self.holds(id) {
            return Ok(id);
        }
        if b.is_constant(id) {
            return Ok(represent_constant(b, id, is_wide));
        }
        wide::coerce(b, self.current[id], self.types[id].size(), self.widths.is_wide(id), is_wide)
    }

    fn operands(&self, b: &mut Builder, inst: &Inst, is_wide: bool) -> Result<Vec<Id>> {
        inst.operands().iter().map(|&operand| self.operand(b, operand, is_wide)).collect()
    }

    /// Makes `value`, of the given representation, the instruction's result.
    fn result(&mut self, b: &mut Builder, inst: &Inst, value: Id, is_wide: bool) -> Result<Rewrite> {
        let result = inst.value();
        if !self.holds(result) {
            return Ok(Rewrite::Replace(value));
        }
        self.current[result] = wide::coerce(b, value, self.types[result].size(), is_wide, self.widths.is_wide(result))?;
        Ok(Rewrite::Remove)
    }

    fn rewrite(&mut self, b: &mut Builder, inst: &mut Inst) -> Result<Rewrite> {
        if !inst.ids().any(|id| self.holds(id)) {
            return Ok(Rewrite::Keep);
        }
        let gives_vector = inst.result.is_some_and(|result| self.types[result].is_integer());
        let gives_wide = inst.result.is_some_and(|result| self.is_wide(result));
        let all = |is_wide: bool| vec![is_wide; inst.operands().len()];
        // Instructions that only move integers keep their shape, with each operand as its destination wants it.
        let are_wanted_wide: Vec<bool> = match inst.view() {
            View::Load { pointer } if gives_vector => {
                let value = b.load(pointer);
                return self.result(b, inst, value, self.is_wide(pointer));
            }
            View::Extract { whole, path } if gives_vector => {
                let is_wide = self.is_wide(whole);
                let whole = self.operand(b, whole, is_wide)?;
                let part = b.extract(whole, path);
                return self.result(b, inst, part, is_wide);
            }
            View::Pick { vector, index } if gives_vector => {
                let component = self.pick(b, vector, index)?;
                return self.result(b, inst, component, self.is_wide(vector));
            }
            View::Shuffle { .. } | View::Construct { .. } | View::Select { .. } if gives_vector && gives_wide => {
                let value = self.rearrange(b, inst)?;
                return self.result(b, inst, value, true);
            }
            View::Access { base, indices } => {
                [self.is_wide(base)].into_iter().chain(indices.iter().map(|_| false)).collect()
            }
            View::Pick { .. } => all(false),
            View::Load { pointer } | View::Store { pointer, .. } => all(self.is_wide(pointer)),
            View::Extract { whole, .. } => all(self.is_wide(whole)),
            View::Construct { .. } | View::Insert { .. } | View::Shuffle { .. } | View::Select { .. } => {
                all(gives_wide)
            }
            View::Return { .. } => all(self.is_wide(b.current_function())),
            View::Call { callee, .. } => {
                [callee].iter().chain(&*b.parameters(callee)).map(|&id| self.is_wide(id)).collect()
            }
            _ => return self.compute(b, inst),
        };
        for (operand, is_wide) in inst.operands_mut().iter_mut().zip(are_wanted_wide) {
            *operand = self.operand(b, *operand, is_wide)?;
        }
        Ok(Rewrite::Keep)
    }

    fn compute(&mut self, b: &mut Builder, inst: &Inst) -> Result<Rewrite> {
        let integers = || inst.ids().filter(|&id| self.holds(id));
        let may_have_wrapped = is_unsigned(inst) && !integers().all(|id| self.widths.interval(id).is_natural());
        if !may_have_wrapped && !integers().any(|id| self.widths.is_wide(id)) {
            let operands = self.operands(b, inst, false)?;
            if let Some(value) = narrow::compute(b, inst, &operands)? {
                return self.result(b, inst, value, false);
            }
        }
        let operands = self.operands(b, inst, true)?;
        let is_integer: Vec<bool> = inst.operands().iter().map(|&operand| self.holds(operand)).collect();
        match wide::compute(b, inst, &operands, &is_integer, &self.types[inst.value()])? {
            Some(value) => self.result(b, inst, value, true),
            // The pass `allowed-instructions` names it.
            None => Ok(Rewrite::Keep),
        }
    }

    /// A component of a vector, in that vector's representation.
    fn pick(&self, b: &mut Builder, vector: Id, index: Id) -> Result<Id> {
        let is_wide = self.is_wide(vector);
        let vector = self.operand(b, vector, is_wide)?;
        let index = self.operand(b, index, false)?;
        if !is_wide {
            return Ok(b.pick(vector, index));
        }
        // Only a variable's columns have a computed index.
        let copy = b.local_copy(vector);
        let column = b.element_pointer(copy, index);
        Ok(b.load(column))
    }

    /// The vector instructions that have no matrix form.
    fn rearrange(&self, b: &mut Builder, inst: &Inst) -> Result<Id> {
        // Every component of the integer operands, in order.
        let mut lanes = Vec::new();
        for &operand in inst.operands().iter().filter(|&&operand| self.holds(operand)) {
            let value = self.operand(b, operand, true)?;
            lanes.extend((0..self.types[operand].size()).map(|index| wide::lane(b, value, index)));
        }
        let lanes: Vec<Id> = match inst.view() {
            View::Shuffle { components } => components.iter().map(|&index| lanes[index as usize]).collect(),
            View::Select { condition, .. } => {
                let (if_true, if_false) = lanes.split_at(lanes.len() / 2);
                let select = |(index, (&if_true, &if_false))| {
                    let condition = b.part(condition, index);
                    b.select(condition, if_true, if_false)
                };
                (0..).zip(if_true.iter().zip(if_false)).map(select).collect()
            }
            _ => lanes,
        };
        Ok(wide::join(b, &lanes))
    }
}

/// Whether it reads a negative `int` as a large number.
fn is_unsigned(inst: &Inst) -> bool {
    matches!(inst.function(), Some(Gl::UMin | Gl::UMax | Gl::UClamp))
        || matches!(inst.op, Op::UDiv | Op::UMod | Op::ShiftRightLogical | Op::ConvertUToF)
        || matches!(inst.op, Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual)
}

/// For a mask that is one run of ones: the weights of its lowest bit, and of the bit above its highest.
fn run_of_ones(mask: u32) -> Option<[f32; 2]> {
    let low = u64::from(mask.isolate_lowest_one()).max(1);
    let high = u64::from(mask) + low;
    high.is_power_of_two().then_some([low as f32, high as f32])
}
