//! Tells the optimiser which sizes are equal, and what they are on the example screens.

use crate::graph::ExecutionPlan;
use crate::graph::plan::{Screen, SymbolicSide};
use crate::model::{Side, Texture, TextureKind};

/// A television and a handheld.
pub const EXAMPLE_SCREENS: [Screen; 2] = [Screen::DEFAULT, Screen { input: [160, 144], viewport: [640, 480] }];

/// What a size belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum SizeKey {
    Resource(usize),
    /// The uniform, which a rotation turns.
    FinalViewport,
    Viewport,
    /// After a resize, earlier frames keep their size.
    Other(TextureKind, usize),
}

/// Numbers the unknown lengths of one pass in the order that it meets them, so that equal contexts have equal bytes.
pub struct SizeDescriber<'a> {
    symbolic_sizes: &'a [[SymbolicSide; 2]],
    /// Of each pass's target, on each example screen.
    examples: &'a [Vec<[u32; 2]>; 2],
    classes: Vec<(Result<SymbolicSide, SizeKey>, usize)>,
}

impl<'a> SizeDescriber<'a> {
    pub fn new(symbolic_sizes: &'a [[SymbolicSide; 2]], examples: &'a [Vec<[u32; 2]>; 2]) -> Self {
        Self { symbolic_sizes, examples, classes: Vec::new() }
    }

    pub fn describe(&mut self, key: SizeKey) -> [Side; 2] {
        let get_example = |screen: usize| match key {
            SizeKey::Resource(0) | SizeKey::Other(TextureKind::History, _) => Some(EXAMPLE_SCREENS[screen].input),
            SizeKey::Resource(resource) => Some(self.examples[screen][resource - 1]),
            SizeKey::FinalViewport | SizeKey::Viewport => Some(EXAMPLE_SCREENS[screen].viewport),
            SizeKey::Other(kind, index) => (kind == TextureKind::Feedback).then(|| self.examples[screen][index]),
        };
        let examples = get_example(0).zip(get_example(1));
        [0, 1].map(|axis| {
            let side =
                if let SizeKey::Resource(resource) = key { Ok(self.symbolic_sizes[resource][axis]) } else { Err(key) };
            let unknown = (side.map(|side| SymbolicSide { multiple: 1, ..side }), axis);
            self.classes.extend((!self.classes.contains(&unknown)).then_some(unknown));
            Side {
                class: self.classes.iter().take_while(|&&own| own != unknown).count() as u32,
                multiple: side.map_or(1, |side| side.multiple),
                examples: examples.map(|(large, small)| [large[axis], small[axis]]),
            }
        })
    }
}

pub fn get_size_key(plan: &ExecutionPlan, Texture { kind, index, .. }: Texture) -> SizeKey {
    match kind {
        TextureKind::Input => SizeKey::Resource(0),
        TextureKind::Output => SizeKey::Resource(plan.passes[index].target),
        _ => SizeKey::Other(kind, index),
    }
}
