//! An output folder of `shaderfx convert`, in Lua format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shaderfx::Dialect;
use shaderfx::harness::Hash;
use shaderfx::harness::preset_name;
use shaderfx::harness::{Game, GraphArtifact};
use shaderfx::{DialectReport, Format, Report, Status};

pub struct Converted {
    pub folder: PathBuf,
    /// By the preset's name: its path less `.slangp`.
    statuses: BTreeMap<String, BTreeMap<Dialect, DialectReport>>,
    pub player: Hash,
    /// Keeps a temporary folder alive.
    _overlay: Option<Game>,
}

impl Converted {
    pub fn open(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            fs::read(folder.join(name)).with_context(|| format!("{} has no {name}: convert into it", folder.display()))
        };
        let report: Report = serde_json::from_slice(&read("report.json")?)?;
        let presets =
            report.presets.into_iter().filter(|entry| entry.dialects.values().any(|v| v.status != Status::Skipped));
        let statuses = presets.map(|entry| (preset_name(&entry.path).to_owned(), entry.dialects));
        let player = player_files(folder)?.iter().map(|name| read(name)).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            folder: folder.to_owned(),
            statuses: statuses.collect(),
            player: Hash::of_value(&player),
            _overlay: None,
        })
    }

    /// This folder, with the top-level entries of `changes` in place of its own.
    pub fn overlaid(&self, changes: Game) -> Result<Self> {
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !changes.path().join(&name).exists() {
                changes.add(&name, &self.folder.join(&name))?;
            }
        }
        let opened = Self::open(changes.path())?;
        Ok(Self { _overlay: Some(changes), ..opened })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.statuses.keys()
    }

    pub fn is_ok(&self, name: &str, dialect: Dialect) -> bool {
        self.statuses[name].get(&dialect).is_some_and(|report| report.status == Status::Ok)
    }

    /// The text of an artifact. It names its programs and textures by their hashes, so it decides the picture.
    pub fn artifact(&self, name: &str, dialect: Dialect) -> Option<String> {
        fs::read_to_string(self.folder.join(artifact_path(name, dialect))).ok()
    }

    /// The paths of an artifact's plans. There are none if the preset did not convert.
    pub fn list_plans(&self, name: &str, dialect: Dialect) -> Result<Vec<String>> {
        let Some(text) = self.artifact(name, dialect) else { return Ok(Vec::new()) };
        let GraphArtifact { plan, fallback_plans, .. } = Format::Lua.parse_document(text.as_bytes())?;
        Ok([&[plan.into_owned()], &fallback_plans[..]].concat())
    }
}

pub fn artifact_path(name: &str, dialect: Dialect) -> String {
    format!("{dialect}/{name}.lua")
}

/// The paths of the player's files in a folder, whichever version wrote it.
pub fn player_files(folder: &Path) -> Result<Vec<String>> {
    let mut files = vec!["init.lua".to_owned()];
    for entry in walkdir::WalkDir::new(folder.join("player")) {
        let entry = entry?;
        files.extend(entry.file_type().is_file().then(|| shaderfx::harness::relative_path(folder, entry.path())));
    }
    files.sort();
    Ok(files)
}
