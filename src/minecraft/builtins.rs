//! What Iris's transformers declare for a stage, and which fixed-function names they replace.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::{Program, ProgramKind};
use super::pattern;
use super::stage::Version;
use crate::base::text::has_word;
use crate::front::glsl::glslang::AnyStage;

/// The names that only the compatibility profile has. Drivers still accept `gl_FragColor` and `gl_FragData`.
static FIXED_FUNCTION_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let matrices = "(ModelView|Projection|ModelViewProjection|Texture)Matrix(Inverse)?(Transpose)?|NormalMatrix";
    let vertices =
        "Vertex|Normal|MultiTexCoord[0-7]|FogCoord|ClipVertex|TexCoord|FogFragCoord|(Front|Back)?(Secondary)?Color";
    let state =
        "Fog|NormalScale|ClipPlane|Point|(Front|Back)(Material|LightProduct|LightModelProduct)|Light(Source|Model)";
    pattern(&format!("^(ftransform|gl_({matrices}|{vertices}|{state}))$"))
});

const COMMON_NAMES: &str = "gl_Fog gl_FogFragCoord";
const MATRIX_NAMES: &str = "gl_ModelViewMatrix gl_ProjectionMatrix gl_TextureMatrix gl_NormalMatrix";
const INVERSE_MATRIX_NAMES: &str = "gl_ModelViewMatrixInverse gl_ProjectionMatrixInverse";
const ATTRIBUTE_NAMES: &str = "gl_Vertex gl_Normal gl_Color gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2";
const UNUSED_ATTRIBUTE_NAMES: &str =
    "gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 gl_MultiTexCoord7";

/// What selects the transformer of a stage.
#[derive(Clone, Copy)]
pub struct Transformer {
    pub kind: ProgramKind,
    pub stage: AnyStage,
    /// The stage is written for the core profile, and so gets fewer replacements.
    pub is_core: bool,
    /// Iris treats `gbuffers_line` as core code in any version, but keeps its profile.
    is_line: bool,
}

impl Transformer {
    pub fn new(program: &Program, stage: AnyStage, version: &Version) -> Self {
        let is_core = version.profile.map_or(version.number >= 150, |profile| profile == "core");
        let is_line = program.own_name() == "gbuffers_line";
        Self { kind: program.get_kind(), stage, is_core, is_line }
    }

    /// Whether `name` is neither in the core profile, to which Iris converts every stage, nor replaced by Iris.
    pub fn is_unavailable(self, name: &str) -> bool {
        use ProgramKind::{Colorwheel, Composite, Terrain, World};
        if !(name.starts_with("gl_") || name == "ftransform") || !FIXED_FUNCTION_NAME.is_match(name) {
            return false;
        }
        let is_vertex = self.stage == AnyStage::Vertex;
        let is_compute = self.stage == AnyStage::Compute;
        let is_compatibility = !self.is_core && !is_compute;
        let has_common = !self.is_core || is_compute || self.kind == World;
        let has_matrices = is_compatibility || self.kind == World;
        let replaced = [
            (COMMON_NAMES, has_common),
            ("gl_FrontColor", has_common && is_vertex),
            ("gl_Color gl_TexCoord", has_common && self.stage == AnyStage::Fragment),
            (MATRIX_NAMES, has_matrices),
            (INVERSE_MATRIX_NAMES, has_matrices && self.kind != Composite),
            (ATTRIBUTE_NAMES, has_matrices && is_vertex),
            ("gl_Color gl_ModelViewProjectionMatrix", is_compatibility),
            ("ftransform", is_compatibility && is_vertex),
            (UNUSED_ATTRIBUTE_NAMES, is_compatibility && is_vertex),
            ("gl_Vertex", is_compatibility && matches!(self.kind, World | Terrain | Colorwheel)),
        ];
        !replaced.into_iter().any(|(names, applies)| applies && has_word(names, name))
    }

    /// Each name that a stage may use without declaring it, with a declaration that stands in for Iris's.
    pub fn list_implicit_declarations(self) -> impl Iterator<Item = (&'static str, String)> {
        use ProgramKind::{Colorwheel, Composite, DistantHorizons, Terrain, World};
        let is_vertex = self.stage == AnyStage::Vertex;
        let is_world = matches!(self.kind, World | Terrain | Colorwheel);
        let is_world_core = is_world && (self.is_core || self.is_line || self.kind == Colorwheel);
        let is_composite_core = self.kind == Composite && self.is_core && is_vertex;
        let is_distant = self.kind == DistantHorizons;
        let variables = [
            ("mat4", "textureMatrix projectionMatrix modelViewMatrix", is_world_core || is_composite_core),
            ("mat4", "projectionMatrixInverse modelViewMatrixInverse", is_composite_core || self.kind == Colorwheel),
            ("mat3", "normalMatrix", is_world_core),
            ("vec3", "chunkOffset", is_world_core),
            ("vec4", "vaColor", is_world_core && is_vertex),
            ("vec3", "vaPosition vaNormal", is_world_core && is_vertex),
            ("vec2", "vaUV0 vaUV1 vaUV2", is_world_core && is_vertex),
            ("vec4", "at_midBlock", is_world && is_vertex),
            ("vec4", "at_tangent", self.kind == Terrain && is_vertex),
            ("vec4", "entityColor", is_world),
            ("int", "entityId blockEntityId currentRenderedItemId", is_world),
            ("const float", "mc_chunkFade", is_world),
            ("int", "dhMaterialId dhBlockId", is_distant && is_vertex),
            ("vec2", "dhModelUv", is_distant && is_vertex),
            ("vec3", "modelOffset", is_distant && is_vertex),
            ("uniform sampler2D", "dhBlockAtlas", is_distant),
        ];
        let functions = [
            ("mc_hasGlint", "bool mc_hasGlint() { return false; }", true),
            ("mc_sampleGlint", "vec3 mc_sampleGlint() { return vec3(0.0); }", true),
            ("dh_hasTexture", "bool dh_hasTexture() { return false; }", is_distant),
            ("dh_sampleTexture", "vec4 dh_sampleTexture() { return vec4(0.0); }", is_distant),
            ("clrwl_computeDiscard", "void clrwl_computeDiscard(vec4 a) {}", self.kind == Colorwheel),
            (
                "clrwl_computeFragment",
                "void clrwl_computeFragment(vec4 a, out vec4 b, out vec2 c, out float d, out vec4 e) {}",
                self.kind == Colorwheel,
            ),
        ];
        let variables = variables.into_iter().filter(|row| row.2).flat_map(|(type_name, names, _)| {
            let initializer = if type_name.starts_with("const") { " = -1.0" } else { "" };
            names.split(' ').map(move |name| (name, format!("{type_name} {name}{initializer};")))
        });
        variables.chain(functions.into_iter().filter(|row| row.2).map(|(name, text, _)| (name, text.into())))
    }
}
