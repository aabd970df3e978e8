//! The formats of targets.

use crate::base::named_enum;

named_enum! {
    pub enum ComponentType {
        Unorm = "unorm",
        Srgb = "srgb",
        Float = "float",
        Uint = "uint",
        Sint = "sint",
    }
}

macro_rules! declare_formats {
    ($($variant:ident = $name:literal: $channel_count:literal x $bit_count:literal $component_type:ident,)*) => {
        named_enum! {
            /// By LÖVE's names.
            pub enum TargetFormat { $($variant = $name,)* }
        }

        impl TargetFormat {
            pub fn get_channel_count(self) -> u32 {
                match self { $(Self::$variant => $channel_count,)* }
            }

            /// Of the red channel.
            pub fn get_bit_count(self) -> u32 {
                match self { $(Self::$variant => $bit_count,)* }
            }

            pub fn get_component_type(self) -> ComponentType {
                match self { $(Self::$variant => ComponentType::$component_type,)* }
            }
        }
    };
}

declare_formats! {
    R8 = "r8": 1 x 8 Unorm,
    Rg8 = "rg8": 2 x 8 Unorm,
    Rgba8 = "rgba8": 4 x 8 Unorm,
    Srgba8 = "srgba8": 4 x 8 Srgb,
    Rgb10a2 = "rgb10a2": 4 x 10 Unorm,
    R16f = "r16f": 1 x 16 Float,
    Rg16f = "rg16f": 2 x 16 Float,
    Rgba16f = "rgba16f": 4 x 16 Float,
    R32f = "r32f": 1 x 32 Float,
    Rg32f = "rg32f": 2 x 32 Float,
    Rgba32f = "rgba32f": 4 x 32 Float,
    R8ui = "r8ui": 1 x 8 Uint,
    R8i = "r8i": 1 x 8 Sint,
    Rg8ui = "rg8ui": 2 x 8 Uint,
    Rg8i = "rg8i": 2 x 8 Sint,
    Rgba8ui = "rgba8ui": 4 x 8 Uint,
    Rgba8i = "rgba8i": 4 x 8 Sint,
    Rgb10a2ui = "rgb10a2ui": 4 x 10 Uint,
    R16ui = "r16ui": 1 x 16 Uint,
    R16i = "r16i": 1 x 16 Sint,
    Rg16ui = "rg16ui": 2 x 16 Uint,
    Rg16i = "rg16i": 2 x 16 Sint,
    Rgba16ui = "rgba16ui": 4 x 16 Uint,
    Rgba16i = "rgba16i": 4 x 16 Sint,
    R32ui = "r32ui": 1 x 32 Uint,
    R32i = "r32i": 1 x 32 Sint,
    Rg32ui = "rg32ui": 2 x 32 Uint,
    Rg32i = "rg32i": 2 x 32 Sint,
    Rgba32ui = "rgba32ui": 4 x 32 Uint,
    Rgba32i = "rgba32i": 4 x 32 Sint,
}

impl TargetFormat {
    pub fn is_integer(self) -> bool {
        matches!(self.get_component_type(), ComponentType::Uint | ComponentType::Sint)
    }

    pub fn get_bytes_per_pixel(self) -> u32 {
        self.get_channel_count() * (self.get_bit_count() / 8)
    }

    /// A *plane* is one `rgba8` texture of a packed target.
    pub fn get_channels_per_plane(self) -> u32 {
        4 / (self.get_bit_count() / 8)
    }

    /// The planes that hold any of the format's channels in `channel_mask`.
    pub fn list_planes(self, channel_mask: u8) -> Vec<u32> {
        let channels = (0..self.get_channel_count()).filter(|channel| channel_mask >> channel & 1 == 1);
        let mut planes = Vec::from_iter(channels.map(|channel| channel / self.get_channels_per_plane()));
        planes.dedup();
        planes
    }
}
