//! The options that Iris finds in a pack's code, line by line.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::java::split_list;
use super::pattern;
use super::realtime::RealtimeOptions;
use super::sources::Sources;
use super::stage::SourceLines;
use super::suggestions::Suggester;
use crate::base::Code;
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::text::numbered_lines;

pub const ON: &str = "true";
pub const OFF: &str = "false";

/// Iris ends a number at two adjacent characters that are not digits, so `1e-3` and `-.5` are no values.
const VALUE: &str = r"(?<value>(?:[-+]?[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][0-9]+)?[fF]?|\w+)";

static TEST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#ifn?def\s+(\w+)$"));
static SWITCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?<off>//+)?\s*#define\s+(?<name>\w+)\s*(//.*)?$"));
static LIST: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^#define\s+(?<name>\w+)\s+{VALUE}\s*(?<comment>//.*)$")));
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    let names = "shadowMapResolution|shadowDistance(RenderMul)?|voxelDistance|entityShadowDistanceMul|shadowIntervalSize\
        |generateShadow(Color)?Mipmap|shadowHardwareFiltering[0-7]?|shadowtex[01]?(Mipmap|Nearest)\
        |shadow[01]MinMagNearest|(wetness|dryness|eyeBrightness|centerDepth)Halflife|sunPathRotation\
        |ambientOcclusionLevel|superSamplingLevel|noiseTextureResolution|shadow[cC]olor[0-7](Mipmap|(MinMag)?Nearest)";
    pattern(&format!(r"^const\s+(?<type>int|float|bool)\s+(?<name>{names})\s*=\s*{VALUE}\s*;\s*(?<comment>//.*)?$"))
});

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Switch,
    List,
}

/// One option.
pub struct Setting {
    pub kind: Kind,
    pub default: String,
    pub values: Vec<String>,
    /// Of the first line that declares it.
    pub place: Place,
    lines: Vec<Line>,
    value_set: BTreeSet<String>,
}

/// A line that Iris rewrites.
struct Line {
    source: usize,
    number: u32,
    /// The type, if it is a `const`.
    constant: Option<String>,
}

#[derive(Default)]
pub struct Options {
    pub by_name: BTreeMap<String, Setting>,
    /// Those whose defaults conflict. That is all that is said of them.
    dropped: BTreeSet<String>,
    suggester: Suggester,
}

/// Options by name, with the values that they are set to.
pub type Values = BTreeMap<String, String>;

impl Options {
    pub(super) fn read(sources: &Sources, found: &mut Vec<Diagnostic>) -> Self {
        let lines = || {
            let all = sources.post_order.iter().map(|&index| (index, &sources.all[index]));
            all.flat_map(|(at, source)| {
                numbered_lines(&source.text).map(move |(number, line)| (at, number, line.trim()))
            })
        };
        let tested = BTreeSet::from_iter(lines().filter_map(|(.., line)| Some(TEST.captures(line)?.get(1)?.as_str())));
        let mut options = Self::default();
        for (source, number, text) in lines() {
            let line = Line { source, number, constant: None };
            let declared = Setting::parse(text, Place::new(&sources.all[source].path, number), line);
            if let Some((name, own)) = declared.filter(|(name, own)| own.kind == Kind::List || tested.contains(&**name))
            {
                options.add(name, own, found);
            }
        }
        options.by_name.retain(|name, _| !options.dropped.contains(name));
        options
    }

    fn add(&mut self, name: String, mut own: Setting, found: &mut Vec<Diagnostic>) {
        let (default, place) = (&own.default, &own.place);
        if own.value_set.insert(default.clone()) {
            found.push(
                place.warning(Code::OutOfRange, format!("the default of `{name}`, {default}, is not in its list")),
            );
            own.values.push(own.default.clone());
        }
        match self.by_name.get_mut(&name) {
            None => _ = self.by_name.insert(name, own),
            // Iris keeps switches and lists apart, so one never drops the other.
            Some(first) if first.kind != own.kind => {}
            Some(first) if first.default == *default => first.lines.extend(own.lines),
            Some(Setting { default: other, place: there, .. }) => {
                let message = format!(
                    "`{name}` is {default} here and {other} at {there}, so Iris drops the option \
                    unless it reads a third file that declares it afterwards"
                );
                found.push(place.warning(Code::OptionConflict, message));
                self.dropped.insert(name);
            }
        }
    }

    /// The error is a message. `None` for one that is dropped.
    pub(super) fn find(&self, name: &str) -> Result<Option<&Setting>, String> {
        let own = self.by_name.get(name);
        if own.is_some() || self.dropped.contains(name) {
            return Ok(own);
        }
        Err(format!("`{name}` is no option{}", self.suggester.suggest(name, self.by_name.keys())))
    }

    /// The lines of `sources` as they are once `values` are set.
    pub(super) fn apply<'a>(
        &self,
        values: &Values,
        sources: &'a Sources,
        realtime: &RealtimeOptions,
    ) -> SourceLines<'a> {
        let split_lines = |text| Vec::from_iter(numbered_lines(text).map(|(_, line)| Cow::Borrowed(line)));
        let mut source_lines = Vec::from_iter(sources.all.iter().map(|source| split_lines(&source.text)));
        for (name, option) in &self.by_name {
            let value = values.get(name).unwrap_or(&option.default);
            let value = realtime.get_macro_body(name, value).unwrap_or_else(|| value.clone());
            for line in option.lines.iter().filter(|_| value != option.default) {
                let text = &mut source_lines[line.source][line.number as usize - 1];
                *text = Cow::Owned(match (&line.constant, option.kind) {
                    (Some(type_name), _) => {
                        format!("const {type_name} {name} = {value};{}", text.split_once(';').unwrap_or_default().1)
                    }
                    (None, Kind::List) => format!("#define {name} {value}"),
                    (None, Kind::Switch) if value == ON => text.trim_start().trim_start_matches('/').into(),
                    (None, Kind::Switch) => format!("//{text}"),
                });
            }
        }
        source_lines
    }
}

impl Setting {
    pub(super) fn allows(&self, value: &str) -> bool {
        self.value_set.contains(value)
    }

    /// Whether it is a list that `#define` declares.
    pub(super) fn is_macro_list(&self) -> bool {
        self.kind == Kind::List && self.lines[0].constant.is_none()
    }

    fn parse(text: &str, place: Place, mut line: Line) -> Option<(String, Self)> {
        let parts = [&SWITCH, &LIST, &CONSTANT].into_iter().find_map(|form| form.captures(text))?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        line.constant = part("type").map(String::from);
        let (kind, default, values) = match (part("value"), part("type")) {
            (None, _) => (Kind::Switch, if part("off").is_some() { OFF } else { ON }, vec![OFF, ON]),
            (Some(default), Some("bool")) => (Kind::Switch, default, vec![OFF, ON]),
            (Some(default), _) => {
                let (list, _) = part("comment")?.split_once('[')?.1.split_once(']')?;
                (Kind::List, default, split_list(list, ' '))
            }
        };
        let values = Vec::from_iter(values.into_iter().map(String::from));
        let value_set = values.iter().cloned().collect();
        Some((
            part("name")?.into(),
            Self { kind, default: default.into(), values, place, lines: vec![line], value_set },
        ))
    }
}
