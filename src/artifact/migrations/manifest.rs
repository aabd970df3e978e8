//! The manifests of schemas 1 and 2.

use serde_json::{Value, json};

use crate::base::target::Console;
use crate::model::AssetKind;

pub const SCHEMA: u32 = 3;

/// `None` if `manifest` does not have the shape of an earlier schema.
pub fn migrate(mut manifest: Value) -> Option<Value> {
    if !(1..u64::from(SCHEMA)).contains(&manifest.get("schema")?.as_u64()?) {
        return None;
    }
    manifest["schema"] = SCHEMA.into();
    let console = Console::from_name(&manifest.get("host")?.as_str()?.to_lowercase());
    for record in manifest.get_mut("presets")?.as_array_mut()? {
        let record = record.as_object_mut()?;
        // Schema 1 numbers its packs, and does not say where they are.
        if let Some(number) = record.remove("pack") {
            record.insert("packs".into(), json!([number]));
        }
        let kind = AssetKind::of_source(record.get("path")?.as_str()?);
        record.insert("kind".into(), kind.name().into());
        let artifacts = record.get_mut("artifacts")?.as_object_mut()?;
        if let Some(console) = console
            && let Some(path) = artifacts.remove("glsl330")
        {
            artifacts.insert(console.name().into(), path);
        }
    }
    Some(manifest)
}

/// A record that dates from schema 1 has only the first half of a fingerprint.
pub fn matches_fingerprint(current: &str, stored: &str) -> bool {
    current.starts_with(stored)
}

/// Schema 1 hashed a PNG made from each JPEG, so its fingerprint of a preset with a JPEG says nothing.
pub fn may_match_fingerprint(current: &str, has_jpeg: bool, stored: &str) -> bool {
    has_jpeg || matches_fingerprint(current, stored)
}
