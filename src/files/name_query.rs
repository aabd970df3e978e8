//! The searches of a directory by name that a run made, so that `--watch` can repeat them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::license_files::is_license_name;
use super::{Files, Kind, Store, lower_name};

/// Matches licence files, and any other letter case of a name that was absent.
pub struct NameQuery {
    directory: PathBuf,
    /// In lower case.
    absent_names: BTreeSet<String>,
}

impl NameQuery {
    fn matches(&self, lower_name: &str) -> bool {
        is_license_name(lower_name) || self.absent_names.contains(lower_name)
    }

    /// The matching names that are on disk now, sorted.
    pub fn run(&self) -> Vec<OsString> {
        let mut names = Store::default().names_in(&self.directory);
        names.retain(|name| self.matches(&lower_name(name.as_ref())));
        names
    }
}

impl Files {
    /// A query for each directory on disk that was listed, with the result that the run saw.
    pub fn list_name_queries(&self) -> Vec<(NameQuery, Vec<OsString>)> {
        let kinds = self.kinds.entries();
        let mut absent: FxHashMap<&Path, BTreeSet<String>> = FxHashMap::default();
        for path in kinds.iter().filter(|(_, kind)| *kind == Kind::Absent).map(|(path, _)| Path::new(path)) {
            absent.entry(path.parent().unwrap_or(path)).or_default().insert(lower_name(path));
        }
        let queries = self.listings.entries().into_iter().filter_map(|(directory, listing)| {
            let absent_names = absent.remove(&*directory).unwrap_or_default();
            let query = NameQuery { directory: self.stored(&directory).into_owned(), absent_names };
            let matching = listing.iter().filter(|(name, _)| query.matches(name));
            let mut names: Vec<OsString> = matching.flat_map(|(_, spellings)| spellings).cloned().collect();
            names.sort();
            self.store.zip_of(&query.directory).is_none().then_some((query, names))
        });
        queries.collect()
    }
}
