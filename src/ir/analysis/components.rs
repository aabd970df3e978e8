//! Follows one component of a vector through the instructions that only move it. It reads SSA form.

use super::DefUse;
use crate::ir::{Id, Module, View};

/// A scalar or vector, and an index into it.
pub type Component = (Id, u32);

/// The component that `value` is a copy of, or itself. `None` if paths disagree, or after `steps` definitions.
pub fn find_source(
    module: &Module,
    def_use: &DefUse,
    (value, index): Component,
    steps: &mut usize,
) -> Option<Component> {
    *steps = steps.checked_sub(1)?;
    module.ty(value).scalar()?;
    let Some(inst) = def_use.definition(value) else { return Some((value, index)) };
    let find_in_concatenation = |index: u32| {
        let list_components = |&vector: &Id| (0..module.ty(vector).size()).map(move |index| (vector, index));
        inst.operands().iter().flat_map(list_components).nth(index as usize)
    };
    let source = match inst.view() {
        View::Extract { whole, path: &[own] } => (whole, own),
        View::Insert { part, path: &[own], .. } if own == index => (part, 0),
        View::Insert { whole, .. } => (whole, index),
        View::Construct { .. } => find_in_concatenation(index)?,
        View::Shuffle { components } => find_in_concatenation(components[index as usize])?,
        View::Phi { incoming } => {
            let mut sources = incoming.iter().map(|&[own, _]| find_source(module, def_use, (own, index), steps));
            let first = sources.next()??;
            return sources.all(|other| other == Some(first)).then_some(first);
        }
        _ => return Some((value, index)),
    };
    find_source(module, def_use, source, steps)
}
