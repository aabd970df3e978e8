//! Writes new instructions, and runs a rewrite over a module.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::{Block, Constant, Function, Gl, Id, IdMap, ImageUse, Inst, Kind, Module, Op, Scalar, Storage, Type};
use crate::base::compile_error::Result;

/// What becomes of an instruction, after any that the rewrite added.
pub enum Rewrite {
    Keep,
    /// It goes, and its uses take this value.
    Replace(Id),
    Remove,
}

/// Appends instructions to a block. Dereferences to the module.
pub struct Builder<'a> {
    module: &'a mut Module,
    pub code: Vec<Inst>,
    /// During a rewrite: the function being rewritten.
    function: Option<Id>,
    line: Option<u32>,
}

impl Module {
    /// Offers each instruction to `rule`, in order and with earlier replacements applied. Functions that the
    /// rule adds get their turn too.
    pub fn rewrite(&mut self, mut rule: impl FnMut(&mut Builder, &mut Inst) -> Result<Rewrite>) -> Result<()> {
        let mut replacements: IdMap<Option<Id>> = self.values.filled(None);
        let mut next = 0;
        while let Some(function) = self.functions.get_mut(next) {
            let id = function.id;
            let mut blocks = std::mem::take(&mut function.blocks);
            for block in &mut blocks {
                let code = Vec::with_capacity(block.code.len());
                let mut builder = Builder { module: self, code, function: Some(id), line: None };
                for mut inst in block.code.drain(..) {
                    inst.replace_operands(|operand| *replacements.get(operand)?);
                    builder.line = inst.line;
                    match rule(&mut builder, &mut inst)? {
                        Rewrite::Keep => builder.code.push(inst),
                        Rewrite::Remove => {}
                        Rewrite::Replace(value) => *replacements.grow_to(inst.value()) = Some(value),
                    }
                }
                block.code = builder.code;
            }
            // The operand of a phi's back edge is defined after the phi.
            for block in &mut blocks {
                for phi in block.code.iter_mut().take_while(|inst| inst.op == Op::Phi) {
                    phi.replace_operands(|operand| *replacements.get(operand)?);
                }
            }
            self.functions[next].blocks = blocks;
            next += 1;
        }
        Ok(())
    }

    /// Adds a `void` function of one block.
    pub fn procedure(&mut self, parameters: &[Id], body: impl FnOnce(&mut Builder) -> Result<()>) -> Result<Id> {
        let id = self.add(Type::Void, Kind::Function(parameters.into()));
        let label = self.label();
        let mut builder = self.builder(None);
        body(&mut builder)?;
        builder.code.push(Inst::return_with(None));
        let blocks = vec![Block { label, code: builder.code }];
        self.functions.push(Function { id, blocks });
        Ok(id)
    }

    /// For instructions that the caller puts in place.
    pub fn builder(&mut self, line: Option<u32>) -> Builder<'_> {
        Builder { module: self, code: Vec::new(), function: None, line }
    }
}

impl Block {
    /// The block whose instructions `body` writes.
    pub fn build(module: &mut Module, label: Id, body: impl FnOnce(&mut Builder)) -> Self {
        let mut builder = module.builder(None);
        body(&mut builder);
        Self { label, code: builder.code }
    }
}

