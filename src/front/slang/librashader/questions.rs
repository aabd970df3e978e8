//! The calls into librashader. They read the disk and have no limits of their own, so they run in a worker.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use librashader_common::map::ShortString;
use librashader_preprocess::{PreprocessError, ShaderParameter, ShaderSource};
use librashader_presets::{ParsePresetError, ShaderFeatures, ShaderPreset};
use librashader_reflect::back::FromCompilation;
use librashader_reflect::back::targets::GLSL;
use librashader_reflect::error::{SemanticsErrorKind, ShaderReflectError};
use librashader_reflect::front::SpirvCompilation;
use librashader_reflect::reflect::ReflectShader;
use librashader_reflect::reflect::cross::SpirvCross;
use librashader_reflect::reflect::semantics::{ShaderSemantics, TextureSemantics, UniformSemantic, UniqueSemantics};
use serde::{Deserialize, Serialize};

use crate::front::glsl::glslang;

#[derive(Serialize, Deserialize)]
pub enum Question {
    Preset(PathBuf),
    Source(PathBuf),
    /// Compiles a shader, and reflects it as each of these passes.
    Reflect(PathBuf, Vec<(usize, Names)>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Preset(ShaderPreset),
    Source(Pragmas),
    Reflected(Vec<Option<Refusal>>),
    Refused(Refusal),
}

#[derive(Serialize, Deserialize)]
pub struct Pragmas {
    name: Option<ShortString>,
    pub parameters: BTreeMap<ShortString, ShaderParameter>,
}

/// librashader's errors seldom have both a file and a line, so this holds what there is to find them by.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Refusal {
    why: Box<str>,
    /// What it quotes of the line, which is shown only if that lies in a file of the preset.
    quote: Box<str>,
    file_name: Option<String>,
    line: Option<u32>,
    /// Text that the line has.
    text: Option<String>,
    /// The uniform that it is about.
    pub name: Option<String>,
}

/// All of a preset that reflecting a pass depends on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Names {
    /// Each alias and `#pragma name`, with its pass.
    passes: Vec<(ShortString, usize)>,
    textures: Vec<ShortString>,
    parameters: BTreeSet<ShortString>,
}

impl Question {
    pub fn answer(self) -> Answer {
        let features = ShaderFeatures::all();
        let load = |path: &Path| ShaderSource::load(path, features).map_err(Refusal::of_source);
        let answer = match self {
            Self::Preset(path) => {
                ShaderPreset::try_parse(path, features).map(Answer::Preset).map_err(Refusal::of_preset)
            }
            Self::Source(path) => load(&path).map(|ShaderSource { name, parameters, .. }| {
                Answer::Source(Pragmas { name, parameters: parameters.into_iter().collect() })
            }),
            Self::Reflect(path, uses) => load(&path).and_then(|source| reflect(&source, &uses)),
        };
        answer.unwrap_or_else(Answer::Refused)
    }
}

fn reflect(source: &ShaderSource, uses: &[(usize, Names)]) -> Result<Answer, Refusal> {
    let spirv = SpirvCompilation::try_from(source).map_err(|error| Refusal::of_log(&error.to_string()))?;
    let mut shader =
        <GLSL as FromCompilation<_, SpirvCross>>::from_compilation(spirv).map_err(Refusal::of_reflection)?;
    let verdicts = uses.iter().map(|(pass, names)| shader.reflect(*pass, &names.semantics()).err());
    Ok(Answer::Reflected(verdicts.map(|error| error.map(Refusal::of_reflection)).collect()))
}

impl Names {
    pub fn new(preset: &ShaderPreset, sources: &[Arc<Pragmas>]) -> Self {
        let passes = preset.passes.iter().zip(sources).flat_map(|(pass, source)| {
            let names = pass.meta.alias.iter().chain(&source.name).filter(|name| !name.trim().is_empty());
            names.map(|name| (name.clone(), pass.meta.id as usize))
        });
        Self {
            passes: passes.collect(),
            textures: preset.textures.iter().map(|texture| texture.meta.name.clone()).collect(),
            parameters: sources.iter().flat_map(|source| source.parameters.keys()).cloned().collect(),
        }
    }

