//! Runs a small shader through the passes, verifying after each, and keeps the IR around one of them.

use crate::base::compile_error::Result;
use crate::base::dialect::Dialect;
use crate::base::{PerStage, Stage};
use crate::front;
use crate::ir::Module;
use crate::model::{Capabilities, Capability, Key, Language, ShaderText, Value};
use crate::passes::list::Step;
use crate::passes::{PASSES, Prepared, Variant, verify};

const SHARED: &str = "#version 450
layout(push_constant) uniform Push { vec4 SourceSize; uint FrameCount; float GAIN; } params;
layout(binding = 0) uniform Ubo { mat4 MVP; vec3 LIGHTS[2]; } global;
";

const VERTEX: &str = "layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }
";

const FRAGMENT_HEAD: &str = "layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 2) uniform sampler2D Source;
";

/// The fragment stage as `shaderfx dump` prints it, before a pass first runs and after it last does.
pub struct Change {
    before: String,
    after: String,
}

/// Lowers for es100. `fragment` has a `main`, and may use `params`, `uv`, `colour` and `Source`.
#[track_caller]
pub fn run(pass: &str, fragment: &str) -> Change {
    try_run(pass, fragment).unwrap()
}

pub fn try_run(pass: &str, fragment: &str) -> Result<Change> {
    try_run_without(&[], pass, fragment)
}

/// For es100 on a host that lacks more.
pub fn try_run_without(lacks: &[Capability], pass: &str, fragment: &str) -> Result<Change> {
    try_run_with(&[], lacks, pass, fragment)
}

pub fn compile_stages(fragment: &str) -> Result<PerStage<Module>> {
    let shader = ShaderText {
        language: Language::Slang { hidden_built_ins: [].into(), inputs: ["LIGHTS".to_owned()].into() },
        stages: PerStage { vertex: [SHARED, VERTEX].concat(), fragment: [SHARED, FRAGMENT_HEAD, fragment].concat() },
        defaults: Vec::new(),
    };
    front::read(&shader, &PerStage::try_new(|stage| front::compile(&shader, stage))?)
}

/// With these values in the key.
pub fn try_run_with(values: &[Value], lacks: &[Capability], pass: &str, fragment: &str) -> Result<Change> {
    let stages = compile_stages(fragment)?;
    let mut latest = stages.fragment.to_string();
    // The passes for the analyses work on a copy, which the others never see.
    let mut latest_copy: Option<String> = None;
    let mut change: Option<Change> = None;
    let observe = &mut |name: &'static str, module: &Module| {
        if module.stage == Stage::Fragment {
            let is_on_copy = PASSES.iter().any(|it| it.name == name && matches!(it.step, Step::Analyze(_)));
            let previous = if is_on_copy { latest_copy.get_or_insert_with(|| latest.clone()) } else { &mut latest };
            let before = std::mem::replace(previous, module.to_string());
            if name == pass {
                change.get_or_insert(Change { before, after: String::new() }).after = module.to_string();
            }
        }
        verify(name, module)
    };
    let key = Key { values: values.into(), ..Key::default() };
    let variant = Variant {
        dialect_name: Dialect::Es100.name(),
        capabilities: Capabilities::of(Dialect::Es100).without(lacks),
        max_varyings: None,
        key: &key,
        sampler_name: &|number, _| format!("sampler{number}"),
    };
    let prepared = Prepared::new(stages, observe)?;
    prepared.baked(&key, observe)?.unwrap_or(prepared).lower(&variant, observe)?;
    Ok(change.unwrap_or_else(|| panic!("the pass `{pass}` did not run")))
}

impl Change {
    /// Asserts how often a text occurs before the pass and after it.
    #[track_caller]
    pub fn counts(&self, text: &str, expected_before: usize, expected_after: usize) -> &Self {
        let counts = [&self.before, &self.after].map(|module| module.matches(text).count());
        assert_eq!(counts, [expected_before, expected_after], "`{text}`\n{self}");
        self
    }

    #[track_caller]
    pub fn adds(&self, text: &str) -> &Self {
        assert!(!self.before.contains(text) && self.after.contains(text), "`{text}` is not added\n{self}");
        self
    }

    #[track_caller]
    pub fn removes(&self, text: &str) -> &Self {
        assert!(self.before.contains(text) && !self.after.contains(text), "`{text}` is not removed\n{self}");
        self
    }

    #[track_caller]
    pub fn keeps(&self, text: &str) -> &Self {
        assert!(self.before.contains(text) && self.after.contains(text), "`{text}` is not kept\n{self}");
        self
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "=== before\n{}\n=== after\n{}", self.before, self.after)
    }
}
