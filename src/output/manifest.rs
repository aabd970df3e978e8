//! The folder's record of which presets it holds, so that a run can leave alone those that it did not look for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::notices::Notice;
use super::packs::Pack;
use crate::artifact::migrations::manifest::{self as migrations, SCHEMA};
use crate::base::format::Format;
use crate::base::target::Target;
use crate::hosts::HostName;
use crate::model::{AssetKind, Image, Shipped};

pub const PATH: &str = ".shaderfx/manifest.json";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    schema: u32,
    pub host: HostName,
    /// In the order of their names.
    pub presets: Vec<Record>,
    pub notices: Vec<Notice>,
    /// Artifacts that a run set out to write. If it was killed, the next one removes those that it does not want.
    pub pending: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    pub kind: AssetKind,
    /// Several packs may have the very same preset.
    pub packs: BTreeSet<Pack>,
    fingerprint: String,
    /// Of a preset of this run.
    #[serde(skip)]
    has_jpeg: bool,
    /// The artifact for each target that was tried, if it has one.
    pub artifacts: BTreeMap<Target, Option<String>>,
}

impl Record {
    pub fn new(
        path: String,
        kind: AssetKind,
        pack: Pack,
        fingerprint: String,
        artifacts: BTreeMap<Target, Option<String>>,
    ) -> Self {
        Self { path, kind, packs: [pack].into(), fingerprint, has_jpeg: false, artifacts }
    }

    pub fn with_images(self, images: &[Arc<Image>]) -> Self {
        Self { has_jpeg: images.iter().any(|image| image.shipped == Shipped::Jpeg), ..self }
    }

    /// For a record whose pack has no known root.
    pub fn may_be_same_preset(&self, old: &Self) -> bool {
        migrations::may_match_fingerprint(&self.fingerprint, self.has_jpeg, &old.fingerprint)
    }

    pub fn is_same_preset(&self, old: &Self) -> bool {
        migrations::matches_fingerprint(&self.fingerprint, &old.fingerprint)
    }
}

impl Manifest {
    pub fn new(host: HostName) -> Self {
        Self { schema: SCHEMA, host, presets: Vec::new(), notices: Vec::new(), pending: Vec::new() }
    }

    /// `None` if it is missing or damaged.
    pub fn read(folder: &Folder) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Head {
            schema: u32,
        }
        let Some(text) = folder.read(PATH) else { return Ok(None) };
        let manifest = Self::parse(&text);
        let schema = manifest.as_ref().map(|manifest| manifest.schema);
        let schema = schema.or_else(|| serde_json::from_slice(&text).ok().map(|head: Head| head.schema));
        ensure!(schema <= Some(SCHEMA), "`{}` was written by a newer shaderfx", folder.path().display());
        Ok(manifest)
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        let is_artifact = |path: &str| {
            Format::of(path).is_some() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        let current = serde_json::from_slice(text).ok().filter(|manifest: &Self| manifest.schema >= SCHEMA);
        let migrate = || serde_json::from_value(migrations::migrate(serde_json::from_slice(text).ok()?)?).ok();
        current.or_else(migrate).filter(|manifest| manifest.artifacts().all(is_artifact))
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.put(PATH, &Format::Json.value(self))
    }

    /// Every artifact that may be in the folder.
    pub fn artifacts(&self) -> impl Iterator<Item = &str> {
        let recorded = self.presets.iter().flat_map(|record| record.artifacts.values().flatten());
        recorded.chain(&self.pending).map(String::as_str)
    }
}
