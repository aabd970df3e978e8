//! The `.mcmeta` file beside a custom texture. Iris skips one that is not JSON, and refuses JSON of another shape.

use std::path::Path;

use serde_json::Value;

use crate::base::diagnostic::{Place, Result};
use crate::base::{Code, limits};
use crate::files::{Files, Kind};

pub fn check_metadata(texture_path: &Path, files: &Files) -> Result<()> {
    let path = texture_path.with_added_extension("mcmeta");
    if files.kind(&path) != Kind::File {
        return Ok(());
    }
    let bytes = files.read(&path, limits::TEXT_FILE_BYTES)?;
    let text = String::from_utf8_lossy(&bytes);
    let get_source_location = |line: usize| Place::new(&path.as_path().into(), line.max(1) as u32);
    // Gson skips a byte order mark, and reads nothing after the first value.
    let mut values = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter::<Value>();
    let root = match values.next() {
        Some(Ok(root)) => root,
        Some(Err(error)) => {
            let message = format!("Iris ignores this file, which is not JSON: {error}");
            return Err(get_source_location(error.line()).warning(Code::BadValue, message));
        }
        None => return Err(get_source_location(1).warning(Code::BadValue, "Iris ignores this file, which is empty")),
    };
    let is_malformed = |key: &&str| root["texture"].get(key).is_some_and(|value| !converts_to_boolean(value));
    let (key, expected) = match root.get("texture") {
        _ if !root.is_object() => {
            return Err(
                get_source_location(1).error(Code::BadValue, "Iris refuses this file unless it is a JSON object")
            );
        }
        Some(texture) if !texture.is_object() => ("texture", "an object"),
        _ if let Some(key) = ["blur", "clamp"].into_iter().find(is_malformed) => (key, "`true` or `false`"),
        _ => return Ok(()),
    };
    let line = text.rfind(&format!("\"{key}\"")).map_or(1, |offset| text[..offset].matches('\n').count() + 1);
    Err(get_source_location(line).error(Code::BadValue, format!("Iris refuses `{key}`: expected {expected}")))
}

/// As Gson's `getAsBoolean`.
fn converts_to_boolean(value: &Value) -> bool {
    match value {
        Value::Bool(_) | Value::Number(_) | Value::String(_) => true,
        Value::Array(items) => matches!(&items[..], [only] if converts_to_boolean(only)),
        Value::Null | Value::Object(_) => false,
    }
}
