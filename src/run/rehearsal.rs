//! Draws each effect at its ends, between them and backwards, and finds what a game's player would see as a fault.

use anyhow::{Context, Result};
use image::{Rgba, RgbaImage, imageops};

use super::gallery::draw_build;
use super::{Love, Moment, Scene, Shown, Size};
use crate::base::Code;
use crate::base::diagnostic::Place;
use crate::driver::{Build, Built, Progress};
use crate::front;
use crate::model::{Blend, Effect, Pipeline};

const SPRITE_SIDE: u32 = 48;
/// Around the padding, to see whether an effect goes on beyond it.
const MARGIN: u32 = 8;
const COLUMNS: u32 = 4;
const BETWEEN: [f32; 7] = [0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95];
/// The least that is not drawn as the plain sprite.
const FAINT: f32 = 1e-4;
/// Levels of 255 that rounding may account for.
const ROUNDING: u8 = 3;
/// Levels of 255 that the eye notices as a jump or an edge.
const VISIBLE: u8 = 16;

/// The pictures of one effect.
struct Takes {
    plain: RgbaImage,
    /// At the start and at the end, with a faint strength.
    ends: [RgbaImage; 2],
    /// Like the next, one for each of [`BETWEEN`].
    forwards: Vec<RgbaImage>,
    backwards: Vec<RgbaImage>,
}

pub fn rehearse(love: &Love, build: &Build, progress: &dyn Progress) -> Result<Vec<front::Shown>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let sprite_file = scratch.path().join("sprite.png");
    sprite().save(&sprite_file)?;
    let scene_of = |built: &Built| {
        let side = side_of(built.preset()?.graph.settings.effect.as_ref()?);
        let moments = moments();
        let size = Size { width: COLUMNS * side, height: (moments.len() as u32).div_ceil(COLUMNS) * side };
        let shown = Shown::Moments { side, columns: COLUMNS, moments };
        Some(Scene { frames: 0, shown, ..Scene::new(vec![sprite_file.clone()], size) })
    };
    let mut shown = Vec::new();
    draw_build(love, build, progress, scene_of, |position, outcome| {
        let built = &build.presets[position];
        let graph = &built.preset().expect("it was drawn").graph;
        let effect = graph.settings.effect.as_ref().expect("only effects have a scene");
        let place = Place::start_of(&built.found.path);
        match outcome {
            Ok(drawing) => {
                let adds = graph.passes.iter().any(|pass| pass.blend == Blend::Add);
                let faults = Takes::cut(&drawing.pixels, side_of(effect)).faults(effect, adds);
                shown.extend(faults.into_iter().map(|(code, message)| (place.warning(code, message), position)));
            }
            Err(problem) => {
                shown.push((
                    place.error(Code::NotDrawn, format!("LÖVE could not draw the effect: {problem}")),
                    position,
                ));
            }
        }
        Ok(())
    })?;
    Ok(shown)
}

/// A disc that touches its bounds, with a soft edge and a hole that is half transparent.
fn sprite() -> RgbaImage {
    let radius = SPRITE_SIDE as f32 / 2.0;
    RgbaImage::from_fn(SPRITE_SIDE, SPRITE_SIDE, |x, y| {
        let distance = (x as f32 + 0.5 - radius).hypot(y as f32 + 0.5 - radius);
        let alpha = if distance < radius / 4.0 { 0.5 } else { (radius + 0.5 - distance).clamp(0.0, 1.0) };
        Rgba([
            (80 + 3 * x) as u8,
            (240 - 3 * y) as u8,
            if (x / 6 + y / 6) % 2 == 0 { 220 } else { 60 },
            (255.0 * alpha) as u8,
        ])
    })
}

fn side_of(effect: &Effect) -> u32 {
    SPRITE_SIDE + 2 * (effect.padding + MARGIN)
}

/// In the order of the fields of [`Takes`].
fn moments() -> Vec<Moment> {
    let given = [(0.0, 0.0), (0.0, FAINT), (1.0, FAINT)];
    let given = given.map(|(progress, strength)| Moment { progress, strength: Some(strength) });
    let there_and_back = BETWEEN.into_iter().chain(BETWEEN.into_iter().rev());
    given.into_iter().chain(there_and_back.map(|progress| Moment { progress, strength: None })).collect()
}

