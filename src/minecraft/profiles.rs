//! The profiles of a pack, with what each takes from others.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Pack;
use super::layout::Program;
use super::options::{Kind, OFF, ON, Options, Values};
use super::properties::{Properties, split_items};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::{Code, limits};

/// The codes of what is found by holding a profile against the options.
pub const ABOUT_OPTIONS: [Code; 2] = [Code::UnknownOption, Code::OutOfRange];
/// Of the values that a message lists.
const MAX_LISTED_VALUE_COUNT: usize = 256;

#[derive(Clone, Default, Serialize)]
pub struct Profile {
    pub name: String,
    pub values: Values,
    /// Programs, by name.
    pub disabled: BTreeSet<String>,
    /// The profiles that it includes, directly or not.
    #[serde(skip)]
    included: BTreeSet<String>,
}

/// The profile that Iris takes to be selected: the first of those that match with the most values.
pub(super) fn find_matching<'a>(pack: &'a Pack, values: &Values) -> Option<&'a Profile> {
    let is_set =
        |(name, value): (&String, &String)| values.get(name).unwrap_or(&pack.options.by_name[name].default) == value;
    let matching = pack.profiles.iter().filter(|profile| profile.values.iter().all(is_set));
    matching.rev().max_by_key(|profile| profile.values.len())
}

struct Reader<'a> {
    properties: &'a Properties,
    options: &'a Options,
    /// With and without their dimensions.
    program_names: BTreeSet<&'a str>,
    /// `None` while it is being read.
    read: BTreeMap<&'a str, Option<Profile>>,
    found: &'a mut Vec<Diagnostic>,
}

/// In the order of their lines.
pub(super) fn read(
    properties: &Properties,
    options: &Options,
    programs: &[Program],
    found: &mut Vec<Diagnostic>,
) -> Vec<Profile> {
    let mut entries = Vec::from_iter(&properties.profiles);
    entries.sort_by_key(|(_, entry)| entry.place.line);
    if let Some((_, entry)) = entries.get(limits::PACK_PROFILES) {
        found
            .push(entry.place.error(Code::Limit, format!("the pack has more than {} profiles", limits::PACK_PROFILES)));
        return Vec::new();
    }
    let program_names = programs.iter().flat_map(|program| [&program.name, program.own_name()]).collect();
    let mut reader = Reader { properties, options, program_names, read: BTreeMap::new(), found };
    entries.into_iter().filter_map(|(name, entry)| reader.profile(name, &entry.place)).collect()
}

impl<'a> Reader<'a> {
    /// `place` is where it is named.
    fn profile(&mut self, name: &'a str, place: &Place) -> Option<Profile> {
        let Some(entry) = self.properties.profiles.get(name) else {
            self.found.push(place.error(Code::MissingKey, format!("there is no `profile.{name}`")));
            return None;
        };
        if let Some(known) = self.read.get(name) {
            let cycle = || place.error(Code::Cycle, format!("the profile `{name}` includes itself"));
            self.found.extend(known.is_none().then(cycle));
            return known.clone();
        }
        self.read.insert(name, None);
        let mut profile = Profile { name: name.into(), ..Profile::default() };
        for item in split_items(entry) {
            if let Some(program) = item.strip_prefix("!program.") {
                self.check_program(program, &entry.place);
                profile.disabled.insert(program.into());
            } else if let Some(other) = item.strip_prefix("profile.") {
                if profile.included.contains(other) {
                    self.report_repeated_profile(name, other, &entry.place);
                    continue;
                }
                let Some(mut other) = self.profile(other, &entry.place) else { continue };
                if let Some(repeated) = other.included.intersection(&profile.included).next() {
                    self.report_repeated_profile(name, repeated, &entry.place);
                }
                profile.included.append(&mut other.included);
                profile.included.insert(other.name);
                profile.values.extend(other.values);
                profile.disabled.extend(other.disabled);
            } else {
                profile.values.extend(self.value(item, &entry.place));
            }
        }
        self.read.insert(name, Some(profile.clone()));
        Some(profile)
    }

    fn report_repeated_profile(&mut self, name: &str, repeated: &str, place: &Place) {
        let message = format!("the profile `{name}` includes `{repeated}` twice, which Iris refuses as a cycle");
        self.found.push(place.error(Code::Cycle, message));
    }

    fn check_program(&mut self, name: &str, place: &Place) {
        if !self.program_names.contains(name) {
            self.found.push(place.warning(Code::MissingFile, format!("the pack has no program `{name}`")));
        }
    }

    fn value(&mut self, item: &str, place: &Place) -> Option<(String, String)> {
        let given = item.strip_prefix('!').map(|name| (name, OFF)).or(item.split_once('=')).or(item.split_once(':'));
        let (name, value) = given.unwrap_or((item, ON));
        let known = self.options.find(name).map_err(|why| self.found.push(place.warning(Code::UnknownOption, why)));
        let own = known.ok()??;
        if !own.allows(value) {
            let listed = &own.values[..own.values.len().min(MAX_LISTED_VALUE_COUNT)];
            let message = format!("`{item}` is not in the option's list, [{}]", listed.join(" "));
            self.found.push(place.warning(Code::OutOfRange, message));
            // Iris still sets a list to such a value.
            given.filter(|_| own.kind == Kind::List)?;
        }
        Some((name.into(), value.into()))
    }
}
