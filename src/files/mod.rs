//! The one seam between the compiler and the files that it reads.

mod archive;
mod bounds;
mod file_type;
pub mod globs;
mod library;
mod license_files;
mod locate;
mod missing;
#[cfg(feature = "cli")]
mod name_query;
pub mod patches;
pub mod path;
mod store;
mod trace;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
pub use bounds::Root;
pub use file_type::{FileType, other_format};
pub use library::PACK_FOLDER;
pub use license_files::LicenseFile;
pub use locate::{ANY, Located};
#[cfg(feature = "cli")]
pub use name_query::NameQuery;
pub use store::{Kind, Store, real_path};
pub use trace::Trace;

use self::bounds::Bounds;
use self::library::{Installed, Library};
use self::patches::Patcher;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::limits;
use crate::base::memo::Memo;

/// The hidden folder in which `fetch` and `extract` keep their record, a lock and files on their way in.
pub const RECORD_FOLDER: &str = ".shaderfx-pack";

/// Names by their lower-case form, each list sorted.
type ByLowerName<T> = Arc<BTreeMap<String, Vec<T>>>;

/// One run's view of its files. All paths are absolute and normalised. Clones share what they have seen.
#[derive(Clone, Default)]
pub struct Files {
    store: Arc<Store>,
    root: PathBuf,
    /// Those of a project's further sources.
    other_roots: Vec<PathBuf>,
    library: Option<Library>,
    bounds: Arc<Bounds>,
    /// Every path that a reader asked for, and what is there.
    kinds: Arc<Memo<OsString, Kind>>,
    listings: Arc<Memo<PathBuf, ByLowerName<OsString>>>,
    /// The files at any depth of a folder, listed only when a file is missing.
    trees: Arc<Memo<PathBuf, ByLowerName<PathBuf>>>,
    license_files: Arc<Memo<PathBuf, Option<LicenseFile>>>,
    patcher: Option<Arc<Patcher>>,
    trace: Option<Arc<Trace>>,
}

impl Files {
    /// `roots` has one for each source. `allowed` may be read besides those and the library.
    pub fn new(
        store: Arc<Store>,
        roots: &[&Root],
        library: Option<&Path>,
        installed_at: &[String],
        allowed: &[PathBuf],
    ) -> anyhow::Result<Self> {
        let (first, others) = roots.split_first().context("no folder or preset was given")?;
        let root = &*first.naming;
        let library = library.map(|given| {
            let folder = store.open(given).context("--library")?;
            ensure!(store.kind(&folder) == Kind::Folder, "--library: `{}` is not a folder or a zip", given.display());
            Ok(folder)
        });
        let library = library.transpose()?;
        let allowed = allowed.iter().map(|given| store.open(given).context("--allow-read"));
        let allowed = allowed.collect::<anyhow::Result<Vec<_>>>()?;
        let named = allowed.iter().chain(&library).map(PathBuf::as_path);
        let bounds = Arc::new(Bounds::new(&store, named, roots));
        let mut library = library.map(|folder| Library::new(folder, root));
        for given in installed_at {
            let before = library.context("--installed-at needs --library, the pack that it is a folder of")?;
            let (own, at) = given.split_once('=').unwrap_or((".", given));
            let inside = |top: &Path, written: &str| Some(path::join(top, &path::confined(written)?));
            let (own, at) = inside(root, own).zip(inside(&before.shown, at)).with_context(|| {
                format!("--installed-at: `{given}` must give folders from the tops of the root and of the library")
            })?;
            ensure!(store.kind(&own) == Kind::Folder, "--installed-at: the root has no folder for `{given}`");
            library = Some(before.with(Installed { own, at }));
        }
        let other_roots = others.iter().map(|other| other.naming.clone()).collect();
        Ok(Self { store, root: root.to_owned(), other_roots, library, bounds, ..Self::default() })
    }

    /// The same files, with every reference between them noted in `trace`.
    pub fn traced(self, trace: &Arc<Trace>) -> Self {
        Self { trace: Some(Arc::clone(trace)), ..self }
    }

