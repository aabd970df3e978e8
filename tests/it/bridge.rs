//! `--host bridge` and the C library: each rule of `docs/bridge.md`, on real output.

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::c_library;
use crate::support::{Scratch, gain_shader, png, preset, project, shader, zip};

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("no `{field}`"))
}

fn list<'a>(value: &'a Value, field: &str) -> &'a [Value] {
    value[field].as_array().unwrap_or_else(|| panic!("no `{field}`"))
}

/// The type and name of each member of a stage's two structs.
fn members(code: &str, stage: &str) -> Vec<(String, String)> {
    let blocks = ["UBO", "PUSH"].into_iter().filter_map(|block| {
        let name = format!("LIBRA_{block}_{stage}");
        let (_, rest) = code.split_once(&format!("struct {name}\n{{"))?;
        assert_eq!(code.matches(&format!("uniform {name} {name}_INSTANCE;\n")).count(), 1);
        Some(rest.split_once('}').unwrap().0)
    });
    let lines = blocks.flat_map(|body| body.split(';')).filter_map(|member| member.trim().split_once(' '));
    lines.map(|(ty, name)| (ty.into(), name.into())).collect()
}

fn assert_pass_keeps_the_rules(pass: &Value, version: &str) {
    let vertex = text(pass, "vertex");
    let fragment = text(pass, "fragment");
    for code in [vertex, fragment] {
        assert!(code.starts_with(&format!("#version {version}\n")));
        let (before, main) = code.split_once("void main()\n{").unwrap();
        assert!(!before.contains("void main()") && main.matches('}').count() == 1 && main.ends_with("}\n"));
        assert!(!code.contains("[](") && !code.contains('%') && !code.contains("uint "));
        for line in code.lines().filter(|line| line.starts_with("uniform ") && !line.ends_with("_INSTANCE;")) {
            let name = line.split_once("sampler2D LIBRA_TEXTURE_").unwrap().1.trim_end_matches(';');
            assert!(list(pass, "samplers").iter().any(|sampler| sampler["name"] == name));
        }
    }
    assert!(fragment.contains("gl_FragData[0] = ") && !fragment.contains("return;"));
    assert!(vertex.contains("attribute vec4 Position;\nattribute vec2 TexCoord;\n"));
    let words: Vec<&str> = vertex.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let uses = ["Position", "TexCoord"].map(|name| words.iter().filter(|word| **word == name).count());
    assert_eq!((uses, vertex.matches("gl_Position = ").count()), ([3, 2], 1));

    let members = members(fragment, "FRAGMENT");
    assert_eq!(members, self::members(vertex, "VERTEX"));
    assert!(members.iter().all(|(ty, _)| ["float", "vec3", "vec4", "mat4"].contains(&ty.as_str())));
    let mut names: Vec<&str> = members.iter().map(|(_, name)| name.as_str()).collect();
    assert_eq!(list(pass, "size_uniforms").iter().map(|entry| text(entry, "name")).collect::<Vec<_>>(), names);
    names.sort_unstable();
    assert!(names.array_windows().all(|[a, b]| a != b));
    assert!(
        list(pass, "size_uniforms").iter().all(|entry| !["User", "PassFeedback"].contains(&text(entry, "semantic")))
    );
    assert!(list(pass, "samplers").iter().all(|entry| entry["semantic"] != "PassFeedback"));
    assert!(pass["id"].is_string() && pass["scale_x"]["factor_kind"].is_string());
}

