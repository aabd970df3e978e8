//! Lints on the `key = value` lines of preset files.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::near::{did_you_mean, nearest};
use crate::base::text::leading_number;
use crate::front::slang::preset::{Chain, Config, Entry, PassKey, PresetKey, TextureKey};
use crate::front::{Shown, SourceAst, Subject};
use crate::model::{Parameter, Parameters};

/// A preset file, and every chain that it is read with.
struct File<'a> {
    config: &'a Config,
    chains: Vec<&'a Chain>,
    /// Those of each chain.
    parameters: Vec<&'a Parameters>,
    /// The position of the first preset that reads it.
    user: usize,
}

/// Why a key that is spelt right has no effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ignored {
    NotInRoot,
    PastLastPass,
}

pub fn lint(subjects: &[Subject]) -> Vec<Shown> {
    let mut files = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for &Subject { position, loaded, .. } in subjects {
        let SourceAst::Slang(written) = &loaded.written else { continue };
        let graph = &loaded.preset.graph;
        for config in &written.layers {
            let path = config.path.as_os_str();
            let file = files.entry(path).or_insert(File {
                config,
                chains: Vec::new(),
                parameters: Vec::new(),
                user: position,
            });
            if seen.insert((path, graph.serial)) {
                file.chains.push(&written.chain);
                file.parameters.push(&graph.parameters);
            }
        }
    }
    files
        .into_par_iter()
        .flat_map_iter(|(_, file)| file.lint().into_iter().map(move |found| (found, file.user)))
        .collect()
}

/// A key as a pass's key and number would be split.
fn split_number(key: &str) -> (&str, &str) {
    key.split_at(key.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn pass_key(key: &str) -> Option<(PassKey, usize)> {
    let (stem, digits) = split_number(key);
    let index = digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))?;
    Some((PassKey::from_name(stem)?, index))
}

