//! Each lowered operation, drawn over seeded operands in real LÖVE and compared with the value computed here.
//!
//! The input picture holds 32-bit operands, one set a column. Each case draws a row, with its result's bits in two
//! pixels a column.

use std::time::Duration;

use image::{RgbImage, RgbaImage};
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Job, Love, Mode, Scene, Size};

use crate::support::{Scratch, preset, shader};

const COLUMNS: u32 = 192;

/// Members of `block`, with the values that the preset gives them. Each is declared to lie from 0 to 1.
pub const PARAMETERS: [(&str, f32); 3] = [("INSIDE", 0.75), ("ABOVE", 123_457.25), ("BELOW", -300.5)];

/// What a case can use, by the same names in GLSL. `a` and `b` are any bits, and `s` and `t` the same as signed.
/// `i` and `j` are small, and `n` is a shift count. `x` and `y` are quarters from -32 to 32; `f` is any normal float.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    a: u32,
    b: u32,
    s: i32,
    t: i32,
    pub i: i32,
    pub j: i32,
    n: u32,
    x: f32,
    y: f32,
    f: f32,
}

const PRELUDE: &str = "
uvec4 bytes(int row) { return uvec4(texelFetch(Source, ivec2(gl_FragCoord.x * 0.5, row), 0) * 255.0 + 0.5); }
uint word(uvec4 v) { return v.x | v.y << 8 | v.z << 16 | v.w << 24; }
uint result() {
    uvec4 first = bytes(0), second = bytes(1);
    uint a = word(first), b = word(second), n = second.x % 32u;
    int s = int(a), t = int(b), i = int(first.x) * 3 - 384, j = int(second.x) - 128;
    float x = float(first.x) / 4.0 - 32.0, y = float(second.x) / 4.0 - 32.0;
    float f = uintBitsToFloat(a & 0x807fffffu | (first.y % 254u + 1u) << 23);
    int row = int(gl_FragCoord.y);
";
const ENDING: &str = "
    return 0u;
}
void main() {
    uint bits = result() >> (fract(gl_FragCoord.x * 0.5) < 0.5 ? 0 : 16);
    colour = vec4(bits & 255u, bits >> 8 & 255u, 0.0, 255.0) / 255.0;
}";

impl Operands {
    fn new([a, b]: [u32; 2]) -> Self {
        let low_a = (a & 255) as i32;
        let low_b = (b & 255) as i32;
        let f = f32::from_bits(a & 0x807f_ffff | ((a >> 8 & 255) % 254 + 1) << 23);
        let [x, y] = [low_a, low_b].map(|byte| byte as f32 / 4.0 - 32.0);
        Self { a, b, s: a as i32, t: b as i32, i: low_a * 3 - 384, j: low_b - 128, n: b % 32, x, y, f }
    }
}

fn words() -> Vec<[u32; 2]> {
    let edges = [0, 1, 2, 0x80, 0xffff, 0x1_0000, 0xff_ffff, 0x100_0001, 0x7fff_ffff, 0x8000_0000, u32::MAX];
    let mut words: Vec<_> = edges.iter().flat_map(|&a| edges.map(|b| [a, b])).collect();
    let mut random = fastrand::Rng::with_seed(4);
    words.resize_with(COLUMNS as usize, || [random.u32(..), random.u32(..) >> random.u32(..24)]);
    words
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Bits(u32),
    /// Within a rounding error or so.
    Near(f32),
    Undefined,
}

pub struct Case {
    /// What `code` calls.
    functions: String,
    /// A GLSL expression of type `uint`.
    code: String,
    expected: Box<dyn Fn(Operands) -> Value>,
}

impl Case {
    pub fn after(self, functions: String) -> Self {
        Self { functions, ..self }
    }
}

/// `None` where GLSL leaves the result undefined.
fn int<T: Into<i64>>(code: &str, expected: impl Fn(Operands) -> Option<T> + 'static) -> Case {
    let bits = move |operands| expected(operands).map_or(Value::Undefined, |value| Value::Bits(value.into() as u32));
    Case { functions: String::new(), code: format!("uint({code})"), expected: Box::new(bits) }
}

