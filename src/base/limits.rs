//! Sizes past which input is refused. The manual lists them with each language.

use std::time::Duration;

pub const PATH_BYTES: usize = 1_024;
/// Also for list files and patch files.
pub const PRESET_FILE_BYTES: u64 = 4 << 20;
pub const TEXT_FILE_BYTES: u64 = 16 << 20;
pub const TEXTURE_FILE_BYTES: u64 = 128 << 20;
pub const TEXTURE_SIDE: u32 = 16_384;
pub const TEXTURE_PIXELS: u64 = 64 << 20;

/// A folder with more files than this is no pack, and is not searched.
pub const PACK_FILES: usize = 50_000;

pub const ZIP_ENTRIES: usize = 100_000;
/// Unpacked, and as a download.
pub const ZIP_BYTES: u64 = 2 << 30;

pub const REFERENCE_DEPTH: usize = 16;
/// Files that one preset may reach, counting repeats.
pub const REFERENCES: usize = 1_024;
/// Keys in the files that one preset reaches, counting repeats.
pub const KEYS: usize = 500_000;
pub const PASSES: usize = 64;
pub const TEXTURES: usize = 64;
pub const HISTORY_FRAMES: usize = 128;

pub const EFFECT_PARAMETERS: usize = 16;
pub const EFFECT_PADDING: u32 = 256;
pub const EFFECT_PASSES: usize = 8;
pub const EFFECT_VERTICES: u32 = 65_536;
/// Also the most that one pass reads.
pub const EFFECT_TARGETS: usize = 4;
pub const EFFECT_TARGET_SIDE: u32 = 8_192;
/// Of all an effect's targets.
pub const EFFECT_TARGET_BYTES: u64 = 64 << 20;
/// Of the targets of all the effects that a game has loaded.
pub const LOADED_TARGET_BYTES: u64 = 256 << 20;
pub const EFFECT_TEXTURES: usize = 4;
/// Of an effect's own two sources, and of all those of its passes.
pub const EFFECT_SOURCE_BYTES: usize = 1 << 20;
/// Of statements and expressions together.
pub const HLSL_NESTING: usize = 256;
/// Scalars in an array or a struct.
pub const HLSL_TYPE_COMPONENTS: usize = 65_536;
pub const HLSL_TYPE_NESTING: usize = 32;

/// Samples that a visualiser keeps of a channel.
pub const AUDIO_SIZE: u32 = 16_384;
pub const AVERAGED_UPDATES: u32 = 64;
pub const UPDATES_A_SECOND: f64 = 1_000.0;

pub const BLOCK_INCLUDE_DEPTH: usize = 8;
/// Of a block in all its variants, with its macros expanded.
pub const BLOCK_TOKENS: usize = 200_000;
/// Of one `.shader` file.
pub const BLOCK_VARIANTS: usize = 256;
/// Distinct names in one `.shader` file. Each gives the artifact up to four parameters.
pub const BLOCK_UNIFORMS: usize = 1_024;
/// Of statements, and of an expression.
pub const BLOCK_NESTING: usize = 40;
/// All the loops of a block end together after this many rounds.
pub const BLOCK_ROUNDS: u32 = 65_536;

/// Of a Minecraft pack.
pub const PACK_PROFILES: usize = 256;
/// Of statements and expressions, in a function that Iris removes.
pub const PACK_CODE_NESTING: usize = 200;
/// Of `shaders.properties`, summed over the option values that are tried for disabled programs.
pub const PACK_SEARCH_BYTES: usize = 16 << 20;
/// Past this many comparisons of names, a message suggests none.
pub const PACK_NAME_COMPARISONS: usize = 2_000_000;

pub const INCLUDE_DEPTH: usize = 64;
/// Includes that one shader may reach, counting repeats.
pub const INCLUDES: usize = 10_000;
pub const EXPANDED_SOURCE_BYTES: usize = 16 << 20;
/// Tokens that the macros of one text may produce or take as arguments, counting repeats.
pub const MACRO_TOKENS: usize = 2_000_000;
/// Of calls in a macro's arguments, and of a condition.
pub const MACRO_NESTING: usize = 200;

/// Processor time to parse a stage, on top of [`PARSE_TIME_PER_BYTE`]. Only runaway macros come near it.
pub const PARSE_TIME: Duration = Duration::from_secs(1);
pub const PARSE_TIME_PER_BYTE: Duration = Duration::from_micros(20);
/// Memory to parse a stage, on top of [`PARSE_MEMORY_PER_BYTE`].
pub const PARSE_MEMORY_BYTES: u64 = 128 << 20;
pub const PARSE_MEMORY_PER_BYTE: u64 = 512;
/// Processor time for one shader in one dialect.
pub const COMPILE_TIME: Duration = Duration::from_secs(30);
pub const COMPILE_MEMORY_BYTES: u64 = 768 << 20;
/// Bounds how deeply an expression may nest.
pub const COMPILE_STACK_BYTES: usize = 4 << 20;
