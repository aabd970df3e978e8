//! What a visualiser's passes read, against GLava's formulas worked out here.

use std::f64::consts::{PI, TAU};

use crate::support::Scratch;

const SIZE: usize = 512;
const HOP: usize = 64;
const RATE: usize = 6_400;
const GRAVITY: f64 = 6.0;
/// The picture is of this update: half a second in.
const LAST: usize = RATE / 2 / HOP;

/// Each row shows a stream, with a number's two bytes in red and green.
const PASS: &str = r#"
#request uniform "audio_l" first
#request transform first "fft"
uniform sampler1D first;
#request uniform "audio_r" second
#request transform second "wrange"
uniform sampler1D second;
out vec4 fragment;
void main() {
    int index = int(gl_FragCoord.x);
    float value = gl_FragCoord.y > 1.0 ? texelFetch(first, index, 0).r : texture(second, gl_FragCoord.x / textureSize(second, 0) - 3.0).r;
    float steps = floor(value * 65535.0 + 0.5);
    fragment = vec4(floor(steps / 256.0), mod(steps, 256.0), 0.0, 255.0) / 255.0;
}"#;

pub fn wav(frames: &[[i16; 2]]) -> Vec<u8> {
    let bytes = 4 * frames.len() as u32;
    let format = [16, 0x0002_0001, RATE as u32, 4 * RATE as u32, 0x0010_0004].map(u32::to_le_bytes).concat();
    let samples = Vec::from_iter(frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()));
    [b"RIFF", &(bytes + 36).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &bytes.to_le_bytes(), &samples].concat()
}

fn window(position: usize, count: usize) -> f64 {
    0.53836 - 0.46164 * (TAU * position as f64 / count as f64 - 1.0).cos()
}

/// Straight from the definition of the transform.
fn spectrum(samples: &[f64]) -> Vec<f64> {
    let windowed = Vec::from_iter(samples.iter().enumerate().map(|(index, sample)| sample * window(index, SIZE)));
    let number = |index: usize| {
        let terms = windowed.chunks(2).enumerate().map(|(position, pair)| {
            let (sine, cosine) = (-TAU * (index / 2 * position) as f64 / (SIZE / 2) as f64).sin_cos();
            if index.is_multiple_of(2) { pair[0] * cosine - pair[1] * sine } else { pair[0] * sine + pair[1] * cosine }
        });
        let boost = (10.2 * index as f64 / SIZE as f64 + 0.7).max(1.0);
        (terms.sum::<f64>().abs().ln_1p() / 3.0 * boost).min(1.0)
    };
    (0..SIZE).map(number).collect()
}

fn settled(samples: &[f64], averaged: usize) -> Vec<f64> {
    let mut held = vec![vec![0.0; SIZE]];
    for update in LAST - 30..=LAST {
        let fallen = |(own, before): (f64, &f64)| (own.max(*before) - GRAVITY * HOP as f64 / RATE as f64).max(0.0);
        held.push(
            spectrum(&samples[update * HOP - SIZE..update * HOP])
                .into_iter()
                .zip(&held[held.len() - 1])
                .map(fallen)
                .collect(),
        );
    }
    let weight = |age| if averaged > 2 { window(age, averaged) } else { 1.0 } / averaged as f64;
    (0..SIZE).map(|index| (0..averaged).map(|age| weight(age) * held[held.len() - 1 - age][index]).sum()).collect()
}

/// `combine` gets the weighted mean and the largest weighted number.
fn smoothed(numbers: &[f64], shape: fn(f64) -> f64, combine: fn(f64, f64) -> f64) -> Vec<f64> {
    let place = |share: f64| -(SIZE as f64) * (1.0 - 0.9 * share.clamp(0.0, 1.0)).ln() / 8.0;
    let number = |index: usize| {
        let [first, last] = [-0.025, 0.025].map(|side| place((index as f64 + 0.5) / SIZE as f64 + side));
        let steps = (0..).map(|step| first + f64::from(step)).take_while(|&at| at <= last);
        let taps = steps
            .map(|at| (shape(1.0 - (2.0 * (at - first) / (last - first) - 1.0).abs()), numbers[at.round() as usize]));
        let (weights, weighted): (Vec<f64>, Vec<f64>) = taps.map(|(weight, number)| (weight, weight * number)).unzip();
        combine(weighted.iter().sum::<f64>() / weights.iter().sum::<f64>(), weighted.into_iter().fold(0.0, f64::max))
    };
    (0..SIZE).map(number).collect()
}

#[test]
fn every_step_of_the_sound_gives_glavas_numbers() {
    let mut random = fastrand::Rng::with_seed(20);
    let sample = |index: usize, turns: f64, noise: i16| {
        (9_000.0 * (index as f64 * turns).sin() * (index as f64 / 200.0).cos()) as i16 + noise
    };
    let frames = Vec::from_iter(
        (0..RATE).map(|index| [0.31, 0.07].map(|turns| sample(index, turns, random.i16(-2_000..2_000)))),
    );
    let channel = |own: fn([i16; 2]) -> f64| Vec::from_iter(frames.iter().map(|&frame| own(frame) / 65_535.0));
    let shifted = |samples: &[f64]| {
        Vec::from_iter(samples[LAST * HOP - SIZE..LAST * HOP].iter().map(|sample| (sample + 1.0) / 2.0))
    };
    let (left, right) = (channel(|frame| frame[0].into()), channel(|frame| frame[1].into()));
    let mean = channel(|[left, right]| (f64::from(left) + f64::from(right)) / 2.0);
    let plain = [settled(&left, 5), shifted(&right)];
    let cases = [
        ("#request setsmoothpass false", "", plain.clone()),
        (
            "#request setsmoothpass false\n#request setmirror true\n#request setavgframes 2",
            "",
            [settled(&mean, 2), shifted(&mean)],
        ),
        ("", "", plain.each_ref().map(|own| smoothed(own, |t| 0.5 - 0.5 * (PI * t).cos(), |mean, _| mean))),
        (
            "",
            "#define ROUND_FORMULA linear\n#define SAMPLE_MODE hybrid",
            plain.each_ref().map(|own| smoothed(own, |t| t, |mean, peak| 0.65 * mean + 0.35 * peak)),
        ),
    ];
    for (requests, smoothing, expected) in cases {
        let scratch = Scratch::new();
        let sizes =
            format!("#request setbufsize {SIZE}\n#request setsamplerate {RATE}\n#request setsamplesize {}", 4 * HOP);
        scratch.write("rc.glsl", format!("{sizes}\n#request setgravitystep {GRAVITY}\n{requests}"));
        scratch.write("smooth_parameters.glsl", smoothing).write("show/1.frag", PASS).write("a.wav", wav(&frames));
        for dialect in ["glsl330", "es100"] {
            scratch.expect(0, &format!("render show a.wav -o a.png --at 0.5 --size {SIZE}x2 --dialect {dialect}"));
            for (x, y, pixel) in image::open(scratch.path("a.png")).unwrap().into_rgb8().enumerate_pixels() {
                let drawn = f64::from(u16::from_be_bytes([pixel[0], pixel[1]])) / 65_535.0;
                let expected = expected[y as usize][x as usize];
                assert!(
                    (drawn - expected).abs() < 1e-4,
                    "{requests}{smoothing} in {dialect}: {drawn} is not {expected} at {x}, {y}"
                );
            }
        }
    }
}
