//! The player in real LÖVE, in every mode: its pictures against `snapshots/pictures`, and its Lua cases.

mod bridge;
mod cases;
mod conformance;
mod dither;
mod effects;
mod manual;
mod pictures;
mod render;
#[cfg(target_os = "linux")]
mod web;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn frames() -> Vec<PathBuf> {
    (0..3).map(|number| project(&format!("tests/frames/{number}.png"))).collect()
}

fn shaderfx() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shaderfx"));
    command.env("SHADERFX_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("player-cache"));
    command.env("SHADERFX_VERIFY", "1");
    command
}

/// The corpus, converted once for all tests.
fn converted() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| convert("player-corpus", &[project("corpus")]))
}

/// The shaders of `presets/`, which show what only a game can set.
fn own_presets() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let names =
        "clock fade gamma-taps inset lights long-vertex low-bits many-varyings quarter quarter-now trail".split(' ');
    let shaders = Vec::from_iter(names.map(|name| project(&format!("tests/player/presets/{name}.slang"))));
    let others = ["cached.slangp", "effects", "oversized.slangp", "srgb-mipmaps.slangp", "strips.shader"]
        .map(|name| project(&format!("tests/player/presets/{name}")));
    FOLDER.get_or_init(|| convert("player-presets", &[&shaders[..], &others].concat()))
}

fn convert(name: &str, paths: &[PathBuf]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::remove_dir_all(&folder).ok();
    let output = shaderfx().arg("convert").args(paths).arg("-o").arg(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
}

/// Asserts that `picture` matches the reference renderer's picture of a corpus preset.
#[track_caller]
fn assert_matches_reference(picture: &image::RgbImage, preset: &str, setting: &str) {
    let path = project(&format!("snapshots/pictures/{preset}.png"));
    let advice = format!("draw it with: cargo bench --bench accuracy -- snapshots {preset}");
    let decibels = shaderfx::harness::psnr(picture, &image::open(path).expect(&advice).into_rgb8());
    assert!(decibels >= shaderfx::harness::MATCH_DB, "{preset} ({setting}) is at {decibels:.1} dB from its reference");
}
