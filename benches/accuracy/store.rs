//! Keeps pictures and failures on disk, each under the hash of all that decides it, so that a run can be resumed.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use image::{ImageFormat, RgbImage};
use shaderfx::harness::Hash;
use shaderfx::harness::{Outcome, Scene, psnr};

/// A picture on disk, or why there is none.
pub type Drawn = Outcome<PathBuf>;

pub struct Store {
    pub folder: PathBuf,
    /// For each picture. A failure is tried again under another limit.
    pub time_limit: Duration,
}

impl Store {
    fn picture(&self, key: Hash) -> PathBuf {
        self.folder.join(format!("{key}.png"))
    }

    fn failure(&self, key: Hash) -> PathBuf {
        self.folder.join(format!("{key}-{}.txt", self.time_limit.as_secs()))
    }

    pub fn get(&self, key: Hash) -> Option<Drawn> {
        let picture = self.picture(key);
        if picture.exists() { Some(Ok(picture)) } else { fs::read_to_string(self.failure(key)).ok().map(Err) }
    }

    pub fn put(&self, key: Hash, outcome: Outcome<RgbImage>) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let partial = tempfile::NamedTempFile::new_in(&self.folder)?;
        match &outcome {
            Ok(picture) => picture.save_with_format(&partial, ImageFormat::Png)?,
            Err(problem) => fs::write(&partial, problem)?,
        }
        partial.persist(if outcome.is_ok() { self.picture(key) } else { self.failure(key) })?;
        Ok(())
    }
}

/// The same for equal input pictures, wherever they lie.
pub fn scene_key(scene: &Scene) -> Result<Hash> {
    let inputs = scene.inputs.iter().map(|path| Ok(Hash::of(&fs::read(path)?))).collect::<Result<Vec<_>>>()?;
    Ok(Hash::of_value(&(inputs, &scene.sizes, scene.frames, scene.first_frame, &scene.values)))
}

/// The PSNR of two pictures, or why one of them is missing.
pub fn closeness(actual: &Drawn, expected: &Drawn) -> Result<Outcome<f64>> {
    Ok(match (actual, expected) {
        (Ok(actual), Ok(expected)) => Ok(psnr(&image::open(actual)?.into_rgb8(), &image::open(expected)?.into_rgb8())),
        (_, Err(problem)) => Err(format!("nothing to compare with: {problem}")),
        (Err(problem), _) => Err(format!("not drawn: {problem}")),
    })
}
