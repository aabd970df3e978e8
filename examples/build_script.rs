//! A `build.rs` that converts the `shaders` folder of its package, and fails the build if a preset fails.

use std::error::Error;
use std::path::PathBuf;

use shaderfx::{Converter, Dialect};

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(std::env::var("OUT_DIR")?);
    let converted = Converter::new("shaders")
        .dialects(&[Dialect::Es100, Dialect::Glsl330])
        .cache_dir(Some(out_dir.join("cache")))
        .convert(out_dir.join("shaders"))?;

    // The folder itself, for new presets, and whatever the presets reach outside it.
    println!("cargo::rerun-if-changed=shaders");
    for input in &converted.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for cause in converted.report.causes() {
        println!("cargo::{}={}", if cause.finding.is_error() { "error" } else { "warning" }, cause.finding);
    }
    Ok(())
}
