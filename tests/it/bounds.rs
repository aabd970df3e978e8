//! A pack from a stranger reads nothing beyond its bounds, in any command.

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset, shader};

const SECRET: &str = "NOT_FOR_THE_OUTPUT";

/// A pack in a folder of downloads, with private files around it.
fn home() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("home/notes.txt", format!("// Copyright {SECRET}\n{SECRET} = 1\n"))
        .write("home/photo.png", [&png([7; 4])[..], SECRET.as_bytes()].concat())
        .write("home/downloads/pack/good.slang", gain_shader("0.5"))
        .write("home/downloads/pack/good.slangp", preset(&["good.slang"]));
    scratch
}

fn with_texture(path: &str) -> String {
    preset(&["lut.slang"]) + format!("textures = T\nT = \"{path}\"\n").as_str()
}

fn lut_shader() -> String {
    shader("layout(set = 0, binding = 2) uniform sampler2D T;\nvoid main() { colour = texture(T, uv); }")
}

/// Runs every command on the pack, whose preset `p` must fail alone and show nothing.
#[track_caller]
fn assert_confined(scratch: &Scratch) {
    let lines = [
        "convert home/downloads/pack --dialect es100 -o made/out",
        "convert home/downloads/pack --host bridge -o made/bridge",
        "check home/downloads/pack --dialect es100 --report made/report.json --html made/page.html",
        "inspect home/downloads/pack/p.slangp",
        "extract home/downloads/pack -o made/copy",
    ];
    for line in lines {
        let said = scratch.expect(1, line).all();
        assert_mentions(&said, &["outside-pack", "--allow-read"]);
        assert!(!said.contains(SECRET), "{line}: {said}");
    }
    assert!(scratch.path("made/out/es100/good.lua").exists());
    for (name, bytes) in scratch.tree("made") {
        assert!(!String::from_utf8_lossy(&bytes).contains(SECRET), "{name}");
    }
}

