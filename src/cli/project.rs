//! `shaderfx.toml`, which says what a game's folder holds. `docs/project.md` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use crate::base::diagnostic::Place;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::text::line_at;
use crate::driver::{Filter, Selection, Shortlist, Source};
use crate::files::globs::preset_name;
use crate::files::{Files, Store, path};
use crate::front;
use crate::report::profile::Profile;
use crate::run::Size;

pub const FILE_NAME: &str = "shaderfx.toml";

/// Once it is read, its paths are from the current folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    pub output: Option<PathBuf>,
    pub dialects: Vec<Dialect>,
    pub format: Option<Format>,
    pub bake: bool,
    pub profiles: Vec<PathBuf>,
    pub input_size: Option<Size>,
    pub size: Option<Size>,
    pub library: Option<PathBuf>,
    pub installed_at: Vec<String>,
    pub patches: Vec<PathBuf>,
    pub allow_read: Vec<PathBuf>,
    pub wildcards: BTreeMap<String, String>,
    pub licences: Vec<String>,
    pub exclude_licences: Vec<String>,
    source: Vec<Spanned<SourceTable>>,
    looks: BTreeMap<String, Spanned<Vec<String>>>,
    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SourceTable {
    path: PathBuf,
    #[serde(default)]
    prefix: String,
    /// Empty, it takes no preset, and the source serves only looks.
    select: Option<Vec<String>>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    lists: Vec<PathBuf>,
    shortlist: Option<Shortlist>,
}

impl Project {
    pub fn read(file: &Path) -> Result<Self> {
        let text = Files::default().read_given(file)?;
        let parsed = toml::from_str(&text).map_err(|error: toml::de::Error| {
            anyhow!(
                "{}:{}: {}",
                file.display(),
                line_at(&text, error.span().unwrap_or_default().start),
                error.message()
            )
        });
        let mut project = Self { file: file.to_owned(), text, ..parsed? };
        ensure!(!project.source.is_empty(), "{}:1: the project has no [[source]]", file.display());
        project.output.get_or_insert_with(|| "shaderfx-out".into());

        let sources = project.source.iter_mut().map(Spanned::get_mut);
        let of_sources = sources.flat_map(|source| source.lists.iter_mut().chain([&mut source.path]));
        let profiles = project.profiles.iter_mut().filter(|profile| !Profile::is_built_in(profile));
        let lists = project.patches.iter_mut().chain(&mut project.allow_read).chain(profiles).chain(of_sources);
        for written in lists.chain(&mut project.output).chain(&mut project.library) {
            // A project is shared between systems.
            let portable = written.to_string_lossy().replace('\\', "/");
            *written = file.parent().unwrap_or(file).join(portable);
        }
        Ok(project)
    }

    /// The sources, the list files, and every path that a part of a look may have.
    pub fn list_input_paths(&self) -> Vec<PathBuf> {
        let parts =
            self.looks.values().flat_map(Spanned::get_ref).flat_map(|part| front::paths_of_name(preset_name(part)));
        let parts: Vec<String> = parts.collect();
        let mut paths = Vec::new();
        for SourceTable { path, prefix, lists, .. } in self.source.iter().map(Spanned::get_ref) {
            let relative_parts = parts.iter().filter_map(|part| part.strip_prefix(prefix.trim_matches('/')));
            paths.extend(relative_parts.map(|part| path.join(part.trim_start_matches('/'))));
            paths.extend(lists.iter().chain([path]).cloned());
        }
        paths
    }

    /// `filter` is for the presets' whole names. If it `chooses`, the sources' own choices do not count.
    pub fn selection(&self, filter: Filter, chooses: bool) -> Result<Selection> {
        let store = Arc::new(Store::default());
        let source = |table: &Spanned<SourceTable>| {
            let origin = self.origin(table);
            let own = if chooses { Filter::default() } else { table.get_ref().filter().context(origin.clone())? };
            let source = table.get_ref().open(&store, own.written_at(&origin)).context(origin.clone())?;
            Ok(if table.get_ref().selects_nothing() { source } else { source.require_presets(origin) })
        };
        let sources = self.source.iter().map(source).collect::<Result<_>>()?;
        let mut selection = Selection::of_sources(store, sources, filter)?;
        for (name, parts) in &self.looks {
            let place = Place::new(&path::absolute(&self.file)?.into(), self.line(parts));
            let added = check_name(name).and_then(|()| selection.add_look(name, parts.get_ref(), place));
            added.with_context(|| self.origin(parts))?;
        }
        Ok(selection)
    }

    fn line<T>(&self, value: &Spanned<T>) -> u32 {
        line_at(&self.text, value.span().start) as u32
    }

    fn origin<T>(&self, value: &Spanned<T>) -> String {
        format!("{}:{}", self.file.display(), self.line(value))
    }
}

impl SourceTable {
    fn selects_nothing(&self) -> bool {
        self.select.as_ref().is_some_and(Vec::is_empty) && self.lists.is_empty() && self.shortlist.is_none()
    }

    fn filter(&self) -> Result<Filter> {
        let exclude = if self.selects_nothing() { &["**".to_owned()] } else { &self.exclude[..] };
        Filter::new(self.select.as_deref().unwrap_or_default(), &self.lists, self.shortlist, exclude)
    }

    fn open(&self, store: &Store, filter: Filter) -> Result<Source> {
        let prefix = self.prefix.trim_matches('/');
        if !prefix.is_empty() {
            check_name(prefix)?;
        }
        Ok(Source::open(store, slice::from_ref(&self.path), None)?.within(prefix, filter))
    }
}

/// A name becomes a path in the output folder.
fn check_name(name: &str) -> Result<()> {
    let is_odd = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(is_odd);
    ensure!(name.split('/').all(is_plain), "`{name}` is not a plain path, such as `crt/soft`");
    Ok(())
}
