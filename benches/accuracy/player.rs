//! Draws presets with the player, each distinct picture once.

use std::collections::HashSet;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use shaderfx::harness::Hash;
use shaderfx::harness::{Batch, Job, Love, Mode};

use crate::converted::Converted;
use crate::store::{Drawn, Store, scene_key};

pub struct Player<'a> {
    pub love: &'a Love,
    pub converted: &'a Converted,
    pub store: &'a Store,
}

impl Player<'_> {
    pub fn batch(&self, mode: Mode) -> Batch<'_> {
        Batch { love: self.love, mode, folder: &self.converted.folder, time_limit: self.store.time_limit }
    }

    pub fn draw(&self, mode: Mode, jobs: &[Job]) -> Result<Vec<Drawn>> {
        let key = |job: &Job| {
            let artifact = self.converted.artifact(&job.preset, job.dialect);
            Ok(Hash::of_value(&(artifact, self.converted.player, mode, &job.without, scene_key(&job.scene)?)))
        };
        let keys = jobs.iter().map(key).collect::<Result<Vec<_>>>()?;
        let converted = |job: &Job| self.converted.artifact(&job.preset, job.dialect).is_some();
        let mut seen = HashSet::new();
        let is_due = |(job, key): &(Job, Hash)| converted(job) && self.store.get(*key).is_none() && seen.insert(*key);
        let (due, due_keys): (Vec<_>, Vec<_>) = jobs.iter().cloned().zip(keys.iter().copied()).filter(is_due).unzip();
        let progress = ProgressBar::new(due.len() as u64);
        self.batch(mode).draw(&due, |index, outcome| {
            progress.inc(1);
            self.store.put(due_keys[index], outcome.map(|drawing| drawing.picture))
        })?;
        progress.finish_and_clear();
        let drawn = |(job, key)| match converted(job) {
            true => self.store.get(key).context("the picture has gone"),
            false => Ok(Err("the preset did not convert".to_owned())),
        };
        jobs.iter().zip(keys).map(drawn).collect()
    }
}
