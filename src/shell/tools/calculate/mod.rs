//! The calculators.

pub mod bc;
mod decimal;
pub mod expr;