pub fn exact<T: Into<i64>>(code: &str, expected: impl Fn(Operands) -> T + 'static) -> Case {
    int(code, move |operands| Some(expected(operands)))
}

fn float(code: &str, expected: impl Fn(Operands) -> f32 + 'static) -> Case {
    let near = move |operands| {
        Some(expected(operands)).filter(|value| value.is_finite()).map_or(Value::Undefined, Value::Near)
    };
    Case { functions: String::new(), code: format!("floatBitsToUint({code})"), expected: Box::new(near) }
}

fn convert(cases: &[Case]) -> Scratch {
    let rows = cases.iter().enumerate().map(|(row, case)| format!("    if (row == {row}) return {};\n", case.code));
    let functions: String = cases.iter().map(|case| case.functions.as_str()).collect();
    let scratch = Scratch::new();
    let mut source = shader(&format!("{functions}{PRELUDE}{}{ENDING}", rows.collect::<String>()));
    let mut keys = preset(&["a.slang"]);
    for (name, value) in PARAMETERS {
        source = source.replace("} block;", &format!("float {name}; }} block;\n#pragma parameter {name} \"\" 0 0 1"));
        keys += &format!("{name} = {value}\n");
    }
    scratch.write("a.slang", source).write("a.slangp", keys).expect(0, "convert a.slangp -o out");
    let words = words();
    let input = RgbaImage::from_fn(COLUMNS, 2, |column, row| words[column as usize][row as usize].to_le_bytes().into());
    input.save(scratch.path("input.png")).unwrap();
    scratch
}

fn draw(scratch: &Scratch, dialect: Dialect, mode: Mode, without: &[&str], cases: &[Case]) {
    let without = without.iter().map(|&name| name.to_owned()).collect();
    let love = Love::headless().unwrap();
    let size = Size { width: 2 * COLUMNS, height: cases.len() as u32 };
    let scene = Scene { frames: 1, ..Scene::new(vec![scratch.path("input.png")], size) };
    let batch = Batch { love: &love, mode, folder: &scratch.path("out"), time_limit: Duration::from_secs(600) };
    let drawn = batch.draw(&[Job { preset: "a".into(), dialect, scene, without }], |_, outcome| {
        let wrong = wrong_values(&outcome.unwrap().picture, cases);
        assert!(wrong.is_empty(), "{dialect} in {mode}:\n{}", wrong.join("\n"));
        Ok(())
    });
    drawn.unwrap();
}

/// The first wrong value of each case.
fn wrong_values(picture: &RgbImage, cases: &[Case]) -> Vec<String> {
    let wrong = (0..).zip(cases).filter_map(|(row, case)| {
        (0..).zip(words()).find_map(|(column, words)| {
            let [low, high] = [0, 1].map(|half| picture.get_pixel(2 * column + half, row).0);
            let bits = u32::from_le_bytes([low[0], low[1], high[0], high[1]]);
            let operands = Operands::new(words);
            let expected = (case.expected)(operands);
            let is_right = match expected {
                Value::Bits(expected) => bits == expected,
                Value::Near(expected) => (f32::from_bits(bits) - expected).abs() <= 2e-5 * expected.abs().max(1.0),
                Value::Undefined => true,
            };
            (!is_right).then(|| {
                format!(
                    "{}{} gives {bits} ({}), not {expected:?}, for {operands:?}",
                    case.functions,
                    case.code,
                    f32::from_bits(bits)
                )
            })
        })
    });
    wrong.collect()
}

pub fn check(cases: &[Case]) {
    let scratch = convert(cases);
    Mode::ALL.into_iter().for_each(|mode| draw(&scratch, mode.dialects()[0], mode, &[], cases));
    if scratch.read("out/es100/a.lua").contains("fallback=") {
        draw(&scratch, Dialect::Es100, Mode::Es2, &Job::NOT_ON_THE_WEB, cases);
    }
}

