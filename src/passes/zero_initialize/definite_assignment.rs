//! Definite assignment: finds the variables that may be read before they are assigned.
//!
//! Each scalar of a variable has a bit, which is set where every path has assigned it. A back edge can only carry more
//! bits than its loop's header has, so one pass in block order reaches the fixed point.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Stage;
use crate::ir::{ControlFlow, Function, Id, Inst, Module, Storage, Type, View};

/// A variable with more scalars than this has one bit, which only a store of all of it sets.
const MAX_TRACKED_SCALARS: u32 = 256;

/// The bits that a pointer may lead to.
#[derive(Clone)]
struct Extent {
    bits: Range<usize>,
    /// Whether it leads to all of them.
    is_exact: bool,
}

/// What a call does to the globals, whose bits come first, and to the parameters that it takes by reference.
struct Summary {
    early_reads: FixedBitSet,
    set: FixedBitSet,
    /// One for each parameter.
    parameters: Vec<Option<Extent>>,
}

struct DefiniteAssignment<'a> {
    module: &'a Module,
    /// Of variables, parameters and the pointers into them.
    extents: FxHashMap<Id, Extent>,
    global_bits: usize,
    summaries: FxHashMap<Id, Summary>,
    uninitialized: FxHashSet<Id>,
}

/// Callees must come before their callers.
pub fn find_uninitialized_variables(module: &Module) -> FxHashSet<Id> {
    let mut analysis = DefiniteAssignment {
        module,
        extents: FxHashMap::default(),
        global_bits: 0,
        summaries: FxHashMap::default(),
        uninitialized: FxHashSet::default(),
    };
    let mut globals = module.used_variables();
    globals.retain(|(id, storage)| {
        matches!(storage, Storage::Private | Storage::Output(_)) && module.initializer(*id).is_none()
    });
    analysis.global_bits = globals.iter().fold(0, |next_bit, &(id, _)| analysis.allocate_bits(id, next_bit));
    module.functions.iter().for_each(|function| analysis.summarize_function(function));

    let Summary { early_reads, set, .. } = &analysis.summaries[&module.entry];
    for (variable, storage) in globals {
        let bits = analysis.extents[&variable].bits.clone();
        // The fragment stage's colour starts at zero in any case.
        let is_varying = module.stage == Stage::Vertex && matches!(storage, Storage::Output(_));
        if early_reads.contains_any_in_range(bits.clone()) || is_varying && !set.contains_all_in_range(bits) {
            analysis.uninitialized.insert(variable);
        }
    }
    analysis.uninitialized
}

