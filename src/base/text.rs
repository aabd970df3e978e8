//! Lines, quotes and numbers, as the readers meet them and as messages show them.

/// Splits at LF, CRLF or a lone CR, and numbers the lines from 1.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (line, tail) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        // A CRLF file that was converted twice ends its lines in CR CR LF.
        let ending = ["\r\n", "\r\r\n"].iter().find_map(|ending| tail.strip_prefix(ending));
        rest = ending.or(tail.get(1..)).unwrap_or_default();
        Some(line)
    });
    (1..).zip(lines)
}

pub struct Quoted<'a> {
    pub inside: &'a str,
    /// What follows the closing quote, or `None` if there is none.
    pub after: Option<&'a str>,
    /// The quote is the plain `"` that RetroArch knows, and not one that an editor or a habit put there.
    pub plain: bool,
}

/// The quoted text that `text` starts with.
pub fn quoted(text: &str) -> Option<Quoted<'_>> {
    let mut characters = text.chars();
    let opening = characters.next()?;
    let closing: &[char] = match opening {
        '"' => &['"'],
        '“' | '”' | '„' => &['“', '”', '"'],
        '\'' | '‘' | '’' => &['\'', '’'],
        _ => return None,
    };
    let rest = characters.as_str();
    let (inside, after) = rest.split_once(closing).map_or((rest, None), |(inside, after)| (inside, Some(after)));
    Some(Quoted { inside, after, plain: opening == '"' })
}

pub struct Number<'a> {
    pub value: f32,
    pub after: &'a str,
    /// It has a decimal comma or a typographic minus, where RetroArch stops reading.
    pub localised: bool,
}

/// The longest finite decimal number that `text` starts with.
pub fn leading_number(text: &str) -> Option<Number<'_>> {
    let (negative, body) = match text.strip_prefix(['-', '−', '–']) {
        Some(body) => (true, body),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let bytes = body.as_bytes();
    let digits_end = |from: usize| from + bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_end(0);
    let comma = end > 0 && bytes.get(end) == Some(&b',') && digits_end(end + 1) > end + 1;
    if comma || bytes.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if digits_end(exponent) > exponent {
            end = digits_end(exponent);
        }
    }
    let (digits, after) = body.split_at(end);
    let magnitude: f32 = if comma { digits.replace(',', ".").parse() } else { digits.parse() }.ok()?;
    let value = if negative { -magnitude } else { magnitude };
    value.is_finite().then_some(Number { value, after, localised: comma || !text.is_char_boundary(1) })
}

/// The line, from 1, that a byte of a text with LF or CRLF line endings lies on.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The runs of letters, digits and `_` in code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Of the word that a text starts with.
pub fn word_length(text: &str) -> usize {
    text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_').unwrap_or(text.len())
}

/// The word of a line that starts with `#`, and the rest of the line.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    line.trim_start().strip_prefix('#').map(split_word)
}

/// The word that a text starts with after any spaces, and all that follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(word_length(text))
}

pub fn has_word(code: &str, name: &str) -> bool {
    words(code).any(|word| word == name)
}

/// A number and its noun: `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text from a user's file, with nothing that a terminal would act on.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { plain.extend(c.escape_default()) } else { plain.push(c) }
    }
    plain
}

/// XML cannot hold most control characters even as references, nor the two code points after U+FFFD.
pub fn escape_non_xml_characters(text: &str) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Text for HTML.
pub fn markup(text: &str) -> String {
    let text = escape_non_xml_characters(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