    /// Where a path lies in the store: itself, unless it is the library's.
    pub fn stored<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        self.library.as_ref().and_then(|library| library.stored(path)).map_or(Cow::Borrowed(path), Cow::Owned)
    }

    /// Where the library's files appear to lie.
    pub fn library_folder(&self) -> Option<&Path> {
        self.library.as_ref().map(|library| &*library.shown)
    }

    /// A file's name in the library, if it lies there.
    pub fn name_in_library(&self, path: &Path) -> Option<String> {
        let folder = self.library_folder()?;
        path.starts_with(folder).then(|| path::relative(folder, path))
    }

    /// The roots, then the library if there is one.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        let roots = [&self.root].into_iter().chain(&self.other_roots).map(PathBuf::as_path);
        roots.chain(self.library_folder())
    }

    pub fn kind(&self, path: &Path) -> Kind {
        self.kinds.get(path.as_os_str(), || self.store.kind(&self.stored(path)))
    }

    /// Whether a file lies within the run's bounds, so that its name and its contents may be shown.
    pub fn may_read(&self, path: &Path) -> bool {
        self.bounds.may_read(&self.stored(path))
    }

    /// Every path that was looked for, and whether it was found.
    pub fn consulted(&self) -> Vec<(PathBuf, bool)> {
        self.kinds.entries().into_iter().map(|(path, kind)| (path.into(), kind != Kind::Absent)).collect()
    }

    /// As [`Self::consulted`], by the paths on disk whose change would change the answer.
    pub fn consulted_on_disk(&self) -> Vec<(PathBuf, bool)> {
        let on_disk = self.consulted().into_iter().map(|(path, found)| {
            let stored = self.stored(&path);
            self.store.zip_of(&stored).map_or_else(|| (stored.to_path_buf(), found), |zip| (zip.to_owned(), true))
        });
        on_disk.collect::<BTreeMap<_, _>>().into_iter().collect()
    }

    /// The files that were found in a folder, given by its real path, each named from there.
    pub fn found_within(&self, folder: &Path) -> impl Iterator<Item = String> {
        let found = self.bounds.real_paths().into_iter().filter(move |real| real.starts_with(folder));
        found.map(move |real| path::relative(folder, &real))
    }

    /// The files under a folder that can be listed and are not hidden.
    fn walk(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let stored = self.stored(folder);
        let files = self.store.walk(&stored).flatten();
        files.filter_map(move |file| Some(folder.join(file.strip_prefix(&stored).ok()?)))
    }

    /// The paths of all in a folder, if it lies within the bounds.
    pub fn listing(&self, folder: &Path) -> Vec<PathBuf> {
        let names = if self.may_read(folder) { self.names_in(folder) } else { Arc::default() };
        names.values().flatten().map(|name| folder.join(name)).collect()
    }

    fn names_in(&self, folder: &Path) -> ByLowerName<OsString> {
        self.listings.get(folder, || by_lower_name(self.store.names_in(&self.stored(folder))))
    }

    /// Reads a regular file of at most `limit` bytes, unpatched, if it lies within the bounds.
    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        if !self.may_read(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Err(outside_pack(&name, &Place::start_of(path)));
        }
        let stored = self.stored(path);
        let bytes = self.store.read(&stored, limit);
        // Records the path as consulted, with no second system call.
        self.kinds.get(path.as_os_str(), || if bytes.is_ok() { Kind::File } else { self.store.kind(&stored) });
        bytes.map_err(|error| {
            let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::Limit } else { Code::UnreadableFile };
            let name = path.file_name().unwrap_or_default().display();
            Place::start_of(path).error(code, format!("cannot read `{name}`: {error}"))
        })
    }

    pub fn read_text(&self, path: &Path) -> Result<String> {
        self.read_text_up_to(path, limits::TEXT_FILE_BYTES)
    }

    pub fn read_text_up_to(&self, path: &Path, limit: u64) -> Result<String> {
        if Trace::is_stand_in(path) {
            return Ok(String::new());
        }
        let bytes = self.read(path, limit)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        if let Some(at) = memchr::memchr(0, text.as_bytes()) {
            let line = crate::base::text::numbered_lines(&text[..=at]).count() as u32;
            let message = "the file holds a NUL byte, so it is not text; save it as UTF-8";
            return Err(Place { file: path.into(), line }.error(Code::NotText, message));
        }
        match &self.patcher {
            Some(patcher) => patcher.apply(self, path, text, limit),
            None => Ok(text),
        }
    }

    /// Reads a file of settings that the command line names.
    pub fn read_given(&self, given: &Path) -> anyhow::Result<String> {
        let path = self.store.open(given)?;
        // Being consulted is what gets a file watched.
        self.kind(&path);
        Ok(Self::default().read_text_up_to(&path, limits::PRESET_FILE_BYTES)?)
    }
}

fn outside_pack(written: &str, place: &Place) -> Diagnostic {
    let message = format!("`{written}` leads outside the pack; if you trust it, name its folder with --allow-read");
    place.error(Code::OutsidePack, message)
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn by_lower_name<T: AsRef<Path>>(sorted: Vec<T>) -> ByLowerName<T> {
    let mut table: BTreeMap<String, Vec<T>> = BTreeMap::new();
    sorted.into_iter().for_each(|path| table.entry(lower_name(path.as_ref())).or_default().push(path));
    Arc::new(table)
}
