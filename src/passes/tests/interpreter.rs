//! Executes a fragment stage of integer code, as an oracle that shares no analysis with the passes.

use rustc_hash::FxHashMap;

use crate::ir::{Constant, Id, Inst, Module, Op, Storage, Type, View, evaluate};

/// What a variable holds before its first store, so that a missing initialization changes the result.
const UNINITIALIZED_BITS: u32 = 0x5a5a_5a5a;
const MAX_BLOCKS_PER_CALL: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(u32),
    Composite(Vec<Self>),
    Pointer { variable: Id, path: Vec<u32> },
}

impl Value {
    fn filled(ty: &Type, bits: u32) -> Self {
        match ty {
            Type::Vector(_, 1) => Self::Scalar(bits),
            _ => Self::Composite((0..ty.size()).map(|index| Self::filled(&ty.part(index), bits)).collect()),
        }
    }

    fn to_scalars(&self) -> Vec<u32> {
        match self {
            Self::Scalar(bits) => vec![*bits],
            Self::Composite(parts) => parts.iter().flat_map(Self::to_scalars).collect(),
            Self::Pointer { .. } => panic!("a pointer is used as a value"),
        }
    }

    fn from_scalars(scalars: impl IntoIterator<Item = u32>) -> Self {
        let mut parts = Vec::from_iter(scalars.into_iter().map(Self::Scalar));
        if parts.len() == 1 { parts.remove(0) } else { Self::Composite(parts) }
    }

    fn part_mut(&mut self, path: &[u32]) -> &mut Self {
        path.iter().fold(self, |whole, &index| match whole {
            Self::Composite(parts) => &mut parts[index as usize],
            other => panic!("{other:?} has no part {index}"),
        })
    }
}

struct Discarded;

struct Interpreter<'a> {
    module: &'a Module,
    values: FxHashMap<Id, Value>,
    memory: FxHashMap<Id, Value>,
}

/// Runs `module` with `input` in its input variable. Returns its output, or `None` if it discards.
pub fn execute(module: &Module, input: [u32; 4]) -> Option<Value> {
    let mut interpreter = Interpreter { module, values: FxHashMap::default(), memory: FxHashMap::default() };
    let mut output = None;
    for (variable, storage) in module.used_variables() {
        let value = match (&storage, module.initializer(variable)) {
            (Storage::Input(_), _) => Value::from_scalars(input),
            (_, Some(constant)) => interpreter.get_value(constant),
            (_, None) => Value::filled(module.ty(variable), UNINITIALIZED_BITS),
        };
        interpreter.memory.insert(variable, value);
        interpreter.values.insert(variable, Value::Pointer { variable, path: Vec::new() });
        output = output.or(matches!(storage, Storage::Output(_)).then_some(variable));
    }
    interpreter.call_function(module.entry).ok()?;
    interpreter.memory.remove(&output?)
}

impl Interpreter<'_> {
    fn get_value(&self, id: Id) -> Value {
        match self.module.as_constant(id) {
            Some(Constant::Bits(bits)) => Value::Scalar(*bits),
            Some(Constant::Composite(parts)) => Value::Composite(parts.iter().map(|&id| self.get_value(id)).collect()),
            _ => self.values[&id].clone(),
        }
    }

    fn get_scalar(&self, id: Id) -> u32 {
        self.get_value(id).to_scalars()[0]
    }

    fn dereference(&mut self, pointer: Id) -> &mut Value {
        let Value::Pointer { variable, path } = self.get_value(pointer) else { panic!("{pointer:?} is no pointer") };
        self.memory.get_mut(&variable).unwrap().part_mut(&path)
    }

    fn call_function(&mut self, id: Id) -> Result<Value, Discarded> {
        let blocks = &self.module.functions.iter().find(|function| function.id == id).unwrap().blocks;
        let mut block = &blocks[0];
        for _ in 0..MAX_BLOCKS_PER_CALL {
            for inst in block.code.iter().filter(|inst| inst.op != Op::Phi) {
                if let View::Store { pointer, value } = inst.view() {
                    *self.dereference(pointer) = self.get_value(value);
                } else if let Some(result) = inst.result {
                    let value = self.compute_result(inst)?;
                    self.values.insert(result, value);
                }
            }
            let target = match block.terminator().view() {
                View::Branch { target } => target,
                View::BranchIf { condition, if_true, if_false } => {
                    if self.get_scalar(condition) != 0 {
                        if_true
                    } else {
                        if_false
                    }
                }
                View::Switch { selector, default, cases, labels } => cases
                    .iter()
                    .position(|&case| case == self.get_scalar(selector))
                    .map_or(default, |index| labels[index]),
                View::Return { value } => return Ok(value.map_or(Value::Scalar(0), |id| self.get_value(id))),
                _ if block.terminator().op == Op::Kill => return Err(Discarded),
                _ => panic!("execution reached an unreachable block"),
            };
            let predecessor = block.label;
            block = blocks.iter().find(|block| block.label == target).unwrap();
            // The phis of a block read their operands simultaneously.
            let phi_values = Vec::from_iter(block.code.iter().filter_map(|inst| {
                let View::Phi { incoming } = inst.view() else { return None };
                let [value, _] = incoming.iter().find(|[_, label]| *label == predecessor).unwrap();
                Some((inst.value(), self.get_value(*value)))
            }));
            self.values.extend(phi_values);
        }
        panic!("no return within {MAX_BLOCKS_PER_CALL} blocks:\n{}", self.module)
    }

    fn compute_result(&mut self, inst: &Inst) -> Result<Value, Discarded> {
        let concatenate = |ids: &[Id]| Vec::from_iter(ids.iter().flat_map(|&id| self.get_value(id).to_scalars()));
        Ok(match inst.view() {
            View::Load { pointer } => self.dereference(pointer).clone(),
            View::Access { base, indices } => {
                let Value::Pointer { variable, path } = self.get_value(base) else { panic!("{base:?} is no pointer") };
                Value::Pointer { variable, path: [path, concatenate(indices)].concat() }
            }
            View::Call { callee, arguments } => {
                for (parameter, argument) in self.module.passed(callee, arguments) {
                    self.values.insert(parameter, self.get_value(argument));
                }
                self.call_function(callee)?
            }
            View::Construct { parts } if self.module.result_type(inst).scalar().is_some() => {
                Value::from_scalars(concatenate(parts))
            }
            View::Construct { parts } => Value::Composite(parts.iter().map(|&id| self.get_value(id)).collect()),
            View::Extract { whole, path } => self.get_value(whole).part_mut(path).clone(),
            View::Insert { part, whole, path } => {
                let mut copy = self.get_value(whole);
                *copy.part_mut(path) = self.get_value(part);
                copy
            }
            View::Shuffle { components } => {
                let scalars = concatenate(inst.operands());
                Value::from_scalars(components.iter().map(|&index| scalars[index as usize]))
            }
            View::Select { condition, if_true, if_false } => {
                self.get_value(if self.get_scalar(condition) != 0 { if_true } else { if_false })
            }
            _ => {
                let scalars = concatenate(inst.operands());
                let [left, right] = [scalars[0], scalars[scalars.len() - 1]];
                Value::Scalar(match inst.op {
                    Op::LogicalAnd => left & right,
                    Op::LogicalOr => left | right,
                    op => evaluate(inst.operation(), left, right).unwrap_or_else(|| panic!("cannot evaluate {op:?}")),
                })
            }
        })
    }
}
