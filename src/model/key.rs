//! The specialisation key: all that a preset or a run settles about a program before it is compiled.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Binding, Capabilities, Capability, Filter, PackedFormats, PackedTargets, TextureKind, WrapMode};

/// Something that is so of the texture which a sampler of this name reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact {
    pub sampler: String,
    pub property: Property,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Property {
    Levels,
    /// It has mip levels and border wrap, so the border's width depends on the level.
    BorderedLevels,
    Repeat,
    Mirror,
    Border,
    Linear,
    Lookup,
}

impl Property {
    /// Those of a binding that can change a program. Most presets have none, unless the host lacks sampler state.
    pub fn of(Binding { texture, sampling }: Binding, capabilities: Capabilities) -> Vec<Self> {
        let has_levels = sampling.mip_filter.is_some();
        let wrap = match sampling.wrap_mode {
            WrapMode::ClampToBorder => Some(Self::Border),
            WrapMode::ClampToEdge => None,
            WrapMode::Repeat => Some(Self::Repeat),
            WrapMode::MirroredRepeat => Some(Self::Mirror),
        };
        let properties = if capabilities.has(Capability::SamplerState) {
            [
                wrap.filter(|_| sampling.wrap_mode.repeats()),
                has_levels.then_some(Self::Levels),
                (has_levels && wrap == Some(Self::Border)).then_some(Self::BorderedLevels),
            ]
        } else {
            [
                wrap,
                (sampling.filter == Filter::Linear).then_some(Self::Linear),
                (texture.kind == TextureKind::Lookup).then_some(Self::Lookup),
            ]
        };
        properties.into_iter().flatten().collect()
    }
}

/// The value of a uniform.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Value {
    pub uniform: String,
    bits: Vec<u32>,
}

impl Value {
    pub fn new(uniform: String, numbers: &[f32]) -> Self {
        Self { uniform, bits: numbers.iter().map(|number| number.to_bits()).collect() }
    }

    pub fn numbers(&self) -> Vec<f32> {
        self.bits.iter().copied().map(f32::from_bits).collect()
    }
}

/// Both lists are sorted. A key may hold more than a program depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub facts: Arc<[Fact]>,
    pub values: Arc<[Value]>,
    pub packed: PackedTargets,
}

impl Key {
    pub fn holds(&self, fact: &Fact) -> bool {
        self.facts.binary_search(fact).is_ok()
    }

    /// What concerns a shader with only these samplers, in a plan that packs `formats`.
    pub fn select_samplers(&self, formats: PackedFormats, samplers: &[String]) -> Self {
        let facts = self.facts.iter().filter(|fact| samplers.contains(&fact.sampler)).cloned().collect();
        Self { facts, values: Arc::clone(&self.values), packed: self.packed.select(formats, samplers) }
    }

    pub fn value_of(&self, uniform: &str) -> Option<&Value> {
        let position = self.values.binary_search_by(|value| value.uniform.as_str().cmp(uniform)).ok()?;
        Some(&self.values[position])
    }
}
