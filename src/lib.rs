//! Compiles libretro `.slangp` shader presets, ahead of time, for LÖVE.
//!
//! ```no_run
//! let converted = shaderfx::Converter::new("shaders_slang").select("handheld/**").convert("game/shaders")?;
//! assert!(!converted.report.has_failure());
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! `examples/build_script.rs` does this from a `build.rs`. There, `default-features = false` leaves out the command
//! line and the crates that only it needs.

// What only the command line uses stays where it belongs, and the linker drops it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each imports only from those above it. `docs/architecture.md` describes them.
mod base;

mod files;

mod preprocess;

mod model;

mod ir;

mod front;

mod passes;

mod graph;

mod back;

mod artifact;

mod hosts;

mod fixed_function;
#[cfg(feature = "cli")]
mod minecraft;

mod driver;

mod report;

mod output;
#[cfg(feature = "cli")]
mod pack;
#[cfg(feature = "cli")]
mod run;

mod api;
#[cfg(feature = "cli")]
mod cli;
mod ffi;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod harness;

pub use api::{Converted, Converter};
pub use base::diagnostic::Severity;
pub use base::dialect::Dialect;
pub use base::format::Format;
pub use base::target::Console;
pub use report::{Cause, DialectReport, Finding, PresetReport, Report, Status};
