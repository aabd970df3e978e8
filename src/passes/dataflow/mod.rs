//! Both stages of a shader as one graph of scalar operations, with calls inlined and loops unrolled.
//!
//! [`trace`] builds it under *assumptions*: a condition on uniforms alone is taken to have the outcome that the preset's
//! values give it. The graph computes the shader's colour wherever its `guard` holds.

mod emit;
mod instructions;
mod simplify;
mod trace;

use std::rc::Rc;

use enumset::{EnumSet, EnumSetType};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::emit::{emit, needs_all_pixels};
pub use self::trace::trace;
use super::cost_analysis::{evaluate_inexactly, get_operation_cost};
use crate::ir::{Id, ImageOperands, Op, Operation, SamplerName, Scalar, UniformName};
use crate::model::{PassContext, Semantic, Side, TextureContext, Work};

/// An index into [`Dataflow::nodes`]. A node's operands have lower ones.
pub type NodeId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(u32),
    /// With the component.
    Uniform(UniformName, u32),
    /// The position in the quad along an axis, from 0 to 1.
    Corner(usize),
    /// A scalar of an input of the fragment stage. Its operand, if it has one, is what the vertex stage sends.
    Input(Id, u32),
    Apply(Operation),
    /// Its operands are the components of two vectors.
    Dot,
    /// The floor of a value, from that value and its fractional part. Neither needs to be exact.
    WholePart,
    /// What a channel of 8 bits stores of its operand.
    Quantize,
    /// A condition and two values. Those with one number are the results of one `if`.
    Select(Option<u32>),
    /// Its operands are the scalars of the image instruction's.
    Read(Rc<Read>),
    /// Of a read.
    Channel(u32),
    /// The result of an instruction that has no nodes. A graph is of use only if that is dead.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    pub sampler: SamplerName,
    pub op: Op,
    pub mask: ImageOperands,
    /// The size of each operand after the sampler.
    pub operand_sizes: Vec<u32>,
    /// How many of those are not optional.
    pub argument_count: usize,
}

/// What a value changes with, beyond the settings.
#[derive(Debug, EnumSetType)]
pub enum Dependency {
    Column,
    Row,
    Frame,
    /// A driver cannot fold it into a constant, even if it changes only with the settings.
    Texture,
}

impl Dependency {
    pub const AXES: [Self; 2] = [Self::Column, Self::Row];
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub scalar: Scalar,
    pub operands: SmallVec<NodeId, 3>,
    pub dependencies: EnumSet<Dependency>,
    /// Its bits with the preset's values, on each example screen.
    pub examples: Option<[u32; 2]>,
}

#[derive(Clone)]
pub struct Dataflow<'a> {
    pub context: &'a PassContext,
    /// What the shader's language calls the uniform.
    target_size_name: Rc<str>,
    pub nodes: Vec<Node>,
    /// The components of the fragment stage's output.
    pub color: Vec<NodeId>,
    /// Conditions that must all hold.
    pub guard: Vec<NodeId>,
    /// For each node, whether it is computed in `mediump`. It may be empty.
    pub relaxed: Vec<bool>,
    indices: FxHashMap<(Kind, Scalar, SmallVec<NodeId, 3>), NodeId>,
}

impl Read {
    /// A sample at a coordinate, with no further operand.
    pub fn create_sample(sampler: SamplerName) -> Self {
        Self {
            sampler,
            op: Op::ImageSampleImplicitLod,
            mask: ImageOperands::NONE,
            operand_sizes: vec![2],
            argument_count: 1,
        }
    }

    /// With any level, and perhaps a constant offset.
    pub fn is_plain_sample(&self) -> bool {
        matches!(self.op, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod) && self.has_plain_operands()
    }

    pub fn has_plain_operands(&self) -> bool {
        (self.mask - (ImageOperands::LOD | ImageOperands::CONST_OFFSET)).is_empty()
    }

    pub fn has_offset(&self) -> bool {
        self.mask.contains(ImageOperands::CONST_OFFSET)
    }

    pub fn is_filtered(&self, texture: &TextureContext) -> bool {
        texture.is_linear && !self.sampler.texels && self.op != Op::ImageFetch
    }
}

impl Node {
    /// Those that the fragment stage evaluates for it.
    pub fn get_evaluated_operands(&self) -> &[NodeId] {
        if matches!(self.kind, Kind::Input(..)) { &[] } else { &self.operands }
    }

    /// A driver makes it a constant once the uniforms are.
    pub fn is_uniform(&self) -> bool {
        self.dependencies.is_empty()
    }

    pub fn is_derivative(&self) -> bool {
        matches!(self.kind, Kind::Apply(Operation { op: Op::DPdx | Op::DPdy | Op::Fwidth, .. }))
    }
}

impl<'a> Dataflow<'a> {
    /// An empty graph for the same shader.
    pub fn create_empty(&self) -> Self {
        Self::new(self.context, Rc::clone(&self.target_size_name))
    }

