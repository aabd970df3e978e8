//! Carries constants through variables and parameters, and folds what they reach.

use std::cell::{LazyCell, OnceCell};

use rustc_hash::FxHashMap;

use crate::base::compile_error::Result;
use crate::ir::{
    Builder, ControlFlow, DefUse, Dominators, Id, Inst, InstIndex, Kind, Memory, Module, Rewrite, Storage, View,
    constant_part, fold,
};

struct Propagation {
    memory: Memory,
    single_stores: FxHashMap<Id, SingleStore>,
    /// The constant for each parameter that always gets it, and the table for each variable that has the same.
    replacements: FxHashMap<Id, Id>,
    /// What a pointer is known to hold.
    contents: FxHashMap<Id, Id>,
    /// The one variable that holds each constant array.
    tables: FxHashMap<Id, Id>,
    has_changed: bool,
}

/// Returns whether anything changed.
pub fn propagate(module: &mut Module) -> Result<bool> {
    let memory = Memory::new(module);
    let mut propagation = Propagation {
        single_stores: find_single_stores(module, &memory),
        memory,
        replacements: constant_arguments(module),
        contents: FxHashMap::default(),
        tables: FxHashMap::default(),
        has_changed: false,
    };
    // Callers first, so that a global which `main` sets is known in the functions that read it.
    module.functions.reverse();
    module.rewrite(|b, inst| Ok(propagation.rewrite(b, inst)))?;
    module.functions.reverse();
    Ok(propagation.has_changed)
}

impl Propagation {
    fn rewrite(&mut self, b: &mut Builder, inst: &mut Inst) -> Rewrite {
        inst.replace_operands(|operand| self.replacements.get(&operand).copied().inspect(|_| self.has_changed = true));
        let value = match inst.view() {
            View::Load { pointer } => self.known_contents(b, pointer),
            View::Access { base, indices } => {
                let part = self.known_contents(b, base).and_then(|whole| {
                    let path: Option<Vec<u32>> = indices.iter().map(|&index| b.common_bits(index)).collect();
                    constant_part(b, whole, &path?)
                });
                self.contents.extend(part.map(|part| (inst.value(), part)));
                None
            }
            View::Store { pointer, value } => return self.store(b, pointer, value),
            _ => fold(b, inst),
        };
        self.has_changed |= value.is_some();
        value.map_or(Rewrite::Keep, Rewrite::Replace)
    }

    fn known_contents(&self, module: &Module, pointer: Id) -> Option<Id> {
        let initial = || module.initializer(pointer).filter(|_| self.memory.is_unwritten(pointer));
        self.contents.get(&pointer).copied().or_else(initial)
    }

    fn store(&mut self, module: &mut Module, variable: Id, value: Id) -> Rewrite {
        let Some(&kind) = self.single_stores.get(&variable) else { return Rewrite::Keep };
        let is_constant = module.is_constant(value);
        if is_constant && module.ty(value).contains_array() {
            // One table for the whole program, not a copy at each use.
            let table = *self.tables.entry(value).or_insert(variable);
            module.values[table].kind = Kind::Variable { storage: Storage::Private, initializer: Some(value) };
            self.contents.insert(table, value);
            if table != variable {
                self.replacements.insert(variable, table);
            }
            return Rewrite::Remove;
        }
        if is_constant || kind == SingleStore::Temporary {
            self.contents.insert(variable, value);
        }
        Rewrite::Keep
    }
}

/// The parameters that every call gives the same constant.
fn constant_arguments(module: &Module) -> FxHashMap<Id, Id> {
    let mut given: FxHashMap<Id, Option<Id>> = FxHashMap::default();
    for inst in module.code() {
        let View::Call { callee, arguments } = inst.view() else { continue };
        for (parameter, argument) in module.passed(callee, arguments) {
            let constant = module.is_constant(argument).then_some(argument);
            let so_far = given.entry(parameter).or_insert(constant);
            if *so_far != constant {
                *so_far = None;
            }
        }
    }
    given.into_iter().filter_map(|(parameter, constant)| Some((parameter, constant?))).collect()
}

/// A variable whose only write is a store that dominates every other use.
#[derive(Clone, Copy, PartialEq)]
enum SingleStore {
    General,
    /// glslang's temporary, used only in the block of its store, so a computed value can replace it too.
    Temporary,
}

/// A block of the entry point and an instruction in it, or `InstIndex::MAX` for the block's end.
type ProgramPoint = (usize, InstIndex);

/// Callees must come before their callers.
fn find_single_stores(module: &Module, memory: &Memory) -> FxHashMap<Id, SingleStore> {
    let def_use = DefUse::new(module);
    let sites = def_use.sites();
    let trees = Vec::from_iter(module.functions.iter().map(|_| OnceCell::new()));
    let get_dominators = |function: usize| {
        trees[function].get_or_init(|| Dominators::new(&ControlFlow::new(&module.functions[function])))
    };
    let entry = module.functions.len() - 1;
    let call_points = LazyCell::new(|| find_call_points(module, &def_use, get_dominators(entry)));

    let mut single_stores = FxHashMap::default();
    for (index, store) in sites.iter().enumerate() {
        let View::Store { pointer: variable, .. } = store.inst.view() else { continue };
        let is_local = module.is_local(variable);
        let is_set_by_entry = store.function == entry && module.storage(variable) == Some(&Storage::Private);
        if !(is_local || is_set_by_entry) || memory.write_count(variable) != 1 || module.initializer(variable).is_some()
        {
            continue;
        }
        let is_dominated = |&user: &InstIndex| {
            let is_same_function = sites[user].function == store.function;
            let (block, user) =
                if is_same_function { (sites[user].block, user) } else { call_points[sites[user].function] };
            if block == store.block {
                index <= user
            } else {
                get_dominators(store.function).dominates(store.block, block)
            }
        };
        if def_use.user_indices(variable).iter().all(is_dominated) {
            let is_temporary = is_local
                && matches!(module.name(variable), None | Some("param" | "indexable"))
                && def_use.users(variable).all(|user| user.block == store.block);
            single_stores.insert(variable, if is_temporary { SingleStore::Temporary } else { SingleStore::General });
        }
    }
    single_stores
}

/// For each function, the last point of the entry point that dominates all the calls which lead to it.
fn find_call_points(module: &Module, def_use: &DefUse, dominators: &Dominators) -> Vec<ProgramPoint> {
    let entry = module.functions.len() - 1;
    let mut points = vec![(0, 0); entry];
    for callee in (0..entry).rev() {
        let calls = def_use.user_indices(module.functions[callee].id).iter().map(|&call| {
            let site = def_use.sites()[call];
            if site.function == entry { (site.block, call) } else { points[site.function] }
        });
        let join = |first: ProgramPoint, second: ProgramPoint| {
            let block = dominators.find_common_dominator(first.0, second.0);
            let in_block = [first, second].into_iter().filter(|point| point.0 == block);
            in_block.min().unwrap_or((block, InstIndex::MAX))
        };
        points[callee] = calls.reduce(join).unwrap_or_default();
    }
    points
}
