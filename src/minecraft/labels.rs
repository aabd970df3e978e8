//! Checks the files of `lang/` against the options, the screens and the profiles.

use std::collections::BTreeSet;

use super::java::{Entry, PropertiesFile};
use super::options::Kind;
use super::properties::MAIN_SCREEN;
use super::{Pack, menus};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::files::Files;

pub const FAMILIES: [&str; 6] = ["option", "value", "prefix", "suffix", "screen", "profile"];
/// What another language lacks is taken from this one.
const FALLBACK: &str = "en_us.lang";

pub fn lint(pack: &Pack, files: &Files) -> Vec<Diagnostic> {
    // A link shows its label even if its screen is absent.
    let screens = &pack.properties.screens;
    let screen_names =
        BTreeSet::from_iter(screens.values().flat_map(menus::list_links).chain(screens.keys().map(String::as_str)));
    let mut diagnostics = Vec::new();
    for file in files.listing(&pack.folder.join("lang")) {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if !name.ends_with(".lang") || files.kind(&file) != crate::files::Kind::File {
            continue;
        }
        let entries = PropertiesFile::read(&file, files, &mut diagnostics).parse(&mut diagnostics);
        diagnostics.extend(entries.iter().filter_map(|entry| check_label(pack, &screen_names, entry)));
        if name == FALLBACK {
            diagnostics.extend(find_missing_labels(pack, &entries));
        }
    }
    diagnostics
}

fn check_label(pack: &Pack, screen_names: &BTreeSet<&str>, Entry { key, place, .. }: &Entry) -> Option<Diagnostic> {
    let (family, rest) = key.split_once('.').unwrap_or_default();
    let name = rest.strip_suffix(".comment").unwrap_or(rest);
    let reason = match family {
        "option" => pack.options.find(name).err()?,
        "prefix" | "suffix" => pack.options.find(rest).err()?,
        "value" => {
            let (option, value) = rest.split_once('.').unwrap_or((rest, ""));
            match pack.options.find(option) {
                Ok(Some(own)) if own.kind == Kind::List && !own.allows(value) => {
                    format!("`{value}` is not in the option's list")
                }
                known => known.err()?,
            }
        }
        "screen" if !screen_names.contains(name) => format!("there is no screen `{name}`"),
        "profile" if rest != "comment" && !pack.properties.profiles.contains_key(name) => {
            format!("there is no profile `{name}`")
        }
        "screen" | "profile" => return None,
        _ => return Some(place.warning(Code::UnknownKey, format!("Iris has no label `{key}`"))),
    };
    Some(place.warning(Code::StaleLabel, format!("`{key}` is never shown: {reason}")))
}

fn find_missing_labels(pack: &Pack, entries: &[Entry]) -> Vec<Diagnostic> {
    let mut expected: Vec<(String, &Place)> = Vec::new();
    for (name, screen) in menus::reached(pack) {
        expected.extend((name != MAIN_SCREEN).then(|| (format!("screen.{name}"), &screen.place)));
        let options = menus::options_of(screen).filter(|name| pack.options.by_name.contains_key(*name));
        expected.extend(options.map(|name| (format!("option.{name}"), &screen.place)));
    }
    expected.extend(pack.properties.profiles.values().map(|entry| (entry.key.clone(), &entry.place)));
    let keys = BTreeSet::from_iter(entries.iter().map(|entry| &entry.key));
    expected.retain(|(key, _)| !keys.contains(key));
    let warning =
        |(key, place): (String, &Place)| place.warning(Code::MissingLabel, format!("`{FALLBACK}` has no `{key}`"));
    expected.into_iter().map(warning).collect()
}
