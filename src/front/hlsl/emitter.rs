//! Writes the code of one function at a time.
//!
//! In Shader Model 5, `&&`, `||` and `?:` evaluate all their operands, so an expression is a list of side effects and
//! a pure [`Value`]. Each side effect is itself a GLSL expression, so that a loop's header can hold it.

use std::fmt::Write;

use super::literal::Literal;
use super::types::{Scalar, Shape, Type};
use super::value::{Accessor, Form, Value};
use crate::base::compile_error::{CompileError, Position, Result};
use crate::base::{Code, Stage, limits};

/// A function, or the initialiser of a static variable.
#[derive(Default)]
pub struct Unit {
    pub signature: String,
    pub temporaries: String,
    pub body: String,
    /// The units that it calls or whose variables it uses, each with the line of that use.
    pub dependencies: Vec<(usize, u32)>,
    /// Is reported only if the entry point reaches the unit.
    pub deferred_error: Option<CompileError>,
    /// For an initialiser, the statement that runs it.
    pub initializer_call: Option<String>,
    /// It has a side effect, and so runs even if its variable is not used.
    pub is_required: bool,
    /// Those of the open statement. Each slot has one, and then the reads that must precede the next.
    effects: Vec<Vec<String>>,
}

/// A point in the evaluation of an expression.
#[derive(Clone, Copy)]
pub struct SequencePoint {
    slot: usize,
    write_count: usize,
}

pub struct Emitter {
    pub stage: Stage,
    /// Of the last token that was consumed.
    pub line: u32,
    pub unit: Unit,
    /// Of the side effects so far that may change a variable.
    pub write_count: usize,
    line_offset: u32,
    name_count: usize,
    byte_count: usize,
}

/// Computes one component from one constant component of each operand.
pub type Fold<'a> = &'a dyn Fn(&[Literal]) -> Literal;

impl Emitter {
    pub fn new(stage: Stage, line_offset: u32) -> Self {
        Self { stage, line: 1, unit: Unit::default(), write_count: 0, line_offset, name_count: 0, byte_count: 0 }
    }

