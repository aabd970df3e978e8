//! Lua and JSON, as two spellings of the same data.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};
use serde_luaq::LuaFormat;

/// Far more than any document has. It bounds the parser's stack.
const MAX_LUA_DEPTH: u16 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    #[default]
    Lua,
    Json,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Lua, Self::Json];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Lua => "lua",
            Self::Json => "json",
        }
    }

    /// The format that a file's name says it has.
    pub(crate) fn of(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::ALL.into_iter().find(|format| format.extension() == extension)
    }

    /// The text of one value, on one line.
    pub fn value(self, value: &impl Serialize) -> Vec<u8> {
        self.serialize_after(b"", value, 0)
    }

    /// A whole file, with each field of `document` on a line of its own.
    pub fn serialize_document(self, document: &impl Serialize) -> Vec<u8> {
        self.serialize_with_lines(document, 1)
    }

    /// A whole file, with a line for each field or element that is at most `line_depth` tables deep.
    pub(crate) fn serialize_with_lines(self, document: &impl Serialize, line_depth: usize) -> Vec<u8> {
        let mut text = self.serialize_after(if self == Self::Lua { b"return " } else { b"" }, document, line_depth);
        text.push(b'\n');
        text
    }

    fn serialize_after(self, prefix: &[u8], value: &impl Serialize, line_depth: usize) -> Vec<u8> {
        let mut text = Vec::with_capacity(256);
        text.extend_from_slice(prefix);
        let formatter = DataFormatter { is_lua: self == Self::Lua, line_depth, ..DataFormatter::default() };
        value.serialize(&mut Serializer::with_formatter(&mut text, formatter)).expect("plain data serialises");
        text
    }

    /// Reads a whole file. A Lua file is parsed as data, and never run.
    pub fn parse_document<T: DeserializeOwned>(self, text: &[u8]) -> anyhow::Result<T> {
        Ok(match self {
            Self::Lua => serde_luaq::from_slice(text, LuaFormat::Return, MAX_LUA_DEPTH)?,
            Self::Json => serde_json::from_slice(text)?,
        })
    }

    /// For a file that does not parse, as after a power cut: whether it is empty, or starts with the fields of `head`.
    pub(crate) fn is_truncated_document(self, text: &[u8], head: &impl Serialize) -> bool {
        let whole = self.serialize_with_lines(head, 0);
        let length = whole.iter().rposition(|byte| !b"]}\n".contains(byte)).map_or(0, |last| last + 1);
        text.is_empty() || text.iter().filter(|byte| !b"\r\n".contains(byte)).take(length).eq(&whole[..length])
    }
}

/// Makes serde_json write JSON, or a Lua table constructor that Lua 5.1 and LuaJIT read alike.
#[derive(Default)]
struct DataFormatter {
    is_lua: bool,
    line_depth: usize,
    /// How many tables are open.
    depth: usize,
    /// The Lua key being written, held back until it is known whether it needs brackets.
    key: Option<Vec<u8>>,
    /// The last key's memory.
    spare: Vec<u8>,
}

#[rustfmt::skip]
fn is_lua_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"and" | b"break" | b"do" | b"else" | b"elseif" | b"end" | b"false" | b"for" | b"function" | b"goto" | b"if"
            | b"in" | b"local" | b"nil" | b"not" | b"or" | b"repeat" | b"return" | b"then" | b"true" | b"until"
            | b"while"
    )
}

impl DataFormatter {
    fn open_table<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: u8) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(&[bracket])
    }

    fn close_table<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: u8) -> io::Result<()> {
        self.write_separator(writer, false)?;
        self.depth -= 1;
        writer.write_all(&[bracket])
    }

    fn write_separator<W: ?Sized + Write>(&self, writer: &mut W, has_comma: bool) -> io::Result<()> {
        if has_comma {
            writer.write_all(b",")?;
        }
        if self.depth <= self.line_depth { writer.write_all(b"\n") } else { Ok(()) }
    }

    fn text<W: ?Sized + Write>(&mut self, writer: &mut W, bytes: &[u8]) -> io::Result<()> {
        match &mut self.key {
            Some(key) => key.write_all(bytes),
            None => writer.write_all(bytes),
        }
    }
}

impl Formatter for DataFormatter {
    fn write_null<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.is_lua { b"nil" } else { b"null" })
    }

    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open_table(writer, if self.is_lua { b'{' } else { b'[' })
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close_table(writer, if self.is_lua { b'}' } else { b']' })
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.write_separator(writer, !is_first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open_table(writer, b'{')
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close_table(writer, b'}')
    }

    fn begin_string<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.text(writer, b"\"")
    }

    fn end_string<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.text(writer, b"\"")
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        self.text(writer, fragment.as_bytes())
    }

    fn write_char_escape<W: ?Sized + Write>(&mut self, writer: &mut W, escape: CharEscape) -> io::Result<()> {
        if !self.is_lua {
            return CompactFormatter.write_char_escape(writer, escape);
        }
        let escaped: &[u8] = match escape {
            CharEscape::Quote => b"\\\"",
            CharEscape::ReverseSolidus => b"\\\\",
            CharEscape::Solidus => b"/",
            CharEscape::Backspace => b"\\b",
            CharEscape::FormFeed => b"\\f",
            // A real line break keeps GLSL readable.
            CharEscape::LineFeed => b"\\\n",
            CharEscape::CarriageReturn => b"\\r",
            CharEscape::Tab => b"\\t",
            CharEscape::AsciiControl(byte) => &[b'\\', b'0', b'0' + byte / 10, b'0' + byte % 10],
        };
        self.text(writer, escaped)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.key = self.is_lua.then(|| std::mem::take(&mut self.spare));
        self.write_separator(writer, !first)
    }

    fn end_object_key<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        let Some(mut quoted) = self.key.take() else { return Ok(()) };
        let bare = &quoted[1..quoted.len() - 1];
        let is_name = bare.first().is_some_and(|first| !first.is_ascii_digit())
            && bare.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !is_lua_keyword(bare);
        if is_name {
            writer.write_all(bare)?;
        } else {
            [b"[", &quoted[..], b"]"].iter().try_for_each(|part| writer.write_all(part))?;
        }
        quoted.clear();
        self.spare = quoted;
        Ok(())
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.is_lua { b"=" } else { b":" })
    }
}
