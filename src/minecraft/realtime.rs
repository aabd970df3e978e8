//! The options that `realtime.properties` turns into uniforms, which are then no constant expressions.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment;
use super::java::{PropertiesFile, parse_float};
use super::options::{Options, Values};
use super::sources::list_code_lines;
use crate::base::diagnostic::Diagnostic;
use crate::files::Files;
use crate::preprocess::{Location, Token, TokenKind, render_tokens, tokenize};

#[derive(serde::Serialize)]
struct Uniform {
    name: String,
    type_name: String,
    /// A condition compares the option with a number.
    is_compared: bool,
}

/// By option name.
#[derive(Default, serde::Serialize)]
pub struct RealtimeOptions(BTreeMap<String, Uniform>);

/// How the directives of a pack use identifiers.
#[derive(Default)]
struct Usage<'a> {
    /// The first body of each macro.
    bodies: FxHashMap<&'a str, String>,
    compared: FxHashSet<&'a str>,
    /// Those in a condition other than as `NAME < 1`, directly or through a macro.
    untranslatable: FxHashSet<&'a str>,
}

impl RealtimeOptions {
    /// `texts` are the pack's sources and `shaders.properties`. An option that does not qualify stays a macro.
    pub fn read<'a>(
        directory: &Path,
        options: &Options,
        texts: impl Iterator<Item = &'a str>,
        files: &Files,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let file = PropertiesFile::read(&directory.join("realtime.properties"), files, diagnostics);
        let entries = file.preprocess(&environment::list_macros(&Values::new(), None), diagnostics);
        let lines = Vec::from_iter(texts.filter(|_| !entries.is_empty()).flat_map(list_code_lines));
        let usage = Usage::scan(lines.iter().filter_map(|(_, line)| line.trim_start().strip_prefix('#')));
        let types =
            BTreeMap::from_iter(entries.into_iter().map(|entry| (entry.key, entry.value.trim().to_lowercase())));
        let uniforms = types.into_iter().filter_map(|(name, type_name)| {
            let has_type = |value: &String| match (&*type_name, usage.bodies.get(value.as_str()).unwrap_or(value)) {
                ("float", value) => parse_float(value).is_some(),
                ("int", value) => value.parse::<i32>().is_ok(),
                ("bool", value) => value.parse::<bool>().is_ok(),
                _ => false,
            };
            let is_compared = usage.compared.contains(&*name);
            let qualifies = options.by_name.get(&name)?.is_macro_list()
                && options.by_name[&name].values.iter().all(has_type)
                && !usage.untranslatable.contains(&*name)
                && (!is_compared || type_name == "int");
            let uniform = Uniform { name: format!("settingsUniform_{name}"), type_name, is_compared };
            qualifies.then_some((name, uniform))
        });
        Self(uniforms.collect())
    }

    /// The body of an option's macro, if it is a uniform. In a condition, the uniform's name counts as 0.
    pub fn get_macro_body(&self, option_name: &str, value: &str) -> Option<String> {
        let Uniform { name, is_compared, .. } = self.0.get(option_name)?;
        Some(if *is_compared { format!("({value} + {name})") } else { name.clone() })
    }

    /// The type and the name of each uniform.
    pub fn list_uniforms(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.values().map(|uniform| (&*uniform.type_name, &*uniform.name))
    }
}

impl<'a> Usage<'a> {
    /// `directives` are the texts after `#`.
    fn scan(directives: impl Iterator<Item = &'a str>) -> Self {
        let mut usage = Self::default();
        let mut body_words = Vec::new();
        for directive in directives {
            match &Vec::from_iter(tokenize(directive, Location::default()))[..] {
                [Token { text: "define", .. }, name, body @ ..] if !body.is_empty() => {
                    usage.bodies.entry(name.text).or_insert_with(|| render_tokens(body));
                    body_words.extend(body.iter().map(|token| (name.text, token.text)));
                }
                [Token { text: "if" | "elif", .. }, condition @ ..] => {
                    for (index, token) in condition.iter().enumerate() {
                        let is_compared = is_comparison(&condition[..index], &condition[index + 1..]);
                        (if is_compared { &mut usage.compared } else { &mut usage.untranslatable }).insert(token.text);
                    }
                }
                _ => {}
            }
        }
        body_words.retain(|(name, _)| usage.compared.contains(name) || usage.untranslatable.contains(name));
        usage.untranslatable.extend(body_words.into_iter().map(|(_, word)| word));
        usage
    }
}

/// Whether the tokens around a name make it the left operand of a comparison with a number.
fn is_comparison(before: &[Token], after: &[Token]) -> bool {
    let is_separator = |token: Option<&Token>| token.is_none_or(|token| matches!(token.text, "&&" | "||" | "(" | ")"));
    let [Token { text: "==" | "!=" | "<" | "<=" | ">" | ">=", .. }, operand @ ..] = after else { return false };
    let ([Token { text: "-", .. }, number, rest @ ..] | [number, rest @ ..]) = operand else { return false };
    number.kind == TokenKind::Number && is_separator(before.last()) && is_separator(rest.first())
}
