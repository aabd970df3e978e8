//! A report in the formats that CI services read.

pub mod github;
pub mod junit;
