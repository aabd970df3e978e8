//! Identifies the licences that a comment or a licence file states. A wrong name is worse than none, so every rule
//! fails towards [`UNKNOWN`].

mod expression;
mod full_text;
mod mention;
mod notice;
mod restriction;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;

pub use expression::{get_required_text, is_satisfied, list_identifiers, list_known_identifiers};

/// The identifier of code whose licence could not be identified.
pub const UNKNOWN: &str = "unknown";
/// The identifier of a public-domain dedication in the author's own words.
const PUBLIC_DOMAIN: &str = "LicenseRef-public-domain";

/// What one text states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    /// SPDX expressions that the text grants.
    pub granted: BTreeSet<String>,
    /// Licences with conditions that the text attributes to copied code, or states with doubt. They bind the file, but
    /// grant nothing.
    pub attributed: BTreeSet<String>,
    /// The text reserves all rights, denies a licence or names an unrecognised one, so no other file's grant applies.
    pub is_reserved: bool,
    /// The text restricts use beyond the licences that it grants.
    pub is_restricted: bool,
    pub has_full_text: bool,
    /// The text has an SPDX tag, or a subject such as "this file". It then covers its file from any line.
    pub has_file_scope: bool,
}

impl Statement {
    pub fn parse(text: &str) -> Self {
        let (tags, prose) = expression::extract_tags(text);
        let prose = tokens::normalize(&prose);
        let mut tokens = tokens::tokenize(&prose);
        let matches = full_text::match_full_texts(&mut tokens);
        let mut statement = Self {
            granted: matches.identifiers.iter().map(|&identifier| identifier.to_owned()).collect(),
            is_restricted: matches.is_modified,
            has_full_text: !matches.identifiers.is_empty(),
            has_file_scope: !tags.is_empty() || notice::has_file_subject(&tokens),
            ..Self::default()
        };
        // Some licences quote a tag in their own text.
        let is_quoted = |tag: &str| {
            let mut texts = matches.identifiers.iter().filter_map(|identifier| spdx::license_id(identifier));
            texts.any(|license| expression::extract_tags(license.text()).0.contains(&tag))
        };
        for tag in tags.into_iter().filter(|tag| !is_quoted(tag)) {
            match expression::canonicalize(tag) {
                Some(expression) => _ = statement.granted.insert(expression),
                None => statement.merge(&Self::parse(&format!("License: {tag}"))),
            }
        }
        notice::read_notices(&mut tokens, &mut statement);
        restriction::read_restrictions(&tokens, &mut statement);
        // Many grants follow "All rights reserved".
        statement.is_reserved &= statement.granted.is_empty();
        statement
    }

    pub fn merge(&mut self, other: &Self) {
        self.granted.extend(other.granted.iter().cloned());
        self.attributed.extend(other.attributed.iter().cloned());
        self.is_reserved |= other.is_reserved;
        self.is_restricted |= other.is_restricted;
        self.has_full_text |= other.has_full_text;
        self.has_file_scope |= other.has_file_scope;
    }

    /// The expressions that a user must satisfy. `is_licensed` says whether a grant covers the whole file.
    pub fn get_requirements(&self, is_licensed: bool) -> BTreeSet<String> {
        let mut requirements: BTreeSet<String> = self.granted.union(&self.attributed).cloned().collect();
        expression::remove_redundant(&mut requirements);
        if self.is_restricted || !is_licensed {
            requirements.retain(|expression| expression::has_use_conditions(expression));
            requirements.insert(UNKNOWN.to_owned());
        }
        requirements
    }
}

/// Whether `text`, of which `statement` was parsed, states terms and is not a product key.
pub fn is_license_text(text: &str, statement: &Statement) -> bool {
    const KEY_PHRASES: [&str; 7] =
        ["license key", "license keys", "product key", "licensed to", "registered to", "serial", "activation"];
    const TERMS: &str =
        "copyright permission permitted rights warranty redistribute distribute license licensed licenses credit free";
    let text = tokens::normalize(text);
    let tokens = tokens::tokenize(&text);
    let states_terms = !statement.granted.is_empty() || statement.is_restricted || tokens::contains_any(&tokens, TERMS);
    let is_secret = |word: &str| {
        word.len() >= 16
            && word.contains(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && !list_known_identifiers().any(|identifier| identifier.eq_ignore_ascii_case(word))
    };
    let is_key = KEY_PHRASES.iter().any(|phrase| tokens::contains_phrase(&tokens, phrase))
        || text.split([' ', '\t', '\n', '=', ':', '"']).any(is_secret);
    states_terms && !is_key
}

/// Whether the lower-case `word` is part of a licence's name, as in the file name `LICENSE-APACHE`.
pub fn is_name_word(word: &str) -> bool {
    const WORDS: &str = "agpl apache bsd by cc gpl gplv isc lesser lgpl lgplv lib mit mpl nc nd ofl sa v wtfpl zlib";
    WORDS.split(' ').any(|known| known == word)
}
