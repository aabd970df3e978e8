//! Which presets a run is about, and what it calls them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::FxHashSet;

use super::{Filter, LicenseInfo};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::{Code, limits};
use crate::files::globs::preset_name;
use crate::files::{FileType, Kind, Root, Store, path};
use crate::front;

/// Folders, zips and presets, narrowed by a filter.
#[derive(Clone)]
pub struct Selection {
    /// The first source's. Findings name their files from here.
    pub root: PathBuf,
    pub filter: Filter,
    sources: Vec<Source>,
    looks: Vec<Found>,
    /// Has the zips as they were when the selection was made.
    store: Arc<Store>,
}

/// Paths whose presets are named alike. Only a project has several.
#[derive(Clone)]
pub struct Source {
    /// Presets are named by `prefix` and their path from here.
    root: Root,
    /// Empty, or with a `/` at its end.
    prefix: String,
    paths: Vec<PathBuf>,
    /// For the paths from the root.
    filter: Filter,
    /// The file and line, for a source of a project that must have a preset.
    required_at: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// From the root, with `/`.
    pub relative: String,
    /// For a look, that of the file which describes it.
    pub path: PathBuf,
    pub look: Option<Look>,
    /// The user named it exactly, and not by a glob or a directory, so it is an error to leave it out.
    pub is_named: bool,
}

/// Presets that are joined into one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    pub parts: Vec<PathBuf>,
    pub place: Place,
}

impl Found {
    /// What games and output folders call it.
    pub fn name(&self) -> &str {
        preset_name(&self.relative)
    }

    pub fn get_license_error(&self, licenses: &LicenseInfo) -> Diagnostic {
        let location = self.look.as_ref().map_or_else(|| Place::start_of(&self.path), |look| look.place.clone());
        let message =
            format!("`{}` is selected by name, but its licences are refused: {}", self.name(), licenses.describe());
        location.error(Code::License, message)
    }
}

impl Source {
    /// The default root is the one folder given, else the folder that holds all the paths.
    pub fn open(store: &Store, paths: &[PathBuf], root: Option<&Path>) -> Result<Self> {
        let paths = paths.iter().map(|given| store.open(given)).collect::<Result<Vec<_>>>()?;
        let first = paths.first().context("no folder or preset was given")?;
        let holds_all =
            |folder: &&Path| store.kind(folder) == Kind::Folder && paths.iter().all(|path| path.starts_with(folder));
        // A module is named by its folder, and reads the files beside that.
        let is_module = |folder: &&Path| store.kind(&folder.join(FileType::FIRST_PASS)) == Kind::File;
        let root = match root {
            Some(root) => path::absolute(root).map(|root| Root { naming: root.clone(), readable: root })?,
            None => {
                let mut directories = first.ancestors().filter(holds_all).peekable();
                let readable = directories.peek().context("no folder holds all the paths")?.to_path_buf();
                Root {
                    naming: directories.find(|directory| !is_module(directory)).unwrap_or(&readable).to_owned(),
                    readable,
                }
            }
        };
        ensure!(
            holds_all(&&*root.naming),
            "the root `{}` is not a folder that holds all the paths",
            root.naming.display()
        );
        Ok(Self { root, prefix: String::new(), paths, filter: Filter::default(), required_at: None })
    }

    /// Makes it an error at `origin` for the source to have no preset.
    pub fn require_presets(self, origin: String) -> Self {
        Self { required_at: Some(origin), ..self }
    }

    /// `folder` goes before the name of each preset, unless it is empty.
    pub fn within(self, folder: &str, filter: Filter) -> Self {
        Self { prefix: if folder.is_empty() { String::new() } else { format!("{folder}/") }, filter, ..self }
    }

    fn path_of(&self, relative: &str) -> Option<PathBuf> {
        Some(path::join(&self.root.naming, relative.strip_prefix(&self.prefix)?))
    }

    fn walk(&self, store: &Store, is_wanted: &impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for given in &self.paths {
            // Under --watch a zip can turn bad, which must not look like presets that have gone.
            if store.zip_of(given).is_some() {
                store.open(given)?;
            }
            for path in store.walk(given) {
                let path = path?;
                if is_wanted(&path.file_name().unwrap_or_default().to_string_lossy()) || path == *given {
                    files.push(path);
                }
            }
        }
        Ok(files)
    }

