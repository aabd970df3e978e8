//! A file's blocks, for `shaderfx inspect`.

use super::BlockFile;
use super::tree::Body;
use crate::model::BlockSummary;

impl BlockFile {
    /// One for each block and variant.
    pub(super) fn list_summaries(&self) -> Vec<BlockSummary<'_>> {
        let describe_uses = |body: &Body| {
            let needs = body.function.iter().flat_map(|function| &function.needs).map(|need| format!("{need:?}"));
            Vec::from_iter(body.stage.map(|stage| format!("pipeline {stage}")).into_iter().chain(needs)).join(", ")
        };
        let summaries = self.blocks.blocks.iter().flat_map(|block| {
            let bodies = self.blocks.variants.iter().zip(&block.bodies);
            bodies.map(move |(variant, body)| BlockSummary {
                consoles: &block.consoles,
                variant,
                uses: describe_uses(body),
            })
        });
        summaries.collect()
    }
}
