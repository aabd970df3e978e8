//! `shaderfx inspect` of a Minecraft shader pack.

use serde::Serialize;

use super::Pack;
use super::options::Kind;
use super::profiles::Profile;
use crate::base::table::table;
use crate::files::path;

/// Longer lists are cut in the text.
const VALUES_SHOWN: usize = 8;

impl Pack {
    /// The output of `shaderfx inspect`.
    pub fn describe(&self, as_json: bool) -> serde_json::Result<String> {
        let view = View::new(self);
        Ok(if as_json { serde_json::to_string_pretty(&view)? + "\n" } else { view.text() })
    }
}

#[derive(Serialize)]
struct View<'a> {
    programs: Vec<ProgramView<'a>>,
    options: Vec<OptionView<'a>>,
    profiles: &'a [Profile],
    menus: Vec<MenuView<'a>>,
}

#[derive(Serialize)]
struct ProgramView<'a> {
    name: &'a str,
    /// By their extensions.
    stages: Vec<&'a str>,
}

#[derive(Serialize)]
struct OptionView<'a> {
    name: &'a str,
    kind: Kind,
    default: &'a str,
    values: &'a [String],
    file: String,
    line: u32,
}

#[derive(Serialize)]
struct MenuView<'a> {
    key: &'a str,
    items: Vec<&'a str>,
}

impl<'a> View<'a> {
    fn new(pack: &'a Pack) -> Self {
        let programs = pack.programs.iter().map(|program| ProgramView {
            name: &program.name,
            stages: program.stages.iter().filter_map(|(_, file)| file.extension()?.to_str()).collect(),
        });
        let options = pack.options.by_name.iter().map(|(name, own)| OptionView {
            name,
            kind: own.kind,
            default: &own.default,
            values: &own.values,
            file: path::relative(&pack.folder, &own.place.file),
            line: own.place.line,
        });
        let menus = pack.properties.screens.values().chain(&pack.properties.sliders);
        let menus = menus.map(|entry| MenuView { key: &entry.key, items: entry.value.split_whitespace().collect() });
        Self {
            programs: programs.collect(),
            options: options.collect(),
            profiles: &pack.profiles,
            menus: menus.collect(),
        }
    }

    fn text(&self) -> String {
        let programs = self.programs.iter().map(|own| vec![own.name.into(), own.stages.join(" ")]);
        let options = self.options.iter().map(|own| {
            let values = match own.values {
                [first, .., last] if own.values.len() > VALUES_SHOWN => format!("{first} ... {last}"),
                all => all.join(" "),
            };
            vec![own.name.into(), own.default.into(), values, format!("{}:{}", own.file, own.line)]
        });
        let profiles = self.profiles.iter().map(|own| {
            let values = own.values.iter().map(|(name, value)| format!("{name}={value}"));
            let items = values.chain(own.disabled.iter().map(|name| format!("!program.{name}")));
            vec![own.name.clone(), Vec::from_iter(items).join(" ")]
        });
        let menus = self.menus.iter().map(|own| vec![own.key.into(), own.items.join(" ")]);
        let tables = [
            table(&["program", "stages"], programs),
            table(&["option", "default", "values", "declared"], options),
            table(&["profile", "sets"], profiles),
            table(&["menu", "items"], menus),
        ];
        Vec::from_iter(tables.into_iter().flatten()).join("\n")
    }
}
