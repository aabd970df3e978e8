//! The header: one function for each distinct body, and the table.

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cpp;
use crate::artifact::blocks::ConsoleRow;
use crate::fixed_function::tree::{Console, Intrinsic};
use crate::hosts::Gathered;

/// Each is named for its first user.
#[derive(Default)]
struct Functions<'a> {
    by_body: FxHashMap<&'a str, String>,
    taken: FxHashSet<String>,
    text: String,
}

impl<'a> Functions<'a> {
    fn name(&mut self, row: &ConsoleRow, body: &'a str) -> &str {
        self.by_body.entry(body).or_insert_with(|| {
            let variant = if row.variant.is_empty() { String::new() } else { format!("_{}", row.variant) };
            let usual = format!("{}{variant}_Effect", row.program);
            let mut names = [usual.clone()].into_iter().chain((2..).map(|number| format!("{usual}{number}")));
            let name = names.find(|name| self.taken.insert(name.clone())).expect("they never end");
            self.text += &format!("\t\tvoid {name}([[maybe_unused]] EffectContext& ctx)\n\t\t{{\n{body}\t\t}}\n\n");
            name
        })
    }
}

pub fn write(console: Console, rows: &[ConsoleRow]) -> Result<Gathered> {
    let mut functions = Functions::default();
    let mut table = String::new();
    for row in rows {
        let ConsoleRow { program, variant, uses_offset_color, .. } = row;
        let needs = if row.requirements.is_empty() { &["None".to_owned()][..] } else { &row.requirements };
        let needs = Vec::from_iter(needs.iter().map(|need| format!("FixedFunctionRequirements::{need}"))).join(" | ");
        let parse_stage = |name| Intrinsic::from_name(name).with_context(|| format!("`{name}` is no pipeline"));
        let stage = row.pipeline.as_deref().map(parse_stage).transpose()?;
        let stage = stage.map_or("None".into(), |stage| format!("{stage:?}"));
        let function = row.body.as_deref().map_or("nullptr".into(), |body| format!("&{}", functions.name(row, body)));
        table += &format!(
            "\t\t\t{{ \"{program}\", \"{variant}\", {uses_offset_color}, {needs}, FixedFunctionIntrinsic::{stage}, {function} }},\n"
        );
    }
    // C++ has no empty array.
    let table = if rows.is_empty() { "\t\t\t{},\n" } else { &table };
    let guard = console.name().to_uppercase();
    let namespace = if console == Console::LegacyGl { "LegacyGL" } else { &guard };
    // Only an engine with `SetStripVertexQ` can compile it.
    let has_clipper = rows.iter().filter_map(|row| row.body.as_ref()).any(|body| body.contains(cpp::CLIPPER));
    let template = include_str!("template.h")
        .replace("$GUARD", &guard)
        .replace("$NAMESPACE", namespace)
        .replace("$CLIPPER\n", if has_clipper { include_str!("strip_clipper.h") } else { "" });
    let text = template
        .replace("$COUNT", &rows.len().to_string())
        .replace("$ROWS\n", table)
        .replace("$FUNCTIONS\n", &functions.text);
    Ok(Gathered { path: format!("{console:?}GeneratedEffects.h"), text })
}
