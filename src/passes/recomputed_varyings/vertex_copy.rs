//! Runs a whole vertex stage in the fragment stage. A driver removes the work of the outputs that remain varyings.

use rustc_hash::FxHashMap;

use crate::base::compile_error::Result;
use crate::ir::{Builder, Id, Memory, Module, Slot, Storage};
use crate::passes::stage_io::{corner_input, detach};
use crate::passes::varyings::Varying;

/// The vertex stage, inside the fragment stage's module.
pub struct VertexCopy {
    main: Id,
    position: Id,
    inputs: Vec<(Id, Slot)>,
    /// The globals that `main` writes, with their initial values.
    initial_values: Vec<(Id, Id)>,
    /// By their ids in the vertex stage.
    ids: FxHashMap<Id, Id>,
}

impl VertexCopy {
    pub fn new(vertex: &Module, fragment: &mut Module) -> Result<Self> {
        let mut vertex = vertex.clone();
        let interface = detach(&mut vertex);
        let (memory, ids) = (Memory::new(&vertex), fragment.merge(&vertex));
        let written = vertex.used_variables().into_iter();
        let written = written.filter(|(id, storage)| *storage == Storage::Private && !memory.is_unwritten(*id));
        Ok(Self {
            main: ids[&vertex.entry],
            position: ids[&interface.find_position()?],
            inputs: interface.inputs.into_iter().map(|(input, slot)| (ids[&input], slot)).collect(),
            initial_values: written.filter_map(|(id, _)| Some((ids[&id], fragment.initializer(ids[&id])?))).collect(),
            ids,
        })
    }

    /// The w of the position that the last [`Self::evaluate`] gave.
    pub fn load_w(&self, b: &mut Builder) -> Id {
        let position = b.load(self.position);
        let w = b.part(position, 3);
        let copy = b.local_copy(w);
        b.load(copy)
    }

    /// Returns the value of each varying at `corner`.
    pub fn evaluate(&self, b: &mut Builder, corner: Id, varyings: &[Varying]) -> Result<Vec<Id>> {
        self.initial_values.iter().for_each(|&(variable, value)| b.store(variable, value));
        for &(input, slot) in &self.inputs {
            let value = corner_input(b, input, slot, corner)?;
            b.store(input, value);
        }
        b.call(self.main, &[]);
        let load_output = |varying: &Varying| {
            let value = varying.load_sent_value(b, self.ids[&varying.sender()]);
            // SPIRV-Cross would otherwise read the output after the next call has overwritten it.
            let copy = b.local_copy(value);
            b.load(copy)
        };
        Ok(varyings.iter().map(load_output).collect())
    }
}
