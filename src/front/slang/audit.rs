//! RetroArch's rules for a shader's interface, from the pack's `spec/SHADER_SPEC.md` and its `slang_process.c`.
//!
//! librashader-reflect judges the blocks, inputs and outputs. It overwrites a block's binding, and looks at samplers and
//! members only for a given preset, so those are judged here.

use std::collections::BTreeMap;

use anyhow::Result;
use librashader_reflect::back::FromCompilation;
use librashader_reflect::back::targets::GLSL;
use librashader_reflect::error::{SemanticsErrorKind, ShaderReflectError};
use librashader_reflect::front::SpirvCompilation;
use librashader_reflect::reflect::ReflectShader;
use librashader_reflect::reflect::cross::SpirvCross;
use librashader_reflect::reflect::semantics::{MAX_BINDINGS_COUNT, MAX_PUSH_BUFFER_SIZE};
use spirv_cross2::reflect::{AllResources, Resource, ScalarKind, TypeInner};
use spirv_cross2::spirv::Decoration;
use spirv_cross2::{Compiler, Module, targets};

use super::SlangNaming;
use super::lints::compiler_gaps::find_compiler_gaps;
use crate::base::compile_error::{CompileError, Position};
use crate::base::{Code, PerStage, Stage};
use crate::front::Spirv;
use crate::ir::{Naming, Scalar, Type};
use crate::model::{Audit, Semantic};

struct Reflected {
    compiler: Compiler<targets::None>,
    resources: AllResources<'static>,
}

impl Reflected {
    fn new(words: &[u32]) -> Result<Self> {
        let compiler = Compiler::new(Module::from_words(words))?;
        Ok(Self { resources: compiler.shader_resources()?.all_resources()?, compiler })
    }

    fn number(&self, resource: &Resource, decoration: Decoration) -> u32 {
        let value = self.compiler.decoration(resource.id, decoration).ok().flatten();
        value.and_then(|value| value.as_literal()).unwrap_or(0)
    }
}

pub fn audit(texts: &PerStage<String>, spirv: &Spirv, naming: &SlangNaming) -> Audit {
    let judge = || {
        let stages = PerStage::try_new(|stage| Reflected::new(&spirv[stage].words))?;
        let mut audit = Audit { refusals: Vec::from_iter(interface_refusal(spirv, &stages)?), ..Audit::default() };
        audit.refusals.extend(find_compiler_gaps(texts));
        add_bindings(&stages, &mut audit);
        add_members(&stages, naming, &mut audit)?;
        anyhow::Ok(audit)
    };
    judge().unwrap_or_else(|error| {
        let message = format!("RetroArch cannot reflect the shader: {error}");
        Audit { refusals: vec![CompileError::new(Code::NotPortable, message, Position::Shader)], ..Audit::default() }
    })
}

fn refusal(name: Option<&str>, why: &str) -> CompileError {
    let position = name.map_or(Position::Shader, |name| Position::Name(name.to_owned()));
    CompileError::new(Code::NotPortable, format!("RetroArch refuses the shader: {why}"), position)
}

fn interface_refusal(spirv: &Spirv, stages: &PerStage<Reflected>) -> Result<Option<CompileError>> {
    // Only serde can make one from words.
    let compilation: SpirvCompilation =
        postcard::from_bytes(&postcard::to_vec(&spirv.both().map(|stage| &stage.words))?)?;
    let verdict = <GLSL as FromCompilation<_, SpirvCross>>::from_compilation(compilation)?.validate();
    Ok(match verdict {
        Ok(()) => None,
        Err(ShaderReflectError::VertexSemanticError(kind)) => explain(kind, Stage::Vertex, stages),
        Err(ShaderReflectError::FragmentSemanticError(kind)) => explain(kind, Stage::Fragment, stages),
        Err(other) => return Err(other.into()),
    })
}

fn last_name<'a>(resources: &'a [Resource]) -> Option<&'a str> {
    resources.last().map(|resource| &*resource.name)
}

/// `None` where only librashader minds.
fn explain(kind: SemanticsErrorKind, stage: Stage, stages: &PerStage<Reflected>) -> Option<CompileError> {
    use SemanticsErrorKind::*;
    let own = &stages[stage].resources;
    let push_block = || {
        let block = own.push_constant_buffers.last()?;
        // The resource has the instance's name, and there may be none.
        Some(&*block.name).filter(|name| !name.starts_with('_')).or(Some("push_constant"))
    };
    let (name, why) = match kind {
        InvalidResourceType if stage == Stage::Vertex && !own.sampled_images.is_empty() => {
            (last_name(&own.sampled_images), "the vertex stage may not declare a sampler".into())
        }
        InvalidResourceType => {
            let others = [&own.storage_buffers, &own.storage_images, &own.subpass_inputs, &own.atomic_counters];
            (others.into_iter().find_map(|kind| last_name(kind)), "it may have no buffer, image or counter".into())
        }
        InvalidInputCount(count) => {
            (last_name(&own.stage_inputs), format!("the vertex stage needs 2 inputs, and has {count}"))
        }
        InvalidOutputCount(count) => {
            (last_name(&own.stage_outputs), format!("the fragment stage needs 1 output, and has {count}"))
        }
        InvalidLocation(0 | 1) if stage == Stage::Vertex => return None,
        InvalidLocation(location) if stage == Stage::Vertex => {
            (last_name(&own.stage_inputs), format!("the inputs must be at locations 0 and 1, not {location}"))
        }
        InvalidLocation(location) => {
            (last_name(&own.stage_outputs), format!("the output must be at location 0, not {location}"))
        }
        InvalidUniformBufferCount(count) => {
            (last_name(&own.uniform_buffers), format!("it may have 1 uniform block, and has {count}"))
        }
        InvalidPushBufferSize(bytes) => (
            push_block(),
            format!(
                "its push constants take {bytes} bytes, past {MAX_PUSH_BUFFER_SIZE}; move some to the uniform block"
            ),
        ),
        InvalidDescriptorSet(set) => (last_name(&own.uniform_buffers), format!("the set must be 0, not {set}")),
        other => (None, format!("{other:?}")),
    };
    Some(refusal(name, &why))
}

