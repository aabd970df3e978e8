//! Seeded random HLSL programs, drawn in real LÖVE and compared with what an independent compiler makes of them.
//!
//! That compiler is Wine's `vkd3d-compiler`, whose bytecode is interpreted. `expected.txt` has its results for the first seeds. Where
//! `SHADERFX_VKD3D` names it, the ignored test compares any `SHADERFX_SEEDS` with it, and `INSTA_UPDATE=always` writes
//! that file again.

mod bytecode;
mod expressions;
mod statements;

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use image::{Rgb, RgbImage};
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Drawing, Job, Love, Mode, Moment, Outcome, Scene, Shown, Size};

use self::bytecode::Program;
pub use self::statements::generate_program;
use self::statements::{FLOAT_COUNT, INTEGER_COUNT};
use crate::random_programs::get_seeds;
use crate::support::{Scratch, project};

const COLUMN_COUNT: u32 = 3;
/// Two rows for each result.
const SIDE: u32 = 2 * (FLOAT_COUNT + INTEGER_COUNT) as u32;
const EXPECTED_PATH: &str = "tests/it/hlsl_programs/expected.txt";

/// By seed: for each column, the floats and then the integers.
type Results = BTreeMap<u64, Vec<f64>>;

fn decode_picture(picture: &RgbImage) -> Vec<f64> {
    let decode = |column: u32, index: usize| {
        let [low, high] = [0, 1].map(|half| picture.get_pixel(column, 2 * index as u32 + half).0);
        let bits = u32::from_le_bytes([low[0], low[1], high[0], high[1]]);
        if index < FLOAT_COUNT { f32::from_bits(bits).into() } else { f64::from(bits.cast_signed()) }
    };
    (0..COLUMN_COUNT)
        .flat_map(|column| (0..FLOAT_COUNT + INTEGER_COUNT).map(move |index| decode(column, index)))
        .collect()
}

fn evaluate_with_shaderfx(seeds: &[u64], dialect: Dialect) -> Results {
    let scratch = Scratch::new();
    let entry_point = "float4 pixel(VertexOutput input) : SV_Target { \
        int2 position = input.uv * input.region.zw; return run(min(position.x, 2), position.y); }";
    for seed in seeds {
        scratch.write(&format!("pack/{seed}.hlsl"), generate_program(*seed) + entry_point);
        scratch.write(&format!("pack/{seed}.effect.toml"), format!("pipeline = 'procedural'\npixel = '{seed}.hlsl'"));
    }
    scratch.expect(0, &format!("convert pack -o out --dialect {dialect}"));
    RgbImage::new(SIDE, SIDE).save(scratch.path("input.png")).unwrap();
    let shown = Shown::Moments { side: SIDE, columns: 1, moments: vec![Moment { progress: 0.5, strength: Some(1.0) }] };
    let size = Size { width: SIDE, height: SIDE };
    let scene = Scene { frames: 0, shown, ..Scene::new(vec![scratch.path("input.png")], size) };
    let make_job = |seed: &u64| Job { preset: seed.to_string(), dialect, scene: scene.clone(), without: Vec::new() };
    let (love, folder) = (&Love::headless().unwrap(), &scratch.path("out"));
    let batch = Batch { love, mode: Mode::of_dialect(dialect), folder, time_limit: Duration::from_secs(600) };
    let mut results = Results::new();
    let record = |index: usize, outcome: Outcome<Drawing>| {
        results.insert(seeds[index], decode_picture(&outcome.unwrap().picture));
        Ok(())
    };
    batch.draw(&Vec::from_iter(seeds.iter().map(make_job)), record).unwrap();
    results
}

/// `None` if the oracle refuses the program.
fn evaluate_with_oracle(compiler: &str, seed: u64) -> Option<Vec<f64>> {
    let scratch = Scratch::new();
    let entry_point = "float4 main(float4 position : SV_Position) : SV_Target { return run(position.x, position.y); }";
    scratch.write("source.hlsl", generate_program(seed) + entry_point);
    let mut command = Command::new(compiler);
    let output =
        command.args("-x hlsl -b d3d-asm -p ps_5_0".split(' ')).arg(scratch.path("source.hlsl")).output().unwrap();
    if !output.status.success() {
        let log = String::from_utf8_lossy(&output.stderr);
        println!(
            "seed {seed}: the oracle refuses it: {}",
            log.lines().find(|line| line.contains(": E")).unwrap_or(&log)
        );
        return None;
    }
    let program = Program::parse(str::from_utf8(&output.stdout).unwrap());
    Some(decode_picture(&RgbImage::from_fn(COLUMN_COUNT, SIDE, |x, y| {
        let [red, green, ..] = program.run([x as f32, y as f32]).map(|channel| (channel * 255.0).round() as u8);
        Rgb([red, green, 0])
    })))
}

/// One line for each program that differs.
fn list_mismatches(expected: &Results, dialect: Dialect) -> Vec<String> {
    let actual = evaluate_with_shaderfx(&Vec::from_iter(expected.keys().copied()), dialect);
    let describe_mismatch = |(seed, expected): (&u64, &Vec<f64>)| {
        let (index, (actual, expected)) =
            actual[seed].iter().zip(expected).enumerate().find(|&(index, (actual, expected))| {
                let is_float = index % (FLOAT_COUNT + INTEGER_COUNT) < FLOAT_COUNT;
                let tolerance = if is_float { 1e-3 * expected.abs().max(1.0) } else { 0.0 };
                !(actual == expected || (actual - expected).abs() <= tolerance || actual.is_nan() && expected.is_nan())
            })?;
        let (column, index) = (index / (FLOAT_COUNT + INTEGER_COUNT), index % (FLOAT_COUNT + INTEGER_COUNT));
        Some(format!("seed {seed}, {dialect}, column {column}: result {index} is {actual}, expected {expected}"))
    };
    expected.iter().filter_map(describe_mismatch).collect()
}

#[test]
fn random_programs_agree_with_the_recorded_oracle() {
    let parse_line = |line: &str| {
        let (seed, values) = line.split_once(": ").unwrap();
        (seed.parse().unwrap(), values.split(' ').map(|value| value.parse().unwrap()).collect())
    };
    let expected: Results = std::fs::read_to_string(project(EXPECTED_PATH)).unwrap().lines().map(parse_line).collect();
    assert!(expected.len() >= 20);
    let mismatches = [Dialect::Glsl330, Dialect::Es100].map(|dialect| list_mismatches(&expected, dialect)).concat();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
#[ignore = "needs vkd3d-compiler in SHADERFX_VKD3D"]
fn random_programs_agree_with_the_oracle() {
    let seeds = get_seeds();
    let compiler = std::env::var("SHADERFX_VKD3D").unwrap();
    let expected: Results =
        seeds.iter().filter_map(|&seed| Some((seed, evaluate_with_oracle(&compiler, seed)?))).collect();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        let format_line = |(seed, values): (&u64, &Vec<f64>)| {
            format!("{seed}: {}\n", Vec::from_iter(values.iter().map(f64::to_string)).join(" "))
        };
        std::fs::write(project(EXPECTED_PATH), String::from_iter(expected.iter().map(format_line))).unwrap();
    }
    let mismatches = list_mismatches(&expected, Dialect::Glsl330);
    println!("{} seeds, {} compared, {} differ", seeds.len(), expected.len(), mismatches.len());
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
