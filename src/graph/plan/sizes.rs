//! Size expressions and their evaluation. `tests/conformance` holds every runtime to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ExecutionPlan;
use crate::base::{is_default, named_enum};
use crate::model::LONGEST_SIDE;

/// The sizes that a frame is drawn at, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Screen {
    pub input: [u32; 2],
    pub viewport: [u32; 2],
}

impl Screen {
    pub const DEFAULT: Self = Self { input: [320, 240], viewport: [1920, 1080] };
}

named_enum! {
    pub enum ExtentBase {
        Resource = "resource",
        Viewport = "viewport",
        Pixel = "pixel",
    }
}

/// One side of a target: the base's side times `factor` in 32-bit floats, rounded half up, and at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Extent {
    pub base: ExtentBase,
    /// For a `base` of `resource`: the input, or an earlier pass's target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resource: usize,
    pub factor: f32,
    /// Added last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub padding: u32,
}

/// A side as a whole multiple of an unknown length. Equal ones are equal on every screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SymbolicSide {
    pub base: ExtentBase,
    /// For a `base` of `resource`: the first that has the length.
    pub resource: usize,
    pub multiple: u32,
}

impl ExecutionPlan {
    /// The sides of the input, and then of each pass's target.
    pub fn list_symbolic_sizes(&self) -> Vec<[SymbolicSide; 2]> {
        let create_unknown = |resource| SymbolicSide { base: ExtentBase::Resource, resource, multiple: 1 };
        let mut sizes = vec![[create_unknown(0); 2]];
        let mut rounded = Vec::new();
        for extents in self.resources.iter().filter_map(|resource| resource.size) {
            sizes.push(std::array::from_fn(|axis| {
                let Extent { base, resource, factor, padding } = extents[axis];
                let unscaled = SymbolicSide { base, resource: 0, multiple: 1 };
                let unscaled = if base == ExtentBase::Resource { sizes[resource][axis] } else { unscaled };
                let multiple = f64::from(unscaled.multiple) * f64::from(factor);
                if padding == 0 && multiple.fract() == 0.0 && (1.0..=LONGEST_SIDE.into()).contains(&multiple) {
                    return SymbolicSide { multiple: multiple as u32, ..unscaled };
                }
                let key = (axis, unscaled, factor, padding);
                rounded.push((key, sizes.len()));
                create_unknown(rounded.iter().find(|(own, _)| *own == key).map_or(0, |&(_, first)| first))
            }));
        }
        sizes
    }

    /// The size of each pass's target.
    pub fn evaluate_sizes(&self, screen: Screen) -> Vec<[u32; 2]> {
        let mut sizes = vec![screen.input];
        for extents in self.resources.iter().filter_map(|resource| resource.size) {
            sizes.push(std::array::from_fn(|axis| {
                let Extent { base, resource, factor, padding } = extents[axis];
                let side = match base {
                    ExtentBase::Resource => sizes[resource][axis],
                    ExtentBase::Viewport => screen.viewport[axis],
                    ExtentBase::Pixel => 1,
                };
                ((side as f32 * factor).round() as u32).max(1).saturating_add(padding)
            }));
        }
        sizes.split_off(1)
    }
}

/// The size of the mip atlas of a texture. `has_levels` is its binding's `levels`.
pub fn evaluate_atlas_size([width, height]: [u32; 2], has_levels: bool) -> [u32; 2] {
    let last_level = if has_levels { width.max(height).ilog2() } else { 0 };
    [width.saturating_add((width / 2).max(1) + 4), height.saturating_add(3 * last_level + 2)]
}