fn past_last_binding(binding: u32) -> String {
    format!("binding {binding} is past {}", MAX_BINDINGS_COUNT - 1)
}

fn add_bindings(stages: &PerStage<Reflected>, audit: &mut Audit) {
    let mut owners: BTreeMap<u32, &str> = BTreeMap::new();
    for stage in stages.both() {
        let Some(block) = stage.resources.uniform_buffers.first() else { continue };
        let binding = stage.number(block, Decoration::Binding);
        let why = match owners.keys().next() {
            Some(&first) if first != binding => {
                Some(format!("the uniform block has both binding {first} and {binding}"))
            }
            Some(_) => None,
            None => (binding >= MAX_BINDINGS_COUNT).then(|| past_last_binding(binding)),
        };
        audit.refusals.extend(why.map(|why| refusal(Some(&block.name), &why)));
        owners.insert(binding, &block.name);
    }
    let fragment = &stages.fragment;
    let separate = fragment.resources.separate_images.iter().chain(&fragment.resources.separate_samplers);
    audit
        .refusals
        .extend(separate.map(|resource| refusal(Some(&resource.name), "its compiler takes only combined samplers")));
    for sampler in &fragment.resources.sampled_images {
        let name = &*sampler.name;
        audit.samplers.push(name.to_owned());
        let set = fragment.number(sampler, Decoration::DescriptorSet);
        let binding = fragment.number(sampler, Decoration::Binding);
        let why = if set != 0 {
            format!("the set of `{name}` must be 0, not {set}")
        } else if binding >= MAX_BINDINGS_COUNT {
            past_last_binding(binding)
        } else if let Some(owner) = owners.insert(binding, name) {
            format!("`{owner}` and `{name}` both have binding {binding}")
        } else {
            continue;
        };
        audit.refusals.push(refusal(Some(name), &why));
    }
}

fn add_members(stages: &PerStage<Reflected>, naming: &SlangNaming, audit: &mut Audit) -> Result<()> {
    let mut offsets = BTreeMap::new();
    for Reflected { compiler, resources } in stages.both() {
        let kinds = [&resources.uniform_buffers, &resources.push_constant_buffers].into_iter().enumerate();
        for (kind, block) in kinds.filter_map(|(kind, blocks)| Some((kind, blocks.first()?))) {
            let TypeInner::Struct(layout) = compiler.type_description(block.base_type_id)?.inner else { continue };
            for range in compiler.active_buffer_ranges(block.id)? {
                let member = &layout.members[range.index as usize];
                let name = member.name.as_deref().unwrap_or_default();
                match offsets.insert((kind, name.to_owned()), member.offset) {
                    None => add_member(name, &member_type(&compiler.type_description(member.id)?.inner), naming, audit),
                    Some(offset) if offset == member.offset => {}
                    Some(_) => {
                        let why = format!("`{name}` lies at another offset in each stage");
                        audit.refusals.push(refusal(Some(name), &why));
                    }
                }
            }
        }
    }
    Ok(())
}

fn add_member(name: &str, ty: &Type, naming: &SlangNaming, audit: &mut Audit) {
    let semantic = naming.semantic(name, ty);
    // `EnableHDR` is `HDRMode` as a float.
    let expected = if name == "EnableHDR" { Type::FLOAT } else { wanted_type(semantic) };
    if semantic == Semantic::Input {
        audit.refusals.push(refusal(Some(name), &format!("only shaderfx's player supplies the input `{name}`")));
    } else if *ty != expected {
        audit.refusals.push(refusal(Some(name), &format!("`{name}` must have the type `{expected}`")));
    } else if semantic == Semantic::Parameter {
        audit.parameters.push(name.to_owned());
    } else if semantic == Semantic::TextureSize {
        audit.sizes.push(name.to_owned());
    }
}

fn member_type(inner: &TypeInner) -> Type {
    let scalar = |kind| match kind {
        ScalarKind::Float => Scalar::Float,
        ScalarKind::Int => Scalar::Int,
        ScalarKind::Uint | ScalarKind::Bool => Scalar::Uint,
    };
    match *inner {
        TypeInner::Scalar(ref own) => Type::Vector(scalar(own.kind), 1),
        TypeInner::Vector { width, scalar: ref own } => Type::Vector(scalar(own.kind), width),
        TypeInner::Matrix { columns, rows, .. } => Type::Matrix { columns, rows },
        _ => Type::Foreign("an array or a struct"),
    }
}

fn wanted_type(semantic: Semantic) -> Type {
    use Semantic::*;
    match semantic {
        Transform => Type::Matrix { columns: 4, rows: 4 },
        FrameDirection => Type::INT,
        FrameCount | FrameTime | Rotation | SubFrameCount | SubFrame => Type::Vector(Scalar::Uint, 1),
        SwapCount | TonemapOperator | SourceHdr | Passthrough => Type::Vector(Scalar::Uint, 1),
        HdrMode | SubpixelLayout | ExpandGamut => Type::Vector(Scalar::Uint, 1),
        other => Type::floats(other.size()),
    }
}
