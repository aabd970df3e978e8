//! `NOTICES.txt`: the licences that each preset needs, the licence comments and files of its sources, and the full texts.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::text::plain;
use crate::base::{Serial, license};
use crate::driver::{Built, Selection};
use crate::files::globs::preset_name;
use crate::model::{Asset, ShaderFile};
use crate::report::Report;

pub const PATH: &str = "NOTICES.txt";
pub const FIRST_LINE: &str =
    "The programs and textures in this folder keep the licences of the shaders that they were made from.";
const NO_LICENCE: &str = "No licence was found for these shaders.\n";

#[derive(Serialize, Deserialize)]
pub struct Notice {
    file: String,
    text: String,
    /// The presets that use the file, by their position in the manifest.
    presets: Vec<usize>,
}

/// The presets that use a file.
struct Users<'a> {
    file: &'a ShaderFile,
    /// Several passes of a graph may have the file, and its presets count once.
    last_graph: Option<Serial>,
    presets: Vec<usize>,
}

/// The notices of the presets built now, and those of `old` whose presets `moved` gives a new position.
pub fn gather(
    built: &[(usize, &Built)],
    selection: &Selection,
    old: Vec<Notice>,
    moved: &FxHashMap<usize, usize>,
) -> Vec<Notice> {
    let mut graphs: FxHashMap<Serial, (&dyn Asset, Vec<usize>)> = FxHashMap::default();
    let mut terms: FxHashMap<&OsStr, (&str, Vec<usize>)> = FxHashMap::default();
    for &(position, built) in built {
        let Some(asset) = built.get_asset() else { continue };
        let licence_files = built.licenses.files.iter().map(|(path, text)| (&**path, &**text));
        let unlicensed = built.licenses.unidentified.iter().map(|path| (&**path, NO_LICENCE));
        for (file, text) in licence_files.chain(unlicensed) {
            let (_, presets) = terms.entry(file.as_os_str()).or_insert((text, Vec::new()));
            presets.push(position);
        }
        let (_, presets) = graphs.entry(asset.get_code_serial()).or_insert((asset, Vec::new()));
        presets.push(position);
    }
    let mut files: FxHashMap<Serial, Users> = FxHashMap::default();
    for (&serial, (asset, presets)) in &graphs {
        for file in
            asset.list_code().into_iter().flat_map(|unit| unit.files).filter(|file| !file.code.notices.is_empty())
        {
            let users = files.entry(file.serial).or_insert(Users { file, last_graph: None, presets: Vec::new() });
            if users.last_graph.replace(serial) != Some(serial) {
                users.presets.extend(presets);
            }
        }
    }

    let mut all: BTreeMap<(String, String), Vec<usize>> = BTreeMap::new();
    for Users { file, presets, .. } in files.into_values() {
        all.entry((
            selection.name_of(&file.path),
            Vec::from_iter(file.code.notices.iter().map(|notice| &*notice.text)).join("\n"),
        ))
        .or_default()
        .extend(presets);
    }
    for (file, (text, presets)) in terms {
        all.entry((selection.name_of(Path::new(file)), text.to_owned())).or_default().extend(presets);
    }
    for Notice { file, text, presets } in old {
        let mut kept = presets.iter().filter_map(|position| moved.get(position)).peekable();
        if kept.peek().is_some() {
            all.entry((file, text)).or_default().extend(kept);
        }
    }
    let notices = all.into_iter().map(|((file, text), mut presets)| {
        presets.sort_unstable();
        presets.dedup();
        Notice { file, text, presets }
    });
    notices.collect()
}

/// `report` has every preset of the output directory.
pub fn render(notices: &[Notice], report: &Report) -> String {
    let mut page = format!(
        "{FIRST_LINE}\n\
         First come the presets that need each licence; `unknown` means that none could be identified. Then come the\n\
         shaders' comments that name a licence or an author, the licence files near them, and the licences' full texts.\n\
         The player, and the code that shaderfx adds to programs, may be shipped with no conditions (0BSD).\n",
    );
    let rule = "=".repeat(100);
    let mut add_section = |title: &str, text: &str| page.extend(["\n", &rule, "\n", title, "\n\n", text]);

    let presets_by_expression = group_presets(report);
    presets_by_expression.iter().for_each(|(expression, names)| add_section(&format!("Licence: {expression}"), names));

    let mut files_by_text: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    notices.iter().for_each(|notice| files_by_text.entry(&notice.text).or_default().push(&notice.file));
    for (files, text) in BTreeSet::from_iter(files_by_text.into_iter().map(|(text, files)| (files, text))) {
        add_section(&files.join("\n"), text);
    }

    // The `-only` and `-or-later` identifiers of a licence share its text.
    let identifiers = presets_by_expression.keys().flat_map(|expression| license::list_identifiers(expression));
    for identifier in BTreeSet::from_iter(identifiers.map(|identifier| identifier.replace("-or-later", "-only"))) {
        if let Some(text) = license::get_required_text(&identifier) {
            add_section(
                &format!("Full text of {}", identifier.trim_end_matches("-only")),
                &format!("{}\n", text.trim_end()),
            );
        }
    }
    page
}

/// The names of the presets with an artifact that need each expression, one on each line.
fn group_presets(report: &Report) -> BTreeMap<&str, String> {
    let mut groups: BTreeMap<&str, String> = BTreeMap::new();
    for preset in
        report.presets.iter().filter(|preset| preset.iterate_results().any(|(_, result)| result.artifact.is_some()))
    {
        let name = plain(preset_name(&preset.path));
        for expression in preset.licences.iter().map(String::as_str) {
            groups.entry(expression).or_default().extend([&*name, "\n"]);
        }
    }
    groups
}
