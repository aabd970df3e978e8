//! Which texture each name means in one preset, and how it is sampled. librashader knows the built-in names.

use std::collections::BTreeSet;
use std::sync::Arc;

use librashader_common::map::{FastHashMap, ShortString};
use librashader_reflect::reflect::semantics::{Semantic, TextureSemanticMap, TextureSemantics, UniformSemantic};

use super::preset::Chain;
use super::source::Source;
use super::targets;
use super::uniforms::{OWN_SIZE_SUFFIX, SIZE_SUFFIX, built_in_names};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::near::{did_you_mean, nearest};
use crate::base::{Code, limits};
use crate::model::{
    Binding, Fact, Filter, GameTexture, Property, Sampling, Shader, TargetSamplers, Texture, TextureKind, TextureNames,
};

type Meaning = Semantic<TextureSemantics>;

/// What has a name in a shader.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Sampler,
    Size,
}

pub struct SlangTextures {
    chain: Arc<Chain>,
    shaders: Vec<Arc<Shader>>,
    pub game_textures: Vec<GameTexture>,
    /// The names that the preset gives, which hide the built-in ones.
    given: FastHashMap<ShortString, Meaning>,
}

impl SlangTextures {
    pub fn new(chain: &Arc<Chain>, sources: &[Arc<Source>], warnings: &mut Vec<Diagnostic>) -> Self {
        let shaders = sources.iter().map(|source| Arc::clone(&source.shader)).collect();
        let mut textures =
            Self { chain: Arc::clone(chain), shaders, game_textures: Vec::new(), given: FastHashMap::default() };
        for (index, (meta, _)) in chain.textures.iter().enumerate() {
            textures.give(&meta.name, TextureSemantics::User.semantics(index));
        }
        for (index, (pass, source)) in chain.passes.iter().zip(sources).enumerate() {
            if let Some(alias) = pass.alias(source)
                && !textures.give_to_pass(alias, index)
            {
                let message = format!("`{alias}` already names an earlier pass or a texture, which it keeps meaning");
                warnings.push(pass.place.warning(Code::RepeatedAlias, message));
            }
        }
        // An alias replaces `#pragma name` in RetroArch, but a shader that uses the old name can mean nothing else.
        for (index, source) in sources.iter().enumerate() {
            if let Some(name) = &source.name {
                textures.give_to_pass(name, index);
            }
        }
        // A preset's own texture of that name stands in until the game replaces it.
        for declared in sources.iter().flat_map(|source| &source.game_textures) {
            let index = chain.textures.len() + textures.game_textures.len();
            if textures.give(&declared.name, TextureSemantics::User.semantics(index)) {
                textures.game_textures.push(declared.clone());
            }
        }
        textures
    }

    /// Returns whether the name was free. If not, it keeps its meaning.
    fn give(&mut self, name: &str, meaning: Meaning) -> bool {
        let is_free = !self.given.contains_key(name);
        if is_free {
            self.given.insert(name.into(), meaning);
        }
        is_free
    }

    fn give_to_pass(&mut self, name: &str, index: usize) -> bool {
        self.give(&format!("{name}Feedback"), TextureSemantics::PassFeedback.semantics(index));
        self.give(name, TextureSemantics::PassOutput.semantics(index))
    }

    /// The texture whose size a uniform holds: `PassOutputSize2`, or any texture's name and `Size`.
    fn meaning_of_size(&self, name: &str) -> Option<Meaning> {
        let numbered = || FastHashMap::<ShortString, UniformSemantic>::default().texture_semantic(name);
        let texture = name.strip_suffix(SIZE_SUFFIX).or_else(|| name.strip_suffix(OWN_SIZE_SUFFIX));
        texture.and_then(|texture| self.given.texture_semantic(texture)).or_else(numbered)
    }

