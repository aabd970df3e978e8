//! Which line led the readers to which file.
//!
//! While files are traced, a missing one is noted and reads as empty, so that the readers go on to the next.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::base::diagnostic::{Diagnostic, Place};

#[derive(Default)]
pub struct Trace {
    links: Mutex<BTreeSet<(Place, PathBuf)>>,
    broken: Mutex<BTreeSet<Diagnostic>>,
}

impl Trace {
    pub(super) fn link(&self, from: &Place, to: &Path) {
        self.links.lock().expect("no panic under the lock").insert((from.clone(), to.to_owned()));
    }

    pub(super) fn stand_in_for(&self, missing: Diagnostic) -> PathBuf {
        self.broken.lock().expect("no panic under the lock").insert(missing);
        PathBuf::new()
    }

    pub fn is_stand_in(path: &Path) -> bool {
        path.as_os_str().is_empty()
    }

    /// Each line that names a file, with that file, in the order of the lines.
    pub fn links(&self) -> BTreeSet<(Place, PathBuf)> {
        self.links.lock().expect("no panic under the lock").clone()
    }

    /// The errors for the files that were missed since the last call.
    pub fn take_broken(&self) -> BTreeSet<Diagnostic> {
        std::mem::take(&mut self.broken.lock().expect("no panic under the lock"))
    }
}
