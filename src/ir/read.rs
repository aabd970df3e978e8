//! From glslang's words to a [`Module`].

use std::rc::Rc;

use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, Dim, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Block, Constant, Function, Gl, Id, IdMap, Inst, Kind, Module, Op, SamplerName, Scalar, Slot, Storage, Type,
    UniformName, View, fold,
};
use crate::base::Stage;
use crate::base::compile_error::{CompileError, Result};
use crate::model::{Feed, Semantic, Switch};

/// What a language means by the names in a shader, and what it would call the uniforms that a pass may add.
pub trait Naming {
    fn semantic(&self, uniform: &str, ty: &Type) -> Semantic;

    fn texture_size_name(&self, sampler: &str) -> String;

    fn target_size_name(&self) -> &str;

    fn feed(&self) -> Feed {
        Feed::Quad
    }

    /// Whether an element of an array of samplers, at a constant index, is a texture by the name `array[index]`.
    fn has_sampler_arrays(&self) -> bool {
        false
    }

    /// The switch that a specialisation constant stands for. Any other keeps its default value.
    fn switch(&self, _constant_id: u32) -> Option<Switch> {
        None
    }
}

const SAMPLER_ARRAY: Type = Type::Foreign("an array of samplers");

struct Reader<'a> {
    naming: &'a dyn Naming,
    module: Module,
    line: Option<u32>,
    /// What each id stands for: itself, or a loaded sampler, a block's member, a repeated constant.
    aliases: IdMap<Id>,
    declared: Declared,
    /// Of the function being read.
    parameters: Vec<Id>,
}

/// What the instructions before the code say.
#[derive(Default)]
struct Declared {
    pointees: FxHashMap<Id, Id>,
    interface_blocks: FxHashSet<Id>,
    /// By variable, or by struct type and member.
    slots: FxHashMap<(Id, Option<u32>), Slot>,
    member_names: FxHashMap<(Id, u32), Rc<str>>,
    /// With their block types. Each member becomes a variable when it is first used.
    block_variables: FxHashMap<Id, (Id, StorageClass)>,
    switches: FxHashMap<Id, Switch>,
}

impl Module {
    pub fn read(stage: Stage, words: &[u32], naming: &dyn Naming) -> Result<Self> {
        let module = Self {
            stage,
            feed: naming.feed(),
            // Until `OpEntryPoint` is read.
            entry: Id::of_word(1),
            functions: Vec::new(),
            values: IdMap::default(),
            target_size_name: naming.target_size_name().into(),
            has_declaration_order: false,
            constants: FxHashMap::default(),
            globals: FxHashMap::default(),
            imports: FxHashMap::default(),
        };
        let declared = Declared::default();
        let mut reader =
            Reader { naming, module, line: None, aliases: IdMap::default(), declared, parameters: Vec::new() };
        rspirv::binary::parse_words(words, &mut reader).map_err(CompileError::internal)?;
        Ok(reader.module)
    }
}

impl Consumer for Reader<'_> {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.module.values.grow_to(Id::of_word(header.bound - 1));
        self.aliases = self.module.values.map(|id, _| id);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        let op = instruction.class.opcode;
        let inst = self.decode(&instruction);
        if let Some(ty) = instruction.result_type {
            self.module.values[inst.value()].ty = self.module.ty(Id::of_word(ty)).clone();
        }
        if let Some(result) = inst.result.filter(|_| op.is_type()) {
            self.module.values[result].ty = self.read_type(&inst, &instruction.operands);
        } else if op == Op::SpecConstantOp {
            let unknown = Type::Foreign("this arithmetic on a specialisation constant");
            self.aliases[inst.value()] =
                fold(&mut self.module, &inst).unwrap_or_else(|| self.module.filled(&unknown, 0));
        } else if op.is_constant() || op == Op::Undef {
            self.aliases[inst.value()] = self.read_constant(&inst);
        } else {
            self.read_other(inst, &instruction);
        }
        ParseAction::Continue
    }
}

