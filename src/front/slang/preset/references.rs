//! Follows `#reference` and `#include` from file to file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::INCLUDE;
use super::{Config, Entry, PassKey, PresetKey, PresetReader, Role};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::limits;
use crate::base::text::leading_number;
use crate::files::{FileType, other_format};

/// Whether RetroArch loads a preset when one of its files is missing.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// The preset's own file, all of whose references are required.
    Top,
    /// Its first reference is required too, since that may lead to passes.
    Required,
    Optional,
}

impl Need {
    fn of_reference(self, position: usize) -> Self {
        match (self, position) {
            (Self::Top, _) | (Self::Required, 0) => Self::Required,
            (Self::Required, _) | (Self::Optional, _) => Self::Optional,
        }
    }
}

struct Walk<'a> {
    reader: &'a PresetReader,
    /// The lines that led to the file being read.
    trail: Vec<Place>,
    visits: usize,
    keys: usize,
    layers: Vec<Arc<Config>>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl PresetReader {
    /// The files of a preset in override order: depth first, references as written, then the file itself.
    pub(super) fn layers(&self, path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Arc<Config>>> {
        let mut walk = Walk { reader: self, trail: Vec::new(), visits: 0, keys: 0, layers: Vec::new(), warnings };
        let top = match FileType::of(path) {
            FileType::Shader => Arc::new(Config::of_shader(path.into())),
            _ => self.config(path)?,
        };
        walk.visit(top, Need::Top)?;
        Ok(walk.layers)
    }

    /// The one file that gives the passes, or `None` if the files hold only parameter values.
    pub(super) fn root<'a>(
        &self,
        layers: &'a [Arc<Config>],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<&'a Arc<Config>>> {
        let mut with_passes = layers.iter().filter_map(|layer| Some((layer, layer.pass_count()?)));
        let Some((root, count)) = with_passes.next() else { return no_passes(layers) };
        // RetroArch follows each file's first reference, which ends at the first layer.
        if root.path != layers[0].path {
            let message = "RetroArch takes passes only from the end of the first `#reference`";
            warnings.push(count.place.warning(Code::NotPortable, message));
        }
        for (other, other_count) in with_passes.filter(|(other, _)| other.path != root.path) {
            let message = format!("the passes already come from {}", count.place);
            if other.references.is_empty() {
                let message = format!("{message}; only one `#reference` may lead to passes");
                return Err(other_count.place.error(Code::SecondChain, message));
            }
            warnings.push(other_count.place.warning(Code::SecondChain, format!("{message}, so these are ignored")));
        }
        Ok(Some(root))
    }

    fn config(&self, path: &Path) -> Result<Arc<Config>> {
        self.configs.get(path.as_os_str(), || {
            if matches!(FileType::of(path), FileType::OtherPreset | FileType::OtherShader) {
                return Err(other_format(path));
            }
            let text = self.files.read_text_up_to(path, limits::PRESET_FILE_BYTES)?;
            Ok(Arc::new(Config::parse(path.into(), &text)))
        })
    }
}

fn no_passes<T>(layers: &[Arc<Config>]) -> Result<Option<T>> {
    let mut entries = layers.iter().flat_map(|layer| &layer.entries).peekable();
    if entries.peek().is_none() {
        let top = Place::new(&layers[layers.len() - 1].path, 1);
        return Err(top.error(Code::MissingKey, "the file has no `key = value` line, so it is not a preset"));
    }
    let first_keys = [PresetKey::Shaders.to_string(), format!("{}0", PassKey::Shader)];
    let names_pass = |entry: &&Entry| first_keys.iter().any(|key| key.eq_ignore_ascii_case(&entry.key));
    if let Some(entry) = entries.clone().find(names_pass) {
        return Err(entry.place.error(Code::MissingKey, "`shaders`, the number of passes, is missing"));
    }
    // Any text file may have lines with an equals sign.
    let top = &layers[layers.len() - 1].path;
    let is_value = |entry: &Entry| {
        leading_number(&entry.value).is_some() || FileType::of(entry.whole_value()) == FileType::Picture
    };
    let has_preset_extension =
        FileType::of(top) == FileType::Preset || top.extension().is_some_and(|end| end.eq_ignore_ascii_case("params"));
    if has_preset_extension && entries.any(is_value) {
        return Ok(None);
    }
    Err(Place::new(top, 1).error(Code::MissingKey, "the file has no `shaders` line, so it is not a preset"))
}

impl Walk<'_> {
    fn visit(&mut self, config: Arc<Config>, need: Need) -> Result<()> {
        for (position, reference) in config.references.iter().enumerate() {
            let need = need.of_reference(position);
            let Some(path) = self.locate(reference, need)? else { continue };
            let referenced = self.enter(reference, &path)?;
            self.visit(referenced, need)?;
            self.trail.pop();
        }
        if config.get(INCLUDE).is_none() {
            self.layers.push(config);
            return Ok(());
        }
        let mut whole = Config::empty(Arc::clone(&config.path));
        whole.references.clone_from(&config.references);
        self.paste(&config, &mut whole)?;
        self.layers.push(Arc::new(whole));
        Ok(())
    }

    fn paste(&mut self, config: &Config, whole: &mut Config) -> Result<()> {
        whole.warnings.extend(config.warnings.iter().cloned());
        for entry in &config.entries {
            if &*entry.key == INCLUDE {
                let path = self.reader.locate(entry, Role::Include, self.warnings)?;
                let included = self.enter(entry, &path)?;
                whole.included.push(Arc::clone(&included.path));
                self.paste(&included, whole)?;
                self.trail.pop();
            } else if whole.get(&entry.key).is_none() {
                whole.push(entry.clone());
            }
        }
        Ok(())
    }

    /// `None`, with a warning, for an optional file that is missing.
    fn locate(&mut self, reference: &Entry, need: Need) -> Result<Option<PathBuf>> {
        if need != Need::Optional {
            return self.reader.locate(reference, Role::Reference, self.warnings).map(Some);
        }
        let found = self.reader.find_entry(reference, Role::Reference, self.warnings)?;
        if found.is_none() {
            let missing = self.reader.why_missing(reference, Role::Reference);
            self.warnings.push(missing.into_warning());
        }
        Ok(found)
    }

    /// Opens the file at `path`, which `entry` names, and adds the entry to the trail.
    fn enter(&mut self, entry: &Entry, path: &Path) -> Result<Arc<Config>> {
        self.trail.push(entry.place.clone());
        self.visits += 1;
        if let Some(start) = self.trail.iter().position(|place| place.file.as_os_str() == path.as_os_str()) {
            let cycle: Vec<_> = self.trail[start..].iter().map(Place::to_string).collect();
            let message = format!("`{}` leads back to itself: {}", entry.value, cycle.join(" -> "));
            return Err(entry.place.error(Code::Cycle, message));
        }
        if self.trail.len() > limits::REFERENCE_DEPTH {
            let message = format!("references nest deeper than the limit of {}", limits::REFERENCE_DEPTH);
            return Err(entry.place.error(Code::Limit, message));
        }
        if self.visits > limits::REFERENCES {
            let message = format!("the preset follows more than the limit of {} references", limits::REFERENCES);
            return Err(entry.place.error(Code::Limit, message));
        }
        let config = self.reader.config(path)?;
        self.keys += config.entries.len();
        if self.keys > limits::KEYS {
            let message = format!("the preset's files add up to more than the limit of {} keys", limits::KEYS);
            return Err(entry.place.error(Code::Limit, message));
        }
        Ok(config)
    }
}
