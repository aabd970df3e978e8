//! What users stored with a released version opens whole. `tests/released` has the files.

use std::fs;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use shaderfx::harness::{Batch, Job, Love, Mode, Parameter, Scene, Size};
use shaderfx::{Dialect, Format};

use crate::support::{Scratch, assert_mentions, png, project};

const CONVERT: &str = "convert pack --dialect es100,glsl330 --patches patches.toml --allow-failures";

pub fn copy_fixture(version: &str) -> Scratch {
    let scratch = Scratch::new();
    for (name, bytes) in scratch.tree(project(&format!("tests/released/{version}")).to_str().unwrap()) {
        scratch.write(&name, bytes);
    }
    scratch
}

fn stored() -> Scratch {
    copy_fixture("0.1.0")
}

/// Plays each name from `out` on a grey input, and compares its centre pixel.
#[track_caller]
pub fn assert_colors(scratch: &Scratch, dialect: Dialect, expected: &[(&str, [u8; 3])]) {
    scratch.write("grey.png", png([200, 200, 200, 255]));
    let love = Love::headless().unwrap();
    let scene = Scene::new(vec![scratch.path("grey.png")], Size { width: 32, height: 32 });
    let to_job = |&(name, _): &(&str, _)| Job { preset: name.into(), dialect, scene: scene.clone(), without: vec![] };
    let output = scratch.path("out");
    let batch =
        Batch { love: &love, mode: Mode::of_dialect(dialect), folder: &output, time_limit: Duration::from_secs(600) };
    let drawn = batch.draw(&Vec::from_iter(expected.iter().map(to_job)), |index, outcome| {
        assert_eq!(outcome.unwrap().picture[(16, 16)].0, expected[index].1, "{} in {dialect}", expected[index].0);
        Ok(())
    });
    drawn.unwrap();
}

/// The artifact has the bytes of `old_text`, apart from the lines that start with one of `new_fields`.
#[track_caller]
pub fn assert_migrated(scratch: &Scratch, path: &str, old_text: &str, new_fields: &[&str]) {
    let text = scratch.read(path);
    assert_mentions(&text, new_fields);
    let is_kept = |line: &&str| !new_fields.iter().any(|field| line.starts_with(field));
    assert_eq!(Vec::from_iter(text.lines().filter(is_kept)), Vec::from_iter(old_text.lines().filter(is_kept)));
    assert!(!scratch.path("out/player/chain.lua").exists());
}

fn read_parameters(scratch: &Scratch, artifact_path: &str) -> Vec<Parameter> {
    #[derive(Deserialize)]
    struct Document<T> {
        parameters: T,
    }
    fn read<T: DeserializeOwned>(text: &str) -> T {
        Format::Lua.parse_document::<Document<T>>(text.as_bytes()).unwrap().parameters
    }
    let path: String = read(&scratch.read(artifact_path));
    read(&scratch.read(&format!("out/{path}")))
}

#[track_caller]
fn assert_plays(scratch: &Scratch) {
    for dialect in [Dialect::Es100, Dialect::Glsl330] {
        assert_colors(scratch, dialect, &[("dim", [100, 100, 100]), ("tint", [50, 0, 50])]);
    }
}

#[test]
fn an_output_folder_plays_before_and_after_a_run_that_updates_part_of_it() {
    let scratch = stored();
    assert_plays(&scratch);
    let old_artifact = scratch.read("out/es100/tint.lua");
    let old_parameters = read_parameters(&scratch, "out/es100/tint.lua");
    scratch.expect(0, &format!("{CONVERT} -o out --select dim"));
    // Its parameter list gains fields too, and so another path.
    let new_fields = ["kind=", "plan=", "game_textures=", "inputs=", "parameters="];
    assert_migrated(&scratch, "out/es100/tint.lua", &old_artifact, &new_fields);
    assert_eq!(read_parameters(&scratch, "out/es100/tint.lua"), old_parameters);
    assert_mentions(&scratch.read("out/NOTICES.txt"), &["Licence: unknown\n\ntint\n"]);
    assert_eq!(scratch.json("out/report.json")["presets"].as_array().unwrap().len(), 3);
    assert_plays(&scratch);
}

#[test]
fn a_users_file_with_the_name_of_an_obsolete_module_stays() {
    let scratch = stored();
    scratch.expect(0, &format!("{CONVERT} -o out"));
    scratch.write("out/player/screen.lua", "-- mine").expect(0, &format!("{CONVERT} -o out"));
    assert_eq!(scratch.read("out/player/screen.lua"), "-- mine");
}

#[test]
fn a_whole_run_gives_the_bytes_of_a_clean_build() {
    let assert_clean = |scratch: &Scratch, options: &str| {
        scratch.expect(0, &format!("{CONVERT} {options}"));
        scratch.expect(0, &format!("{CONVERT} -o clean"));
        assert!(scratch.tree("out") == scratch.tree("clean"), "{:?}", scratch.names("out"));
    };
    assert_clean(&stored(), "-o out");
    assert_clean(stored().write("pack/tint.png", png([9; 4])), "-o out");

    // That version did not record where a pack lies, so a preset that is gone may be another pack's.
    let scratch = stored();
    fs::remove_file(scratch.path("pack/tint.slangp")).unwrap();
    scratch.expect(0, &format!("{CONVERT} -o out"));
    assert_plays(&scratch);
    assert_clean(&scratch, "-o out --prune");
}

#[test]
fn a_report_a_patch_file_and_a_profile_are_read() {
    let scratch = stored();
    let check = "check pack --profile phone.toml --patches patches.toml --baseline report.json";
    scratch.expect(0, &format!("{check} --report new.json"));
    let mut report = scratch.json("new.json");
    for preset in report["presets"].as_array_mut().unwrap() {
        // That version had no licences and no estimate.
        preset.as_object_mut().unwrap().remove("licences");
        preset["dialects"]["es100"].get_mut("needs").map(|needs| needs.as_object_mut().unwrap().remove("cost"));
    }
    assert_eq!(report, scratch.json("report.json"));
    assert_mentions(&scratch.expect(1, &format!("{check} --size 4000x3000")).stdout, &["dim.slangp: ok -> unfit"]);
}

#[test]
fn a_bridge_artifact_is_replaced_and_then_removed_with_its_preset() {
    let scratch = stored();
    scratch.expect(0, "convert pack/dim.slangp --host bridge");
    assert_mentions(&scratch.read("pack/dim.lua"), &["converted_by"]);

    let scratch = stored();
    fs::remove_file(scratch.path("pack/dim.slangp")).unwrap();
    scratch.expect(0, "convert pack --host bridge --allow-failures");
    assert!(!scratch.path("pack/dim.lua").exists());
}

#[test]
fn an_extracted_pack_is_updated() {
    let scratch = stored();
    scratch.write("pack/tint.png", png([9; 4])).expect(0, "extract pack --select tint -o extracted");
    assert_eq!(scratch.tree("extracted")["tint.png"], png([9; 4]));
}
