//! A table that computes each value once, whichever thread asks first.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, RwLock};

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RwLock<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `compute` must not ask this table for the same key: it would wait for itself.
    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let known = match self.0.read().expect("no panic under the lock").get(key) {
            Some(cell) => match cell.get() {
                Some(value) => return value.clone(),
                None => Some(Arc::clone(cell)),
            },
            None => None,
        };
        let cell = known.unwrap_or_else(|| {
            Arc::clone(self.0.write().expect("no panic under the lock").entry(key.to_owned()).or_default())
        });
        cell.get_or_init(compute).clone()
    }

    /// Every finished entry, in no particular order.
    pub fn entries(&self) -> Vec<(K, V)>
    where
        K: Clone,
    {
        let table = self.0.read().expect("no panic under the lock");
        table.iter().filter_map(|(key, cell)| Some((key.clone(), cell.get()?.clone()))).collect()
    }
}
