//! Third-party presets that point into the official pack.

use crate::support::{Scratch, assert_mentions, gain_shader, preset, zip};

fn with_library(written: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("far/official/crt/base.slangp", preset(&["shaders/a.slang"]));
    scratch.write("far/official/crt/shaders/a.slang", gain_shader("0.5") + "#include \"../../include/b.inc\"\n");
    scratch.write("far/official/include/b.inc", "// Copyright someone\n");
    scratch.write("packs/mine/presets/a.slangp", format!("#reference \"{written}\"\n"));
    scratch
}

#[test]
fn resolves_each_kind_of_path_and_asks_for_the_option_without_it() {
    for written in [
        "../../shaders_slang/crt/base.slangp",
        "..\\..\\..\\Shaders_Slang\\CRT\\base.slangp",
        ":/shaders/shaders_slang/crt/base.slangp",
        ":\\shaders\\shaders_slang\\crt\\base.slangp",
        "C:\\RetroArch-Win64\\shaders\\shaders_slang\\crt\\base.slangp",
        "/home/someone/.config/retroarch/shaders/shaders_slang/crt/base.slangp",
        "~/retroarch/shaders/slang-shaders/crt/base.slangp",
        "../../crt/base.slangp",
    ] {
        let scratch = with_library(written);
        let view = scratch.inspect("packs/mine/presets/a.slangp --root packs/mine --library far/official");
        assert_eq!(view["passes"][0]["shader"], "<library>/crt/shaders/a.slang", "{written}");
        assert_mentions(&scratch.expect(1, "inspect packs/mine/presets/a.slangp").stderr, &["--library", "a.slangp:1"]);
    }
}

#[test]
fn the_output_does_not_depend_on_where_the_library_is() {
    let scratch = with_library("../../shaders_slang/crt/base.slangp");
    scratch.write("official.zip", zip(scratch.tree("far/official")));
    // The library that is named beats the one that lies where the preset points.
    scratch.write("packs/shaders_slang/crt/base.slangp", "shaders = 0\n");
    scratch.expect(0, "convert packs/mine --library far/official --dialect es100 -o folder");
    scratch.expect(0, "convert packs/mine --library official.zip --dialect es100 -o zipped");
    assert_eq!(scratch.tree("folder"), scratch.tree("zipped"));
    assert_mentions(&scratch.read("folder/NOTICES.txt"), &["\n<library>/include/b.inc\n"]);

    scratch.expect(0, "extract packs/mine --library official.zip -o part");
    let view = scratch.inspect("part/presets/a.slangp --root part --library part/shaders_slang");
    assert_eq!(view["passes"][0]["shader"], "shaders_slang/crt/shaders/a.slang");
}

#[test]
fn a_file_that_moved_is_suggested_and_never_guessed() {
    for written in [":/shaders/shaders_slang/old/base.slangp", "/somewhere/else/base.slangp"] {
        let run = with_library(written).expect(1, "inspect packs/mine/presets/a.slangp --library far/official");
        assert_mentions(&run.stderr, &["did you mean `crt/base.slangp` in the library?"]);
    }
    let run = with_library("x").expect(2, "inspect packs/mine/presets/a.slangp --library nowhere");
    assert_mentions(&run.stderr, &["--library", "nowhere"]);
}
