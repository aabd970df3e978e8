//! Compiles one distinct shader for every dialect and variant that is wanted of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::watchdog::{self, Task};
use crate::base::compile_error::{CompileError, Result};
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::base::{Code, PerStage, Stage};
use crate::front::{self, Spirv};
use crate::hosts::{ShaderHost, Validated};
use crate::ir::{Module, Op};
use crate::model::{
    AlphaUse, Audit, Capability, Compiled, Fact, FallbackDevice, FallbackLimit, Feed, Key, PackedFormats, ShaderText,
};
use crate::passes::{self, Lowered, Observer, Prepared, Variant};

/// With this variable set, as it is in tests, each module is verified after each pass.
static VERIFIES: LazyLock<bool> = LazyLock::new(|| std::env::var_os("SHADERFX_VERIFY").is_some());

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub shader: ShaderText,
    pub dialects: Vec<Dialect>,
    pub host: ShaderHost,
    /// One for each way that presets use the shader.
    pub keys: Vec<Key>,
    pub wants_audit: bool,
}

/// What parsing a shader gives beside its IR.
#[derive(Default, Serialize, Deserialize)]
pub struct ParseResult {
    pub audit: Audit,
    /// The optimiser reads it, in place of parsing the shader again.
    pub spirv: Option<Spirv>,
}

/// One shader in one dialect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variants {
    /// The error of a shader that fails with any key.
    failure: Option<CompileError>,
    /// The facts that change the program.
    relevant_facts: Vec<Fact>,
    /// The names of the uniforms whose values do.
    relevant_uniforms: Vec<String>,
    samplers: Vec<String>,
    /// Each with the part of a key that it depends on.
    programs: Vec<(Key, Result<Arc<Compiled>>)>,
}

impl Variants {
    pub fn failed(error: CompileError) -> Self {
        Self { failure: Some(error), ..Self::default() }
    }

    /// The part of `key` that the program depends on, in a plan that packs `formats`.
    fn reduce_key(&self, key: &Key, formats: PackedFormats) -> Key {
        let uniforms = if key.values.is_empty() { &[] } else { &self.relevant_uniforms[..] };
        Key {
            facts: self.relevant_facts.iter().filter(|fact| key.holds(fact)).cloned().collect(),
            values: uniforms.iter().filter_map(|name| key.value_of(name)).cloned().collect(),
            packed: key.packed.select(formats, &self.samplers),
        }
    }

    pub fn get(&self, key: &Key, formats: PackedFormats) -> Option<std::result::Result<&Arc<Compiled>, &CompileError>> {
        if let Some(failure) = &self.failure {
            return Some(Err(failure));
        }
        let key = self.reduce_key(key, formats);
        self.programs.iter().find(|(own, _)| *own == key).map(|(_, result)| result.as_ref())
    }

    /// One that gives each variant which is here.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.programs.iter().map(|(key, _)| key)
    }
}

impl Job {
    /// One result for each dialect. It may overflow the stack or run for minutes: see [`super::worker`].
    pub fn run(&self) -> Vec<Variants> {
        let (prepared, _) = self.prepare();
        self.dialects.iter().map(|&dialect| self.in_dialect(&prepared, dialect)).collect()
    }

    /// The work that all dialects share.
    pub(super) fn prepare(&self) -> (Result<Prepared>, ParseResult) {
        let mut result = ParseResult::default();
        let prepared = without_panic(|| {
            let spirv = result.spirv.insert(parse(&self.shader)?);
            #[cfg(feature = "cli")]
            if self.wants_audit {
                result.audit = front::audit(&self.shader, spirv);
            }
            prepare(&self.shader, spirv, &mut verify_in_tests)
        });
        (prepared, result)
    }

