//! Taint analysis of each sampler's channels, one component at a time. It reads inlined SSA form, and changes nothing.
//!
//! It is flow-insensitive for the variables and calls that remain, so there it may find a use that cannot happen.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{PerStage, Stage};
use crate::ir::{BuiltIn, Component, DefUse, Gl, Id, IdMap, Inst, InstIndex, Memory, Module, Op, Storage, Type, View};
use crate::model::{ALL_CHANNELS, AlphaUse, ChannelUse};

const ALPHA: usize = 3;

/// What has gone into one component.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origins {
    /// Four bits for each sampler, one for each of its channels that has.
    samplers: u128,
    /// The constant 1 has.
    has_one: bool,
    /// It may be something else than a copy of those.
    is_other: bool,
    has_uniform: bool,
    /// An attribute or a varying has.
    has_input: bool,
}

/// One for each component of a vector. In any other value, all four are the same.
type Components = [Origins; 4];

impl Origins {
    const OTHER: Self = Self { samplers: 0, has_one: false, is_other: true, has_uniform: false, has_input: false };

    fn join(self, other: Self) -> Self {
        Self {
            samplers: self.samplers | other.samplers,
            has_one: self.has_one || other.has_one,
            is_other: self.is_other || other.is_other,
            has_uniform: self.has_uniform || other.has_uniform,
            has_input: self.has_input || other.has_input,
        }
    }

    fn of_any(components: Components) -> Self {
        components.into_iter().fold(Self::default(), Self::join)
    }
}

pub fn find_alpha_use(stages: &PerStage<Module>) -> AlphaUse {
    let mut alpha = AlphaUse::default();
    for module in stages.both() {
        let def_use = DefUse::new(module);
        let mut analysis = TaintAnalysis::new(module, &def_use);
        analysis.run_to_fixed_point();
        let mut read = analysis.in_conditions;
        for (variable, storage) in module.used_variables() {
            let Storage::Output(slot) = storage else { continue };
            let mut written = analysis.values[variable];
            alpha.leaves_pixels |= slot.builtin == Some(BuiltIn::Position) && Origins::of_any(written).has_uniform;
            if module.stage == Stage::Fragment && module.ty(variable).size() == 4 {
                let own = std::mem::take(&mut written[ALPHA]);
                alpha.in_own = analysis.list_sampler_names(own);
                alpha.is_copy = !own.is_other && own != Origins::default();
            }
            read = read.join(Origins::of_any(written));
        }
        alpha.read.extend(analysis.list_sampler_names(read));
        alpha.leaves_pixels |= module.code().any(|inst| inst.op == Op::Kill);
    }
    alpha.is_copy &= !alpha.leaves_pixels;
    alpha
}

/// One for each sampler's name.
pub fn find_channel_uses(stages: &PerStage<Module>) -> Vec<ChannelUse> {
    let mut uses: BTreeMap<String, [u8; 4]> = BTreeMap::new();
    for module in stages.both() {
        let def_use = DefUse::new(module);
        let mut analysis = TaintAnalysis::new(module, &def_use);
        analysis.run_to_fixed_point();
        let mut by_output = [analysis.in_conditions; 4];
        for (variable, _) in module.used_variables().into_iter().filter(|(_, own)| matches!(own, Storage::Output(_))) {
            let written = analysis.values[variable];
            let written = if module.stage == Stage::Fragment { written } else { [Origins::of_any(written); 4] };
            by_output = std::array::from_fn(|channel| by_output[channel].join(written[channel]));
        }
        for (index, (_, name)) in analysis.samplers.iter().enumerate() {
            let masks = uses.entry(name.clone()).or_default();
            for (mask, origins) in masks.iter_mut().zip(by_output) {
                *mask |= (origins.samplers >> get_first_bit(index)) as u8 & ALL_CHANNELS;
            }
        }
    }
    uses.into_iter().map(|(sampler, by_output)| ChannelUse { sampler, by_output }).collect()
}

/// The components of a vertex stage's outputs that are the same at every vertex. An aggregate has all four, or none.
pub fn find_uniform_outputs(vertex: &Module) -> BTreeSet<Component> {
    let def_use = DefUse::new(vertex);
    let mut analysis = TaintAnalysis::new(vertex, &def_use);
    analysis.run_to_fixed_point();
    let outputs = vertex.used_variables().into_iter().filter(|(_, storage)| matches!(storage, Storage::Output(_)));
    let components = outputs.flat_map(|(variable, _)| (0..4).map(move |index| (variable, index)));
    let depends_on_input = |&(variable, index): &Component| {
        analysis.values[variable][index as usize].join(analysis.in_conditions).has_input
    };
    components.filter(|component| !depends_on_input(component)).collect()
}

