//! An effect's targets and passes, held to their rules.

use toml::Spanned;

use super::file::{EffectFile, PassTable, TargetTable, ValueType};
use super::parameters::Declared;
use crate::base::diagnostic::{Place, Result};
use crate::base::near::{did_you_mean, nearest};
use crate::base::{Code, PerStage, limits};
use crate::model::{Blend, Draw, Pipeline, Topology, VertexCount};

const VERTICES_OF_A_QUAD: u32 = 6;

/// One pass.
pub struct Step<'a> {
    /// The stages that it has in place of the effect's own.
    pub sources: PerStage<Option<&'a Spanned<String>>>,
    /// The positions of the passes whose targets it reads.
    pub inputs: Vec<usize>,
    /// `None` for the scene.
    pub output: Option<&'a TargetTable>,
    pub draw: Draw,
    pub blend: Blend,
    pub place: Place,
}

pub fn steps<'a>(file: &'a EffectFile, parameters: &Declared) -> Result<Vec<Step<'a>>> {
    let (targets, passes) = (&file.table.target, &file.table.pass);
    let is_procedural = file.pipeline() == Pipeline::Procedural;
    let needs_procedural = "targets and passes need `pipeline = \"procedural\"`";
    targets.iter().try_for_each(|target| file.ensure(is_procedural, target, needs_procedural))?;
    passes.iter().try_for_each(|pass| file.ensure(is_procedural, pass, needs_procedural))?;
    file.check_count(passes, limits::EFFECT_PASSES, "passes")?;
    check_targets(file)?;

    let mut steps: Vec<Step> = Vec::new();
    for (position, pass) in passes.iter().enumerate() {
        let step = step(file, pass, &steps, parameters)?;
        let is_last = position + 1 == passes.len();
        file.ensure(is_last || step.output.is_some(), pass, "only the last pass draws to the scene; give an `output`")?;
        file.ensure(!is_last || step.output.is_none(), pass, "the last pass draws to the scene; remove its `output`")?;
        steps.push(step);
    }
    for target in targets {
        let name = target.get_ref().name.get_ref();
        file.ensure(writer_of(name, &steps).is_some(), target, format!("no pass writes the target `{name}`"))?;
    }
    if steps.is_empty() {
        steps.push(only_step(file));
    }
    Ok(steps)
}

fn only_step(file: &EffectFile) -> Step<'_> {
    let sprites = |count| Draw::Sprites { topology: Topology::Triangles, count };
    let draw = match file.pipeline() {
        Pipeline::Sprite | Pipeline::Procedural => {
            sprites(VertexCount::Sum { vertices: VERTICES_OF_A_QUAD, multiplier: 0, parameter: None })
        }
        Pipeline::Particles => sprites(VertexCount::Grid),
        Pipeline::Surface => Draw::Mesh,
    };
    let place = Place::start_of(&file.path);
    Step { sources: PerStage::default(), inputs: Vec::new(), output: None, draw, blend: Blend::Over, place }
}

fn check_targets(file: &EffectFile) -> Result<()> {
    let targets = &file.table.target;
    file.check_count(targets, limits::EFFECT_TARGETS, "targets")?;
    file.check_names(targets.iter().map(|target| &target.get_ref().name))?;
    let mut bytes = 0;
    for target in targets {
        let TargetTable { width, height, .. } = target.get_ref();
        for side in [width, height] {
            let message = format!("a side of a target is from 1 to {}", limits::EFFECT_TARGET_SIDE);
            file.ensure((1..=limits::EFFECT_TARGET_SIDE).contains(side.get_ref()), side, message)?;
        }
        bytes += 4 * u64::from(width.get_ref() * height.get_ref());
        if bytes > limits::EFFECT_TARGET_BYTES {
            let message = format!("the targets take more than {} MiB", limits::EFFECT_TARGET_BYTES >> 20);
            return Err(file.place(target).error(Code::Limit, message));
        }
    }
    Ok(())
}

fn writer_of(target: &str, steps: &[Step]) -> Option<usize> {
    steps.iter().position(|step| step.output.is_some_and(|output| output.name.get_ref() == target))
}