/// Converts a pack, and returns how many presets have an artifact. Only feedback may fail a preset that LÖVE gets.
fn check_pack(pack: &Path, dialect: &str, version: &str) -> usize {
    let scratch = Scratch::new();
    let convert = |more: &[&str]| {
        scratch.run(
            &[
                &[
                    "convert",
                    pack.to_str().unwrap(),
                    "--dialect",
                    dialect,
                    "--format=json",
                    "--exclude=*.effect.toml",
                    "--exclude=1.frag",
                    "--exclude=*.shader",
                ],
                more,
            ]
            .concat(),
        )
    };
    convert(&["-o", "love"]);
    convert(&["-o", "out", "--host", "bridge"]);
    let report = scratch.json("out/report.json");
    let for_love = scratch.json("love/report.json");
    let mut texts = std::collections::BTreeSet::new();
    let converted = list(&report, "presets").iter().zip(list(&for_love, "presets")).filter(|(preset, for_love)| {
        let result = &preset["dialects"][dialect];
        let Some(path) = result["artifact"].as_str() else {
            let reads_feedback = list(result, "diagnostics").iter().any(|finding| finding["code"] == "bridge-feedback");
            assert!(reads_feedback || for_love["dialects"][dialect]["artifact"].is_null(), "{preset}");
            return false;
        };
        let artifact = scratch.json(&format!("out/{path}"));
        assert!(artifact["error"].is_null() && artifact["pass_count"] == list(&artifact, "passes").len());
        for texture in list(&artifact, "textures").iter().map(|texture| Path::new(text(texture, "path"))) {
            assert!(texture.is_relative() && pack.join(path).with_file_name(texture).is_file(), "{texture:?}");
        }
        for pass in list(&artifact, "passes") {
            if texts.insert(["vertex", "fragment"].map(|stage| text(pass, stage).to_owned())) {
                assert_pass_keeps_the_rules(pass, version);
            }
        }
        true
    });
    let count = converted.count();

    let files =
        texts.iter().flat_map(|pair| pair.iter().zip(["vert", "frag"])).collect::<std::collections::BTreeSet<_>>();
    let files = files.into_iter().enumerate().map(|(number, (code, extension))| {
        let name = format!("{number}.{extension}");
        scratch.write(&name, code);
        name
    });
    let verdict = Command::new("glslangValidator").args(files).current_dir(scratch.path("")).output().unwrap();
    assert!(verdict.status.success(), "{}", String::from_utf8_lossy(&verdict.stdout));
    count
}

#[test]
fn the_corpus_keeps_the_rules() {
    for (dialect, version) in [("es100", "100"), ("glsl120", "120")] {
        assert!(check_pack(&project("corpus"), dialect, version) > 25);
    }
}

#[test]
#[ignore = "needs the official pack, named by SHADERFX_PACK"]
fn the_official_pack_keeps_the_rules() {
    let pack = PathBuf::from(std::env::var_os("SHADERFX_PACK").expect("SHADERFX_PACK names the pack"));
    for (dialect, version) in [("es100", "100"), ("glsl120", "120")] {
        let count = check_pack(&pack, dialect, version);
        println!("{dialect}: {count} presets");
        assert!(count > 900, "SHADERFX_PACK is not the official pack");
    }
}

fn sampling(name: &str) -> String {
    gain_shader("1.0").replace("Source,", &format!("{name},")).replace("Source;", &format!("{name};"))
}

fn small_pack() -> Scratch {
    let scratch = Scratch::new();
    let code = "#pragma parameter GAIN \"Gain\" 0.1 0.0 1.0 0.05
        layout(set = 0, binding = 2) uniform sampler2D Lut;
        layout(push_constant) uniform Push { vec4 SourceSize; vec4 LutSize; float GAIN; uint Rotation; } push;
        void main() { colour = texture(Lut, uv) * push.LutSize.z * push.GAIN + push.SourceSize * block.SourceSize + push.Rotation; }";
    let shaders = [
        ("lut", shader(code)),
        ("feedback", sampling("PassFeedback0")),
        ("history", sampling("OriginalHistory1")),
        ("counter", gain_shader("float(block.FrameCount)")),
    ];
    for (name, code) in shaders {
        let extra = "textures = \"Other;Lut\"\nOther = t.png\nLut = t.png\nGAIN = 0.3\n";
        scratch
            .write(&format!("pack/{name}.slang"), code)
            .write(&format!("pack/{name}.slangp"), preset(&[&format!("{name}.slang")]) + extra);
    }
    scratch.write("pack/t.png", png([1; 4]));
    scratch
}

