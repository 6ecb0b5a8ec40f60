//! A bash evaluator, its processes and its files. It knows no Slurm.

pub mod files;
pub mod tools;

mod kernel;

pub use kernel::{
    Completions, Context, Ending, Input, Launch, Output, Pid, Position, Script, Signal, Spawn, SpawnError,
    System, Tag, TerminalId, TerminalState, TraceEntry, TraceEvent, Yield,
};
