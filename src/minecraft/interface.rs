//! Compares a stage's inputs with the outputs of the one before. Iris patches most mismatches.

use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::sources::Sources;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;

/// Iris converts between types of one kind, and cannot between kinds.
fn get_type_kind(type_name: &str) -> Option<&'static str> {
    ["vec", "mat"].into_iter().find(|kind| type_name.contains(kind))
}

pub fn compare_stages(previous: &Outline, current: &Outline, sources: &Sources) -> Vec<Diagnostic> {
    let mut output_types = FxHashMap::default();
    for output in &previous.declarations {
        if !output.is_block && (output.has_qualifier("out") || output.has_qualifier("varying")) {
            output_types.extend(output.names.iter().map(|&name| (name, output.type_name)));
        }
    }
    let mut mismatches = Vec::new();
    // With a location, the name need not match.
    let inputs = current.declarations.iter().filter(|input| input.is_input() && !input.is_block);
    for input in inputs.filter(|input| !input.has_qualifier("location")) {
        let source_location = sources.get_source_location(input.location);
        for &name in input.names.iter().filter(|name| !name.starts_with("gl_")) {
            let input_type = input.type_name;
            mismatches.push(match output_types.get(name) {
                Some(&output_type) if output_type != input_type => {
                    let message =
                        format!("`{name}` is a `{input_type}` here, and a `{output_type}` in the stage before");
                    let error = source_location.error(Code::StageMismatch, message);
                    let is_patched = get_type_kind(output_type) == get_type_kind(input_type);
                    if is_patched || !current.references.contains(name) { error.into_warning() } else { error }
                }
                Some(_) if previous.references.contains(name) => continue,
                _ if !current.references.contains(name) => continue,
                _ => {
                    let message = format!("the stage before never writes `{name}`, so Iris makes it zero");
                    source_location.warning(Code::StageMismatch, message)
                }
            });
        }
    }
    mismatches
}