    /// Fails for a texture that the pass `reader` cannot have.
    fn resolve(&self, reader: usize, name: &str, role: Role) -> Result<Texture> {
        let meaning = if role == Role::Size { self.meaning_of_size(name) } else { self.given.texture_semantic(name) };
        let fail =
            |code, why: &str| Err(self.shaders[reader].place_of_name(name).error(code, format!("`{name}` {why}")));
        let exists = |texture: &Texture| match texture.kind {
            TextureKind::Output | TextureKind::Feedback => texture.index < self.shaders.len(),
            TextureKind::Game => texture.index < self.game_textures.len(),
            TextureKind::Input | TextureKind::History | TextureKind::Lookup => true,
        };
        let Some(texture) = meaning.map(|meaning| self.texture(meaning, reader)).filter(exists) else {
            let near =
                if role == Role::Size { self.nearest_uniform(name) } else { nearest_of(name, self.sampler_names()) };
            let hint = did_you_mean(near.as_deref());
            return fail(Code::UnknownTexture, &format!("names no pass, alias or texture of the preset{hint}"));
        };
        let Texture { kind, index, .. } = texture;
        if kind == TextureKind::Output && index >= reader {
            return fail(Code::PassNotRun, &format!("reads pass {index}, which has not run when pass {reader} does"));
        }
        if kind == TextureKind::History && index > limits::HISTORY_FRAMES {
            return fail(Code::Limit, &format!("is past the limit of {} frames of history", limits::HISTORY_FRAMES));
        }
        Ok(texture)
    }

    /// Those that have no number.
    fn sampler_names(&self) -> impl Iterator<Item = String> {
        let built_in = [TextureSemantics::Source, TextureSemantics::Original].map(|semantics| semantics.texture_name());
        built_in.into_iter().chain(self.given.keys().map(ShortString::as_str)).map(String::from)
    }

    /// RetroArch keeps a sampler with each texture, not with the pass that reads it.
    fn sampling(&self, Texture { kind, index, .. }: Texture) -> Sampling {
        let chain = &self.chain;
        let of_pass = |governor: usize, has_levels: bool| {
            let pass = &chain.passes[governor];
            let mip_filter =
                if chain.has_mipmaps(governor) { targets::filter(pass.mip_filter) } else { Filter::Nearest };
            Sampling {
                filter: targets::filter(pass.meta.filter),
                wrap_mode: targets::wrap_mode(pass.meta.wrap_mode),
                mip_filter: has_levels.then_some(mip_filter),
            }
        };
        match kind {
            TextureKind::Output => of_pass(index + 1, chain.has_mipmaps(index)),
            TextureKind::Feedback => of_pass(index, chain.has_mipmaps(index)),
            TextureKind::Lookup => targets::lookup_sampling(&chain.textures[index].0),
            TextureKind::Game => self.game_textures[index].sampling,
            TextureKind::Input | TextureKind::History => of_pass(0, false),
        }
    }

    /// The game's textures are numbered on from the lookup textures.
    fn texture(&self, Semantic { semantics, index }: Meaning, reader: usize) -> Texture {
        let input = Texture::new(TextureKind::Input, 0);
        match semantics {
            TextureSemantics::Source => {
                let previous = reader.checked_sub(1).map_or(input, |index| Texture::new(TextureKind::Output, index));
                Texture { is_previous: true, ..previous }
            }
            TextureSemantics::Original => input,
            TextureSemantics::OriginalHistory if index == 0 => input,
            TextureSemantics::OriginalHistory => Texture::new(TextureKind::History, index),
            TextureSemantics::PassOutput => Texture::new(TextureKind::Output, index),
            TextureSemantics::PassFeedback => Texture::new(TextureKind::Feedback, index),
            TextureSemantics::User => match index.checked_sub(self.chain.textures.len()) {
                Some(own) => Texture::new(TextureKind::Game, own),
                None => Texture::new(TextureKind::Lookup, index),
            },
        }
    }

    fn binding(&self, texture: Texture, reader: usize) -> Binding {
        let mut overrides = self.chain.passes[reader].sampling_overrides.iter();
        let own = overrides.find(|&&(index, _)| texture.kind == TextureKind::Lookup && texture.index == index);
        Binding { texture, sampling: own.map_or_else(|| self.sampling(texture), |&(_, sampling)| sampling) }
    }

    /// The meanings that have a built-in name, `Source` aside. No pass can read the last one's output.
    fn built_in_meanings(&self) -> impl Iterator<Item = Meaning> {
        let counts = [
            (TextureSemantics::Original, 1),
            (TextureSemantics::OriginalHistory, limits::HISTORY_FRAMES + 1),
            (TextureSemantics::PassOutput, self.shaders.len() - 1),
            (TextureSemantics::PassFeedback, self.shaders.len()),
            (TextureSemantics::User, self.chain.textures.len()),
        ];
        counts.into_iter().flat_map(|(semantics, count)| (0..count).map(move |index| semantics.semantics(index)))
    }
}

