//! Instructions, blocks and functions. Only this folder knows the order of an instruction's operands.

use smallvec::SmallVec;

use super::{Gl, Id, ImageOperands, Op};

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub result: Option<Id>,
    pub(super) operands: SmallVec<Id, 4>,
    pub(super) literals: SmallVec<u32, 4>,
    /// In the stage's text. `None` in code that shaderfx made.
    pub line: Option<u32>,
}

/// What an instruction computes, whatever its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub op: Op,
    pub function: Option<Gl>,
}

impl From<Op> for Operation {
    fn from(op: Op) -> Self {
        Self { op, function: None }
    }
}

impl From<Gl> for Operation {
    fn from(function: Gl) -> Self {
        Self { op: Op::ExtInst, function: Some(function) }
    }
}

/// An instruction's operands, by name.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub enum View<'a> {
    Load { pointer: Id },
    Store { pointer: Id, value: Id },
    /// A pointer to a part of what `base` points to.
    Access { base: Id, indices: &'a [Id] },
    Call { callee: Id, arguments: &'a [Id] },
    Construct { parts: &'a [Id] },
    Extract { whole: Id, path: &'a [u32] },
    Insert { part: Id, whole: Id, path: &'a [u32] },
    /// A component of a vector, by an index that is computed.
    Pick { vector: Id, index: Id },
    /// `components` count through the first operand and on through the second.
    Shuffle { components: &'a [u32] },
    Select { condition: Id, if_true: Id, if_false: Id },
    /// Each value, with the block that it comes from.
    Phi { incoming: &'a [[Id; 2]] },
    Image(ImageUse<'a>),
    /// Heads an `if` or a `switch`. `end` is the block after it.
    SelectionMerge { end: Id },
    LoopMerge { end: Id, next_round: Id },
    Branch { target: Id },
    BranchIf { condition: Id, if_true: Id, if_false: Id },
    /// `labels` has one for each of `cases`.
    Switch { selector: Id, default: Id, cases: &'a [u32], labels: &'a [Id] },
    Return { value: Option<Id> },
    /// Arithmetic and built-in functions, whose operands are as in GLSL; `discard`; and the end of dead code.
    Other { operands: &'a [Id] },
}

#[derive(Clone, Copy)]
pub struct ImageUse<'a> {
    pub sampler: Id,
    /// What the operation requires, as in GLSL: a coordinate or a level, and for a gather the component.
    pub arguments: &'a [Id],
    /// Says what `optional` holds, in the order of its bits.
    pub mask: ImageOperands,
    pub optional: &'a [Id],
}

impl Inst {
    pub(super) fn new(op: Op, result: Option<Id>, operands: &[Id]) -> Self {
        Self { op, result, operands: SmallVec::from(operands), literals: SmallVec::new(), line: None }
    }

    pub fn branch(target: Id) -> Self {
        Self::new(Op::Branch, None, &[target])
    }

    pub fn store(pointer: Id, value: Id) -> Self {
        Self::new(Op::Store, None, &[pointer, value])
    }

    pub fn return_with(value: Option<Id>) -> Self {
        Self::new(if value.is_some() { Op::ReturnValue } else { Op::Return }, None, value.as_slice())
    }

    pub fn phi(result: Id, incoming: &[[Id; 2]]) -> Self {
        Self::new(Op::Phi, Some(result), incoming.as_flattened())
    }

    pub fn unreachable() -> Self {
        Self::new(Op::Unreachable, None, &[])
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        let literals = &self.literals[..];
        match (self.op, &self.operands[..]) {
            (Op::Load, &[pointer]) => View::Load { pointer },
            (Op::Store, &[pointer, value]) => View::Store { pointer, value },
            (Op::AccessChain, &[base, ref indices @ ..]) => View::Access { base, indices },
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => View::Call { callee, arguments },
            (Op::CompositeConstruct, parts) => View::Construct { parts },
            (Op::CompositeExtract, &[whole]) => View::Extract { whole, path: literals },
            (Op::CompositeInsert, &[part, whole]) => View::Insert { part, whole, path: literals },
            (Op::VectorExtractDynamic, &[vector, index]) => View::Pick { vector, index },
            (Op::VectorShuffle, _) => View::Shuffle { components: literals },
            (Op::Select, &[condition, if_true, if_false]) => View::Select { condition, if_true, if_false },
            (Op::Phi, pairs) => View::Phi { incoming: pairs.as_chunks().0 },
            (Op::SelectionMerge, &[end]) => View::SelectionMerge { end },
            (Op::LoopMerge, &[end, next_round]) => View::LoopMerge { end, next_round },
            (Op::Branch, &[target]) => View::Branch { target },
            (Op::BranchConditional, &[condition, if_true, if_false]) => View::BranchIf { condition, if_true, if_false },
            (Op::Switch, &[selector, default, ref labels @ ..]) => {
                View::Switch { selector, default, cases: literals, labels }
            }
            (Op::Return | Op::ReturnValue, value) => View::Return { value: value.first().copied() },
            (_, operands) => self.image_use().map_or(View::Other { operands }, View::Image),
        }
    }

    pub fn image_use(&self) -> Option<ImageUse<'_>> {
        let required = match self.op {
            Op::ImageQueryLevels => 0,
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod | Op::ImageFetch => 1,
            Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod => 1,
            Op::ImageQuerySizeLod | Op::ImageQueryLod => 1,
            Op::ImageGather => 2,
            _ => return None,
        };
        let (&sampler, rest) = self.operands.split_first()?;
        let (arguments, optional) = rest.split_at(required);
        let mask = ImageOperands::from_bits_truncate(self.literals.first().copied().unwrap_or(0));
        Some(ImageUse { sampler, arguments, mask, optional })
    }

    /// The result of an instruction that is known to have one.
    pub fn value(&self) -> Id {
        self.result.expect("this kind of instruction has a result")
    }

    /// Every id that it mentions but its result, for code that treats them all alike.
    pub fn operands(&self) -> &[Id] {
        &self.operands
    }

    pub fn operands_mut(&mut self) -> &mut [Id] {
        &mut self.operands
    }

    /// Its operands and its result.
    pub fn ids(&self) -> impl Iterator<Item = Id> + Clone {
        self.operands.iter().copied().chain(self.result)
    }

    /// The built-in function that it calls, if it does.
    pub fn function(&self) -> Option<Gl> {
        if self.op == Op::ExtInst { Gl::from_u32(self.literals[0]) } else { None }
    }

    pub fn operation(&self) -> Operation {
        Operation { op: self.op, function: self.function() }
    }

    /// The function of the module that it calls, if it does.
    pub fn callee(&self) -> Option<Id> {
        (self.op == Op::FunctionCall).then(|| self.operands[0])
    }

    pub fn is_return(&self) -> bool {
        matches!(self.op, Op::Return | Op::ReturnValue)
    }

    /// Whether it overwrites all that `pointer` points to.
    pub fn is_store_to(&self, pointer: Id) -> bool {
        self.op == Op::Store && self.operands[0] == pointer
    }

    /// The blocks that a terminator leads to.
    pub fn targets(&self) -> &[Id] {
        match self.op {
            Op::Branch => &self.operands,
            Op::BranchConditional | Op::Switch => &self.operands[1..],
            _ => &[],
        }
    }

    /// The indices of an access or a pick.
    pub fn indices_mut(&mut self) -> &mut [Id] {
        assert!(matches!(self.op, Op::AccessChain | Op::VectorExtractDynamic));
        &mut self.operands[1..]
    }

    pub fn set_indices(&mut self, indices: &[Id]) {
        assert_eq!(self.op, Op::AccessChain);
        self.operands.truncate(1);
        self.operands.extend(indices);
    }

    pub fn arguments_mut(&mut self) -> &mut [Id] {
        assert_eq!(self.op, Op::FunctionCall);
        &mut self.operands[1..]
    }

    pub fn set_call(&mut self, callee: Id, arguments: impl IntoIterator<Item = Id>) {
        assert_eq!(self.op, Op::FunctionCall);
        self.operands = [callee].into_iter().chain(arguments).collect();
    }

    pub fn set_parts(&mut self, parts: &[Id]) {
        assert_eq!(self.op, Op::CompositeConstruct);
        self.operands = parts.into();
    }

    pub fn set_path(&mut self, path: &[u32]) {
        assert!(matches!(self.op, Op::CompositeExtract | Op::CompositeInsert));
        self.literals = path.into();
    }

    pub fn set_incoming(&mut self, incoming: &[[Id; 2]]) {
        assert_eq!(self.op, Op::Phi);
        self.operands = incoming.as_flattened().into();
    }

    pub fn set_condition(&mut self, condition: Id) {
        assert_eq!(self.op, Op::BranchConditional);
        self.operands[0] = condition;
    }

    pub fn set_sampler(&mut self, sampler: Id) {
        assert!(self.image_use().is_some());
        self.operands[0] = sampler;
    }

    /// Puts another id in place of each operand that `replacement` has one for.
    pub fn replace_operands(&mut self, mut replacement: impl FnMut(Id) -> Option<Id>) {
        for operand in &mut self.operands {
            *operand = replacement(*operand).unwrap_or(*operand);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Id,
    pub code: Vec<Inst>,
}

impl Block {
    pub fn terminator(&self) -> &Inst {
        self.code.last().expect("a block ends in a terminator")
    }

    pub fn terminator_mut(&mut self) -> &mut Inst {
        self.code.last_mut().expect("a block ends in a terminator")
    }

    /// The merge instruction of a construct's header.
    pub fn merge(&self) -> Option<&Inst> {
        self.code.iter().nth_back(1).filter(|inst| matches!(inst.op, Op::SelectionMerge | Op::LoopMerge))
    }

    /// The block after the construct that this one heads.
    pub fn construct_end(&self) -> Option<Id> {
        self.merge().map(|merge| merge.operands[0])
    }

    /// The block after the loop that this one heads.
    pub fn loop_end(&self) -> Option<Id> {
        self.merge().filter(|merge| merge.op == Op::LoopMerge).map(|merge| merge.operands[0])
    }

    /// Whether it ends in a plain branch to this block.
    pub fn jumps_to(&self, label: Id) -> bool {
        matches!(self.terminator().view(), View::Branch { target } if target == label)
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub id: Id,
    pub blocks: Vec<Block>,
}

impl Function {
    pub fn inst_count(&self) -> usize {
        self.blocks.iter().map(|block| block.code.len()).sum()
    }

    pub fn code(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    pub fn code_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.code)
    }
}
