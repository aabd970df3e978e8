//! `--profile` and `--baseline`: what `check` and `convert` hold a build against.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::ScreenArgs;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::target::Console;
use crate::driver::Build;
use crate::graph::Screen;
use crate::report::Report;
use crate::report::baseline::Baseline;
use crate::report::profile::{self, Profile};

#[derive(Args, Clone)]
pub struct GateArgs {
    /// A device that presets must fit: gles2, webgl1, gles3, gl21, mali-g31, mali-450, adreno-306, adreno-630, pi-4
    /// or a TOML file (repeatable)
    #[arg(long, value_name = "PROFILE", value_delimiter = ',')]
    pub profile: Vec<PathBuf>,
    #[command(flatten)]
    pub screen: ScreenArgs,
    /// Fail only on what is worse than in this earlier report
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,
}

pub struct Gate {
    /// Those to compile.
    pub dialects: Vec<Dialect>,
    profiles: Vec<Profile>,
    screen: Screen,
}

impl GateArgs {
    /// The run may overwrite its baseline, so this comes first.
    pub fn read_baseline(&self, console: Option<Console>) -> Result<Option<Baseline>> {
        self.baseline.as_deref().map(|path| Baseline::read(path, console)).transpose()
    }

    /// Those of the profiles that are files.
    pub fn profile_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.profile.iter().filter(|given| !Profile::is_built_in(given))
    }

    /// Reads the profiles first, since a bad one should not cost a build.
    /// With `is_for_game`, profiles add to the desktop's dialects: a developer runs the output on the machine that built it.
    pub fn open(&self, asked: &[Dialect], is_for_game: bool) -> Result<Gate> {
        let profiles: Vec<Profile> = self.profile.iter().map(|given| Profile::read(given)).collect::<Result<_>>()?;
        let allowed = if asked.is_empty() { &Dialect::ALL } else { asked };
        let mut needed: Vec<Dialect> =
            profiles.iter().map(|profile| profile.dialect_among(allowed)).collect::<Result<_>>()?;
        needed.extend(Dialect::ALL.into_iter().filter(|dialect| is_for_game && !dialect.is_es()));
        Ok(Gate {
            dialects: if asked.is_empty() && !profiles.is_empty() { needed } else { allowed.to_vec() },
            profiles,
            screen: self.screen.screen(),
        })
    }
}

impl Gate {
    /// The names of the profiles.
    pub fn devices(&self) -> Vec<&str> {
        self.profiles.iter().map(Profile::name).collect()
    }

    /// Takes from the build what does not fit, and reports on it. `format` is that of the artifacts, if any.
    pub fn report(&self, build: &mut Build, format: Option<Format>) -> Result<Report> {
        if !self.profiles.is_empty() {
            profile::leave_out_unfit(build, &self.profiles, self.screen)?;
        }
        let mut report = Report::new(build, format);
        if self.screen != Screen::DEFAULT {
            report.measure(build, self.screen);
        }
        Ok(report)
    }
}
