//! Minecraft shader packs. The pack here is the quiet case of every finding, and each test changes it a little.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{Scratch, assert_mentions, zip};

const PROPERTIES: &str = "screen=<profile> GLOW <empty> [MORE]
screen.MORE=LEVEL \\
    shadowDistance
screen.MORE.columns=1
sliders=LEVEL
profile.LOW=!GLOW LEVEL:1 STEPS=4 !program.world1/final
profile.HIGH=profile.LOW GLOW LEVEL=3
# if this were a directive, it would have no end
#if LEVEL < 3
program.shadow.enabled=false
#endif
program.deferred.enabled=MIST && !MIST
oldLighting=false
";

const LABELS: &str = "option.GLOW=Glow
option.GLOW.comment=Lumière
option.LEVEL=Level
value.LEVEL.1=Low
suffix.LEVEL=x
option.shadowDistance=Shadows
screen.MORE=More
profile.comment=Quality
profile.LOW=Low
profile.HIGH=High
";

const SETTINGS: &str = "#ifndef SETTINGS
#define SETTINGS
#define GLOW // Lights things up
//#define MIST
#define LEVEL 2 // [1 2 3]
#define STEPS 8 // [4 8]
#define PLAIN 0.5
#define NEVER_TESTED
const float shadowDistance = 64.0; // [64.0 96.0]
const float other = 1.0; // [1.0 2.0]
#ifdef MIST
#endif
#endif
";

const VERTEX: &str = "#version 120
#include \"/lib/settings.glsl\"
varying vec2 uv;
void main() { gl_Position = ftransform(); uv = gl_MultiTexCoord0.xy; gl_FogFragCoord = 1.0; }
";

/// It has what only Iris's preparation makes legal.
const FRAGMENT: &str = "#version 120
#include \"lib/settings.glsl\"
#include \"lib/settings.glsl\"
uniform sampler2D texture;
varying vec2 uv, spare;
#extension GL_ARB_shader_texture_lod : enable
#define TWICE 1.0
#define TWICE 2.0
float unused() { return nothing; };
void main() {
#if PLAIN < 1.5 && defined IS_IRIS && MC_VERSION >= 11700
    gl_FragData[0] = texture2DLod(texture, uv, 0.0) * TWICE * gl_FogFragCoord;
#else
    wrong
#endif
#ifdef GLOW
    gl_FragData[0] *= float(LEVEL);
#endif
}
";

fn files() -> BTreeMap<String, String> {
    let files = [
        ("shaders.properties", PROPERTIES),
        ("lang/en_US.lang", LABELS),
        ("lang/fr_FR.lang", "option.GLOW=Lueur\n"),
        ("lib/settings.glsl", SETTINGS),
        ("composite.vsh", VERTEX),
        ("composite.fsh", FRAGMENT),
        (
            "world1/final_b.csh",
            "#version 430\n/// Only one line joins this \\\\\\\n\nvoid main() { bool has_glint = mc_hasGlint(); }\n",
        ),
        ("notes.fsh", "no program has this name"),
        ("deferred.fsh", "#version 120\nvoid main() {}"),
        (
            "shadow.fsh",
            "#version 120\n#include \"lib/settings.glsl\"\n#if LEVEL < 3\nit is off\n#endif\nvoid main() {}\n",
        ),
        ("world1/final.vsh", "#version 150\nout vec3 tint;\nvoid main() { tint = modelViewMatrix[0].xyz; }\n"),
        (
            "world1/final.gsh",
            "#version 150\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nin vec3 tint[];\nout vec3 own;\n\
             void main() { own = tint[0]; }\n",
        ),
        ("world1/final.fsh", "#version 150\nin vec3 own;\nout vec4 colour;\nvoid main() { colour = own.rgbb; }\n"),
        ("world1/final_a.csh", "#version 430\nlayout(local_size_x = 64) in;\nvoid main() {}\n"),
    ];
    files.into_iter().map(|(name, text)| (format!("pack/shaders/{name}"), text.to_owned())).collect()
}

/// A file, a text in it, and what takes its place. An empty text is the file's end.
type Edit<'a> = (&'a str, &'a str, &'a str);

fn edited(edits: &[Edit]) -> Scratch {
    let mut files = files();
    for &(name, old, new) in edits {
        let text = files.entry(format!("pack/shaders/{name}")).or_default();
        let at = text.rfind(old).unwrap();
        text.replace_range(at..at + old.len(), new);
    }
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| _ = scratch.write(name, text));
    scratch
}

pub fn findings(scratch: &Scratch, path: &str) -> Vec<String> {
    scratch.run(&["check", path, "--report", "r.json"]);
    let report: shaderfx::Report = serde_json::from_value(scratch.json("r.json")).unwrap();
    report.diagnostics.iter().map(|found| found.to_string().replacen("shaders/", "", 1)).collect()
}

