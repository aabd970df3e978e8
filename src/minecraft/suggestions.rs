//! "Did you mean" hints with a bound on their total cost, since each compares a name with every candidate.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::limits;
use crate::base::near::{did_you_mean, nearest};

/// The edit distance takes time quadratic in the length.
const MAX_NAME_BYTES: usize = 128;

#[derive(Default)]
pub struct Suggester {
    comparison_count: AtomicUsize,
}

impl Suggester {
    /// The end of a message. It is empty once [`limits::PACK_NAME_COMPARISONS`] is reached.
    pub fn suggest<'a>(&self, name: &str, candidates: impl ExactSizeIterator<Item = &'a String>) -> String {
        let total = self.comparison_count.fetch_add(candidates.len(), Ordering::Relaxed) + candidates.len();
        if total > limits::PACK_NAME_COMPARISONS || name.len() > MAX_NAME_BYTES {
            return String::new();
        }
        did_you_mean(nearest(name, candidates.map(String::as_str)))
    }
}