fn get_first_bit(sampler_index: usize) -> usize {
    4 * sampler_index.min(31)
}

struct TaintAnalysis<'a> {
    module: &'a Module,
    def_use: &'a DefUse<'a>,
    memory: Memory,
    /// Each with its name. Those past the last bit share it.
    samplers: Vec<(Id, String)>,
    /// A variable has all that was stored in it, and a function all that it returns.
    values: IdMap<Components>,
    /// For a pointer to one component of a variable that is a vector.
    component_of: IdMap<Option<usize>>,
    /// What decides a branch or an index.
    in_conditions: Origins,
    /// The first pass has reached this many instructions. The others need no entry in `worklist`.
    visited_count: usize,
    worklist: BTreeSet<InstIndex>,
}

impl<'a> TaintAnalysis<'a> {
    fn new(module: &'a Module, def_use: &'a DefUse<'a>) -> Self {
        let name_of = |(variable, storage)| match storage {
            Storage::Sampler(sampler) => Some((variable, sampler.name.to_string())),
            _ => None,
        };
        Self {
            module,
            def_use,
            memory: Memory::new(module),
            samplers: module.used_variables().into_iter().filter_map(name_of).collect(),
            values: module.values.map(|id, _| get_initial_origins(module, id)),
            component_of: module.values.filled(None),
            in_conditions: Origins::default(),
            visited_count: 0,
            worklist: BTreeSet::new(),
        }
    }

    /// Those whose alpha is among `origins`.
    fn list_sampler_names(&self, origins: Origins) -> Vec<String> {
        let chosen = self
            .samplers
            .iter()
            .enumerate()
            .filter(|&(index, _)| origins.samplers >> (get_first_bit(index) + ALPHA) & 1 == 1);
        chosen.map(|(_, (_, name))| name.clone()).collect()
    }

    fn run_to_fixed_point(&mut self) {
        for index in 0..self.def_use.sites().len() {
            self.visited_count = index + 1;
            self.transfer(index);
        }
        while let Some(index) = self.worklist.pop_first() {
            self.transfer(index);
        }
    }

    fn add(&mut self, id: Id, components: Components) {
        let joined = std::array::from_fn(|at| self.values[id][at].join(components[at]));
        if std::mem::replace(&mut self.values[id], joined) != joined {
            self.enqueue_users(id);
            // A call copies what the callee wrote to a parameter back to its argument.
            if self.module.is_reference(id)
                && let Some(user) = self.def_use.users(id).next()
            {
                self.enqueue_users(self.module.functions[user.function].id);
            }
        }
    }

    /// For a variable, that includes the users of the pointers into it.
    fn enqueue_users(&mut self, id: Id) {
        let def_use = self.def_use;
        for &user in def_use.user_indices(id) {
            if user >= self.visited_count {
                break;
            }
            self.worklist.insert(user);
            let inst = def_use.sites()[user].inst;
            if inst.op == Op::AccessChain {
                self.enqueue_users(inst.value());
            }
        }
    }

    fn join_components(&self, id: Id) -> Origins {
        Origins::of_any(self.values[id])
    }

    /// What a result of this value's type has of `components`.
    fn fit_to_type(&self, id: Id, components: Components) -> Components {
        match *self.module.ty(id) {
            Type::Vector(_, size @ 2..) => {
                std::array::from_fn(|at| if at < size as usize { components[at] } else { Origins::default() })
            }
            _ => [Origins::of_any(components); 4],
        }
    }

    fn load(&self, pointer: Id) -> Components {
        let whole = self.values[self.memory.root(pointer)];
        self.component_of[pointer].map_or(whole, |at| [whole[at]; 4])
    }

    fn store(&mut self, pointer: Id, value: Components) {
        let root = self.memory.root(pointer);
        let mut stored = if root == pointer { value } else { [Origins::of_any(value); 4] };
        if let Some(only) = self.component_of[pointer] {
            stored = std::array::from_fn(|at| if at == only { stored[at] } else { Origins::default() });
        }
        self.add(root, stored);
    }

    fn transfer(&mut self, index: InstIndex) {
        let site = self.def_use.sites()[index];
        let (function, inst) = (self.module.functions[site.function].id, site.inst);
        match inst.view() {
            View::Store { pointer, value } => self.store(pointer, self.values[value]),
            View::Return { value: Some(value) } => self.add(function, self.values[value]),
            View::BranchIf { condition, .. } | View::Switch { selector: condition, .. } => {
                self.in_conditions = self.in_conditions.join(self.join_components(condition));
            }
            View::Access { base, indices } => {
                let is_in_vector = self.memory.root(base) == base && self.module.ty(base).scalar().is_some();
                let component = self.module.common_bits(indices[0]).filter(|_| is_in_vector);
                self.component_of[inst.value()] = component.map(|at| at as usize);
                self.in_conditions =
                    indices.iter().fold(self.in_conditions, |all, &index| all.join(self.join_components(index)));
            }
            View::Call { callee, arguments } => {
                for (parameter, argument) in self.module.passed(callee, arguments) {
                    self.add(parameter, self.load(argument));
                    if self.memory.write_count(parameter) > 0 {
                        self.store(argument, self.values[parameter]);
                    }
                }
                self.add(inst.value(), self.values[callee]);
            }
            _ => {
                if let Some(result) = inst.result {
                    self.add(result, self.fit_to_type(result, self.evaluate(inst)));
                }
            }
        }
    }

