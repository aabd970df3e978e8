//! The intrinsic functions that work component by component, and the dispatch of all of them.

use super::emitter::Emitter;
use super::literal::Literal;
use super::types::{Scalar, Type};
use super::value::Value;
use crate::base::compile_error::Result;

/// Functions of one float, each with its GLSL and its value.
#[expect(clippy::type_complexity)]
const FLOAT_FUNCTIONS: [(&str, &str, fn(f32) -> f32); 25] = [
    ("acos", "acos($0)", libm::acosf),
    ("asin", "asin($0)", libm::asinf),
    ("atan", "atan($0)", libm::atanf),
    ("ceil", "ceil($0)", f32::ceil),
    ("cos", "cos($0)", libm::cosf),
    ("cosh", "cosh($0)", libm::coshf),
    ("degrees", "degrees($0)", f32::to_degrees),
    ("exp", "exp($0)", libm::expf),
    ("exp2", "exp2($0)", libm::exp2f),
    ("floor", "floor($0)", f32::floor),
    ("frac", "fract($0)", |x| x - x.floor()),
    ("log", "log($0)", libm::logf),
    ("log10", "(log2($0) * 0.30103)", libm::log10f),
    ("log2", "log2($0)", libm::log2f),
    ("radians", "radians($0)", f32::to_radians),
    ("rcp", "(1.0 / $0)", f32::recip),
    // Direct3D's compiler rounds a constant tie up, though its instruction rounds to even.
    ("round", "roundEven($0)", |x| (x + 0.5).floor()),
    ("rsqrt", "inversesqrt($0)", |x| x.sqrt().recip()),
    ("saturate", "clamp($0, 0.0, 1.0)", |x| if x > 0.0 { x.min(1.0) } else { 0.0 }),
    ("sin", "sin($0)", libm::sinf),
    ("sinh", "sinh($0)", libm::sinhf),
    ("sqrt", "sqrt($0)", f32::sqrt),
    ("tan", "tan($0)", libm::tanf),
    ("tanh", "tanh($0)", libm::tanhf),
    ("trunc", "trunc($0)", f32::trunc),
];

/// The other functions, by their number of arguments from 1.
const OTHER_FUNCTIONS: [&str; 3] = [
    "abs all any asfloat asint asuint clip countbits D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine \
     determinant f16tof32 f32tof16 firstbithigh firstbitlow fwidth isfinite isinf isnan length normalize reversebits \
     sign transpose",
    "atan2 cross distance dot dst fmod frexp ldexp max min modf mul pow reflect step",
    "clamp faceforward fma lerp lit mad refract sincos smoothstep",
];

/// Direct3D's compiler multiplies out a small constant exponent, so effects count on it for a negative base.
const MAX_EXPANDED_EXPONENT: f64 = 8.0;

/// Each with its number of arguments.
pub fn list_intrinsics() -> impl Iterator<Item = (&'static str, usize)> {
    let others = (1..).zip(OTHER_FUNCTIONS).flat_map(|(count, names)| names.split(' ').map(move |name| (name, count)));
    FLOAT_FUNCTIONS.iter().map(|&(name, ..)| (name, 1)).chain(others)
}

fn get_float(literal: Literal) -> f32 {
    literal.to_f64() as f32
}

impl Emitter {
    /// `name` and the number of `arguments` are as [`list_intrinsics`] gives them.
    pub fn call_intrinsic(&mut self, name: &str, mut arguments: Vec<Value>) -> Result<Value> {
        if let Some(&(_, template, evaluate)) = FLOAT_FUNCTIONS.iter().find(|function| function.0 == name) {
            return self.map_floats(template, arguments, |operands| evaluate(get_float(operands[0])));
        }
        match name {
            "atan2" => self.map_floats("atan($0, $1)", arguments, |x| libm::atan2f(get_float(x[0]), get_float(x[1]))),
            "step" => self.map_floats("step($0, $1)", arguments, |x| f32::from(x[1] >= x[0])),
            "pow" => self.compute_power(arguments),
            "abs" | "sign" | "min" | "max" => self.call_ordering_function(name, arguments),
            "asfloat" | "asint" | "asuint" => self.reinterpret_bits(name, arguments.remove(0)),
            "countbits" | "reversebits" | "firstbithigh" | "firstbitlow" => self.call_bit_function(name, arguments),
            "f16tof32" | "f32tof16" => self.convert_half(name, arguments.remove(0)),
            "isnan" | "isinf" => {
                let (_, operands) = self.unify(arguments, Scalar::Float)?;
                let test = if name == "isnan" { f64::is_nan } else { f64::is_infinite };
                let fold = |operands: &[Literal]| Literal::Bool(test(operands[0].to_f64()));
                Ok(self.map_rows(Scalar::Bool, &format!("{name}($0)"), operands, Some(&fold)))
            }
            "fwidth" | "ddx" | "ddx_coarse" | "ddx_fine" | "ddy" | "ddy_coarse" | "ddy_fine" => {
                self.require_pixel_stage(name);
                let template = if name == "fwidth" { "fwidth($0)".into() } else { format!("dFd{}($0)", &name[2..3]) };
                let (_, operands) = self.unify(arguments, Scalar::Float)?;
                let derivative = self.map_rows(Scalar::Float, &template, operands, None);
                // GLSL would evaluate it in one branch of `?:`, where it is undefined.
                Ok(self.store_temporary(&derivative))
            }
            "clip" => {
                self.require_pixel_stage(name);
                let (_, mut operands) = self.unify(arguments, Scalar::Float)?;
                let is_negative = self.apply_binary("<", operands.remove(0), 0.into())?;
                let condition = self.call_intrinsic("any", vec![is_negative])?;
                self.push_effect(format!("sfx_discard_if({})", condition.code));
                Ok(Value::make_void())
            }
            "sincos" | "modf" | "frexp" => self.call_with_outputs(name, arguments),
            "clamp" | "fma" | "mad" => self.call_composite_function(name, arguments, Scalar::Int),
            "fmod" | "isfinite" | "ldexp" | "lerp" | "smoothstep" => {
                self.call_composite_function(name, arguments, Scalar::Float)
            }
            _ => self.call_vector_function(name, arguments),
        }
    }

