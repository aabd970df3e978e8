//! A run never passes with a preset missing, and never prunes for a source that is absent.

use std::fs;

use crate::licenses::write_preset;
use crate::support::{Scratch, assert_mentions, gain_shader, preset, shader};

fn create_pack() -> Scratch {
    let scratch = Scratch::new();
    write_preset(&scratch, "free", "// SPDX-License-Identifier: MIT");
    write_preset(&scratch, "sub/copyleft", "// SPDX-License-Identifier: GPL-2.0-only");
    scratch.write("pack/full-size.slangp", preset(&["free.slang"; 2]) + "scale_type0 = absolute\nscale0 = 5000\n");
    scratch
}

#[test]
fn a_named_preset_that_a_license_or_a_profile_leaves_out_is_an_error() {
    let scratch = create_pack();
    scratch.write("list", "sub/copyleft\nfull-size\nfree\n");
    for (refusal, name) in [("--exclude-licence *GPL*", "sub/copyleft"), ("--profile mali-450", "full-size")] {
        let by_paths = format!("pack/free.slangp pack/{name}.slangp");
        for selection in [&format!("pack --select free --select {name}"), "pack --list list", &by_paths] {
            let command = format!("convert {selection} -o out --prune -q {refusal}");
            assert_mentions(&scratch.expect(1, &command).stderr, &[name, "by name"]);
            assert!(
                scratch.path("out/es100/free.lua").exists() && !scratch.path(&format!("out/es100/{name}.lua")).exists()
            );
            scratch.expect(1, &format!("{command} --frozen"));
            scratch.expect(0, &format!("{command} --allow-failures"));
        }
        scratch.expect(0, &format!("convert pack --select f* --select sub -o out {refusal}"));
    }
    scratch.expect(1, "extract pack --select free --select copyleft --licence MIT -o copy");
    assert_eq!(scratch.names("copy"), ["free.slang", "free.slangp"]);
}

#[test]
fn a_look_is_a_named_preset() {
    let scratch = create_pack();
    let project = "licences = [\"MIT\"]\n[[source]]\npath = \"pack\"\n[looks]\nboth = [\"free\", \"sub/copyleft\"]\n";
    assert_mentions(
        &scratch.write("shaderfx.toml", project).expect(1, "convert").stderr,
        &["shaderfx.toml:5", "GPL-2.0-only"],
    );
}

#[test]
fn profiles_keep_the_desktops_dialects() {
    let scratch = create_pack();
    scratch.expect(0, "convert pack --select free --profile webgl1 -o out");
    let has_dialect = |dialect: &str| scratch.path(&format!("out/{dialect}/free.lua")).exists();
    assert_eq!(["es100", "glsl120", "es300", "glsl330"].map(has_dialect), [true, true, false, true]);
    scratch.expect(0, "convert pack --select free --profile webgl1 --dialect es100 --prune -o out");
    assert!(has_dialect("es100") && !has_dialect("glsl330"));
}

#[test]
fn check_follows_a_project_file() {
    let scratch = create_pack();
    scratch.write("shaderfx.toml", "dialects = [\"es100\"]\n[[source]]\npath = \"pack\"\nselect = [\"free\"]\n");
    scratch.write("pack/sub/copyleft.slang", gain_shader("undeclared"));
    for command in ["check", "check shaderfx.toml", "convert shaderfx.toml"] {
        assert_mentions(&scratch.expect(0, command).stdout, &["1 preset,"]);
    }
    scratch.write("pack/free.slang", gain_shader("undeclared"));
    assert_mentions(&scratch.expect(1, "check shaderfx.toml").stdout, &["undeclared"]);
    assert_mentions(&scratch.expect(2, "check --report shaderfx.toml").stderr, &["shaderfx.toml"]);
}

#[test]
fn a_file_that_is_no_preset_is_refused() {
    let scratch = Scratch::new();
    scratch.write("values.slangp", "GAIN = 0.5\n").expect(0, "check values.slangp");
    for (name, text) in [("conf.lua", "width = 800\n"), ("notes.txt", "a = b\n"), ("page.slangp", "<a href=\"x\">\n")] {
        assert_mentions(&scratch.write(name, text).expect(1, &format!("check {name}")).stdout, &["is not a preset"]);
    }
    scratch.write("Cargo.toml", "[package]\nname = \"game\"\n").expect(2, "check Cargo.toml");
}

#[test]
fn an_empty_directory_never_prunes() {
    let sources = "dialects = [\"es100\"]\n[[source]]\npath = \"own\"\n[[source]]\npath = \"pack\"\n";
    for (emptied, command) in [
        ("pack", "convert"),
        ("pack/sub", "convert"),
        ("pack", "convert pack -o shaderfx-out --dialect es100"),
        ("pack/sub", "convert pack -o shaderfx-out --dialect es100 --prune"),
        ("pack/sub", "convert pack -o shaderfx-out --dialect es100"),
    ] {
        let scratch = create_pack();
        scratch
            .write("own/a.slang", shader("void main() { colour = vec4(1); }"))
            .write("own/a.slangp", preset(&["a.slang"]));
        if command.ends_with("es100") {
            scratch.write(".gitmodules", "[submodule \"sub\"]\n\tpath = pack/sub\n");
        }
        scratch.write("shaderfx.toml", sources).expect(0, command);
        let before = scratch.tree("shaderfx-out");
        fs::remove_dir_all(scratch.path(emptied)).unwrap();
        scratch.write(&format!("{emptied}/.git"), "gitdir: elsewhere").write(&format!("{emptied}/README.md"), "");
        assert_mentions(&scratch.expect(2, command).stderr, &["submodule"]);
        assert!(scratch.tree("shaderfx-out") == before);
        if emptied == "pack/sub" {
            fs::remove_dir_all(scratch.path(emptied)).unwrap();
            scratch.expect(0, command);
            assert!(!scratch.path("shaderfx-out/es100/sub/copyleft.lua").exists());
        }
    }
}
