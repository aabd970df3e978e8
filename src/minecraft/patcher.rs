//! Turns a preprocessed stage into a text that glslang accepts where a driver accepts Iris's.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::builtins::Transformer;
use super::compile::{StageText, Text};
use super::layout::ProgramKind;
use super::outline::Outline;
use super::realtime::RealtimeOptions;
use super::stage::PreprocessedStage;
use super::syntax;
use crate::base::Code;
use crate::base::text::has_word;
use crate::front::glsl::glslang::AnyStage;
use crate::preprocess::{Directive, Error, Location, Token, TokenKind, render_lines, render_tokens};

/// Iris raises an older version to this.
const MINIMUM_VERSION: u32 = 330;
const RESERVED_PREFIXES: [&str; 3] = ["iris_", "irisMain", "moj_import"];

/// Extensions that drivers have and glslang lacks, without `GL_`. What they add must be in the stage's version.
const DRIVER_EXTENSIONS: &str = "EXT_gpu_shader4 EXT_geometry_shader4 EXT_shader_image_load_store ARB_geometry_shader4 \
    ARB_arrays_of_arrays ARB_compatibility ARB_cull_distance ARB_draw_buffers ARB_fragment_layer_viewport \
    ARB_shader_precision ARB_shader_subroutine ARB_texture_query_levels";

/// In a compute stage these sample the base level, but glslang asks for derivatives.
const IMPLICIT_LOD_MACROS: &str = "#define textureOffset(s, p, offset) textureLodOffset(s, p, 0.0, offset)
#define textureProj(s, p) textureProjLod(s, p, 0.0)
#define textureProjOffset(s, p, offset) textureProjLodOffset(s, p, 0.0, offset)
";

/// What makes Iris's own parser or transformers refuse a stage.
pub fn find_errors(stage: &PreprocessedStage, outline: &Outline, transformer: Transformer) -> Vec<Error> {
    let mut errors =
        Vec::from_iter(outline.removed_functions.iter().find_map(|body| syntax::check_function(body).err()));
    let is_reserved = |token: &&Token| RESERVED_PREFIXES.iter().any(|prefix| token.text.starts_with(prefix));
    errors.extend(stage.tokens.iter().find(is_reserved).map(|Token { text, location, .. }| {
        let message = format!("`{text}`: Iris refuses names that start with `iris_`, `irisMain` or `moj_import`");
        location.error(Code::Glsl, message)
    }));
    if transformer.is_core && transformer.kind == ProgramKind::DistantHorizons {
        let message = "Iris refuses a `dh_` program in the core profile; add `compatibility` to `#version`";
        errors.push(stage.version.location.error(Code::BadDirective, message));
    }
    let is_unavailable =
        |token: &&Token| transformer.is_unavailable(token.text) && !outline.function_names.contains(token.text);
    errors.extend(outline.tokens.iter().find(is_unavailable).map(|Token { text, location, .. }| {
        let hint = if transformer.is_core { "; a version from 150 is core unless it says `compatibility`" } else { "" };
        let message = format!("`{text}` is not in the core profile, and Iris does not replace it in this stage{hint}");
        location.error(Code::Glsl, message)
    }));
    errors
}

/// Also returns the location of each line of the texts' bodies.
pub fn patch_stage(
    stage: &PreprocessedStage,
    outline: &Outline,
    transformer: Transformer,
    realtime_options: &RealtimeOptions,
) -> (StageText, Vec<Location>) {
    let (patched_code, code_locations) = render_lines(&rename_identifiers(outline, stage.version.number));
    let extensions = String::from_iter(stage.extensions.iter().map(format_extension));
    let locations = stage.extensions.iter().map(|directive| directive.location).chain(code_locations).collect();
    let header_directives = list_header_directives(outline, transformer.stage);
    let declarations = list_declarations(outline, transformer, realtime_options);
    let create_text = |version: String, code: &str| Text {
        header: format!("#version {version}\n{header_directives}"),
        // The declarations share the code's first line, so that each line of the body has a location.
        body: format!("{extensions}{declarations}{code}"),
    };
    // The compatibility profile has the built-in variables that Iris replaces.
    let patched = create_text(format!("{} compatibility", stage.version.number.max(MINIMUM_VERSION)), &patched_code);
    let original = (stage.version.number < MINIMUM_VERSION).then(|| {
        let version = stage.version.number;
        // glslang lacks this extension, whose features GLSL 1.30 has.
        let text = if version < 130 && has_word(&extensions, "GL_EXT_gpu_shader4") {
            create_text("130".into(), &patched_code)
        } else {
            let profile = stage.version.profile.unwrap_or_default();
            create_text(format!("{version} {profile}"), &render_lines(&outline.tokens).0)
        };
        (version, text)
    });
    (StageText { stage: transformer.stage, patched, original }, locations)
}

