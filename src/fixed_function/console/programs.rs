//! A console's header has one row for each program and variant, whichever runs wrote the artifacts.

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;

use super::parse_rows;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::hosts::AssetSource;

/// The path of the source that has each program.
#[derive(Default)]
pub struct ProgramOwners(FxHashMap<String, String>);

impl ProgramOwners {
    /// Adds a file of this run. Returns the error if an earlier file has one of its programs.
    pub fn add_file(&mut self, source: &str, file: &dyn AssetSource) -> Option<Diagnostic> {
        file.list_console_programs().iter().find_map(|(name, location)| {
            let first = self.0.entry(name.clone()).or_insert_with(|| source.to_owned());
            (first != source)
                .then(|| location.error(Code::FixedFunction, format!("`{first}` has the program `{name}` too")))
        })
    }

    /// Adds the artifact at `path` that a run keeps. Fails if it is unreadable, or repeats another one's program.
    pub fn add_artifact(&mut self, source: &str, path: &str, text: Option<Vec<u8>>) -> Result<()> {
        let rows = text.and_then(|text| parse_rows(&text).ok());
        let describe = || format!("the artifact `{path}` is missing or damaged; convert `{source}` again");
        for row in rows.with_context(describe)? {
            if let Some(other) = self.0.insert(row.program.clone(), source.to_owned()).filter(|other| other != source) {
                bail!(describe_conflict(source, &row.program, &other));
            }
        }
        Ok(())
    }

    /// Fails if one of the programs of `file` has an owner.
    pub fn check_file(&self, file: &dyn AssetSource) -> Result<()> {
        for (program, location) in file.list_console_programs() {
            if let Some(other) = self.0.get(program) {
                bail!(describe_conflict(&location.to_string(), program, other));
            }
        }
        Ok(())
    }
}

fn describe_conflict(location: &str, program: &str, other_source: &str) -> String {
    format!(
        "{location}: the output directory already has the program `{program}`, from `{other_source}`\n\
         If the program has moved, convert both files in one run, or add --prune to remove all other artifacts"
    )
}
