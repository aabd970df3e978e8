//! Finds the reads whose texels lie at fixed distances from each other.
//!
//! Each node gets a *fingerprint*: its value in three random assignments of the sizes, the uniforms and every result that
//! is no rational function. Two nodes differ by a constant if their fingerprints do, however the shader spells them.

use rustc_hash::FxHashMap;

use crate::ir::{Gl, Op, Operation, SamplerName, Scalar};
use crate::model::Side;
use crate::passes::dataflow::{Dataflow, Dependency, Kind, Node, NodeId, Read};

/// In texels. It is far above the rounding errors of fingerprints.
const TOLERANCE: f64 = 1e-6;
/// In texels. A GPU may round a position that is this near an edge to either side.
const EDGE_DISTANCE: f64 = 1.0 / 256.0;
/// The places in the quad at which reads are tested for lying on an edge.
const EXAMPLE_POSITIONS: [f32; 4] = [0.27, 0.41, 0.58, 0.73];

type Fingerprint = [f64; 3];

/// A whole number that reads are relative to: the floor of `node`, times a side of `scale`'s texture if there is one.
pub struct Anchor {
    pub node: NodeId,
    pub scale: Option<(SamplerName, usize)>,
    /// `node` is a whole number already.
    pub is_whole: bool,
    fingerprint: Fingerprint,
}

/// Where a read lies along one axis: `offset` texels from an anchor. Nothing else decides its result.
#[derive(Clone, Copy)]
pub struct Position {
    /// An index into [`Positions::anchors`].
    pub anchor: usize,
    pub offset: f64,
}

#[derive(Default)]
pub struct Positions {
    pub anchors: Vec<Anchor>,
    pub reads: FxHashMap<NodeId, [Option<Position>; 2]>,
    /// For each `floor` and `fract`, the floor of its operand.
    pub floors_by_node: FxHashMap<NodeId, Position>,
    fingerprints: Vec<Fingerprint>,
    /// Of each node as a polynomial in the corner, up to 2.
    degrees: Vec<u8>,
    /// The anchors, by the key of their own fingerprints.
    anchors_by_value: FxHashMap<[i64; 2], usize>,
    /// Each argument of a floor, with its anchor.
    floors: FxHashMap<[i64; 2], Vec<(Fingerprint, usize)>>,
    random_count: u64,
}

/// Equal for fingerprints that differ by a constant, except when rounding parts them.
fn get_key([first, second, third]: Fingerprint) -> [i64; 2] {
    [first - second, first - third].map(|difference| (difference * 1e4).round() as i64)
}

fn find_difference(left: Fingerprint, right: Fingerprint) -> Option<f64> {
    let [first, second, third] = combine(left, right, |a, b| a - b);
    ((first - second).abs() < TOLERANCE && (first - third).abs() < TOLERANCE).then_some(first)
}

fn to_whole(value: f64) -> Option<f64> {
    Some(value.round()).filter(|whole| (whole - value).abs() < TOLERANCE)
}

fn combine(left: Fingerprint, right: Fingerprint, apply: impl Fn(f64, f64) -> f64) -> Fingerprint {
    std::array::from_fn(|index| apply(left[index], right[index]))
}

/// From 100 to 200, and the same in every run.
fn create_random(seed: u64) -> Fingerprint {
    [0u64, 1, 2].map(|index| {
        100.0 + 100.0 * (xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed) as f64 / u64::MAX as f64)
    })
}

fn get_side_fingerprint(side: Side) -> Fingerprint {
    create_random(u64::MAX - u64::from(side.class)).map(|length| length * f64::from(side.multiple))
}

fn get_corner_fingerprint(axis: usize) -> Fingerprint {
    create_random(u64::MAX / 2 + axis as u64).map(|value| value / 200.0)
}

impl Anchor {
    /// What it is the floor of, in a copy of its graph.
    pub fn add_argument(&self, flow: &mut Dataflow, copies: &[NodeId]) -> NodeId {
        let mut value = copies[self.node];
        if flow.nodes[value].scalar != Scalar::Float {
            value = flow.apply_to_floats(Op::ConvertSToF, &[value]);
        }
        let Some((sampler, axis)) = &self.scale else { return value };
        let side = flow.add_side(sampler, *axis);
        flow.apply_to_floats(Op::FMul, &[value, side])
    }
}

impl Positions {
    pub fn new(flow: &Dataflow) -> Self {
        let mut positions = Self::default();
        let examples = EXAMPLE_POSITIONS.map(|position| evaluate_at_pixel(flow, position));
        for (id, node) in flow.nodes.iter().enumerate() {
            let fingerprint =
                positions.find_fingerprint(flow, id).filter(|own| own.iter().all(|value| value.is_finite()));
            // Near 1, so that no quotient of several parameters falls under the tolerance.
            let fingerprint = fingerprint.unwrap_or_else(|| positions.create_opaque().map(|value| value / 150.0));
            positions.fingerprints.push(fingerprint);
            positions.degrees.push(positions.find_degree(node));
            if let Kind::Read(read) = &node.kind {
                let found = [0, 1].map(|axis| positions.locate_read(flow, (node, read), axis, &examples));
                positions.reads.insert(id, found);
            }
        }
        positions
    }

