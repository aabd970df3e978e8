//! Which pack each preset of an output folder came from.
//!
//! A pack is known by the path from the folder to its root, which a checkout of both keeps. Only a hash of that path is
//! stored, since the folder gets shipped.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::manifest::Record;
use crate::base::hash::Hash;
use crate::driver::{Built, Selection};
use crate::files::{path, real_path};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Pack {
    Root(String),
    /// A pack whose root is not known, as a migration leaves it.
    Numbered(usize),
}

impl Pack {
    pub fn of(selection: &Selection, folder: &Path) -> Self {
        let way = path::relative(&real_path(folder), &real_path(&selection.root));
        Self::Root(Hash::of(way.as_bytes()).to_string())
    }

    /// Takes over the records of each pack that is this one under another name. `new` are this run's records.
    pub fn adopt(&self, old: &mut [Record], new: &[Record], selection: &Selection) {
        let mut others: BTreeMap<&Self, Vec<&Record>> = BTreeMap::new();
        for record in old.iter() {
            record
                .packs
                .iter()
                .filter(|pack| *pack != self)
                .for_each(|pack| others.entry(pack).or_default().push(record));
        }
        let new: FxHashMap<&str, &Record> = new.iter().map(|record| (&*record.path, record)).collect();
        let is_this = |pack: &Self, records: &[&Record]| {
            let is_in_run = |record: &&Record| new.contains_key(&*record.path);
            let is_unchanged = |record: &&Record| new.get(&*record.path).is_some_and(|new| new.is_same_preset(record));
            let has_same_names = records.len() == new.len() && records.iter().all(is_in_run);
            match pack {
                // The pack or the folder has moved.
                Self::Root(_) => has_same_names && records.iter().all(is_unchanged),
                Self::Numbered(_) => {
                    let may_be_unchanged =
                        |old: &&Record| new.get(&*old.path).is_some_and(|new| new.may_be_same_preset(old));
                    let has_every_name = records.iter().all(|record| selection.holds(&record.path));
                    has_same_names || has_every_name && records.iter().any(may_be_unchanged)
                }
            }
        };
        others.retain(|pack, records| is_this(pack, records));
        let adopted: Vec<Self> = others.into_keys().cloned().collect();
        for record in old {
            for pack in &adopted {
                if record.packs.remove(pack) {
                    record.packs.insert(self.clone());
                }
            }
        }
    }
}

/// Two hashes that tell one preset from another: of its code, values and textures, and of its other settings.
pub fn fingerprint(built: &Built) -> String {
    let fingerprint = built.get_asset().map(|asset| asset.get_fingerprint());
    let images = Vec::from_iter(built.images.iter().map(|image| image.hash));
    let contents = fingerprint.as_ref().map(|own| (&own.code, own.values, images));
    let settings = fingerprint.as_ref().map(|own| own.settings);
    format!("{}{}", Hash::of_value(&contents), settings.unwrap_or_default())
}