/// The remainder with the divisor's sign.
fn modulo(a: i32, b: i32) -> Option<i32> {
    a.checked_rem(b).map(|rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
}

fn wide_cases() -> Vec<Case> {
    vec![
        exact("a + b", |o| o.a.wrapping_add(o.b)),
        exact("a - b", |o| o.a.wrapping_sub(o.b)),
        exact("a * b", |o| o.a.wrapping_mul(o.b)),
        exact("-s", |o| o.s.wrapping_neg()),
        int("a / b", |o| o.a.checked_div(o.b)),
        int("a % b", |o| o.a.checked_rem(o.b)),
        int("s / t", |o| o.s.checked_div(o.t)),
        int("s % t", |o| modulo(o.s, o.t)),
        exact("a & b", |o| o.a & o.b),
        exact("a ^ ~b", |o| o.a ^ !o.b),
        exact("a & 0x0ff0fff0u", |o| o.a & 0x0ff0_fff0),
        exact("a << n", |o| o.a << o.n),
        exact("a >> n", |o| o.a >> o.n),
        exact("s >> n", |o| o.s >> o.n),
        exact("a < b", |o| o.a < o.b),
        exact("s >= t", |o| o.s >= o.t),
        exact("a == b", |o| o.a == o.b),
        // Products of small numbers, which only the analysis of ranges can tell are wide.
        exact("i * j * i * 1021 + j", |o| (o.i * o.j * o.i).wrapping_mul(1021).wrapping_add(o.j)),
        exact("uint(x * x * 3000000.0) + 1u", |o| (o.x * o.x * 3e6) as u32 + 1),
    ]
}

/// Values that only the floats and loops behind them show to be wide.
fn hidden_wide_cases() -> Vec<Case> {
    let looped = "int sum(int step) { int total = 0; for (int n = 0; n < 3000; n++) total += step; return total; }
        int nested(int step) {
            int total = 0;
            for (int m = 0; m < 40; m++) for (int n = 0; n < 40; n++) { if (n > 0) total += step; if (m > 0) total += step; }
            return total;
        }
        float doubled(float x) { for (int n = 0; n < 16; n++) x *= 2.0; return x; }
        float scaled(float x, bool more) { if (more) x *= 4096.0; return x; }
        struct Tally { int count; float size; };
        int tallied(int step) {
            Tally tally = Tally(0, 1.0);
            for (int n = 0; n < 20; n++) tally = Tally(tally.count + step, tally.size * 2.0);
            return tally.count + int(tally.size) * 33;
        }
        int remainder(int n) { return n - (n >> 3) * 8; }
        void widen(inout float x) { x *= 65536.0; }
        int widened(float x) { widen(x); return int(x); }";
    let low_byte = |code: &str, whole: fn(Operands) -> i32| exact(&format!("{code} & 255"), move |o| whole(o) & 255);
    vec![
        low_byte("int(x * 200.0) * 2001 * 3 + j", |o| (o.x * 200.0) as i32 * 6003 + o.j),
        low_byte("int(block.SourceSize.x * block.SourceSize.x) * 501 + j", |o| (COLUMNS * COLUMNS * 501) as i32 + o.j),
        low_byte("int(round(exp2(float(n & 15u)))) * 2001 + j", |o| (2001 << (o.n & 15)) + o.j),
        low_byte("sum(9001 + (j & 1))", |o| 3000 * (9001 + (o.j & 1))).after(looped.into()),
        low_byte("nested(7001 + (j & 1))", |o| 2 * 39 * 40 * (7001 + (o.j & 1))),
        low_byte("int(doubled(x)) * 31 + j", |o| (o.x * 65536.0) as i32 * 31 + o.j),
        low_byte("int(scaled(x, j > 0)) * 301 + j", |o| (o.x * if o.j > 0 { 4096.0 } else { 1.0 }) as i32 * 301 + o.j),
        exact("remainder(int(float(i) * 200.0) * 1021 + j)", |o| (o.i * 200 * 1021 + o.j) & 7),
        low_byte("tallied(j) + j", |o| 21 * o.j + (33 << 20)),
        low_byte("widened(x) * 31 + j", |o| (o.x * 65536.0) as i32 * 31 + o.j),
        low_byte("int(block.ABOVE) * 1001 + j", |o| 123_457 * 1001 + o.j),
        low_byte("int(block.BELOW * block.BELOW * 256.0) + j", |o| 23_116_864 + o.j),
    ]
}

#[test]
fn wide_arithmetic() {
    check(&wide_cases());
}

#[test]
fn wide_values_from_floats_and_loops() {
    check(&hidden_wide_cases());
}

#[test]
fn loops_of_any_step_and_bound() {
    let functions = "int rounds(int by) {
            int n = 0;
            for (int k = 0; k < 8; k += by) { if (uint(k) >= 8u || n >= 40) break; n++; }
            return n;
        }
        uint last(uint n) {
            uint r = 0u;
            for (uint k = 0u; k < 0xFFFFFFFFu; k++) { if (k > n) break; r = (k * 16000001u) & 255u; }
            return r;
        }
        int doubled(uint n) { int k = 3; do { k = k * 2 + 1; } while (n-- > 0u); return k & 1023; }
        int from_its_bound() {
            int r = 0, k = 4, rounds = 0;
            do { if (++rounds > 5) break; r = k; k++; } while (k != 4);
            for (rounds = 0, k = 4; ; ) { if (++rounds > 5) break; r += k; k++; if (k == 4) break; }
            return r;
        }
        int kept(int n) {
            int r = 0, k = 0;
            while (true) { r = k * 3; if (k >= n) break; k++; }
            return r;
        }";
    check(&[
        exact("rounds(j > 0 ? 1 : -1)", |o| if o.j > 0 { 8 } else { 1 }).after(functions.into()),
        exact("last(n)", |o| o.n.wrapping_mul(16_000_001) & 255),
        exact("doubled(n)", |o| ((8u64 << o.n) - 1) as u32 & 1023),
        exact("kept(int(n))", |o| o.n * 3),
        exact("from_its_bound()", |_| 38),
    ]);
}

