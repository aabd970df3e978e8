//! Inlines calls into the entry point, until the copied code reaches a limit that is linear in the module's size.
//!
//! **Assumes** that no value outlives its loop except in a variable, and that no phi has a back edge: both hold
//! before SSA construction. A variable that is read before it is written keeps its value from the previous call, so
//! `zero_initialize` runs first.
//!
//! **Guarantees** structured control flow. A call stays a call past the limit, and in a loop's header or continue
//! construct, where SPIR-V restricts the control flow.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Builder, ControlFlow, Function, Id, IdMap, Inst, Module, Op, Storage, Type, View};

/// The limit is this many copied instructions for each one in the module, plus [`BASE_BUDGET`].
const GROWTH_FACTOR: usize = 2;
const BASE_BUDGET: usize = 2_000;

pub fn inline_calls(module: &mut Module) {
    if module.functions.len() == 1 {
        return;
    }
    let mut functions = std::mem::take(&mut module.functions);
    let bodies: FxHashMap<Id, Body> =
        functions.iter().map(|function| (function.id, Body::new(module, function))).collect();
    let entry = &bodies[&module.entry];
    let mut inliner = Inliner {
        bodies: &bodies,
        copies: module.values.map(|id, _| id),
        exit_labels: module.values.map(|id, _| id),
        budget: BASE_BUDGET + GROWTH_FACTOR * bodies.values().map(|body| body.inst_count).sum::<usize>(),
        blocks: vec![Block { label: entry.function.blocks[0].label, code: Vec::new() }],
        module,
    };
    inliner.copy_blocks(entry, &mut Returns::Kept);
    let blocks = inliner.blocks;
    functions.iter_mut().find(|function| function.id == module.entry).expect("an entry point").blocks = blocks;
    module.functions = functions;
    module.retain_reachable();
}

/// A function, with what every copy of it needs.
struct Body<'a> {
    function: &'a Function,
    flow: ControlFlow,
    locals: Vec<Id>,
    inst_count: usize,
    /// Its only return is its last instruction, outside all constructs.
    has_single_exit: bool,
}

impl<'a> Body<'a> {
    fn new(module: &Module, function: &'a Function) -> Self {
        let flow = ControlFlow::new(function);
        let mut locals: Vec<Id> =
            function.code().flat_map(Inst::operands).copied().filter(|&id| module.is_local(id)).collect();
        locals.sort_unstable();
        locals.dedup();
        let last = function.blocks.len() - 1;
        let first_return = function.blocks.iter().position(|block| block.terminator().is_return());
        let has_single_exit = first_return == Some(last) && flow.parent_construct(last).is_none();
        Self { function, flow, locals, inst_count: function.inst_count(), has_single_exit }
    }

    fn allows_inlining(&self, block: usize) -> bool {
        self.flow.loop_at(block).is_none()
            && self.flow.parent_loop(block).is_none_or(|parent| block < parent.continue_target)
    }

    /// The merge block of the innermost loop or `switch` around `block`.
    fn find_break_target(&self, block: usize) -> Option<usize> {
        let is_breakable = |&header: &usize| {
            self.flow.loop_at(header).is_some() || self.function.blocks[header].terminator().op == Op::Switch
        };
        let parent = |&block: &usize| self.flow.parent_construct(block);
        self.flow.merge_block(std::iter::successors(parent(&block), parent).find(is_breakable)?)
    }
}

/// What becomes of the return instructions of one copy.
enum Returns {
    /// Those of the entry point.
    Kept,
    /// The only one is dropped, and this is its value.
    Dropped(Option<Id>),
    /// Each breaks out of a loop around the copy that runs once.
    Breaks(Wrapper),
}

struct Wrapper {
    merge_label: Id,
    result_variable: Option<Id>,
    /// Set by a return in an inner loop or `switch`, which can only break out of that.
    returned_flag: Id,
    /// The merge blocks that such returns branch to. Each tests the flag and breaks again.
    pending_merges: FxHashSet<usize>,
}

struct Inliner<'a> {
    module: &'a mut Module,
    bodies: &'a FxHashMap<Id, Body<'a>>,
    /// Each id's replacement in the latest copy of its function. GLSL has no recursion, so copies never overlap.
    copies: IdMap<Id>,
    /// For each label, the block that holds the copy of its terminator. A phi names that.
    exit_labels: IdMap<Id>,
    budget: usize,
    /// The entry point's new blocks. Instructions are appended to the last.
    blocks: Vec<Block>,
}

