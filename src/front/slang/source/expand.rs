//! Walks a shader's includes, and gathers what its directives say.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use librashader_common::ImageFormat;
use rustc_hash::FxHashMap;

use super::game::GameInput;
use super::scan::Item;
use super::{MergedParameters, ScannedFile, Source, SourceReader, declare};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::hash::Hash;
use crate::base::{PerStage, Serial, Stage};
use crate::files::{FileType, Located, other_format};
use crate::front::slang::uniforms::built_in;
use crate::model::{GameTexture, Language, Parameters, Piece, Shader, ShaderFile};
use crate::preprocess::{Include, IncludePolicy, OpenFile, walk_includes};

/// What RetroArch defines after the `#version` line.
const DEFINES: &str = "#define _HAS_ORIGINALASPECT_UNIFORMS\n#define _HAS_FRAMETIME_UNIFORMS\n#define _HAS_SENSOR_UNIFORMS\n\
     #define _HAS_SWAPCOUNT_UNIFORM\n";

#[derive(Default)]
struct Expansion {
    files: Vec<ScannedFile>,
    file_numbers: FxHashMap<Serial, usize>,
    pieces: Vec<Piece>,
    stage: Option<Stage>,
    stages_seen: PerStage<bool>,
    version: Option<String>,
    name: Option<(String, Place)>,
    format: Option<(ImageFormat, Place)>,
    /// The file and item numbers of each parameter.
    parameters: Vec<(usize, usize)>,
    inputs: Vec<(String, Place)>,
    game_textures: Vec<GameTexture>,
    warnings: Vec<Diagnostic>,
    deferred_errors: Vec<Diagnostic>,
}

pub fn expand(reader: &SourceReader, path: &Path) -> Result<Source> {
    let mut walker = Walker { reader, expansion: Expansion::default() };
    let root = walker.open_file(path)?;
    walk_includes(&mut walker, root)?;
    let mut expansion = walker.expansion;
    let start = Place::start_of(path);
    let version = expansion.version.take();
    let has_stages = expansion.stages_seen.vertex || expansion.stages_seen.fragment;
    if !has_stages && FileType::of(path) == FileType::OtherShader {
        return Err(other_format(path));
    }
    let version = version.ok_or_else(|| start.error(Code::BadDirective, "a shader must start with `#version 450`"))?;
    if let Some(stage) = Stage::BOTH.into_iter().find(|&stage| !expansion.stages_seen[stage]) {
        return Err(start.error(Code::BadDirective, format!("the shader has no `#pragma stage {}`", stage.name())));
    }

    let (parameters, conflicts) = reader.parameters.get(&expansion.parameter_runs(), || expansion.parameter_table())?;
    let hidden_built_ins = reader.hidden_built_ins.get(&parameters.serial, || {
        let ids = parameters.iter().map(|parameter| &*parameter.id);
        ids.filter(|id| built_in(id).is_some()).map(String::from).collect()
    });
    let inputs = expansion.input_names(&parameters)?;
    let Expansion { files, pieces, name, format, game_textures, mut warnings, deferred_errors, .. } = expansion;
    warnings.extend(conflicts);
    let code: Vec<_> =
        pieces.iter().map(|piece| (files[piece.file].scan.code.hash, &piece.bytes, piece.stage)).collect();
    let files = files.iter().map(|ScannedFile { serial, path, scan }| ShaderFile {
        serial: *serial,
        path: Arc::clone(path),
        code: Arc::clone(&scan.code),
    });
    let shader = Shader {
        serial: Serial::next(),
        language: Language::Slang { hidden_built_ins, inputs: Arc::clone(&inputs) },
        inputs,
        header: format!("#version {version}\n{DEFINES}"),
        code_hash: Hash::of_value(&(&version, code)),
        files: files.collect(),
        pieces,
        parameters,
        root_count: 1,
        deferred_errors,
    };
    Ok(Source {
        shader: Arc::new(shader),
        name: name.map(|(name, _)| name),
        format: format.map(|(format, _)| format),
        game_textures,
        warnings,
    })
}

struct Walker<'a> {
    reader: &'a SourceReader,
    expansion: Expansion,
}

struct Cursor {
    file: ScannedFile,
    file_index: usize,
    item_indices: Range<usize>,
    is_first_visit: bool,
}

impl IncludePolicy for Walker<'_> {
    type Cursor = Cursor;

    fn read_to_include(&mut self, cursor: &mut Cursor) -> Result<Option<Include<Cursor>>> {
        while let Some(index) = cursor.item_indices.next() {
            let (line, ref item) = cursor.file.scan.items[index];
            if let Some(located) = self.read_item(cursor, index, item)? {
                self.expansion.warnings.extend(located.warning);
                let source_location = Place::new(&cursor.file.path, line);
                return Ok(Some(Include { place: source_location, file: self.open_file(&located.path)? }));
            }
        }
        Ok(None)
    }
}

