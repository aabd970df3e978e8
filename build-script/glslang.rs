//! Builds glslang with the flags of `.cargo/config.toml` where Cargo does not read that file, as in `cargo install`.
//!
//! glslang-sys has no setting for them, so its sources are compiled a second time. The linker meets this library first.

use std::path::PathBuf;
use std::{env, io};

/// That of `Cargo.toml`.
const PACKAGE: &str = "glslang-sys-0.8.1+*";
const FOLDERS: [&str; 5] =
    ["glslang/CInterface", "glslang/GenericCodeGen", "glslang/HLSL", "glslang/MachineIndependent", "SPIRV"];
const SETTINGS: [(&str, &str); 3] = [("ENABLE_SPIRV", "ON"), ("ENABLE_HLSL", "ON"), ("ENABLE_OPT", "OFF")];
const LIBRARY: &str = "tuned_glslang";

pub fn build_if_untuned() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=CXXFLAGS");
    let variable = |name| env::var(name).unwrap_or_default();
    // `-UNDEBUG` asks for glslang as it comes.
    if variable("CXXFLAGS").contains("NDEBUG") || !["2", "3"].contains(&&*variable("OPT_LEVEL")) {
        return Ok(());
    }
    let Some(native) = sources() else {
        println!("cargo::warning=glslang's sources are not in Cargo's home; CXXFLAGS=-DNDEBUG makes shaderfx faster");
        return Ok(());
    };
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").warnings(false).includes([native.join("glslang"), native.join("build_info")]);
    for (name, value) in SETTINGS {
        build.define(name, value);
    }
    for flag in flags(&variable("TARGET")) {
        build.flag(flag);
    }
    for folder in FOLDERS {
        build.files(matches(native.join("glslang").join(folder), "**/*.cpp"));
    }
    build.try_compile(LIBRARY).map_err(io::Error::other)
}

fn flags(target: &str) -> impl Iterator<Item = &'static str> {
    let keys = ["CXXFLAGS".to_owned(), format!("CXXFLAGS_{}", target.replace('-', "_"))];
    let settings = include_str!("../.cargo/config.toml").lines().filter_map(|line| line.split_once(" = "));
    let own = settings.filter(move |(key, _)| keys.iter().any(|wanted| wanted == key));
    own.flat_map(|(_, flags)| flags.trim_matches('"').split(' '))
}

fn sources() -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    matches(home, &format!("registry/src/*/{PACKAGE}/native")).next()
}

fn matches(folder: PathBuf, pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).into_iter().flatten().flatten()
}