    fn evaluate(&self, inst: &Inst) -> Components {
        let is_vector = |id: Id| self.module.ty(id).scalar().is_some();
        let operands = inst.operands();
        let in_order = || {
            let components = |&id: &Id| self.values[id].into_iter().take(self.module.ty(id).size() as usize);
            operands.iter().flat_map(components).collect::<Vec<_>>()
        };
        let at_each =
            |origins: &dyn Fn(usize) -> Option<Origins>| std::array::from_fn(|at| origins(at).unwrap_or_default());
        let of_all = operands.iter().fold(Origins::OTHER, |all, &operand| all.join(self.join_components(operand)));
        match inst.view() {
            View::Load { pointer } => self.load(pointer),
            View::Extract { whole, path: &[at] } if is_vector(whole) => [self.values[whole][at as usize]; 4],
            View::Insert { part, whole, path: &[index] } if is_vector(whole) => at_each(&|at| {
                Some(if at == index as usize { self.join_components(part) } else { self.values[whole][at] })
            }),
            // An aggregate is one set of origins, so a copy into or out of it adds nothing.
            View::Insert { .. } | View::Extract { .. } => {
                [operands.iter().fold(Origins::default(), |all, &operand| all.join(self.join_components(operand))); 4]
            }
            View::Phi { incoming } => {
                at_each(&|at| incoming.iter().map(|&[value, _]| self.values[value][at]).reduce(Origins::join))
            }
            View::Construct { .. } if is_vector(inst.value()) => at_each(&|at| in_order().get(at).copied()),
            View::Shuffle { components } => at_each(&|at| in_order().get(*components.get(at)? as usize).copied()),
            View::Image(image) => {
                let index = self.samplers.iter().position(|(variable, _)| *variable == image.sampler);
                let with_channel = |channel: usize| {
                    let own = index.map_or(0, |index| 1 << (get_first_bit(index) + channel));
                    Origins { samplers: own | of_all.samplers, ..of_all }
                };
                match inst.op {
                    Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQueryLod => [of_all; 4],
                    Op::ImageGather => {
                        [with_channel(self.module.common_bits(image.arguments[1]).map_or(0, |own| own as usize % 4)); 4]
                    }
                    _ => {
                        let alpha = Origins { samplers: with_channel(ALPHA).samplers, ..Origins::default() };
                        [with_channel(0), with_channel(1), with_channel(2), alpha]
                    }
                }
            }
            _ if self.works_by_component(inst) => at_each(&|at| {
                Some(operands.iter().fold(Origins::OTHER, |all, &operand| all.join(self.values[operand][at])))
            }),
            _ => [of_all; 4],
        }
    }

    fn works_by_component(&self, inst: &Inst) -> bool {
        use Gl::{Cross, FaceForward, Normalize, Reflect, Refract};
        let mixes = matches!(inst.function(), Some(Cross | FaceForward | Normalize | Reflect | Refract));
        let has_vectors_only = inst.ids().all(|id| self.module.ty(id).scalar().is_some());
        let keeps_size =
            inst.operands().iter().all(|&id| self.module.ty(id).size() <= self.module.ty(inst.value()).size());
        has_vectors_only && keeps_size && !mixes
    }
}

fn get_initial_origins(module: &Module, id: Id) -> Components {
    let constant = module.initializer(id).unwrap_or(id);
    let one = Origins { has_one: true, ..Origins::default() };
    let of_bits = |bits: u32| if bits == 1f32.to_bits() { one } else { Origins::OTHER };
    match (module.bits(constant), module.storage(id)) {
        (Some(bits), _) => std::array::from_fn(|at| of_bits(bits[at.min(bits.len() - 1)])),
        (None, Some(Storage::Input(_))) => [Origins { has_input: true, ..Origins::OTHER }; 4],
        (None, Some(Storage::Uniform(_))) => [Origins { has_uniform: true, ..Origins::OTHER }; 4],
        (None, _) if module.is_constant(constant) => [Origins::OTHER; 4],
        (None, _) => Components::default(),
    }
}
