//! A pass computes the texel that it needs of another, which then is not drawn.

use shaderfx::harness::{Scene, Shown, Size};

use super::{Outputs, create_scene, create_shader, list_devices};

/// The offset keeps the middle pixel off the edge of a texel, where either texel is right.
const GRADE: &str = "void main() { colour = texture(Source, uv + 0.0013) * block.GAMMA * vec4(uv, 0.4, 1.0) - 0.1; }";
/// It shows the rounding and the clamping of its input.
const AMPLIFY: &str = "void main() { colour = texture(Source, uv) * 9.0 - 1.0; }";
const SHRINK: &str = "void main() { colour = texture(Source, uv * 1.2 - 0.1003) + 0.1; }";

fn create_outputs(presets: &[(&str, &str)]) -> Outputs {
    let with_mode = GRADE.replace("colour =", "if (block.MODE > 0.5) colour = uv.yxxy; else colour =");
    let shaders = [("grade", &*with_mode), ("amplify", AMPLIFY), ("shrink", SHRINK)];
    let shaders = shaders.map(|(name, code)| (format!("{name}.slang"), create_shader(code)));
    let common = "shader0 = grade.slang\nfilter_linear0 = false\nfilter_linear1 = false\n";
    let presets = presets.iter().map(|(name, keys)| (format!("{name}.slangp"), format!("{common}{keys}")));
    Outputs::new(&Vec::from_iter(presets.chain(shaders)))
}

#[test]
fn a_fused_pass_keeps_the_rounding_and_the_border() {
    let large = "shaders = 2\nshader1 = shrink.slang\nscale_type0 = absolute\nscale_x0 = 2001\nscale_y0 = 1801\n";
    let outputs = create_outputs(&[
        ("same-size", "shaders = 2\nshader1 = amplify.slang\nscale_type0 = viewport"),
        ("border", large),
        ("edge", &format!("{large}wrap_mode1 = clamp_to_edge")),
    ]);
    let names = ["same-size", "border", "edge"].map(String::from);
    for name in &names {
        assert_eq!(outputs.list_rewrites(name, "glsl330"), ["computes the texel that it needs of pass 0"], "{name}");
    }
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &names, &create_scene()));
    let device = &list_devices()[0];
    outputs.assert_draw_alike(device, &names, &Scene { values: vec![("MODE".into(), 1.0)], ..create_scene() });
    outputs.assert_draw_alike(device, &names[..1], &Scene { shown: Shown::Pass { number: 0 }, ..create_scene() });
}

#[test]
fn a_writer_that_is_smaller_filtered_or_kept_is_not_fused() {
    let two_passes = "shaders = 2\nshader1 = shrink.slang\n";
    let cases = [
        ("smaller", format!("{two_passes}scale_type0 = source")),
        ("repeated", format!("{two_passes}scale_type0 = viewport\nwrap_mode1 = repeat")),
        ("other-frames", format!("{two_passes}scale_type0 = viewport\nframe_count_mod0 = 2")),
        ("half-floats", format!("{two_passes}scale_type0 = viewport\nfloat_framebuffer0 = true")),
    ];
    let outputs = create_outputs(&cases.each_ref().map(|(name, keys)| (*name, &**keys)));
    cases.iter().for_each(|(name, _)| assert!(outputs.list_rewrites(name, "glsl330").is_empty(), "{name}"));
}

#[test]
fn an_oversized_last_pass_draws_only_what_the_viewport_shows() {
    let outputs = create_outputs(&[("a", "shaders = 1\nscale_type0 = absolute\nscale_x0 = 2001\nscale_y0 = 1801")]);
    assert_eq!(outputs.list_rewrites("a", "glsl330"), ["draws only the pixels that the viewport shows"]);
    list_devices().iter().for_each(|device| outputs.assert_draw_alike(device, &["a".into()], &create_scene()));
    // On these the author's pass is drawn: one has its size, and one is larger.
    for size in [Size { width: 2001, height: 1801 }, Size { width: 2100, height: 1900 }] {
        let scene = Scene { sizes: vec![size], frames: 1, ..create_scene() };
        outputs.assert_draw_alike(&list_devices()[0], &["a".into()], &scene);
    }
}
