//! The functions that load or store at a computed index, with only constant indices and counted loops.

use crate::ir::{Block, CountedLoop, Function, Id, Inst, Kind, Module, Op, Storage, Type};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    /// A constant array. No variable holds it, so it takes no registers.
    Table(Id),
    Global(Id),
    /// A function's own variable, which is passed to the accessor.
    Passed(Type),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Load,
    Store,
}

/// What one function does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Accessor {
    pub root: Root,
    /// `None` for an index that it is given.
    pub indices: Vec<Option<u32>>,
    pub action: Action,
}

impl Accessor {
    /// Adds the function to the module.
    pub fn write(&self, module: &mut Module) -> Id {
        let root = match &self.root {
            Root::Table(id) | Root::Global(id) => *id,
            Root::Passed(ty) => module.add(ty.clone(), Kind::Parameter { by_reference: true }),
        };
        let mut parameters = Vec::from_iter(matches!(self.root, Root::Passed(_)).then_some(root));
        let mut element = module.ty(root).clone();
        let mut steps = Vec::new();
        for &index in &self.indices {
            steps.push(index.map(Step::Fixed).unwrap_or_else(|| {
                let wanted = module.add(Type::INT, Kind::Parameter { by_reference: false });
                parameters.push(wanted);
                Step::Given { wanted, count: element.size() }
            }));
            element = element.part(index.unwrap_or(0));
        }

        let (name, result, blocks) = match (&self.root, self.action) {
            (Root::Table(_), _) => {
                let first = module.label();
                ("table_at", element, look_up(module, first, root, &steps))
            }
            (_, Action::Load) => {
                let found = module.variable(Storage::Local, element.clone());
                ("load_at", element, search(module, root, &steps, Action::Load, found))
            }
            (_, Action::Store) => {
                let value = module.add(element, Kind::Parameter { by_reference: false });
                parameters.push(value);
                ("store_at", Type::Void, search(module, root, &steps, Action::Store, value))
            }
        };
        let id = module.add(result, Kind::Function(parameters.into()));
        module.set_name(id, name);
        module.functions.push(Function { id, blocks });
        id
    }
}

#[derive(Clone, Copy)]
enum Step {
    Fixed(u32),
    /// The parameter `wanted` picks one of `count` parts.
    Given {
        wanted: Id,
        count: u32,
    },
}

/// Blocks that return a part of a constant.
fn look_up(module: &mut Module, label: Id, constant: Id, steps: &[Step]) -> Vec<Block> {
    match *steps {
        [] => vec![Block { label, code: vec![Inst::return_with(Some(constant))] }],
        [Step::Fixed(index), ref rest @ ..] => {
            let part = module.builder(None).part(constant, index);
            look_up(module, label, part, rest)
        }
        [Step::Given { wanted, .. }, ref rest @ ..] => {
            let parts = module.builder(None).parts(constant);
            bisect(module, label, wanted, 0, &parts, rest)
        }
    }
}

/// `parts` are those from the index `first`.
fn bisect(module: &mut Module, label: Id, wanted: Id, first: usize, parts: &[Id], rest: &[Step]) -> Vec<Block> {
    if parts.iter().all(|&part| part == parts[0]) {
        return look_up(module, label, parts[0], rest);
    }
    let (lower_parts, upper_parts) = parts.split_at(parts.len() / 2);
    let middle = first + lower_parts.len();
    let [lower, upper] = [(); 2].map(|()| module.label());
    let mut blocks = vec![Block::build(module, label, |b| {
        let middle = b.int(middle as i32);
        let is_lower = b.compare(Op::SLessThan, wanted, middle);
        b.begin_if(is_lower, lower, upper);
    })];
    blocks.extend(bisect(module, lower, wanted, first, lower_parts, rest));
    blocks.extend(bisect(module, upper, wanted, middle, upper_parts, rest));
    blocks
}

/// One loop for each given index, each inside the one before. `value` is the variable to load into, or what to store.
fn search(module: &mut Module, root: Id, steps: &[Step], action: Action, value: Id) -> Vec<Block> {
    let mut loops = Vec::new();
    let innermost = module.label();
    let mut blocks = vec![Block::build(module, innermost, |b| {
        let pointer = steps.iter().fold(root, |pointer, step| match *step {
            Step::Fixed(index) => b.part_pointer(pointer, index),
            Step::Given { wanted, count } => {
                let counted = CountedLoop::new(b);
                let index = b.load(counted.counter);
                loops.push(Search { counted, count, wanted });
                b.element_pointer(pointer, index)
            }
        });
        match action {
            Action::Load => {
                let found = b.load(pointer);
                b.store(value, found);
            }
            Action::Store => b.store(pointer, value),
        }
    })];
    for search in loops.iter().rev() {
        blocks = search.around(module, blocks);
    }
    let mut b = module.builder(None);
    let result = (action == Action::Load).then(|| b.load(value));
    b.code.push(Inst::return_with(result));
    blocks.last_mut().expect("a block").code.extend(b.code);
    blocks
}

/// The loop that counts up to one index.
struct Search {
    counted: CountedLoop,
    count: u32,
    wanted: Id,
}

impl Search {
    /// Runs `found` in the round of the wanted index, and then leaves. The last block of both lists has no terminator.
    fn around(&self, module: &mut Module, mut found: Vec<Block>) -> Vec<Block> {
        let counted = &self.counted;
        let [first, not_found] = [(); 2].map(|()| module.label());
        let mut blocks = vec![Block { label: first, code: vec![counted.start(module), Inst::branch(counted.header)] }];
        blocks.extend(counted.head(module, self.count as i32));
        blocks.push(Block::build(module, counted.body, |b| {
            let round = b.load(counted.counter);
            let is_wanted = b.compare(Op::IEqual, round, self.wanted);
            b.begin_if(is_wanted, found[0].label, not_found);
        }));
        found.last_mut().expect("a block").code.push(Inst::branch(counted.end));
        blocks.append(&mut found);
        blocks.push(Block::build(module, not_found, |b| b.branch(counted.next_round)));
        blocks.push(counted.tail(module));
        blocks.push(Block { label: counted.end, code: Vec::new() });
        blocks
    }
}
