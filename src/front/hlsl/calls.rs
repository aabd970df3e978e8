//! Overload resolution, and calls.

use super::Translator;
use super::conversions::converts_implicitly;
use super::functions::{Function, Parameter};
use super::intrinsics::list_intrinsics;
use super::scopes::Symbol;
use super::types::{Scalar, Type};
use super::value::{Form, Value};
use crate::base::compile_error::Result;
use crate::base::near::{did_you_mean, nearest};

/// Compared in order: whether a conversion truncates, changes between float, integer and bool, changes the scalar
/// type, replicates a scalar, and changes anything.
type ConversionRank = [bool; 5];

fn rank_conversion(argument: &Type, parameter: &Type) -> ConversionRank {
    let get_scalar = |ty: &Type| if let Type::Numeric(scalar, _) = *ty { Some(scalar) } else { None };
    let scalars = [argument, parameter].map(get_scalar);
    let classes = scalars.map(|scalar| if scalar == Some(Scalar::Uint) { Some(Scalar::Int) } else { scalar });
    let [count, new_count] = [argument, parameter].map(Type::count_components);
    [count > new_count, classes[0] != classes[1], scalars[0] != scalars[1], count < new_count, argument != parameter]
}

/// `None` if `parameters` cannot take `arguments`.
fn rank_arguments(parameters: &[Parameter], arguments: &[Value]) -> Option<Vec<ConversionRank>> {
    let omitted = parameters.get(arguments.len()..)?;
    let rank = |(parameter, argument): (&Parameter, &Value)| {
        let is_viable = (!parameter.is_input || converts_implicitly(&argument.ty, &parameter.ty))
            && (!parameter.is_output || converts_implicitly(&parameter.ty, &argument.ty));
        is_viable.then(|| rank_conversion(&argument.ty, &parameter.ty))
    };
    omitted.iter().all(|parameter| parameter.default.is_some()).then_some(())?;
    parameters.iter().zip(arguments).map(rank).collect()
}

fn is_better(ranks: &[ConversionRank], other: &[ConversionRank]) -> bool {
    ranks != other && ranks.iter().zip(other).all(|(rank, other)| rank <= other)
}

impl Translator<'_> {
    /// `None` if no function of that name can take `arguments`.
    fn resolve_overload(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Function>> {
        let mut candidates: Vec<(&Function, Vec<ConversionRank>)> = Vec::new();
        let mut overload_count = 0;
        for symbol in self.scopes.find_all(name) {
            // A variable such as `distance` does not hide a function.
            let Symbol::Functions(overloads) = symbol else { continue };
            overload_count += overloads.len();
            let inner_count = candidates.len();
            for function in overloads.iter().map(|&index| &self.functions[index]) {
                let is_hidden = candidates[..inner_count].iter().any(|(inner, _)| inner.has_same_parameters(function));
                let ranks = rank_arguments(&function.parameters[usize::from(function.is_method)..], arguments);
                candidates.extend(ranks.filter(|_| !is_hidden).map(|ranks| (function, ranks)));
            }
        }
        self.emitter.count_bytes(overload_count)?;
        let best = candidates.iter().reduce(|best, other| if is_better(&other.1, &best.1) { other } else { best });
        let Some((function, ranks)) = best else { return Ok(None) };
        if candidates.iter().filter(|(_, other)| !is_better(ranks, other)).count() > 1 {
            return self.emitter.fail(format!("`{name}`: the call matches several overloads equally well"));
        }
        Ok(Some((*function).clone()))
    }

    /// `object` is what precedes `.name`.
    pub(super) fn call(&mut self, name: &str, object: Option<Value>, mut arguments: Vec<Value>) -> Result<Value> {
        if let Some(function) = self.resolve_overload(name, &arguments)? {
            if function.is_method {
                let object =
                    object.or_else(|| self.find_this()).filter(|object| object.ty == function.parameters[0].ty);
                let Some(object) = object else {
                    return self.emitter.fail(format!("the method `{name}` needs an object"));
                };
                arguments.insert(0, object);
            }
            return self.emit_call(&function, arguments);
        }
        if list_intrinsics().any(|intrinsic| intrinsic == (name, arguments.len())) {
            return self.emitter.call_intrinsic(name, arguments).map(Value::into_rvalue);
        }
        let mut names = self.scopes.list_names();
        names.extend(list_intrinsics().map(|(name, _)| name));
        if !names.contains(&name) {
            return self
                .emitter
                .fail(format!("`{name}`: no such function{}", did_you_mean(nearest(name, names.into_iter()))));
        }
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty.to_string())).join(", ");
        self.emitter.fail(format!("`{name}`: no overload takes ({types})"))
    }

    /// Outputs are copied back after the call, from left to right, and converted as they are.
    fn emit_call(&mut self, function: &Function, arguments: Vec<Value>) -> Result<Value> {
        let emitter = &mut self.emitter;
        let defaults = function.parameters[arguments.len()..].iter().filter_map(|parameter| parameter.default.clone());
        let mut codes = Vec::new();
        let mut outputs = Vec::new();
        for (index, (parameter, mut argument)) in
            function.parameters.iter().zip(arguments.into_iter().chain(defaults)).enumerate()
        {
            if !parameter.is_output {
                let input = emitter.convert(argument, &parameter.ty)?;
                codes.extend((input.ty != Type::Sampler).then_some(input.code));
                continue;
            }
            emitter.pin_lvalue_now(&mut argument);
            let temporary = if parameter.is_input {
                let initial = emitter.convert(argument.clone(), &parameter.ty)?;
                emitter.store_temporary(&initial)
            } else {
                emitter.declare_temporary(&parameter.ty)
            };
            codes.push(temporary.code.clone());
            // A method may be called on a value that is no variable.
            if argument.lvalue.is_some() || index > 0 || !function.is_method {
                outputs.push((argument, temporary));
            }
        }
        let call = Value::new(
            function.return_type.clone(),
            format!("{}({})", function.glsl_name, codes.join(", ")),
            Form::Computed,
        );
        let result = if call.ty == Type::Void {
            emitter.push_effect(call.code);
            Value::make_void()
        } else {
            emitter.store_temporary(&call)
        };
        if let Some(unit_index) = function.unit_index {
            // It may assign to a static variable.
            emitter.write_count += 1;
            emitter.unit.dependencies.push((unit_index, emitter.line));
        }
        for (argument, temporary) in outputs {
            emitter.assign(&argument, temporary)?;
        }
        Ok(result)
    }
}