#[test]
fn what_is_unset_is_zero() {
    let functions = "int total; ivec2 pair;
        struct Tally { int count; int sizes[70]; };
        int summed(int i) { int sum; sum += i; sum += 2; return sum; }
        int one_side(int i) { int picked; if (i > 0) picked = i; return picked; }
        int partly(int i) { ivec3 v; v.y = i; return v.x + v.y + v.z; }
        int large(int i, uint n) { Tally t; t.sizes[n] = i; return t.count + t.sizes[5]; }
        int each_round(int i) { int sum = 0; for (int k = 0; k < 3; k++) { int own; own += i; sum += own; } return sum; }
        int all_rounds(int i) { int sum = 0, own; for (int k = 0; k < 3; k++) { own += i; sum += own; } return sum; }
        int nested(int i) {
            int sum = 0;
            for (int k = 0; k < 2; k++) { int own; for (int m; m < 3; m++) { own += i; sum += own; } }
            return sum;
        }
        void maybe(int i, out int given) { if (i > 0) given = i; }
        int taken(int i) { int given = 7; maybe(i, given); return given; }";
    check(&[
        exact("summed(i)", |o| o.i + 2).after(functions.into()),
        exact("one_side(i)", |o| o.i.max(0)),
        exact("partly(i)", |o| o.i),
        exact("large(i, n)", |o| if o.n == 5 { o.i } else { 0 }),
        exact("each_round(i)", |o| 3 * o.i),
        exact("all_rounds(i)", |o| 6 * o.i),
        exact("nested(i)", |o| 12 * o.i),
        exact("taken(i)", |o| o.i.max(0)),
        exact("(total += i, pair.x += j, total + pair.x + pair.y)", |o| o.i + o.j),
    ]);
}

#[test]
fn a_declaration_before_the_first_case_does_not_reset_a_value_that_a_loop_carries() {
    let functions = "int carried(int i) {
            int sum = 0, previous;
            for (int k = 0; k < 3; k++) { if (k > 0) sum += previous; previous = i; }
            switch (i) { int extra; case 0: extra = 1; sum += extra; }
            return sum;
        }";
    check(&[exact("carried(i)", |o| if o.i == 0 { 1 } else { 2 * o.i }).after(functions.into())]);
}