#[test]
fn no_kind_of_path_leads_out() {
    let including = |line: &str| format!("{}{line}\n", gain_shader("1.0"));
    let cases = [
        (with_texture("../../photo.png"), String::new()),
        (with_texture("..\\..\\PHOTO.png"), String::new()),
        (with_texture("HOME/photo.png"), String::new()),
        (preset(&["../../notes.txt"]), String::new()),
        (preset(&["good.slang"]) + "#include \"../../notes.txt\"\n", String::new()),
        ("#reference \"good.slangp\"\n#reference \"../../notes.txt\"\n".into(), String::new()),
        (preset(&["p.slang"]), including("#include \"../../notes.txt\"")),
        (preset(&["p.slang"]), including("#pragma include_optional \"HOME/notes.txt\"")),
    ];
    for (keys, source) in cases {
        let scratch = home();
        let absolute = |text: &str| text.replace("HOME", scratch.path("home").to_str().unwrap());
        scratch
            .write("home/downloads/pack/lut.slang", lut_shader())
            .write("home/downloads/pack/p.slangp", absolute(&keys))
            .write("home/downloads/pack/p.slang", absolute(&source));
        assert_confined(&scratch);
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out() {
    for (link, target, written) in [("t.png", "../../photo.png", "t.png"), ("luts", "../..", "luts/photo.png")] {
        let scratch = home();
        scratch.write("home/downloads/pack/lut.slang", lut_shader());
        scratch.write("home/downloads/pack/p.slangp", with_texture(written));
        std::os::unix::fs::symlink(target, scratch.path("home/downloads/pack").join(link)).unwrap();
        assert_confined(&scratch);
    }
}

/// Only a stage of this size goes through glslang's preprocessor on its own.
#[test]
fn the_compiler_itself_includes_nothing() {
    let scratch = home();
    let functions: String = (0..600).map(|n| format!("float step{n}(float x) {{ return x * {n}.0; }}\n")).collect();
    let path = scratch.path("home/notes.txt");
    let hidden = format!("#extension GL_GOOGLE_include_directive : enable\n#inc\\\nlude \"{}\"\n", path.display());
    scratch.write("home/downloads/pack/good.slang", gain_shader("1.0") + hidden.as_str() + functions.as_str());
    let said = scratch.expect(1, "check home/downloads/pack --dialect es100").all();
    assert!(said.contains("error[glsl]") && !said.contains(SECRET), "{said}");
}

#[test]
fn an_option_or_a_variable_allows_a_file() {
    let scratch = home();
    scratch.write("home/downloads/pack/lut.slang", lut_shader());
    scratch.write("home/downloads/pack/p.slangp", with_texture("../../photo.png"));
    scratch.expect(0, "inspect home/downloads/pack/p.slangp --allow-read home/photo.png");
    scratch.expect(0, "inspect home/downloads/pack/p.slangp --allow-read home");
    scratch.expect(1, "inspect home/downloads/pack/p.slangp --allow-read home/notes.txt");
    let mut inspect = scratch.command(&["inspect", "home/downloads/pack/p.slangp"]);
    assert!(inspect.env("SHADERFX_ALLOW_READ", scratch.path("home")).output().unwrap().status.success());
}

#[test]
fn one_preset_and_a_saved_look_reach_the_rest_of_their_pack() {
    for top_file in ["stock.slang", "README.md"] {
        let scratch = Scratch::new();
        scratch
            .write(&format!("pack/{top_file}"), "")
            .write("pack/include/gain.h", "#define GAIN 0.5\n")
            .write(
                "pack/crt/shaders/a.slang",
                gain_shader("GAIN").replace("void main() { c", "#include \"../../include/gain.h\"\nvoid main() { c"),
            )
            .write("pack/crt/a.slangp", preset(&["shaders/a.slang"]))
            .write("looks/mine.slangp", "#reference \"../pack/crt/a.slangp\"\n");
        scratch.expect(0, "check pack/crt/a.slangp --dialect es100");
        scratch.expect(0, "check looks --dialect es100");
    }
}

#[test]
fn a_games_folder_is_no_pack() {
    let scratch = Scratch::new();
    scratch
        .write("game/README.md", "")
        .write("game/main.lua", format!("-- {SECRET}"))
        .write("game/shaders/a.slang", gain_shader("1.0") + "#include \"../main.lua\"\n");
    let said = scratch.expect(1, "check game/shaders/a.slang").all();
    assert!(said.contains("outside-pack") && !said.contains(SECRET), "{said}");
}

#[test]
fn a_folder_of_presets_shares_its_code_and_not_its_pictures() {
    let scratch = Scratch::new();
    scratch
        .write("mine/top.slangp", preset(&["lut.slang"]))
        .write("mine/lut.slang", lut_shader())
        .write("mine/photo.png", png([7; 4]))
        .write("mine/sub/code.slangp", preset(&["../lut.slang"]))
        .write("mine/sub/picture.slangp", with_texture("../photo.png").replace("lut.slang", "../lut.slang"));
    scratch.expect(0, "inspect mine/sub/code.slangp");
    assert_mentions(&scratch.expect(1, "inspect mine/sub/picture.slangp").stderr, &["`../photo.png` leads outside"]);
}

#[test]
fn a_first_pass_at_the_top_of_a_pack_does_not_widen_its_bounds() {
    let scratch = home();
    scratch.write("home/downloads/photo.png", [&png([7; 4])[..], SECRET.as_bytes()].concat());
    scratch.write("home/downloads/.env", format!("{SECRET} 1\n")).write("home/downloads/own.glsl", SECRET);
    scratch.write("home/downloads/pack/lut.slang", lut_shader());
    scratch.write("home/downloads/pack/p.slangp", with_texture("../photo.png"));
    // The second is a GLava directory, of which a module may read only the code.
    for (sibling, includes) in
        [("other.txt", &[":.env", ":own.glsl", "../own.glsl"][..]), ("rc.glsl", &[":.env", ":photo.png"])]
    {
        scratch.write(&format!("home/downloads/{sibling}"), "");
        for include in includes {
            let module = format!("#include \"{include}\"\n");
            scratch.write("home/downloads/pack/1.frag", &module);
            scratch.write("home/downloads/pack.zip", crate::support::zip([("1.frag", &module)]));
            for path in ["pack", "pack/p.slangp", "pack/1.frag", "pack.zip"] {
                let run = scratch.expect(1, &format!("convert home/downloads/{path} --dialect es100 -o out --prune"));
                assert!(
                    !run.all().contains(SECRET) && scratch.names("out/textures").is_empty(),
                    "{path}: {}",
                    run.all()
                );
            }
        }
    }
}