impl Reader<'_> {
    fn decode(&self, instruction: &Instruction) -> Inst {
        let result = instruction.result_id.map(Id::of_word);
        let mut inst = Inst { line: self.line, ..Inst::new(instruction.class.opcode, result, &[]) };
        for operand in &instruction.operands {
            match *operand {
                Operand::IdRef(word) => inst.operands.push(self.aliases[Id::of_word(word)]),
                Operand::LiteralBit32(word) | Operand::LiteralExtInstInteger(word) => inst.literals.push(word),
                Operand::LiteralSpecConstantOpInteger(operation) => inst.op = operation,
                Operand::ImageOperands(mask) => inst.literals.push(mask.bits()),
                _ => {}
            }
        }
        inst
    }

    fn read_type(&mut self, inst: &Inst, raw: &[Operand]) -> Type {
        let part = |index: usize| self.module.ty(inst.operands[index]).clone();
        match (inst.op, &inst.literals[..]) {
            (Op::TypeVoid | Op::TypeFunction, _) => Type::Void,
            (Op::TypeBool, _) => Type::BOOL,
            (Op::TypeInt, [32, 0]) => Type::Vector(Scalar::Uint, 1),
            (Op::TypeInt, [32, _]) => Type::INT,
            (Op::TypeInt, _) => Type::Foreign("an integer that is not 32 bits wide"),
            (Op::TypeFloat, [32]) => Type::FLOAT,
            (Op::TypeFloat, [64]) => Type::Foreign("`double`"),
            (Op::TypeFloat, _) => Type::Foreign("`float16_t`"),
            (Op::TypeVector, &[size]) => part(0).scalar().map_or(part(0), |scalar| Type::Vector(scalar, size)),
            (Op::TypeMatrix, &[columns]) => match part(0) {
                Type::Vector(_, rows) => Type::Matrix { columns, rows },
                foreign => foreign,
            },
            (Op::TypeArray, _) => match self.module.common_bits(inst.operands[1]) {
                Some(_) if part(0) == Type::Sampler => SAMPLER_ARRAY,
                Some(length) => Type::Array(part(0).into(), length),
                // The length is foreign.
                None => part(1),
            },
            (Op::TypeStruct, _) => Type::Struct((0..inst.operands.len()).map(part).collect()),
            // The type of an image instruction's result tells an integer sampler from a float one.
            (Op::TypeImage, [0, 0, 0, 1]) if raw[1] == Operand::Dim(Dim::Dim2D) => Type::Sampler,
            (Op::TypeImage | Op::TypeSampler, _) => Type::Foreign("a sampler other than `sampler2D`"),
            (Op::TypeSampledImage, _) => part(0),
            (Op::TypePointer, _) => {
                self.declared.pointees.insert(inst.value(), inst.operands[0]);
                part(0)
            }
            _ => Type::Foreign("a buffer"),
        }
    }

    fn read_constant(&mut self, inst: &Inst) -> Id {
        let ty = self.module.result_type(inst).clone();
        if let Some(&switch) = self.declared.switches.get(&inst.value()) {
            return self.module.constant(ty, Constant::Switch(switch));
        }
        match inst.op {
            Op::ConstantTrue | Op::SpecConstantTrue => self.module.filled(&ty, 1),
            Op::Constant | Op::SpecConstant => self.module.filled(&ty, inst.literals.first().copied().unwrap_or(0)),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.module.constant(ty, Constant::Composite(inst.operands().into()))
            }
            _ => self.module.filled(&ty, 0),
        }
    }

    fn read_other(&mut self, inst: Inst, instruction: &Instruction) {
        let raw = &instruction.operands[..];
        let text = || raw.last().expect("a name").unwrap_literal_string();
        let pointee = instruction.result_type.and_then(|ty| self.declared.pointees.get(&Id::of_word(ty)).copied());
        match (inst.op, inst.operands(), &inst.literals[..]) {
            (Op::Line, _, &[line, ..]) => self.line = Some(line).filter(|&line| line > 0),
            (Op::NoLine, ..) => {}
            (Op::EntryPoint, &[entry, ..], _) => self.module.entry = entry,
            (Op::Name, &[target], _) => self.module.set_name(target, text()),
            (Op::MemberName, &[block], &[member]) => {
                _ = self.declared.member_names.insert((block, member), text().into())
            }
            (Op::Decorate, &[target, ..], _) => self.decorate(target, None, &raw[1..]),
            (Op::MemberDecorate, &[block, ..], &[member, ..]) => self.decorate(block, Some(member), &raw[2..]),
            (Op::Variable, ..) => {
                self.read_variable(&inst, pointee.expect("a variable is a pointer"), raw[0].unwrap_storage_class());
            }
            (Op::Function, ..) => self.module.functions.push(Function { id: inst.value(), blocks: Vec::new() }),
            (Op::FunctionParameter, ..) => {
                self.module.values[inst.value()].kind = Kind::Parameter { by_reference: pointee.is_some() };
                self.parameters.push(inst.value());
            }
            (Op::FunctionEnd, ..) => {
                let id = self.function().id;
                self.module.values[id].kind = Kind::Function(self.parameters.drain(..).collect());
            }
            (Op::Label, ..) => self.function().blocks.push(Block { label: inst.value(), code: Vec::new() }),
            _ if self.module.functions.is_empty() => {}
            _ => self.read_code(inst),
        }
    }

    fn decorate(&mut self, target: Id, member: Option<u32>, raw: &[Operand]) {
        let Declared { slots, interface_blocks, switches, .. } = &mut self.declared;
        let slot = slots.entry((target, member));
        match (raw[0].unwrap_decoration(), raw.get(1)) {
            (Decoration::Location, Some(&Operand::LiteralBit32(number))) => slot.or_default().location = number,
            (Decoration::Component, Some(&Operand::LiteralBit32(number))) => slot.or_default().component = number,
            (Decoration::BuiltIn, Some(&Operand::BuiltIn(builtin))) => slot.or_default().builtin = Some(builtin),
            (Decoration::Flat, _) => slot.or_default().flat = true,
            (Decoration::NoPerspective, _) => slot.or_default().no_perspective = true,
            (Decoration::Block, _) => _ = interface_blocks.insert(target),
            (Decoration::SpecId, Some(&Operand::LiteralBit32(number))) => {
                switches.extend(self.naming.switch(number).map(|switch| (target, switch)));
            }
            _ => {}
        }
    }

    fn read_variable(&mut self, inst: &Inst, pointee: Id, class: StorageClass) {
        let variable = inst.value();
        if self.declared.interface_blocks.contains(&pointee) {
            self.declared.block_variables.insert(variable, (pointee, class));
        }
        let slot = self.declared.slots.get(&(variable, None)).copied().unwrap_or_default();
        let value = &self.module.values[variable];
        let storage = self.storage(class, slot, value.name.clone().unwrap_or_default(), &value.ty);
        self.module.values[variable].kind = Kind::Variable { storage, initializer: inst.operands.first().copied() };
    }

    fn member_variable(&mut self, variable: Id, member: u32) -> Id {
        let Declared { block_variables, slots, member_names, .. } = &self.declared;
        let (block, class) = block_variables[&variable];
        let block_type = self.module.ty(block);
        let mut slot = slots.get(&(block, Some(member))).copied().unwrap_or_default();
        if let Some(block_slot) = slots.get(&(variable, None)).filter(|_| slot.location == 0) {
            let before: u32 = (0..member).map(|earlier| block_type.part(earlier).locations()).sum();
            slot.location = block_slot.location + before;
        }
        let name = member_names.get(&(block, member)).cloned().unwrap_or_default();
        let ty = block_type.part(member);
        let storage = self.storage(class, slot, Rc::clone(&name), &ty);
        let id = self.module.global(storage, ty);
        self.module.values[id].name = Some(name);
        id
    }

    fn storage(&self, class: StorageClass, slot: Slot, name: Rc<str>, ty: &Type) -> Storage {
        match class {
            StorageClass::Function => Storage::Local,
            StorageClass::Private => Storage::Private,
            StorageClass::Input => Storage::Input(slot),
            StorageClass::Output => Storage::Output(slot),
            StorageClass::UniformConstant => {
                let size_name = self.naming.texture_size_name(&name).into();
                Storage::Sampler(SamplerName { name, atlas: false, texels: false, plane: None, size_name })
            }
            _ => Storage::Uniform(UniformName { semantic: self.naming.semantic(&name, ty), name }),
        }
    }

    fn read_code(&mut self, mut inst: Inst) {
        if inst.op == Op::ExtInst {
            // There is only one set of built-in functions.
            inst.operands.remove(0);
        }
        if inst.op == Op::AccessChain {
            self.simplify_access(&mut inst);
        }
        if let (Op::AccessChain, &[array, index]) = (inst.op, inst.operands())
            && self.naming.has_sampler_arrays()
            && *self.module.ty(array) == SAMPLER_ARRAY
            && let Some(index) = self.module.common_bits(index)
        {
            let name = format!("{}[{index}]", self.module.name(array).unwrap_or_default());
            let storage = self.storage(StorageClass::UniformConstant, Slot::default(), name.into(), &Type::Sampler);
            self.aliases[inst.value()] = self.module.global(storage, Type::Sampler);
            return;
        }
        let is_sampler = *self.module.result_type(&inst) == Type::Sampler;
        match (inst.op, inst.operands()) {
            (Op::AccessChain | Op::CopyObject, &[same]) => self.aliases[inst.value()] = same,
            (Op::Load | Op::Image, &[sampler]) if is_sampler => self.aliases[inst.value()] = sampler,
            // The one built-in that writes through a pointer.
            (Op::ExtInst, &[x, whole_pointer]) if inst.function() == Some(Gl::Modf) => {
                let mut b = self.module.builder(inst.line);
                let whole = b.builtin(Gl::Trunc, &[x]);
                b.store(whole_pointer, whole);
                self.aliases[inst.value()] = b.apply(Op::FSub, &[x, whole]);
                let code = b.code;
                self.block().code.extend(code);
            }
            _ => self.block().code.push(inst),
        }
    }

    fn simplify_access(&mut self, inst: &mut Inst) {
        if let View::Access { base, indices: &[member, ..] } = inst.view()
            && self.declared.block_variables.contains_key(&base)
        {
            let member = self.module.common_bits(member).expect("a member's index is constant");
            inst.operands.remove(0);
            inst.operands[0] = self.member_variable(base, member);
        }
        // glslang picks a vector's component with a `uint`, which GLSL 1 lacks.
        for index in inst.indices_mut() {
            if let Some(bits) = self.module.common_bits(*index) {
                *index = self.module.int(bits as i32);
            }
        }
    }

    fn function(&mut self) -> &mut Function {
        self.module.functions.last_mut().expect("code lies in a function")
    }

    fn block(&mut self) -> &mut Block {
        self.function().blocks.last_mut().expect("code lies in a block")
    }
}
