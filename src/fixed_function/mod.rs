//! The `fixed_function` blocks of Jazz² Resurrection's `.shader` files: their reader, and their artifacts for LÖVE and
//! for consoles. `docs/fixed-function.md` is the manual.

pub mod console;
mod lua;
mod reader;
mod summary;
mod tree;

use std::path::Path;
use std::sync::Arc;

pub use self::reader::read;
use self::tree::Blocks;
use crate::artifact::blocks::BlockArtifact;
use crate::artifact::{ParameterList, ParameterValues, SchemaVersion};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::base::target::Target;
use crate::base::{Code, Serial};
use crate::hosts::{AssetSource, Host, ShaderHost, Sink};
use crate::model::{Asset, AssetKind, BlockSummary, CodeUnit, Fingerprint, Parameters};

pub struct BlockFile {
    serial: Serial,
    path: Arc<Path>,
    blocks: Blocks,
    parameters: Parameters,
    warnings: Vec<Diagnostic>,
}

impl AssetSource for BlockFile {
    fn as_asset(&self) -> &dyn Asset {
        self
    }

    fn list_console_programs(&self) -> &[(String, Place)] {
        &self.blocks.programs
    }

    fn list_block_summaries(&self) -> Vec<BlockSummary<'_>> {
        self.list_summaries()
    }

    fn has_own_artifact(&self, host: Host) -> Result<bool, Diagnostic> {
        match host {
            Host::Console(console) => Ok(self.blocks.of(console).is_some()),
            Host::Shaders(ShaderHost::Love) => Ok(lua::has_function(&self.blocks)),
            Host::Shaders(ShaderHost::Bridge) => {
                let message =
                    "the bridge's engine cannot play a `fixed_function` block; use shaderfx's player (--host love)";
                Err(self.blocks.programs[0].1.error(Code::Unsupported, message))
            }
        }
    }

    fn write_own_artifact(
        &self,
        path: &str,
        target: Target,
        format: Format,
        sink: &dyn Sink,
    ) -> anyhow::Result<Vec<String>> {
        let dialect = match target {
            Target::Dialect(dialect) => dialect,
            Target::Console(console) => {
                let artifact = console::create_artifact(&self.blocks, console);
                return sink.put(path, &format.serialize_document(&artifact)).map(|()| Vec::new());
            }
        };
        let are_read = vec![true; self.parameters.declared().len()];
        let parameters = ParameterList::get_path(&self.parameters, &are_read, format);
        sink.put(&parameters, &format.serialize_document(&ParameterList::new(&self.parameters, &are_read)))?;
        let artifact = BlockArtifact {
            schema: SchemaVersion,
            dialect,
            kind: AssetKind::Blocks,
            parameters,
            values: ParameterValues::default(),
            blocks: lua::entries(&self.blocks),
        };
        sink.put(path, &format.serialize_document(&artifact))?;
        Ok(vec![artifact.parameters])
    }
}

impl Asset for BlockFile {
    fn get_code_serial(&self) -> Serial {
        self.serial
    }

    fn list_code(&self) -> Vec<CodeUnit<'_>> {
        vec![CodeUnit { serial: self.serial, files: &self.blocks.files, root_count: 1 }]
    }

    fn list_other_files(&self) -> Vec<&Path> {
        vec![&self.path]
    }

    fn get_parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn get_warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn get_fingerprint(&self) -> Fingerprint<'_> {
        let code = self.blocks.files.iter().map(|file| file.code.hash).collect();
        // The hash of a graph's settings, with no passes and no lookup textures. Manifests store it.
        let none: &[()] = &[];
        Fingerprint { code, values: &[], settings: Hash::of_value(&(none, none, self.parameters.hash())) }
    }
}
