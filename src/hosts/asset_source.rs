//! An asset as it was read. The driver and the output directory treat every language through this trait.

use super::{Host, Sink};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::format::Format;
use crate::base::target::Target;
use crate::front::Loaded;
use crate::model::{Asset, BlockSummary};

/// An asset either has a pass graph, which is compiled and planned, or else writes its own artifacts.
pub trait AssetSource: Send + Sync {
    fn as_asset(&self) -> &dyn Asset;

    fn get_graph(&self) -> Option<&Loaded> {
        None
    }

    /// Fails for a host that can take none of its kind.
    fn has_own_artifact(&self, _host: Host) -> Result<bool, Diagnostic> {
        Ok(false)
    }

    /// Writes its own artifact at `path`. Returns the shared files that it names.
    fn write_own_artifact(&self, _path: &str, _: Target, _: Format, _: &dyn Sink) -> anyhow::Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The names that it takes in a console's header.
    fn list_console_programs(&self) -> &[(String, Place)] {
        &[]
    }

    fn list_block_summaries(&self) -> Vec<BlockSummary<'_>> {
        Vec::new()
    }
}

impl AssetSource for Loaded {
    fn as_asset(&self) -> &dyn Asset {
        &self.preset
    }

    fn get_graph(&self) -> Option<&Loaded> {
        Some(self)
    }
}
