//! What a class of devices, or one device, can do. `docs/check.md` describes the file.

mod fit;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
pub use fit::leave_out_unfit;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::dialect::Dialect;
use crate::base::named_enum;
use crate::base::text::line_at;
use crate::files::Files;
use crate::graph::plan::{Device, Feature, Limit};
use crate::hosts;
use crate::model::TargetFormat;

named_enum! {
    #[derive(Default)]
    enum BuiltIn {
        #[default]
        Gles2 = "gles2",
        Webgl1 = "webgl1",
        Gles3 = "gles3",
        Gl21 = "gl21",
        MaliG31 = "mali-g31",
        Mali450 = "mali-450",
        Adreno306 = "adreno-306",
        Adreno630 = "adreno-630",
        Pi4 = "pi-4",
    }
}

impl BuiltIn {
    fn given_as(given: &Path) -> Option<Self> {
        Self::from_name(&given.to_string_lossy().to_lowercase())
    }

    fn text(self) -> &'static str {
        match self {
            Self::Gles2 => include_str!("devices/gles2.toml"),
            Self::Webgl1 => hosts::WEB_PROFILE,
            Self::Gles3 => include_str!("devices/gles3.toml"),
            Self::Gl21 => include_str!("devices/gl21.toml"),
            Self::MaliG31 => include_str!("devices/mali-g31.toml"),
            Self::Mali450 => hosts::LIMA_PROFILE,
            Self::Adreno306 => include_str!("devices/adreno-306.toml"),
            Self::Adreno630 => hosts::FREEDRENO_PROFILE,
            Self::Pi4 => include_str!("devices/pi-4.toml"),
        }
    }
}

/// The numbers are the device's own, before LÖVE takes its share.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    #[serde(skip)]
    name: String,
    #[serde(default, rename = "base")]
    _base: BuiltIn,
    dialect: Dialect,
    vertex_vectors: u32,
    fragment_vectors: u32,
    varyings: u32,
    texture_units: u32,
    vertex_texture_units: u32,
    texture_size: Option<u32>,
    memory_mib: Option<u64>,
    constants: Option<u32>,
    vertex_instructions: Option<u32>,
    /// Millions of operations for a frame.
    budget: Option<f64>,
    formats: Vec<TargetFormat>,
    derivatives: bool,
    full_npot: bool,
    border_wrap: bool,
    appendix_a_only: bool,
}

impl Profile {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_built_in(given: &Path) -> bool {
        BuiltIn::given_as(given).is_some()
    }

    /// `given` is a built-in profile's name, or the path of a TOML file.
    pub fn read(given: &Path) -> Result<Self> {
        let shown = given.to_string_lossy();
        if let Some(built_in) = BuiltIn::given_as(given) {
            return Ok(Self { name: shown.to_lowercase(), ..parse(built_in.text(), &shown)? });
        }
        let names: Vec<&str> = BuiltIn::ALL.iter().map(|built_in| built_in.name()).collect();
        ensure!(given.exists(), "the profile `{shown}` is not {} or a file", names.join(", "));
        let mut text = Files::default().read_given(given)?;

        #[derive(Deserialize)]
        struct Head {
            #[serde(default)]
            base: BuiltIn,
        }
        let own: toml::Table = parse(&text, &shown)?;
        let Head { base } = parse(&text, &shown)?;
        // The base's keys go after the file's own, so that an error keeps its line.
        for (key, value) in parse::<toml::Table>(base.text(), &shown)? {
            // A device's abilities say nothing of its speed.
            if !own.contains_key(&key) && key != "budget" {
                text.push_str(&format!("\n{key} = {value}"));
            }
        }
        let name = given.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, ..parse(&text, &shown)? })
    }

    /// The device as the LÖVE runtime would describe it.
    fn to_device(&self) -> Device {
        let formats = BTreeSet::from_iter(self.formats.iter().copied());
        let lacks_srgb_mipmaps = self.dialect == Dialect::Es100 && formats.contains(&TargetFormat::Srgba8);
        let features = [
            (Feature::Derivatives, self.derivatives),
            (Feature::DynamicCode, !self.appendix_a_only),
            (Feature::BorderWrap, self.border_wrap && self.full_npot),
            (Feature::FullNpot, self.full_npot),
            (Feature::SrgbMipmaps, !lacks_srgb_mipmaps),
        ];
        let limits = [
            (Limit::VertexVectors, self.vertex_vectors),
            (Limit::FragmentVectors, self.fragment_vectors),
            (Limit::Varyings, self.varyings),
            (Limit::TextureUnits, self.texture_units),
            (Limit::VertexTextureUnits, self.vertex_texture_units),
            (Limit::Constants, self.constants.unwrap_or(u32::MAX)),
            (Limit::VertexInstructions, self.vertex_instructions.unwrap_or(u32::MAX)),
        ];
        Device {
            filterable_formats: formats.clone(),
            formats,
            features: features.into_iter().filter_map(|(feature, is_present)| is_present.then_some(feature)).collect(),
            limits: limits.map(|(limit, count)| (limit, count.saturating_sub(hosts::get_love_share(limit)))).into(),
        }
    }

    /// The dialect that the player would load on the device, from a folder that has these.
    pub fn dialect_among(&self, built: &[Dialect]) -> Result<Dialect> {
        let mut runnable = self.dialect.and_older().iter().copied();
        let message = || format!("the profile {} needs {}, which --dialect leaves out", self.name, self.dialect);
        runnable.find(|dialect| built.contains(dialect)).with_context(message)
    }
}

fn parse<T: DeserializeOwned>(text: &str, file: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().unwrap_or_default().start);
        anyhow!("{file}:{line}: bad profile: {}", error.message())
    })
}
