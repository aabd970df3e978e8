//! GLava's audio visualisers, with GlavaSharp's additions. `docs/visualisers.md` has the rules.

mod declarations;
mod emit;
mod expand;
mod graph;
mod preprocess;
mod requests;
mod stage;
mod syntax;
mod tunables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use stage::{compile, read_stage};

use self::emit::Emitter;
use self::expand::{Expander, Roots, Start, Text};
use self::graph::GraphBuilder;
use self::preprocess::Host;
use self::requests::Bound;
use self::syntax::Number;
use self::tunables::{STDIN, Tunables, UNIFORM};
use crate::base::diagnostic::{Place, Result};
use crate::base::text::{directive, numbered_lines, split_word};
use crate::base::{Code, limits};
use crate::files::{FileType, Files, Kind, Store};
use crate::model::Preset;
use crate::preprocess::{Arena, Output, TokenKind};

const CONFIGURATION: &str = "rc.glsl";
const SMOOTHING_SETTINGS: &str = "smooth_parameters.glsl";

/// An enabled pass.
struct Stage<'a> {
    text: &'a Text,
    output: Output<'a>,
    /// Those of the text, with their streams resolved.
    uniforms: Vec<Bound>,
}

impl Stage<'_> {
    /// The first use of [`STDIN`], unless the pass declares a variable of that name itself.
    fn find_stdin(&self) -> Option<Place> {
        let [previous, token] = self.output.tokens.array_windows().find(|[_, token]| token.text == STDIN)?;
        let is_declaration = previous.kind == TokenKind::Identifier && !matches!(previous.text, "return" | "else");
        (!is_declaration).then(|| self.text.get_source_location(token.location))
    }
}

/// The first pass of the module that a user's folder asks for, if the folder lacks that module.
pub fn absent_module(folder: &Path, store: &Store) -> Option<PathBuf> {
    let bytes = store.read(&folder.join(CONFIGURATION), limits::PRESET_FILE_BYTES).ok()?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let requests = numbered_lines(&text).filter_map(|(_, line)| directive(line).filter(|own| own.0 == "request"));
    let names = requests.filter_map(|(_, rest)| match requests::arguments(rest)[..] {
        ["mod", name, ..] if !name.contains(['/', '\\', ':']) && !name.starts_with('.') => Some(name),
        _ => None,
    });
    let first_pass = folder.join(names.last()?).join(FileType::FIRST_PASS);
    (store.kind(&first_pass) == Kind::Absent).then_some(first_pass)
}

/// `path` is that of the first pass.
pub fn read(path: &Path, files: &Files) -> Result<Preset> {
    let place = Place::start_of(path);
    let module = place.folder();
    let user = module.parent().unwrap_or(module);
    let roots = Roots { files, module, user, installed: files.library_folder().unwrap_or(user) };
    let mut expander = Expander::new(&roots);
    let configuration = expander.expand(roots.find(Start::User, CONFIGURATION, &place)?, Start::User)?;
    let texts = pass_texts(&mut expander, &place)?;
    let mut described: Vec<_> = configuration.files.into_iter().map(|(path, _)| path).collect();
    described.extend(texts.iter().flat_map(|text| &text.files).map(|(path, _)| Arc::clone(path)));

    let settings = expander.settings.clone();
    let is_smoothing_needed = settings.has_smooth_pass && texts.iter().any(|text| text.bindings.has_audio());
    let smoothing_text = is_smoothing_needed.then(|| read_smoothing_text(&mut expander, &place)).transpose()?;
    let Expander { colours, mut warnings, .. } = expander;
    let arena = Arena::new();
    let make_host = |has_stdin| {
        let macros = emit::host_macros(&settings, has_stdin, |name| texts.iter().any(|text| has_setting(text, name)));
        Host { macros, colours: &colours, arena: &arena }
    };
    let enabled_texts = Vec::from_iter(texts.iter().filter(|text| settings.is_native || !text.bindings.is_native_only));
    let mut host = make_host(false);
    let mut stages = preprocess_stages(&host, &enabled_texts)?;
    // Such a module runs only under `glava --stdin`.
    if stages.iter().any(|stage| stage.find_stdin().is_some()) {
        host = make_host(true);
        stages = preprocess_stages(&host, &enabled_texts)?;
    }
    let mut audio = settings.audio(graph::settle_streams(&mut stages))?;
    let mut smoothing = None;
    if let Some(text) = smoothing_text.as_ref().filter(|_| !audio.streams.is_empty()) {
        let output = host.preprocess(text, include_str!("smoothing.glsl"))?;
        let output = output.ok_or_else(|| place.error(Code::BadDirective, "the smoothing pass cannot be disabled"))?;
        audio.needed = compute_smoothed_length(&output, audio.size).unwrap_or(audio.size);
        smoothing = Some((text, output));
    }

    let mut tunables = Tunables::find(&stages, &colours);
    let mut declarations =
        String::from_iter(tunables.uniforms.iter().map(|id| format!("uniform float {UNIFORM}{id};\n")));
    declarations.extend(tunables.stdin.as_deref().map(stage::define_stdin));
    let emitter = Emitter {
        settings: &settings,
        audio: &audio,
        declarations,
        parameters: Arc::new(std::mem::take(&mut tunables.table)),
        repeats: !graph::is_of_glava_sharp(&stages),
    };
    let mut builder = GraphBuilder::new(&emitter);
    if let Some((text, output)) = &smoothing {
        builder.add_smoothing(text, &output.tokens);
    }
    for (index, stage) in stages.iter().enumerate() {
        let code = declarations::rewrite_declarations(&tunables.substitute(stage, &arena), stage.text, &mut warnings)?;
        builder.add(stage, &code, &tunables.uniforms, index + 1 == stages.len());
    }
    warnings.sort();
    warnings.dedup();
    let graph = Arc::new(builder.finish(&place)?);
    Ok(Preset { graph, lookup_files: Vec::new(), values: Vec::new(), files: described, warnings })
}

