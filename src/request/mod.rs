//! What a job asks for, read from options and `#SBATCH` lines as Slurm's commands read them.

mod assist;
mod clean;
mod conflicts;
mod damage;
mod decode;
mod directives;
mod edit;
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
#[cfg(test)]
mod tests;
mod unmodelled;
mod values;

pub use assist::*;
pub use clean::*;
pub use conflicts::MEMORY_OPTIONS;
pub use decode::*;
pub use directives::{Line, lines};
pub use edit::{remove_option, set_gpus, set_memory, set_option, set_program_value};
pub use file_name::*;
pub use help::{SLURM_VERSION, manual};
pub use model::*;
pub use options::{Command, OptionSpec};
pub use program::{PROGRAM_KEYS, ProgramModel, ProgramModels};
pub use read::{
    GivenOption, Invocation, Reading, ScriptSource, Source, read, read_script, read_script_with,
    script_source,
};
pub use values::add_mail_types;
