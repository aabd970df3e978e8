//! The two stages of a shader.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    pub const BOTH: [Self; 2] = [Self::Vertex, Self::Fragment];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PerStage<T> {
    pub vertex: T,
    pub fragment: T,
}

impl<T> PerStage<T> {
    pub fn new(mut make: impl FnMut(Stage) -> T) -> Self {
        Self { vertex: make(Stage::Vertex), fragment: make(Stage::Fragment) }
    }

    /// Stops at the first failure.
    pub fn try_new<E>(mut make: impl FnMut(Stage) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { vertex: make(Stage::Vertex)?, fragment: make(Stage::Fragment)? })
    }

    /// The vertex stage's first.
    pub fn both(&self) -> [&T; 2] {
        [&self.vertex, &self.fragment]
    }

    pub fn both_mut(&mut self) -> [&mut T; 2] {
        [&mut self.vertex, &mut self.fragment]
    }
}

impl<T> Index<Stage> for PerStage<T> {
    type Output = T;

    fn index(&self, stage: Stage) -> &T {
        match stage {
            Stage::Vertex => &self.vertex,
            Stage::Fragment => &self.fragment,
        }
    }
}

impl<T> IndexMut<Stage> for PerStage<T> {
    fn index_mut(&mut self, stage: Stage) -> &mut T {
        match stage {
            Stage::Vertex => &mut self.vertex,
            Stage::Fragment => &mut self.fragment,
        }
    }
}
