//! Recognises the name of a licence in prose. Whether that grants it is for `notice` to decide.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::PUBLIC_DOMAIN;
use super::tokens::{Token, contains_any, starts_with_phrase, tokenize};

pub struct Mention {
    pub identifier: String,
    pub token_count: usize,
    /// The name is also an ordinary word or an institution, as "Fair" and "MIT" are.
    pub is_ambiguous: bool,
}

/// How far after the name of a GNU licence its version may be, in tokens.
const MAX_VERSION_DISTANCE: usize = 24;
/// The same for "or later" after the version.
const MAX_LATER_DISTANCE: usize = 14;

const ALIASES: &[(&str, &str)] = &[
    ("public domain", PUBLIC_DOMAIN),
    ("unlicense", "Unlicense"),
    ("wtfpl", "WTFPL"),
    ("do what the fuck you want to", "WTFPL"),
    ("cc 0", "CC0-1.0"),
    ("cc zero", "CC0-1.0"),
    ("creative commons zero", "CC0-1.0"),
    ("creative commons cc 0", "CC0-1.0"),
    ("creativecommons org publicdomain zero", "CC0-1.0"),
    ("mozilla public 2", "MPL-2.0"),
    ("mozilla public 1 1", "MPL-1.1"),
    ("eclipse public 2", "EPL-2.0"),
    ("boost software", "BSL-1.0"),
    ("mit no attribution", "MIT-0"),
    ("zero clause bsd", "0BSD"),
    ("bsd zero clause", "0BSD"),
    ("2 clause bsd", "BSD-2-Clause"),
    ("simplified bsd", "BSD-2-Clause"),
    ("3 clause bsd", "BSD-3-Clause"),
    ("new bsd", "BSD-3-Clause"),
];

