//! Moves the nodes of a cut into tables, and makes the pass read them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::{Anchors, Axis, Domain, Member};
use crate::ir::{Gl, ImageOperands, Op, SamplerName, Scalar};
use crate::model::{TableAxis, TableLayout, TargetFormat, get_table_name};
use crate::passes::dataflow::{Dataflow, Kind, NodeId, Read};
use crate::passes::optimizer::filters::remove_filters;
use crate::passes::optimizer::positions::Positions;

/// A channel holds this many conditions as a byte, which every format keeps.
pub const BITS_PER_CHANNEL: usize = 8;

pub struct Table<'a> {
    pub layout: TableLayout,
    pub flow: Dataflow<'a>,
}

/// One read of each of some tables.
struct Group {
    anchors: Option<Anchors>,
    /// The texel that it reads, from the anchors.
    shift: [i32; 2],
    nodes: Vec<NodeId>,
}

/// A pattern, and its shift from the texel that holds it.
type Content = (usize, [i32; 2]);

/// Where a table holds a value.
#[derive(Clone, Copy)]
struct Location {
    table: usize,
    channel: u32,
    bit: Option<usize>,
}

pub struct Hoisting<'a, 'b> {
    pub flow: &'b Dataflow<'a>,
    pub positions: &'b Positions,
    pub domain: &'b Domain,
    pub members: &'b [Option<Member>],
    /// The number of the first new table.
    pub first_table: usize,
}

