//! Plans one program of a pass: what it requires of a device, and where its values come from.

use std::collections::{BTreeMap, BTreeSet};

use super::ResourceIndices;
use super::bindings::{BORDER_FLAG, plan_bindings};
use crate::graph::plan::{BorderVariant, DeviceRequirements, Feature, InputSlice, Limit, ProgramVariant, SwitchValues};
use crate::graph::{BoundProgram, RenderGraph};
use crate::model::{Program, ProgramNeeds, Semantic, Switch, TargetFormat, Uniform, WrapMode};

/// A longer program with no parameter is a table of weights: slow to compile, and no faster for known sizes.
const MAX_SPECIALIZED_BYTES_WITHOUT_PARAMETERS: usize = 64 * 1024;
/// OpenGL ES 2.0 requires 16 and 128 uniform vectors. A host takes a few of the vertex stage's.
const LEAST_FRAGMENT_VECTORS: u32 = 16;
const LEAST_VERTEX_VECTORS: u32 = 112;

pub fn plan_variant(graph: &RenderGraph, bound: &BoundProgram, indices: &ResourceIndices) -> ProgramVariant {
    let program = &bound.compiled.program;
    ProgramVariant {
        requires: list_requirements(graph, bound, indices),
        program: bound.compiled.hash.to_string(),
        bindings: plan_bindings(graph, bound, indices),
        sizes: bound.sizes.iter().map(|&texture| indices.resolve(texture)).collect(),
        inputs: program.uniforms.iter().filter_map(Uniform::get_input).map(create_slice).collect(),
        borders: list_border_variants(bound),
        specialization: plan_specialization(program),
        specialization_switches: program
            .switches
            .iter()
            .filter(|&&own| own == Switch::Optimized)
            .map(|&own| (own, 1))
            .collect(),
        parameter_uniforms: plan_parameter_uniforms(program),
        plane_output_count: bound.compiled.plane_output_count,
        fills: program.shortcuts.fills,
        flips: program.shortcuts.flips,
        can_probe: !bound.compiled.can_discard,
    }
}

fn create_slice((name, vector_index): (&str, u32)) -> InputSlice {
    InputSlice { name: name.to_owned(), offset: 4 * vector_index }
}

fn list_requirements(graph: &RenderGraph, bound: &BoundProgram, indices: &ResourceIndices) -> DeviceRequirements {
    let (needs, constants) = (reduce_needs(&bound.compiled.program), bound.compiled.program.constants);
    let mut requires = require_limits([
        (Limit::VertexVectors, needs.vertex_vectors),
        (Limit::FragmentVectors, needs.fragment_vectors),
        (Limit::Varyings, needs.varyings),
        (Limit::TextureUnits, needs.samplers),
        (Limit::VertexTextureUnits, needs.vertex_samplers),
        (Limit::Constants, constants),
        (Limit::VertexInstructions, bound.compiled.vertex_instruction_count),
    ]);
    requires.features.extend(needs.derivatives.then_some(Feature::Derivatives));
    requires.features.extend((needs.appendix_a == Some(false)).then_some(Feature::DynamicCode));
    for (_, binding) in bound.iterate_samplers().filter(|(sampler, _)| !sampler.is_emulated()) {
        let has_levels = binding.sampling.mip_filter.is_some();
        if has_levels || binding.sampling.wrap_mode.repeats() {
            requires.npot_resources.insert(indices.resolve(binding.texture).resource);
        }
        let is_srgb = binding.texture.pass().is_some_and(|writer| graph.passes[writer].format == TargetFormat::Srgba8);
        requires.features.extend((has_levels && is_srgb).then_some(Feature::SrgbMipmaps));
    }
    requires
}

fn require_limits(counts: impl IntoIterator<Item = (Limit, u32)>) -> DeviceRequirements {
    let limits: BTreeMap<Limit, u32> = counts.into_iter().filter(|&(_, count)| count > 0).collect();
    DeviceRequirements { limits, ..DeviceRequirements::default() }
}

