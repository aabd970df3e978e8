//! `shaderfx render`, as a user runs it.

use std::path::Path;
use std::process::Command;

use image::RgbImage;

use crate::{assert_matches_reference, frames, project, shaderfx};

fn render(preset: &Path, options: &[&str]) -> Command {
    let mut command = shaderfx();
    command.arg("render").arg(preset).args(frames()).args(options).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// The picture, or else the exit status and the message.
fn outcome(command: &mut Command) -> Result<RgbImage, (i32, String)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let output = command.arg("-o").arg(&path).output().unwrap();
    assert_eq!(path.exists(), output.status.success());
    if !output.status.success() {
        return Err((output.status.code().unwrap(), String::from_utf8_lossy_owned(output.stderr)));
    }
    let picture = image::open(path).unwrap();
    assert_eq!(picture.color(), image::ColorType::Rgb8);
    Ok(picture.into_rgb8())
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, message: &str) {
    let (code, said) = outcome(command).expect_err("it should fail");
    assert!(code == status && said.contains(message), "status {code}: {said}");
}

#[test]
fn draws_the_reference_picture_in_each_dialect() {
    for dialect in ["es100", "glsl120", "es300", "glsl330"] {
        let options = ["--size", "320x288", "--dialect", dialect];
        let picture = outcome(&mut render(&project("corpus/runtime/history.slangp"), &options)).unwrap();
        assert_matches_reference(&picture, "runtime/history", dialect);
    }
}

#[test]
fn takes_frames_and_parameters_and_a_preset_of_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let preset = folder.path().join("it's \"100%\" ]] é.v2.slangp");
    std::fs::write(&preset, format!("#reference \"{}\"\n", project("corpus/runtime/built-ins.slangp").display()))
        .unwrap();
    let picture = outcome(&mut render(&preset, &["--frames", "6", "--set", "FIRST=33"])).unwrap();
    assert_eq!(picture.dimensions(), (640, 576));
    assert_eq!(picture[(40, 0)].0, [100, 150, 83]);
    assert_eq!(picture[(360, 0)].0, [33, 45, 0]);
}

#[test]
#[cfg(unix)]
fn a_signal_leaves_no_temporary_file() {
    [libc::SIGINT, libc::SIGTERM].into_iter().for_each(assert_cleans_up);
}

#[cfg(unix)]
fn assert_cleans_up(signal: i32) {
    let [temporary, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut command = render(&project("corpus/runtime/history.slangp"), &["--frames", "4000000000"]);
    let mut child = command.env("TMPDIR", temporary.path()).arg("-o").arg(folder.path().join("a.png")).spawn().unwrap();
    let entries = || std::fs::read_dir(temporary.path()).unwrap().map(|entry| entry.unwrap().path());
    while !entries().any(|game| game.join("errors.log").exists()) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    // SAFETY: `kill` takes no pointer, and nothing has waited for the child.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
    assert_eq!(child.wait().unwrap().code(), Some(128 + signal));
    assert_eq!(entries().count(), 0);
}

#[test]
fn bad_input_is_named() {
    let preset = project("corpus/runtime/built-ins.slangp");
    assert_fails(&mut render(&preset, &["--set", "FRIST=1"]), 2, "no parameter `FRIST`");
    assert_fails(&mut render(&preset, &["--set", "FIRST=nan"]), 2, "ID=NUMBER");
    assert_fails(&mut render(&preset, &["--size", "0x5"]), 2, "WIDTHxHEIGHT");
    assert_fails(&mut render(&preset, &["--size", "99999x5"]), 1, "99999");
    assert_fails(&mut render(&preset, &["--frames", "0"]), 2, "--frames");
    assert_fails(&mut render(&preset, &["absent.png"]), 2, "cannot read the picture absent.png");
    assert_fails(&mut render(&project("corpus"), &[]), 2, "folder");

    let folder = tempfile::tempdir().unwrap();
    let broken = folder.path().join("broken.slangp");
    std::fs::write(&broken, "shaders = 1\nshader0 = absent.slang\n").unwrap();
    assert_fails(&mut render(&broken, &[]), 1, "absent.slang");
}

#[test]
#[cfg(target_os = "linux")]
fn says_how_to_install_what_is_missing() {
    let preset = project("corpus/runtime/history.slangp");
    let without_programs = || {
        let mut command = render(&preset, &[]);
        command.env("PATH", "").env_remove("SHADERFX_LOVE");
        command
    };
    assert_fails(&mut without_programs(), 2, "apt-get install love");
    assert_fails(without_programs().env("SHADERFX_LOVE", env!("CARGO_BIN_EXE_shaderfx")), 2, "apt-get install xvfb");
}
