//! The files of `runtimes/love`, which `convert` writes into the output directory. `docs/player.md` is their manual.

use std::collections::BTreeMap;

use serde::Serialize;

use super::limits::read_limits;
use super::{FREEDRENO_PROFILE, MALI_400_LIMITS, WEB_PROFILE};
use crate::artifact::shared::DataFile;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::limits;
use crate::graph::plan::{Limit, Storage};
use crate::graph::planner::storage::{Usage, list_variants};
use crate::model::{
    Audio, Capabilities, Capability, Feed, LARGEST_COUNT, LONGEST_SIDE, Pipeline, Semantic, TargetFormat,
};
use crate::passes::CODECS;

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../runtimes/love/", $name, ".lua")))),*]
    };
}

const MODULES: &[(&str, &str)] = embed![
    "arguments" "atlas" "blit" "device" "executor" "float" "game_texture" "glsl" "input" "input_slots" "loader"
    "output_directory" "parameters" "packed_surface" "pass" "playback" "priming" "probe" "program" "quad"
    "requirements" "resources" "sampler" "selection" "sizes" "specialiser" "state" "supplied" "surface" "uniforms"
    "version" "window_mode"
    "blocks/block" "blocks/clipper" "blocks/context" "blocks/maths"
    "effects/effect" "effects/meshes" "effects/renderer" "effects/sprites"
    "presets/layer" "presets/pointer" "presets/preset" "presets/screen" "presets/stack" "presets/inverse_uv_map"
    "sensors/hardware" "sensors/sensors"
    "visualisers/sample_ring" "visualisers/sound" "visualisers/sound_shaders" "visualisers/spectrum"
    "visualisers/visualiser"
];

/// The module `rules`: what the compiler and the runtime must agree on. `runtimes/love/types.lua` describes it.
#[derive(Serialize)]
struct Rules {
    byte_storages: Vec<Storage>,
    filtered_storages: BTreeMap<TargetFormat, Vec<Storage>>,
    usual_values: BTreeMap<Semantic, f32>,
    frame_limits: BTreeMap<Dialect, u32>,
    largest_count: u32,
    longest_side: u32,
    web_limits: BTreeMap<Limit, u32>,
    freedreno_constants: Option<u32>,
    mali_400_limits: BTreeMap<Limit, u32>,
    sprite_vectors: u32,
    sprite_fields: BTreeMap<Pipeline, usize>,
    loaded_target_bytes: u64,
    longest_lookup_side: u32,
    audio_width: u32,
    codecs: &'static str,
}

pub fn list_files() -> Vec<DataFile> {
    let mut files = vec![("init.lua".to_owned(), include_bytes!("../../../runtimes/love/init.lua").into())];
    files.extend(MODULES.iter().map(|(name, text)| (format!("player/{name}.lua"), text.as_bytes().into())));
    files.push(("player/rules.lua".to_owned(), Format::Lua.serialize_document(&create_rules())));
    files
}

fn create_rules() -> Rules {
    let list_storages = |format, is_filtered| list_variants(format, &Usage::without_passes(is_filtered), None);
    let get_frame_limit = |dialect| {
        // The count is sent as a float, which bounds it even where integers are wide.
        let has_wide_integers = Capabilities::of(dialect).has(Capability::WideIntegers);
        (dialect, if has_wide_integers { 1 << f32::MANTISSA_DIGITS } else { LARGEST_COUNT })
    };
    Rules {
        byte_storages: list_storages(TargetFormat::Rgba8, false),
        filtered_storages: TargetFormat::ALL
            .iter()
            .filter(|format| !format.is_integer())
            .map(|&format| (format, list_storages(format, true)))
            .collect(),
        usual_values: Semantic::ALL.iter().filter_map(|&semantic| Some((semantic, semantic.usual_value()?))).collect(),
        frame_limits: Dialect::ALL.map(get_frame_limit).into(),
        largest_count: LARGEST_COUNT,
        longest_side: LONGEST_SIDE,
        web_limits: read_limits(WEB_PROFILE),
        freedreno_constants: read_limits(FREEDRENO_PROFILE).remove(&Limit::Constants),
        mali_400_limits: [Limit::TextureUnits, Limit::VertexInstructions]
            .map(|limit| (limit, MALI_400_LIMITS[&limit]))
            .into(),
        sprite_vectors: Feed::SPRITE_VECTORS,
        sprite_fields: Pipeline::ALL.iter().map(|&pipeline| (pipeline, pipeline.fields().len())).collect(),
        loaded_target_bytes: limits::LOADED_TARGET_BYTES,
        longest_lookup_side: limits::TEXTURE_SIDE,
        audio_width: Audio::WIDTH,
        codecs: CODECS,
    }
}