fn format_extension(directive: &Directive) -> String {
    match &directive.operands[..] {
        [name, Token { text: ":", .. }, Token { text: "require", .. }]
            if name.text.strip_prefix("GL_").is_some_and(|name| has_word(DRIVER_EXTENSIONS, name)) =>
        {
            format!("#extension {} : enable\n", name.text)
        }
        operands => format!("#extension {}\n", render_tokens(operands)),
    }
}

/// The lines with which glslang accepts what Iris or a driver does without them.
fn list_header_directives(outline: &Outline, stage: AnyStage) -> String {
    let mut lines = String::new();
    // Iris removes `const` from a variable that is initialised from a `const` parameter, and assigns bindings itself.
    let has_const_parameter =
        outline.tokens.array_windows().any(|[left, right]| right.text == "const" && matches!(left.text, "(" | ","));
    if has_const_parameter || outline.declarations.iter().any(|declaration| declaration.has_qualifier("binding")) {
        lines += "#extension GL_ARB_shading_language_420pack : enable\n";
    }
    if stage == AnyStage::Compute {
        lines += IMPLICIT_LOD_MACROS;
    }
    lines
}

fn list_declarations(outline: &Outline, transformer: Transformer, realtime_options: &RealtimeOptions) -> String {
    let declared = FxHashSet::from_iter(outline.declarations.iter().flat_map(|declaration| &declaration.names));
    let is_undeclared = |name: &str| {
        outline.references.contains(name) && !declared.contains(&name) && !outline.function_names.contains(name)
    };
    let mut text = String::new();
    text.extend(transformer.list_implicit_declarations().filter(|(name, _)| is_undeclared(name)).map(|(_, line)| line));
    for (type_name, name) in realtime_options.list_uniforms().filter(|(_, name)| outline.references.contains(name)) {
        _ = write!(text, "uniform {type_name} {name};");
    }
    // Colorwheel appends its own `main` to `clrwl_shadow_distort.csh`.
    if transformer.kind == ProgramKind::Colorwheel && transformer.stage == AnyStage::Compute {
        text += "void main() {}";
    }
    text
}

fn rename_identifiers<'a>(outline: &Outline<'a>, version: u32) -> Vec<Token<'a>> {
    let mut tokens = outline.tokens.clone();
    // For each open parenthesis, whether it belongs to a call that is wrapped in `vec4()`.
    let mut open_calls = Vec::new();
    for (index, token) in tokens.iter_mut().enumerate() {
        let is_call = outline.tokens.get(index + 1).is_some_and(|next| next.text == "(");
        token.text = match token.text {
            "(" => {
                open_calls.push(index > 0 && matches!(outline.tokens[index - 1].text, "shadow2D" | "shadow2DLod"));
                continue;
            }
            ")" if open_calls.pop() == Some(true) => "))",
            _ if token.kind != TokenKind::Identifier => continue,
            "texture" if !is_call => "iris_texture",
            // From 400 it is a keyword to Iris's parser.
            "sample" if version < 400 => "iris_sample",
            name if let Some(new_name) = rename_shadowed_builtin(name)
                && outline.function_names.contains(name) =>
            {
                new_name
            }
            name if is_call && let Some(new_name) = rename_legacy_function(name) => new_name,
            _ => continue,
        };
    }
    tokens
}

/// Iris renames a pack's own function that has one of these names.
fn rename_shadowed_builtin(name: &str) -> Option<&'static str> {
    let new_names = ["iris_tanh", "iris_fma", "iris_min3", "iris_max3", "iris_mid3", "iris_round"];
    new_names.into_iter().find(|new_name| new_name.strip_prefix("iris_") == Some(name))
}

fn rename_legacy_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "texture2D" | "texture3D" => "texture",
        "texture2DLod" | "texture3DLod" => "textureLod",
        "texture2DProj" | "texture3DProj" => "textureProj",
        "texture2DGrad" | "texture2DGradARB" | "texture3DGrad" => "textureGrad",
        "texelFetch2D" | "texelFetch3D" => "texelFetch",
        "textureSize2D" => "textureSize",
        "shadow2D" => "vec4(texture",
        "shadow2DLod" => "vec4(textureLod",
        _ => return None,
    })
}
