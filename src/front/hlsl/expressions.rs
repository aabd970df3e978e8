//! Parses expressions. They are evaluated from left to right, but for the target of an assignment, which is last.

use super::Translator;
use super::emitter::SequencePoint;
use super::literal::Literal;
use super::scopes::{Storage, Symbol, Variable};
use super::types::{Scalar, Type};
use super::value::{Form, Value};
use crate::base::Code;
use crate::base::compile_error::Result;
use crate::base::near::{did_you_mean, nearest};
use crate::preprocess::{TokenKind, get_precedence};

/// Longer code goes into a temporary, which keeps a long chain of operators linear in time.
const MAX_EXPRESSION_BYTES: usize = 1_024;

impl Translator<'_> {
    pub(super) fn parse_expression(&mut self) -> Result<Value> {
        let mut value = self.parse_assignment()?;
        while self.accept(",") {
            value = self.parse_assignment()?;
        }
        Ok(value)
    }

    /// An expression of which only the side effects count.
    pub(super) fn parse_discarded_expression(&mut self) -> Result<()> {
        loop {
            self.discarded_expression_start = self.index;
            self.parse_assignment()?;
            if !self.accept(",") {
                return Ok(());
            }
        }
    }

    pub(super) fn parse_assignment(&mut self) -> Result<Value> {
        self.parse_nested(|translator| {
            if let Some(value) = translator.parse_object_assignment()? {
                return Ok(value);
            }
            let first_slot = translator.emitter.open_slot();
            let left = translator.parse_binary(0)?;
            match translator.peek() {
                "?" => translator.parse_conditional(left),
                "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
                    translator.parse_assigned_value(&left, first_slot)
                }
                _ => Ok(left),
            }
        })
    }

    /// A local texture is an alias, so an assignment to it is resolved here and must not depend on a branch.
    fn parse_object_assignment(&mut self) -> Result<Option<Value>> {
        let name = self.peek();
        let depth = match self.scopes.find(name).filter(|_| self.peek_at(1) == "=") {
            Some(Symbol::Variable(Variable { value, storage: Storage::Local(depth) })) if !value.ty.is_data() => *depth,
            _ => return Ok(None),
        };
        self.index += 2;
        let assigned = self.parse_assignment()?;
        let Some(Symbol::Variable(Variable { value, .. })) = self.scopes.find_local_mut(name) else {
            unreachable!("it was found")
        };
        let is_replaced = value.ty != Type::Sampler && !value.code.is_empty() && value.code != assigned.code;
        if is_replaced && depth != self.context.branch_depth {
            return Err(self.emitter.make_dynamic_texture_error());
        }
        *value = self.emitter.convert(assigned, &value.ty)?;
        Ok(Some(value.clone()))
    }

    /// A compound assignment operates on the common type, and converts the result.
    fn parse_assigned_value(&mut self, target: &Value, first_slot: usize) -> Result<Value> {
        let operator = self.advance().strip_suffix('=').unwrap_or_default();
        let target_effects = self.emitter.take_effects_from(first_slot);
        let mut value = self.parse_assignment()?;
        if !target_effects.is_empty() && value.form != Form::Immutable {
            value = self.emitter.store_temporary(&value);
        }
        target_effects.into_iter().for_each(|effect| self.emitter.push_effect(effect));
        if !operator.is_empty() {
            value = self.emitter.apply_binary(operator, target.clone(), value)?;
        }
        self.emitter.assign(target, value)
    }

    fn parse_conditional(&mut self, mut condition: Value) -> Result<Value> {
        self.expect("?")?;
        let after_condition = self.emitter.get_sequence_point();
        let mut if_true = self.parse_expression()?;
        self.expect(":")?;
        let after_first_branch = self.emitter.get_sequence_point();
        let if_false = self.parse_assignment()?;
        self.emitter.pin(&mut condition, after_condition);
        self.emitter.pin(&mut if_true, after_first_branch);
        self.emitter.select(condition, if_true, if_false)
    }

    fn limit_length(&mut self, value: Value) -> Value {
        let is_long = value.code.len() > MAX_EXPRESSION_BYTES && value.literals.is_none() && value.ty.is_data();
        if is_long { self.emitter.store_temporary(&value) } else { value }
    }

    /// Takes the operators whose precedence is above `minimum`.
    fn parse_binary(&mut self, minimum: u8) -> Result<Value> {
        let mut left = self.parse_unary()?;
        while let Some(precedence) = get_precedence(self.peek()).filter(|&precedence| precedence > minimum) {
            let operator = self.advance();
            let point = self.emitter.get_sequence_point();
            let right = self.parse_nested(|translator| translator.parse_binary(precedence))?;
            self.emitter.pin(&mut left, point);
            let result = self.emitter.apply_binary(operator, left, right)?;
            left = self.limit_length(result);
        }
        Ok(left)
    }

    fn parse_unary(&mut self) -> Result<Value> {
        if let operator @ ("+" | "-" | "!" | "~" | "++" | "--") = self.peek() {
            self.advance();
            let operand = self.parse_nested(Self::parse_unary)?;
            return if operator.len() == 2 {
                self.increment(&operand, operator)
            } else {
                self.emitter.apply_unary(operator, operand)
            };
        }
        let start = self.index;
        if self.accept("(") {
            self.parse_modifiers();
            if let Some(ty) = self.parse_type()?.filter(|_| self.peek() != "(") {
                let ty = self.parse_array_dimensions(ty)?;
                self.expect(")")?;
                let operand = self.parse_nested(Self::parse_unary)?;
                return self.emitter.cast(operand, &ty);
            }
            self.index = start;
        }
        self.parse_postfix()
    }

    fn increment(&mut self, target: &Value, operator: &str) -> Result<Value> {
        if self.emitter.get_numeric(target)?.0 == Scalar::Bool {
            return self.emitter.fail(format!("`{operator}` takes no `bool`"));
        }
        let value = self.emitter.apply_binary(&operator[1..], target.clone(), 1.into())?;
        self.emitter.assign(target, value)
    }

    fn parse_postfix(&mut self) -> Result<Value> {
        let is_statement_start = self.index == self.discarded_expression_start;
        let mut value = self.parse_primary()?;
        loop {
            value = match self.peek() {
                "." => self.parse_member(value)?,
                "[" => {
                    let point = self.emitter.get_sequence_point();
                    let index = self.parse_subscript()?;
                    self.emitter.pin_indexed_value(&mut value, point);
                    self.emitter.access_index(value, index)?
                }
                operator @ ("++" | "--") => {
                    self.advance();
                    self.emitter.get_numeric(&value)?;
                    // With no copy, a loop's counter keeps the form that GLSL ES 1.00 asks for.
                    let is_unused = is_statement_start && matches!(self.peek(), ";" | "," | ")");
                    let previous = if is_unused { Value::make_void() } else { self.emitter.store_temporary(&value) };
                    self.increment(&value, operator)?;
                    previous
                }
                _ => return Ok(value),
            };
            value = self.limit_length(value);
        }
    }

    fn parse_subscript(&mut self) -> Result<Value> {
        self.expect("[")?;
        let index = self.parse_expression()?;
        self.expect("]").map(|()| index)
    }

    fn parse_member(&mut self, mut object: Value) -> Result<Value> {
        self.expect(".")?;
        let name = self.expect_identifier()?;
        if matches!(object.ty, Type::Texture(_)) && name == "mips" {
            let mut level = self.parse_subscript()?;
            let point = self.emitter.get_sequence_point();
            let coordinate = self.parse_subscript()?;
            self.emitter.pin(&mut level, point);
            return self.emitter.load_texel_at(object, coordinate, level);
        }
        if self.peek() != "(" {
            return self.emitter.access_member(object, name);
        }
        let point = self.emitter.get_sequence_point();
        let arguments = self.parse_arguments()?;
        self.emitter.pin_lvalue(&mut object, point);
        match &object.ty {
            Type::Texture(_) => self.emitter.call_texture_method(object, name, arguments),
            Type::Struct(definition) => self.call(&format!("{}::{name}", definition.name), Some(object), arguments),
            Type::Unsupported(ty) => {
                Err(self.emitter.make_error(Code::Unsupported, format!("no dialect can express a `{ty}`")))
            }
            ty => self.emitter.fail(format!("`{name}`: a `{ty}` has no methods")),
        }
    }

    fn parse_primary(&mut self) -> Result<Value> {
        if self.accept("(") {
            let value = self.parse_expression()?;
            return self.expect(")").map(|()| value);
        }
        if let Some(ty) = self.parse_type()? {
            let arguments = self.parse_arguments()?;
            return match <[Value; 1]>::try_from(arguments) {
                // Direct3D's compiler takes `float3(x)` as an error, and later compilers as a cast.
                Ok([argument]) if argument.ty.count_components() != ty.count_components() => {
                    self.emitter.convert(argument, &ty)
                }
                Ok(arguments) => self.emitter.construct(&ty, arguments.into()),
                Err(arguments) => self.emitter.construct(&ty, arguments),
            };
        }
        let start = self.index;
        if self.is_identifier_at(0) {
            let name = self.parse_qualified_name();
            if self.peek() == "(" {
                let arguments = self.parse_arguments()?;
                return self.call(&name, None, arguments);
            }
            self.index = start;
        }
        self.parse_atom()
    }

    /// A literal or a variable.
    pub(super) fn parse_atom(&mut self) -> Result<Value> {
        match self.tokens.get(self.index).map(|token| (token.kind, token.text)) {
            Some((_, "true" | "false")) => Ok(Literal::Bool(self.advance() == "true").into()),
            Some((TokenKind::Number, text)) => {
                self.advance();
                let Some(literal) = Literal::parse(text) else {
                    return self.emitter.fail(format!("`{text}` is not a 32-bit number"));
                };
                Ok(Value { is_wrapped_literal: matches!(literal, Literal::Int(..0)), ..literal.into() })
            }
            Some((TokenKind::Identifier, _)) => {
                let name = self.parse_qualified_name();
                self.read_variable(&name)
            }
            _ => self.fail_unexpected("an expression"),
        }
    }

    fn read_variable(&mut self, name: &str) -> Result<Value> {
        let Some(Symbol::Variable(Variable { value, storage })) = self.scopes.find(name) else {
            let hint = did_you_mean(nearest(name, self.scopes.list_names().into_iter().filter(|other| *other != name)));
            return self.emitter.fail(format!("`{name}`: no such variable{hint}"));
        };
        match storage {
            _ if matches!(value.ty, Type::Texture(_)) && value.code.is_empty() => {
                return self.emitter.fail(format!("the texture `{name}` is not assigned"));
            }
            Storage::Local(_) if self.context.is_in_static_initializer => {
                return self.emitter.fail(format!("a static variable is initialised before `{name}` has a value"));
            }
            Storage::Static(unit_index) => self.emitter.unit.dependencies.push((*unit_index, self.emitter.line)),
            Storage::Unsupplied(error) => self.emitter.defer_error(error.clone()),
            Storage::Local(_) | Storage::Global => {}
        }
        Ok(value.clone())
    }

    fn parse_list_item(&mut self, items: &mut Vec<(Value, SequencePoint)>) -> Result<()> {
        let value = self.parse_assignment()?;
        items.push((self.limit_length(value), self.emitter.get_sequence_point()));
        Ok(())
    }

    fn pin_items(&mut self, mut items: Vec<(Value, SequencePoint)>) -> Vec<Value> {
        items.iter_mut().for_each(|(value, point)| self.emitter.pin(value, *point));
        items.into_iter().map(|(value, _)| value).collect()
    }

    fn parse_arguments(&mut self) -> Result<Vec<Value>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while if items.is_empty() { self.peek() != ")" } else { self.accept(",") } {
            self.parse_list_item(&mut items)?;
        }
        self.expect(")").map(|()| self.pin_items(items))
    }

    /// Inner braces have no meaning.
    pub(super) fn parse_initializer_list(&mut self) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        self.parse_braced_items(&mut items).map(|()| self.pin_items(items))
    }

    fn parse_braced_items(&mut self, items: &mut Vec<(Value, SequencePoint)>) -> Result<()> {
        self.expect("{")?;
        while self.peek() != "}" {
            if self.peek() == "{" {
                self.parse_nested(|translator| translator.parse_braced_items(items))?;
            } else {
                self.parse_list_item(items)?;
            }
            if !self.accept(",") {
                break;
            }
        }
        self.expect("}")
    }
}
