//! The methods of `Texture2D`.

use super::conversions::select_swizzle;
use super::emitter::Emitter;
use super::types::{Scalar, Type};
use super::value::Value;
use crate::base::Code;
use crate::base::compile_error::{CompileError, Result};

/// Each with its GLSL function, the widths of the floats after the coordinate, and the channel that it gathers.
const SAMPLING_METHODS: [(&str, &str, &[usize], Option<i32>); 9] = [
    ("Sample", "texture", &[], None),
    ("SampleBias", "texture", &[1], None),
    ("SampleLevel", "textureLod", &[1], None),
    ("SampleGrad", "textureGrad", &[2, 2], None),
    ("Gather", "textureGather", &[], Some(0)),
    ("GatherRed", "textureGather", &[], Some(0)),
    ("GatherGreen", "textureGather", &[], Some(1)),
    ("GatherBlue", "textureGather", &[], Some(2)),
    ("GatherAlpha", "textureGather", &[], Some(3)),
];

/// A load outside the texture gives 0 in Direct3D, and is undefined in GLSL.
const LOAD: &str = "(texelFetch($0, clamp($1, ivec2(0), $3), $2) * float($1 == clamp($1, ivec2(0), $3)))";

impl Emitter {
    pub fn make_dynamic_texture_error(&self) -> CompileError {
        self.make_error(Code::Unsupported, "no dialect can express a texture that is chosen as the shader runs")
    }

    pub fn call_texture_method(&mut self, texture: Value, name: &str, mut arguments: Vec<Value>) -> Result<Value> {
        let argument_count = arguments.len();
        let starts_with_sampler = arguments.first().is_some_and(|first| first.ty == Type::Sampler);
        match (name, argument_count) {
            ("Load", 1 | 2) => {
                let location = self.convert(arguments.remove(0), &Type::make_vector(Scalar::Int, 3))?;
                let location = self.share(location);
                let offset = arguments.pop().map_or(Ok(0.into()), |offset| self.convert_offset(offset))?;
                let coordinate = self.apply_binary("+", select_swizzle(&location, &[0, 1]), offset)?;
                self.load_texel_at(texture, coordinate, location.get_part(2))
            }
            ("GetDimensions", 2 | 4) => self.query_dimensions(&texture, arguments),
            ("CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped", 2) if starts_with_sampler => {
                self.require_pixel_stage(name);
                let coordinate = self.convert(arguments.remove(1), &Type::make_vector(Scalar::Float, 2))?;
                let levels =
                    self.instantiate(coordinate.ty.clone(), "textureQueryLod($0, $1)", vec![texture, coordinate]);
                Ok(self.store_temporary(&levels).get_part(usize::from(name.ends_with("Unclamped"))))
            }
            _ => match SAMPLING_METHODS.iter().find(|method| method.0 == name) {
                Some(method)
                    if starts_with_sampler && (2..=3).contains(&argument_count.wrapping_sub(method.2.len())) =>
                {
                    self.sample_texture(texture, method, arguments.split_off(1))
                }
                _ => self
                    .fail(format!("`{name}`: a `Texture2D` has no such method for these {argument_count} arguments")),
            },
        }
    }

    fn convert_offset(&mut self, offset: Value) -> Result<Value> {
        let offset = self.convert(offset, &Type::make_vector(Scalar::Int, 2))?;
        match &offset.literals {
            Some(literals) if literals.iter().all(|literal| (-8.0..8.0).contains(&literal.to_f64())) => Ok(offset),
            _ => self.fail("a texel offset is a constant from -8 to 7"),
        }
    }

    fn sample_texture(
        &mut self,
        texture: Value,
        &(name, function, widths, channel): &(&str, &str, &[usize], Option<i32>),
        mut arguments: Vec<Value>,
    ) -> Result<Value> {
        if function == "texture" {
            self.require_pixel_stage(name);
        }
        let offset = arguments.split_off(1 + widths.len()).pop();
        let mut operands = vec![texture.clone()];
        for (argument, &width) in arguments.into_iter().zip([2].iter().chain(widths)) {
            operands.push(self.convert(argument, &Type::make_vector(Scalar::Float, width))?);
        }
        let suffix = match offset {
            // Direct3D takes a gather's offset at run time too, and GLSL takes a bias after the offset.
            Some(offset) if channel.is_some() => Some((2, self.convert(offset, &Type::make_vector(Scalar::Int, 2))?)),
            Some(offset) => {
                Some((if function == "texture" { 2 } else { operands.len() }, self.convert_offset(offset)?))
            }
            None => None,
        };
        let function = format!("{function}{}", if suffix.is_some() { "Offset" } else { "" });
        if let Some((index, offset)) = suffix {
            operands.insert(index, offset);
        }
        operands.extend(channel.map(Value::from));
        let placeholders = ["$0", "$1", "$2", "$3", "$4"][..operands.len()].join(", ");
        let texel =
            self.instantiate(Type::make_vector(Scalar::Float, 4), &format!("{function}({placeholders})"), operands);
        // GLSL would sample in one branch of `?:`, where the derivatives are undefined.
        let texel = self.store_temporary(&texel);
        Ok(if channel.is_some() { texel } else { select_channels(&texture, &texel) })
    }

    pub fn load_texel_at(&mut self, texture: Value, coordinate: Value, level: Value) -> Result<Value> {
        let int2 = Type::make_vector(Scalar::Int, 2);
        let coordinate = self.convert(coordinate, &int2)?;
        let level = self.convert(level, &Type::INT)?;
        let level = self.share(level);
        let last = self.instantiate(int2, "(textureSize($0, $1) - 1)", vec![texture.clone(), level.clone()]);
        let texel =
            self.instantiate(Type::make_vector(Scalar::Float, 4), LOAD, vec![texture.clone(), coordinate, level, last]);
        Ok(select_channels(&texture, &texel))
    }

    fn query_dimensions(&mut self, texture: &Value, mut outputs: Vec<Value>) -> Result<Value> {
        let level = if outputs.len() == 4 { self.convert(outputs.remove(0), &Type::INT)? } else { 0.into() };
        let template = if outputs.len() == 3 {
            "ivec3(textureSize($0, $1), textureQueryLevels($0))"
        } else {
            "textureSize($0, $1)"
        };
        let sizes =
            self.instantiate(Type::make_vector(Scalar::Int, outputs.len()), template, vec![texture.clone(), level]);
        let sizes = self.store_temporary(&sizes);
        for (index, output) in outputs.iter().enumerate() {
            self.assign(output, sizes.get_part(index))?;
        }
        Ok(Value::make_void())
    }
}

fn select_channels(texture: &Value, texel: &Value) -> Value {
    match texture.ty {
        Type::Texture(channel_count @ ..4) => select_swizzle(texel, &Vec::from_iter(0..channel_count)),
        _ => texel.clone(),
    }
}