impl File<'_> {
    fn lint(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut reported = FxHashSet::default();
        // The passes of a second chain have their own finding.
        if self.root().is_none() && self.config.pass_count().is_some() {
            reported.insert(Ignored::NotInRoot);
        }
        for entry in &self.config.entries {
            let key = &*entry.key;
            let mut declared = self.parameters.iter().filter_map(|table| table.get(key));
            if let Some(first) = self.config.get(key).filter(|first| !std::ptr::eq(*first, entry)) {
                found.push(repeated(first, entry));
            } else if let Some(parameter) = declared.next() {
                let value = entry.number(&mut Vec::new());
                let outside = |parameter: &Parameter| parameter.check_range(value, &entry.place);
                found.extend(outside(parameter).filter(|_| declared.all(|other| outside(other).is_some())));
            } else if self.is_texture(key)
                || matches!(PresetKey::from_name(key), Some(PresetKey::Parameters | PresetKey::HdrMode))
            {
                continue;
            } else if let Some(why) = self.ignored(key) {
                found.extend(reported.insert(why).then(|| self.explain(why, entry)));
            } else if !self.is_chain_key(key) {
                found.extend(self.unknown(entry));
            } else {
                found.extend(self.needs_scale_type(entry));
            }
        }
        found
    }

    /// The chain that this file gives, if it gives one.
    fn root(&self) -> Option<&Chain> {
        self.chains.iter().copied().find(|chain| chain.config.path.as_os_str() == self.config.path.as_os_str())
    }

    fn textures(&self) -> impl Iterator<Item = &str> {
        self.chains.iter().flat_map(|chain| &chain.textures).map(|(meta, _)| meta.name.as_str())
    }

    fn is_texture(&self, name: &str) -> bool {
        self.textures().any(|texture| texture == name)
    }

    /// Whether it is one of the keys that describe passes and textures.
    fn is_chain_key(&self, key: &str) -> bool {
        PresetKey::from_name(key).is_some()
            || pass_key(key).is_some()
            || texture_of(key).is_some_and(|name| self.is_texture(name))
    }

    fn ignored(&self, key: &str) -> Option<Ignored> {
        match self.root() {
            None => self.is_chain_key(key).then_some(Ignored::NotInRoot),
            Some(chain) => {
                let (_, index) = pass_key(key)?;
                (index >= chain.passes.len()).then_some(Ignored::PastLastPass)
            }
        }
    }

    fn explain(&self, why: Ignored, entry: &Entry) -> Diagnostic {
        let because = match why {
            Ignored::NotInRoot => "only the file that has `shaders` can set passes and samplers".to_owned(),
            Ignored::PastLastPass => format!("`shaders` is {}", self.root().map_or(0, |chain| chain.passes.len())),
        };
        entry.place.warning(Code::IgnoredKey, format!("`{}` and any key like it have no effect: {because}", entry.key))
    }

    fn needs_scale_type(&self, entry: &Entry) -> Option<Diagnostic> {
        let (stem, index) = pass_key(&entry.key)?;
        let pass = &self.root()?.passes[index];
        let is_factor = matches!(stem, PassKey::Scale | PassKey::ScaleX | PassKey::ScaleY);
        let would_scale = is_factor && entry.number(&mut Vec::new()) != 1.0;
        let is_lost = would_scale && !pass.meta.scaling.valid;
        let message = || format!("`{}` has no effect: the pass has no `scale_type{index}`", entry.key);
        is_lost.then(|| entry.place.warning(Code::IgnoredKey, message()))
    }

    fn unknown(&self, entry: &Entry) -> Option<Diagnostic> {
        let key = &*entry.key;
        if key.starts_with(';') {
            let message = format!("`;` does not start a comment in a preset, so `{key}` is a key; use `#`");
            return Some(entry.place.warning(Code::UnknownKey, message));
        }
        // The texture's own line has the finding.
        if texture_of(key).is_some_and(|name| self.config.get(name).is_some_and(names_picture)) {
            return None;
        }
        let near_key = self.meant_key(key);
        let is_number = leading_number(&entry.value).is_some_and(|number| number.after.len() <= 1);
        if near_key.is_none() && is_number {
            let ids = self.parameters.iter().flat_map(|table| table.iter()).map(|parameter| &*parameter.id);
            let near_id = nearest(key, ids).filter(|id| self.config.get(id).is_none());
            let message = format!("no pass declares the parameter `{key}`{}", did_you_mean(near_id));
            return Some(entry.place.warning(Code::UnknownParameter, message));
        }
        let why = if names_picture(entry) { "is not listed in `textures`" } else { "is not a preset key" };
        Some(entry.place.warning(Code::UnknownKey, format!("`{key}` {why}{}", did_you_mean(near_key.as_deref()))))
    }

    /// The key that an unknown one was probably meant to be.
    fn meant_key(&self, key: &str) -> Option<String> {
        let (_, digits) = split_number(key);
        let number: u32 = digits.parse().unwrap_or(0);
        let mut keys: Vec<String> = PassKey::ALL.iter().map(|stem| format!("{stem}{number}")).collect();
        let textures: FxHashSet<&str> = self.textures().filter(|name| name.len() <= key.len() + 2).collect();
        for &name in &textures {
            keys.push(name.to_owned());
            keys.extend(TextureKey::ALL.iter().map(|end| format!("{name}{end}")));
        }
        keys.sort_unstable();
        let keys = || keys.iter().map(String::as_str);
        // A missing underscore is a likelier mistake than an extra letter, though each is one edit.
        let strip_separators = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
        let respelled = keys().find(|other| strip_separators(other) == strip_separators(key));
        if let Some(near) =
            respelled.or_else(|| nearest(key, keys().chain(PresetKey::ALL.iter().map(|key| key.name()))))
        {
            return Some(near.to_owned());
        }
        // Other programs' keys, such as `texture_wrap_mode0` and `LUT_repeat_mode`, end in the same word as ours.
        let ending = &key[key.rfind('_')?..];
        let texture = textures.iter().copied().filter(|name| key.starts_with(name)).max_by_key(|name| name.len());
        let is_of_same_texture = |other: &str| texture.is_some() && texture_of(other) == texture;
        let mut alike = keys().filter(|other| other.ends_with(ending));
        alike.find(|other| is_of_same_texture(other) || key.ends_with(other)).map(String::from)
    }
}

fn texture_of(key: &str) -> Option<&str> {
    TextureKey::ALL.iter().find_map(|end| key.strip_suffix(end.name()))
}

fn names_picture(entry: &Entry) -> bool {
    image::ImageFormat::from_path(entry.whole_value()).is_ok()
}

fn repeated(first: &Entry, entry: &Entry) -> Diagnostic {
    let outcome = if first.value == entry.value { String::new() } else { format!(", so it stays `{}`", first.value) };
    entry.place.warning(Code::RepeatedKey, format!("`{}` is already set at {}{outcome}", entry.key, first.place))
}
