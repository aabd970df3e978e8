//! Whatever happened before, the next run gives the bytes of a clean build.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use crate::support::{Scratch, gain_shader, png, preset, shader};

const CONVERT: &str = "convert pack -o out --dialect es100,glsl330 --allow-failures";

fn tinted(number: u32) -> String {
    shader(&format!(
        "// Copyright of shader {number}\n#include \"lib.inc\"\n#pragma include_optional \"extra.inc\"
        layout(set = 0, binding = 2) uniform sampler2D Lut;
        void main() {{ colour = textureLod(Source, uv, 1.0) * texture(Lut, uv) * TINT * 0.{number}; }}"
    ))
}

fn with_texture(shaders: &[&str]) -> String {
    preset(shaders) + "textures = Lut\nLut = lut.png\n"
}

fn pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pack/lib.inc", "#define TINT 0.5\n").write("pack/lut.png", png([9; 4]));
    scratch
        .write("pack/s1.slang", tinted(1))
        .write("pack/s2.slang", tinted(2))
        .write("pack/bad.slang", gain_shader("typo"));
    scratch.write("pack/p1.slangp", with_texture(&["s1.slang"])).write("pack/bad.slangp", preset(&["bad.slang"]));
    scratch.write("pack/p2.slangp", with_texture(&["s1.slang", "s2.slang"]));
    scratch.write("pack/sub/p3.slangp", "#reference \"../p2.slangp\"\n");
    scratch
}

#[track_caller]
fn assert_clean(scratch: &Scratch, what: &str) {
    fs::remove_dir_all(scratch.path("clean")).ok();
    scratch.expect(0, &format!("{} --no-cache", CONVERT.replace("out", "clean")));
    let built = scratch.tree("out");
    let clean = scratch.tree("clean");
    let differing: Vec<_> =
        built.keys().chain(clean.keys()).filter(|&name| built.get(name) != clean.get(name)).collect();
    assert!(differing.is_empty(), "after {what}: {differing:?}");
}

fn times(scratch: &Scratch, folder: &str) -> BTreeMap<String, SystemTime> {
    let time = |name: &str| scratch.path(folder).join(name).metadata().unwrap().modified().unwrap();
    scratch.tree(folder).into_keys().map(|name| (name.clone(), time(&name))).collect()
}

#[test]
fn random_edits_give_the_bytes_of_a_clean_build() {
    let scratch = pack();
    let mut random = fastrand::Rng::with_seed(5);
    scratch.expect(0, CONVERT);
    for step in 0..18 {
        let digit = random.u32(1..10);
        let which = random.u32(1..3);
        let presets: Vec<String> = scratch.tree("pack").into_keys().filter(|name| name.ends_with("slangp")).collect();
        let chosen = scratch.path("pack").join(random.choice(&presets).unwrap());
        // Each kind once, then at random.
        let kind = if step < 9 { step } else { random.u32(0..9) };
        match kind {
            0 => {
                let time = scratch.path("pack/lib.inc").metadata().unwrap().modified().unwrap();
                scratch.write("pack/lib.inc", format!("#define TINT 0.{digit}\n"));
                File::options().write(true).open(scratch.path("pack/lib.inc")).unwrap().set_modified(time).unwrap();
            }
            1 => _ = scratch.write(&format!("pack/s{which}.slang"), tinted(digit)),
            2 => _ = scratch.write("pack/extra.inc", format!("#undef TINT\n#define TINT {digit}.0\n")),
            3 => _ = scratch.write("pack/lut.png", png([digit as u8; 4])),
            4 => {
                _ = scratch.write(
                    &format!("pack/n{digit}.slangp"),
                    with_texture(&["s2.slang", "s1.slang"]) + "mipmap_input1 = true\n",
                )
            }
            5 => _ = scratch.write("pack/bad.slang", gain_shader(if digit > 4 { "typo" } else { "0.5" })),
            6 => drop(fs::remove_file(scratch.path("pack/extra.inc"))),
            7 => fs::rename(chosen, scratch.path(&format!("pack/r{step}.slangp"))).unwrap(),
            _ => fs::remove_file(chosen).unwrap(),
        }
        scratch.expect(0, CONVERT);
        assert_clean(&scratch, &format!("step {step}, of kind {kind}"));
    }
}

