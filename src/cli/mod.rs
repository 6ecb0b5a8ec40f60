//! The command line: one file for each subcommand.

mod check;
pub(crate) mod code_blocks;
pub(crate) mod convert;
mod estimate;
mod explain;
mod files;
mod forecast;
mod import;
mod lesson;
mod limits;
mod replay;
mod right_size;
mod run;
mod script;
mod setting;
mod shell;
mod snapshot;
mod tables;

use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::setting::Setting;

/// The exit status when a command could not do its work.
const COULD_NOT_RUN: u8 = 2;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    setting: Setting,
}

#[derive(Subcommand)]
enum Command {
    /// Find the mistakes in job scripts, also in the code blocks of a manual
    Check(check::Arguments),
    /// Turn an HTCondor submit file into an sbatch script
    Convert(convert::Arguments),
    /// Say whether the cluster takes a job script, what it costs, and where and when it starts
    Estimate(estimate::Arguments),
    /// Say what a Slurm error or a pending reason means
    Explain(explain::Arguments),
    /// Make a site's folder from slurm.conf, the output of scontrol or a ParallelCluster file
    Import(import::Arguments),
    /// Work with lesson files
    Lesson(lesson::Arguments),
    /// Run an SWF or `sacct -P` log through the scheduler, and compare waits and utilisation
    Replay(replay::Arguments),
    /// Say what a real job should ask for, from what seff or sacct -P printed about it
    RightSize(right_size::Arguments),
    /// Run a job script on the simulated cluster, to its end
    Run(script::ScriptArguments),
    /// Open a shell on the simulated login node, or run a script there
    Shell(shell::Arguments),
    /// Print the command that takes a snapshot of a real queue, or a snapshot with names removed
    Snapshot(snapshot::Arguments),
    /// Print the site's nodes, partitions and costs as Markdown tables
    Tables(tables::Arguments),
}

/// An exit status, or why the command could not run.
type Outcome = Result<u8, String>;

pub fn main() -> ExitCode {
    let Arguments { command, setting } = Arguments::parse();
    let outcome = match command {
        Command::Check(arguments) => check::run(&arguments, &setting),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Estimate(arguments) => estimate::run(&arguments, &setting),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Lesson(arguments) => lesson::run(&arguments, &setting),
        Command::Replay(arguments) => replay::run(&arguments, &setting),
        Command::RightSize(arguments) => right_size::run(&arguments, &setting),
        Command::Run(arguments) => run::run(&arguments, &setting),
        Command::Shell(arguments) => shell::run(&arguments, &setting),
        Command::Snapshot(arguments) => snapshot::run(&arguments, &setting),
        Command::Tables(arguments) => tables::run(&arguments, &setting),
    };
    ExitCode::from(outcome.unwrap_or_else(|reason| {
        _ = show(&mut std::io::stderr(), format!("sandbatch: {reason}\n").as_bytes());
        COULD_NOT_RUN
    }))
}

/// Unlike `print!`, it does not panic when the reader has gone.
fn print(text: &str) -> Result<(), String> {
    show(&mut stdout(), text.as_bytes())
}

/// Flushes at once, so that the two streams keep their order when they share a pipe.
fn show(stream: &mut dyn Write, bytes: &[u8]) -> Result<(), String> {
    stream
        .write_all(bytes)
        .and_then(|()| stream.flush())
        .map_err(|error| format!("cannot write output: {error}"))
}
