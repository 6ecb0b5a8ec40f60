//! A bash evaluator, its processes and its files. It knows no Slurm.
//!
//! [`System`] is all that the host needs. Inside, `syntax` reads a command, `run` steps through it, `expand`
//! works out its words, and it ends as one of the `builtins`, `programs` or `tools`, or goes to the host.

pub mod files;
pub mod syntax;
pub mod tools;

mod builtins;
mod completion;
mod expand;
mod kernel;
mod limits;
mod programs;
mod quote;
mod run;
mod settings;
mod state;
#[cfg(test)]
pub mod tests;
mod variables;

pub use kernel::{
    Completions, Context, Ending, Input, Launch, Output, Pid, Position, Script, Signal, Spawn, SpawnError,
    System, Tag, TerminalId, TerminalState, TraceEntry, TraceEvent, Yield,
};
pub use quote::quoted_if_needed;
