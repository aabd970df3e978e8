//! HLSL's operators and intrinsics, drawn over seeded operands in real LÖVE and compared with Direct3D's definitions.
//!
//! A column of the sprite holds one set of operands, and each case draws a row.

use std::time::Duration;

use image::{Rgba, RgbaImage};
use shaderfx::Dialect;
use shaderfx::harness::{Batch, Drawing, Job, Love, Mode, Moment, Outcome, Scene, Shown, Size};

use crate::support::Scratch;

const SIDE: u32 = 128;
/// Results lie within this, on either side of 0.
const REACH: f64 = 2048.0;
const TOLERANCE: f64 = 0.003;

/// By the same names in HLSL. `x` and `y` are quarters, and `i` and `j` the same as whole numbers; `y` and `j` are not
/// 0. `u` and `v` are `uint`s from 1, and `t` lies between -1 and 1.
#[derive(Clone, Copy)]
struct Operands {
    x: f64,
    y: f64,
    t: f64,
    i: i32,
    j: i32,
    u: u32,
    v: u32,
}

const START: &str = "
float weigh(float2 a) { return a.x + 3 * a.y; }
float weigh(float3 a) { return weigh(a.xy) + 7 * a.z; }
float sine_and_cosine(float x) { float s, c; sincos(x, s, c); return s + 3 * c; }
float parts(float x) { float whole; float fraction = modf(x, whole); return whole + 3 * fraction; }
float assigned(float x, float y) { x %= y; return x; }
void swap(inout float a, inout float b) { float kept = a; a = b; b = kept; }
float swapped(float x, float y) { swap(x, y); return x - 2 * y; }
float chosen(int i) { switch (i) { case -1: return 5; case 2: case 3: return 7; default: return 9; } }
float summed(uint n) { float sum = 0; [unroll] for (uint k = 0; k < 8; ++k) { if (k >= n) break; sum += k; } return sum; }
static const float TABLE[4] = { 2, 3, 5, 7 };
struct Pair { float first; int second; };
struct Counter { float total; void add(float x) { total += scale(x); } float scale(float x) { return 2 * x; } };
float counted(float x) { Counter counter = (Counter)1; counter.add(x); counter.add(1); return counter.total; }
namespace outer { static const int K = 3; namespace inner { float twice(float x, float y = K) { return 2 * x + y; } } }
float stored(uint u, float x) { float3 v = 1; v[u % 3] = x; float2x2 m = 0; m[u % 2][1] += 2; return weigh(v) + m._22; }
float halved(int n) { n *= 0.5; return n; }
float narrowed(float x) { int whole; float fraction = modf(x * 3, whole); return whole + fraction; }
float split(float x) { float exponent, mantissa = frexp(x, exponent); return exponent + 10 * mantissa; }
int next() { static int count = 5; return count++; }
float swizzled(float3 v) { return weigh(v.zx *= 2) + 10 * v.x; }
// Each method, against plain loads. The sprite's red rises by 1 from one column to the next.
float read_textures(uint u) {
    float2 size; artwork.GetDimensions(size.x, size.y);
    int2 texel = int2(u % 32 + 8, 8);
    float2 uv = (texel + 0.5) / size;
    float4 gathered = artwork.GatherRed(artwork_sampler, (texel + 1.0) / size);
    float sum = artwork.Sample(artwork_sampler, uv, int2(1, 0)).r + artwork.SampleLevel(artwork_sampler, uv, 0, int2(2, 0)).r
        + artwork.SampleBias(artwork_sampler, uv, 0).r + artwork.SampleGrad(artwork_sampler, uv, 0, 0, int2(3, 0)).r
        + artwork.Load(int3(texel, 0), int2(4, 0)).r + artwork.mips[0][texel + int2(5, 0)].r + dot(gathered, float4(1, 10, 20, 2));
    return round(255 * (sum - 39 * artwork[texel].r));
}
float unrolled() { int tests = 0; [unroll(3)] for (int k = 0; tests++ < 10; k++); [unroll(2)] do k++; while (k); return tests + 10 * k; }
int2x2 choose(bool is_first, int2x2 first, int2x2 second) { return is_first ? first : second; }
static const int COUNT = 7 % 4;
static float UNUSED[COUNT];
#define sfx_point ;
#define sfx_tint ;
#define timing ;

