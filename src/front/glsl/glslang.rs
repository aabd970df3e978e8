//! A small safe wrapper over glslang's C interface.
//!
//! The `glslang` crate preprocesses each text twice, lets `#include` read the disk, and asks for no line numbers.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::LazyLock;

use glslang_sys as sys;
use serde::{Deserialize, Serialize};

use crate::base::Stage;

/// In the order in which they run. Only a Minecraft pack has more than a [`Stage`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AnyStage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl From<Stage> for AnyStage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Fragment => Self::Fragment,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    Vulkan,
    /// The same, but as in OpenGL a uniform needs no block, and nothing needs a location or a binding.
    Loose,
    /// The rules of the text's own `#version`.
    OpenGl,
    /// Those, with only the loops and indices that Appendix A of GLSL ES 1.00 makes every driver accept.
    AppendixA,
    /// Those of the text's own `#version`, with the limits of a desktop GPU.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Desktop,
}

/// glslang's log.
pub type Log = String;

pub struct Shader {
    handle: *mut sys::glslang_shader_t,
    stage: sys::glslang_stage_t,
    rules: Rules,
    /// Each variable gets its SPIR-V id at its declaration, instead of at its first use.
    pub has_declaration_order: bool,
}

pub struct Program {
    handle: *mut sys::glslang_program_t,
    /// glslang's program points into its shaders, so they are dropped after it.
    shaders: Vec<Shader>,
}

/// Sets glslang up on first use, and holds the limits that LÖVE's validator has.
static RESOURCES: LazyLock<sys::glslang_resource_t> = LazyLock::new(|| {
    // SAFETY: takes no arguments; the lock runs it once.
    unsafe { sys::glslang_initialize_process() };
    sys::glslang_resource_t {
        max_lights: 32,
        max_clip_planes: 6,
        max_texture_units: 32,
        max_texture_coords: 32,
        max_vertex_attribs: 64,
        max_vertex_uniform_components: 4096,
        max_varying_floats: 64,
        max_vertex_texture_image_units: 32,
        max_combined_texture_image_units: 80,
        max_texture_image_units: 32,
        max_fragment_uniform_components: 4096,
        max_draw_buffers: 8,
        max_vertex_uniform_vectors: 4096,
        max_varying_vectors: 32,
        max_fragment_uniform_vectors: 4096,
        max_vertex_output_vectors: 32,
        max_fragment_input_vectors: 32,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        max_clip_distances: 8,
        max_cull_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        max_varying_components: 128,
        max_vertex_output_components: 128,
        max_fragment_input_components: 128,
        max_samples: 4,
        __bindgen_anon_1: sys::glslang_resource_s__bindgen_ty_1 { max_dual_source_draw_buffers_ext: 1 },
        limits: sys::glslang_limits_t::default(),
        // SAFETY: the other fields are integers, for stages that slang lacks.
        ..unsafe { std::mem::zeroed() }
    }
});

static APPENDIX_A: LazyLock<sys::glslang_resource_t> = LazyLock::new(|| {
    // SAFETY: the limits are flags, each of which allows something when it is set.
    sys::glslang_resource_t { limits: unsafe { std::mem::zeroed() }, ..*RESOURCES }
});

static DESKTOP: LazyLock<sys::glslang_resource_t> = LazyLock::new(|| sys::glslang_resource_t {
    max_compute_work_group_count_x: 65_535,
    max_compute_work_group_count_y: 65_535,
    max_compute_work_group_count_z: 65_535,
    max_compute_work_group_size_x: 1_024,
    max_compute_work_group_size_y: 1_024,
    max_compute_work_group_size_z: 64,
    max_geometry_output_vertices: 1_024,
    max_patch_vertices: 32,
    max_tess_gen_level: 64,
    max_image_units: 32,
    max_atomic_counter_bindings: 8,
    ..*RESOURCES
});

impl Rules {
    fn resources(self) -> &'static sys::glslang_resource_t {
        match self {
            Self::AppendixA => &APPENDIX_A,
            Self::Desktop => &DESKTOP,
            Self::Vulkan | Self::Loose | Self::OpenGl => &RESOURCES,
        }
    }

    fn messages(self) -> sys::glslang_messages_t {
        use sys::glslang_messages_t as Messages;
        match self {
            Self::Vulkan | Self::Loose => {
                Messages::SPV_RULES | Messages::VULKAN_RULES | Messages::SUPPRESS_WARNINGS | Messages::CASCADING_ERRORS
            }
            Self::OpenGl | Self::AppendixA => Messages::SUPPRESS_WARNINGS,
            Self::Desktop => Messages::SUPPRESS_WARNINGS | Messages::CASCADING_ERRORS,
        }
    }
}

