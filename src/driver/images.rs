//! The lookup textures of a build, each decoded once, through the cache.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use crate::base::hash::Hash;
use crate::base::memo::Memo;
use crate::base::{Code, diagnostic, limits};
use crate::files::Files;
use crate::front::texture::Decoded;
use crate::model::{Image, LookupFile, Preset, Value};

/// A picture, or what is wrong with its file.
type ImageResult = Result<Arc<Image>, String>;

pub struct Images<'a>(FxHashMap<&'a Path, ImageResult>);

impl<'a> Images<'a> {
    pub fn decode(presets: impl Iterator<Item = &'a Preset>, files: &Files, cache: Option<&Cache>) -> Self {
        let paths: FxHashSet<&Path> = presets.flat_map(|preset| &preset.lookup_files).map(|file| &*file.path).collect();
        let by_content: Memo<Hash, Result<Decoded, String>> = Memo::default();
        let decode = |path: &Path| {
            let bytes = files.read(path, limits::TEXTURE_FILE_BYTES).map_err(|error| error.message)?;
            let hash = Hash::of(&bytes);
            let Decoded { width, height, shipped, hash } = by_content.get(&hash, || decode(&bytes, hash, cache))?;
            Ok(Arc::new(Image { width, height, shipped, hash, source: path.to_owned() }))
        };
        Self(paths.into_iter().par_bridge().map(|path| (path, decode(path))).collect())
    }

    pub fn of(&self, preset: &Preset) -> diagnostic::Result<Vec<Arc<Image>>> {
        let image = |LookupFile { path, place }: &LookupFile| {
            let name = path.file_name().unwrap_or_default().display();
            let explain = |why| place.error(Code::BadTexture, format!("cannot use the texture `{name}`: {why}"));
            self.0[path.as_path()].clone().map_err(explain)
        };
        preset.lookup_files.iter().map(image).collect()
    }

    /// The value of every uniform that may hold the size of one of a preset's lookup textures. Sorted.
    pub fn sizes(&self, preset: &Preset) -> Vec<Value> {
        let mut values = Vec::new();
        for (index, image) in self.of(preset).unwrap_or_default().iter().enumerate() {
            let [width, height] = [image.width as f32, image.height as f32];
            let size = [width, height, 1.0 / width, 1.0 / height];
            values.extend(preset.graph.names.lookup_size_names(index).into_iter().map(|name| Value::new(name, &size)));
        }
        values.sort();
        values
    }
}

fn decode(bytes: &[u8], hash: Hash, cache: Option<&Cache>) -> Result<Decoded, String> {
    let key = ("texture", hash);
    cache.and_then(|cache| cache.get(&key)).unwrap_or_else(|| {
        let decoded = Decoded::new(bytes);
        cache.inspect(|cache| cache.put(&key, &decoded));
        decoded
    })
}
