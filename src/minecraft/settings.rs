//! The keys of `shaders.properties` that Iris reads after preprocessing, for one set of option values.

use std::collections::{BTreeMap, BTreeSet};

use super::environment::{self, Mod};
use super::java::{Entry, parse_float, split_list};
use super::layout::Program;
use super::options::{Kind, OFF, Values};
use super::textures::{self, TextureFile};
use super::{Pack, custom_uniforms};
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::has_word;
use crate::front::glsl::glslang::AnyStage;
use crate::preprocess::{Arena, Location, Policy, Preprocessor};

const LEGACY_BUFFER_NAMES: [&str; 8] = ["gcolor", "gdepth", "gnormal", "composite", "gaux1", "gaux2", "gaux3", "gaux4"];
const BLEND_FACTORS: &str = "ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA \
    ONE_MINUS_SRC_ALPHA DST_ALPHA ONE_MINUS_DST_ALPHA SRC_ALPHA_SATURATE";
const TEXTURE_STAGES: &str = "setup begin shadowcomp prepare gbuffers deferred composite";
const MAX_STORAGE_BUFFER_INDEX: i32 = 12;
const MAX_IMAGE_COUNT: usize = 16;
/// Three work group counts.
const DISPATCH_BYTE_COUNT: i64 = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Relative(f32),
    Absolute(i32),
}

#[derive(Default)]
pub struct Settings {
    pub disabled_programs: BTreeSet<String>,
    pub supports_color_correction: bool,
    pub has_higher_shadow_colors: bool,
    /// By index, the size in bytes, unless it depends on the screen's.
    pub storage_buffers: BTreeMap<i32, Option<i64>>,
    pub images: BTreeSet<String>,
    /// Those of custom textures and images.
    pub samplers: BTreeSet<String>,
    /// By index, the colour buffers whose size is not the screen's.
    pub buffer_sizes: BTreeMap<i32, [Extent; 2]>,
    /// By index, the error of a colour buffer with no pixels, which applies only if a program uses it.
    pub buffer_size_errors: BTreeMap<i32, Diagnostic>,
    pub texture_files: Vec<TextureFile>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each pass and buffer index that has a `flip.` key.
    flips: BTreeSet<(String, i32)>,
}

/// The index of a colour buffer.
pub fn parse_buffer_name(name: &str) -> Option<i32> {
    let legacy_index = (0..).zip(LEGACY_BUFFER_NAMES).find_map(|(index, legacy)| (legacy == name).then_some(index));
    legacy_index.or_else(|| name.strip_prefix("colortex")?.parse().ok())
}

/// The macros of `shaders.properties` and the ID maps, where one with no value is 1.
pub fn list_property_macros(pack: &Pack, values: &Values, installed_mod: Option<Mod>) -> Vec<String> {
    let mut macros = environment::list_macros(values, installed_mod);
    macros.extend(environment::FEATURE_FLAGS.split(' ').map(environment::format_feature_macro));
    for (name, option) in pack.options.by_name.iter().filter(|(name, _)| is_identifier(name)) {
        match (option.kind, values.get(name).unwrap_or(&option.default).as_str()) {
            (Kind::Switch, OFF) => {}
            (Kind::Switch, _) => macros.push(name.clone()),
            (Kind::List, value) => macros.push(format!("{name} {value}")),
        }
    }
    macros.iter_mut().filter(|definition| !definition.contains(' ')).for_each(|name| *name += " 1");
    macros
}

fn is_identifier(name: &str) -> bool {
    name.is_ascii() && !name.starts_with(|c: char| c.is_ascii_digit()) && name != "defined"
}

pub fn refuse_entry(entry: &Entry, problem: &str) -> Diagnostic {
    entry.place.error(Code::BadValue, format!("Iris refuses `{}`: {problem}", entry.key))
}

pub fn ignore_entry(entry: &Entry, problem: &str) -> Diagnostic {
    entry.place.warning(Code::BadValue, format!("Iris ignores `{}`: {problem}", entry.key))
}