impl<'a> Hoisting<'a, '_> {
    fn get_member(&self, id: NodeId) -> Member {
        self.members[id].expect("a cut has only members")
    }

    fn get_content(&self, id: NodeId, group: &Group) -> Content {
        let Member { pattern, shift, .. } = self.get_member(id);
        (pattern, [0, 1].map(|axis| shift[axis] - group.shift[axis]))
    }

    /// With `by_texel`, each shift is a read of its own, so that equal patterns share a channel. Returns `None` if that
    /// takes more than `max_table_count` tables.
    pub fn apply(
        &self,
        cut: &[NodeId],
        by_texel: bool,
        max_table_count: usize,
    ) -> Option<(Dataflow<'a>, Vec<Table<'a>>)> {
        let mut groups = BTreeMap::new();
        // A value that reads no texel is the same in each, so it joins any group.
        let with_texels = cut.iter().map(|&id| self.get_member(id)).find(|member| member.anchors.is_some());
        for &id in cut {
            let own = self.get_member(id);
            let Member { anchors, shift, .. } = with_texels.filter(|_| own.anchors.is_none()).unwrap_or(own);
            let create_group = || Group { anchors, shift, nodes: Vec::new() };
            groups.entry((anchors, by_texel.then_some(shift))).or_insert_with(create_group).nodes.push(id);
        }
        (with_texels.is_some() || (0..2).all(|axis| self.get_sampler(axis).is_none())).then_some(())?;
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|group| std::cmp::Reverse(group.nodes.len()));

        let (mut tables, mut locations) = (Vec::new(), FxHashMap::default());
        let mut replacements = FxHashMap::default();
        for group in &groups {
            let mut contents = FxHashSet::default();
            let is_new = |&id: &NodeId| {
                let content = self.get_content(id, group);
                !locations.contains_key(&content) && contents.insert(content)
            };
            let (conditions, floats): (Vec<NodeId>, Vec<NodeId>) =
                group.nodes.iter().copied().filter(is_new).partition(|&id| self.flow.nodes[id].scalar == Scalar::Bool);
            let channels = Vec::from_iter(floats.chunks(1).chain(conditions.chunks(BITS_PER_CHANNEL)));
            for channels in channels.chunks(4) {
                (tables.len() < max_table_count).then_some(())?;
                for (channel, ids) in (0..).zip(channels) {
                    for (bit, &id) in ids.iter().enumerate() {
                        let bit = (self.flow.nodes[id].scalar == Scalar::Bool).then_some(bit);
                        locations.insert(self.get_content(id, group), Location { table: tables.len(), channel, bit });
                    }
                }
                tables.push(self.create_table(group, channels));
            }
            replacements.extend(group.nodes.iter().map(|&id| (id, (group, locations[&self.get_content(id, group)]))));
        }

        let anchors = groups.iter().filter_map(|group| group.anchors);
        let anchors =
            anchors.flat_map(|own| (0..2).filter(|&axis| self.get_sampler(axis).is_some()).map(move |axis| own[axis]));
        let anchor_nodes = Vec::from_iter(anchors.map(|anchor| self.positions.anchors[anchor].node));
        let reader = self.flow.rebuild(&anchor_nodes, |reader, id, copies| {
            let &(group, location) = replacements.get(&id)?;
            Some(self.read_table(reader, group, location, &tables[location.table].layout, copies))
        });
        Some((reader, tables))
    }

    /// The sampler that sizes an axis, if it is one of texels.
    fn get_sampler(&self, axis: usize) -> Option<&SamplerName> {
        if let Axis::Texel { sampler, .. } = &self.domain[axis] { Some(sampler) } else { None }
    }

    fn add_table_side(flow: &mut Dataflow, sampler: &SamplerName, axis: usize, margin: u32) -> NodeId {
        let (side, margins) = (flow.add_side(sampler, axis), flow.add_float(2.0 * margin as f32));
        flow.apply_to_floats(Op::FAdd, &[side, margins])
    }

    fn create_table(&self, group: &Group, channels: &[&[NodeId]]) -> Table<'a> {
        let roots = channels.concat();
        let is_leaf = |id: NodeId| self.members[id].is_some_and(|member| member.is_leaf);
        let get_offset = |id: NodeId, axis: usize| {
            self.positions.reads[&id][axis].expect("a leaf has a position").offset - f64::from(group.shift[axis])
        };
        // Beyond the margin every read lies outside its texture, so the table's edge has the right values.
        let is_needed = self.flow.find_live_until(&roots, is_leaf);
        let leaves = (0..self.flow.nodes.len()).filter(|&id| is_needed[id] && is_leaf(id));
        let margins = [0, 1].map(|axis| {
            let distances = leaves.clone().filter(|_| self.get_sampler(axis).is_some());
            distances.map(|id| (get_offset(id, axis) - 0.5).abs().ceil() as u32 + 1).max().unwrap_or(0)
        });

        let mut flow = self.flow.create_empty();
        let copies = self.flow.copy_into(&mut flow, &roots, |flow, id, copies| {
            let node = &self.flow.nodes[id];
            let (Kind::Read(read), true) = (&node.kind, is_needed[id] && is_leaf(id)) else { return None };
            let is_fetch = read.op == Op::ImageFetch;
            let mut operands = Vec::from_iter((0..2).map(|axis| {
                let Some(sampler) = self.get_sampler(axis) else { return copies[node.operands[axis]] };
                let corner = flow.add_corner(axis);
                let table_side = Self::add_table_side(flow, sampler, axis, margins[axis]);
                let texels = flow.apply_to_floats(Op::FMul, &[corner, table_side]);
                let index = flow.apply_to_floats(Gl::Floor, &[texels]);
                let offset = get_offset(id, axis) as f32 - margins[axis] as f32;
                let offset = flow.add_float(if is_fetch { offset.floor() } else { offset });
                let (position, side) = (flow.apply_to_floats(Op::FAdd, &[index, offset]), flow.add_side(sampler, axis));
                match is_fetch {
                    true => flow.apply(Op::ConvertFToS.into(), Scalar::Int, &[position]),
                    false => flow.apply_to_floats(Op::FDiv, &[position, side]),
                }
            }));
            let mut read = Read::create_sample(read.sampler.clone());
            if is_fetch {
                operands.push(flow.add_constant(Scalar::Int, 0));
                read = Read { op: Op::ImageFetch, mask: ImageOperands::LOD, operand_sizes: vec![2, 1], ..read };
            }
            Some(flow.add(Kind::Read(Rc::new(read)), node.scalar, &operands))
        });

        let (mut copies, zero) = (&copies[..], flow.add_float(0.0));
        let has_floats = self.flow.nodes[roots[0]].scalar != Scalar::Bool;
        flow.color = vec![zero; 4];
        for (channel, ids) in channels.iter().enumerate() {
            let values = copies.split_off(..ids.len()).expect("a copy of each root");
            flow.color[channel] = match flow.nodes[values[0]].scalar {
                Scalar::Bool => (0..).zip(values).fold(zero, |sum, (bit, &condition)| {
                    let weight = flow.add_float(f32::from(1u8 << bit) / 255.0);
                    let term = flow.select(None, [condition, weight, zero]);
                    flow.apply_to_floats(Op::FAdd, &[sum, term])
                }),
                _ => values[0],
            };
        }
        let axes = [0, 1].map(|axis| self.domain[axis].to_table_axis(margins[axis]));
        let format =
            if has_floats { flow.context.device_class.get_float_format(channels.len()) } else { TargetFormat::Rgba8 };
        Table { layout: TableLayout { axes, format }, flow: remove_filters(&flow).unwrap_or(flow) }
    }

    fn read_table(
        &self,
        flow: &mut Dataflow,
        group: &Group,
        location: Location,
        layout: &TableLayout,
        copies: &[NodeId],
    ) -> NodeId {
        // A value that reads no texel may come before the group's anchor, and any texel has it.
        let get_anchor = |axis: usize| {
            let (sampler, anchors) = self.get_sampler(axis).zip(group.anchors)?;
            Some((sampler, &self.positions.anchors[anchors[axis]])).filter(|(_, anchor)| anchor.node < copies.len())
        };
        let coordinates = [0, 1].map(|axis| match (&layout.axes[axis], get_anchor(axis)) {
            (&TableAxis::Texel { margin, .. }, Some((sampler, anchor))) => {
                let value = anchor.add_argument(flow, copies);
                let index = if anchor.is_whole { value } else { flow.apply_to_floats(Gl::Floor, &[value]) };
                let side = Self::add_table_side(flow, sampler, axis, margin);
                flow.add_coordinate(index, group.shift[axis] as f32 + margin as f32 + 0.5, side)
            }
            (TableAxis::Pixel, _) => flow.add_corner(axis),
            _ => flow.add_float(0.5),
        });
        let name = get_table_name(self.first_table + location.table);
        let size_name = format!("{name}:size").into();
        let sampler = SamplerName { name: name.into(), atlas: false, texels: false, plane: None, size_name };
        let read = flow.add(Kind::Read(Rc::new(Read::create_sample(sampler))), Scalar::Float, &coordinates);
        let value = flow.add(Kind::Channel(location.channel), Scalar::Float, &[read]);
        let Some(bit) = location.bit else { return value };
        let period = f32::from(2u16 << bit);
        let [factor, rounding, half] = [255.0 / period, 0.5 / period, 0.5].map(|own| flow.add_float(own));
        let scaled = flow.apply_to_floats(Op::FMul, &[value, factor]);
        let rounded = flow.apply_to_floats(Op::FAdd, &[scaled, rounding]);
        let fraction = flow.apply_to_floats(Gl::Fract, &[rounded]);
        flow.apply(Op::FOrdGreaterThan.into(), Scalar::Bool, &[fraction, half])
    }
}
