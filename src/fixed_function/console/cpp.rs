//! A block's function as C++.

use crate::base::limits;
use crate::fixed_function::tree::{Expression, Field, Function, Given, Node, Operation, Scalar, Statement};

const AXES: [&str; 2] = ["X", "Y"];
/// The type in `strip_clipper.h`.
pub const CLIPPER: &str = "sfx::StripClipper";

struct Writer<'a> {
    function: &'a Function,
    text: String,
    indent: usize,
}

/// The lines between its braces.
pub fn body(function: &Function) -> String {
    let mut writer = Writer { function, text: String::new(), indent: 3 };
    writer.line("[[maybe_unused]] int rounds = 0;");
    for (position, (_, scalar)) in function.variables.iter().enumerate() {
        writer.line(&format!("[[maybe_unused]] {scalar} {} = {{}};", writer.variable(position)));
    }
    if function.clips_strips {
        writer.line(&format!("{CLIPPER} clipper(ctx);"));
    }
    for position in 0..function.passes.len() {
        writer.line(&format!("[[maybe_unused]] FixedFunctionPass {};", writer.pass(position)));
    }
    for (position, (name, size)) in function.uniforms.iter().enumerate() {
        writer.line(&format!("float u{position}[{size}] = {{}};"));
        writer.line(&format!("ctx.LoadUniform(\"{name}\", u{position}, {size});"));
    }
    function.statements.iter().for_each(|statement| writer.statement(statement));
    writer.text
}

impl Writer<'_> {
    /// The number keeps a name apart from every other, and from C++'s own words.
    fn variable(&self, position: usize) -> String {
        format!("v{position}_{}", self.function.variables[position].0.trim_start_matches('_'))
    }

    fn pass(&self, position: usize) -> String {
        format!("p{position}_{}", self.function.passes[position].trim_start_matches('_'))
    }

    fn line(&mut self, line: &str) {
        self.text.extend(["\t".repeat(self.indent).as_str(), line, "\n"]);
    }

    fn nested(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{head}{{"));
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.line("}");
    }

    fn list(&mut self, head: &str, statements: &[Statement]) {
        self.nested(head, |writer| statements.iter().for_each(|statement| writer.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) {
        let strips = if self.function.clips_strips { "clipper" } else { "ctx" };
        match statement {
            Statement::Assign(stores) => self.assign(stores),
            Statement::If { condition, then, otherwise } => {
                self.list(&format!("if ({}) ", self.expression(condition)), then);
                if !otherwise.is_empty() {
                    self.list("else ", otherwise);
                }
            }
            Statement::Loop { condition, body } => {
                self.nested(&format!("while ({}) ", self.expression(condition)), |writer| {
                    writer.line(&format!("if (++rounds > {}) return;", limits::BLOCK_ROUNDS));
                    body.iter().for_each(|statement| writer.statement(statement));
                })
            }
            Statement::ResetPass(pass) => self.line(&format!("{} = FixedFunctionPass();", self.pass(*pass))),
            Statement::SetField(pass, field, values) => self.set_field(&self.pass(*pass), *field, values),
            Statement::SetBlend(pass, mode) => {
                self.line(&format!("{}.Blend = FixedFunctionPass::BlendMode::{mode:?};", self.pass(*pass)));
            }
            Statement::SetCombiner(pass, combiner) => {
                self.line(&format!("{}.Tev = FixedFunctionPass::TevPreset::{combiner:?};", self.pass(*pass)));
            }
            Statement::SetTextureRepeat(pass, is_on) => {
                self.line(&format!("{}.TextureRepeat = {is_on};", self.pass(*pass)));
            }
            Statement::SetClip(bounds) => self.line(&format!("clipper.SetClip({});", self.all(bounds).join(", "))),
            Statement::SetVertex { attribute, index, values } => {
                self.line(&format!(
                    "{strips}.SetStripVertex{attribute:?}({}, {});",
                    self.expression(index),
                    self.all(values).join(", ")
                ));
            }
            Statement::SubmitQuad(pass) => self.line(&format!("ctx.SubmitQuad({});", self.pass(*pass))),
            Statement::SubmitStrip { pass, count, is_shaded } => {
                let kind = if *is_shaded { "Shaded" } else { "" };
                self.line(&format!("{strips}.SubmitStrip{kind}({}, {});", self.pass(*pass), self.expression(count)));
            }
        }
    }

    fn assign(&mut self, stores: &[(usize, Node)]) {
        if let [(position, value)] = stores {
            return self.line(&format!("{} = {};", self.variable(*position), self.expression(value)));
        }
        self.nested("", |writer| {
            let values = Vec::from_iter(stores.iter().map(|(_, value)| writer.expression(value)));
            writer.line(&format!("const float parts[] = {{ {} }};", values.join(", ")));
            for (part, (position, _)) in stores.iter().enumerate() {
                writer.line(&format!("{} = parts[{part}];", writer.variable(*position)));
            }
        });
    }

    fn set_field(&mut self, pass: &str, field: Field, values: &[Node]) {
        for (part, value) in self.all(values).into_iter().enumerate() {
            let member = match field {
                Field::Colour => format!("Color[{part}]"),
                Field::OffsetColour => format!("OffsetColor[{part}]"),
                Field::ScreenOffset => format!("ScreenOffset[{part}]"),
                Field::LumaGain => "LumaGain".into(),
            };
            self.line(&format!("{pass}.{member} = {value};"));
        }
        if field == Field::OffsetColour {
            self.line(&format!("{pass}.HasOffsetColor = true;"));
        }
    }

    fn all(&self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Float(value) => format!("{value:?}f"),
            Expression::Int(value) => value.to_string(),
            Expression::Bool(value) => value.to_string(),
            Expression::Variable(position) => self.variable(*position),
            Expression::Given(Given::Colour, part) => format!("ctx.Color()[{part}]"),
            Expression::Given(Given::TexelSize, part) => format!("ctx.TexelStep{}()", AXES[*part]),
            Expression::Given(Given::Origin, part) => format!("ctx.QuadOrigin{}()", AXES[*part]),
            Expression::Given(Given::TextureRectangle, part) => format!("ctx.TexRect[{part}]"),
            Expression::Given(axis, part) => format!("ctx.Quad{axis:?}{}()", AXES[*part].to_lowercase()),
            Expression::Uniform(position, part) => format!("u{position}[{part}]"),
            Expression::HasUniform(name) => format!("ctx.HasUniform(\"{name}\")"),
            Expression::HasTexelSize => "ctx.HasTexelStep()".into(),
            Expression::Apply { operation, scalar, operands, .. } => applied(*operation, *scalar, &self.all(operands)),
        }
    }
}

fn applied(operation: Operation, scalar: Scalar, operands: &[String]) -> String {
    use Operation::*;
    let arguments = operands.join(", ");
    match (operation, operation.sign()) {
        _ if scalar == Scalar::Int && operation.is_arithmetic() => format!("sfx::{operation:?}({arguments})"),
        (_, Some(sign)) => format!("({} {sign} {})", operands[0], operands[1]),
        (Negate, _) => format!("(-{arguments})"),
        (Not, _) => format!("(!{arguments})"),
        (Choose, _) => format!("({} ? {} : {})", operands[0], operands[1], operands[2]),
        (ToFloat, _) => format!("float({arguments})"),
        (Floor | Ceil | Abs | Sqrt | Sin | Cos, _) => {
            format!("std::{}({arguments})", format!("{operation:?}").to_lowercase())
        }
        _ => format!("sfx::{operation:?}({arguments})"),
    }
}
