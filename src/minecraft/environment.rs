//! The macros and feature flags of Iris 1.12.3 for Minecraft 26.3, on OpenGL 4.6 with a GPU of no known vendor.

use std::sync::LazyLock;

use super::options::Values;
use crate::preprocess::Policy;

pub const JCPP: Policy = Policy {
    reports_definitions: false,
    skips_function_macros: false,
    skips_member_names: false,
    rejects_function_redefinition: false,
    truncates_floats: true,
    ignores_unsigned: true,
    recovers_from_errors: true,
};

/// `MAX_COLOR_BUFFERS`.
pub const COLOR_BUFFER_COUNT: i32 = 32;

pub const FEATURE_FLAGS: &str = "SEPARATE_HARDWARE_SAMPLERS HIGHER_SHADOWCOLOR CUSTOM_IMAGES PER_BUFFER_BLENDING \
    COMPUTE_SHADERS TESSELLATION_SHADERS ENTITY_TRANSLUCENT REVERSED_CULLING BLOCK_EMISSION_ATTRIBUTE \
    CAN_DISABLE_WEATHER SSBO FADE_VARIABLE TEXTURE_FILTERING";

const FIXED: &str = "MC_VERSION=260300 IRIS_VERSION=11203 MC_GL_VERSION=460 MC_GLSL_VERSION=460 MC_MIPMAP_LEVEL=4 \
    MC_OS_WINDOWS MC_GL_VENDOR_OTHER MC_GL_RENDERER_OTHER IS_IRIS IRIS_REQUIRES_SEPARATE_ENTITY_DRAWS \
    IRIS_HAS_TRANSLUCENCY_SORTING IRIS_INLINE_GLINT IRIS_TAG_SUPPORT=2 IRIS_PARTICLE_PROPERTIES_SUPPORT MC_NORMAL_MAP \
    MC_SPECULAR_MAP MC_RENDER_QUALITY=1.0 MC_SHADOW_QUALITY=1.0 MC_HAND_DEPTH=0.125";

/// The shading language extensions that OpenGL 4.6 contains, without `GL_ARB_`.
const EXTENSIONS: &str = "compute_shader conservative_depth derivative_control draw_instanced enhanced_layouts \
    explicit_attrib_location explicit_uniform_location gpu_shader5 gpu_shader_fp64 sample_shading \
    separate_shader_objects shader_atomic_counters shader_bit_encoding shader_draw_parameters shader_group_vote \
    shader_image_load_store shader_image_size shader_storage_buffer_object shader_texture_lod \
    shading_language_420pack shading_language_packing tessellation_shader texture_gather texture_query_lod \
    texture_rectangle uniform_buffer_object";

/// The value of each name is its index in its list.
const ENUMERATIONS: [(&str, &str); 6] = [
    (
        "MC_RENDER_STAGE_",
        "NONE SKY SUNSET CUSTOM_SKY SUN MOON STARS VOID TERRAIN_SOLID TERRAIN_CUTOUT_MIPPED TERRAIN_CUTOUT ENTITIES \
        BLOCK_ENTITIES DESTROY OUTLINE DEBUG HAND_SOLID TERRAIN_TRANSLUCENT TRIPWIRE PARTICLES CLOUDS RAIN_SNOW \
        WORLD_BORDER HAND_TRANSLUCENT",
    ),
    (
        "DH_BLOCK_",
        "UNKNOWN LEAVES STONE WOOD METAL DIRT LAVA DEEPSLATE SNOW SAND TERRACOTTA NETHER_STONE WATER GRASS AIR ILLUMINATED",
    ),
    ("DH_RENDER_PASS_", "OPAQUE OPAQUE_WITHOUT_SSAO TRANSPARENT"),
    (
        "CAT_",
        "NONE TAIGA EXTREME_HILLS JUNGLE MESA PLAINS SAVANNA ICY THE_END BEACH FOREST OCEAN DESERT RIVER SWAMP MUSHROOM \
        NETHER MOUNTAIN UNDERGROUND",
    ),
    ("PPT_", "NONE RAIN SNOW"),
    (
        "BIOME_",
        "THE_VOID PLAINS SUNFLOWER_PLAINS SNOWY_PLAINS ICE_SPIKES DESERT SWAMP MANGROVE_SWAMP FOREST FLOWER_FOREST \
        BIRCH_FOREST DARK_FOREST PALE_GARDEN OLD_GROWTH_BIRCH_FOREST OLD_GROWTH_PINE_TAIGA OLD_GROWTH_SPRUCE_TAIGA TAIGA \
        SNOWY_TAIGA SAVANNA SAVANNA_PLATEAU WINDSWEPT_HILLS WINDSWEPT_GRAVELLY_HILLS WINDSWEPT_FOREST WINDSWEPT_SAVANNA \
        JUNGLE SPARSE_JUNGLE BAMBOO_JUNGLE BADLANDS ERODED_BADLANDS WOODED_BADLANDS MEADOW CHERRY_GROVE GROVE \
        SNOWY_SLOPES FROZEN_PEAKS JAGGED_PEAKS STONY_PEAKS RIVER FROZEN_RIVER BEACH SNOWY_BEACH STONY_SHORE WARM_OCEAN \
        LUKEWARM_OCEAN DEEP_LUKEWARM_OCEAN OCEAN DEEP_OCEAN COLD_OCEAN DEEP_COLD_OCEAN FROZEN_OCEAN DEEP_FROZEN_OCEAN \
        MUSHROOM_FIELDS DRIPSTONE_CAVES LUSH_CAVES DEEP_DARK SULFUR_CAVES NETHER_WASTES WARPED_FOREST CRIMSON_FOREST \
        SOUL_SAND_VALLEY BASALT_DELTAS THE_END END_HIGHLANDS END_MIDLANDS SMALL_END_ISLANDS END_BARRENS",
    ),
];

