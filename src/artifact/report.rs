//! `report.json`: the status of every preset for every target.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Severity;
use crate::base::dialect::Dialect;
use crate::base::target::{Console, Target};
use crate::graph::RequirementSummary;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    #[schemars(with = "super::SchemaVersion")]
    pub schema: u32,
    pub presets: Vec<PresetReport>,
    /// Findings that belong to no preset.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PresetReport {
    pub path: String,
    /// SPDX expressions, and `unknown` if a shader has no licence that could be found.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub licences: BTreeSet<String>,
    pub dialects: BTreeMap<Dialect, DialectReport>,
    /// The result of a run for a console, which has no dialect.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub consoles: BTreeMap<Console, DialectReport>,
}

impl PresetReport {
    pub(crate) fn new(
        path: String,
        licences: BTreeSet<String>,
        results: impl IntoIterator<Item = (Target, DialectReport)>,
    ) -> Self {
        let mut report = Self { path, licences, dialects: BTreeMap::new(), consoles: BTreeMap::new() };
        for (target, result) in results {
            match target {
                Target::Dialect(dialect) => report.dialects.insert(dialect, result),
                Target::Console(console) => report.consoles.insert(console, result),
            };
        }
        report
    }

    pub(crate) fn iterate_results(&self) -> impl Iterator<Item = (Target, &DialectReport)> {
        let of_dialects = self.dialects.iter().map(|(&dialect, result)| (Target::Dialect(dialect), result));
        of_dialects.chain(self.consoles.iter().map(|(&console, result)| (Target::Console(console), result)))
    }

    pub(crate) fn iterate_results_mut(&mut self) -> impl Iterator<Item = (Target, &mut DialectReport)> {
        let of_dialects = self.dialects.iter_mut().map(|(&dialect, result)| (Target::Dialect(dialect), result));
        of_dialects.chain(self.consoles.iter_mut().map(|(&console, result)| (Target::Console(console), result)))
    }

    pub(crate) fn get_result(&self, target: Target) -> Option<&DialectReport> {
        self.iterate_results().find(|(own, _)| *own == target).map(|(_, result)| result)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DialectReport {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact: Option<String>,
    pub diagnostics: Vec<Finding>,
    /// The names of the patches that were applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "needs_if_whole")]
    pub needs: Option<Arc<RequirementSummary>>,
}

/// Another version's report may list other needs, and its statuses still count.
fn needs_if_whole<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Arc<RequirementSummary>>, D::Error> {
    Ok(serde_json::from_value(serde_json::Value::deserialize(deserializer)?).ok())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Approximate,
    Unfit,
    Failed,
    Skipped,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Ok, Self::Approximate, Self::Unfit, Self::Failed, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Approximate => "approximate",
            Self::Unfit => "unfit",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }

    pub fn has_artifact(self) -> bool {
        matches!(self, Self::Ok | Self::Approximate)
    }
}

/// A diagnostic with its file named from the root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub file: String,
    #[schemars(range(min = 1))]
    pub line: u32,
    pub code: String,
    pub message: String,
}
