//! `check --html`.

use base64::prelude::*;
use serde_json::json;

use crate::chromium;
use crate::support::{Scratch, gain_shader, png, preset, shader};

const MARKUP: &str = "</script><!--<img src=x><i>";

fn pack() -> Scratch {
    let scratch = Scratch::new();
    let gain = format!(
        "#pragma parameter GAIN \"{MARKUP}\" 1 0 2 0.1
#pragma parameter IDLE \"Idle\" 1 0 2 0.1
layout(push_constant) uniform Push {{ float GAIN; }} push;
void main() {{ colour = texture(Source, uv) * push.GAIN; }}"
    );
    scratch.write("p/good/gain.slang", shader(&gain)).write("p/bad/bad.slang", gain_shader("nothing"));
    scratch.write("p/good/gain.slangp", preset(&["gain.slang"]) + "GAIN = 0.5\n");
    scratch.write("p/bad/a.slangp", preset(&["bad.slang"])).write("p/bad/b.slangp", preset(&["bad.slang"]));
    scratch
}

#[test]
fn thumbnails_are_drawn_by_the_player() {
    let scratch = pack();
    scratch.write("picture.png", png([200, 100, 40, 255]));
    scratch.expect(1, "check p --dialect es100 --html page.html --thumbnails --image picture.png");
    let page = scratch.read("page.html");
    assert!(!page.contains(MARKUP) && !page.contains("id=\"thumbnail-0\""));
    let text = page.split_once("id=\"thumbnail-2\">").unwrap().1.split_once('<').unwrap().0;
    let picture = image::load_from_memory(&BASE64_STANDARD.decode(text).unwrap()).unwrap().into_rgb8();
    let centre = picture.get_pixel(picture.width() / 2, picture.height() / 2).0;
    assert!(centre.iter().zip([100, 50, 20]).all(|(seen, half)| seen.abs_diff(half) <= 3), "{centre:?}");
}

/// What a script reports of the page of 203 presets.
fn visit(options: &str, script: &str, width: u32) -> serde_json::Value {
    let scratch = pack();
    for number in 0..200 {
        scratch.write(&format!("p/many/{number}.slangp"), "#reference \"../good/gain.slangp\"");
    }
    scratch.expect(1, &format!("check p --html page.html {options}"));
    chromium::evaluate(&scratch.read("page.html"), &[include_str!("person.js"), script].concat(), width)
}

#[test]
fn the_page_searches_filters_and_groups() {
    let expected = json!({
        "totals": ["203 presets, 1 error, 1 warning", "Held against webgl1"],
        "atFirst": 60,
        "searched": ["good/gain.slangp"],
        "details": [
            "local preset = assert(shaders.load(\"good/gain\"))",
            "Texture units1",
            "0good/gain.slangnearestclamp_to_borderviewport 1rgba8",
            format!("GAIN{MARKUP}0.510 to 20.1"),
        ],
        "parameters": ["IDLE"],
        "failed": ["bad/a.slangp", "bad/b.slangp"],
        "address": "#status=failed",
        "causes": ["glsl", "2 presets in es100"],
        "byPreset": ["glsl", "1 preset in es100"],
        "byLine": ["unused-parameter", "201 presets in es100"],
        "inFolder": ["unused-parameter", "1 preset in es100"],
        "coverage": ["bad/22 failed", "good/11 ok", "many/200200 ok"],
        "injected": 0,
    });
    assert_eq!(visit("--profile webgl1", include_str!("drive.js"), 1200), expected);
}

#[test]
fn back_undoes_a_step_and_an_address_restores_a_view() {
    let open_cause = "#tab=findings&cause=bad/bad.slang:12:glsl findings 2 causes bad/a.slangp bad/b.slangp";
    let expected = json!([
        "#search=bad&preset=bad/a.slangp presets 2 presets bad/a.slangp",
        "#search=bad presets 2 presets",
        " presets 203 presets",
        open_cause,
        "#status=failed presets 2 presets",
        open_cause,
    ]);
    assert_eq!(visit("--dialect es100", include_str!("back.js"), 1200), expected);
}

#[test]
fn the_page_fits_a_phone_and_a_desktop() {
    for width in [390, 1200] {
        let expected = json!({
            "width": width,
            "isFocusSeen": true,
            "isAtTop": true,
            "brokenDetails": [],
            "brokenCoverage": [],
            "overflows": false,
        });
        assert_eq!(visit("--dialect es100,glsl330", include_str!("layout.js"), width), expected);
    }
}
