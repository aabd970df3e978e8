//! Each rewrite of the optimiser happens, and draws what `--no-optimize` draws.

mod fusion;
mod random;

use image::Rgb;
use serde_json::Value;
use shaderfx::Dialect;
use shaderfx::harness::{Mode, Scene, Shown, Size, psnr};

use crate::support::{Scratch, assert_mentions, project, shader};
use crate::target_formats::{Device, draw_presets};

const MIN_DECIBELS: f64 = 45.0;
/// At an odd size, the middle row and column lie on the edges of texels, where either texel is right.
const MAX_DIFFERING_SHARE: f64 = 0.01;

const GAMMA_TAPS: &str = "
vec3 decode(vec3 c) { return pow(c + 0.1, vec3(block.GAMMA)) + sin(c); }
void main() {
    vec2 at = uv + (uv - 0.5) * dot(uv - 0.5, uv - 0.5) * 0.6;
    vec3 sum = vec3(0.0);
    for (int i = -3; i <= 3; i++) sum += decode(texture(Source, at + vec2(i, i / 2) * block.SourceSize.zw).rgb) * (uv.x + float(i * i));
    colour = vec4(sum / 50.0, 1.0);
    if (block.MODE > 0.5) colour = colour.gbra;
}";

const EDGE_RULES: &str = "
float luma(int x, int y) { return dot(texture(Source, uv + vec2(x, y) * block.SourceSize.zw).rgb, vec3(0.3, 0.6, 0.1)); }
void main() {
    vec2 within = fract(uv * block.SourceSize.xy);
    colour = vec4(within, 0.0, 1.0);
    for (int i = 0; i < 4; i++) {
        int x = i % 2 * 2 - 1, y = i / 2 * 2 - 1;
        bool is_edge = abs(luma(x, 0) - luma(0, y)) + 0.013 < abs(luma(2 * x, y) - luma(x, 2 * y));
        if (is_edge && dot(within - 0.5, vec2(x, y)) > 0.31) colour.rgb = vec3(0.25 * float(i), block.GAMMA / 4.0, 1.0);
    }
}";

const COLUMN_MASK: &str = "
void main() {
    float mask = 0.0;
    for (int i = 1; i <= 16; i++) mask += pow(abs(sin(gl_FragCoord.x * float(i) * 0.05)) + 0.01, block.GAMMA) / 16.0;
    colour = texture(Source, uv) * mask;
}";

const SEPARABLE_FILTER: &str = "
void main() {
    vec2 at = uv * block.SourceSize.xy, cell = floor(at);
    colour = vec4(0.0);
    for (int y = -2; y <= 2; y++) {
        vec4 row = vec4(0.0);
        for (int x = -4; x <= 4; x++) {
            float offset = at.x - cell.x - 0.5 - float(x);
            row += texture(Source, (cell + vec2(x, y) + 0.5) * block.SourceSize.zw) * max(1.0 - abs(offset) / 5.0, 0.0);
        }
        colour += row * (0.04 - 0.01 * abs(at.y - cell.y - 0.5 - float(y)));
    }
}";

const VIGNETTE: &str = "
void main() {
    float shade = 0.0;
    for (int i = 1; i <= 24; i++) shade += pow(distance(uv, vec2(i) / 25.0) + 0.01, block.GAMMA) / 12.0;
    colour = texture(Source, uv) * shade;
}";

const FLICKER: &str = "
void main() {
    float level = 0.0;
    for (int i = 1; i <= 16; i++) level += sin(float(block.FrameCount % 8u) * float(i) * 0.1) / 32.0;
    if (uv.x + uv.y > 1.7) discard;
    colour = texture(Source, uv) * (uv.x + level);
}";

const CENTERED_TAPS: &str = "
void main() {
    colour = vec4(0.0);
    for (int i = -4; i <= 4; i++) colour += texture(Source, uv + vec2(float(i) * (1.0 + block.MODE), 0.0) * block.SourceSize.zw) / 9.0;
}";

fn create_shader(code: &str) -> String {
    let parameters = "#pragma parameter GAMMA \"Gamma\" 2.2 1 3\n#pragma parameter MODE \"Mode\" 0 0 1\n";
    shader(&[parameters, code].concat()).replace("uint FrameCount;", "uint FrameCount; float GAMMA; float MODE;")
}