/// Leaves out those that disable themselves.
fn preprocess_stages<'a>(host: &Host<'a>, texts: &[&'a Text]) -> Result<Vec<Stage<'a>>> {
    let preprocess = |&text: &&'a Text| {
        Ok(host.preprocess(text, "")?.map(|output| Stage { text, output, uniforms: text.bindings.uniforms.clone() }))
    };
    texts.iter().map(preprocess).filter_map(Result::transpose).collect()
}

/// `1.frag`, `2.frag` and so on, up to the first gap.
fn pass_texts(expander: &mut Expander, place: &Place) -> Result<Vec<Text>> {
    let roots = expander.roots;
    let mut texts = vec![expander.expand([roots.require(Start::Module, FileType::FIRST_PASS, place)?], Start::Module)?];
    // A user's copy of a module may have fewer passes than the installed one.
    let folder = Arc::clone(&texts[0].files[0].0);
    let folder = [folder.parent().unwrap_or(&folder)];
    while let Some(located) = roots.files.find_in(&folder, &format!("{}.frag", texts.len() + 1), place)? {
        if texts.len() == limits::PASSES {
            return Err(place.error(Code::Limit, format!("the module has more than {} passes", limits::PASSES)));
        }
        texts.push(expander.expand([located], Start::Module)?);
    }
    Ok(texts)
}

fn has_setting(text: &Text, name: &str) -> bool {
    let is_definition = |code| matches!(directive(code), Some(("define", rest)) if split_word(rest).0 == name);
    let defining = text.lines.iter().filter(|line| is_definition(&line.code));
    defining.map(|line| &text.files[line.location.file as usize].0).any(|path| tunables::is_settings_file(path))
}

/// The files that say how sound is smoothed. With none, the module's first pass stands for them.
fn read_smoothing_text(expander: &mut Expander, place: &Place) -> Result<Text> {
    let named =
        [(Start::User, "util/common.glsl"), (Start::Installed, SMOOTHING_SETTINGS), (Start::User, SMOOTHING_SETTINGS)];
    let found: Vec<_> =
        named.iter().map(|&(start, name)| expander.roots.find(start, name, place)).collect::<Result<_>>()?;
    let mut text = expander.expand(found.into_iter().flatten(), Start::User)?;
    if text.files.is_empty() {
        text.files.push((Arc::clone(&place.file), Vec::new()));
    }
    Ok(text)
}

/// How many of a stream's numbers the smoothing reads, if its settings are plain numbers.
fn compute_smoothed_length(output: &Output, size: u32) -> Option<u32> {
    let get_setting = |name: &str| {
        let definition = output
            .directives
            .iter()
            .rfind(|directive| directive.name == "define" && directive.operands[0].text == name)?;
        Some(f64::from(Number::parse(&definition.operands[1..])?.value))
    };
    let share = -(1.0 - get_setting("SAMPLE_RANGE")?).ln() / get_setting("SAMPLE_SCALE")?;
    (0.0..1.0).contains(&share).then(|| size.min((share * f64::from(size)) as u32 + 3))
}