    fn map_floats(&mut self, template: &str, arguments: Vec<Value>, fold: impl Fn(&[Literal]) -> f32) -> Result<Value> {
        let (_, operands) = self.unify(arguments, Scalar::Float)?;
        Ok(self.map_rows(Scalar::Float, template, operands, Some(&|operands| Literal::Float(fold(operands)))))
    }

    fn compute_power(&mut self, arguments: Vec<Value>) -> Result<Value> {
        let (_, mut operands) = self.unify(arguments, Scalar::Float)?;
        let exponents = operands[1].literals.as_deref().unwrap_or_default();
        let exponent = exponents.first().filter(|first| exponents.iter().all(|other| other == *first));
        match exponent.map(|literal| literal.to_f64()) {
            Some(exponent @ 1.0..=MAX_EXPANDED_EXPONENT) if exponent.fract() == 0.0 => {
                let base = self.share(operands.remove(0));
                (1..exponent as usize)
                    .try_fold(base.clone(), |product, _| self.apply_binary("*", product, base.clone()))
            }
            _ => self.map_floats("pow($0, $1)", operands, |x| libm::powf(get_float(x[0]), get_float(x[1]))),
        }
    }

    fn call_ordering_function(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let (scalar, mut operands) = self.unify(arguments, Scalar::Int)?;
        let (result_scalar, template) = match (name, scalar) {
            ("abs", Scalar::Uint) => return Ok(operands.remove(0)),
            ("abs", _) => (scalar, "abs($0)"),
            ("sign", Scalar::Uint) => (Scalar::Int, "$T(min($0, 1u))"),
            ("sign", _) => (Scalar::Int, "$T(sign($0))"),
            ("min", _) => (scalar, "min($0, $1)"),
            _ => (scalar, "max($0, $1)"),
        };
        let fold = |operands: &[Literal]| match (name, operands) {
            ("abs", &[Literal::Int(value)]) => Literal::Int(value.wrapping_abs()),
            ("abs", &[value]) => Literal::Float(get_float(value).abs()),
            (_, &[value]) => Literal::Int(i32::from(value.to_f64() > 0.0) - i32::from(value.to_f64() < 0.0)),
            (_, &[left, right])
                if left.to_f64().is_nan() || if name == "min" { right < left } else { right > left } =>
            {
                right
            }
            _ => operands[0],
        };
        Ok(self.map_rows(result_scalar, template, operands, Some(&fold)))
    }

    fn reinterpret_bits(&mut self, name: &str, value: Value) -> Result<Value> {
        let (source, _) = self.get_numeric(&value)?;
        let (target, template) = match (source, name) {
            (Scalar::Bool, _) => return self.fail(format!("`{name}` takes no `bool`")),
            (Scalar::Float, "asint") => (Scalar::Int, "floatBitsToInt($0)"),
            (Scalar::Float, "asuint") => (Scalar::Uint, "floatBitsToUint($0)"),
            (Scalar::Int, "asfloat") => (Scalar::Float, "intBitsToFloat($0)"),
            (Scalar::Uint, "asfloat") => (Scalar::Float, "uintBitsToFloat($0)"),
            (_, "asfloat") => (Scalar::Float, "$0"),
            (_, "asint") => (Scalar::Int, "$T($0)"),
            _ => (Scalar::Uint, "$T($0)"),
        };
        Ok(self.map_rows(target, template, vec![value], Some(&|x| Literal::from_bits(target, x[0].to_bits()))))
    }

