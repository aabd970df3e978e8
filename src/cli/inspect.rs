//! `shaderfx inspect`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde::Serialize;

use super::options::{CompileArgs, ScreenArgs};
use super::terminal::{self, Bar};
use super::{Exit, summary};
use crate::base::dialect::Dialect;
use crate::base::table::table;
use crate::driver::{self, Loader, Options, Selection};
use crate::files::path;
use crate::front;
use crate::graph::plan::UpdateRate;
use crate::graph::{PlannedGraph, RenderPass, Screen, cost};
use crate::model::TargetFormat;
use crate::model::{Audio, BlockSummary, Effect, Filter, Parameter, Parameters, PassSummary, Preset, Scale, WrapMode};
use crate::report::{Finding, Report};

/// Show one preset with its references resolved: passes, textures, parameters and cost
#[derive(Args)]
#[command(after_help = "Example:\n  shaderfx inspect shaders_slang/crt/crt-royale.slangp --json")]
pub struct Inspect {
    /// A .slangp, .slang, .effect.toml or .shader file, the folder of a GLava module, or a Minecraft shader pack
    preset: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the generated GLSL of this pass instead: a number from 0, or an alias
    #[arg(long, value_name = "PASS", conflicts_with = "json")]
    glsl: Option<String>,
    /// The dialect of the GLSL and of the cost
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Glsl330)]
    dialect: Dialect,
    /// Show paths from this folder [default: the preset's]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    compile: CompileArgs,
}

#[derive(Default, Serialize)]
struct View<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<&'a Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audio: Option<&'a Audio>,
    #[serde(skip)]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<BlockSummary<'a>>,
    passes: Vec<PassSummary<'a>>,
    textures: Vec<TextureView<'a>>,
    parameters: Vec<ParameterView<'a>>,
    cost: Option<CostView>,
    licences: BTreeSet<String>,
}

/// In millions of operations.
#[derive(Serialize)]
struct CostView {
    #[serde(flatten)]
    screen: Screen,
    frame: f64,
    /// Each with its tables.
    passes: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<TableView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rewrites: Vec<RewriteView>,
}

/// What the optimiser has done to a pass, beside giving it tables.
#[derive(Serialize)]
struct RewriteView {
    pass: usize,
    description: String,
}

/// A pass that the optimiser has added.
#[derive(Serialize)]
struct TableView {
    /// The pass that reads it.
    pass: usize,
    domain: String,
    format: TargetFormat,
    update_rate: UpdateRate,
    cost: f64,
}

#[derive(Serialize)]
struct TextureView<'a> {
    name: &'a str,
    path: String,
    filter_mode: Filter,
    wrap_mode: WrapMode,
    mipmap: bool,
}

#[derive(Serialize)]
struct ParameterView<'a> {
    #[serde(flatten)]
    declared: &'a Parameter,
    value: f32,
}

impl<'a> ParameterView<'a> {
    fn list_defaults(parameters: &'a Parameters) -> Vec<Self> {
        parameters.iter().map(|declared| Self { declared, value: declared.initial }).collect()
    }
}