impl Shader {
    pub fn parse(stage: impl Into<AnyStage>, text: &str, rules: Rules) -> Result<Self, Log> {
        let stage = stage.into();
        let generates_spirv = matches!(rules, Rules::Vulkan | Rules::Loose);
        Self::parse_with_debug_info(stage, text, rules, generates_spirv).or_else(|log| {
            // With debug info, glslang counts a declaration that has no initializer as a statement.
            let may_be_valid = generates_spirv && log.contains("statements before first case");
            if may_be_valid { Self::parse_with_debug_info(stage, text, rules, false) } else { Err(log) }
        })
    }

    /// `debug_info` gives the declaration order that the pass `unset-in-loops` depends on.
    fn parse_with_debug_info(stage: AnyStage, text: &str, rules: Rules, debug_info: bool) -> Result<Self, Log> {
        // SAFETY: `run` passes a live shader and its input. A `glslang_shader_t` starts with its `TShader` pointer.
        let mut shader = Self::run(stage, text, rules, |shader, input| unsafe {
            set_debug_info(*shader.cast::<*mut c_void>(), debug_info);
            // Parsing runs the preprocessor anyway, and with no way to include a file.
            sys::glslang_shader_set_preprocessed_code(shader, input.code);
            if rules == Rules::Loose {
                use sys::glslang_shader_options_t as Options;
                let options =
                    Options::AUTO_MAP_BINDINGS.0 | Options::AUTO_MAP_LOCATIONS.0 | Options::VULKAN_RULES_RELAXED.0;
                sys::glslang_shader_set_options(shader, options);
            }
            sys::glslang_shader_parse(shader, input)
        })?;
        shader.has_declaration_order = debug_info;
        Ok(shader)
    }

    /// The text with its macros expanded, line for line.
    pub fn preprocess(stage: Stage, text: &str) -> Result<String, Log> {
        // SAFETY: `run` passes a live shader and its input, and returns the shader, which owns the result.
        unsafe {
            let shader =
                Self::run(stage, text, Rules::Vulkan, |shader, input| sys::glslang_shader_preprocess(shader, input))?;
            Ok(owned(sys::glslang_shader_get_preprocessed_code(shader.handle)))
        }
    }

    /// `step` returns 0 if it fails.
    fn run(
        stage: impl Into<AnyStage>,
        text: &str,
        rules: Rules,
        step: impl FnOnce(*mut sys::glslang_shader_t, &sys::glslang_input_t) -> c_int,
    ) -> Result<Self, Log> {
        let code = CString::new(text).map_err(|error| error.to_string())?;
        let stage = match stage.into() {
            AnyStage::Vertex => sys::glslang_stage_t::Vertex,
            AnyStage::TessellationControl => sys::glslang_stage_t::TesselationControl,
            AnyStage::TessellationEvaluation => sys::glslang_stage_t::TesselationEvaluation,
            AnyStage::Geometry => sys::glslang_stage_t::Geometry,
            AnyStage::Fragment => sys::glslang_stage_t::Fragment,
            AnyStage::Compute => sys::glslang_stage_t::Compute,
        };
        let (client, target_language) = match rules {
            Rules::Vulkan | Rules::Loose => (sys::glslang_client_t::Vulkan, sys::glslang_target_language_t::SPIRV),
            Rules::OpenGl | Rules::AppendixA | Rules::Desktop => {
                (sys::glslang_client_t::None, sys::glslang_target_language_t::None)
            }
        };
        let input = sys::glslang_input_t {
            language: sys::glslang_source_t::GLSL,
            stage,
            client,
            client_version: sys::glslang_target_client_version_t::Vulkan1_0,
            target_language,
            target_language_version: sys::glslang_target_language_version_t::SPIRV1_0,
            code: code.as_ptr(),
            default_version: 100,
            default_profile: sys::glslang_profile_t::None,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: rules.messages(),
            resource: rules.resources(),
            callbacks: sys::glsl_include_callbacks_t {
                include_system: Some(refuse_include),
                include_local: Some(refuse_include),
                free_include_result: None,
            },
            callbacks_ctx: std::ptr::null_mut(),
        };
        // SAFETY: `input` and `code` outlive the calls, and glslang reads neither after parsing.
        unsafe {
            let handle = sys::glslang_shader_create(&raw const input);
            let shader = Self { handle, stage, rules, has_declaration_order: false };
            match step(shader.handle, &input) {
                0 => Err(owned(sys::glslang_shader_get_info_log(shader.handle))),
                _ => Ok(shader),
            }
        }
    }
}

