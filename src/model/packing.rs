//! Which targets are *packed*: stored as the bytes of their format, in `rgba8` planes.

use std::sync::Arc;

use enumset::{EnumSet, EnumSetType, enum_set};
use serde::{Deserialize, Serialize};

use super::{Binding, ComponentType, Graph, TargetFormat};
use crate::base::dialect::Dialect;

pub const ALL_CHANNELS: u8 = 0b1111;

/// Formats that a device has or lacks together.
#[derive(Debug, EnumSetType)]
enum FormatClass {
    Integer,
    Float32,
    Float16,
    Unorm10,
    Srgb,
    MipmappedSrgb,
}

/// The formats that one plan packs. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PackedFormats(EnumSet<FormatClass>);

impl PackedFormats {
    /// One set for each group of the devices that run `dialect`. Each holds the one before.
    pub fn list_for(dialect: Dialect) -> impl Iterator<Item = Self> {
        use FormatClass::*;
        let additions: Vec<EnumSet<FormatClass>> = match dialect {
            // OpenGL 3.3 requires every other format. Vulkan and Metal need not filter 32-bit floats.
            Dialect::Glsl330 => vec![enum_set!(Integer), enum_set!(Float32 | Unorm10)],
            Dialect::Glsl120 => vec![enum_set!(Integer), enum_set!(Float32 | Float16 | Unorm10 | Srgb | MipmappedSrgb)],
            Dialect::Es300 => vec![
                enum_set!(Integer),
                enum_set!(Float32),
                enum_set!(Float16),
                enum_set!(Unorm10 | Srgb | MipmappedSrgb),
            ],
            // Its programs decode an sRGB target with no mip levels under a switch.
            Dialect::Es100 => {
                vec![enum_set!(Integer), enum_set!(Float32 | Unorm10), enum_set!(Float16), enum_set!(MipmappedSrgb)]
            }
        };
        additions.into_iter().scan(EnumSet::new(), |classes, addition| {
            *classes |= addition;
            Some(Self(*classes))
        })
    }

    pub fn contains(self, target: TargetInfo) -> bool {
        target.get_class().is_some_and(|class| self.0.contains(class))
    }
}

/// What the code that writes or reads a target depends on, if that is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TargetInfo {
    pub format: TargetFormat,
    pub has_levels: bool,
}

impl TargetInfo {
    fn get_class(self) -> Option<FormatClass> {
        Some(match (self.format.get_component_type(), self.format.get_bit_count()) {
            (ComponentType::Uint | ComponentType::Sint, _) => FormatClass::Integer,
            (ComponentType::Float, 32) => FormatClass::Float32,
            (ComponentType::Float, _) => FormatClass::Float16,
            (ComponentType::Unorm, 10) => FormatClass::Unorm10,
            (ComponentType::Unorm, _) => return None,
            (ComponentType::Srgb, _) if self.has_levels => FormatClass::MipmappedSrgb,
            (ComponentType::Srgb, _) => FormatClass::Srgb,
        })
    }
}

/// The names by which a graph's shaders may sample the targets of passes.
#[derive(Default)]
pub struct TargetSamplers {
    /// Those that mean the same in every pass.
    pub shared: Vec<(String, Binding)>,
    /// With the index of the only pass in which each has that meaning.
    pub own: Vec<(usize, String, Binding)>,
}

/// The targets of one pass that a plan may pack, or after [`Self::select`] those that it does.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PackedTargets {
    pub output: Option<TargetInfo>,
    /// By a sampler's name.
    own: Vec<(String, TargetInfo)>,
    /// Likewise, sorted. All passes of a graph have the same.
    shared: Arc<[(String, TargetInfo)]>,
}

impl PackedTargets {
    /// One for each pass.
    pub fn list_for(graph: &Graph) -> Vec<Self> {
        let describe = |index: usize, has_levels| {
            let target = TargetInfo { format: graph.passes[index].target.format, has_levels };
            target.get_class().map(|_| target)
        };
        let mut passes = vec![Self::default(); graph.passes.len()];
        if (0..passes.len()).all(|index| describe(index, false).is_none()) {
            return passes;
        }
        let TargetSamplers { shared, own } = graph.names.list_target_samplers();
        let mut describe_binding = |Binding { texture, sampling }| {
            let writer = texture.pass()?;
            passes[writer].output = describe(writer, sampling.mip_filter.is_some());
            passes[writer].output
        };
        let mut shared =
            Vec::from_iter(shared.into_iter().filter_map(|(name, own)| Some((name, describe_binding(own)?))));
        shared.sort();
        let shared: Arc<[_]> = shared.into();
        passes.iter_mut().for_each(|pass| pass.shared = Arc::clone(&shared));
        for (reader, name, binding) in own {
            let target = binding.texture.pass().and_then(|writer| passes[writer].output);
            passes[reader].own.extend(target.map(|target| (name, target)));
        }
        passes
    }

    pub fn find(&self, sampler: &str) -> Option<TargetInfo> {
        let shared = || Some(&self.shared[self.shared.binary_search_by(|(name, _)| (**name).cmp(sampler)).ok()?]);
        self.own.iter().find(|(name, _)| name == sampler).or_else(shared).map(|&(_, target)| target)
    }

    pub fn has_sampler(&self) -> bool {
        !(self.own.is_empty() && self.shared.is_empty())
    }

    /// Those with one of `formats`, for a shader that has only these samplers.
    pub fn select(&self, formats: PackedFormats, samplers: &[String]) -> Self {
        let is_packed = |target: &TargetInfo| formats.contains(*target);
        let own = samplers.iter().filter_map(|name| self.find(name).filter(is_packed).map(|own| (name.clone(), own)));
        Self { output: self.output.filter(is_packed), own: own.collect(), shared: Arc::default() }
    }
}

/// The channels of one sampler that a program's result depends on, as masks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ChannelUse {
    pub sampler: String,
    /// For each channel of the output.
    pub by_output: [u8; 4],
}

impl ChannelUse {
    /// The channels that those of `output_mask` depend on.
    pub fn get_mask(&self, output_mask: u8) -> u8 {
        (0..4).filter(|channel| output_mask >> channel & 1 == 1).fold(0, |mask, channel| mask | self.by_output[channel])
    }
}
