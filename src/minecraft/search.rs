//! Finds option values, or a platform, that enable a program which the defaults and every profile disable.

use std::collections::BTreeMap;

use super::Pack;
use super::environment::{Mod, get_platform_prefix};
use super::layout::Program;
use super::options::{ON, Values};
use super::settings::Settings;
use crate::base::limits;
use crate::base::text::{directive, numbered_lines, words};

/// Of the options that one program's keys depend on.
const MAX_OPTION_COUNT: usize = 8;
/// Of one option, beside its default and its last.
const MAX_VALUE_COUNT: usize = 6;
/// Of the value sets that are tried for one program.
const MAX_ATTEMPT_COUNT: usize = 128;

pub type Configuration = (Values, Option<Mod>);

/// Groups `programs` by a configuration that enables them, and returns those for which none is found separately.
pub fn find_configurations<'a>(
    pack: &Pack,
    programs: &[&'a Program],
) -> (BTreeMap<Configuration, Vec<&'a Program>>, Vec<&'a Program>) {
    let mut still_disabled = Vec::new();
    let dependencies = list_dependencies(pack);
    let mut disabled_by_configuration = BTreeMap::new();
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &program in programs {
        let names = dependencies.get(&*program.name).map_or(&[][..], Vec::as_slice);
        let mods = program.get_mod().map_or(vec![None, Some(Mod::DistantHorizons)], |required| vec![Some(required)]);
        let value_sets = (0..MAX_ATTEMPT_COUNT).map_while(|index| get_value_set(pack, names, index));
        let mut candidates = value_sets.flat_map(|values| mods.iter().map(move |&each| (values.clone(), each)));
        let enabling = candidates.find(|configuration: &Configuration| {
            let evaluated_bytes = disabled_by_configuration.len() * pack.properties.file.text.len();
            if !disabled_by_configuration.contains_key(configuration) && evaluated_bytes < limits::PACK_SEARCH_BYTES {
                let settings = Settings::new(pack, &configuration.0, configuration.1);
                disabled_by_configuration.insert(configuration.clone(), settings.disabled_programs);
            }
            disabled_by_configuration.get(configuration).is_some_and(|disabled| !disabled.contains(&program.name))
        });
        match enabling {
            Some(configuration) => groups.entry(configuration).or_default().push(program),
            None => still_disabled.push(program),
        }
    }
    (groups, still_disabled)
}

/// The combination of values at `index`, without defaults. The first option varies fastest.
fn get_value_set(pack: &Pack, names: &[&str], mut index: usize) -> Option<Values> {
    let mut values = Values::new();
    for &name in names {
        let others = pack.options.by_name.get(name).map_or(vec![ON], |option| {
            let mut others = option.values.iter().filter(|value| **value != option.default && !value.is_empty());
            let last = others.next_back();
            others.take(MAX_VALUE_COUNT).chain(last).map(String::as_str).collect()
        });
        values.extend((index % (others.len() + 1)).checked_sub(1).map(|choice| (name.into(), others[choice].into())));
        index /= others.len() + 1;
    }
    (index == 0).then_some(values)
}

/// By program name, the options and platform macros in its `program.` keys and in the conditions around them.
fn list_dependencies(pack: &Pack) -> BTreeMap<&str, Vec<&str>> {
    fn add_options<'a>(names: &mut Vec<&'a str>, candidates: impl Iterator<Item = &'a str>, pack: &Pack) {
        for name in
            candidates.filter(|name| pack.options.by_name.contains_key(*name) || get_platform_prefix(name).is_some())
        {
            if names.len() < MAX_OPTION_COUNT && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    let mut dependencies: BTreeMap<_, Vec<_>> = BTreeMap::new();
    // For each open conditional, its options and those of the conditionals around it.
    let mut conditionals: Vec<Vec<&str>> = Vec::new();
    for (_, line) in numbered_lines(&pack.properties.file.text) {
        let line = line.trim();
        match directive(line).filter(|(keyword, _)| line[1..].starts_with(keyword)) {
            Some((keyword @ ("if" | "ifdef" | "ifndef" | "elif"), condition)) => {
                let mut names = conditionals.last().cloned().unwrap_or_default();
                add_options(&mut names, words(condition), pack);
                conditionals.pop_if(|_| keyword == "elif");
                conditionals.push(names);
            }
            Some(("endif", _)) => _ = conditionals.pop(),
            _ if let Some((program, rest)) = line.strip_prefix("program.").and_then(|key| key.split_once('.')) => {
                let enclosing = conditionals.last().into_iter().flatten().copied();
                add_options(dependencies.entry(program).or_default(), words(rest).chain(enclosing), pack);
            }
            _ => {}
        }
    }
    dependencies
}