impl DefiniteAssignment<'_> {
    /// Returns the bit after the variable's last.
    fn allocate_bits(&mut self, variable: Id, first_bit: usize) -> usize {
        let scalars = self.module.ty(variable).scalars();
        let end = first_bit + if scalars <= MAX_TRACKED_SCALARS { scalars as usize } else { 1 };
        self.extents.insert(variable, Extent { bits: first_bit..end, is_exact: true });
        end
    }

    fn summarize_function(&mut self, function: &Function) {
        let module = self.module;
        let parameters = module.parameters(function.id);
        let by_reference = parameters.iter().filter(|&&parameter| module.is_reference(parameter));
        let mut bit_count = by_reference.fold(self.global_bits, |next_bit, &id| self.allocate_bits(id, next_bit));
        let mut locals = Vec::new();
        for &id in function.code().flat_map(Inst::operands) {
            let lacks_initializer = module.is_local(id) && module.initializer(id).is_none();
            if lacks_initializer && !self.extents.contains_key(&id) {
                bit_count = self.allocate_bits(id, bit_count);
                locals.push(id);
            }
        }

        let (early_reads, set) = self.analyze_blocks(function, bit_count);
        let is_read_early = |id: &Id| early_reads.contains_any_in_range(self.extents[id].bits.clone());
        self.uninitialized.extend(locals.into_iter().filter(is_read_early));
        let parameters = parameters.iter().map(|parameter| self.extents.get(parameter).cloned()).collect();
        self.summaries.insert(function.id, Summary { early_reads, set, parameters });
    }

    /// The bits that may be read before assignment, and those that every path to a return assigns.
    fn analyze_blocks(&mut self, function: &Function, bit_count: usize) -> (FixedBitSet, FixedBitSet) {
        let empty = FixedBitSet::with_capacity(bit_count);
        let mut early_reads = empty.clone();
        let mut set_on_return = empty.clone();
        set_on_return.insert_range(..);
        let flow = ControlFlow::new(function);
        let mut entry_states = vec![None; flow.block_count()];
        entry_states[0] = Some(empty);
        for (index, block) in function.blocks.iter().enumerate() {
            let Some(mut set) = entry_states[index].take() else { continue };
            for inst in &block.code {
                match inst.view() {
                    View::Access { base, indices } => {
                        let part = self.find_part_extent(base, indices);
                        self.extents.extend(part.map(|part| (inst.value(), part)));
                    }
                    View::Load { pointer } => {
                        let bits = self.extents.get(&pointer).into_iter().flat_map(|extent| extent.bits.clone());
                        early_reads.extend(bits.filter(|&bit| !set.contains(bit)));
                    }
                    View::Store { pointer, .. } => {
                        let extent = self.extents.get(&pointer).filter(|extent| extent.is_exact);
                        extent.inspect(|extent| set.insert_range(extent.bits.clone()));
                    }
                    View::Call { callee, arguments } => self.apply_call(callee, arguments, &mut set, &mut early_reads),
                    View::Return { .. } => set_on_return.intersect_with(&set),
                    _ => {}
                }
            }
            for &successor in flow.successors(index).iter().filter(|&&successor| successor > index) {
                entry_states[successor].get_or_insert_with(|| set.clone()).intersect_with(&set);
            }
        }
        (early_reads, set_on_return)
    }

    fn find_part_extent(&self, base: Id, indices: &[Id]) -> Option<Extent> {
        let mut extent = self.extents.get(&base)?.clone();
        let mut ty = self.module.ty(base).clone();
        for &index in indices {
            let has_bit_each = extent.is_exact && extent.bits.len() == ty.scalars() as usize;
            let Some(index) = self.module.common_bits(index).filter(|&index| has_bit_each && index < ty.size()) else {
                return Some(Extent { is_exact: false, ..extent });
            };
            let before: u32 = match &ty {
                Type::Struct(members) => members[..index as usize].iter().map(Type::scalars).sum(),
                _ => index * ty.part(0).scalars(),
            };
            ty = ty.part(index);
            let start = extent.bits.start + before as usize;
            extent.bits = start..start + ty.scalars() as usize;
        }
        Some(extent)
    }

    fn apply_call(&self, callee: Id, arguments: &[Id], set: &mut FixedBitSet, early_reads: &mut FixedBitSet) {
        let summary = &self.summaries[&callee];
        let is_global = |bit: &usize| *bit < self.global_bits;
        early_reads.extend(summary.early_reads.ones().take_while(is_global).filter(|&bit| !set.contains(bit)));
        set.extend(summary.set.ones().take_while(is_global));
        for (parameter, argument) in summary.parameters.iter().zip(arguments) {
            let (Some(parameter), Some(argument)) = (parameter, self.extents.get(argument)) else { continue };
            if argument.is_exact && argument.bits.len() == parameter.bits.len() {
                for (own, given) in parameter.bits.clone().zip(argument.bits.clone()) {
                    early_reads.extend((summary.early_reads.contains(own) && !set.contains(given)).then_some(given));
                    set.extend(summary.set.contains(own).then_some(given));
                }
            } else if summary.early_reads.contains_any_in_range(parameter.bits.clone()) {
                early_reads.extend(argument.bits.clone().filter(|&bit| !set.contains(bit)));
            }
        }
    }
}
