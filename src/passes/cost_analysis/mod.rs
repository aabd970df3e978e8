//! Estimates the work for one pixel, as a driver leaves it once the parameters and sizes are constants.
//!
//! It interprets the shader on what is known. Each other operation becomes a node of a graph, and the nodes that reach
//! the output are counted. So a loop counts once for each iteration, and a branch that depends on the pixel counts with
//! both its sides.

mod graph;
mod interpreter;
mod operations;

use rustc_hash::FxHashMap;

use self::graph::{Cell, Cells, Graph};
use self::interpreter::Interpreter;
pub use self::operations::{evaluate_inexactly, get_operation_cost};
use crate::base::PerStage;
use crate::ir::{Module, Storage, UniformName};
use crate::model::{Semantic, Value, Work};

/// Typical sizes. They decide only the branches and loops that depend on a size.
const TEXTURE: [f32; 2] = [320.0, 240.0];
const TARGET: [f32; 2] = [960.0, 720.0];

/// `values` are those of the parameters.
pub fn estimate(stages: &PerStage<Module>, values: &[Value]) -> Work {
    let values: FxHashMap<&str, &Value> = values.iter().map(|value| (&*value.uniform, value)).collect();
    let mut graph = Graph::default();
    let sent = Interpreter::run(&stages.vertex, &mut graph, &|storage| match storage {
        Storage::Uniform(uniform) => known_value(uniform, &values),
        _ => None,
    });
    let colours = Interpreter::run(&stages.fragment, &mut graph, &|storage| match storage {
        Storage::Uniform(uniform) => known_value(uniform, &values),
        Storage::Input(own) if own.builtin.is_none() => {
            let (_, cells) = sent.iter().find(|(slot, _)| slot.builtin.is_none() && slot.location == own.location)?;
            Some(cells.clone())
        }
        _ => None,
    });
    graph.work(colours.iter().flat_map(|(_, cells)| cells).copied())
}

fn known_value(UniformName { name, semantic }: &UniformName, values: &FxHashMap<&str, &Value>) -> Option<Cells> {
    let size = |[width, height]: [f32; 2]| vec![width, height, 1.0 / width, 1.0 / height];
    let numbers = match semantic {
        Semantic::Parameter => values.get(&**name)?.numbers(),
        Semantic::TextureSize => size(TEXTURE),
        Semantic::TargetSize | Semantic::ViewportSize => size(TARGET),
        Semantic::Aspect | Semantic::RotatedAspect => vec![TEXTURE[0] / TEXTURE[1]],
        other => vec![other.usual_value()?; other.size() as usize],
    };
    Some(numbers.into_iter().map(Cell::float).collect())
}
