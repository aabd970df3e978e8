//! A render graph as text, for `shaderfx dump`.

use std::fmt::{self, Display, Formatter};

use super::{BoundProgram, RenderGraph, RenderPass, TableInfo};
use crate::model::{Sampling, Scale, TableAxis};

impl Display for RenderGraph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { kind, dialect, history, lookups, .. } = self;
        writeln!(f, "{kind} in {dialect}, history {history}, lookups {lookups:?}")?;
        for (index, pass) in self.passes.iter().enumerate() {
            let RenderPass { format, scale_x, scale_y, blend, .. } = pass;
            let [width, height] =
                [scale_x, scale_y].map(|Scale { scale_type, factor }| format!("{scale_type} {factor}"));
            write!(f, "pass {index}: {format}, {width} by {height}, {blend}")?;
            let flags = [
                (pass.mipmaps, "mipmaps"),
                (pass.feedback, "feedback"),
                (pass.is_opaque, "opaque"),
                (pass.is_scene, "scene"),
                (pass.is_stretch, "stretch"),
            ];
            flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, name)| write!(f, ", {name}"))?;
            pass.alias.iter().try_for_each(|alias| write!(f, ", alias {alias}"))?;
            pass.table.iter().try_for_each(|table| write!(f, ", a table for {table}"))?;
            pass.fused_writer.iter().try_for_each(|writer| write!(f, ", fused with pass {writer} of the source"))?;
            if !pass.planes.is_empty() {
                write!(f, ", packed in planes {:?}", pass.planes)?;
            }
            if pass.source_index != index {
                write!(f, ", from pass {} of the source", pass.source_index)?;
            }
            writeln!(f)?;
            pass.iterate_programs()
                .zip(["program"].into_iter().chain(std::iter::repeat("fallback")))
                .try_for_each(|(bound, role)| write!(f, "  {role} {bound}"))?;
        }
        Ok(())
    }
}

impl RenderPass {
    /// What the optimiser has done to it, beside giving it tables.
    pub fn describe_rewrites(&self) -> Vec<String> {
        let compiled = &self.usual.compiled;
        let of_fusion = self.fused_writer.map(|writer| match self.is_stretch {
            true => "draws only the pixels that the viewport shows".into(),
            false => format!("computes the texel that it needs of pass {writer}"),
        });
        let of_filters = compiled.work.unfiltered.iter().map(|sampler| format!("reads {sampler} with no filter"));
        let of_precision = compiled.work.is_relaxed.then(|| "computes colours in mediump".into());
        of_fusion.into_iter().chain(of_filters).chain(of_precision).collect()
    }
}

/// What it has one value for.
impl Display for TableInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use TableAxis::*;
        match &self.axes {
            [Constant, Constant] => write!(f, "the whole target"),
            [Pixel, Constant] => write!(f, "each column"),
            [Constant, Pixel] => write!(f, "each row"),
            [Pixel, Pixel] => write!(f, "each pixel"),
            [Texel { sampler, .. }, Texel { .. }] => write!(f, "each texel of {sampler}"),
            [Texel { sampler, .. }, _] => write!(f, "each row and each column of {sampler}"),
            [_, Texel { sampler, .. }] => write!(f, "each column and each row of {sampler}"),
        }
    }
}

impl Display for BoundProgram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.compiled.hash)?;
        for (sampler, binding) in self.iterate_samplers() {
            let Sampling { filter, wrap_mode, mip_filter } = binding.sampling;
            let levels = mip_filter.map(|filter| format!(", {filter} mip levels")).unwrap_or_default();
            let plane = sampler.plane.map(|plane| format!(", plane {plane}")).unwrap_or_default();
            writeln!(f, "    {} = {}{plane}, {filter}, {wrap_mode}{levels}", sampler.name, binding.texture)?;
        }
        let mut sizes = self.iterate_uniforms().filter_map(|(uniform, texture)| Some((uniform, texture?)));
        sizes.try_for_each(|(uniform, texture)| writeln!(f, "    {} = size of {texture}", uniform.name))
    }
}