#[test]
fn a_fresh_checkout_is_a_full_hit_and_rewrites_nothing() {
    let scratch = pack();
    assert!(scratch.expect(0, CONVERT).stdout.contains("3 compiled, 0 from the cache"));
    for folder in ["pack", "out"] {
        for (name, bytes) in scratch.tree(folder) {
            scratch.write(&format!("copy/{folder}/{name}"), bytes);
        }
    }
    let before = times(&scratch, "copy/out");
    fs::rename(scratch.path("cache"), scratch.path("restored")).unwrap();
    let run =
        scratch.expect(0, &format!("{} --cache-dir restored", CONVERT.replace("pack -o out", "copy/pack -o copy/out")));
    assert!(run.stdout.contains("0 compiled, 3 from the cache") && run.stderr.contains("`typo`"), "{run:?}");
    assert_eq!(times(&scratch, "copy/out"), before);
}

#[test]
fn a_narrower_run_leaves_the_rest_whole() {
    let scratch = pack();
    scratch.expect(0, CONVERT);
    let before = times(&scratch, "out");
    for narrower in
        ["pack --select p1 --dialect es100,glsl330", "pack --dialect es100", "pack/sub --root pack --dialect glsl330"]
    {
        scratch.expect(0, &format!("convert {narrower} -o out --allow-failures"));
        assert_eq!(times(&scratch, "out"), before, "{narrower}");
    }
    fs::remove_file(scratch.path("pack/sub/p3.slangp")).unwrap();
    scratch.expect(0, &format!("{CONVERT} --select p1"));
    assert!(scratch.read("out/index.lua").contains("sub/p3"));
    scratch.expect(0, CONVERT);
    assert!(!scratch.path("out/es100/sub").exists());
}

#[test]
fn packs_share_a_folder_but_not_a_name() {
    let scratch = pack();
    scratch.write("other/q.slang", gain_shader("0.25")).write("other/q.slangp", preset(&["q.slang"]));
    scratch.write("third/q.slang", gain_shader("0.25")).write("third/p1.slangp", preset(&["q.slang"]));
    scratch.expect(0, CONVERT);
    let first = scratch.tree("out");
    scratch.expect(0, "convert other -o out --dialect es100");
    assert!(first.keys().all(|name| scratch.path("out").join(name).exists()));
    assert!(scratch.read("out/index.lua").contains("p2={\"es100\",\"glsl330\"},q={\"es100\"}"));
    assert!(scratch.read("out/NOTICES.txt").contains("Copyright of shader 2"));

    let both = scratch.tree("out");
    assert!(scratch.expect(2, "convert third -o out").stderr.contains("a different preset named `p1`"));
    scratch.expect(0, CONVERT);
    assert!(scratch.tree("out") == both);
}

#[test]
fn a_users_own_files_are_never_touched() {
    let scratch = pack();
    scratch.expect(0, CONVERT);
    let own =
        ["notes.txt", "es100/mine.lua", "es100/sub/mine.lua", "programs/mine.lua", "textures/logo.png", "index.json"];
    for name in own {
        scratch.write(&format!("out/{name}"), "mine");
    }
    fs::remove_dir_all(scratch.path("pack/sub")).unwrap();
    scratch.expect(0, CONVERT);
    assert!(own.iter().all(|name| scratch.read(&format!("out/{name}")) == "mine"));
}

#[test]
fn a_change_of_format_leaves_nothing_of_the_old() {
    let scratch = pack();
    scratch.expect(0, &format!("{CONVERT} --format json"));
    scratch.expect(0, CONVERT);
    assert_clean(&scratch, "JSON");
    scratch.expect(0, &format!("{CONVERT} --format json"));
    assert!(scratch.tree("out").keys().all(|name| !name.ends_with(".lua")));
}

