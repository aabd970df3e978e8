//! Chooses the variables to promote, and the blocks where each needs a phi.

use smallvec::SmallVec;

use crate::ir::{ControlFlow, DefUse, Dominators, Function, Id, InstIndex, Module, Storage, Type, View};

/// A store to one element copies the whole value, so a variable with more scalars stays in memory.
const MAX_SCALARS: u32 = 64;
/// The limit on phi operands and frontier visits is this many for each instruction, plus [`BASE_BUDGET`].
const BUDGET_PER_INSTRUCTION: usize = 8;
const BASE_BUDGET: usize = 1_000;

/// A variable that one function accesses only by loads and stores, at constant indices.
pub struct Candidate {
    id: Id,
    is_output: bool,
    store_blocks: SmallVec<usize, 2>,
    use_blocks: SmallVec<usize, 4>,
    /// The block of its first use, if that overwrites all of it.
    defining_block: Option<usize>,
}

pub struct PromotedVariable {
    pub id: Id,
    pub is_output: bool,
    pub phi_blocks: Vec<usize>,
}

/// One list for each function.
pub fn find_candidates(module: &Module, def_use: &DefUse) -> Vec<Vec<Candidate>> {
    let mut candidates = Vec::from_iter(module.functions.iter().map(|_| Vec::new()));
    for id in module.values.ids() {
        let (Some(storage), Some(first)) = (module.storage(id), def_use.users(id).next()) else { continue };
        let is_output = matches!(storage, Storage::Output(_));
        let is_private_to_entry = (is_output || *storage == Storage::Private)
            && def_use.users(id).all(|site| module.functions[site.function].id == module.entry);
        let is_small = module.ty(id).scalars() <= MAX_SCALARS && module.ty(id).foreign_part().is_none();
        if !(*storage == Storage::Local || is_private_to_entry) || !is_small {
            continue;
        }
        // An output is also read at each return.
        let defining_block = (first.inst.is_store_to(id) && !is_output).then_some(first.block);
        let mut candidate =
            Candidate { id, is_output, store_blocks: SmallVec::new(), use_blocks: SmallVec::new(), defining_block };
        if def_use.user_indices(id).iter().all(|&user| candidate.add_use(module, def_use, user)) {
            candidates[first.function].push(candidate);
        }
    }
    candidates
}

impl Candidate {
    /// Returns whether the use allows promotion.
    fn add_use(&mut self, module: &Module, def_use: &DefUse, user: InstIndex) -> bool {
        let site = def_use.sites()[user];
        self.use_blocks.push(site.block);
        match site.inst.view() {
            View::Load { .. } => true,
            View::Store { .. } => {
                self.store_blocks.push(site.block);
                true
            }
            View::Access { base, indices } => {
                let select_part = |ty: Type, &index: &Id| {
                    module.common_bits(index).filter(|&index| index < ty.size()).map(|index| ty.part(index))
                };
                indices.iter().try_fold(module.ty(base).clone(), select_part).is_some()
                    && def_use.user_indices(site.inst.value()).iter().all(|&user| self.add_use(module, def_use, user))
            }
            _ => false,
        }
    }
}

/// A variable's phis lie on the iterated dominance frontier of its stores.
pub fn place_phis(
    function: &Function,
    flow: &ControlFlow,
    dominators: &Dominators,
    candidates: Vec<Candidate>,
) -> Vec<PromotedVariable> {
    let frontiers = dominators.compute_frontiers(flow);
    let return_count = function.blocks.iter().filter(|block| block.terminator().is_return()).count();
    let mut budget = BASE_BUDGET + BUDGET_PER_INSTRUCTION * function.inst_count();
    // For each block, the last variable that was given a phi there.
    let mut last_variable: Vec<Option<Id>> = vec![None; flow.block_count()];
    let insert_phis = |Candidate { id, is_output, store_blocks: mut worklist, use_blocks, defining_block }| {
        // The variable is dead outside the blocks that this one strictly dominates.
        let scope = defining_block.filter(|&scope| use_blocks.iter().all(|&block| dominators.dominates(scope, block)));
        let may_be_live = |block| scope.is_none_or(|scope| scope != block && dominators.dominates(scope, block));
        budget = budget.checked_sub(if is_output { return_count } else { 0 })?;
        let mut phi_blocks = Vec::new();
        while let Some(block) = worklist.pop() {
            budget = budget.checked_sub(frontiers[block].len())?;
            for &join in &frontiers[block] {
                if may_be_live(join) && last_variable[join].replace(id) != Some(id) {
                    budget = budget.checked_sub(flow.predecessors(join).len())?;
                    phi_blocks.push(join);
                    worklist.push(join);
                }
            }
        }
        Some(PromotedVariable { id, is_output, phi_blocks })
    };
    candidates.into_iter().filter_map(insert_phis).collect()
}
