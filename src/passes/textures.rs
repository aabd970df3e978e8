//! Sampling: sizes, fetches, offsets, gathers, levels, and the switches for what a device may lack.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::packed_targets::{Coordinates, PackedTexture, check_type};
use super::{Lowered, Variant};
use crate::base::compile_error::Result;
use crate::ir::{
    Builder, Constant, Gl, Id, ImageOperands, ImageUse, Inst, Module, Op, Rewrite, SamplerName, Scalar, Storage, Type,
    UniformName,
};
use crate::model::Capability::{AnyTextureSize, BorderWrap, MipLevels, SamplerState, SrgbTargets};
use crate::model::{ALL_CHANNELS, Capabilities, ChannelUse, Fact, Property, Semantic};

const TEXEL: Type = Type::floats(4);
/// What ES 2.0 promises only for sizes that are powers of two.
const NEED_POWER_OF_TWO: [Property; 3] = [Property::Levels, Property::Repeat, Property::Mirror];

#[derive(Clone, Copy)]
enum Level {
    Implicit { bias: Option<Id> },
    Lod(Id),
    Gradient(Id, Id),
}

/// The optional operands of an image instruction.
struct Operands {
    level: Level,
    /// In texels. For `textureGatherOffsets`, an array of four.
    offset: Option<Id>,
}

impl Operands {
    const PLAIN: Self = Self { level: Level::Implicit { bias: None }, offset: None };

    fn of(ImageUse { mask, optional, .. }: ImageUse) -> Self {
        let mut ids = optional.iter().copied();
        let mut take = |flags| mask.intersects(flags).then(|| ids.next()).flatten();
        let bias = take(ImageOperands::BIAS);
        let lod = take(ImageOperands::LOD);
        let gradient = take(ImageOperands::GRAD).zip(take(ImageOperands::GRAD));
        let offset = take(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS);
        let level = lod.map(Level::Lod).or(gradient.map(|(dx, dy)| Level::Gradient(dx, dy)));
        Self { level: level.unwrap_or(Level::Implicit { bias }), offset }
    }

    /// Whether it takes [`MipLevels`] to ask this of a texture that has them.
    fn needs_levels(&self) -> bool {
        self.offset.is_some() || !matches!(self.level, Level::Implicit { .. })
    }

    /// The offset as floats.
    fn texels(&self, b: &mut Builder) -> Id {
        match self.offset {
            Some(offset) => b.convert(offset, Scalar::Float),
            None => b.floats(&[0.0; 2]),
        }
    }

    fn lod(&self, b: &mut Builder, uv: Id, state: Id) -> Result<Id> {
        match self.level {
            Level::Lod(lod) => Ok(lod),
            Level::Gradient(dx, dy) => b.helper("gradient_lod", &[dx, dy, state]),
            Level::Implicit { bias } => {
                let lod = b.helper("implicit_lod", &[uv, state])?;
                Ok(bias.map_or(lod, |bias| b.apply(Op::FAdd, &[lod, bias])))
            }
        }
    }
}

fn image_use<'a, 'b>(module: &'a Module, inst: &'b Inst) -> Option<(&'a SamplerName, ImageUse<'b>)> {
    let image = inst.image_use()?;
    // A helper's sampler is a parameter, and its code is ready as it is.
    match module.storage(image.sampler)? {
        Storage::Sampler(sampler) => Some((sampler, image)),
        _ => None,
    }
}

/// The facts that would change the module's code.
pub fn relevant_facts(module: &Module, capabilities: Capabilities) -> impl Iterator<Item = Fact> {
    let uses = module.code().filter_map(|inst| Some((inst.op, image_use(module, inst)?)));
    uses.flat_map(move |(op, (sampler, image))| {
        let properties = relevant_properties(op, image, capabilities);
        properties.iter().map(|&property| Fact { sampler: sampler.name.to_string(), property })
    })
}