impl Builder<'_> {
    pub fn current_function(&self) -> Id {
        self.function.expect("only a rewrite asks")
    }

    fn with_literals(&mut self, op: Op, ty: Type, args: &[Id], literals: &[u32]) -> Id {
        let id = self.add(ty, Kind::Result);
        let inst = Inst::new(op, Some(id), args);
        self.code.push(Inst { literals: SmallVec::from(literals), line: self.line, ..inst });
        id
    }

    /// Arithmetic, with its operands in GLSL's order.
    pub fn op(&mut self, op: Op, ty: Type, args: &[Id]) -> Id {
        self.with_literals(op, ty, args, &[])
    }

    /// An instruction whose result has the type of its first argument.
    pub fn apply(&mut self, op: Op, args: &[Id]) -> Id {
        self.op(op, self.ty(args[0]).clone(), args)
    }

    /// A built-in function whose result has the type of its first argument.
    pub fn builtin(&mut self, function: Gl, args: &[Id]) -> Id {
        self.with_literals(Op::ExtInst, self.ty(args[0]).clone(), args, &[function as u32])
    }

    /// An instruction with no result.
    fn effect(&mut self, op: Op, args: &[Id]) {
        self.code.push(Inst { line: self.line, ..Inst::new(op, None, args) });
    }

    pub fn branch(&mut self, target: Id) {
        self.effect(Op::Branch, &[target]);
    }

    /// A branch that heads no construct, as a loop's test is.
    pub fn branch_if(&mut self, condition: Id, if_true: Id, if_false: Id) {
        self.effect(Op::BranchConditional, &[condition, if_true, if_false]);
    }

    /// Ends the header of an `if` with no `else`.
    pub fn begin_if(&mut self, condition: Id, body: Id, end: Id) {
        self.begin_if_else(condition, body, end, end);
    }

    pub fn begin_if_else(&mut self, condition: Id, if_true: Id, if_false: Id, end: Id) {
        self.effect(Op::SelectionMerge, &[end]);
        self.branch_if(condition, if_true, if_false);
    }

    /// Ends the header of a loop.
    pub fn begin_loop(&mut self, first: Id, next_round: Id, end: Id) {
        self.effect(Op::LoopMerge, &[end, next_round]);
        self.branch(first);
    }

    /// Adds 1 to an `int` variable.
    pub fn increment(&mut self, counter: Id) {
        let count = self.load(counter);
        let one = self.int(1);
        let next = self.apply(Op::IAdd, &[count, one]);
        self.store(counter, next);
    }

    /// A float scalar or vector times a scalar.
    pub fn scale(&mut self, value: Id, factor: Id) -> Id {
        let op = if self.ty(value).size() == 1 { Op::FMul } else { Op::VectorTimesScalar };
        self.apply(op, &[value, factor])
    }

    pub fn compare(&mut self, op: Op, left: Id, right: Id) -> Id {
        self.op(op, Type::BOOL, &[left, right])
    }

    pub fn select(&mut self, condition: Id, if_true: Id, if_false: Id) -> Id {
        self.op(Op::Select, self.ty(if_true).clone(), &[condition, if_true, if_false])
    }

    pub fn image(&mut self, op: Op, ty: Type, image: ImageUse) -> Id {
        let operands = [&[image.sampler], image.arguments, image.optional].concat();
        let mask = (!image.mask.is_empty()).then_some(image.mask.bits());
        self.with_literals(op, ty, &operands, mask.as_slice())
    }

    pub fn load(&mut self, pointer: Id) -> Id {
        self.apply(Op::Load, &[pointer])
    }

    pub fn store(&mut self, pointer: Id, value: Id) {
        self.effect(Op::Store, &[pointer, value]);
    }

    /// Loads the module's one global of this storage and type.
    pub fn load_global(&mut self, storage: Storage, ty: Type) -> Id {
        let variable = self.global(storage, ty);
        self.load(variable)
    }

    /// A pointer to a part of what `pointer` points to.
    pub fn part_pointer(&mut self, pointer: Id, index: u32) -> Id {
        let ty = self.ty(pointer).part(index);
        let index = self.int(index as i32);
        self.op(Op::AccessChain, ty, &[pointer, index])
    }

    /// The same for an element, a column or a component whose index is computed.
    pub fn element_pointer(&mut self, pointer: Id, index: Id) -> Id {
        self.op(Op::AccessChain, self.ty(pointer).part(0), &[pointer, index])
    }

    /// A component of a vector, by an index that is computed.
    pub fn pick(&mut self, vector: Id, index: Id) -> Id {
        self.op(Op::VectorExtractDynamic, self.ty(vector).part(0), &[vector, index])
    }

    /// A part of a value, at any depth.
    pub fn extract(&mut self, whole: Id, path: &[u32]) -> Id {
        let ty = path.iter().fold(self.ty(whole).clone(), |ty, &index| ty.part(index));
        self.with_literals(Op::CompositeExtract, ty, &[whole], path)
    }

    /// A copy of `whole` with `part` at `path`.
    pub fn insert(&mut self, part: Id, whole: Id, path: &[u32]) -> Id {
        self.with_literals(Op::CompositeInsert, self.ty(whole).clone(), &[part, whole], path)
    }

    /// Two or more components of a vector.
    pub fn swizzle(&mut self, vector: Id, components: &[u32]) -> Id {
        let scalar = self.ty(vector).scalar().expect("only vectors have components");
        self.with_literals(
            Op::VectorShuffle,
            Type::Vector(scalar, components.len() as u32),
            &[vector, vector],
            components,
        )
    }

    /// A part of a value. A scalar is its own part.
    pub fn part(&mut self, value: Id, index: u32) -> Id {
        match (self.ty(value), self.as_constant(value)) {
            (Type::Vector(_, 1), _) => value,
            (_, Some(Constant::Composite(parts))) => parts[index as usize],
            _ => self.extract(value, &[index]),
        }
    }

    pub fn parts(&mut self, value: Id) -> Vec<Id> {
        (0..self.ty(value).size()).map(|index| self.part(value, index)).collect()
    }

    pub fn construct(&mut self, ty: Type, parts: &[Id]) -> Id {
        match (&ty, parts) {
            (Type::Vector(..), &[only]) => only,
            _ => self.op(Op::CompositeConstruct, ty, parts),
        }
    }

    /// The components of a vector from `first`.
    pub fn slice(&mut self, vector: Id, first: u32, count: u32) -> Id {
        if count == 1 {
            self.part(vector, first)
        } else if count < self.ty(vector).size() {
            self.swizzle(vector, &Vec::from_iter(first..first + count))
        } else {
            vector
        }
    }

    /// Cuts a vector to `size`, or fills it up as OpenGL does: with 0, and 1 in the fourth place.
    pub fn resize(&mut self, vector: Id, size: u32) -> Id {
        let &Type::Vector(scalar, own) = self.ty(vector) else { unreachable!("only vectors are resized") };
        if size <= own {
            return self.slice(vector, 0, size);
        }
        let one = if scalar == Scalar::Float { 1f32.to_bits() } else { 1 };
        let mut parts = vec![vector];
        parts.extend((own..size).map(|index| self.vector(scalar, &[if index == 3 { one } else { 0 }])));
        self.construct(Type::Vector(scalar, size), &parts)
    }

    /// Converts a scalar or vector as a GLSL constructor does.
    pub fn convert(&mut self, value: Id, to: Scalar) -> Id {
        let from = self.ty(value).clone();
        let op = match (from.scalar().expect("only vectors are converted"), to) {
            (from, to) if from == to => return value,
            (Scalar::Float, Scalar::Int) => Op::ConvertFToS,
            (Scalar::Float, Scalar::Uint) => Op::ConvertFToU,
            (Scalar::Int, Scalar::Float) => Op::ConvertSToF,
            (Scalar::Uint, Scalar::Float) => Op::ConvertUToF,
            (Scalar::Bool, _) | (_, Scalar::Bool) => unreachable!("booleans are selected, not converted"),
            _ => Op::Bitcast,
        };
        if let (Op::ConvertSToF, Some(bits)) = (op, self.bits(value)) {
            return self.floats(&bits.iter().map(|&bits| bits as i32 as f32).collect::<Vec<_>>());
        }
        self.op(op, from.with_scalar(to), &[value])
    }

    /// Calls a function with values, which are copied for any parameter that it takes by reference.
    pub fn call(&mut self, function: Id, values: &[Id]) -> Id {
        let mut arguments = Vec::with_capacity(values.len());
        for (parameter, value) in self.passed(function, values) {
            let needs_copy = self.is_reference(parameter) && *self.ty(value) != Type::Sampler;
            arguments.push(if needs_copy { self.local_copy(value) } else { value });
        }
        self.call_directly(function, &arguments)
    }

    /// Calls a function with a pointer for each parameter that it takes by reference.
    pub fn call_directly(&mut self, function: Id, arguments: &[Id]) -> Id {
        let operands: SmallVec<Id, 8> = [function].into_iter().chain(arguments.iter().copied()).collect();
        self.apply(Op::FunctionCall, &operands)
    }

    /// A new variable that holds a value.
    pub fn local_copy(&mut self, value: Id) -> Id {
        let copy = self.local_like(value);
        self.store(copy, value);
        copy
    }

    pub fn local_like(&mut self, value: Id) -> Id {
        let ty = self.ty(value).clone();
        self.variable(Storage::Local, ty)
    }
}

impl Deref for Builder<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}
