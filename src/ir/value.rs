//! What an id stands for.

use std::rc::Rc;

use super::{BuiltIn, Id, Type};
use crate::model::{Semantic, Switch};

/// Starts a [`Value::name`] that is to be written as it stands. No GLSL identifier has it.
pub const EXACT: char = '=';

#[derive(Clone, Debug, Default)]
pub struct Value {
    pub ty: Type,
    pub kind: Kind,
    /// What the source called it.
    pub name: Option<Rc<str>>,
    /// It may be computed in `mediump`.
    pub is_relaxed: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Kind {
    /// The result of an instruction, or a block's label.
    #[default]
    Result,
    Constant(Constant),
    Variable {
        storage: Storage,
        initializer: Option<Id>,
    },
    Parameter {
        by_reference: bool,
    },
    /// With its parameters. Its type is what it returns.
    Function(Rc<[Id]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Bits(u32),
    Composite(Rc<[Id]>),
    /// A `bool` that the player can turn on.
    Switch(Switch),
}

/// The number of the specialisation constant that stands for a switch.
pub fn constant_id(switch: Switch) -> u32 {
    7_000 + switch as u32
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Local,
    Private,
    Input(Slot),
    Output(Slot),
    Port(Port),
    Uniform(UniformName),
    Sampler(SamplerName),
    /// The `vec4` that describes a sampler's texture, filter and wrap.
    State(SamplerName),
    /// A uniform or sampler with its final name.
    Bound(Rc<str>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    pub builtin: Option<BuiltIn>,
    pub location: u32,
    pub component: u32,
    pub flat: bool,
    pub no_perspective: bool,
}

/// A global that the host's wrapper writes or reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    Corner,
    /// One of the vectors of a vertex that is no [corner](crate::model::Feed::Quad).
    Field(u32),
    Clip,
    Colour,
    /// One output of a pass with a packed target, in place of `Colour`.
    Plane(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UniformName {
    pub name: Rc<str>,
    pub semantic: Semantic,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SamplerName {
    pub name: Rc<str>,
    /// Holds all mip levels side by side.
    pub atlas: bool,
    /// Is read one texel at a time, with no filter.
    pub texels: bool,
    /// Of a packed target.
    pub plane: Option<u32>,
    /// What the shader's language calls the uniform with the texture's size.
    pub size_name: Rc<str>,
}
