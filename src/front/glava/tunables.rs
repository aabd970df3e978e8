//! The parameters of a module: its bindings, the settings that can be uniforms, and GlavaSharp's properties.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stage;
use super::preprocess::BINDING_FILE;
use super::requests::Source;
use super::syntax::{Colours, Fallback, Number};
use crate::base::diagnostic::Place;
use crate::model::{Parameter, Parameters};
use crate::preprocess::{Arena, Directive, Location, Output, Token, TokenKind};

/// The uniform of `glava --stdin`.
pub const STDIN: &str = "STDIN";
/// Before a parameter's id, for its uniform.
pub const UNIFORM: &str = "sfx_p_";
/// A slider reaches this many times the value that the files give.
const REACH: f32 = 4.0;
const CHANNELS: [(&str, &str); 4] = [("r", "red"), ("g", "green"), ("b", "blue"), ("a", "alpha")];

#[derive(Default)]
pub struct Tunables {
    pub table: Parameters,
    /// The ids of those that have a uniform of shaderfx's.
    pub uniforms: Vec<String>,
    /// The names of the settings that are parameters.
    settings: FxHashSet<String>,
    /// For each binding that has parameters, by its index, the GLSL that takes its default.
    bindings: FxHashMap<u32, String>,
    /// The `vec4` that stands for [`STDIN`], if a pass reads that.
    pub stdin: Option<String>,
}

/// Those are for users to edit. The rest of the files are code, or about the sound.
pub fn is_settings_file(path: &Path) -> bool {
    let is_helper =
        path.parent().is_some_and(|folder| folder.ends_with("util")) || path.ends_with("smooth_parameters.glsl");
    !is_helper && path.extension().is_some_and(|extension| extension == "glsl")
}

/// An object-like macro, and its value if it is a number in a settings file.
type Definition<'a> = (&'a str, Option<Number>);

fn list_definitions<'a>(stage: &Stage<'a>) -> BTreeMap<Location, Definition<'a>> {
    let definitions = stage.output.directives.iter().filter(|directive| directive.name == "define");
    let describe = |directive: &Directive<'a>| {
        let (name, body) = directive.operands.split_first()?;
        let is_function = body.first().is_some_and(|token| token.text == "(" && !token.has_leading_space);
        let is_setting = is_settings_file(&stage.text.files[directive.location.file as usize].0);
        (!is_function).then(|| (directive.location, (name.text, Number::parse(body).filter(|_| is_setting))))
    };
    definitions.filter_map(describe).collect()
}

/// The origin of each token that the pass uses, and whether some use needs a constant. A loop's header counts as such
/// a use, for the oldest devices.
fn find_uses(output: &Output) -> FxHashMap<Location, bool> {
    let mut uses = FxHashMap::from_iter(output.consumed_origins.iter().map(|&origin| (origin, true)));
    // For each open bracket, whether it needs constants.
    let mut brackets: Vec<bool> = Vec::new();
    // The token that ends an open `const` declaration or `case` label.
    let mut terminator = None;
    let mut previous = "";
    for token in &output.tokens {
        let needs_constant = terminator.is_some() || brackets.last() == Some(&true);
        match token.text {
            "[" => brackets.push(true),
            "(" => {
                brackets.push(needs_constant || matches!(previous, "for" | "layout") || previous.ends_with("Offset"))
            }
            ")" | "]" => _ = brackets.pop(),
            "const" if brackets.is_empty() => terminator = Some(";"),
            "case" => terminator = Some(":"),
            text if terminator == Some(text) => terminator = None,
            _ => {}
        }
        *uses.entry(token.origin).or_default() |= needs_constant;
        previous = token.text;
    }
    uses
}

fn make_parameter(id: &str, description: &str, Number { value: initial, type_name, .. }: Number) -> Parameter {
    let maximum = if initial == 0.0 { 100.0 } else { REACH * initial.abs() };
    let minimum = if initial > 0.0 || type_name == "uint" { 0.0 } else { -maximum };
    let step = if type_name == "float" { (maximum - minimum) / 100.0 } else { 1.0 };
    let description = if description.is_empty() { id } else { description }.to_owned();
    Parameter { id: id.into(), description, initial, minimum, maximum, step }
}

