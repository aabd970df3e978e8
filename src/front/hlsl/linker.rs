//! Joins the units that the entry point reaches into one GLSL text.

use std::fmt::Write;

use super::Translator;
use super::emitter::Unit;
use super::functions::Function;
use super::scopes::Symbol;
use super::types::{Shape, Type};
use crate::base::compile_error::{CompileError, Position, Result};
use crate::base::{Code, Stage};

/// `clip` is an expression, and `discard` a statement.
const DISCARD_FUNCTION: &str = "void sfx_discard_if(bool condition) { if (condition) discard; }\n";

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Closed,
}

impl Translator<'_> {
    /// The tokens are those of `prototype_text`.
    pub(super) fn link(mut self, prototype_text: &str) -> Result<String> {
        let return_type = self.expect_type()?;
        let prototype = self.parse_prototype(return_type, None)?;
        let entry_point = self.find_entry_point(&prototype, prototype_text)?;
        let is_required = |index: &usize| self.units[*index].as_ref().is_some_and(|unit| unit.is_required);
        let roots = (0..self.units.len()).filter(is_required).chain(entry_point.unit_index);
        let mut order = self.sort_reachable_units(roots.map(|index| (index, entry_point.line)).collect())?;

        let mut text = self.globals.clone();
        text += if self.emitter.stage == Stage::Fragment { DISCARD_FUNCTION } else { "" };
        for (_, Unit { signature, temporaries, body, .. }) in &order {
            _ = write!(text, "{signature} {{ {temporaries}\n{body}}}\n");
        }
        // The surrounding GLSL may call it for several vertices, each of which has its own static variables.
        order.sort_by_key(|&(index, _)| index);
        let initializers = String::from_iter(order.iter().filter_map(|(_, unit)| unit.initializer_call.as_deref()));
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (index, (expected, actual)) in prototype.parameters.iter().zip(&entry_point.parameters).enumerate() {
            parameters.push(format!("{} sfx_argument{index}", expected.ty.get_glsl_name()));
            arguments.push(if actual.ty == expected.ty {
                format!("sfx_argument{index}")
            } else {
                format!("{}(sfx_argument{index})", actual.ty.get_glsl_name())
            });
        }
        let signature =
            format!("{} {}({})", prototype.return_type.get_glsl_name(), prototype.name, parameters.join(", "));
        _ = writeln!(
            text,
            "{signature} {{ {initializers} return {}({}); }}",
            entry_point.glsl_name,
            arguments.join(", ")
        );
        Ok(text)
    }

    /// A scalar parameter may have another scalar type.
    fn find_entry_point(&self, prototype: &Function, prototype_text: &str) -> Result<&Function> {
        let overloads = match self.scopes.find(&prototype.name) {
            Some(Symbol::Functions(indices)) => Vec::from_iter(indices.iter().map(|&index| &self.functions[index])),
            _ => Vec::new(),
        };
        let is_scalar = |ty: &Type| matches!(ty, Type::Numeric(_, Shape::Scalar));
        let is_match = |function: &&Function| {
            let mut pairs = function.parameters.iter().zip(&prototype.parameters);
            function.return_type == prototype.return_type
                && function.parameters.len() == prototype.parameters.len()
                && pairs.all(|(actual, expected)| {
                    actual.ty == expected.ty && actual.is_input
                        || is_scalar(&actual.ty) && is_scalar(&expected.ty) && !actual.is_output
                })
        };
        let matching = overloads.iter().copied().filter(is_match);
        matching.min_by_key(|function| !function.has_same_parameters(prototype)).ok_or_else(|| {
            let position = Position::Line(self.emitter.stage, overloads.first().map_or(1, |function| function.line));
            CompileError::new(Code::Hlsl, format!("the file must define `{prototype_text}`"), position)
        })
    }

    /// Each unit, with its index, comes after those that it depends on. A root has the line for an error about it.
    fn sort_reachable_units(&self, roots: Vec<(usize, u32)>) -> Result<Vec<(usize, &Unit)>> {
        let mut visits = vec![Visit::New; self.units.len()];
        let mut order = Vec::new();
        let mut stack: Vec<(Option<(usize, &Unit)>, _)> = vec![(None, roots.iter())];
        while let Some((current, dependencies)) = stack.last_mut() {
            let Some(&(index, line)) = dependencies.next() else {
                current.inspect(|&(index, _)| visits[index] = Visit::Closed);
                order.extend(*current);
                stack.pop();
                continue;
            };
            let problem = match (visits[index], &self.units[index]) {
                (Visit::Closed, _) => continue,
                (Visit::Open, _) => "is recursive, which HLSL does not allow",
                (Visit::New, None) => "has a prototype and no body",
                (Visit::New, Some(Unit { deferred_error: Some(error), .. })) => return Err(error.clone()),
                (Visit::New, Some(unit)) => {
                    visits[index] = Visit::Open;
                    stack.push((Some((index, unit)), unit.dependencies.iter()));
                    continue;
                }
            };
            let function = self.functions.iter().find(|function| function.unit_index == Some(index));
            let subject = function.map_or("the initialiser".into(), |function| format!("`{}`", function.name));
            return Err(CompileError::new(
                Code::Hlsl,
                format!("{subject} {problem}"),
                Position::Line(self.emitter.stage, line),
            ));
        }
        Ok(order)
    }
}
