//! Says why a written path leads to no file, and which file may have been meant.

use std::path::{Path, PathBuf};

use super::library::{Installed, Library, names_pack};
use super::{Files, Kind, by_lower_name, lower_name, path};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::{limits, near};

const SUGGESTIONS: usize = 3;

impl Files {
    pub fn why_missing(&self, written: &str, place: &Place, what: &str) -> Diagnostic {
        if written.len() > limits::PATH_BYTES {
            let message = format!("the path of {what} is longer than the limit of {} bytes", limits::PATH_BYTES);
            return place.error(Code::Limit, message);
        }
        let direct = self.direct(written, place);
        if direct.as_ref().is_some_and(|path| self.kind(path) != Kind::Absent) {
            return place
                .error(Code::UnreadableFile, format!("cannot read {what} `{written}`: it is not a regular file"));
        }

        let mut message = format!("cannot find {what} `{written}`");
        let wanted = direct.clone().unwrap_or_else(|| path::join(place.folder(), written));
        let is_foreign = direct.is_none() || written.starts_with(['/', '\\']) || path::has_drive(written);
        let found = self.suggestions(written, &wanted, place, is_foreign);
        // Of the library's files only the likeliest counts, since some place leads to almost any.
        let first_in_library = found.iter().find(|file| self.name_in_library(file).is_some());
        let hints =
            found.first().into_iter().chain(first_in_library).map(|file| self.installing_hint(written, place, file));
        if let Some(hint) = hints.into_iter().find(|hint| !hint.is_empty()) {
            return place.error(Code::MissingFile, message + hint.as_str());
        }
        let suggestions: Vec<String> = found.iter().take(SUGGESTIONS).map(|file| self.show(file, place)).collect();
        if names_pack(written) || is_foreign || !self.is_inside(&wanted) && suggestions.is_empty() {
            message += match self.library {
                Some(_) => ", here or in the library",
                None => "; if it belongs to another pack, name that pack's folder with --library",
            };
        }
        message += &near::did_you_mean_any(&suggestions);
        place.error(Code::MissingFile, message)
    }

    /// The end of a message, if an `--installed-at` would make a written path lead to `file`.
    pub(super) fn installing_hint(&self, written: &str, place: &Place, file: &Path) -> String {
        let Some(library) = &self.library else { return String::new() };
        let leads_there = |installed: &Installed| {
            let library = library.with(installed.clone());
            let wanted = library.once_installed(written, place.folder());
            wanted.is_some_and(|wanted| library.sources_of(wanted).iter().any(|source| source == file))
        };
        let Some(Installed { own, at }) =
            self.places_to_try(library, written, place, file).into_iter().find(leads_there)
        else {
            return String::new();
        };
        let at = Some(path::relative(&library.shown, &at)).filter(|at| !at.is_empty()).unwrap_or(".".into());
        let own = if own == self.root { String::new() } else { path::relative(&self.root, &own) + "=" };
        format!("; if the pack is installed into the library, add `--installed-at {own}{at}`")
    }

    /// The likeliest first.
    fn places_to_try(&self, library: &Library, written: &str, place: &Place, file: &Path) -> Vec<Installed> {
        let folders = |file: &Path, top: &Path| {
            let mut folders =
                Vec::from_iter(file.ancestors().skip(1).take_while(|it| it.starts_with(top)).map(PathBuf::from));
            folders.reverse();
            folders
        };
        if let Some(wanted) = library.once_installed(written, place.folder()) {
            // Another of the root's folders may belong elsewhere.
            let own_folders = if file.starts_with(&library.shown) { Vec::new() } else { folders(file, &self.root) };
            let places = folders(&wanted, &library.shown);
            let pairs = own_folders.iter().skip(1).flat_map(|own| places.iter().map(move |at| (own, at)));
            return pairs.map(|(own, at)| Installed { own: own.clone(), at: at.clone() }).collect();
        }
        let around = folders(file, &library.shown);
        let within = around.iter().map(|folder| folder.join(self.root.file_name().unwrap_or_default()));
        within.chain(around.iter().cloned()).map(|at| Installed { own: self.root.clone(), at }).collect()
    }

    fn show(&self, file: &Path, place: &Place) -> String {
        match (self.name_in_library(file), self.name_in_library(&place.file)) {
            (Some(name), None) => format!("`{name}` in the library"),
            _ => format!("`{}`", path::relative(place.folder(), file)),
        }
    }

    /// Files of the same name; else files of nearly that name beside the wanted one. Those that have most of the written
    /// path come first, and among them the nearest.
    fn suggestions(&self, written: &str, wanted: &Path, place: &Place, is_foreign: bool) -> Vec<PathBuf> {
        let name = lower_name(wanted);
        let scope = if is_foreign { &self.root } else { self.pack_around(wanted) };
        let scopes = [scope].into_iter().chain(self.folders().skip(1));
        let mut found: Vec<PathBuf> = scopes.flat_map(|scope| self.namesakes(scope, &name)).collect();
        if let Some(folder) = wanted.parent().filter(|folder| found.is_empty() && folder.starts_with(scope)) {
            let names = self.names_in(folder);
            let close = near::within(&name, near::MOST_SLIPS, names.keys().map(String::as_str));
            found.extend(close.map(|(_, lower)| folder.join(&names[lower][0])));
        }
        found.retain(|path| **path != *place.file && self.kind(path) == Kind::File && self.may_read(path));
        let written_names = written.rsplit(['/', '\\']).take_while(|name| *name != "..").count();
        found.sort_by_cached_key(|file| {
            let endings = file.iter().rev().zip(wanted.iter().rev()).take(written_names);
            let shared = endings.take_while(|(a, b)| a == b).count();
            let steps = path::relative(place.folder(), file).matches('/').count();
            (std::cmp::Reverse(shared), self.name_in_library(file).is_some(), steps, file.clone())
        });
        found.dedup();
        found
    }

    /// The root, or the folder above it that a path climbs to if it then enters a folder that exists.
    fn pack_around(&self, wanted: &Path) -> &Path {
        let above = self.root.ancestors().find(|folder| wanted.starts_with(folder)).filter(|above| {
            let entered = wanted.ancestors().find(|folder| folder.parent() == Some(above));
            above.parent().is_some() && entered.is_some_and(|folder| self.kind(folder) == Kind::Folder)
        });
        above.unwrap_or(&self.root)
    }

    fn namesakes(&self, folder: &Path, name: &str) -> Vec<PathBuf> {
        let tree = self.trees.get(folder, || {
            let mut files: Vec<PathBuf> = self.walk(folder).take(limits::PACK_FILES + 1).collect();
            files.sort();
            by_lower_name(if files.len() > limits::PACK_FILES { Vec::new() } else { files })
        });
        tree.get(name).cloned().unwrap_or_default()
    }
}