#[test]
fn damaged_and_deleted_files_are_mended() {
    let scratch = pack();
    scratch.expect(0, CONVERT);
    let damages: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes.iter_mut().rev().take(9).for_each(|byte| *byte ^= 1)];
    for damage in damages {
        for folder in ["out", "cache"] {
            for (name, mut bytes) in scratch.tree(folder) {
                damage(&mut bytes);
                scratch.write(&format!("{folder}/{name}"), bytes);
            }
        }
        scratch.expect(0, CONVERT);
        assert_clean(&scratch, "damage");
    }
    // A power cut may leave files empty. The notices still show whose directory it is.
    for name in scratch.tree("out").keys().filter(|name| *name != "NOTICES.txt") {
        scratch.write(&format!("out/{name}"), "");
    }
    scratch.expect(0, CONVERT);
    assert_clean(&scratch, "empty files");
    scratch.tree("out").keys().for_each(|name| fs::remove_file(scratch.path("out").join(name)).unwrap());
    scratch.expect(0, CONVERT);
    assert_clean(&scratch, "deletion");
}

fn add_presets(scratch: &Scratch) {
    for number in 0..150 {
        scratch.write(&format!("pack/many/{number}.slangp"), "#reference \"../p2.slangp\"\n");
    }
}

#[test]
fn a_kill_leaves_nothing_behind() {
    for moment in ["cache", "out", "out/programs", "out/es100/many", "out/glsl330/many/70.lua", "out/index.lua"] {
        let scratch = pack();
        add_presets(&scratch);
        let mut child = scratch
            .command(&CONVERT.split(' ').collect::<Vec<_>>())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !scratch.path(moment).exists() {
            let has_ended = child.try_wait().unwrap().is_some();
            assert!(!has_ended || scratch.path(moment).exists(), "the run ended without writing {moment}");
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        fs::remove_dir_all(scratch.path("pack/many")).unwrap();
        scratch.expect(0, CONVERT);
        assert_clean(&scratch, &format!("a kill at {moment}"));
    }
}

#[test]
fn two_runs_at_once_take_turns() {
    let scratch = pack();
    add_presets(&scratch);
    std::thread::scope(|threads| {
        for extra in ["--select many", "--exclude many", "--format lua"] {
            let scratch = &scratch;
            threads.spawn(move || scratch.expect(0, &format!("{CONVERT} {extra}")));
        }
    });
    scratch.expect(0, CONVERT);
    assert_clean(&scratch, "runs at once");
}

/// A limit on the size of files fails a write part way, as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_spoils_nothing() {
    let scratch = pack();
    scratch.expect(0, CONVERT);
    let before = scratch.tree("out");
    scratch.write("pack/lib.inc", "#define TINT 0.75\n");
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {CONVERT} --cache-dir cache");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_shaderfx")]).current_dir(scratch.path("")).output().unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
        "{output:?}"
    );
    assert!(scratch.tree("out") == before);
    scratch.expect(0, CONVERT);
    assert_clean(&scratch, "a full disk");
}

#[test]
fn frozen_lists_what_is_out_of_date_and_writes_nothing() {
    let scratch = pack();
    let frozen = "convert pack -o out --dialect es100,glsl330 --frozen";
    scratch.expect(1, frozen);
    assert!(!scratch.path("out").exists() && !scratch.path("cache").exists());
    scratch.expect(0, CONVERT);
    scratch.expect(0, frozen);
    let before = (times(&scratch, "out"), times(&scratch, "cache"));
    scratch.write("pack/s2.slang", tinted(7));
    fs::remove_file(scratch.path("pack/p1.slangp")).unwrap();
    let listed = scratch.expect(1, frozen).stdout;
    assert!(listed.contains("out of date: es100/p2.lua") && listed.contains("not needed:  es100/p1.lua"), "{listed}");
    assert_eq!((times(&scratch, "out"), times(&scratch, "cache")), before);
}

/// A running `convert --watch`.
struct Watcher<'a> {
    scratch: &'a Scratch,
    child: Child,
    /// One message for each time that it starts to wait.
    pauses: Receiver<()>,
}