    pub(super) fn in_dialect(&self, prepared: &Result<Prepared>, dialect: Dialect) -> Variants {
        let prepared = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return Variants::failed(error.clone()),
        };
        let host = self.host.get_parts().entry_points;
        let of_fallbacks = host.list_fallback_devices(dialect).into_iter().map(|device| device.capabilities);
        let mut variants = Variants {
            relevant_facts: prepared.relevant_facts(of_fallbacks.take(1).chain([host.get_capabilities(dialect)])),
            relevant_uniforms: prepared.relevant_uniforms(),
            samplers: prepared.list_sampler_names(),
            ..Variants::default()
        };
        for formats in host.list_packed_formats(dialect) {
            for key in &self.keys {
                if variants.get(key, formats).is_none() {
                    watchdog::begin(Task::Translate);
                    let key = variants.reduce_key(key, formats);
                    let result = without_panic(|| self.translate(prepared, dialect, &key));
                    variants.programs.push((key, result));
                }
            }
        }
        variants
    }

    pub(super) fn translate(&self, prepared: &Prepared, dialect: Dialect, key: &Key) -> Result<Arc<Compiled>> {
        let host = self.host.get_parts().entry_points;
        let baked = prepared.baked(key, &mut verify_in_tests)?;
        let prepared = baked.as_ref().unwrap_or(prepared);
        let mut usual = self.program(prepared, dialect, None, key)?;
        let mut previous_capabilities = host.get_capabilities(dialect);
        for device in host.list_fallback_devices(dialect) {
            let previous = usual.fallbacks.last().map_or(&usual, |previous| previous);
            // With no fact, no texture has mip levels or repeats.
            let may_lack_capability = !device.capabilities.cover(previous_capabilities)
                && (previous.beyond_appendix_a.is_some() || !key.facts.is_empty());
            let exceeds_limit = match device.limit {
                FallbackLimit::Varyings(count) => previous.program.needs.varyings > count,
                FallbackLimit::VertexInstructions { min, max } => {
                    let is_movable = prepared.get_feed() == Feed::Quad && usual.program.needs.vertex_samplers == 0;
                    is_movable && (min..=max).contains(&usual.vertex_instruction_count)
                }
            };
            if may_lack_capability || exceeds_limit {
                match self.program(prepared, dialect, Some(device), key) {
                    Ok(fallback) if fallback.hash != previous.hash => usual.fallbacks.push(Arc::new(fallback)),
                    Err(error) if error.code == Code::Internal => return Err(error),
                    // The pass still runs on other devices. A profile and the player say why it does not on this.
                    _ => {}
                }
            }
            previous_capabilities = device.capabilities;
        }
        Ok(Arc::new(usual))
    }

    fn program(
        &self,
        prepared: &Prepared,
        dialect: Dialect,
        device: Option<FallbackDevice>,
        key: &Key,
    ) -> Result<Compiled> {
        let mut lowered = lower(prepared, self.host, dialect, device, key, &mut verify_in_tests)?;
        let host = self.host.get_parts();
        host.limits.check_shader(&lowered)?;
        let can_discard = lowered.stages.fragment.code().any(|inst| inst.op == Op::Kill);
        let plane_output_count = lowered.stages.fragment.count_plane_outputs();
        let vertex_instruction_count = lowered.stages.vertex.code().count() as u32;
        let work = prepared.estimate_work(&lowered, &self.shader.defaults);
        let draws_whole_quad = lowered.draws_whole_quad;
        let channel_uses = std::mem::take(&mut lowered.channel_uses);
        let has_alpha_targets = host.entry_points.get_capabilities(dialect).has(Capability::AlphaTargets);
        let Validated { program, beyond_appendix_a } = host.entry_points.wrap_program(lowered, dialect, key)?;
        Ok(Compiled {
            hash: Hash::of_value(&program),
            program,
            can_discard,
            work,
            vertex_instruction_count,
            draws_whole_quad,
            mismatches: prepared.mismatches.clone(),
            beyond_appendix_a,
            fallbacks: Vec::new(),
            channel_uses,
            plane_output_count,
            alpha: if has_alpha_targets { AlphaUse::default() } else { prepared.alpha_use() },
        })
    }
}

fn parse_stage(shader: &ShaderText, stage: Stage) -> Result<front::glsl::Spirv> {
    watchdog::begin(Task::Parse { bytes: shader.stages[stage].len() });
    let spirv = front::compile(shader, stage);
    watchdog::begin(Task::Translate);
    spirv
}

/// Fails with the errors of both stages.
pub fn parse(shader: &ShaderText) -> Result<Spirv> {
    match Stage::BOTH.map(|stage| parse_stage(shader, stage)) {
        [Ok(vertex), Ok(fragment)] => Ok(PerStage { vertex, fragment }),
        [Err(first), Err(second)] => Err(first.and(second)),
        [Err(error), _] | [_, Err(error)] => Err(error),
    }
}

pub fn prepare(shader: &ShaderText, spirv: &Spirv, observe: Observer) -> Result<Prepared> {
    Prepared::new(front::read(shader, spirv)?, observe)
}

pub fn lower(
    prepared: &Prepared,
    host: ShaderHost,
    dialect: Dialect,
    device: Option<FallbackDevice>,
    key: &Key,
    observe: Observer,
) -> Result<Lowered> {
    let host = host.get_parts().entry_points;
    let sampler_name = &|number, name: &str| host.get_sampler_name(number, name);
    let capabilities = device.map_or_else(|| host.get_capabilities(dialect), |device| device.capabilities);
    let max_varyings = device.map(|device| match device.limit {
        FallbackLimit::Varyings(count) => count,
        FallbackLimit::VertexInstructions { .. } => 0,
    });
    let variant = Variant { dialect_name: dialect.name(), capabilities, max_varyings, key, sampler_name };
    prepared.lower(&variant, observe)
}

pub(super) fn verify_in_tests(pass: &'static str, module: &Module) -> Result<()> {
    if *VERIFIES { passes::verify(pass, module) } else { Ok(()) }
}

/// One shader's bug must not stop the others.
pub(super) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(CompileError::internal(message.unwrap_or("a panic")))
    })
}
