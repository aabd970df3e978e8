//! What users stored with `1bc3630` opens whole. `tests/released/1bc3630` has the files.

use shaderfx::Dialect;

use crate::released::{assert_colors, assert_migrated, copy_fixture};
use crate::support::{Scratch, assert_mentions};

/// After four frames of grey 200, of which the feedback presets keep three quarters each time.
const EXPECTED: [(&str, [u8; 3]); 5] = [
    ("own/dim", [150; 3]),
    ("trail", [137; 3]),
    ("looks/dim-trail", [150; 3]),
    ("tint", [40, 120, 200]),
    ("level", [51, 102, 153]),
];

fn assert_plays(scratch: &Scratch) {
    [Dialect::Es100, Dialect::Glsl330].into_iter().for_each(|dialect| assert_colors(scratch, dialect, &EXPECTED));
}

#[test]
fn the_output_plays_before_and_after_a_partial_update() {
    let scratch = copy_fixture("1bc3630");
    assert_plays(&scratch);
    let kept = ["out/es100/tint.lua", "out/glsl330/level.lua"];
    let old_artifacts = kept.map(|path| scratch.read(path));
    scratch.expect(0, "convert --select trail");
    kept.iter()
        .zip(&old_artifacts)
        .for_each(|(path, old_text)| assert_migrated(&scratch, path, old_text, &["kind=", "plan="]));
    assert_mentions(
        &scratch.read("out/NOTICES.txt"),
        &["Licence: 0BSD\n\nlevel\nlooks/dim-trail\ntint\ntrail\n", "Licence: unknown\n\nlooks/dim-trail\nown/dim\n"],
    );
    assert_plays(&scratch);
}

#[test]
fn the_project_file_updates_its_output_to_a_clean_build() {
    let scratch = copy_fixture("1bc3630");
    scratch.expect(0, "check --baseline out/report.json");
    scratch.expect(0, "convert");
    scratch.expect(0, "convert -o clean");
    assert!(scratch.tree("out") == scratch.tree("clean"), "{:?}", scratch.names("out"));
    assert_plays(&scratch);
}

#[test]
fn the_stored_pictures_still_match() {
    let scratch = copy_fixture("1bc3630");
    assert_mentions(&scratch.expect(0, "test pack --size 64x48").stdout, &["3 match"]);
    scratch.write("pack/trail.slangp", scratch.read("pack/trail.slangp").replace("0.75", "0.5"));
    assert_mentions(&scratch.expect(1, "test pack --size 64x48").stdout, &["2 match, 1 fail"]);
}

#[test]
fn a_console_header_is_complete_after_a_partial_update() {
    let scratch = copy_fixture("1bc3630");
    scratch.expect(0, "convert console/pack --host gx -o console/out --select other");
    scratch.expect(0, "convert console/pack --host gx -o clean");
    let header = scratch.read("console/out/GxGeneratedEffects.h");
    assert_eq!(header.matches("SamplesTexture").count(), 2);
    assert_eq!(header, scratch.read("clean/GxGeneratedEffects.h"));
}
