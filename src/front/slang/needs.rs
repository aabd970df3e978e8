//! Asks for every file that some presets could need, whatever the values of their wildcards.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::Reader;
use super::preset::Role;
use crate::base::diagnostic::Diagnostic;

/// What reading some presets showed.
#[derive(Default)]
struct Survey {
    texture_names: BTreeSet<String>,
    errors: BTreeSet<Diagnostic>,
}

impl Survey {
    fn join(mut self, other: Self) -> Self {
        self.texture_names.extend(other.texture_names);
        self.errors.extend(other.errors);
        self
    }
}

impl Reader {
    pub fn visit_needs(&self, presets: Vec<&Path>) -> BTreeSet<Diagnostic> {
        let survey = presets.into_par_iter().map(|path| self.survey(path)).reduce(Survey::default, Survey::join);
        self.add_alternatives(survey).errors
    }

    fn survey(&self, path: &Path) -> Survey {
        let chain = match self.presets.read(path, &mut Vec::new()) {
            Ok(Some((preset, _))) => preset.chain,
            Ok(None) => return Survey::default(),
            Err(error) => return Survey { errors: [error].into(), ..Survey::default() },
        };
        Survey {
            texture_names: chain.textures.iter().map(|(meta, _)| meta.name.to_string()).collect(),
            errors: chain.passes.iter().filter_map(|pass| self.graphs.sources.read(&pass.path).err()).collect(),
        }
    }

    /// Reads every file that a wildcard can stand for, and then those that its own wildcards can.
    fn add_alternatives(&self, mut survey: Survey) -> Survey {
        let mut seen = BTreeSet::new();
        loop {
            let mut alternatives = self.presets.take_alternatives();
            alternatives.retain(|alternative| seen.insert(alternative.clone()));
            if alternatives.is_empty() {
                return survey;
            }
            for (path, role) in alternatives {
                match role {
                    Role::Texture => {}
                    Role::Shader => survey.errors.extend(self.graphs.sources.read(&path).err()),
                    Role::Reference | Role::Include => {
                        match self.presets.follow_values(&path, |key| survey.texture_names.contains(key)) {
                            Ok(true) => survey = survey.join(self.survey(&path)),
                            other => survey.errors.extend(other.err()),
                        }
                    }
                }
            }
        }
    }
}