/// The same pack twice: optimised, and not.
struct Outputs([Scratch; 2]);

impl Outputs {
    fn new(files: &[(String, String)]) -> Self {
        Self(["", " --no-optimize"].map(|option| {
            let scratch = Scratch::new();
            files.iter().for_each(|(name, text)| _ = scratch.write(&format!("pack/{name}"), text));
            scratch.expect(0, &format!("convert pack -o out{option}"));
            scratch
        }))
    }

    fn with_one_pass(cases: &[(&str, &str, &str)]) -> Self {
        let create_files = |&(name, code, keys): &(&str, &str, &str)| {
            let preset = format!("shaders = 1\nshader0 = {name}.slang\n{keys}\n");
            [(format!("{name}.slang"), create_shader(code)), (format!("{name}.slangp"), preset)]
        };
        Self::new(&Vec::from_iter(cases.iter().flat_map(create_files)))
    }

    /// Optimised, and not.
    fn get_needs(&self, name: &str, dialect: Dialect) -> [Value; 2] {
        self.0.each_ref().map(|scratch| {
            let report = scratch.json("out/report.json");
            let preset =
                report["presets"].as_array().unwrap().iter().find(|own| own["path"] == format!("{name}.slangp"));
            preset.unwrap()["dialects"][dialect.name()]["needs"].clone()
        })
    }

    fn is_cheaper(&self, name: &str, dialect: Dialect) -> bool {
        let [optimized, plain] = self.get_needs(name, dialect);
        optimized["cost"].as_f64() < plain["cost"].as_f64()
    }

    fn list_rewrites(&self, name: &str, dialect: &str) -> Vec<String> {
        let rewrites = self.0[0].inspect(&format!("pack/{name}.slangp --dialect {dialect}"))["cost"]["rewrites"].take();
        rewrites.as_array().into_iter().flatten().map(|own| own["description"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn assert_draw_alike(&self, device: &Device, names: &[String], scene: &Scene) {
        let [optimized, plain] = self.0.each_ref().map(|scratch| draw_presets(scratch, device, names, scene));
        for ((name, optimized), plain) in names.iter().zip(optimized).zip(plain) {
            assert!(plain.pixels().any(|pixel| *pixel != plain[(0, 0)]), "{name} is blank");
            let differs =
                |(first, second): &(&Rgb<u8>, &Rgb<u8>)| (0..3).any(|index| first[index].abs_diff(second[index]) > 2);
            let share =
                optimized.pixels().zip(plain.pixels()).filter(differs).count() as f64 / plain.pixels().len() as f64;
            let (decibels, source) = (psnr(&optimized, &plain), self.0[0].read(&format!("pack/{name}.slangp")));
            assert!(
                decibels >= MIN_DECIBELS && share <= MAX_DIFFERING_SHARE,
                "{name} on {device:?}: {decibels:.1} dB and {share:.3} with {:?}\n{source}",
                scene.values
            );
        }
    }
}

/// It ends at an odd size, after a resize.
fn create_scene() -> Scene {
    let frames = (0..3).map(|index| project(&format!("tests/frames/{index}.png")));
    let sizes = vec![Size { width: 200, height: 150 }, Size { width: 331, height: 293 }];
    Scene { sizes: sizes.clone(), frames: 3, ..Scene::new(frames.collect(), sizes[0]) }
}

fn list_devices() -> Vec<Device> {
    Vec::from_iter(Mode::ALL.map(|mode| (mode, mode.dialects()[0], Vec::new())))
}

#[test]
fn each_value_is_computed_at_its_rate() {
    let cases = [
        ("texel", GAMMA_TAPS, "each texel of Source"),
        ("cell", EDGE_RULES, "each texel of Source"),
        ("column", COLUMN_MASK, "each column"),
        ("row", &COLUMN_MASK.replace("gl_FragCoord.x", "uv.y * 300.0"), "each row"),
        ("separable", SEPARABLE_FILTER, "each column and each row of Source"),
        ("pixel", VIGNETTE, "each pixel"),
        ("frame", FLICKER, "the whole target"),
    ];
    let outputs = Outputs::with_one_pass(&cases.map(|(name, code, _)| (name, code, "filter_linear0 = false")));
    for (name, _, domain) in cases {
        let tables = &outputs.0[0].inspect(&format!("pack/{name}.slangp"))["cost"]["tables"];
        assert!(
            tables.as_array().is_some_and(|own| own.iter().any(|table| table["domain"] == domain)),
            "{name}: {tables}"
        );
        assert!(Dialect::ALL.into_iter().all(|dialect| outputs.is_cheaper(name, dialect)), "{name}");
    }
    let names = cases.map(|(name, ..)| name.to_owned());
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &names, &create_scene()));
    // The first keeps the tables in use, and the second breaks an assumption.
    for values in [vec![("GAMMA".into(), 1.4)], vec![("MODE".into(), 1.0), ("GAMMA".into(), 1.0)]] {
        outputs.assert_draw_alike(&list_devices()[0], &names, &Scene { values, ..create_scene() });
    }
    let without_floats = (Mode::Es3, Dialect::Es300, vec!["rgba16f"]);
    outputs.assert_draw_alike(&without_floats, &names, &create_scene());
    assert_mentions(&outputs.0[0].expect(0, "inspect pack/cell.slangp").stdout, &["each texel of Source      rgba8"]);
}

#[test]
fn reads_at_the_centres_of_texels_lose_their_filter() {
    let keys = "filter_linear0 = true\nscale_type0 = source";
    let between = CENTERED_TAPS.replace("float(i) * (1.0", "float(i) * (1.5");
    let outputs = Outputs::with_one_pass(&[("centered", CENTERED_TAPS, keys), ("between", &between, keys)]);
    assert!(outputs.is_cheaper("centered", Dialect::Glsl330) && !outputs.is_cheaper("between", Dialect::Glsl330));
    for values in [vec![], vec![("MODE".into(), 0.3)]] {
        let scene = Scene { values, ..create_scene() };
        list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &["centered".into()], &scene));
    }
}

