//! Finds the sentences that restrict use in the author's own words.

use super::Statement;
use super::notice::{NEGATIONS, refers_to_license_file};
use super::tokens::{Separator, Token, contains_any, contains_phrase, split_sentences};

/// Negated, these restrict use whatever the rest of the sentence is.
const LEGAL_VERBS: &str = "redistribute redistribution redistributed redistributable distribute resell resale sell sold sale \
                           reupload rehost repost";
/// These also occur in technical comments, such as "do not modify below".
const GENERAL_VERBS: &str =
    "use used copy copied modify modified share shared distributed reproduce reproduced include";
const CONSENT: &str = "permission consent authorization authorisation approval";
const PROHIBITIONS: &str = "prohibited forbidden";
const MAX_VERB_DISTANCE: usize = 8;

/// Skips the consumed `tokens`.
pub fn read_restrictions(tokens: &[Token], statement: &mut Statement) {
    let is_granted = |element: &str| statement.granted.iter().any(|expression| expression.contains(element));
    let is_noncommercial = is_granted("-NC") || is_granted("Noncommercial");
    let open: Vec<Token> = tokens.iter().filter(|token| !token.is_consumed).copied().collect();
    for (_, sentence) in split_sentences(&open) {
        let is_restricted = if contains_any(sentence, "commercial commercially noncommercial profit") {
            !is_noncommercial && restricts_commercial_use(sentence)
        } else {
            restricts_purpose(sentence) || prohibits_action(sentence)
        };
        statement.is_restricted |= is_restricted || is_proprietary(sentence);
    }
    statement.is_reserved |= contains_phrase(&open, "rights reserved") && !refers_to_license_file(&open);
}

/// Whether one of `verbs` closely follows a negation, other than in "no restrictions on".
fn has_negated(sentence: &[Token], verbs: &str) -> bool {
    (0..sentence.len()).filter(|&index| sentence[index].is_any(NEGATIONS)).any(|index| {
        let scope = &sentence[index + 1..sentence.len().min(index + 1 + MAX_VERB_DISTANCE)];
        let ends_scope =
            |token: &Token| token.is_any("restriction restrictions limit need needed required warranty but");
        contains_any(scope.split(ends_scope).next().unwrap_or_default(), verbs)
    })
}

fn is_prohibition(sentence: &[Token]) -> bool {
    contains_any(sentence, PROHIBITIONS) || has_negated(sentence, "allowed permitted")
}

fn restricts_commercial_use(sentence: &[Token]) -> bool {
    let is_negative =
        |index: usize| sentence[index].text == "noncommercial" || index > 0 && sentence[index - 1].text == "non";
    let terms =
        (0..sentence.len()).filter(|&index| sentence[index].is_any("commercial commercially noncommercial profit"));
    let (negative, positive): (Vec<usize>, Vec<usize>) = terms.partition(|&index| is_negative(index));
    // "Commercial or non-commercial" allows both.
    !negative.is_empty() && positive.is_empty()
        || has_negated(sentence, "commercial commercially profit")
        || is_prohibition(sentence)
        || contains_any(sentence, "contact requires require purchase buy ask") && !contains_any(sentence, NEGATIONS)
}

fn restricts_purpose(sentence: &[Token]) -> bool {
    let is_purpose = |[kind, noun]: &[Token; 2]| {
        kind.is_any("personal private educational academic research evaluation")
            && noun.is_any("use purpose purposes projects")
    };
    sentence.array_windows().any(is_purpose) && contains_any(sentence, "only free solely")
}

fn prohibits_action(sentence: &[Token]) -> bool {
    let is_legal = contains_any(sentence, CONSENT)
        || ["you may not", "you must not", "shall not be", "may not be", "software must not", "in your own"]
            .iter()
            .any(|phrase| contains_phrase(sentence, phrase));
    // The Apache notice has "you may not use this file except in compliance with the License".
    let is_condition = contains_phrase(sentence, "in compliance");
    let needs_consent = sentence
        .iter()
        .position(|token| token.text == "without")
        .is_some_and(|index| contains_any(&sentence[index..], CONSENT))
        && contains_any(sentence, NEGATIONS);
    has_negated(sentence, LEGAL_VERBS)
        || is_legal && !is_condition && has_negated(sentence, GENERAL_VERBS)
        || needs_consent
        || is_prohibition(sentence)
            && (contains_any(sentence, LEGAL_VERBS)
                || contains_any(sentence, "copying distribution reproduction unauthorized unauthorised"))
        || contains_phrase(sentence, "commons clause")
}

fn is_proprietary(sentence: &[Token]) -> bool {
    let is_labelled = |[label, value]: &[Token; 2]| {
        value.text == "proprietary" && (label.is_any("license is") || value.separator >= Separator::Clause)
    };
    contains_any(sentence, "confidential")
        || sentence[0].text == "proprietary"
        || sentence.array_windows().any(is_labelled)
}
