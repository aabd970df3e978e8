//! The shader and the preset that `shaderfx new` writes.

/// Their names and texts.
pub fn files(stem: &str) -> [(String, String); 2] {
    let shader = format!("{stem}.slang");
    let preset = include_str!("starter.slangp").replace("starter.slang", &shader);
    [(shader, include_str!("starter.slang").to_owned()), (format!("{stem}.slangp"), preset)]
}
