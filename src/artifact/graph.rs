//! The artifact of an asset with passes, and the programs and the plan that it names.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{self, DataFile};
use super::{ParameterValues, SchemaVersion};
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::base::is_default;
use crate::graph::{BoundProgram, ExecutionPlan, RenderPass, RequirementSummary};
use crate::model::{
    AssetKind, Audio, Binding, Blend, Draw, Effect, Program, ProgramNeeds, ProgramProperties, Sampler, Scale, Switch,
    TargetFormat, Texture, Uniform,
};

/// A preset, an effect or a visualiser.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GraphArtifact<'a> {
    pub schema: SchemaVersion,
    pub dialect: Dialect,
    pub kind: AssetKind,
    /// The path of the execution plan.
    pub plan: Cow<'a, str>,
    /// The paths of the plans for devices that lack some of its formats, best first.
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    pub fallback_plans: Cow<'a, [String]>,
    pub passes: Cow<'a, [PassEntry]>,
    /// The lookup textures that a pass uses.
    pub textures: Vec<TextureEntry>,
    pub game_textures: Cow<'a, [String]>,
    pub inputs: Cow<'a, [String]>,
    /// The path of the parameter list.
    pub parameters: Cow<'a, str>,
    pub values: ParameterValues<'a>,
    /// How many earlier input frames the passes read.
    pub history: usize,
    pub needs: Cow<'a, RequirementSummary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Cow<'a, Effect>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audio: Option<Cow<'a, Audio>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PassEntry {
    /// The path of the program.
    pub program: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    /// Absent, like `blend`, for a quad that replaces its target's pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<Draw>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blend: Option<Blend>,
    pub format: TargetFormat,
    pub scale_x: Scale,
    pub scale_y: Scale,
    pub frame_count_mod: u32,
    pub mipmaps: bool,
    pub feedback: bool,
    pub samplers: Vec<Binding>,
    pub sizes: Vec<Texture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<ProgramEntry>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProgramEntry {
    pub program: String,
    pub samplers: Vec<Binding>,
    pub sizes: Vec<Texture>,
}

impl ProgramEntry {
    fn new(BoundProgram { compiled, bindings, sizes }: &BoundProgram, format: Format) -> Self {
        let program = shared::get_path(shared::PROGRAMS, compiled.hash, format);
        Self { program, samplers: bindings.clone(), sizes: sizes.clone() }
    }
}

impl PassEntry {
    pub fn new(pass: &RenderPass, format: Format) -> Self {
        let ProgramEntry { program, samplers, sizes } = ProgramEntry::new(&pass.usual, format);
        let is_plain = (pass.draw, pass.blend) == (Draw::Quad, Blend::Replace);
        Self {
            program,
            alias: pass.alias.clone(),
            draw: (!is_plain).then_some(pass.draw),
            blend: (!is_plain).then_some(pass.blend),
            format: pass.format,
            scale_x: pass.scale_x,
            scale_y: pass.scale_y,
            frame_count_mod: pass.frame_count_mod,
            mipmaps: pass.mipmaps,
            feedback: pass.feedback,
            samplers,
            sizes,
            fallback: pass.fallbacks.first().map(|fallback| ProgramEntry::new(fallback, format)),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TextureEntry {
    pub name: String,
    pub path: String,
    pub width: u32,
    pub height: u32,
    pub mipmap: bool,
    /// It holds an effect's colours, which a runtime that draws in linear light must decode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub srgb: bool,
}

/// One compiled pass.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ProgramFile<'a> {
    pub schema: SchemaVersion,
    pub uniforms: Cow<'a, [Uniform]>,
    pub samplers: Cow<'a, [Sampler]>,
    pub switches: Cow<'a, [Switch]>,
    pub needs: ProgramNeeds,
    /// Distinct numbers in the code of both stages.
    pub constants: u32,
    pub shortcuts: Cow<'a, ProgramProperties>,
    pub vertex: Cow<'a, str>,
    pub fragment: Cow<'a, str>,
}

impl<'a> From<&'a Program> for ProgramFile<'a> {
    fn from(program: &'a Program) -> Self {
        Self {
            schema: SchemaVersion,
            uniforms: Cow::Borrowed(&program.uniforms),
            samplers: Cow::Borrowed(&program.samplers),
            switches: Cow::Borrowed(&program.switches),
            needs: program.needs,
            constants: program.constants,
            shortcuts: Cow::Borrowed(&program.shortcuts),
            vertex: Cow::Borrowed(&program.vertex),
            fragment: Cow::Borrowed(&program.fragment),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlanFile<'a> {
    pub schema: SchemaVersion,
    pub plan: Cow<'a, ExecutionPlan>,
}

impl PlanFile<'_> {
    /// The paths of the programs that a plan's file names.
    pub fn list_program_paths(text: &[u8], format: Format) -> anyhow::Result<Vec<String>> {
        let PlanFile { plan, .. } = format.parse_document(text)?;
        let variants = plan.passes.iter().flat_map(|pass| &pass.variants);
        Ok(variants.map(|variant| shared::get_path(shared::PROGRAMS, &variant.program, format)).collect())
    }

    pub fn serialize_plan(plan: &ExecutionPlan, format: Format) -> DataFile {
        let file = PlanFile { schema: SchemaVersion, plan: Cow::Borrowed(plan) };
        // Not `Hash::of_value`: postcard does not tell which of a plan's optional fields are absent.
        let lua = Format::Lua.serialize_document(&file);
        let path = shared::get_path(shared::PLANS, Hash::of(&lua), format);
        (path, if format == Format::Lua { lua } else { format.serialize_document(&file) })
    }
}

/// What every artifact for a dialect has had, of any kind: enough to recognise one, and to list the files that it names.
#[derive(Deserialize)]
pub struct ArtifactHeader {
    #[serde(rename = "schema")]
    _schema: SchemaVersion,
    #[serde(rename = "dialect")]
    _dialect: Dialect,
    pub(super) kind: Option<AssetKind>,
    plan: Option<String>,
    #[serde(default)]
    fallback_plans: Vec<String>,
    parameters: String,
    #[serde(default)]
    passes: Vec<PassHeader>,
    #[serde(default)]
    textures: Vec<TextureHeader>,
}

#[derive(Deserialize)]
struct PassHeader {
    program: String,
    fallback: Option<Box<PassHeader>>,
}

#[derive(Deserialize)]
struct TextureHeader {
    path: String,
}

impl ArtifactHeader {
    /// Whether `text` is an artifact, or what is left of one.
    pub fn is_artifact(text: &[u8], format: Format) -> bool {
        #[derive(Serialize)]
        struct Head {
            schema: SchemaVersion,
            dialect: Dialect,
        }
        let is_truncated = |dialect| format.is_truncated_document(text, &Head { schema: SchemaVersion, dialect });
        Dialect::ALL.into_iter().any(is_truncated) || format.parse_document::<Self>(text).is_ok()
    }

    pub fn into_shared_paths(self) -> Vec<String> {
        let mut paths = Vec::from_iter(self.plan.into_iter().chain(self.fallback_plans).chain([self.parameters]));
        for PassHeader { program, fallback } in self.passes {
            paths.extend(fallback.map(|fallback| fallback.program).into_iter().chain([program]));
        }
        paths.extend(self.textures.into_iter().map(|texture| texture.path));
        paths
    }
}