fn nearest_of(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let known: BTreeSet<String> = known.collect();
    nearest(name, known.iter().map(String::as_str)).map(String::from)
}

fn built_in_name(Semantic { semantics, index }: Meaning) -> String {
    let name = semantics.texture_name();
    if semantics.is_indexed() { format!("{name}{index}") } else { name.to_owned() }
}

impl TextureNames for SlangTextures {
    fn sampler(&self, reader: usize, name: &str) -> Result<Binding> {
        let texture = self.resolve(reader, name, Role::Sampler)?;
        Ok(self.binding(texture, reader))
    }

    fn facts(&self, properties: &dyn Fn(Binding) -> Vec<Property>) -> Vec<Arc<[Fact]>> {
        let properties_of =
            |meaning, reader| properties(self.binding(self.texture(meaning, reader), reader)).into_iter();
        let of_built_in = |meaning: Meaning, reader: usize| {
            let facts =
                properties_of(meaning, reader).map(move |property| Fact { sampler: built_in_name(meaning), property });
            facts.filter(|fact| !self.given.contains_key(fact.sampler.as_str()))
        };
        let last_output = TextureSemantics::PassOutput.semantics(self.shaders.len() - 1);
        let collect_named = |reader: usize| {
            let mut facts: Vec<Fact> =
                self.built_in_meanings().flat_map(|meaning| of_built_in(meaning, reader)).collect();
            for (name, &meaning) in self.given.iter().filter(|&(_, &meaning)| meaning != last_output) {
                facts.extend(
                    properties_of(meaning, reader).map(|property| Fact { sampler: name.to_string(), property }),
                );
            }
            facts.sort();
            Arc::<[Fact]>::from(facts)
        };
        let default = collect_named(0);

        let of_pass = |reader: usize| {
            let has_overrides = !self.chain.passes[reader].sampling_overrides.is_empty();
            let shared = if has_overrides { collect_named(reader) } else { Arc::clone(&default) };
            let mut own: Vec<Fact> = of_built_in(TextureSemantics::Source.semantics(0), reader).collect();
            if own.is_empty() {
                return shared;
            }
            own.extend_from_slice(&shared);
            own.sort();
            own.into()
        };
        (0..self.shaders.len()).map(of_pass).collect()
    }

    fn list_target_samplers(&self) -> TargetSamplers {
        let last = self.shaders.len() - 1;
        let bind = |meaning, reader| self.binding(self.texture(meaning, reader), reader);
        let is_target = |&Semantic { semantics, index }: &Meaning| {
            semantics == TextureSemantics::PassFeedback || semantics == TextureSemantics::PassOutput && index < last
        };
        let built_in = self.built_in_meanings().filter(is_target).map(|meaning| (built_in_name(meaning), meaning));
        let built_in = built_in.filter(|(name, _)| !self.given.contains_key(name.as_str()));
        let given = self.given.iter().filter(|(_, meaning)| is_target(meaning));
        let named = built_in.chain(given.map(|(name, &meaning)| (name.to_string(), meaning)));
        let source = TextureSemantics::Source.semantics(0);
        let readers = (1..=last).filter(|_| !self.given.contains_key(built_in_name(source).as_str()));
        TargetSamplers {
            shared: named.map(|(name, meaning)| (name, bind(meaning, last))).collect(),
            own: readers.map(|reader| (reader, built_in_name(source), bind(source, reader))).collect(),
        }
    }

    fn size(&self, reader: usize, name: &str) -> Result<Texture> {
        self.resolve(reader, name, Role::Size)
    }

    fn nearest_uniform(&self, name: &str) -> Option<String> {
        let sizes = self.sampler_names().map(|sampler| sampler + SIZE_SUFFIX);
        nearest_of(name, sizes.chain(built_in_names()))
    }

    fn lookup_size_names(&self, lookup: usize) -> Vec<String> {
        let user = TextureSemantics::User;
        let name = &self.chain.textures[lookup].0.name;
        let mut names = vec![
            format!("{name}{SIZE_SUFFIX}"),
            format!("{name}{OWN_SIZE_SUFFIX}"),
            format!("{}{lookup}{SIZE_SUFFIX}", user.texture_name()),
            format!("{}{lookup}", user.size_uniform_name()),
        ];
        names.retain(|name| self.meaning_of_size(name) == Some(user.semantics(lookup)));
        names
    }
}
