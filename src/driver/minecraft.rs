//! Gives `minecraft` the selection, the workers and the cache.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Selection;
use super::cache::Cache;
use super::worker::Workers;
use crate::files::Files;
use crate::minecraft::{self, AuditServices, Auditor, Job, Message, Pack};

impl Selection {
    pub fn read_minecraft_packs(&self, files: &Files) -> anyhow::Result<Vec<Pack>> {
        let is_selected = |directory: &_| self.filter.admits(&self.name_of(directory));
        Ok(minecraft::read_packs(&self.walk(minecraft::is_stage)?, files, is_selected))
    }
}

struct Services<'a> {
    workers: &'a Workers,
    cache: Option<&'a Cache>,
}

pub fn create_minecraft_auditor<'a>(workers: &'a Workers, cache: Option<&'a Cache>) -> Auditor<impl AuditServices> {
    Auditor::new(Services { workers, cache })
}

impl AuditServices for Services<'_> {
    fn run_job(&self, job: Job) -> io::Result<Result<Vec<Message>, Vec<Message>>> {
        self.workers.ask_minecraft(job)
    }

    fn read_cache<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        self.cache?.get(key)
    }

    fn write_cache(&self, key: &impl Serialize, value: &impl Serialize) {
        self.cache.inspect(|cache| cache.put(key, value));
    }

    fn trim_cache(&self) {
        self.cache.inspect(|cache| cache.trim());
    }
}
