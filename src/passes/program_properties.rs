//! Proves the properties that let a player skip work. It reads inlined SSA form, and changes nothing.
//!
//! It follows one component back through its definitions. At a call or a variable it proves nothing.

use std::collections::BTreeMap;

use super::uniforms::TRANSFORM;
use crate::base::{PerStage, Stage};
use crate::ir::{
    BuiltIn, DefUse, Id, ImageOperands, Inst, Module, Op, Slot, Storage, View, constant_part, find_source,
};
use crate::model::{Feed, ProgramProperties};

/// The longest chain of definitions that is followed.
const MAX_STEPS: usize = 32;
/// Many shaders stretch their coordinates by this much, to settle which texel lies under an edge.
const MAX_STRETCH: f32 = 1.0001;

/// Where one component comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The quad's own coordinate along an axis, from 0 to 1, times `stretch`.
    Corner { axis: u32, stretch: f32 },
    /// A channel of what this sample gives.
    Texel { sample: Id, channel: u32 },
}

/// Also returns whether the shader draws the whole quad.
pub fn prove_properties(stages: &PerStage<Module>) -> (ProgramProperties, bool) {
    let vertex = Tracer::new(&stages.vertex, None);
    let fragment = Tracer::new(&stages.fragment, Some(&vertex));
    let is_whole_quad = stages.vertex.feed == Feed::Quad && vertex.draws_whole_quad();
    let fills = is_whole_quad && stages.fragment.code().all(|inst| inst.op != Op::Kill);
    let own_pixel = if is_whole_quad { find_own_pixel_samplers(&vertex, &fragment) } else { BTreeMap::new() };
    let copies = fills && own_pixel.len() == 1 && fragment.writes_one_texel();
    (ProgramProperties { fills, copies, flips: !depends_on_y_orientation(&stages.fragment), own_pixel }, is_whole_quad)
}

fn depends_on_y_orientation(fragment: &Module) -> bool {
    let is_coordinate =
        |storage: &Storage| matches!(storage, Storage::Input(slot) if slot.builtin == Some(BuiltIn::FragCoord));
    let is_vertical_derivative = |inst: &Inst| matches!(inst.op, Op::DPdy | Op::DPdyFine | Op::DPdyCoarse);
    fragment.used_variables().iter().any(|(_, storage)| is_coordinate(storage))
        || fragment.code().any(is_vertical_derivative)
}

fn find_own_pixel_samplers(vertex: &Tracer, fragment: &Tracer) -> BTreeMap<String, f32> {
    let mut stretches: BTreeMap<String, Option<f32>> = BTreeMap::new();
    for tracer in [vertex, fragment] {
        for inst in tracer.module.code().filter(|inst| inst.op != Op::ImageQuerySizeLod) {
            let Some(image) = inst.image_use() else { continue };
            let Some(Storage::Sampler(sampler)) = tracer.module.storage(image.sampler) else { continue };
            let stretch = tracer.find_own_pixel_stretch(inst);
            let common = stretches.entry(sampler.name.to_string()).or_insert(stretch);
            if *common != stretch {
                *common = None;
            }
        }
    }
    stretches.into_iter().filter_map(|(name, stretch)| Some((name, stretch?))).collect()
}

/// The value of an output, if its only uses are a store of that value in each block that returns from the entry point.
pub(super) fn find_final_value(module: &Module, def_use: &DefUse, output: Id) -> Option<Id> {
    let View::Store { value, .. } = def_use.users(output).next()?.inst.view() else { return None };
    let entry = module.functions.iter().position(|function| function.id == module.entry)?;
    let blocks = module.functions[entry].blocks.iter().enumerate();
    let returns = blocks.filter(|(_, block)| block.terminator().is_return()).map(|(index, _)| Some((entry, index)));
    let stores = def_use.users(output).map(|site| {
        matches!(site.inst.view(), View::Store { value: stored, .. } if stored == value)
            .then_some((site.function, site.block))
    });
    stores.eq(returns).then_some(value)
}

struct Tracer<'a> {
    module: &'a Module,
    /// For the fragment stage.
    vertex: Option<&'a Tracer<'a>>,
    def_use: DefUse<'a>,
    /// The outputs that have the same value at every return, with that value.
    outputs: Vec<(Slot, Id)>,
}

impl<'a> Tracer<'a> {
    fn new(module: &'a Module, vertex: Option<&'a Tracer<'a>>) -> Self {
        let def_use = DefUse::new(module);
        let find_output = |(variable, storage)| match storage {
            Storage::Output(slot) => Some((slot, find_final_value(module, &def_use, variable)?)),
            _ => None,
        };
        let outputs = module.used_variables().into_iter().filter_map(find_output).collect();
        Self { module, vertex, def_use, outputs }
    }

