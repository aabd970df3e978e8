//! A scratch folder, and the `shaderfx` program run inside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A file of this repository.
pub fn project(path: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// A whole shader around a fragment stage's `code`, which sees `uv` and `Source` and writes `colour`.
/// `code` starts on line 12.
pub fn shader(code: &str) -> String {
    format!(
        "#version 450
layout(set = 0, binding = 0) uniform Block {{ mat4 MVP; vec4 SourceSize; uint FrameCount; }} block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() {{ gl_Position = block.MVP * Position; uv = TexCoord; }}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform sampler2D Source;
{code}
"
    )
}

/// A shader that scales its input by `gain`, a GLSL expression.
pub fn gain_shader(gain: &str) -> String {
    shader(&format!("void main() {{ colour = texture(Source, uv) * {gain}; }}"))
}

/// A preset of these passes.
pub fn preset(shaders: &[&str]) -> String {
    let passes = shaders.iter().enumerate().map(|(index, shader)| format!("shader{index} = \"{shader}\"\n"));
    format!("shaders = {}\n{}", shaders.len(), passes.collect::<String>())
}

/// A PNG of one colour.
pub fn png(colour: [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, colour.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A zip of these names and contents.
pub fn zip<N: ToString, C: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}

pub struct Scratch(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("no signal ends shaderfx"), stdout, stderr }
    }

    /// Both streams.
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("shaderfx-test-").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Every file under a folder, by its path from there.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files
            .map(|file| (shaderfx::harness::relative_path(&root, file.path()), fs::read(file.path()).unwrap()))
            .collect()
    }

    /// The files under a folder that are not hidden. An output folder's hidden record tells where its pack lies.
    pub fn shipped(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.tree(folder).into_iter().filter(|(name, _)| !name.starts_with('.')).collect()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.shipped(folder).into_keys().collect()
    }

    /// What `inspect --json` prints for these arguments.
    #[track_caller]
    pub fn inspect(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(0, &format!("inspect --json {arguments}")).stdout).unwrap()
    }

    /// `shaderfx`, working in this folder and caching in its `cache`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderfx"));
        command
            .args(args)
            .current_dir(self.0.path())
            .env("SHADERFX_CACHE_DIR", self.path("cache"))
            .env("SHADERFX_VERIFY", "1")
            .env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs a command line that has no quoted word, and asserts its exit status.
    #[track_caller]
    pub fn expect(&self, code: i32, line: &str) -> Run {
        let run = self.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(run.code, code, "shaderfx {line}\n{}{}", run.stdout, run.stderr);
        run
    }
}

/// Checks the folder `pack`, and gives each preset's findings in `glsl330` as `file:line: code: message`.
pub fn findings(scratch: &Scratch, options: &str) -> Vec<String> {
    scratch.run(&Vec::from_iter(format!("check pack --report r.json --dialect glsl330 {options}").split_whitespace()));
    let of_preset = |preset: &Value| {
        let all = preset["dialects"]["glsl330"]["diagnostics"].as_array().unwrap().iter();
        let text = |found: &Value, field: &str| found[field].as_str().unwrap().to_owned();
        all.map(|found| {
            format!("{}:{}: {}: {}\n", text(found, "file"), found["line"], text(found, "code"), text(found, "message"))
        })
        .collect()
    };
    scratch.json("r.json")["presets"].as_array().unwrap().iter().map(of_preset).collect()
}

/// Compares text with the reviewed copy in `snapshots/`. `INSTA_UPDATE=always` rewrites the copies.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