fn find_target<'a>(file: &'a EffectFile, written: &Spanned<String>) -> Result<&'a TargetTable> {
    let name = written.get_ref();
    let targets = || file.table.target.iter().map(Spanned::get_ref);
    targets().find(|target| target.name.get_ref() == name).ok_or_else(|| {
        let near = nearest(name, targets().map(|target| target.name.get_ref().as_str()));
        file.error(written, format!("there is no target `{name}`{}", did_you_mean(near)))
    })
}

fn step<'a>(
    file: &'a EffectFile,
    written: &'a Spanned<PassTable>,
    earlier: &[Step],
    parameters: &Declared,
) -> Result<Step<'a>> {
    let pass = written.get_ref();
    file.check_count(&pass.inputs, limits::EFFECT_TARGETS, "inputs")?;
    let writer = |input: &Spanned<String>| {
        let name = find_target(file, input)?.name.get_ref();
        writer_of(name, earlier).ok_or_else(|| file.error(input, format!("no earlier pass writes `{name}`")))
    };
    let inputs = pass.inputs.iter().map(writer).collect::<Result<_>>()?;
    if let Some(output) = &pass.output {
        let name = output.get_ref();
        file.ensure(writer_of(name, earlier).is_none(), output, format!("an earlier pass writes `{name}` too"))?;
    }
    Ok(Step {
        sources: PerStage { vertex: pass.vertex.as_ref(), fragment: pass.pixel.as_ref() },
        inputs,
        output: pass.output.as_ref().map(|output| find_target(file, output)).transpose()?,
        draw: draw(file, written, parameters)?,
        blend: pass.blend.unwrap_or(Blend::Over),
        place: file.place(written),
    })
}

fn draw(file: &EffectFile, written: &Spanned<PassTable>, parameters: &Declared) -> Result<Draw> {
    let pass = written.get_ref();
    let topology = pass.topology.unwrap_or(Topology::Triangles);
    let vertices = pass.vertices.unwrap_or(VERTICES_OF_A_QUAD);
    let parameter = pass.parameter.as_ref().map(|name| counting_parameter(file, name, parameters)).transpose()?;
    let multiplier = match (&pass.multiplier, parameter) {
        (Some(multiplier), None) => return Err(file.error(multiplier, "a `multiplier` needs a `parameter`")),
        (Some(multiplier), _) => *multiplier.get_ref(),
        (None, _) => parameter.is_some().into(),
    };
    // The count is linear in the value, so two neighbours and the other end settle all of the range.
    let counting = parameter.map(|position| parameters.table.at(position));
    let values = counting.map_or([0.0; 3], |own| [own.minimum, own.maximum.min(own.minimum + 1.0), own.maximum]);
    for value in values {
        let count = f64::from(vertices) + f64::from(multiplier) * f64::from(value);
        if let Some(why) = why_unfit(count, topology) {
            let when = counting.map(|own| format!(" when `{}` is {value}", own.id)).unwrap_or_default();
            return Err(file.error(written, format!("the pass has {count} vertices{when}, but {why}")));
        }
    }
    Ok(Draw::Sprites { topology, count: VertexCount::Sum { vertices, multiplier, parameter } })
}

fn counting_parameter(file: &EffectFile, written: &Spanned<String>, parameters: &Declared) -> Result<usize> {
    let name = written.get_ref();
    let position = parameters.table.position(name).ok_or_else(|| {
        let near = nearest(name, parameters.table.iter().map(|parameter| &*parameter.id));
        file.error(written, format!("there is no parameter `{name}`{}", did_you_mean(near)))
    })?;
    let can_count = parameters.types[position] == ValueType::Integer && parameters.table.at(position).minimum >= 0.0;
    file.ensure(can_count, written, format!("`{name}` must be an integer that cannot be negative"))?;
    Ok(position)
}

fn why_unfit(count: f64, topology: Topology) -> Option<String> {
    if !(1.0..=limits::EFFECT_VERTICES.into()).contains(&count) {
        return Some(format!("may have from 1 to {}", limits::EFFECT_VERTICES));
    }
    let (fits, needed) = match topology {
        Topology::Triangles => (count % 3.0 == 0.0, "a multiple of 3"),
        Topology::Lines => (count % 2.0 == 0.0, "an even number"),
        Topology::TriangleStrip => (count >= 3.0, "at least 3"),
    };
    (!fits).then(|| format!("`{topology}` needs {needed}"))
}
