//! The settings that Iris reads from a stage's text: draw buffers, clear colours and work group counts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::environment::COLOR_BUFFER_COUNT;
use super::java::{parse_float, split_list};
use super::layout::{Program, ProgramKind};
use super::pattern;
use super::settings::{Settings, parse_buffer_name};
use super::stage::PreprocessedStage;
use crate::base::Code;
use crate::front::glsl::glslang::AnyStage;
use crate::preprocess::{Error, Location, render_tokens};

const MAX_ATTACHMENT_COUNT: usize = 8;
const KEYWORDS: [&str; 2] = ["DRAWBUFFERS:", "RENDERTARGETS:"];

static VECTOR_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*const\s+(vec2|ivec3|vec4)\s+([0-9A-Za-z_]+)\s*=\s*([^;]*?)\s*;"));

#[derive(Default)]
pub struct Directives {
    /// The valid indices that the stage names and Iris uses.
    pub draw_buffers: Vec<i32>,
    /// The lines that may set a constant for the whole pack, which Iris reads only from fragment stages.
    pub pack_constants: Vec<(Location, String)>,
    pub errors: Vec<Error>,
}

pub fn read_directives(
    stage: &PreprocessedStage,
    kind: AnyStage,
    program: &Program,
    settings: &Settings,
) -> Directives {
    if !matches!(kind, AnyStage::Fragment | AnyStage::Compute) {
        return Directives::default();
    }
    let code_lines = stage.tokens.chunk_by(|left, right| left.location == right.location);
    let code_lines = code_lines.filter(|line| line[0].text == "const");
    let comment_lines = stage.comment_lines.iter().filter(|(_, line)| line.trim_start().starts_with("const"));
    let mut constants = Vec::from_iter(code_lines.map(|line| (line[0].location, render_tokens(line))));
    constants.extend(comment_lines.map(|&(location, line)| (location, line.into())));
    let errors = constants.iter().filter_map(|(location, line)| check_constant(line, *location, kind)).collect();
    let mut directives = Directives { errors, ..Directives::default() };
    if kind == AnyStage::Compute {
        return directives;
    }
    directives.pack_constants = constants;
    if let Some((location, keyword, value)) = find_draw_buffers(&stage.comment_lines) {
        match parse_draw_buffers(keyword, &value, program, settings) {
            Ok(indices) => directives.draw_buffers = indices,
            Err(problem) => {
                let message = format!("Iris refuses `{keyword}{value}`: {problem}");
                directives.errors.push(location.error(Code::BadValue, message));
            }
        }
    }
    directives
}

/// Iris indexes past the end of a constructor that has too few literal arguments.
fn check_constant(line: &str, location: Location, stage: AnyStage) -> Option<Error> {
    let (_, [type_name, name, value]) = VECTOR_CONSTANT.captures(line)?.extract();
    let is_buffer = |buffer: &str| parse_buffer_name(buffer).is_some() || buffer.starts_with("shadowcolor");
    let expected_count = match (stage, type_name, name) {
        (AnyStage::Compute, "vec2", "workGroupsRender") => 2,
        (AnyStage::Compute, "ivec3", "workGroups") => 3,
        (AnyStage::Fragment, "vec4", _) if name.strip_suffix("ClearColor").is_some_and(is_buffer) => 4,
        _ => return None,
    };
    let arguments = split_list(value.strip_prefix(type_name)?.trim().strip_circumfix('(', ')')?, ',');
    let is_refused = arguments.len() < expected_count && arguments.iter().all(|text| parse_float(text).is_some());
    let message = format!("Iris refuses `{name}` unless `{type_name}` has all {expected_count} arguments");
    is_refused.then(|| location.error(Code::BadValue, message))
}

/// Of each keyword only the last occurrence counts, and only if it starts a block comment.
fn find_draw_buffers(comment_lines: &[(Location, &str)]) -> Option<(Location, &'static str, String)> {
    let text = Vec::from_iter(comment_lines.iter().map(|(_, line)| *line)).join("\n");
    let directives = KEYWORDS.into_iter().filter_map(|keyword| {
        let (before, after) = text.rsplit_once(keyword)?;
        before.trim_end().ends_with("/*").then_some((before, keyword, after.split_once("*/")?.0.trim()))
    });
    let (before, keyword, value) = directives.max_by_key(|(before, ..)| before.len())?;
    Some((comment_lines[before.matches('\n').count()].0, keyword, value.into()))
}

fn parse_draw_buffers(keyword: &str, value: &str, program: &Program, settings: &Settings) -> Result<Vec<i32>, String> {
    let is_digit_string = keyword == KEYWORDS[0];
    // `final` draws to the screen, so its list is parsed and not used.
    let is_used = program.own_name() != "final";
    let indices: Vec<i32> = if is_digit_string {
        let parse_digit =
            |digit: char| digit.to_digit(10).map(u32::cast_signed).ok_or(format!("`{digit}` is not a digit"));
        value.chars().filter(|_| is_used).map(parse_digit).collect::<Result<_, _>>()?
    } else {
        let parse_index =
            |index: &str| index.parse().map_err(|_| format!("`{index}` is not an integer with no spaces"));
        split_list(value, ',').into_iter().map(parse_index).collect::<Result<_, _>>()?
    };
    // In a shadow pass, Iris replaces a list that has too high an index.
    let shadow_buffer_count = if settings.has_higher_shadow_colors { 8 } else { 2 };
    if !is_used || program.is_shadow_pass() && indices.iter().any(|&index| index >= shadow_buffer_count) {
        return Ok(Vec::new());
    }
    if let Some(index) = indices.iter().find(|index| !(0..COLOR_BUFFER_COUNT).contains(index)) {
        return Err(format!("the index {index} is not from 0 to {}", COLOR_BUFFER_COUNT - 1));
    }
    if indices.len() > MAX_ATTACHMENT_COUNT {
        return Err(format!("it has {} buffers; the limit is {MAX_ATTACHMENT_COUNT}", indices.len()));
    }
    if BTreeSet::from_iter(&indices).len() < indices.len() {
        return Err("it names a buffer twice".into());
    }
    // The depth buffer is attached too, and has the screen's size.
    if program.own_name().starts_with("gbuffers_")
        && let Some(index) = indices.iter().find(|index| settings.buffer_sizes.contains_key(index))
    {
        return Err(format!("`colortex{index}` is resized, and a `gbuffers_` pass needs buffers of the screen's size"));
    }
    let is_composite = program.get_kind() == ProgramKind::Composite && !program.is_shadow_pass();
    let differs = |[left, right]: &&[i32; 2]| settings.buffer_sizes.get(left) != settings.buffer_sizes.get(right);
    match indices.array_windows().find(differs) {
        Some([left, right]) if is_composite => Err(format!("`colortex{left}` and `colortex{right}` differ in size")),
        _ => Ok(indices),
    }
}