impl Inspect {
    pub(super) fn run(&self) -> Result<Exit> {
        let selection = Selection::new(std::slice::from_ref(&self.preset), self.root.as_deref(), &[], &[])?;
        let options = self.compile.start(&[self.dialect])?;
        let given = selection.store().open(&self.preset)?;
        let Some(path) = front::file_of(&given, selection.store()) else {
            return self.print_minecraft(&selection, &options);
        };
        let root = &selection.root;
        let loader = Loader::new(options.read.files(&selection)?, &options.read)?;
        if let Some(pass) = &self.glsl {
            return self.print_glsl(pass, &selection, &options);
        }
        let reader = loader.reader(&path, None);
        let (kind, source) = driver::read_asset(&reader, &path);
        loader.check_patches()?;
        let print =
            |found| terminal::finding(&Finding::new(&reader.files.unpatch(found), root), root, &loader.files, None);
        let view = match &source {
            Ok(Some(source)) => {
                source.as_asset().get_warnings().iter().for_each(print);
                let licences = loader.licenses.read(source.as_asset(), &loader.files).expressions.clone();
                let mut view = match source.get_graph() {
                    Some(loaded) => View {
                        cost: self.estimate_cost(&path, &selection, &options)?,
                        ..View::new(&loaded.preset, root)
                    },
                    None => View {
                        parameters: ParameterView::list_defaults(source.as_asset().get_parameters()),
                        ..View::default()
                    },
                };
                (view.blocks, view.licences) = (source.list_block_summaries(), licences);
                view
            }
            Ok(None) => {
                terminal::warn(kind.get_properties().empty_source_message);
                View::default()
            }
            Err(error) => {
                print(error);
                return Ok(Exit::Findings);
            }
        };
        let text = if self.json { serde_json::to_string_pretty(&view)? + "\n" } else { view.text() };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Exit::Clean)
    }

    fn estimate_cost(&self, path: &Path, selection: &Selection, options: &Options) -> Result<Option<CostView>> {
        let build = driver::build(selection, options, self.compile.cache(false).as_ref(), &Bar::new(false))?;
        let built = build.presets.iter().find(|built| built.found.path == path);
        let cost =
            built.and_then(|built| built.get_newest_planned()).map(|planned| CostView::new(planned, self.screen));
        if cost.is_none() {
            terminal::warn("the preset does not compile, so it has no cost; `shaderfx check` says why");
        }
        Ok(cost)
    }

    fn print_minecraft(&self, selection: &Selection, options: &Options) -> Result<Exit> {
        let files = options.read.files(selection)?;
        let ([pack], None) = (&selection.read_minecraft_packs(&files)?[..], &self.glsl) else {
            bail!("`{}` is a folder or a zip; inspect takes one preset", self.preset.display());
        };
        let (errors, root) = (pack.list_errors(), &selection.root);
        errors.iter().for_each(|error| terminal::finding(&Finding::new(error, root), root, &files, None));
        io::stdout().write_all(pack.describe(self.json)?.as_bytes())?;
        Ok(if errors.is_empty() { Exit::Clean } else { Exit::Findings })
    }

    fn print_glsl(&self, pass: &str, selection: &Selection, options: &Options) -> Result<Exit> {
        let build = driver::build(selection, options, self.compile.cache(false).as_ref(), &Bar::new(false))?;
        let report = Report::new(&build, None);
        summary::print_findings(&build, &report, false);
        if report.has_failure() {
            return Ok(Exit::Findings);
        }
        let built = build.presets.first().and_then(|built| built.preset().zip(built.get_newest_planned()));
        let (preset, planned) = built.context("the file has no passes")?;
        let program = &planned.graph.passes[planned.find_pass(&preset.graph, pass)?].usual.compiled.program;
        let mut out = io::stdout().lock();
        for uniform in &program.uniforms {
            let components = &"xyzw"[uniform.offset as usize..][..uniform.count as usize];
            writeln!(out, "// {}.{components} is {}", uniform.vector, uniform.name)?;
        }
        for sampler in &program.samplers {
            writeln!(out, "// {} is {}", sampler.uniform, sampler.name)?;
        }
        write!(out, "\n// The vertex stage\n{}\n// The fragment stage\n{}", program.vertex, program.fragment)?;
        Ok(Exit::Clean)
    }
}

impl CostView {
    fn new(planned: &PlannedGraph, sizes: ScreenArgs) -> Self {
        let PlannedGraph { graph, plan, .. } = planned.get_best();
        let screen = sizes.screen();
        let mut passes = vec![0.0; graph.passes.last().map_or(0, |last| last.source_index + 1)];
        let estimate = cost::estimate_frame(graph, plan, &Default::default(), screen);
        let mut tables = Vec::new();
        let describe = |pass: &RenderPass| {
            let descriptions = pass.describe_rewrites().into_iter();
            Vec::from_iter(descriptions.map(|description| RewriteView { pass: pass.source_index, description }))
        };
        let rewrites = graph.passes.iter().filter(|pass| pass.table.is_none()).flat_map(describe).collect();
        for ((pass, planned), cost) in graph.passes.iter().zip(&plan.passes).zip(estimate.passes) {
            passes[pass.source_index] += cost;
            tables.extend(pass.table.as_ref().map(|table| TableView {
                pass: pass.source_index,
                domain: table.to_string(),
                format: pass.format,
                update_rate: planned.update_rate,
                cost,
            }));
        }
        Self { screen, frame: estimate.total, passes, tables, rewrites }
    }

