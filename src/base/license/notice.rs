//! Decides from its sentence whether a licence's name is a grant, an attribution, a denial or a passing mention.

use super::Statement;
use super::expression::has_use_conditions;
use super::mention::{Mention, parse_mention};
use super::tokens::{Separator, Token, contains_any, contains_phrase, split_sentences};

/// `t` is the end of a contraction such as "isn't".
pub const NEGATIONS: &str = "not no never neither nor cannot t";
const COMPARISONS: &str =
    "unlike instead rather than like similar compatible incompatible style formerly previously non";
const DOUBTS: &str = "think presumably probably guess maybe perhaps expect unclear todo would could might will unsure";
/// The sentence is about code that the file has copied.
const COPYING: &str =
    "borrowed taken copied ported port adapted converted derived based contains includes portions parts";
/// The sentence is about another work.
const OTHER_WORKS: &str = "from inspired original originally idea uses using function was were";
/// Words that may stand between a cue and the name.
const LEADING_FILLERS: &str = "the a an terms term conditions and of either both version v 0 1 2 3 http https www opensource \
                               org licenses gnu standard permissive";
/// Words that may follow the name within its clause.
const TRAILING_FILLERS: &str = "license licensed licenses public version v 0 1 2 3 5 + or only later international unported \
                                universal generic dedication notice deed en legalcode html";
const FILE_NOUNS: &str = "file files shader shaders program software work library code source effect";
const MAX_NEGATION_DISTANCE: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Stance {
    Grant,
    Attribution,
    Denial,
    Passing,
}

pub fn has_file_subject(tokens: &[Token]) -> bool {
    tokens.array_windows().any(|[first, second]| first.text == "this" && second.is_any(FILE_NOUNS))
}

/// Adds the licences that unconsumed `tokens` name to `statement`, and marks the names as consumed.
pub fn read_notices(tokens: &mut [Token], statement: &mut Statement) {
    let mut names = Vec::new();
    for (start, sentence) in split_sentences(tokens) {
        let mut index = names.last().map_or(start, |name: &std::ops::Range<usize>| name.end.max(start));
        let (end, name_count) = (start + sentence.len(), names.len());
        // The alternatives so far of one grant, such as "MIT or Apache-2.0".
        let mut alternatives: Vec<String> = Vec::new();
        let mut previous: Option<(usize, Stance)> = None;
        while index < end {
            let Some(mention) = parse_mention(tokens, index).filter(|_| !tokens[index].is_consumed) else {
                index += 1;
                continue;
            };
            let name_end = index + mention.token_count;
            let conjunction = previous
                .and_then(|(previous_end, stance)| Some((get_conjunction(&tokens[previous_end..=index])?, stance)));
            let after = tokens.get(name_end..end).unwrap_or_default();
            let stance =
                conjunction.map_or_else(|| classify(&tokens[start..=index], &mention, after), |(_, stance)| stance);
            let is_alternative = conjunction.is_some_and(|(is_alternative, _)| is_alternative);
            if !is_alternative {
                add_alternatives(&mut alternatives, statement);
            }
            match stance {
                Stance::Grant => alternatives.push(mention.identifier),
                Stance::Attribution if has_use_conditions(&mention.identifier) => {
                    _ = statement.attributed.insert(mention.identifier)
                }
                Stance::Denial => statement.is_reserved = true,
                Stance::Attribution | Stance::Passing => {}
            }
            if stance != Stance::Passing || !mention.is_ambiguous {
                names.push(index..name_end);
                previous = Some((name_end, stance));
            }
            index = name_end;
        }
        add_alternatives(&mut alternatives, statement);
        statement.is_reserved |= names.len() == name_count && names_unrecognized_license(sentence);
    }
    names.into_iter().flatten().for_each(|index| tokens[index].is_consumed = true);
}

fn add_alternatives(alternatives: &mut Vec<String>, statement: &mut Statement) {
    alternatives.dedup();
    let is_listed = |name: &String| spdx::license_id(name).is_some() || name.starts_with("LicenseRef-");
    if alternatives.len() > 1 && alternatives.iter().all(is_listed) {
        *alternatives = vec![alternatives.join(" OR ")];
    }
    statement.granted.extend(alternatives.drain(..));
}

/// `link` runs from the end of one name to the first token of the next. `Some(true)` for "or", and `Some(false)` for "and".
fn get_conjunction(link: &[Token]) -> Option<bool> {
    let (name, between) = link.split_last()?;
    let is_filler = |token: &Token| {
        token.is_any(LEADING_FILLERS) || token.is_any(TRAILING_FILLERS) || token.is_any("at your option under")
    };
    let is_alternative = name.separator == Separator::Slash && between.is_empty()
        || between
            .iter()
            .rposition(|token| token.text == "or")
            .is_some_and(|index| !contains_any(&between[index..], "later"));
    between.iter().all(is_filler).then_some(is_alternative)
}

