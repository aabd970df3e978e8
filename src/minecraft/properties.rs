//! What Iris reads from `shaders.properties` without preprocessing it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::environment::FEATURE_FLAGS;
use super::java::{Entry, PropertiesFile};
use super::labels;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::near::{did_you_mean, nearest};
use crate::base::text::has_word;
use crate::files::Files;

/// The name of the screen that the others are reached from.
pub const MAIN_SCREEN: &str = "";

/// Those that Iris or OptiFine reads.
const KEYS: &str = "allowConcurrentCompute backFace.cutout backFace.cutoutMipped backFace.solid backFace.translucent \
    beacon.beam.depth beacon.beam.shadow breaksAnisotropy clouds dhClouds dhShadow.enabled dynamicHandLight endFlashShadows fallbackTex \
    frustum.culling moon occlusion.culling oldHandLight oldLighting particles.before.deferred particles.ordering \
    prepareBeforeShadow rain.depth screen screen.columns separateAo separateEntityDraws shadow.culling shadow.enabled \
    shadowBlockEntities shadowEntities shadowLightBlockEntities shadowPlayer shadowTerrain shadowTranslucent \
    skipAllRendering sky sliders stars sun supportsColorCorrection underwaterOverlay vignette voxelizeLightBlocks weather";
static KEY_FAMILIES: LazyLock<Regex> = LazyLock::new(|| {
    let open = r"alphaTest|blend|bufferObject|customTexture|flip|image|indirect|scale|size\.buffer|texture|version";
    let uniforms = r"(uniform|variable)\.(bool|int|float|vec[234])";
    super::pattern(&format!(r"^(({open}|{uniforms})\..+|program\..+\.enabled|screen\..+\.columns)$"))
});

/// The last line with a key counts.
pub struct Properties {
    pub screens: BTreeMap<String, Entry>,
    pub profiles: BTreeMap<String, Entry>,
    pub sliders: Option<Entry>,
    required_features: Option<Entry>,
    optional_features: Option<Entry>,
    /// In upper case.
    active_features: BTreeSet<String>,
    pub(super) file: PropertiesFile,
}

/// Iris splits a list at spaces, and not at tabs.
pub fn split_items(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.value.split(' ').filter(|item| !item.is_empty())
}

fn is_feature(flag: &str) -> bool {
    has_word(FEATURE_FLAGS, &flag.to_ascii_uppercase())
}

impl Properties {
    pub(super) fn has_feature(&self, flag: &str) -> bool {
        self.active_features.contains(flag)
    }

    /// As they are written. Only these get a macro in the stages.
    pub(super) fn list_optional_features(&self) -> impl Iterator<Item = &str> {
        self.optional_features.iter().flat_map(split_items).filter(|flag| is_feature(flag))
    }

    fn check_required_features(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Some(entry) = &self.required_features else { return };
        let flags = split_items(entry).chain(entry.value.is_empty().then_some(""));
        diagnostics.extend(flags.filter(|flag| !is_feature(flag)).map(|flag| {
            let hint = did_you_mean(nearest(flag, FEATURE_FLAGS.split(' ')));
            entry.place.error(Code::BadValue, format!("Iris refuses the unknown required feature `{flag}`{hint}"))
        }));
    }

    pub(super) fn read(folder: &Path, files: &Files, found: &mut Vec<Diagnostic>) -> Self {
        let file = PropertiesFile::read(&folder.join("shaders.properties"), files, found);
        let entries = file.parse(found);
        let (screens, profiles, sliders, required_features, optional_features, active_features) = Default::default();
        let mut own = Self { screens, profiles, sliders, required_features, optional_features, active_features, file };
        for entry in entries {
            let key = entry.key.as_str();
            let (family, name) = key.split_once('.').unwrap_or((key, ""));
            match family {
                "screen" if name != "columns" && !name.contains('.') => _ = own.screens.insert(name.into(), entry),
                "profile" if name != "comment" && !name.contains('.') => _ = own.profiles.insert(name.into(), entry),
                "sliders" if name.is_empty() => own.sliders = Some(entry),
                "iris" if name == "features.required" => own.required_features = Some(entry),
                "iris" if name == "features.optional" => own.optional_features = Some(entry),
                _ if KEYS.split(' ').any(|known| known == key) || KEY_FAMILIES.is_match(key) => {}
                _ if labels::FAMILIES.contains(&family) => {
                    let message = format!("`{key}` is a label, which is read only from a file of `lang/`");
                    found.push(entry.place.warning(Code::UnknownKey, message));
                }
                _ => {
                    let near = did_you_mean(nearest(key, KEYS.split(' ')));
                    found.push(entry.place.warning(Code::UnknownKey, format!("Iris has no key `{key}`{near}")));
                }
            }
        }
        let flags = own.required_features.iter().chain(&own.optional_features).flat_map(split_items);
        // Iris activates this flag under its old spelling too.
        own.active_features = flags.map(|flag| flag.to_ascii_uppercase().replace("TESSELA", "TESSELLA")).collect();
        own.check_required_features(found);
        own
    }
}
