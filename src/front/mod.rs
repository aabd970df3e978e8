//! The input languages. Each has a folder, and this file has the one `match` for each thing that a language does.

pub mod comments;
mod effect;
mod glava;
pub mod glsl;
mod hlsl;
mod named_textures;
pub mod slang;
pub mod texture;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use slang::Wildcards;

use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::{Code, PerStage, Stage, compile_error};
use crate::files::globs::preset_name;
use crate::files::{FileType, Files, Kind, Store};
use crate::ir::Module;
use crate::model::{Audits, EffectLanguage, Language, Preset, ShaderText};

/// Whether a folder stands for the file of this name. Other files are presets only if the user names them.
pub fn is_listed(name: &str) -> bool {
    FileType::of(name).is_listed()
}

fn is_slang(path: &Path) -> bool {
    !matches!(FileType::of(path), FileType::Effect | FileType::Visualiser | FileType::Blocks)
}

/// A file that a folder's own settings ask for, and that only the library can have.
pub fn named_by_folder(folder: &Path, store: &Store) -> Option<PathBuf> {
    glava::absent_module(folder, store)
}

/// The file that a path from the command line stands for, if it names one preset.
pub fn file_of(path: &Path, store: &Store) -> Option<PathBuf> {
    if store.kind(path) != Kind::Folder {
        return Some(path.to_owned());
    }
    let first_pass = path.join(FileType::FIRST_PASS);
    if store.kind(&first_pass) == Kind::File { Some(first_pass) } else { named_by_folder(path, store) }
}

/// The end of the message for a folder that has files of these names, and no preset.
pub fn why_no_preset(names: &[PathBuf]) -> &'static str {
    let has = |wanted: FileType| names.iter().any(|name| FileType::of(name) == wanted);
    if has(FileType::OtherPreset) {
        "; its .glslp or .cgp presets are of another format, and shaderfx reads .slangp"
    } else if has(FileType::Shader) {
        "; name a .slang file itself to take it as a preset of one pass"
    } else {
        ""
    }
}

/// Whether a file is a shader with both stages, and not an include.
pub fn is_whole_shader(path: &Path, files: &Files) -> bool {
    FileType::of(path) == FileType::Shader && files.read_text(path).is_ok_and(|text| slang::has_both_stages(&text))
}

/// The paths that a preset of this name may have, the usual one first.
pub fn paths_of_name(name: &str) -> [String; 2] {
    ["slangp", "slang"].map(|extension| format!("{name}.{extension}"))
}

/// Reads presets of any language from one view of the files, each file once.
pub struct Reader {
    pub files: Arc<Files>,
    slang: slang::Reader,
}

/// A preset with its shaders read, and nothing compiled.
pub struct Loaded {
    pub preset: Preset,
    pub written: SourceAst,
}

/// A preset as its own language has it, for that language's lints.
pub enum SourceAst {
    Slang(slang::Preset),
    Effect,
    Visualiser,
}

impl Reader {
    pub fn new(files: Arc<Files>, wildcards: Wildcards) -> Self {
        Self { slang: slang::Reader::new(&files, wildcards), files }
    }

    /// `None` for a file of parameter values with no passes.
    pub fn read(&self, path: &Path) -> Result<Option<Loaded>> {
        let read = match FileType::of(path) {
            FileType::Effect => Some((effect::read(path, &self.files)?, SourceAst::Effect)),
            FileType::Visualiser => Some((glava::read(path, &self.files)?, SourceAst::Visualiser)),
            _ => self.slang.read(path)?.map(|(preset, written)| (preset, SourceAst::Slang(written))),
        };
        Ok(read.map(|(preset, written)| Loaded { preset, written }))
    }

    /// The presets as one, each after the last. `place` is where that is asked for.
    pub fn join(&self, paths: &[PathBuf], place: &Place) -> Result<Loaded> {
        if let Some(other) = paths.iter().find(|path| !is_slang(path)) {
            return Err(Place::start_of(other).error(Code::Unsupported, "only presets can be joined into a look"));
        }
        let (preset, written) = self.slang.join(paths, place)?;
        Ok(Loaded { preset, written: SourceAst::Slang(written) })
    }

    /// Asks for every file that these presets could need, and returns what is wrong with those files. `read` reads an
    /// asset of any language, and returns its error.
    pub fn visit_needs(&self, presets: Vec<&Path>, read: impl Fn(&Path) -> Option<Diagnostic>) -> BTreeSet<Diagnostic> {
        let (presets, others): (_, Vec<_>) = presets.into_iter().partition(|path| is_slang(path));
        let mut errors = self.slang.visit_needs(presets);
        errors.extend(others.into_iter().filter_map(read));
        errors
    }
}