impl Program {
    pub fn link(shaders: Vec<Shader>) -> Result<Self, Log> {
        // SAFETY: the program owns its shaders, so their handles stay valid.
        unsafe {
            let program = Self { handle: sys::glslang_program_create(), shaders };
            for shader in &program.shaders {
                sys::glslang_program_add_shader(program.handle, shader.handle);
            }
            match sys::glslang_program_link(program.handle, program.shaders[0].rules.messages().0) {
                0 => Err(owned(sys::glslang_program_get_info_log(program.handle))),
                _ => Ok(program),
            }
        }
    }

    /// The SPIR-V of the first shader, with line numbers.
    pub fn spirv(&mut self) -> &[u32] {
        let stage = self.shaders[0].stage;
        // SAFETY: the options are plain flags. The words belong to the program, which the slice borrows.
        unsafe {
            let mut options =
                sys::glslang_spv_options_t { generate_debug_info: true, disable_optimizer: true, ..std::mem::zeroed() };
            sys::glslang_program_set_source_file(self.handle, stage, c"stage".as_ptr());
            sys::glslang_program_SPIRV_generate_with_options(self.handle, stage, &raw mut options);
            let length = sys::glslang_program_SPIRV_get_size(self.handle);
            std::slice::from_raw_parts(sys::glslang_program_SPIRV_get_ptr(self.handle), length)
        }
    }
}

// `glslang::TShader::setDebugInfo`, which the C interface lacks. `Cargo.toml` pins glslang's version.
cfg_select! {
    all(windows, target_arch = "x86") => {
        unsafe extern "thiscall" {
            #[cfg_attr(target_env = "msvc", link_name = "?setDebugInfo@TShader@glslang@@QAEX_N@Z")]
            #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7glslang7TShader12setDebugInfoEb")]
            fn set_debug_info(shader: *mut c_void, is_enabled: bool);
        }
    }
    _ => {
        unsafe extern "C" {
            #[cfg_attr(target_env = "msvc", link_name = "?setDebugInfo@TShader@glslang@@QEAAX_N@Z")]
            #[cfg_attr(not(target_env = "msvc"), link_name = "_ZN7glslang7TShader12setDebugInfoEb")]
            fn set_debug_info(shader: *mut c_void, is_enabled: bool);
        }
    }
}

/// With no callback, glslang's preprocessor would read any file on the disk.
extern "C" fn refuse_include(
    _: *mut c_void,
    _: *const c_char,
    _: *const c_char,
    _: usize,
) -> *mut sys::glsl_include_result_t {
    std::ptr::null_mut()
}

/// # Safety
/// `text` is a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

impl Drop for Shader {
    fn drop(&mut self) {
        // SAFETY: the handle is ours alone.
        unsafe { sys::glslang_shader_delete(self.handle) }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the handle is ours alone.
        unsafe { sys::glslang_program_delete(self.handle) }
    }
}

/// One error of a log.
pub struct LogError<'a> {
    /// As a `#line` directive names it, or else a number.
    pub file: &'a str,
    pub line: Option<u32>,
    /// The word that it is about, or empty.
    pub token: &'a str,
    pub message: String,
}

/// There is at least one, even for a log of an unknown form.
pub fn errors(log: &str) -> impl Iterator<Item = LogError<'_>> {
    let mut entries = split_errors(log);
    let first = entries.next().unwrap_or(log);
    let is_summary = |entry: &&str| entry.contains("compilation terminated") || entry.contains("compilation errors.");
    [first].into_iter().chain(entries.filter(move |entry| !is_summary(entry))).map(parse_error)
}

/// The text after each `ERROR: `. A list of candidate extensions follows on lines of its own, and is part of it.
fn split_errors(log: &str) -> impl Iterator<Item = &str> {
    let mut lines = log.split_inclusive('\n').peekable();
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let line = lines.next()?;
            let start = end + "ERROR: ".len();
            end += line.len();
            while let Some(extension) = lines.next_if(|next| next.starts_with("GL_")) {
                end += extension.len();
            }
            if line.starts_with("ERROR: ") {
                return Some(log[start..end].trim_end_matches(['\r', '\n']));
            }
        }
    })
}

pub fn first_error(log: &str) -> LogError<'_> {
    errors(log).next().expect("there is at least one")
}

fn parse_error(error: &str) -> LogError<'_> {
    let located = error.split_once(": ").and_then(|(at, rest)| {
        let (file, line) = at.rsplit_once(':')?;
        Some((file, Some(line.parse().ok()?), rest))
    });
    let (file, line, rest) = located.unwrap_or(("", None, error));
    let (token, what) = rest.strip_prefix('\'').and_then(|rest| rest.split_once("' : ")).unwrap_or(("", rest));
    let message = if token.is_empty() { what.to_owned() } else { format!("`{token}`: {what}") };
    // The parser's words for a full stack.
    let message = message.replace("memory exhausted", "the code nests too deeply");
    LogError { file, line, token, message: message.split_whitespace().collect::<Vec<_>>().join(" ") }
}
