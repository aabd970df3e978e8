//! Defers SIGINT and SIGTERM until work that has temporary files or child processes has cleaned up. Command line only.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, anyhow, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A shell reports this plus the signal's number for a program that the signal ended.
const SIGNAL_STATUS_BASE: i32 = 128;

static EXITS_IMMEDIATELY: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// 0 until a signal arrives.
static PENDING_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, a signal only makes [`check`] fail.
pub fn defer() -> Result<()> {
    static REGISTRATION: OnceLock<std::io::Result<()>> = OnceLock::new();
    EXITS_IMMEDIATELY.store(false, Ordering::SeqCst);
    let register = |signal: i32| {
        flag::register_usize(signal, Arc::clone(&PENDING_SIGNAL), signal as usize)?;
        flag::register_conditional_shutdown(signal, SIGNAL_STATUS_BASE + signal, Arc::clone(&EXITS_IMMEDIATELY))
            .map(drop)
    };
    let registration = REGISTRATION.get_or_init(|| [SIGINT, SIGTERM].into_iter().try_for_each(register));
    registration.as_ref().map_err(|error| anyhow!("cannot install a signal handler: {error}")).copied()
}

/// As [`defer`] while `work` runs. A signal then ends the process once `work` has returned.
pub fn defer_during<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    defer()?;
    let result = work();
    EXITS_IMMEDIATELY.store(true, Ordering::SeqCst);
    match PENDING_SIGNAL.load(Ordering::SeqCst) {
        0 => result,
        signal => std::process::exit(SIGNAL_STATUS_BASE + signal as i32),
    }
}

pub fn is_pending() -> bool {
    PENDING_SIGNAL.load(Ordering::SeqCst) != 0
}

pub fn check() -> Result<()> {
    ensure!(!is_pending(), "interrupted");
    Ok(())
}