impl Settings {
    pub fn new(pack: &Pack, values: &Values, installed_mod: Option<Mod>) -> Self {
        let has_higher_shadow_colors = pack.properties.has_feature("HIGHER_SHADOWCOLOR");
        let mut settings = Self { has_higher_shadow_colors, ..Self::default() };
        let macros = list_property_macros(pack, values, installed_mod);
        let mut entries = pack.properties.file.preprocess(&macros, &mut settings.diagnostics);
        // The last line with a key counts.
        let mut keys = BTreeSet::new();
        entries.reverse();
        entries.retain(|entry| keys.insert(entry.key.clone()));
        entries.reverse();
        for entry in &entries {
            if let Err(diagnostic) = settings.apply_entry(entry, pack, values) {
                settings.diagnostics.push(diagnostic);
            }
        }
        settings.diagnostics.extend(custom_uniforms::find_cycle(&entries, &pack.realtime_options));
        let profile = super::profiles::find_matching(pack, values);
        settings.disabled_programs.extend(profile.into_iter().flat_map(|profile| profile.disabled.iter().cloned()));
        let compute_programs = pack.programs.iter().filter(|program| {
            let is_compute = program.stages[0].0 == AnyStage::Compute;
            is_compute && !program.is_unused && !settings.disabled_programs.contains(&program.name)
        });
        let compute_names = BTreeSet::from_iter(compute_programs.map(Program::own_name));
        for entry in &entries {
            if entry.key.strip_prefix("indirect.").is_some_and(|name| compute_names.contains(name)) {
                settings.diagnostics.extend(settings.check_indirect_dispatch(entry).err());
            }
        }
        settings
    }

    fn check_indirect_dispatch(&self, entry: &Entry) -> Result<()> {
        let mut parts = entry.value.split(' ');
        let (Some(Ok(index)), Some(Ok(offset))) = (parts.next().map(str::parse), parts.next().map(str::parse::<i64>))
        else {
            return Err(ignore_entry(entry, "expected a buffer index, one space and an offset"));
        };
        let problem = match self.storage_buffers.get(&index) {
            None => format!("there is no `bufferObject.{index}`"),
            _ if offset < 0 || offset % 4 != 0 => format!("the offset {offset} is negative or not a multiple of 4"),
            Some(Some(byte_count)) if offset > byte_count - DISPATCH_BYTE_COUNT => {
                format!("it reads {DISPATCH_BYTE_COUNT} bytes at offset {offset}, and the buffer has {byte_count}")
            }
            Some(_) => return Ok(()),
        };
        Err(refuse_entry(entry, &problem))
    }

