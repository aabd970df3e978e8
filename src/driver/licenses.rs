//! The licences of a preset: those that its shaders' comments state, and those of the licence files near its files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Serial;
use crate::base::license::{Statement, UNKNOWN};
use crate::base::memo::Memo;
use crate::files::{Files, LicenseFile};
use crate::model::{Asset, ShaderFile};

#[derive(Clone, Default)]
pub struct LicenseInfo {
    /// SPDX expressions, with [`UNKNOWN`] if a file has no licence that could be identified.
    pub expressions: BTreeSet<String>,
    /// The licence files, with their texts.
    pub files: BTreeMap<Arc<Path>, Arc<str>>,
    /// The source files that make it [`UNKNOWN`].
    pub unidentified: BTreeSet<Arc<Path>>,
}

impl LicenseInfo {
    fn merge(&mut self, other: &Self) {
        self.expressions.extend(other.expressions.iter().cloned());
        self.files.extend(other.files.iter().map(|(path, text)| (Arc::clone(path), Arc::clone(text))));
        self.unidentified.extend(other.unidentified.iter().cloned());
    }

    /// The expressions, for a message.
    pub fn describe(&self) -> String {
        Vec::from_iter(self.expressions.iter().map(String::as_str)).join(", ")
    }
}

/// The licence files that apply in one directory.
struct DirectoryLicense {
    files: Vec<LicenseFile>,
    statement: Statement,
}

#[derive(Default)]
pub struct LicenseReader {
    by_directory: Memo<PathBuf, Arc<DirectoryLicense>>,
    by_comment: Memo<String, Arc<Statement>>,
    /// By the file, and whether another file includes it.
    by_file: Memo<(Serial, bool), Arc<LicenseInfo>>,
    by_unit: Memo<Serial, Arc<LicenseInfo>>,
    by_code: Memo<Serial, Arc<LicenseInfo>>,
}

impl LicenseReader {
    pub fn read(&self, asset: &dyn Asset, files: &Files) -> Arc<LicenseInfo> {
        let mut info = self.read_code(asset, files);
        for path in asset.list_other_files() {
            let directory = self.read_directory(path, files);
            if directory.files.iter().any(|file| !info.files.contains_key(&file.path)) {
                let is_licensed = !directory.statement.granted.is_empty();
                Arc::make_mut(&mut info).merge(&build_info(path, &directory.statement, is_licensed, &directory));
            }
        }
        info
    }

    fn read_code(&self, asset: &dyn Asset, files: &Files) -> Arc<LicenseInfo> {
        self.by_code.get(&asset.get_code_serial(), || {
            let mut info = LicenseInfo::default();
            for unit in asset.list_code() {
                info.merge(&self.by_unit.get(&unit.serial, || self.read_sources(unit.files, unit.root_count, files)));
            }
            Arc::new(info)
        })
    }

    /// The first `root_count` of `sources` include the others.
    fn read_sources(&self, sources: &[ShaderFile], root_count: usize, files: &Files) -> Arc<LicenseInfo> {
        let mut info = LicenseInfo::default();
        for (index, source) in sources.iter().enumerate() {
            let is_included = index >= root_count;
            info.merge(
                &self.by_file.get(&(source.serial, is_included), || self.read_source(source, is_included, files)),
            );
        }
        Arc::new(info)
    }

    fn read_source(&self, source: &ShaderFile, is_included: bool, files: &Files) -> Arc<LicenseInfo> {
        let mut statement = Statement::default();
        let mut has_grant = false;
        for notice in &source.code.notices {
            let own = self.by_comment.get(&*notice.text, || Arc::new(Statement::parse(&notice.text)));
            // A comment among the code may be about one function.
            has_grant |= !own.granted.is_empty() && (notice.is_header || own.has_file_scope);
            statement.merge(&own);
        }
        let directory = self.read_directory(&source.path, files);
        // An include that states nothing is a part of the shader that includes it.
        let inherits_grant =
            if directory.files.is_empty() { is_included } else { !directory.statement.granted.is_empty() };
        let is_licensed = has_grant || inherits_grant && !statement.is_reserved;
        statement.merge(&directory.statement);
        Arc::new(build_info(&source.path, &statement, is_licensed, &directory))
    }

    fn read_directory(&self, file: &Path, files: &Files) -> Arc<DirectoryLicense> {
        let directory = file.parent().unwrap_or(file);
        self.by_directory.get(directory, || {
            let files = files.find_license_files(directory);
            let mut statement = Statement::default();
            files.iter().for_each(|file| statement.merge(&file.statement));
            Arc::new(DirectoryLicense { files, statement })
        })
    }
}

fn build_info(path: &Path, statement: &Statement, is_licensed: bool, directory: &DirectoryLicense) -> LicenseInfo {
    let expressions = statement.get_requirements(is_licensed);
    LicenseInfo {
        unidentified: expressions.contains(UNKNOWN).then(|| path.into()).into_iter().collect(),
        files: directory.files.iter().map(|file| (Arc::clone(&file.path), Arc::clone(&file.text))).collect(),
        expressions,
    }
}