/// Each case has one finding, which starts with its text.
#[track_caller]
fn assert_finds(cases: &[(Edit, &str)]) {
    let results = cases.iter().map(|(edit, start)| (findings(&edited(&[*edit]), "pack"), start));
    let missed = results.filter(|(found, start)| !matches!(&found[..], [only] if only.starts_with(*start)));
    assert_eq!(Vec::from_iter(missed), []);
}

#[test]
fn a_sound_pack_is_quiet_however_it_is_saved() {
    let scratch = edited(&[]);
    assert_eq!(findings(&scratch, "pack"), [""; 0]);
    let from_windows = files().into_iter().map(|(name, text)| (name, text.replace('\n', "\r\n")));
    scratch.write("pack.zip", zip(from_windows));
    for path in ["pack", "pack/shaders", "pack.zip"] {
        assert_mentions(
            &scratch.expect(0, &format!("check {path} --deny all")).all(),
            &["6 programs, 6 options", "9 of 9 stages checked"],
        );
    }
    assert_mentions(&scratch.expect(0, "check pack").all(), &[": 0 distinct programs compiled"]);
    assert_mentions(&scratch.expect(2, "convert pack").all(), &["Minecraft shader pack, which LÖVE cannot play"]);
}

#[test]
#[rustfmt::skip]
fn includes_follow_iris() {
    assert_finds(&[
        (("composite.fsh", "    wrong", "/*\n#include \"gone.glsl\"\n*/"), "composite.fsh:15: error[missing-file]"),
        (("composite.vsh", ".glsl\"", ".glsl\" // All"), "composite.vsh:2: error[missing-file]"),
        (("composite.vsh", "settings", "Settings"), "composite.vsh:2: warning[letter-case]"),
        (("composite.vsh", "/lib/settings.glsl", "/../../secret"), "composite.vsh:2: error[missing-file]"),
        (("lib/settings.glsl", "#ifdef MIST", "#include \"settings.glsl\"\n#ifdef MIST"), "lib/settings.glsl:11: error[cycle]"),
        (("composite.vsh", "", "#ifdef GLOW\n"), "composite.vsh:5: warning[bad-directive]: the conditional has no `#endif`"),
        (("composite.vsh", "#version 120", ""), "composite.vsh:1: error[bad-directive]"),
    ]);
    let twin = ("twin.glsl", "", "// Copied\n#ifndef SETTINGS\n#define SETTINGS\n#endif");
    assert_eq!(findings(&edited(&[twin, ("world1/final.vsh", "", "#include \"../twin.glsl\"")]), "pack"), [""; 0]);
    let found = findings(&edited(&[twin, ("composite.vsh", "", "#include \"twin.glsl\"")]), "pack");
    assert!(matches!(&found[..], [only] if only.starts_with("twin.glsl:2: warning[repeated-guard]")), "{found:?}");
}

