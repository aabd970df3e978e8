//! Encodes what a pass writes to a packed target, and decodes what it reads from one.

use super::Variant;
use super::helpers::Codec;
use crate::base::Code;
use crate::base::compile_error::{CompileError, Position, Result};
use crate::ir::{Builder, Id, Port, SamplerName, Scalar, Storage, Type, UniformName};
use crate::model::{ALL_CHANNELS, Capability, Semantic, TargetFormat, TargetInfo};

/// One sampler's view of a packed target.
pub struct PackedTexture {
    name: SamplerName,
    target: TargetInfo,
    /// Those that the shader's result depends on. It is never empty.
    planes: Vec<u32>,
}

/// The arguments of a read, after its plane.
pub struct Coordinates {
    pub uv: Id,
    /// In texels.
    pub offset: Id,
    pub lod: Id,
}

impl PackedTexture {
    pub fn new(name: &SamplerName, target: TargetInfo, channel_mask: u8) -> Self {
        let planes = Some(target.format.list_planes(channel_mask)).filter(|planes| !planes.is_empty());
        let name = SamplerName { atlas: target.has_levels, texels: false, ..name.clone() };
        Self { name, target, planes: planes.unwrap_or_else(|| vec![0]) }
    }

    pub fn has_levels(&self) -> bool {
        self.target.has_levels
    }

    fn get_plane_name(&self, plane: u32) -> SamplerName {
        SamplerName { plane: Some(plane), ..self.name.clone() }
    }

    /// The planes share the first one's.
    pub fn load_state(&self, b: &mut Builder) -> Id {
        b.load_global(Storage::State(self.get_plane_name(self.planes[0])), Type::floats(4))
    }

    /// Returns a `uvec4` for an integer format, which is never filtered, and else a `vec4`.
    pub fn read(&self, b: &mut Builder, at: &Coordinates, may_filter: bool, variant: &Variant) -> Result<Id> {
        let (format, mut codec) = (self.target.format, Codec::new(self.target, variant));
        let helper = if may_filter && !format.is_integer() { "sample_planes" } else { "pick_texel" };
        let (scalar, one) = if format.is_integer() { (Scalar::Uint, 1) } else { (Scalar::Float, 1f32.to_bits()) };
        let mut channels = [0, 0, 0, one].map(|bits| b.vector(scalar, &[bits]));
        let (state, per_plane) = (self.load_state(b), format.get_channels_per_plane());
        // A `vec4` holds the floats of every plane, but the bytes of only one.
        for planes in self.planes.chunks(if format.is_integer() { 1 } else { 4 }) {
            codec.plane_count = planes.len();
            let names = planes.iter().cycle().take(4).map(|&plane| self.get_plane_name(plane));
            let mut arguments = Vec::from_iter(names.map(|name| b.global(Storage::Sampler(name), Type::Sampler)));
            arguments.extend([at.uv, at.offset, at.lod, state]);
            let mut value = b.codec_helper(codec, helper, &arguments)?;
            if format.is_integer() {
                value = b.codec_helper(codec, "decode_integers", &[value])?;
            }
            let held = planes.iter().flat_map(|plane| plane * per_plane..(plane + 1) * per_plane);
            for (channel, index) in held.take_while(|&channel| channel < format.get_channel_count()).zip(0..) {
                channels[channel as usize] = b.part(value, index);
            }
        }
        Ok(b.construct(Type::Vector(scalar, 4), &channels))
    }
}

/// Fails unless `ty` and `format` are both integer or both not. `None` is a format that is not packed.
pub fn check_type(name: &str, ty: &Type, format: Option<TargetFormat>) -> Result<()> {
    let message = match (ty.is_integer(), format.filter(|format| format.is_integer())) {
        (true, None) => format!("`{name}` has an integer type, but its texture has no integer format"),
        (false, Some(format)) => format!("`{name}` has a float type, but its texture has the integer format {format}"),
        _ => return Ok(()),
    };
    Err(CompileError::new(Code::IntegerTarget, message, Position::Name(name.into())))
}

/// Stores the planes of `color` that one draw writes, each to its port.
pub fn write_planes(b: &mut Builder, color: Id, target: TargetInfo, variant: &Variant) -> Result<()> {
    let (format, codec) = (target.format, Codec::new(TargetInfo { has_levels: false, ..target }, variant));
    let (scalar, encode) =
        if format.is_integer() { (Scalar::Uint, "encode_integers") } else { (Scalar::Float, "encode_plane") };
    let color = b.convert(color, scalar);
    let plane_count = format.list_planes(ALL_CHANNELS).len() as u32;
    for output in 0..if variant.has(Capability::MultipleTargets) { plane_count } else { 1 } {
        let mut channels = color;
        if plane_count > 1 {
            let uniform = UniformName { name: "sfx_planes".into(), semantic: Semantic::Planes };
            let planes = b.load_global(Storage::Uniform(uniform), Type::FLOAT);
            let divisor = b.floats(&[4f32.powi(output as i32)]);
            let plane = b.codec_helper(codec, "get_plane_index", &[planes, divisor])?;
            channels = b.codec_helper(codec, "select_channels", &[color, plane])?;
        }
        let texel = b.codec_helper(codec, encode, &[channels])?;
        let port = b.global(Storage::Port(Port::Plane(output)), Type::floats(4));
        b.store(port, texel);
    }
    Ok(())
}