#[test]
fn indices_are_clamped() {
    let functions =
        "int written(int at) { int table[4] = int[](1, 2, 3, 4); table[at] = 9; return table[0] * 10 + table[3]; }
        int past_the_end(int i) {
            int table[3] = int[](i, 2, 5), sum = 0;
            for (int k = -1; k < 5; k++) sum += table[k];
            return sum;
        }";
    check(&[
        exact("int[](10, 20, 30)[j]", |o| [10, 20, 30][o.j.clamp(0, 2) as usize]).after(functions.into()),
        exact("int[](10, 20, 30)[a]", |o| [10, 20, 30][o.a.min(2) as usize]),
        exact("ivec3(i, 5, 6)[s]", |o| [o.i, 5, 6][o.s.clamp(0, 2) as usize]),
        exact("mat2(1.0, 2.0, 3.0, 4.0)[int(x)].y", |o| if o.x >= 1.0 { 4 } else { 2 }),
        exact("written(j)", |o| [94, 14, 14, 19][o.j.clamp(0, 3) as usize]),
        exact("past_the_end(i)", |o| 2 * o.i + 17),
    ]);
}

#[test]
fn a_call_reads_its_arguments_before_a_later_write() {
    let functions = "int state;
        int triple(int n) { return n * 3; }
        int peek() { return state; }
        int advance() { state += 7; return 1; }
        int bump(inout int n) { n += 5; return 1; }
        int picked(int i, int at) { int pair[2] = int[](i, 4); return triple(pair[at]) + (at = 1); }
        int swapped(int i, int j) {
            int pair[2] = int[](i, j);
            pair = int[](pair[1], triple(pair[0] + 1));
            return pair[0] + pair[1];
        }";
    check(&[
        exact("triple(i + 1) + (i = j)", |o| 3 * (o.i + 1) + o.j).after(functions.into()),
        exact("triple(triple(i)) + bump(i) + i", |o| 10 * o.i + 6),
        exact("(state = i, triple(state + 1) + advance())", |o| 3 * o.i + 4),
        exact("(state = i, triple(peek()) + advance())", |o| 3 * o.i + 1),
        exact("(state = i, triple(state) + advance())", |o| 3 * o.i + 1),
        exact("(i + 1) % 5 + i++ + i", |o| (o.i + 1).rem_euclid(5) + 2 * o.i + 1),
        exact("(a * 3u ^ b) + (a = b)", |o| (o.a.wrapping_mul(3) ^ o.b).wrapping_add(o.b)),
        exact("picked(i, j & 1)", |o| 3 * [o.i, 4][o.j as usize & 1] + 1),
        exact("swapped(i, j)", |o| o.j + 3 * (o.i + 1)),
    ]);
}

#[test]
fn specialisation_constants_keep_their_defaults() {
    let constants = "layout(constant_id = 0) const int N = 3; layout(constant_id = 7000) const bool ON = true;
        layout(constant_id = 9000) const float LEVEL = 6.0;
        const ivec2 PAIR = ivec2(N * 2, N);
        int last(int i) { int table[N + 1]; table[N] = i; return table[table.length() - 1]; }";
    check(&[
        exact("i * (N << 2) + (!ON ? 1 : PAIR.x)", |o| o.i * 12 + 6).after(constants.into()),
        exact("last(i)", |o| o.i),
        exact("LEVEL", |_| 6),
    ]);
}

/// Mesa's `int` has 32 bits even as ES 2, so this makes it what a phone's may be: a float.
#[test]
fn no_wide_value_is_left_in_an_int() {
    let cases: Vec<Case> = wide_cases().into_iter().chain(hidden_wide_cases()).collect();
    let scratch = convert(&cases);
    let artifact = scratch.read("out/glsl120/a.lua");
    let path = format!("out/{}", artifact.split('"').find(|text| text.starts_with("programs/")).unwrap());
    let mut program = scratch.read(&path).replace("ivec", "vec_to_cut");
    for size in 2..=4 {
        program = program
            .replace(&format!("vec_to_cut{size}("), &format!("cut{size}("))
            .replace(&format!("vec_to_cut{size}"), &format!("vec{size}"));
    }
    let cuts = "#define cut(x) (sign(x) * floor(abs(x)))\\\n#define cut1(x) cut(float(x))\\\n\
        vec2 cut2(vec2 x) { return cut(x); } vec2 cut2(float x) { return cut(vec2(x)); }\\\n\
        vec2 cut2(float x, float y) { return cut(vec2(x, y)); }\\\n\
        vec4 cut4(vec4 x) { return cut(x); } vec4 cut4(float x) { return cut(vec4(x)); }\\\n";
    let program = program
        .replace("int(", "cut1(")
        .replace("int ", "float ")
        .replace("fragment=\"", &format!("fragment=\"{cuts}"));
    assert!(program.contains("cut1(gl_FragCoord") || program.matches("cut1(").count() > 10);
    scratch.write(&path, program);
    draw(&scratch, Dialect::Glsl120, Mode::Gl2, &[], &cases);
}

