//! Random expressions of a given shape. Their scalar types are left to the compilers to work out.
//!
//! They avoid what vkd3d-compiler 2.2 lacks or gets wrong, which `hlsl_values.rs` covers:
//! - It subtracts by negating first, so `1.0 - 1u` is 2^32, and it cannot negate a `bool`.
//! - It casts no matrix to a scalar, folds `frac(-2.5)` to -0.5, and gives `(v.zx *= 2)` in the order `xz`.
//! - It may lose a store to a `static` in a loop that it unrolls, most often one in the condition.
//! - It has no `reversebits`, and no store to a vector or a matrix at a variable index.

use fastrand::Rng;

/// Rows, then columns. A vector has 0 rows.
pub type Shape = (usize, usize);

pub const SCALAR: Shape = (0, 1);
pub const SHAPES: [Shape; 11] =
    [SCALAR, SCALAR, SCALAR, (0, 2), (0, 3), (0, 4), (2, 2), (2, 3), (3, 3), (1, 3), (3, 1)];

/// Each with its scalar type. `PRELUDE` in `statements.rs` declares them.
pub const VARIABLES: [(&str, &str, Shape); 15] = [
    ("f", "float", SCALAR),
    ("f3", "float", (0, 3)),
    ("f4", "float", (0, 4)),
    ("m22", "float", (2, 2)),
    ("m23", "float", (2, 3)),
    ("m33", "float", (3, 3)),
    ("record.weights[1]", "float", (0, 2)),
    ("i", "int", SCALAR),
    ("i3", "int", (0, 3)),
    ("im", "int", (2, 2)),
    ("record.count", "int", SCALAR),
    ("u", "uint", SCALAR),
    ("u2", "uint", (0, 2)),
    ("b", "bool", SCALAR),
    ("b3", "bool", (0, 3)),
];

pub struct Generator {
    pub random: Rng,
    /// Expressions have only literals, and so are folded.
    pub is_constant: bool,
}

pub fn count_components((rows, columns): Shape) -> usize {
    rows.max(1) * columns
}

pub fn format_type(scalar: &str, shape: Shape) -> String {
    match shape {
        SCALAR => scalar.into(),
        (0, width) => format!("{scalar}{width}"),
        (rows, columns) => format!("{scalar}{rows}x{columns}"),
    }
}

