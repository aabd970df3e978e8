//! Every effect and visualiser of the corpus draws the same in every dialect, and on what the web has.

use std::sync::OnceLock;
use std::time::Duration;

use image::RgbImage;
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, MATCH_DB, Mode, Scene, Size, psnr};

use crate::{converted, frames};

#[rustfmt::skip]
pub const EFFECTS: [&str; 11] = [
    "effects/dissolve", "effects/dither", "effects/flash", "effects/glitch", "effects/glow", "effects/outline",
    "effects/strands", "effects/vortex", "visualisers/ridges", "visualisers/scope", "visualisers/spectrum",
];

fn draw(mode: Mode, dialect: Dialect, without: &[&str], progress: f32) -> Vec<RgbImage> {
    let scene =
        Scene { first_frame: 70, progress, ..Scene::new(frames()[..1].into(), Size { width: 320, height: 288 }) };
    let without = Vec::from_iter(without.iter().map(|&name| name.to_owned()));
    let jobs = EFFECTS.map(|name| Job { preset: name.into(), dialect, scene: scene.clone(), without: without.clone() });
    let love = Love::headless().unwrap();
    let mut pictures = Vec::new();
    let batch = Batch { love: &love, mode, folder: converted(), time_limit: Duration::from_secs(600) };
    let drawn = batch.draw(&jobs, |index, outcome| {
        pictures.push(outcome.unwrap_or_else(|problem| panic!("{} in {dialect}: {problem}", EFFECTS[index])).picture);
        Ok(())
    });
    drawn.unwrap();
    pictures
}

/// Half way, in `glsl330`.
fn usual() -> &'static [RgbImage] {
    static PICTURES: OnceLock<Vec<RgbImage>> = OnceLock::new();
    PICTURES.get_or_init(|| draw(Mode::Gl3, Dialect::Glsl330, &[], 0.5))
}

#[track_caller]
pub fn assert_usual(pictures: &[RgbImage], setting: &str, compare: fn(&str, &RgbImage, &RgbImage) -> f64) {
    let decibels =
        EFFECTS.iter().zip(pictures.iter().zip(usual())).map(|(name, (own, usual))| (name, compare(name, own, usual)));
    let unlike = Vec::from_iter(decibels.filter(|&(_, decibels)| decibels < MATCH_DB));
    assert!(pictures.len() == EFFECTS.len() && unlike.is_empty(), "in {setting}: {unlike:?}");
}

fn exactly(_: &str, own: &RgbImage, usual: &RgbImage) -> f64 {
    psnr(own, usual)
}

#[test]
fn every_dialect_draws_the_same() {
    for mode in Mode::ALL {
        for &dialect in mode.dialects() {
            assert_usual(&draw(mode, dialect, &[], 0.5), &format!("{dialect} in {mode}"), exactly);
        }
    }
    let is_love_11 = Love::headless().unwrap().has(Mode::Es2);
    let without: Vec<&str> = Job::NOT_ON_THE_WEB.into_iter().filter(|&name| is_love_11 || name != "rgba8").collect();
    assert_usual(&draw(Mode::Es3, Dialect::Es100, &without, 0.5), "what the web has", exactly);
}

#[test]
fn only_effects_that_fade_change_with_their_progress() {
    let at_end = draw(Mode::Gl3, Dialect::Glsl330, &[], 1.0);
    let unchanged =
        EFFECTS.iter().zip(at_end.iter().zip(usual())).filter(|(_, (end, middle))| psnr(end, middle) >= MATCH_DB);
    assert_eq!(
        Vec::from_iter(unchanged.map(|(name, _)| *name)),
        [EFFECTS[4], EFFECTS[5], EFFECTS[8], EFFECTS[9], EFFECTS[10]]
    );
}
