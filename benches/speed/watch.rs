//! The time from saving a shader to its new artifact, under `convert --watch`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::append;

const SAVES: u32 = 9;

/// The median, in seconds.
pub fn latency(mut watch: Command, shader: &Path) -> Result<f64> {
    let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines().map_while(Result::ok);
    let mut builds = lines.filter(|line| line.contains(" written, "));
    builds.next().context("the first build did not end")?;
    let mut times = Vec::new();
    for save in 0..SAVES {
        // Uneven, so that saves fall anywhere between two polls.
        std::thread::sleep(Duration::from_millis(300) + save * Duration::from_millis(23));
        let start = Instant::now();
        append(shader, "\n#define EDITED\n")?;
        builds.next().context("the watch ended")?;
        times.push(start.elapsed());
    }
    child.kill().and_then(|()| child.wait())?;
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64())
}
