//! Parses the prototypes and the bodies of functions and methods.

use super::Translator;
use super::scopes::{Storage, Symbol, Variable};
use super::types::Type;
use super::value::Value;
use crate::base::Code;
use crate::base::compile_error::Result;

const THIS: &str = "this";

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub is_input: bool,
    pub is_output: bool,
    pub is_const: bool,
    pub default: Option<Value>,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub glsl_name: String,
    pub return_type: Type,
    pub parameters: Vec<Parameter>,
    /// Its first parameter is the object.
    pub is_method: bool,
    /// `None` for one that the surrounding GLSL has.
    pub unit_index: Option<usize>,
    pub line: u32,
}

/// Where the parser is within a function.
#[derive(Default)]
pub struct FunctionContext {
    pub return_type: Option<Type>,
    /// The number of enclosing branches and loops.
    pub branch_depth: usize,
    pub is_in_loop: bool,
    pub is_in_switch: bool,
    pub is_in_static_initializer: bool,
    /// Of the `return` statements so far.
    pub return_count: usize,
}

impl Function {
    pub fn has_same_parameters(&self, other: &Self) -> bool {
        self.parameters.iter().map(|parameter| &parameter.ty).eq(other.parameters.iter().map(|parameter| &parameter.ty))
    }
}