float result(int row, float2 bytes, float2 spot) {
    int i = int(bytes.x) - 32, j = int(bytes.y) - 32;
    j += j >= 0 ? 1 : 0;
    uint u = uint(bytes.x) + 1, v = uint(bytes.y) + 1;
    float x = i / 4.0, y = j / 4.0, t = i / 33.0;
    float2x2 m = float2x2(x, y, 2, 3);
    float own, value = 0;
";
const END: &str = "
    return value;
}
float4 pixel(VertexOutput input) : SV_Target {
    float value = result(int(input.uv.y * input.region.w), round(default_pixel(input).rg * 255), input.position.xy);
    float steps = floor((clamp(value, -2047, 2047) + 2048) * 4096 + 0.5);
    float3 bytes = floor(steps / float3(65536, 256, 1));
    return float4((bytes - 256 * float3(0, bytes.xy)) / 255, 1);
}";

type Case = (&'static str, fn(Operands) -> f64);

fn number(holds: bool) -> f64 {
    u8::from(holds).into()
}

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("x % y", |o| o.x % o.y),
    ("fmod(x, y)", |o| o.x % o.y),
    ("assigned(x, y)", |o| o.x % o.y),
    ("weigh(fmod(float2(x, -x), y))", |o| -2.0 * (o.x % o.y)),
    ("weigh(float2(x, -x) % y)", |o| -2.0 * (o.x % o.y)),
    ("fmod(-7.5, 2.0) + 10 * (-7.5 % 2.0) + 100 * (-7 % 3)", |_| -116.5),
    ("i % j", |o| (o.i % o.j).into()),
    ("weigh(float2(int2(i, -i) % j))", |o| (-2 * (o.i % o.j)).into()),
    ("i / j", |o| (o.i / o.j).into()),
    ("u % v + 10 * (u / v)", |o| (o.u % o.v + 10 * (o.u / o.v)).into()),
    ("i / y + i * x", |o| f64::from(o.i) / o.y + f64::from(o.i) * o.x),
    ("(int)x + 10.0 * (uint)abs(y)", |o| o.x.trunc() + 10.0 * o.y.abs().trunc()),
    ("(u & v) + 2 * (u | v) + 4 * (u ^ v)", |o| ((o.u & o.v) + 2 * (o.u | o.v) + 4 * (o.u ^ o.v)).into()),
    ("int(u << 2) + (i >> 1) + ~i", |o| ((o.u << 2) as i32 + (o.i >> 1) + !o.i).into()),
    ("(x < y) + 2 * (x == y) + 4 * (x != y) + 8 * !i", |o| number(o.x < o.y) + if o.x == o.y { 2.0 } else { 4.0 } + 8.0 * number(o.i == 0)),
    ("(x && i > 3) + 2 * (i || y > 0)", |o| number(o.i > 3) + 2.0 * number(o.i != 0 || o.y > 0.0)),
    ("weigh(float2(x, y) > 0 ? float2(1, 2) : float2(3, 5))", |o| if o.x > 0.0 { 1.0 } else { 3.0 } + if o.y > 0.0 { 6.0 } else { 15.0 }),
    ("any(float2(x, 0)) + 2 * all(float2(x, y) > 1)", |o| number(o.x != 0.0) + 2.0 * number(o.x > 1.0 && o.y > 1.0)),
    ("abs(x) + abs(j)", |o| o.x.abs() + f64::from(o.j.abs())),
    ("sign(x) + 3 * sign(j)", |o| (o.i.signum() + 3 * o.j.signum()).into()),
    ("floor(x) + 10 * ceil(y)", |o| o.x.floor() + 10.0 * o.y.ceil()),
    ("round(x) + 10 * trunc(y)", |o| o.x.round_ties_even() + 10.0 * o.y.trunc()),
    ("frac(x)", |o| o.x - o.x.floor()),
    ("parts(x)", |o| o.x.trunc() + 3.0 * o.x.fract()),
    ("saturate(x) + 10 * clamp(y, -1, 2)", |o| o.x.clamp(0.0, 1.0) + 10.0 * o.y.clamp(-1.0, 2.0)),
    ("min(x, y) + 10 * max(i, j) + min(u, v)", |o| o.x.min(o.y) + f64::from(10 * o.i.max(o.j)) + f64::from(o.u.min(o.v))),
    ("lerp(x, y, t)", |o| o.x + (o.y - o.x) * o.t),
    ("step(x, y)", |o| number(o.y >= o.x)),
    ("smoothstep(-2, 6, x)", |o| { let s = ((o.x + 2.0) / 8.0).clamp(0.0, 1.0); s * s * (3.0 - 2.0 * s) }),
    ("mad(x, y, t) + mad(i, j, 3)", |o| o.x * o.y + o.t + f64::from(o.i * o.j + 3)),
    ("rcp(y) + rsqrt(abs(y)) + sqrt(abs(x))", |o| o.y.recip() + o.y.abs().sqrt().recip() + o.x.abs().sqrt()),
    ("pow(abs(y), t)", |o| o.y.abs().powf(o.t)),
    ("exp(t) + 3 * exp2(t)", |o| o.t.exp() + 3.0 * o.t.exp2()),
    ("log(abs(y)) + 3 * log2(abs(y)) + 7 * log10(abs(y))", |o| o.y.abs().ln() + 3.0 * o.y.abs().log2() + 7.0 * o.y.abs().log10()),
    ("ldexp(x, t)", |o| o.x * o.t.exp2()),
    ("sin(x) + 3 * cos(y) + tan(t)", |o| o.x.sin() + 3.0 * o.y.cos() + o.t.tan()),
    ("sine_and_cosine(x)", |o| o.x.sin() + 3.0 * o.x.cos()),
    ("asin(t) + 3 * acos(t) + atan(x)", |o| o.t.asin() + 3.0 * o.t.acos() + o.x.atan()),
    ("atan2(y, x)", |o| o.y.atan2(o.x)),
    ("sinh(t) + 3 * cosh(t) + 7 * tanh(x)", |o| o.t.sinh() + 3.0 * o.t.cosh() + 7.0 * o.x.tanh()),
    ("radians(x) + degrees(t)", |o| o.x.to_radians() + o.t.to_degrees()),
    ("dot(float2(x, y), float2(t, 2)) + dot(x, y)", |o| o.x * o.t + 2.0 * o.y + o.x * o.y),
    ("dot(int2(i, j), int2(2, 3))", |o| (2 * o.i + 3 * o.j).into()),
    ("length(float2(x, y)) + distance(float2(x, 1), float2(y, 2))", |o| o.x.hypot(o.y) + (o.x - o.y).hypot(1.0)),
    ("weigh(normalize(float2(x, y)))", |o| (o.x + 3.0 * o.y) / o.x.hypot(o.y)),
    ("weigh(cross(float3(x, y, 1), float3(1, 2, 3)))", |o| 3.0 * o.y - 2.0 + 3.0 * (1.0 - 3.0 * o.x) + 7.0 * (2.0 * o.x - o.y)),
    ("weigh(reflect(float2(x, y), float2(0, 1)))", |o| o.x - 3.0 * o.y),
    ("weigh(refract(float2(0.6, -0.8), float2(0, 1), t))", |o| 0.6 * o.t - 3.0 * (1.0 - 0.36 * o.t * o.t).sqrt()),
    ("weigh(faceforward(float2(1, 2), float2(y, 0), float2(1, 0)))", |o| -7.0 * o.y.signum()),
    ("dot(lit(x, abs(t) + 0.5, 2), float4(1, 2, 3, 4))", |o| 5.0 + 2.0 * o.x.max(0.0) + 3.0 * number(o.x >= 0.0) * (o.t.abs() + 0.5).powi(2)),
    ("dot(dst(float4(0, x, t, 0), float4(0, y, 0, 2)), float4(1, 2, 3, 4))", |o| 9.0 + 2.0 * o.x * o.y + 3.0 * o.t),
    ("weigh(mul(m, float2(1, 2)))", |o| o.x + 2.0 * o.y + 24.0),
    ("weigh(mul(float2(1, 2), m))", |o| o.x + 4.0 + 3.0 * (o.y + 6.0)),
    ("mul(m, m)[0][1] + (m * m)[0][1]", |o| o.x * o.y + 3.0 * o.y + o.y * o.y),
    ("m._12 + 3 * m._m10 + 7 * transpose(m)[0].y", |o| o.y + 20.0),
    ("determinant(m)", |o| 3.0 * o.x - 2.0 * o.y),
    ("weigh(mul(float2x3(x, y, 1, 2, 3, 4), float3(1, 2, 3)))", |o| o.x + 2.0 * o.y + 63.0),
    ("(m + 1)[0][0] + (m / 2)[0][1] + (m - m)[1][1] + abs(m)[0][0]", |o| o.x + 1.0 + o.y / 2.0 + o.x.abs()),
    ("countbits(u) + 10 * firstbithigh(u) + 100 * firstbitlow(u)", |o| (o.u.count_ones() + 10 * o.u.ilog2() + 100 * o.u.trailing_zeros()).into()),
    ("reversebits(u) >> 24", |o| (o.u.reverse_bits() >> 24).into()),
    ("asuint(y) >> 23", |o| ((o.y as f32).to_bits() >> 23).into()),
    ("asfloat(asint(y) ^ int(0x80000000))", |o| -o.y),
    ("f16tof32(f32tof16(x))", |o| o.x),
    ("isnan(x) + 2 * isinf(x) + 4 * isfinite(x)", |_| 4.0),
    ("swapped(x, y)", |o| o.y - 2.0 * o.x),
    ("chosen(i)", |o| match o.i { -1 => 5.0, 2 | 3 => 7.0, _ => 9.0 }),
    ("summed(u)", |o| (0..o.u.min(8)).sum::<u32>().into()),
    ("TABLE[u % 4] + float4(2, 3, 5, 7)[v % 4]", |o| [2.0, 3.0, 5.0, 7.0][o.u as usize % 4] + [2.0, 3.0, 5.0, 7.0][o.v as usize % 4]),
    ("((Pair)0).first + ((Pair)2).second + weigh((float2)x) + x.xx.y", |o| 2.0 + 5.0 * o.x),
    ("half(x) + min16float(y)", |o| o.x + o.y),
    ("ddx(spot.x) + 3 * ddy(spot.y) + 7 * fwidth(spot.x + spot.y)", |_| 18.0),
    ("halved(i) + narrowed(x)", |o| f64::from(o.i / 2) + 3.0 * o.x),
    ("min((uint)x, 100u) + (x - u) + (y - (x > 0))", |o| o.x.trunc().max(0.0) + o.x - f64::from(o.u) + o.y - number(o.x > 0.0)),
    ("((uint)(abs(y) * 2e10) == 0xffffffff) + 2 * ((int)(abs(y) * 2e10) == 0x7fffffff)", |_| 3.0),
    ("-(x > 0) + 10 * ~(y > 0) + 100 * frac(-2.5)", |o| 40.0 - number(o.x > 0.0) - 10.0 * number(o.y > 0.0)),
    ("sign(y) / 2 + ((float3x3)x)[0][1] + (float)m + dot(m._11_22, float2(1, 10))", |o| 3.0 * o.x + 30.0),
    ("pow(x, 2) + pow(y, 3)", |o| o.x.powi(2) + o.y.powi(3)),
    ("counted(x) + outer::inner::twice(y)", |o| 2.0 * (o.x + o.y) + 6.0),
    ("stored(u, x)", |o| 11.0 + (o.x - 1.0) * [1.0, 3.0, 7.0][o.u as usize % 3] + f64::from(2 * (o.u % 2))),
    ("split(y)", |o| { let exponent = o.y.abs().log2().floor() + 1.0; exponent + 10.0 * o.y.abs() / exponent.exp2() }),
    ("(false && next()) + (true ? 0 : next()) + next()", |_| 7.0),
    ("swizzled(float3(x, 1, y))", |o| 2.0 * o.y + 26.0 * o.x),
    ("artwork.Load(int3(-1, 0, 0)).a + artwork[uint2(9999, 0)].a + 1.xx.y + 2.5f.x", |_| 3.5),
    ("read_textures(u)", |_| 45.0),
    ("unrolled()", |_| 53.0),
    ("choose(x > 0, int2x2(1, 2, i, 4), j)._21", |o| if o.x > 0.0 { o.i } else { o.j }.into()),
    ("parameter(u % 2) + param_second", |o| [0.25, 3.0][o.u as usize % 2] + 3.0),
];

