//! Minecraft shader packs, as Iris reads them. They are only checked. `docs/minecraft.md` has the rules.

mod audit;
mod buffers;
mod builtins;
mod compile;
mod custom_uniforms;
mod declarations;
mod directives;
mod environment;
mod inspect;
mod interface;
mod java;
mod labels;
mod layout;
mod menus;
mod options;
mod outline;
mod patcher;
mod profiles;
mod programs;
mod properties;
mod realtime;
mod resources;
mod search;
mod settings;
mod sources;
mod stage;
mod suggestions;
mod syntax;
mod texture_metadata;
mod textures;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::audit::{AuditServices, Auditor};
pub use self::compile::{Job, Message};
use self::java::PropertiesFile;
use self::layout::Program;
pub use self::layout::is_stage;
use self::options::{Options, Values};
use self::profiles::Profile;
pub use self::programs::strip_reach_suffix;
use self::properties::Properties;
use self::realtime::RealtimeOptions;
use self::settings::Settings;
use self::sources::Sources;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::hash::Hash;
use crate::files::Files;

const ID_MAPS: [&str; 4] = ["block.properties", "entity.properties", "item.properties", "particle.properties"];

/// Reads the packs that have any of `stage_paths`, and whose `shaders` directory `is_selected` accepts.
pub fn read_packs(stage_paths: &[PathBuf], files: &Files, is_selected: impl Fn(&Path) -> bool) -> Vec<Pack> {
    let mut directories = layout::packs_among(stage_paths);
    directories.retain(|directory| files.may_read(directory) && is_selected(directory));
    directories.into_iter().map(|directory| Pack::read(directory, files)).collect()
}

/// The suffix of the "found no preset" error, if `paths` include a pack.
pub fn explain_missing_preset(paths: &[PathBuf]) -> Option<&'static str> {
    (!layout::packs_among(paths).is_empty())
        .then_some("; it is a Minecraft shader pack, which LÖVE cannot play, and only `check` and `inspect` take")
}

pub struct Pack {
    /// The one named `shaders`.
    folder: PathBuf,
    programs: Vec<Program>,
    options: Options,
    properties: Properties,
    profiles: Vec<Profile>,
    /// All that is found with nothing compiled.
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
    realtime_options: RealtimeOptions,
}

impl Pack {
    fn read(folder: &Path, files: &Files) -> Self {
        let mut diagnostics = Vec::new();
        let properties = Properties::read(folder, files, &mut diagnostics);
        let mut programs = layout::find_programs(folder, &properties, files, &mut diagnostics);
        let sources = Sources::read(folder, &programs, files, &mut diagnostics);
        // A file that Iris ignores as a stage may be meant as an include.
        let included = sources.list_included_paths();
        programs.retain(|program| !program.is_unused || !included.contains(&*program.stages[0].1));
        diagnostics.retain(|found| found.code != Code::UnusedShader || !included.contains(&*found.place.file));
        let options = Options::read(&sources, &mut diagnostics);
        let profiles = profiles::read(&properties, &options, &programs, &mut diagnostics);
        let texts = sources.all.iter().map(|source| &*source.text).chain([&*properties.file.text]);
        let realtime_options = RealtimeOptions::read(folder, &options, texts, files, &mut diagnostics);
        let mut pack = Self {
            folder: folder.into(),
            programs,
            options,
            properties,
            profiles,
            diagnostics,
            sources,
            realtime_options,
        };
        // The absent file may be the one that has the options.
        if pack.sources.has_error {
            pack.diagnostics.retain(|diagnostic| !profiles::ABOUT_OPTIONS.contains(&diagnostic.code));
        } else {
            let lints = [menus::lint(&pack), labels::lint(&pack, files), pack.check_settings(files)].concat();
            pack.diagnostics.extend(lints);
        }
        pack.diagnostics.sort_unstable();
        pack.diagnostics.dedup();
        pack
    }

    /// The errors that are found without compiling.
    pub fn list_errors(&self) -> Vec<&Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
    }

    /// Checks the preprocessed properties files and the textures that they name.
    fn check_settings(&self, files: &Files) -> Vec<Diagnostic> {
        let defaults = Values::new();
        let mods = BTreeSet::from_iter(self.programs.iter().map(Program::get_mod).chain([None]));
        let at_defaults = mods.into_iter().map(|installed_mod| (&defaults, installed_mod));
        let mut diagnostics = Vec::new();
        let mut texture_files = BTreeSet::new();
        for (values, installed_mod) in at_defaults.chain(self.profiles.iter().map(|profile| (&profile.values, None))) {
            let settings = Settings::new(self, values, installed_mod);
            diagnostics.extend(settings.diagnostics);
            texture_files.extend(settings.texture_files);
        }
        diagnostics.extend(texture_files.iter().filter_map(|file| file.check(&self.folder, files).err()));
        // Iris skips a bad entry of an ID map, so only what stops it reading the file is reported.
        let macros = settings::list_property_macros(self, &defaults, None);
        for name in ID_MAPS {
            PropertiesFile::read(&self.folder.join(name), files, &mut diagnostics)
                .preprocess(&macros, &mut diagnostics);
        }
        diagnostics
    }

    /// Of all that its programs depend on.
    fn hash(&self) -> Hash {
        let sources =
            Vec::from_iter(self.sources.all.iter().map(|own| (own.path.to_string_lossy(), &own.text, &own.includes)));
        let programs = Vec::from_iter(self.programs.iter().map(|own| (&own.name, own.stages.len(), own.is_unused)));
        Hash::of_value(&(sources, programs, &self.properties.file.text, &self.realtime_options))
    }
}

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is ours")
}
