//! The verdict on Appendix A, against Chromium's WebGL 1 compiler.

use serde_json::Value;

use crate::chromium;
use crate::support::{Scratch, project};

/// What Chromium says of a loop or an index that Appendix A does not allow.
const REFUSALS: [&str; 4] = ["loop", "'for'", "index expression", "invalid condition"];

/// On the corpus, or on the pack that `SHADERFX_PACK` names.
#[test]
#[ignore = "needs Chromium"]
fn appendix_a_agrees_with_chromium() {
    let scratch = Scratch::new();
    let pack = std::env::var("SHADERFX_PACK").map_or(project("corpus"), Into::into);
    let pack = std::path::absolute(pack).unwrap();
    let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/webgl-cache");
    let options = ["--cache-dir", cache, "-o", "out", "--dialect", "es100", "--format", "json", "--allow-failures"];
    assert_eq!(scratch.run(&[&["convert", pack.to_str().unwrap()], &options[..]].concat()).code, 0);
    let files = scratch.tree("out/programs");
    let programs: Vec<Value> = files.values().map(|text| serde_json::from_slice(text).unwrap()).collect();

    let header = std::fs::read_to_string(project("src/hosts/love/header.glsl")).unwrap();
    let texts = programs.iter().map(|program| {
        [("VERTEX", "vertex"), ("PIXEL", "fragment")].map(|(name, stage)| {
            format!("#version 100\n#define {name}\n#define GLSL1\n{header}{}", program[stage].as_str().unwrap())
        })
    });
    let texts = serde_json::to_string(&texts.collect::<Vec<_>>()).unwrap().replace('<', "\\u003c");
    let logs = chromium::evaluate(
        "<!doctype html><body>",
        &format!("const programs = {texts};\n{}", include_str!("compile.js")),
        800,
    );
    let logs: Vec<String> = serde_json::from_value(logs.clone()).unwrap_or_else(|_| panic!("{logs}"));

    let refused = logs.iter().filter(|log| !log.is_empty()).count();
    println!("Chromium accepts {} programs and refuses {refused}", logs.len() - refused);
    let disagreements = files.keys().zip(&programs).zip(&logs).filter(|((_, program), log)| {
        let is_for_appendix_a = REFUSALS.iter().any(|words| log.to_lowercase().contains(words));
        if program["needs"]["appendix_a"] == true { !log.is_empty() } else { !is_for_appendix_a }
    });
    let disagreements: Vec<String> = disagreements.map(|((name, _), log)| format!("{name}: {log:.300}")).collect();
    assert_eq!(disagreements, [""; 0]);
    assert!(logs.len() == programs.len() && 0 < refused && refused < logs.len());
}