    /// `look_parts` are the files that the selection's looks join.
    fn find(&self, store: &Store, look_parts: &[&PathBuf]) -> Result<Vec<Found>> {
        let named = self.paths.iter().filter_map(|folder| front::named_by_folder(folder, store));
        let presets = self.walk(store, &front::is_listed)?.into_iter().chain(named);
        let given: FxHashSet<&PathBuf> = self.paths.iter().collect();
        let to_found = |path: PathBuf| {
            let relative = path::relative(&self.root.naming, &path);
            let is_named = given.contains(&path) || self.filter.names_exactly(&relative);
            Found { relative, path, look: None, is_named }
        };
        let mut found: Vec<Found> = presets.map(to_found).collect();
        if let Some(origin) = self.required_at.as_ref().filter(|_| found.is_empty()) {
            let has_look_part = look_parts.iter().any(|part| part.starts_with(&self.root.readable));
            ensure!(
                has_look_part,
                "{origin}: the source `{}` has no preset; check it out if it is a submodule, or set `select = []`",
                self.root.readable.display()
            );
        }
        self.filter.check_lists(found.iter().map(|found| &*found.relative))?;
        found.retain(|found| self.filter.admits(&found.relative));
        found.iter_mut().for_each(|found| found.relative.insert_str(0, &self.prefix));
        Ok(found)
    }
}

impl Selection {
    pub fn new(paths: &[PathBuf], root: Option<&Path>, select: &[String], exclude: &[String]) -> Result<Self> {
        Self::in_store(Arc::default(), paths, root, Filter::new(select, &[], None, exclude)?)
    }

    pub fn in_store(store: Arc<Store>, paths: &[PathBuf], root: Option<&Path>, filter: Filter) -> Result<Self> {
        let source = Source::open(&store, paths, root)?;
        Self::of_sources(store, vec![source], filter)
    }

    pub fn of_sources(store: Arc<Store>, sources: Vec<Source>, filter: Filter) -> Result<Self> {
        let root = sources.first().context("no folder or preset was given")?.root.naming.clone();
        Ok(Self { root, filter, sources, looks: Vec::new(), store })
    }

    /// Adds a preset that joins those of these names, which need not be selected themselves.
    pub fn add_look(&mut self, name: &str, parts: &[String], place: Place) -> Result<()> {
        let path_of = |part: &String| {
            let mut paths = front::paths_of_name(preset_name(part)).into_iter();
            paths
                .find_map(|relative| self.path_of(&relative))
                .with_context(|| format!("no source has a preset `{part}`"))
        };
        let parts = parts.iter().map(path_of).collect::<Result<_>>()?;
        let [relative, _] = front::paths_of_name(name);
        let path = place.file.to_path_buf();
        self.looks.push(Found { relative, path, look: Some(Look { parts, place }), is_named: true });
        Ok(())
    }

