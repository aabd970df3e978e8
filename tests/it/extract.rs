//! `shaderfx extract`

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset};

/// `top.slangp` uses a file of every kind, and nothing uses the files that are named `unused`.
fn pack() -> Scratch {
    let scratch = Scratch::new();
    let image = png([9; 4]);
    let includes =
        "#include \"../inc/a.h\"\n#pragma include_optional \"on.cfg\"\n#pragma include_optional \"off.cfg\"\n";
    scratch
        .write(
            "pack/crt/top.slangp",
            "#reference \"base.slangp\"\n#reference \"core/$CORE$.params\"\nT = \"$PRESET$.png\"\n",
        )
        .write(
            "pack/crt/base.slangp",
            preset(&["A.slang"]) + "textures = T;U\nT = unused.png\nU = u.png\nshader1 = unused.slang\n",
        )
        .write("pack/crt/a.slang", gain_shader("1.0") + includes)
        .write("pack/crt/on.cfg", "// Copyright someone\n")
        .write("pack/inc/a.h", "#pragma parameter P \"\" 1 0 9\n")
        .write("pack/crt/core/$CORE$.params", "P = 2\n")
        .write("pack/crt/core/mGBA.params", "#reference \"../../inc/gba.params\"\n")
        .write("pack/inc/gba.params", "P = 3\nU = gba.png\n")
        .write("pack/handheld/deep/lcd3x.slangp", preset(&["../lcd.slang"]))
        .write("pack/handheld/other [1].slangp", preset(&["lcd.slang"]))
        .write("pack/handheld/lcd.slang", gain_shader("0.5"))
        .write("pack/crt/unused.slang", "");
    for name in ["crt/top.png", "crt/u.png", "crt/unused.png", "inc/gba.png"] {
        scratch.write(&format!("pack/{name}"), &image);
    }
    scratch
}

#[test]
fn copies_exactly_what_the_compiler_could_read() {
    let scratch = pack();
    let run = scratch.expect(0, "extract pack --select top -o part");
    let mut expected = scratch.tree("pack");
    expected.retain(|name, _| !name.contains("unused") && !name.starts_with("handheld"));
    assert_eq!(scratch.names("part"), Vec::from_iter(expected.keys().cloned()));
    let bytes: usize = expected.values().map(Vec::len).sum();
    assert_mentions(&run.stdout, &[&format!("1 preset: {} files, {bytes} bytes", expected.len())]);

    for wildcard in ["CORE=none", "CORE=mGBA"] {
        for source in ["pack", "part"] {
            scratch.expect(
                0,
                &format!("convert {source} --select top --dialect es100 --wildcard {wildcard} -o {source}-out"),
            );
        }
        assert_eq!(scratch.shipped("part-out"), scratch.shipped("pack-out"));
    }
    scratch.expect(0, "extract pack --select top --wildcard CORE=none -o fixed");
    assert!(!scratch.names("fixed").concat().to_lowercase().contains("gba"));
}

#[test]
fn chooses_by_shortlist_and_by_list() {
    let scratch = pack();
    scratch.expect(0, "extract pack --shortlist handheld -o short");
    assert_eq!(scratch.names("short"), ["handheld/deep/lcd3x.slangp", "handheld/lcd.slang"]);

    scratch
        .write("list", "\u{feff}# mine\r\n\r\n  .\\handheld\\deep\\lcd3x  # best\r\n\"handheld/other [1].slangp\"\r\n");
    scratch.expect(0, "extract pack --list list -o listed");
    assert_eq!(
        scratch.names("listed"),
        ["handheld/deep/lcd3x.slangp", "handheld/lcd.slang", "handheld/other [1].slangp"]
    );

    scratch.write("list", "lcd3x\nhandheld/lcd4x\n");
    assert_mentions(&scratch.expect(2, "extract pack --list list -o none").stderr, &["list:2", "handheld/lcd4x"]);
    scratch.write("list", "# nothing yet\n");
    assert_mentions(&scratch.expect(2, "extract pack --list list -o none").stderr, &["names no preset"]);
    assert!(!scratch.path("none").exists());
}

#[test]
fn names_every_broken_reference_with_its_chain_and_copies_the_rest() {
    let scratch = pack();
    scratch.write("pack/inc/a.h", "#include \"gone.h\"\n#include \"lost.h\"\n");
    std::fs::remove_file(scratch.path("pack/crt/u.png")).unwrap();
    let run = scratch.expect(1, "extract pack --exclude base -o part");
    let chain = "crt/top.slangp:1 -> crt/base.slangp:2 -> crt/a.slang:13 -> inc/a.h:";
    assert_mentions(&run.stderr, &["`gone.h`", "`lost.h`", "`u.png`", &format!("{chain}1"), &format!("{chain}2")]);
    assert_eq!(run.stderr.matches("error[").count(), 3, "{}", run.stderr);
    scratch.expect(0, "inspect part/handheld/deep/lcd3x.slangp");
}

#[test]
fn a_dry_run_lists_and_writes_nothing() {
    let scratch = pack();
    let run = scratch.expect(0, "extract pack --select lcd3x -o part --dry-run");
    assert_mentions(&run.stdout, &["handheld/lcd.slang", "2 files would be written"]);
    assert!(!scratch.path("part").exists());
}

#[test]
fn copies_nothing_from_outside_the_source() {
    let scratch = pack();
    scratch.write("pack/README.md", "");
    assert_mentions(&scratch.expect(1, "extract pack/crt/top.slangp -o a/part").stderr, &["../inc/a.h", "--root"]);
    assert!(scratch.tree("a").keys().all(|name| name.starts_with("part/") && !name.contains("a.h")));
    scratch.expect(0, "extract pack/crt/top.slangp --root pack -o whole");
    scratch.expect(0, "inspect whole/crt/top.slangp");
}

#[test]
fn a_second_run_updates_its_own_files_and_destroys_none() {
    let scratch = pack();
    scratch.expect(0, "extract pack --select handheld -o part");
    scratch.write("part/handheld/deep/lcd3x.slangp", "mine").write("pack/handheld/lcd.slang", gain_shader("0.25"));
    assert_mentions(
        &scratch.expect(0, "extract pack --select lcd3x -o part").stderr,
        &["kept your `handheld/deep/lcd3x.slangp`"],
    );
    assert_eq!(scratch.read("part/handheld/deep/lcd3x.slangp"), "mine");
    assert_eq!(scratch.read("part/handheld/lcd.slang"), gain_shader("0.25"));
    assert!(scratch.path("part/handheld/other [1].slangp").exists());
    assert_mentions(&scratch.expect(2, "extract pack -o pack").stderr, &["is the source"]);
}

#[cfg(unix)]
#[test]
fn writes_through_no_link() {
    let scratch = pack();
    scratch.write("elsewhere/note", "").write("part/note", "");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("part/handheld")).unwrap();
    assert_mentions(
        &scratch.expect(0, "extract pack --select lcd3x -o part").stderr,
        &["kept your `handheld/lcd.slang`"],
    );
    assert_eq!(scratch.names("elsewhere"), ["note"]);
}
