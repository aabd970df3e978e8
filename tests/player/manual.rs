//! Every Lua example of the manual runs, and so does the example game.

use std::fs;

use shaderfx::harness::{Game, Love, Mode};

use crate::{converted, own_presets, project, shaderfx};

#[test]
fn the_lua_examples_run() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    let texts: Vec<String> =
        pages.filter(|page| page.is_file()).map(|page| fs::read_to_string(page).unwrap()).collect();
    let blocks = texts.iter().flat_map(|text| text.split("```lua\n").skip(1));
    let examples: Vec<&str> = blocks.map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(examples.len() > 10);

    let game = Game::new(include_str!("lua/manual.lua")).unwrap();
    game.write_data("examples.lua", &examples).unwrap();
    game.add("shaderfx-out", converted()).unwrap();
    game.add("own", own_presets()).unwrap();
    let printed = Love::headless().unwrap().run(game.path(), Mode::Gl3).unwrap();
    assert_eq!(printed, format!("{} ran\n", examples.len()));
}

#[test]
fn the_example_game_plays_and_keeps_its_settings() {
    let game = Game::new("").unwrap();
    for name in ["menu.lua", "settings.lua", "world.lua"] {
        game.add(name, &project("examples/game").join(name)).unwrap();
    }
    let main = fs::read_to_string(project("examples/game/main.lua")).unwrap();
    game.write("main.lua", main + include_str!("lua/example_driver.lua")).unwrap();
    let mut convert = shaderfx();
    convert.arg("convert").arg("--project").arg(project("examples/game/shaderfx.toml"));
    assert!(convert.arg("-o").arg(game.path().join("shaderfx-out")).output().unwrap().status.success());
    let love = Love::headless().unwrap();
    let saves = tempfile::tempdir().unwrap();
    for expected in ["first\n", "again\n"] {
        let output = love.command(game.path(), Mode::Gl3).env("XDG_DATA_HOME", saves.path()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{}", String::from_utf8_lossy(&output.stderr));
    }
}
