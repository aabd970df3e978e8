//! Parses statements. Each method returns false if control surely can pass beyond its statement.

use rustc_hash::FxHashSet;

use super::Translator;
use super::types::{Scalar, Shape, Type};
use super::value::Value;
use crate::base::compile_error::Result;

impl Translator<'_> {
    pub(super) fn parse_block(&mut self) -> Result<bool> {
        self.expect("{")?;
        self.parse_in_scope(|translator| {
            let mut always_returns = false;
            while !translator.accept("}") {
                always_returns |= translator.parse_statement()?;
            }
            Ok(always_returns)
        })
    }

    /// Every GLSL name is unique, so a scope needs no braces of its own.
    fn parse_in_scope(&mut self, parse: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        self.scopes.open_block();
        self.parse_nested(parse).inspect(|_| self.scopes.close_block())
    }

    /// Writes `header`, then what `parse` does between braces.
    fn parse_branch(&mut self, header: &str, parse: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        self.emitter.write_statement(&format!("{header} {{"))?;
        self.context.branch_depth += 1;
        let always_returns = self.parse_in_scope(parse)?;
        self.context.branch_depth -= 1;
        self.emitter.write_statement("}").map(|()| always_returns)
    }

    fn parse_statement(&mut self) -> Result<bool> {
        let iteration_counter = self.parse_statement_attributes()?;
        let return_count = self.context.return_count;
        match self.peek() {
            "{" => return self.parse_block(),
            "if" => return self.parse_if(),
            "return" | "discard" | "break" | "continue" => return self.parse_jump(),
            "for" => self.parse_for(iteration_counter.as_deref())?,
            "while" | "do" => self.parse_while(iteration_counter.as_deref())?,
            "switch" => self.parse_switch()?,
            "" => return self.fail_unexpected("`}`"),
            _ => self.parse_simple_statement()?,
        }
        // Whether a loop or a switch can end by itself may depend on values.
        Ok(self.context.return_count > return_count)
    }

    /// `[unroll(N)]` ends a loop after `N` iterations. For that, this returns a test that counts one more.
    fn parse_statement_attributes(&mut self) -> Result<Option<String>> {
        let mut test = None;
        loop {
            if [0, 1, 2].map(|offset| self.peek_at(offset)) == ["[", "unroll", "("] && self.peek_at(3) != ")" {
                self.index += 3;
                let limit = self.parse_expression()?;
                let Some(limit) = self.emitter.convert(limit, &Type::INT)?.get_literal() else {
                    return self.emitter.fail("the count of `[unroll]` is a constant");
                };
                self.expect(")")?;
                self.expect("]")?;
                let counter = self.emitter.store_temporary(&0.into()).code;
                self.emitter.write_statement("")?;
                test = (limit.to_f64() > 0.0).then(|| format!("{counter}++ < {}", limit.to_glsl()));
            } else if !self.skip_group("[", "]")? {
                return Ok(test);
            }
        }
    }

    fn parse_simple_statement(&mut self) -> Result<()> {
        if self.accept(";") || self.parse_declaration()? {
            return Ok(());
        }
        self.parse_discarded_expression()?;
        self.expect(";")?;
        self.emitter.write_statement("")
    }

    fn parse_condition(&mut self) -> Result<Value> {
        let condition = self.parse_expression()?;
        if condition.ty.count_components() > 1 {
            return self
                .emitter
                .fail(format!("a condition is a scalar, and this is a `{}`; use `all` or `any`", condition.ty));
        }
        self.emitter.convert(condition, &Type::BOOL)
    }

    fn parse_if(&mut self) -> Result<bool> {
        self.advance();
        self.expect("(")?;
        let condition = self.parse_condition()?;
        self.expect(")")?;
        let first = self.parse_branch(&format!("if ({})", condition.code), Self::parse_statement)?;
        let second = self.accept("else") && self.parse_branch("else", Self::parse_statement)?;
        Ok(condition
            .get_literal()
            .map_or(first && second, |literal| if literal.to_bits() == 0 { second } else { first }))
    }

    fn parse_loop_body(&mut self, header: &str, iteration_test: Option<&str>) -> Result<()> {
        let was_in_loop = std::mem::replace(&mut self.context.is_in_loop, true);
        self.parse_branch(header, |translator| {
            if let Some(test) = iteration_test {
                translator.emitter.write_statement(&format!("if (!({test})) break;"))?;
            }
            translator.parse_statement()
        })?;
        self.context.is_in_loop = was_in_loop;
        Ok(())
    }

    /// The GLSL of a loop's condition, which is empty if `end` is next. `iteration_test` goes into it if it has side
    /// effects, and otherwise stays for the body, so that the header keeps the form that GLSL ES 1.00 asks for.
    fn parse_loop_condition(&mut self, end: &str, iteration_test: &mut Option<&str>) -> Result<String> {
        let write_count = self.emitter.write_count;
        self.context.branch_depth += 1;
        let condition = if self.peek() == ";" { String::new() } else { self.parse_condition()?.code };
        self.context.branch_depth -= 1;
        self.expect(end)?;
        let condition = self.emitter.take_sequence(&condition);
        Ok(match iteration_test.take_if(|_| self.emitter.write_count > write_count) {
            Some(test) => format!("{test} && ({condition})"),
            None => condition,
        })
    }

    fn parse_for(&mut self, mut iteration_test: Option<&str>) -> Result<()> {
        self.advance();
        self.expect("(")?;
        self.scopes.open_block();
        self.parse_simple_statement()?;
        let condition = self.parse_loop_condition(";", &mut iteration_test)?;
        self.context.branch_depth += 1;
        if self.peek() != ")" {
            self.parse_discarded_expression()?;
        }
        self.context.branch_depth -= 1;
        self.expect(")")?;
        let step = self.emitter.take_sequence("");
        self.parse_loop_body(&format!("for (; {condition}; {step})"), iteration_test)?;
        self.scopes.close_loop_header();
        Ok(())
    }

    fn parse_while(&mut self, mut iteration_test: Option<&str>) -> Result<()> {
        let is_do = self.accept("do");
        if is_do {
            self.parse_loop_body("do", iteration_test.take())?;
        }
        self.expect("while")?;
        self.expect("(")?;
        let header = format!("while ({})", self.parse_loop_condition(")", &mut iteration_test)?);
        if !is_do {
            return self.parse_loop_body(&header, iteration_test);
        }
        self.expect(";")?;
        self.emitter.write_statement(&format!("{header};"))
    }

    fn parse_switch(&mut self) -> Result<()> {
        self.advance();
        self.expect("(")?;
        let selector = self.parse_expression()?;
        self.expect(")")?;
        let is_signed = self.emitter.get_numeric(&selector)?.0 <= Scalar::Int;
        let ty = Type::Numeric(if is_signed { Scalar::Int } else { Scalar::Uint }, Shape::Scalar);
        let selector = self.emitter.convert(selector, &ty)?;
        let was_in_switch = std::mem::replace(&mut self.context.is_in_switch, true);
        self.parse_branch(&format!("switch ({})", selector.code), |translator| translator.parse_cases(&ty))?;
        self.context.is_in_switch = was_in_switch;
        Ok(())
    }

    fn parse_cases(&mut self, ty: &Type) -> Result<bool> {
        self.expect("{")?;
        let mut labels = FxHashSet::default();
        while !self.accept("}") {
            let label = if self.accept("default") {
                "default".into()
            } else if self.accept("case") {
                let value = self.parse_assignment()?;
                let Some(literal) = self.emitter.convert(value, ty)?.get_literal() else {
                    return self.emitter.fail("the value of a `case` is a constant");
                };
                format!("case {}", literal.to_glsl())
            } else if labels.is_empty() {
                return self.fail_unexpected("`case` or `default`");
            } else {
                self.parse_statement()?;
                continue;
            };
            self.expect(":")?;
            self.emitter.write_statement(&format!("{label}:"))?;
            if !labels.insert(label) {
                return self.emitter.fail("the `switch` already has this label");
            }
        }
        // GLSL needs a statement after the last label.
        self.emitter.write_statement(if labels.is_empty() { "" } else { "break;" }).map(|()| false)
    }

    fn parse_jump(&mut self) -> Result<bool> {
        let keyword = self.advance();
        let mut code = String::new();
        match keyword {
            "return" => {
                let ty = self.context.return_type.clone().expect("a statement is in a function");
                let value = if self.peek() == ";" { Value::make_void() } else { self.parse_expression()? };
                if value.ty != Type::Void || ty != Type::Void {
                    code = self.emitter.convert(value, &ty)?.code;
                }
                self.context.return_count += 1;
            }
            "discard" => self.emitter.require_pixel_stage(keyword),
            _ if self.context.is_in_loop || keyword == "break" && self.context.is_in_switch => {}
            _ => return self.emitter.fail(format!("`{keyword}` is outside any loop")),
        }
        self.expect(";")?;
        self.emitter.write_statement(&format!("{keyword} {code};")).map(|()| true)
    }
}
