//! Rewrites the global declarations of a pass that OpenGL takes and a SPIR-V front end does not.

use rustc_hash::FxHashMap;

use super::expand::Text;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::preprocess::{Token, TokenKind};

#[derive(Default)]
pub struct Rewritten<'a> {
    pub tokens: Vec<Token<'a>>,
    /// GLSL macros with the effect of the declarations that are removed.
    pub macros: String,
    /// For each uniform with no role and no initialiser, the warning for its first use.
    unset_uniforms: FxHashMap<&'a str, Diagnostic>,
}

/// Splits after each of `separators` that lies outside all brackets.
fn split_outside_brackets<'a, 'b>(
    tokens: &'b [Token<'a>],
    separators: &'b [&str],
) -> impl Iterator<Item = &'b [Token<'a>]> {
    let mut depth = 0;
    tokens.split_inclusive(move |token| {
        depth += i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"));
        depth == 0 && separators.contains(&token.text)
    })
}

pub fn rewrite_declarations<'a>(
    tokens: &[Token<'a>],
    text: &Text,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Rewritten<'a>> {
    let mut rewritten = Rewritten::default();
    for statement in split_outside_brackets(tokens, &[";", "}"]) {
        let has = |word: &str| statement.iter().any(|token| token.text == word);
        match statement {
            [.., last] if last.text != ";" => rewritten.tokens.extend(statement),
            [.., Token { text: "gl_FragCoord", .. }, _] if has("in") => {
                let y = if has("origin_upper_left") { "sfx_target.y - gl_FragCoord.y" } else { "gl_FragCoord.y" };
                let shift = if has("pixel_center_integer") { "0.5" } else { "0.0" };
                let coordinate = format!("vec4(vec2(gl_FragCoord.x, {y}) - {shift}, gl_FragCoord.zw)");
                rewritten.macros = format!("#define gl_FragCoord {coordinate}\n");
            }
            _ if let Some(start) = statement.iter().position(|token| token.text == "uniform") => {
                rewritten.push_uniforms(&statement[start..], text)?;
            }
            _ => rewritten.tokens.extend(statement),
        }
        if !has("uniform") {
            warnings.extend(statement.iter().filter_map(|token| rewritten.unset_uniforms.remove(token.text)));
        }
    }
    Ok(rewritten)
}

impl<'a> Rewritten<'a> {
    /// In OpenGL, a uniform that is never set has its initialiser or else 0, as a plain global has here.
    fn push_uniforms(&mut self, statement: &[Token<'a>], text: &Text) -> Result<()> {
        let is_word = |token: &Token| token.kind == TokenKind::Identifier;
        let is_qualifier = |token: &&Token| matches!(token.text, "uniform" | "highp" | "mediump" | "lowp");
        let type_start = statement.iter().take_while(is_qualifier).count();
        let type_name = statement[type_start].text;
        if statement.iter().any(|token| token.text.ends_with("image2D")) {
            let message = "an image needs a patched GLava, and no dialect can express one";
            return Err(text.get_source_location(statement[0].location).error(Code::Unsupported, message));
        }
        let Some(name_offset) = statement.iter().skip(type_start + 1).position(is_word) else {
            self.tokens.extend(statement);
            return Ok(());
        };
        let (prefix, declarators) = statement.split_at(type_start + 1 + name_offset);
        for declarator in split_outside_brackets(declarators, &[",", ";"]) {
            let (name, (separator, tokens)) = (declarator[0], declarator.split_last().expect("a split is not empty"));
            let is_supplied =
                type_name.contains("sampler") || text.bindings.uniforms.iter().any(|bound| bound.name == name.text);
            if !is_supplied && tokens.iter().all(|token| token.text != "=") {
                let message =
                    format!("the uniform `{}` has no role, so it is 0; give it one with `#request uniform`", name.text);
                self.unset_uniforms.insert(
                    name.text,
                    text.get_source_location(name.location).warning(Code::UnsuppliedUniform, message),
                );
            }
            self.tokens.extend(prefix[usize::from(!is_supplied)..].iter().chain(tokens));
            self.tokens.push(separator.replace_text(";"));
        }
        Ok(())
    }
}