#[test]
fn a_table_is_made_for_the_values_of_each_preset() {
    let code = GAMMA_TAPS.replace("void main() {", "void main() { if (block.MODE < 0.5) { colour = uv.xyxy; return; }");
    let outputs = Outputs::with_one_pass(&[("off", &code, ""), ("on", &code, "filter_linear0 = false\nMODE = 1")]);
    let has_tables = |name: &str| outputs.0[0].inspect(&format!("pack/{name}.slangp"))["cost"]["tables"].is_array();
    assert!(!has_tables("off"));
    assert!(has_tables("on"));
}

#[test]
fn a_value_that_16_bits_would_change_stays_in_the_pass_on_es() {
    let code = VIGNETTE.replace("texture(Source, uv) * shade", "texture(Source, uv + vec2(shade, 0.0))");
    let outputs = Outputs::with_one_pass(&[("warp", &code, "filter_linear0 = false")]);
    assert!(outputs.is_cheaper("warp", Dialect::Glsl330) && !outputs.is_cheaper("warp", Dialect::Es300));
}

#[test]
fn targets_share_textures_and_each_pass_can_still_be_shown() {
    let codes = [GAMMA_TAPS, "void main() { colour = texture(Source, uv).gbra; }"].map(create_shader);
    let keys = String::from_iter((0..5).map(|index| {
        format!("shader{index} = {}.slang\nscale_type{index} = viewport\nfilter_linear{index} = false\n", index.min(1))
    }));
    let files = [("0.slang", &codes[0]), ("1.slang", &codes[1]), ("a.slangp", &format!("shaders = 5\n{keys}"))];
    let outputs = Outputs::new(&files.map(|(name, text)| (name.to_owned(), text.clone())));
    let [optimized, plain] =
        outputs.get_needs("a", Dialect::Glsl330).map(|needs| needs["memory"]["bytes"].as_u64().unwrap());
    assert_eq!([optimized, plain].map(|bytes| bytes / (4 * 1920 * 1080)), [2, 5]);
    for shown in [Shown::Picture, Shown::Pass { number: 0 }, Shown::Pass { number: 1 }] {
        outputs.assert_draw_alike(&list_devices()[0], &["a".into()], &Scene { shown, ..create_scene() });
    }
}

