//! How a host's artifacts lie in an output directory.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::artifact::shared::DataFile;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::base::target::Target;
use crate::files::Files;
use crate::graph::PlannedGraph;
use crate::model::{Image, Preset};

pub trait Packaging: Sync {
    /// `None` if an output directory may hold every dialect, each in a subdirectory. Otherwise an artifact's path has no
    /// dialect in it, and a run takes one of these, by default the first. It is empty for a host with no GLSL.
    fn get_single_dialects(&self) -> Option<&'static [Dialect]> {
        None
    }

    /// Whether it reads the pack's own files. They must then be on disk, and artifacts go beside them by default.
    fn reads_pack(&self) -> bool {
        false
    }

    /// Writes each artifact, after the [shared](crate::artifact::shared) files that it names. Returns the paths of those.
    fn write(&self, sources: &[ArtifactSource], format: Format, sink: &dyn Sink) -> anyhow::Result<FxHashSet<String>>;

    /// Whether it wrote this file. Nothing else is ever replaced or removed.
    fn is_artifact(&self, path: &str, text: &[u8], format: Format) -> bool;

    /// For artifacts beside their presets: whether this one was written for the preset of this file name, and is no
    /// copy of another. `is_usual_name` says that presets are mostly named so.
    fn is_artifact_of(&self, _file_name: &str, _is_usual_name: bool, _text: &[u8], _format: Format) -> bool {
        false
    }

    /// A file that it makes of the texts of all the directory's artifacts, in the order of their sources' paths.
    fn gather(&self, _texts: &mut dyn Iterator<Item = Vec<u8>>) -> anyhow::Result<Option<Gathered>> {
        Ok(None)
    }

    /// The files that go beside the index. `None` for a host that needs no index either.
    fn list_runtime_files(&self, _format: Format) -> Option<Vec<DataFile>> {
        None
    }

    fn get_artifact_path(&self, name: &str, target: Target, format: Format) -> String {
        let file = format!("{name}.{}", format.extension());
        if self.get_single_dialects().is_some() { file } else { format!("{target}/{file}") }
    }
}

/// Takes the files of the output, by their relative paths.
pub trait Sink: Sync {
    fn put(&self, path: &str, bytes: &[u8]) -> anyhow::Result<()>;

    /// Whether the file is there already, with bytes of this hash.
    fn holds(&self, _path: &str, _hash: Hash) -> bool {
        false
    }
}

pub struct Gathered {
    pub path: String,
    /// The host's file of that name always has the same first line.
    pub text: String,
}

/// All that goes into the artifact of one pass graph in one dialect.
pub struct ArtifactSource<'a> {
    /// Of the artifact.
    pub path: String,
    /// The name of the preset's own file.
    pub file_name: &'a str,
    pub source_path: &'a Path,
    pub preset: &'a Preset,
    pub planned: &'a PlannedGraph,
    /// One for each of the source graph's lookup textures.
    pub images: &'a [Arc<Image>],
    pub files: &'a Files,
}
