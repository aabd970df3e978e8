//! Passes and blocks as their sources describe them, for people to read.

use std::path::Path;

use serde::{Serialize, Serializer};

use super::{Filter, Graph, Scale, TargetFormat, WrapMode};
use crate::base::hash::Hash;
use crate::base::target::Console;
use crate::files::path;

#[derive(Serialize)]
pub struct PassSummary<'a> {
    pub shader: String,
    pub alias: Option<&'a str>,
    pub filter: Filter,
    pub wrap_mode: WrapMode,
    pub scale_x: Scale,
    pub scale_y: Scale,
    #[serde(serialize_with = "serialize_as_some")]
    pub format: TargetFormat,
    pub mipmap_input: bool,
    pub frame_count_mod: u32,
}

/// Manifests store a hash of the summary, in which the format is optional.
fn serialize_as_some<S: Serializer>(format: &TargetFormat, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_some(format)
}

/// One variant of a `fixed_function` block.
#[derive(Serialize)]
pub struct BlockSummary<'a> {
    pub consoles: &'a [Console],
    pub variant: &'a str,
    /// The stage of the engine, and what the function needs.
    pub uses: String,
}

impl BlockSummary<'_> {
    pub const COLUMNS: [&'static str; 3] = ["consoles", "variant", "uses"];

    pub fn to_row(&self) -> Vec<String> {
        let consoles = Vec::from_iter(self.consoles.iter().map(|console| console.name())).join(", ");
        vec![consoles, self.variant.into(), self.uses.clone()]
    }
}

impl Graph {
    /// Covers what the passes' code does not: their settings, the textures' samplers, and the parameters' numbers.
    pub fn settings_hash(&self) -> Hash {
        *self.settings_hash.get_or_init(|| {
            let passes = self.summaries(Path::new("")).map(|pass| PassSummary { shader: String::new(), ..pass });
            let lookups = self.lookups.iter().map(|lookup| {
                (lookup.name.as_str(), lookup.sampling.filter, lookup.sampling.wrap_mode, lookup.has_mipmaps())
            });
            Hash::of_value(&(passes.collect::<Vec<_>>(), lookups.collect::<Vec<_>>(), self.parameters.hash()))
        })
    }

    /// Shaders are named by their path from `root`.
    pub fn summaries(&self, root: &Path) -> impl Iterator<Item = PassSummary<'_>> {
        self.passes.iter().map(move |pass| PassSummary {
            shader: path::relative(root, pass.shader.path()),
            alias: pass.alias.as_deref(),
            filter: pass.declared.filter,
            wrap_mode: pass.declared.wrap_mode,
            scale_x: pass.target.scale_x,
            scale_y: pass.target.scale_y,
            format: pass.target.format,
            mipmap_input: pass.declared.mipmapped_input,
            frame_count_mod: pass.frame_count_mod,
        })
    }
}
