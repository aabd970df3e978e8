//! What the optimiser knows of one pass, and the table passes that it splits off.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cost::DeviceClass;
use super::{Compiled, TargetFormat, Value};

/// The uniform of a table's program that has the size of the pass which reads the table.
pub const READER_SIZE_NAME: &str = "reader:size";

/// Precedes the name of each sampler and size that a pass has from the writer which is fused into it.
pub const WRITER_PREFIX: &str = "writer:";
/// The uniform that has the size of that writer's target.
pub const WRITER_SIZE_NAME: &str = "fused:size";

/// No name in a shader has a colon.
pub fn get_table_name(index: usize) -> String {
    format!("table:{index}")
}

/// One side of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    /// It is `multiple` times the unknown length that has this number.
    pub class: u32,
    pub multiple: u32,
    /// In pixels, on a large and on a small screen. `None` if it does not follow the screen.
    pub examples: Option<[u32; 2]>,
}

impl Side {
    /// `None` unless the quotient is the same whole number on every screen.
    pub fn divide(self, divisor: Self) -> Option<u32> {
        let is_multiple = self.class == divisor.class && self.multiple.is_multiple_of(divisor.multiple);
        is_multiple.then(|| self.multiple / divisor.multiple)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TextureContext {
    pub size: [Side; 2],
    pub is_linear: bool,
    pub repeats: bool,
    pub has_border: bool,
    pub has_levels: bool,
    pub is_rgba8: bool,
    /// It changes only with the settings.
    pub is_static: bool,
    /// A table's size can be derived from its size.
    pub can_size_table: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassContext {
    /// The preset's values of the parameters that the pass reads. Sorted.
    pub values: Vec<Value>,
    /// By the name of a sampler.
    pub textures: BTreeMap<String, TextureContext>,
    /// By the name of a uniform.
    pub sizes: BTreeMap<String, [Side; 2]>,
    pub target_size: [Side; 2],
    pub target_format: TargetFormat,
    pub viewport_size: [Side; 2],
    pub device_class: DeviceClass,
    pub writer: Option<Box<WriterContext>>,
}

/// An earlier pass whose target only this one reads, so that this one could compute the texel that it needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WriterContext {
    /// The reader's name for the target.
    pub sampler: String,
    /// The reader stands for the runtime's stretch to the viewport, and is drawn only if it is fused.
    pub is_stretch: bool,
    pub context: PassContext,
}

impl PassContext {
    /// Also those of its writer. `values` are sorted.
    pub fn set_values(&mut self, values: Vec<Value>) {
        self.writer.iter_mut().for_each(|writer| writer.context.values.clone_from(&values));
        self.values = values;
    }
}

/// What one side of a table follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TableAxis {
    /// It is one texel.
    Constant,
    /// The target of the pass that reads it.
    Pixel,
    /// The texture of this sampler, with a margin at both ends.
    Texel { sampler: String, margin: u32 },
}

/// A texture of values that a pass would otherwise compute for each pixel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableLayout {
    pub axes: [TableAxis; 2],
    pub format: TargetFormat,
}

/// A pass that reads tables, with the programs that draw those. Its samplers name them by [`get_table_name`].
#[derive(Debug, Serialize, Deserialize)]
pub struct SplitPass {
    pub reader: Arc<Compiled>,
    pub tables: Vec<(TableLayout, Arc<Compiled>)>,
    /// It computes what it would read of its context's writer.
    pub is_fused: bool,
}