pub fn compile(shader: &ShaderText, stage: Stage) -> compile_error::Result<glsl::Spirv> {
    match &shader.language {
        Language::Slang { .. } => glsl::compile(stage, &shader.stages[stage]),
        Language::Effect(interface) => effect::compile(interface, &shader.stages, stage),
        Language::Glava(_) => glava::compile(&shader.stages.fragment, stage),
    }
}

/// Reads no shader. 0 if the preset cannot be read.
pub fn pass_count(preset: &Path, files: Files) -> usize {
    slang::Reader::new(&Arc::new(files), Wildcards::default()).pass_count(preset)
}

/// The least that compiles.
pub fn empty_shader() -> ShaderText {
    let text = |code| format!("#version 450\nvoid main() {{ {code} }}");
    ShaderText {
        language: Language::Slang { hidden_built_ins: Arc::default(), inputs: Arc::default() },
        stages: PerStage { vertex: text("gl_Position = vec4(0.0);"), fragment: text("") },
        defaults: Vec::new(),
    }
}

pub type Spirv = PerStage<glsl::Spirv>;

/// The IR of what [`compile`] gave.
pub fn read(shader: &ShaderText, spirv: &Spirv) -> compile_error::Result<PerStage<Module>> {
    PerStage::try_new(|stage| match &shader.language {
        Language::Slang { hidden_built_ins, inputs } => {
            spirv[stage].read(stage, &slang::SlangNaming { hidden_built_ins, inputs })
        }
        Language::Effect(interface) => effect::read_stage(interface, &spirv[stage], stage),
        Language::Glava(roles) => glava::read_stage(roles, &spirv[stage], stage),
    })
}

/// What the language's own player would make of a shader's interface.
#[cfg(feature = "cli")]
pub fn audit(shader: &ShaderText, spirv: &Spirv) -> crate::model::Audit {
    match &shader.language {
        Language::Slang { hidden_built_ins, inputs } => {
            slang::audit::audit(&shader.stages, spirv, &slang::SlangNaming { hidden_built_ins, inputs })
        }
        Language::Effect(_) | Language::Glava(_) => crate::model::Audit::default(),
    }
}

/// A preset of the run, for the lints.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Its position in the run.
    pub position: usize,
    pub loaded: &'a Loaded,
    /// As it read them.
    pub files: &'a Files,
    pub audits: &'a Audits,
    /// It compiles and links in some dialect.
    pub is_linked: bool,
}

/// A diagnostic, and the position of a preset that shows it.
pub type Shown = (Diagnostic, usize);

/// The lints on how presets are written. A shared file's line is reported only if it is wrong for all its users.
pub fn lint(subjects: &[Subject]) -> Vec<Shown> {
    let is_slang = |subject: &Subject| matches!(subject.loaded.written, SourceAst::Slang(_));
    slang::lint(&Vec::from_iter(subjects.iter().copied().filter(is_slang)))
}

/// The lints on the files of a pack that no preset has read. `mentioned` are the words of the presets that could not
/// be read, in lower case.
pub fn lint_unused(unused: &[PathBuf], mentioned: &BTreeSet<String>) -> Vec<Diagnostic> {
    slang::lint_unused(unused, mentioned)
}

/// The paths and texts of a commented shader, and of its preset or its effect in that language. `name` is a path, with
/// or without their extension.
pub fn starter_files(name: &Path, effect: Option<EffectLanguage>) -> anyhow::Result<[(PathBuf, String); 2]> {
    let file_name = name.file_name().unwrap_or_default().to_string_lossy();
    let stem = preset_name(&file_name);
    let is_odd = |c: char| c.is_control() || "\"\\$#".contains(c);
    let is_plain = !stem.contains(is_odd) && stem.trim() == stem;
    anyhow::ensure!(is_plain, "a preset cannot name the file `{stem}`; choose a plainer name");
    let files = match effect.or((FileType::of(name) == FileType::Effect).then_some(EffectLanguage::Glsl)) {
        Some(language) => effect::starter::files(stem, language),
        None => slang::starter::files(stem),
    };
    Ok(files.map(|(file, text)| (name.with_file_name(file), text)))
}

/// Saves edited values as a new preset in `folder`, and returns its path.
pub fn save_edits(original: &Path, values: &[(String, f32)], folder: &Path) -> anyhow::Result<PathBuf> {
    anyhow::ensure!(is_slang(original), "only a preset's values can be saved; set these in its own files");
    slang::save_edits(original, values, folder)
}

/// Saves joined presets, with edited values, as a new preset in `folder`, and returns its path.
pub fn save_look(
    look: &Loaded,
    files: &Files,
    name: &str,
    edits: &[(String, f32)],
    folder: &Path,
) -> anyhow::Result<PathBuf> {
    let SourceAst::Slang(written) = &look.written else { unreachable!("only presets are joined") };
    slang::save_look(&look.preset, written, files, name, edits, folder)
}
