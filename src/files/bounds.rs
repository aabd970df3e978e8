//! Which files a run may read. Packs come from strangers, and what is read gets shipped and logged.
//!
//! Every test is made on the real path, with links resolved. `docs/presets.md` states the rules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashSet;

use super::file_type::FileType;
use super::store::real_path;
use super::{Kind, PACK_FOLDER, RECORD_FOLDER, Store, lower_name};
use crate::base::limits;
use crate::base::memo::Memo;
use crate::base::text::numbered_lines;

/// The official pack has this file at its top, and so have the packs that are modelled on it.
const TOP_FILE: &str = "stock.slang";

/// What may be read of a folder that the user did not name.
#[derive(Clone, Copy)]
enum Reach {
    /// It is a pack.
    Everything,
    /// It has presets and no other sign of a pack, so its pictures and notes may be private.
    Code,
    Nothing,
}

/// GLava's configuration file, at the top of a directory of modules.
const GLAVA_CONFIGURATION: &str = "rc.glsl";

/// The directories of one source.
#[derive(Clone)]
pub struct Root {
    /// Presets are named by their path from here.
    pub naming: PathBuf,
    /// All of it may be read. It is `naming`, unless that is above a GLava module which the user named.
    pub readable: PathBuf,
}

impl Root {
    /// The directory whose `.glsl` and `.frag` files a module may include. The evidence lies outside the module, since no file of a
    /// pack may widen its bounds.
    fn find_glava_directory(&self, store: &Store) -> Option<PathBuf> {
        let parent = self.readable.parent().filter(|_| self.naming != self.readable)?;
        let evidence = [parent.join(GLAVA_CONFIGURATION), self.readable.with_added_extension("glsl")];
        let is_glava =
            store.zip_of(&self.readable).is_none() && evidence.iter().any(|path| store.kind(path) == Kind::File);
        Some(real_path(parent)).filter(|parent| is_glava && !contains_home(parent))
    }
}

fn contains_home(directory: &Path) -> bool {
    dirs::home_dir().is_some_and(|home| real_path(&home).starts_with(directory))
}

/// The default has no bounds.
#[derive(Default)]
pub struct Bounds {
    store: Arc<Store>,
    /// The real paths that the user named. `None` opens everything.
    open: Option<Vec<PathBuf>>,
    /// Real paths whose `.glsl` and `.frag` files may be read.
    glava_directories: Vec<PathBuf>,
    real_files: Memo<OsString, PathBuf>,
    real_folders: Memo<OsString, PathBuf>,
    reaches: Memo<PathBuf, Reach>,
    /// The files that a reader may read, since some file was allowed to name them.
    admitted: RwLock<FxHashSet<PathBuf>>,
}

impl Bounds {
    /// `named` are the library and whatever else the user allows.
    pub fn new<'a>(store: &Arc<Store>, named: impl Iterator<Item = &'a Path>, roots: &[&'a Root]) -> Self {
        let glava_directories = roots.iter().filter_map(|root| root.find_glava_directory(store)).collect();
        let named = named.chain(roots.iter().map(|root| &*root.readable));
        let open = named.map(|path| real_path(store.zip_of(path).unwrap_or(path)));
        Self { store: Arc::clone(store), open: Some(open.collect()), glava_directories, ..Self::default() }
    }

    /// Whether any file may name this one.
    pub fn contains(&self, path: &Path) -> bool {
        let Some(open) = &self.open else { return true };
        let real = self.real(path);
        let is_in_git_folder = |inside: &Path| inside.iter().any(|name| name.eq_ignore_ascii_case(".git"));
        let is_open = open.iter().filter_map(|top| real.strip_prefix(top).ok()).any(|inside| !is_in_git_folder(inside));
        let is_in_reach = |folder: &Path| match self.reach(folder) {
            Reach::Everything => true,
            Reach::Code => FileType::of(&real).is_code(),
            Reach::Nothing => false,
        };
        let is_glava_code = |directory: &Path| {
            self.glava_directories.iter().any(|own| own == directory)
                && real.extension().is_some_and(|extension| extension == "glsl" || extension == "frag")
        };
        is_open || visible_from(&real).any(|directory| is_glava_code(directory) || is_in_reach(directory))
    }

