//! The code of a pass, and where each of its lines comes from.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Parameters, Pipeline, Value};
use crate::base::compile_error::{CompileError, Position};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::hash::Hash;
use crate::base::{PerStage, Serial, Stage, named_enum};

/// Which front end compiles a shader, with all that it needs besides the text. Only `front` looks inside.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Language {
    Slang {
        /// The names of built-in uniforms that the shader declares as parameters.
        hidden_built_ins: Arc<[String]>,
        inputs: Arc<[String]>,
    },
    Effect(EffectInterface),
    /// With what fills each uniform, by its name.
    Glava(Vec<(String, Role)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    TargetSize,
    Constant(u32),
    /// The position of a stream of sound.
    Stream(u32),
    /// Like the next, by its name.
    Parameter(String),
    Input(String),
}

named_enum! {
    /// By the extensions of their files.
    pub enum EffectLanguage {
        Hlsl = "hlsl",
        Glsl = "glsl",
    }
}

/// All that decides the code around an effect's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EffectInterface {
    pub language: EffectLanguage,
    pub pipeline: Pipeline,
    /// Whether the author gives the stage.
    pub is_written: PerStage<bool>,
    pub draws_lines: bool,
    /// Each parameter's name, and its type in both languages.
    pub parameters: Vec<(String, String)>,
    pub textures: Vec<String>,
}

/// What is compiled of a file. It depends on the file's text alone.
#[derive(Debug)]
pub struct FileCode {
    pub text: String,
    pub hash: Hash,
    /// The comments that state a licence or an author.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    /// It precedes the file's first function, other than those of a vertex stage.
    pub is_header: bool,
}

#[derive(Clone, Debug)]
pub struct ShaderFile {
    pub serial: Serial,
    pub path: Arc<Path>,
    pub code: Arc<FileCode>,
}

/// A run of whole lines from one file.
#[derive(Debug)]
pub struct Piece {
    pub file: usize,
    pub first_line: u32,
    pub lines: u32,
    pub bytes: Range<usize>,
    /// `None` for the text that both stages share.
    pub stage: Option<Stage>,
}

/// A stage's text is a header and pieces of files, so that a large include is held once for all the shaders that have it.
#[derive(Debug)]
pub struct Shader {
    pub serial: Serial,
    pub language: Language,
    /// Whole lines, which lie in no file.
    pub header: String,
    pub pieces: Vec<Piece>,
    /// The shader's own file first.
    pub files: Vec<ShaderFile>,
    /// This many of the first `files` include the others.
    pub root_count: usize,
    /// Equal for shaders with the same stage texts, wherever they lie.
    pub code_hash: Hash,
    pub parameters: Arc<Parameters>,
    /// The names of the uniforms that a game sets.
    pub inputs: Arc<[String]>,
    /// Each is the true cause of an error that the compiler finds at its place.
    pub deferred_errors: Vec<Diagnostic>,
}

/// All that a compiler needs of a shader.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShaderText {
    pub language: Language,
    pub stages: PerStage<String>,
    /// Of its parameters, for the estimate of its work.
    pub defaults: Vec<Value>,
}

impl Shader {
    pub fn path(&self) -> &Arc<Path> {
        &self.files[0].path
    }

    pub fn text(&self) -> ShaderText {
        let stages = PerStage::new(|stage| self.stage_text(stage));
        ShaderText { language: self.language.clone(), stages, defaults: self.parameters.defaults() }
    }

    pub fn stage_text(&self, stage: Stage) -> String {
        let mut text = String::with_capacity(self.header.len() + self.size());
        text.push_str(&self.header);
        text.extend(self.pieces_of(stage).map(|piece| self.code_of(piece)));
        text
    }

    /// Bytes of code, which predict the time to compile it.
    pub fn size(&self) -> usize {
        self.pieces.iter().map(|piece| piece.bytes.len()).sum()
    }

    /// A compile error and those that came with it.
    pub fn diagnostics(&self, error: &CompileError) -> Vec<Diagnostic> {
        [error].into_iter().chain(&error.others).map(|error| self.diagnostic(error)).collect()
    }

    /// A compile error, at its place in the shader's files.
    pub fn diagnostic(&self, error: &CompileError) -> Diagnostic {
        let place = match &error.position {
            Position::Line(stage, line) => self.place(*stage, *line),
            Position::Name(name) => self.place_of_name(name),
            Position::Shader => self.start(),
        };
        let deferred = self.deferred_errors.iter().find(|deferred| deferred.place == place);
        deferred.cloned().unwrap_or_else(|| place.error(error.code, &error.message))
    }

    pub fn start(&self) -> Place {
        Place::new(self.path(), 1)
    }

    /// Where a line of [`Self::stage_text`] comes from.
    pub fn place(&self, stage: Stage, line: u32) -> Place {
        let first_line_of_code = self.header.lines().count() as u32 + 1;
        let mut place = self.start();
        let Some(mut lines_to_go) = line.checked_sub(first_line_of_code) else { return place };
        for piece in self.pieces_of(stage) {
            place = Place::new(&self.files[piece.file].path, piece.first_line + lines_to_go.min(piece.lines - 1));
            match lines_to_go.checked_sub(piece.lines) {
                Some(rest) => lines_to_go = rest,
                None => break,
            }
        }
        place
    }

    /// The first line of code that has `name` as a word, else the start of the shader.
    pub fn place_of_name(&self, name: &str) -> Place {
        let has_name = |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        let found = self.pieces.iter().find_map(|piece| {
            let offset = self.code_of(piece).lines().position(has_name)?;
            Some(Place::new(&self.files[piece.file].path, piece.first_line + offset as u32))
        });
        found.unwrap_or_else(|| self.start())
    }

    fn code_of(&self, piece: &Piece) -> &str {
        &self.files[piece.file].code.text[piece.bytes.clone()]
    }

    fn pieces_of(&self, stage: Stage) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.stage.is_none_or(|own| own == stage))
    }
}