impl Translator<'_> {
    /// What follows the return type.
    pub(super) fn parse_function(&mut self, return_type: Type) -> Result<()> {
        let prototype = self.parse_prototype(return_type, None)?;
        let function = self.declare_function(prototype)?;
        if self.accept(";") { Ok(()) } else { self.parse_function_body(&function) }
    }

    /// `starts` has the index of the first token of each method of the struct `ty`.
    pub(super) fn parse_methods(&mut self, struct_name: &str, ty: &Type, starts: &[usize]) -> Result<()> {
        if !starts.is_empty() && (struct_name.is_empty() || self.scopes.is_in_block()) {
            return Err(self.emitter.make_error(Code::Unsupported, "only a named global struct may have methods"));
        }
        let (end, outer_length) = (self.index, self.scopes.prefix.len());
        self.scopes.prefix.extend([struct_name, "::"]);
        let mut methods = Vec::new();
        for &start in starts {
            self.index = start;
            let object_type = (!self.parse_modifiers().is_static).then_some(ty);
            let return_type = self.expect_type()?;
            let prototype = self.parse_prototype(return_type, object_type)?;
            _ = self.accept("const");
            methods.push((self.declare_function(prototype)?, self.index));
        }
        for (method, body_start) in methods {
            self.index = body_start;
            self.parse_function_body(&method)?;
        }
        self.index = end;
        self.scopes.prefix.truncate(outer_length);
        Ok(())
    }

    pub(super) fn parse_prototype(&mut self, return_type: Type, object_type: Option<&Type>) -> Result<Function> {
        let name = self.expect_identifier()?;
        let line = self.emitter.line;
        let mut parameters = Vec::from_iter(object_type.map(|ty| Parameter {
            name: THIS.into(),
            ty: ty.clone(),
            is_input: true,
            is_output: true,
            is_const: false,
            default: None,
        }));
        self.expect("(")?;
        _ = self.peek_at(1) == ")" && self.accept("void");
        let mut has_parameter = self.peek() != ")";
        while has_parameter {
            parameters.push(self.parse_parameter()?);
            has_parameter = self.accept(",");
        }
        self.expect(")")?;
        self.skip_semantics()?;
        if !return_type.is_data() && return_type != Type::Void {
            return Err(self.emitter.make_dynamic_texture_error());
        }
        let (glsl_name, is_method) = (self.make_glsl_name(name), object_type.is_some());
        Ok(Function { name: name.into(), glsl_name, return_type, parameters, is_method, unit_index: None, line })
    }

    fn parse_parameter(&mut self) -> Result<Parameter> {
        self.skip_attributes()?;
        let modifiers = self.parse_modifiers();
        let base_type = self.expect_type()?;
        let name = if self.is_identifier_at(0) { self.expect_identifier()? } else { "" };
        let ty = self.parse_array_dimensions(base_type)?;
        self.skip_semantics()?;
        if !ty.is_data() && (modifiers.has_out || !matches!(ty, Type::Texture(_) | Type::Sampler)) {
            return Err(self
                .emitter
                .make_error(Code::Unsupported, format!("no dialect can express this `{ty}` parameter")));
        }
        let mut default = None;
        if self.accept("=") {
            let value = if self.peek() == "{" {
                let items = self.parse_initializer_list()?;
                self.emitter.construct(&ty, items)?
            } else {
                self.parse_assignment()?
            };
            if value.literals.is_none() || modifiers.has_out {
                return self.emitter.fail(format!("`{name}`: only an input has a default, and that is a constant"));
            }
            default = Some(self.emitter.convert(value, &ty)?);
            self.emitter.unit.deferred_error.take().map_or(Ok(()), Err)?;
        }
        let (is_input, is_output) = (modifiers.has_in || !modifiers.has_out, modifiers.has_out);
        Ok(Parameter { name: name.into(), ty, is_input, is_output, is_const: modifiers.is_const, default })
    }

    /// Returns `function` with the GLSL name and the unit of any earlier prototype.
    fn declare_function(&mut self, mut function: Function) -> Result<Function> {
        let name = &function.name;
        let mut overloads = match self.scopes.insert(name, Symbol::Functions(Vec::new())) {
            None => Vec::new(),
            Some(Symbol::Functions(overloads)) => overloads,
            Some(_) => return self.emitter.fail(format!("`{name}` is already declared in this scope")),
        };
        self.emitter.count_bytes(overloads.len())?;
        match overloads.iter().map(|&index| &self.functions[index]).find(|other| other.has_same_parameters(&function)) {
            Some(earlier) => {
                let get_direction = |parameter: &Parameter| (parameter.is_input, parameter.is_output);
                let [directions, earlier_directions] =
                    [&function, earlier].map(|each| each.parameters.iter().map(get_direction));
                if earlier.return_type != function.return_type || !directions.eq(earlier_directions) {
                    return self
                        .emitter
                        .fail(format!("`{name}` differs from its declaration on line {}", earlier.line));
                }
                (function.glsl_name, function.unit_index) = (earlier.glsl_name.clone(), earlier.unit_index);
            }
            None => {
                if !self.is_external {
                    function.unit_index = Some(self.units.len());
                    self.units.push(None);
                }
                overloads.push(self.functions.len());
                self.functions.push(function.clone());
            }
        }
        self.scopes.insert(&function.name, Symbol::Functions(overloads));
        Ok(function)
    }

    fn parse_function_body(&mut self, function: &Function) -> Result<()> {
        let Function { name, return_type, .. } = function;
        let unit_index = function.unit_index.expect("an external function has no body");
        if self.units[unit_index].is_some() {
            return self.emitter.fail(format!("`{name}` is already defined"));
        }
        self.context = FunctionContext { return_type: Some(return_type.clone()), ..FunctionContext::default() };
        // The first is for the fields of a method's object.
        self.scopes.open_block();
        let (parameters, mut unit) = self.parse_in_new_unit(|translator| {
            let parameters = translator.declare_parameters(function)?;
            let always_returns = translator.parse_block()?;
            if *return_type != Type::Void && !always_returns {
                return translator.emitter.fail(format!("`{name}` can reach its end with no `return`"));
            }
            Ok(parameters)
        })?;
        self.scopes.close_block();
        self.scopes.close_block();
        unit.signature = format!("{} {}({parameters})", return_type.get_glsl_name(), function.glsl_name);
        self.units[unit_index] = Some(unit);
        Ok(())
    }

    /// Opens the scope of the parameters, and returns their GLSL.
    fn declare_parameters(&mut self, function: &Function) -> Result<String> {
        let mut declarations = Vec::new();
        let mut symbols = Vec::new();
        for Parameter { name, ty, is_input, is_output, is_const, .. } in &function.parameters {
            let value = Value::make_variable(ty.clone(), self.emitter.make_name(name));
            if *ty != Type::Sampler {
                let direction = format!("{}{}", if *is_input { "in" } else { "" }, if *is_output { "out" } else { "" });
                declarations.push(format!("{direction} {} {}", ty.get_glsl_name(), value.code));
            }
            symbols.push((name, if *is_const || !ty.is_data() { value.into_immutable() } else { value }));
        }
        let make_symbol = |value| Symbol::Variable(Variable { value, storage: Storage::Local(0) });
        if let [(_, object @ Value { ty: Type::Struct(definition), .. }), ..] = &symbols[..]
            && function.is_method
        {
            self.emitter.count_bytes(definition.fields.len())?;
            for (index, field) in definition.fields.iter().enumerate() {
                self.declare(&field.name, make_symbol(object.get_part(index)))?;
            }
        }
        self.scopes.open_block();
        for (name, value) in symbols.into_iter().filter(|(name, _)| !name.is_empty()) {
            self.declare(name, make_symbol(value))?;
        }
        Ok(declarations.join(", "))
    }

    /// The object of the method that is being parsed.
    pub(super) fn find_this(&self) -> Option<Value> {
        let Symbol::Variable(variable) = self.scopes.find(THIS)? else { return None };
        Some(variable.value.clone())
    }
}
