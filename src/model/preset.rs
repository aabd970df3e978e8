//! One thing that a game can load: a pass graph, with its own values and pictures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Asset, CodeUnit, Fingerprint, Graph, Parameter, Parameters, Value};
use crate::base::Serial;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::hash::Hash;

pub struct Preset {
    pub graph: Arc<Graph>,
    /// One for each of the graph's lookup textures.
    pub lookup_files: Vec<LookupFile>,
    /// The values that it sets, by the parameter's position, in order.
    pub values: Vec<(usize, f32)>,
    /// The files that describe it, besides its shaders.
    pub files: Vec<Arc<Path>>,
    /// Sorted, each once.
    pub warnings: Vec<Diagnostic>,
}

impl Preset {
    /// Each parameter that it sets, with the value.
    pub fn settings(&self) -> impl Iterator<Item = (&Parameter, f32)> {
        self.values.iter().map(|&(position, value)| (self.graph.parameters.at(position), value))
    }

    /// Of the parameter at `index`.
    pub fn get_value(&self, index: usize) -> f32 {
        let found = self.values.binary_search_by_key(&index, |&(own, _)| own);
        found.map_or(self.graph.parameters.at(index).initial, |found| self.values[found].1)
    }

    /// The value of every parameter, sorted.
    pub fn all_values(&self) -> Vec<Value> {
        let mut values = self.graph.parameters.defaults();
        for &(position, value) in &self.values {
            values[position] = Value::new(self.graph.parameters.at(position).id.to_string(), &[value]);
        }
        values.sort();
        values
    }
}

impl Asset for Preset {
    fn get_code_serial(&self) -> Serial {
        self.graph.serial
    }

    fn list_code(&self) -> Vec<CodeUnit<'_>> {
        let shaders = self.graph.passes.iter().map(|pass| &*pass.shader);
        shaders.map(|own| CodeUnit { serial: own.serial, files: &own.files, root_count: own.root_count }).collect()
    }

    fn list_other_files(&self) -> Vec<&Path> {
        self.lookup_files.iter().map(|file| &*file.path).chain(self.files.iter().map(|path| &**path)).collect()
    }

    fn get_parameters(&self) -> &Parameters {
        &self.graph.parameters
    }

    fn get_warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn get_fingerprint(&self) -> Fingerprint<'_> {
        let code = self.graph.passes.iter().map(|pass| pass.shader.code_hash).collect();
        Fingerprint { code, values: &self.values, settings: self.graph.settings_hash() }
    }
}

#[derive(Clone)]
pub struct LookupFile {
    pub path: PathBuf,
    /// The line that gives the path.
    pub place: Place,
}

/// A lookup texture's picture. It is read again to be shipped, so that memory does not follow the size of a pack.
#[derive(Debug)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub shipped: Shipped,
    /// Of the file that ships.
    pub hash: Hash,
    pub source: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shipped {
    /// Like the next, the source's own bytes.
    Png,
    Jpeg,
    /// As a PNG of 8 bits a channel.
    Converted,
}

impl Shipped {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png | Self::Converted => "png",
            Self::Jpeg => "jpg",
        }
    }
}