impl Inliner<'_> {
    fn current_block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("the entry block exists")
    }

    fn start_block(&mut self, label: Id) {
        self.blocks.push(Block { label, code: Vec::new() });
    }

    fn emit<T>(&mut self, build: impl FnOnce(&mut Builder) -> T) -> T {
        let mut builder = self.module.builder(None);
        let result = build(&mut builder);
        let code = builder.code;
        self.current_block().code.extend(code);
        result
    }

    /// The first block continues the current one.
    fn copy_blocks(&mut self, body: &Body, returns: &mut Returns) {
        let is_entry = matches!(returns, Returns::Kept);
        for (index, block) in body.function.blocks.iter().enumerate() {
            if index > 0 {
                self.start_block(self.copies[block.label]);
            }
            if let Returns::Breaks(wrapper) = returns
                && wrapper.pending_merges.contains(&index)
            {
                self.emit_flag_test(body, index, wrapper);
            }
            for inst in &block.code {
                match (inst.view(), &mut *returns) {
                    (View::Return { value }, Returns::Dropped(result)) => *result = value.map(|id| self.copies[id]),
                    (View::Return { value }, Returns::Breaks(wrapper)) => {
                        if let Some((variable, value)) = wrapper.result_variable.zip(value) {
                            let store = Inst::store(variable, self.copies[value]);
                            self.current_block().code.push(store);
                        }
                        self.emit_break(body, index, wrapper);
                    }
                    (View::Call { callee, arguments }, _)
                        if body.allows_inlining(index) && self.bodies[&callee].inst_count <= self.budget =>
                    {
                        if let Some(result) = self.inline_call(callee, arguments) {
                            self.copies[inst.value()] = result;
                        }
                    }
                    _ => self.copy_instruction(inst, is_entry),
                }
            }
            self.exit_labels[block.label] = self.current_block().label;
        }
    }

    fn copy_instruction(&mut self, inst: &Inst, keeps_result: bool) {
        let mut copy = inst.clone();
        if let View::Phi { incoming } = inst.view() {
            let copy_edge = |&[value, label]: &[Id; 2]| [self.copies[value], self.exit_labels[label]];
            copy.set_incoming(&Vec::from_iter(incoming.iter().map(copy_edge)));
        } else {
            copy.replace_operands(|operand| Some(self.copies[operand]));
        }
        if let Some(result) = inst.result.filter(|_| !keeps_result) {
            self.copies[result] = self.module.duplicate(result);
            copy.result = Some(self.copies[result]);
        }
        self.current_block().code.push(copy);
    }

    /// Returns the call's value, unless the callee is `void`.
    fn inline_call(&mut self, callee: Id, arguments: &[Id]) -> Option<Id> {
        let body = &self.bodies[&callee];
        self.budget -= body.inst_count;
        for (parameter, argument) in self.module.passed(callee, arguments) {
            self.copies[parameter] = self.copies[argument];
        }
        for block in &body.function.blocks[1..] {
            self.copies[block.label] = self.module.label();
        }
        for &local in &body.locals {
            let copy = self.module.duplicate(local);
            self.copies[local] = copy;
            // An initializer would apply once, where the call may run many times.
            if let Some(initializer) = self.module.initializer(local) {
                self.module.set_initializer(copy, None);
                self.current_block().code.push(Inst::store(copy, initializer));
            }
        }
        if !body.has_single_exit {
            return self.copy_into_wrapper(body);
        }
        let mut returns = Returns::Dropped(None);
        self.copy_blocks(body, &mut returns);
        if let Returns::Dropped(result) = returns { result } else { None }
    }

    fn copy_into_wrapper(&mut self, body: &Body) -> Option<Id> {
        let [header, first_label, continue_target, merge_label] = [(); 4].map(|()| self.module.label());
        let result_type = Some(self.module.ty(body.function.id).clone()).filter(|ty| *ty != Type::Void);
        let result_variable = result_type.map(|ty| self.module.variable(Storage::Local, ty));
        let returned_flag = self.module.variable(Storage::Local, Type::BOOL);
        self.emit(|b| {
            let no = b.bool(false);
            b.store(returned_flag, no);
            b.branch(header);
        });
        self.start_block(header);
        self.emit(|b| b.begin_loop(first_label, continue_target, merge_label));
        self.start_block(first_label);
        let wrapper = Wrapper { merge_label, result_variable, returned_flag, pending_merges: FxHashSet::default() };
        self.copy_blocks(body, &mut Returns::Breaks(wrapper));
        self.start_block(continue_target);
        self.emit(|b| b.branch(header));
        self.start_block(merge_label);
        result_variable.map(|variable| self.emit(|b| b.load(variable)))
    }

    /// Ends the current block, which lies where `block` does, with one step towards the wrapper's merge block.
    fn emit_break(&mut self, body: &Body, block: usize, wrapper: &mut Wrapper) {
        let Some(target) = body.find_break_target(block) else { return self.emit(|b| b.branch(wrapper.merge_label)) };
        wrapper.pending_merges.insert(target);
        let label = self.copies[body.function.blocks[target].label];
        self.emit(|b| {
            let yes = b.bool(true);
            b.store(wrapper.returned_flag, yes);
            b.branch(label);
        });
    }

    fn emit_flag_test(&mut self, body: &Body, block: usize, wrapper: &mut Wrapper) {
        let [break_label, merge_label] = [(); 2].map(|()| self.module.label());
        self.emit(|b| {
            let has_returned = b.load(wrapper.returned_flag);
            b.begin_if(has_returned, break_label, merge_label);
        });
        self.start_block(break_label);
        self.emit_break(body, block, wrapper);
        self.start_block(merge_label);
    }
}
