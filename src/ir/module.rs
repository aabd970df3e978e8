//! A stage's functions, and the table of all that their ids stand for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Constant, Function, Id, IdMap, Inst, Kind, Port, Storage, Type, Value};
use crate::base::compile_error::{CompileError, Position};
use crate::base::{Code, Stage};
use crate::model::Feed;

#[derive(Clone, Debug)]
pub struct Module {
    pub stage: Stage,
    pub feed: Feed,
    pub entry: Id,
    pub functions: Vec<Function>,
    pub values: IdMap<Value>,
    /// What the shader's language calls the uniform with the target's size.
    pub target_size_name: Rc<str>,
    /// Each variable's id was allocated at its declaration, so ids tell which loop declares it.
    pub has_declaration_order: bool,
    pub(super) constants: FxHashMap<(Type, Constant), Id>,
    pub(super) globals: FxHashMap<(Storage, Type), Id>,
    /// Functions copied from other modules, by their mangled names.
    pub(super) imports: FxHashMap<Rc<str>, Id>,
}

impl Module {
    pub fn add(&mut self, ty: Type, kind: Kind) -> Id {
        self.values.push(Value { ty, kind, name: None, is_relaxed: false })
    }

    pub fn label(&mut self) -> Id {
        self.add(Type::Void, Kind::Result)
    }

    pub fn variable(&mut self, storage: Storage, ty: Type) -> Id {
        self.add(ty, Kind::Variable { storage, initializer: None })
    }

    /// The one variable that this function has made for `storage` and `ty`.
    pub fn global(&mut self, storage: Storage, ty: Type) -> Id {
        let key = (storage.clone(), ty.clone());
        if let Some(&id) = self.globals.get(&key) {
            return id;
        }
        let id = self.variable(storage, ty);
        self.globals.insert(key, id);
        id
    }

    pub fn ty(&self, id: Id) -> &Type {
        &self.values[id].ty
    }

    /// `Void` if it has no result.
    pub fn result_type(&self, inst: &Inst) -> &Type {
        inst.result.map_or(&Type::Void, |result| self.ty(result))
    }

    pub fn name(&self, id: Id) -> Option<&str> {
        self.values[id].name.as_deref()
    }

    pub fn set_name(&mut self, id: Id, name: &str) {
        self.values[id].name = Some(name.into());
    }

    pub fn storage(&self, id: Id) -> Option<&Storage> {
        match &self.values[id].kind {
            Kind::Variable { storage, .. } => Some(storage),
            _ => None,
        }
    }

    pub fn is_local(&self, id: Id) -> bool {
        matches!(self.storage(id), Some(Storage::Local))
    }

    pub fn set_storage(&mut self, id: Id, new: Storage) {
        if let Kind::Variable { storage, .. } = &mut self.values[id].kind {
            *storage = new;
        }
    }

    pub fn initializer(&self, id: Id) -> Option<Id> {
        match self.values[id].kind {
            Kind::Variable { initializer, .. } => initializer,
            _ => None,
        }
    }

    pub fn set_initializer(&mut self, id: Id, new: Option<Id>) {
        if let Kind::Variable { initializer, .. } = &mut self.values[id].kind {
            *initializer = new;
        }
    }

    pub fn parameters(&self, function: Id) -> Rc<[Id]> {
        match &self.values[function].kind {
            Kind::Function(parameters) => Rc::clone(parameters),
            _ => unreachable!("{function:?} is not a function"),
        }
    }

    /// Each parameter of a call, with its argument.
    pub fn passed<'a>(&self, callee: Id, arguments: &'a [Id]) -> impl Iterator<Item = (Id, Id)> + use<'a> {
        let parameters = self.parameters(callee);
        arguments.iter().enumerate().map(move |(position, &argument)| (parameters[position], argument))
    }

    pub fn is_reference(&self, parameter: Id) -> bool {
        matches!(self.values[parameter].kind, Kind::Parameter { by_reference: true })
    }

    pub fn code(&self) -> impl Iterator<Item = &Inst> {
        self.functions.iter().flat_map(Function::code)
    }

    /// Lets `change` edit each function's blocks while it adds values. The module has no functions meanwhile.
    pub fn edit_functions(&mut self, mut change: impl FnMut(&mut Self, &mut Function)) {
        let mut functions = std::mem::take(&mut self.functions);
        functions.iter_mut().for_each(|function| change(self, function));
        self.functions = functions;
    }

    /// Makes the entry point start with what `body` writes.
    pub fn prepend(&mut self, body: impl FnOnce(&mut Builder)) {
        let mut builder = self.builder(None);
        body(&mut builder);
        let code = builder.code;
        let entry = self.functions.iter_mut().find(|function| function.id == self.entry).expect("an entry point");
        entry.blocks[0].code.splice(..0, code);
    }

    /// The variables that the code mentions, in order of first mention.
    pub fn used_variables(&self) -> Vec<(Id, Storage)> {
        let mut seen = FxHashSet::default();
        let mut variables = Vec::new();
        for &id in self.code().flat_map(Inst::operands) {
            if let Some(storage) = self.storage(id).filter(|_| seen.insert(id)) {
                variables.push((id, storage.clone()));
            }
        }
        variables
    }

    /// How many planes of a packed target the stage writes.
    pub fn count_plane_outputs(&self) -> u32 {
        let is_output = |&plane: &u32| self.globals.contains_key(&(Storage::Port(Port::Plane(plane)), Type::floats(4)));
        (0..).take_while(is_output).count() as u32
    }

    /// Drops the functions that the entry point cannot reach, and puts callees before their callers.
    pub fn retain_reachable(&mut self) {
        let mut unvisited: FxHashMap<Id, Function> =
            self.functions.drain(..).map(|function| (function.id, function)).collect();
        visit(self.entry, &mut unvisited, &mut self.functions);
        self.imports.retain(|_, id| !unvisited.contains_key(id));

        fn visit(id: Id, unvisited: &mut FxHashMap<Id, Function>, ordered: &mut Vec<Function>) {
            let Some(function) = unvisited.remove(&id) else { return };
            for callee in function.code().filter_map(Inst::callee) {
                visit(callee, unvisited, ordered);
            }
            ordered.push(function);
        }
    }

    /// Changes the type of every value.
    pub fn retype(&mut self, change: impl Fn(&Type) -> Type) {
        for value in self.values.values_mut() {
            value.ty = change(&value.ty);
        }
        self.constants.clear();
    }

    /// The error for an instruction that cannot be translated.
    pub fn unsupported(&self, inst: &Inst, message: String) -> CompileError {
        let position = inst.line.map_or(Position::Shader, |line| Position::Line(self.stage, line));
        CompileError::new(Code::Unsupported, message, position)
    }
}
