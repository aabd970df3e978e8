//! Splits lines into code and comments.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment<'a> {
    Code(&'a str),
    /// From `/*` to the end of the line, whether or not the comment ends earlier.
    BlockStart(&'a str),
    BlockEnd,
    /// From `//` to the end of the line.
    LineComment(&'a str),
}

/// Carries an open block comment from one line to the next.
#[derive(Clone, Copy, Default)]
pub struct CommentScanner {
    pub is_in_block: bool,
}

impl CommentScanner {
    /// The parts of `line` that are outside comments.
    pub fn iterate_code<'a>(&mut self, mut line: &'a str) -> impl Iterator<Item = &'a str> {
        let segments = std::iter::from_fn(move || self.take_segment(&mut line));
        segments.filter_map(|segment| if let Segment::Code(code) = segment { Some(code) } else { None })
    }

    /// Takes the next segment from the start of `rest`, the unread part of a line.
    pub fn take_segment<'a>(&mut self, rest: &mut &'a str) -> Option<Segment<'a>> {
        let text = std::mem::take(rest);
        if self.is_in_block {
            *rest = &text[memchr::memmem::find(text.as_bytes(), b"*/")? + 2..];
            self.is_in_block = false;
            return Some(Segment::BlockEnd);
        }
        match find_comment(text) {
            None => (!text.is_empty()).then_some(Segment::Code(text)),
            Some(0) if text.starts_with("//") => Some(Segment::LineComment(text)),
            Some(0) => {
                (*rest, self.is_in_block) = (&text[2..], true);
                Some(Segment::BlockStart(text))
            }
            Some(start) => {
                *rest = &text[start..];
                Some(Segment::Code(&text[..start]))
            }
        }
    }
}

/// The offset of the first `//` or `/*` outside a string.
fn find_comment(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut offset = 0;
    loop {
        offset += memchr::memchr2(b'/', b'"', &bytes[offset..])?;
        match bytes[offset..] {
            [b'/', b'/' | b'*', ..] => return Some(offset),
            _ => offset += measure_string(&text[offset..]).unwrap_or(1),
        }
    }
}

/// The length of the string that `text` starts with, if the line closes it. No language here has escapes.
pub(super) fn measure_string(text: &str) -> Option<usize> {
    Some(text.strip_prefix('"')?.find('"')? + 2)
}
