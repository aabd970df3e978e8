//! Turns off the linear filter of a sampler that is read only at the centres of texels.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::positions::Positions;
use crate::ir::Op;
use crate::passes::dataflow::{Dataflow, Kind, Read};

/// `None` if there is no such sampler.
pub fn remove_filters<'a>(flow: &Dataflow<'a>) -> Option<Dataflow<'a>> {
    flow.iterate_reads().find(|(_, read)| flow.get_texture(read).is_some_and(|own| read.is_filtered(own)))?;
    let positions = Positions::new(flow);
    let mut are_centered: BTreeMap<&str, bool> = BTreeMap::new();
    for (id, read) in flow.iterate_reads() {
        let Some(texture) = flow.get_texture(read).filter(|texture| read.is_filtered(texture)) else { continue };
        let is_sample = matches!(read.op, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
        let is_plain = is_sample && texture.can_size_table && !texture.has_levels;
        *are_centered.entry(&read.sampler.name).or_insert(true) &=
            is_plain && positions.is_centered(flow, &flow.nodes[id], texture.size);
    }
    are_centered.retain(|_, is_centered| *is_centered);
    (!are_centered.is_empty()).then(|| {
        flow.rebuild(&[], |target, id, copies| {
            let node = &flow.nodes[id];
            let Kind::Read(read) = &node.kind else { return None };
            let mut read = are_centered.contains_key(&*read.sampler.name).then(|| Read::clone(read))?;
            read.sampler.texels = true;
            let operands = Vec::from_iter(node.operands.iter().map(|&operand| copies[operand]));
            Some(target.add(Kind::Read(Rc::new(read)), node.scalar, &operands))
        })
    })
}