/// The uniform vectors of a program that reads its samplers' state vectors, as it does with a sampling switch on.
pub fn require_switch_vectors(program: &Program) -> DeviceRequirements {
    require_vectors(reduce_needs(program))
}

/// What the program needs if its parameters are constants, where some device has too few vectors for them.
fn reduce_needs(program: &Program) -> ProgramNeeds {
    let needs = program.needs;
    let fits_every_device = needs.fragment_vectors + needs.switch_vectors <= LEAST_FRAGMENT_VECTORS
        && needs.vertex_vectors <= LEAST_VERTEX_VECTORS;
    let is_parameter = |uniform: &&Uniform| uniform.semantic == Semantic::Parameter;
    if fits_every_device || program.uniforms.iter().find(is_parameter).is_none() {
        return needs;
    }
    let others = BTreeSet::from_iter(program.uniforms.iter().filter(|own| !is_parameter(own)).map(|own| &own.vector));
    let states = program.samplers.iter().filter(|sampler| sampler.state.is_some() && sampler.is_emulated());
    let count = (others.len() + states.count()) as u32;
    ProgramNeeds {
        vertex_vectors: needs.vertex_vectors.min(count),
        fragment_vectors: needs.fragment_vectors.min(count),
        ..needs
    }
}

fn plan_parameter_uniforms(program: &Program) -> Option<DeviceRequirements> {
    (reduce_needs(program) != program.needs).then(|| require_vectors(program.needs))
}

fn require_vectors(needs: ProgramNeeds) -> DeviceRequirements {
    require_limits([
        (Limit::VertexVectors, needs.vertex_vectors + needs.switch_vectors.min(needs.vertex_samplers)),
        (Limit::FragmentVectors, needs.fragment_vectors + needs.switch_vectors),
    ])
}

fn list_border_variants(bound: &BoundProgram) -> Vec<BorderVariant> {
    let program = &bound.compiled.program;
    let bordered = || {
        let samplers =
            bound.iterate_samplers().filter(|(_, binding)| binding.sampling.wrap_mode == WrapMode::ClampToBorder);
        samplers.map(|(sampler, _)| sampler).filter(|sampler| !sampler.is_emulated())
    };
    if bordered().next().is_none() {
        return Vec::new();
    }
    let create_variant =
        |requires, wrap_mode| BorderVariant { requires, wrap_mode, switches: SwitchValues::new(), flags: 0 };
    let native = DeviceRequirements { features: [Feature::BorderWrap].into(), ..DeviceRequirements::default() };
    let mut variants = vec![create_variant(native, WrapMode::ClampToBorder)];
    // A sampler with no state vector is never read beyond its edges.
    if bordered().all(|sampler| sampler.state.is_none()) {
        variants.push(create_variant(DeviceRequirements::default(), WrapMode::ClampToEdge));
    } else if program.switches.contains(&Switch::Border) {
        let emulated = create_variant(require_switch_vectors(program), WrapMode::ClampToEdge);
        variants.push(BorderVariant { switches: [(Switch::Border, 1)].into(), flags: BORDER_FLAG, ..emulated });
    }
    variants
}

fn plan_specialization(program: &Program) -> Option<DeviceRequirements> {
    let has_parameter = program.uniforms.iter().any(|uniform| uniform.semantic == Semantic::Parameter);
    let state_count = program.samplers.iter().filter(|sampler| sampler.state.is_some()).count() as u32;
    let value_count = program.uniforms.iter().map(|uniform| uniform.count).sum::<u32>() + 4 * state_count;
    let gains = value_count > 0
        && (has_parameter
            || program.switches.contains(&Switch::Optimized)
            || program.fragment.len() < MAX_SPECIALIZED_BYTES_WITHOUT_PARAMETERS);
    gains.then(|| require_limits([(Limit::Constants, program.constants + value_count)]))
}
