//! The TOML of a patch file.

use std::path::Path;
use std::slice;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::apply::with_line_feeds;
use super::{Patch, Pattern};
use crate::base::Serial;
use crate::base::dialect::Dialect;
use crate::files::globs::Globs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    patch: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: Option<String>,
    #[serde(alias = "file")]
    files: Strings,
    #[serde(alias = "preset")]
    presets: Option<Strings>,
    #[serde(alias = "dialect")]
    dialects: Option<Strings>,
    find: String,
    replace: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

/// An absent key gives an empty list. An empty list is refused: it could mean all or none.
fn each<T>(strings: Option<Strings>, key: &str, parse: impl Fn(String) -> Result<T>) -> Result<Vec<T>> {
    match strings {
        None => Ok(Vec::new()),
        Some(Strings::One(text)) => Ok(vec![parse(text)?]),
        Some(Strings::Many(texts)) => {
            ensure!(!texts.is_empty(), "`{key}` is an empty list");
            texts.into_iter().map(parse).collect()
        }
    }
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Patch>> {
    let text = with_line_feeds(text);
    let line_feeds: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset: usize| line_feeds.partition_point(|&at| at < offset) + 1;
    let document: Document = toml::from_str(&text).map_err(|error| {
        anyhow!("{}:{}: {}", path.display(), line_at(error.span().map_or(0, |span| span.start)), error.message())
    })?;
    let patches = document.patch.into_iter().map(|table| {
        let line = line_at(table.span().start);
        let origin = format!("{}:{line}", path.display());
        // The name goes into the report, which holds no path of this machine.
        let unnamed = format!("{}:{line}", path.file_name().unwrap_or_default().display());
        table.into_inner().into_patch(origin.clone(), unnamed).context(origin)
    });
    patches.collect()
}

impl Table {
    fn into_patch(self, origin: String, unnamed: String) -> Result<Patch> {
        ensure!(!self.find.is_empty(), "`find` is empty");
        ensure!(!self.replace.contains('\0'), "`replace` holds a NUL");
        let pattern = |written: String| {
            Ok(Pattern { glob: Globs::new(slice::from_ref(&written))?, written, has_matched: false.into() })
        };
        let dialect = |name: String| {
            let known = Dialect::ALL.map(Dialect::name).join(", ");
            let found = Dialect::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(&name));
            found.ok_or_else(|| anyhow!("the dialect `{name}` is not one of {known}"))
        };
        Ok(Patch {
            serial: Serial::next(),
            name: self.name.unwrap_or(unnamed),
            origin,
            files: each(Some(self.files), "files", pattern)?,
            presets: each(self.presets, "presets", pattern)?,
            dialects: each(self.dialects, "dialects", dialect)?,
            find: with_line_feeds(&self.find),
            replace: with_line_feeds(&self.replace),
        })
    }
}
