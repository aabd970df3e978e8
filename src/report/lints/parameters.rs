//! Lints on the declarations of parameters.

use rustc_hash::{FxHashMap, FxHashSet};

use super::UsedGraph;
use crate::base::diagnostic::Place;
use crate::base::{Code, Serial};
use crate::front::Shown;
use crate::model::Parameter;

struct Declaration<'a> {
    parameter: &'a Parameter,
    place: &'a Place,
    user: usize,
    is_read: bool,
}

/// The graphs that have one table of parameters. They have the same declarations, of which there may be thousands.
struct Family<'a> {
    first: &'a UsedGraph<'a>,
    /// For each parameter.
    is_read: Vec<bool>,
}

pub fn lint(graphs: &[UsedGraph]) -> Vec<Shown> {
    let mut shown = Vec::new();
    for Declaration { parameter, place, user, is_read } in declarations(graphs) {
        if is_read {
            shown.extend(parameter.check_range(parameter.initial, place).map(|found| (found, user)));
        } else if !parameter.is_heading(is_read) {
            let message = format!("the parameter `{}` changes nothing: no pass reads it", parameter.id);
            shown.push((place.warning(Code::UnusedParameter, message), user));
        }
    }
    shown
}

fn families<'a>(graphs: &'a [UsedGraph]) -> impl Iterator<Item = Family<'a>> {
    let mut families: FxHashMap<Serial, Family> = FxHashMap::default();
    for used in graphs {
        let table = &used.graph.parameters;
        let family = families
            .entry(table.serial)
            .or_insert_with(|| Family { first: used, is_read: vec![false; table.declared().len()] });
        // What a graph reads is not known if it fails to compile.
        let are_read = used.linked.map(|linked| linked.find_read_parameters(table));
        for (index, is_read) in family.is_read.iter_mut().enumerate() {
            *is_read |= are_read.as_ref().is_none_or(|are_read| are_read[index]);
        }
    }
    families.into_values()
}

/// Each line that declares a parameter, and whether a pass of any preset that has the line reads it.
fn declarations<'a>(graphs: &'a [UsedGraph]) -> impl Iterator<Item = Declaration<'a>> {
    let mut by_place = FxHashMap::default();
    for Family { first: &UsedGraph { graph, user, .. }, is_read } in families(graphs) {
        let mut seen = FxHashSet::default();
        let tables = graph.passes.iter().map(|pass| &pass.shader.parameters).filter(|table| seen.insert(table.serial));
        for (parameter, place) in tables.flat_map(|table| table.declared()) {
            let new = Declaration { parameter, place, user, is_read: false };
            let declaration = by_place.entry((place.file.as_os_str(), place.line)).or_insert(new);
            declaration.user = declaration.user.min(user);
            declaration.is_read |= graph.parameters.position(&parameter.id).is_some_and(|position| is_read[position]);
        }
    }
    by_place.into_values()
}
