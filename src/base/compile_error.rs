//! Why a shader does not compile, in terms that hold wherever its files lie, so that it can be cached.

use serde::{Deserialize, Serialize};

use super::{Code, Stage};

/// Where in a shader's text something is wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Position {
    /// A line of a stage's text.
    Line(Stage, u32),
    /// Wherever this name is declared.
    Name(String),
    Shader,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileError {
    pub code: Code,
    pub message: String,
    pub position: Position,
    /// The shader's further errors.
    pub others: Vec<CompileError>,
}

pub type Result<T> = std::result::Result<T, CompileError>;

impl CompileError {
    pub fn new(code: Code, message: impl Into<String>, position: Position) -> Self {
        Self { code, message: message.into(), position, others: Vec::new() }
    }

    pub fn and(mut self, mut other: Self) -> Self {
        let further = std::mem::take(&mut other.others);
        self.others.push(other);
        self.others.extend(further);
        self
    }

    /// A bug of shaderfx, not of the shader.
    pub fn internal(message: impl std::fmt::Display) -> Self {
        Self::new(Code::Internal, format!("shaderfx could not translate this shader: {message}"), Position::Shader)
    }
}
