//! Reads `.slang` sources: includes, pragmas and the two stage texts.

mod expand;
mod game;
mod parameter;
mod scan;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use librashader_common::ImageFormat;
pub use parameter::{MergedParameters, declare};

use self::scan::{Item, Scan};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Hash;
use crate::base::memo::Memo;
use crate::base::{Serial, Stage};
use crate::files::Files;
use crate::model::{GameTexture, Shader};

/// A shader with its includes resolved, and what its pragmas say about its pass.
#[derive(Debug)]
pub struct Source {
    pub shader: Arc<Shader>,
    /// From `#pragma name`.
    pub name: Option<String>,
    pub format: Option<ImageFormat>,
    pub game_textures: Vec<GameTexture>,
    pub warnings: Vec<Diagnostic>,
}

pub fn has_both_stages(text: &str) -> bool {
    let scan = Scan::new(text);
    let has = |wanted: Stage| scan.items.iter().any(|(_, item)| matches!(item, Item::Stage(stage) if *stage == wanted));
    Stage::BOTH.into_iter().all(has)
}

#[derive(Clone)]
struct ScannedFile {
    serial: Serial,
    path: Arc<Path>,
    scan: Arc<Scan>,
}

/// Reads sources, scanning each distinct text once.
pub struct SourceReader {
    files: Arc<Files>,
    by_path: Memo<OsString, Result<ScannedFile>>,
    by_content: Memo<Hash, Arc<Scan>>,
    sources: Memo<OsString, Result<Arc<Source>>>,
    /// By each run of declarations: its file, and how many it has.
    parameters: Memo<Vec<(Serial, usize)>, MergedParameters>,
    /// For each table of parameters.
    hidden_built_ins: Memo<Serial, Arc<[String]>>,
}

impl SourceReader {
    pub fn new(files: Arc<Files>) -> Self {
        Self {
            files,
            by_path: Memo::default(),
            by_content: Memo::default(),
            sources: Memo::default(),
            parameters: Memo::default(),
            hidden_built_ins: Memo::default(),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>> {
        self.sources.get(path.as_os_str(), || expand::expand(self, path).map(Arc::new))
    }

    fn file(&self, path: &Path) -> Result<ScannedFile> {
        self.by_path.get(path.as_os_str(), || {
            let text = self.files.read_text(path)?;
            let scan = self.by_content.get(&Hash::of(text.as_bytes()), || Arc::new(Scan::new(&text)));
            Ok(ScannedFile { serial: Serial::next(), path: path.into(), scan })
        })
    }
}