#[test]
#[rustfmt::skip]
fn programs_compile_and_link_in_each_profile() {
    assert_finds(&[
        (("composite.fsh", "float(LEVEL)", "absent"), "composite.fsh:17: error[glsl]: `absent`: undeclared identifier (seen in composite.fsh)"),
        (("shadow.fsh", "main() {", "main() { absent;"), "shadow.fsh:6: error[glsl]: `absent`: undeclared identifier (seen in shadow.fsh with the profile HIGH)"),
        (("composite.vsh", "", "#ifndef GLOW\n#error dark\n#endif"), "composite.vsh:6: warning[bad-directive]: `#error`: dark; Iris continues after it (seen in composite.vsh with the profile LOW)"),
        (("world1/final_a.csh", "main() {}", "f(); void main() { f(); }"), "world1/final_a.csh:1: error[glsl]: the program does not link"),
        (("composite.fsh", "float(LEVEL)", "float(LEVEL & 1)"), "composite.fsh:17: warning[raised-version]"),
        (("composite.fsh", "float(LEVEL)", "spare.x"), "composite.fsh:5: warning[stage-mismatch]: the stage before never writes `spare`"),
        (("composite.vsh", "uv = gl_MultiTexCoord0.xy;", ""), "composite.fsh:5: warning[stage-mismatch]: the stage before never writes `uv`"),
        (("world1/final.fsh", "vec3", "vec4"), "world1/final.fsh:2: warning[stage-mismatch]: `own` is a `vec4` here"),
        (("world1/final.fsh", "in vec3 own;", "in float own;\n#define own vec3(own)"), "world1/final.fsh:2: error[stage-mismatch]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn options_menus_profiles_and_labels_agree() {
    const FILE: &str = "shaders.properties";
    const LANG: &str = "lang/en_US.lang";
    assert_finds(&[
        (("composite.vsh", "", "#define STEPS 4 // [4 8]"), "composite.vsh:5: warning[option-conflict]"),
        (("lib/settings.glsl", "STEPS 8", "STEPS 6"), "lib/settings.glsl:6: warning[out-of-range]"),
        (("lib/settings.glsl", "PLAIN 0.5", "PLAIN 0.5 // [0.5 1.0]"), "lib/settings.glsl:7: warning[hidden-option]"),
        ((FILE, "<empty>", "NEVER_TESTED"), "shaders.properties:1: warning[unknown-option]"),
        ((FILE, "sliders=LEVEL", "sliders=LEVL"), "shaders.properties:5: warning[unknown-option]: the slider `LEVL` is no option; did you mean `LEVEL`?"),
        ((FILE, "<empty>", "[LESS]"), "shaders.properties:1: warning[missing-screen]"),
        ((FILE, "", "screen.LOST=[LOST] GLOW"), "shaders.properties:14: warning[unreached-screen]"),
        ((FILE, "STEPS=4", "STEPS=4 other=2.0"), "shaders.properties:6: warning[unknown-option]"),
        ((FILE, "STEPS=4", "STEPS=5"), "shaders.properties:6: warning[out-of-range]"),
        ((FILE, "world1/final", "composite9"), "shaders.properties:6: warning[missing-file]"),
        ((FILE, "profile.LOW", "profile.LOWEST"), "shaders.properties:7: error[missing-key]"),
        ((FILE, "profile.LOW", "profile.HIGH"), "shaders.properties:7: error[cycle]"),
        ((FILE, "oldLighting", "oldLigthing"), "shaders.properties:13: warning[unknown-key]"),
        ((FILE, "", "value.LEVEL.2=Middling"), "shaders.properties:14: warning[unknown-key]: `value.LEVEL.2` is a label"),
        ((LANG, "option.LEVEL=Level", ""), "shaders.properties:2: warning[missing-label]"),
        ((LANG, "screen.MORE=More", ""), "shaders.properties:2: warning[missing-label]"),
        ((LANG, "profile.LOW=Low", ""), "shaders.properties:6: warning[missing-label]"),
        ((LANG, "LEVEL.1", "LEVEL.4"), "lang/en_US.lang:4: warning[stale-label]"),
        ((LANG, "", "screen.OLD.comment=Gone"), "lang/en_US.lang:11: warning[stale-label]"),
        ((LANG, "", "label.GLOW=Glow"), "lang/en_US.lang:11: warning[unknown-key]"),
        (("lang/fr_FR.lang", "GLOW", "BLOOM"), "lang/fr_FR.lang:1: warning[stale-label]"),
    ]);
    let shown_with_the_rest = [("lib/settings.glsl", "PLAIN 0.5", "PLAIN 0.5 // [0.5 1.0]"), (FILE, "<empty>", "*")];
    assert_eq!(findings(&edited(&shown_with_the_rest), "pack"), [""; 0]);
}

#[test]
fn findings_go_through_baselines_and_every_format() {
    let scratch = edited(&[("lib/settings.glsl", "#ifdef MIST", "float f = absent;\n#ifdef MIST")]);
    scratch.expect(1, "check pack --report old.json --html page.html");
    assert_mentions(&scratch.read("page.html"), &["undeclared identifier"]);
    assert_mentions(&scratch.expect(1, "check pack --format github").all(), &["::error file=pack/shaders/lib/"]);
    let junit = scratch.expect(1, "check pack --format junit").stdout;
    assert_mentions(junit.lines().find(|line| line.contains("<failure ")).unwrap(), &["type=\"glsl\""]);
    scratch.write("pack/shaders/begin.vsh", VERTEX).write("pack/shaders/begin.fsh", FRAGMENT);
    scratch.expect(0, "check pack --baseline old.json");
}

#[test]
fn inspect_lists_programs_options_profiles_and_menus() {
    let scratch = edited(&[]);
    let view = scratch.inspect("pack");
    assert_eq!(view["programs"][3], json!({ "name": "world1/final", "stages": ["vsh", "gsh", "fsh"] }));
    let names = Vec::from_iter(view["options"].as_array().unwrap().iter().map(|own| own["name"].as_str().unwrap()));
    assert_eq!(names, ["GLOW", "LEVEL", "MIST", "SETTINGS", "STEPS", "shadowDistance"]);
    assert_eq!(view["profiles"][1]["values"], json!({ "GLOW": "true", "LEVEL": "3", "STEPS": "4" }));
    assert_eq!(view["menus"][1], json!({ "key": "screen.MORE", "items": ["LEVEL", "shadowDistance"] }));
    assert_mentions(&scratch.expect(0, "inspect pack").all(), &["vsh gsh fsh", "64.0 96.0", "!program.world1/final"]);
}

#[test]
fn a_pack_with_lines_cut_at_random_never_breaks_the_checker() {
    let scratch = Scratch::new();
    let mut rng = fastrand::Rng::with_seed(22);
    for number in 0..40 {
        for (name, text) in files() {
            let cut = |line: &str| {
                String::from_iter(line.chars().take(if rng.u8(..25) == 0 { rng.usize(..20) } else { 200 }))
            };
            scratch.write(&format!("all/{number}/{name}"), Vec::from_iter(text.lines().map(cut)).join("\n"));
        }
    }
    let found = findings(&scratch, "all");
    assert!(found.len() > 40 && !found.iter().any(|own| own.contains("[internal]")), "{found:#?}");
}
