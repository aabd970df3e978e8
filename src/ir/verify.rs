//! Checks what every pass relies on and must leave true: the shape of blocks, dominance, and types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, ControlFlow, DefUse, Dominators, Function, Id, Inst, InstIndex, Kind, Module, Op, Type, View};

/// What is wrong.
type Verdict = Result<(), String>;

fn require(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

struct Verifier<'a> {
    module: &'a Module,
    def_use: &'a DefUse<'a>,
    function: &'a Function,
    flow: ControlFlow,
    dominators: Dominators,
}

impl Module {
    /// The error names the first instruction that is wrong, and why.
    pub fn verify(&self) -> Verdict {
        require(self.has_function(self.entry), "the entry point is missing")?;
        self.functions.iter().try_for_each(|function| self.verify_blocks(function))?;
        let def_use = DefUse::new(self);
        let mut indices = 0..;
        for function in &self.functions {
            let flow = ControlFlow::new(function);
            let dominators = Dominators::new(&flow);
            let is_ordered = |block| dominators.immediate_dominator(block) < Some(block);
            require((0..flow.block_count()).all(is_ordered), "a block comes before its dominator")?;
            let verifier = Verifier { module: self, def_use: &def_use, function, flow, dominators };
            for (inst, index) in function.code().zip(&mut indices) {
                let verdict = verifier.check_operands(index).and_then(|()| verifier.types(inst));
                verdict.map_err(|problem| self.describe_problem(&problem, inst))?;
            }
        }
        Ok(())
    }

    fn has_function(&self, id: Id) -> bool {
        self.functions.iter().any(|function| function.id == id)
    }

    fn describe_problem(&self, problem: &str, inst: &Inst) -> String {
        format!("{problem}, in `{}`", self.show_instruction(inst))
    }

    /// Checks the preconditions of the analyses.
    fn verify_blocks(&self, function: &Function) -> Verdict {
        let labels: FxHashMap<Id, usize> = function.blocks.iter().map(|block| block.label).zip(0..).collect();
        require(labels.len() == function.blocks.len(), "two blocks have one label")?;
        for block in &function.blocks {
            require(!block.code.is_empty(), "a block is empty")?;
            for (index, inst) in block.code.iter().enumerate() {
                check_placement(&labels, block, index).map_err(|problem| self.describe_problem(&problem, inst))?;
            }
        }
        Ok(())
    }
}

/// `labels` has the index of each block, and `index` is that of an instruction in `block`.
fn check_placement(labels: &FxHashMap<Id, usize>, block: &Block, index: usize) -> Verdict {
    let inst = &block.code[index];
    let from_end = block.code.len() - 1 - index;
    let ends_block = !inst.targets().is_empty() || inst.is_return() || matches!(inst.op, Op::Kill | Op::Unreachable);
    require(ends_block == (from_end == 0), "a block must have one terminator, at its end")?;
    require(inst.targets().iter().all(|target| labels.contains_key(target)), "a branch leads to no block")?;
    if let View::SelectionMerge { end } | View::LoopMerge { end, .. } = inst.view() {
        require(from_end == 1, "a merge must come just before the terminator")?;
        require(inst.operands().iter().all(|label| labels.contains_key(label)), "a merge names no block")?;
        require(labels[&end] > labels[&block.label], "a construct must end after its header")?;
    }
    let follows_phis = index == 0 || block.code[index - 1].op == Op::Phi;
    require(inst.op != Op::Phi || follows_phis, "a phi must come before the other instructions of its block")
}

