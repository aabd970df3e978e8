//! SPDX tags and expressions.

use std::collections::BTreeSet;

use spdx::{Expression, ParseMode};

use super::mention::get_unversioned_gnu;
use super::{PUBLIC_DOMAIN, UNKNOWN};

const TAG: &str = "spdx-license-identifier:";
/// The identifiers of Creative Commons notices that name no version.
const UNVERSIONED_CC: [&str; 6] = ["CC-BY", "CC-BY-SA", "CC-BY-ND", "CC-BY-NC", "CC-BY-NC-SA", "CC-BY-NC-ND"];
/// These do not ask for their text to accompany a copy.
const WITHOUT_NOTICE_CONDITION: [&str; 5] = ["0BSD", "CC0-1.0", "MIT-0", "Unlicense", "WTFPL"];
/// Bounds the parser's recursion and the evaluation of one tag.
const MAX_TAG_BYTES: usize = 512;
const PARSE_MODE: ParseMode = ParseMode { allow_deprecated: true, ..ParseMode::STRICT };

/// The values of the `SPDX-License-Identifier` tags, and the rest of the text.
pub fn extract_tags(text: &str) -> (Vec<&str>, String) {
    let mut tags = Vec::new();
    let mut prose = String::with_capacity(text.len());
    for line in text.lines() {
        let lower = line.to_ascii_lowercase().replace("licence", "license");
        // After other words than a copyright notice, the tag is quoted.
        let is_tag =
            |&offset: &usize| !lower[..offset].contains(char::is_alphabetic) || lower[..offset].contains("copyright");
        let offset = lower.find(TAG).filter(is_tag);
        let value = offset.map(|offset| &line[offset + TAG.len()..]);
        let values = value
            .map(|value| value.split("*/").next().unwrap_or_default().trim_matches([' ', '\t', '*', '/', '.', '"']));
        tags.extend(values.filter(|value| !value.to_ascii_lowercase().replace("licence", "license").contains(TAG)));
        prose.extend([&line[..offset.unwrap_or(line.len())], "\n"]);
    }
    (tags, prose)
}

/// A tag's value with current identifiers in their own letter case. `None` if it is not a valid expression.
pub fn canonicalize(value: &str) -> Option<String> {
    let canonicalize_term = |term: &str| {
        let (name, has_plus) = term.strip_suffix('+').map_or((term, false), |name| (name, true));
        let gnu_name = format!("{name}-{}", if has_plus { "or-later" } else { "only" });
        let find = |name: &str| {
            list_spdx_identifiers().chain(["AND", "OR", "WITH"]).find(|known| known.eq_ignore_ascii_case(name))
        };
        find(&gnu_name).or_else(|| find(term)).unwrap_or(term).to_owned()
    };
    let spaced = Some(value).filter(|value| value.len() <= MAX_TAG_BYTES)?.replace('(', " ( ").replace(')', " ) ");
    let terms: Vec<String> = spaced.split_whitespace().map(canonicalize_term).collect();
    let canonical = terms.join(" ").replace("( ", "(").replace(" )", ")");
    (Expression::parse_mode(&canonical, PARSE_MODE).is_ok() && canonical != "NOASSERTION").then_some(canonical)
}

fn list_spdx_identifiers() -> impl Iterator<Item = &'static str> {
    spdx::identifiers::LICENSES.iter().map(|license| license.name)
}

/// Every identifier that a text can give, but for the `LicenseRef-` names of SPDX tags.
pub fn list_known_identifiers() -> impl Iterator<Item = &'static str> {
    list_spdx_identifiers().chain(UNVERSIONED_CC).chain([PUBLIC_DOMAIN, UNKNOWN])
}

/// The licences and exceptions that `expression` names.
pub fn list_identifiers(expression: &str) -> impl Iterator<Item = &str> {
    expression.split([' ', '(', ')']).filter(|term| !matches!(*term, "" | "AND" | "OR" | "WITH"))
}

/// Whether one of the choices that `expression` offers has only allowed licences.
pub fn is_satisfied(expression: &str, is_allowed: impl Fn(&str) -> bool) -> bool {
    match Expression::parse_mode(expression, PARSE_MODE) {
        Ok(parsed) => parsed.evaluate(|requirement| is_allowed(&requirement.license.to_string())),
        Err(_) => is_allowed(expression),
    }
}

/// The text that must accompany a copy under this licence or exception.
pub fn get_required_text(identifier: &str) -> Option<&'static str> {
    let license = spdx::license_id(identifier).filter(|_| !WITHOUT_NOTICE_CONDITION.contains(&identifier));
    license.map(spdx::LicenseId::text).or_else(|| spdx::exception_id(identifier).map(spdx::ExceptionId::text))
}

/// Whether it is a copyleft or a Creative Commons licence, which users filter out by name.
pub fn has_use_conditions(expression: &str) -> bool {
    list_identifiers(expression)
        .any(|name| name.starts_with("CC-BY") || spdx::license_id(name).is_some_and(spdx::LicenseId::is_copyleft))
}

/// Removes each expression that another states more exactly, such as a heading "GPL" above a notice of version 2.
pub fn remove_redundant(expressions: &mut BTreeSet<String>) {
    let all = expressions.clone();
    let is_refined_by = |name: &str, other: &str| {
        let family = name.split('-').next().unwrap_or_default();
        let has_version = |prefix: &str| {
            other
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with('-') && rest[1..].starts_with(|c: char| c.is_ascii_digit()))
        };
        match name {
            PUBLIC_DOMAIN => matches!(other, "CC0-1.0" | "Unlicense"),
            _ if UNVERSIONED_CC.contains(&name) => has_version(name),
            _ if name == get_unversioned_gnu(family) && family.ends_with("GPL") => has_version(family),
            // The text of a GNU licence alone is `-only`. A notice that refers to it decides.
            _ => name.strip_suffix("only").is_some_and(|stem| other.strip_prefix(stem) == Some("or-later")),
        }
    };
    expressions.retain(|name| !all.iter().any(|other| other != name && is_refined_by(name, other)));
}