    fn create_opaque(&mut self) -> Fingerprint {
        self.random_count += 1;
        create_random(self.random_count)
    }

    fn find_degree(&self, node: &Node) -> u8 {
        let get_degree = |index: usize| self.degrees[node.operands[index]];
        match node.kind {
            _ if node.dependencies.is_disjoint(Dependency::AXES.into()) => 0,
            Kind::Corner(_) => 1,
            Kind::Apply(Operation { op: Op::FAdd | Op::FSub, .. }) => get_degree(0).max(get_degree(1)),
            Kind::Apply(Operation { op: Op::FNegate, .. }) => get_degree(0),
            Kind::Apply(Operation { op: Op::FMul, .. }) => (get_degree(0) + get_degree(1)).min(2),
            Kind::Apply(Operation { op: Op::FDiv, .. }) if get_degree(1) == 0 => get_degree(0),
            _ => 2,
        }
    }

    fn find_fingerprint(&mut self, flow: &Dataflow, id: NodeId) -> Option<Fingerprint> {
        let node = &flow.nodes[id];
        let [first, second] =
            [0, 1].map(|index| node.operands.get(index).map_or([0.0; 3], |&own| self.fingerprints[own]));
        let is_linear = node.operands.first().is_some_and(|&own| self.degrees[own] <= 1);
        let mut find_floor = |value| {
            let floor @ Position { anchor, offset } = self.find_floor(value, node.operands[0], None);
            self.floors_by_node.insert(id, floor);
            self.anchors[anchor].fingerprint.map(|own| own + offset)
        };
        Some(match &node.kind {
            &Kind::Constant(bits) if node.scalar == Scalar::Float => [f32::from_bits(bits).into(); 3],
            &Kind::Constant(bits) => [bits.cast_signed().into(); 3],
            Kind::Uniform(uniform, component) => {
                let side = get_side_fingerprint(flow.get_size(uniform)?[*component as usize % 2]);
                if *component < 2 { side } else { side.map(f64::recip) }
            }
            &Kind::Corner(axis) => get_corner_fingerprint(axis),
            // Interpolation keeps only a linear function.
            Kind::Input(..) if is_linear => first,
            Kind::WholePart => {
                let difference = combine(first, second, |a, b| a - b);
                // Otherwise the fractional part comes from a table.
                let is_known = self.find_anchor(difference).is_some() || flow.get_constant(node.operands[1]).is_some();
                if is_known { difference } else { self.add_whole_anchor(id) }
            }
            Kind::Apply(Operation { op, function }) => match (op, function) {
                (Op::FAdd | Op::IAdd, _) => combine(first, second, |a, b| a + b),
                (Op::FSub | Op::ISub, _) => combine(first, second, |a, b| a - b),
                (Op::FMul, _) => combine(first, second, |a, b| a * b),
                (Op::FDiv, _) => combine(first, second, |a, b| a / b),
                (Op::FNegate, _) => first.map(|value| -value),
                (Op::ConvertSToF, _) => first,
                (_, Some(Gl::Floor)) => find_floor(first),
                (_, Some(Gl::Fract)) => combine(first, find_floor(first), |a, b| a - b),
                (Op::ConvertFToS, _) if self.is_whole(flow, node.operands[0]) => first,
                (Op::ConvertFToS, _) | (_, Some(Gl::Round | Gl::RoundEven | Gl::Ceil | Gl::Trunc)) => {
                    self.add_whole_anchor(id)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn is_whole(&self, flow: &Dataflow, id: NodeId) -> bool {
        let is_side = matches!(&flow.nodes[id].kind, Kind::Uniform(uniform, 0 | 1) if flow.get_size(uniform).is_some());
        is_side || self.find_anchor(self.fingerprints[id]).is_some_and(|own| to_whole(own.offset).is_some())
    }

    fn add_anchor(&mut self, node: NodeId, scale: Option<(SamplerName, usize)>) -> usize {
        let fingerprint = self.create_opaque();
        self.anchors_by_value.insert(get_key(fingerprint), self.anchors.len());
        self.anchors.push(Anchor { node, scale, is_whole: false, fingerprint });
        self.anchors.len() - 1
    }

    fn add_whole_anchor(&mut self, node: NodeId) -> Fingerprint {
        let anchor = self.add_anchor(node, None);
        self.anchors[anchor].is_whole = true;
        self.anchors[anchor].fingerprint
    }

    /// Whether the node lies at a fixed distance from an anchor.
    pub fn follows_anchor(&self, id: NodeId) -> bool {
        self.find_anchor(self.fingerprints[id]).is_some()
    }

    /// Whether interpolation between the corners gives the node's value.
    pub fn is_linear(&self, id: NodeId) -> bool {
        self.degrees[id] <= 1
    }

    /// The constant `factor` for which the node is `factor * corner` along `axis`, or with `side` that times the side.
    pub fn find_corner_factor(&self, id: NodeId, axis: usize, side: Option<Side>) -> Option<f64> {
        let unit = combine(get_corner_fingerprint(axis), side.map_or([1.0; 3], get_side_fingerprint), |a, b| a * b);
        find_difference(combine(self.fingerprints[id], unit, |a, b| a / b), [0.0; 3])
    }

    fn find_anchor(&self, value: Fingerprint) -> Option<Position> {
        let &anchor = self.anchors_by_value.get(&get_key(value))?;
        Some(Position { anchor, offset: find_difference(value, self.anchors[anchor].fingerprint)? })
    }

    /// `node` and `scale` make `value`, as in an [`Anchor`].
    fn find_floor(&mut self, value: Fingerprint, node: NodeId, scale: Option<(SamplerName, usize)>) -> Position {
        if let Some(Position { anchor, offset }) = self.find_anchor(value) {
            return Position { anchor, offset: (offset + TOLERANCE).floor() };
        }
        let mut known = self.floors.get(&get_key(value)).into_iter().flatten();
        let shifted =
            known.find_map(|&(own, anchor)| Some(Position { anchor, offset: to_whole(find_difference(value, own)?)? }));
        shifted.unwrap_or_else(|| {
            let anchor = self.add_anchor(node, scale);
            self.floors.entry(get_key(value)).or_default().push((value, anchor));
            Position { anchor, offset: 0.0 }
        })
    }

    /// Whether a sample lies at the centre of a texel in every pixel, so that a filter changes nothing.
    pub fn is_centered(&self, flow: &Dataflow, node: &Node, size: [Side; 2]) -> bool {
        (0..2).all(|axis| {
            let (source, target) = (size[axis], flow.context.target_size[axis]);
            let side = get_side_fingerprint(source);
            let position = combine(self.fingerprints[node.operands[axis]], side, |a, b| a * b);
            let from_pixel = || {
                let of_pixel = combine(get_corner_fingerprint(axis), side, |a, b| a * b);
                Some(find_difference(position, of_pixel)? + f64::from(source.divide(target)?) / 2.0)
            };
            let offset = self.find_anchor(position).map(|own| own.offset).or_else(from_pixel);
            offset.and_then(|offset| to_whole(offset - 0.5)).is_some()
        })
    }

    fn locate_read(
        &mut self,
        flow: &Dataflow,
        (node, read): (&Node, &Read),
        axis: usize,
        examples: &[Vec<Option<u32>>],
    ) -> Option<Position> {
        let texture = flow.get_texture(read)?;
        let is_sample = read.is_plain_sample();
        let is_clamped = !texture.repeats && !texture.has_levels;
        ((is_sample || read.op == Op::ImageFetch && read.has_plain_operands()) && is_clamped && texture.can_size_table)
            .then_some(())?;
        let added = match read.has_offset() {
            true => flow.get_constant(node.operands[node.operands.len() - 2 + axis])?.cast_signed().into(),
            false => 0.0,
        };
        let coordinate = node.operands[axis];
        if !is_sample {
            let Position { anchor, offset } = self.find_floor(self.fingerprints[coordinate], coordinate, None);
            let is_first_level = flow.get_constant(node.operands[2]) == Some(0);
            return is_first_level.then_some(Position { anchor, offset: offset + added + 0.5 });
        }
        let value = combine(self.fingerprints[coordinate], get_side_fingerprint(texture.size[axis]), |a, b| a * b);
        let found = self.find_anchor(value);
        if read.is_filtered(texture) {
            return found.map(|own| Position { offset: own.offset + added, ..own });
        }
        // On an edge, the texel depends on rounding errors, which a table would not repeat.
        let is_on_edge = |texels: f64| (texels - texels.round()).abs() < EDGE_DISTANCE;
        let side = f64::from(texture.size[axis].examples?[0]);
        let at_examples = examples.iter().filter_map(|bits| bits[coordinate]);
        let edge_count = at_examples.filter(|&bits| is_on_edge(f64::from(f32::from_bits(bits)) * side)).count();
        (2 * edge_count < examples.len() && !found.is_some_and(|own| is_on_edge(own.offset))).then_some(())?;
        let Position { anchor, offset } = self.find_floor(value, coordinate, Some((read.sampler.clone(), axis)));
        Some(Position { anchor, offset: offset + added + 0.5 })
    }
}

/// The bits of each node that needs no texture, for the pixel at `position` on the large example screen.
fn evaluate_at_pixel(flow: &Dataflow, position: f32) -> Vec<Option<u32>> {
    let mut values: Vec<Option<u32>> = Vec::with_capacity(flow.nodes.len());
    for node in &flow.nodes {
        values.push(match node.kind {
            Kind::Corner(axis) => flow.context.target_size[axis]
                .examples
                .map(|[side, _]| (((position * side as f32).floor() + 0.5) / side as f32).to_bits()),
            _ => flow.evaluate(node, 0, |operand| values[operand]),
        });
    }
    values
}
