//! Optimisations and lowerings: rewrites of a shader's IR into IR that a dialect can express. [`list`] has their order.

mod allowed;
mod array_values;
mod bake;
mod by_value;
mod call_order;
mod channel_analysis;
mod constant_indices;
mod cost_analysis;
mod counted_loops;
mod dataflow;
mod dead_code;
mod early_returns;
mod fold_branches;
mod functions;
mod helpers;
mod indices;
mod inline;
mod inputs;
mod integers;
mod layout;
mod list;
mod loop_exits;
mod matrices;
mod nested_arrays;
mod optimizer;
mod packed_targets;
mod program_properties;
mod propagate;
mod ranges;
mod recomputed_varyings;
mod sampler_parameters;
mod ssa;
mod stage_io;
mod switch_statements;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;
mod unused_outputs;
mod varyings;
mod zero_initialize;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

pub use helpers::CODECS;
pub use layout::{ENTRY_WITH_ARGUMENTS, Layout};
pub use list::PASSES;

use self::list::{Step, When};
use self::optimizer::{Generated, Optimized};
use crate::base::PerStage;
use crate::base::compile_error::{CompileError, Result};
use crate::base::hash::Hash;
use crate::ir::{Module, Storage};
use crate::model::{
    AlphaUse, Capabilities, Capability, ChannelUse, Fact, Feed, Key, PassContext, ProgramProperties, TableLayout,
    Value, Work,
};

/// A constant crosses one call or one variable a round, and later rounds find little.
const FOLDING_ROUNDS: usize = 3;

/// Is shown a stage after each pass that ran on it, with the pass's name.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Module) -> Result<()>;

/// An observer that fails on a module which a pass has broken, and names the pass.
pub fn verify(pass: &'static str, module: &Module) -> Result<()> {
    module.verify().map_err(|problem| {
        CompileError::internal(format_args!("the pass `{pass}` broke the {} stage: {problem}", module.stage.name()))
    })
}

/// What one program is lowered for.
pub struct Variant<'a> {
    /// For messages.
    pub dialect_name: &'static str,
    pub capabilities: Capabilities,
    /// Further varyings are computed again in the fragment stage.
    pub max_varyings: Option<u32>,
    pub key: &'a Key,
    /// The host's name for a sampler, from its number and its name in the source.
    pub sampler_name: &'a dyn Fn(usize, &str) -> String,
}

impl Variant<'_> {
    fn has(&self, capability: Capability) -> bool {
        self.capabilities.has(capability)
    }
}

/// A shader after the passes that all its variants share.
pub struct Prepared {
    stages: PerStage<Module>,
    /// Where a stage's interface disagrees with what follows it.
    pub mismatches: Vec<CompileError>,
    /// `stages` after the passes that serve only the analyses.
    ssa_stages: OnceCell<Rc<PerStage<Module>>>,
    properties: OnceCell<(ProgramProperties, bool)>,
    work: OnceCell<Work>,
    channel_uses: OnceCell<Vec<ChannelUse>>,
}

/// A pass that reads tables, and the shaders that draw those.
pub struct PreparedSplit {
    pub reader: Prepared,
    pub tables: Vec<(TableLayout, Prepared)>,
    pub is_fused: bool,
}

/// A shader in one variant.
pub struct Lowered {
    pub stages: PerStage<Module>,
    /// As they were before any lowering, for the analyses.
    ssa_stages: Rc<PerStage<Module>>,
    /// As the pass `stage-io` left them, if it moved work into the fragment stage.
    recomputing_stages: Option<PerStage<Module>>,
    /// Empty until the pass `layout`.
    pub layout: Layout,
    pub shortcuts: ProgramProperties,
    pub draws_whole_quad: bool,
    /// Empty unless it reads a packed target.
    pub channel_uses: Vec<ChannelUse>,
}

impl Prepared {
    pub fn new(stages: PerStage<Module>, observe: Observer) -> Result<Self> {
        let mut prepared = Self::simplified(stages, observe)?;
        for pass in PASSES {
            let Step::Prepare(run) = pass.step else { continue };
            for module in prepared.stages.both_mut() {
                run(module)?;
                observe(pass.name, module)?;
            }
        }
        Ok(prepared)
    }

    fn simplified(mut stages: PerStage<Module>, observe: Observer) -> Result<Self> {
        simplify(&mut stages.fragment, None, observe)?;
        let mut mismatches = varyings::mismatches(&stages);
        mismatches.extend(stage_io::unwritten_output(&stages.fragment));
        simplify(&mut stages.vertex, Some(&stages.fragment), observe)?;
        Ok(Self {
            stages,
            mismatches,
            ssa_stages: OnceCell::new(),
            properties: OnceCell::new(),
            work: OnceCell::new(),
            channel_uses: OnceCell::new(),
        })
    }

    /// The shader with the key's values in place of its parameters. `None` if the key has none of them.
    pub fn baked(&self, key: &Key, observe: Observer) -> Result<Option<Self>> {
        if !self.stages.both().into_iter().any(|module| bake::applies_to(module, key)) {
            return Ok(None);
        }
        let mut stages = self.stages.clone();
        for pass in PASSES {
            let Step::Bake(run) = pass.step else { continue };
            for module in stages.both_mut() {
                run(module, key)?;
                observe(pass.name, module)?;
            }
        }
        Ok(Some(Self { mismatches: self.mismatches.clone(), ..Self::simplified(stages, observe)? }))
    }

