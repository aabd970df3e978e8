//! What every input language becomes, and every host is given. Plain data, with every meaning resolved.

mod asset;
mod audio;
mod audit;
mod capabilities;
pub mod cost;
mod effect;
mod formats;
mod graph;
mod key;
mod optimizer;
mod packing;
mod parameter;
mod preset;
mod program;
mod sampling;
mod semantic;
mod shader;
mod summary;

pub use asset::{Asset, AssetKind, AssetSettings, CodeUnit, Fingerprint};
pub use audio::{Audio, Stream};
pub use audit::{Audit, Audits};
pub use capabilities::{Capabilities, Capability, FallbackDevice, FallbackLimit};
pub use effect::{Effect, Feed, Pipeline, Topology, VertexCount};
pub use formats::{ComponentType, TargetFormat};
pub use graph::{Blend, Declared, Draw, GameTexture, Graph, Lookup, Pass, Scale, ScaleType, Target, TextureNames};
pub use key::{Fact, Key, Property, Value};
pub use optimizer::{
    PassContext, READER_SIZE_NAME, Side, SplitPass, TableAxis, TableLayout, TextureContext, WRITER_PREFIX,
    WRITER_SIZE_NAME, WriterContext, get_table_name,
};
pub use packing::{ALL_CHANNELS, ChannelUse, PackedFormats, PackedTargets, TargetInfo, TargetSamplers};
pub use parameter::{Parameter, ParameterKind, Parameters};
pub use preset::{Image, LookupFile, Preset, Shipped};
pub use program::{AlphaUse, Compiled, Program, ProgramNeeds, ProgramProperties, Sampler, Switch, Uniform, Work};
pub use sampling::{Binding, Filter, Sampling, Texture, TextureKind, WrapMode};
pub use semantic::{LARGEST_COUNT, LONGEST_SIDE, Semantic};
pub use shader::{
    EffectInterface, EffectLanguage, FileCode, Language, Notice, Piece, Role, Shader, ShaderFile, ShaderText,
};
pub use summary::{BlockSummary, PassSummary};
