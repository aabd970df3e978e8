//! Compiles the shaders that no preset uses.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::driver::cache::Cache;
use crate::driver::{self, Build, Options, Outcome, Progress};
use crate::front;
use crate::report::{Finding, Report};

/// These depend on the preset that a shader is in.
const NEED_A_PRESET: [Code; 3] = [Code::UnknownTexture, Code::PassNotRun, Code::UnsuppliedUniform];

/// Adds their errors to the findings that belong to no preset. `unused` are files of any kind.
pub fn add_to(
    report: &mut Report,
    build: &Build,
    mut unused: Vec<PathBuf>,
    options: &Options,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> Result<()> {
    unused.retain(|path| front::is_whole_shader(path, &build.loader.files));
    if unused.is_empty() {
        return Ok(());
    }
    let newest =
        Options { dialects: Vec::from_iter(options.dialects.last().copied()), optimize: false, ..options.clone() };
    let alone = driver::build(&build.selection.of_files(unused), &newest, cache, progress)?;
    let shaders = || alone.presets.iter().filter_map(|built| Some(&built.preset()?.graph.passes[0].shader));
    // Such a one may count on the macros of the file that includes it.
    let included: BTreeSet<_> = shaders().flat_map(|shader| &shader.files[1..]).map(|file| &*file.path).collect();

    let mut found: Vec<Diagnostic> = Vec::new();
    for built in alone.presets.iter().filter(|built| !included.contains(&*built.found.path)) {
        if let [(_, Outcome::Failed(errors))] = &built.outcomes[..] {
            let own = errors.iter().filter(|error| !NEED_A_PRESET.contains(&error.code));
            found.extend(own.map(|error| built.files.unpatch(error).into_owned()));
        }
    }
    for shader in shaders().filter(|shader| !included.contains(&**shader.path())) {
        let refusals = alone.audits.get(&shader.serial).into_iter().flat_map(|audit| &audit.refusals);
        found.extend(refusals.map(|refusal| shader.diagnostic(refusal).into_warning()));
    }
    report.diagnostics.extend(found.iter().map(|found| Finding::new(found, &build.selection.root)));
    report.diagnostics.sort_unstable();
    report.diagnostics.dedup();
    Ok(())
}
