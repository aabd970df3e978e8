//! Finds the declarations that are valid GLSL, and that Iris's transformers refuse.

use rustc_hash::FxHashSet;

use super::builtins::Transformer;
use super::layout::ProgramKind;
use super::outline::{Declaration, Outline, skip_brackets};
use crate::base::Code;
use crate::base::text::has_word;
use crate::front::glsl::glslang::AnyStage;
use crate::preprocess::{Error, Token, TokenKind};

const FLOAT_TYPES: &str = "float vec2 vec3 vec4";
const FLOAT_AND_INTEGER_TYPES: &str = "float vec2 vec3 vec4 int ivec2 ivec3 ivec4";

pub fn find_errors(outline: &Outline, transformer: Transformer) -> Vec<Error> {
    let errors = outline.declarations.iter().filter_map(|declaration| {
        let problem = check_declaration(declaration, transformer).err()?;
        Some(declaration.location.error(Code::Glsl, format!("Iris refuses {problem}")))
    });
    errors.chain(find_redefined_constant(&outline.tokens)).collect()
}

fn check_declaration(declaration: &Declaration, Transformer { kind, stage, .. }: Transformer) -> Result<(), String> {
    let type_name = declaration.type_name;
    let is_uniform = declaration.has_qualifier("uniform");
    if is_uniform && declaration.is_block && kind == ProgramKind::Composite {
        return Err(format!("the uniform block `{type_name}` in a full-screen or compute pass"));
    }
    if is_uniform && type_name == "atomic_uint" {
        return Err("a uniform of the type `atomic_uint`".into());
    }
    let is_fragment_output = stage == AnyStage::Fragment && declaration.has_qualifier("out");
    if is_fragment_output && matches!(declaration.get_layout_value("index"), Some([Token { text: "1", .. }])) {
        return Err("a fragment output with `index = 1`".into());
    }
    let is_attribute =
        stage == AnyStage::Vertex && (declaration.has_qualifier("in") || declaration.has_qualifier("attribute"));
    for name in declaration.names.iter().filter(|_| is_attribute) {
        if let Some(types) = list_attribute_types(name, kind).filter(|types| !has_word(types, type_name)) {
            return Err(format!("`{name}` of the type `{type_name}`; expected one of {types}"));
        }
    }
    // Iris evaluates a uniform's `binding`, and the location of any other variable.
    let keys = if is_uniform || declaration.has_qualifier("buffer") { "binding" } else { "location component index" };
    let mut constants = Vec::from_iter(keys.split(' ').filter_map(|key| declaration.get_layout_value(key)));
    if is_uniform || is_attribute || is_fragment_output {
        constants.extend(declaration.list_array_sizes());
    }
    match constants.into_iter().find_map(find_unsupported_operator) {
        Some(text) => Err(format!("`{text}` in a layout value or an array size; it evaluates only integer arithmetic")),
        None => Ok(()),
    }
}

/// The types to which Iris can convert a vertex attribute, if it converts that one.
fn list_attribute_types(name: &str, kind: ProgramKind) -> Option<&'static str> {
    match (name, kind) {
        ("at_midBlock", ProgramKind::Terrain | ProgramKind::World) | ("mc_midTexCoord", ProgramKind::Terrain) => {
            Some(FLOAT_TYPES)
        }
        ("mc_Entity", ProgramKind::Terrain) => Some(FLOAT_AND_INTEGER_TYPES),
        _ => None,
    }
}

/// The first call, constructor, member access, subscript or conditional operator.
fn find_unsupported_operator<'a>(expression: &[Token<'a>]) -> Option<&'a str> {
    expression.array_windows().find_map(|[left, right]| match right.text {
        "(" if left.kind == TokenKind::Identifier => Some(left.text),
        "." | "[" | "?" => Some(right.text),
        _ => None,
    })
}

/// Iris removes `const` from each local that depends on a `const` parameter. It tracks them by name, without scopes.
fn find_redefined_constant<'a>(mut tokens: &'a [Token<'a>]) -> Option<Error> {
    let mut dependent_names = FxHashSet::default();
    let mut brace_depth = 0;
    while let Some(token) = tokens.split_off_first() {
        match token.text {
            "{" => brace_depth += 1,
            "}" => brace_depth -= 1,
            "const" if brace_depth == 0 => {
                // A parameter has no initialiser, and a prototype's are cleared at its `;`.
                let end = tokens.iter().position(|next| matches!(next.text, "," | ")" | "[" | "=" | ";"))?;
                let (declarator, rest) = tokens.split_at(end);
                dependent_names.extend(declarator.last().map(|name| name.text));
                tokens = if rest[0].text == "[" { skip_brackets(rest) } else { rest };
            }
            "const" => {
                let statement = tokens.split_off(..tokens.iter().position(|next| next.text == ";")?)?;
                let Some(equals) = statement.iter().position(|next| next.text == "=") else { continue };
                let is_dependent = statement[equals..]
                    .array_windows()
                    .any(|[previous, operand]| previous.text != "." && dependent_names.contains(operand.text));
                if let [.., name @ Token { kind: TokenKind::Identifier, .. }] = &statement[..equals]
                    && is_dependent
                    && !dependent_names.insert(name.text)
                {
                    let message = format!(
                        "Iris refuses a second `const` named `{}` that depends on a `const` parameter of one function",
                        name.text
                    );
                    return Some(name.location.error(Code::Glsl, message));
                }
            }
            _ => {}
        }
        if brace_depth == 0 && matches!(token.text, "}" | ";") && !dependent_names.is_empty() {
            dependent_names = FxHashSet::default();
        }
    }
    None
}
