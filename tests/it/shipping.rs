//! What ships beside the program stays true to it: man pages, completions, schemas and the example.

use std::process::{Command, Stdio};

use clap::CommandFactory;
use shaderfx::harness::Cli;

use crate::support::{Scratch, gain_shader, preset, project};

fn is_updating() -> bool {
    std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always")
}

#[test]
fn schemas_are_current() {
    for (name, schema) in shaderfx::harness::generate_schemas() {
        let (path, text) = (project(&format!("docs/schemas/{name}.schema.json")), format!("{:#}\n", schema.to_value()));
        if is_updating() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "write it again with: INSTA_UPDATE=always .ci/test schemas"
        );
    }
}

#[test]
fn man_pages_are_current() {
    let scratch = Scratch::new();
    let directory = if is_updating() { project("man") } else { scratch.path("") };
    clap_mangen::generate_to(Cli::command().disable_help_subcommand(true), &directory).unwrap();
    let [generated, committed] = [directory, project("man")].map(|path| scratch.tree(path.to_str().unwrap()));
    assert!(generated.contains_key("shaderfx-convert.1"));
    assert!(generated == committed, "write them again with: INSTA_UPDATE=always .ci/test man_pages");
}

#[test]
fn every_subcommand_has_an_example_that_parses_and_is_completed() {
    let scratch = Scratch::new();
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| scratch.expect(0, &format!("completions {shell}")).stdout);
    for name in Cli::command().get_subcommands().map(clap::Command::get_name) {
        assert!(scripts.iter().all(|script| script.contains(name)));
        let help = scratch.expect(0, &format!("{name} --help")).stdout;
        let example = help.lines().find(|line| line.starts_with(&format!("  shaderfx {name}"))).expect(name);
        let words = example.split_whitespace().take_while(|word| ![">", "|"].contains(word));
        Cli::command().try_get_matches_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = Scratch::new();
    scratch.write("a.slang", gain_shader("1.0")).write("a.slangp", preset(&["a.slang"]));
    for line in ["inspect a.slangp", "convert a.slangp", "check a.slangp", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch
            .command(&line.split(' ').collect::<Vec<_>>())
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
    }
    let quiet = scratch.expect(0, "convert a.slangp --quiet");
    assert_eq!(quiet.stdout + quiet.stderr.as_str(), "");
}

#[test]
fn real_output_keeps_to_the_schemas() {
    let scratch = Scratch::new();
    for (name, bytes) in scratch.tree(project("corpus").to_str().unwrap()) {
        scratch.write(&format!("pack/{name}"), bytes);
    }
    scratch
        .write("pack/bad.slangp", preset(&["gone.slang"]))
        .write("pack/values.slangp", "A = 1\n")
        .write("pack/spare.slang", "");
    scratch.write(
        "patches.toml",
        "[[patch]]\nname = \"dim\"\nfiles = \"switch.slang\"\nfind = \"0.05\"\nreplace = \"0.04\"\n",
    );
    scratch.expect(1, "convert pack -o out --format json --patches patches.toml");
    scratch.expect(1, "check pack --profile webgl1 --report out/check.json");

    let kinds: [(&str, &[&str]); 6] = [
        ("index", &["index.json"]),
        ("plan", &["plans"]),
        ("report", &["report.json", "check.json"]),
        ("program", &["programs"]),
        ("parameters", &["parameters"]),
        ("artifact", &["es100", "glsl120", "es300", "glsl330"]),
    ];
    for (kind, places) in kinds {
        let files = scratch.tree("out").into_keys().filter(|name| places.iter().any(|place| name.starts_with(place)));
        let instances: Vec<String> = files.map(|name| format!("--instance={name}")).collect();
        assert!(instances.len() >= places.len());
        let mut validator = Command::new("jsonschema");
        validator
            .args(instances)
            .arg(project(&format!("docs/schemas/{kind}.schema.json")))
            .current_dir(scratch.path("out"));
        let verdict = validator.output().expect("jsonschema is installed");
        assert!(verdict.status.success(), "{kind}: {}", String::from_utf8_lossy(&verdict.stderr));
    }
}

#[test]
fn the_example_converts_as_a_build_script() {
    let scratch = Scratch::new();
    scratch.write("lib/a.slang", gain_shader("0.5")).write("shaders/a.slangp", preset(&["../lib/a.slang"]));
    scratch.write("shaders/bad.slangp", preset(&["gone.slang"])).write("stock.slang", "");
    // `cargo test` builds the examples beside the program.
    let example = std::path::Path::new(env!("CARGO_BIN_EXE_shaderfx")).with_file_name("examples/build_script");
    let mut command = Command::new(example);
    command.current_dir(scratch.path("")).env("OUT_DIR", scratch.path("built"));
    // The user's cache folder follows from these.
    let home = Scratch::new();
    command.env("HOME", home.path("")).env_remove("XDG_CACHE_HOME");
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        printed.contains(&format!("cargo::rerun-if-changed={}\n", scratch.path("lib/a.slang").display())),
        "{printed}"
    );
    assert!(printed.contains("cargo::error=bad.slangp:2: "), "{printed}");
    scratch.expect(1, "convert shaders -o out --dialect es100,glsl330");
    assert!(scratch.shipped("built/shaders") == scratch.shipped("out"));
}
