//! What a variant requires of a device, and the matching of the two. `tests/conformance` holds every runtime to it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{is_default, named_enum};
use crate::model::TargetFormat;

named_enum! {
    /// `dynamic_code` is loops and indices beyond Appendix A of GLSL ES 1.00. `full_npot` is repeat and mip levels at any
    /// size. A device with no sRGB targets counts as having `srgb_mipmaps`.
    pub enum Feature {
        Derivatives = "derivatives",
        DynamicCode = "dynamic_code",
        BorderWrap = "border_wrap",
        FullNpot = "full_npot",
        SrgbMipmaps = "srgb_mipmaps",
    }
}

named_enum! {
    pub enum Limit {
        VertexVectors = "vertex_vectors",
        FragmentVectors = "fragment_vectors",
        Varyings = "varyings",
        TextureUnits = "texture_units",
        VertexTextureUnits = "vertex_texture_units",
        Constants = "constants",
        VertexInstructions = "vertex_instructions",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceRequirements {
    /// A format to render to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<TargetFormat>,
    /// `format` must have a linear filter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filtered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: BTreeSet<Feature>,
    /// Resources that are repeated or mipmapped. Without `full_npot`, each must be a lookup texture that the game has not
    /// replaced, with sides that are powers of two.
    #[serde(default, skip_serializing_if = "is_default")]
    pub npot_resources: BTreeSet<usize>,
    /// Counts, beyond what the host's own code takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits: BTreeMap<Limit, u32>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Device {
    pub formats: BTreeSet<TargetFormat>,
    pub filterable_formats: BTreeSet<TargetFormat>,
    pub features: BTreeSet<Feature>,
    /// What the host leaves for a program. An absent one is unbounded.
    pub limits: BTreeMap<Limit, u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnmetRequirement {
    Format(TargetFormat),
    Filter(TargetFormat),
    Feature(Feature),
    Npot { resource: usize },
    Limit { limit: Limit, required: u32, available: u32 },
}

impl UnmetRequirement {
    pub fn is_format(self) -> bool {
        matches!(self, Self::Format(_) | Self::Filter(_))
    }
}

impl DeviceRequirements {
    /// Adds all that `other` requires, except its format.
    pub fn merge(&mut self, other: &Self) {
        self.features.extend(&other.features);
        self.npot_resources.extend(&other.npot_resources);
        for (&limit, &count) in &other.limits {
            self.limits.entry(limit).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
    }

    /// `power_of_two_resources` are the lookup textures with such sides.
    pub fn find_unmet(&self, device: &Device, power_of_two_resources: &BTreeSet<usize>) -> Vec<UnmetRequirement> {
        let mut unmet = Vec::new();
        match self.format {
            Some(format) if !device.formats.contains(&format) => unmet.push(UnmetRequirement::Format(format)),
            Some(format) if self.filtered && !device.filterable_formats.contains(&format) => {
                unmet.push(UnmetRequirement::Filter(format));
            }
            _ => {}
        }
        unmet.extend(self.features.difference(&device.features).copied().map(UnmetRequirement::Feature));
        if !device.features.contains(&Feature::FullNpot) {
            let resources = self.npot_resources.difference(power_of_two_resources);
            unmet.extend(resources.map(|&resource| UnmetRequirement::Npot { resource }));
        }
        for (&limit, &required) in &self.limits {
            let exceeded = device.limits.get(&limit).filter(|&&available| required > available);
            unmet.extend(exceeded.map(|&available| UnmetRequirement::Limit { limit, required, available }));
        }
        unmet
    }
}
