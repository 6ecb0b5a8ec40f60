//! What a job asks for, read from options and `#SBATCH` lines as Slurm's commands read them.

mod conflicts;
mod directives;
mod explain;
mod file_name;
mod foreign;
mod getopt;
mod help;
mod keywords;
mod model;
mod numbers;
mod options;
mod program;
mod read;
mod report;
mod resources;
mod script;
#[cfg(test)]
mod testing;
mod unmodelled;
mod values;

pub use file_name::*;
pub use help::{SLURM_VERSION, manual};
pub use model::*;
pub use options::{Argument, Command, Effect, OptionSpec};
pub use program::{PROGRAM_KEYS, ProgramKey, ProgramModel, ProgramModels};
pub use read::{GivenOption, Invocation, Reading, ScriptSource, Source, read, read_script, script_source};
pub use script::MAX_SCRIPT_BYTES;
