//! Initializes to zero each variable that may be read before it is assigned, as WebGL does.

mod definite_assignment;

use rustc_hash::{FxHashMap, FxHashSet};

use self::definite_assignment::find_uninitialized_variables;
use crate::base::compile_error::Result;
use crate::ir::{
    Block, Builder, ControlFlow, CountedLoop, DefUse, Dominators, Function, Id, Inst, InstIndex, Kind, Module, Op,
    Rewrite, Storage, Type,
};

/// A value with more scalars than this is zeroed by a loop, so that the text does not grow with an array's length.
const MAX_CONSTANT_SCALARS: u32 = 64;

/// Zeroes a variable that is declared in a loop once in each iteration.
///
/// SPIR-V hoists every variable to the start of its function. But glslang allocates a variable's id at its declaration,
/// so a variable is declared in a loop that uses it if its id is greater than the label of that loop's header.
pub fn initialize_loop_variables(module: &mut Module) -> Result<()> {
    let has_loop = |function: &Function| function.blocks.iter().any(|block| block.loop_end().is_some());
    // Without the order, a variable that carries a value between iterations could be zeroed.
    if !module.has_declaration_order || !module.functions.iter().any(has_loop) {
        return Ok(());
    }
    let mut locals = Vec::from_iter(find_uninitialized_variables(module).into_iter().filter(|&id| module.is_local(id)));
    if locals.is_empty() {
        return Ok(());
    }
    locals.sort_unstable();
    let def_use = DefUse::new(module);
    let mut analyses = FxHashMap::default();
    let mut insertions: FxHashMap<InstIndex, Vec<Id>> = FxHashMap::default();
    for variable in locals {
        let index = def_use.users(variable).next().expect("the variable is read").function;
        let function = &module.functions[index];
        let (flow, dominators) = &*analyses.entry(index).or_insert_with(|| {
            let flow = ControlFlow::new(function);
            let dominators = Dominators::new(&flow);
            (flow, dominators)
        });
        if let Some(point) = find_insertion_point(function, flow, dominators, &def_use, variable) {
            insertions.entry(point).or_default().push(variable);
        }
    }
    let mut initializer = ZeroInitializer::default();
    let mut indices = 0..;
    module.rewrite(|b, _| {
        let variables = indices.next().and_then(|index| insertions.remove(&index)).unwrap_or_default();
        variables.into_iter().try_for_each(|variable| initializer.store_zero(b, variable))?;
        Ok(Rewrite::Keep)
    })?;
    module.retain_reachable();
    Ok(())
}

/// The last instruction that dominates every use of `variable` and is in no loop that starts after its declaration.
/// `None` if the declaration is in no loop.
fn find_insertion_point(
    function: &Function,
    flow: &ControlFlow,
    dominators: &Dominators,
    def_use: &DefUse,
    variable: Id,
) -> Option<InstIndex> {
    let use_blocks = def_use.users(variable).map(|site| site.block);
    let mut block = use_blocks.reduce(|first, second| dominators.find_common_dominator(first, second))?;
    loop {
        let header = flow.loop_at(block).or(flow.parent_loop(block))?.header;
        if function.blocks[header].label < variable {
            break;
        }
        block = flow.preheader(header);
    }
    let block = &function.blocks[block];
    let block_end = def_use.definition_index(block.label)? - usize::from(block.merge().is_some());
    Some(block_end.min(def_use.user_indices(variable)[0]))
}

/// Zeroes a global at the start of the stage, the temporary of an `out` argument before its call, and any other
/// variable at the start of its function.
pub fn initialize_variables(module: &mut Module) -> Result<()> {
    let mut uninitialized = find_uninitialized_variables(module);
    if uninitialized.is_empty() {
        return Ok(());
    }
    let mut at_start: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    let mut before_call: FxHashSet<Id> = FxHashSet::default();
    for function in &module.functions {
        for inst in function.code() {
            for &variable in inst.operands().iter().filter(|id| uninitialized.remove(id)) {
                match (module.storage(variable), inst.op) {
                    (Some(Storage::Local), Op::FunctionCall) => _ = before_call.insert(variable),
                    (Some(Storage::Local), _) => at_start.entry(function.id).or_default().push(variable),
                    _ => at_start.entry(module.entry).or_default().push(variable),
                }
            }
        }
    }
    let mut initializer = ZeroInitializer::default();
    module.rewrite(|b, inst| {
        let mut variables = at_start.remove(&b.current_function()).unwrap_or_default();
        variables.extend(inst.operands().iter().filter(|id| before_call.remove(id)));
        variables.into_iter().try_for_each(|variable| initializer.store_zero(b, variable))?;
        Ok(Rewrite::Keep)
    })?;
    module.retain_reachable();
    Ok(())
}

/// The function that zeroes each type of large array.
#[derive(Default)]
struct ZeroInitializer(FxHashMap<Type, Id>);

impl ZeroInitializer {
    fn store_zero(&mut self, b: &mut Builder, pointer: Id) -> Result<()> {
        let ty = b.ty(pointer).clone();
        match ty {
            _ if ty.scalars() <= MAX_CONSTANT_SCALARS => {
                let zero = b.filled(&ty, 0);
                b.store(pointer, zero);
            }
            Type::Array(..) => {
                let function = self.get_array_function(b, ty)?;
                b.call_directly(function, &[pointer]);
            }
            _ => {
                for index in 0..ty.size() {
                    let member = b.part_pointer(pointer, index);
                    self.store_zero(b, member)?;
                }
            }
        }
        Ok(())
    }

    fn get_array_function(&mut self, module: &mut Module, ty: Type) -> Result<Id> {
        if let Some(&function) = self.0.get(&ty) {
            return Ok(function);
        }
        let array = module.add(ty.clone(), Kind::Parameter { by_reference: true });
        let counted = CountedLoop::new(module);
        let start = Block { label: module.label(), code: vec![counted.start(module), Inst::branch(counted.header)] };
        let mut blocks = vec![start];
        blocks.extend(counted.head(module, ty.size() as i32));
        let mut result = Ok(());
        blocks.push(Block::build(module, counted.body, |b| {
            let index = b.load(counted.counter);
            let element = b.element_pointer(array, index);
            result = self.store_zero(b, element);
            b.branch(counted.next_round);
        }));
        blocks.push(counted.tail(module));
        blocks.push(Block { label: counted.end, code: vec![Inst::return_with(None)] });
        result?;
        let id = module.add(Type::Void, Kind::Function([array].into()));
        module.set_name(id, "clear");
        module.functions.push(Function { id, blocks });
        self.0.insert(ty, id);
        Ok(id)
    }
}