    pub fn may_read(&self, path: &Path) -> bool {
        self.admitted.read().expect("no panic under the lock").contains(path) || self.contains(path)
    }

    /// Whether the file `holder` may name the file `path`, which may be read from then on.
    /// The answer depends on those two alone, so that no preset widens the bounds for another.
    pub fn admit(&self, path: &Path, holder: &Path) -> bool {
        if self.contains(path) {
            return true;
        }
        let is_admitted = self.is_referenced_preset(path, holder) || self.is_in_folder_of_preset(path, holder);
        if is_admitted {
            self.admitted.write().expect("no panic under the lock").insert(path.to_owned());
        }
        is_admitted
    }

    /// A saved look may reference a whole preset wherever that lies, but not through a link, which hides where it is.
    fn is_referenced_preset(&self, path: &Path, holder: &Path) -> bool {
        let real = self.real(path);
        let is_behind_link = path.ancestors().skip(1).any(|folder| self.contains(folder)) || path.is_symlink();
        if FileType::of(holder) != FileType::Preset || FileType::of(&real) != FileType::Preset || is_behind_link {
            return false;
        }
        let bytes = self.store.read(&real, limits::PRESET_FILE_BYTES).unwrap_or_default();
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let leads_to_passes = |line: &str| line.starts_with("shaders") || line.starts_with("#reference");
        numbered_lines(&text).any(|(_, line)| leads_to_passes(line.trim_start()))
    }

    /// Such a preset and its shaders may name what lies in the preset's own folder.
    fn is_in_folder_of_preset(&self, path: &Path, holder: &Path) -> bool {
        if self.contains(holder) {
            return false;
        }
        let holder = self.real(holder);
        let own_folder = holder.ancestors().skip(1).find(|folder| self.has_preset(folder));
        visible_from(&self.real(path)).any(|folder| Some(folder) == own_folder)
    }

    fn real(&self, path: &Path) -> PathBuf {
        self.real_files.get(path.as_os_str(), || match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                self.real_folders.get(folder.as_os_str(), || real_path(folder)).join(name)
            }
            _ => real_path(path),
        })
    }

    /// The real path of every file that has been asked about.
    pub fn real_paths(&self) -> Vec<PathBuf> {
        self.real_files.entries().into_iter().map(|(_, real)| real).collect()
    }

    fn reach(&self, folder: &Path) -> Reach {
        self.reaches.get(folder, || {
            if contains_home(folder) {
                return Reach::Nothing;
            }
            if lower_name(folder) == PACK_FOLDER || self.store.kind(&folder.join(TOP_FILE)) == Kind::File {
                return Reach::Everything;
            }
            let reach = match (self.has_top_of_pack(folder), self.has_preset(folder)) {
                (true, _) => Reach::Everything,
                (false, true) => Reach::Code,
                (false, false) => return Reach::Nothing,
            };
            if self.has_only_pack_files(folder) { reach } else { Reach::Nothing }
        })
    }

    fn has_preset(&self, folder: &Path) -> bool {
        self.store.names_in(folder).iter().any(|name| FileType::of(name).is_listed())
    }

    fn has_top_of_pack(&self, folder: &Path) -> bool {
        let names: Vec<String> = self.store.names_in(folder).iter().map(|name| lower_name(name.as_ref())).collect();
        let has = |start: &str| names.iter().any(|name| name.starts_with(start));
        has(RECORD_FOLDER) || has("readme") || has("licen") || has("presets") && has("shaders")
    }

    /// A game's folder has a README too, but also code or data that no pack has.
    fn has_only_pack_files(&self, folder: &Path) -> bool {
        let mut has_shader_or_preset = false;
        for (number, file) in self.store.walk(folder).enumerate() {
            let file_type = file.map_or(FileType::Other, FileType::of);
            if file_type == FileType::Other || number >= limits::PACK_FILES {
                return false;
            }
            has_shader_or_preset |= file_type.is_listed() || file_type == FileType::Shader;
        }
        has_shader_or_preset
    }
}

/// The folders above a file, nearest first, from which no hidden name leads to it.
fn visible_from(path: &Path) -> impl Iterator<Item = &Path> {
    let is_visible = |path: &&Path| !lower_name(path).starts_with('.');
    path.ancestors().take_while(is_visible).filter_map(Path::parent)
}
