//! Compares the optimiser's pictures with those of `--no-optimize`.

use std::path::Path;

use anyhow::Result;
use shaderfx::harness::{Job, Loader};

use crate::compare::{Comparison, print_miss, share};
use crate::converted::Converted;
use crate::flatten::Flat;
use crate::player::Player;
use crate::scenes::Kind;
use crate::store::closeness;

const MIN_DECIBELS: f64 = 45.0;

/// Draws only the presets whose first plan has other passes than that of `unoptimized`.
pub fn compare_pictures(comparison: &Comparison, unoptimized: &Converted, pack: &Path, kinds: &[Kind]) -> Result<()> {
    let Comparison { player, names, runs, without } = comparison;
    let loader = Loader::default();
    for (&(mode, dialect), &kind) in runs.iter().flat_map(|run| kinds.iter().map(move |kind| (run, kind))) {
        let mut jobs = Vec::new();
        for name in names {
            if player.converted.list_plans(name, dialect)?.len() > unoptimized.list_plans(name, dialect)?.len() {
                let scene = kind.scene(&Flat::new(&loader, &pack.join(format!("{name}.slangp")))?.parameters);
                jobs.push(Job { preset: name.clone(), dialect, scene, without: without.clone() });
            }
        }
        let expected = Player { converted: unoptimized, ..*player }.draw(mode, &jobs)?;
        let mut match_count = 0;
        for ((job, actual), expected) in jobs.iter().zip(&player.draw(mode, &jobs)?).zip(&expected) {
            match closeness(actual, expected)? {
                Ok(MIN_DECIBELS..) => match_count += 1,
                found => print_miss(mode, job, &found, &[], [actual, expected]),
            }
        }
        println!(
            "{mode} {dialect} {kind:?}: {} optimised presets are within {MIN_DECIBELS} dB",
            share(match_count, jobs.len())
        );
    }
    Ok(())
}
