//! The files of HLSL or GLSL that an effect names.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::file::EffectFile;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::hash::Hash;
use crate::base::text::numbered_lines;
use crate::base::{Code, PerStage, Serial, Stage, limits};
use crate::files::Files;
use crate::front::comments::Comments;
use crate::model::{EffectInterface, EffectLanguage, Language, Parameters, Piece, Shader, ShaderFile};
use crate::preprocess::{self, Arena, Directive, Location, Policy, Preprocessor, render_tokens};

/// What GLSL 4.50 predefines.
const GLSL_MACROS: [&str; 3] = ["__VERSION__ 450", "__FILE__ 0", "GL_core_profile 1"];

#[derive(Clone)]
pub struct Source {
    pub file: ShaderFile,
    language: EffectLanguage,
    /// The line that names it.
    place: Place,
}

/// `None` for a stage that is left to its default.
pub type Sources = PerStage<Option<Source>>;

/// Reads sources that share one limit of size.
pub struct SourceReader<'a> {
    file: &'a EffectFile,
    files: &'a Files,
    bytes: usize,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> SourceReader<'a> {
    pub fn new(file: &'a EffectFile, files: &'a Files) -> Self {
        Self { file, files, bytes: 0, warnings: Vec::new() }
    }

    pub fn read(&mut self, written: PerStage<Option<&Spanned<String>>>) -> Result<Sources> {
        PerStage::try_new(|stage| written[stage].map(|path| self.read_one(path)).transpose())
    }

    fn read_one(&mut self, written: &Spanned<String>) -> Result<Source> {
        let place = self.file.place(written);
        let extension = Path::new(written.get_ref()).extension().unwrap_or_default().to_string_lossy();
        let language = EffectLanguage::from_name(&extension.to_lowercase())
            .ok_or_else(|| self.file.error(written, "a source is the path of a .hlsl or .glsl file"))?;
        let located = self.files.require(written.get_ref(), &place, "the source")?;
        self.warnings.extend(located.warning);
        let text = self.files.read_text(&located.path)?;
        self.bytes += text.len();
        if self.bytes > limits::EFFECT_SOURCE_BYTES {
            let message = format!("the sources have more than {} MiB together", limits::EFFECT_SOURCE_BYTES >> 20);
            return Err(place.error(Code::Limit, message));
        }
        let path = located.path.into();
        let preprocessed = preprocess(&text, language).map_err(|error| error.into_diagnostic(&path))?;
        let code = Arc::new(Comments::read_notices(&text).into_file(preprocessed));
        Ok(Source { file: ShaderFile { serial: Serial::next(), path, code }, language, place })
    }
}

/// `text` with its macros expanded, line for line. They then cannot reach the code that shaderfx puts around it.
fn preprocess(text: &str, language: EffectLanguage) -> preprocess::Result<String> {
    let is_glsl = language == EffectLanguage::Glsl;
    let arena = Arena::new();
    let mut preprocessor =
        Preprocessor::new(Policy { rejects_function_redefinition: is_glsl, ..Policy::default() }, &arena);
    for definition in GLSL_MACROS.iter().filter(|_| is_glsl) {
        preprocessor.define(definition, Location::default())?;
    }
    let mut lines = Vec::new();
    for (line, code) in numbered_lines(text) {
        preprocessor.push_line(code, Location { file: 0, line })?;
        lines.push(String::new());
    }
    let output = preprocessor.finish()?;
    for Directive { name, operands, location } in output.directives {
        let message = match name {
            "extension" if is_glsl => {
                lines[location.line as usize - 1] = format!("#extension {}", render_tokens(&operands));
                continue;
            }
            // The version is the prelude's, and a `#line` would hide the true line of an error.
            "version" | "line" | "pragma" => continue,
            "include" => "an effect's source has no `#include`".into(),
            "error" => format!("#error {}", render_tokens(&operands)),
            _ => format!("`#{name}` is not a directive"),
        };
        return Err(location.error(Code::BadDirective, message));
    }
    // A macro may put its arguments, which have their own lines, in any order.
    let mut line_index = 0;
    for tokens in output.tokens.chunk_by(|left, right| left.location == right.location) {
        line_index = line_index.max(tokens[0].location.line as usize - 1);
        lines[line_index].extend([" ", &render_tokens(tokens)]);
    }
    Ok(lines.iter().flat_map(|line| [line.trim_start(), "\n"]).collect())
}

pub fn language(sources: &Sources) -> Result<EffectLanguage> {
    match (&sources.vertex, &sources.fragment) {
        (Some(vertex), Some(pixel)) if vertex.language != pixel.language => {
            Err(pixel.place.error(Code::BadEffect, "both stages of a pass must be in one language"))
        }
        (Some(source), _) | (_, Some(source)) => Ok(source.language),
        (None, None) => Ok(EffectLanguage::Glsl),
    }
}

/// With no source, the effect's own file stands for the shader.
pub fn shader(
    file: &EffectFile,
    sources: &Sources,
    interface: EffectInterface,
    parameters: &Arc<Parameters>,
) -> Shader {
    let mut files: Vec<ShaderFile> = Vec::new();
    let mut pieces = Vec::new();
    for stage in [Stage::Fragment, Stage::Vertex] {
        let Some(Source { file: own, .. }) = &sources[stage] else { continue };
        if files.iter().all(|other| other.path != own.path) {
            files.push(own.clone());
        }
        let text = &own.code.text;
        let lines = text.lines().count().max(1) as u32;
        pieces.push(Piece { file: files.len() - 1, first_line: 1, lines, bytes: 0..text.len(), stage: Some(stage) });
    }
    if files.is_empty() {
        let code = Arc::new(Comments::default().into_file(String::new()));
        files.push(ShaderFile { serial: Serial::next(), path: Arc::clone(&file.path), code });
    }
    Shader {
        serial: Serial::next(),
        language: Language::Effect(interface),
        header: String::new(),
        code_hash: Hash::of_value(&sources.both().map(|source| Some(source.as_ref()?.file.code.hash))),
        pieces,
        root_count: files.len(),
        files,
        parameters: Arc::clone(parameters),
        inputs: Arc::default(),
        deferred_errors: Vec::new(),
    }
}
