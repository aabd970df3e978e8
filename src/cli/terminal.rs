//! Progress and diagnostics on standard error.

use std::io::Write;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::diagnostic::Severity;
use crate::base::text::numbered_lines;
pub use crate::base::text::plain;
use crate::driver::Progress;
use crate::files::{Files, path};
use crate::report::Finding;

/// Characters of a source line that an excerpt shows.
const EXCERPT: usize = 160;

pub fn fatal(error: &anyhow::Error) {
    let lines: Vec<String> = format!("{error:#}").lines().map(plain).collect();
    print(Group::with_title(Level::ERROR.primary_title(lines.join("\n"))));
}

pub fn warn(message: &str) {
    print(Group::with_title(Level::WARNING.primary_title(plain(message))));
}

fn print(group: Group) {
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

pub fn finding(finding: &Finding, root: &Path, files: &Files, note: Option<String>) {
    let _ = writeln!(anstream::stderr(), "{}\n", excerpt(finding, root, files, note));
}

/// A finding with its line of source, a note if there is one, and its fix. In colour, for an `anstream` stream.
pub fn excerpt(finding: &Finding, root: &Path, files: &Files, note: Option<String>) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(plain(&finding.message)).id(&finding.code));
    let text = files.read_text(&path::join(root, &finding.file)).unwrap_or_default();
    let line = numbered_lines(&text).find(|(number, _)| *number == finding.line).map(|(_, line)| line.trim_end());
    let line = plain(&line.unwrap_or_default().replace('\t', "    ").chars().take(EXCERPT).collect::<String>());
    let file = plain(&finding.file);
    let number = finding.line as usize;
    group = if line.is_empty() {
        group.element(Origin::path(file).line(number))
    } else {
        let code = line.len() - line.trim_start().len()..line.len();
        group.element(
            Snippet::source(&line).path(file).line_start(number).annotation(AnnotationKind::Primary.span(code)),
        )
    };
    let note = note.map(|note| Level::NOTE.message(plain(&note)));
    let help = finding.known_code().map(|code| Level::HELP.message(code.fix()));
    Renderer::styled().render(&[group.elements(note).elements(help)])
}

/// A progress bar, if standard error is a terminal and there is something to compile.
pub struct Bar {
    bar: ProgressBar,
    quiet: bool,
    template: &'static str,
}

impl Bar {
    pub fn new(quiet: bool) -> Self {
        Self { bar: ProgressBar::hidden(), quiet, template: "Compiling {wide_bar} {pos}/{len} shaders" }
    }

    pub fn drawing(quiet: bool) -> Self {
        Self { bar: ProgressBar::hidden(), quiet, template: "Drawing {wide_bar} {pos}/{len} presets" }
    }
}

impl Progress for Bar {
    fn begin(&self, steps: usize) {
        if steps > 0 && !self.quiet {
            let style = ProgressStyle::with_template(self.template);
            self.bar.set_style(style.expect("a valid template"));
            self.bar.set_length(steps as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.tick();
        }
    }

    fn step(&self) {
        self.bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
