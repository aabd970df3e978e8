//! Parses a block's statements.

use rustc_hash::FxHashSet;

use super::cursor::{Cursor, Token};
use super::expressions::variable;
use super::parser::{ABSENT, Name, Parser, Targets, at, check_depth};
use super::value::{self, Type, Value};
use crate::base::diagnostic::Result;
use crate::fixed_function::console::features::ConsoleFeature;
use crate::fixed_function::tree::{
    Attribute, BlendMode, Body, Combiner, ContextRequirement, Expression, Field, Function, Intrinsic, Node, Operation,
    Scalar, Statement,
};

const SHORTEST_STRIP: i32 = 3;
const COMPOUND: [(&str, Operation); 4] =
    [("+=", Operation::Add), ("-=", Operation::Subtract), ("*=", Operation::Multiply), ("/=", Operation::Divide)];

pub fn parse(mut cursor: Cursor, targets: Targets, uniform_names: &mut FxHashSet<String>) -> Result<Body> {
    let mut stage = None;
    if cursor.skip("pipeline") {
        stage = Some(cursor.one_of(Intrinsic::ALL)?);
        cursor.expect(";")?;
        if cursor.rest.is_empty() {
            return Ok(Body { stage, function: None });
        }
    }
    let scopes = vec![Default::default()];
    let mut parser = Parser { cursor, targets, function: Function::default(), uniform_names, scopes, depth: 0 };
    let mut statements = Vec::new();
    while !parser.cursor.rest.is_empty() {
        parser.statement(&mut statements)?;
    }
    Ok(Body { stage, function: Some(Function { statements, ..parser.function }) })
}

impl<'a> Parser<'a> {
    fn scoped(&mut self, parse: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>) -> Result<Vec<Statement>> {
        // A branch or a loop with braces opens two.
        check_depth(self.cursor.peek(), self.scopes.len() / 2)?;
        self.scopes.push(Default::default());
        let mut statements = Vec::new();
        parse(self, &mut statements)?;
        self.scopes.pop();
        Ok(statements)
    }

    fn statement(&mut self, list: &mut Vec<Statement>) -> Result<()> {
        let token = self.cursor.peek();
        if self.cursor.skip("{") {
            list.extend(self.scoped(|parser, own| {
                while !parser.cursor.skip("}") {
                    parser.statement(own)?;
                }
                Ok(())
            })?);
        } else if self.cursor.skip("if") {
            list.push(self.branch()?);
        } else if self.cursor.skip("for") {
            list.extend(self.scoped(Self::repetition)?);
        } else if self.cursor.is_at(&["pipeline"]) {
            return Err(token.error("`pipeline` must be the first statement of its block"));
        } else if ABSENT.contains(&&*token.text) {
            return Err(token.error(format!("a block has no `{}`", token.text)));
        } else if !self.cursor.skip(";") {
            self.simple(list)?;
            self.cursor.expect(";")?;
        }
        Ok(())
    }

    fn branch(&mut self) -> Result<Statement> {
        self.cursor.expect("(")?;
        let condition = self.single(Type::BOOL)?;
        self.cursor.expect(")")?;
        let then = self.scoped(Self::statement)?;
        let otherwise = if self.cursor.skip("else") { self.scoped(Self::statement)? } else { Vec::new() };
        Ok(Statement::If { condition, then, otherwise })
    }

    fn repetition(&mut self, list: &mut Vec<Statement>) -> Result<()> {
        self.cursor.expect("(")?;
        let start = self.cursor.peek();
        match Type::from_name(&start.text) {
            Some(Type::INT) => self.declaration(Type::INT, list)?,
            Some(_) => return Err(start.error("a loop's counter is an `int`")),
            None if self.cursor.is_at(&[";"]) => return Err(start.error("a loop needs an initialiser")),
            None => self.assignments(list)?,
        }
        self.cursor.expect(";")?;
        let test = self.cursor.peek();
        let condition = self.single(Type::BOOL)?;
        if matches!(*condition, Expression::Bool(true)) {
            return Err(test.error("the loop never ends"));
        }
        self.cursor.expect(";")?;
        let mut step = Vec::new();
        if !self.cursor.is_at(&[")"]) {
            self.assignments(&mut step)?;
        }
        self.cursor.expect(")")?;
        let mut body = self.scoped(Self::statement)?;
        body.append(&mut step);
        list.push(Statement::Loop { condition, body });
        Ok(())
    }

