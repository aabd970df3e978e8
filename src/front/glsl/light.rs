//! A form of a stage's text that means the same, and takes glslang less time. If it does not compile, the text itself
//! is compiled, so errors never come from here.
//!
//! - GLSL 4.40 has half the built-in functions of 4.50 to set up. Using any of the others is an error in it.
//! - Neural networks have thousands of matrices of literals. Each becomes a call, which [`restore`] makes a constant.

use crate::base::compile_error::Result;
use crate::ir::{Constant, Module, Rewrite, Type, View};

pub type Matrix = [f32; 16];

const VERSION: &str = "#version 450\n";
const LIGHT_VERSION: &str = "#version 440\n";
/// Its first argument proves that the name before the literals makes a `mat4`.
const FUNCTION: &str = "sfx_weights";
const FEWEST_MATRICES: usize = 8;

pub struct Light {
    pub text: String,
    pub matrices: Vec<Matrix>,
}

/// `None` for a text that could tell the difference.
pub fn lighten(text: &str) -> Option<Light> {
    let code = text.strip_prefix(VERSION)?;
    if ["__VERSION__", "GL_", FUNCTION].iter().any(|word| code.contains(word)) {
        return None;
    }
    let mut light = format!("{LIGHT_VERSION}mat4 {FUNCTION}(const mat4 m, const int n) {{ return m; }}\n#line 2\n");
    let mut matrices = Vec::new();
    let mut done = 0;
    for open in memchr::memchr_iter(b'(', code.as_bytes()) {
        let Some((matrix, length)) = literals(&code[open + 1..]) else { continue };
        let start = code[..open].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        if start < open && start >= done {
            light += &format!("{}{FUNCTION}({}(0.0), {})", &code[done..start], &code[start..open], matrices.len());
            matrices.push(matrix);
            done = open + 1 + length;
        }
    }
    Some(if matrices.len() < FEWEST_MATRICES {
        Light { text: [LIGHT_VERSION, code].concat(), matrices: Vec::new() }
    } else {
        Light { text: light + &code[done..], matrices }
    })
}

/// Sixteen numbers on one line, and their length with the `)` after them.
fn literals(text: &str) -> Option<(Matrix, usize)> {
    let length =
        text.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'-' | b'+' | b',' | b' '))?;
    if text.as_bytes()[length] != b')' || length < 2 * size_of::<Matrix>() / size_of::<f32>() {
        return None;
    }
    // An integer could be octal.
    let number =
        |word: &str| word.trim().parse::<f64>().ok().filter(|_| word.contains(['.', 'e'])).map(|exact| exact as f32);
    let numbers: Vec<f32> = text[..length].split(',').map(number).collect::<Option<_>>()?;
    let matrix = Matrix::try_from(numbers).ok()?;
    matrix.iter().all(|number| number.is_normal() || *number == 0.0).then_some((matrix, length + 1))
}

/// Puts the matrices in the place of their calls.
pub fn restore(module: &mut Module, matrices: &[Matrix]) -> Result<()> {
    if matrices.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        Ok(match inst.view() {
            View::Call { callee, arguments: &[_, number] }
                if b.name(callee).is_some_and(|name| name.starts_with(FUNCTION)) =>
            {
                let matrix = &matrices[b.common_bits(number).expect("a literal") as usize];
                let columns = matrix.chunks(4).map(|column| b.floats(column)).collect();
                Rewrite::Replace(b.constant(Type::Matrix { columns: 4, rows: 4 }, Constant::Composite(columns)))
            }
            _ => Rewrite::Keep,
        })
    })?;
    module.retain_reachable();
    Ok(())
}
