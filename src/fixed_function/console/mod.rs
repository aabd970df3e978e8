//! The consoles with no shaders. Each file's blocks become an artifact of C++ bodies, and an output directory's
//! artifacts one header.

mod cpp;
pub mod features;
mod header;
pub mod programs;

use rustc_hash::FxHashSet;

use super::tree::Blocks;
use crate::artifact::blocks::{ConsoleArtifact, ConsoleRow};
use crate::artifact::{SchemaVersion, migrations};
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::target::Console;
use crate::hosts::{ArtifactSource, Gathered, Packaging, Sink};
use crate::model::Graph;

struct ConsolePackaging(Console);

pub fn get_packaging(console: Console) -> &'static dyn Packaging {
    match console {
        Console::Pvr => &ConsolePackaging(Console::Pvr),
        Console::Gx => &ConsolePackaging(Console::Gx),
        Console::Gu => &ConsolePackaging(Console::Gu),
        Console::Gs => &ConsolePackaging(Console::Gs),
        Console::Rdp => &ConsolePackaging(Console::Rdp),
        Console::Pica => &ConsolePackaging(Console::Pica),
        Console::LegacyGl => &ConsolePackaging(Console::LegacyGl),
    }
}

/// The error for an asset with shaders.
pub fn refuse_graph(console: Console, graph: &Graph) -> Diagnostic {
    let message = format!("`{console}` has no shaders, and takes only `fixed_function` blocks");
    graph.passes[0].shader.start().error(Code::Unsupported, message)
}

fn parse_rows(artifact: &[u8]) -> anyhow::Result<Vec<ConsoleRow>> {
    let ConsoleArtifact { mut rows, .. } = Format::Json.parse_document(artifact)?;
    rows.iter_mut().for_each(migrations::migrate_console_row);
    Ok(rows)
}

pub(super) fn create_artifact(blocks: &Blocks, console: Console) -> ConsoleArtifact {
    let block = blocks.of(console).expect("a file with no block for the console is skipped");
    let mut rows = Vec::new();
    for (program, _) in &blocks.programs {
        for (variant, body) in blocks.variants.iter().zip(&block.bodies) {
            let function = body.function.as_ref();
            let needs = function.into_iter().flat_map(|function| &function.needs);
            rows.push(ConsoleRow {
                program: program.clone(),
                variant: variant.clone(),
                uses_offset_color: function.is_some_and(|function| function.writes_offset),
                requirements: needs.map(|need| need.get_flag_name()).collect(),
                pipeline: body.stage.map(|stage| stage.name().into()),
                body: function.map(cpp::body),
            });
        }
    }
    ConsoleArtifact { schema: SchemaVersion, rows }
}

impl Packaging for ConsolePackaging {
    fn get_single_dialects(&self) -> Option<&'static [Dialect]> {
        Some(&[])
    }

    /// No pass graph converts for a console.
    fn write(&self, _: &[ArtifactSource], _: Format, _: &dyn Sink) -> anyhow::Result<FxHashSet<String>> {
        Ok(FxHashSet::default())
    }

    fn is_artifact(&self, _: &str, text: &[u8], _: Format) -> bool {
        let head = ConsoleArtifact { schema: SchemaVersion, rows: Vec::new() };
        parse_rows(text).is_ok() || Format::Json.is_truncated_document(text, &head)
    }

    fn gather(&self, texts: &mut dyn Iterator<Item = Vec<u8>>) -> anyhow::Result<Option<Gathered>> {
        let mut rows = Vec::new();
        for text in texts {
            rows.extend(parse_rows(&text)?);
        }
        header::write(self.0, &rows).map(Some)
    }
}
