//! Parses declarations of variables, type aliases, constant buffers and namespaces.

use std::fmt::Write;

use super::Translator;
use super::emitter::Unit;
use super::scopes::{Storage, Symbol, Variable};
use super::type_specifiers::Modifiers;
use super::types::Type;
use super::value::{Form, Value};
use crate::base::Code;
use crate::base::compile_error::Result;

/// A variable before its initialiser.
struct Declarator<'a> {
    name: &'a str,
    modifiers: Modifiers,
    /// With `is_unsized`, the type of an element.
    ty: Type,
    is_unsized: bool,
}

impl<'a> Translator<'a> {
    pub(super) fn make_glsl_name(&mut self, name: &str) -> String {
        if self.is_external { name.into() } else { self.emitter.make_name(name) }
    }

    pub(super) fn declare(&mut self, name: &str, symbol: Symbol) -> Result<()> {
        match self.scopes.insert(name, symbol) {
            Some(_) => self.emitter.fail(format!("`{name}` is already declared in this scope")),
            None => Ok(()),
        }
    }

    pub(super) fn parse_global_declaration(&mut self) -> Result<()> {
        self.skip_attributes()?;
        if self.accept(";") {
            return Ok(());
        }
        if let keyword @ ("namespace" | "cbuffer" | "tbuffer") = self.peek() {
            self.advance();
            let name = if self.is_identifier_at(0) { self.advance() } else { "" };
            let outer_length = self.scopes.prefix.len();
            if keyword == "namespace" && !name.is_empty() {
                self.scopes.prefix.extend([name, "::"]);
            }
            self.skip_semantics()?;
            self.expect("{")?;
            while !self.accept("}") {
                self.parse_nested(Self::parse_global_declaration)?;
            }
            self.scopes.prefix.truncate(outer_length);
            return Ok(());
        }
        if self.parse_declaration()? { Ok(()) } else { self.fail_unexpected("a declaration") }
    }

    /// Consumes nothing, and returns false, if no declaration is next.
    pub(super) fn parse_declaration(&mut self) -> Result<bool> {
        let start = self.index;
        let is_alias = self.accept("typedef");
        let modifiers = self.parse_modifiers();
        let has_prefix = self.index > start;
        let base_type = match self.parse_type()? {
            // Otherwise it is a constructor.
            Some(ty) if self.peek() != "(" => ty,
            None if has_prefix || self.is_identifier_at(0) && self.is_identifier_at(1) => {
                return self.fail_unexpected("a type");
            }
            _ => {
                self.index = start;
                return Ok(false);
            }
        };
        if self.peek_at(1) == "(" && !self.scopes.is_in_block() {
            return self.parse_function(base_type).map(|()| true);
        }
        let mut has_declarator = self.peek() != ";";
        while has_declarator {
            let name = self.expect_identifier()?;
            let is_unsized = !is_alias && self.peek_at(1) == "]" && self.skip_group("[", "]")?;
            let ty = self.parse_array_dimensions(base_type.clone())?;
            self.skip_semantics()?;
            if is_alias {
                self.declare(name, Symbol::Type(ty))?;
            } else {
                let variable = self.parse_variable(&Declarator { name, modifiers, ty, is_unsized })?;
                self.declare(name, Symbol::Variable(variable))?;
            }
            has_declarator = self.accept(",");
        }
        self.expect(";").map(|()| true)
    }

    fn parse_variable(&mut self, declarator: &Declarator) -> Result<Variable> {
        let Declarator { name, modifiers, ref ty, .. } = *declarator;
        let is_uniform = !modifiers.is_static && !self.scopes.is_in_block();
        match ty {
            Type::Void => self.emitter.fail(format!("`{name}`: a variable cannot be `void`")),
            _ if self.is_external => {
                let value = Value::new(ty.clone(), name.into(), Form::Immutable);
                Ok(Variable { value, storage: Storage::Global })
            }
            Type::Sampler => {
                // Its state has no effect.
                if self.accept("=") && !self.accept("sampler_state") {
                    let value = self.parse_assignment()?;
                    self.emitter.convert(value, ty)?;
                }
                self.skip_group("{", "}")?;
                Ok(Variable { value: Value::make_empty(Type::Sampler), storage: self.get_local_storage() })
            }
            _ if is_uniform => self.parse_uniform(declarator),
            Type::Texture(_) => {
                let value = self.parse_initializer(declarator)?.unwrap_or_else(|| Value::make_empty(ty.clone()));
                let storage = if modifiers.is_static { Storage::Global } else { self.get_local_storage() };
                Ok(Variable { value, storage })
            }
            _ if !ty.is_data() => Err(self
                .emitter
                .make_error(Code::Unsupported, format!("no dialect can express a variable `{ty} {name}`"))),
            _ if modifiers.is_static => self.parse_static_variable(declarator),
            _ => self.parse_local_variable(declarator),
        }
    }

    pub(super) fn get_local_storage(&self) -> Storage {
        if self.scopes.is_in_block() { Storage::Local(self.context.branch_depth) } else { Storage::Global }
    }

