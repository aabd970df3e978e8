//! Which files of a pack are programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::environment::{self, Mod};
use super::java::PropertiesFile;
use super::options::Values;
use super::properties::Properties;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::files::{Files, Kind, path};
use crate::front::glsl::glslang::AnyStage;

const FOLDER: &str = "shaders";
const USUAL_DIMENSIONS: [&str; 3] = ["world0", "world-1", "world1"];
/// Iris reads these files, as OptiFine does, but draws nothing with them.
const UNDRAWN_PROGRAMS: [&str; 2] = ["gbuffers_item", "gbuffers_entities_glowing"];

pub const EXTENSIONS: [(&str, AnyStage); 6] = [
    ("vsh", AnyStage::Vertex),
    ("tcs", AnyStage::TessellationControl),
    ("tes", AnyStage::TessellationEvaluation),
    ("gsh", AnyStage::Geometry),
    ("fsh", AnyStage::Fragment),
    ("csh", AnyStage::Compute),
];

static STAGE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let whole_frame = "(setup|begin|shadowcomp|prepare|deferred|composite)([1-9][0-9]?)?|final|shadow";
    let geometry = "shadow_(solid|cutout|water|entities|lightning|block|beaconbeam|energy_swirl)|dh_(terrain|water|generic|shadow)\
        |gbuffers_(basic|line|textured(_lit)?|skybasic|skytextured|clouds|terrain(_solid|_cutout)?|damagedblock\
        |(block|entities|particles)(_translucent)?|beaconbeam|item|lightning|entities_glowing|armor_glint|spidereyes\
        |energy_swirl|hand(_water)?|weather|water)\
        |clrwl_(gbuffers(_damagedblock)?|(gbuffers|shadow)(_additive|_glint|_lightning|_translucent)?)";
    let compute = format!("({whole_frame})(_[a-z])?|clrwl_shadow_distort");
    super::pattern(&format!(r"^(({whole_frame}|{geometry})\.(vsh|tcs|tes|gsh|fsh)|({compute})\.csh)$"))
});

/// A name that was meant for a program, if it is none.
static PROGRAM_LIKE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes =
        "(setup|begin|shadowcomp|prepare|deferred|composite|final|shadow)[0-9]*(_[a-z])?|(gbuffers|shadow|dh)_.*";
    super::pattern(&format!(r"(?i)^({prefixes})\.(vsh|tcs|tes|gsh|fsh|csh)$"))
});

static NUMBERED_DIMENSION: LazyLock<Regex> = LazyLock::new(|| super::pattern("^world-?[0-9]+$"));

/// Which of Iris's transformers patches a program.
#[derive(Clone, Copy, PartialEq)]
pub enum ProgramKind {
    /// A full-screen or compute pass.
    Composite,
    /// Geometry that only Sodium draws.
    Terrain,
    World,
    DistantHorizons,
    Colorwheel,
}

/// Stages that are linked together.
pub struct Program {
    /// As in `world0/composite`. A compute program may share it with another.
    pub name: String,
    /// In the order in which they run.
    pub stages: Vec<(AnyStage, PathBuf)>,
    /// Iris never compiles it, so its errors are only warnings.
    pub is_unused: bool,
}

impl Program {
    /// Less its dimension.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The name of its directory, or "" for `shaders` itself.
    pub(super) fn get_dimension(&self) -> &str {
        self.name.rsplit_once('/').unwrap_or_default().0
    }

    /// Whether it draws to the `shadowcolor` buffers.
    pub(super) fn is_shadow_pass(&self) -> bool {
        self.own_name().contains("shadow")
    }

    pub(super) fn get_kind(&self) -> ProgramKind {
        let name = self.own_name();
        match name.split('_').next() {
            Some("clrwl") => ProgramKind::Colorwheel,
            Some("dh") => ProgramKind::DistantHorizons,
            _ if self.stages[0].0 == AnyStage::Compute => ProgramKind::Composite,
            _ if name.starts_with("gbuffers_terrain") || name == "gbuffers_water" => ProgramKind::Terrain,
            Some("gbuffers" | "shadow") => ProgramKind::World,
            _ => ProgramKind::Composite,
        }
    }

    /// The mod without which the program is not run.
    pub(super) fn get_mod(&self) -> Option<Mod> {
        match self.get_kind() {
            ProgramKind::DistantHorizons => Some(Mod::DistantHorizons),
            ProgramKind::Colorwheel => Some(Mod::Colorwheel),
            ProgramKind::Composite | ProgramKind::Terrain | ProgramKind::World => None,
        }
    }
}

/// The `shaders` folders that these files show to be packs.
pub fn packs_among(files: &[PathBuf]) -> BTreeSet<&Path> {
    let stages = files.iter().filter(|file| has_stage_name(file));
    stages.filter_map(|file| file.ancestors().skip(1).take(2).find(|folder| folder.ends_with(FOLDER))).collect()
}

fn has_stage_name(file: &Path) -> bool {
    is_stage(&file.file_name().unwrap_or_default().to_string_lossy())
}

pub fn is_stage(name: &str) -> bool {
    EXTENSIONS.iter().any(|(extension, _)| name.ends_with(extension)) && STAGE_FILE.is_match(name)
}

