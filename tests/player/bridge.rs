//! A bridge artifact that is `ok` draws the right picture in an engine with the original's faults.

use std::fs;
use std::path::Path;
use std::time::Duration;

use image::RgbImage;
use serde_json::Value;
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, MATCH_DB, Mode, Scene, Size, psnr};

use crate::{frames, project, shaderfx};

/// The presets with the status `ok`.
fn convert(pack: &Path, folder: &Path, host: &str, dialect: Dialect) -> Vec<String> {
    let mut command = shaderfx();
    command.arg("convert").arg(pack).arg("-o").arg(folder);
    assert!(
        command
            .args(["--host", host, "--dialect", dialect.name(), "--allow-failures"])
            .output()
            .unwrap()
            .status
            .success()
    );
    let report: Value = serde_json::from_slice(&fs::read(folder.join("report.json")).unwrap()).unwrap();
    let presets = report["presets"].as_array().unwrap().iter();
    let ok = presets.filter(|preset| preset["dialects"][dialect.name()]["status"] == "ok");
    ok.map(|preset| preset["path"].as_str().unwrap().trim_end_matches(".slangp").to_owned()).collect()
}

fn draw(folder: &Path, presets: &[String], dialect: Dialect) -> Vec<RgbImage> {
    let scene = Scene { frames: 1, ..Scene::new(frames(), Size { width: 320, height: 288 }) };
    let job = |preset: &String| Job { preset: preset.clone(), dialect, scene: scene.clone(), without: Vec::new() };
    let love = Love::headless().unwrap();
    let mode = if dialect.is_es() { Mode::Es3 } else { Mode::Gl3 };
    let batch = Batch { love: &love, mode, folder, time_limit: Duration::from_secs(600) };
    let mut pictures = Vec::new();
    let keep = batch.draw(&presets.iter().map(job).collect::<Vec<_>>(), |index, outcome| {
        pictures.push(outcome.unwrap_or_else(|problem| panic!("{}: {problem}", presets[index])).picture);
        Ok(())
    });
    keep.unwrap();
    pictures
}

/// Returns the presets that are `ok`, which must draw as the player draws them.
fn check(pack: &Path, dialect: Dialect) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let [for_engine, for_player] = ["engine", "player"].map(|name| scratch.path().join(name));
    let presets = convert(pack, &for_engine, "bridge", dialect);
    fs::write(for_engine.join("init.lua"), include_str!("lua/engine.lua")).unwrap();
    fs::write(for_engine.join("pack-path.txt"), pack.to_str().unwrap()).unwrap();
    convert(pack, &for_player, "love", dialect);
    let pictures = draw(&for_engine, &presets, dialect).into_iter().zip(draw(&for_player, &presets, dialect));
    for (preset, (picture, expected)) in presets.iter().zip(pictures) {
        let decibels = psnr(&picture, &expected);
        assert!(decibels >= MATCH_DB, "{preset} in {dialect} is at {decibels:.1} dB from the player's picture");
    }
    presets
}

#[test]
fn the_corpus_draws_right_where_it_is_ok() {
    for dialect in [Dialect::Glsl120, Dialect::Es100] {
        let presets = check(&project("corpus"), dialect);
        assert!(presets.len() >= 12 && presets.contains(&"runtime/wrap-modes".to_owned()), "{presets:?}");
    }
}

#[test]
fn alpha_is_dropped_unless_a_later_pass_needs_it() {
    let pack = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(pack.path().join(name), text).unwrap();
    write("vertex.inc", fs::read_to_string(project("corpus/include/vertex.inc")).unwrap());
    let shaders = [
        ("clear", "vec4(texel.rgb, 0.25)"),
        ("solid", "vec4(texel.bgr, 1.0)"),
        ("copy", "texel"),
        ("dim", "texel * 0.5"),
        ("mask", "texel.rgbg * texel.a"),
    ];
    for (name, colour) in shaders {
        let main = format!("void main() {{ vec4 texel = texture(Source, uv); FragColor = {colour}; }}");
        write(&format!("{name}.slang"), format!("#version 450\n#include \"vertex.inc\"\n{main}\n"));
    }
    for chain in ["clear", "clear-dim", "clear-mask", "clear-copy-mask", "solid-copy-mask", "solid-dim-mask"] {
        let passes = chain.split('-').enumerate().map(|(index, name)| format!("shader{index} = {name}.slang\n"));
        write(
            &format!("{chain}.slangp"),
            format!("shaders = {}\n{}", chain.split('-').count(), passes.collect::<String>()),
        );
    }
    assert_eq!(check(pack.path(), Dialect::Glsl120), ["clear", "clear-dim", "solid-copy-mask"]);
}
