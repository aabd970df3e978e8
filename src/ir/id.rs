//! The names of a module's values, and tables by them.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A value, a variable, a function or a block of one module. A later one is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(NonZeroU32);

impl Id {
    /// SPIR-V counts from 1.
    pub(super) fn of_word(word: u32) -> Self {
        Self(NonZeroU32::new(word).expect("SPIR-V has no id 0"))
    }

    fn at(position: usize) -> Self {
        Self::of_word(position as u32 + 1)
    }

    fn position(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// An entry for each id that a module had when the table was made.
#[derive(Clone, Debug)]
pub struct IdMap<T>(Vec<T>);

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> IdMap<T> {
    /// `None` for a later id.
    pub fn get(&self, id: Id) -> Option<&T> {
        self.0.get(id.position())
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<T> {
        (0..self.0.len()).map(Id::at)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    pub fn map<U>(&self, mut entry: impl FnMut(Id, &T) -> U) -> IdMap<U> {
        IdMap(self.ids().zip(&self.0).map(|(id, value)| entry(id, value)).collect())
    }

    /// A table of the same ids, with this entry for each.
    pub fn filled<U: Clone>(&self, entry: U) -> IdMap<U> {
        IdMap(vec![entry; self.0.len()])
    }

    pub(super) fn push(&mut self, entry: T) -> Id {
        self.0.push(entry);
        Id::at(self.0.len() - 1)
    }

    /// Adds default entries up to `id`, and returns that one.
    pub(super) fn grow_to(&mut self, id: Id) -> &mut T
    where
        T: Default,
    {
        if self.0.len() <= id.position() {
            self.0.resize_with(id.position() + 1, T::default);
        }
        &mut self[id]
    }
}

impl<T> Index<Id> for IdMap<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.0[id.position()]
    }
}

impl<T> IndexMut<Id> for IdMap<T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id.position()]
    }
}
