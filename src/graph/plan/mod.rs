//! The execution plan: every decision about a frame that depends on neither the device nor the frame.
//!
//! The comments on these types are the descriptions in `docs/schemas/plan.schema.json`.

mod requirements;
mod selection;
mod sizes;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::requirements::{Device, DeviceRequirements, Feature, Limit, UnmetRequirement};
pub use self::selection::VariantSelection;
pub use self::sizes::{Extent, ExtentBase, Screen, SymbolicSide, evaluate_atlas_size};
use crate::base::{is_default, named_enum};
use crate::model::{Blend, ComponentType, Draw, Filter, Switch, TargetFormat, WrapMode};

/// The value to define for each switch.
pub type SwitchValues = BTreeMap<Switch, u8>;

/// A list of variants is in order of preference: a runtime takes the first whose `requires` its device meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExecutionPlan {
    /// The input comes first, and then the target of each pass, in order.
    pub resources: Vec<Resource>,
    /// Lists of variants, which resources share.
    pub storages: Vec<Vec<Storage>>,
    /// In drawing order. The last one's target is the picture.
    pub passes: Vec<PlannedPass>,
    /// How many numbers of each input the programs read.
    pub inputs: BTreeMap<String, u32>,
    /// The input that holds the asset's parameters, if they are one array. Unlike other inputs, it may become constant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameter_input: Option<String>,
    /// The next plan draws the same with the author's own passes, and is for a driver that refuses this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_optimized: bool,
    /// While the game is paused, earlier frames that are still black are filled from the current input.
    pub prefills_history: bool,
    /// The memory of the targets whose size is a constant.
    pub fixed_target_bytes: u64,
}

named_enum! {
    /// `scene` is the game's active target, which a runtime does not allocate.
    pub enum ResourceKind {
        Input = "input",
        Target = "target",
        Scene = "scene",
        Lookup = "lookup",
        Game = "game",
    }
}

/// A texture, with its earlier frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resource {
    pub kind: ResourceKind,
    /// The pass that draws it, or its index in the artifact's `textures` or `game_textures`.
    pub index: usize,
    /// The width and the height of what a pass draws. The scene's serves only the estimates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<[Extent; 2]>,
    /// An index into `storages` for each format that it may have. A target has one format; the copy of a texture that
    /// the game gives has the format that keeps its values.
    pub storages: BTreeMap<TargetFormat, usize>,
    /// If present, `storages` describes each plane.
    #[serde(default, skip_serializing_if = "is_default")]
    pub packing: Option<Packing>,
    /// How many earlier frames are kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: usize,
    /// An earlier target whose texture this one may use, since nothing reads that any more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reuses: Option<usize>,
    /// A texture of the game's may be bound in place of its copy: no binding filters it or needs a copy of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub can_borrow: bool,
    /// The passes that may sample a target in the frame that draws it. It is alive until the last of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub readers: Vec<usize>,
}

/// A target that is stored as the bytes of its format, four to a plane. Its programs encode and decode them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Packing {
    pub component_type: ComponentType,
    /// Of the red channel.
    pub bit_count: u32,
    pub channel_count: u32,
    pub channels_per_plane: u32,
    /// Those that are stored, each in a texture of its own.
    pub planes: Vec<u32>,
}

/// One way to store a resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Storage {
    pub requires: DeviceRequirements,
    pub format: TargetFormat,
    /// How many channels to write, if `format` has more than the resource. It is cleared to (0, 0, 0, 1) first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channels: Option<u32>,
    /// It holds sRGB-encoded bytes, which a copy must decode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoded: bool,
    /// It has floats in place of 8 bits, so a copy into it must round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounded: bool,
    /// It has 16-bit floats in place of 32-bit ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reduced: bool,
    /// An opaque last pass may draw onto the game's 8-bit target of the same size in its place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub direct: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub writer_switches: SwitchValues,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reader_switches: SwitchValues,
    /// Added to the `flags` of each binding that reads it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reader_flags: u32,
}

named_enum! {
    /// What can change a pass's result. `settings` are the sizes, the parameters and the game's other controls.
    #[derive(Default)]
    pub enum UpdateRate {
        Settings = "settings",
        Input = "input",
        #[default]
        Frame = "frame",
    }
}

