//! What an artifact is built for.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::named_enum;

named_enum! {
    /// A machine with no shaders, which takes `fixed_function` blocks.
    pub enum Console {
        Pvr = "pvr",
        Gx = "gx",
        Gu = "gu",
        Gs = "gs",
        Rdp = "rdp",
        Pica = "pica",
        LegacyGl = "legacygl",
    }
}

impl Console {
    /// Also takes `psp`, for `gu`.
    pub fn from_any_name(name: &str) -> Option<Self> {
        Self::from_name(name).or((name == "psp").then_some(Self::Gu))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Target {
    Dialect(Dialect),
    Console(Console),
}

impl Target {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Dialect(dialect) => dialect.name(),
            Self::Console(console) => console.name(),
        }
    }

    pub fn get_dialect(self) -> Option<Dialect> {
        if let Self::Dialect(dialect) = self { Some(dialect) } else { None }
    }
}

impl From<Dialect> for Target {
    fn from(dialect: Dialect) -> Self {
        Self::Dialect(dialect)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.get_name())
    }
}
