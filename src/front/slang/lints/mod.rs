//! The lints on how presets and shaders are written.

#[cfg(feature = "cli")]
pub mod compiler_gaps;
mod guards;
mod keys;
mod refusals;

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::files::{FileType, other_format};
use crate::front::{Shown, Subject};

pub fn lint(subjects: &[Subject]) -> Vec<Shown> {
    let (mut shown, of_guards) = rayon::join(|| keys::lint(subjects), || guards::lint(subjects));
    shown.extend(of_guards);
    shown.extend(refusals::lint(subjects));
    shown
}

pub fn lint_unused(unused: &[PathBuf], mentioned: &BTreeSet<String>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for path in unused {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let file_type = FileType::of(path);
        if file_type == FileType::OtherPreset {
            found.push(other_format(path).into_warning());
        } else if file_type == FileType::Shader && !mentioned.contains(&name) {
            found.push(Place::start_of(path).warning(Code::UnusedShader, "no preset of this run uses the shader"));
        }
    }
    found
}
