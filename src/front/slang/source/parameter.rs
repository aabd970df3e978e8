//! `#pragma parameter` lines.

use std::sync::Arc;

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::text::{leading_number, quoted};
use crate::model::{Parameter, Parameters};

/// A table with the warnings about its repeats, or the conflict that stopped it.
pub type MergedParameters = Result<(Arc<Parameters>, Vec<Diagnostic>)>;

/// Reads what follows `#pragma parameter`. The flag says whether RetroArch reads it too.
pub(super) fn parse(text: &str) -> Option<(Parameter, bool)> {
    let text = text.trim_start();
    let (id, rest) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '"')?);
    let description = quoted(rest.trim_start()).filter(|_| !id.is_empty())?;
    let mut portable = description.plain;
    let mut rest = description.after?;
    let mut numbers = Vec::with_capacity(4);
    while numbers.len() < 4 {
        let bare = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, 'f' | 'F' | ','));
        let Some(number) = leading_number(bare) else { break };
        portable &= !number.localised && bare.len() == rest.trim_start().len();
        numbers.push(number.value);
        rest = number.after;
    }
    let &[initial, minimum, maximum, ref step @ ..] = numbers.as_slice() else { return None };
    let step = step.first().copied().unwrap_or(0.1 * maximum - 0.1 * minimum);
    let parameter =
        Parameter { id: id.into(), description: description.inside.into(), initial, minimum, maximum, step };
    Some((parameter, portable))
}

/// Adds a declaration. A repeat must agree with the first.
pub fn declare(
    table: &mut Parameters,
    parameter: &Arc<Parameter>,
    place: &Place,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let Some((first, first_place)) = table.add(parameter, place) else { return Ok(()) };
    let numbers = |parameter: &Parameter| [parameter.initial, parameter.minimum, parameter.maximum, parameter.step];
    if numbers(first) != numbers(parameter) {
        let message = format!("`{}` has other numbers at {first_place}; make the two agree", parameter.id);
        return Err(place.error(Code::ParameterConflict, message));
    }
    if first.description != parameter.description {
        let message = format!("RetroArch needs `{}` to have the description it has at {first_place}", parameter.id);
        warnings.push(place.warning(Code::NotPortable, message));
    }
    Ok(())
}
