//! The four kinds of context in which LÖVE runs shaders.

use std::fmt;

use crate::base::dialect::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize)]
pub enum Mode {
    Gl3,
    Gl2,
    Es3,
    Es2,
}

const USE_ES: &str = "LOVE_GRAPHICS_USE_OPENGLES";
const GL_VERSION: &str = "MESA_GL_VERSION_OVERRIDE";
const GLSL_VERSION: &str = "MESA_GLSL_VERSION_OVERRIDE";
const ES_VERSION: &str = "MESA_GLES_VERSION_OVERRIDE";

impl Mode {
    pub const ALL: [Self; 4] = [Self::Gl3, Self::Gl2, Self::Es3, Self::Es2];

    /// Every variable that [`Self::variables`] sets for some mode.
    pub(super) const VARIABLES: [&str; 4] = [USE_ES, GL_VERSION, GLSL_VERSION, ES_VERSION];

    /// Only Mesa can pose as an older version. Other drivers run the older dialects on their own version.
    pub(super) fn variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Gl3 => &[],
            Self::Gl2 => &[(GL_VERSION, "2.1"), (GLSL_VERSION, "120")],
            Self::Es3 => &[(USE_ES, "1")],
            Self::Es2 => &[(USE_ES, "1"), (ES_VERSION, "2.0")],
        }
    }

    /// The mode of the same API with GLSL 3.
    pub(super) fn newest(self) -> Self {
        match self {
            Self::Gl3 | Self::Gl2 => Self::Gl3,
            Self::Es3 | Self::Es2 => Self::Es3,
        }
    }

    /// The dialects that it runs, its own first.
    pub fn dialects(self) -> &'static [Dialect] {
        let newest = match self {
            Self::Gl3 => Dialect::Glsl330,
            Self::Gl2 => Dialect::Glsl120,
            Self::Es3 => Dialect::Es300,
            Self::Es2 => Dialect::Es100,
        };
        newest.and_older()
    }

    /// The oldest mode that runs a dialect.
    pub fn of_dialect(dialect: Dialect) -> Self {
        Self::ALL.into_iter().find(|mode| mode.dialects()[0] == dialect).expect("each dialect has its mode")
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}
