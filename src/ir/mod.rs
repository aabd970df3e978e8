//! One stage's SPIR-V, held so that it is easy to rewrite.
//!
//! Function bodies are SPIR-V's own instructions and blocks. Types, constants, variables and decorations are
//! resolved into one table by id, and are written out again only where the code uses them.
//!
//! As glslang leaves them, and as every pass must: a value's definition dominates its uses, a block comes after its
//! dominators, and a construct's blocks lie between its header and its merge block. An image instruction names its
//! sampler directly. [`Module::verify`] checks this.

mod analysis;
mod builder;
mod constants;
mod copy;
mod counted_loop;
mod fold;
mod id;
mod inst;
mod module;
mod print;
mod read;
mod types;
mod value;
mod verify;
mod write;

pub use analysis::{Component, ControlFlow, DefUse, Dominators, InstIndex, Loop, Memory, find_source};
pub use builder::{Builder, Rewrite};
pub use counted_loop::CountedLoop;
pub use fold::{constant_part, evaluate, fold};
pub use id::{Id, IdMap};
pub use inst::{Block, Function, ImageUse, Inst, Operation, View};
pub use module::Module;
pub use read::Naming;
pub use rspirv::spirv::{BuiltIn, GlslStd450Op as Gl, ImageOperands, Op};
pub use types::{Scalar, Type};
pub use value::{Constant, EXACT, Kind, Port, SamplerName, Slot, Storage, UniformName, Value, constant_id};
