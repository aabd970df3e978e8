//! Runs librashader's Vulkan runtime, in `benches/reference`, and keeps what it draws.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use shaderfx::harness::{Hash, Scene};

use crate::flatten::Flat;
use crate::process::run_with_timeout;
use crate::store::{Drawn, Store, scene_key};

pub struct Reference<'a> {
    pub program: PathBuf,
    pub store: &'a Store,
}

impl Reference<'_> {
    pub fn draw(&self, flat: &Flat, scene: &Scene) -> Result<Drawn> {
        let key = Hash::of_value(&(flat.key, scene_key(scene)?));
        if self.store.get(key).is_none() {
            let scratch = tempfile::tempdir()?;
            match self.run(flat, scene, scratch.path())? {
                Ok(picture) => self.store.put(key, Ok(image::open(picture)?.into_rgb8()))?,
                Err(problem) => self.store.put(key, Err(problem))?,
            }
        }
        self.store.get(key).context("the picture has gone")
    }

    fn run(&self, flat: &Flat, scene: &Scene, scratch: &Path) -> Result<Drawn> {
        let [preset, picture, log] = ["flat.slangp", "out.png", "log"].map(|name| scratch.join(name));
        fs::write(&preset, &flat.text)?;
        let mut command = Command::new(&self.program);
        command.arg(preset).args(&scene.inputs).arg("--out").arg(&picture).stderr(File::create(&log)?);
        command.args([format!("--frames={}", scene.frames), format!("--first-frame={}", scene.first_frame)]);
        command.env("RUST_BACKTRACE", "0").args(scene.sizes.iter().map(|size| format!("--size={size}")));
        command.args(scene.values.iter().map(|(id, value)| format!("--set={id}={value}")));
        Ok(match run_with_timeout(&mut command, self.store.time_limit)? {
            Ok(()) => Ok(picture),
            Err(problem) => Err(format!("{problem}: {}", fs::read_to_string(log)?.trim())),
        })
    }
}