#[test]
fn a_table_of_weights_decides_which_texels_they_are_for() {
    let code = "void main() {
        float offset = fract(uv.y * block.SourceSize.y - 0.5);
        colour = vec4(0.0);
        for (int i = -1; i <= 2; i++) {
            float x = offset - float(i), weight = 0.0;
            for (int k = 1; k <= 4; k++) weight += 0.15 * exp(-pow(abs(x) + 0.01, block.GAMMA) * float(k));
            colour += weight * max(texture(Source, uv - vec2(0.0, x * block.SourceSize.w)), 0.3 * uv.x);
        }
    }";
    let outputs = Outputs::with_one_pass(&[("a", code, "filter_linear0 = false")]);
    let tables = outputs.0[0].inspect("pack/a.slangp")["cost"]["tables"].take();
    assert_eq!([&tables[0]["domain"], &tables[1]["format"]], ["each row", "r32f"], "{tables}");
    // At three times the input's height, every third row lies where that `fract` jumps.
    let scene = Scene { sizes: vec![Size { width: 1280, height: 432 }], ..create_scene() };
    assert!(Dialect::ALL.into_iter().all(|dialect| outputs.is_cheaper("a", dialect)));
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &["a".into()], &scene));
}

#[test]
fn overlapping_taps_share_their_texels() {
    let code = "void main() {
        colour = vec4(0.0);
        for (int i = -20; i <= 20; i++)
            colour += texture(Source, uv + vec2(float(i) * block.GAMMA * 0.1, block.MODE) * block.SourceSize.zw) * (0.04 - 0.0015 * abs(float(i)));
    }";
    let vertical = code.replace("MODE) *", "MODE).yx *");
    let shaders = [("across", code), ("down", &vertical), ("copy", "void main() { colour = texture(Source, uv); }")];
    let linear = "filter_linear0 = true\nfilter_linear1 = true\nscale_type0 = source\nscale_type1 = source";
    let presets = [
        ("across", "shaders = 1\nshader0 = across.slang"),
        ("down", "shaders = 1\nshader0 = down.slang\nwrap_mode0 = repeat"),
        ("halved", "shaders = 2\nshader0 = copy.slang\nscale_x0 = 4\nshader1 = across.slang\nscale_x1 = 0.5"),
    ];
    let shader_files = shaders.map(|(name, code)| (format!("{name}.slang"), create_shader(code)));
    let preset_files = presets.map(|(name, keys)| (format!("{name}.slangp"), format!("{keys}\n{linear}\n")));
    let outputs = Outputs::new(&[shader_files, preset_files].concat());
    let names = presets.map(|(name, _)| name.to_owned());
    names.iter().for_each(|name| assert_eq!(outputs.list_rewrites(name, "glsl330"), ["reads Source with no filter"]));
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &names, &create_scene()));
    // The first only moves the taps. The others break an assumption.
    for (id, value) in [("GAMMA", 2.9), ("GAMMA", 30.0), ("MODE", 0.3)] {
        let scene = Scene { values: vec![(id.into(), value)], ..create_scene() };
        outputs.assert_draw_alike(&list_devices()[0], &names, &scene);
    }
}

#[test]
fn many_texels_of_a_table_are_summed_in_mediump_on_es() {
    let many = GAMMA_TAPS.replace("i = -3; i <= 3;", "i = -9; i <= 9;").replace("sum / 50.0", "sum / 1200.0");
    let thresholded = many.replace("sum / 1200.0", "step(600.0, sum)");
    let cases = [("many", &*many), ("few", GAMMA_TAPS), ("thresholded", &thresholded)];
    let outputs = Outputs::with_one_pass(&cases.map(|(name, code)| (name, code, "filter_linear0 = false")));
    assert_eq!(outputs.list_rewrites("many", "es300"), ["computes colours in mediump"]);
    for (name, dialect) in [("many", "glsl330"), ("few", "es300"), ("thresholded", "es300")] {
        assert!(outputs.list_rewrites(name, dialect).is_empty(), "{name} in {dialect}");
    }
    let scene = Scene { values: vec![("GAMMA".into(), 1.3)], ..create_scene() };
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &["many".into()], &scene));
}
