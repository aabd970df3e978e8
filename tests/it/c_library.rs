//! Finds the C library for a test or a benchmark. Only `cargo build` puts it beside the program.

use std::path::PathBuf;

/// Cargo gives each target a folder `HASH/out`, next to that of the running one. The newest has today's sources.
pub fn path() -> PathBuf {
    let running = std::env::current_exe().unwrap();
    let targets = running.ancestors().nth(3).unwrap().read_dir().unwrap();
    let name = libloading::library_filename("shaderfx");
    let files = targets.map(|target| target.unwrap().path().join("out").join(&name));
    let built = files.filter_map(|file| Some((file.metadata().ok()?.modified().unwrap(), file)));
    built.max().expect("Cargo builds the library before its tests").1
}
