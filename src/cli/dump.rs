//! `shaderfx dump`, for those who work on shaderfx.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use super::options::ReadArgs;
use super::{Exit, terminal};
use crate::base::diagnostic;
use crate::base::dialect::Dialect;
use crate::base::{PerStage, Stage, compile_error};
use crate::driver::{Loader, Selection, Use, compile, link_in_process, read_asset};
use crate::files::path;
use crate::graph::passes::GRAPH_PASSES;
use crate::graph::{self, RenderGraph, planner};
use crate::hosts::ShaderHost;
use crate::ir::Module;
use crate::model::{Graph, PackedFormats};
use crate::passes::{self, PASSES};
use crate::report::Finding;
use crate::{api, back, front};

/// Print a shader or a pass graph as a pass of the compiler leaves it
#[derive(Args)]
#[command(
    after_help = "Example:\n  shaderfx dump blur.slang --after integers --print glsl\n  shaderfx dump crt.slangp --after plan"
)]
pub struct Dump {
    /// A .slang, .slangp or .effect.toml file
    preset: PathBuf,
    /// The compiler's pass; they run in this order, and from `link` on they work on the whole graph
    #[arg(long, value_name = "PASS", value_parser = PossibleValuesParser::new(list_pass_names()))]
    after: String,
    /// How to print a shader
    #[arg(long, value_enum, default_value_t)]
    print: Form,
    /// Which of the preset's shaders
    #[arg(long, value_name = "N", default_value_t = 0)]
    shader: usize,
    /// The dialect to lower it for
    #[arg(long, value_enum, ignore_case = true, default_value_t = Dialect::Es100)]
    dialect: Dialect,
    /// The host to lower it for
    #[arg(long, value_enum, default_value_t)]
    host: ShaderHost,
    /// Lower it as the fallback for WebGL 1, if the dialect has one
    #[arg(long)]
    fallback: bool,
    /// Lower it for a device that has only 8-bit targets
    #[arg(long)]
    packed: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Form {
    #[default]
    Ir,
    /// The same module as GLSL 4.50, which can express it at any point
    Glsl,
}

const LINK: &str = "link";
const PLAN: &str = "plan";

fn list_pass_names() -> impl Iterator<Item = &'static str> {
    let of_graph = GRAPH_PASSES.iter().map(|pass| pass.name);
    PASSES.iter().map(|pass| pass.name).chain([LINK]).chain(of_graph).chain([PLAN])
}

fn print_lines(text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(io::stdout(), "{}", terminal::plain(line)))
}

impl Dump {
    pub(super) fn run(&self) -> Result<Exit> {
        api::on_large_stacks(Some(1), || self.print())
    }

    fn print(&self) -> Result<Exit> {
        let selection = Selection::new(std::slice::from_ref(&self.preset), None, &[], &[])?;
        let options = self.read.options()?;
        let loader = Loader::new(options.files(&selection)?, &options)?;
        let fail = |error: &diagnostic::Diagnostic| {
            terminal::finding(&Finding::new(error, &selection.root), &selection.root, &loader.files, None);
            Ok(Exit::Findings)
        };
        let path = front::file_of(&path::absolute(&self.preset)?, selection.store());
        let path =
            path.with_context(|| format!("`{}` is a directory; dump takes one preset", self.preset.display()))?;
        let source = match read_asset(&loader.reader(&path, Some(self.dialect)), &path).1 {
            Ok(source) => source,
            Err(error) => return fail(&error),
        };
        let preset = &source.as_ref().and_then(|source| source.get_graph()).context("the file has no passes")?.preset;
        if PASSES.iter().all(|pass| pass.name != self.after) {
            return match link_in_process(&preset.graph, self.host, self.dialect, self.get_packed_formats()) {
                Ok(graph) => self.print_graph(graph),
                Err(errors) => fail(&errors[0]),
            };
        }
        let pass =
            preset.graph.passes.get(self.shader).with_context(|| format!("there is no shader {}", self.shader))?;

        let mut seen = PerStage::new(|_| None);
        let result = self.compile(&preset.graph, &mut seen);
        for stage in Stage::BOTH {
            if let Some(module) = &seen[stage] {
                writeln!(io::stdout(), "// The {} stage\n{}", stage.name(), self.text(module)?)?;
            }
        }
        if let Err(error) = result {
            return fail(&pass.shader.diagnostic(&error));
        }
        if seen.fragment.is_none() {
            terminal::warn(&format!("`{}` does not run on this shader in {}", self.after, self.dialect));
        }
        Ok(Exit::Clean)
    }

    fn get_packed_formats(&self) -> PackedFormats {
        let sets = self.host.get_parts().entry_points.list_packed_formats(self.dialect);
        sets[if self.packed { sets.len() - 1 } else { 0 }]
    }

    /// Prints the graph even if the chosen pass or a later one breaks it.
    fn print_graph(&self, mut graph: RenderGraph) -> Result<Exit> {
        let mut text = if self.after == LINK { graph.to_string() } else { String::new() };
        let result = graph::passes::run_all(&mut graph, |name, graph| {
            if name == self.after {
                text = graph.to_string();
            }
        });
        print_lines(&text)?;
        result.map_err(|problem| anyhow!(problem))?;
        if self.after == PLAN {
            print_lines(&serde_json::to_string_pretty(&planner::create_plan(&graph))?)?;
        }
        Ok(Exit::Clean)
    }

    /// Leaves in `seen` each stage as it was when the chosen pass last ran, even if that or a later one fails.
    fn compile(&self, graph: &Graph, seen: &mut PerStage<Option<Module>>) -> compile_error::Result<()> {
        let observe = &mut |name: &'static str, module: &Module| {
            if name == self.after {
                seen[module.stage] = Some(module.clone());
            }
            passes::verify(name, module)
        };
        let shader = graph.passes[self.shader].shader.text();
        let prepared = compile::prepare(&shader, &compile::parse(&shader)?, observe)?;
        let host = self.host.get_parts().entry_points;
        let device = host.list_fallback_devices(self.dialect).first().copied().filter(|_| self.fallback);
        let mut key = Use::new(graph, [].into(), host.get_capabilities(self.dialect)).key(self.shader);
        key.packed = key.packed.select(self.get_packed_formats(), &prepared.list_sampler_names());
        compile::lower(&prepared, self.host, self.dialect, device, &key, observe).map(drop)
    }

    fn text(&self, module: &Module) -> Result<String> {
        let text = match self.print {
            Form::Ir => module.to_string(),
            Form::Glsl => back::listing(module).map_err(|error| anyhow!(error.message))?,
        };
        Ok(text.lines().map(|line| terminal::plain(line) + "\n").collect())
    }
}
