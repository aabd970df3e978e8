//! Presets that shaderfx plays and RetroArch refuses to load.

use rustc_hash::FxHashMap;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{Code, limits};
use crate::front::slang::uniforms::SIZE_SUFFIX;
use crate::front::{Shown, Subject};
use crate::model::{Audit, Graph, Texture, TextureKind};

/// RetroArch's `GFX_MAX_PARAMETERS`.
const MAX_PARAMETER_COUNT: usize = 1024;

pub fn lint(subjects: &[Subject]) -> Vec<Shown> {
    let mut of_graphs = FxHashMap::default();
    let mut shown = Vec::new();
    for subject in subjects {
        let graph = &subject.loaded.preset.graph;
        let found = of_graphs.entry((graph.serial, subject.is_linked)).or_insert_with(|| of_graph(graph, subject));
        shown.extend(found.iter().map(|found| (found.clone(), subject.position)));
    }
    shown
}

fn of_graph(graph: &Graph, subject: &Subject) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(graph.parameters.declared().get(MAX_PARAMETER_COUNT).map(|(_, location)| {
        location.warning(Code::NotPortable, format!("RetroArch keeps only the first {MAX_PARAMETER_COUNT} parameters"))
    }));
    for (index, pass) in graph.passes.iter().enumerate() {
        let Some(audit) = subject.audits.get(&pass.shader.serial) else { continue };
        found.extend(audit.refusals.iter().map(|refusal| pass.shader.diagnostic(refusal).into_warning()));
        // Otherwise an error has named the cause.
        if subject.is_linked {
            found.extend(unsupplied(graph, index, audit).map(|(name, why)| {
                pass.shader
                    .place_of_name(name)
                    .warning(Code::NotPortable, format!("RetroArch refuses the preset: {why}"))
            }));
        }
    }
    found
}

/// The names that RetroArch has nothing for in this pass, each with the reason.
fn unsupplied<'a>(graph: &'a Graph, index: usize, audit: &'a Audit) -> impl Iterator<Item = (&'a String, String)> {
    let samplers = audit.samplers.iter().map(move |name| (name, graph.names.sampler(index, name).map(|it| it.texture)));
    let sizes = audit.sizes.iter().map(move |name| (name, graph.names.size(index, name)));
    let textures = samplers.chain(sizes).filter_map(|(name, texture)| Some((name, why_unknown(graph, name, texture)?)));
    let undeclared =
        audit.parameters.iter().filter(move |name| graph.passes[index].shader.parameters.get(name).is_none());
    textures.chain(undeclared.map(|name| (name, format!("this shader has no `#pragma parameter {name}`"))))
}

fn has_index_within_limit(name: &str) -> bool {
    let stems = [
        ("PassFeedbackSize", limits::PASSES),
        ("PassFeedback", limits::PASSES),
        ("UserSize", limits::TEXTURES),
        ("User", limits::TEXTURES),
    ];
    stems.iter().any(|&(stem, limit)| {
        name.strip_prefix(stem).and_then(|index| index.parse::<usize>().ok()).is_some_and(|index| index < limit)
    })
}

fn why_unknown(graph: &Graph, name: &str, texture: Result<Texture>) -> Option<String> {
    let texture = match texture {
        Ok(texture) => texture,
        // RetroArch checks these only against its largest number of passes or textures.
        Err(_) if has_index_within_limit(name) => return None,
        Err(error) => return Some(format!("{}, though the picture does not depend on it", error.message)),
    };
    if texture.kind == TextureKind::Game {
        return Some(format!("only shaderfx's player supplies `{name}`"));
    }
    let alias = graph.passes[texture.pass()?].alias.as_deref()?;
    let rest = name.strip_prefix(alias).map(|rest| rest.trim_start_matches("Feedback"));
    let is_alias = rest.is_some_and(|rest| rest.is_empty() || rest == SIZE_SUFFIX);
    let is_built_in = texture.is_previous || ["PassOutput", "PassFeedback"].iter().any(|start| name.starts_with(start));
    (!is_alias && !is_built_in).then(|| format!("the alias `{alias}` replaces the `#pragma name` that `{name}` means"))
}
