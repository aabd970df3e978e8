//! The instruction that defines each id of a module, and the instructions that use it.

use std::ops::Range;

use crate::ir::{Id, IdMap, Inst, Module};

/// The index of an instruction in [`Module::code`].
pub type InstIndex = usize;

/// An instruction and its location.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub inst: &'a Inst,
    /// An index into [`Module::functions`].
    pub function: usize,
    /// An index into that function's blocks.
    pub block: usize,
}

pub struct DefUse<'a> {
    sites: Vec<Site<'a>>,
    definitions: IdMap<Option<u32>>,
    /// Ranges of `users`.
    user_ranges: IdMap<Range<u32>>,
    users: Vec<InstIndex>,
}

impl<'a> DefUse<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut sites = Vec::with_capacity(module.functions.iter().map(|function| function.inst_count()).sum());
        let mut definitions = module.values.filled(None);
        let mut user_ranges = module.values.filled(0..0);
        for (function_index, function) in module.functions.iter().enumerate() {
            for (block_index, block) in function.blocks.iter().enumerate() {
                for inst in &block.code {
                    if let Some(result) = inst.result {
                        definitions[result] = Some(sites.len() as u32);
                    }
                    inst.operands().iter().for_each(|&operand| user_ranges[operand].end += 1);
                    sites.push(Site { inst, function: function_index, block: block_index });
                }
                definitions[block.label] = Some(sites.len() as u32 - 1);
            }
        }
        let mut operand_count = 0;
        for range in user_ranges.values_mut() {
            let start = operand_count;
            operand_count += range.end;
            *range = start..start;
        }
        let mut users = vec![0; operand_count as usize];
        for (index, site) in sites.iter().enumerate() {
            for &operand in site.inst.operands() {
                let range = &mut user_ranges[operand];
                users[range.end as usize] = index;
                range.end += 1;
            }
        }
        Self { sites, definitions, user_ranges, users }
    }

    /// By [`InstIndex`].
    pub fn sites(&self) -> &[Site<'a>] {
        &self.sites
    }

    /// The instruction whose result is `id`, or for a label the terminator of its block.
    pub fn definition_index(&self, id: Id) -> Option<InstIndex> {
        self.definitions[id].map(|index| index as usize)
    }

    /// As [`Self::definition_index`].
    pub fn definition(&self, id: Id) -> Option<&'a Inst> {
        Some(self.sites[self.definition_index(id)?].inst)
    }

    /// Ascending, with one entry for each operand that is `id`. The users of a function are its calls.
    pub fn user_indices(&self, id: Id) -> &[InstIndex] {
        let range = &self.user_ranges[id];
        &self.users[range.start as usize..range.end as usize]
    }

    /// As [`Self::user_indices`].
    pub fn users(&self, id: Id) -> impl DoubleEndedIterator<Item = Site<'a>> + Clone {
        self.user_indices(id).iter().map(|&index| self.sites[index])
    }
}