    /// One that ends with a `;`.
    fn simple(&mut self, list: &mut Vec<Statement>) -> Result<()> {
        let token = self.cursor.peek();
        if let Some(ty) = Type::from_name(&token.text) {
            return self.declaration(ty, list);
        }
        if self.cursor.skip("pass") {
            return self.passes(list);
        }
        let is_call = token.is_word() && self.cursor.is_at(&[&token.text, "("]);
        list.push(if is_call { self.command()? } else { self.assignment()? });
        Ok(())
    }

    fn declaration(&mut self, ty: Type, list: &mut Vec<Statement>) -> Result<()> {
        let mut is_first = true;
        self.cursor.take();
        while std::mem::take(&mut is_first) || self.cursor.skip(",") {
            let name = self.cursor.word("a name")?;
            let values = if self.cursor.skip("=") { self.typed(ty)? } else { Value::zero(ty).parts };
            let first = self.function.variables.len();
            let endings = if ty.size == 1 { &[""][..] } else { &["_x", "_y", "_z", "_w"][..ty.size] };
            self.function.variables.extend(endings.iter().map(|ending| (format!("{}{ending}", name.text), ty.scalar)));
            self.declare(name, Name::Variable(ty, first))?;
            list.push(Statement::Assign((first..).zip(values).collect()));
        }
        Ok(())
    }

    fn passes(&mut self, list: &mut Vec<Statement>) -> Result<()> {
        let mut is_first = true;
        while std::mem::take(&mut is_first) || self.cursor.skip(",") {
            let name = self.cursor.word("a name")?;
            if self.cursor.is_at(&["="]) {
                return Err(name.error("a pass takes no initialiser"));
            }
            let position = self.function.passes.len();
            self.function.passes.push(name.text.to_string());
            self.declare(name, Name::Pass(position))?;
            list.push(Statement::ResetPass(position));
        }
        Ok(())
    }

    fn assignments(&mut self, list: &mut Vec<Statement>) -> Result<()> {
        list.push(self.assignment()?);
        while self.cursor.skip(",") {
            list.push(self.assignment()?);
        }
        Ok(())
    }

    fn stepping(&mut self) -> Option<(&'a Token, Operation)> {
        let token = self.cursor.peek();
        let found =
            [("++", Operation::Add), ("--", Operation::Subtract)].into_iter().find(|(sign, _)| self.cursor.skip(sign));
        found.map(|(_, operation)| (token, operation))
    }

    fn assignment(&mut self) -> Result<Statement> {
        let before = self.stepping();
        let name = self.cursor.word("a statement")?;
        if &*name.text == "COLOR" {
            return Err(name.error("`COLOR` is read-only"));
        }
        let (mut ty, mut first) = match self.look_up(name)? {
            Name::Variable(ty, first) => (ty, first),
            Name::Pass(pass) if before.is_none() => return self.field(pass),
            Name::Pass(_) => return Err(name.error("only an `int` variable can be stepped")),
        };
        if self.cursor.skip(".") {
            let letters = self.cursor.word("a component")?;
            let [position] = at(letters, value::swizzle(&letters.text, ty))?[..] else {
                return Err(letters.error("a store takes one component, or the whole variable"));
            };
            (ty, first) = (Type::floats(1), first + position);
        }
        let (sign, operation, operand) = match before.or_else(|| self.stepping()) {
            Some((sign, _)) if ty != Type::INT => return Err(sign.error("only an `int` variable can be stepped")),
            Some((sign, operation)) => (sign, operation, Value::new(Scalar::Int, [Expression::Int(1)])),
            None if self.cursor.skip("=") => return Ok(Statement::Assign((first..).zip(self.typed(ty)?).collect())),
            None => {
                let found = COMPOUND.iter().find(|(sign, _)| self.cursor.is_at(&[sign]));
                let &(_, operation) = found.ok_or_else(|| self.cursor.unexpected("an assignment"))?;
                (self.cursor.take(), operation, self.expression()?)
            }
        };
        let result = value::operate(&sign.text, operation, vec![variable(ty, first), operand]);
        Ok(Statement::Assign((first..).zip(at(sign, result.and_then(|own| own.coerced(ty)))?.parts).collect()))
    }

