//! Appendix A of GLSL ES 1.00 allows only indices made of constants and loop counters. Any other load or store calls a
//! function that finds the part by comparing. Indices are in range by now, so it always finds one.

mod accessor;
mod expressions;

use rustc_hash::FxHashMap;

use self::accessor::{Accessor, Action, Root};
use self::expressions::CounterExpressions;
use super::{Variant, counted_loops};
use crate::base::compile_error::Result;
use crate::ir::{Builder, Id, IdMap, Inst, Memory, Module, Rewrite, View};

/// Where a pointer leads.
#[derive(Clone)]
struct Path {
    root: Id,
    indices: Vec<Id>,
}

struct Lowering {
    /// The ids from before the rewrite. Accessors add others, whose indices are allowed already.
    original_ids: IdMap<()>,
    /// The constant that each variable always holds, if it does.
    tables: FxHashMap<Id, Id>,
    expressions: CounterExpressions,
    paths: FxHashMap<Id, Path>,
    accessors: FxHashMap<Accessor, Id>,
}

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let memory = Memory::new(module);
    let unwritten = module.used_variables().into_iter().filter(|&(variable, _)| memory.is_unwritten(variable));
    let tables = unwritten.filter_map(|(variable, _)| Some((variable, module.initializer(variable)?))).collect();
    let mut lowering = Lowering {
        original_ids: module.values.filled(()),
        tables,
        expressions: CounterExpressions::new(module, &counted_loops::counters(module)),
        paths: FxHashMap::default(),
        accessors: FxHashMap::default(),
    };
    module.rewrite(|b, inst| Ok(lowering.rewrite(b, inst)))
}

impl Lowering {
    fn rewrite(&mut self, b: &mut Builder, inst: &mut Inst) -> Rewrite {
        match inst.view() {
            View::Access { base, indices } if self.original_ids.get(inst.value()).is_some() => {
                let mut path = self.paths.get(&base).cloned().unwrap_or(Path { root: base, indices: Vec::new() });
                path.indices.extend(indices);
                self.paths.insert(inst.value(), path);
                if self.is_computed(b, inst.value()) {
                    return Rewrite::Remove;
                }
            }
            // Validation finds any of these that is not allowed.
            View::Call { .. } => {
                for argument in inst.arguments_mut() {
                    if self.is_computed(b, *argument) {
                        *argument = self.pointer(b, &self.paths[argument]);
                    }
                }
            }
            View::Load { pointer } if self.is_computed(b, pointer) => {
                let path = self.paths[&pointer].clone();
                return Rewrite::Replace(self.load(b, &path));
            }
            View::Store { pointer, value } if self.is_computed(b, pointer) => {
                let path = self.paths[&pointer].clone();
                match self.allowed_pointer(b, &path) {
                    Some(pointer) => b.store(pointer, value),
                    None => _ = self.call_accessor(b, &path, Some(value)),
                }
                return Rewrite::Remove;
            }
            View::Pick { vector, index } if !b.is_constant(index) => {
                let path = Path { root: b.local_copy(vector), indices: vec![index] };
                return Rewrite::Replace(self.load(b, &path));
            }
            _ => {}
        }
        Rewrite::Keep
    }

    fn is_computed(&self, module: &Module, pointer: Id) -> bool {
        self.paths.get(&pointer).is_some_and(|path| !path.indices.iter().all(|&index| module.is_constant(index)))
    }

    fn allowed_pointer(&self, b: &mut Builder, path: &Path) -> Option<Id> {
        let is_allowed = path.indices.iter().all(|index| b.is_constant(*index) || self.expressions.contains(*index));
        is_allowed.then(|| self.pointer(b, path))
    }

    fn pointer(&self, b: &mut Builder, path: &Path) -> Id {
        path.indices.iter().fold(path.root, |pointer, &index| match b.common_bits(index) {
            Some(constant) => b.part_pointer(pointer, constant),
            None => {
                let index = self.expressions.recompute(b, index);
                b.element_pointer(pointer, index)
            }
        })
    }

    fn load(&mut self, b: &mut Builder, path: &Path) -> Id {
        match self.allowed_pointer(b, path) {
            Some(pointer) => b.load(pointer),
            None => {
                // The variable makes SPIRV-Cross write the call here, before any later store.
                let value = self.call_accessor(b, path, None);
                let copy = b.local_copy(value);
                b.load(copy)
            }
        }
    }

    fn call_accessor(&mut self, b: &mut Builder, path: &Path, stored: Option<Id>) -> Id {
        let is_global = b.storage(path.root).is_some() && !b.is_local(path.root);
        let root = match self.tables.get(&path.root) {
            Some(&constant) => Root::Table(constant),
            None if is_global => Root::Global(path.root),
            None => Root::Passed(b.ty(path.root).clone()),
        };
        let mut arguments = Vec::from_iter(matches!(root, Root::Passed(_)).then_some(path.root));
        let accessor = Accessor {
            root,
            indices: path.indices.iter().map(|&index| b.common_bits(index)).collect(),
            action: if stored.is_some() { Action::Store } else { Action::Load },
        };
        let function = *self.accessors.entry(accessor).or_insert_with_key(|accessor| accessor.write(b));
        arguments.extend(path.indices.iter().filter(|&&index| !b.is_constant(index)));
        arguments.extend(stored);
        b.call_directly(function, &arguments)
    }
}
