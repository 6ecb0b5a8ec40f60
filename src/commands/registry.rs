//! The commands by name.

use super::options::Stop;
use super::{Context, Outcome, condor, programs};
use crate::shell::files::path;

/// In order of name.
const COMMANDS: &[(&str, Command)] = &[
    ("bacct", Command::Report(super::metering::bacct)),
    ("bhist", Command::Report(super::metering::bhist)),
    ("cmsh", Command::Lasting(super::cmsh::run)),
    ("jobtab", Command::Lasting(super::jobtab::run)),
    ("mail", Command::Report(super::mail::run)),
    ("nano", Command::Simple(super::editor::run)),
    ("sacct", Command::Simple(super::queue::sacct)),
    ("sacctmgr", Command::Report(super::sacctmgr::run)),
    ("salloc", Command::Lasting(super::salloc::run)),
    ("sbatch", Command::Lasting(super::sbatch::run)),
    ("scancel", Command::Simple(super::queue::scancel)),
    ("scontrol", Command::Report(super::scontrol::run)),
    ("seff", Command::Report(super::metering::seff)),
    ("sinfo", Command::Survey(&Command::Report(super::sinfo::run))),
    ("sprio", Command::Survey(&Command::Report(super::sprio::run))),
    ("squeue", Command::Survey(&Command::Lasting(super::queue::squeue))),
    ("sreport", Command::Report(super::sreport::run)),
    ("srun", Command::Lasting(super::srun::run)),
    ("sshare", Command::Report(super::sshare::run)),
    ("sstat", Command::Simple(super::queue::sstat)),
    ("su", Command::Lasting(super::su::run)),
    ("sudo", Command::Lasting(super::sudo::run)),
    ("vi", Command::Simple(super::editor::run)),
    ("vim", Command::Simple(super::editor::run)),
];

const WORK_PER_JOB: u32 = 25;
/// However long the queue, a line may still look at it a few times.
const MOST_WORK: u32 = 100_000;

const PROGRAM_FOLDERS: [&str; 3] = ["/bin", "/usr/bin", "/usr/local/bin"];

#[derive(Clone, Copy)]
pub enum Command {
    /// It does its work at once, and returns its exit status.
    Simple(fn(&mut Context) -> u8),
    /// The same, for one that may stop early with something to print.
    Report(fn(&mut Context) -> Result<(), Stop>),
    /// It may stay, to wait for something.
    Lasting(fn(&mut Context) -> Outcome),
    /// It looks at every job, so on a busy cluster a loop over it must be stopped sooner.
    Survey(&'static Command),
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, _)| *name).chain(condor::names()).chain(programs::names())
}

/// Runs the program that a process has asked for.
pub fn run(context: &mut Context) -> Outcome {
    let name = if is_installed(&context.program) { context.name() } else { &context.program };
    match COMMANDS.iter().find(|(known, _)| *known == name) {
        _ if programs::laptop_lacks(context) || programs::needs_module(context) => Outcome::NotFound,
        Some((_, command)) => command.run(context),
        None if condor::names().any(|known| known == name) => Outcome::Exit(condor::run(context)),
        None => programs::run(context),
    }
}

/// Whether this is the path of a program that comes with the system.
pub fn is_installed(program: &str) -> bool {
    PROGRAM_FOLDERS.contains(&path::folder_name(program))
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Simple(run) => Outcome::Exit(run(context)),
            Self::Report(run) => Outcome::Exit(run(context).map_or_else(|stop| context.stop(stop), |()| 0)),
            Self::Lasting(start) => start(context),
            Self::Survey(command) => {
                let jobs = context.controller().active_jobs().count() as u32;
                context.cluster.system.charge(context.pid, jobs.saturating_mul(WORK_PER_JOB).min(MOST_WORK));
                command.run(context)
            }
        }
    }
}