/// The words of each name, and its identifier, by its first word.
type Names = FxHashMap<String, Vec<(Vec<String>, &'static str)>>;

static NAMES: LazyLock<Names> = LazyLock::new(|| {
    let identifiers = spdx::identifiers::LICENSES.iter().map(|license| license.name);
    let identifiers = identifiers.filter(|name| !name.contains("GPL-") && !name.starts_with("CC-BY"));
    let spellings = identifiers.map(|name| (name.trim_end_matches(".0"), name)).chain(ALIASES.iter().copied());
    let mut names = Names::default();
    for (spelling, identifier) in spellings {
        let spelling = spelling.to_ascii_lowercase();
        let words: Vec<String> = tokenize(&spelling).iter().map(|token| token.text.to_owned()).collect();
        names.entry(words[0].clone()).or_default().push((words, identifier));
    }
    names
});

/// The name that starts at `tokens[index]`.
pub fn parse_mention(tokens: &[Token], index: usize) -> Option<Mention> {
    let rest = &tokens[index..];
    parse_gnu(tokens, index).or_else(|| parse_creative_commons(rest)).or_else(|| parse_listed_name(rest))
}

fn parse_listed_name(tokens: &[Token]) -> Option<Mention> {
    let match_words = |words: &[String]| {
        words[1..].iter().try_fold(1, |index, word| {
            let is_filler = |token: &&Token| token.text != word && token.is_any("license version v");
            let index = index + tokens[index..].iter().take(3).take_while(is_filler).count();
            (tokens.get(index)?.text == word).then_some(index + 1)
        })
    };
    let candidates = NAMES.get(tokens[0].text)?.iter();
    let matched = candidates.filter_map(|(words, identifier)| Some((match_words(words)?, words.len(), *identifier)));
    let (token_count, word_count, identifier) = matched.max()?;
    let is_ambiguous = word_count == 1 && !matches!(identifier, "Unlicense" | "WTFPL");
    Some(Mention { identifier: identifier.to_owned(), token_count, is_ambiguous })
}

fn parse_gnu(tokens: &[Token], index: usize) -> Option<Mention> {
    let rest = &tokens[index..];
    let prefix_count = rest.iter().take(3).take_while(|token| token.is_any("gnu lesser library affero")).count();
    let (prefix, name) = rest.split_at(prefix_count);
    let name_count = match name.first()? {
        _ if starts_with_phrase(name, "general public license") => 3,
        _ if starts_with_phrase(name, "public license") && prefix_count > 0 => 2,
        first if first.is_any("gpl gplv lgpl lgplv agpl agplv") => 1,
        _ => return None,
    };
    let family = match name[0].text.as_bytes()[0] {
        initial if initial == b'l' || contains_any(prefix, "lesser library") => "LGPL",
        initial if initial == b'a' || contains_any(prefix, "affero") => "AGPL",
        _ => "GPL",
    };
    let token_count = prefix_count + name_count;
    let end = index + token_count;
    let is_version = |&position: &usize| {
        let is_labelled =
            position == end || tokens[position - 1].is_any("version ver v gpl gplv lgpl lgplv agpl agplv");
        is_labelled && tokens[position].is_any("1 2 3")
    };
    // As in "version 2 of the GNU General Public License".
    let is_before_name = |&position: &usize| tokens[position + 1..index].iter().any(|token| token.text == "of");
    let preceding = (index.saturating_sub(6).max(1)..index).filter(is_before_name);
    let following =
        (end..tokens.len().min(end + MAX_VERSION_DISTANCE)).take_while(|&position| !tokens[position].is_consumed);
    let identifier = match preceding.chain(following).find(is_version) {
        Some(position) => {
            let after = &tokens[position + 1..tokens.len().min(position + 1 + MAX_LATER_DISTANCE)];
            let minor = after.first().filter(|token| token.is_any("0 1")).map(|token| token.text);
            let has_plus = after.get(usize::from(minor.is_some())).is_some_and(|token| token.text == "+");
            let clause = after.split(|token| token.is_any("only not no")).next().unwrap_or_default();
            let allows_later = has_plus || contains_any(clause, "later newer higher");
            let scope = if allows_later { "or-later" } else { "only" };
            format!("{family}-{}.{}-{scope}", tokens[position].text, minor.unwrap_or("0"))
        }
        None => get_unversioned_gnu(family),
    };
    spdx::license_id(&identifier).map(|_| Mention { identifier, token_count, is_ambiguous: false })
}

/// These licences let the user choose any published version if the notice names none.
pub fn get_unversioned_gnu(family: &str) -> String {
    let first_version = match family {
        "LGPL" => "2.0",
        "AGPL" => "3.0",
        _ => "1.0",
    };
    format!("{family}-{first_version}-or-later")
}

const CC_PREFIXES: [&str; 3] = ["creativecommons org licenses", "creative commons", "cc"];
/// Each spelling, and its element. Longer spellings come first.
const CC_ELEMENTS: &[(&str, &str)] = &[
    ("by", "BY"),
    ("attribution", "BY"),
    ("nc", "NC"),
    ("noncommercial", "NC"),
    ("non commercial", "NC"),
    ("sa", "SA"),
    ("sharealike", "SA"),
    ("share alike", "SA"),
    ("nd", "ND"),
    ("noderivatives", "ND"),
    ("noderivs", "ND"),
    ("noderivative works", "ND"),
    ("no derivative works", "ND"),
    ("no derivatives", "ND"),
    ("no derivs", "ND"),
    ("license", ""),
    ("cc", ""),
    ("international", ""),
    ("version", ""),
    ("v", ""),
];

/// With no version, the identifier is the family's prefix, such as `CC-BY-NC`: a guessed version would be wrong.
fn parse_creative_commons(tokens: &[Token]) -> Option<Mention> {
    let prefix = CC_PREFIXES.iter().find(|prefix| starts_with_phrase(tokens, prefix));
    if prefix.is_none() && !tokens[0].is_any("attribution by") {
        return None;
    }
    let mut token_count = prefix.map_or(0, |prefix| prefix.split(' ').count());
    let mut elements = Vec::new();
    while let Some((spelling, element)) =
        CC_ELEMENTS.iter().find(|(spelling, _)| starts_with_phrase(&tokens[token_count..], spelling))
    {
        elements.push(*element);
        token_count += spelling.split(' ').count();
        if elements.len() > CC_ELEMENTS.len() {
            return None;
        }
    }
    let conditions: Vec<&str> = ["NC", "SA", "ND"].into_iter().filter(|element| elements.contains(element)).collect();
    if conditions.is_empty() && (prefix.is_none() || !elements.contains(&"BY")) {
        return None;
    }
    let family = [&["CC", "BY"], &conditions[..]].concat().join("-");
    let mut identifier = family.clone();
    if let [major, rest @ ..] = &tokens[token_count..]
        && major.is_any("1 2 3 4")
    {
        let minor = rest.first().filter(|token| token.is_any("0 1 5")).map(|token| token.text);
        token_count += 1 + usize::from(minor.is_some());
        let versioned = format!("{family}-{}.{}", major.text, minor.unwrap_or("0"));
        let ported = tokens.get(token_count).map(|port| format!("{versioned}-{}", port.text.to_ascii_uppercase()));
        let is_listed = |name: &String| spdx::license_id(name).is_some();
        token_count += usize::from(ported.as_ref().is_some_and(is_listed));
        identifier = ported.into_iter().chain([versioned]).find(is_listed).unwrap_or(family);
    }
    Some(Mention { identifier, token_count, is_ambiguous: false })
}