    fn new(context: &'a PassContext, target_size_name: Rc<str>) -> Self {
        Self {
            context,
            target_size_name,
            nodes: Vec::new(),
            color: Vec::new(),
            guard: Vec::new(),
            relaxed: Vec::new(),
            indices: FxHashMap::default(),
        }
    }

    /// Returns the node, which is new unless an equal one exists. It simplifies nothing.
    pub fn add(&mut self, kind: Kind, scalar: Scalar, operands: &[NodeId]) -> NodeId {
        let key = (kind, scalar, SmallVec::from(operands));
        if let Some(&id) = self.indices.get(&key) {
            return id;
        }
        let (kind, scalar, operands) = key.clone();
        let of_operands = operands.iter().map(|&operand| self.nodes[operand].dependencies);
        let dependencies = of_operands.fold(self.get_own_dependencies(&kind, &operands), |all, own| all | own);
        let mut node = Node { kind, scalar, operands, dependencies, examples: None };
        if dependencies.is_empty() {
            let get_example =
                |screen: usize| self.evaluate(&node, screen, |operand| Some(self.nodes[operand].examples?[screen]));
            node.examples = get_example(0).zip(get_example(1)).map(Into::into);
        }
        self.nodes.push(node);
        self.indices.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    fn get_own_dependencies(&self, kind: &Kind, operands: &[NodeId]) -> EnumSet<Dependency> {
        use Dependency::*;
        use Semantic::{Accelerometer, Gyroscope, Input};
        match kind {
            Kind::Uniform(UniformName { semantic, .. }, _) => {
                let is_live = semantic.changes_each_frame() || matches!(semantic, Input | Gyroscope | Accelerometer);
                if is_live { Frame.into() } else { EnumSet::new() }
            }
            &Kind::Corner(axis) => Dependency::AXES[axis].into(),
            Kind::Input(..) | Kind::Unsupported if operands.is_empty() => EnumSet::all(),
            Kind::Read(read) if self.get_texture(read).is_some_and(|texture| texture.is_static) => Texture.into(),
            Kind::Read(_) => Texture | Frame,
            _ => EnumSet::new(),
        }
    }

    pub fn is_relaxed(&self, id: NodeId) -> bool {
        self.relaxed.get(id) == Some(&true)
    }

    /// `None` for a table.
    pub fn get_texture(&self, read: &Read) -> Option<&'a TextureContext> {
        self.context.textures.get(&*read.sampler.name)
    }

    /// `None` unless it is the size of a known texture.
    pub fn get_size(&self, UniformName { name, semantic }: &UniformName) -> Option<[Side; 2]> {
        match semantic {
            Semantic::TextureSize => self.context.sizes.get(&**name).copied(),
            Semantic::TargetSize => Some(self.context.target_size),
            Semantic::ViewportSize => Some(self.context.viewport_size),
            _ => None,
        }
    }

    /// The bits of `node` on an example screen, if those of its operands decide them.
    pub fn evaluate(&self, node: &Node, screen: usize, get_bits: impl Fn(NodeId) -> Option<u32>) -> Option<u32> {
        let get_float = |operand: &NodeId| get_bits(*operand).map(f32::from_bits);
        match &node.kind {
            &Kind::Constant(bits) => Some(bits),
            Kind::Uniform(uniform, component) => self.evaluate_uniform(uniform, *component, screen).map(f32::to_bits),
            &Kind::Apply(operation) => {
                let get_operand = |index: usize| node.operands.get(index).map_or(Some(0), |&own| get_bits(own));
                evaluate_inexactly(operation, [get_operand(0)?, get_operand(1)?, get_operand(2)?])
            }
            Kind::Dot => {
                let (left, right) = node.operands.split_at(node.operands.len() / 2);
                let products = left.iter().zip(right).map(|(left, right)| Some(get_float(left)? * get_float(right)?));
                products.sum::<Option<f32>>().filter(|sum| sum.is_finite()).map(f32::to_bits)
            }
            Kind::WholePart => Some((get_float(&node.operands[0])? - get_float(&node.operands[1])?).round().to_bits()),
            Kind::Quantize => Some(((get_float(&node.operands[0])?.clamp(0.0, 1.0) * 255.0).round() / 255.0).to_bits()),
            Kind::Select(_) => get_bits(node.operands[if get_bits(node.operands[0])? != 0 { 1 } else { 2 }]),
            Kind::Input(..) => get_bits(*node.operands.first()?),
            Kind::Corner(_) | Kind::Read(_) | Kind::Channel(_) | Kind::Unsupported => None,
        }
    }

    fn evaluate_uniform(&self, uniform: &UniformName, component: u32, screen: usize) -> Option<f32> {
        if let Some(size) = self.get_size(uniform) {
            let side = size[component as usize % 2].examples?[screen] as f32;
            return Some(if component < 2 { side } else { 1.0 / side });
        }
        let values = &self.context.values;
        let index = values.binary_search_by(|value| (*value.uniform).cmp(&uniform.name)).ok();
        let value = index.filter(|_| uniform.semantic == Semantic::Parameter).map(|index| values[index].numbers()[0]);
        value.or(uniform.semantic.usual_value())
    }