fn relevant_properties(op: Op, image: ImageUse, capabilities: Capabilities) -> &'static [Property] {
    use Property::*;
    let needs_levels = op == Op::ImageGather || Operands::of(image).needs_levels();
    match op {
        Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQueryLod => &[],
        _ if !capabilities.has(SamplerState) => &[Repeat, Mirror, Border, Linear, Lookup],
        _ if !capabilities.has(AnyTextureSize) => &NEED_POWER_OF_TWO,
        _ if needs_levels && !capabilities.has(MipLevels) => &[Levels],
        Op::ImageFetch | Op::ImageGather => &[],
        _ if capabilities.has(BorderWrap) => &[],
        _ => &[BorderedLevels],
    }
}

pub fn lower(Lowered { stages, channel_uses, .. }: &mut Lowered, variant: &Variant) -> Result<()> {
    stages.both_mut().into_iter().try_for_each(|module| lower_stage(module, channel_uses, variant))
}

fn lower_stage(module: &mut Module, channel_uses: &[ChannelUse], variant: &Variant) -> Result<()> {
    // A linear filter leaks a trace of the neighbours even at a texel's centre, and all of a NaN.
    let picks_texels = |inst: &Inst| {
        let becomes_samples = inst.op == Op::ImageGather || inst.op == Op::ImageFetch && !variant.has(MipLevels);
        becomes_samples && variant.has(SamplerState)
    };
    let is_query = |inst: &Inst| matches!(inst.op, Op::ImageFetch | Op::ImageQuerySizeLod | Op::ImageQueryLevels);
    let names = |is_use: &dyn Fn(&Inst) -> bool| -> FxHashSet<Rc<str>> {
        let uses = module.code().filter_map(|inst| image_use(module, inst).filter(|_| is_use(inst)));
        uses.map(|(sampler, _)| Rc::clone(&sampler.name)).collect()
    };
    let picked = names(&picks_texels);
    let filtered = names(&|inst| !picks_texels(inst) && !is_query(inst));
    module.rewrite(|b, inst| {
        let Some((sampler, image)) = image_use(b, inst) else { return Ok(Rewrite::Keep) };
        let target = variant.key.packed.find(&sampler.name);
        if !matches!(inst.op, Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQueryLod) {
            check_type(&sampler.name, b.result_type(inst), target.map(|target| target.format))?;
        }
        let is_picked = matches!(inst.op, Op::ImageFetch | Op::ImageGather);
        if let Some(target) = target {
            let channel_use = channel_uses.iter().find(|own| *own.sampler == *sampler.name);
            let packed =
                Some(PackedTexture::new(sampler, target, channel_use.map_or(0, |own| own.get_mask(ALL_CHANNELS))));
            let texture = Texture { variable: image.sampler, name: sampler.clone(), variant, is_picked, packed };
            let value = texture.lower(b, inst.op, image)?.expect("no dialect reads a packed target");
            let scalar = b.result_type(inst).scalar().expect("an image instruction gives a vector");
            return Ok(Rewrite::Replace(b.convert(value, scalar)));
        }
        let is_only_picked = picked.contains(&sampler.name) && !filtered.contains(&sampler.name);
        let name = SamplerName { texels: sampler.texels || picks_texels(inst) || is_only_picked, ..sampler.clone() };
        let variable =
            if name.texels { b.global(Storage::Sampler(name.clone()), Type::Sampler) } else { image.sampler };
        let value = Texture { variable, name, variant, is_picked, packed: None }.lower(b, inst.op, image)?;
        inst.set_sampler(variable);
        Ok(value.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

struct Texture<'a> {
    variable: Id,
    name: SamplerName,
    variant: &'a Variant<'a>,
    /// The instruction asks for whole texels, whatever the filter.
    is_picked: bool,
    packed: Option<PackedTexture>,
}

impl Texture<'_> {
    /// `None` if the dialect has the instruction.
    fn lower(&self, b: &mut Builder, op: Op, image: ImageUse) -> Result<Option<Id>> {
        let operands = Operands::of(image);
        Ok(Some(match (op, image.arguments) {
            (Op::ImageQuerySizeLod | Op::ImageFetch, _) if self.variant.has(MipLevels) && self.packed.is_none() => {
                return Ok(None);
            }
            (Op::ImageQuerySizeLod, &[level]) => {
                let size = self.level_size(b, level)?;
                b.convert(size, Scalar::Int)
            }
            (Op::ImageQueryLevels, []) => {
                let state = self.state(b);
                let one = b.floats(&[1.0]);
                let last = b.part(state, 2);
                let count = b.apply(Op::FAdd, &[last, one]);
                b.convert(count, Scalar::Int)
            }
            (Op::ImageQueryLod, &[uv]) => {
                let state = self.state(b);
                b.helper("query_lod", &[uv, state])?
            }
            (Op::ImageFetch, &[at]) => self.fetch(b, at, &operands)?,
            (Op::ImageGather, &[uv, component]) => self.gather(b, uv, component, operands.offset)?,
            (Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod, &[projected]) => {
                let uv = b.slice(projected, 0, 2);
                let q = b.part(projected, 2);
                let divisor = b.construct(Type::floats(2), &[q, q]);
                let uv = b.apply(Op::FDiv, &[uv, divisor]);
                self.sample(b, uv, &operands)?
            }
            (Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod, &[uv]) => self.sample(b, uv, &operands)?,
            _ => unreachable!("{op:?} is no image instruction"),
        }))
    }

    /// Known only where [`relevant_facts`] lists it.
    fn has(&self, property: Property) -> bool {
        self.variant.key.holds(&Fact { sampler: self.name.name.to_string(), property })
    }

    fn has_levels(&self) -> bool {
        self.packed.as_ref().map_or_else(|| self.has(Property::Levels), PackedTexture::has_levels)
    }

    fn state(&self, b: &mut Builder) -> Id {
        if let Some(packed) = &self.packed {
            return packed.load_state(b);
        }
        if self.variant.has(SamplerState) {
            return b.load_global(Storage::State(self.name.clone()), Type::floats(4));
        }
        // One level, and no flags.
        let size = self.size(b);
        let none = b.floats(&[0.0; 2]);
        b.construct(Type::floats(4), &[size, none])
    }

    fn size(&self, b: &mut Builder) -> Id {
        if let Some(packed) = &self.packed {
            let state = packed.load_state(b);
            return b.slice(state, 0, 2);
        }
        if !self.variant.has(MipLevels) {
            let uniform = UniformName { name: Rc::clone(&self.name.size_name), semantic: Semantic::TextureSize };
            let size = b.load_global(Storage::Uniform(uniform), Type::floats(4));
            return b.slice(size, 0, 2);
        }
        let base = b.int(0);
        let query = ImageUse { sampler: self.variable, arguments: &[base], mask: ImageOperands::NONE, optional: &[] };
        let size = b.image(Op::ImageQuerySizeLod, Type::Vector(Scalar::Int, 2), query);
        b.convert(size, Scalar::Float)
    }

    fn level_size(&self, b: &mut Builder, level: Id) -> Result<Id> {
        let size = self.size(b);
        if b.common_bits(level) == Some(0) {
            return Ok(size);
        }
        let level = b.convert(level, Scalar::Float);
        b.helper("level_size", &[size, level])
    }

    fn sample(&self, b: &mut Builder, uv: Id, operands: &Operands) -> Result<Id> {
        if let Some(packed) = &self.packed {
            let (offset, state) = (operands.texels(b), packed.load_state(b));
            let lod = if packed.has_levels() { operands.lod(b, uv, state)? } else { b.floats(&[0.0]) };
            return packed.read(b, &Coordinates { uv, offset, lod }, !self.is_picked, self.variant);
        }
        if !self.variant.has(SamplerState) {
            let uv = self.moved(b, uv, operands.offset);
            return self.sample_unaided(b, uv);
        }
        if !self.variant.has(AnyTextureSize) && NEED_POWER_OF_TWO.into_iter().any(|property| self.has(property)) {
            return self.sample_atlas(b, uv, operands);
        }
        if self.variant.has(MipLevels) || !operands.needs_levels() {
            return self.sample_natively(b, uv, operands);
        }
        if self.has(Property::Levels) {
            return self.sample_atlas(b, uv, operands);
        }
        // With one level, every level of detail gives the same texel.
        let uv = self.moved(b, uv, operands.offset);
        self.sample_natively(b, uv, &Operands::PLAIN)
    }

    /// For a host that binds a lookup texture as asked, but for a border that the device may lack, and any other
    /// texture with a nearest filter and edge wrap.
    fn sample_unaided(&self, b: &mut Builder, uv: Id) -> Result<Id> {
        let is_lookup = self.has(Property::Lookup);
        let is_linear = self.has(Property::Linear) && !self.is_picked;
        let repeats = self.has(Property::Repeat) || self.has(Property::Mirror);
        let fades = self.has(Property::Border) && !(is_lookup && self.variant.has(BorderWrap));
        let helper = match (is_lookup, is_linear) {
            (false, true) => "filtered_sample",
            (false, false) if repeats || fades => "wrapped_texel",
            (true, _) if fades => "bordered_sample",
            (true, _) | (false, false) => return Ok(self.native(b, uv, &Operands::PLAIN)),
        };
        let flags =
            [(is_linear, 1.0), (fades, 4.0), (self.has(Property::Repeat), 16.0), (self.has(Property::Mirror), 32.0)];
        let flags = flags.iter().filter(|(is_set, _)| *is_set).fold(0.0, |sum, (_, flag)| sum + flag);
        let size = self.size(b);
        let rest = b.floats(&[0.0, flags]);
        let state = b.construct(Type::floats(4), &[size, rest]);
        b.helper(helper, &[self.variable, uv, state])
    }

    /// With the switches for what a device may lack.
    fn sample_natively(&self, b: &mut Builder, uv: Id, operands: &Operands) -> Result<Id> {
        let mut texel = self.native(b, uv, operands);
        let may_lack = |capability| !self.variant.has(capability);
        if !may_lack(SrgbTargets) && !may_lack(BorderWrap) {
            return Ok(texel);
        }
        let state = self.state(b);
        if may_lack(SrgbTargets) {
            texel = b.helper("with_decoding", &[texel, self.variable, uv, state])?;
        }
        if may_lack(BorderWrap) {
            texel = self.bordered(b, texel, uv, operands, state)?;
        }
        Ok(texel)
    }

    fn bordered(&self, b: &mut Builder, texel: Id, uv: Id, operands: &Operands, state: Id) -> Result<Id> {
        if !self.has(Property::BorderedLevels) {
            let uv = self.moved(b, uv, operands.offset);
            return b.helper("with_border", &[texel, uv, state]);
        }
        if let Level::Implicit { bias } = operands.level
            && !self.variant.has(MipLevels)
        {
            let bias = bias.unwrap_or_else(|| b.floats(&[0.0]));
            return b.helper("with_implicit_border", &[texel, self.variable, uv, bias, state]);
        }
        let offset = operands.texels(b);
        let lod = operands.lod(b, uv, state)?;
        b.helper("with_level_border", &[texel, self.variable, uv, offset, lod, state])
    }

    fn sample_atlas(&self, b: &mut Builder, uv: Id, operands: &Operands) -> Result<Id> {
        let name = SamplerName { atlas: true, ..self.name.clone() };
        let atlas = b.global(Storage::Sampler(name.clone()), Type::Sampler);
        let state = b.load_global(Storage::State(name), Type::floats(4));
        let offset = operands.texels(b);
        let lod = if self.has(Property::Levels) { operands.lod(b, uv, state)? } else { b.floats(&[0.0]) };
        let helper = if b.common_bits(lod) == Some(0) { "atlas_level" } else { "atlas_sample" };
        b.helper(helper, &[atlas, uv, offset, lod, state])
    }

    fn native(&self, b: &mut Builder, uv: Id, operands: &Operands) -> Id {
        let (op, mut mask, mut optional) = match operands.level {
            Level::Implicit { bias: None } => (Op::ImageSampleImplicitLod, ImageOperands::NONE, vec![]),
            Level::Implicit { bias: Some(bias) } => (Op::ImageSampleImplicitLod, ImageOperands::BIAS, vec![bias]),
            Level::Lod(lod) => (Op::ImageSampleExplicitLod, ImageOperands::LOD, vec![lod]),
            Level::Gradient(dx, dy) => (Op::ImageSampleExplicitLod, ImageOperands::GRAD, vec![dx, dy]),
        };
        mask.set(ImageOperands::CONST_OFFSET, operands.offset.is_some());
        optional.extend(operands.offset);
        b.image(op, TEXEL, ImageUse { sampler: self.variable, arguments: &[uv], mask, optional: &optional })
    }

    fn moved(&self, b: &mut Builder, uv: Id, offset: Option<Id>) -> Id {
        let Some(offset) = offset.filter(|&offset| b.common_bits(offset) != Some(0)) else { return uv };
        let texels = b.convert(offset, Scalar::Float);
        let size = self.size(b);
        let step = b.apply(Op::FDiv, &[texels, size]);
        b.apply(Op::FAdd, &[uv, step])
    }

    fn texel(&self, b: &mut Builder, at: Id, size: Id, level: Id) -> Result<Id> {
        let half = b.floats(&[0.5; 2]);
        let centre = b.apply(Op::FAdd, &[at, half]);
        let uv = b.apply(Op::FDiv, &[centre, size]);
        self.sample(b, uv, &Operands { level: Level::Lod(level), offset: None })
    }

    fn fetch(&self, b: &mut Builder, at: Id, operands: &Operands) -> Result<Id> {
        let level = match operands.level {
            Level::Lod(level) if self.has_levels() => level,
            _ => b.int(0),
        };
        let at = operands.offset.map_or(at, |offset| b.apply(Op::IAdd, &[at, offset]));
        let at = b.convert(at, Scalar::Float);
        let size = self.level_size(b, level)?;
        let level = b.convert(level, Scalar::Float);
        let texel = self.texel(b, at, size, level)?;
        b.helper("if_inside", &[texel, at, size])
    }

    fn gather(&self, b: &mut Builder, uv: Id, component: Id, offset: Option<Id>) -> Result<Id> {
        let component = b.common_bits(component).expect("GLSL requires a constant component");
        let size = self.size(b);
        let half = b.floats(&[0.5; 2]);
        let base = b.floats(&[0.0]);
        let texels = b.apply(Op::FMul, &[uv, size]);
        let corner = b.apply(Op::FSub, &[texels, half]);
        let corner = b.builtin(Gl::Floor, &[corner]);
        let mut parts = Vec::new();
        for (index, step) in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].iter().enumerate() {
            let steps = match offset.map(|offset| (offset, b.ty(offset), b.as_constant(offset))) {
                Some((_, Type::Array(..), Some(Constant::Composite(offsets)))) => vec![offsets[index]],
                Some((offset, ..)) => vec![offset, b.floats(step)],
                None => vec![b.floats(step)],
            };
            let at = steps.into_iter().fold(corner, |at, step| {
                let step = b.convert(step, Scalar::Float);
                b.apply(Op::FAdd, &[at, step])
            });
            let texel = self.texel(b, at, size, base)?;
            parts.push(b.part(texel, component));
        }
        let ty = Type::Vector(b.ty(parts[0]).scalar().expect("a channel"), 4);
        Ok(b.construct(ty, &parts))
    }
}
