//! Enums whose variants have the names that files and messages use.

/// Declares an enum whose one name for each variant serves strum, serde and the JSON Schemas.
///
/// Serde's own derive would store a variant's index in postcard, and stored hashes depend on the names.
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $enum:ident { $($(#[$variant_attribute:meta])* $variant:ident = $name:literal,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[serde(into = "&'static str")]
        #[schemars(!into)]
        $visibility enum $enum {
            $($(#[$variant_attribute])* #[strum(serialize = $name)] #[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            pub fn name(self) -> &'static str {
                self.into()
            }

            pub fn from_name(name: &str) -> Option<Self> {
                name.parse().ok()
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(deserializer)?;
                Self::from_name(&name).ok_or_else(|| serde::de::Error::unknown_variant(&name, &[$($name,)*]))
            }
        }
    };
}

pub(crate) use named_enum;
