//! The serde types of what `convert` writes. `docs/schemas` is generated from them, and `docs/formats.md` explains them.

pub mod blocks;
pub mod bridge;
mod graph;
pub mod migrations;
mod parameters;
pub mod report;
pub mod shared;

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::graph::{ArtifactHeader, GraphArtifact, PassEntry, PlanFile, ProgramFile, TextureEntry};
pub use self::parameters::{ParameterList, ParameterValues};
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::model::AssetKind;

/// The field `schema`, which has one valid value.
#[derive(Clone, Copy, Debug, Default)]
pub struct SchemaVersion;

impl SchemaVersion {
    const NUMBER: u32 = 1;
}

impl Serialize for SchemaVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(Self::NUMBER)
    }
}

impl<'de> Deserialize<'de> for SchemaVersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            Self::NUMBER => Ok(Self),
            other => Err(serde::de::Error::custom(format!("`schema` is {other}; expected {}", Self::NUMBER))),
        }
    }
}

impl JsonSchema for SchemaVersion {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "SchemaVersion".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "const": Self::NUMBER })
    }
}

/// The dialects of each asset, by its name.
pub type IndexSection = BTreeMap<String, Vec<Dialect>>;

/// The assets of an output directory.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Index {
    pub schema: SchemaVersion,
    pub presets: IndexSection,
    #[serde(default)]
    pub effects: IndexSection,
    #[serde(default)]
    pub visualisers: IndexSection,
    #[serde(default)]
    pub blocks: IndexSection,
}

impl Index {
    /// Whether `text` is an index, or what is left of one.
    pub fn is_index(text: &[u8], format: Format) -> bool {
        #[derive(Default, Serialize)]
        struct Head {
            schema: SchemaVersion,
            presets: IndexSection,
        }
        format.is_truncated_document(text, &Head::default()) || format.parse_document::<Self>(text).is_ok()
    }

    pub fn get_section(&mut self, kind: AssetKind) -> &mut IndexSection {
        match kind {
            AssetKind::Preset => &mut self.presets,
            AssetKind::Effect => &mut self.effects,
            AssetKind::Visualiser => &mut self.visualisers,
            AssetKind::Blocks => &mut self.blocks,
        }
    }
}

/// One asset in one dialect.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Artifact {
    Graph(Box<GraphArtifact<'static>>),
    Blocks(blocks::BlockArtifact),
}

/// Each schema, with the stem of its file in `docs/schemas`.
pub fn generate_schemas() -> [(&'static str, Schema); 6] {
    fn generate<T: JsonSchema>() -> Schema {
        let forbid_other_fields = schemars::transform::RecursiveTransform(|schema: &mut Schema| {
            if schema.get("properties").is_some() {
                schema.insert("additionalProperties".into(), false.into());
            }
        });
        let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(forbid_other_fields);
        settings.into_generator().into_root_schema_for::<T>()
    }
    [
        ("artifact", generate::<Artifact>()),
        ("index", generate::<Index>()),
        ("parameters", generate::<ParameterList>()),
        ("plan", generate::<PlanFile>()),
        ("program", generate::<ProgramFile>()),
        ("report", generate::<report::Report>()),
    ]
}