    /// Whether the fragment stage evaluates each node for `roots`.
    pub fn find_live(&self, roots: &[NodeId]) -> Vec<bool> {
        self.find_live_until(roots, |_| false)
    }

    /// The same, without the operands of each node that `is_leaf`.
    pub fn find_live_until(&self, roots: &[NodeId], is_leaf: impl Fn(NodeId) -> bool) -> Vec<bool> {
        self.find_reachable(roots, |id| if is_leaf(id) { &[] } else { self.nodes[id].get_evaluated_operands() })
    }

    /// Whether each node goes into `roots`, in either stage.
    pub fn find_sources(&self, roots: &[NodeId]) -> Vec<bool> {
        self.find_reachable(roots, |id| &self.nodes[id].operands)
    }

    fn find_reachable<'b>(&self, roots: &[NodeId], get_operands: impl Fn(NodeId) -> &'b [NodeId]) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes.len()];
        roots.iter().for_each(|&root| is_reached[root] = true);
        for id in (0..self.nodes.len()).rev() {
            if is_reached[id] {
                get_operands(id).iter().for_each(|&operand| is_reached[operand] = true);
            }
        }
        is_reached
    }

    /// Copies into `target` what `roots` need, and returns their copies. `replace` may give a node's copy itself, from
    /// those of earlier nodes.
    pub fn copy_into<'b>(
        &self,
        target: &mut Dataflow<'b>,
        roots: &[NodeId],
        mut replace: impl FnMut(&mut Dataflow<'b>, NodeId, &[NodeId]) -> Option<NodeId>,
    ) -> Vec<NodeId> {
        let is_needed = self.find_sources(roots);
        let mut copies = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            let copy = is_needed[id].then(|| {
                replace(target, id, &copies).unwrap_or_else(|| {
                    let operands = SmallVec::<NodeId, 3>::from_iter(node.operands.iter().map(|&own| copies[own]));
                    target.add(node.kind.clone(), node.scalar, &operands)
                })
            });
            copies.push(copy.unwrap_or(NodeId::MAX));
        }
        roots.iter().map(|&root| copies[root]).collect()
    }

    /// A copy of the whole graph, as [`Self::copy_into`] makes it. `replace` may use the copies of `further_roots`.
    pub fn rebuild(
        &self,
        further_roots: &[NodeId],
        replace: impl FnMut(&mut Self, NodeId, &[NodeId]) -> Option<NodeId>,
    ) -> Self {
        let mut target = self.create_empty();
        let copies = self.copy_into(&mut target, &[&self.color, &self.guard, further_roots].concat(), replace);
        let (color, rest) = copies.split_at(self.color.len());
        Self { color: color.into(), guard: rest[..self.guard.len()].into(), ..target }
    }

    /// For one pixel, once the uniforms are constants.
    pub fn get_cost(&self, node: &Node) -> u64 {
        let class = self.context.device_class;
        match &node.kind {
            _ if node.is_uniform() => 0,
            &Kind::Apply(operation) => get_operation_cost(operation).into(),
            Kind::Dot => node.operands.len() as u64 / 2,
            Kind::Select(_) => 1,
            Kind::WholePart => 2,
            Kind::Quantize => 4,
            Kind::Read(read) => self.get_texture(read).map_or(class.get_read_cost(false, false, false), |texture| {
                let is_linear = read.is_filtered(texture) || read.op == Op::ImageGather;
                class.get_read_cost(texture.is_rgba8, is_linear, texture.has_levels)
            }),
            _ => 0,
        }
    }

    /// The nodes that the fragment stage evaluates for the colour.
    pub fn iterate_live(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        let nodes = self.nodes.iter().enumerate().zip(self.find_live(&self.color));
        nodes.filter_map(|(node, is_live)| is_live.then_some(node))
    }

    /// The reads among those.
    pub fn iterate_reads(&self) -> impl Iterator<Item = (NodeId, &Rc<Read>)> {
        self.iterate_live()
            .filter_map(|(id, node)| if let Kind::Read(read) = &node.kind { Some((id, read)) } else { None })
    }

    pub fn get_total_cost(&self) -> u64 {
        self.iterate_live().map(|(_, node)| self.get_cost(node)).sum()
    }

    pub fn get_work(&self) -> Work {
        let mut work = Work::default();
        for (_, node) in self.iterate_live() {
            match &node.kind {
                Kind::Read(read) => {
                    *work.reads.entry(read.sampler.name.to_string()).or_default() += 1;
                    work.unfiltered.extend(read.sampler.texels.then(|| read.sampler.name.to_string()));
                }
                _ => work.operations += self.get_cost(node),
            }
        }
        work
    }
}