    /// librashader builds these only while it compiles every pass of a preset, which takes minutes for a pack.
    fn semantics(&self) -> ShaderSemantics {
        let parameter = UniformSemantic::Unique(UniqueSemantics::FloatParameter.semantics());
        let uniform_semantics = self.parameters.iter().map(|id| (id.clone(), parameter.clone())).collect();
        let mut semantics = ShaderSemantics { uniform_semantics, texture_semantics: Default::default() };
        let mut add = |name: &str, kind: TextureSemantics, index| {
            let meaning = kind.semantics(index);
            semantics.texture_semantics.insert(name.into(), meaning);
            semantics.uniform_semantics.insert(format!("{name}Size").into(), UniformSemantic::Texture(meaning));
        };
        for (name, pass) in &self.passes {
            add(name, TextureSemantics::PassOutput, *pass);
            add(&format!("{name}Feedback"), TextureSemantics::PassFeedback, *pass);
        }
        for (index, name) in self.textures.iter().enumerate() {
            add(name, TextureSemantics::User, index);
        }
        semantics
    }
}

impl Refusal {
    pub fn new(why: impl Into<Box<str>>) -> Self {
        Self { why: why.into(), ..Self::default() }
    }

    pub fn is_about(&self, file: &Path, number: u32, line: &str) -> bool {
        let is_file = self.file_name.as_deref().is_none_or(|name| file.file_name().is_some_and(|own| own == name));
        let has_text = self.text.as_deref().is_none_or(|text| line.contains(text));
        let has_clue = self.file_name.is_some() || self.line.is_some() || self.text.is_some();
        has_clue && is_file && has_text && self.line.is_none_or(|own| own == number)
    }

    pub fn message(&self) -> String {
        self.message_of_unknown_file() + &*self.quote
    }

    pub fn message_of_unknown_file(&self) -> String {
        format!("librashader refuses the preset: {}", self.why)
    }

    fn of_unreadable(path: &Path, error: &std::io::Error) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if error.kind() == std::io::ErrorKind::InvalidData {
            return Self { file_name: Some(name), ..Self::new("the file is not UTF-8") };
        }
        // A path with backslashes is one name here.
        Self { quote: format!(": `{name}`").into(), text: Some(name), ..Self::new("it cannot find a file") }
    }

    fn of_preset(error: ParsePresetError) -> Self {
        match error {
            ParsePresetError::IOError(path, error) => Self::of_unreadable(&path, &error),
            ParsePresetError::LexerError { row, .. } => {
                Self { line: Some(row), ..Self::new("it cannot read the line") }
            }
            ParsePresetError::ParserError { row, kind, .. } => {
                let why = format!("the line's key or value is not of the kind {kind:?}");
                Self { line: Some(row), text: Some("=".into()), ..Self::new(why) }
            }
            ParsePresetError::InvalidScaleType(word) => {
                Self { text: Some(word), ..Self::new("it knows no such scale type") }
            }
            other => Self::new(other.to_string()),
        }
    }

    fn of_source(error: PreprocessError) -> Self {
        match error {
            PreprocessError::IOError(path, error) => Self::of_unreadable(&path, &error),
            PreprocessError::EncodingError(_) => Self::new("a file is neither UTF-8 nor Latin-1"),
            PreprocessError::PragmaParseError(line) => {
                Self { text: Some(line.trim().into()), ..Self::new("it cannot read the `#pragma`") }
            }
            PreprocessError::DuplicatePragmaError(id) => {
                Self { text: Some(id.to_string()), ..Self::new("two `#pragma` lines for one thing differ") }
            }
            other => Self::new(other.to_string()),
        }
    }

    fn of_log(log: &str) -> Self {
        let glslang::LogError { file, line, message, .. } = glslang::first_error(log);
        Self {
            file_name: Some(file.into()),
            line,
            quote: format!(": {message}").into(),
            ..Self::new("its glslang fails")
        }
    }

    fn of_reflection(error: ShaderReflectError) -> Self {
        use ShaderReflectError::{FragmentSemanticError, MismatchedOffset, MismatchedSize, VertexSemanticError};
        let about = |name: &str, why: &str| Self { name: Some(name.into()), ..Self::new(format!("`{name}` {why}")) };
        match &error {
            VertexSemanticError(kind) | FragmentSemanticError(kind) => match kind {
                SemanticsErrorKind::UnknownSemantics(name) => about(name, "means nothing to it"),
                SemanticsErrorKind::InvalidTypeForSemantic(name) => about(name, "has the wrong type"),
                other => Self::new(format!("the shader's interface breaks its rule {other:?}")),
            },
            ShaderReflectError::NonCausalFilterChain { pass, target } => {
                let why = format!("pass {pass} reads pass {target}, which has not run");
                Self { name: Some(format!("PassOutput{target}")), ..Self::new(why) }
            }
            MismatchedOffset { semantic, .. } | MismatchedSize { semantic, .. } => {
                about(semantic, "differs between the stages")
            }
            other => Self::new(other.to_string()),
        }
    }
}
