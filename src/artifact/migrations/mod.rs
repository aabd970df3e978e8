//! The only code that knows what the released versions `781a9fc` (0.1.0) and `1bc3630` stored. `tests/released` has
//! their files.

mod artifacts;
pub mod manifest;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub use self::artifacts::{migrate_artifact, plan_artifact};
use super::blocks::ConsoleRow;
use super::report::Report;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::license;
use crate::base::target::Console;

/// The modules that earlier runtimes had in `player/`, and this one has not.
const OBSOLETE_MODULES: &str = "block block_context block_maths chain effect effect_passes hardware layer library meshes \
    plan pointer preset schedule screen sensors sound spectrum sprites stack survey visualiser folder";

/// The files to remove, in order. There are none unless an earlier runtime is there, since a user may have such names.
pub fn list_obsolete_runtime_files(read_file: impl Fn(&str) -> Option<Vec<u8>>) -> Vec<String> {
    let paths = Vec::from_iter(OBSOLETE_MODULES.split_whitespace().map(|name| format!("player/{name}.lua")));
    let last = paths.last().and_then(|path| read_file(path)).unwrap_or_default();
    if last.starts_with(b"-- Reads the data files of the output folder.") { paths } else { Vec::new() }
}

/// `1bc3630` did not flag the rows that sample a texture.
pub fn migrate_console_row(row: &mut ConsoleRow) {
    const FLAG: &str = "SamplesTexture";
    let body = row.body.as_deref().unwrap_or_default();
    let samples_texture =
        [".SubmitQuad(", ".SubmitStrip(", "TevPreset::TintMix"].iter().any(|code| body.contains(code));
    if samples_texture && !row.requirements.iter().any(|flag| flag == FLAG) {
        row.requirements.push(FLAG.into());
    }
}

/// `1bc3630` filed a console's results under `glsl330`.
pub fn migrate_console_report(report: &mut Report, console: Console) {
    for preset in &mut report.presets {
        preset.consoles.extend(preset.dialects.remove(&Dialect::Glsl330).map(|result| (console, result)));
    }
}

/// 0.1.0 recorded no licences.
pub fn migrate_licenses(report: &mut Report) {
    for preset in report.presets.iter_mut().filter(|preset| preset.licences.is_empty()) {
        if preset.iterate_results().any(|(_, result)| result.artifact.is_some()) {
            preset.licences.insert(license::UNKNOWN.into());
        }
    }
}

/// The bridge artifacts of 0.1.0 have no `converted_by`, so they are recognised by having exactly these fields.
pub fn is_unmarked_bridge_artifact(text: &[u8], format: Format) -> bool {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only the shape matters")]
    struct Unmarked {
        error: Option<String>,
        parameter_overrides: Vec<IgnoredAny>,
        pass_count: usize,
        passes: Vec<super::bridge::BridgePass>,
        textures: Vec<IgnoredAny>,
    }
    // The original's own converter writes the same fields, but not `error` first.
    let start: &[u8] = match format {
        Format::Lua => b"return {error=nil,",
        Format::Json => br#"{"error":null,"#,
    };
    text.starts_with(start) && format.parse_document::<Unmarked>(text).is_ok()
}
