//! JUnit XML: a suite for each dialect, and a case for each preset.

use std::io::{self, Write};
use std::slice;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::base::dialect::Dialect;
use crate::base::text::escape_non_xml_characters;
use crate::report::{Finding, Report, Status};

pub fn write(out: &mut impl Write, report: &Report, dialects: &[Dialect]) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("shaderfx");
    for dialect in dialects {
        let cases = report.presets.iter().map(|preset| {
            let result = &preset.dialects[dialect];
            build_case(&preset.path, result.status, &result.diagnostics)
        });
        junit.add_test_suite(build_suite(dialect.name(), cases));
    }
    if !report.diagnostics.is_empty() {
        let cases =
            report.diagnostics.iter().map(|finding| build_case(&finding.file, Status::Ok, slice::from_ref(finding)));
        junit.add_test_suite(build_suite("files", cases));
    }
    // `serialize` would wrap the error of `out`, and the caller must recognise a broken pipe.
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}

fn build_suite(name: &str, cases: impl Iterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.add_test_cases(cases.map(|mut case| {
        case.set_classname(name);
        case
    }));
    suite
}

/// Control characters are escaped here, because `quick-junit` would delete them and whole ANSI sequences.
fn build_case(name: &str, status: Status, findings: &[Finding]) -> TestCase {
    let mut case = TestCase::new(escape_non_xml_characters(name), TestCaseStatus::success());
    let lines = Vec::from_iter(findings.iter().map(|finding| escape_non_xml_characters(&finding.to_string())));
    if let Some(error) = findings.iter().find(|finding| finding.is_error()) {
        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        case.status
            .set_type(&error.code)
            .set_message(escape_non_xml_characters(&error.message))
            .set_description(lines.join("\n"));
    } else if !status.has_artifact() {
        case.status = TestCaseStatus::skipped();
        case.status.set_message(if status == Status::Skipped { "no passes" } else { "no worse than in the baseline" });
    } else if !lines.is_empty() {
        case.set_system_out(lines.join("\n"));
    }
    case
}
