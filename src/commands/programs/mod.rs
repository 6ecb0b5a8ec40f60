//! The programs that are not Slurm's: Python and its company, the node's own tools, and the way in.

mod arguments;
mod conda;
mod container;
mod facts;
mod launchers;
mod machine;
mod manuals;
mod model;
mod modules;
mod nccl;
mod nvidia_smi;
mod place;
mod python;
mod remote;
mod script;
mod setup;
mod site_commands;
mod snippet;
mod starter;
mod storage;
#[cfg(test)]
mod tests;
mod usage;

pub use arguments::Arguments;
pub use facts::{Fact, FactKind, Launched};
pub use model::{ASSUMED_PERCENT, CPU_UTILISATION_ALONE, CPU_UTILISATION_BESIDE_GPU, GPU_UTILISATION};
pub use modules::load_modules;
pub use remote::{add_laptop, laptop_lacks, laptop_login};
pub use site_commands::{needs_module, site_commands};
pub use starter::{add_starting_files, add_starting_files_of};
pub use usage::{Demand, Figure, ProgramEnd, ProgramRun, Progress, Usage};

use self::model::{Language, Profile};
use super::{Command, Context, Outcome, registry};
use crate::request::{self, Invocation};
use crate::shell::files::path;

const PROGRAMS: &[(&str, Command)] = &[
    ("accelerate", Command::Lasting(launchers::launch)),
    ("activate", Command::Simple(conda::source_activate)),
    ("apptainer", Command::Lasting(container::apptainer)),
    ("conda", Command::Lasting(conda::conda)),
    ("deepspeed", Command::Lasting(launchers::launch)),
    ("df", Command::Simple(storage::df)),
    ("free", Command::Simple(machine::free)),
    ("help", Command::Simple(manuals::help)),
    ("lfs", Command::Lasting(storage::lfs)),
    ("mamba", Command::Lasting(conda::conda)),
    ("man", Command::Lasting(manuals::man)),
    ("micromamba", Command::Lasting(conda::conda)),
    ("ml", Command::Lasting(modules::module)),
    ("module", Command::Lasting(modules::module)),
    ("mpiexec", Command::Lasting(launchers::mpirun)),
    ("mpirun", Command::Lasting(launchers::mpirun)),
    ("nproc", Command::Simple(machine::nproc)),
    ("nvidia-smi", Command::Lasting(nvidia_smi::nvidia_smi)),
    ("pip", Command::Simple(setup::pip)),
    ("pip3", Command::Simple(setup::pip)),
    ("pixi", Command::Lasting(setup::project_manager)),
    ("poetry", Command::Lasting(setup::project_manager)),
    ("python", Command::Lasting(python::python)),
    ("python3", Command::Lasting(python::python)),
    ("quota", Command::Report(storage::quota)),
    ("rsync", Command::Simple(remote::rsync)),
    ("scp", Command::Simple(remote::scp)),
    ("setquota", Command::Report(storage::setquota)),
    ("singularity", Command::Lasting(container::apptainer)),
    ("ssh", Command::Lasting(remote::ssh)),
    ("ssh-copy-id", Command::Simple(remote::ssh_copy_id)),
    ("ssh-keygen", Command::Simple(remote::ssh_keygen)),
    ("tar", Command::Simple(storage::tar)),
    ("torchrun", Command::Lasting(launchers::launch)),
    ("uv", Command::Lasting(setup::project_manager)),
    ("virtualenv", Command::Simple(setup::virtualenv)),
];

/// What a command line is going to do, as far as can be told without running it.
enum Intent {
    /// It is over in moments.
    Quick,
    /// It runs this other command.
    Wrap(Vec<String>),
    Run(Profile),
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PROGRAMS.iter().map(|(name, _)| *name)
}

/// Runs any program that is not one of Slurm's.
pub(super) fn run(context: &mut Context) -> Outcome {
    if let Some(outcome) = nccl::run(context) {
        return outcome;
    }
    let program = context.program.clone();
    let name = path::base_name(&program);
    if let Some(outcome) = site_commands::run(context) {
        return outcome;
    }
    let known = find(name);
    // A known program is also found in an environment's `bin`, where no file stands for it.
    let needed = if known.is_some() { path::folder_name(path::folder_name(&program)) } else { &program };
    let is_there = match known {
        Some(_) if !program.contains('/') || registry::is_installed(&program) => true,
        None if modules::is_provided(context, &program) == Some(true) => true,
        None if setup::is_chore(name) => context.is_forgiving(),
        _ => context.finds(needed) && (known.is_some() || context.is_forgiving()),
    };
    match known {
        _ if !is_there => Outcome::NotFound,
        Some(command) => command.run(context),
        None => match unknown_intent(&program, &context.arguments) {
            Intent::Run(profile) => model::start(context, profile),
            _ => Outcome::Exit(0),
        },
    }
}

/// The command that `srun`, a container or their like would run with these words.
pub fn wrapped_command(argv: &[String]) -> Option<Vec<String>> {
    match intent(argv) {
        Intent::Wrap(command) => Some(command),
        Intent::Quick | Intent::Run(_) => None,
    }
}

/// Whether a program's arguments tell it to use a GPU, or not to; `None` if they leave it open.
pub fn is_told_to_use_gpu(arguments: &[String]) -> Option<bool> {
    let device = Profile::new("", arguments, Language::Unknown).device;
    (device != model::Device::Either).then_some(device == model::Device::Gpu)
}

fn find(name: &str) -> Option<Command> {
    let name = if python::is_interpreter(name) { "python" } else { name };
    PROGRAMS.iter().find(|(known, _)| *known == name).map(|(_, command)| *command)
}

fn intent(argv: &[String]) -> Intent {
    let [program, arguments @ ..] = argv else { return Intent::Quick };
    match path::base_name(program) {
        name if python::is_interpreter(name) => python::intent(arguments),
        name @ ("torchrun" | "accelerate" | "deepspeed") => launchers::intent(name, arguments),
        "apptainer" | "singularity" => container::intent(arguments),
        "conda" | "mamba" | "micromamba" => conda::intent(arguments),
        "uv" | "poetry" | "pixi" => setup::project_intent(arguments),
        "mpirun" | "mpiexec" => Intent::wrapping(launchers::mpi_command(arguments)),
        "srun" => Intent::wrapping(&task_command(arguments)),
        name if registry::names().any(|known| known == name) => Intent::Quick,
        _ => unknown_intent(program, arguments),
    }
}

fn unknown_intent(program: &str, arguments: &[String]) -> Intent {
    let is_question = matches!(arguments, [only] if matches!(only.as_str(), "--version" | "-V" | "--help" | "-h" | "version"));
    if is_question || setup::is_chore(path::base_name(program)) {
        return Intent::Quick;
    }
    let language = if program.ends_with(".py") { Language::Python } else { Language::Unknown };
    Intent::Run(Profile::new(program, arguments, language))
}

/// What `srun` with these arguments runs.
fn task_command(arguments: &[String]) -> Vec<String> {
    let invocation = Invocation {
        command: request::Command::Srun,
        arguments,
        script: None,
        now: 0,
        is_root: false,
        cluster: None,
        has_pyxis: true,
        variable: &|_| None,
        read_file: &|_| None,
    };
    request::read(&invocation).arguments
}

impl Intent {
    fn wrapping(command: &[String]) -> Self {
        if command.is_empty() { Self::Quick } else { Self::Wrap(command.to_vec()) }
    }
}