/// `through_name` runs from the start of the sentence to the name's first token. `after` is the rest of the sentence.
fn classify(through_name: &[Token], mention: &Mention, after: &[Token]) -> Stance {
    let before = &through_name[..through_name.len() - 1];
    let filler_count = before.iter().rev().take_while(|token| token.is_any(LEADING_FILLERS)).count();
    let lead = &before[..before.len() - filler_count];
    let starts_clause = through_name[lead.len()..].iter().any(|token| token.separator >= Separator::Clause);
    let trailing_count =
        after.iter().take_while(|token| token.separator < Separator::Clause && token.is_any(TRAILING_FILLERS)).count();
    let (trailing, rest) = after.split_at(trailing_count);
    let ends_clause = rest.first().is_none_or(|token| token.separator > Separator::Space || token.is_any("and as"))
        || contains_any(trailing, "or");
    let has_license_word =
        contains_any(trailing, "license licensed licenses") || contains_any(&before[lead.len()..], "licenses");

    let clause_start = through_name
        .iter()
        .rposition(|token| token.separator >= Separator::Clause || token.is_any("but and"))
        .unwrap_or(0);
    let near = &before[clause_start.max(before.len().saturating_sub(MAX_NEGATION_DISTANCE))..];
    let predicate = &rest[..rest.iter().take(3).take_while(|token| token.separator < Separator::Clause).count()];
    if mention.is_ambiguous
        && !has_license_word
        && !(ends_clause
            && (before.is_empty() && after.is_empty()
                || lead.last().is_some_and(|cue| cue.is_any("license licenses licensed under"))))
    {
        return Stance::Passing;
    }
    if contains_any(near, NEGATIONS) || contains_any(predicate, NEGATIONS) || is_negated_label(lead) {
        return Stance::Denial;
    }
    if contains_any(near, COMPARISONS) || contains_any(predicate, COMPARISONS) {
        return Stance::Passing;
    }

    let is_labelled = lead.last().is_some_and(|cue| cue.is_any("license licenses licensed licensing"));
    let has_subject = has_file_subject(before);
    let has_cue = match lead {
        [.., cue] if cue.text == "under" => true,
        [.., verb, cue] if cue.is_any("to into in as by") => {
            verb.is_any("released dedicated placed put subject licensed covered governed is it this hereby")
                || has_subject && contains_any(lead, "released dedicate dedicated place placed release")
        }
        [.., subject, cue] if cue.is_any("is are") => subject.is_any(FILE_NOUNS) || subject.is_any("this it license"),
        _ => false,
    };
    let is_title = before.is_empty()
        && !contains_any(after, "is are was were has have")
        && rest.last().is_some_and(|noun| noun.is_any("shader"));
    if !(is_labelled || has_cue || starts_clause && ends_clause || is_title) {
        return Stance::Passing;
    }
    // A later subject, as in "based on X, this file is under Y", ends the attribution.
    let subject_index = before.iter().rposition(|token| token.is_any("this license")).unwrap_or(0);
    let subject = &before[subject_index..];
    if contains_any(subject, COPYING)
        || contains_any(before, DOUBTS)
        || contains_any(after, DOUBTS) && !contains_phrase(after, "will be useful")
    {
        Stance::Attribution
    } else if contains_any(subject, OTHER_WORKS) || contains_any(subject, "if see") {
        Stance::Passing
    } else {
        Stance::Grant
    }
}

/// As in "No license: MIT does not apply" or "Not under: GPL".
fn is_negated_label(lead: &[Token]) -> bool {
    matches!(lead, [.., negation, cue] if negation.is_any(NEGATIONS) && cue.is_any("license licensed under"))
}

/// Whether a sentence with no recognised name states a licence all the same.
fn names_unrecognized_license(sentence: &[Token]) -> bool {
    let is_label =
        matches!(sentence, [first, second, ..] if first.text == "license" && second.separator == Separator::Label);
    let has_cue = is_label || contains_phrase(sentence, "licensed under") || contains_phrase(sentence, "no license");
    has_cue && !sentence[0].is_consumed && !refers_to_license_file(sentence)
}

/// Whether the text defers to a licence file, or to the rest of its project.
pub fn refers_to_license_file(tokens: &[Token]) -> bool {
    let is_file_name = |[first, second]: &[Token; 2]| {
        first.is_any("license copying") && second.is_any("file txt md")
            || first.is_any("see in") && second.is_any("license copying")
    };
    tokens.array_windows().any(is_file_name) || contains_phrase(tokens, "same license")
}
