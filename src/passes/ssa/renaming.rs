//! Walks the dominator tree with the current value of each promoted variable, and rewrites its loads and stores.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::placement::PromotedVariable;
use crate::ir::{Block, ControlFlow, Dominators, Function, Id, IdMap, Inst, Kind, Module, Op, View};

struct Phi {
    variable: Id,
    result: Id,
    incoming: Vec<[Id; 2]>,
}

/// A pointer to a part of a promoted variable.
struct PartPointer {
    variable: Id,
    path: SmallVec<u32, 4>,
}

pub struct Renamer {
    /// `None` for any id but a promoted variable.
    current_values: IdMap<Option<Id>>,
    /// Each variable that was assigned in the open blocks, with its previous value.
    undo_log: Vec<(Id, Option<Id>)>,
    part_pointers: FxHashMap<Id, PartPointer>,
    /// The value of each load that was removed.
    replacements: IdMap<Option<Id>>,
}

impl Renamer {
    pub fn new(module: &Module) -> Self {
        Self {
            current_values: module.values.filled(None),
            undo_log: Vec::new(),
            part_pointers: FxHashMap::default(),
            replacements: module.values.filled(None),
        }
    }

    pub fn rename_function(
        &mut self,
        module: &mut Module,
        function: &mut Function,
        flow: &ControlFlow,
        dominators: &Dominators,
        variables: &[PromotedVariable],
    ) {
        let mut phis = Vec::from_iter(function.blocks.iter().map(|_| Vec::new()));
        for variable in variables {
            let initial_value = module.initializer(variable.id).unwrap_or_else(|| module.filled_like(variable.id, 0));
            self.current_values[variable.id] = Some(initial_value);
            for &block in &variable.phi_blocks {
                let result = module.add(module.ty(variable.id).clone(), Kind::Result);
                phis[block].push(Phi { variable: variable.id, result, incoming: Vec::new() });
            }
        }
        let outputs = Vec::from_iter(variables.iter().filter(|it| it.is_output).map(|it| it.id));

        // The path from the root of the dominator tree, with the length of the undo log before each block.
        let mut open_blocks: Vec<(usize, usize)> = Vec::new();
        let unreachable = (0..flow.block_count()).filter(|&block| !dominators.is_reachable(block));
        for index in dominators.preorder().iter().copied().chain(unreachable) {
            let parent = dominators.immediate_dominator(index);
            while let Some((_, log_length)) = open_blocks.pop_if(|(open, _)| Some(*open) != parent) {
                for (variable, previous) in self.undo_log.drain(log_length..).rev() {
                    self.current_values[variable] = previous;
                }
            }
            open_blocks.push((index, self.undo_log.len()));
            phis[index].iter().for_each(|phi| self.assign(phi.variable, phi.result));
            let block = &mut function.blocks[index];
            self.rename_block(module, block, &outputs);
            for phi_block in flow.successors(index) {
                for phi in &mut phis[*phi_block] {
                    // A terminator may name one successor twice.
                    if phi.incoming.last().is_some_and(|&[_, label]| label == block.label) {
                        break;
                    }
                    phi.incoming.push([self.current_value(phi.variable), block.label]);
                }
            }
        }
        self.undo_log.clear();

        // An existing phi may name a load in a block that was renamed after its own.
        for phi in function.code_mut().filter(|inst| inst.op == Op::Phi) {
            phi.replace_operands(|operand| *self.replacements.get(operand)?);
        }
        insert_live_phis(function, phis);
    }

    fn current_value(&self, variable: Id) -> Id {
        self.current_values[variable].expect("the variable is promoted")
    }

    fn assign(&mut self, variable: Id, value: Id) {
        self.undo_log.push((variable, self.current_values[variable].replace(value)));
    }

    /// The promoted variable that `pointer` leads into, and the path to the part.
    fn resolve_pointer(&self, pointer: Id) -> Option<(Id, &[u32])> {
        match self.current_values[pointer] {
            Some(_) => Some((pointer, &[])),
            None => self.part_pointers.get(&pointer).map(|part| (part.variable, &part.path[..])),
        }
    }

    fn rename_block(&mut self, module: &mut Module, block: &mut Block, outputs: &[Id]) {
        let mut b = module.builder(None);
        b.code.reserve(block.code.len());
        for mut inst in block.code.drain(..) {
            inst.replace_operands(|operand| self.replacements[operand]);
            match inst.view() {
                View::Load { pointer } if let Some((variable, path)) = self.resolve_pointer(pointer) => {
                    let whole = self.current_value(variable);
                    let value = if path.is_empty() { whole } else { b.extract(whole, path) };
                    self.replacements[inst.value()] = Some(value);
                }
                View::Store { pointer, value } if let Some((variable, path)) = self.resolve_pointer(pointer) => {
                    let whole =
                        if path.is_empty() { value } else { b.insert(value, self.current_value(variable), path) };
                    self.assign(variable, whole);
                }
                View::Access { base, indices } if let Some((variable, path)) = self.resolve_pointer(base) => {
                    let indices = indices.iter().map(|&index| b.common_bits(index).expect("a constant index"));
                    let path = path.iter().copied().chain(indices).collect();
                    self.part_pointers.insert(inst.value(), PartPointer { variable, path });
                }
                View::Return { .. } => {
                    outputs.iter().for_each(|&output| b.store(output, self.current_value(output)));
                    b.code.push(inst);
                }
                _ => b.code.push(inst),
            }
        }
        block.code = b.code;
    }
}

/// `phis` has a list for each block. A phi is live if an instruction or a live phi uses it.
fn insert_live_phis(function: &mut Function, phis: Vec<Vec<Phi>>) {
    let mut unmarked: FxHashMap<Id, &Phi> = phis.iter().flatten().map(|phi| (phi.result, phi)).collect();
    if unmarked.is_empty() {
        return;
    }
    let mut worklist: Vec<&Phi> =
        function.code().flat_map(Inst::operands).filter_map(|id| unmarked.remove(id)).collect();
    while let Some(phi) = worklist.pop() {
        worklist.extend(phi.incoming.iter().filter_map(|[value, _]| unmarked.remove(value)));
    }
    let dead: FxHashSet<Id> = unmarked.into_keys().collect();
    for (block, phis) in function.blocks.iter_mut().zip(&phis) {
        let live = phis.iter().filter(|phi| !dead.contains(&phi.result));
        block.code.splice(..0, live.map(|phi| Inst::phi(phi.result, &phi.incoming)));
    }
}
