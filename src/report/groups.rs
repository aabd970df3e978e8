//! A report's causes as people read them: with all the presets that they touch, and with repeats together.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Cause, Report};
use crate::base::text::count;
use crate::driver::Build;
use crate::files::path;

/// A finding in fewer files than this is listed for each.
const FILES_OF_A_GROUP: usize = 4;

/// As [`Report::causes`]. The report gives a lint to one preset, and here it has all that use its file.
pub fn causes<'a>(report: &'a Report, build: &Build) -> Vec<Cause<'a>> {
    let mut causes = report.causes();
    let path_of = |cause: &Cause| path::join(&build.selection.root, &cause.finding.file);
    let is_shared = |cause: &Cause| cause.finding.is_lint() && !cause.presets.is_empty();
    let paths: Vec<_> = causes.iter().map(|cause| is_shared(cause).then(|| path_of(cause))).collect();
    let mut users: FxHashMap<_, Vec<usize>> =
        paths.iter().flatten().map(|path| (path.as_os_str(), Vec::new())).collect();
    if users.is_empty() {
        return causes;
    }
    let mut of_graphs = FxHashMap::default();
    for (position, preset) in build.presets.iter().enumerate().filter_map(|(at, built)| Some((at, built.preset()?))) {
        let of_graph: &BTreeSet<&Path> = of_graphs.entry(preset.graph.serial).or_insert_with(|| {
            let files = preset.graph.passes.iter().flat_map(|pass| &pass.shader.files).map(|file| &*file.path);
            files.filter(|path| users.contains_key(path.as_os_str())).collect()
        });
        for file in preset.files.iter().map(|file| &**file).chain(of_graph.iter().copied()) {
            if let Some(users) = users.get_mut(file.as_os_str()).filter(|users| users.last() != Some(&position)) {
                users.push(position);
            }
        }
    }
    for (cause, path) in causes.iter_mut().zip(&paths) {
        if let Some(users) = path.as_ref().map(|path| &users[path.as_os_str()]).filter(|users| !users.is_empty()) {
            cause.presets.clone_from(users);
        }
    }
    causes
}

/// A cause, and the same finding in other files.
pub struct Group<'a> {
    pub first: Cause<'a>,
    pub repeats: Vec<Cause<'a>>,
}

/// In the order of their first causes.
pub fn grouped(causes: Vec<Cause>) -> Vec<Group> {
    let key = |cause: &Cause| (cause.finding.severity, cause.finding.code.clone(), cause.finding.message.clone());
    let mut files: FxHashMap<_, BTreeSet<&str>> = FxHashMap::default();
    for cause in &causes {
        files.entry(key(cause)).or_default().insert(&cause.finding.file);
    }
    let mut positions: FxHashMap<_, usize> = FxHashMap::default();
    let mut groups: Vec<Group> = Vec::new();
    for cause in causes {
        let key = key(&cause);
        if let Some(&position) = positions.get(&key) {
            groups[position].repeats.push(cause);
            continue;
        }
        if files[&key].len() >= FILES_OF_A_GROUP {
            positions.insert(key, groups.len());
        }
        groups.push(Group { first: cause, repeats: Vec::new() });
    }
    groups
}

impl Group<'_> {
    /// Says where else it is found, or else whom it fails or affects.
    pub fn note(&self, report: &Report) -> Option<String> {
        let Some(Cause { finding: second, .. }) = self.repeats.first() else { return report.reach(&self.first) };
        let others = count(self.repeats.len() - 1, "other place");
        Some(format!("also at {}:{} and in {others}, which the report lists", second.file, second.line))
    }
}
