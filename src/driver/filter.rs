//! Narrows a run to some presets: by globs, by list files and by shortlists.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use globset::{GlobBuilder, GlobSet};

use crate::base::text::{numbered_lines, quoted};
use crate::base::{license, near};
use crate::files::Files;
use crate::files::globs::Globs;

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shortlist {
    /// The 26 Game Boy and LCD presets that the original ShaderFX offers
    Handheld,
}

impl Shortlist {
    fn text(self) -> &'static str {
        match self {
            Self::Handheld => include_str!("shortlists/handheld.txt"),
        }
    }
}

/// A pattern that chooses presets.
#[derive(Clone, Debug)]
pub struct Choice {
    pub pattern: String,
    /// The file and line, if a user's list has it.
    pub listed_at: Option<String>,
    /// A shortlist has it, and not the user.
    is_built_in: bool,
}

/// The default admits every preset.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    choices: Vec<Choice>,
    select: Globs,
    excluded: Vec<String>,
    exclude: Globs,
    /// It applies only once a preset has been read.
    pub licences: LicenceFilter,
}

/// The default admits every licence.
#[derive(Clone, Debug, Default)]
pub struct LicenceFilter {
    allowed: GlobSet,
    refused: GlobSet,
}

impl LicenceFilter {
    /// Each is an SPDX name, or a glob of some.
    pub fn new(allowed: &[String], refused: &[String]) -> Result<Self> {
        let glob = |pattern: &String| {
            // A bare version is SPDX's old name for both `-only` and `-or-later`.
            let has_variants =
                license::list_known_identifiers().any(|name| name.eq_ignore_ascii_case(&format!("{pattern}-only")));
            let whole = format!("{}{}", pattern.trim(), if has_variants { "*" } else { "" });
            let glob = GlobBuilder::new(&whole).case_insensitive(true).build()?;
            let matcher = glob.compile_matcher();
            let hint = near::did_you_mean(near::nearest(pattern, license::list_known_identifiers()));
            let is_known = pattern.starts_with("LicenseRef-")
                || license::list_known_identifiers().any(|name| matcher.is_match(name));
            anyhow::ensure!(is_known, "`{pattern}` names no licence, as `MIT` or `GPL-3*` does{hint}");
            Ok(glob)
        };
        let set =
            |patterns: &[String]| anyhow::Ok(GlobSet::new(patterns.iter().map(glob).collect::<Result<Vec<_>>>()?)?);
        Ok(Self { allowed: set(allowed)?, refused: set(refused)? })
    }

    pub fn admits_all(&self) -> bool {
        self.allowed.is_empty() && self.refused.is_empty()
    }

    pub fn admits(&self, licences: &BTreeSet<String>) -> bool {
        let is_allowed =
            |name: &str| (self.allowed.is_empty() || self.allowed.is_match(name)) && !self.refused.is_match(name);
        licences.iter().all(|expression| license::is_satisfied(expression, is_allowed))
    }
}

impl Filter {
    pub fn new(select: &[String], lists: &[PathBuf], shortlist: Option<Shortlist>, exclude: &[String]) -> Result<Self> {
        let built_in = shortlist.iter().flat_map(|list| entries(list.text())).map(|(_, pattern)| pattern);
        let unlisted = select.iter().map(|pattern| (&**pattern, false)).chain(built_in.map(|pattern| (pattern, true)));
        let to_choice =
            |(pattern, is_built_in): (&str, bool)| Choice { pattern: pattern.into(), listed_at: None, is_built_in };
        let mut choices: Vec<Choice> = unlisted.map(to_choice).collect();
        for list in lists {
            let text = Files::default().read_given(list)?;
            let before = choices.len();
            choices.extend(entries(&text).map(|(line, pattern)| Choice {
                pattern: pattern.into(),
                listed_at: Some(format!("{}:{line}", list.display())),
                is_built_in: false,
            }));
            anyhow::ensure!(choices.len() > before, "the list `{}` names no preset", list.display());
        }
        let select = Globs::try_new(choices.iter().map(|choice| &*choice.pattern)).map_err(|(position, error)| {
            choices[position].listed_at.iter().fold(error, |error, place| error.context(place.clone()))
        })?;
        Ok(Self { choices, select, excluded: exclude.to_vec(), exclude: Globs::new(exclude)?, ..Self::default() })
    }

    /// `origin` is where its patterns are written. Each must then match, as the lines of a list must.
    pub fn written_at(mut self, origin: &str) -> Self {
        self.choices.iter_mut().for_each(|choice| _ = choice.listed_at.get_or_insert_with(|| origin.into()));
        self
    }

    pub fn with_licences(self, licences: LicenceFilter) -> Self {
        Self { licences, ..self }
    }

    pub fn admits_all(&self) -> bool {
        self.select.is_empty() && self.exclude.is_empty() && self.licences.admits_all()
    }

    pub fn admits(&self, relative: &str) -> bool {
        (self.select.is_empty() || self.select.is_match(relative)) && !self.exclude.is_match(relative)
    }

    /// Whether a pattern of the user's is the preset's own name or path.
    pub fn names_exactly(&self, relative: &str) -> bool {
        !self.select.is_empty() && self.select.find_exact(relative).any(|index| !self.choices[index].is_built_in)
    }

    /// The choices that match none of these presets.
    pub fn unmatched<'a>(&self, presets: impl Iterator<Item = &'a str>) -> Vec<&Choice> {
        let mut is_matched = vec![false; self.choices.len()];
        for preset in presets.take_while(|_| !self.choices.is_empty()) {
            self.select.matching(preset).for_each(|position| is_matched[position] = true);
        }
        self.choices.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched).map(|(choice, _)| choice).collect()
    }

    /// Fails if a line of a list file matches none of these presets.
    pub fn check_lists<'a>(&self, presets: impl Iterator<Item = &'a str>) -> Result<()> {
        let describe =
            |choice: &Choice| Some(format!("{}: no preset matches `{}`", choice.listed_at.as_ref()?, choice.pattern));
        let problems: Vec<String> = self.unmatched(presets).into_iter().filter_map(describe).collect();
        anyhow::ensure!(problems.is_empty(), problems.join("\n"));
        Ok(())
    }

    /// The patterns that select, and those that exclude.
    pub fn patterns(&self) -> (Vec<&str>, &[String]) {
        (self.choices.iter().map(|choice| &*choice.pattern).collect(), &self.excluded)
    }
}

/// A list has one path or glob a line, in quotes or not. A `#` starts a comment, at the start or after white space.
fn entries(text: &str) -> impl Iterator<Item = (u32, &str)> {
    numbered_lines(text).filter_map(|(number, line)| {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}');
        let is_comment = |at: &usize| line[..*at].chars().next_back().is_none_or(char::is_whitespace);
        let end = line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len());
        let entry = quoted(line).map_or(&line[..end], |quote| quote.inside).trim();
        (!entry.is_empty()).then_some((number, entry))
    })
}