impl Verifier<'_> {
    fn check_operands(&self, index: InstIndex) -> Verdict {
        let site = self.def_use.sites()[index];
        let is_unique = |result| self.def_use.definition_index(result) == Some(index);
        require(site.inst.result.is_none_or(is_unique), "a result is defined twice")?;
        let values = match site.inst.view() {
            View::Phi { incoming } => return self.check_phi(site.block, incoming),
            View::SelectionMerge { .. } | View::LoopMerge { .. } => &[],
            _ => &site.inst.operands()[..site.inst.operands().len() - site.inst.targets().len()],
        };
        values.iter().try_for_each(|&value| self.check_use(value, index))
    }

    /// Each incoming value is used at the end of its predecessor.
    fn check_phi(&self, block: usize, incoming: &[[Id; 2]]) -> Verdict {
        let predecessors = self.flow.predecessors(block);
        let labels: FxHashSet<Id> = incoming.iter().map(|&[_, label]| label).collect();
        let is_complete = incoming.len() == predecessors.len()
            && predecessors.iter().all(|&predecessor| labels.contains(&self.function.blocks[predecessor].label));
        require(is_complete, "a phi must have one value for each predecessor")?;
        let terminator_index = |label| self.def_use.definition_index(label).expect("a predecessor's label");
        incoming.iter().try_for_each(|&[value, label]| self.check_use(value, terminator_index(label)))
    }

    fn check_use(&self, operand: Id, user: InstIndex) -> Verdict {
        let sites = self.def_use.sites();
        match self.module.values[operand].kind {
            Kind::Result => {
                let definition = self.def_use.definition_index(operand).filter(|&definition| definition < user);
                let definition = sites[definition.ok_or("an operand is used before it is defined")?];
                require(
                    definition.function == sites[user].function
                        && self.dominators.dominates(definition.block, sites[user].block),
                    "the definition of an operand does not dominate its use",
                )
            }
            Kind::Parameter { .. } => require(
                self.module.parameters(self.function.id).contains(&operand),
                "an operand is a parameter of another function",
            ),
            Kind::Function(_) => require(self.module.has_function(operand), "the callee is missing"),
            Kind::Variable { .. } if self.module.is_local(operand) => require(
                self.def_use.users(operand).next().is_some_and(|first| first.function == sites[user].function),
                "two functions use one local variable",
            ),
            Kind::Variable { .. } | Kind::Constant(_) => Ok(()),
        }
    }

    fn types(&self, inst: &Inst) -> Verdict {
        let module = self.module;
        let result = module.result_type(inst);
        let part_at = |whole: Id, path: &[u32]| path.iter().fold(module.ty(whole).clone(), |ty, &index| ty.part(index));
        let agree = match inst.view() {
            // What no dialect has is checked only for whether it is live.
            _ if inst.ids().any(|id| module.ty(id).foreign_part().is_some()) => true,
            View::Load { pointer } => module.ty(pointer) == result,
            View::Store { pointer, value } => module.ty(pointer) == module.ty(value),
            View::Access { base, indices } => {
                let path: Vec<u32> = indices.iter().map(|&index| module.common_bits(index).unwrap_or(0)).collect();
                indices.iter().all(|&index| module.ty(index).is_integer()) && part_at(base, &path) == *result
            }
            View::Call { callee, arguments } => {
                module.ty(callee) == result
                    && module.parameters(callee).len() == arguments.len()
                    && module.passed(callee, arguments).all(|(own, given)| module.ty(own) == module.ty(given))
            }
            View::Extract { whole, path } => part_at(whole, path) == *result,
            View::Insert { part, whole, path } => {
                part_at(whole, path) == *module.ty(part) && module.ty(whole) == result
            }
            View::Pick { vector, .. } => module.ty(vector).part(0) == *result,
            View::Shuffle { components } => components.len() == result.size() as usize,
            View::Construct { parts } if result.scalar().is_some() => {
                parts.iter().map(|&part| module.ty(part).size()).sum::<u32>() == result.size()
            }
            View::Construct { parts } => {
                (0..result.size()).map(|index| result.part(index)).eq(parts.iter().map(|&part| module.ty(part).clone()))
            }
            View::Select { if_true, if_false, .. } => module.ty(if_true) == result && module.ty(if_false) == result,
            View::Phi { incoming } => incoming.iter().all(|&[value, _]| module.ty(value) == result),
            View::Image(image) => *module.ty(image.sampler) == Type::Sampler,
            View::BranchIf { condition, .. } => *module.ty(condition) == Type::BOOL,
            View::Switch { selector, .. } => module.ty(selector).is_integer(),
            View::Return { value } => {
                value.map_or(&Type::Void, |value| module.ty(value)) == module.ty(self.function.id)
            }
            View::Other { operands } if matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv) => {
                operands.iter().all(|&operand| module.ty(operand) == result)
            }
            View::SelectionMerge { .. } | View::LoopMerge { .. } | View::Branch { .. } | View::Other { .. } => true,
        };
        require(agree, "the types do not agree")
    }
}
