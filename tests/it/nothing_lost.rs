//! No run destroys a user's file, or a preset of the output folder that it did not look for.

use std::fs;

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset};

const INTO_OUT: &str = "-o out --dialect glsl330";

/// Each preset has a shader of its own.
fn with_presets(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (number, name) in names.iter().enumerate() {
        let file = name.rsplit('/').next().unwrap();
        scratch.write(&format!("{name}.slang"), gain_shader(&format!("{number}.5")));
        scratch.write(&format!("{name}.slangp"), preset(&[&format!("{file}.slang")]));
    }
    scratch
}

fn artifacts(scratch: &Scratch) -> Vec<String> {
    scratch.names("out/glsl330")
}

#[test]
fn no_output_file_replaces_an_input_a_preset_or_a_shader() {
    let scratch = with_presets(&["a", "b"]);
    scratch
        .write("b.slangp", preset(&["b.slang"]) + "textures = T\nT = lut.png\n")
        .write("lut.png", png([1; 4]))
        .write("in.png", png([2; 4]))
        .write("list", "b\n")
        .write("fix.toml", "[[patch]]\nfiles = \"b.slang\"\nfind = \"1.5\"\nreplace = \"0.5\"\n")
        .write("phone.toml", "base = \"gles3\"\n");
    fs::hard_link(scratch.path("b.slang"), scratch.path("alias")).unwrap();
    let before = scratch.tree("");
    for line in [
        "check --report a.slangp b.slangp",
        "check b.slangp --html a.slang",
        "check b.slangp --report lut.png",
        "check b.slangp --report alias",
        "check . --list list --report list",
        "check . --patches fix.toml --html fix.toml",
        "check . --profile phone.toml --report phone.toml",
        "check . --report both --html both",
        "render b.slangp in.png -o in.png",
        "render b.slangp in.png -o lut.png",
        "render b.slangp in.png -o a.slangp",
    ] {
        scratch.expect(2, &format!("{line} --no-cache"));
        assert!(scratch.tree("") == before, "{line}");
    }
}

#[test]
fn a_bridge_artifact_is_known_by_its_mark() {
    let scratch = with_presets(&["pack/a", "pack/b"]);
    let script = "return function(t) return t.pass_count end\n";
    scratch.write("pack/a.lua", script).write("pack/tool.lua", script);
    assert_mentions(&scratch.expect(2, "convert pack --host bridge").stderr, &["a.lua", "no artifact of shaderfx"]);
    assert_eq!(scratch.read("pack/a.lua"), script);

    scratch.write("pack/copy.lua", scratch.read("pack/b.lua"));
    fs::rename(scratch.path("pack/b.slangp"), scratch.path("pack/c.slangp")).unwrap();
    scratch.expect(0, "convert pack --host bridge --exclude a.slangp");
    let scripts = scratch.names("pack").into_iter().filter(|name| name.ends_with(".lua"));
    assert_eq!(scripts.collect::<Vec<_>>(), ["a.lua", "c.lua", "copy.lua", "tool.lua"]);
}

#[test]
fn no_artifact_takes_the_place_of_the_report() {
    let scratch = with_presets(&["pack/report", "pack/b"]);
    assert_mentions(&scratch.expect(1, "convert pack --host bridge --format json -o out").stderr, &["reserved-name"]);
    assert_eq!(scratch.json("out/report.json")["presets"][0]["dialects"]["glsl120"]["artifact"], "b.json");
}

#[test]
fn a_damaged_manifest_is_rebuilt_or_refused() {
    let scratch = with_presets(&["pack/a", "pack/b"]);
    scratch.expect(0, &format!("convert pack {INTO_OUT}"));
    let whole = scratch.tree("out");
    let manifest = scratch.read("out/.shaderfx/manifest.json");
    for damaged in [format!("{manifest}<<<<<<< HEAD\n"), String::new(), "{}".into()] {
        scratch.write("out/.shaderfx/manifest.json", damaged);
        let before = scratch.tree("out");
        assert_mentions(
            &scratch.expect(2, &format!("convert pack {INTO_OUT} --select a")).stderr,
            &["damaged", "--prune"],
        );
        assert!(scratch.tree("out") == before);
        scratch.expect(0, &format!("convert pack {INTO_OUT}"));
        assert!(scratch.tree("out") == whole);
    }
}

