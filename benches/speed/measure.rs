//! The wall time and memory of a command.

use std::fmt;
use std::fs;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The most that the process and its workers held at once. 0 if it ended before the first look, or off Linux.
    kibibytes: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = if self.kibibytes == 0 { String::new() } else { format!("{} MiB", self.kibibytes >> 10) };
        write!(f, "{:>9.3} s{memory:>10}", self.seconds)
    }
}

pub fn best_of(runs: usize, command: impl Fn() -> Result<Command>) -> Result<Cost> {
    let costs = (0..runs).map(|_| run(command()?)).collect::<Result<Vec<_>>>()?;
    Ok(costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("at least one run"))
}

fn run(mut command: Command) -> Result<Cost> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let process = child.id().to_string();
    let (finished, finish) = mpsc::channel::<()>();
    let watcher = std::thread::spawn(move || {
        let is_running = || finish.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout);
        std::iter::from_fn(|| is_running().then(|| resident(&process))).max().unwrap_or(0)
    });
    let status = child.wait()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(finished);
    // 1 means that some preset failed, as a few of the official pack do.
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
    Ok(Cost { seconds, kibibytes: watcher.join().expect("it does not panic") })
}

fn resident(process: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let own = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok());
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    own.unwrap_or(0) + children.split_whitespace().map(resident).sum::<u64>()
}