pub(super) fn find_programs(
    directory: &Path,
    properties: &Properties,
    files: &Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Program> {
    let (dimensions, default_dimension) = list_dimensions(directory, files, diagnostics);
    let mut stages_by_program: BTreeMap<(String, bool), Vec<_>> = BTreeMap::new();
    for dimension in &dimensions {
        for file in files.listing(&path::join(directory, dimension)) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let stage = EXTENSIONS.iter().find(|(extension, _)| name.ends_with(extension));
            if let Some(&(_, stage)) = stage.filter(|_| is_stage(&name) && files.kind(&file) == Kind::File) {
                let name = path::relative(directory, &file.with_extension(""));
                stages_by_program.entry((name, stage == AnyStage::Compute)).or_default().push((stage, file));
            } else if PROGRAM_LIKE_FILE.is_match(&name) {
                diagnostics.push(report_ignored(&file, "no program has this name"));
            } else if dimension.is_empty() && NUMBERED_DIMENSION.is_match(&name) && !dimensions.contains(&*name) {
                let reason = format!("`dimension.properties` has no `dimension.{name}`");
                let stages = files.listing(&file).into_iter().filter(|file| has_stage_name(file));
                diagnostics.extend(stages.map(|stage| report_ignored(&stage, &reason)));
            }
        }
    }
    let names = BTreeSet::from_iter(stages_by_program.keys().cloned());
    let mut programs = Vec::new();
    for ((name, _), mut stages) in stages_by_program {
        stages.sort();
        let is_replaced = !default_dimension.is_empty() && !name.contains('/');
        let mut program = Program { name, stages, is_unused: is_replaced };
        program.is_unused |= UNDRAWN_PROGRAMS.contains(&program.own_name());
        let is_composite = program.get_kind() == ProgramKind::Composite;
        if is_composite || !properties.has_feature("TESSELLATION_SHADERS") {
            let reason = if is_composite {
                "a full-screen pass has no tessellation"
            } else {
                "it needs the feature flag `TESSELLATION_SHADERS`"
            };
            let is_tessellation = |(stage, _): &mut (AnyStage, PathBuf)| {
                matches!(stage, AnyStage::TessellationControl | AnyStage::TessellationEvaluation)
            };
            let stages = Vec::from_iter(program.stages.extract_if(.., is_tessellation));
            diagnostics.extend(stages.iter().map(|(_, file)| report_ignored(file, reason)));
            programs.extend((!stages.is_empty()).then(|| Program {
                name: program.name.clone(),
                stages,
                is_unused: true,
            }));
        }
        if program.stages.is_empty() {
            continue;
        }
        if let Some(reason) = explain_ignored(&program, &names) {
            diagnostics.push(report_ignored(&program.stages[0].1, &reason));
            program.is_unused = true;
        }
        programs.push(program);
    }
    programs
}

/// The directories that may have programs, and the one for any other dimension. An empty name is `shaders` itself.
fn list_dimensions(directory: &Path, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> (BTreeSet<String>, String) {
    let file = PropertiesFile::read(&directory.join("dimension.properties"), files, diagnostics);
    let entries = file.preprocess(&environment::list_macros(&Values::new(), None), diagnostics);
    let mut dimensions = BTreeSet::from([String::new()]);
    let mut default_dimension = "";
    if entries.is_empty() {
        dimensions.extend(USUAL_DIMENSIONS.map(String::from));
        if files.kind(&directory.join(USUAL_DIMENSIONS[0])) != Kind::Absent {
            default_dimension = USUAL_DIMENSIONS[0];
        }
    }
    for entry in &entries {
        let Some(name) = entry.key.strip_prefix("dimension.") else { continue };
        dimensions.insert(name.into());
        if entry.value.split_whitespace().any(|id| matches!(id, "*" | "*:*")) {
            default_dimension = name;
        }
    }
    (dimensions, default_dimension.into())
}

/// `names` has each program's name, and whether it is a compute program.
fn explain_ignored(program: &Program, names: &BTreeSet<(String, bool)>) -> Option<String> {
    let is_compute = program.stages[0].0 == AnyStage::Compute;
    if !is_compute && !program.stages.iter().any(|(stage, _)| *stage == AnyStage::Fragment) {
        return Some("the program has no `.fsh` file".into());
    }
    if program.own_name().starts_with("setup") && (!is_compute || program.own_name().contains('_')) {
        return Some("a setup pass is one `.csh` file with no letter".into());
    }
    let (stem, suffix) = program.name.rsplit_once('_').filter(|(_, suffix)| is_compute && suffix.len() == 1)?;
    let mut earlier_names = ('a'..suffix.chars().next()?).map(|letter| (format!("{stem}_{letter}"), true));
    earlier_names.find(|key| !names.contains(key)).map(|(name, _)| format!("there is no `{name}.csh`"))
}

fn report_ignored(file: &Path, reason: &str) -> Diagnostic {
    let name = file.file_name().unwrap_or_default().display();
    Place::start_of(file).warning(Code::UnusedShader, format!("Iris ignores `{name}`: {reason}"))
}