    fn apply_entry(&mut self, entry: &Entry, pack: &Pack, values: &Values) -> Result<()> {
        let (family, name) = entry.key.split_once('.').unwrap_or((&entry.key, ""));
        let split_name = || name.split_once('.').ok_or_else(|| refuse_entry(entry, "the key needs a second `.`"));
        let require_feature = |flag: &str| {
            let message =
                format!("Iris refuses `{}` unless `iris.features.required` or `.optional` has `{flag}`", entry.key);
            if pack.properties.has_feature(flag) { Ok(()) } else { Err(entry.place.error(Code::MissingKey, message)) }
        };
        match family {
            "supportsColorCorrection" => self.supports_color_correction = matches!(&*entry.value, "true" | "1"),
            _ if name.is_empty() => {}
            "program" => {
                let (program, _) = split_name()?;
                if !evaluate_switches(entry, pack, values)? {
                    self.disabled_programs.insert(program.into());
                }
            }
            "blend" => check_blend(entry, name)?,
            "flip" => {
                let (pass, buffer) = split_name()?;
                if parse_buffer_name(buffer).is_some_and(|index| !self.flips.insert((pass.into(), index))) {
                    return Err(refuse_entry(entry, "another key flips the same buffer"));
                }
            }
            "size" if let Some(buffer) = name.strip_prefix("buffer.") => self.add_buffer_size(entry, buffer)?,
            "bufferObject" if self.add_storage_buffer(entry, name)? => require_feature("SSBO")?,
            "image" => {
                self.images.insert(name.into());
                self.samplers.extend(entry.value.split(' ').next().map(String::from));
                if self.images.len() > MAX_IMAGE_COUNT {
                    return Err(refuse_entry(entry, &format!("the limit is {MAX_IMAGE_COUNT} images")));
                }
                textures::check_image(entry)?;
                require_feature("CUSTOM_IMAGES")?;
            }
            "texture" if name == "noise" => self.texture_files.push(TextureFile::new_png(entry)),
            "texture" => {
                let (stage, sampler) = split_name()?;
                if !has_word(TEXTURE_STAGES, stage) {
                    return Err(ignore_entry(entry, &format!("`{stage}` is not one of {TEXTURE_STAGES}")));
                }
                self.samplers.extend(sampler.split('.').next().map(String::from));
                self.texture_files.push(TextureFile::parse(entry)?);
            }
            "customTexture" => {
                self.samplers.insert(name.into());
                self.texture_files.push(TextureFile::parse(entry)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_buffer_size(&mut self, entry: &Entry, buffer: &str) -> Result<()> {
        let [width, height] = split_list(&entry.value, ' ')[..] else {
            return Err(ignore_entry(entry, "expected a width, one space and a height"));
        };
        let parse_extent = |text: &str| {
            let extent = if text.contains('.') {
                parse_float(text).map(Extent::Relative)
            } else {
                text.parse().ok().map(Extent::Absolute)
            };
            extent.ok_or_else(|| refuse_entry(entry, &format!("`{text}` is not a number")))
        };
        let size = [parse_extent(width)?, parse_extent(height)?];
        if size.iter().any(|extent| matches!(extent, Extent::Relative(..=0.0) | Extent::Absolute(..=0))) {
            let error = refuse_entry(entry, "the width and the height must be above 0");
            self.buffer_size_errors.extend(parse_buffer_name(buffer).map(|index| (index, error)));
        } else if size != [Extent::Relative(1.0); 2] {
            self.buffer_sizes.extend(parse_buffer_name(buffer).map(|index| (index, size)));
        }
        Ok(())
    }

    /// Returns false for a size below 1, which declares no buffer.
    fn add_storage_buffer(&mut self, entry: &Entry, index: &str) -> Result<bool> {
        let parts = split_list(&entry.value, ' ');
        let has_scales = parts.get(2..4).is_some_and(|scales| scales.iter().all(|scale| parse_float(scale).is_some()));
        let (Ok(index), Ok(byte_count), true) =
            (index.parse(), parts[0].parse::<i64>(), parts.len() <= 2 || has_scales)
        else {
            return Err(ignore_entry(entry, "expected `SIZE`, `SIZE FILE` or `SIZE RELATIVE SCALE_X SCALE_Y`"));
        };
        if index > MAX_STORAGE_BUFFER_INDEX {
            return Err(ignore_entry(entry, &format!("the highest index is {MAX_STORAGE_BUFFER_INDEX}")));
        } else if byte_count < 1 {
            return Ok(false);
        } else if index < 0 {
            return Err(refuse_entry(entry, "the index is negative"));
        }
        let is_relative = has_scales && parts[1].eq_ignore_ascii_case("true");
        self.storage_buffers.insert(index, (!is_relative).then_some(byte_count));
        let is_positive = |scale: &&str| parse_float(scale).is_some_and(|scale| scale.is_finite() && scale > 0.0);
        if is_relative && !parts[2..4].iter().all(is_positive) {
            return Err(refuse_entry(entry, "both scale factors must be above 0"));
        }
        if let [_, path] = parts[..] {
            self.texture_files.push(TextureFile::new_buffer_contents(entry, path, byte_count.cast_unsigned()));
        }
        Ok(true)
    }
}

fn check_blend(entry: &Entry, name: &str) -> Result<()> {
    if let Some(buffer) = name.split('.').nth(1).filter(|buffer| parse_buffer_name(buffer).is_none()) {
        return Err(refuse_entry(entry, &format!("`{buffer}` is not a colour buffer")));
    }
    let factors = split_list(&entry.value, ' ');
    if entry.value == "off" || factors.len() >= 4 && factors.iter().all(|factor| has_word(BLEND_FACTORS, factor)) {
        return Ok(());
    }
    Err(refuse_entry(
        entry,
        &format!("expected `off` or four blend factors with single spaces, and found `{}`", entry.value),
    ))
}

/// Evaluates `!`, `&&`, `||` and parentheses over switches. Any other operand than `0` or `false` is true.
fn evaluate_switches(entry: &Entry, pack: &Pack, values: &Values) -> Result<bool> {
    const OPERATORS: [char; 5] = ['!', '&', '|', '(', ')'];
    let mut condition = String::from("#if ");
    for part in entry.value.replace(' ', "").split_inclusive(OPERATORS) {
        let operand = part.trim_end_matches(OPERATORS);
        let switch = pack.options.by_name.get(operand).filter(|option| option.kind == Kind::Switch);
        condition += match switch.map_or(operand, |switch| values.get(operand).unwrap_or(&switch.default)) {
            "" => "",
            "0" | OFF => "0",
            _ => "1",
        };
        condition += &part[operand.len()..];
    }
    let arena = Arena::new();
    let mut preprocessor = Preprocessor::new(Policy::default(), &arena);
    let result = preprocessor.push_line(&condition, Location::default());
    result.map_err(|_| ignore_entry(entry, "expected switches joined by `!`, `&&`, `||` and parentheses"))?;
    Ok(preprocessor.is_active())
}
