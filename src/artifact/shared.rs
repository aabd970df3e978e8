//! The files that artifacts share. Each is named by a hash, and lasts as long as an artifact names it.

use std::fmt::Display;

use crate::base::format::Format;
use crate::base::hash::Hash;

pub const PROGRAMS: &str = "programs";
pub const PLANS: &str = "plans";
pub const PARAMETERS: &str = "parameters";
pub const TEXTURES: &str = "textures";
pub const DIRECTORIES: [&str; 4] = [PROGRAMS, PLANS, PARAMETERS, TEXTURES];

/// A data file's path in the output directory, and its text.
pub type DataFile = (String, Vec<u8>);

pub fn get_path(directory: &str, hash: impl Display, format: Format) -> String {
    format!("{directory}/{hash}.{}", format.extension())
}

/// The hash that names a shared file. `None` for a path that shaderfx would not make.
pub fn parse_hash(path: &str) -> Option<Hash> {
    let (directory, name) = path.split_once('/')?;
    let (hash, extension) = name.split_once('.')?;
    let is_shared = DIRECTORIES.contains(&directory) && ["lua", "json", "png", "jpg"].contains(&extension);
    Hash::parse(hash).filter(|_| is_shared)
}

pub fn is_shared(path: &str) -> bool {
    parse_hash(path).is_some()
}
