//! RetroArch's keys, for the reader and for the lints.

use crate::base::named_enum;

named_enum! {
    pub enum PresetKey {
        Shaders = "shaders",
        Textures = "textures",
        /// RetroArch writes it, and no one needs it.
        Parameters = "parameters",
        /// RetroArch reads it, but it changes no slang preset.
        FeedbackPass = "feedback_pass",
        /// Any file of a preset may set it.
        HdrMode = "hdr_mode",
    }
}

named_enum! {
    /// Each is followed by a pass's number.
    pub enum PassKey {
        Shader = "shader",
        Alias = "alias",
        FilterLinear = "filter_linear",
        WrapMode = "wrap_mode",
        MipmapInput = "mipmap_input",
        FrameCountMod = "frame_count_mod",
        FloatFramebuffer = "float_framebuffer",
        SrgbFramebuffer = "srgb_framebuffer",
        Rgb10Framebuffer = "rgb10_framebuffer",
        /// It acts only with RetroArch's setting for a simulated resolution, which is off by default.
        UseSimulatedResolution = "use_simulated_res",
        ScaleType = "scale_type",
        ScaleTypeX = "scale_type_x",
        ScaleTypeY = "scale_type_y",
        Scale = "scale",
        ScaleX = "scale_x",
        ScaleY = "scale_y",
    }
}

named_enum! {
    /// Each follows a texture's name.
    pub enum TextureKey {
        Linear = "_linear",
        WrapMode = "_wrap_mode",
        Mipmap = "_mipmap",
    }
}
