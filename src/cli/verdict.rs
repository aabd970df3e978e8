//! How `check` and `test` print what they found, and end.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::destination::Destination;
use super::{Exit, summary};
use crate::driver::Build;
use crate::report::ci::{github, junit};
use crate::report::{Report, groups};

#[derive(Args)]
pub struct VerdictArgs {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Printed,
    /// Also write the JSON report
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Also write one page that needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 0 whatever is found
    #[arg(long)]
    allow_failures: bool,
    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Printed {
    #[default]
    Text,
    /// The report
    Json,
    /// Annotations and a step summary for GitHub Actions
    Github,
    /// JUnit XML
    Junit,
}

pub struct Destinations<'a> {
    pub report: Option<Destination<'a>>,
    pub page: Option<Destination<'a>>,
}

impl Destinations<'_> {
    /// Fails if one would replace the other, or a file that the run reads.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.report.iter().chain(&self.page).try_for_each(|file| file.check_is_none_of(inputs))?;
        self.report.iter().zip(&self.page).try_for_each(|(report, page)| report.check_is_not(page))
    }

    pub fn is_empty(&self) -> bool {
        self.report.is_none() && self.page.is_none()
    }
}

impl VerdictArgs {
    pub fn destinations(&self) -> Result<Destinations<'_>> {
        Ok(Destinations {
            report: self.report.as_deref().map(|path| Destination::new("--report", path)).transpose()?,
            page: self.html.as_deref().map(|path| Destination::new("--html", path)).transpose()?,
        })
    }

    /// `news` is the part of the report that counts. Returns the stream for a closing summary.
    pub fn print(&self, build: &Build, report: &Report, news: &Report) -> Result<Box<dyn Write>> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match self.format {
            Printed::Text => {
                let mut styled = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
                summary::print_audit(&mut styled, build, news, self.quiet)?;
                styled.flush()?;
            }
            Printed::Json => out.write_all(&report.to_json())?,
            Printed::Github => print_for_github(&mut out, build, news)?,
            Printed::Junit => junit::write(&mut out, news, &build.dialects)?,
        }
        out.flush()?;
        // Standard output holds one format only.
        Ok(if self.format == Printed::Text { Box::new(io::stdout()) } else { Box::new(io::stderr()) })
    }

    pub fn exit(&self, news: &Report) -> Exit {
        if news.has_error() && !self.allow_failures { Exit::Findings } else { Exit::Clean }
    }
}

fn print_for_github(out: &mut impl Write, build: &Build, news: &Report) -> Result<()> {
    let groups = groups::grouped(groups::causes(news, build));
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let mut text = Vec::new();
        github::write_summary(&mut text, news, &groups)?;
        // Other commands of the step may have written theirs.
        let file = OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(&text)).context("cannot write to GITHUB_STEP_SUMMARY")?;
    }
    let workspace =
        std::env::var_os("GITHUB_WORKSPACE").map_or_else(std::env::current_dir, |folder| Ok(folder.into()))?;
    Ok(github::write(out, news, &groups, &build.selection.root, &workspace)?)
}