impl Tunables {
    pub fn find(stages: &[Stage], colours: &Colours) -> Self {
        let mut tunables = Self::default();
        for bound in stages.iter().flat_map(|stage| &stage.text.bindings.uniforms) {
            if let Source::Property(parameter) = &bound.source {
                tunables.table.add(&Arc::new(parameter.clone()), &bound.place);
            }
        }
        let uses = Vec::from_iter(stages.iter().map(|stage| find_uses(&stage.output)));
        for (line, (name, (fallback, place))) in (0..).zip(&colours.0) {
            let origin = Location { file: BINDING_FILE, line };
            let needs_constant =
                uses.iter().filter_map(|uses| uses.get(&origin).copied()).reduce(|left, right| left || right);
            let arguments = if needs_constant == Some(false) { tunables.bind(name, *fallback, place) } else { None };
            tunables.bindings.extend(arguments.map(|arguments| (line, arguments)));
        }
        if let Some(place) = stages.iter().find_map(Stage::find_stdin) {
            let arguments = tunables.bind(STDIN, Fallback::Colour([0.0; 4]), &place);
            tunables.stdin = arguments.map(|arguments| format!("sfx_bind(vec4(0.0), {arguments})"));
        }
        tunables.add_settings(stages, &uses);
        tunables
    }

    /// A setting is a parameter if every definition of it that is used has one value, and no use needs a constant.
    fn add_settings(&mut self, stages: &[Stage], uses: &[FxHashMap<Location, bool>]) {
        let mut values: FxHashMap<&str, Option<Number>> = FxHashMap::default();
        let mut used = Vec::new();
        for (stage, uses) in stages.iter().zip(uses) {
            let definitions = list_definitions(stage);
            for line in &stage.text.lines {
                let Some((&(name, number), needs_constant)) =
                    definitions.get(&line.location).zip(uses.get(&line.location))
                else {
                    continue;
                };
                let number = number.filter(|_| !needs_constant);
                values
                    .entry(name)
                    .and_modify(|value| *value = value.filter(|value| Some(*value) == number))
                    .or_insert(number);
                used.push((name, &line.comment, stage.text.get_source_location(line.location)));
            }
        }
        for (name, description, place) in used {
            if values[name].is_some_and(|number| self.add(make_parameter(name, description, number), &place)) {
                self.settings.insert(name.into());
            }
        }
    }

    /// The tokens of `stage`, with each setting and binding that is a parameter read from its uniforms.
    pub fn substitute<'a>(&self, stage: &Stage<'a>, arena: &'a Arena) -> Vec<Token<'a>> {
        let definitions = list_definitions(stage);
        let substitute_token = |token: &Token<'a>| {
            let text = match (token.kind, token.text) {
                (_, parenthesis) if token.origin.file == BINDING_FILE => {
                    let arguments = self.bindings.get(&token.origin.line)?;
                    if parenthesis == "(" { "sfx_bind(".into() } else { format!(", {arguments})") }
                }
                (TokenKind::Number, _) => {
                    let (name, number) =
                        *definitions.get(&token.origin).filter(|(name, _)| self.settings.contains(*name))?;
                    // The signs before the literal stay.
                    format!("{}({}{UNIFORM}{name})", number?.type_name, if number?.is_negated { "-" } else { "" })
                }
                _ => return None,
            };
            Some(token.replace_text(arena.alloc_str(&text)))
        };
        stage.output.tokens.iter().map(|token| substitute_token(token).unwrap_or(*token)).collect()
    }

    /// Returns false if the id is taken.
    fn add(&mut self, parameter: Parameter, place: &Place) -> bool {
        let parameter = Arc::new(parameter);
        let is_new = self.table.add(&parameter, place).is_none();
        self.uniforms.extend(is_new.then(|| parameter.id.to_string()));
        is_new
    }

    /// The arguments of `sfx_bind` after the default, if the binding becomes parameters.
    fn bind(&mut self, name: &str, fallback: Fallback, place: &Place) -> Option<String> {
        let (share, colour) = match fallback {
            Fallback::Colour(colour) => (1.0, colour),
            Fallback::Colours => (0.0, [1.0; 4]),
            Fallback::Number(number) => {
                return self.add(make_parameter(name, "", number), place).then(|| format!("{UNIFORM}{name}"));
            }
            Fallback::Other => return None,
        };
        let ids = CHANNELS.map(|(letter, _)| format!("{name}_{letter}"));
        if ids.iter().map(String::as_str).chain([name]).any(|id| self.table.position(id).is_some()) {
            return None;
        }
        let unit = |id: &str, description, initial| Parameter {
            id: id.into(),
            description,
            initial,
            minimum: 0.0,
            maximum: 1.0,
            step: 0.01,
        };
        self.add(unit(name, format!("{name}: share of the colour below"), share), place);
        for ((id, (_, channel)), value) in ids.iter().zip(CHANNELS).zip(colour) {
            self.add(unit(id, format!("{name}: {channel}"), value), place);
        }
        let own = ids.map(|id| format!("{UNIFORM}{id}")).join(", ");
        Some(format!("vec4({own}), {UNIFORM}{name}"))
    }
}