impl Walker<'_> {
    fn open_file(&mut self, path: &Path) -> Result<OpenFile<Cursor>> {
        let file = self.reader.file(path)?;
        let Expansion { files, file_numbers, warnings, .. } = &mut self.expansion;
        let file_index = *file_numbers.entry(file.serial).or_insert(files.len());
        let is_first_visit = file_index == files.len();
        if is_first_visit {
            files.push(file.clone());
            warnings.extend(file.scan.warnings.iter().map(|warning| warning.in_file(&file.path)));
        }
        let (path, byte_count) = (Arc::clone(&file.path), file.scan.weight());
        let item_indices = 0..file.scan.items.len();
        Ok(OpenFile { path, byte_count, cursor: Cursor { file, file_index, item_indices, is_first_visit } })
    }

    /// Returns the file that `item` includes. `index` is that of `item`, or of the conditional item around it.
    fn read_item(&mut self, cursor: &Cursor, index: usize, item: &Item) -> Result<Option<Located>> {
        let (line, _) = cursor.file.scan.items[index];
        let get_source_location = || Place::new(&cursor.file.path, line);
        let (files, expansion) = (&self.reader.files, &mut self.expansion);
        let stage = expansion.stage;
        let make_piece = |bytes: &Range<usize>, lines| Piece {
            file: cursor.file_index,
            first_line: line,
            lines,
            bytes: bytes.clone(),
            stage,
        };
        match item {
            Item::Code { bytes, lines } => expansion.pieces.push(make_piece(bytes, *lines)),
            Item::Version(version) => drop(expansion.version.get_or_insert_with(|| version.clone())),
            Item::Include { path, optional: true } => return files.find(path, &get_source_location()),
            Item::Include { path, optional: false } => {
                return files.require(path, &get_source_location(), "the include").map(Some);
            }
            Item::Stage(stage) => {
                expansion.stage = Some(*stage);
                expansion.stages_seen[*stage] = true;
            }
            Item::Name(name) => set_once(&mut expansion.name, name.clone(), get_source_location(), "name")?,
            Item::Format(format) => set_once(&mut expansion.format, *format, get_source_location(), "format")?,
            Item::Parameter(_) if cursor.is_first_visit => expansion.parameters.push((cursor.file_index, index)),
            Item::Parameter(_) => {}
            Item::Game(GameInput::Value(name)) => expansion.inputs.push((name.clone(), get_source_location())),
            Item::Game(GameInput::Texture(texture)) => expansion.game_textures.push(texture.clone()),
            Item::Bad(why) => return Err(get_source_location().error(Code::BadDirective, why)),
            Item::Conditional { item, error } => {
                // The directive may lie in dead code, where its failure is no error.
                let failure = match &**item {
                    Item::Bad(why) => get_source_location().error(Code::BadDirective, why),
                    Item::Include { path, .. } if files.find(path, &get_source_location())?.is_none() => {
                        files.why_missing(path, &get_source_location(), "the include")
                    }
                    other => return self.read_item(cursor, index, other),
                };
                expansion.deferred_errors.push(failure);
                expansion.pieces.push(make_piece(error, 1));
            }
        }
        Ok(None)
    }
}

impl Expansion {
    fn input_names(&self, parameters: &Parameters) -> Result<Arc<[String]>> {
        let checked = |(name, place): &(String, Place)| {
            if built_in(name).is_some() || parameters.get(name).is_some() {
                return Err(
                    place.error(Code::BadDirective, format!("`{name}` already names a parameter or a built-in"))
                );
            }
            Ok(name.clone())
        };
        self.inputs.iter().map(checked).collect()
    }

    /// Many shaders of one family include the same long list, and share one table.
    fn parameter_runs(&self) -> Vec<(Serial, usize)> {
        let runs = self.parameters.chunk_by(|(first_file, _), (second_file, _)| first_file == second_file);
        let describe = |run: &[(usize, usize)]| {
            let (file, _) = run[0];
            (self.files[file].serial, run.len())
        };
        runs.map(describe).collect()
    }

    fn parameter_table(&self) -> MergedParameters {
        let mut table = Parameters::default();
        let mut warnings = Vec::new();
        for &(file, index) in &self.parameters {
            let file = &self.files[file];
            if let (line, Item::Parameter(parameter)) = &file.scan.items[index] {
                declare(&mut table, parameter, &Place::new(&file.path, *line), &mut warnings)?;
            }
        }
        Ok((Arc::new(table), warnings))
    }
}

fn set_once<T: PartialEq>(slot: &mut Option<(T, Place)>, value: T, place: Place, pragma: &str) -> Result<()> {
    match slot {
        Some((first, at)) if *first != value => {
            return Err(
                place.error(Code::BadDirective, format!("the shader already has a `#pragma {pragma}`, at {at}"))
            );
        }
        Some(_) => {}
        None => *slot = Some((value, place)),
    }
    Ok(())
}
