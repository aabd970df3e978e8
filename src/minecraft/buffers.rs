//! Finds the colour buffers that Iris cannot create. It creates one only when a program uses it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::directives::Directives;
use super::layout::{Program, ProgramKind};
use super::outline::Outline;
use super::pattern;
use super::settings::{Settings, parse_buffer_name};
use super::sources::Sources;
use super::textures::is_internal_format;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;

/// Iris parses these, and its renderer has no equivalent.
const UNSUPPORTED_FORMATS: [&str; 2] = ["RGBA2", "R3_G3_B2"];
/// Only full-screen and compute passes can sample a colour buffer with a lower index.
const FIRST_WORLD_SAMPLER_INDEX: i32 = 4;

static FORMAT_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*const\s+int\s+([0-9A-Za-z]+)Format\s*=\s*([0-9A-Za-z_]+)\s*;"));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Buffer {
    Color(i32),
    Shadow(i32),
}

impl Buffer {
    fn parse(name: &str) -> Option<Self> {
        let shadow_index = name.strip_prefix("shadowcolor").and_then(|index| index.parse().ok());
        shadow_index.map(Self::Shadow).or_else(|| parse_buffer_name(name).map(Self::Color))
    }
}

/// The buffers that one stage uses, and the formats that it sets.
#[derive(Clone, Default)]
pub struct BufferUsage {
    used: BTreeSet<Buffer>,
    with_supported_format: BTreeSet<Buffer>,
    format_errors: Vec<(Buffer, Diagnostic)>,
}

impl BufferUsage {
    pub fn new(
        program: &Program,
        directives: &Directives,
        outline: &Outline,
        settings: &Settings,
        sources: &Sources,
    ) -> Self {
        // The world is always drawn to `colortex0`.
        let mut usage = Self { used: BTreeSet::from([Buffer::Color(0)]), ..Self::default() };
        let create_target = if program.is_shadow_pass() { Buffer::Shadow } else { Buffer::Color };
        usage.used.extend(directives.draw_buffers.iter().copied().map(create_target));
        for declaration in outline.declarations.iter().filter(|each| each.is_sampler() || each.is_image()) {
            let is_bound = |name: &&&str| outline.references.contains(**name) && !settings.samplers.contains(**name);
            usage.used.extend(declaration.names.iter().filter(is_bound).filter_map(|name| {
                let buffer = Buffer::parse(&name.replace("shadowcolorimg", "shadowcolor").replace("img", "tex"))?;
                let is_available = declaration.is_image()
                    || program.get_kind() == ProgramKind::Composite
                    || buffer >= Buffer::Color(FIRST_WORLD_SAMPLER_INDEX);
                is_available.then_some(buffer)
            }));
        }
        for (location, line) in &directives.pack_constants {
            let Some((_, [name, format])) = FORMAT_CONSTANT.captures(line).map(|parts| parts.extract()) else {
                continue;
            };
            let Some(buffer) = Buffer::parse(name) else { continue };
            if is_internal_format(format) {
                usage.with_supported_format.insert(buffer);
            } else if UNSUPPORTED_FORMATS.iter().any(|unsupported| unsupported.eq_ignore_ascii_case(format)) {
                let message = format!("Iris cannot create `{name}` in the format `{format}`");
                usage
                    .format_errors
                    .push((buffer, sources.get_source_location(*location).error(Code::BadValue, message)));
            }
        }
        usage
    }

    /// Adds the buffers of another stage of the same dimension.
    pub fn merge(&mut self, other: &Self) {
        self.used.extend(&other.used);
        self.with_supported_format.extend(&other.with_supported_format);
    }

    /// `dimension` is merged from all the stages of this stage's dimension, where another format may override one.
    pub fn find_errors(&self, dimension: &Self, settings: &Settings) -> Vec<Diagnostic> {
        let is_created =
            |buffer: &Buffer| dimension.used.contains(buffer) && !dimension.with_supported_format.contains(buffer);
        let format_errors = self.format_errors.iter().filter(|(buffer, _)| is_created(buffer)).map(|(_, error)| error);
        let size_errors = self.used.iter().filter_map(|buffer| match buffer {
            Buffer::Color(index) => settings.buffer_size_errors.get(index),
            Buffer::Shadow(_) => None,
        });
        format_errors.chain(size_errors).cloned().collect()
    }
}
