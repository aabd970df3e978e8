//! ES 1.00 cannot construct, assign or return an array, or a struct that holds one.
//! Each such value becomes a variable, which is filled and copied element by element.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Id, Inst, Kind, Module, Rewrite, Type, View};

#[derive(Default)]
struct Arrays {
    /// The parameter that takes the result of each function that returned an array.
    results: FxHashMap<Id, Id>,
    /// Loads that are used at once, and so need no copy.
    borrowed: FxHashSet<Id>,
    /// Constructors that are stored at once, with their destinations.
    in_place: FxHashMap<Id, Id>,
    copiers: FxHashMap<Type, Id>,
}

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    if !module.values.values().any(|value| value.ty.contains_array()) {
        return Ok(());
    }
    let mut arrays = Arrays::default();
    arrays.find_shortcuts(module);
    arrays.change_signatures(module);
    let mut tables: Vec<(Id, Id)> = Vec::new();
    for (variable, _) in module.used_variables() {
        if let Some(constant) = module.initializer(variable).filter(|_| module.ty(variable).contains_array()) {
            module.set_initializer(variable, None);
            tables.push((variable, constant));
        }
    }
    module.rewrite(|b, inst| arrays.rewrite(b, inst))?;
    if !tables.is_empty() {
        let main = module.entry;
        module.entry = module.procedure(&[], |b| {
            tables.into_iter().try_for_each(|(variable, constant)| arrays.assign(b, variable, constant))?;
            b.call(main, &[]);
            Ok(())
        })?;
    }
    Ok(())
}

impl Arrays {
    fn find_shortcuts(&mut self, module: &Module) {
        let mut uses = module.values.filled(0u32);
        module.code().flat_map(Inst::operands).for_each(|&operand| uses[operand] += 1);
        for (inst, next) in module.code().zip(module.code().skip(1)) {
            let Some(result) = inst.result.filter(|&result| module.ty(result).contains_array()) else { continue };
            if uses[result] != 1 || !next.operands().contains(&result) {
                continue;
            }
            match (inst.view(), next.view()) {
                (View::Load { .. }, _) if !module.result_type(next).contains_array() => {
                    _ = self.borrowed.insert(result)
                }
                (View::Construct { .. }, View::Store { pointer, .. }) => _ = self.in_place.insert(result, pointer),
                _ => {}
            }
        }
    }

    fn change_signatures(&mut self, module: &mut Module) {
        module.edit_functions(|module, function| {
            let mut parameters = module.parameters(function.id).to_vec();
            if module.ty(function.id).contains_array() {
                let ty = std::mem::take(&mut module.values[function.id].ty);
                let result = module.add(ty, Kind::Parameter { by_reference: true });
                parameters.push(result);
                self.results.insert(function.id, result);
            }
            for &parameter in &parameters {
                if module.ty(parameter).contains_array() {
                    module.values[parameter].kind = Kind::Parameter { by_reference: true };
                }
            }
            module.values[function.id].kind = Kind::Function(parameters.into());
        });
    }

    /// A value that holds an array has by now been replaced with a pointer, unless it is a constant.
    fn rewrite(&mut self, b: &mut Builder, inst: &mut Inst) -> Result<Rewrite> {
        let holds_array = |b: &Builder, id: Id| b.ty(id).contains_array();
        Ok(match inst.view() {
            View::Load { pointer } if self.borrowed.contains(&inst.value()) => Rewrite::Replace(pointer),
            View::Load { pointer } if holds_array(b, inst.value()) => Rewrite::Replace(self.copy_of(b, pointer)?),
            View::Store { pointer, value } if holds_array(b, pointer) => {
                self.assign(b, pointer, value)?;
                Rewrite::Remove
            }
            View::Construct { parts } if holds_array(b, inst.value()) => {
                let home = self.in_place.get(&inst.value()).copied().unwrap_or_else(|| b.local_like(inst.value()));
                self.assign_parts(b, home, parts)?;
                Rewrite::Replace(home)
            }
            View::Extract { whole, path } if holds_array(b, whole) => {
                let whole = self.in_memory(b, whole)?;
                let part = path.iter().fold(whole, |pointer, &index| b.part_pointer(pointer, index));
                Rewrite::Replace(if holds_array(b, part) { part } else { b.load(part) })
            }
            View::Return { value: Some(value) } if holds_array(b, value) => {
                self.assign(b, self.results[&b.current_function()], value)?;
                *inst = Inst::return_with(None);
                Rewrite::Keep
            }
            // glslang takes an array of vectors for a vector, and so selects between two with no branch.
            View::Select { condition, if_true, if_false } if holds_array(b, if_true) => {
                let result = b.local_like(inst.value());
                let sources = [self.in_memory(b, if_true)?, self.in_memory(b, if_false)?];
                select_elements(b, result, condition, sources);
                Rewrite::Replace(result)
            }
            View::Call { callee, .. } => self.rewrite_call(b, inst, callee)?,
            _ => Rewrite::Keep,
        })
    }