    fn find_output(&self, matches: impl Fn(Slot) -> bool) -> Option<Id> {
        self.outputs.iter().find(|(slot, _)| matches(*slot)).map(|&(_, value)| value)
    }

    fn draws_whole_quad(&self) -> bool {
        let position = self.find_output(|slot| slot.builtin == Some(BuiltIn::Position));
        let Some(product) = position.and_then(|value| self.def_use.definition(value)) else { return false };
        let (Op::MatrixTimesVector, &[matrix, corner]) = (product.op, product.operands()) else { return false };
        let corner = self.def_use.definition(corner).map(Inst::view);
        matches!(corner, Some(View::Load { pointer }) if self.is_corner(pointer)) && self.is_transform(matrix)
    }

    fn is_corner(&self, variable: Id) -> bool {
        let is_attribute =
            matches!(self.module.storage(variable), Some(Storage::Input(slot)) if slot.builtin.is_none());
        is_attribute && self.module.stage == Stage::Vertex
    }

    fn is_transform(&self, matrix: Id) -> bool {
        let bits_of = |column| self.module.bits(constant_part(self.module, matrix, &[column])?);
        (0..)
            .zip(TRANSFORM)
            .all(|(column, numbers)| bits_of(column).is_some_and(|bits| *bits == numbers.map(f32::to_bits)))
    }

    fn find_own_pixel_stretch(&self, sample: &Inst) -> Option<f32> {
        let image = sample.image_use()?;
        let is_plain = sample.op == Op::ImageSampleImplicitLod && image.mask == ImageOperands::NONE;
        let uv = *image.arguments.first().filter(|_| is_plain && self.module.stage == Stage::Fragment)?;
        let Origin::Corner { axis: 0, stretch } = self.find_origin(uv, 0, MAX_STEPS)? else { return None };
        let axes_agree = self.find_origin(uv, 1, MAX_STEPS)? == Origin::Corner { axis: 1, stretch };
        (axes_agree && (1.0..=MAX_STRETCH).contains(&stretch)).then_some(stretch)
    }

    /// Whether red, green and blue are those of the stage's only sample.
    fn writes_one_texel(&self) -> bool {
        let colour = self.find_output(|_| true).filter(|&colour| self.module.ty(colour).size() == 4);
        let mut samples = self.module.code().filter(|inst| inst.image_use().is_some());
        let (Some(colour), Some(only), None) = (colour, samples.next(), samples.next()) else { return false };
        let sample = only.value();
        (0..3).all(|channel| self.find_origin(colour, channel, MAX_STEPS) == Some(Origin::Texel { sample, channel }))
    }

    fn find_origin(&self, value: Id, component: u32, mut steps: usize) -> Option<Origin> {
        let (value, component) = find_source(self.module, &self.def_use, (value, component), &mut steps)?;
        let inst = self.def_use.definition(value)?;
        match inst.view() {
            View::Load { pointer } => self.find_input_origin(pointer, component, steps),
            View::Image(_) => Some(Origin::Texel { sample: value, channel: component }),
            View::Other { operands: &[left, right] } if matches!(inst.op, Op::FMul | Op::VectorTimesScalar) => {
                let factor = f32::from_bits(self.module.common_bits(right)?);
                let Origin::Corner { axis, stretch } = self.find_origin(left, component, steps)? else { return None };
                Some(Origin::Corner { axis, stretch: stretch * factor })
            }
            _ => None,
        }
    }

    fn find_input_origin(&self, pointer: Id, component: u32, steps: usize) -> Option<Origin> {
        if let Some(View::Access { base, indices: &[index] }) = self.def_use.definition(pointer).map(Inst::view) {
            self.module.ty(base).scalar()?;
            return self.find_input_origin(base, self.module.common_bits(index)?, steps);
        }
        match (self.module.storage(pointer)?, self.vertex) {
            (Storage::Input(own), Some(vertex)) if own.builtin.is_none() && !own.flat => {
                let get_key = |slot: Slot| (slot.builtin, slot.location, slot.component);
                let sent = vertex.find_output(|slot| get_key(slot) == get_key(*own));
                vertex.find_origin(sent.filter(|&sent| component < vertex.module.ty(sent).size())?, component, steps)
            }
            _ if self.is_corner(pointer) => (component < 2).then_some(Origin::Corner { axis: component, stretch: 1.0 }),
            _ => None,
        }
    }
}
