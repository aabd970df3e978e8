//! Runs another renderer with a timeout.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use shaderfx::harness::Outcome;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The inner error is the exit status, or the timeout.
pub fn run_with_timeout(command: &mut Command, timeout: Duration) -> Result<Outcome<()>> {
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    // Counted in polls, so that time for which the whole job is suspended does not count.
    for _ in 0..timeout.as_millis() / POLL_INTERVAL.as_millis() {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ok(())),
            Some(status) => return Ok(Err(status.to_string())),
            None => sleep(POLL_INTERVAL),
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(Err(format!("timeout after {} s", timeout.as_secs())))
}