/// Every pixel works out every case, since derivatives need the pixels of a block to take one path.
fn source() -> String {
    let line =
        |(row, (code, _)): (usize, &Case)| format!("    own = {code};\n    value = row == {row} ? own : value;\n");
    format!("{START}{}{END}", CASES.iter().enumerate().map(line).collect::<String>())
}

#[test]
fn operators_and_intrinsics_mean_what_they_do_in_direct3d() {
    let mut random = fastrand::Rng::with_seed(19);
    let bytes: Vec<[u8; 2]> = (0..SIDE).map(|column| [column as u8 % 64, random.u8(..64)]).collect();
    let scratch = Scratch::new();
    let parameter =
        |name, default| format!("[[parameter]]\nname = '{name}'\ndefault = {default}\nminimum = 0\nmaximum = 9\n");
    let effect =
        format!("pipeline = 'procedural'\npixel = 'a.hlsl'\n{}{}", parameter("first", 0.25), parameter("second", 3.0));
    scratch.write("pack/a.effect.toml", effect).write("pack/a.hlsl", source());
    scratch.expect(0, "convert pack -o out");
    let sprite = RgbaImage::from_fn(SIDE, SIDE, |x, _| Rgba([bytes[x as usize][0], bytes[x as usize][1], 0, 255]));
    sprite.save(scratch.path("sprite.png")).unwrap();

    let moments = vec![Moment { progress: 0.5, strength: Some(1.0) }];
    let usual = Scene::new(vec![scratch.path("sprite.png")], Size { width: SIDE, height: SIDE });
    let scene = Scene { frames: 0, shown: Shown::Moments { side: SIDE, columns: 1, moments }, ..usual };
    let love = Love::headless().unwrap();
    let mut wrong = Vec::new();
    for dialect in Dialect::ALL {
        let mode = Mode::of_dialect(dialect);
        let batch = Batch { love: &love, mode, folder: &scratch.path("out"), time_limit: Duration::from_secs(600) };
        let job = Job { preset: "a".into(), dialect, scene: scene.clone(), without: Vec::new() };
        let compare = |_, outcome: Outcome<Drawing>| {
            let picture = outcome.unwrap().picture;
            for (row, (code, expected)) in (0..).zip(CASES) {
                let mismatch = (0..).zip(&bytes).find_map(|(column, &pair)| {
                    let [high, middle, low] = picture.get_pixel(column, row).0;
                    let drawn = f64::from(u32::from_be_bytes([0, high, middle, low])) / 4096.0 - REACH;
                    let expected = expected(operands(pair));
                    ((drawn - expected).abs() > TOLERANCE)
                        .then(|| format!("{dialect}: {code} is {drawn}, not {expected}, for {pair:?}"))
                });
                wrong.extend(mismatch);
            }
            Ok(())
        };
        batch.draw(&[job], compare).unwrap();
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn operands([first, second]: [u8; 2]) -> Operands {
    let i = i32::from(first) - 32;
    let j = i32::from(second) - if second < 32 { 32 } else { 31 };
    let [x, y] = [i, j].map(|whole| f64::from(whole) / 4.0);
    Operands { x, y, t: f64::from(i) / 33.0, i, j, u: u32::from(first) + 1, v: u32::from(second) + 1 }
}
