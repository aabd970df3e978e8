//! Splits one shader into a reader and tables, for each context that it is used in.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::compile::{self, Job, verify_in_tests, without_panic};
use super::watchdog::{self, Task};
use crate::base::compile_error::Result;
use crate::base::dialect::Dialect;
use crate::base::hash::Hash;
use crate::base::{Code, PerStage};
use crate::front::Spirv;
use crate::hosts::ShaderHost;
use crate::model::{Compiled, Key, Language, PassContext, ShaderText, SplitPass};
use crate::passes::{Prepared, PreparedSplit};

#[derive(Clone, Serialize, Deserialize)]
pub struct SplitRequest {
    pub dialect: Dialect,
    pub key: Key,
    pub context: PassContext,
}

/// `None` if the pass stays as it is.
pub type SplitResult = Result<Option<Arc<SplitPass>>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct SplitSource {
    pub text: ShaderText,
    /// Absent if the text must be parsed.
    pub spirv: Option<Spirv>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SplitJob {
    pub host: ShaderHost,
    pub shader: SplitSource,
    /// That of the writer in each request's context.
    pub writer: Option<SplitSource>,
    pub requests: Vec<SplitRequest>,
}

impl SplitSource {
    fn prepare(&self) -> Result<Prepared> {
        let spirv = self
            .spirv
            .as_ref()
            .map_or_else(|| compile::parse(&self.text).map(Cow::Owned), |own| Ok(Cow::Borrowed(own)))?;
        compile::prepare(&self.text, &spirv, &mut verify_in_tests)
    }
}

/// A shader that does what a runtime's stretch to the viewport does.
pub fn create_stretch_source() -> SplitSource {
    let vertex = "#version 450
layout(std140, set = 0, binding = 0) uniform UBO { mat4 MVP; } global;
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }
";
    let fragment = "#version 450
layout(set = 0, binding = 1) uniform sampler2D Source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(Source, uv); }
";
    let text = ShaderText {
        language: Language::Slang { hidden_built_ins: Arc::default(), inputs: Arc::default() },
        stages: PerStage { vertex: vertex.into(), fragment: fragment.into() },
        defaults: Vec::new(),
    };
    SplitSource { text, spirv: None }
}

/// What the requests of a job share.
struct Splitter {
    job: Job,
    shader: Result<Prepared>,
    writer: Option<Result<Prepared>>,
    /// By the context and the baked values, which several dialects have in common.
    splits: FxHashMap<Hash, Result<Option<Rc<PreparedSplit>>>>,
    /// Most values of parameters give the same programs.
    programs: FxHashMap<Hash, Result<Arc<Compiled>>>,
}

impl SplitJob {
    /// One for each request.
    pub fn iterate_results(&self) -> impl Iterator<Item = SplitResult> {
        watchdog::begin(Task::Translate);
        let prepare = |source: &SplitSource| without_panic(|| source.prepare());
        let (shader, writer) = (prepare(&self.shader), self.writer.as_ref().map(prepare));
        let (text, host) = (self.shader.text.clone(), self.host);
        let job = Job { shader: text, dialects: Vec::new(), host, keys: Vec::new(), wants_audit: false };
        let mut splitter =
            Splitter { job, shader, writer, splits: FxHashMap::default(), programs: FxHashMap::default() };
        self.requests.iter().map(move |request| {
            watchdog::begin(Task::Translate);
            match without_panic(|| splitter.run(request)) {
                // The pass has compiled as it is, so a table's sampler or its moved code has met a limit.
                Err(error) if matches!(error.code, Code::Limit | Code::Unsupported) => Ok(None),
                result => result,
            }
        })
    }
}

impl Splitter {
    fn run(&mut self, SplitRequest { dialect, key, context }: &SplitRequest) -> SplitResult {
        let hash = Hash::of_value(&(context, &key.values));
        if !self.splits.contains_key(&hash) {
            self.splits.insert(hash, self.split(context, key).map(|split| split.map(Rc::new)));
        }
        let Some(split) = self.splits[&hash].clone()? else { return Ok(None) };
        let mut table_key = key.clone();
        table_key.packed.output = None;
        let mut translate = |generated: &Prepared, key: &Key| {
            let hash = Hash::of_value(&(generated.hash_code(), dialect, key));
            self.programs.entry(hash).or_insert_with(|| self.job.translate(generated, *dialect, key)).clone()
        };
        let tables = split.tables.iter().map(|(layout, table)| Ok((layout.clone(), translate(table, &table_key)?)));
        let tables = tables.collect::<Result<_>>()?;
        Ok(Some(Arc::new(SplitPass { reader: translate(&split.reader, key)?, tables, is_fused: split.is_fused })))
    }

    fn split(&self, context: &PassContext, key: &Key) -> Result<Option<PreparedSplit>> {
        let shader = self.shader.as_ref().map_err(Clone::clone)?;
        let writer = self.writer.as_ref().map(Result::as_ref).transpose().map_err(Clone::clone)?;
        let baked = shader.baked(key, &mut verify_in_tests)?;
        let baked_writer = writer.map(|own| own.baked(key, &mut verify_in_tests)).transpose()?.flatten();
        baked.as_ref().unwrap_or(shader).split(baked_writer.as_ref().or(writer), context, &mut verify_in_tests)
    }
}
