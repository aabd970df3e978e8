//! Which licences a preset needs, and what reaches `NOTICES.txt`.

use serde_json::json;

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset, project};

const MIT: &str = "// SPDX-License-Identifier: MIT";

/// Writes `pack/NAME.slangp` and its shader, which has `header` after its `#version`.
pub fn write_preset(scratch: &Scratch, name: &str, header: &str) {
    scratch.write(&format!("pack/{name}.slang"), gain_shader("1.0").replacen('\n', &format!("\n{header}\n"), 1));
    scratch.write(&format!("pack/{name}.slangp"), preset(&[&format!("{}.slang", name.rsplit('/').next().unwrap())]));
}

fn get_text(identifier: &str) -> &'static str {
    spdx::license_id(identifier).unwrap().text()
}

fn read_licenses(scratch: &Scratch, name: &str) -> String {
    let licenses = scratch.inspect(&format!("pack/{name}.slangp --root pack"))["licences"].clone();
    serde_json::from_value::<Vec<String>>(licenses).unwrap().join(", ")
}

#[test]
fn a_file_does_not_take_the_license_of_its_include() {
    let scratch = Scratch::new();
    scratch.write("pack/mit.inc", MIT).write("pack/gpl.inc", "// License: GPLv2+").write("pack/plain.inc", "");
    scratch.write("pack/closed.inc", "// Copyright 2024 Example. All rights reserved.");
    for (header, expected) in [
        ("#include \"mit.inc\"", "MIT, unknown"),
        (&format!("{MIT}\n#include \"gpl.inc\""), "GPL-2.0-or-later, MIT"),
        (&format!("{MIT}\n#include \"plain.inc\""), "MIT"),
        (&format!("{MIT}\n#include \"closed.inc\""), "MIT, unknown"),
    ] {
        write_preset(&scratch, "a", header);
        assert_eq!(read_licenses(&scratch, "a"), expected, "{header}");
    }
}

#[test]
fn a_comment_that_restricts_use_beats_a_license_file() {
    let scratch = Scratch::new();
    scratch.write("pack/LICENSE", get_text("MIT"));
    for (header, expected) in [
        ("// By Example", "MIT"),
        ("// Copyright 2024 Example. All rights reserved. See the LICENSE file.", "MIT"),
        ("// Copyright 2024 Example. All rights reserved.", "unknown"),
        ("/* For non-commercial use only */", "unknown"),
        ("#define A 1 // Do not redistribute", "unknown"),
        ("// This file is not under the MIT license", "unknown"),
        ("// License: CC BY-NC 4.0", "CC-BY-NC-4.0, MIT"),
    ] {
        write_preset(&scratch, "sub/a", header);
        assert_eq!(read_licenses(&scratch, "sub/a"), expected, "{header}");
    }
}

#[test]
fn a_comment_covers_its_file_only_from_the_header_or_by_its_subject() {
    let scratch = Scratch::new();
    let paragraphs =
        get_text("Zlib").lines().map(|line| if line.is_empty() { "\n".into() } else { format!("// {line}\n") });
    write_preset(&scratch, "a", &paragraphs.collect::<String>());
    assert_eq!(read_licenses(&scratch, "a"), "Zlib");
    let source = gain_shader("1.0");
    for (text, expected) in [
        (source.replace("#pragma stage fragment", "// License: MIT\n#pragma stage fragment"), "MIT"),
        (format!("{source}// Noise. License: MIT\nfloat noise() {{ return 0.0; }}"), "unknown"),
        (format!("{source}// This file is released under the MIT license"), "MIT"),
    ] {
        assert_eq!(read_licenses(scratch.write("pack/a.slang", &text), "a"), expected, "{text}");
    }
}

#[test]
fn the_license_files_of_textures_and_presets_count() {
    let scratch = Scratch::new();
    write_preset(&scratch, "a", MIT);
    scratch
        .write("pack/art/LICENSE.md", "These pictures are for personal use only.")
        .write("pack/art/a.png", png([9; 4]));
    scratch.write("pack/a.slangp", preset(&["a.slang"]) + "textures = Lut\nLut = art/a.png\n");
    assert_eq!(read_licenses(&scratch, "a"), "MIT, unknown");
    scratch
        .write("pack/looks/COPYING", get_text("CC-BY-NC-ND-4.0"))
        .write("pack/looks/b.slangp", preset(&["../a.slang"]));
    assert_eq!(read_licenses(&scratch, "looks/b"), "CC-BY-NC-ND-4.0, MIT");
}