    fn call_bit_function(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let minimum = if name == "firstbithigh" { Scalar::Int } else { Scalar::Uint };
        let (scalar, operands) = self.unify(arguments, minimum)?;
        if scalar == Scalar::Float {
            return self.fail(format!("`{name}` takes an integer, and has a float"));
        }
        let (function, evaluate): (_, fn(u32) -> Option<u32>) = match name {
            "countbits" => ("bitCount", |bits| Some(bits.count_ones())),
            "reversebits" => ("bitfieldReverse", |bits| Some(bits.reverse_bits())),
            "firstbitlow" => ("findLSB", |bits| (bits != 0).then(|| bits.trailing_zeros())),
            _ if scalar == Scalar::Uint => ("findMSB", u32::checked_ilog2),
            _ => ("findMSB", |bits| bits.min(!bits).checked_ilog2()),
        };
        let fold = |operands: &[Literal]| Literal::Uint(evaluate(operands[0].to_bits()).unwrap_or(u32::MAX));
        Ok(self.map_rows(Scalar::Uint, &format!("$T({function}($0))"), operands, Some(&fold)))
    }

    fn convert_half(&mut self, name: &str, value: Value) -> Result<Value> {
        let (source, target, template) = match name {
            "f16tof32" => (Scalar::Uint, Scalar::Float, "unpackHalf2x16($0).x"),
            _ => (Scalar::Float, Scalar::Uint, "packHalf2x16(vec2($0, 0.0))"),
        };
        let (_, shape) = self.get_numeric(&value)?;
        let value = self.convert_scalar(value, source);
        let components = self.flatten(value)?.into_iter();
        let results = components.map(|component| self.map_rows(target, template, vec![component], None)).collect();
        Ok(Value::from_components(Type::Numeric(target, shape), results))
    }

    fn call_with_outputs(&mut self, name: &str, mut arguments: Vec<Value>) -> Result<Value> {
        let mut outputs = arguments.split_off(1);
        let (_, operands) = self.unify(arguments, Scalar::Float)?;
        let input = self.store_temporary(&operands[0]);
        outputs.iter_mut().for_each(|output| self.pin_lvalue_now(output));
        if name == "frexp" {
            let (_, shape) = self.get_numeric(&input)?;
            // Direct3D drops the sign.
            let exponent = self.declare_temporary(&Type::Numeric(Scalar::Int, shape));
            let mantissa = self.map_rows(Scalar::Float, "frexp(abs($0), $1)", vec![input, exponent.clone()], None);
            let mantissa = self.store_temporary(&mantissa);
            return self.assign(&outputs[0], exponent).map(|_| mantissa);
        }
        let functions = if name == "modf" { ["trunc", ""] } else { ["sin", "cos"] };
        for (output, function) in outputs.iter().zip(functions) {
            let result = self.call_intrinsic(function, vec![input.clone()])?;
            self.assign(output, result)?;
        }
        Ok(match name {
            "modf" => self.map_rows(Scalar::Float, "($0 - trunc($0))", vec![input], None),
            _ => Value::make_void(),
        })
    }

    /// By Direct3D's formulas, which also hold where GLSL leaves its own function undefined, as for reversed bounds.
    fn call_composite_function(&mut self, name: &str, arguments: Vec<Value>, minimum: Scalar) -> Result<Value> {
        let (_, operands) = self.unify(arguments, minimum)?;
        let mut operands = operands.into_iter();
        let [first, second, third] = std::array::from_fn(|_| operands.next().unwrap_or_else(Value::make_void));
        match name {
            "clamp" => {
                let raised = self.call_intrinsic("max", vec![first, second])?;
                self.call_intrinsic("min", vec![raised, third])
            }
            "fmod" => self.apply_binary("%", first, second),
            "isfinite" => {
                let magnitude = self.call_intrinsic("abs", vec![first])?;
                self.apply_binary("<=", magnitude, f32::MAX.into())
            }
            "ldexp" => {
                let factor = self.call_intrinsic("exp2", vec![second])?;
                self.apply_binary("*", first, factor)
            }
            "lerp" => {
                let start = self.share(first);
                let difference = self.apply_binary("-", second, start.clone())?;
                self.call_intrinsic("mad", vec![third, difference, start])
            }
            "smoothstep" => {
                let start = self.share(first);
                let offset = self.apply_binary("-", third, start.clone())?;
                let range = self.apply_binary("-", second, start)?;
                let ratio = self.apply_binary("/", offset, range)?;
                let ratio = self.call_intrinsic("saturate", vec![ratio])?;
                self.map_floats("($0 * $0 * (3.0 - 2.0 * $0))", vec![ratio], |operands| {
                    get_float(operands[0]).powi(2) * (3.0 - 2.0 * get_float(operands[0]))
                })
            }
            _ => {
                let product = self.apply_binary("*", first, second)?;
                self.apply_binary("+", product, third)
            }
        }
    }
}