    /// `None` if there is none.
    fn parse_initializer(&mut self, declarator: &Declarator) -> Result<Option<Value>> {
        let Declarator { name, modifiers, ref ty, is_unsized } = *declarator;
        if !self.accept("=") {
            let is_required = is_unsized || modifiers.is_const && !modifiers.is_static && self.scopes.is_in_block();
            return if is_required { self.emitter.fail(format!("`{name}` needs an initialiser")) } else { Ok(None) };
        }
        if self.peek() != "{" && !is_unsized {
            let value = self.parse_assignment()?;
            return self.emitter.convert(value, ty).map(Some);
        }
        let items = self.parse_initializer_list()?;
        let component_count: usize = items.iter().map(|item| item.ty.count_components()).sum();
        let length = component_count.div_ceil(ty.count_components().max(1)).max(1);
        let ty = if is_unsized { self.make_array_type(ty.clone(), length)? } else { ty.clone() };
        self.emitter.construct(&ty, items).map(Some)
    }

    /// A global with no `static`. Its initialiser is only a default for the application to read.
    fn parse_uniform(&mut self, declarator: &Declarator) -> Result<Variable> {
        let Declarator { name, ref ty, .. } = *declarator;
        if let Some(Symbol::Variable(external)) = self.scopes.find_external(name).cloned()
            && !ty.is_data()
        {
            return Ok(Variable { value: self.emitter.convert(external.value, ty)?, ..external });
        }
        let (code, message) = match ty {
            Type::Texture(_) => (Code::UnknownTexture, format!("the effect has no `[[texture]]` named `{name}`")),
            _ if !ty.is_data() => (Code::Unsupported, format!("no dialect can express a `{ty}`")),
            _ => (
                Code::UnsuppliedUniform,
                format!("nothing supplies the uniform `{name}`; make it `static const`, or a `[[parameter]]`"),
            ),
        };
        let storage = Storage::Unsupplied(self.emitter.make_error(code, message));
        let (default, _) = self.parse_in_new_unit(|translator| translator.parse_initializer(declarator))?;
        let ty = default.map_or(ty.clone(), |value| value.ty);
        Ok(Variable { value: Value::new(ty, name.into(), Form::Immutable), storage })
    }

    pub(super) fn parse_in_new_unit<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Unit)> {
        let outer = std::mem::take(&mut self.emitter.unit);
        let result = parse(self)?;
        Ok((result, std::mem::replace(&mut self.emitter.unit, outer)))
    }

    /// A large one is written once, as a global.
    fn define_constant(&mut self, name: &str, mut value: Value) -> Variable {
        if !matches!(value.ty, Type::Numeric(..)) {
            let glsl_name = self.emitter.make_name(name);
            _ = writeln!(self.globals, "const {} {glsl_name} = {};", value.ty.get_glsl_name(), value.code);
            value.code = glsl_name;
        }
        Variable { value, storage: Storage::Global }
    }

    fn parse_local_variable(&mut self, declarator: &Declarator) -> Result<Variable> {
        let Declarator { name, modifiers, .. } = *declarator;
        let (ty, initializer) = match self.parse_initializer(declarator)? {
            Some(value) if modifiers.is_const && value.literals.is_some() => {
                self.emitter.write_statement("")?;
                return Ok(self.define_constant(name, value));
            }
            Some(value) => (value.ty, format!(" = {}", value.code)),
            None => (declarator.ty.clone(), String::new()),
        };
        let value = Value::make_variable(ty, self.emitter.make_name(name));
        self.emitter.write_statement(&format!("{} {}{initializer};", value.ty.get_glsl_name(), value.code))?;
        let value = if modifiers.is_const { value.into_immutable() } else { value };
        Ok(Variable { value, storage: self.get_local_storage() })
    }

    /// It is initialised before the entry point runs, even where a function declares it.
    fn parse_static_variable(&mut self, declarator: &Declarator) -> Result<Variable> {
        let Declarator { name, modifiers, .. } = *declarator;
        let write_count = self.emitter.write_count;
        self.context.is_in_static_initializer = true;
        let ((value, is_constant), mut unit) = self.parse_in_new_unit(|translator| {
            let initial = translator.parse_initializer(declarator)?;
            let initial = initial.map_or_else(|| translator.emitter.make_zero(&declarator.ty), Ok)?;
            let is_pure =
                translator.emitter.write_count == write_count && translator.emitter.unit.deferred_error.is_none();
            if modifiers.is_const && initial.literals.is_some() && is_pure {
                return Ok((initial, true));
            }
            let variable = Value::make_variable(initial.ty, translator.emitter.make_name(name));
            translator.emitter.write_statement(&format!("{} = {};", variable.code, initial.code))?;
            Ok((variable, false))
        })?;
        self.context.is_in_static_initializer = false;
        if is_constant {
            return Ok(self.define_constant(name, value));
        }
        _ = writeln!(self.globals, "{} {};", value.ty.get_glsl_name(), value.code);
        let function_name = self.emitter.make_name("initialize");
        unit.signature = format!("void {function_name}()");
        unit.initializer_call = Some(format!("{function_name}();"));
        unit.is_required = self.emitter.write_count > write_count;
        self.units.push(Some(unit));
        let value = if modifiers.is_const { value.into_immutable() } else { value };
        Ok(Variable { value, storage: Storage::Static(self.units.len() - 1) })
    }
}
