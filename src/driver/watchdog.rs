//! Ends a worker process that takes too much time or memory. glslang cannot be interrupted any other way.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::base::limits;

#[derive(Clone, Copy)]
pub enum Task {
    Parse { bytes: usize },
    Translate,
}

#[derive(Clone, Copy)]
struct Usage {
    /// Processor time, which a busy machine does not stretch.
    time: Duration,
    peak_bytes: u64,
}

/// The task in hand, and the usage at its start. Outside a worker, nothing reads it.
static CURRENT: Mutex<Option<(Task, Usage)>> = Mutex::new(None);

static MEMORY_LIMIT: OnceLock<u64> = OnceLock::new();

/// A worker's exit status after it has written, to standard error, which limit a shader passed.
pub const OVER_LIMIT: i32 = 3;

pub fn begin(task: Task) {
    *CURRENT.lock().expect("no panic under the lock") = Some((task, usage()));
}

/// Sets the limit on memory, in a worker that has done nothing yet.
pub fn arm() {
    // Linux starts a child's peak at its parent's.
    MEMORY_LIMIT.get_or_init(|| limits::COMPILE_MEMORY_BYTES.max(usage().peak_bytes));
}

/// Ends the task in hand, or the process if the task went past a limit.
pub fn finish() {
    let mut current = CURRENT.lock().expect("no panic under the lock");
    end_if_over_limit(current.take());
}

pub fn watch() -> ! {
    loop {
        std::thread::sleep(Duration::from_millis(50));
        // The lock is held, so that the task cannot be answered and then ended.
        let current = CURRENT.lock().expect("no panic under the lock");
        end_if_over_limit(*current);
    }
}

fn end_if_over_limit(current: Option<(Task, Usage)>) {
    let Some((task, before)) = current else { return };
    let memory_limit = MEMORY_LIMIT.get().copied().unwrap_or(u64::MAX);
    if let Some(why) = passed_limit(task, before, usage(), memory_limit) {
        eprint!("{why}");
        end(OVER_LIMIT);
    }
}

/// The message for the limit that a task has gone past, if it has.
fn passed_limit(task: Task, before: Usage, now: Usage, memory_limit: u64) -> Option<String> {
    let time = now.time - before.time;
    let growth = now.peak_bytes - before.peak_bytes;
    match task {
        Task::Parse { bytes } => {
            let allowed_time = limits::PARSE_TIME + limits::PARSE_TIME_PER_BYTE * bytes as u32;
            let allowed_growth = limits::PARSE_MEMORY_BYTES + limits::PARSE_MEMORY_PER_BYTE * bytes as u64;
            if time > allowed_time || growth > allowed_growth {
                let why =
                    "the shader is not parsed within the time and memory for its size; its macros may expand too far";
                return Some(why.into());
            }
        }
        Task::Translate if time > limits::COMPILE_TIME => {
            return Some("the shader is not compiled within the time limit".into());
        }
        Task::Translate => {}
    }
    let mebibytes = limits::COMPILE_MEMORY_BYTES >> 20;
    (now.peak_bytes > memory_limit)
        .then(|| format!("compiling the shader takes more than the limit of {mebibytes} MiB"))
}

#[cfg(unix)]
fn usage() -> Usage {
    // SAFETY: `rusage` is plain integers, and the call only fills it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(libc::RUSAGE_SELF, &raw mut usage);
        usage
    };
    let time = Duration::new(usage.ru_utime.tv_sec as u64, usage.ru_utime.tv_usec as u32 * 1_000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
    Usage { time, peak_bytes: usage.ru_maxrss as u64 * unit }
}

#[cfg(not(unix))]
fn usage() -> Usage {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    Usage { time: START.elapsed(), peak_bytes: 0 }
}

/// Exits without running glslang's destructors, which another thread may still depend on.
pub fn end(status: i32) -> ! {
    // SAFETY: ends the process at once.
    unsafe { libc::_exit(status) }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn each_limit_is_passed_only_beyond_it() {
        let before = Usage { time: Duration::from_secs(100), peak_bytes: 1_000 };
        let why = |task, seconds: f64, mebibytes: u64| {
            let now =
                Usage { time: before.time + Duration::from_secs_f64(seconds), peak_bytes: 1_000 + (mebibytes << 20) };
            passed_limit(task, before, now, limits::COMPILE_MEMORY_BYTES).unwrap_or_default()
        };
        let parse = Task::Parse { bytes: 50_000 };
        assert_eq!([why(Task::Translate, 29.9, 700), why(parse, 1.9, 150)], ["", ""]);
        assert!(why(Task::Translate, 30.1, 0).contains("time limit"));
        assert!(why(Task::Translate, 0.0, 768).contains("768 MiB"));
        assert!(why(parse, 2.1, 0).contains("macros") && why(parse, 0.0, 160).contains("macros"));
    }

    /// The test runs itself again, as the process that is watched.
    #[test]
    fn a_task_that_never_ends_ends_the_process() {
        const IS_WATCHED: &str = "SHADERFX_TEST_IS_WATCHED";
        if std::env::var_os(IS_WATCHED).is_some() {
            begin(Task::Parse { bytes: 0 });
            std::thread::spawn(watch);
            while usage().time < 20 * limits::PARSE_TIME {
                std::hint::black_box((0..1_000_000u64).map(std::hint::black_box).sum::<u64>());
            }
            return;
        }
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.args(["a_task_that_never_ends", "--nocapture"]).env(IS_WATCHED, "1").output().unwrap();
        assert_eq!(output.status.code(), Some(OVER_LIMIT));
        assert!(String::from_utf8_lossy(&output.stderr).contains("not parsed within the time"));
    }
}
