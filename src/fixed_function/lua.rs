//! `fixed_function` blocks as Lua. `runtimes/love/blocks/maths.lua` gives the names that the code uses.
//!
//! LuaJIT limits one function's jumps, constants, registers and nesting. Code that could reach a limit is therefore
//! outlined into subroutines, each a chunk of its own. Variables lie in a table, so no chunk has more locals than
//! [`PROLOGUE`] declares, or any upvalue.

use crate::artifact::blocks::BlockEntry;
use crate::base::limits;
use crate::fixed_function::tree::{
    Blocks, Console, ContextRequirement, Expression, Field, Function, Node, Operation, Scalar, Statement,
};

/// The arithmetic, the context, the variables, the passes, the subroutines and the strip builder.
const ARGUMENTS: &str = "m, c, v, p, s, b";
const PROLOGUE: &str = "local m, c, v, p, s, b = ...\nlocal f = m.round\n";
/// A byte of this code compiles to less than one instruction or constant. A chunk has at most six fragments of this
/// length, and a jump may span 32,767 instructions.
const MAX_FRAGMENT_BYTES: usize = 4_096;
/// A level takes at most 4 of a function's 250 registers, and 2 of the parser's 200 levels.
const MAX_FRAGMENT_DEPTH: usize = 24;

fn functions(blocks: &Blocks) -> impl Iterator<Item = (&[Console], &str, &Function)> {
    blocks.blocks.iter().filter(|block| !block.consoles.is_empty()).flat_map(|block| {
        let bodies = blocks.variants.iter().zip(&block.bodies);
        bodies.filter_map(|(variant, body)| Some((&block.consoles[..], variant.as_str(), body.function.as_ref()?)))
    })
}

/// A stage of the engine is nothing that the player could draw.
pub fn has_function(blocks: &Blocks) -> bool {
    functions(blocks).next().is_some()
}

pub fn entries(blocks: &Blocks) -> Vec<BlockEntry> {
    let entries = functions(blocks).map(|(consoles, variant, function)| {
        let mut writer = Writer { function, subroutines: Vec::new() };
        BlockEntry {
            consoles: consoles.into(),
            variant: variant.into(),
            passes: function.passes.len(),
            reads_texel_size: function.needs.contains(&ContextRequirement::TexelStep),
            clips_strips: function.clips_strips,
            code: format!("{PROLOGUE}v.iterations = 0\n{}", writer.write_list(&function.statements, 0)),
            subroutines: writer.subroutines,
        }
    });
    entries.collect()
}

/// `depth` counts the statements or operations around the code, in its chunk.
struct Writer<'a> {
    function: &'a Function,
    subroutines: Vec<String>,
}

