//! Removes all that cannot change an output: instructions, stores, calls, parameters and whole constructs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::compile_error::Result;
use crate::ir::{Block, ControlFlow, DefUse, Id, IdMap, Inst, InstIndex, Kind, Memory, Module, Op, Storage, View};

#[derive(Clone, Copy)]
enum Need {
    /// A value, a variable's contents, or a function's returns.
    Id(Id),
    Inst(InstIndex),
    /// Every call of a function, since it changes something outside itself.
    Effects(Id),
}

struct Dependencies<'a> {
    module: &'a Module,
    memory: Memory,
    def_use: DefUse<'a>,
    /// By function.
    flows: Vec<ControlFlow>,
    /// The stores and calls that write each variable, and the returns of each function.
    writers: FxHashMap<Id, SmallVec<InstIndex, 2>>,
    /// Each parameter's function, and its index there.
    owners: FxHashMap<Id, (Id, usize)>,
    roots: Vec<Need>,
}

struct Live {
    ids: IdMap<bool>,
    insts: Vec<bool>,
    effects: IdMap<bool>,
}

pub fn remove(module: &mut Module) -> Result<()> {
    module.retain_reachable();
    let live = Dependencies::new(module).mark();
    sweep(module, &live);
    module.retain_reachable();
    Ok(())
}

impl<'a> Dependencies<'a> {
    fn new(module: &'a Module) -> Self {
        let mut dependencies = Self {
            module,
            memory: Memory::new(module),
            def_use: DefUse::new(module),
            flows: module.functions.iter().map(ControlFlow::new).collect(),
            writers: FxHashMap::default(),
            owners: FxHashMap::default(),
            roots: vec![Need::Id(module.entry)],
        };
        for function in &module.functions {
            for (index, &parameter) in module.parameters(function.id).iter().enumerate() {
                dependencies.owners.insert(parameter, (function.id, index));
            }
        }
        module.code().enumerate().for_each(|(index, inst)| dependencies.add_effects(index, inst));
        dependencies
    }

