//! Counts what a finished program asks of a device.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variables;
use crate::base::Stage;
use crate::ir::{Constant, Id, Inst, Module, Op, Storage, UniformName};
use crate::model::{Feed, ProgramNeeds, Sampler, Uniform};

pub fn count(
    fragment: &Module,
    variables: &Variables,
    uniforms: &[(&UniformName, Uniform)],
    samplers: &[Sampler],
) -> ProgramNeeds {
    let vector_of: FxHashMap<&UniformName, &str> =
        uniforms.iter().map(|(name, uniform)| (*name, &*uniform.vector)).collect();
    let vectors = |stage: Stage| {
        let mut packed = FxHashSet::default();
        let mut states = 0;
        for (_, storage) in &variables[stage] {
            match storage {
                Storage::Uniform(name) => _ = packed.insert(vector_of[name]),
                // The state vector of an atlas or a plane is always read; the others only under a switch.
                Storage::State(name) if name.atlas || name.plane.is_some() => states += 1,
                _ => {}
            }
        }
        packed.len() as u32 + states
    };
    let is_varying = |storage: &Storage| matches!(storage, Storage::Input(slot) if slot.builtin.is_none());
    let varyings = variables.fragment.iter().filter(|(_, storage)| is_varying(storage));
    let vertex_samplers = variables.vertex.iter().filter(|(_, storage)| matches!(storage, Storage::Sampler(_)));
    let of_sprites = if matches!(fragment.feed, Feed::Sprites { .. }) { Feed::SPRITE_VECTORS } else { 0 };
    ProgramNeeds {
        vertex_vectors: vectors(Stage::Vertex) + of_sprites,
        fragment_vectors: vectors(Stage::Fragment),
        switch_vectors: samplers.iter().filter(|sampler| sampler.state.is_some() && !sampler.is_emulated()).count()
            as u32,
        varyings: rows(&varyings.map(|&(variable, _)| fragment.ty(variable).size()).collect::<Vec<_>>()),
        samplers: samplers.len() as u32,
        vertex_samplers: vertex_samplers.count() as u32,
        derivatives: fragment.code().any(|inst| matches!(inst.op, Op::DPdx | Op::DPdy | Op::Fwidth)),
        appendix_a: None,
    }
}

pub fn distinct_numbers(module: &Module) -> u32 {
    let mut is_seen = module.values.filled(false);
    let mut pending: Vec<Id> = module.code().flat_map(Inst::operands).copied().collect();
    let mut count = 0;
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_seen[id], true) {
            continue;
        }
        match module.as_constant(id) {
            Some(Constant::Bits(_)) => count += 1,
            Some(Constant::Composite(parts)) => pending.extend(parts.iter()),
            Some(Constant::Switch(_)) | None => pending.extend(module.initializer(id)),
        }
    }
    count
}

/// The `vec4` rows that varyings of these sizes take, packed as GLSL ES requires of a driver.
pub fn rows(sizes: &[u32]) -> u32 {
    let [ones, twos, threes, fours] = [1, 2, 3, 4].map(|size| sizes.iter().filter(|&&own| own == size).count() as u32);
    let ones_not_beside_a_three = ones.saturating_sub(threes);
    fours + threes + (2 * twos + ones_not_beside_a_three).div_ceil(4)
}
