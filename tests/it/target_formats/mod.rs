//! Every target format gives the values of the real one, on a device that has it and on one that does not.

mod planning;
mod sampling;
mod values;

use std::time::Duration;

use image::RgbImage;
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, Mode, Scene};

use crate::support::{Scratch, shader};

const WIDE_FORMATS: [&str; 8] = ["srgba8", "rgb10a2", "r16f", "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f"];

/// A mode, a dialect, and the formats and features that are hidden from the player.
pub type Device = (Mode, Dialect, Vec<&'static str>);

fn list_devices() -> Vec<Device> {
    let only_rgba8 = [&WIDE_FORMATS[..], &["r8", "rg8"]].concat();
    let mut devices = Vec::new();
    for mode in Mode::ALL {
        // Every device that runs `glsl330` has 16-bit floats, so that dialect does not pack them.
        let dialect = if mode == Mode::Gl3 { Dialect::Glsl120 } else { mode.dialects()[0] };
        devices.extend([(mode, mode.dialects()[0], Vec::new()), (mode, dialect, only_rgba8.clone())]);
    }
    devices.push((Mode::Gl3, Dialect::Glsl330, vec!["srgba8", "rgb10a2", "r32f", "rg32f", "rgba32f"]));
    // LÖVE 12 makes plain canvases of sRGB ones, so it would have no 8-bit target left.
    let is_love_11 = std::env::var_os("SHADERFX_LOVE").is_none();
    let hidden = Job::NOT_ON_THE_WEB.into_iter().filter(|&name| is_love_11 || name != "rgba8");
    devices.push((Mode::Es3, Dialect::Es100, hidden.collect()));
    devices
}

/// Draws each preset of the scratch directory's `out`.
pub fn draw_presets(
    scratch: &Scratch,
    (mode, dialect, hidden): &Device,
    presets: &[String],
    scene: &Scene,
) -> Vec<RgbImage> {
    let without = Vec::from_iter(hidden.iter().map(|&name| name.to_owned()));
    let create_job = |preset: &String| Job {
        preset: preset.clone(),
        dialect: *dialect,
        scene: scene.clone(),
        without: without.clone(),
    };
    let (love, output_directory) = (Love::headless().unwrap(), scratch.path("out"));
    let batch = Batch { love: &love, mode: *mode, folder: &output_directory, time_limit: Duration::from_secs(600) };
    let mut pictures = Vec::new();
    let result = batch.draw(&Vec::from_iter(presets.iter().map(create_job)), |index, outcome| {
        let drawing =
            outcome.unwrap_or_else(|problem| panic!("{} in {mode} without {hidden:?}: {problem}", presets[index]));
        pictures.push(drawing.picture);
        Ok(())
    });
    result.unwrap();
    pictures
}

/// The prefix of the GLSL types that write and read a format.
fn get_type_prefix(format: &str) -> &'static str {
    match format.rsplit('_').find(|word| *word != "PACK32") {
        Some("UINT") => "u",
        Some("SINT") => "i",
        _ => "",
    }
}

fn create_writer(format: &str, code: &str) -> String {
    let output = format!("out {}vec4 colour", get_type_prefix(format));
    shader(&format!("#pragma format {format}\n{code}")).replace("out vec4 colour", &output)
}

fn create_reader(format: &str, code: &str) -> String {
    shader(code).replace("sampler2D Source", &format!("{}sampler2D Source", get_type_prefix(format)))
}
