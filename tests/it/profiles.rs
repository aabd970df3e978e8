//! What presets need, and `--profile`.

use std::time::Duration;

use serde_json::{Value, json};
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, Mode, Scene, Size};

use crate::support::{Scratch, gain_shader, png, preset, project, shader};

/// A pack of one preset, whose first pass has this code and these keys, and whose second copies.
fn pack(code: &str, keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/a.slangp", preset(&["a.slang", "copy.slang"]) + keys).write("p/t.png", png([9; 4]));
    scratch.write("p/a.slang", shader(code)).write("p/copy.slang", gain_shader("1.0"));
    scratch
}

const COPY: &str = "void main() { colour = texture(Source, uv); }";

fn result(scratch: &Scratch, options: &str) -> Value {
    let printed = scratch.expect(0, &format!("check p --allow all --allow-failures --format json {options}")).stdout;
    let report: Value = serde_json::from_str(&printed).unwrap();
    report["presets"][0]["dialects"].as_object().unwrap().values().next().unwrap().clone()
}

/// What each reason for not fitting is about.
fn reasons(scratch: &Scratch, profile: &str) -> Vec<String> {
    let result = result(scratch, &format!("--profile {profile}"));
    let messages = result["diagnostics"].as_array().unwrap().iter().map(|found| found["message"].as_str().unwrap());
    let reasons: Vec<String> = messages.map(|message| message.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(result["status"], if reasons.is_empty() { "ok" } else { "unfit" }, "{result}");
    reasons
}

#[track_caller]
fn assert_fits_only(scratch: &Scratch, fits: &str, lacks: &str, reason: &str) {
    assert_eq!(reasons(scratch, fits), [""; 0]);
    assert_eq!(reasons(scratch, lacks), [reason]);
}

#[test]
fn the_report_and_the_artifact_have_the_needs() {
    let code = "layout(set = 0, binding = 2) uniform sampler2D OriginalHistory2;
void main() { colour = texture(Source, uv) + dFdx(texture(OriginalHistory2, uv)) * block.SourceSize.x; }";
    let scratch = pack(code, "float_framebuffer0 = true\nmipmap_input1 = true\n");
    scratch.expect(0, "convert p --dialect es100 --format json -o out");
    let needs = &scratch.json("out/es100/a.json")["needs"];
    assert_eq!(*needs, scratch.json("out/report.json")["presets"][0]["dialects"]["es100"]["needs"]);
    let expected = json!({
        "vertex_vectors": 0, "fragment_vectors": 1, "varyings": 1, "samplers": 2, "derivatives": true,
        "appendix_a": true, "formats": ["rgba16f", "rgba8"], "mipmaps": true, "history": 2,
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(needs[key], *value, "{key}"));

    let memory = &result(&scratch, "--dialect es100 --input-size 4x2 --size 10x10")["needs"]["memory"];
    let inputs = 3 * 4 * 2 * 4;
    let levels = (8 + 2 + 1) * 8;
    let screen = 10 * 10 * 4;
    assert_eq!(*memory, json!({"input": [4, 2], "viewport": [10, 10], "bytes": inputs + levels + screen, "side": 10}));
}

#[test]
fn what_appendix_a_forbids_gets_a_fallback() {
    let with = |body: &str| pack(&format!("void main() {{ colour = texture(Source, uv); {body} }}"), "");
    assert_eq!(reasons(&with("for (int i = 0; i < 3; i++) colour[i] *= colour.a;"), "webgl1"), [""; 0]);
    for body in ["while (colour.r > 0.1) colour *= 0.5;", "colour[int(uv.x * 3.0)] = 0.0;"] {
        let scratch = with(body);
        assert_eq!(reasons(&scratch, "webgl1"), [""; 0]);
        scratch.expect(0, "convert p -o out --dialect es100 --format json");
        let pass = &scratch.json("out/es100/a.json")["passes"][0];
        let keeps_it = |entry: &Value| {
            scratch.json(&format!("out/{}", entry["program"].as_str().unwrap()))["needs"]["appendix_a"].clone()
        };
        assert_eq!([keeps_it(pass), keeps_it(&pass["fallback"])], [false, true]);
    }
}

#[test]
fn love_takes_its_share_of_the_units() {
    let with = |count: usize| {
        let declared =
            (1..count).map(|age| format!("layout(binding = {}) uniform sampler2D OriginalHistory{age};\n", age + 1));
        let sum: String = (1..count).map(|age| format!(" + texture(OriginalHistory{age}, uv)")).collect();
        pack(&format!("{}void main() {{ colour = texture(Source, uv){sum}; }}", declared.collect::<String>()), "")
    };
    assert_fits_only(&with(7), "gles2", "gl21", "texture units");
    assert_fits_only(&with(8), "gles3", "gles2", "texture units");
}

#[test]
fn emulated_border_wrap_takes_a_uniform_vector() {
    let code = "void main() { colour = texture(Source, uv * block.SourceSize.x); }";
    let with = |keys| {
        let scratch = pack(code, keys);
        scratch.write("tiny.toml", "fragment_vectors = 1");
        reasons(&scratch, "tiny.toml")
    };
    assert_eq!(with("wrap_mode0 = clamp_to_edge"), [""; 0]);
    assert_eq!(with(""), ["fragment uniform vectors"]);
}

#[test]
fn features_and_formats() {
    assert_fits_only(
        &pack("void main() { colour = fwidth(texture(Source, uv)); }", ""),
        "gl21",
        "gles2",
        "derivatives",
    );
    // The fallback works out the level by itself.
    assert_fits_only(&pack(COPY, "mipmap_input1 = true"), "webgl1", "gles2", "derivatives");
    // Two planes take two texture units, and one takes one.
    assert_fits_only(&pack(COPY, "float_framebuffer0 = true"), "pi-4", "gl21", "texture units");
    assert_eq!(reasons(&pack(COPY, "srgb_framebuffer0 = true"), "gl21"), [""; 0]);
    assert_fits_only(&pack(COPY, "scale_type0 = source\nscale0 = 7"), "gles2", "gles3", "texture size");
    let mipmapped = "scale_type0 = viewport\nfloat_framebuffer0 = true\nmipmap_input1 = true";
    assert_fits_only(&pack(COPY, mipmapped), "pi-4", "gles3", "texture size");
    let tiled = "layout(binding = 2) uniform sampler2D T;\nvoid main() { colour = texture(T, uv * 9.0); }";
    assert_eq!(reasons(&pack(tiled, "textures = T\nT = t.png\nT_wrap_mode = repeat"), "gles2"), [""; 0]);

    let float = pack(COPY, "float_framebuffer0 = true");
    float.write("phone.toml", "base = \"gles3\"\nformats = [\"rgba8\", \"rgba16f\"]\nmemory_mib = 16");
    float.write("no-bytes.toml", "base = \"gles3\"\nformats = [\"r8\"]");
    assert_fits_only(&float, "phone.toml", "no-bytes.toml", "target format");
    assert_eq!(reasons(&float, "phone.toml --size 2048x2048"), ["memory"]);
}

#[test]
fn convert_leaves_out_what_one_profile_cannot_run() {
    let scratch = pack("void main() { colour = fwidth(texture(Source, uv)); }", "");
    scratch.write("p/b.slangp", preset(&["copy.slang"]));
    scratch.expect(0, "convert p -o out --profile gles3");
    assert!(scratch.path("out/es300/a.lua").exists() && !scratch.path("out/es100").exists());
    let run = scratch.expect(0, "convert p -o out --profile gles3 --profile gles2");
    assert!(run.stdout.contains("left out: a.slangp: derivatives"), "{run:?}");
    let artifacts: Vec<String> = scratch.tree("out").into_keys().filter(|path| path.starts_with("es")).collect();
    assert_eq!(artifacts, ["es100/b.lua", "es300/b.lua"]);
    scratch.expect(1, "check p --profile gles2");
}

#[test]
fn a_bad_profile_is_an_error_with_its_line() {
    let scratch = pack(COPY, "");
    for line in ["varying = 8", "varyings = -1", "formats = [\"rgb\"]", "base = \"gles9\"", "dialect ="] {
        let run =
            scratch.write("d.toml", format!("# A device.\n{line}\n")).expect(2, "convert p -o out --profile d.toml");
        assert!(run.stderr.contains("d.toml:2: bad profile"), "{run:?}");
    }
    assert!(scratch.expect(2, "check p --profile gles4").stderr.contains("`gles4` is not gles2, webgl1, gles3, gl21"));
    assert!(scratch.expect(2, "check p --profile gles2 --dialect glsl330").stderr.contains("needs es100"));
    assert!(!scratch.path("out").exists());
}

/// What a device lacks is hidden from the player, and what is left of this driver runs the programs.
#[test]
fn the_player_draws_just_what_fits_each_profile() {
    let floats = "r16f rg16f rgba16f r32f rg32f rgba32f";
    let es_2 = format!("native srgba8 rgb10a2 {floats}");
    let devices = [
        ("gles2", Dialect::Es100, format!("{es_2} r8 rg8 fullnpot clampzero shaderderivatives")),
        ("mali-450", Dialect::Es100, es_2),
        ("pi-4", Dialect::Es300, floats.to_owned()),
        ("adreno-306", Dialect::Es300, String::new()),
        ("adreno-630", Dialect::Es300, String::new()),
        ("mali-g31", Dialect::Es300, String::new()),
    ];
    let scratch = Scratch::new();
    let corpus = project("corpus/runtime");
    let run = |words: &[&str]| scratch.run(&[words, &[corpus.to_str().unwrap()]].concat());
    assert_eq!(run(&["convert", "-o", "out", "--dialect", "es100,es300"]).code, 0);
    let love = Love::headless().unwrap();
    let folder = scratch.path("out");
    let mut verdicts = Vec::new();
    for (profile, dialect, lacking) in devices {
        let report = run(&["check", "--profile", profile, "--format", "json", "--size", "32x32"]).stdout;
        let report: Value = serde_json::from_str(&report).unwrap();
        let presets = report["presets"].as_array().unwrap();
        let jobs = presets.iter().map(|preset| Job {
            preset: preset["path"].as_str().unwrap().into(),
            dialect,
            scene: Scene {
                frames: 1,
                ..Scene::new(vec![project("tests/frames/0.png")], Size { width: 32, height: 32 })
            },
            without: lacking.split_whitespace().map(String::from).collect(),
        });
        let batch = Batch { love: &love, mode: Mode::of_dialect(dialect), folder: &folder, time_limit: Duration::MAX };
        let compare = |index: usize, drawn: Result<_, String>| {
            let fits = presets[index]["dialects"][dialect.name()]["status"] == "ok";
            assert_eq!(drawn.is_ok(), fits, "{profile}, {}: {:?}", presets[index], drawn.err());
            verdicts.push(fits);
            Ok(())
        };
        batch.draw(&jobs.collect::<Vec<_>>(), compare).unwrap();
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn too_many_constants_do_not_fit_a_driver_that_they_crash() {
    let terms: String = (0..900).map(|number| format!("colour = colour * uv.x + {number}.5;\n")).collect();
    assert_fits_only(&pack(&format!("void main() {{ {terms} }}"), ""), "mali-g31", "adreno-630", "constants");
}

#[test]
fn a_long_vertex_stage_does_not_fit_a_driver_that_cannot_compile_it() {
    let source = std::fs::read_to_string(project("tests/player/presets/long-vertex.slang")).unwrap();
    let scratch = pack(COPY, "");
    assert!(reasons(scratch.write("p/a.slang", &source), "mali-450").is_empty());
    scratch.write("p/a.slang", source.replace("REPEAT(varyings", "REPEAT(REPEAT(varyings").replace(";)))", ";))))"));
    assert_fits_only(&scratch, "pi-4", "mali-450", "vertex instructions");
}
