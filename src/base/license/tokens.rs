//! Splits licence prose into words, with the punctuation that the notice rules need.

/// What separates a token from the previous one, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Separator {
    Space,
    Line,
    Slash,
    /// A comma, a semicolon, a bracket or a dash.
    Clause,
    /// A colon or an equals sign.
    Label,
    Sentence,
}

/// A run of letters, a run of digits, or `+`.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub separator: Separator,
    /// Part of a matched licence text or name, which later rules skip.
    pub is_consumed: bool,
}

impl Token<'_> {
    /// `words` is a list separated by spaces.
    pub fn is_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

/// A line that ends with one of these continues on the next.
const CONNECTIVES: &str = "a an and by commons general gnu in into is lesser not of or public the to under with";
/// Marks the start of a line that starts with a capital letter.
const CAPITALIZED_LINE: char = '\u{1}';

/// Lower case, with the marks that [`tokenize`] needs in place of the lost case.
pub fn normalize(text: &str) -> String {
    let mut normalized = String::with_capacity(text.len() + 64);
    for line in text.lines() {
        let content = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
        if content.starts_with(char::is_uppercase) {
            normalized.push(CAPITALIZED_LINE);
        }
        normalized.extend([content, "\n"]);
    }
    normalized.make_ascii_lowercase();
    normalized.replace("licenc", "licens")
}

/// Headers often have no full stops, so a blank line, a capitalized line and a label start a sentence too.
pub fn tokenize(normalized: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut end = 0;
    while let Some(offset) = normalized[end..].find(|c: char| c.is_alphanumeric() || c == '+') {
        let (gap, rest) = normalized[end..].split_at(offset);
        let length = match rest.as_bytes()[0] {
            b'+' => Some(1),
            b'0'..=b'9' => rest.find(|c: char| !c.is_ascii_digit()),
            _ => rest.find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit()),
        };
        let (text, following) = rest.split_at(length.unwrap_or(rest.len()));
        let is_label = text == "license" && following.trim_start().starts_with(':');
        let starts_line = gap.contains(CAPITALIZED_LINE) || is_label && gap.contains('\n');
        let separator = match tokens.last() {
            None => Separator::Sentence,
            Some(previous) if starts_line && !previous.is_any(CONNECTIVES) && !gap.contains(':') => Separator::Sentence,
            Some(previous) => classify_gap(gap, previous.text),
        };
        tokens.push(Token { text, separator, is_consumed: false });
        end += offset + text.len();
    }
    tokens
}

fn classify_gap(gap: &str, previous: &str) -> Separator {
    if gap == " " {
        return Separator::Space;
    }
    let is_abbreviation = matches!(previous, "v" | "ver");
    let has_stop = gap.contains(['.', '!', '?']) && gap.contains(char::is_whitespace) && !is_abbreviation;
    if has_stop || gap.matches('\n').count() > 1 && !gap.contains(':') {
        Separator::Sentence
    } else if gap.contains([':', '=']) && gap != "://" {
        Separator::Label
    } else if gap.contains([',', ';', '(', ')', '[', ']', '<', '|', '–', '—']) || gap.contains(" -") {
        Separator::Clause
    } else if gap.trim() == "/" {
        Separator::Slash
    } else if gap.contains('\n') {
        Separator::Line
    } else {
        Separator::Space
    }
}

/// Whether `tokens` start with the words of `phrase`.
pub fn starts_with_phrase(tokens: &[Token], phrase: &str) -> bool {
    phrase.split(' ').enumerate().all(|(index, word)| tokens.get(index).is_some_and(|token| token.text == word))
}

pub fn contains_phrase(tokens: &[Token], phrase: &str) -> bool {
    (0..tokens.len()).any(|index| starts_with_phrase(&tokens[index..], phrase))
}

pub fn contains_any(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|token| token.is_any(words))
}

/// Bounds the work for each word of a text with no punctuation.
const MAX_SENTENCE_LENGTH: usize = 80;

/// Each sentence, with the index of its first token.
pub fn split_sentences<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = (usize, &'a [Token<'b>])> {
    let sentences = tokens.chunk_by(|_, next| next.separator != Separator::Sentence);
    sentences.flat_map(|sentence| sentence.chunks(MAX_SENTENCE_LENGTH)).scan(0, |start, sentence| {
        *start += sentence.len();
        Some((*start - sentence.len(), sentence))
    })
}
