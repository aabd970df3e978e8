//! Copies functions, within a module or from another.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Constant, Function, Id, Kind, Module, Storage, Value};

impl Module {
    /// Copies one of `origin`'s functions and all that it calls, unless an earlier import did.
    pub fn import(&mut self, origin: &Module, function: Id) -> Id {
        let name = origin.values[function].name.clone().expect("glslang names every function");
        if let Some(&id) = self.imports.get(&name) {
            return id;
        }
        let original = origin.functions.iter().find(|candidate| candidate.id == function).expect("a defined function");
        let mut copy = original.clone();
        let mut ids = FxHashMap::default();
        for &parameter in origin.parameters(function).iter() {
            self.import_value(origin, parameter, &mut ids);
        }
        let parameters = origin.parameters(function).iter().map(|parameter| ids[parameter]).collect();
        copy.id = self.add(origin.ty(function).clone(), Kind::Function(parameters));
        self.values[copy.id].name = Some(Rc::clone(&name));
        copy.map_ids(|id| self.import_value(origin, id, &mut ids));
        copy.code_mut().for_each(|inst| inst.line = None);
        let id = copy.id;
        self.functions.push(copy);
        self.imports.insert(name, id);
        id
    }

    /// Copies all of `origin`'s functions, which then share this module's uniforms and samplers. Returns the new ids.
    pub fn merge(&mut self, origin: &Module) -> FxHashMap<Id, Id> {
        let mut ids = FxHashMap::default();
        let own_variables = self.used_variables();
        for (variable, storage) in origin.used_variables() {
            let is_same = |(id, own): &&(Id, Storage)| *own == storage && self.ty(*id) == origin.ty(variable);
            if matches!(storage, Storage::Uniform(_) | Storage::Sampler(_)) {
                ids.extend(own_variables.iter().find(is_same).map(|&(own, _)| (variable, own)));
            }
        }
        // Callees come first, so each call finds its function in `ids`.
        for function in &origin.functions {
            let parameters = origin.parameters(function.id);
            let parameters = parameters.iter().map(|&own| self.import_value(origin, own, &mut ids)).collect();
            let mut copy = function.clone();
            copy.id =
                self.values.push(Value { kind: Kind::Function(parameters), ..origin.values[function.id].clone() });
            ids.insert(function.id, copy.id);
            copy.map_ids(|id| self.import_value(origin, id, &mut ids));
            copy.code_mut().for_each(|inst| inst.line = None);
            self.functions.push(copy);
        }
        ids
    }

    fn import_value(&mut self, origin: &Module, id: Id, ids: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&known) = ids.get(&id) {
            return known;
        }
        let value = &origin.values[id];
        let new = match &value.kind {
            Kind::Function(_) => self.import(origin, id),
            Kind::Constant(Constant::Composite(parts)) => {
                let parts = parts.iter().map(|&part| self.import_value(origin, part, ids)).collect();
                self.constant(value.ty.clone(), Constant::Composite(parts))
            }
            Kind::Constant(constant) => self.constant(value.ty.clone(), constant.clone()),
            _ => {
                let initializer = origin.initializer(id).map(|constant| self.import_value(origin, constant, ids));
                let new = self.values.push(value.clone());
                self.set_initializer(new, initializer);
                new
            }
        };
        ids.insert(id, new);
        new
    }

    /// A copy of `function` in which each of `bound`'s parameters is gone, and stands for the given global.
    pub fn specialise(&mut self, function: &Function, bound: &[(Id, Id)]) -> Function {
        let mut ids: FxHashMap<Id, Id> = bound.iter().copied().collect();
        let mut renew = |module: &mut Self, id: Id| match module.values[id].kind {
            Kind::Result | Kind::Parameter { .. } | Kind::Variable { storage: Storage::Local, .. } => {
                *ids.entry(id).or_insert_with(|| module.duplicate(id))
            }
            _ => id,
        };
        let mut copy = function.clone();
        copy.map_ids(|id| renew(self, id));
        let parameters = self.parameters(function.id);
        let kept = parameters.iter().filter(|&&parameter| bound.iter().all(|&(gone, _)| gone != parameter));
        let kept = kept.map(|&parameter| renew(self, parameter)).collect();
        copy.id = self.duplicate(function.id);
        self.values[copy.id].kind = Kind::Function(kept);
        copy
    }

    /// A new id with the type, kind and name of `id`.
    pub fn duplicate(&mut self, id: Id) -> Id {
        self.values.push(self.values[id].clone())
    }
}

impl Function {
    fn map_ids(&mut self, mut change: impl FnMut(Id) -> Id) {
        for block in &mut self.blocks {
            block.label = change(block.label);
            for inst in &mut block.code {
                for id in inst.operands.iter_mut().chain(&mut inst.result) {
                    *id = change(*id);
                }
            }
        }
    }
}
