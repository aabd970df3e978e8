//! Seeded blocks that use the whole grammar, but for `sin` and `cos`, whose last bit depends on the C library.

use fastrand::Rng;

/// A capital letter after `$` stands for one of that letter's forms. The first few of each list have none.
#[rustfmt::skip]
fn forms(kind: char) -> (usize, &'static [&'static str]) {
    match kind {
        'F' => (9, &[
            "uniform_float(u)", "quad_tex_rect().z",
            "f", "COLOR.r", "COLOR.a", "0.1", "3.5", "w.y", "1e3", "($F + $F)", "($F - $F)", "$F * $F", "$F / $F",
            "-($F)", "floor($F)", "ceil($F)", "abs($F)", "sqrt($F)", "min($F, $F)", "max($F, $F)", "clamp($F, $F, $F)",
            "mix($F, $F, $F)", "float($I)", "($B ? $F : $F)", "($V).x", "($I + $F)",
        ]),
        'I' => (5, &[
            "n", "2", "7", "-3", "2000000011", "($I + $I)", "($I - $I)", "$I * $I", "($I / (n + 1))", "($I % (n - 1))",
            "int($F)", "min($I, $I)", "clamp($I, $I, $I)", "($B ? $I : $I)",
        ]),
        'B' => (4, &[
            "b", "true", "has_texel_size()", "has_uniform(u)", "($F < $F)", "($F >= $F)", "($I == $I)", "($I != $I)",
            "!($B)", "($B && $B)", "($B || $B)", "($B ^^ $B && $B)",
        ]),
        'V' => (6, &[
            "w", "COLOR.zw", "texel_size()", "quad_origin()", "quad_axis_y()", "uniform_vec2(u)", "vec2($F, $F)",
            "vec2($F)", "($V + $V)", "($V * ($F))", "($F / $V)", "mix($V, $V, $F)", "floor($V)", "($B ? $V : $V)",
        ]),
        _ => (17, &[
            "strip_q(n, $F);", "strip_clip(vec4($V, $V));",
            "f = $F;", "f *= $F;", "n += $I;", "n--;", "b = $B;", "w = $V;", "w.y -= $F;", "p.color = vec4($V, $F, $F);",
            "p.offset_color = vec3($F, $V);", "p.screen_offset = $V; submit_quad(p);", "p.blend = ADD;",
            "p.tev = LUMA_RAMP;", "strip_uv(n, $V);", "strip_color(1, vec4($V, $V));", "submit_strip_shaded(p, n);",
            "if ($B) { $S $S } else { $S }", "for (int i = 0; i < 3 && $B; i++) { n += i; $S $S }",
            "{ float f = $F; pass p; $S $S submit_quad(p); }", "if ($B) { $S }",
        ]),
    }
}

fn expand(rng: &mut Rng, text: &str, depth: usize) -> String {
    let mut parts = text.split('$');
    let mut expanded = parts.next().unwrap().to_owned();
    for part in parts {
        let (leaves, forms) = forms(part.chars().next().unwrap());
        let form = forms[rng.usize(..if depth > 3 { leaves } else { forms.len() })];
        expanded += &expand(rng, form, depth + 1);
        expanded += &part[1..];
    }
    expanded
}

pub fn body(seed: u64) -> String {
    let start = "float f = COLOR.g; int n = int(9.0 * COLOR.b); bool b = f < 0.5; vec2 w = COLOR.xy; pass p;\n";
    let step = "$S\np.color = vec4(f, n, w); p.luma_gain = $F; submit_quad(p);\n";
    format!("{start}{}", expand(&mut Rng::with_seed(seed), &step.repeat(8), 0))
}

/// Clips strips of any shape, and upright rectangles, with and without `strip_q`.
pub fn generate_clipped_strips(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = String::from("pass p; p.texture_repeat = true;\n");
    for _ in 0..6 {
        let [left, top, right, bottom] = [0..4, 0..4, 3..10, 3..10].map(|range| rng.i32(range));
        text += &format!("strip_clip(vec4({left}, {top}, {right}, {bottom}) + COLOR);\n");
        let (is_rectangle, has_q) = (rng.bool(), rng.bool());
        let count = if is_rectangle { 4 } else { rng.usize(3..=16) };
        let coordinates: [i32; 32] = std::array::from_fn(|_| rng.i32(-2..12));
        for index in 0..count {
            let (x, y) = if is_rectangle { (index / 2, 2 + index % 2) } else { (2 * index, 2 * index + 1) };
            let (x, y) = (coordinates[x], coordinates[y]);
            text += &format!("strip_position({index}, vec2({x}, {y})); strip_uv({index}, COLOR.xy * {index});\n");
            text += &format!("strip_color({index}, COLOR * {x});\n");
            if has_q {
                text += &format!("strip_q({index}, COLOR.a + {});\n", rng.i32(1..5));
            }
        }
        text += &format!("submit_strip{}(p, {count});\n", if rng.bool() { "_shaded" } else { "" });
    }
    text
}
