//! `shaderfx check`: levels, baselines and the formats for CI.

use crate::support::{Scratch, assert_snapshot, gain_shader, preset};

/// `good` has a warning, and `bad` fails.
fn pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/good.slangp", preset(&["good.slang"]) + "scale_type_0 = source\n");
    scratch.write("p/good.slang", gain_shader("1.0"));
    scratch.write("p/bad.slangp", preset(&["bad.slang"])).write("p/bad.slang", gain_shader("nothing"));
    scratch
}

const CHECK: &str = "check p --dialect es100";

#[test]
fn prints_each_finding_with_its_fix_and_writes_nothing() {
    let scratch = pack();
    assert_snapshot("check-text", &scratch.expect(1, CHECK).stdout);
    assert!(!scratch.path("shaderfx-out").exists());
    let quiet = scratch.expect(0, &format!("{CHECK} --quiet --allow-failures")).stdout;
    assert!(quiet.contains("error[glsl]") && !quiet.contains("warning") && !quiet.contains("dialect"), "{quiet}");
}

#[test]
fn many_findings_get_a_line_each() {
    let scratch = pack();
    let values: String = (0..50).map(|number| format!("LOST_{number} = 1\n")).collect();
    let printed = scratch.write("p/good.slangp", preset(&["good.slang"]) + values.as_str()).expect(1, CHECK).stdout;
    assert!(printed.starts_with("good.slangp:3: warning[unknown-parameter]: no pass declares"), "{printed}");
    assert!(printed.contains("    50  unknown-parameter   Correct the name"), "{printed}");
}

#[test]
fn allow_hides_and_deny_fails() {
    let scratch = pack();
    let check = "check p/good.slangp --dialect es100";
    assert!(scratch.expect(0, check).stdout.contains("warning[unknown-key]"));
    assert!(!scratch.expect(0, &format!("{check} --allow unknown-key")).stdout.contains("unknown-key"));
    assert!(scratch.expect(1, &format!("{check} --deny unknown-key")).stdout.contains("error[unknown-key]"));
    scratch.expect(1, &format!("{check} --deny all"));
    scratch.expect(0, &format!("{check} --deny all --allow unknown-key"));
    assert!(scratch.expect(2, &format!("{check} --deny unknwon-key")).stderr.contains("did you mean `unknown-key`?"));
    assert!(scratch.expect(1, &format!("{CHECK} --allow glsl")).stdout.contains("error[glsl]"));
}

#[test]
fn a_baseline_fails_only_what_got_worse() {
    let scratch = pack();
    scratch.expect(1, &format!("{CHECK} --report old.json"));
    let again = format!("{CHECK} --baseline old.json --deny all");
    // The same faults, on other lines.
    scratch.write("p/good.slangp", format!("\n\n{}", scratch.read("p/good.slangp")));
    scratch.write("p/bad.slang", gain_shader("\nnothing_else"));
    assert!(!scratch.expect(0, &again).stdout.contains("error["));

    scratch.write("p/good.slangp", scratch.read("p/good.slangp") + "LOST = 1\n");
    let printed = scratch.expect(1, &again).stdout;
    assert!(printed.contains("error[unknown-parameter]") && !printed.contains("error[unknown-key]"), "{printed}");

    scratch.write("p/good.slangp", preset(&["good.slang"])).write("p/bad.slang", gain_shader("1.0"));
    let printed = scratch.expect(0, &again).stdout;
    assert!(printed.contains("better: bad.slangp: failed -> ok in es100"), "{printed}");
    assert!(printed.contains("fixed:  good.slangp:3: warning[unknown-key]"), "{printed}");

    scratch.write("p/good.slangp", "GAIN = 1").write("p/new.slangp", preset(&["lost.slang"]));
    let printed = scratch.expect(1, &again).stdout;
    assert!(
        printed.contains("worse:  good.slangp: ok -> skipped") && printed.contains("error[regression]"),
        "{printed}"
    );
    assert!(
        printed.contains("worse:  new.slangp: new -> failed") && printed.contains("error[missing-file]"),
        "{printed}"
    );
}

#[test]
fn convert_takes_its_own_last_report_as_the_baseline() {
    let scratch = pack();
    let convert = "convert p --dialect es100 -o out";
    scratch.expect(1, convert);
    let again = format!("{convert} --baseline out/report.json");
    scratch.expect(0, &again);
    let run = scratch.write("p/good.slang", gain_shader("nothing")).expect(1, &again);
    assert!(
        run.stdout.contains("worse:  good.slangp: ok -> failed") && run.stderr.contains("good.slang:12"),
        "{run:?}"
    );
}

#[test]
fn a_bad_baseline_stops_the_run_before_anything_is_written() {
    let scratch = pack();
    for (text, said) in
        [("{\"schema\": 1,\n\"presets\": 3}", "old.json:2:"), ("{\"schema\": 2, \"presets\": []}", "schema 2")]
    {
        let run = scratch.write("old.json", text).expect(2, &format!("{CHECK} --baseline old.json --report old.json"));
        assert!(run.stderr.contains(said), "{run:?}");
        assert_eq!(scratch.read("old.json"), text);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no such file names")]
fn ci_formats_keep_names_as_text() {
    let scratch = pack();
    scratch.write("p/a,b: <&\"100%\n::x\u{1b}.slangp", preset(&["lost<&>.slang"])).write("p/old.slang", "");
    let mut github = scratch.command(&["check", "p", "--dialect", "es100", "--format", "github"]);
    assert_snapshot(
        "check-github",
        &String::from_utf8(github.env_remove("GITHUB_WORKSPACE").output().unwrap().stdout).unwrap(),
    );
    assert_snapshot("check-junit", &scratch.expect(1, &format!("{CHECK} --format junit --report old.json")).stdout);
    let excused = scratch.expect(0, &format!("{CHECK} --format junit --baseline old.json")).stdout;
    assert!(excused.contains(r#"tests="3" skipped="2" errors="0" failures="0""#), "{excused}");
}

#[test]
fn junit_escapes_markup_and_control_characters_in_messages() {
    let scratch = pack();
    scratch.write("p/escapes.slangp", preset(&["a]]>'\u{1b}[31mb\u{ffff}.slang"]));
    let junit = scratch.expect(1, &format!("{CHECK} --format junit")).stdout;
    let expected = "a]]&gt;&apos;\\u{1b}[31mb\u{fffd}.slang";
    assert_eq!(junit.matches(expected).count(), 2, "expected `{expected}` in the message and the body: {junit}");
}
