//! `shaderfx view`, in real LÖVE.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use shaderfx::harness::{Love, Mode};

use crate::support::{Scratch, assert_mentions, png, preset, project, shader};

/// Runs the viewer with the scratch folder's `driver.lua`, which must end it.
fn view_with_driver(scratch: &Scratch, arguments: &[&str]) {
    // A LÖVE that adds the driver to the game that it is given.
    let love = Love::headless().unwrap();
    let real = love.command(&scratch.path(""), Mode::Gl3);
    scratch.write("love", "#!/bin/sh\ncat driver.lua >>\"$1/main.lua\" && exec \"$REAL_LOVE\" \"$@\"\n");
    fs::set_permissions(scratch.path("love"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut view = scratch.command(arguments);
    view.envs(real.get_envs().filter_map(|(name, value)| Some((name, value?))));
    view.env("REAL_LOVE", real.get_program()).env("SHADERFX_LOVE", scratch.path("love"));
    let output = view.stderr(File::create(scratch.path("errors.log")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", scratch.read("errors.log"));
}

#[test]
fn browses_edits_stacks_splits_reloads_and_saves() {
    let scratch = Scratch::new();
    let dim = "#pragma parameter GAIN \"Gain\" 0.5 0 1 0.25
#include \"gain.inc\"
layout(push_constant) uniform Push { float GAIN; } push;
void main() { colour = texture(Source, uv) * push.GAIN * extra; }";
    scratch.write("p/dim.slang", shader(dim)).write("p/gain.inc", "const float extra = 1.0;");
    scratch.write("p/swap.slang", shader("void main() { colour = texture(Source, uv).bgra; }"));
    scratch.write("p/a b/dim é.slangp", preset(&["../dim.slang"]));
    // It comes first by its path, and has the word that the driver searches for.
    scratch.write("p/a a/undimmed.slangp", preset(&["../swap.slang"]));
    scratch.write(&format!("p/swap \"{}\".slangp", "long ".repeat(40)), preset(&["swap.slang"]));
    scratch.write("picture.png", png([200, 100, 40, 255])).write("driver.lua", include_str!("driver.lua"));

    view_with_driver(&scratch, &["view", "p", "picture.png", "-o", "mine"]);

    for name in ["mine/dim é-edited.slangp", "mine/dim é-edited-2.slangp"] {
        assert_eq!(scratch.read(name), "#reference \"../p/a b/dim é.slangp\"\nGAIN = \"0.25\"\n");
        assert_eq!(scratch.run(&["check", name, "--deny", "all", "--dialect", "glsl330"]).code, 0);
    }
    let look = scratch.names("mine").into_iter().find(|name| name.starts_with("dim é+swap")).expect("a saved look");
    let look = format!("mine/{look}");
    assert_mentions(&scratch.read(&look), &["../p/dim.slang", "../p/swap.slang", "GAIN = \"0.25\""]);
    assert_eq!(scratch.run(&["check", &look, "--deny", "all", "--dialect", "glsl330"]).code, 0);
}

#[test]
fn says_why_it_cannot_open() {
    let scratch = Scratch::new();
    scratch.write("p/a.slangp", preset(&["a.slang"])).write("empty/notes.txt", "");
    assert!(scratch.expect(2, "view empty").stderr.contains("found no preset"));
    let output = scratch.command(&["view", "p"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no display"));
}

#[test]
fn plays_effects_blocks_and_visualisers_with_their_sound() {
    let scratch = Scratch::new();
    scratch
        .write("driver.lua", include_str!("showcase_driver.lua"))
        .write("a.wav", crate::audio_values::wav(&[[0, 0]; 999]));
    for path in ["effects/glitch.effect.toml", "blocks/iris.shader", "visualisers/ridges"] {
        view_with_driver(&scratch, &["view", project("corpus").join(path).to_str().unwrap(), "a.wav"]);
    }
}