    fn inst(&self, index: InstIndex) -> &'a Inst {
        self.def_use.sites()[index].inst
    }

    fn enclosing_function(&self, index: InstIndex) -> Id {
        self.module.functions[self.def_use.sites()[index].function].id
    }

    /// The merge instruction of the innermost construct around an instruction.
    fn enclosing_merge(&self, index: InstIndex) -> Option<InstIndex> {
        let site = self.def_use.sites()[index];
        let header = self.flows[site.function].parent_construct(site.block)?;
        Some(self.def_use.definition_index(self.module.functions[site.function].blocks[header].label)? - 1)
    }

    fn add_effects(&mut self, index: InstIndex, inst: &Inst) {
        match inst.view() {
            View::Store { pointer, .. } => self.add_writer(pointer, index),
            View::Call { callee, arguments } => {
                for (parameter, argument) in self.module.passed(callee, arguments) {
                    if self.memory.write_count(parameter) > 0 {
                        self.add_writer(argument, index);
                    }
                }
            }
            View::Return { .. } => self.writers.entry(self.enclosing_function(index)).or_default().push(index),
            // Such as `discard`.
            View::Other { .. } if inst.result.is_none() && inst.op != Op::Unreachable => {
                self.roots.extend([Need::Inst(index), Need::Effects(self.enclosing_function(index))]);
            }
            _ => {}
        }
    }

    fn add_writer(&mut self, pointer: Id, index: InstIndex) {
        let variable = self.memory.root(pointer);
        self.writers.entry(variable).or_default().push(index);
        if matches!(self.module.storage(variable), Some(Storage::Output(_) | Storage::Port(_))) {
            self.roots.push(Need::Id(variable));
        }
    }

    fn mark(&self) -> Live {
        let values = &self.module.values;
        let mut live = Live {
            ids: values.filled(false),
            insts: vec![false; self.def_use.sites().len()],
            effects: values.filled(false),
        };
        let mut pending = self.roots.clone();
        while let Some(need) = pending.pop() {
            let flag = match need {
                Need::Id(id) => &mut live.ids[id],
                Need::Inst(index) => &mut live.insts[index],
                Need::Effects(function) => &mut live.effects[function],
            };
            if std::mem::replace(flag, true) {
                continue;
            }
            match need {
                Need::Id(id) => self.follow_id(id, &live, &mut pending),
                Need::Inst(index) => self.follow_inst(index, &live, &mut pending),
                Need::Effects(function) => {
                    for &call in self.def_use.user_indices(function) {
                        pending.extend([Need::Inst(call), Need::Effects(self.enclosing_function(call))]);
                    }
                }
            }
        }
        live
    }

    fn follow_id(&self, id: Id, live: &Live, pending: &mut Vec<Need>) {
        match &self.module.values[id].kind {
            Kind::Result => return pending.extend(self.def_use.definition_index(id).map(Need::Inst)),
            Kind::Constant(_) => return,
            Kind::Parameter { .. } => {
                let (function, index) = self.owners[&id];
                for &call in self.def_use.user_indices(function).iter().filter(|&&call| live.insts[call]) {
                    if let View::Call { arguments, .. } = self.inst(call).view() {
                        pending.push(Need::Id(arguments[index]));
                    }
                }
            }
            Kind::Variable { .. } | Kind::Function(_) => {}
        }
        let is_global = self.module.storage(id).is_some_and(|storage| *storage != Storage::Local);
        for &writer in self.writers.get(&id).into_iter().flatten() {
            pending.push(Need::Inst(writer));
            pending.extend(is_global.then_some(Need::Effects(self.enclosing_function(writer))));
            if let View::Call { callee, arguments } = self.inst(writer).view() {
                let given =
                    self.module.passed(callee, arguments).filter(|&(_, argument)| self.memory.root(argument) == id);
                pending.extend(given.map(|(parameter, _)| Need::Id(parameter)));
            }
        }
    }

    fn follow_inst(&self, index: InstIndex, live: &Live, pending: &mut Vec<Need>) {
        let inst = self.inst(index);
        pending.extend(self.enclosing_merge(index).map(Need::Inst));
        match inst.view() {
            View::Branch { .. } => {}
            View::BranchIf { condition: decider, .. } | View::Switch { selector: decider, .. } => {
                pending.push(Need::Id(decider))
            }
            View::SelectionMerge { .. } | View::LoopMerge { .. } => {
                let terminator = index + 1;
                pending.push(Need::Inst(terminator));
                // Each `break` and `continue` decides what else runs.
                if inst.op == Op::LoopMerge || self.inst(terminator).op == Op::Switch {
                    let users = inst.operands().iter().flat_map(|&label| self.def_use.user_indices(label));
                    pending.extend(users.filter(|&&user| self.inst(user).op != Op::Phi).map(|&user| Need::Inst(user)));
                }
            }
            View::Call { callee, arguments } => {
                pending.push(Need::Id(callee));
                let used = self.module.passed(callee, arguments).filter(|&(parameter, _)| live.ids[parameter]);
                pending.extend(used.map(|(_, argument)| Need::Id(argument)));
            }
            _ => pending.extend(inst.operands().iter().map(|&operand| Need::Id(operand))),
        }
    }
}

fn sweep(module: &mut Module, live: &Live) {
    let mut flags = live.insts.as_slice();
    module.edit_functions(|module, function| {
        let mut dead_until = None;
        function.blocks.retain_mut(|block| {
            let own_flags = flags.split_off(..block.code.len()).expect("a flag for each instruction");
            dead_until.take_if(|end| *end == block.label);
            let is_kept = dead_until.is_none();
            if is_kept {
                dead_until = sweep_block(block, own_flags);
            }
            is_kept
        });
        for inst in function.code_mut() {
            if let View::Call { callee, arguments } = inst.view() {
                let used = module.passed(callee, arguments).filter(|&(parameter, _)| live.ids[parameter]);
                let used: SmallVec<Id, 8> = used.map(|(_, argument)| argument).collect();
                inst.set_call(callee, used);
            }
        }
    });
    module.edit_functions(|module, function| {
        let used = module.parameters(function.id).iter().copied().filter(|&parameter| live.ids[parameter]).collect();
        module.values[function.id].kind = Kind::Function(used);
    });
}

/// If the block heads a dead construct, returns the block after that.
fn sweep_block(block: &mut Block, is_live: &[bool]) -> Option<Id> {
    let before_terminator = &is_live[..is_live.len() - 1];
    let skipped_to = block.construct_end().filter(|_| before_terminator.last() == Some(&false));
    if let Some(end) = skipped_to {
        *block.terminator_mut() = Inst::branch(end);
    }
    let mut flags = before_terminator.iter().copied();
    block.code.retain(|_| flags.next().unwrap_or(true));
    skipped_to
}