    pub fn make_error(&self, code: Code, message: impl Into<String>) -> CompileError {
        CompileError::new(code, message, Position::Line(self.stage, self.line))
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.make_error(Code::Hlsl, message))
    }

    pub fn defer_error(&mut self, error: CompileError) {
        self.unit.deferred_error.get_or_insert(error);
    }

    /// One source may serve both stages, so this fails only if `vertex` reaches the unit.
    pub fn require_pixel_stage(&mut self, construct: &str) {
        if self.stage == Stage::Vertex {
            self.defer_error(
                self.make_error(Code::Hlsl, format!("`vertex` reaches `{construct}`, which only `pixel` may")),
            );
        }
    }

    /// Bounds the code that is generated, and with it the time.
    pub fn count_bytes(&mut self, byte_count: usize) -> Result<()> {
        self.byte_count += byte_count;
        if self.byte_count > limits::EXPANDED_SOURCE_BYTES {
            let limit = limits::EXPANDED_SOURCE_BYTES >> 20;
            return Err(
                self.make_error(Code::Limit, format!("the code translates to more than the limit of {limit} MiB"))
            );
        }
        Ok(())
    }

    /// A GLSL name that no other has.
    pub fn make_name(&mut self, source_name: &str) -> String {
        self.name_count += 1;
        let words = source_name.split(['_', ':']).filter(|word| !word.is_empty());
        format!("sfx_{}{:.32}", self.name_count, String::from_iter(words.flat_map(|word| ["_", word])))
    }

    pub fn declare_temporary(&mut self, ty: &Type) -> Value {
        let name = self.make_name("");
        _ = write!(self.unit.temporaries, "{} {name}; ", ty.get_glsl_name());
        Value::new(ty.clone(), name, Form::Immutable)
    }

    pub fn push_effect(&mut self, code: String) {
        self.unit.effects.push(vec![code]);
    }

    pub fn push_write(&mut self, code: String) {
        self.write_count += 1;
        self.push_effect(code);
    }

    /// Evaluates `value` now, into a temporary.
    pub fn store_temporary(&mut self, value: &Value) -> Value {
        let temporary = self.declare_temporary(&value.ty);
        self.push_effect(format!("{} = {}", temporary.code, value.code));
        temporary
    }

    /// A form of `value` that may be repeated.
    pub fn share(&mut self, value: Value) -> Value {
        if value.form == Form::Computed { self.store_temporary(&value) } else { value }
    }

    /// Returns the index of a new slot, at or after which all later side effects lie.
    pub fn open_slot(&mut self) -> usize {
        self.unit.effects.push(Vec::new());
        self.unit.effects.len() - 1
    }

    pub fn take_effects_from(&mut self, slot: usize) -> Vec<String> {
        self.unit.effects.drain(slot..).flatten().collect()
    }

    pub fn get_sequence_point(&mut self) -> SequencePoint {
        if self.unit.effects.is_empty() {
            self.unit.effects.push(Vec::new());
        }
        SequencePoint { slot: self.unit.effects.len() - 1, write_count: self.write_count }
    }

    fn evaluate_at(&mut self, point: SequencePoint, ty: &Type, code: &str) -> String {
        let temporary = self.declare_temporary(ty).code;
        self.unit.effects[point.slot].push(format!("{temporary} = {code}"));
        temporary
    }

    /// Makes the indices of an assignment's target keep the values that they had at `point`.
    pub fn pin_lvalue(&mut self, value: &mut Value, point: SequencePoint) {
        for accessor in value.lvalue.iter_mut().flat_map(|lvalue| &mut lvalue.path) {
            if let Accessor::Index(index) = accessor
                && point.write_count < self.write_count
            {
                *accessor = Accessor::Fixed(format!("[{}]", self.evaluate_at(point, &Type::INT, index)));
            }
        }
    }

    /// Makes `value` keep the value that it had at `point`, whatever has been assigned since.
    pub fn pin(&mut self, value: &mut Value, point: SequencePoint) {
        self.pin_lvalue(value, point);
        if point.write_count < self.write_count && value.form != Form::Immutable {
            (value.code, value.form) = (self.evaluate_at(point, &value.ty, &value.code), Form::Immutable);
        }
    }

    /// As [`Self::pin`], but a variable is not copied: only its element is read, and that after the index.
    pub fn pin_indexed_value(&mut self, value: &mut Value, point: SequencePoint) {
        self.pin_lvalue(value, point);
        match value.lvalue.as_ref().filter(|lvalue| lvalue.elements.is_empty()) {
            Some(lvalue) => value.code = lvalue.to_glsl(),
            None => self.pin(value, point),
        }
    }

    /// One expression that has the pending side effects, and then the value `code` unless that is empty.
    pub fn take_sequence(&mut self, code: &str) -> String {
        let effects = std::mem::take(&mut self.unit.effects);
        let expressions = effects.iter().flatten().map(String::as_str).chain([code]);
        Vec::from_iter(expressions.filter(|code| !code.is_empty())).join(", ")
    }

    /// Writes the pending side effects, then `code`.
    pub fn write_statement(&mut self, code: &str) -> Result<()> {
        let mut text = format!("#line {}\n", self.line_offset + self.line);
        text.extend(self.unit.effects.drain(..).flatten().map(|effect| effect + ";\n"));
        text.extend([code, "\n"]);
        self.unit.body += &text;
        self.count_bytes(text.len())
    }

    pub fn get_numeric(&self, value: &Value) -> Result<(Scalar, Shape)> {
        match value.ty {
            Type::Numeric(scalar, shape) => Ok((scalar, shape)),
            ref other => self.fail(format!("expected a scalar, a vector or a matrix, and found a `{other}`")),
        }
    }

    /// The rows of a matrix, or else the value itself.
    pub fn split_rows(&mut self, value: Value) -> Vec<Value> {
        let Type::Numeric(_, Shape::Matrix(row_count, _)) = value.ty else { return vec![value] };
        let matrix = self.share(value);
        (0..row_count).map(|index| matrix.get_part(index)).collect()
    }

    /// Fills `$0`, `$1` and so on in `template` with `operands`, and `$T` with the GLSL name of `ty`.
    pub fn instantiate(&mut self, ty: Type, template: &str, operands: Vec<Value>) -> Value {
        let mut code = template.replace("$T", &ty.get_glsl_name());
        for (index, operand) in operands.into_iter().enumerate() {
            let placeholder = format!("${index}");
            let operand = if template.matches(&placeholder).count() > 1 { self.share(operand) } else { operand };
            code = code.replace(&placeholder, &operand.code);
        }
        Value::new(ty, code, Form::Computed)
    }

    /// A component-wise operation on numeric `operands` of one shape. `template` is for one row.
    pub fn map_rows(&mut self, scalar: Scalar, template: &str, operands: Vec<Value>, fold: Option<Fold>) -> Value {
        let Type::Numeric(_, shape) = operands[0].ty else { unreachable!("the operands are converted") };
        let ty = Type::Numeric(scalar, shape);
        let constants = operands.iter().map(|operand| operand.literals.as_deref()).collect::<Option<Vec<_>>>();
        if let Some((constants, fold)) = constants.zip(fold) {
            let fold_component = |index| fold(&Vec::from_iter(constants.iter().map(|operand| operand[index])));
            return Value::from_literals(ty, &Vec::from_iter((0..shape.count_components()).map(fold_component)));
        }
        let Shape::Matrix(row_count, _) = shape else { return self.instantiate(ty, template, operands) };
        let operands = Vec::from_iter(operands.into_iter().map(|operand| self.split_rows(operand)));
        let rows = Vec::from_iter((0..row_count).map(|index| {
            self.instantiate(ty.get_part(index).0, template, operands.iter().map(|rows| rows[index].clone()).collect())
        }));
        Value::from_parts(ty, &rows)
    }
}