    /// `None` if no rewrite pays. `writer` is the shader of the context's writer. Both must draw the whole quad.
    pub fn split(
        &self,
        writer: Option<&Self>,
        context: &PassContext,
        observe: Observer,
    ) -> Result<Option<PreparedSplit>> {
        let optimized = optimizer::optimize(&self.stages, writer.map(|own| &own.stages), context)?;
        let Some(Optimized { reader, tables, is_fused }) = optimized else { return Ok(None) };
        let mut prepare = |Generated { stages, work }| {
            stages.both().into_iter().try_for_each(|module| observe("optimizer", module))?;
            Ok::<_, CompileError>(Self { work: work.into(), ..Self::simplified(stages, observe)? })
        };
        let tables = tables.into_iter().map(|(layout, table)| Ok((layout, prepare(table)?))).collect::<Result<_>>()?;
        Ok(Some(PreparedSplit { reader: prepare(reader)?, tables, is_fused }))
    }

    /// The names of the uniforms that a program may come to read. Sorted, each once.
    pub fn relevant_uniforms(&self) -> Vec<String> {
        let variables = self.stages.both().into_iter().flat_map(Module::used_variables);
        let names = variables.filter_map(|(_, storage)| match storage {
            Storage::Uniform(uniform) => Some(uniform.name.to_string()),
            Storage::Sampler(sampler) => Some(sampler.size_name.to_string()),
            _ => None,
        });
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// Equal for shaders that give the same programs.
    pub fn hash_code(&self) -> Hash {
        Hash::of_value(&(self.stages.both().map(Module::to_string), self.work.get()))
    }

    pub fn get_feed(&self) -> Feed {
        self.stages.vertex.feed
    }

    /// Sorted, each once.
    pub fn list_sampler_names(&self) -> Vec<String> {
        let variables = self.stages.both().into_iter().flat_map(Module::used_variables);
        let names = variables.filter_map(|(_, storage)| match storage {
            Storage::Sampler(sampler) => Some(sampler.name.to_string()),
            _ => None,
        });
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// `defaults` are the shader's own values for its parameters, and so the same in every call.
    pub fn estimate_work(&self, lowered: &Lowered, defaults: &[Value]) -> Work {
        match &lowered.recomputing_stages {
            Some(stages) => cost_analysis::estimate(stages, defaults),
            None => self.work.get_or_init(|| cost_analysis::estimate(&self.stages, defaults)).clone(),
        }
    }

    /// The facts of a key that would change the program for any of these capabilities. Sorted, each once.
    pub fn relevant_facts(&self, all_capabilities: impl Iterator<Item = Capabilities>) -> Vec<Fact> {
        let mut facts = BTreeSet::new();
        for capabilities in all_capabilities {
            for module in self.stages.both() {
                facts.extend(textures::relevant_facts(module, capabilities));
            }
        }
        facts.into_iter().collect()
    }

    pub fn alpha_use(&self) -> AlphaUse {
        channel_analysis::find_alpha_use(self.ssa_stages(&mut |_, _| Ok(())).expect("only an observer can fail"))
    }

    fn ssa_stages(&self, observe: Observer) -> Result<&Rc<PerStage<Module>>> {
        if let Some(stages) = self.ssa_stages.get() {
            return Ok(stages);
        }
        let mut stages = self.stages.clone();
        for pass in PASSES {
            let Step::Analyze(run) = pass.step else { continue };
            for module in stages.both_mut() {
                run(module);
                observe(pass.name, module)?;
            }
        }
        Ok(self.ssa_stages.get_or_init(|| Rc::new(stages)))
    }

    pub fn lower(&self, variant: &Variant, observe: Observer) -> Result<Lowered> {
        let ssa_stages = self.ssa_stages(observe)?;
        let (shortcuts, draws_whole_quad) =
            self.properties.get_or_init(|| program_properties::prove_properties(ssa_stages)).clone();
        let find_channel_uses =
            || self.channel_uses.get_or_init(|| channel_analysis::find_channel_uses(ssa_stages)).clone();
        let channel_uses = variant.key.packed.has_sampler().then(find_channel_uses).unwrap_or_default();
        let mut lowered = Lowered {
            stages: self.stages.clone(),
            ssa_stages: Rc::clone(ssa_stages),
            recomputing_stages: None,
            layout: Layout::default(),
            shortcuts,
            draws_whole_quad,
            channel_uses,
        };
        let is_due = |when: When| match when {
            When::Always => true,
            When::Without(capability) => !variant.has(capability),
        };
        for pass in PASSES {
            match pass.step {
                Step::Lower(when, run) if is_due(when) => {
                    lowered.stages.both_mut().into_iter().try_for_each(|module| run(module, variant))?;
                }
                Step::LowerBoth(when, run) if is_due(when) => run(&mut lowered, variant)?,
                _ => continue,
            }
            for module in lowered.stages.both_mut() {
                module.retain_reachable();
                observe(pass.name, module)?;
            }
        }
        Ok(lowered)
    }
}

fn simplify(module: &mut Module, next_stage: Option<&Module>, observe: Observer) -> Result<()> {
    for pass in PASSES {
        if let Step::Simplify(run) = pass.step {
            run(module, next_stage)?;
            observe(pass.name, module)?;
        }
    }
    for _ in 0..FOLDING_ROUNDS {
        let mut has_changed = false;
        for pass in PASSES {
            match pass.step {
                Step::Fold(run) => has_changed |= run(module)?,
                Step::Sweep(run) if has_changed => run(module)?,
                _ => continue,
            }
            observe(pass.name, module)?;
        }
        if !has_changed {
            break;
        }
    }
    Ok(())
}
