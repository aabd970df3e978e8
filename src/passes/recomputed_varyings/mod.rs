//! Computes varyings again in the fragment stage, for a device that has too few.
//!
//! The fragment stage computes each at the corners of its triangle, and interpolates. That is exact for any vertex
//! stage. The cheapest components go first, since a vertex stage may do far more work than a pixel can afford. Of an
//! effect's varyings, only those that depend on uniforms alone can be computed again.

mod expressions;
mod vertex_copy;

use rustc_hash::FxHashMap;

use self::expressions::Expressions;
use self::vertex_copy::VertexCopy;
use super::channel_analysis::find_uniform_outputs;
use super::layout::count_varying_vectors;
use super::stage_io::PROVOKING_CORNER;
use super::varyings::{self, Varying};
use crate::base::PerStage;
use crate::base::compile_error::Result;
use crate::ir::{Builder, Component, Gl, Id, Module, Op, Type};
use crate::model::Feed;

/// The size of the varying that carries the position in the quad.
const POSITION_SIZE: u32 = 2;

pub struct RecomputedVaryings<'a> {
    expressions: Expressions<'a>,
    /// Scalars, with their expressions.
    cheap: Vec<(Varying, Component)>,
    others: Option<(Vec<Varying>, VertexCopy)>,
    /// Those of `others` have the value of one corner at every pixel.
    are_others_flat: bool,
}

impl<'a> RecomputedVaryings<'a> {
    /// Takes from `varyings` until they fit in `max_vectors`, beside `other_sizes`. `None` if they fit already.
    pub fn split_off(
        varyings: &mut Vec<Varying>,
        other_sizes: &[u32],
        max_vectors: u32,
        stages: &mut PerStage<Module>,
        ssa_vertex: &'a Module,
    ) -> Result<Option<Self>> {
        let fit = |varyings: &[Varying], position_size: &[u32]| {
            let sizes = varyings.iter().flat_map(Varying::iterate_sizes);
            count_varying_vectors(&[&Vec::from_iter(sizes), other_sizes, position_size].concat()) <= max_vectors
        };
        if fit(varyings, &[]) {
            return Ok(None);
        }
        let is_quad = stages.vertex.feed == Feed::Quad;
        let position_size = Vec::from_iter(is_quad.then_some(POSITION_SIZE));
        let expressions = Expressions::new(ssa_vertex);
        let mut candidates = Vec::new();
        for scalar in varyings.iter().filter(|varying| varying.has_perspective()).flat_map(Varying::split) {
            let (output, path, index) = scalar.locate_scalar();
            candidates.extend(expressions.find(output, path, index).map(|(component, cost)| (cost, scalar, component)));
        }
        candidates.sort_by_key(|(cost, ..)| *cost);
        let mut cheap = Vec::new();
        for (_, scalar, component) in candidates {
            if !fit(varyings, &position_size) {
                varyings::remove_scalar(varyings, &scalar);
                cheap.push((scalar, component));
            }
        }
        let mut others = Vec::new();
        while is_quad && !varyings.is_empty() && !fit(varyings, &position_size) {
            others.extend(varyings.pop());
        }
        varyings::assign_locations(varyings);
        let uniform_outputs = find_uniform_outputs(ssa_vertex);
        let is_uniform = |scalar: &Varying| {
            let (output, _, index) = scalar.locate_scalar();
            uniform_outputs.contains(&(output, index))
        };
        let are_others_flat = others.iter().all(|varying: &Varying| {
            varying.is_from_one_corner()
                || varying.split().iter().filter(|own| is_uniform(own)).count() as u32 == varying.get_size()
        });
        let vertex_copy = (!others.is_empty()).then(|| VertexCopy::new(&stages.vertex, &mut stages.fragment));
        Ok(Some(Self {
            expressions,
            cheap,
            others: vertex_copy.transpose()?.map(|copy| (others, copy)),
            are_others_flat,
        }))
    }