    /// The same selection, with its zips opened anew.
    pub fn refreshed(&self) -> Self {
        Self { store: Arc::default(), ..self.clone() }
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    pub fn roots(&self) -> Vec<&Root> {
        self.sources.iter().map(|source| &source.root).collect()
    }

    /// A file as the presets of its source would name it, so that the name does not depend on where a source lies.
    pub fn name_of(&self, file: &Path) -> String {
        let nearest = self.sources.iter().min_by_key(|source| {
            let inside = file.strip_prefix(&source.root.naming).map(|inside| inside.components().count());
            inside.map_err(|_| {
                source.root.naming.components().filter(|part| !file.components().any(|own| own == *part)).count()
            })
        });
        let source = nearest.expect("a selection has a source");
        format!("{}{}", source.prefix, path::relative(&source.root.naming, file))
    }

    /// These files of its first source, each as a preset.
    pub fn of_files(&self, paths: Vec<PathBuf>) -> Self {
        let source = Source { paths, filter: Filter::default(), required_at: None, ..self.sources[0].clone() };
        Self { sources: vec![source], filter: Filter::default(), looks: Vec::new(), ..self.refreshed() }
    }

    /// One preset of its first source, under the same name, as it is on disk now.
    pub fn only(&self, preset: &Path) -> Self {
        self.of_files(vec![preset.to_owned()])
    }

    /// Whether a preset at this path from the root would be found.
    pub fn covers(&self, relative: &str) -> bool {
        let is_listed_with_folder = front::is_listed(relative) || !self.holds(relative);
        let is_given = |source: &Source| {
            let Some(path) = source.path_of(relative) else { return false };
            source.paths.iter().any(|given| path == *given || is_listed_with_folder && path.starts_with(given))
        };
        self.sources.iter().any(is_given) && self.filter.admits(relative)
    }

    /// Whether the root has a file at this path, selected or not.
    pub fn holds(&self, relative: &str) -> bool {
        self.path_of(relative).is_some()
    }

    fn path_of(&self, relative: &str) -> Option<PathBuf> {
        let mut paths = self.sources.iter().filter_map(|source| source.path_of(relative));
        paths.find(|path| self.store.kind(path) != Kind::Absent)
    }

    /// The empty directory of a source that a preset at `relative` would be in. A README or a hidden file does not count
    /// as content. Without `takes_any`, only a directory that was given or is a git submodule counts.
    pub fn find_empty_directory(&self, relative: &str, takes_any: bool) -> Option<PathBuf> {
        self.sources.iter().find_map(|source| {
            let path = source.path_of(relative)?;
            let directory = path.ancestors().skip(1).find(|directory| self.store.kind(directory) == Kind::Folder)?;
            let is_selected = source.paths.iter().any(|given| {
                directory == given || directory.starts_with(given) && (takes_any || self.is_submodule(directory))
            });
            let is_document =
                |file: std::io::Result<PathBuf>| file.is_ok_and(|file| FileType::of(file) == FileType::Document);
            (is_selected && self.store.walk(directory).all(is_document)).then(|| directory.to_owned())
        })
    }

    fn is_submodule(&self, directory: &Path) -> bool {
        directory.ancestors().skip(1).any(|repository| {
            let bytes = self.store.read(&repository.join(".gitmodules"), limits::PRESET_FILE_BYTES).unwrap_or_default();
            let text = String::from_utf8_lossy_owned(bytes);
            let mut entries = text.lines().filter_map(|line| line.split_once('='));
            entries.any(|(key, value)| {
                key.trim() == "path" && path::join(repository, value.trim().trim_matches('"')) == directory
            })
        })
    }

    /// Whether it takes every preset under its paths.
    pub fn is_whole(&self) -> bool {
        self.filter.admits_all() && self.sources.iter().all(|source| source.filter.admits_all())
    }

    /// The paths that were given, if they are files, and the files under them whose name is wanted.
    pub fn walk(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let of_sources = self.sources.iter().map(|source| source.walk(&self.store, &is_wanted));
        Ok(of_sources.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The error for a selection with no preset.
    pub fn nothing_found(&self) -> anyhow::Error {
        let why = if self.is_whole() {
            let paths = self.walk(|_| true).unwrap_or_default();
            let reason = front::why_no_preset(&paths);
            #[cfg(feature = "cli")]
            let reason = crate::minecraft::explain_missing_preset(&paths).unwrap_or(reason);
            reason
        } else if self.filter.licences.admits_all() {
            " that --select and --exclude allow"
        } else {
            " that the selection and its licences allow"
        };
        anyhow!("found no preset under `{}`{why}", self.root.display())
    }

    /// Sorted by name, whatever their licences. Fails if a line of a list file matches no preset.
    pub fn find(&self) -> Result<Vec<Found>> {
        let mut found = self.looks.clone();
        let look_parts = Vec::from_iter(self.looks.iter().flat_map(|found| &found.look).flat_map(|look| &look.parts));
        for source in &self.sources {
            found.extend(source.find(&self.store, &look_parts)?);
        }
        self.filter.check_lists(found.iter().map(|found| &*found.relative))?;
        found.retain(|found| self.filter.admits(&found.relative));
        found.iter_mut().for_each(|found| found.is_named |= self.filter.names_exactly(&found.relative));
        found.sort_by(|a, b| (a.name(), &a.path, b.is_named).cmp(&(b.name(), &b.path, a.is_named)));
        found.dedup_by(|a, b| a.relative == b.relative && a.path == b.path);
        if let Some([a, b]) = found.array_windows().find(|[a, b]| a.name() == b.name()) {
            let [first, second] = [a, b].map(|found| path::relative(&self.root, &found.path));
            bail!("`{first}` and `{second}` would both be named `{}`", a.name());
        }
        Ok(found)
    }
}
