//! The numbers that a user can tune, and the tables that they add up to.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::hash::Hash;
use crate::base::{Code, Serial, named_enum};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Parameter {
    pub id: Arc<str>,
    pub description: String,
    pub initial: f32,
    pub minimum: f32,
    pub maximum: f32,
    pub step: f32,
}

named_enum! {
    /// How a menu should show a parameter.
    pub enum ParameterKind {
        Heading = "heading",
        /// A sentence of help.
        Note = "note",
        /// It has two values.
        Switch = "switch",
        Number = "number",
    }
}

/// A label with fewer words in lower case is a title.
const WORDS_OF_A_NOTE: usize = 4;

impl Parameter {
    pub fn kind(&self, is_read: bool) -> ParameterKind {
        if self.is_heading(is_read) {
            let words = self.description.split_whitespace().filter(|word| word.starts_with(char::is_lowercase));
            let is_sentence = words.count() >= WORDS_OF_A_NOTE && !self.description.trim_end().ends_with(':');
            // Such as "Mode 2 -> fade" or "0 = off".
            let explains_value = [" -> ", " = "].iter().any(|sign| {
                self.description
                    .split_once(sign)
                    .is_some_and(|(value, _)| value.ends_with(|c: char| c.is_ascii_digit()))
            });
            return if is_sentence || explains_value { ParameterKind::Note } else { ParameterKind::Heading };
        }
        if (self.maximum - self.minimum).abs() == self.step.abs() {
            ParameterKind::Switch
        } else {
            ParameterKind::Number
        }
    }

    /// Menus have no headings, so authors declare parameters to stand for them. Such a one has no range, or else no pass
    /// reads it and it has no real choice or a decorated label.
    pub fn is_heading(&self, is_read: bool) -> bool {
        let span = self.maximum - self.minimum;
        let label = self.description.trim();
        let has_choice = span > self.step || span >= 1.0;
        let is_tiny = span <= self.step || span < 0.1;
        let is_decorated = !label.starts_with(char::is_alphanumeric);
        let looks_like_one = !has_choice || is_decorated && is_tiny || label.is_empty() || label.ends_with(':');
        span == 0.0 || looks_like_one && !is_read
    }

    /// The warning for a value, written at `place`, that lies outside the range.
    pub fn check_range(&self, value: f32, place: &Place) -> Option<Diagnostic> {
        let Self { id, minimum, maximum, .. } = self;
        let is_outside = value < minimum.min(*maximum) || value > maximum.max(*minimum);
        let message = || format!("`{id}` is {value}, outside its range of {minimum} to {maximum}");
        is_outside.then(|| place.warning(Code::OutOfRange, message()))
    }
}

/// Parameters in declaration order, each once.
#[derive(Debug)]
pub struct Parameters {
    pub serial: Serial,
    declared: Vec<(Arc<Parameter>, Place)>,
    positions: FxHashMap<Arc<str>, usize>,
    hash: OnceLock<Hash>,
    defaults_hash: OnceLock<Hash>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            serial: Serial::next(),
            declared: Vec::new(),
            positions: FxHashMap::default(),
            hash: OnceLock::new(),
            defaults_hash: OnceLock::new(),
        }
    }
}

impl Parameters {
    /// Adds a parameter, unless there is one of its id. Returns that one, with its place.
    pub fn add(&mut self, parameter: &Arc<Parameter>, place: &Place) -> Option<&(Arc<Parameter>, Place)> {
        if let Some(position) = self.position(&parameter.id) {
            return Some(&self.declared[position]);
        }
        self.positions.insert(Arc::clone(&parameter.id), self.declared.len());
        self.declared.push((Arc::clone(parameter), place.clone()));
        None
    }

    /// Of the finished list, wherever it is declared.
    pub fn hash(&self) -> Hash {
        *self.hash.get_or_init(|| Hash::of_value(&self.iter().collect::<Vec<_>>()))
    }

    /// In declaration order.
    pub fn defaults(&self) -> Vec<Value> {
        self.iter().map(|parameter| Value::new(parameter.id.to_string(), &[parameter.initial])).collect()
    }

    pub fn defaults_hash(&self) -> Hash {
        *self.defaults_hash.get_or_init(|| Hash::of_value(&self.defaults()))
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn at(&self, position: usize) -> &Parameter {
        &self.declared[position].0
    }

    pub fn get(&self, id: &str) -> Option<&Parameter> {
        self.position(id).map(|position| self.at(position))
    }

    pub fn declared(&self) -> &[(Arc<Parameter>, Place)] {
        &self.declared
    }

    pub fn iter(&self) -> impl Iterator<Item = &Parameter> {
        self.declared.iter().map(|(parameter, _)| &**parameter)
    }
}
