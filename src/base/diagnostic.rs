//! What is wrong with a user's files, as data.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A line of a file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Arc<Path>,
    pub line: u32,
}

impl Place {
    pub fn new(file: &Arc<Path>, line: u32) -> Self {
        Self { file: Arc::clone(file), line }
    }

    /// For a diagnostic about a file as a whole.
    pub fn start_of(file: &Path) -> Self {
        Self { file: file.into(), line: 1 }
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn error(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, place: self.clone(), code, message: message.into() }
    }

    pub fn warning(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(code, message) }
    }
}

/// Shows the file's name alone, so that a message holds no path of the machine that made it.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.file_name().unwrap_or_default().display(), self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub place: Place,
    pub code: Code,
    pub message: String,
}

impl Diagnostic {
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for Diagnostic {}

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// A warning from a reader that sees a file's text but not its path.
#[derive(Clone, Debug)]
pub(crate) struct LineWarning {
    pub line: u32,
    pub code: Code,
    pub message: String,
}

impl LineWarning {
    pub fn in_file(&self, file: &Arc<Path>) -> Diagnostic {
        Place::new(file, self.line).warning(self.code, &self.message)
    }
}
