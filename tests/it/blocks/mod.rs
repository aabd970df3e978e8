//! `fixed_function` blocks.

mod calls;
mod random;
mod rules;