#[test]
fn wide_built_ins_and_vectors() {
    check(&[
        exact("min(a, b)", |o| o.a.min(o.b)),
        exact("max(s, t)", |o| o.s.max(o.t)),
        exact("clamp(s, -70000, 0x7000000)", |o| o.s.clamp(-70_000, 0x700_0000)),
        exact("clamp(a, 9u, 0x90000000u)", |o| o.a.clamp(9, 0x9000_0000)),
        exact("abs(s)", |o| o.s.wrapping_abs()),
        exact("sign(s)", |o| o.s.signum()),
        exact("floatBitsToUint(float(a))", |o| (o.a as f32).to_bits()),
        exact("floatBitsToUint(float(s))", |o| (o.s as f32).to_bits()),
        exact("floatBitsToUint(-f)", |o| (-o.f).to_bits()),
        exact("(uvec3(a, 7u, b).zxy * uvec3(uvec2(3u), a))[n % 3u]", |o| {
            [o.b.wrapping_mul(3), o.a.wrapping_mul(3), o.a.wrapping_mul(7)][o.n as usize % 3]
        }),
        exact("any(lessThan(uvec2(a, b), uvec2(b, 2u)))", |o| o.a < o.b || o.b < 2),
        exact("mix(ivec2(s, t), ivec2(t, 5), bvec2(i < 0, j < 0)).y", |o| if o.j < 0 { 5 } else { o.t }),
        exact("uint[](a, 3u, b)[n % 3u]", |o| [o.a, 3, o.b][o.n as usize % 3]),
    ]);
}

#[test]
fn narrow_arithmetic() {
    check(&[
        int("i / j", |o| o.i.checked_div(o.j)),
        int("i % j", |o| modulo(o.i, o.j)),
        int("i % 8", |o| modulo(o.i, 8)),
        int("(ivec2(i, j) % ivec2(-5, 7)).x", |o| modulo(o.i, -5)),
        exact("i & 0x3c", |o| o.i & 0x3c),
        exact("i & j", |o| o.i & o.j),
        exact("i | j", |o| o.i | o.j),
        exact("i ^ ~j", |o| o.i ^ !o.j),
        exact("i << 5", |o| o.i << 5),
        exact("i << (n & 7u)", |o| o.i << (o.n & 7)),
        exact("i >> 3", |o| o.i >> 3),
        exact("i >> n", |o| o.i >> o.n),
        exact("min(i, j) + max(i, j) * abs(j) - sign(i)", |o| o.i.min(o.j) + o.i.max(o.j) * o.j.abs() - o.i.signum()),
        exact("clamp(ivec3(i), -9, 200).z", |o| o.i.clamp(-9, 200)),
        // A small `uint` that wraps below zero is large.
        exact("uint(i) < uint(j)", |o| (o.i as u32) < o.j as u32),
        exact("(n - 7u) % 10u", |o| o.n.wrapping_sub(7) % 10),
        exact("(n - 7u) >> 4", |o| o.n.wrapping_sub(7) >> 4),
        exact("min(n - 7u, 9u)", |o| o.n.wrapping_sub(7).min(9)),
        float("float(n - 7u)", |o| o.n.wrapping_sub(7) as f32),
        exact("int(x)", |o| o.x as i32),
        exact("all(not(equal(bvec2(i, j), bvec2(true, n > 9u))))", |o| o.i == 0 && (o.j != 0) != (o.n > 9)),
    ]);
}

