//! Writes constant matrices. SPIRV-Cross gives each number up to 32 digits and each column a constructor, which makes a
//! neural network's text three times as long to write, to validate and to load. So it gets a name in their place.

use std::fmt::Write;

use crate::ir::{Constant, Id, Module, Type};

/// No name from a source has a capital letter.
const NAME: &str = "sfx_M";

/// The GLSL of each, by the number in its name.
#[derive(Default)]
pub struct Matrices(Vec<String>);

impl Matrices {
    /// `None` unless the value is a constant matrix of finite numbers.
    pub fn name(&mut self, module: &Module, id: Id) -> Option<String> {
        let (&Type::Matrix { rows, .. }, Constant::Composite(columns)) = (module.ty(id), module.as_constant(id)?)
        else {
            return None;
        };
        // ES 1.00 knows only the short names.
        let mut text = match columns.len() as u32 {
            count if count == rows => format!("mat{rows}("),
            count => format!("mat{count}x{rows}("),
        };
        for &column in columns.iter() {
            for number in module.bits(column)?.into_iter().map(f32::from_bits) {
                // `Debug` gives the fewest digits that read back as the same number, and never an integer's form.
                number.is_finite().then(|| write!(text, "{number:?}, "))?.ok()?;
            }
        }
        text.replace_range(text.len() - ", ".len().., ")");
        self.0.push(text);
        Some(format!("{NAME}{}", self.0.len() - 1))
    }

    /// Puts each in the place of its name. The first line that has a name declares it, and is dropped.
    pub fn fill_in(&self, body: &str) -> String {
        let mut is_declared = vec![false; self.0.len()];
        let mut pieces = body.split(NAME);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let number: usize = piece[..piece.len() - rest.len()].parse().expect("a name ends in a number");
            if std::mem::replace(&mut is_declared[number], true) {
                text.extend([&*self.0[number], rest]);
            } else {
                text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
                text.push_str(rest.strip_prefix(";\n").expect("a declaration ends after its name"));
            }
        }
        text
    }
}