fn largest_difference(first: &RgbaImage, second: &RgbaImage) -> u8 {
    first.iter().zip(second.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}

/// The first progress at which the test holds for the picture of that position.
fn first_moment(test: impl Fn(usize) -> bool) -> Option<f32> {
    (0..BETWEEN.len()).find(|&position| test(position)).map(|position| BETWEEN[position])
}

impl Takes {
    fn cut(sheet: &RgbaImage, side: u32) -> Self {
        let mut squares = (0..).map(|n| imageops::crop_imm(sheet, n % COLUMNS * side, n / COLUMNS * side, side, side));
        let mut next = || squares.next().expect("they never end").to_image();
        let (plain, ends) = (next(), [next(), next()]);
        let forwards = BETWEEN.iter().map(|_| next()).collect();
        let mut backwards: Vec<_> = BETWEEN.iter().map(|_| next()).collect();
        backwards.reverse();
        Self { plain, ends, forwards, backwards }
    }

    /// An effect that `adds` means its light to show where there is no alpha.
    fn faults(&self, effect: &Effect, adds: bool) -> Vec<(Code, String)> {
        let mut faults = Vec::new();
        for ((end, fade), picture) in [("starts", effect.fade_in), ("ends", effect.fade_out)].iter().zip(&self.ends) {
            let jump = largest_difference(picture, &self.plain);
            if *fade > 0.0 && jump >= VISIBLE {
                faults.push((Code::UncleanEndpoint, format!("the effect {end} with a jump of up to {jump} of 255")));
            }
        }
        let glows =
            |Rgba([red, green, blue, alpha]): &Rgba<u8>| red.max(green).max(blue).saturating_sub(*alpha) > ROUNDING;
        let mut note = |code, what: &str, moment: Option<f32>| {
            faults.extend(moment.map(|progress| (code, format!("at a progress of {progress}, {what}"))));
        };
        let above = first_moment(|position| !adds && self.forwards[position].pixels().any(glows));
        note(Code::ColourAboveAlpha, "a colour is larger than its alpha", above);
        let has_padding = effect.pipeline != Pipeline::Surface;
        let clipped = first_moment(|position| has_padding && self.is_clipped(position));
        note(Code::ClippedAtPadding, "the picture is cut off at the edge of the padding", clipped);
        let differs = first_moment(|position| self.forwards[position] != self.backwards[position]);
        note(Code::RewindDiffers, "the picture is another on the way back", differs);
        faults
    }

    /// Whether the effect adds something to the outermost pixels of its padding, and never anything beyond them.
    fn is_clipped(&self, position: usize) -> bool {
        let last = self.plain.width() - 1;
        let depth = |x: u32, y: u32| x.min(y).min(last - x).min(last - y);
        let goes_beyond = |picture: &RgbaImage| {
            picture.enumerate_pixels().any(|(x, y, pixel)| depth(x, y) < MARGIN && pixel.0 != [0; 4])
        };
        let is_added = |(x, y, pixel): (u32, u32, &Rgba<u8>)| {
            depth(x, y) == MARGIN && pixel[3].saturating_sub(self.plain.get_pixel(x, y)[3]) >= VISIBLE
        };
        self.forwards[position].enumerate_pixels().any(is_added) && !self.forwards.iter().any(goes_beyond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No effect that compiles has such a state, unless a driver gives it one.
    #[test]
    fn a_picture_that_differs_on_the_way_back_is_found() {
        let effect = Effect {
            pipeline: Pipeline::Sprite,
            padding: 0,
            fade_in: 0.1,
            fade_out: 0.1,
            travels: false,
            integers: Vec::new(),
        };
        let side = side_of(&effect);
        let mut sheet = RgbaImage::new(COLUMNS * side, 5 * side);
        assert_eq!(Takes::cut(&sheet, side).faults(&effect, false), []);
        // The last square is the first moment again.
        sheet.put_pixel(side / 2, 4 * side + side / 2, Rgba([0, 0, 0, 1]));
        let expected = (Code::RewindDiffers, "at a progress of 0.05, the picture is another on the way back".into());
        assert_eq!(Takes::cut(&sheet, side).faults(&effect, false), [expected]);
    }
}
