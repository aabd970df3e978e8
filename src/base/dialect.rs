//! The GLSL dialects that shaderfx writes.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// GLSL ES 1.00
    Es100,
    /// GLSL 1.20
    Glsl120,
    /// GLSL ES 3.00
    Es300,
    /// GLSL 3.30
    Glsl330,
}

impl Dialect {
    pub const ALL: [Self; 4] = [Self::Es100, Self::Glsl120, Self::Es300, Self::Glsl330];

    pub fn name(self) -> &'static str {
        match self {
            Self::Es100 => "es100",
            Self::Glsl120 => "glsl120",
            Self::Es300 => "es300",
            Self::Glsl330 => "glsl330",
        }
    }

    /// What follows `#version`.
    pub fn version(self) -> &'static str {
        match self {
            Self::Es100 => "100",
            Self::Glsl120 => "120",
            Self::Es300 => "300 es",
            Self::Glsl330 => "330 core",
        }
    }

    /// Sorted, each once.
    pub fn distinct(dialects: &[Self]) -> Vec<Self> {
        Self::ALL.into_iter().filter(|dialect| dialects.contains(dialect)).collect()
    }

    pub fn is_es(self) -> bool {
        matches!(self, Self::Es100 | Self::Es300)
    }

    /// What LÖVE calls GLSL 1: no real integers, no `switch`, no control over mip levels.
    pub fn is_legacy(self) -> bool {
        matches!(self, Self::Es100 | Self::Glsl120)
    }

    /// What LÖVE compiles this dialect as on a GLSL 3 device.
    pub fn upgraded(self) -> Self {
        if self.is_es() { Self::Es300 } else { Self::Glsl330 }
    }

    /// What a device runs if this is its newest dialect: this one first.
    pub(crate) fn and_older(self) -> &'static [Self] {
        match self {
            Self::Es100 => &[Self::Es100],
            Self::Glsl120 => &[Self::Glsl120],
            Self::Es300 => &[Self::Es300, Self::Es100],
            Self::Glsl330 => &[Self::Glsl330, Self::Glsl120],
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
