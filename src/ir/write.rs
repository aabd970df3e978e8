//! From a [`Module`] to words. Ids follow the order of use, so equal code gives equal words.

use rspirv::spirv::{self, Decoration, ExecutionModel, StorageClass};
use rustc_hash::FxHashMap;

use super::{Constant, Function, Id, IdMap, Inst, Kind, Module, Op, Scalar, Storage, Type, View, constant_id};
use crate::base::Stage;

const GLSL_SET: u32 = 1;
const NO_HINTS: u32 = 0;

struct Writer<'a> {
    module: &'a Module,
    namer: &'a mut dyn FnMut(Id) -> Option<String>,
    /// The number in the output of each id that has been written.
    numbers: IdMap<Option<u32>>,
    /// Likewise for the constants that the code has under a name. `None` for one that the namer has passed over.
    stand_ins: FxHashMap<Id, Option<u32>>,
    bound: u32,
    classes: FxHashMap<Id, StorageClass>,
    types: FxHashMap<Type, u32>,
    /// Declarations by their opcode and operands.
    declared: FxHashMap<(Op, Vec<u32>), u32>,
    interface: Vec<u32>,
    names: Vec<u32>,
    decorations: Vec<u32>,
    globals: Vec<u32>,
    locals: Vec<u32>,
    body: Vec<u32>,
}

fn push(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend_from_slice(operands);
}

fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(text.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Module {
    /// `namer` is asked once for each function, parameter and variable that is written, and for each constant matrix that
    /// multiplies a vector. If it names one of those, that is written as an undefined value of this name.
    pub fn write(&self, namer: &mut dyn FnMut(Id) -> Option<String>) -> Vec<u32> {
        let mut writer = Writer {
            module: self,
            namer,
            numbers: self.values.filled(None),
            stand_ins: FxHashMap::default(),
            bound: GLSL_SET + 1,
            classes: FxHashMap::default(),
            types: FxHashMap::default(),
            declared: FxHashMap::default(),
            interface: Vec::new(),
            names: Vec::new(),
            decorations: Vec::new(),
            globals: Vec::new(),
            locals: Vec::new(),
            body: Vec::new(),
        };
        let functions: Vec<u32> = self.functions.iter().flat_map(|function| writer.function(function)).collect();
        let entry = writer.id(self.entry);
        let model = if self.stage == Stage::Vertex { ExecutionModel::Vertex } else { ExecutionModel::Fragment };

        let mut words = vec![spirv::MAGIC_NUMBER, 0x0001_0000, 0, writer.bound, 0];
        push(&mut words, Op::Capability, &[spirv::Capability::Shader as u32]);
        push(&mut words, Op::ExtInstImport, &[vec![GLSL_SET], string("GLSL.std.450")].concat());
        push(
            &mut words,
            Op::MemoryModel,
            &[spirv::AddressingModel::Logical as u32, spirv::MemoryModel::GLSL450 as u32],
        );
        push(&mut words, Op::EntryPoint, &[vec![model as u32, entry], string("main"), writer.interface].concat());
        [words, writer.names, writer.decorations, writer.globals, functions].concat()
    }
}

impl Writer<'_> {
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn declare(&mut self, op: Op, operands: &[u32]) -> u32 {
        let key = (op, operands.to_vec());
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = self.fresh();
        let mut words = operands.to_vec();
        // A constant's type comes before its id.
        words.insert(if op.is_constant() { 1 } else { 0 }, id);
        push(&mut self.globals, op, &words);
        self.declared.insert(key, id);
        id
    }

    fn image_type(&mut self) -> u32 {
        let float = self.ty(&Type::FLOAT);
        self.declare(Op::TypeImage, &[float, spirv::Dim::Dim2D as u32, 0, 0, 0, 1, 0])
    }

    fn ty(&mut self, ty: &Type) -> u32 {
        if let Some(&id) = self.types.get(ty) {
            return id;
        }
        let (op, operands) = match ty {
            Type::Void | Type::Foreign(_) => (Op::TypeVoid, vec![]),
            Type::Vector(Scalar::Bool, 1) => (Op::TypeBool, vec![]),
            Type::Vector(Scalar::Float, 1) => (Op::TypeFloat, vec![32]),
            Type::Vector(scalar, 1) => (Op::TypeInt, vec![32, u32::from(*scalar == Scalar::Int)]),
            Type::Vector(_, size) => (Op::TypeVector, vec![self.ty(&ty.part(0)), *size]),
            Type::Matrix { columns, .. } => (Op::TypeMatrix, vec![self.ty(&ty.part(0)), *columns]),
            Type::Array(element, length) => {
                let int = self.ty(&Type::INT);
                (Op::TypeArray, vec![self.ty(element), self.declare(Op::Constant, &[int, *length])])
            }
            Type::Struct(members) => (Op::TypeStruct, members.iter().map(|member| self.ty(member)).collect()),
            Type::Sampler => (Op::TypeSampledImage, vec![self.image_type()]),
        };
        let id = self.declare(op, &operands);
        self.types.insert(ty.clone(), id);
        id
    }

    fn pointer_type(&mut self, id: Id, class: StorageClass) -> u32 {
        self.classes.insert(id, class);
        let pointee = self.ty(self.module.ty(id));
        self.declare(Op::TypePointer, &[class as u32, pointee])
    }

    /// The id in the output. A constant or a variable is declared on its first use.
    fn id(&mut self, id: Id) -> u32 {
        if let Some(number) = self.numbers[id] {
            return number;
        }
        let value = &self.module.values[id];
        let number = match &value.kind {
            Kind::Result => self.fresh(),
            Kind::Constant(constant) => self.constant(&value.ty, constant),
            Kind::Parameter { .. } | Kind::Function(_) => self.named(id),
            Kind::Variable { storage, initializer } => self.variable(id, storage, *initializer),
        };
        if value.is_relaxed {
            push(&mut self.decorations, Op::Decorate, &[number, Decoration::RelaxedPrecision as u32]);
        }
        self.numbers[id] = Some(number);
        number
    }

    fn factor(&mut self, id: Id) -> u32 {
        let ty = self.module.ty(id);
        if !matches!(ty, Type::Matrix { .. }) || !self.module.is_constant(id) {
            return self.id(id);
        }
        if !self.stand_ins.contains_key(&id) {
            let stand_in = (self.namer)(id).map(|name| {
                let operands = [self.ty(ty), self.fresh()];
                push(&mut self.globals, Op::Undef, &operands);
                push(&mut self.names, Op::Name, &[vec![operands[1]], string(&name)].concat());
                operands[1]
            });
            self.stand_ins.insert(id, stand_in);
        }
        self.stand_ins[&id].unwrap_or_else(|| self.id(id))
    }

    fn named(&mut self, id: Id) -> u32 {
        let new = self.fresh();
        if let Some(name) = (self.namer)(id) {
            push(&mut self.names, Op::Name, &[vec![new], string(&name)].concat());
        }
        new
    }

    fn constant(&mut self, ty: &Type, constant: &Constant) -> u32 {
        let type_id = self.ty(ty);
        match constant {
            Constant::Bits(0) if *ty == Type::BOOL => self.declare(Op::ConstantFalse, &[type_id]),
            Constant::Bits(_) if *ty == Type::BOOL => self.declare(Op::ConstantTrue, &[type_id]),
            Constant::Bits(bits) => self.declare(Op::Constant, &[type_id, *bits]),
            Constant::Composite(parts) => {
                let operands: Vec<u32> = [type_id].into_iter().chain(parts.iter().map(|&part| self.id(part))).collect();
                self.declare(Op::ConstantComposite, &operands)
            }
            Constant::Switch(switch) => {
                let id = self.fresh();
                push(&mut self.globals, Op::SpecConstantFalse, &[type_id, id]);
                push(&mut self.decorations, Op::Decorate, &[id, Decoration::SpecId as u32, constant_id(*switch)]);
                id
            }
        }
    }

    fn variable(&mut self, id: Id, storage: &Storage, initializer: Option<Id>) -> u32 {
        let class = match storage {
            Storage::Local => StorageClass::Function,
            Storage::Private | Storage::Port(_) => StorageClass::Private,
            Storage::Input(_) => StorageClass::Input,
            Storage::Output(_) => StorageClass::Output,
            Storage::Uniform(_) | Storage::Sampler(_) | Storage::State(_) | Storage::Bound(_) => {
                StorageClass::UniformConstant
            }
        };
        let ty = self.pointer_type(id, class);
        let new = self.named(id);
        let mut operands = vec![ty, new, class as u32];
        operands.extend(initializer.map(|constant| self.id(constant)));
        push(if *storage == Storage::Local { &mut self.locals } else { &mut self.globals }, Op::Variable, &operands);
        if let Storage::Input(slot) | Storage::Output(slot) = storage {
            self.interface.push(new);
            let decoration = match slot.builtin {
                Some(builtin) => [new, Decoration::BuiltIn as u32, builtin as u32],
                None => [new, Decoration::Location as u32, slot.location],
            };
            push(&mut self.decorations, Op::Decorate, &decoration);
            for (present, how) in [(slot.flat, Decoration::Flat), (slot.no_perspective, Decoration::NoPerspective)] {
                if present {
                    push(&mut self.decorations, Op::Decorate, &[new, how as u32]);
                }
            }
        }
        new
    }

    fn function(&mut self, function: &Function) -> Vec<u32> {
        let module = self.module;
        let mut signature = vec![self.ty(module.ty(function.id))];
        let mut parameters = Vec::new();
        for &parameter in module.parameters(function.id).iter() {
            let ty = match module.ty(parameter) {
                Type::Sampler => self.pointer_type(parameter, StorageClass::UniformConstant),
                _ if module.is_reference(parameter) => self.pointer_type(parameter, StorageClass::Function),
                ty => self.ty(ty),
            };
            signature.push(ty);
            push(&mut parameters, Op::FunctionParameter, &[ty, self.id(parameter)]);
        }
        let mut head = Vec::new();
        let operands = [signature[0], self.id(function.id), NO_HINTS, self.declare(Op::TypeFunction, &signature)];
        push(&mut head, Op::Function, &operands);

        let mut operands = Vec::new();
        for block in &function.blocks {
            let label = self.id(block.label);
            push(&mut self.body, Op::Label, &[label]);
            for inst in &block.code {
                operands.clear();
                self.operands(inst, &mut operands);
                push(&mut self.body, inst.op, &operands);
            }
        }
        push(&mut self.body, Op::FunctionEnd, &[]);
        let body = std::mem::take(&mut self.body);
        let locals = std::mem::take(&mut self.locals);
        let (first_label, rest) = body.split_at(2);
        [&head, &parameters, first_label, &locals, rest].concat()
    }

    fn operands(&mut self, inst: &Inst, words: &mut Vec<u32>) {
        if let Some(result) = inst.result {
            let ty = match inst.view() {
                View::Access { base, .. } => {
                    // Declaring the base gives it its class.
                    self.id(base);
                    self.pointer_type(result, self.classes[&base])
                }
                _ => self.ty(self.module.ty(result)),
            };
            words.extend([ty, self.id(result)]);
        }
        let first = words.len();
        // SPIRV-Cross leaves out other uses of an undefined value, such as returning it.
        let is_product = matches!(inst.op, Op::MatrixTimesVector | Op::VectorTimesMatrix);
        words.extend(inst.operands().iter().map(|&id| if is_product { self.factor(id) } else { self.id(id) }));
        match inst.view() {
            View::Image(image) => {
                words[first] = self.load_sampler(inst.op, words[first]);
                let mask_at = words.len() - image.optional.len();
                words.splice(mask_at..mask_at, inst.literals.iter().copied());
            }
            View::SelectionMerge { .. } | View::LoopMerge { .. } => words.push(NO_HINTS),
            View::Switch { cases, .. } => {
                let labels = words.split_off(words.len() - cases.len());
                words.extend(cases.iter().zip(labels).flat_map(|(&case, label)| [case, label]));
            }
            _ => match inst.function() {
                Some(function) => _ = words.splice(first..first, [GLSL_SET, function as u32]),
                None => words.extend(&inst.literals),
            },
        }
    }

    fn load_sampler(&mut self, user: Op, variable: u32) -> u32 {
        let ty = self.ty(&Type::Sampler);
        let sampler = self.fresh();
        push(&mut self.body, Op::Load, &[ty, sampler, variable]);
        if !matches!(user, Op::ImageFetch | Op::ImageQuerySizeLod | Op::ImageQueryLevels) {
            return sampler;
        }
        let ty = self.image_type();
        let image = self.fresh();
        push(&mut self.body, Op::Image, &[ty, image, sampler]);
        image
    }
}
