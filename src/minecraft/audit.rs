//! Audits packs, through the workers and the cache.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::compile::{Job, Message};
use super::{Pack, programs};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Severity};
use crate::base::hash::Hash;
use crate::base::memo::Memo;
use crate::base::text::count;

/// The worker processes and the disk cache, which the driver owns.
pub trait AuditServices: Sync {
    /// Fails if no worker can be started. The inner error has the messages of a worker that terminated early.
    fn run_job(&self, job: Job) -> io::Result<Result<Vec<Message>, Vec<Message>>>;
    fn read_cache<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T>;
    fn write_cache(&self, key: &impl Serialize, value: &impl Serialize);
    /// Evicts entries until the cache is within its size limit.
    fn trim_cache(&self);
}

#[derive(Serialize, Deserialize)]
struct CachedDiagnostic {
    severity: Severity,
    /// serde rejects a `Path` that is not UTF-8.
    file: OsString,
    line: u32,
    code: Code,
    message: String,
}

impl From<Diagnostic> for CachedDiagnostic {
    fn from(Diagnostic { severity, place, code, message }: Diagnostic) -> Self {
        Self { severity, file: place.file.as_os_str().into(), line: place.line, code, message }
    }
}

impl From<CachedDiagnostic> for Diagnostic {
    fn from(CachedDiagnostic { severity, file, line, code, message }: CachedDiagnostic) -> Self {
        Self { severity, place: Place { file: Path::new(&file).into(), line }, code, message }
    }
}

/// Compiles each distinct program once.
pub struct Auditor<S> {
    services: S,
    known: Memo<Hash, Arc<[Message]>>,
    /// The number of programs that were not in the cache.
    compiled: AtomicUsize,
    /// The number of stage files that were compiled, now or for the cache.
    checked_stage_count: AtomicUsize,
    /// A worker died, and might not do so again.
    is_uncertain: AtomicBool,
    failure: Mutex<Option<io::Error>>,
}

impl<S: AuditServices> Auditor<S> {
    pub fn new(services: S) -> Self {
        Self {
            services,
            known: Memo::default(),
            compiled: 0.into(),
            checked_stage_count: 0.into(),
            is_uncertain: false.into(),
            failure: None.into(),
        }
    }

    /// All diagnostics of `pack`, with those that need its programs compiled.
    pub fn audit(&self, pack: &Pack) -> io::Result<Vec<Diagnostic>> {
        let key = ("minecraft pack", pack.hash(), pack.folder.as_os_str());
        let (diagnostics, stage_count): (Vec<CachedDiagnostic>, usize) = match self.services.read_cache(&key) {
            Some(cached) => cached,
            None => {
                let result = programs::check_programs(pack, &|job| self.compile(job));
                self.failure.lock().expect("no panic under the lock").take().map_or(Ok(()), Err)?;
                let entry = (result.diagnostics.into_iter().map(Into::into).collect(), result.compiled_stage_count);
                self.keep(&key, &entry);
                self.services.trim_cache();
                entry
            }
        };
        self.checked_stage_count.fetch_add(stage_count, Ordering::Relaxed);
        Ok(diagnostics.into_iter().map(Into::into).chain(pack.diagnostics.iter().cloned()).collect())
    }

    /// Prints the totals of `packs`, which have been audited.
    pub fn print_summary(&self, out: &mut impl io::Write, packs: &[Pack]) -> io::Result<()> {
        let total = |noun, number: fn(&Pack) -> usize| count(packs.iter().map(number).sum(), noun);
        let programs = total("program", |pack| pack.programs.len());
        let options = total("option", |pack| pack.options.by_name.len());
        let profiles = total("profile", |pack| pack.profiles.len());
        let stages = total("stage", |pack| pack.programs.iter().map(|program| program.stages.len()).sum());
        let packs = count(packs.len(), "Minecraft pack");
        let compiled = count(self.compiled.load(Ordering::Relaxed), "distinct program");
        writeln!(out, "{packs}, {programs}, {options}, {profiles}: {compiled} compiled")?;
        writeln!(out, "{} of {stages} checked", self.checked_stage_count.load(Ordering::Relaxed))
    }

    fn keep(&self, key: &impl Serialize, value: &impl Serialize) {
        if !self.is_uncertain.load(Ordering::Relaxed) {
            self.services.write_cache(key, value);
        }
    }

    fn compile(&self, job: Job) -> Arc<[Message]> {
        let hash = Hash::of_value(&(&job.stages, job.links_separately));
        let key = ("minecraft program", hash);
        let ask = || {
            self.compiled.fetch_add(1, Ordering::Relaxed);
            let answer = self.services.run_job(job);
            self.is_uncertain.fetch_or(!matches!(answer, Ok(Ok(_))), Ordering::Relaxed);
            let messages = match answer {
                Ok(Ok(messages) | Err(messages)) => messages,
                Err(error) => {
                    *self.failure.lock().expect("no panic under the lock") = Some(error);
                    Vec::new()
                }
            };
            self.keep(&key, &messages);
            messages
        };
        self.known.get(&hash, || self.services.read_cache(&key).unwrap_or_else(ask).into())
    }
}
