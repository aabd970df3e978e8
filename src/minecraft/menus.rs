//! Holds the screens and the sliders against the options.

use std::collections::BTreeMap;

use super::Pack;
use super::java::Entry;
use super::options::Kind;
use super::properties::{MAIN_SCREEN, split_items};
use super::suggestions::Suggester;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;

enum Item<'a> {
    Option(&'a str),
    Screen(&'a str),
    /// All the options that no screen names.
    Rest,
    /// A gap, or the choice of a profile.
    Other,
}

fn items(screen: &Entry) -> impl Iterator<Item = Item<'_>> {
    split_items(screen).map(|word| match word {
        "<empty>" | "<profile>" => Item::Other,
        "*" => Item::Rest,
        _ => word.strip_circumfix('[', ']').map_or(Item::Option(word), Item::Screen),
    })
}

/// The screens that a player can get to, by name.
pub fn reached(pack: &Pack) -> BTreeMap<&str, &Entry> {
    let mut reached = BTreeMap::new();
    let mut waiting = vec![MAIN_SCREEN];
    while let Some(name) = waiting.pop() {
        if let Some(screen) = pack.properties.screens.get(name).filter(|screen| reached.insert(name, *screen).is_none())
        {
            waiting.extend(list_links(screen));
        }
    }
    reached
}

/// The names of the screens that `screen` links to, which need not exist.
pub fn list_links(screen: &Entry) -> impl Iterator<Item = &str> {
    items(screen).filter_map(|item| if let Item::Screen(name) = item { Some(name) } else { None })
}

/// The options that a screen names.
pub fn options_of(screen: &Entry) -> impl Iterator<Item = &str> {
    items(screen).filter_map(|item| if let Item::Option(name) = item { Some(name) } else { None })
}

pub fn lint(pack: &Pack) -> Vec<Diagnostic> {
    let screens = &pack.properties.screens;
    let reached = reached(pack);
    let suggester = Suggester::default();
    let mut found = Vec::new();
    for (name, screen) in screens {
        if !reached.contains_key(name.as_str()) {
            found.push(screen.place.warning(Code::UnreachedScreen, format!("no menu leads to the screen `{name}`")));
        }
        found.extend(items(screen).filter_map(|item| match item {
            Item::Option(name) => Some(screen.place.warning(Code::UnknownOption, pack.options.find(name).err()?)),
            Item::Screen(name) if !screens.contains_key(name) => {
                let near = suggester.suggest(name, screens.keys());
                Some(screen.place.warning(Code::MissingScreen, format!("there is no screen `{name}`{near}")))
            }
            Item::Screen(_) | Item::Rest | Item::Other => None,
        }));
    }
    if let Some(sliders @ Entry { place, .. }) = &pack.properties.sliders {
        let unknown = split_items(sliders).filter_map(|name| pack.options.find(name).err());
        found.extend(unknown.map(|why| place.warning(Code::UnknownOption, format!("the slider {why}"))));
    }
    // With no main screen, Iris shows every option.
    if !reached.is_empty() && !reached.values().copied().flat_map(items).any(|item| matches!(item, Item::Rest)) {
        found.extend(hidden_options(pack));
    }
    found
}

/// Any tested macro is a switch to Iris, so only lists count. One that a profile sets has its use.
fn hidden_options(pack: &Pack) -> impl Iterator<Item = Diagnostic> {
    let mut hidden = BTreeMap::from_iter(pack.options.by_name.iter().map(|(name, own)| (name.as_str(), own)));
    hidden.retain(|_, own| own.kind == Kind::List);
    let in_profiles = pack.profiles.iter().flat_map(|profile| profile.values.keys()).map(String::as_str);
    pack.properties.screens.values().flat_map(options_of).chain(in_profiles).for_each(|name| _ = hidden.remove(name));
    hidden.into_iter().map(|(name, own)| own.place.warning(Code::HiddenOption, format!("`{name}` is in no menu")))
}