static STANDARD_MACROS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut macros = Vec::from_iter(parse_macros(FIXED));
    macros.push(format!("MAX_COLOR_BUFFERS {COLOR_BUFFER_COUNT}"));
    macros.extend(EXTENSIONS.split(' ').map(|name| format!("MC_GL_ARB_{name}")));
    macros.extend(ENUMERATIONS.iter().flat_map(|(prefix, names)| enumerate_macros(prefix, names)));
    macros
});

/// A mod that adds programs and macros.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mod {
    DistantHorizons,
    Colorwheel,
}

impl Mod {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::DistantHorizons => "Distant Horizons",
            Self::Colorwheel => "Colorwheel",
        }
    }
}

fn parse_macros(list: &str) -> impl Iterator<Item = String> {
    list.split_whitespace().map(|definition| definition.replace('=', " "))
}

fn enumerate_macros(prefix: &str, names: &str) -> impl Iterator<Item = String> {
    names.split(' ').enumerate().map(move |(index, name)| format!("{prefix}{name} {index}"))
}

/// The prefix of a macro that names a system, a GPU vendor or a renderer. One macro is defined for each prefix.
pub fn get_platform_prefix(name: &str) -> Option<&'static str> {
    ["MC_OS_", "MC_GL_VENDOR_", "MC_GL_RENDERER_"].into_iter().find(|prefix| name.starts_with(prefix))
}

/// Each is the text after `#define`. A platform macro among the keys of `values` replaces the standard one.
pub fn list_macros(values: &Values, installed_mod: Option<Mod>) -> Vec<String> {
    let mod_macros = match installed_mod {
        None => "",
        Some(Mod::DistantHorizons) => "DISTANT_HORIZONS DISTANT_HORIZONS_TEXTURES DISTANT_HORIZONS_EXTENDED_DATA",
        Some(Mod::Colorwheel) => "HAS_COLORWHEEL COLORWHEEL_VERSION=10303",
    };
    let mut macros = Vec::from_iter(STANDARD_MACROS.iter().cloned().chain(parse_macros(mod_macros)));
    for name in values.keys() {
        let Some(prefix) = get_platform_prefix(name) else { continue };
        macros.retain(|definition| !definition.starts_with(prefix));
        macros.push(name.clone());
    }
    macros
}

/// Defined only with `supportsColorCorrection`.
pub fn list_color_space_macros() -> impl Iterator<Item = String> {
    enumerate_macros("COLOR_SPACE_", "SRGB DCI_P3 DISPLAY_P3 REC2020 ADOBE_RGB")
}

pub fn format_feature_macro(flag: &str) -> String {
    format!("IRIS_FEATURE_{flag}")
}