#[test]
fn only_real_license_files_are_shipped() {
    let scratch = Scratch::new();
    write_preset(&scratch, "sub/a", "");
    scratch.write("pack/LICENSE-MIT", get_text("MIT"));
    for name in
        ["license-keys.txt", "license.key", "license.json", "licenses.csv", "copying-notes.md", "LICENSE_SERVER"]
    {
        scratch.write(&format!("pack/sub/{name}"), "Copyright Example. License: MIT\nSECRET");
    }
    scratch.write("pack/sub/license.txt", "Licensed to: SECRET\nAll rights reserved");
    scratch.write("pack/sub/LICENSE", "SECRET").write("pack/sub/LICENCE.md", "license=SECRET-1234-5678-9012");
    scratch.expect(0, "convert pack -o out --dialect es100 --licence MIT");
    assert!(!scratch.read("out/NOTICES.txt").contains("SECRET"));
    scratch.expect(0, "extract pack -o copy");
    assert_eq!(scratch.names("copy"), ["LICENSE-MIT", "sub/a.slang", "sub/a.slangp"]);
}

#[test]
fn notices_name_the_presets_of_each_license_and_have_its_text() {
    let scratch = Scratch::new();
    write_preset(&scratch, "a", MIT);
    write_preset(&scratch, "b", "// License: GPLv2+");
    write_preset(&scratch, "c", MIT);
    write_preset(&scratch, "d", "// SPDX-License-Identifier: CC0-1.0");
    scratch.expect(0, "convert pack -o out --dialect es100");
    let notices = scratch.read("out/NOTICES.txt");
    let texts = ["MIT", "GPL-2.0-only"].map(|identifier| get_text(identifier).trim_end());
    assert_mentions(&notices, &["Licence: MIT\n\na\nc\n", "Licence: GPL-2.0-or-later\n\nb\n", texts[0], texts[1]]);
    assert!(!notices.contains("Full text of CC0"));
    scratch.expect(0, "convert pack -o out --dialect es100 --select a");
    assert_eq!(scratch.read("out/NOTICES.txt"), notices);
}

#[test]
fn the_corpus_and_the_starters_are_0bsd() {
    let scratch = Scratch::new();
    for command in ["new pack/a", "new pack/b --effect glsl", "new pack/c --effect hlsl"] {
        scratch.expect(0, command);
    }
    for pack in [scratch.path("pack"), project("corpus")] {
        scratch.run(&["check", pack.to_str().unwrap(), "--dialect", "glsl330", "--report", "report.json"]);
        let report = scratch.json("report.json");
        let presets = report["presets"].as_array().unwrap();
        assert!(presets.len() >= 3);
        presets.iter().for_each(|preset| assert_eq!(preset["licences"], json!(["0BSD"]), "{}", preset["path"]));
    }
}

#[test]
fn the_pages_filter_agrees_with_the_command_line() {
    let scratch = Scratch::new();
    scratch.write("pack/gpl.inc", "// License: GPLv3");
    write_preset(&scratch, "both", &format!("{MIT}\n#include \"gpl.inc\""));
    write_preset(&scratch, "either", "// SPDX-License-Identifier: MIT OR GPL-3.0-only");
    write_preset(&scratch, "mit", MIT);
    write_preset(&scratch, "none", "");
    scratch.expect(0, "check pack --dialect es100 --html page.html");
    let script = [include_str!("page/person.js"), include_str!("page/licenses.js")].concat();
    let listed = crate::chromium::evaluate(&scratch.read("page.html"), &script, 1200);
    assert_eq!(listed["MIT"], json!(["either", "mit"]));
    assert_eq!(listed.as_object().unwrap().len(), 4);
    for (value, names) in listed.as_object().unwrap() {
        scratch.expect(0, &format!("convert pack -o out --dialect es100 --prune --licence {value}"));
        assert_eq!(
            json!(Vec::from_iter(scratch.names("out/es100").iter().map(|name| name.replace(".lua", "")))),
            *names
        );
    }
}
