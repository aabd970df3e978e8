//! Recent results by a hash of their inputs. The size is bounded, so memory does not grow with a pack.

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::hash::Hash;

const CAPACITY_BYTES: u64 = 8 << 20;
const ESTIMATED_ENTRY_COUNT: usize = 1_024;
const ENTRY_OVERHEAD_BYTES: usize = 128;

pub type ResultCache<V> = Cache<Hash, V, HeapSize<V>>;

/// Returns the bytes that a value holds on the heap.
#[derive(Clone)]
pub struct HeapSize<V>(fn(&V) -> usize);

impl<V> Weighter<Hash, V> for HeapSize<V> {
    fn weight(&self, _: &Hash, value: &V) -> u64 {
        (ENTRY_OVERHEAD_BYTES + self.0(value)) as u64
    }
}

pub fn create_result_cache<V: Clone>(get_heap_size: fn(&V) -> usize) -> ResultCache<V> {
    Cache::with_weighter(ESTIMATED_ENTRY_COUNT, CAPACITY_BYTES, HeapSize(get_heap_size))
}
