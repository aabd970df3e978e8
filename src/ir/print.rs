//! A module as text, for people. Constants are shown where they are used.

use std::fmt::{self, Display, Formatter};

use super::{Constant, Function, Id, Inst, Kind, Module, Scalar, Storage, Type};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (variable, storage) in self.used_variables() {
            write!(f, "{} {} {}", describe(&storage), self.ty(variable), self.show(variable))?;
            match self.initializer(variable) {
                Some(constant) => writeln!(f, " = {}", self.show(constant))?,
                None => writeln!(f)?,
            }
        }
        self.functions.iter().try_for_each(|function| self.write_function(f, function))
    }
}

impl Module {
    fn write_function(&self, f: &mut Formatter<'_>, function: &Function) -> fmt::Result {
        let declare = |&parameter: &Id| {
            let how = if self.is_reference(parameter) { "inout " } else { "" };
            format!("{how}{} {}", self.ty(parameter), self.show(parameter))
        };
        let parameters: Vec<String> = self.parameters(function.id).iter().map(declare).collect();
        let kind = if function.id == self.entry { "entry" } else { "function" };
        writeln!(f, "\n{kind} {} {}({})", self.ty(function.id), self.show(function.id), parameters.join(", "))?;
        for block in &function.blocks {
            writeln!(f, "  {:?}:", block.label)?;
            block.code.iter().try_for_each(|inst| writeln!(f, "    {}", self.show_instruction(inst)))?;
        }
        Ok(())
    }

    pub(super) fn show_instruction(&self, inst: &Inst) -> String {
        let mut words = Vec::from_iter(inst.result.map(|result| format!("{} {result:?} =", self.ty(result))));
        words.push(inst.function().map_or_else(|| format!("{:?}", inst.op), |function| format!("{function:?}")));
        words.extend(inst.operands().iter().map(|&operand| self.show(operand)));
        if inst.function().is_none() {
            words.extend(inst.literals.iter().map(|literal| format!("#{literal}")));
        }
        words.join(" ")
    }

    fn show(&self, id: Id) -> String {
        let ty = self.ty(id);
        let Kind::Constant(constant) = &self.values[id].kind else {
            // glslang appends a function's parameter types.
            let name = self.name(id).and_then(|name| name.split('(').next());
            return format!("{}{id:?}", name.unwrap_or_default());
        };
        match (constant, ty) {
            (&Constant::Bits(bits), Type::Vector(Scalar::Float, _)) => format!("{:?}", f32::from_bits(bits)),
            (&Constant::Bits(bits), Type::Vector(Scalar::Int, _)) => (bits as i32).to_string(),
            (&Constant::Bits(bits), Type::Vector(Scalar::Bool, _)) => (bits != 0).to_string(),
            (Constant::Bits(bits), _) => format!("{bits}u"),
            (Constant::Switch(switch), _) => switch.to_string(),
            (Constant::Composite(parts), _) => {
                format!("{ty}({})", parts.iter().map(|&part| self.show(part)).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn describe(storage: &Storage) -> String {
    match storage {
        Storage::Local => "local".into(),
        Storage::Private => "private".into(),
        Storage::Input(slot) | Storage::Output(slot) => {
            let direction = if matches!(storage, Storage::Input(_)) { "in" } else { "out" };
            let which = slot.builtin.map_or(slot.location.to_string(), |builtin| format!("{builtin:?}"));
            format!("{direction}({which})")
        }
        Storage::Port(port) => format!("port({port:?})"),
        Storage::Uniform(uniform) => format!("uniform({}: {})", uniform.name, uniform.semantic),
        Storage::Sampler(sampler) => {
            let atlas = if sampler.atlas { ", atlas" } else { "" };
            let texels = if sampler.texels { ", texels" } else { "" };
            format!("sampler({}{atlas}{texels})", sampler.name)
        }
        Storage::State(sampler) => format!("state({})", sampler.name),
        Storage::Bound(name) => format!("bound({name})"),
    }
}