#[test]
fn bit_field_built_ins() {
    let highest = |bits: u32| 31 - bits.leading_zeros() as i32;
    check(&[
        exact("bitfieldExtract(a, 5, int(n % 28u))", |o| o.a >> 5 & ((1 << (o.n % 28)) - 1)),
        exact("bitfieldExtract(s, 20, 12)", |o| o.s >> 20),
        exact("bitfieldInsert(a, b, 12, 9)", |o| o.a & !0x1f_f000 | o.b << 12 & 0x1f_f000),
        exact("bitfieldReverse(a)", |o| o.a.reverse_bits()),
        exact("bitCount(s)", |o| o.a.count_ones()),
        exact("findLSB(a)", |o| if o.a == 0 { -1 } else { o.a.trailing_zeros() as i32 }),
        exact("findMSB(a)", move |o| highest(o.a)),
        exact("findMSB(s)", move |o| highest(if o.s < 0 { !o.a } else { o.a })),
    ]);
}

#[test]
fn extended_arithmetic() {
    check(&[
        exact("(uaddCarry(a, b, b), b)", |o| o.a.overflowing_add(o.b).1),
        exact("(usubBorrow(a, b, b), b)", |o| o.a < o.b),
        exact("(umulExtended(a, b, a, b), a)", |o| ((u64::from(o.a) * u64::from(o.b)) >> 32) as u32),
        exact("(imulExtended(s, t, s, t), s)", |o| ((i64::from(o.s) * i64::from(o.t)) >> 32) as i32),
    ]);
}

#[test]
fn packing() {
    let scaled = |value: f32, low: f32, scale: f32| (value.clamp(low, 1.0) * scale).round_ties_even() as i32 as u32;
    // Exact for the quarters that the cases pack.
    let half = |value: f32| {
        let bits = value.to_bits();
        if value == 0.0 { 0 } else { bits >> 16 & 0x8000 | ((bits >> 23 & 255) - 112) << 10 | bits >> 13 & 0x3ff }
    };
    let from_half = |bits: u32| {
        let exponent = (bits >> 10 & 31) as i32;
        let fraction = (bits & 0x3ff) as f32 / 1024.0;
        let size = if exponent == 0 { fraction / 16384.0 } else { (1.0 + fraction) * 2f32.powi(exponent - 15) };
        if exponent == 31 { f32::NAN } else { size * if bits & 0x8000 == 0 { 1.0 } else { -1.0 } }
    };
    check(&[
        exact("packUnorm2x16(vec2(x, y) / 16.0)", move |o| {
            scaled(o.x / 16.0, 0.0, 65535.0) | scaled(o.y / 16.0, 0.0, 65535.0) << 16
        }),
        exact("packSnorm2x16(vec2(0.0, y) / 16.0)", move |o| scaled(o.y / 16.0, -1.0, 32767.0) << 16),
        exact("packUnorm4x8(vec4(1.0, x / 16.0, 0.0, 2.0))", move |o| {
            0xff00_00ff | scaled(o.x / 16.0, 0.0, 255.0) << 8
        }),
        exact("packSnorm4x8(vec4(x / 16.0, 0.0, -1.0, 0.0))", move |o| {
            0x81_0000 | scaled(o.x / 16.0, -1.0, 127.0) & 255
        }),
        exact("packHalf2x16(vec2(x, y))", move |o| half(o.x) | half(o.y) << 16),
        float("unpackUnorm2x16(a).y", |o| (o.a >> 16) as f32 / 65535.0),
        float("unpackSnorm2x16(a).x", |o| (f32::from(o.a as i16) / 32767.0).max(-1.0)),
        float("unpackUnorm4x8(a).z", |o| (o.a >> 16 & 255) as f32 / 255.0),
        float("unpackSnorm4x8(a).w", |o| ((o.s >> 24) as f32 / 127.0).max(-1.0)),
        float("unpackHalf2x16(a).x * 4096.0", move |o| from_half(o.a) * 4096.0),
    ]);
}

