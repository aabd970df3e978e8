//! `--patches`

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, gain_shader, preset};

const CONVERT: &str = "convert pack --patches fix.toml --format json --dialect es100,glsl330 -o out";

/// Adds a parameter with its block member, and uses it. `scope` is more keys for each patch.
fn gain_patches(scope: &str) -> String {
    format!(
        r#"[[patch]]
name = "declare"
files = "lcd/*.slang"
{scope}
find = """
uint FrameCount; }} block;
#pragma stage"""
replace = """
uint FrameCount; float GAIN; }} block;
#pragma parameter GAIN "Gain" 0.75 0 1
#pragma stage"""

[[patch]]
files = ["a.slang"]
{scope}
find = "* 0.5"
replace = "* block.GAIN"
"#
    )
}

fn pack(patches: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pack/lcd/a.slang", gain_shader("0.5").replace('\n', "\r\n")).write("fix.toml", patches);
    scratch
        .write("pack/lcd/one.slangp", preset(&["a.slang"]) + "GAIN = 0.25\n")
        .write("pack/lcd/two.slangp", preset(&["a.slang"]));
    scratch
}

fn uses_gain(scratch: &Scratch, artifact: &str) -> bool {
    let artifact = scratch.json(&format!("out/{artifact}.json"));
    let has_gain = |path: &Value| scratch.read(&format!("out/{}", path.as_str().unwrap())).contains("GAIN");
    assert_eq!(has_gain(&artifact["passes"][0]["program"]), has_gain(&artifact["parameters"]));
    has_gain(&artifact["parameters"])
}

#[test]
fn adds_a_parameter_in_memory_and_reports_it() {
    let scratch = pack(&gain_patches(""));
    let before = scratch.tree("pack");
    scratch.expect(0, CONVERT);
    assert!(uses_gain(&scratch, "es100/lcd/two"));
    assert_eq!(scratch.json("out/es100/lcd/one.json")["values"], json!({"GAIN": 0.25}));
    assert_eq!(
        scratch.json("out/report.json")["presets"][0]["dialects"]["es100"]["patches"],
        json!(["declare", "fix.toml:13"])
    );
    assert_eq!(scratch.tree("pack"), before);
    // The same file serves a single preset, whose root is its own folder.
    assert_eq!(scratch.inspect("pack/lcd/two.slangp --patches fix.toml")["parameters"][0]["value"], 0.75);

    scratch.expect(0, &CONVERT.replace(" --patches fix.toml", ""));
    assert!(!uses_gain(&scratch, "es100/lcd/two"));
    assert!(!scratch.read("out/report.json").contains("patches"));
}

#[test]
fn is_limited_to_its_presets_and_dialects() {
    let scratch = pack(&gain_patches("presets = \"lcd/one\"\ndialects = [\"glsl330\"]"));
    scratch.expect(0, CONVERT);
    let artifacts = ["glsl330/lcd/one", "glsl330/lcd/two", "es100/lcd/one", "es100/lcd/two"];
    assert_eq!(artifacts.map(|artifact| uses_gain(&scratch, artifact)), [true, false, false, false]);
    assert_eq!(scratch.json("out/glsl330/lcd/one.json")["values"], json!({"GAIN": 0.25}));
    assert_eq!(scratch.read("out/report.json").matches("declare").count(), 1);
    // A patch is not stale just because this run has no use for it.
    scratch.expect(0, "convert pack --patches fix.toml --select two --dialect es100 -o other");
}

#[test]
fn a_patch_that_no_longer_matches_stops_the_run() {
    for (old, new, why) in [
        (
            "\"* 0.5\"",
            "\"* 0.6\"",
            "fix.toml:13: the patch `fix.toml:13` does not match: the text of `find` is not in `a.slang`",
        ),
        ("lcd/*.slang", "crt/*.slang", "fix.toml:1: the patch `declare` does not match: no file"),
        ("[\"a.slang\"]", "[\"a.slang\", \"b.slang\"]", "no file under the root is called `b.slang`"),
        ("name =", "presets = \"three\"\nname =", "no preset under the root is called `three`"),
        ("name =", "presets = \"apart\"\nname =", "none of its presets reads the text of `find` in `lcd/*.slang`"),
        ("name =", "dialects = \"es200\"\nname =", "fix.toml:1: the dialect `es200`"),
        ("name =", "nmae =", "fix.toml:2: unknown field `nmae`"),
        ("\"* 0.5\"", "\"\"", "fix.toml:13: `find` is empty"),
    ] {
        let scratch = pack(&gain_patches("").replace(old, new));
        scratch.write("pack/apart.slangp", preset(&["apart.slang"])).write("pack/apart.slang", gain_shader("0.5"));
        assert_mentions(&scratch.expect(2, CONVERT).stderr, &[why]);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn errors_keep_their_line_on_disk_and_name_the_patch_that_wrote_them() {
    let scratch = pack(&format!("\u{feff}{}", gain_patches("").replace('\n', "\r\n")));
    scratch.write("pack/lcd/a.slang", gain_shader("0.5") + "float x = nothing;\n");
    assert_mentions(&scratch.expect(1, CONVERT).stderr, &["lcd/a.slang:13", "float x = nothing;"]);
    scratch.write("fix.toml", gain_patches("").replace("block.GAIN", "unknown"));
    assert_mentions(&scratch.expect(1, CONVERT).stderr, &["lcd/a.slang:12", "the patch `fix.toml:13`"]);
}

#[test]
fn extract_follows_patched_text_and_copies_the_original() {
    let scratch = pack("[[patch]]\nfiles = 'two'\ndialects = 'es300'\nfind = 'a.slang'\nreplace = 'b.slang'\n");
    scratch.write("pack/lcd/b.slang", gain_shader("1.0"));
    scratch.expect(0, "extract pack --select two --patches fix.toml -o part");
    assert_eq!(scratch.names("part"), ["lcd/a.slang", "lcd/b.slang", "lcd/two.slangp"]);
    assert_eq!(scratch.read("part/lcd/two.slangp"), scratch.read("pack/lcd/two.slangp"));
}
