//! What a worker does with a program: compiles each stage with glslang, and links them.

use serde::{Deserialize, Serialize};

use crate::base::Code;
use crate::base::diagnostic::Severity;
use crate::front::glsl::glslang::{self, AnyStage, Program, Rules, Shader};

/// Later errors of a stage tend to follow from the first.
const MAX_ERROR_COUNT: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub stages: Vec<StageText>,
    /// Iris patches mismatched varyings, which glslang would refuse.
    pub links_separately: bool,
    /// Of each stage before macro expansion. They set the time limits, and do not change the result.
    pub source_byte_counts: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct StageText {
    pub stage: AnyStage,
    pub patched: Text,
    /// If Iris raises the version: the declared one, and the text that uses it.
    pub original: Option<(u32, Text)>,
}

#[derive(Serialize, Deserialize)]
pub struct Text {
    /// Whole lines that have no location in the source.
    pub header: String,
    pub body: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub stage_index: usize,
    /// In the stage's [`Text::body`].
    pub line_index: Option<usize>,
    pub severity: Severity,
    pub code: Code,
    pub text: String,
}

impl Message {
    /// An error of a stage as a whole.
    pub fn new(stage_index: usize, code: Code, text: String) -> Self {
        Self { stage_index, line_index: None, severity: Severity::Error, code, text }
    }
}

impl Job {
    /// Appends the stage to `shaders` if it compiles.
    pub fn compile_stage(&self, stage_index: usize, shaders: &mut Vec<Shader>) -> Vec<Message> {
        let StageText { stage, patched, original } = &self.stages[stage_index];
        let parse = |text: &Text| {
            Shader::parse(*stage, &format!("{}{}", text.header, text.body), Rules::Desktop)
                .map_err(|log| parse_log(stage_index, text, &log))
        };
        match parse(patched) {
            Ok(shader) => shaders.push(shader),
            Err(errors) => return errors,
        }
        let Some((version, text)) = original else { return Vec::new() };
        let first_error = parse(text).err().into_iter().flatten().next();
        Vec::from_iter(first_error.map(|error| Message {
            severity: Severity::Warning,
            code: Code::RaisedVersion,
            text: format!("legal only once Iris raises `#version {version}`: {}", error.text),
            ..error
        }))
    }

    /// Does nothing unless `shaders` has every stage.
    pub fn link_stages(&self, shaders: Vec<Shader>) -> Vec<Message> {
        let link = |(stage_index, shaders)| parse_link_log(stage_index, &Program::link(shaders).err()?);
        if shaders.len() < self.stages.len() {
            Vec::new()
        } else if self.links_separately {
            shaders.into_iter().map(|shader| vec![shader]).enumerate().filter_map(link).collect()
        } else {
            Vec::from_iter(link((0, shaders)))
        }
    }
}

fn parse_link_log(stage_index: usize, log: &str) -> Option<Message> {
    // glslang says this of a fragment stage that reads `gl_FogFragCoord`, which Iris replaces.
    let first = log.split("ERROR: ").skip(1).find(|error| !error.contains("Anonymous member name used"))?;
    let reason = Vec::from_iter(first.split_whitespace()).join(" ");
    Some(Message::new(stage_index, Code::Glsl, format!("the program does not link: {reason}")))
}

fn parse_log(stage_index: usize, text: &Text, log: &str) -> Vec<Message> {
    let first_line = text.header.lines().count() + 1;
    let mut errors = Vec::from_iter(glslang::errors(log).map(|error| Message {
        line_index: error.line.and_then(|line| (line as usize).checked_sub(first_line)),
        ..Message::new(stage_index, Code::Glsl, error.message)
    }));
    errors.dedup_by_key(|error| error.line_index);
    errors.truncate(MAX_ERROR_COUNT);
    errors
}
