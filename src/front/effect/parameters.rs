//! An effect's parameters: those that it declares, or else its pipeline's own.

use std::sync::Arc;

use toml::Spanned;

use super::file::{EffectFile, ParameterTable, Value, ValueType};
use crate::base::diagnostic::{Place, Result};
use crate::base::{Code, limits};
use crate::model::{Parameter, Parameters, Pipeline};

/// A name, a default, a minimum and a maximum.
type Usual = (&'static str, f32, f32, f32);

const OF_SPRITES: [Usual; 4] =
    [("shift", 8.0, 0.0, 64.0), ("split", 3.0, 0.0, 64.0), ("band", 6.0, 1.0, 64.0), ("rate", 30.0, 1.0, 120.0)];
const OF_PARTICLES: [Usual; 4] =
    [("cell", 3.0, 1.0, 32.0), ("radius", 1.5, 0.0, 3.0), ("turns", 2.0, -8.0, 8.0), ("dust", 0.65, 0.1, 2.0)];
const STEPS_OF_A_SLIDER: f32 = 100.0;

/// What `params` holds where an effect has fewer than four parameters.
pub fn usual(pipeline: Pipeline) -> &'static [Usual] {
    match pipeline {
        Pipeline::Sprite => &OF_SPRITES,
        Pipeline::Particles => &OF_PARTICLES,
        Pipeline::Procedural | Pipeline::Surface => &[],
    }
}

#[derive(Default)]
pub struct Declared {
    pub table: Parameters,
    /// One for each.
    pub types: Vec<ValueType>,
}

impl Declared {
    pub fn read(file: &EffectFile) -> Result<Self> {
        let written = &file.table.parameter;
        file.check_count(written, limits::EFFECT_PARAMETERS, "parameters")?;
        file.check_names(written.iter().map(|table| &table.get_ref().name))?;
        let mut declared = Self::default();
        for table in written {
            let (parameter, value_type) = parameter(file, table)?;
            declared.add(parameter, value_type, &file.place(table));
        }
        if let Some(first) = written.first().filter(|_| file.pipeline() == Pipeline::Particles) {
            let (_, _, least, most) = OF_PARTICLES[0];
            let cell = declared.table.at(0);
            let message = format!("the first parameter is a particle's size in pixels, from {least} to {most}");
            file.ensure(cell.minimum >= least && cell.maximum <= most, first, message)?;
        }
        Ok(declared)
    }

    pub fn of_pipeline(file: &EffectFile) -> Self {
        let mut declared = Self::default();
        for &(name, initial, minimum, maximum) in usual(file.pipeline()) {
            let step = (maximum - minimum) / STEPS_OF_A_SLIDER;
            let parameter = Parameter { id: name.into(), description: name.into(), initial, minimum, maximum, step };
            declared.add(parameter, ValueType::Float, &Place::start_of(&file.path));
        }
        declared
    }

    fn add(&mut self, parameter: Parameter, value_type: ValueType, place: &Place) {
        self.table.add(&Arc::new(parameter), place);
        self.types.push(value_type);
    }

    pub fn typed(&self) -> impl Iterator<Item = (&Parameter, ValueType)> {
        self.table.iter().zip(self.types.iter().copied())
    }
}

fn parameter(file: &EffectFile, written: &Spanned<ParameterTable>) -> Result<(Parameter, ValueType)> {
    let ParameterTable { name, description, value_type, default, minimum, maximum } = written.get_ref();
    let name = name.get_ref();
    let (initial, value_type) = match (*default.get_ref(), *value_type) {
        (Value::Boolean(is_on), None | Some(ValueType::Boolean)) => (f32::from(is_on), ValueType::Boolean),
        (Value::Boolean(_), _) => return Err(file.error(default, format!("the default of `{name}` must be a number"))),
        (Value::Number(_), Some(ValueType::Boolean)) => {
            return Err(file.error(default, format!("the default of `{name}` must be `true` or `false`")));
        }
        (Value::Number(number), given) => (number, given.unwrap_or(ValueType::Float)),
    };
    let check = |number: f32, place: Place| {
        match number {
            _ if !number.is_finite() => Err(format!("the numbers of `{name}` must be finite")),
            _ if value_type == ValueType::Integer && number.fract() != 0.0 => Err(format!("`{name}` is an integer")),
            _ => Ok(number),
        }
        .map_err(|message| place.error(Code::BadEffect, message))
    };
    check(initial, file.place(default))?;
    let [minimum, maximum] = match (value_type, minimum, maximum) {
        (ValueType::Boolean, None, None) => [0.0, 1.0],
        (ValueType::Boolean, ..) => return Err(file.error(written, format!("the boolean `{name}` takes no bounds"))),
        (_, Some(low), Some(high)) => {
            [check(*low.get_ref(), file.place(low))?, check(*high.get_ref(), file.place(high))?]
        }
        _ => return Err(file.error(written, format!("`{name}` needs a `minimum` and a `maximum`"))),
    };
    let message = format!("the default of `{name}` is {initial}, outside its range of {minimum} to {maximum}");
    file.ensure((minimum..=maximum).contains(&initial), default, message)?;
    let step =
        if value_type == ValueType::Float { maximum / STEPS_OF_A_SLIDER - minimum / STEPS_OF_A_SLIDER } else { 1.0 };
    let description = description.clone().unwrap_or_else(|| name.clone());
    Ok((Parameter { id: name.as_str().into(), description, initial, minimum, maximum, step }, value_type))
}
