//! Gives the uniforms and samplers that a program reads their final names, the same in both stages.

mod arguments;
mod needs;

use std::collections::BTreeMap;

pub use arguments::ENTRY_WITH_ARGUMENTS;
pub use needs::rows as count_varying_vectors;
use rustc_hash::FxHashMap;

use super::{Lowered, Variant};
use crate::base::compile_error::Result;
use crate::base::{PerStage, Stage};
use crate::ir::{Id, Module, Rewrite, SamplerName, Storage, Type, UniformName, View};
use crate::model::{Capability, ProgramNeeds, Sampler, Uniform};

#[derive(Default)]
pub struct Layout {
    pub uniforms: Vec<Uniform>,
    pub samplers: Vec<Sampler>,
    pub needs: ProgramNeeds,
    pub constants: u32,
}

/// The variables that each stage uses.
type Variables = PerStage<Vec<(Id, Storage)>>;

/// The stages that read a uniform, in the order in which their uniforms are packed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Readers {
    Vertex,
    Both,
    Fragment,
}

pub fn lay_out(Lowered { stages, layout, .. }: &mut Lowered, variant: &Variant) -> Result<()> {
    let variables = PerStage::new(|stage| stages[stage].used_variables());
    let uniforms = pack(readers_of_uniforms(&variables));
    let (samplers, final_names) = name_samplers(&variables, variant);
    let needs = needs::count(&stages.fragment, &variables, &uniforms, &samplers);
    for stage in Stage::BOTH {
        let module = &mut stages[stage];
        for (variable, storage) in &variables[stage] {
            if let Some(name) = final_names.get(storage) {
                module.set_storage(*variable, Storage::Bound(name.as_str().into()));
            }
        }
        if variant.has(Capability::PackedUniforms) {
            read_from_vectors(module, &uniforms)?;
        } else {
            arguments::take_uniforms(module, &uniforms)?;
        }
    }
    let uniforms = uniforms.into_iter().map(|(_, uniform)| uniform).collect();
    let constants = stages.both().into_iter().map(needs::distinct_numbers).sum();
    *layout = Layout { uniforms, samplers, needs, constants };
    Ok(())
}

fn readers_of_uniforms(variables: &Variables) -> BTreeMap<&UniformName, Readers> {
    let mut readers = BTreeMap::new();
    for (stage, alone) in [(Stage::Vertex, Readers::Vertex), (Stage::Fragment, Readers::Fragment)] {
        for (_, storage) in &variables[stage] {
            let Storage::Uniform(name) = storage else { continue };
            let so_far = readers.entry(name).or_insert(alone);
            if *so_far != alone {
                *so_far = Readers::Both;
            }
        }
    }
    readers
}

/// Into `vec4`s, the largest first. What changes each frame comes last, so that few vectors are sent.
fn pack(readers: BTreeMap<&UniformName, Readers>) -> Vec<(&UniformName, Uniform)> {
    let mut ordered = Vec::from_iter(readers);
    ordered.sort_by_key(|&(uniform, readers)| {
        (std::cmp::Reverse(uniform.semantic.size()), uniform.semantic.changes_each_frame(), readers)
    });
    let mut packed = Vec::new();
    let mut next_component: u32 = 0;
    for (name, _) in ordered {
        let count = name.semantic.size();
        if next_component % 4 + count > 4 {
            next_component = next_component.next_multiple_of(4);
        }
        let vector = format!("sfx_u{}", next_component / 4);
        let offset = next_component % 4;
        packed.push((name, Uniform { name: name.name.to_string(), semantic: name.semantic, vector, offset, count }));
        next_component += count;
    }
    packed
}

/// Also gives the final name of each sampler and each state vector.
fn name_samplers(variables: &Variables, variant: &Variant) -> (Vec<Sampler>, FxHashMap<Storage, String>) {
    let mut has_state: BTreeMap<&SamplerName, bool> = BTreeMap::new();
    for (_, storage) in variables.both().into_iter().flatten() {
        match storage {
            Storage::Sampler(name) => _ = has_state.entry(name).or_insert(false),
            Storage::State(name) => _ = has_state.insert(name, true),
            _ => {}
        }
    }
    let mut samplers = Vec::new();
    let mut final_names = FxHashMap::default();
    for (number, (sampler, has_state)) in has_state.into_iter().enumerate() {
        let uniform = (variant.sampler_name)(number, &sampler.name);
        let state = format!("sfx_s{number}");
        final_names.insert(Storage::Sampler(sampler.clone()), uniform.clone());
        final_names.insert(Storage::State(sampler.clone()), state.clone());
        let state = has_state.then_some(state);
        samplers.push(Sampler {
            name: sampler.name.to_string(),
            uniform,
            state,
            atlas: sampler.atlas,
            texels: sampler.texels,
            plane: sampler.plane,
        });
    }
    (samplers, final_names)
}

fn read_from_vectors(module: &mut Module, uniforms: &[(&UniformName, Uniform)]) -> Result<()> {
    let by_name: FxHashMap<&UniformName, &Uniform> = uniforms.iter().map(|(name, uniform)| (*name, uniform)).collect();
    module.rewrite(|b, inst| {
        let View::Load { pointer } = inst.view() else { return Ok(Rewrite::Keep) };
        let Some(Storage::Uniform(name)) = b.storage(pointer) else { return Ok(Rewrite::Keep) };
        let uniform = by_name[name];
        let vector = b.load_global(Storage::Bound(uniform.vector.as_str().into()), Type::floats(4));
        Ok(Rewrite::Replace(b.slice(vector, uniform.offset, uniform.count)))
    })
}
