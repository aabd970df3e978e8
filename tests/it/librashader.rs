//! `check --librashader`, against that library itself.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use librashader_preprocess::ShaderSource;
use librashader_presets::{ShaderFeatures, ShaderPreset};
use librashader_reflect::back::targets::GLSL;
use librashader_reflect::front::SpirvCompilation;
use librashader_reflect::reflect::ReflectShader;
use librashader_reflect::reflect::cross::SpirvCross;
use librashader_reflect::reflect::presets::CompilePresetTarget;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset, shader};

/// What each of librashader's runtimes does before it needs a GPU.
fn load(path: &Path) -> Result<(), Box<dyn Error>> {
    let preset = ShaderPreset::try_parse(path, ShaderFeatures::all())?;
    let mut passes = Vec::new();
    for pass in preset.passes {
        passes.push(librashader_pack::PassResource {
            data: ShaderSource::load(pass.path, preset.features)?,
            meta: pass.meta,
        });
    }
    let textures = preset.textures.iter().map(|texture| &texture.meta);
    let (passes, semantics) =
        GLSL::compile_preset_passes::<SpirvCompilation, SpirvCross, Box<dyn Error>>(passes, textures)?;
    for (index, (_, mut shader)) in passes.into_iter().enumerate() {
        shader.reflect(index, &semantics)?;
    }
    Ok(())
}

/// Asserts that a report has a refusal for exactly the presets that librashader refuses, and returns their number.
fn assert_agrees(root: &Path, report: &Value) -> usize {
    let presets = report["presets"].as_array().unwrap();
    let with_passes = || presets.par_iter().filter(|preset| preset["dialects"]["glsl330"]["status"] != "skipped");
    let path = |preset: &Value| preset["path"].as_str().unwrap().to_owned();
    let has_refusal = |preset: &&Value| {
        let findings = preset["dialects"]["glsl330"]["diagnostics"].as_array().unwrap();
        findings.iter().any(|finding| finding["code"] == "librashader-refuses")
    };
    let ours: BTreeSet<String> = with_passes().filter(has_refusal).map(path).collect();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build().unwrap();
    let theirs = pool.install(|| with_passes().map(path).filter(|path| load(&root.join(path)).is_err()).collect());
    assert_eq!(ours, theirs);
    ours.len()
}

#[test]
fn refusals_and_differences_have_their_lines() {
    let scratch = Scratch::new();
    let gain = |pragma: &str| {
        let code = "layout(push_constant) uniform P { float GAIN; } p;\nvoid main() { colour = texture(Source, uv) * p.GAIN; }";
        shader(&format!("{pragma}\n{code}"))
    };
    let plain = preset(&["gain.slang"]);
    scratch.write("p/gain.slang", gain("#pragma parameter GAIN \"Gain\" 1 0 2 0.1")).write("p/lut.png", png([9; 4]));
    scratch.write("p/good.slangp", plain.clone() + "GAIN = 0.5\nscale_type0 = viewport\ntextures = L\nL = lut.png\n");
    let run = scratch.expect(0, "check p --librashader --dialect glsl330");
    assert!(!run.stdout.contains("librashader"), "{}", run.stdout);

    scratch.write("p/twice.slangp", plain.clone() + "GAIN = 0.5\nGAIN = 2\n");
    scratch.write("p/repeat.slangp", plain.clone() + "repeat_mode0 = repeat\n");
    scratch.write("p/word.slangp", plain + "\nfilter_linear0 = yes\n");
    scratch.write("p/case.slangp", "\n#reference \"missing/../good.slangp\"\n");
    let unused = "layout(binding = 2) uniform sampler2D Nothing;\nvoid main() { colour = texture(Source, uv); }";
    scratch.write("p/idle.slang", shader(unused)).write("p/idle.slangp", preset(&["idle.slang"]));
    scratch.write(
        "p/angle.slang",
        gain_shader("HALF").replace("#pragma stage vertex", "#include <half.inc>\n#pragma stage vertex"),
    );
    scratch.write("p/half.inc", "#define HALF 0.5").write("p/angle.slangp", preset(&["angle.slang"]));
    scratch.expect(0, "check p --librashader --dialect glsl330 --report report.json");
    let run = scratch.expect(1, "check p --librashader --dialect glsl330 --format github --allow all --deny librashader-refuses,librashader-differs");
    assert_mentions(
        &run.stdout,
        &[
            "twice.slangp,line=3,title=librashader-differs::librashader takes `GAIN` as 2.0, and RetroArch as 0.5",
            "repeat.slangp,line=2,title=librashader-differs::librashader takes `wrap_mode0` as Repeat",
            "word.slangp,line=4,title=librashader-refuses",
            "idle.slang,line=12,title=librashader-refuses::librashader refuses the preset: `Nothing` means nothing",
            "angle.slang,line=3,title=librashader-refuses",
        ],
    );
    assert!(assert_agrees(&scratch.path("p"), &scratch.json("report.json")) >= 3);
}

#[test]
#[ignore = "needs the official pack in SHADERFX_PACK"]
fn the_verdict_on_a_pack_is_the_librarys() {
    let pack = std::path::absolute(std::env::var_os("SHADERFX_PACK").expect("SHADERFX_PACK names a pack")).unwrap();
    let scratch = Scratch::new();
    let run =
        scratch.run(&["check", pack.to_str().unwrap(), "--librashader", "--dialect", "glsl330", "--format", "json"]);
    println!("librashader refuses {} presets", assert_agrees(&pack, &serde_json::from_str(&run.stdout).unwrap()));
}