impl Writer<'_> {
    /// Returns the call of a new subroutine with this body.
    fn outline(&mut self, body: &str) -> String {
        self.subroutines.push(format!("{PROLOGUE}{body}"));
        format!("s[{}]({ARGUMENTS})", self.subroutines.len())
    }

    /// A subroutine returns true when the loops have reached their limit.
    fn outline_statements(&mut self, statements: &str) -> String {
        format!("if {} then return true end\n", self.outline(statements))
    }

    fn write_list(&mut self, statements: &[Statement], depth: usize) -> String {
        if depth > MAX_FRAGMENT_DEPTH {
            let text = self.write_list(statements, 0);
            return self.outline_statements(&text);
        }
        let mut lines =
            Vec::from_iter(statements.iter().map(|statement| self.write_statement(statement, depth) + "\n"));
        while lines.iter().map(String::len).sum::<usize>() > MAX_FRAGMENT_BYTES {
            let mut groups: Vec<String> = Vec::new();
            for line in lines {
                match groups.last_mut() {
                    Some(group) if group.len() + line.len() <= MAX_FRAGMENT_BYTES => group.push_str(&line),
                    _ => groups.push(line),
                }
            }
            lines = groups.iter().map(|group| self.outline_statements(group)).collect();
        }
        lines.concat()
    }

    fn write_statement(&mut self, statement: &Statement, depth: usize) -> String {
        match statement {
            Statement::Assign(stores) => {
                let targets = Vec::from_iter(stores.iter().map(|(index, _)| format!("v[{}]", index + 1)));
                format!("{} = {}", targets.join(", "), self.write_values(stores.iter().map(|(_, value)| value)))
            }
            Statement::If { condition, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|branch| self.write_list(branch, depth + 1));
                format!("if {} then\n{then}else\n{otherwise}end", self.write_values([condition]))
            }
            Statement::Loop { condition, body } => format!(
                "while {} do\nv.iterations = v.iterations + 1\nif v.iterations > {} then return true end\n{}end",
                self.write_values([condition]),
                limits::BLOCK_ROUNDS,
                self.write_list(body, depth + 1)
            ),
            Statement::ResetPass(pass) => format!("m.reset(p[{}])", pass + 1),
            Statement::SetField(pass, field, values) => {
                let targets = Vec::from_iter((1..=values.len()).map(|part| format!("p[{}].{field}[{part}]", pass + 1)));
                let flag = (*field == Field::OffsetColour).then(|| format!("\np[{}].has_offset = true", pass + 1));
                format!("{} = {}{}", targets.join(", "), self.write_values(values), flag.unwrap_or_default())
            }
            Statement::SetBlend(pass, mode) => format!("p[{}].blend = '{mode}'", pass + 1),
            Statement::SetCombiner(pass, combiner) => format!("p[{}].tev = '{combiner}'", pass + 1),
            Statement::SetTextureRepeat(pass, is_on) => format!("p[{}].texture_repeat = {is_on}", pass + 1),
            Statement::SetClip(bounds) => format!("b:strip_clip({})", self.write_values(bounds)),
            Statement::SetVertex { attribute, index, values } => {
                format!("b:{attribute}({})", self.write_values([index].into_iter().chain(values)))
            }
            Statement::SubmitQuad(pass) => format!("c:submit_quad(p[{}])", pass + 1),
            Statement::SubmitStrip { pass, count, is_shaded } => {
                format!("b:submit_strip(p[{}], {}, {is_shaded})", pass + 1, self.write_values([count]))
            }
        }
    }

    fn write_values<'a>(&mut self, values: impl IntoIterator<Item = &'a Node>) -> String {
        Vec::from_iter(values.into_iter().map(|value| self.write_expression(value, 0))).join(", ")
    }

    fn write_expression(&mut self, expression: &Expression, depth: usize) -> String {
        let is_too_deep = depth > MAX_FRAGMENT_DEPTH;
        let text = match expression {
            Expression::Float(value) => format!("{:?}", f64::from(*value)),
            Expression::Int(value) => value.to_string(),
            Expression::Bool(value) => value.to_string(),
            Expression::Variable(index) => format!("v[{}]", index + 1),
            Expression::Given(vector, part) => format!("c.{vector}[{}]", part + 1),
            Expression::Uniform(index, part) => {
                format!("c:uniform('{}', {})", self.function.uniforms[*index].0, part + 1)
            }
            Expression::HasUniform(name) => format!("c:has_uniform('{name}')"),
            Expression::HasTexelSize => "c.has_texel_size".into(),
            Expression::Apply { operation, scalar, operands, .. } => {
                let depth = if is_too_deep { 0 } else { depth + 1 };
                let operands = Vec::from_iter(operands.iter().map(|operand| self.write_expression(operand, depth)));
                applied(*operation, *scalar, &operands)
            }
        };
        if is_too_deep || text.len() > MAX_FRAGMENT_BYTES { self.outline(&format!("return {text}")) } else { text }
    }
}

/// Each result is rounded to a 32-bit float, since `floor` decides geometry.
fn applied(operation: Operation, scalar: Scalar, operands: &[String]) -> String {
    use Operation::*;
    let called = || format!("m.{operation:?}({})", operands.join(", "));
    let between = |sign: &str| format!("({} {sign} {})", operands[0], operands[1]);
    match (operation, operation.sign()) {
        _ if scalar == Scalar::Int && operation.is_arithmetic() => called(),
        (NotEqual, _) => between("~="),
        (And, _) => between("and"),
        (Or, _) => between("or"),
        (_, Some(sign)) if operation.is_arithmetic() => format!("f{}", between(sign)),
        (_, Some(sign)) => between(sign),
        (Negate, _) => format!("(-{})", operands[0]),
        (Not, _) => format!("(not {})", operands[0]),
        (ToFloat, _) => format!("f({})", operands[0]),
        _ => called(),
    }
}
