//! Random statements, and the program around them.

use fastrand::Rng;

use super::expressions::{Generator, SCALAR, SHAPES, Shape, VARIABLES, count_components, format_type};

pub const FLOAT_COUNT: usize = 35;
pub const INTEGER_COUNT: usize = 18;

const PRELUDE: &str = "
#define SCALE(x) ((x) * FACTOR)
#define TWICE(x) x * 2
#if TWICE(3) - 5 == 1
#define FACTOR 3
#endif
struct Record { int count; float2 weights[2]; bool flag; };
static int ticks;
int tick(float x) { ticks = ticks * 3 + (x > 0); return ticks & 7; }
int classify(float x) { return 1; }
int classify(int x) { return 2; }
int classify(uint x) { return 3; }
int classify(bool x) { return 4; }
int classify(float3 x) { return 5; }
int classify(int3 x) { return 6; }
int classify(uint3 x) { return 7; }
int classify(bool3 x) { return 8; }
void exchange(inout int first, out float second, float third = 1.5) { second = first * third; first = 5 - first; }
float4 run(int column, int row) {
    float f = column * 1.75 - 2.25;
    float3 f3 = { f + 1, 2 - f, column * 0.5 };
    float4 f4 = float4(f3.zy, -f, 3.5 - column);
    float2x2 m22 = f4;
    float2x3 m23 = { f3 - 1, f4.wzx };
    float3x3 m33 = float3x3(f4.yzw, f3.zxy, column, -1, f);
    int i = 5 * column - 7;
    int3 i3 = int3(column, 4 - i, i + 2);
    int2x2 im = { i3, 1 - column };
    uint u = 3 * column + 1;
    uint2 u2 = uint2(u + 2, 9 - column);
    bool b = column == 1;
    bool3 b3 = i3 > 1;
    Record record = { i + 1, f4.wzyx, column };
";

/// Each pixel has 16 bits of one result.
const ENDING: &str = "
    float floats[35] = { f, f3, f4, m22, m23, m33, record.weights, inexact };
    uint integers[18] = { i, i3, im, u, u2, b, b3, record.count, record.flag, ticks };
    uint index = (uint)row >> 1;
    uint bits = index < 35 ? asuint(floats[min(index, 34)]) : integers[max(index, 35) - 35];
    bits >>= 16 * (row & 1);
    return float4(bits & 255, (bits >> 8) & 255, 0, 255) / 255;
}
";

/// It defines `float4 run(int column, int row)`.
pub fn generate_program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), is_constant: false };
    let body = generator.generate_block(7, 2);
    let inexact = [(); 4].map(|()| generator.generate_inexact_expression()).join(",\n        ");
    format!("// Seed {seed}{PRELUDE}{body}    float4 inexact = float4({inexact});{ENDING}")
}

impl Generator {
    fn generate_block(&mut self, length: usize, depth: usize) -> String {
        (0..length).map(|_| format!("    {}\n", self.generate_statement(depth))).collect()
    }

    /// An lvalue, its scalar type and its shape.
    fn generate_target(&mut self) -> (String, &'static str, Shape) {
        let (name, scalar, shape) = self.choose(&VARIABLES);
        match (self.random.usize(..4), shape) {
            (0, _) => {
                let width = self.random.usize(1..=count_components(shape).min(4));
                (format!("{name}.{}", self.generate_swizzle(shape, width, false)), scalar, (0, width))
            }
            (1, (0, width @ 2..)) => (format!("{name}[{}]", self.random.usize(..width)), scalar, SCALAR),
            (1, SCALAR) => (format!("record.weights[{}]", self.generate_index(2)), "float", (0, 2)),
            (1, (rows @ 2.., columns)) => (format!("{name}[{}]", self.random.usize(..rows)), scalar, (0, columns)),
            _ => (name.into(), scalar, shape),
        }
    }

    fn generate_assignment(&mut self) -> String {
        let (target, scalar, shape) = self.generate_target();
        let operators = ["=", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
        let operator = self.choose(&operators[..if matches!(scalar, "int" | "uint") { 12 } else { 7 }]);
        let source = self.choose_source_shape(shape);
        let depth = self.random.usize(1..4);
        self.is_constant = self.random.usize(..5) == 0;
        let value = match operator {
            "/=" | "%=" => self.choose(&["2", "-4", "0.5", "8u", "-2.0"]).into(),
            "-=" => format!("1.0 * {}", self.generate_expression(source, false, depth)),
            "=" | "+=" | "*=" => self.generate_expression(source, false, depth),
            _ => self.generate_expression(source, true, depth),
        };
        self.is_constant = false;
        format!("{target} {operator} {value};")
    }

    fn generate_statement(&mut self, depth: usize) -> String {
        let condition = self.generate_expression(SCALAR, false, 2);
        match self.random.usize(if depth == 0 { 3..20 } else { 0..20 }) {
            0 => format!(
                "if ({condition}) {{\n{}}} else {{\n{}}}",
                self.generate_block(2, depth - 1),
                self.generate_block(1, depth - 1)
            ),
            1 => {
                let header = self.choose(&[
                    "[loop] for (int k = 0; k <= column; k++)",
                    "[loop] for (uint k = 2; tick(k) < 6 && k; --k)",
                    "[unroll(2)] for (int k = column; k < 3; k++)",
                    "[unroll(2)] for (uint k = 5; k; k -= 2)",
                ]);
                format!("{header} {{ if ({condition}) continue;\n{}}} i += k;", self.generate_block(1, depth - 1))
            }
            2 => {
                let cases = [(); 3].map(|()| self.generate_block(1, depth - 1));
                format!(
                    "switch (column - 1) {{ case -1:\n{}break; case 7: case 2 - 1:\n{}break; default:\n{}break; }}",
                    cases[0], cases[1], cases[2]
                )
            }
            3 => format!(
                "f += {};",
                self.choose(&["i++", "--u", "++f3.y", "im[1]--", "(i = f * 2.5)", "(f4.xz *= 2)", "f++"])
            ),
            4 => {
                let [first, second] =
                    [["i", "i3.y", "im._21"], ["f", "f3.z", "m23[1][2]"]].map(|options| self.choose(&options));
                format!("exchange({first}, {second}{});", self.choose(&["", ", column"]))
            }
            5 => format!("{}{condition};", self.choose(&["record = (Record)", "record.weights = (float2[2])"])),
            6 => {
                let items = self.choose(&[[(0, 2), (2, 2)], [(0, 3), (0, 3)], [(0, 4), (0, 2)]]);
                let [first, second] = items.map(|shape| self.generate_expression(shape, false, 1));
                format!("{{ Record other = {{ {first}, {{ {second} }} }}; record = other; f3 -= (float3)record; }}")
            }
            7 => {
                self.is_constant = true;
                let shape = self.choose(&SHAPES);
                let (length, value) =
                    (self.generate_expression(SCALAR, true, 2), self.generate_expression(shape, false, 2));
                self.is_constant = false;
                let ty = format_type(self.choose(&["float", "int", "uint"]), shape);
                format!(
                    "{{ static const {ty} K = {value}; static const uint N = (uint){length} % 3 + 1; \
                     float list[N]; list[N - 1] = K; f += list[N - 1] + N; }}"
                )
            }
            _ => self.generate_assignment(),
        }
    }
}
