//! The runs of frames on which pictures are compared.

use std::path::Path;

use shaderfx::harness::Parameter;
use shaderfx::harness::{Scene, Size};

const CHANGED_PARAMETERS: usize = 3;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Kind {
    /// Four frames at 640x576
    Plain,
    /// With three parameters moved, chosen by a fixed seed
    Parameters,
    /// Two frames at 480x432, then two at 640x576
    Resize,
    /// At 613x457
    Odd,
    /// From frame 1000, which is past any intro
    Late,
}

impl Kind {
    pub fn scene(self, parameters: &[Parameter]) -> Scene {
        let frames = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frames");
        let plain = Scene::new((0..3).map(|n| frames.join(format!("{n}.png"))).collect(), Scene::DEFAULT_SIZE);
        let smaller = Size { width: 480, height: 432 };
        match self {
            Self::Plain => plain,
            Self::Parameters => Scene { values: moved(parameters), ..plain },
            Self::Resize => Scene { sizes: vec![smaller, smaller, Scene::DEFAULT_SIZE], ..plain },
            Self::Odd => Scene { sizes: vec![Size { width: 613, height: 457 }], ..plain },
            Self::Late => Scene { first_frame: 1000, ..plain },
        }
    }
}

/// Moves each chosen parameter towards its farther limit, by about a quarter of its range in whole steps.
fn moved(parameters: &[Parameter]) -> Vec<(String, f32)> {
    let movable = parameters.iter().filter(|p| p.step > 0.0 && p.maximum - p.minimum >= p.step);
    let chosen = fastrand::Rng::with_seed(1).choose_multiple(movable, CHANGED_PARAMETERS);
    let value = |p: &Parameter| {
        let distance = ((p.maximum - p.minimum) / 4.0 / p.step).ceil() * p.step;
        let upwards = p.maximum - p.initial > p.initial - p.minimum;
        (p.initial + if upwards { distance } else { -distance }).clamp(p.minimum, p.maximum)
    };
    chosen.into_iter().map(|parameter| (parameter.id.to_string(), value(parameter))).collect()
}
