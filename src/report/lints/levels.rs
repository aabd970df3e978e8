//! `--allow` and `--deny`.

use anyhow::{Result, bail};

use crate::base::Code;
use crate::base::diagnostic::Severity;
use crate::base::near::{did_you_mean, nearest};
use crate::report::Report;

/// Stands for every code that is not named itself.
const ALL: &str = "all";

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Allow,
    Warn,
    Deny,
}

pub struct Levels<'a> {
    allowed: &'a [String],
    denied: &'a [String],
}

impl<'a> Levels<'a> {
    pub fn new(allowed: &'a [String], denied: &'a [String]) -> Result<Self> {
        if let Some(name) = allowed.iter().chain(denied).find(|name| *name != ALL && Code::from_name(name).is_none()) {
            let meant = nearest(name, Code::ALL.iter().map(|code| code.name()));
            bail!("there is no code `{name}`{}", did_you_mean(meant));
        }
        if let Some(name) = allowed.iter().find(|name| denied.contains(name)) {
            bail!("`{name}` is both allowed and denied");
        }
        Ok(Self { allowed, denied })
    }

    fn level(&self, code: &str) -> Level {
        for name in [code, ALL] {
            if self.denied.iter().any(|listed| listed == name) {
                return Level::Deny;
            }
            if self.allowed.iter().any(|listed| listed == name) {
                return Level::Allow;
            }
        }
        Level::Warn
    }

    pub fn hide(&self, code: Code) -> bool {
        self.level(code.name()) == Level::Allow
    }

    /// An error stays, since it says why a preset has no artifact.
    pub fn apply(&self, report: &mut Report) {
        for findings in report.findings_mut() {
            findings.retain(|finding| finding.is_error() || self.level(&finding.code) != Level::Allow);
            for finding in findings.iter_mut().filter(|finding| self.level(&finding.code) == Level::Deny) {
                finding.severity = Severity::Error;
            }
        }
    }
}