impl<'a> Watcher<'a> {
    fn start(scratch: &'a Scratch, line: &str) -> Self {
        let mut command = scratch.command(&line.split(' ').collect::<Vec<_>>());
        let mut child = command.arg("--watch").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let (sender, pauses) = mpsc::channel();
        std::thread::spawn(move || lines.filter(|line| line.starts_with("Watching")).try_for_each(|_| sender.send(())));
        let mut watcher = Self { scratch, child, pauses };
        watcher.wait();
        watcher
    }

    fn wait(&mut self) {
        self.pauses.recv_timeout(Duration::from_secs(300)).expect("a build ends");
    }

    /// Saves a file as an editor does, and waits for the build.
    fn save(&mut self, name: &str, text: &str) {
        fs::rename(self.scratch.write("saved", text).path("saved"), self.scratch.path(name)).unwrap();
        self.wait();
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn watch_rebuilds_on_save() {
    let scratch = pack();
    let mut watcher = Watcher::start(&scratch, CONVERT);
    watcher.save("pack/extra.inc", "#undef TINT\n#define TINT 2.0\n");
    watcher.save("pack/new.slangp", "#reference \"p1.slangp\"\n");
    drop(watcher);
    assert_clean(&scratch, "saves");
}

#[test]
fn watch_follows_the_list_patch_and_profile_files() {
    let scratch = pack();
    let patch = |tint: &str| format!("[[patch]]\nfiles = \"lib.inc\"\nfind = \"0.5\"\nreplace = \"{tint}\"\n");
    scratch.write("list", "p1\n").write("fix.toml", patch("0.125")).write("phone.toml", "base = \"gles2\"\n");
    let mut watcher =
        Watcher::start(&scratch, "convert pack -o out --list list --patches fix.toml --profile phone.toml");
    watcher.save("list", "p1\np2\n");
    assert_eq!(scratch.names("out/es100"), ["p1.lua", "p2.lua"]);
    let before = scratch.read("out/es100/p1.lua");
    watcher.save("fix.toml", &patch("0.375"));
    assert_ne!(scratch.read("out/es100/p1.lua"), before);
    watcher.save("phone.toml", "base = \"gles3\"\n");
    assert_eq!(scratch.names("out/es300"), ["p1.lua", "p2.lua"]);
}

#[test]
fn the_cache_keeps_to_its_limit_and_can_be_cleared() {
    let scratch = pack();
    scratch.write("cache/mine.txt", "mine").expect(0, &format!("{CONVERT} --no-optimize"));
    assert!(scratch.expect(0, "cache").stdout.contains(": 7 entries"));
    scratch.write("pack/s1.slang", tinted(8)).expect(0, &format!("{CONVERT} --cache-limit 0"));
    assert!(scratch.expect(0, "cache").stdout.contains(": 0 entries"));
    scratch.expect(0, CONVERT);
    scratch.expect(0, "cache clear");
    assert_eq!(scratch.tree("cache").into_keys().collect::<Vec<_>>(), ["mine.txt"]);
}

#[test]
fn watch_follows_all_that_a_project_build_read_or_looked_for() {
    let scratch = pack();
    let source = "dialects = [\"es100\"]\noutput = \"out\"\n[[source]]\npath = \"pack\"\n";
    let mut watcher = Watcher::start(scratch.write("shaderfx.toml", source), "convert");
    // The list and the part are missing at first, so these builds fail before they read a preset.
    watcher.save("shaderfx.toml", &format!("{source}lists = [\"list\"]\n[looks]\nlook = [\"p1\", \"part\"]\n"));
    watcher.save("list", "p1\n");
    watcher.save("pack/part.slangp", "#reference \"P2.slangp\"\n");
    assert_eq!(scratch.names("out/es100"), ["look.lua", "p1.lua"]);
    watcher.save("pack/part.slangp", "#reference \"LATER.slangp\"\n");
    assert_eq!(scratch.names("out/es100"), ["p1.lua"]);
    watcher.save("pack/later.slangp", "#reference \"p2.slangp\"\n");
    assert_eq!(scratch.names("out/es100"), ["look.lua", "p1.lua"]);
    watcher.save("pack/LICENSE", "License: MIT\n");
    assert!(scratch.read("out/NOTICES.txt").contains("Licence: MIT\n\nlook\np1\n"));
}
