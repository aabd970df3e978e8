//! For a language in which each pass has a short list of the textures that it can name.

use std::sync::Arc;

use crate::base::Code;
use crate::base::diagnostic::Result;
use crate::base::near::{did_you_mean, nearest};
use crate::model::{Binding, Fact, Property, Shader, Texture, TextureNames};

const SIZE_ENDING: &str = ".size";

/// That of the uniform with a texture's size.
pub fn size_name(sampler: &str) -> String {
    format!("{sampler}{SIZE_ENDING}")
}

/// By the name of the sampler.
type Bindings = Vec<(String, Binding)>;

pub struct NamedTextures {
    pub passes: Vec<(Arc<Shader>, Bindings)>,
    /// The message for a name that a pass lacks.
    pub why_unknown: fn(&str) -> String,
}

impl TextureNames for NamedTextures {
    fn sampler(&self, reader: usize, name: &str) -> Result<Binding> {
        let (shader, named) = &self.passes[reader];
        named.iter().find(|(own, _)| own == name).map(|&(_, binding)| binding).ok_or_else(|| {
            let near = did_you_mean(nearest(name, named.iter().map(|(own, _)| own.as_str())));
            let word = name.split('[').next().unwrap_or(name);
            shader.place_of_name(word).error(Code::UnknownTexture, (self.why_unknown)(name) + near.as_str())
        })
    }

    fn size(&self, reader: usize, name: &str) -> Result<Texture> {
        Ok(self.sampler(reader, name.trim_end_matches(SIZE_ENDING))?.texture)
    }

    fn facts(&self, properties: &dyn Fn(Binding) -> Vec<Property>) -> Vec<Arc<[Fact]>> {
        let of_pass = |(_, named): &(_, Vec<(String, Binding)>)| {
            let mut facts = Vec::new();
            for (name, binding) in named {
                facts.extend(properties(*binding).into_iter().map(|property| Fact { sampler: name.clone(), property }));
            }
            facts.sort();
            facts.into()
        };
        self.passes.iter().map(of_pass).collect()
    }

    fn nearest_uniform(&self, _: &str) -> Option<String> {
        None
    }

    fn lookup_size_names(&self, _: usize) -> Vec<String> {
        Vec::new()
    }
}
