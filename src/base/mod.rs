//! What every other folder builds on.

mod code;
pub mod compile_error;
pub mod diagnostic;
pub mod dialect;
pub mod disk;
pub mod format;
pub mod hash;
#[cfg(feature = "cli")]
pub mod interrupt;
pub mod license;
pub mod limits;
pub mod memo;
mod named;
pub mod near;
pub mod result_cache;
mod serial;
mod stage;
#[cfg(feature = "cli")]
pub mod table;
pub mod target;
pub mod text;

pub use code::Code;
pub(crate) use named::named_enum;
pub use serial::Serial;
pub use stage::{PerStage, Stage};

/// For serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