    fn iterate_varyings(&self) -> impl Iterator<Item = &Varying> {
        self.cheap.iter().map(|(varying, _)| varying).chain(self.others.iter().flat_map(|(varyings, _)| varyings))
    }

    /// `needs_flat` is false at the corners that give no `flat` varying its value.
    fn evaluate(&self, b: &mut Builder, corner: Id, needs_flat: bool) -> Result<CornerValues> {
        let mut copies = FxHashMap::default();
        let values = self.cheap.iter().map(|&(_, component)| self.expressions.copy(b, component, corner, &mut copies));
        let mut result = CornerValues { values: values.collect::<Result<_>>()?, w: None };
        if let Some((varyings, vertex_copy)) = &self.others
            && (needs_flat || !self.are_others_flat)
        {
            result.values.extend(vertex_copy.evaluate(b, corner, varyings)?);
            result.w = (!varyings.iter().all(Varying::has_perspective)).then(|| vertex_copy.load_w(b));
        }
        Ok(result)
    }

    /// Writes their inputs. `position` is the pixel's in the quad, from 0 to 1, and an effect has none.
    pub fn receive(&self, b: &mut Builder, position: Option<Id>) -> Result<()> {
        // The quad's two triangles share the corners (0, 1) and (1, 0).
        let [shared_first, shared_second, ones] = [PROVOKING_CORNER, [1.0, 0.0], [1.0; 2]].map(|own| b.floats(&own));
        let first = self.evaluate(b, shared_first, true)?;
        let Some(position) = position else {
            self.iterate_varyings().zip(first.values).for_each(|(own, value)| own.store_received_value(b, value));
            return Ok(());
        };
        let one = b.floats(&[1.0]);
        let sum = b.op(Op::Dot, Type::FLOAT, &[position, ones]);
        let side = b.builtin(Gl::Step, &[one, sum]);
        let own_corner = b.construct(Type::floats(2), &[side, side]);
        let near_weights = b.swizzle(position, &[1, 0]);
        let far_weights = b.apply(Op::FSub, &[ones, position]);
        let weights = b.builtin(Gl::FMix, &[near_weights, far_weights, own_corner]);
        let corners = [first, self.evaluate(b, shared_second, false)?, self.evaluate(b, own_corner, false)?];
        let all_w: Option<Vec<Id>> = corners.iter().map(|corner| corner.w).collect();
        let screen_weights = all_w.map(|w| {
            let shared_w = b.construct(Type::floats(2), &w[..2]);
            let weighted = b.apply(Op::FMul, &[weights, shared_w]);
            let pixel_w = interpolate(b, [w[0], w[1], w[2]], weights);
            let inverse_w = b.apply(Op::FDiv, &[one, pixel_w]);
            b.scale(weighted, inverse_w)
        });
        for (index, varying) in self.iterate_varyings().enumerate() {
            let value = if varying.is_from_one_corner() || self.are_others_flat && index >= self.cheap.len() {
                corners[0].values[index]
            } else {
                let weights = screen_weights.filter(|_| !varying.has_perspective()).unwrap_or(weights);
                interpolate(b, corners.each_ref().map(|corner| corner.values[index]), weights)
            };
            varying.store_received_value(b, value);
        }
        Ok(())
    }
}

struct CornerValues {
    /// In the order of [`RecomputedVaryings::iterate_varyings`].
    values: Vec<Id>,
    /// Of the position, if a varying is `noperspective`.
    w: Option<Id>,
}

/// `weights` are those of `first` and `second`.
fn interpolate(b: &mut Builder, [first, second, base]: [Id; 3], weights: Id) -> Id {
    [first, second].into_iter().zip(0..).fold(base, |sum, (other, weight_index)| {
        let weight = b.part(weights, weight_index);
        let difference = b.apply(Op::FSub, &[other, base]);
        let term = b.scale(difference, weight);
        b.apply(Op::FAdd, &[sum, term])
    })
}
