//! Runs the Lua cases of this folder, and loads the player from wherever a game may keep it.

use std::fs::{self, File};
use std::io::Write;

use shaderfx::harness::{Filter, Game, GraphArtifact, Love, Mode, plan_artifact};
use shaderfx::{Dialect, Format};
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{converted, own_presets, project};

fn run_cases(file: &str, modes: &[Mode], gamma_correct: bool) {
    run_cases_with_files(file, modes, gamma_correct, &[]);
}

fn run_cases_with_files(file: &str, modes: &[Mode], gamma_correct: bool, files: &[(String, Vec<u8>)]) {
    let read = |name: &str| fs::read_to_string(project(&format!("tests/player/lua/{name}.lua"))).unwrap();
    let game = Game::new(&read("main")).unwrap();
    game.write("kit.lua", read("kit")).unwrap();
    game.write("cases.lua", read(file)).unwrap();
    game.write("gamma.lua", format!("return {gamma_correct}")).unwrap();
    let gamma = format!(
        "local conf = love.conf function love.conf(t) conf(t); (t.graphics or t).gammacorrect = {gamma_correct} end"
    );
    game.write("conf.lua", [Game::CONF, &gamma].concat()).unwrap();
    files.iter().for_each(|(path, bytes)| game.write(path, bytes).unwrap());
    game.add("out", converted()).unwrap();
    game.add("own", own_presets()).unwrap();
    game.add("frames", &project("tests/frames")).unwrap();
    game.add("pictures", &project("snapshots/pictures")).unwrap();
    let love = Love::headless().unwrap();
    for &mode in modes {
        let printed = love.run(game.path(), mode).unwrap_or_else(|error| panic!("{error}"));
        assert!(printed.starts_with("ok: "), "{printed}");
        assert!(!printed.contains("deprecated"), "{printed}");
    }
}

#[test]
fn controls() {
    run_cases("controls", &Mode::ALL, false);
}

#[test]
fn state() {
    run_cases("state", &Mode::ALL, false);
}

#[test]
fn failures() {
    let migrate = |dialect: Dialect| {
        let files =
            plan_artifact(&format!("{dialect}/runtime/float.lua"), &|path| fs::read(converted().join(path)).ok());
        (format!("migrated-{dialect}.lua"), files.unwrap().swap_remove(0).1)
    };
    run_cases_with_files("failures", &Mode::ALL, false, &Dialect::ALL.map(migrate));
}

/// The plan of `runtime/channels` if its last pass reads one target with three filters. No rule of RetroArch's gives a
/// target two states in one pass, but an artifact can.
fn plan_with_filters(dialect: Dialect, filters: [Filter; 3]) -> (String, Vec<u8>) {
    let path = format!("{dialect}/runtime/channels.lua");
    let read_file = |path: &str| fs::read(converted().join(path)).ok();
    let mut artifact: GraphArtifact = Format::Lua.parse_document(&read_file(&path).unwrap()).unwrap();
    for (binding, filter) in artifact.passes.to_mut()[3].samplers.iter_mut().zip(filters) {
        (binding.texture.index, binding.sampling.filter) = (2, filter);
    }
    let edited = Format::Lua.serialize_document(&artifact);
    let files = plan_artifact(&path, &|own| if own == path { Some(edited.clone()) } else { read_file(own) }).unwrap();
    let (_, plan) = files.into_iter().find(|(path, _)| path.starts_with("plans/")).unwrap();
    (format!("plan-{dialect}-{}.lua", filters.map(Filter::name).join("-")), plan)
}

#[test]
fn resources() {
    let filters = [[Filter::Nearest; 3], [Filter::Linear; 3], [Filter::Nearest, Filter::Linear, Filter::Nearest]];
    let plans = Dialect::ALL.iter().flat_map(|&dialect| filters.map(|filters| plan_with_filters(dialect, filters)));
    run_cases_with_files("resources", &Mode::ALL, false, &Vec::from_iter(plans));
}

#[test]
fn specialising() {
    run_cases("specialising", &Mode::ALL, false);
}

#[test]
fn layers() {
    run_cases("layers", &Mode::ALL, false);
    run_cases("layers", &[Mode::Gl3], true);
}

#[test]
fn window() {
    run_cases("window", &Mode::ALL, false);
}

#[test]
fn pointer() {
    run_cases("pointer", &Mode::ALL, false);
}

#[test]
fn game_data() {
    run_cases("game_data", &Mode::ALL, false);
}

#[test]
fn effects() {
    run_cases("effects", &Mode::ALL, false);
    run_cases("effects", &[Mode::Gl3], true);
}

#[test]
fn visualisers() {
    run_cases("visualisers", &Mode::ALL, false);
}

#[test]
fn blocks() {
    run_cases("blocks", &Mode::ALL, false);
}

#[test]
fn dither() {
    run_cases("dither", &[Mode::Gl3, Mode::Es2], false);
}

#[test]
fn screen() {
    run_cases("screen", &Mode::ALL, false);
}

#[test]
fn gamma_correct_mode() {
    // LÖVE has no such mode on ES 2.
    run_cases("screen", &[Mode::Gl3, Mode::Gl2, Mode::Es3], true);
}

#[test]
fn the_modes_are_what_they_claim() {
    let game =
        Game::new("print(love.graphics.getRendererInfo(), love.graphics.getSupported().glsl3) love.event.quit()");
    let game = game.unwrap();
    let love = Love::headless().unwrap();
    let printed = Mode::ALL.map(|mode| love.run(game.path(), mode).unwrap());
    let is_upgraded = !love.has(Mode::Gl2);
    let expected = ["OpenGL", "OpenGL ES"].map(|api| [format!("{api}\ttrue\n"), format!("{api}\t{is_upgraded}\n")]);
    assert_eq!(printed, expected.as_flattened());
}

#[test]
fn the_folder_plays_from_a_zip_under_any_require_path() {
    let main = r#"
        love.filesystem.setRequirePath("?/init.lua;lib/v1.2/?/init.lua")
        package.preload.ffi, package.loaded.ffi = nil, nil
        for _, shaders in ipairs({ require("video.fx"), love.filesystem.load("lib/v1.2/video/fx/init.lua")() }) do
          print(assert(shaders.load("crt/slot-mask")):draw(love.graphics.newCanvas(8, 8)))
        end
        love.event.quit()"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.love");
    let mut archive = ZipWriter::new(File::create(&path).unwrap());
    let mut add = |name: &str, contents: &[u8]| {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    };
    add("main.lua", main.as_bytes());
    add("conf.lua", Game::CONF.as_bytes());
    for file in WalkDir::new(converted()).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(converted()).unwrap().display();
        add(&format!("lib/v1.2/video/fx/{name}"), &fs::read(file.path()).unwrap());
    }
    archive.finish().unwrap();
    assert_eq!(Love::headless().unwrap().run(&path, Mode::Gl3).unwrap(), "true\tnil\ntrue\tnil\n");
}
