//! Downloads packs, and copies them or parts of them into a folder. `docs/packs.md` describes the rules.

mod closure;
mod download;
mod install;
mod record;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use closure::{Broken, Closure};
pub use download::{Download, Fetched, OFFICIAL_URL};
pub use install::Install;
pub use record::{Origin, Record};

/// The files to copy: each one's name in the new folder, and its path in the source.
pub type Contents = BTreeMap<String, PathBuf>;
