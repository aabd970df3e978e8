//! Finds the components of a vertex stage's outputs that are short expressions of attributes and uniforms, and copies
//! those into the fragment stage. It reads inlined SSA form.

use rustc_hash::FxHashMap;

use crate::base::compile_error::Result;
use crate::ir::{Builder, Component, DefUse, Id, Inst, Kind, Module, Storage, View, find_source};
use crate::model::Feed;
use crate::passes::program_properties::find_final_value;
use crate::passes::stage_io::corner_input;

/// The most definitions that are followed for one component.
const MAX_STEPS: usize = 256;

pub struct Expressions<'a> {
    vertex: &'a Module,
    def_use: DefUse<'a>,
}

impl<'a> Expressions<'a> {
    pub fn new(vertex: &'a Module) -> Self {
        Self { vertex, def_use: DefUse::new(vertex) }
    }

    /// The value of one component of an output, and how many operations compute it.
    pub fn find(&self, output: Id, path: &[u32], index: u32) -> Option<(Component, usize)> {
        let mut value = find_final_value(self.vertex, &self.def_use, output)?;
        for &part in path {
            value = self.find_part(value, part)?;
        }
        let mut steps = MAX_STEPS;
        let component = self.skip_copies((value, index), &mut steps)?;
        Some((component, self.count_operations(component.0, &mut steps)?))
    }

    fn find_part(&self, mut aggregate: Id, index: u32) -> Option<Id> {
        loop {
            match self.def_use.definition(aggregate)?.view() {
                View::Construct { parts } => return Some(parts[index as usize]),
                View::Insert { part, path: &[own], .. } if own == index => return Some(part),
                View::Insert { whole, path, .. } if path[0] != index => aggregate = whole,
                _ => return None,
            }
        }
    }

    fn skip_copies(&self, component: Component, steps: &mut usize) -> Option<Component> {
        find_source(self.vertex, &self.def_use, component, steps)
    }

    /// The attribute or uniform that a load reads, and the component if it reads only one.
    fn find_variable(&self, pointer: Id) -> Option<(Id, Option<u32>)> {
        let (variable, index) = match self.def_use.definition(pointer).map(Inst::view) {
            Some(View::Access { base, indices: &[index] }) => (base, Some(self.vertex.common_bits(index)?)),
            _ => (pointer, None),
        };
        let is_known = match self.vertex.storage(variable)? {
            Storage::Input(_) => self.vertex.feed == Feed::Quad,
            other => matches!(other, Storage::Uniform(_)),
        };
        is_known.then_some((variable, index))
    }

    fn count_operations(&self, value: Id, steps: &mut usize) -> Option<usize> {
        if self.vertex.is_constant(value) {
            return Some(0);
        }
        match self.def_use.definition(value)?.view() {
            View::Load { pointer } => self.find_variable(pointer).map(|_| 0),
            View::Other { operands } => {
                let mut count = 1;
                for &operand in operands {
                    for index in 0..self.vertex.ty(operand).size() {
                        count += self.count_operations(self.skip_copies((operand, index), steps)?.0, steps)?;
                    }
                }
                Some(count)
            }
            _ => None,
        }
    }

    /// Computes a result of [`Self::find`] at `corner`. `copies` has the values that are computed there already.
    pub fn copy(
        &self,
        b: &mut Builder,
        (value, index): Component,
        corner: Id,
        copies: &mut FxHashMap<Id, Id>,
    ) -> Result<Id> {
        if !copies.contains_key(&value) {
            let copy = self.copy_value(b, value, corner, copies)?;
            copies.insert(value, copy);
        }
        Ok(b.part(copies[&value], index))
    }

    fn copy_value(&self, b: &mut Builder, value: Id, corner: Id, copies: &mut FxHashMap<Id, Id>) -> Result<Id> {
        const CHECKED: &str = "`find` has accepted it";
        let ty = self.vertex.ty(value).clone();
        if let Some(bits) = self.vertex.bits(value) {
            return Ok(b.vector(ty.scalar().expect(CHECKED), &bits));
        }
        let mut inst = self.def_use.definition(value).expect(CHECKED).clone();
        if let View::Load { pointer } = inst.view() {
            let (variable, index) = self.find_variable(pointer).expect(CHECKED);
            let ty = self.vertex.ty(variable).clone();
            let whole = match self.vertex.storage(variable).expect(CHECKED) {
                &Storage::Input(slot) => {
                    let input = b.variable(Storage::Private, ty);
                    corner_input(b, input, slot, corner)?
                }
                uniform => b.load_global(uniform.clone(), ty),
            };
            return Ok(index.map_or(whole, |index| b.part(whole, index)));
        }
        for operand in inst.operands_mut() {
            let mut parts = Vec::new();
            for index in 0..self.vertex.ty(*operand).size() {
                let source = self.skip_copies((*operand, index), &mut { MAX_STEPS }).expect(CHECKED);
                parts.push(self.copy(b, source, corner, copies)?);
            }
            *operand = b.construct(self.vertex.ty(*operand).clone(), &parts);
        }
        let copy = b.add(ty, Kind::Result);
        (inst.result, inst.line) = (Some(copy), None);
        b.code.push(inst);
        Ok(copy)
    }
}
