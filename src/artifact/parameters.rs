//! The parameters that an asset declares, and the values that it gives them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{SchemaVersion, shared};
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::model::{Parameter, ParameterKind, Parameters};

/// In declaration order.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ParameterList<'a> {
    schema: SchemaVersion,
    parameters: Vec<ParameterEntry<'a>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ParameterEntry<'a> {
    #[serde(flatten)]
    declared: Cow<'a, Parameter>,
    kind: ParameterKind,
    /// Some pass reads it.
    used: bool,
}

impl<'a> ParameterList<'a> {
    /// `are_read` has an entry for each parameter.
    pub fn new(table: &'a Parameters, are_read: &[bool]) -> Self {
        let create_entry = |(declared, &used): (&'a Parameter, _)| ParameterEntry {
            kind: declared.kind(used),
            declared: Cow::Borrowed(declared),
            used,
        };
        Self { schema: SchemaVersion, parameters: table.iter().zip(are_read).map(create_entry).collect() }
    }

    pub fn get_path(table: &Parameters, are_read: &[bool], format: Format) -> String {
        shared::get_path(shared::PARAMETERS, Hash::of_value(&(table.hash(), are_read)), format)
    }
}

/// By the parameter's id, in declaration order.
#[derive(Default, JsonSchema)]
#[schemars(with = "BTreeMap<String, f32>")]
pub struct ParameterValues<'a>(pub Vec<(Cow<'a, Arc<str>>, f32)>);

impl Serialize for ParameterValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, value)| (id, value)))
    }
}

impl<'de> Deserialize<'de> for ParameterValues<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(IndexMap::<_, _>::deserialize(deserializer)?.into_iter().collect()))
    }
}
