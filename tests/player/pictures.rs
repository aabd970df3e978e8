//! Every preset of the corpus draws its reference picture: in every dialect, and with each feature switched off.

use std::path::Path;
use std::time::Duration;

use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, Mode, Scene, Size};

use crate::{assert_matches_reference, converted, frames, project, shaderfx};

fn job(preset: &str, dialect: Dialect, without: &[&str]) -> Job {
    let scene = Scene::new(frames(), Size { width: 320, height: 288 });
    Job { preset: preset.to_owned(), dialect, scene, without: without.iter().map(|&name| name.to_owned()).collect() }
}

fn check(mode: Mode, jobs: &[Job]) {
    check_in(converted(), mode, jobs);
}

fn check_in(folder: &Path, mode: Mode, jobs: &[Job]) {
    let love = Love::headless().unwrap();
    let batch = Batch { love: &love, mode, folder, time_limit: Duration::from_secs(600) };
    let checked = batch.draw(jobs, |index, outcome| {
        let Job { preset, dialect, without, .. } = &jobs[index];
        let setting = format!("{dialect} in {mode}, without {without:?}");
        let drawing = outcome.unwrap_or_else(|problem| panic!("{setting}: {problem}"));
        assert_matches_reference(&drawing.picture, preset, &setting);
        Ok(())
    });
    checked.unwrap();
}

fn check_corpus(mode: Mode, dialects: &[Dialect], without: &[&str]) {
    let report: serde_json::Value =
        serde_json::from_slice(&std::fs::read(converted().join("report.json")).unwrap()).unwrap();
    let presets = report["presets"].as_array().unwrap().iter();
    let names: Vec<_> = presets.filter_map(|preset| preset["path"].as_str().unwrap().strip_suffix(".slangp")).collect();
    assert!(names.contains(&"crt/slot-mask"));
    let jobs = dialects.iter().flat_map(|&dialect| names.iter().map(move |name| job(name, dialect, without)));
    check(mode, &jobs.collect::<Vec<_>>());
}

#[test]
fn the_corpus_matches_in_gl3() {
    check_corpus(Mode::Gl3, Mode::Gl3.dialects(), &[]);
}

#[test]
fn the_corpus_matches_in_gl2() {
    check_corpus(Mode::Gl2, Mode::Gl2.dialects(), &[]);
}

#[test]
fn the_corpus_matches_in_es3() {
    check_corpus(Mode::Es3, Mode::Es3.dialects(), &[]);
}

#[test]
fn the_corpus_matches_in_es2() {
    check_corpus(Mode::Es2, Mode::Es2.dialects(), &[]);
}

#[test]
fn the_corpus_matches_with_only_what_the_web_has() {
    // The stand-in for rgba8 needs sRGB targets. Mesa has none as ES 2, and LÖVE 12 has none at all.
    let is_love_11 = Love::headless().unwrap().has(Mode::Es2);
    let without: Vec<&str> = Job::NOT_ON_THE_WEB.into_iter().filter(|&name| is_love_11 || name != "rgba8").collect();
    check_corpus(Mode::Es3, &[Dialect::Es100], &without);
}

#[test]
fn the_corpus_matches_when_baked() {
    let folder = tempfile::tempdir().unwrap();
    let mut convert = shaderfx();
    convert.args([
        "convert",
        "--bake",
        "--dialect=es100,glsl330",
        "--exclude=lowerings/*",
        "--exclude=runtime/*",
        "--exclude=effects",
        "--exclude=visualisers",
        "--exclude=blocks",
    ]);
    assert!(convert.arg(project("corpus")).arg("-o").arg(folder.path()).output().unwrap().status.success());
    for dialect in [Dialect::Es100, Dialect::Glsl330] {
        let presets = ["crt/slot-mask", "dither/bayer", "ghosting/feedback", "handheld/lcd-grid"];
        check_in(folder.path(), Mode::of_dialect(dialect), &presets.map(|name| job(name, dialect, &[])));
    }
}

#[test]
fn border_wrap_is_emulated() {
    for mode in [Mode::Es3, Mode::Es2] {
        let presets = ["runtime/wrap-modes", "runtime/mip-levels", "lowerings/level-borders", "lowerings/gather"];
        let jobs = mode.dialects().iter().flat_map(|&dialect| presets.map(|name| job(name, dialect, &["clampzero"])));
        check(mode, &jobs.collect::<Vec<_>>());
    }
}

#[test]
fn missing_target_formats_have_stand_ins() {
    for mode in Mode::ALL {
        let dialect = mode.dialects()[0];
        let jobs = [
            job("runtime/srgb", dialect, &["srgba8"]),
            job("runtime/srgb-last", dialect, &["srgba8"]),
            job("runtime/float", dialect, &["rgba32f"]),
            job("runtime/channels", dialect, &["r8", "rg16f", "rgb10a2"]),
        ];
        check(mode, &jobs);
    }
}

#[test]
fn srgb_is_emulated_with_only_8_bit_targets() {
    let without = ["srgba8", "rgba16f", "rgba32f", "clampzero"];
    let presets = ["runtime/srgb", "runtime/srgb-last", "crt/slot-mask"];
    check(Mode::Es2, &presets.map(|name| job(name, Dialect::Es100, &without)));
}
