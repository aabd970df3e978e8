//! From a pass's tokens to the GLSL that is compiled.

use std::sync::Arc;

use super::expand::Text;
use super::preprocess::UNIFORM_LIMIT;
use super::requests::Settings;
use super::syntax::literal;
use crate::base::Serial;
use crate::base::hash::Hash;
use crate::model::{Audio, FileCode, Language, Parameters, Piece, Role, Shader, ShaderFile};
use crate::preprocess::{Directive, Token, render_lines, render_tokens};

pub const INPUTS: [&str; 2] = ["time", "clock"];

/// The macros that GLava defines, and the same as its release 1.6.3 spells them. `is_setting` says whether the module
/// has a setting of such a name, which then is no macro of the host's.
pub fn host_macros(settings: &Settings, has_stdin: bool, is_setting: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let constants = [
        ("_AVG_FRAMES", settings.averaged),
        ("_AVG_WINDOW", settings.has_window.into()),
        ("_USE_ALPHA", 1),
        ("_PREMULTIPLY_ALPHA", settings.is_native.into()),
        ("_CHANNELS", if settings.is_mirrored { 1 } else { 2 }),
        ("_UNIFORM_LIMIT", UNIFORM_LIMIT),
        ("_PRE_SMOOTHED_AUDIO", settings.has_smooth_pass.into()),
    ];
    let mut macros = Vec::from_iter(constants.map(|(name, value)| (name.to_owned(), value.to_string())));
    macros.push(("_SMOOTH_FACTOR".into(), format!("{:.6}", settings.smooth_factor)));
    let older = Vec::from_iter(macros.iter().map(|(name, value)| (name[1..].to_owned(), value.clone())));
    macros.extend(older.into_iter().filter(|(name, _)| !is_setting(name)));
    let others = [("USE_STDIN", has_stdin.into()), ("__VERSION__", settings.version), ("GL_core_profile", 1)];
    macros.extend(others.map(|(name, value)| (name.to_owned(), value.to_string())));
    macros
}

/// The `#extension` lines among `directives`.
pub fn render_extensions(directives: &[Directive]) -> String {
    let extensions = directives.iter().filter(|directive| directive.name == "extension");
    extensions.map(|directive| format!("#extension {}\n", render_tokens(&directive.operands))).collect()
}

/// What all the passes of a module share.
pub struct Emitter<'a> {
    pub settings: &'a Settings,
    pub audio: &'a Audio,
    /// Lines that come after the prelude.
    pub declarations: String,
    pub parameters: Arc<Parameters>,
    /// `prev` repeats, as in GLava. GlavaSharp clamps it.
    pub repeats: bool,
}

impl Emitter<'_> {
    fn header(&self) -> String {
        let mut header = format!("#version {}\n", self.settings.version);
        let own = [
            ("SFX_SIZE", self.audio.size),
            ("SFX_WIDTH", Audio::WIDTH),
            ("SFX_ROWS", self.audio.rows_of_a_stream()),
            ("SFX_HEIGHT", self.audio.height()),
            ("SFX_REPEATS", self.repeats.into()),
        ];
        header.extend(own.map(|(name, value)| format!("#define {name} {value}\n")));
        header + include_str!("prelude.glsl") + self.declarations.as_str()
    }

    /// The end of a pass that does not just replace its target. Only the last leaves its colour premultiplied.
    pub fn blending(&self, is_last: bool) -> String {
        let Settings { is_native, background, .. } = *self.settings;
        let alpha = if is_last { "1.0" } else { "own.a" };
        let blended = if is_native { "own".into() } else { format!("mix(ground, vec4(own.rgb, {alpha}), own.a)") };
        format!(
            "#undef main\nvoid main() {{ sfx_own_main(); vec4 own = clamp(fragment, 0.0, 1.0), ground = {}; \
             fragment = sfx_is_discarded ? ground : {blended}; }}",
            literal(background)
        )
    }

    /// `ending` is shaderfx's own code, which errors place at the end of the first file.
    pub fn shader(
        &self,
        text: &Text,
        tokens: &[Token],
        start: &str,
        ending: &str,
        roles: Vec<(String, Role)>,
    ) -> Shader {
        let mut codes = vec![String::new(); text.files.len()];
        let mut pieces = Vec::new();
        let (rendered, locations) = render_lines(tokens);
        let end = text.get_end();
        for (line, location) in rendered.lines().zip(locations).chain(ending.lines().map(|line| (line, end))) {
            let (file, first_line) = (location.file as usize, location.line);
            let before = codes[file].len();
            codes[file].extend([line, "\n"]);
            pieces.push(Piece { file, first_line, lines: 1, bytes: before..codes[file].len(), stage: None });
        }

        let header = self.header() + start;
        let in_order = Vec::from_iter(pieces.iter().map(|piece| &codes[piece.file][piece.bytes.clone()]));
        let code_hash = Hash::of_value(&(&header, in_order));
        let files = text.files.iter().zip(codes).map(|((path, notices), text)| {
            let code = FileCode { hash: Hash::of(text.as_bytes()), text, notices: notices.clone() };
            ShaderFile { serial: Serial::next(), path: Arc::clone(path), code: Arc::new(code) }
        });
        Shader {
            serial: Serial::next(),
            language: Language::Glava(roles),
            header,
            pieces,
            files: files.collect(),
            code_hash,
            parameters: Arc::clone(&self.parameters),
            inputs: INPUTS.map(String::from).into(),
            root_count: 1,
            deferred_errors: Vec::new(),
        }
    }
}