#[test]
fn two_packs_with_one_name_are_refused_until_the_user_chooses() {
    let scratch = with_presets(&["A/crt", "A/lcd", "A/first", "B/crt", "B/lcd", "B/second"]);
    scratch.expect(0, &format!("convert A {INTO_OUT}"));
    let before = scratch.tree("out");
    assert_mentions(&scratch.expect(2, &format!("convert B {INTO_OUT}")).stderr, &["`crt`", "--replace", "--exclude"]);
    assert!(scratch.tree("out") == before);

    scratch.expect(0, &format!("convert B {INTO_OUT} --replace"));
    assert_eq!(artifacts(&scratch), ["crt.lua", "first.lua", "lcd.lua", "second.lua"]);
    assert_ne!(scratch.tree("out")["glsl330/crt.lua"], before["glsl330/crt.lua"]);
}

#[test]
fn a_checkout_elsewhere_is_the_same_pack() {
    let scratch = with_presets(&["repo/A/p0", "repo/A/p1", "repo/A/p2"]);
    scratch.expect(0, "convert repo/A -o repo/out --dialect glsl330");
    for (name, bytes) in scratch.tree("repo") {
        let name = name.replace("A/p0", "A/crt/p0").replace("A/p1", "A/crt/p1");
        scratch.write(&format!("deep/checkout/{name}"), bytes);
    }
    scratch.expect(0, "convert deep/checkout/A -o deep/checkout/out --dialect glsl330");
    assert_eq!(scratch.names("deep/checkout/out/glsl330"), ["crt/p0.lua", "crt/p1.lua", "p2.lua"]);
}

#[test]
fn prune_leaves_exactly_this_runs_presets() {
    let scratch = with_presets(&["A/a", "A/b", "B/c"]);
    scratch.expect(0, "convert A -o out --dialect es100,glsl330");
    scratch.expect(0, &format!("convert B {INTO_OUT}"));
    let narrow = format!("convert A {INTO_OUT} --select a");
    scratch.expect(0, &format!("{narrow} --frozen"));
    assert_mentions(&scratch.expect(1, &format!("{narrow} --frozen --prune")).stdout, &["not needed:  glsl330/c.lua"]);
    scratch.expect(2, &format!("convert A {INTO_OUT} --select typo --prune"));

    scratch.expect(0, &format!("{narrow} --prune"));
    scratch.expect(0, "convert A -o clean --dialect glsl330 --select a");
    assert!(scratch.tree("out") == scratch.tree("clean"));
}

#[cfg(unix)]
#[test]
fn nothing_is_written_or_removed_through_a_link() {
    for subfolder in ["glsl330/sub", "glsl330", "programs", "player"] {
        let scratch = with_presets(&["A/a", "A/sub/b"]);
        scratch.expect(0, &format!("convert A {INTO_OUT}"));
        fs::rename(scratch.path("out").join(subfolder), scratch.path("elsewhere")).unwrap();
        std::os::unix::fs::symlink(scratch.path("elsewhere"), scratch.path("out").join(subfolder)).unwrap();
        scratch.write("elsewhere/executor.lua", "mine");
        let before = scratch.tree("elsewhere");

        fs::remove_dir_all(scratch.path("A/sub")).unwrap();
        scratch.write("A/a.slang", gain_shader("0.125"));
        let status = if subfolder == "glsl330/sub" { 0 } else { 2 };
        scratch.expect(status, &format!("convert A {INTO_OUT}"));
        assert!(scratch.tree("elsewhere") == before, "{subfolder}");
    }
}

#[test]
fn only_its_own_mark_makes_a_folder_shaderfxs() {
    let scratch = with_presets(&["A/a"]);
    scratch.write("game/init.lua", "-- mine").expect(0, "check A --dialect es100 --cache-dir game/.shaderfx");
    assert_mentions(&scratch.expect(2, "convert A -o game").stderr, &["was not made by shaderfx"]);
    assert_eq!(scratch.names("game"), ["init.lua"]);
}

#[test]
#[cfg_attr(any(windows, target_os = "macos"), ignore = "the two names are one file there")]
fn names_that_differ_only_by_case_are_reported() {
    let scratch = with_presets(&["A/Crt", "A/crt"]);
    assert_mentions(&scratch.expect(0, &format!("convert A {INTO_OUT}")).stderr, &["case-collision"]);
    scratch.expect(1, "check A --dialect glsl330 --deny case-collision");
}
