//! Times what it costs to pack targets.

use anyhow::Result;
use shaderfx::harness::Job;

use crate::compare::Comparison;
use crate::frame_time::get_geometric_mean;
use crate::scenes::Kind;

/// Prints the ratio of the frame times of each preset that has a fallback plan, and their geometric mean.
pub fn compare_times(Comparison { player, names, runs, without }: &Comparison) -> Result<()> {
    for &(mode, dialect) in runs {
        let mut jobs = Vec::new();
        for name in names {
            if player.converted.list_plans(name, dialect)?.len() > 1 {
                let create_job =
                    |without| Job { preset: name.clone(), dialect, scene: Kind::Plain.scene(&[]), without };
                jobs.extend([Vec::new(), without.clone()].map(create_job));
            }
        }
        let mut times = Vec::new();
        player.batch(mode).time(&jobs, |_, outcome| {
            times.push(outcome.map(|timing| timing.milliseconds));
            Ok(())
        })?;
        let mut ratios = Vec::new();
        for (job, pair) in jobs.iter().step_by(2).zip(times.as_chunks().0) {
            match pair {
                [Ok(native), Ok(packed)] => {
                    println!(
                        "{mode} {dialect}\t{}\t{native:.3} ms\t{packed:.3} ms\t{:.2}",
                        job.preset,
                        packed / native
                    );
                    ratios.push(packed / native);
                }
                [Err(problem), _] | [_, Err(problem)] => println!("{mode} {dialect}\t{}\t{problem}", job.preset),
            }
        }
        let mean = get_geometric_mean(&ratios);
        println!("{mode} {dialect}: {} presets take {mean:.2} times as long without {without:?}", ratios.len());
    }
    Ok(())
}
