//! The result of a build.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Found, LicenseInfo, Loader, Selection};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::target::Target;
use crate::files::Files;
use crate::fixed_function::console;
use crate::front::Loaded;
use crate::graph::PlannedGraph;
use crate::hosts::{ArtifactSource, AssetSource, Host, HostName, Packaging, Sink};
use crate::model::{Asset, AssetKind, Audits, Image, Preset};

pub struct Build {
    pub selection: Selection,
    /// Empty for a console.
    pub dialects: Vec<Dialect>,
    pub host: HostName,
    /// In the order of their names.
    pub presets: Vec<Built>,
    /// Those that the selection has besides, and whose licences it refuses.
    pub refused: Vec<(Found, Arc<LicenseInfo>)>,
    /// Empty unless the options ask for them.
    pub audits: Audits,
    pub shaders: Tally,
    pub loader: Loader,
}

/// Of distinct shaders.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub compiled: usize,
    pub cached: usize,
}

/// One asset.
pub struct Built {
    pub found: Found,
    pub kind: AssetKind,
    /// With the patches that it was read through.
    pub files: Arc<Files>,
    /// `None` if it cannot be read, or has nothing to draw.
    pub source: Option<Box<dyn AssetSource>>,
    /// About its path among the others.
    pub path_warning: Option<Diagnostic>,
    pub licenses: Arc<LicenseInfo>,
    /// One for each of its lookup textures, unless one is bad.
    pub images: Vec<Arc<Image>>,
    pub outcomes: Vec<(Target, Outcome)>,
    /// The names of the patches that changed its files.
    pub patches: Vec<String>,
    /// The same asset in the dialects that have other patches than the first.
    pub patched: Vec<Built>,
}

/// One asset for one target.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It has an artifact; with a plan, if it has passes.
    Converted(Option<Arc<PlannedGraph>>),
    Failed(Arc<[Diagnostic]>),
    /// It asks more than a profile gives.
    Unfit(Arc<PlannedGraph>, Arc<[Diagnostic]>),
    /// A file of parameter values with no passes, or with no block for the host.
    Skipped,
}

impl Outcome {
    pub fn from_error(error: Diagnostic) -> Self {
        Self::Failed([error].into())
    }

    /// The passes, whether or not they fit.
    pub fn get_planned(&self) -> Option<&PlannedGraph> {
        match self {
            Self::Converted(Some(planned)) | Self::Unfit(planned, _) => Some(planned),
            Self::Converted(None) | Self::Failed(_) | Self::Skipped => None,
        }
    }

    pub fn has_artifact(&self) -> bool {
        matches!(self, Self::Converted(_))
    }
}

impl Built {
    pub fn get_asset(&self) -> Option<&dyn Asset> {
        self.source.as_deref().map(AssetSource::as_asset)
    }

    pub fn get_loaded(&self) -> Option<&Loaded> {
        self.source.as_ref()?.get_graph()
    }

    pub fn preset(&self) -> Option<&Preset> {
        self.get_loaded().map(|loaded| &loaded.preset)
    }

    pub fn outcome(&self, target: Target) -> Option<&Outcome> {
        self.outcomes.iter().find(|(own, _)| *own == target).map(|(_, outcome)| outcome)
    }

    /// The asset as it was read for one target.
    pub fn in_target(&self, target: Target) -> &Self {
        self.patched.iter().find(|built| built.outcome(target).is_some()).unwrap_or(self)
    }

    /// In the newest dialect that has passes, of those that were read as [`Self::source`] was.
    pub fn get_newest_planned(&self) -> Option<&PlannedGraph> {
        let is_own = |target: Target| self.patched.iter().all(|other| other.outcome(target).is_none());
        let mut own = self.outcomes.iter().rev().filter(|(target, _)| is_own(*target));
        own.find_map(|(_, outcome)| outcome.get_planned())
    }

    pub(super) fn add_patched(&mut self, other: Self) {
        self.outcomes.extend_from_slice(&other.outcomes);
        self.outcomes.sort_by_key(|&(target, _)| target);
        self.patched.push(other);
    }
}

pub fn get_packaging(host: HostName) -> &'static dyn Packaging {
    match host.get_host() {
        Host::Shaders(host) => host.get_parts().packaging,
        Host::Console(console) => console::get_packaging(console),
    }
}

impl Build {
    pub fn list_targets(&self) -> Vec<Target> {
        self.host.iterate_targets(&self.dialects).collect()
    }

    pub fn get_packaging(&self) -> &'static dyn Packaging {
        get_packaging(self.host)
    }

    pub fn artifact_path(&self, built: &Built, target: Target, format: Format) -> String {
        self.get_packaging().get_artifact_path(built.found.name(), target, format)
    }

    /// One for each dialect in which the asset's passes converted and fit.
    pub fn artifacts<'a>(&'a self, built: &'a Built, format: Format) -> impl Iterator<Item = ArtifactSource<'a>> {
        built.outcomes.iter().filter_map(move |&(target, ref outcome)| {
            let Outcome::Converted(Some(planned)) = outcome else { return None };
            let built = built.in_target(target);
            Some(ArtifactSource {
                path: self.artifact_path(built, target, format),
                file_name: built.found.relative.rsplit('/').next()?,
                source_path: &built.found.path,
                preset: built.preset()?,
                planned,
                images: &built.images,
                files: &built.files,
            })
        })
    }

    /// Writes every artifact, and returns the paths of the shared files that they name.
    pub fn write_artifacts(&self, format: Format, sink: &dyn Sink) -> anyhow::Result<FxHashSet<String>> {
        let sources = Vec::from_iter(self.presets.iter().flat_map(|built| self.artifacts(built, format)));
        let mut shared_paths = self.get_packaging().write(&sources, format, sink)?;
        for built in &self.presets {
            for &(target, _) in built.outcomes.iter().filter(|(_, outcome)| outcome.has_artifact()) {
                if let Some(source) = &built.in_target(target).source {
                    shared_paths.extend(source.write_own_artifact(
                        &self.artifact_path(built, target, format),
                        target,
                        format,
                        sink,
                    )?);
                }
            }
        }
        Ok(shared_paths)
    }

    /// Every file on disk that it read, sorted.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let consulted = self.loader.files.consulted_on_disk().into_iter().map(|(path, _)| path);
        let store = self.selection.store();
        let presets = self.presets.iter().map(|built| store.zip_of(&built.found.path).unwrap_or(&built.found.path));
        let mut inputs: Vec<PathBuf> = consulted.chain(presets.map(PathBuf::from)).collect();
        inputs.retain(|path| path.is_file());
        inputs.sort();
        inputs.dedup();
        inputs
    }
}
