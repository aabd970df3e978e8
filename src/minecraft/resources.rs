//! Finds the storage buffers, images and samplers of a stage to which Iris can bind nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::outline::{Declaration, Outline};
use super::pattern;
use super::settings::{Settings, parse_buffer_name};
use crate::base::Code;
use crate::preprocess::{Error, parse_integer};

static BUILTIN_IMAGE: LazyLock<Regex> = LazyLock::new(|| pattern("^(colorimg([12]?[0-9]|3[01])|shadowcolorimg[0-7])$"));
/// Other than the colour buffers.
static BUILTIN_SAMPLER: LazyLock<Regex> = LazyLock::new(|| {
    let depth = "gdepthtex|depthtex[0-2]|dhDepthTex[01]?|(water)?shadow|shadowtex[01](HW)?|shadowcolor[0-7]?";
    pattern(&format!("^({depth}|noisetex|tex|g?texture|lightmap|normals|specular)$"))
});

pub fn find_errors(outline: &Outline, settings: &Settings) -> Vec<Error> {
    let mut errors = Vec::new();
    for declaration in &outline.declarations {
        let mut report = |subject: &str, key: String| {
            let message = format!("Iris refuses `{subject}`, since `shaders.properties` has no `{key}`");
            errors.push(declaration.location.error(Code::MissingKey, message));
        };
        if declaration.is_block && declaration.has_qualifier("buffer") {
            if let Some(binding) =
                get_binding(declaration).filter(|binding| !settings.storage_buffers.contains_key(binding))
            {
                report(declaration.type_name, format!("bufferObject.{binding}"));
            }
            continue;
        }
        for &name in declaration.names.iter().filter(|name| outline.references.contains(*name)) {
            if declaration.is_image() && !BUILTIN_IMAGE.is_match(name) && !settings.images.contains(name) {
                report(name, format!("image.{name}"));
            }
            // An unknown `sampler2D` reads the default texture.
            let has_no_default = declaration.is_sampler() && declaration.type_name != "sampler2D";
            let is_builtin = || parse_buffer_name(name).is_some() || BUILTIN_SAMPLER.is_match(name);
            if has_no_default && !is_builtin() && !settings.samplers.contains(name) {
                report(name, format!("customTexture.{name}"));
            }
        }
    }
    errors
}

/// `None` if it is not a literal.
fn get_binding(declaration: &Declaration) -> Option<i32> {
    let Some(expression) = declaration.get_layout_value("binding") else { return Some(0) };
    let [value] = expression else { return None };
    parse_integer(value.text)?.0.try_into().ok()
}
