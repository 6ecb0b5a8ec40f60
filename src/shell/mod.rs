//! A bash evaluator, its processes and its files. It knows no Slurm.

pub mod files;
pub mod tools;