    fn field(&mut self, pass: usize) -> Result<Statement> {
        self.cursor.expect(".")?;
        let names =
            Vec::from_iter(Field::ALL.iter().map(|field| field.name()).chain(["blend", "tev", "texture_repeat"]));
        let token = self.cursor.peek();
        let name = self.cursor.one_of(&names)?;
        if !self.cursor.skip("=") {
            return Err(self.cursor.peek().error("a pass's field is set whole, with a plain `=`"));
        }
        let Some(field) = Field::from_name(name) else {
            return match name {
                "blend" => Ok(Statement::SetBlend(pass, self.parse_keyword(BlendMode::ALL)?)),
                "tev" => self.combiner(pass),
                _ => {
                    self.require(token, ConsoleFeature::TextureRepeat)?;
                    Ok(Statement::SetTextureRepeat(pass, self.parse_keyword(&[true, false])?))
                }
            };
        };
        let size = match field {
            Field::Colour => 4,
            Field::OffsetColour => 3,
            Field::ScreenOffset => 2,
            Field::LumaGain => 1,
        };
        self.function.writes_offset |= field == Field::OffsetColour;
        Ok(Statement::SetField(pass, field, self.typed(Type::floats(size))?))
    }

    fn parse_keyword<T: Copy + std::fmt::Display>(&mut self, keywords: &[T]) -> Result<T> {
        self.cursor.parse_parenthesized(|cursor| cursor.one_of(keywords))
    }

    fn combiner(&mut self, pass: usize) -> Result<Statement> {
        let (token, combiner) =
            self.cursor.parse_parenthesized(|cursor| Ok((cursor.peek(), cursor.one_of(Combiner::ALL)?)))?;
        match combiner {
            Combiner::Modulate | Combiner::Silhouette => {}
            Combiner::ModulateX2 => self.require(token, ConsoleFeature::CombinerScaleX2)?,
            Combiner::ModulateX4 => self.require(token, ConsoleFeature::CombinerScaleX4)?,
            Combiner::LumaRamp => self.require(token, ConsoleFeature::LumaRamp)?,
            Combiner::TintMix => {
                self.require(token, ConsoleFeature::TintMix)?;
                self.need(token, ContextRequirement::Texture)?;
            }
        }
        Ok(Statement::SetCombiner(pass, combiner))
    }

    /// A call that draws, or sets a vertex.
    fn command(&mut self) -> Result<Statement> {
        let token = self.cursor.take();
        self.cursor.expect("(")?;
        let longest = if self.targets.without(ConsoleFeature::LongStrips).is_some() { 8 } else { 16 };
        let statement = match (&*token.text, Attribute::from_name(&token.text)) {
            ("submit_quad", _) => {
                self.need(token, ContextRequirement::Texture)?;
                Statement::SubmitQuad(self.pass()?)
            }
            ("strip_clip", _) => {
                self.need(token, ContextRequirement::StripBuilder)?;
                self.function.clips_strips = true;
                Statement::SetClip(self.typed(Type::floats(4))?)
            }
            (name @ ("submit_strip" | "submit_strip_shaded"), _) => {
                self.need(token, ContextRequirement::StripBuilder)?;
                if name == "submit_strip" {
                    self.need(token, ContextRequirement::Texture)?;
                }
                let pass = self.pass()?;
                self.cursor.expect(",")?;
                let count = self.within("count", SHORTEST_STRIP, longest)?;
                Statement::SubmitStrip { pass, count, is_shaded: name != "submit_strip" }
            }
            (_, Some(attribute)) => {
                self.need(token, ContextRequirement::StripBuilder)?;
                let index = self.within("index", 0, longest - 1)?;
                self.cursor.expect(",")?;
                let values = self.typed(Type::floats(attribute.get_component_count()))?;
                Statement::SetVertex { attribute, index, values }
            }
            (name, None) => return Err(token.error(format!("`{name}` is no call that draws or sets a vertex"))),
        };
        self.cursor.expect(")").map(|()| statement)
    }

    fn pass(&mut self) -> Result<usize> {
        let token = self.cursor.parse_parenthesized(|cursor| cursor.word("a pass"))?;
        match self.look_up(token)? {
            Name::Pass(position) => Ok(position),
            Name::Variable(..) => Err(token.error(format!("`{}` is no pass", token.text))),
        }
    }

    /// An integer, which must lie in this range if it is a constant.
    fn within(&mut self, what: &str, least: i32, most: i32) -> Result<Node> {
        let start = self.cursor.peek();
        let node = self.single(Type::INT)?;
        match node.constant().filter(|value| !(least..=most).contains(value)) {
            Some(value) => {
                Err(start.error(format!("the {what} is {value}; this block's strip allows {least} to {most}")))
            }
            None => Ok(node),
        }
    }
}
