//! Selects a plan's variants for a device.

use std::collections::BTreeSet;

use super::{Device, DeviceRequirements, ExecutionPlan, ResourceKind, UnmetRequirement};

/// Indices of variants, one for each pass. The default stands for the first of every list.
#[derive(Debug, Default)]
pub struct VariantSelection {
    pub programs: Vec<usize>,
    pub borders: Vec<Option<usize>>,
    /// Of each pass's target. The scene has none.
    pub storages: Vec<Option<usize>>,
    /// With the index of the pass. The device can run the plan if there is none.
    pub unmet: Vec<(usize, UnmetRequirement)>,
}

impl VariantSelection {
    pub fn get_program_index(&self, pass_index: usize) -> usize {
        self.programs.get(pass_index).copied().unwrap_or(0)
    }
}

impl ExecutionPlan {
    /// Where a device meets no variant, the one with the fewest unmet requirements other than limits is reported.
    pub fn select_variants(&self, device: &Device, power_of_two_resources: &BTreeSet<usize>) -> VariantSelection {
        let mut selection = VariantSelection::default();
        for (pass_index, pass) in self.passes.iter().enumerate() {
            let mut select = |variants: &mut dyn Iterator<Item = &DeviceRequirements>| {
                let results = variants.map(|requires| requires.find_unmet(device, power_of_two_resources));
                let (index, unmet) = results.enumerate().min_by_key(|(_, unmet)| {
                    let is_limit = |unmet: &&UnmetRequirement| matches!(unmet, UnmetRequirement::Limit { .. });
                    (!unmet.is_empty(), unmet.len() - unmet.iter().filter(is_limit).count())
                })?;
                selection.unmet.extend(unmet.into_iter().map(|unmet| (pass_index, unmet)));
                Some(index)
            };
            let program = select(&mut pass.variants.iter().map(|own| &own.requires)).expect("a pass has a program");
            let border = select(&mut pass.variants[program].borders.iter().map(|own| &own.requires));
            let target = &self.resources[pass.target];
            let storages = target.storages.values().filter(|_| target.kind == ResourceKind::Target);
            let storage = select(&mut storages.flat_map(|&index| &self.storages[index]).map(|own| &own.requires));
            selection.programs.push(program);
            selection.borders.push(border);
            selection.storages.push(storage);
        }
        selection
    }
}