#[test]
fn says_what_the_engine_cannot_do() {
    let scratch = small_pack();
    assert!(
        scratch.expect(1, "convert pack --host bridge -o out --format json").stderr.contains("use shaderfx's player")
    );
    let report = scratch.json("out/report.json");
    let statuses = list(&report, "presets").iter().map(|preset| text(&preset["dialects"]["glsl120"], "status"));
    assert_eq!(statuses.collect::<Vec<_>>(), ["approximate", "failed", "approximate", "ok"]);

    let artifact = scratch.json("out/lut.json");
    let pass = &artifact["passes"][0];
    assert!(text(pass, "fragment").contains("vec4(2.0, 2.0, 0.5, 0.5)"));
    assert_eq!(pass["samplers"], json!([{"name": "Lut", "semantic": "User", "index": 1, "user_name": "Lut"}]));
    assert_eq!(
        pass["size_uniforms"][1],
        json!({"name": "SourceSize", "kind": "texture", "semantic": "Source", "index": 0})
    );
    assert_eq!(
        (&pass["parameters"][0]["initial"], &artifact["parameter_overrides"]),
        (&json!(0.1), &json!([{"name": "GAIN", "value": 0.3}]))
    );
    scratch.expect(2, "convert pack --host bridge --dialect es300");
    scratch.expect(2, "convert pack -o out");
    scratch.write("pack.zip", zip(scratch.tree("pack")));
    assert!(scratch.expect(2, "convert pack.zip --host bridge -o zipped").stderr.contains("shaderfx extract"));
}

#[test]
fn writes_beside_each_preset_and_spares_other_files() {
    let scratch = small_pack();
    scratch.write("pack/feedback.lua", "mine").expect(1, "convert pack --host bridge --dialect es100");
    assert!(scratch.read("pack/lut.lua").starts_with("return {") && scratch.read("pack/feedback.lua") == "mine");
    scratch.write("pack/lut.slang", "broken").write("pack/history.lua", "mine");
    scratch.expect(2, "convert pack --host bridge --select history");
    scratch.expect(1, "convert pack --host bridge --select lut");
    assert!(!scratch.path("pack/lut.lua").exists() && scratch.read("pack/history.lua") == "mine");
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_c_library_gives_the_same_data_inside_love_and_leaks_nothing() {
    use shaderfx::Format;
    use shaderfx::harness::{Game, Love, Mode};

    let scratch = small_pack();
    scratch.expect(0, "convert pack/lut.slangp --host bridge --dialect es100");
    let game = Game::new(include_str!("bridge.lua")).unwrap();
    scratch.write("one.zip", zip([("a.slang", gain_shader("0.5")), ("a.slangp", preset(&["a.slang"]))]));
    let paths = json!({"library": c_library::path(), "zipped": scratch.path("one.zip"), "preset": scratch.path("pack/lut.slangp"), "failing": scratch.path("pack/feedback.slangp")});
    game.write_data("paths.lua", &paths).unwrap();
    // glibc counts the chunks in its thread caches as in use.
    let love = Love::headless().unwrap();
    let output =
        love.command(game.path(), Mode::Gl3).env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [artifact, failing, zipped, null, growth] = &lines[..] else { panic!("{printed}") };
    assert_eq!(
        format!("return {}\n", String::from_utf8(Format::Lua.value(artifact)).unwrap()),
        scratch.read("pack/lut.lua")
    );
    assert!(text(failing, "error").starts_with("feedback.slang:11: ") && text(null, "error").contains("null"));
    assert!(text(zipped, "error").contains("shaderfx extract"));
    // The smallest chunk is 32 bytes, so this is less than one for every two calls.
    assert!(growth.as_i64().unwrap() < 16_000, "1,000 calls kept {growth} bytes");
}

#[cfg(target_os = "linux")]
#[test]
fn the_c_library_exports_two_functions() {
    let listing = Command::new("nm")
        .args(["--dynamic", "--defined-only", "--just-symbols"])
        .arg(c_library::path())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(listing.stdout).unwrap(), "librashader_free_string\nlibrashader_translate_preset\n");
}

#[test]
fn the_c_library_loads_and_answers_on_this_system() {
    let scratch = small_pack();
    let path = CString::new(scratch.path("pack/lut.slangp").to_str().unwrap()).unwrap();
    // SAFETY: these are the types of docs/bridge.md, and the result is read before it is freed.
    let artifact: Value = unsafe {
        let library = libloading::Library::new(c_library::path()).unwrap();
        let translate =
            library.get::<extern "C" fn(*const c_char, c_int) -> *mut c_char>("librashader_translate_preset");
        let free = library.get::<extern "C" fn(*mut c_char)>("librashader_free_string").unwrap();
        let result = translate.unwrap()(path.as_ptr(), 0);
        let artifact = serde_json::from_slice(CStr::from_ptr(result).to_bytes()).unwrap();
        free(result);
        artifact
    };
    scratch.expect(0, "convert pack/lut.slangp --host bridge --format json");
    assert_eq!(artifact, scratch.json("pack/lut.json"));
}
