//! The files that some presets need, as the compiler's own readers find them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Contents;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::dialect::Dialect;
use crate::driver::{Found, Loader, ReadOptions, Selection, read_asset};
use crate::files::{Files, PACK_FOLDER, Trace, path};

pub struct Broken {
    pub error: Diagnostic,
    /// The lines that lead from a chosen preset to the file of the error.
    pub chain: Vec<Place>,
}

pub struct Closure {
    pub contents: Contents,
    pub broken: Vec<Broken>,
    /// How many of the files come from a library outside the source.
    pub from_library: usize,
    pub files: Arc<Files>,
}

/// Each file that is reached, and the line that reaches it in the fewest steps; `None` for a chosen preset.
type Routes = BTreeMap<PathBuf, Option<Place>>;

impl Closure {
    pub fn of(presets: &[Found], selection: &Selection, options: &ReadOptions) -> anyhow::Result<Self> {
        let trace = Arc::new(Trace::default());
        let loader = Loader::new(options.files(selection)?.traced(&trace), options)?;
        let mut by_patches: BTreeMap<Vec<usize>, Vec<&Path>> = BTreeMap::new();
        for dialects in loader.patches.groups(&Dialect::ALL) {
            for Found { path, .. } in presets {
                by_patches.entry(loader.patches.chosen(&loader.files, path, Some(dialects[0]))).or_default().push(path);
            }
        }
        let mut errors = BTreeSet::new();
        for (patches, presets) in by_patches {
            let reader = loader.reader_with(&patches);
            let mut others = reader.visit_needs(presets, |path| read_asset(&reader, path).1.err());
            // What is wrong with a missing file, or follows from its absence, is no news.
            let missing = trace.take_broken();
            let incomplete: BTreeSet<&Path> = missing.iter().map(|error| &*error.place.file).collect();
            others.retain(|error| !Trace::is_stand_in(&error.place.file) && !incomplete.contains(&*error.place.file));
            errors.extend(missing.iter().chain(&others).map(|error| reader.files.unpatch(error).into_owned()));
        }
        let routes = routes(presets, &trace.links());
        loader.check_patches()?;

        let mut closure = Self { contents: Contents::new(), broken: Vec::new(), from_library: 0, files: loader.files };
        for (file, reached_from) in &routes {
            if let Err(why) = closure.add(file, &selection.root) {
                let place = reached_from.clone().unwrap_or_else(|| Place::start_of(file));
                errors.insert(place.error(Code::OutsideSource, why));
            }
        }
        let folders: BTreeSet<&Path> = routes.keys().filter_map(|file| file.parent()).collect();
        let license_files = folders.into_iter().flat_map(|directory| closure.files.find_license_files(directory));
        for file in BTreeSet::from_iter(license_files.map(|file| file.path)) {
            // One that lies above the source has no place in the copy.
            closure.add(&file, &selection.root).ok();
        }
        closure.broken =
            errors.into_iter().map(|error| Broken { chain: chain(&error.place, &routes), error }).collect();
        Ok(closure)
    }

    fn add(&mut self, file: &Path, root: &Path) -> Result<(), String> {
        let shown = path::relative(root, file);
        let is_own = self.files.stored(file).starts_with(root);
        let name = match self.files.name_in_library(file) {
            _ if is_own => shown,
            Some(name) => format!("{PACK_FOLDER}/{name}"),
            None => {
                return Err(format!("`{shown}` lies outside the source; name a folder that holds both with --root"));
            }
        };
        if self.contents.contains_key(&name) {
            return Err(format!("the source and the library both have a file for `{name}`"));
        }
        self.from_library += usize::from(!is_own);
        self.contents.insert(name, file.to_owned());
        Ok(())
    }
}

fn routes(presets: &[Found], links: &BTreeSet<(Place, PathBuf)>) -> Routes {
    let mut routes: Routes = presets.iter().map(|found| (found.path.clone(), None)).collect();
    let mut queue: VecDeque<&Path> = presets.iter().map(|found| &*found.path).collect();
    while let Some(file) = queue.pop_front() {
        let from_file =
            links.range((Place::start_of(file), PathBuf::new())..).take_while(|(from, _)| *from.file == *file);
        for (from, to) in from_file {
            routes.entry(to.clone()).or_insert_with(|| {
                queue.push_back(to);
                Some(from.clone())
            });
        }
    }
    routes
}

fn chain(end: &Place, routes: &Routes) -> Vec<Place> {
    let backwards = std::iter::successors(Some(end), |place| routes.get(&*place.file)?.as_ref());
    let mut chain: Vec<Place> = backwards.cloned().collect();
    chain.reverse();
    chain
}
