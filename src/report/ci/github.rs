//! GitHub Actions' workflow commands, which it shows as annotations on the lines of a change.

use std::io::{self, Write};
use std::path::Path;

use crate::base::text::{count, plain};
use crate::files::path;
use crate::report::groups::Group;
use crate::report::{Finding, Report};

/// GitHub drops a summary of more than 1 MiB.
const SUMMARY_ROWS: usize = 500;
const CELL_CHARACTERS: usize = 250;

/// One annotation for each group. GitHub shows only ten of a kind, so `groups` has the errors first.
/// It wants paths from `workspace`, and the report has them from `root`.
pub fn write(out: &mut impl Write, report: &Report, groups: &[Group], root: &Path, workspace: &Path) -> io::Result<()> {
    for group in groups {
        let finding @ Finding { severity, file, line, code, message } = group.first.finding;
        let file = property(&path::relative(workspace, &path::join(root, file)));
        let lines = [Some(message.clone()), group.note(report), finding.known_code().map(|code| code.fix().into())];
        let text = data(&lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        writeln!(out, "::{} file={file},line={line},title={}::{text}", severity.name(), property(code))?;
    }
    Ok(())
}

/// Markdown for the step's summary, which has room for what the annotations do not show.
pub fn write_summary(out: &mut impl Write, report: &Report, groups: &[Group]) -> io::Result<()> {
    let number = |is_error| {
        let of_kind = groups.iter().filter(|group| group.first.finding.is_error() == is_error);
        of_kind.map(|group| 1 + group.repeats.len()).sum()
    };
    let presets = count(report.presets.len(), "preset");
    writeln!(
        out,
        "\n### shaderfx: {presets}, {}, {}\n",
        count(number(true), "error"),
        count(number(false), "warning")
    )?;
    if !groups.is_empty() {
        writeln!(out, "| | Code | Where | What | |\n|---|---|---|---|---|")?;
    }
    for group in groups.iter().take(SUMMARY_ROWS) {
        let Finding { severity, file, line, code, message } = group.first.finding;
        let cells =
            [&format!("{file}:{line}"), message, &group.note(report).unwrap_or_default()].map(|text| cell(text));
        writeln!(out, "| {} | {code} | {} |", severity.name(), cells.join(" | "))?;
    }
    if groups.len() > SUMMARY_ROWS {
        writeln!(out, "\nThe log has {} more.", groups.len() - SUMMARY_ROWS)?;
    }
    Ok(())
}

/// As a code span, in which Markdown, HTML, links and mentions are only text.
fn cell(text: &str) -> String {
    let text: String = plain(text).chars().take(CELL_CHARACTERS).collect();
    // A backslash before a bar would undo its escape.
    let text = text.replace('`', "'").replace("\\|", "\\ |").replace('|', "\\|");
    if text.is_empty() { text } else { format!("` {text} `") }
}

/// The runner decodes only these three, so other control characters are spelt out.
fn data(text: &str) -> String {
    plain(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
