//! Matches a preset's execution plan with a profile, as a runtime would match it with the device.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::Profile;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::dialect::Dialect;
use crate::driver::{Build, Built, Outcome};
use crate::graph::plan::{Feature, Limit, ResourceKind, UnmetRequirement, VariantSelection, evaluate_atlas_size};
use crate::graph::{Memory, PlannedGraph, Screen, cost};
use crate::hosts::get_love_share;
use crate::model::{Image, Preset};

/// Marks as unfit, in every dialect, each preset that one of the profiles cannot run.
pub fn leave_out_unfit(build: &mut Build, profiles: &[Profile], screen: Screen) -> Result<()> {
    let dialects = profiles.iter().map(|profile| profile.dialect_among(&build.dialects)).collect::<Result<Vec<_>>>()?;
    build.presets.par_iter_mut().for_each(|built| {
        let reasons = profiles
            .iter()
            .zip(&dialects)
            .flat_map(|(profile, &dialect)| list_reasons(built, profile, dialect, screen));
        let reasons: Arc<[Diagnostic]> = reasons.collect();
        for (_, outcome) in built.outcomes.iter_mut().filter(|_| !reasons.is_empty()) {
            if let Outcome::Converted(Some(planned)) = outcome {
                *outcome = Outcome::Unfit(Arc::clone(planned), Arc::clone(&reasons));
            }
        }
    });
    Ok(())
}

fn list_reasons(built: &Built, profile: &Profile, dialect: Dialect, screen: Screen) -> Vec<Diagnostic> {
    let built = built.in_target(dialect.into());
    let Some(preset) = built.preset() else { return Vec::new() };
    let Some(planned) = built.outcome(dialect.into()).and_then(Outcome::get_planned) else {
        let message = format!("the preset fails in {dialect}, which {} needs", profile.name);
        return vec![Place::start_of(&built.found.path).error(Code::Profile, message)];
    };
    let is_power_of_two = |image: &Image| image.width.is_power_of_two() && image.height.is_power_of_two();
    let device = profile.to_device();
    let select_variants = |planned: &PlannedGraph| {
        let resources = planned.plan.resources.iter().enumerate().filter(|(_, resource)| {
            resource.kind == ResourceKind::Lookup
                && is_power_of_two(&built.images[planned.graph.lookups[resource.index]])
        });
        planned.plan.select_variants(&device, &resources.map(|(index, _)| index).collect())
    };
    let create_fit =
        |planned| Fit { profile, planned, selection: select_variants(planned), preset, images: &built.images, screen };
    // The player leaves an optimised plan whose tables are too large.
    let fits = planned.iterate_variants().map(create_fit);
    let fits = fits.filter(|fit| {
        !fit.planned.plan.is_optimized || fit.selection.unmet.is_empty() && fit.check_texture_size().is_none()
    });
    // If the device meets no plan, the first whose formats it has explains why.
    let fit = fits
        .min_by_key(|Fit { selection, .. }| {
            (!selection.unmet.is_empty(), selection.unmet.iter().any(|(_, unmet)| unmet.is_format()))
        })
        .expect("it is one of its variants");
    let others = [fit.check_texture_size(), fit.check_memory(), fit.check_budget()];
    fit.describe_unmet_requirements().into_iter().chain(others.into_iter().flatten()).collect()
}

struct Fit<'a> {
    profile: &'a Profile,
    planned: &'a PlannedGraph,
    selection: VariantSelection,
    preset: &'a Preset,
    images: &'a [Arc<Image>],
    screen: Screen,
}

/// A profile gives one finding of each, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Limit(Limit),
    Feature(Feature),
    Format,
    Npot,
}