    fn rewrite_call(&mut self, b: &mut Builder, call: &mut Inst, callee: Id) -> Result<Rewrite> {
        for argument in call.arguments_mut() {
            *argument = self.in_memory(b, *argument)?;
        }
        if !self.results.contains_key(&callee) {
            return Ok(Rewrite::Keep);
        }
        let result = b.local_like(call.value());
        b.call_directly(callee, &[&*call.arguments_mut(), &[result]].concat());
        Ok(Rewrite::Replace(result))
    }

    fn in_memory(&mut self, b: &mut Builder, value: Id) -> Result<Id> {
        if b.is_constant(value) && b.ty(value).contains_array() { self.copy_of(b, value) } else { Ok(value) }
    }

    fn copy_of(&mut self, b: &mut Builder, value: Id) -> Result<Id> {
        let copy = b.local_like(value);
        self.assign(b, copy, value)?;
        Ok(copy)
    }

    fn assign_parts(&mut self, b: &mut Builder, to: Id, parts: &[Id]) -> Result<()> {
        (0..).zip(parts).try_for_each(|(index, &part)| {
            let pointer = b.part_pointer(to, index);
            self.assign(b, pointer, part)
        })
    }

    fn assign(&mut self, b: &mut Builder, to: Id, value: Id) -> Result<()> {
        let ty = b.ty(to).clone();
        if !ty.contains_array() {
            b.store(to, value);
        } else if b.is_constant(value) {
            let parts = b.parts(value);
            self.assign_parts(b, to, &parts)?;
        } else if to != value {
            let copier = self.copier(b, ty)?;
            b.call_directly(copier, &[to, value]);
        }
        Ok(())
    }

    /// One function per type keeps the text from growing with the array's length at every copy.
    fn copier(&mut self, module: &mut Module, ty: Type) -> Result<Id> {
        if let Some(&copier) = self.copiers.get(&ty) {
            return Ok(copier);
        }
        let [to, from] = [(); 2].map(|()| module.add(ty.clone(), Kind::Parameter { by_reference: true }));
        let copier = module.procedure(&[to, from], |b| {
            (0..ty.size()).try_for_each(|index| {
                let to = b.part_pointer(to, index);
                let from = b.part_pointer(from, index);
                let value = if b.ty(from).contains_array() { from } else { b.load(from) };
                self.assign(b, to, value)
            })
        })?;
        module.set_name(copier, "copy");
        self.copiers.insert(ty, copier);
        Ok(copier)
    }
}

/// `destination` and `sources` are pointers.
fn select_elements(b: &mut Builder, destination: Id, condition: Id, sources: [Id; 2]) {
    if !b.ty(destination).contains_array() {
        let [if_true, if_false] = sources.map(|source| b.load(source));
        let selected = b.select(condition, if_true, if_false);
        return b.store(destination, selected);
    }
    for index in 0..b.ty(destination).size() {
        let [element, if_true, if_false] =
            [destination, sources[0], sources[1]].map(|array| b.part_pointer(array, index));
        select_elements(b, element, condition, [if_true, if_false]);
    }
}