#[test]
fn float_built_ins() {
    let exponent = |value: f32| (value.to_bits() >> 23 & 255) as i32 - 126;
    check(&[
        float("round(x)", |o| o.x.round_ties_even()),
        float("roundEven(vec2(f, y)).x", |o| o.f.round_ties_even()),
        float("trunc(vec3(x, f, y)).y", |o| o.f.trunc()),
        float("modf(x, y) + y * 2.0", |o| o.x.fract() + o.x.trunc() * 2.0),
        float("fma(x, y, x)", |o| o.x * o.y + o.x),
        float("sinh(x / 8.0)", |o| (o.x / 8.0).sinh()),
        float("cosh(x / 8.0)", |o| (o.x / 8.0).cosh()),
        float("tanh(x * y)", |o| (o.x * o.y).tanh()),
        float("asinh(x)", |o| o.x.asinh()),
        float("acosh(x)", |o| o.x.acosh()),
        float("atanh(x / 40.0)", |o| (o.x / 40.0).atanh()),
        exact("isnan(x / y)", |o| (o.x / o.y).is_nan()),
        exact("isinf(vec2(x) / y).y", |o| (o.x / o.y).is_infinite()),
        float("ldexp(vec2(x), ivec2(j / 2)).y", |o| o.x * 2f32.powi(o.j / 2)),
        exact("(frexp(f, i), i)", move |o| exponent(o.f)),
        float("frexp(f, i)", |o| f32::from_bits(o.f.to_bits() & 0x807f_ffff | 126 << 23)),
    ]);
}

#[test]
fn gathers_with_four_offsets() {
    let gather = "textureGatherOffsets(Source, vec2(floor(gl_FragCoord.x * 0.5) + 1.0, 1.0) * block.SourceSize.zw, \
        ivec2[](ivec2(0, 1), ivec2(0), ivec2(0, 2), ivec2(0)), 2) * 255.0 + 0.5";
    check(&[
        exact(&format!("({gather}).x"), |o| o.b >> 16 & 255),
        exact(&format!("({gather}).y"), |o| o.a >> 16 & 255),
        exact(&format!("({gather}).z"), |_| 0),
    ]);
}

#[test]
fn matrices() {
    let four = "mat4(40.0, x, 1.0, 2.0, y, 50.0, 3.0, x, 4.0, 5.0, 60.0, y, 6.0, y, 7.0, 70.0)";
    let three = "mat3(40.0, x, 1.0, y, 50.0, 3.0, 4.0, x, 60.0)";
    // A matrix times its inverse leaves a vector as it was.
    let undone = |matrix: &str, vector: &str| format!("dot({matrix} * (inverse({matrix}) * {vector}), {vector})");
    check(&[
        float("determinant(mat2(x, 2.0, 3.0, y))", |o| o.x * o.y - 6.0),
        float(&format!("determinant({three})"), |o| {
            40.0 * (3000.0 - 3.0 * o.x) - o.x * (60.0 * o.y - 12.0) + o.y * o.x - 200.0
        }),
        float("determinant(mat4(x, 1, 0, 0, 2, y, 0, 0, 5, 6, 3, x, 7, 8, 1, 2))", |o| (o.x * o.y - 2.0) * (6.0 - o.x)),
        float(&undone("mat2(40.0, x, y, 50.0)", "vec2(1.0, 2.0)"), |_| 5.0),
        float(&undone(three, "vec3(1.0, 2.0, 3.0)"), |_| 14.0),
        float(&undone(four, "vec4(1.0, 2.0, 3.0, 4.0)"), |_| 30.0),
        float(&format!("transpose({four})[3][1]"), |o| o.x),
        float("outerProduct(vec2(x, 3.0), vec3(1.0, 2.0, y))[2].x", |o| o.x * o.y),
        float("(mat3x2(x, 1, 2, y, 3, 4) * vec3(y, 5, 6)).y", |o| 6.0 * o.y + 24.0),
        float("(vec2(y, 5) * mat3x2(x, 1, 2, y, 3, 4)).y", |o| 7.0 * o.y),
        float("(mat2x3(x, 1, 2, y, 3, 4) * (mat4x2(1, 2, 3, 4, 5, 6, 7, y) * 2.0))[3].x", |o| {
            14.0 * o.x + 2.0 * o.y * o.y
        }),
        float("mat3x4(mat2(x, y, 3, 4))[n % 3u].y", |o| [o.y, 4.0, 0.0][o.n as usize % 3]),
    ]);
}
