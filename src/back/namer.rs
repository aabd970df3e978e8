//! The one place that makes identifiers legal and unique.
//!
//! A name from the source is put in lower case and numbered. No keyword, built-in or name of a host looks like
//! that, so there is no list of reserved words to keep up. Names that a host or a player relies on start with `sfx_`.

use rustc_hash::FxHashMap;

use crate::ir::{EXACT, Id, Module, Port, Storage};

const LONGEST: usize = 40;

pub struct Namer<'a> {
    module: &'a Module,
    counts: FxHashMap<String, u32>,
}

impl Port {
    pub fn name(self) -> String {
        match self {
            Self::Corner => "sfx_corner".into(),
            Self::Field(number) => format!("sfx_f{number}"),
            Self::Clip => "sfx_clip".into(),
            Self::Plane(number) => format!("sfx_plane{number}"),
            Self::Colour => "sfx_colour".into(),
        }
    }
}

impl<'a> Namer<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, counts: FxHashMap::default() }
    }

    /// `None` leaves the name to SPIRV-Cross: a built-in's own, or `_` and a number.
    pub fn name(&mut self, id: Id) -> Option<String> {
        match self.module.storage(id) {
            _ if id == self.module.entry => Some("main".into()),
            Some(Storage::Port(port)) => Some(port.name()),
            Some(Storage::Bound(name)) => Some(name.to_string()),
            Some(Storage::Input(slot) | Storage::Output(slot)) => {
                slot.builtin.is_none().then(|| format!("sfx_v{}", slot.location))
            }
            _ => {
                let name = self.module.name(id)?;
                if let Some(exact) = name.strip_prefix(EXACT) {
                    return Some(exact.into());
                }
                let stem = stem(name)?;
                let count = self.counts.entry(stem.clone()).and_modify(|count| *count += 1).or_default();
                Some(format!("{stem}_{count}"))
            }
        }
    }
}

fn stem(name: &str) -> Option<String> {
    // glslang appends a function's parameter types.
    let name = name.split('(').next()?;
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    stem.truncate(LONGEST);
    let stem = stem.trim_end_matches('_');
    let is_reserved = stem.split('_').next().is_some_and(|first| matches!(first, "gl" | "webgl"));
    let is_legal = stem.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved;
    (!stem.is_empty()).then(|| if is_legal { stem.to_owned() } else { format!("my_{stem}") })
}
