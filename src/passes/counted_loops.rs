//! Appendix A of GLSL ES 1.00 allows only a `for` that steps one counter from a constant to a constant. Any other loop
//! becomes such a one, with a count that it never reaches, and leaves through its own test.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variant;
use crate::base::compile_error::Result;
use crate::ir::{Block, ControlFlow, CountedLoop, DefUse, Id, Inst, Loop, Module, Op, View};

/// The largest count that is exact where an `int` is a float. No GPU lets one pixel run that long.
const MOST_ROUNDS: i32 = 1 << f32::MANTISSA_DIGITS;

pub fn lower(module: &mut Module, _: &Variant) -> Result<()> {
    let counters = find_counters_by_header(module);
    module.edit_functions(|module, function| {
        let flow = ControlFlow::new(function);
        // Last first, so that the indices of the other headers hold.
        for Loop { header, .. } in flow.loops().rev() {
            if !counters.contains_key(&function.blocks[header].label) {
                count_rounds(module, &mut function.blocks, header, flow.preheader(header));
            }
        }
    });
    Ok(())
}

/// The variables that Appendix A takes for loop indices.
pub fn counters(module: &Module) -> FxHashSet<Id> {
    find_counters_by_header(module).into_values().collect()
}

/// The counter of each loop that Appendix A allows, by the label of its header.
fn find_counters_by_header(module: &Module) -> FxHashMap<Id, Id> {
    let def_use = DefUse::new(module);
    let mut counters = FxHashMap::default();
    for function in &module.functions {
        let matcher =
            LoopMatcher { module, def_use: &def_use, blocks: &function.blocks, flow: ControlFlow::new(function) };
        let find_entry =
            |candidate: Loop| Some((function.blocks[candidate.header].label, matcher.find_counter(candidate)?));
        counters.extend(matcher.flow.loops().filter_map(find_entry));
    }
    counters
}

struct LoopMatcher<'a> {
    module: &'a Module,
    def_use: &'a DefUse<'a>,
    blocks: &'a [Block],
    flow: ControlFlow,
}

impl LoopMatcher<'_> {
    /// Matches the shape that SPIRV-Cross writes as `for (int i = 0; i < 4; i++)`.
    fn find_counter(&self, Loop { header, continue_target: step, merge_block }: Loop) -> Option<Id> {
        let ([_, _], &[test]) = (&self.blocks[header].code[..], self.flow.successors(header)) else { return None };
        let end = self.blocks[merge_block].label;

        let [load, comparison, exit] = &self.blocks[test].code[..] else { return None };
        let counter = self.combines_with_constant(load, comparison)?;
        let is_test = matches!(exit.view(), View::BranchIf { condition, if_false, .. }
            if condition == comparison.value() && if_false == end);
        let is_comparison = self.module.ty(load.value()).scalar() != self.module.ty(comparison.value()).scalar();

        let [load, sum, store, _] = &self.blocks[step].code[..] else { return None };
        let is_step = self.combines_with_constant(load, sum) == Some(counter)
            && matches!(sum.op, Op::IAdd | Op::ISub | Op::FAdd | Op::FSub)
            && matches!(store.view(), View::Store { pointer, value } if pointer == counter && value == sum.value())
            && self.blocks[step].jumps_to(self.blocks[header].label)
            && !self.flow.predecessors(step).is_empty();

        let mut users = self.def_use.users(counter);
        let (first, last) = (users.next().filter(|_| self.module.is_local(counter))?, users.next_back()?);
        let View::Store { value: start, .. } = first.inst.view() else { return None };
        let starts_at_constant =
            self.module.is_constant(start) && self.blocks[first.block].jumps_to(self.blocks[header].label);
        let is_only_read = users.all(|user| user.block > header && user.inst.op == Op::Load) && last.block == step;
        (is_test && is_comparison && is_step && starts_at_constant && is_only_read).then_some(counter)
    }

    /// The variable, if the first instruction loads one and the second takes that and a constant.
    fn combines_with_constant(&self, load: &Inst, operation: &Inst) -> Option<Id> {
        let View::Load { pointer } = load.view() else { return None };
        let View::Other { operands: &[left, right] } = operation.view() else { return None };
        (left == load.value() && self.module.is_constant(right)).then_some(pointer)
    }
}

/// What ended each round moves to the start of the next, so that `continue` still leads through it.
fn count_rounds(module: &mut Module, blocks: &mut Vec<Block>, header: usize, preheader: usize) {
    let merge_position = blocks[header].code.len() - 2;
    let merge = blocks[header].code.remove(merge_position);
    let View::LoopMerge { end, next_round } = merge.view() else { unreachable!("it heads a loop") };
    let position_of =
        |label: Id| header + blocks[header..].iter().position(|block| block.label == label).expect("a block");
    let step_blocks = position_of(next_round)..position_of(end);
    let counted = CountedLoop { header: blocks[header].label, end, ..CountedLoop::new(module) };
    let mut old_step: Vec<Block> = blocks.drain(step_blocks.clone()).collect();
    let mut old_round: Vec<Block> = blocks.drain(header..step_blocks.start).collect();

    let round_start = module.label();
    old_round[0].label = round_start;
    redirect(&mut old_step, counted.header, round_start);
    let has_next_round = redirect(&mut old_round, next_round, counted.next_round);

    let mut new = Vec::from(counted.head(module, MOST_ROUNDS));
    new.push(Block::build(module, counted.body, |b| {
        let is_later_round = counted.compare(b, Op::SGreaterThan, 0);
        b.begin_if(is_later_round, next_round, round_start);
    }));
    if has_next_round {
        new.append(&mut old_step);
    } else {
        // SPIRV-Cross declares a counter in its `for` only if some branch leads to the step.
        new.push(Block::build(module, next_round, |b| b.branch(counted.next_round)));
    }
    new.append(&mut old_round);
    new.push(counted.tail(module));
    blocks.splice(header..header, new);

    let before = &mut blocks[preheader];
    before.code.insert(before.code.len() - 1, counted.start(module));
}

/// Returns whether any of the blocks led to `from`.
fn redirect(blocks: &mut [Block], from: Id, to: Id) -> bool {
    let has_branch = blocks.iter().any(|block| block.terminator().targets().contains(&from));
    for block in blocks {
        block.terminator_mut().replace_operands(|target| (target == from).then_some(to));
    }
    has_branch
}
