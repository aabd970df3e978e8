//! A report as one HTML page that needs no network. `page.js` has the types of its data.

pub mod pictures;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use crate::base::format::Format;
use crate::base::{Code, license};
use crate::driver::{Build, LicenceFilter};
use crate::model::Preset;
use crate::report::{Report, groups};

/// A JPEG in base 64, or why there is none.
pub type Thumbnail = Result<String, String>;

/// Values as JSON, each once: a pack's presets share most of their passes and parameters.
#[derive(Default)]
struct Pool {
    positions: FxHashMap<String, usize>,
    text: String,
}

impl Pool {
    fn add(&mut self, value: &impl Serialize) -> usize {
        let next = self.positions.len();
        *self.positions.entry(to_json(value)).or_insert_with_key(|text| {
            self.text.extend([if next == 0 { "" } else { "," }, text]);
            next
        })
    }
}

fn to_json(value: &impl Serialize) -> String {
    // With no `<`, nothing in a user's text can end the script element that holds it.
    serde_json::to_string(value).expect("plain data serialises").replace('<', "\\u003c")
}

/// Values of `--licence`, each with the indices of the `sets` that it admits: every licence alone, and every combination
/// that a preset needs.
fn build_license_filters(sets: &[&BTreeSet<String>]) -> BTreeMap<String, Vec<usize>> {
    let mut values: BTreeSet<Vec<&str>> = BTreeSet::new();
    for set in sets.iter().filter(|set| !set.is_empty()) {
        let identifiers = BTreeSet::from_iter(set.iter().flat_map(|expression| license::list_identifiers(expression)));
        values.extend(identifiers.iter().map(|&identifier| vec![identifier]));
        values.insert(Vec::from_iter(identifiers));
    }
    let to_filter = |identifiers: Vec<&str>| {
        let filter = LicenceFilter::new(&Vec::from_iter(identifiers.iter().map(|&name| name.to_owned())), &[]).ok()?;
        let admitted =
            Vec::from_iter((0..sets.len()).filter(|&index| !sets[index].is_empty() && filter.admits(sets[index])));
        (!admitted.is_empty()).then(|| (identifiers.join(","), admitted))
    };
    values.into_iter().filter_map(to_filter).collect()
}

/// `report` is the build's own, and `devices` name its profiles.
/// `thumbnails` has one for each preset, or is empty.
pub fn render(build: &Build, report: &Report, devices: &[&str], thumbnails: &[Thumbnail]) -> String {
    let mut pool = Pool::default();
    let license_sets = Vec::from_iter(BTreeSet::from_iter(report.presets.iter().map(|preset| &preset.licences)));
    let mut chains = FxHashMap::default();
    let mut tables = FxHashMap::default();
    let mut chain = |pool: &mut Pool, Preset { graph, .. }: &Preset| {
        *chains.entry(graph.serial).or_insert_with(|| {
            let passes: Vec<usize> = graph.summaries(&build.selection.root).map(|pass| pool.add(&pass)).collect();
            let parameters = *tables.entry(graph.parameters.serial).or_insert_with(|| {
                let parameters: Vec<usize> = graph.parameters.iter().map(|parameter| pool.add(&parameter)).collect();
                pool.add(&parameters)
            });
            pool.add(&json!({ "passes": passes, "parameters": parameters }))
        })
    };
    let presets = build.presets.iter().zip(&report.presets).enumerate().map(|(position, (built, preset))| {
        let results = || preset.dialects.values();
        json!({
            "path": preset.path,
            "load": format!("shaders.load({})", String::from_utf8_lossy(&Format::Lua.value(&built.found.name()))),
            "licences": preset.licences,
            "licenseSet": license_sets.binary_search(&&preset.licences).ok(),
            "statuses": results().map(|result| result.status).collect::<Vec<_>>(),
            "needs": results().map(|result| result.needs.as_ref().map(|needs| pool.add(needs))).collect::<Vec<_>>(),
            "chain": built.preset().map(|preset| chain(&mut pool, preset)),
            "values": built.preset().map(|preset| pool.add(&preset.values)),
            "undrawn": thumbnails.get(position).and_then(|thumbnail| thumbnail.as_ref().err()),
        })
    });
    let presets: Vec<_> = presets.collect();
    let causes = groups::causes(report, build).into_iter();
    let causes = causes.map(
        |cause| json!({ "finding": cause.finding, "presets": pool.add(&cause.presets), "dialects": cause.dialects }),
    );
    let data = json!({
        "title": build.selection.root.file_name().unwrap_or_default().to_string_lossy(),
        "devices": devices,
        "dialects": build.dialects,
        "presets": presets,
        "causes": causes.collect::<Vec<_>>(),
        "fixes": Code::ALL.iter().map(|code| (code, code.fix())).collect::<BTreeMap<_, _>>(),
        "licenseFilters": build_license_filters(&license_sets),
        "isGallery": !thumbnails.is_empty(),
    });

    let mut page = String::from(include_str!("page.html"));
    page.extend(["<style>\n", include_str!("page.css"), "</style>\n"]);
    page.extend(["<script type=\"application/json\" id=\"data\">", &to_json(&data), "</script>\n"]);
    page.extend(["<script type=\"application/json\" id=\"pool\">[", &pool.text, "]</script>\n"]);
    // Apart from the data, so that the browser decodes only those that are shown.
    for (position, jpeg) in thumbnails.iter().enumerate().filter_map(|(at, jpeg)| Some((at, jpeg.as_ref().ok()?))) {
        page.extend([&*format!("<script type=\"text/plain\" id=\"thumbnail-{position}\">"), jpeg, "</script>\n"]);
    }
    page.extend(["<script type=\"module\">\n", include_str!("page.js"), "</script>\n"]);
    page
}
