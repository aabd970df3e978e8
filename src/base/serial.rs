//! The identity of a value that many presets share.

use std::sync::atomic::{AtomicU64, Ordering};

/// Unique in the process. Which value gets which number depends on the threads, so no output may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Serial(u64);

impl Serial {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
