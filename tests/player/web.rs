//! Plays corpus presets in love.js, in Chromium. `.ci/test` installs both.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::*;
use image::{RgbImage, imageops};
use shaderfx::harness::{Game, Love, MATCH_DB, Mode, psnr};

use crate::effects::{EFFECTS, assert_usual};
use crate::{assert_matches_reference, converted, project};

/// Between them they need every fallback and stand-in.
const PRESETS: [&str; 7] = [
    "crt/slot-mask",
    "ghosting/history",
    "lowerings/arrays",
    "lowerings/switch",
    "runtime/mipmaps",
    "runtime/mip-levels",
    "runtime/wrap-modes",
];

fn package(game: &Game, site: &Path) {
    let packager = project("target/love.js/node_modules/love.js/index.js");
    let mut node = Command::new("node");
    node.arg(packager).args(["--compatibility", "--title", "test", "--memory", "100000000"]).arg(game.path()).arg(site);
    let output = node.output().expect("install Node.js");
    assert!(output.status.success(), "run .ci/test, which installs love.js: {output:?}");
}

/// Returns the address of the site's page, on loopback.
fn serve(site: &Path) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/index.html", listener.local_addr().unwrap());
    let site = site.to_owned();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let name = head.first().and_then(|request| request.split([' ', '/']).nth(2)).unwrap_or_default();
            let body = fs::read(site.join(name)).unwrap_or_default();
            let kind = if name.ends_with(".wasm") { "Content-Type: application/wasm\r\n" } else { "" };
            let _ = write!(stream, "HTTP/1.0 200 OK\r\n{kind}\r\n").and_then(|()| stream.write_all(&body));
        }
    });
    address
}

fn parse_result(line: &str) -> Option<String> {
    Some(line.split_once("@result ")?.1.split_once(" @")?.0.to_owned())
}

/// The first `count` results that the game prints.
fn play(site: &Path, count: usize) -> Vec<String> {
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
    // With a debugging port it stays until it is killed.
    chromium.args(["--enable-logging=stderr", "--remote-debugging-port=0"]);
    // SAFETY: `geteuid` takes no arguments and cannot fail.
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", site.join("profile").display())).arg(serve(site));
    let mut browser =
        chromium.stderr(Stdio::piped()).spawn().expect("install Chromium, or set CHROMIUM to the program");

    let log = BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok);
    let mut printed = log.filter_map(|line| parse_result(&line));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || printed.try_for_each(|result| sender.send(result)));
    let results = (0..count).map_while(|_| receiver.recv_timeout(Duration::from_secs(120)).ok()).collect();
    browser.kill().and_then(|()| browser.wait()).unwrap();
    results
}

/// What the game prints for each of these.
fn results(names: &[String], prepare: impl FnOnce(&Game)) -> Vec<String> {
    let game = Game::new(include_str!("lua/web.lua")).unwrap();
    game.write("conf.lua", "function love.conf(t) t.window.width, t.window.height = 320, 288 end").unwrap();
    game.add_showcase().unwrap();
    game.add("out", converted()).unwrap();
    game.add("frames", &project("tests/frames")).unwrap();
    game.write_data("presets.lua", &names).unwrap();
    prepare(&game);
    let site = tempfile::tempdir().unwrap();
    package(&game, site.path());
    let results = play(site.path(), names.len());
    assert_eq!(results.len(), names.len(), "the game ended: {results:?}");
    results
}

fn picture(result: &str) -> RgbImage {
    let png = BASE64_STANDARD.decode(result).unwrap_or_else(|_| panic!("{result}"));
    image::load_from_memory(&png).unwrap().into_rgb8()
}

#[test]
fn the_corpus_plays_in_love_js_and_a_refusal_ends_nothing() {
    let names = Vec::from_iter(["dither/bayer"].into_iter().chain(PRESETS).map(String::from));
    let results = results(&names, |game| fs::remove_file(game.path().join("out/es100/dither/bayer.lua")).unwrap());
    assert!(results[0].contains("bayer.lua is missing"), "{}", results[0]);
    for (preset, result) in PRESETS.into_iter().zip(&results[1..]) {
        assert_matches_reference(&picture(result), preset, "love.js");
    }
}

/// Drivers snap the corners of the dither's floor differently, so that scene is compared at a quarter of its size. The
/// dither's own test is at full size.
fn across_drivers(name: &str, own: &RgbImage, usual: &RgbImage) -> f64 {
    let divisor = if name == "effects/dither" { 4 } else { 1 };
    let [own, usual] =
        [own, usual].map(|full| imageops::thumbnail(full, full.width() / divisor, full.height() / divisor));
    psnr(&own, &usual)
}

#[test]
fn the_effects_and_visualisers_play_in_love_js() {
    let results = results(&EFFECTS.map(String::from), |_| {});
    assert_usual(&Vec::from_iter(results.iter().map(|result| picture(result))), "love.js", across_drivers);
}

#[test]
fn the_dither_matches_in_love_js_at_full_size() {
    let mut expected = None;
    let results = results(&["effects/dither".into()], |game| {
        game.write("main.lua", include_str!("lua/web_dither.lua")).unwrap();
        let love = Love::headless().unwrap();
        // By default llvmpipe rounds a filtered texel to 8 bits, and the edges of the dots amplify that.
        let output = love.command(game.path(), Mode::Gl3).env("GALLIVM_PERF", "no_aos_sampling").output().unwrap();
        expected = String::from_utf8_lossy(&output.stdout).lines().find_map(parse_result);
    });
    let decibels = psnr(&picture(&results[0]), &picture(&expected.expect("LÖVE printed no picture")));
    assert!(decibels >= MATCH_DB, "{decibels:.1} dB");
}
