//! A pass graph joined with its programs in one dialect, with every sampler and size resolved. Graph passes rewrite it.

use std::sync::Arc;

use crate::base::dialect::Dialect;
use crate::model::{
    AssetKind, Binding, Blend, Compiled, Draw, Graph, Parameters, Pass, Sampler, Scale, Semantic, TableAxis,
    TargetFormat, Texture, Uniform,
};

#[derive(Clone, Debug)]
pub struct RenderGraph {
    pub kind: AssetKind,
    pub dialect: Dialect,
    /// In drawing order, and never empty. The last one's target is the picture.
    pub passes: Vec<RenderPass>,
    /// For each index of a lookup texture, its index in the source [`Graph`].
    pub lookups: Vec<usize>,
    /// How many earlier input frames are kept.
    pub history: usize,
}

#[derive(Clone, Debug)]
pub struct RenderPass {
    /// The pass of the source [`Graph`] that it implements, which messages and options refer to.
    pub source_index: usize,
    pub usual: BoundProgram,
    /// For the devices that cannot run `usual`, best first.
    pub fallbacks: Vec<BoundProgram>,
    pub draw: Draw,
    pub blend: Blend,
    pub alias: Option<String>,
    pub format: TargetFormat,
    /// Those that are stored, if its target is packed. Otherwise it is empty.
    pub planes: Vec<u32>,
    pub scale_x: Scale,
    pub scale_y: Scale,
    /// Present if the optimiser added it for the next pass that has none.
    pub table: Option<TableInfo>,
    /// The optimiser added it after the last pass, to draw that one at the viewport's size.
    pub is_stretch: bool,
    /// The source's pass whose texels it computes, in place of reading them.
    pub fused_writer: Option<usize>,
    /// It draws onto the game's active target.
    pub is_scene: bool,
    pub frame_count_mod: u32,
    /// Its target has mip levels.
    pub mipmaps: bool,
    /// Its target's previous frame is kept.
    pub feedback: bool,
    /// Nothing reads its alpha, so it writes 1.
    pub is_opaque: bool,
}

#[derive(Clone, Debug)]
pub struct TableInfo {
    pub axes: [TableAxis; 2],
    /// For an axis of texels, the texture whose size replaces the pass's scale.
    pub bases: [Option<Texture>; 2],
}

#[derive(Clone, Debug)]
pub struct BoundProgram {
    pub compiled: Arc<Compiled>,
    /// One for each of the program's samplers.
    pub bindings: Vec<Binding>,
    /// One for each of the program's uniforms that is a texture's size.
    pub sizes: Vec<Texture>,
}

impl RenderGraph {
    pub fn iterate_programs(&self) -> impl Iterator<Item = &BoundProgram> {
        self.passes.iter().flat_map(RenderPass::iterate_programs)
    }

    /// Every texture that a program samples or takes the size of, with repeats.
    pub fn iterate_textures(&self) -> impl Iterator<Item = Texture> {
        self.passes.iter().flat_map(RenderPass::iterate_textures)
    }

    pub fn iterate_textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        self.passes.iter_mut().flat_map(|pass| {
            let programs = [&mut pass.usual].into_iter().chain(&mut pass.fallbacks);
            let used =
                programs.flat_map(|own| own.bindings.iter_mut().map(|own| &mut own.texture).chain(&mut own.sizes));
            used.chain(pass.table.iter_mut().flat_map(|table| table.bases.iter_mut().flatten()))
        })
    }

    /// The index of the pass that draws the output of the source's pass `source_index`, unless that was removed.
    pub fn find_pass(&self, source_index: usize) -> Option<usize> {
        self.passes.iter().rposition(|pass| pass.source_index == source_index && !pass.is_stretch)
    }

    /// For each parameter, whether a pass reads it. All count as read where they are one array.
    pub fn find_read_parameters(&self, parameters: &Parameters) -> Vec<bool> {
        let mut is_read = vec![self.kind.get_properties().parameter_input.is_some(); parameters.declared().len()];
        let uniforms = self.passes.iter().flat_map(|pass| &pass.usual.compiled.program.uniforms);
        uniforms.filter_map(|uniform| parameters.position(&uniform.name)).for_each(|index| is_read[index] = true);
        is_read
    }
}

impl RenderPass {
    pub fn get_source<'a>(&self, source: &'a Graph) -> &'a Pass {
        &source.passes[self.source_index]
    }

    /// That of the plan's variant at `index`.
    pub fn get_program(&self, index: usize) -> &BoundProgram {
        self.iterate_programs().nth(index).expect("a program for each variant")
    }

    /// In order of preference.
    pub fn iterate_programs(&self) -> impl Iterator<Item = &BoundProgram> {
        [&self.usual].into_iter().chain(&self.fallbacks)
    }

    pub fn iterate_textures(&self) -> impl Iterator<Item = Texture> {
        self.iterate_programs().flat_map(BoundProgram::iterate_textures)
    }
}

impl BoundProgram {
    pub fn iterate_samplers(&self) -> impl Iterator<Item = (&Sampler, &Binding)> {
        self.compiled.program.samplers.iter().zip(&self.bindings)
    }

    /// Each uniform, with its texture if it is a size.
    pub fn iterate_uniforms(&self) -> impl Iterator<Item = (&Uniform, Option<Texture>)> {
        let mut sizes = self.sizes.iter().copied();
        self.compiled.program.uniforms.iter().map(move |uniform| {
            let texture = if uniform.semantic == Semantic::TextureSize { sizes.next() } else { None };
            (uniform, texture)
        })
    }

    pub fn iterate_textures(&self) -> impl Iterator<Item = Texture> {
        self.bindings.iter().map(|binding| binding.texture).chain(self.sizes.iter().copied())
    }
}