    fn format_rewrites(&self) -> Option<String> {
        let rows = self.rewrites.iter().map(|own| vec![own.pass.to_string(), own.description.clone()]);
        table(&["pass", "rewrite"], rows)
    }

    fn format_tables(&self) -> Option<String> {
        let rows = self.tables.iter().map(|TableView { pass, domain, format, update_rate, cost }| {
            vec![pass.to_string(), domain.clone(), format.to_string(), update_rate.to_string(), format!("{cost:.1}")]
        });
        table(&["pass", "computes ahead, once for", "format", "update rate", "cost"], rows)
    }

    fn text(&self) -> String {
        let Screen { input: [input_width, input_height], viewport: [width, height] } = self.screen;
        let frame = self.frame;
        format!(
            "A frame costs about {frame} million operations, from {input_width}x{input_height} to {width}x{height}.\n"
        )
    }
}

impl<'a> View<'a> {
    fn new(preset: &'a Preset, root: &Path) -> Self {
        let graph = &preset.graph;
        let passes = graph.summaries(root);
        let textures = graph.lookups.iter().zip(&preset.lookup_files).map(|(lookup, file)| TextureView {
            name: &lookup.name,
            path: path::relative(root, &file.path),
            filter_mode: lookup.sampling.filter,
            wrap_mode: lookup.sampling.wrap_mode,
            mipmap: lookup.has_mipmaps(),
        });
        let mut parameters = ParameterView::list_defaults(&graph.parameters);
        for &(position, value) in &preset.values {
            parameters[position].value = value;
        }
        Self {
            effect: graph.settings.effect.as_ref(),
            audio: graph.settings.audio.as_ref(),
            description: graph.settings.description.as_deref(),
            passes: passes.collect(),
            textures: textures.collect(),
            parameters,
            ..Self::default()
        }
    }

    fn text(&self) -> String {
        let scale = |scale: Scale| format!("{} {}", scale.scale_type, scale.factor);
        let mipmaps = |has: bool| if has { ", mipmaps" } else { "" };
        let passes = self.passes.iter().enumerate().map(|(index, pass)| {
            let x = scale(pass.scale_x);
            let y = scale(pass.scale_y);
            let size = if x == y { x } else { format!("{x} by {y}") };
            let input = format!("{}, {}{}", pass.filter, pass.wrap_mode, mipmaps(pass.mipmap_input));
            let format = pass.format.name();
            let alias = pass.alias.unwrap_or_default();
            let cost = self.cost.as_ref().and_then(|cost| cost.passes.get(index));
            let cost = cost.map(|cost| format!("{cost:.1}")).unwrap_or_default();
            vec![index.to_string(), pass.shader.clone(), input, size, format.into(), cost, alias.into()]
        });
        let textures = self.textures.iter().map(|texture| {
            let sampler = format!("{}, {}{}", texture.filter_mode, texture.wrap_mode, mipmaps(texture.mipmap));
            vec![texture.name.into(), texture.path.clone(), sampler]
        });
        let parameters = self.parameters.iter().map(|ParameterView { declared, value }| {
            let range = format!("{} to {} by {}", declared.minimum, declared.maximum, declared.step);
            vec![
                declared.id.to_string(),
                value.to_string(),
                declared.initial.to_string(),
                range,
                declared.description.trim().into(),
            ]
        });
        let licences = Vec::from_iter(self.licences.iter().map(String::as_str)).join(", ");
        let tables = [
            table(&BlockSummary::COLUMNS, self.blocks.iter().map(BlockSummary::to_row)),
            self.description.map(|text| format!("{text}\n")),
            table(&["pass", "shader", "input", "size", "format", "cost", "alias"], passes),
            self.cost.as_ref().and_then(CostView::format_tables),
            self.cost.as_ref().and_then(CostView::format_rewrites),
            table(&["texture", "path", "sampler"], textures),
            table(&["parameter", "value", "default", "range", "description"], parameters),
            self.cost.as_ref().map(CostView::text),
            (!licences.is_empty()).then(|| format!("Licences: {}\n", terminal::plain(&licences))),
        ];
        tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