/// It runs if its target is the picture or has `history`, or if one of its target's `readers` runs and samples it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedPass {
    /// An index into `resources`.
    pub target: usize,
    pub draw: Draw,
    pub blend: Blend,
    /// Its target may be kept until such a change, or until a lookup texture is replaced. Absent for `frame`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub update_rate: UpdateRate,
    /// `FrameCount` is taken modulo this, unless it is 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame_count_mod: u32,
    /// The optimiser added it, so it has no number among the author's passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_table: bool,
    /// The optimiser added it to draw only those pixels of the previous pass that the viewport shows. It is skipped while
    /// its program samples that pass's target, and where the picture must keep that target's size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_stretch: bool,
    /// Nothing reads its alpha. Define `SFX_OPAQUE 1`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opaque: bool,
    /// While its only binding has a state with `source_size` of `equal`, the previous pass's target can be the picture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copies: bool,
    pub variants: Vec<ProgramVariant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProgramVariant {
    pub requires: DeviceRequirements,
    /// The name of a file in `programs/`, without its extension.
    pub program: String,
    /// One for each of the program's `samplers`.
    pub bindings: Vec<PlannedBinding>,
    /// One for each of the program's `TextureSize` uniforms.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sizes: Vec<TextureReference>,
    /// One for each of the program's `Input` uniforms.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<InputSlice>,
    /// Variants for the states whose `wrap_mode` is `clamp_to_border`. Absent if there is no such state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub borders: Vec<BorderVariant>,
    /// What it takes to compile the program with uniforms as constants. Absent if that would gain nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub specialization: Option<DeviceRequirements>,
    /// To define, beside the constants, in each such compilation. They may make it read further uniforms and samplers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub specialization_switches: SwitchValues,
    /// What it takes to keep the parameters as uniforms. A device with less must define them as constants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameter_uniforms: Option<DeviceRequirements>,
    /// How many of the stored planes one draw writes, if its target is packed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plane_output_count: u32,
    /// It writes every pixel, so its target needs no clear.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fills: bool,
    /// It draws the same into a target that lies the other way up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flips: bool,
    /// A draw that covers a target and changes no pixel shows that the driver skips the program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub can_probe: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TextureReference {
    /// An index into `resources`.
    pub resource: usize,
    /// How many frames ago it was drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub age: usize,
}

/// The numbers of an input from `offset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InputSlice {
    pub name: String,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedBinding {
    pub texture: TextureReference,
    /// The first state that the current sizes meet is used. The last has no condition.
    pub states: Vec<SamplerState>,
    /// Of its state vector.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: u32,
    /// It reads mip levels, of the texture or of its atlas.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels: bool,
    /// It reads a mip atlas of the texture, whose margins have this wrap mode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub atlas: Option<WrapMode>,
    /// An index into the `planes` of a packed target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plane: Option<usize>,
    /// An earlier binding has the same texture in another state. A runtime with no sampler objects needs a copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conflicts: bool,
}

named_enum! {
    /// How both sides of a texture compare with those of the pass's target.
    pub enum SizeRelation {
        Equal = "equal",
        AtLeast = "at_least",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SamplerState {
    pub filter: Filter,
    pub wrap_mode: WrapMode,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mip_filter: Option<Filter>,
    /// Replaces the binding's `flags`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: Option<u32>,
    /// A condition on the texture's size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_size: Option<SizeRelation>,
    /// A condition on both sides of the pass's target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_side: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BorderVariant {
    pub requires: DeviceRequirements,
    /// Replaces `clamp_to_border`.
    pub wrap_mode: WrapMode,
    #[serde(default, skip_serializing_if = "is_default")]
    pub switches: SwitchValues,
    /// Added to the `flags` of each binding with such a state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: u32,
}

impl Resource {
    /// The format that a target's pass asks for.
    pub fn get_format(&self) -> TargetFormat {
        *self.storages.keys().next().expect("a resource has a format")
    }
}

impl ExecutionPlan {
    /// Whether each pass runs. `is_sampled(pass, resource)` tells whether that pass's code still reads the resource.
    pub fn find_running_passes(&self, is_sampled: impl Fn(usize, usize) -> bool) -> Vec<bool> {
        let mut runs = vec![true; self.passes.len()];
        for (index, pass) in self.passes.iter().enumerate().rev().skip(1) {
            let Resource { history, readers, .. } = &self.resources[pass.target];
            runs[index] = *history > 0 || readers.iter().any(|&reader| runs[reader] && is_sampled(reader, pass.target));
        }
        runs
    }

    pub fn get_variant(&self, pass_index: usize, selection: &VariantSelection) -> &ProgramVariant {
        &self.passes[pass_index].variants[selection.get_program_index(pass_index)]
    }

    /// The format in which a pass's target is stored.
    pub fn get_stored_format(&self, pass_index: usize, selection: &VariantSelection) -> TargetFormat {
        let target = &self.resources[self.passes[pass_index].target];
        let &index = target.storages.values().next().expect("a resource has a format");
        self.storages[index][selection.storages.get(pass_index).copied().flatten().unwrap_or(0)].format
    }

    /// Whether each resource has mip levels, of its own or in an atlas.
    pub fn find_mipmapped_resources(&self, selection: &VariantSelection) -> Vec<bool> {
        let mut has_levels = vec![false; self.resources.len()];
        for binding in (0..self.passes.len()).flat_map(|index| &self.get_variant(index, selection).bindings) {
            has_levels[binding.texture.resource] |= binding.levels;
        }
        has_levels
    }
}