impl Generator {
    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn choose_scalar(&mut self, is_integer: bool) -> &'static str {
        self.choose(&["int", "uint", "int", "bool", "float", "float", "float"][..if is_integer { 4 } else { 7 }])
    }

    /// Distinct components of a value of the shape `source`, or with `may_repeat` any.
    pub fn generate_swizzle(&mut self, source: Shape, width: usize, may_repeat: bool) -> String {
        let mut indices = Vec::from_iter(0..count_components(source));
        self.random.shuffle(&mut indices);
        let indices = Vec::from_iter(
            (0..width).map(|position| if may_repeat { self.choose(&indices) } else { indices[position] }),
        );
        let is_alternative = self.random.bool();
        let format_component = |index: usize| match (source, is_alternative) {
            ((0, _), _) => ["xyzw", "rgba"][usize::from(is_alternative)][index..=index].to_owned(),
            ((_, columns), true) => format!("_m{}{}", index / columns, index % columns),
            ((_, columns), false) => format!("_{}{}", index / columns + 1, index % columns + 1),
        };
        indices.into_iter().map(format_component).collect()
    }

    fn generate_literal(&mut self, is_integer: bool) -> String {
        match self.random.usize(if is_integer { 0..6 } else { 0..11 }) {
            0..3 => format!("({})", self.random.i32(-9..10)),
            3 => format!("{}u", self.random.u32(..9)),
            4 => self.choose(&["0x1F", "017", "3"]).into(),
            5 => self.choose(&["true", "false"]).into(),
            6 => self.choose(&[".5", "2.", "25e-2", "1.5f"]).into(),
            _ => format!("({:?})", self.random.i32(-16..17) as f32 / 4.0),
        }
    }

    fn generate_leaf(&mut self, shape: Shape, is_integer: bool) -> String {
        let usable = Vec::from_iter(VARIABLES.into_iter().filter(|variable| !is_integer || variable.1 != "float"));
        let same_shape =
            Vec::from_iter(usable.iter().filter(|variable| variable.2 == shape).map(|variable| variable.0));
        match self.random.usize(if self.is_constant { 5..6 } else { 0..6 }) {
            0..3 if !same_shape.is_empty() => self.choose(&same_shape).into(),
            0..5 if shape.0 == 0 => {
                let (name, _, source) = self.choose(&usable);
                format!("{name}.{}", self.generate_swizzle(source, shape.1, true))
            }
            _ if shape == SCALAR => self.generate_literal(is_integer),
            _ => {
                let components =
                    Vec::from_iter((0..count_components(shape)).map(|_| self.generate_leaf(SCALAR, false)));
                format!("{}({})", format_type(self.choose_scalar(is_integer), shape), components.join(", "))
            }
        }
    }

    /// A shape that converts to `shape`, by replication or truncation, or else that itself.
    pub fn choose_source_shape(&mut self, shape: Shape) -> Shape {
        match (self.random.usize(..6), shape) {
            (0 | 1, _) => SCALAR,
            (2, (0, 2..)) => (0, 4),
            (2, (2..=3, ..=3)) => (3, 3),
            _ => shape,
        }
    }

    /// Operands of which the first has `shape`, in any order.
    fn generate_operands(&mut self, count: usize, shape: Shape, is_integer: bool, depth: usize) -> Vec<String> {
        let mut operands = Vec::from_iter((0..count).map(|index| {
            let shape = if index == 0 { shape } else { self.choose_source_shape(shape) };
            self.generate_expression(shape, is_integer, depth)
        }));
        self.random.shuffle(&mut operands[..count.min(2)]);
        operands
    }

    /// Its value is exact in 32-bit floats while its operands are small. With `is_integer`, it is no float.
    pub fn generate_expression(&mut self, shape: Shape, is_integer: bool, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.generate_leaf(shape, is_integer) };
        match self.random.usize(..20) {
            0..4 => {
                let operator = self.choose(&[" + ", " - 1 * ", " * "]);
                let operator = if is_integer { operator.into() } else { operator.replace('1', "1.0") };
                format!("({})", self.generate_operands(2, shape, is_integer, depth).join(&operator))
            }
            4 => {
                let operator = self.choose(&[" & ", " | ", " ^ ", " << ", " >> "]);
                let operands = self.generate_operands(2, shape, true, depth);
                format!("(({} + 0){operator}({} + 0))", operands[0], operands[1])
            }
            5 => self.generate_division(shape, is_integer, depth),
            6 | 7 => {
                let operator = self.choose(&[" < ", " >= ", " == ", " != ", " && ", " || "]);
                format!("({})", self.generate_operands(2, shape, false, depth).join(operator))
            }
            8 => {
                let operator = self.choose(&["-", "~", "!"]);
                format!("({operator}({} + 0))", self.generate_expression(shape, is_integer || operator == "~", depth))
            }
            9 => {
                let condition_shape = self.choose(&[SCALAR, shape]);
                let condition = self.generate_expression(condition_shape, false, depth);
                let branches = [shape, self.choose(&[SCALAR, shape])]
                    .map(|shape| self.generate_expression(shape, is_integer, depth));
                format!("({condition} ? {} : {})", branches[0], branches[1])
            }
            10 | 11 => {
                let source =
                    if shape == SCALAR { (0, self.random.usize(1..5)) } else { self.choose_source_shape(shape) };
                let source = if shape == (0, 4) && self.random.bool() { (2, 2) } else { source };
                format!(
                    "(({}){})",
                    format_type(self.choose_scalar(is_integer), shape),
                    self.generate_expression(source, false, depth)
                )
            }
            12 | 13 => self.generate_component_function(shape, is_integer, depth),
            14 | 15 => self.generate_linear_algebra(shape, is_integer, depth),
            16 | 17 if shape.0 == 0 => self.generate_access(shape, is_integer, depth),
            18 if shape == SCALAR && !self.is_constant => {
                let argument_shape = self.choose(&[SCALAR, (0, 3)]);
                let function = self.choose(&["tick", "classify", "SCALE"]);
                let argument_shape = if function == "SCALE" { SCALAR } else { argument_shape };
                format!("{function}({})", self.generate_expression(argument_shape, is_integer, depth))
            }
            _ => self.generate_leaf(shape, is_integer),
        }
    }

    fn generate_division(&mut self, shape: Shape, is_integer: bool, depth: usize) -> String {
        let has_integers = is_integer || self.random.bool();
        let dividend = self.generate_expression(shape, has_integers, depth);
        let divisor = match has_integers {
            // It is 0 in one column.
            true if !self.is_constant && self.random.bool() => {
                self.choose(&["(column - 1)", "(uint)column", "(3 * column + 2)"])
            }
            true => self.choose(&["3", "(-4)", "5u"]),
            false => self.choose(&["2.0", "(-4.0)", "0.5"]),
        };
        match self.choose(&["/", "%", "fmod"]) {
            "fmod" if !has_integers => format!("fmod({dividend}, {divisor})"),
            "/" => format!("({dividend} / {divisor})"),
            _ => format!("({dividend} % {divisor})"),
        }
    }

    fn generate_component_function(&mut self, shape: Shape, is_integer: bool, depth: usize) -> String {
        let integer_functions = [("abs", 1), ("sign", 1), ("min", 2), ("max", 2), ("clamp", 3), ("mad", 3)];
        let float_functions = [
            ("floor", 1),
            ("ceil", 1),
            ("round", 1),
            ("trunc", 1),
            ("frac", 1),
            ("saturate", 1),
            ("step", 2),
            ("lerp", 3),
        ];
        if shape.0 == 0 && self.random.usize(..6) == 0 {
            let function = self.choose(&["countbits", "firstbithigh", "firstbitlow", "asint", "asuint"]);
            return format!("{function}({} + 0)", self.generate_expression(shape, true, depth));
        }
        let functions = if is_integer || self.random.bool() { &integer_functions[..] } else { &float_functions };
        let (function, count) = self.choose(functions);
        let operands = self.generate_operands(count, shape, is_integer, depth);
        let arguments = operands.join(" + 0, ") + " + 0";
        if function == "frac" { format!("frac(abs({arguments}))") } else { format!("{function}({arguments})") }
    }

    fn generate_linear_algebra(&mut self, shape: Shape, is_integer: bool, depth: usize) -> String {
        let inner = self.random.usize(2..5);
        let (function, shapes) = match (shape, self.random.usize(..4)) {
            (SCALAR, 0) => (self.choose(&["all", "any"]), vec![self.choose(&SHAPES)]),
            (SCALAR, 1) if !is_integer => ("determinant", vec![(inner, inner)]),
            (SCALAR, _) => (self.choose(&["dot", "mul"]), vec![(0, inner), (0, self.choose(&[inner, 4]))]),
            ((0, 3), 0) if !is_integer => ("cross", vec![shape, shape]),
            ((0, width), 0 | 1) => ("mul", vec![(0, inner), (inner, width)]),
            ((0, width), _) => ("mul", vec![(width, inner), (0, inner)]),
            ((rows, columns), 0) => ("transpose", vec![(columns, rows)]),
            (_, 1) => ("mul", vec![SCALAR, shape]),
            ((rows, columns), _) => ("mul", vec![(rows, inner), (inner, columns)]),
        };
        let operands =
            Vec::from_iter(shapes.into_iter().map(|shape| self.generate_expression(shape, is_integer, depth)));
        format!("{function}({} + 0)", operands.join(" + 0, "))
    }

    /// An index of a dimension of `length`, of any scalar type.
    pub fn generate_index(&mut self, length: usize) -> String {
        match self.random.usize(if self.is_constant { 0..1 } else { 0..3 }) {
            0 => self.random.usize(..length).to_string(),
            1 => format!("(column + {}u) % {length}", self.random.usize(..3)),
            _ => format!("min(column, {}) + 0.5", length - 1),
        }
    }

    fn generate_access(&mut self, shape: Shape, is_integer: bool, depth: usize) -> String {
        if self.random.bool() {
            let source = self.choose(&SHAPES);
            let base = self.generate_expression(source, is_integer, depth);
            return format!("({base}).{}", self.generate_swizzle(source, shape.1, true));
        }
        let length = self.random.usize(2..4);
        let source = if shape == SCALAR { (0, length) } else { (length, shape.1) };
        format!("({})[{}]", self.generate_expression(source, is_integer, depth), self.generate_index(length))
    }

    /// A function whose rounding may differ between compilers, of small operands.
    pub fn generate_inexact_expression(&mut self) -> String {
        let templates = [
            "sin($)",
            "cos($)",
            "atan2($, 1.5)",
            "exp($)",
            "exp2($)",
            "log(abs($) + 1)",
            "log2(abs($) + 1)",
            "log10(abs($) + 1)",
            "sqrt(abs($))",
            "rsqrt(abs($) + 1)",
            "rcp(abs($) + 1)",
            "pow(abs($) + 1, $)",
            "$ / 3",
            "smoothstep(3, -2, $)",
            "smoothstep(-3, 4, $)",
            "ldexp($, $)",
            "length(float2($, $))",
            "distance($, $)",
            "normalize(float3($, 1, $)).z",
            "reflect(float2($, $), float2(0.6, 0.8)).x",
            "radians($)",
            "degrees($)",
            "refract(float2(0.6, -0.8), float2(0, 1), $ / 4).y",
            "faceforward(2, $, $)",
            "tanh($)",
            "sinh($)",
            "cosh($)",
            "dot(lit($, abs($) + 1, 2), 1)",
            "dot(dst(float4($, $, $, $), f4.xxxx * 0 + 2), 1)",
            "asin($ / 5)",
            "acos($ / 5)",
            "fmod($, 1.3)",
            "$ % -1.3",
            "f16tof32(f32tof16($))",
            "D3DCOLORtoUBYTE4(float4($, $, $, $)).x",
            "tan($ / 4)",
        ];
        let parts = Vec::from_iter(self.choose(&templates).split('$'));
        parts[1..].iter().fold(parts[0].into(), |text, part| {
            format!("{text}clamp((float){}, -4, 4){part}", self.generate_expression(SCALAR, false, 1))
        })
    }
}