impl Fit<'_> {
    /// For each topic, the most demanding pass, or else the first.
    fn describe_unmet_requirements(&self) -> Vec<Diagnostic> {
        let mut worst: BTreeMap<Topic, (u32, usize, UnmetRequirement)> = BTreeMap::new();
        for &(pass_index, unmet) in &self.selection.unmet {
            let (topic, demand) = match unmet {
                UnmetRequirement::Limit { limit, required, .. } => (Topic::Limit(limit), required),
                UnmetRequirement::Feature(feature) => (Topic::Feature(feature), 0),
                UnmetRequirement::Format(_) | UnmetRequirement::Filter(_) => (Topic::Format, 0),
                UnmetRequirement::Npot { .. } => (Topic::Npot, 0),
            };
            let known = worst.entry(topic).or_insert((demand, pass_index, unmet));
            if demand > known.0 {
                *known = (demand, pass_index, unmet);
            }
        }
        worst.into_values().map(|(_, pass_index, unmet)| self.describe(pass_index, unmet)).collect()
    }

    fn describe(&self, pass_index: usize, unmet: UnmetRequirement) -> Diagnostic {
        let profile = &self.profile.name;
        let pass = &self.planned.graph.passes[pass_index];
        let index = pass.source_index;
        let in_shader = |message| self.preset.graph.passes[index].shader.start().error(Code::Profile, message);
        let bound = pass.get_program(self.selection.programs[pass_index]);
        match unmet {
            UnmetRequirement::Limit { limit, required, available } => {
                let share = Some(get_love_share(limit)).filter(|&count| count > 0);
                let share = share.map(|count| format!(" after LÖVE's {count}")).unwrap_or_default();
                let noun = describe_limit(limit);
                in_shader(format!("{noun}: the shader needs {required}, and {profile} has {available}{share}"))
            }
            UnmetRequirement::Feature(Feature::Derivatives) => {
                in_shader(format!("derivatives: the shader needs them, and {profile} has none"))
            }
            UnmetRequirement::Feature(Feature::DynamicCode) => {
                let violation = bound.compiled.beyond_appendix_a.as_deref().unwrap_or("its loops or indices");
                in_shader(format!("Appendix A: {profile} does not allow {violation}"))
            }
            UnmetRequirement::Feature(feature) => {
                self.in_pass(index, format!("sampling: pass {index} needs `{feature}`, which {profile} lacks"))
            }
            UnmetRequirement::Format(_) | UnmetRequirement::Filter(_) => {
                let format = pass.format;
                self.in_pass(index, format!("target format: pass {index} draws to {format}, which {profile} lacks"))
            }
            UnmetRequirement::Npot { resource } => {
                let variant = self.planned.plan.get_variant(pass_index, &self.selection);
                let mut samplers = bound.compiled.program.samplers.iter().zip(&variant.bindings);
                let reader = samplers.find(|(_, binding)| binding.texture.resource == resource);
                let (sampler, binding) = reader.expect("a binding reads the resource");
                let (verb, name) = (if binding.levels { "mipmaps" } else { "repeats" }, &sampler.name);
                let message =
                    format!("full NPOT: pass {index} {verb} `{name}`, which {profile} does only at powers of two");
                self.in_pass(index, message)
            }
        }
    }

    fn in_pass(&self, source_index: usize, message: String) -> Diagnostic {
        self.preset.graph.passes[source_index].place.error(Code::Profile, message)
    }

    fn check_texture_size(&self) -> Option<Diagnostic> {
        let limit = self.profile.texture_size?;
        let targets = self.planned.plan.evaluate_sizes(self.screen).into_iter().zip(&self.planned.graph.passes);
        let targets =
            targets.map(|(size, pass)| ("the pass's target", size, &pass.get_source(&self.preset.graph).place));
        let textures = self.planned.graph.lookups.iter().map(|&index| {
            let image = &self.images[index];
            ("the texture", [image.width, image.height], &self.preset.lookup_files[index].place)
        });
        let (noun, [width, height], location) = targets
            .chain(textures)
            .chain(self.iterate_atlases())
            .find(|(_, size, _)| size.iter().any(|&side| side > limit))?;
        let message = format!("texture size: {noun} is {width}x{height}, and {} has {limit} a side", self.profile.name);
        Some(location.error(Code::Profile, message))
    }

    /// The mip atlases that the selected variants read, with their sizes.
    fn iterate_atlases(&self) -> impl Iterator<Item = (&'static str, [u32; 2], &Place)> {
        let PlannedGraph { graph, plan, .. } = self.planned;
        let target_sizes = plan.evaluate_sizes(self.screen);
        let passes = plan.passes.iter().zip(&self.selection.programs).zip(&graph.passes);
        let bindings =
            passes.flat_map(|((own, &index), pass)| own.variants[index].bindings.iter().map(move |own| (own, pass)));
        bindings.filter(|(binding, _)| binding.atlas.is_some()).filter_map(move |(binding, pass)| {
            let resource = &plan.resources[binding.texture.resource];
            let size = match resource.kind {
                ResourceKind::Input => self.screen.input,
                ResourceKind::Target => target_sizes[resource.index],
                ResourceKind::Lookup => {
                    let image = &self.images[graph.lookups[resource.index]];
                    [image.width, image.height]
                }
                ResourceKind::Scene | ResourceKind::Game => return None,
            };
            let size = evaluate_atlas_size(size, binding.levels);
            Some(("the pass's mip atlas", size, &pass.get_source(&self.preset.graph).place))
        })
    }

    fn check_memory(&self) -> Option<Diagnostic> {
        let limit = self.profile.memory_mib?;
        let needed = Memory::new(&self.planned.plan, &self.selection, self.screen).bytes.div_ceil(1 << 20);
        let message = || format!("memory: the targets take {needed} MiB, and {} has {limit}", self.profile.name);
        (needed > limit).then(|| self.in_pass(0, message()))
    }

    fn check_budget(&self) -> Option<Diagnostic> {
        let budget = self.profile.budget?;
        let PlannedGraph { graph, plan, .. } = self.planned;
        let cost::FrameCost { total: cost, passes } = cost::estimate_frame(graph, plan, &self.selection, self.screen);
        let (costliest, _) = passes.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (name, costliest) = (&self.profile.name, graph.passes[costliest].source_index);
        let message = format!(
            "budget: a frame costs {cost} million operations, most in pass {costliest}, and {name} has {budget}"
        );
        (cost > budget).then(|| self.in_pass(costliest, message))
    }
}

fn describe_limit(limit: Limit) -> &'static str {
    match limit {
        Limit::VertexVectors => "vertex uniform vectors",
        Limit::FragmentVectors => "fragment uniform vectors",
        Limit::Varyings => "varying vectors",
        Limit::TextureUnits => "texture units",
        Limit::VertexTextureUnits => "vertex texture units",
        Limit::Constants => "constants",
        Limit::VertexInstructions => "vertex instructions",
    }
}
